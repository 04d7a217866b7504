package kcppolicy

import (
	"slices"
	"sync"

	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// consentIndex holds the claims that consumers have accepted. It is a feed.Handler of
// APIBindings in the version that has verbs.
type consentIndex struct {
	mu      sync.RWMutex
	targets map[objectName]storage.ExportRef
	// accepted is keyed by export, cluster and the binding's name.
	accepted map[storage.ExportRef]map[string]map[string][]kcp.PermissionClaim
}

func newConsentIndex() *consentIndex {
	return &consentIndex{targets: map[objectName]storage.ExportRef{}, accepted: map[storage.ExportRef]map[string]map[string][]kcp.PermissionClaim{}}
}

func (x *consentIndex) Put(object *storage.Object) {
	claims := kcp.AcceptedClaims(object.Body)
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.remove(nameOf(object.Key)); len(claims) == 0 {
		return
	}
	x.targets[nameOf(object.Key)] = object.Target
	if x.accepted[object.Target] == nil {
		x.accepted[object.Target] = map[string]map[string][]kcp.PermissionClaim{}
	}
	byCluster := x.accepted[object.Target]
	if byCluster[object.Cluster] == nil {
		byCluster[object.Cluster] = map[string][]kcp.PermissionClaim{}
	}
	byCluster[object.Cluster][object.Name] = claims
}

func (x *consentIndex) Delete(key storage.Key) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(nameOf(key))
}

func (x *consentIndex) remove(name objectName) {
	target, ok := x.targets[name]
	if !ok {
		return
	}
	delete(x.targets, name)
	byCluster := x.accepted[target]
	if delete(byCluster[name.cluster], name.name); len(byCluster[name.cluster]) == 0 {
		delete(byCluster, name.cluster)
	}
	if len(byCluster) == 0 {
		delete(x.accepted, target)
	}
}

// clusters returns, in order, those that have accepted a suitable claim of an export.
// It looks no further than a scope that is one workspace.
func (x *consentIndex) clusters(export storage.ExportRef, scope directory.Resolved, suits func(kcp.PermissionClaim) bool) (clusters []string) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	byCluster := x.accepted[export]
	if only := scope.Workspace.Cluster; scope.Single() {
		byCluster = map[string]map[string][]kcp.PermissionClaim{only: byCluster[only]}
	}
	for cluster, bindings := range byCluster {
		for _, claims := range bindings {
			if slices.ContainsFunc(claims, suits) {
				clusters = append(clusters, cluster)
			}
		}
	}
	slices.Sort(clusters)
	return slices.Compact(clusters)
}
