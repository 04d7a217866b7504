// Package apis turns the APIs that each workspace of a shard serves into entries of
// the catalog and plans of streams. A source finds those APIs.
package apis

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Served is one API of one cluster.
type Served struct {
	storage.API
	// Generation changes when the shard may return other objects for a schema of the
	// same content, as after a CRD is recreated or the shard is upgraded.
	Generation string
	// Unlisted gives the resource its streams, and keeps it out of the catalog.
	Unlisted bool
}

// SameSchema reports whether objects are the same under both.
func (s Served) SameSchema(other Served) bool {
	return s.Schema.ID == other.Schema.ID && s.Generation == other.Generation
}

// Changes is what has happened to a shard's APIs.
type Changes struct {
	// Clusters holds the APIs of each cluster whose APIs have changed.
	Clusters []storage.ClusterAPIs
	// Resources holds each resource whose streams must plan again.
	Resources []Resource
}

// Resource is one resource under one identity. Each version of it is a stream.
type Resource struct {
	Resource schema.GroupResource
	Identity string
	// Versions is empty if no workspace serves the resource any more.
	Versions []Version
}

// Version is a version that some workspace serves.
type Version struct {
	Name, Kind string
	// Preferred says that some workspace prefers it.
	Preferred bool
	// System says that the resource is one of kcp's own, and not a namesake.
	System bool
}

// Plans holds the APIs of one shard's clusters. It is safe for concurrent use.
type Plans struct {
	workspaces func(schema.GroupResource) []string
	// deselected holds the stored resources that the flags no longer select. Only NewPlans changes it.
	deselected map[resourceKey]bool

	mu        sync.Mutex
	clusters  map[string][]*clusterAPI
	resources map[resourceKey]*resourceState
	// changed and touched are what Changes has yet to return.
	changed []storage.ClusterAPIs
	touched map[resourceKey]bool
}

// NewPlans starts from a shard's entries in the catalog, less what selects refuses. Each
// holds until its cluster is set. workspaces returns the clusters in which to read a
// resource of the whole shard while its wildcard fails.
func NewPlans(stored []storage.ClusterAPIs, selects func(cluster string, api storage.API) bool, workspaces func(schema.GroupResource) []string) *Plans {
	x := &Plans{
		workspaces: workspaces,
		deselected: map[resourceKey]bool{},
		clusters:   map[string][]*clusterAPI{},
		resources:  map[resourceKey]*resourceState{},
		touched:    map[resourceKey]bool{},
	}
	for _, entry := range stored {
		var apis []*clusterAPI
		for _, api := range entry.APIs {
			next := &clusterAPI{Served: Served{API: api}, stored: true, unselected: !selects(entry.Cluster, api)}
			if apis = append(apis, next); next.unselected {
				x.deselected[next.key()] = true
			}
		}
		x.replace(entry.Cluster, apis)
	}
	return x
}

// Deselected reports whether a resource was mirrored, and the flags no longer select it.
func (x *Plans) Deselected(resource schema.GroupResource, identity string) bool {
	return x.deselected[resourceKey{resource: resource, identity: identity}]
}

// Set replaces the APIs of a cluster or, with "", those that every cluster serves.
// It passes over any that has no version.
func (x *Plans) Set(cluster string, served []Served) {
	var apis []*clusterAPI
	for _, api := range served {
		if len(api.Schema.Versions) > 0 {
			apis = append(apis, &clusterAPI{Served: api})
		}
	}
	slices.SortFunc(apis, func(a, b *clusterAPI) int {
		return cmp.Or(cmp.Compare(a.Schema.Resource.Group, b.Schema.Resource.Group), cmp.Compare(a.Schema.Resource.Resource, b.Schema.Resource.Resource))
	})
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.replace(cluster, apis) && !kcp.IsSystemCluster(cluster) {
		entry := storage.ClusterAPIs{Cluster: cluster}
		for _, api := range apis {
			if !api.Unlisted {
				entry.APIs = append(entry.APIs, api.API)
			}
		}
		x.changed = append(x.changed, entry)
	}
}

// WorkspacesChanged has the streams of what every cluster serves plan again.
func (x *Plans) WorkspacesChanged() {
	x.mu.Lock()
	defer x.mu.Unlock()
	for key, state := range x.resources {
		if state.clusters[""] != nil {
			x.touched[key] = true
		}
	}
}

// Changes returns what has changed since the last call. The first returns every resource.
func (x *Plans) Changes() Changes {
	x.mu.Lock()
	defer x.mu.Unlock()
	changes := Changes{Clusters: x.changed}
	for key := range x.touched {
		changes.Resources = append(changes.Resources, Resource{Resource: key.resource, Identity: key.identity, Versions: x.resources[key].versions()})
	}
	x.changed, x.touched = nil, map[resourceKey]bool{}
	return changes
}

// Clusters returns the clusters that have APIs, with "" for what all serve.
func (x *Plans) Clusters() []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Collect(maps.Keys(x.clusters))
}

// Generations returns those that some cluster uses.
func (x *Plans) Generations() map[string]bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	used := map[string]bool{}
	for _, state := range x.resources {
		for variant := range state.variants {
			used[variant.generation] = true
		}
	}
	return used
}
