package exportsource

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unique"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// endpointIndex follows what one endpoint of an export serves, from the export's APIBindings there.
type endpointIndex struct {
	*baseIndex
	bindings *stream.Table[binding]

	// Only Resolve uses these. They are as of its last call.
	offered *offer
	found   *discovery
	schemas map[kcp.BoundResource]apis.Served
	// claimed holds the claimed resources that are mirrored.
	claimed map[schema.GroupResource]apis.Served

	// baseIndex.mu guards these.
	bindingsStream *stream.Stream
	dirty          map[string]bool
	consumers      map[string]consumer
	schemasFailure apis.Failure
}

// binding is what the index needs of an APIBinding.
type binding struct {
	path     string
	bound    []unique.Handle[kcp.BoundResource]
	accepted []unique.Handle[schema.GroupResource]
}

func (b binding) equal(other binding) bool {
	return b.path == other.path && slices.Equal(b.bound, other.bound) && slices.Equal(b.accepted, other.accepted)
}

// consumer is a workspace that has a binding.
type consumer struct {
	source.Workspace
	accepted []unique.Handle[schema.GroupResource]
}

func newEndpointIndex(e *export, config source.IndexConfig) *endpointIndex {
	x := &endpointIndex{
		baseIndex: newBaseIndex(e, config),
		claimed:   map[schema.GroupResource]apis.Served{},
		dirty:     map[string]bool{},
		consumers: map[string]consumer{},
	}
	x.bindings = stream.NewTable(x.readBinding, binding.equal, func(cluster string) {
		x.mu.Lock()
		x.dirty[cluster] = true
		x.mu.Unlock()
		x.Changed()
	})
	x.Plans = apis.NewPlans(config.Stored, func(cluster string, api storage.API) bool { return e.Selects("", cluster, api) }, x.clustersServing)
	for _, entry := range config.Stored {
		for _, api := range entry.APIs {
			if entry.Cluster == "" {
				x.claimed[api.Schema.Resource] = apis.Served{API: api}
			}
		}
	}
	x.Stored = nil
	return x
}

// isOwnBinding is false for the other APIBindings that an export gets if it claims them.
func (x *endpointIndex) isOwnBinding(c *storage.Content) bool {
	workspace, name := kcp.BindingExport(c.Body, c.Cluster)
	return name == x.export.Name && (workspace == x.export.Cluster || workspace == x.export.Workspace)
}

func (x *endpointIndex) readBinding(c *storage.Content) (b binding, wanted bool) {
	b.path = strings.Clone(annotation(c.Body, kcp.AnnotationPath))
	for _, bound := range kcp.BoundResources(c.Body) {
		// The virtual workspace serves nothing of an earlier export of the same name.
		if bound.Identity == x.export.Identity {
			b.bound = append(b.bound, unique.Make(bound))
		}
	}
	for _, claim := range gjson.GetBytes(c.Body, `spec.permissionClaims.#(state=="Accepted")#`).Array() {
		b.accepted = append(b.accepted, unique.Make(schema.GroupResource{Group: claim.Get("group").Str, Resource: claim.Get("resource").Str}))
	}
	return b, x.isOwnBinding(c) && !kcp.IsSystemCluster(c.Cluster)
}

func (x *endpointIndex) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() {
		x.followDiscovery(ctx, "*", func() []schema.GroupResource {
			return slices.AppendSeq([]schema.GroupResource{kcp.APIBindings}, maps.Keys(x.export.current().claims))
		})
	})
	for x.served() == nil {
		if !sleep.For(ctx, 50*time.Millisecond) {
			return
		}
	}
	// Only the wildcard shows a new consumer, so this stream has no other way to read.
	version := (*x.served())[kcp.APIBindings][0].Version
	s := stream.New(stream.Config{Shard: x.Shard, Collection: kcpclient.Collection{Resource: kcp.APIBindings.WithVersion(version)}, Sink: x.bindings, Changed: x.Changed})
	x.mu.Lock()
	x.bindingsStream = s
	x.mu.Unlock()
	s.Run(ctx)
}

