package kcppolicy

import (
	"maps"
	"slices"
	"sync"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// exportVersions are the versions of APIExport and APIBinding, the one that says most first.
var exportVersions = []string{"v1alpha2", "v1alpha1"}

// export is the current state of an APIExport. It is immutable.
type export struct {
	storage.ExportRef
	// identity is empty until kcp has given the export one.
	identity  string
	resources []schema.GroupResource
	// claims is keyed by the resources that kcp's virtual workspace serves for them.
	claims map[schema.GroupResource]claim
	// hasPolicy says that the export has a maximal permission policy.
	hasPolicy bool
	// since is the revision from which the export has had this identity, and these resources and claims.
	since int64
}

func readExport(object *storage.Object) *export {
	e := &export{ExportRef: storage.ExportRef{Workspace: object.Cluster, Name: object.Name}, since: object.Revision}
	e.identity, e.resources = kcp.ExportedResources(object.Body)
	e.claims = readClaims(object, e.resources)
	e.hasPolicy = gjson.GetBytes(object.Body, "spec.maximalPermissionPolicy.local").IsObject()
	return e
}

// provides reports whether a workspace has an API from the export as it is now.
// A binding keeps a resource that its export has dropped, and keeps the identity
// of an export that has been replaced by another of the same name.
func (e *export) provides(api storage.API) bool {
	return api.Export == e.ExportRef && api.Identity == e.identity && slices.Contains(e.resources, api.Schema.Resource)
}

// claimsAPI reports whether a workspace's API is one that the export claims, and not a namesake.
func (e *export) claimsAPI(api storage.API) bool {
	c, ok := e.claims[api.Schema.Resource]
	return ok && c.Identity == api.Identity
}

// sameView reports whether two states of an export select the same objects.
func (e *export) sameView(other *export) bool {
	return e.identity == other.identity && slices.Equal(e.resources, other.resources) &&
		maps.EqualFunc(e.claims, other.claims, func(a, b claim) bool { return a.LabelValue == b.LabelValue })
}

// exportIndex is a feed.Handler of APIExports, in all of [exportVersions].
type exportIndex struct {
	mu         sync.RWMutex
	byKey      map[storage.Key]*export
	byIdentity map[string]map[storage.Key]*export
}

func newExportIndex() *exportIndex {
	return &exportIndex{byKey: map[storage.Key]*export{}, byIdentity: map[string]map[storage.Key]*export{}}
}

func (x *exportIndex) Put(object *storage.Object) {
	e := readExport(object)
	x.mu.Lock()
	defer x.mu.Unlock()
	if old := x.byKey[object.Key]; old != nil && old.sameView(e) {
		e.since = old.since
	}
	x.remove(object.Key)
	if x.byIdentity[e.identity] == nil {
		x.byIdentity[e.identity] = map[storage.Key]*export{}
	}
	x.byKey[object.Key], x.byIdentity[e.identity][object.Key] = e, e
}

func (x *exportIndex) Delete(key storage.Key) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(key)
}

func (x *exportIndex) remove(key storage.Key) {
	if old := x.byKey[key]; old != nil {
		delete(x.byKey, key)
		if delete(x.byIdentity[old.identity], key); len(x.byIdentity[old.identity]) == 0 {
			delete(x.byIdentity, old.identity)
		}
	}
}

// get returns nil if the cluster has no such export, or it has no identity yet.
func (x *exportIndex) get(cluster, name string) *export {
	x.mu.RLock()
	defer x.mu.RUnlock()
	for _, version := range exportVersions {
		if e := x.byKey[storage.Key{Resource: kcp.APIExports.WithVersion(version), Cluster: cluster, Name: name}]; e != nil && e.identity != "" {
			return e
		}
	}
	return nil
}

// withIdentity returns the exports that have an identity, in no order and once for each version.
func (x *exportIndex) withIdentity(identity string) []*export {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return slices.Collect(maps.Values(x.byIdentity[identity]))
}

// names returns those of all exports, in no order and with repeats.
func (x *exportIndex) names() (names []objectName) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	for key := range x.byKey {
		names = append(names, nameOf(key))
	}
	return names
}
