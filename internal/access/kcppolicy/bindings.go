package kcppolicy

import (
	"maps"
	"slices"
	"sync"

	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// bindingIndex finds the clusters whose APIBindings name an export, bound or not, and
// the claims that they accept. It is a feed.Handler of APIBindings in all of [exportVersions].
type bindingIndex struct {
	mu      sync.RWMutex
	targets map[storage.Key]storage.ExportRef
	// bindings is keyed by export and cluster.
	bindings map[storage.ExportRef]map[string][]binding
}

// binding is an APIBinding in one version.
type binding struct {
	version, name string
	// accepted is empty in the version that has no verbs.
	accepted []kcp.PermissionClaim
}

func newBindingIndex() *bindingIndex {
	return &bindingIndex{targets: map[storage.Key]storage.ExportRef{}, bindings: map[storage.ExportRef]map[string][]binding{}}
}

func (x *bindingIndex) Put(object *storage.Object) {
	added := binding{version: object.Resource.Version, name: object.Name}
	if hasVerbs(object) {
		added.accepted = kcp.AcceptedClaims(object.Body)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(object.Key)
	x.targets[object.Key] = object.Target
	if x.bindings[object.Target] == nil {
		x.bindings[object.Target] = map[string][]binding{}
	}
	x.bindings[object.Target][object.Cluster] = append(x.bindings[object.Target][object.Cluster], added)
}

func (x *bindingIndex) Delete(key storage.Key) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(key)
}

func (x *bindingIndex) remove(key storage.Key) {
	target, ok := x.targets[key]
	if !ok {
		return
	}
	delete(x.targets, key)
	byCluster := x.bindings[target]
	byCluster[key.Cluster] = slices.DeleteFunc(byCluster[key.Cluster], func(b binding) bool { return b.version == key.Resource.Version && b.name == key.Name })
	if len(byCluster[key.Cluster]) == 0 {
		delete(byCluster, key.Cluster)
	}
	if len(byCluster) == 0 {
		delete(x.bindings, target)
	}
}

// clusters returns those with a binding to an export, in no order and with repeats.
func (x *bindingIndex) clusters(name string, workspaces []string) []string {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var clusters []string
	for _, workspace := range workspaces {
		clusters = slices.AppendSeq(clusters, maps.Keys(x.bindings[storage.ExportRef{Workspace: workspace, Name: name}]))
	}
	return clusters
}

// accepting returns, in order, the clusters that have accepted a suitable claim of an
// export. It looks no further than a scope that is one workspace.
func (x *bindingIndex) accepting(export storage.ExportRef, scope directory.Resolved, suits func(kcp.PermissionClaim) bool) (clusters []string) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	byCluster := x.bindings[export]
	if only := scope.Workspace.Cluster; scope.Single() {
		byCluster = map[string][]binding{only: byCluster[only]}
	}
	for cluster, bindings := range byCluster {
		if slices.ContainsFunc(bindings, func(b binding) bool { return slices.ContainsFunc(b.accepted, suits) }) {
			clusters = append(clusters, cluster)
		}
	}
	slices.Sort(clusters)
	return clusters
}