func (x *endpointIndex) Health() apis.Health {
	health := x.discoveryHealth()
	x.mu.Lock()
	bindings, schemas := x.bindingsStream, x.schemasFailure
	x.mu.Unlock()
	health.AddStream("APIBindings", bindings)
	health.AddFailure("APIResourceSchemas", schemas)
	x.export.addHealth(&health)
	return health
}

func (x *endpointIndex) Resolve(ctx context.Context) (apis.Changes, bool) {
	offered, found := x.export.current(), x.served()
	if _, listed := x.bindings.Get(""); !listed || found == nil {
		return apis.Changes{}, false
	}
	x.mu.Lock()
	dirty := x.dirty
	x.dirty = map[string]bool{}
	if offered != x.offered {
		for cluster := range x.consumers {
			dirty[cluster] = true
		}
	}
	x.mu.Unlock()
	if offered != x.offered {
		x.schemas = map[kcp.BoundResource]apis.Served{}
		for _, cluster := range x.Clusters() {
			dirty[cluster] = true
		}
	}
	delete(dirty, "")
	sharedChanged := offered != x.offered || found != x.found
	x.offered, x.found = offered, found

	failed := map[kcp.BoundResource]error{}
	var failure error
	consumersChanged := false
	for cluster := range dirty {
		bindings, _ := x.bindings.Get(cluster)
		consumersChanged = x.setConsumer(cluster, bindings) || consumersChanged
		served, err := x.resolveCluster(ctx, bindings, failed)
		if err == nil {
			x.Set(cluster, served)
			continue
		}
		failure = err
		x.mu.Lock()
		x.dirty[cluster] = true
		x.mu.Unlock()
	}
	if sharedChanged || consumersChanged {
		x.Set("", x.resolveShared())
		x.WorkspacesChanged()
	}
	x.mu.Lock()
	x.schemasFailure = x.schemasFailure.Record(failure)
	x.mu.Unlock()
	return x.Changes(), true
}

func (x *endpointIndex) setConsumer(cluster string, bindings map[string]binding) (changed bool) {
	var next consumer
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		if next.accepted = append(next.accepted, bindings[name].accepted...); next.Path == "" {
			next.Workspace = x.export.workspace(cluster, bindings[name].path)
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	old := x.consumers[cluster]
	if x.consumers[cluster] = next; len(bindings) == 0 {
		delete(x.consumers, cluster)
	}
	return old.Workspace != next.Workspace || !slices.Equal(old.accepted, next.accepted)
}

// resolveCluster leaves out what a workspace has bound and the export no longer has, as the virtual workspace does.
func (x *endpointIndex) resolveCluster(ctx context.Context, bindings map[string]binding, failed map[kcp.BoundResource]error) (served []apis.Served, _ error) {
	taken := map[schema.GroupResource]bool{kcp.APIBindings: true, kcp.LogicalClusters: true}
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		for _, handle := range bindings[name].bound {
			bound := handle.Value()
			if _, exported := x.offered.resources[bound.Resource]; !exported || taken[bound.Resource] || !x.export.env.Selects(bound.Resource, selection.Exported) {
				continue
			}
			taken[bound.Resource] = true
			if _, known := x.schemas[bound]; !known && failed[bound] == nil {
				failed[bound] = x.loadSchema(ctx, bound)
			}
			if failed[bound] != nil {
				return nil, failed[bound]
			}
			served = append(served, x.schemas[bound])
		}
	}
	return served, nil
}

