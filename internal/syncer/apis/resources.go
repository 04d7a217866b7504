package apis

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// clusterAPI is immutable.
type clusterAPI struct {
	Served
	// stored marks an API that is known only from the catalog, and unselected one
	// of those that the flags no longer select.
	stored, unselected bool
}

func (s *clusterAPI) sameAPI(other *clusterAPI) bool {
	return s.Schema.ID == other.Schema.ID && s.Created.Equal(other.Created) && s.Identity == other.Identity && s.Export == other.Export
}

func (s *clusterAPI) key() resourceKey {
	return resourceKey{resource: s.Schema.Resource, identity: s.Identity}
}

func (s *clusterAPI) variant() variant {
	return variant{schemaID: s.Schema.ID, generation: s.Generation, stored: s.stored}
}

// resourceKey identifies a resource in all its versions.
type resourceKey struct {
	resource schema.GroupResource
	identity string
}

// variant is one of the schemas that clusters use for a resource.
type variant struct {
	schemaID, generation string
	stored               bool
}

func (v variant) fingerprint() string { return v.schemaID + " " + v.generation }

// resourceState holds the clusters that serve one resource under one identity.
type resourceState struct {
	// clusters has the key "" if every cluster does. It includes system clusters,
	// since the wildcard may take its schema from one of their bindings.
	clusters map[string]*clusterAPI
	variants map[variant]*variantUse
	// schemaChanges counts the times that a cluster has changed its schema.
	schemaChanges int64
}

type variantUse struct {
	schema *storage.Schema
	// clusters counts all, and mirrored those that are not system clusters.
	clusters, mirrored int
}

func (state *resourceState) count(cluster string, api *clusterAPI, delta int) {
	key := api.variant()
	if state.variants[key] == nil {
		state.variants[key] = &variantUse{schema: api.Schema}
	}
	use := state.variants[key]
	if !kcp.IsSystemCluster(cluster) {
		use.mirrored += delta
	}
	if use.clusters += delta; use.clusters == 0 {
		delete(state.variants, key)
	}
}

func (state *resourceState) versions() []Version {
	if state == nil {
		return nil
	}
	found := map[string]Version{}
	for _, use := range state.variants {
		for i, name := range use.schema.Versions {
			if use.mirrored > 0 {
				found[name] = Version{
					Name:      name,
					Kind:      use.schema.Kind,
					Preferred: i == 0 || found[name].Preferred,
					System:    use.schema.Origin == storage.OriginSystem || found[name].System,
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Version) int { return cmp.Compare(a.Name, b.Name) })
}

// replace sets a cluster's APIs, notes the resources that this touches, and
// reports whether the catalog must change. The caller holds the lock.
func (x *Plans) replace(cluster string, apis []*clusterAPI) (changed bool) {
	old := x.clusters[cluster]
	changed = len(old) != len(apis)
	gone := map[resourceKey]*clusterAPI{}
	for _, api := range old {
		gone[api.key()] = api
	}

	for _, api := range apis {
		key := api.key()
		before := gone[key]
		delete(gone, key)
		changed = changed || before == nil || !before.sameAPI(api)
		if api.unselected {
			continue
		}
		state := x.resources[key]
		if state == nil {
			state = &resourceState{clusters: map[string]*clusterAPI{}, variants: map[variant]*variantUse{}}
			x.resources[key] = state
		}
		state.count(cluster, api, 1)
		if previous := state.clusters[cluster]; previous == nil {
			x.touched[key] = true
		} else if state.count(cluster, previous, -1); previous.variant() != api.variant() {
			x.touched[key] = true
			state.schemaChanges++
		}
		state.clusters[cluster] = api
	}
	for key, api := range gone {
		if api.unselected {
			continue
		}
		state := x.resources[key]
		state.count(cluster, api, -1)
		if delete(state.clusters, cluster); len(state.clusters) == 0 {
			delete(x.resources, key)
		}
		x.touched[key] = true
	}

	if x.clusters[cluster] = apis; len(apis) == 0 {
		delete(x.clusters, cluster)
	}
	return changed
}

// Planner returns the planner of one stream. It follows Set at once.
func (x *Plans) Planner(resource schema.GroupVersionResource, identity string) stream.Planner {
	return planner{Plans: x, key: resourceKey{resource: resource.GroupResource(), identity: identity}, version: resource.Version}
}

type planner struct {
	*Plans
	key     resourceKey
	version string
}

// Plan allows the wildcard only if every cluster is on one schema, because kcp
// serves it with the schema of any one of them. For a workspace's own CRD the
// wildcard gives only metadata.
func (p planner) Plan() stream.Plan {
	p.mu.Lock()
	defer p.mu.Unlock()
	var plan stream.Plan
	state := p.resources[p.key]
	if state == nil {
		return plan
	}
	plan.SchemaChanges = state.schemaChanges
	for _, use := range state.variants {
		plan.Virtual = plan.Virtual || use.schema.Virtual
	}
	if plan.Virtual || len(state.variants) > 1 || p.key.identity == "" && state.clusters[""] == nil {
		return plan
	}
	for v, use := range state.variants {
		if use.mirrored > 0 && slices.Contains(use.schema.Versions, p.version) {
			plan.Fingerprint = v.fingerprint()
		}
	}
	return plan
}

func (p planner) Clusters() map[string]string {
	clusters := map[string]string{}
	p.mu.Lock()
	if state := p.resources[p.key]; state != nil {
		for cluster, api := range state.clusters {
			if !kcp.IsSystemCluster(cluster) && slices.Contains(api.Schema.Versions, p.version) {
				clusters[cluster] = api.variant().fingerprint()
			}
		}
	}
	p.mu.Unlock()
	if fingerprint, native := clusters[""]; native {
		clear(clusters)
		for _, cluster := range p.workspaces(p.key.resource) {
			clusters[cluster] = fingerprint
		}
	}
	return clusters
}

func (planner) Replaced(string) bool { return false }
