package directory

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Resource is one resource as a set of clusters serves it.
type Resource struct {
	// Schemas are distinct, and the oldest is first. Where the resource is a
	// built-in of kcp or one of its own, no tenant's schema is among them.
	Schemas []*storage.Schema
	// Versions are those of any schema, the oldest's preferred one first.
	Versions []string
}

// GroupResource names the resource.
func (r *Resource) GroupResource() schema.GroupResource { return r.Schemas[0].Resource }

// APIs is the resources that a set of clusters serves. It is immutable.
type APIs struct {
	// Key is the same for any two with the same schemas in the same order.
	Key string
	// Resources is sorted by group and resource.
	Resources []*Resource

	byName map[schema.GroupResource]*Resource
}

// Resource returns a resource, or nil if it is not served.
func (a *APIs) Resource(name schema.GroupResource) *Resource { return a.byName[name] }

// APIsIn returns what the workspaces now in a scope serve.
func (d *Directory) APIsIn(scope Resolved) *APIs {
	d.mu.RLock()
	defer d.mu.RUnlock()
	if scope.Single() {
		return d.derived.apis.get(scopeKey{name: scope.Workspace.Cluster}, func() *APIs {
			return d.union(d.apiListsOf([]string{scope.Workspace.Cluster}))
		})
	}
	return d.derived.apis.get(scopeKey{name: scope.Workspace.Path, subtree: true}, func() *APIs {
		if scope.All() {
			return d.union(slices.Collect(maps.Values(d.catalog.apiLists)))
		}
		var clusters []string
		for _, workspace := range d.workspaces.byCluster {
			if scope.Contains(workspace) {
				clusters = append(clusters, workspace.Cluster)
			}
		}
		return d.union(d.apiListsOf(clusters))
	})
}

// APIsOf returns what the given clusters serve. With none, that is the built-in
// resources and kcp's own.
func (d *Directory) APIsOf(clusters []string) *APIs {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.union(d.apiListsOf(clusters))
}

// APIsWhere is [Directory.APIsOf] for only the APIs that keep holds for in one of
// the clusters. An API that a whole shard serves is offered with each of them.
func (d *Directory) APIsWhere(clusters []string, keep func(cluster string, api storage.API) bool) *APIs {
	type offer struct {
		cluster string
		apis    []storage.API
	}
	// keep may itself read the directory, so it runs without the lock.
	offers := make([]offer, 0, 2*len(clusters))
	d.mu.RLock()
	for _, cluster := range clusters {
		// In a provider's mirror a workspace is on several shards, each with APIs of its own.
		shards := []string{d.workspaces.byCluster[cluster].Shard, kcp.ProviderShard(cluster)}
		for _, placed := range d.placements(cluster) {
			offers = append(offers, offer{cluster, placed.apiList.apis})
			if !slices.Contains(shards, placed.shard) {
				shards = append(shards, placed.shard)
			}
		}
		for _, shard := range shards {
			if shared := d.catalog.shared[shard]; shared != nil {
				offers = append(offers, offer{cluster, shared.apis})
			}
		}
	}
	d.mu.RUnlock()

	var kept []storage.API
	seen := map[*storage.Schema]bool{}
	for _, offered := range offers {
		for _, api := range offered.apis {
			if !seen[api.Schema] && keep(offered.cluster, api) {
				seen[api.Schema] = true
				kept = append(kept, api)
			}
		}
	}
	return NewAPIs(kept)
}

// SchemaIDs returns the ID of every schema that a cluster serves.
func (d *Directory) SchemaIDs() map[string]bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	ids := map[string]bool{}
	for _, p := range d.catalog.apiLists {
		for _, api := range p.apis {
			ids[api.Schema.ID] = true
		}
	}
	return ids
}

func (d *Directory) apiListsOf(clusters []string) []*apiList {
	distinct := make(map[*apiList]struct{}, 8)
	// What every workspace of kcp serves, a plain cluster need not.
	if len(clusters) == 0 || slices.ContainsFunc(clusters, func(cluster string) bool { return !storage.IsPlainCluster(cluster) }) {
		for _, shared := range d.catalog.shared {
			distinct[shared] = struct{}{}
		}
	}
	for _, cluster := range clusters {
		for _, placed := range d.placements(cluster) {
			distinct[placed.apiList] = struct{}{}
		}
	}
	return slices.Collect(maps.Keys(distinct))
}

func (d *Directory) union(apiLists []*apiList) *APIs {
	slices.SortFunc(apiLists, func(a, b *apiList) int { return strings.Compare(a.key.Value(), b.key.Value()) })
	digest := sha256.New()
	for _, p := range apiLists {
		digest.Write([]byte(p.key.Value() + "\n"))
	}
	return d.derived.unions.get(string(digest.Sum(nil)), func() *APIs {
		var apis []storage.API
		for _, p := range apiLists {
			apis = append(apis, p.apis...)
		}
		return NewAPIs(apis)
	})
}

// NewAPIs merges the APIs of any number of clusters. It reorders apis.
func NewAPIs(apis []storage.API) *APIs {
	slices.SortFunc(apis, func(a, b storage.API) int {
		return cmp.Or(
			compareResources(a.Schema.Resource, b.Schema.Resource),
			cmp.Compare(a.Schema.Origin.Precedence(), b.Schema.Origin.Precedence()),
			a.Created.Compare(b.Created),
			strings.Compare(a.Schema.ID, b.Schema.ID),
		)
	})
	var resources []*Resource
	var last *Resource
	seen := map[string]bool{}
	for _, api := range apis {
		if last == nil || last.GroupResource() != api.Schema.Resource {
			last = &Resource{}
			resources = append(resources, last)
		} else if seen[api.Schema.ID] || displaces(last.Schemas[0], api.Schema) {
			continue
		}
		seen[api.Schema.ID] = true
		last.Schemas = append(last.Schemas, api.Schema)
		for _, version := range api.Schema.Versions {
			if !slices.Contains(last.Versions, version) {
				last.Versions = append(last.Versions, version)
			}
		}
	}
	return indexResources(resources)
}

// displaces reports whether a schema keeps a later one of the same name out of a union.
func displaces(first, later *storage.Schema) bool {
	return first.Origin.Precedence() != later.Origin.Precedence() && !strings.HasPrefix(first.ID, storage.PlainSchemaPrefix)
}

func indexResources(resources []*Resource) *APIs {
	apis := &APIs{Resources: resources, byName: make(map[schema.GroupResource]*Resource, len(resources))}
	digest := sha256.New()
	for _, resource := range resources {
		apis.byName[resource.GroupResource()] = resource
		for _, s := range resource.Schemas {
			digest.Write([]byte(s.ID + "\n"))
		}
	}
	apis.Key = hex.EncodeToString(digest.Sum(nil)[:16])
	return apis
}

func compareResources(a, b schema.GroupResource) int {
	return cmp.Or(strings.Compare(a.Group, b.Group), strings.Compare(a.Resource, b.Resource))
}

type scopeKey struct {
	name    string
	subtree bool
}

// derived holds what has been worked out from the indexes since they last changed.
type derived struct {
	apis    memo[scopeKey, *APIs]
	unions  memo[string, *APIs]
	binders memo[storage.ExportRef, []string]
	kept    atomic.Pointer[APIs]
}

// memo computes each value once, however many ask for it at the same time.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() V
}

const maxMemoized = 50_000

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.mu.Lock()
	value, ok := m.values[key]
	if !ok {
		if m.values == nil || len(m.values) >= maxMemoized {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}