// loadSchema takes the export's present schema in place of one that has been deleted.
func (x *endpointIndex) loadSchema(ctx context.Context, bound kcp.BoundResource) (err error) {
	present := x.offered.resources[bound.Resource]
	own := present
	if present == nil || present.Metadata.UID != bound.SchemaUID {
		if own, err = x.export.readSchema(ctx, bound.SchemaName); err != nil {
			return err
		}
	}
	switch {
	case own == nil && present == nil:
		return fmt.Errorf("neither %s, which is bound, nor the export's own schema of %s exists", bound.SchemaName, bound.Resource)
	case own == nil:
		own = present
	}
	served := own.served(present, bound.Virtual)
	served.Identity, served.Export = bound.Identity, storage.ExportRef{Workspace: x.export.Cluster, Name: x.export.Name}
	served.Generation = bound.SchemaUID
	x.schemas[bound] = served
	return nil
}

// resolveShared returns the APIBindings, the stand-ins and the claimed resources.
func (x *endpointIndex) resolveShared() []apis.Served {
	served := []apis.Served{
		{API: storage.API{Schema: apis.StandInSchema()}},
		{API: storage.API{Schema: x.found.outline(kcp.APIBindings)}, Generation: strconv.FormatBool(x.mirrorsAllBindings())},
	}
	claimed := map[schema.GroupResource]apis.Served{}
	for resource, identity := range x.offered.claims {
		// What discovery has lost stays, and goes stale. The virtual workspace may only be starting.
		api, known := x.claimed[resource]
		if versions := (*x.found)[resource]; versions != nil {
			api, known = apis.Served{API: storage.API{Schema: x.claimedSchema(resource, identity), Identity: identity}}, true
		}
		switch {
		case !known || resource == kcp.APIBindings || resource == kcp.LogicalClusters || !x.export.env.Selects(resource, selection.Claimed):
		case identity != "" && len(x.clustersServing(resource)) == 0:
			// A shard serves another export's resource only where that is bound.
		case slices.ContainsFunc(x.export.loaded(), func(other *export) bool { return other.Identity == identity }):
			// Those objects are all mirrored, as that export's.
		default:
			claimed[resource], served = api, append(served, api)
		}
	}
	x.claimed = claimed
	return served
}

func (x *endpointIndex) claimedSchema(resource schema.GroupResource, identity string) *storage.Schema {
	switch versions := (*x.found)[resource]; {
	case identity != "":
		return apis.Outline(versions, storage.OriginBound)
	case strings.HasSuffix(resource.Group, ".kcp.io"):
		return x.found.outline(resource)
	default:
		return apis.BuiltInSchemas(versions)[resource]
	}
}

func (x *endpointIndex) mirrorsAllBindings() bool {
	_, claimed := x.export.current().claims[kcp.APIBindings]
	return claimed && x.export.env.Selects(kcp.APIBindings, selection.Claimed)
}

// clustersServing returns the consumers in which the export may read a resource that is not its own.
func (x *endpointIndex) clustersServing(resource schema.GroupResource) (clusters []string) {
	claim := unique.Make(resource)
	x.mu.Lock()
	defer x.mu.Unlock()
	for cluster, c := range x.consumers {
		if resource == kcp.APIBindings || slices.Contains(c.accepted, claim) {
			clusters = append(clusters, cluster)
		}
	}
	return clusters
}

func (x *endpointIndex) workspaces() map[string]source.Workspace {
	x.mu.Lock()
	defer x.mu.Unlock()
	workspaces := make(map[string]source.Workspace, len(x.consumers))
	for cluster, c := range x.consumers {
		workspaces[cluster] = c.Workspace
	}
	return workspaces
}

func (x *endpointIndex) Stream(key storage.Stream, version apis.Version) source.Stream {
	s := x.stream(key, version, "", x.workspaces)
	if key.Resource.GroupResource() == kcp.APIBindings {
		s.Prepare = func(c *storage.Content) bool {
			_, claimed := x.export.current().claims[kcp.APIBindings]
			return source.PrepareKCP(c, kcp.APIBindings) && (!claimed || x.isOwnBinding(c) || x.mirrorsAllBindings())
		}
	}
	return s
}
