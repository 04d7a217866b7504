package kcpsource

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unique"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// index follows which APIs each workspace on one shard serves. Run reads the shard's
// bindings, CRDs and discovery, and Resolve turns them into the plans of streams.
type index struct {
	source.IndexConfig
	*apis.Plans
	env source.Env

	logicalClusters *stream.Table[bool]
	bindings        *stream.Table[binding]
	crds            *stream.Table[apis.Served]
	systemCRDs      *stream.Table[apis.Served]

	// pathsKnown is closed when streams other than Workspaces may start.
	pathsKnown chan struct{}
	// clustersKnown is closed once the shard's LogicalClusters are stored. They can
	// show a path to be wrong, so the remaining streams wait for that too.
	clustersKnown    chan struct{}
	setClustersKnown func()

	// Only Resolve uses these.
	boundCRDs map[boundCRD]apis.Served
	natives   map[schema.GroupResource]bool
	resolved  bool

	mu        sync.Mutex
	inputs    map[string]*stream.Stream
	discovery *kcpclient.Discovery
	failures  map[string]apis.Failure
	// dirty holds the clusters to resolve again, with "" for what all serve.
	dirty map[string]bool
	// workspaces holds the shard's logical clusters, and breaksWildcards those that are inactive or migrating.
	workspaces, breaksWildcards map[string]bool
	workspacesChanged           bool
}

// binding is what the index needs of an APIBinding.
type binding struct {
	export unique.Handle[storage.ExportRef]
	bound  []unique.Handle[kcp.BoundResource]
}

// newIndex returns an index that knows only what is stored.
func newIndex(env source.Env, config source.IndexConfig) *index {
	x := &index{
		IndexConfig:     config,
		env:             env,
		pathsKnown:      make(chan struct{}),
		clustersKnown:   make(chan struct{}),
		boundCRDs:       map[boundCRD]apis.Served{},
		inputs:          map[string]*stream.Stream{},
		failures:        map[string]apis.Failure{},
		dirty:           map[string]bool{"": true},
		workspaces:      map[string]bool{},
		breaksWildcards: map[string]bool{},
	}
	x.setClustersKnown = sync.OnceFunc(func() { close(x.clustersKnown) })
	x.logicalClusters = stream.NewTable(readLogicalCluster, func(a, b bool) bool { return a == b }, x.workspaceChanged)
	x.bindings = stream.NewTable(readBinding, binding.equal, x.clusterChanged)
	x.crds = stream.NewTable(x.readCRD, apis.Served.SameSchema, x.clusterChanged)
	x.systemCRDs = stream.NewTable(readSystemCRD, apis.Served.SameSchema, func(string) { x.markDirty("") })
	x.Plans = apis.NewPlans(config.Stored, func(cluster string, api storage.API) bool { return selects(env, cluster, api) }, x.allWorkspaces)
	for _, entry := range config.Stored {
		x.dirty[entry.Cluster] = true
	}
	x.Stored = nil
	return x
}

func readLogicalCluster(c *storage.Content) (breaksWildcards, wanted bool) {
	return kcp.BreaksWildcards(c.Body), !kcp.IsSystemCluster(c.Cluster)
}

func readBinding(c *storage.Content) (b binding, wanted bool) {
	workspace, name := kcp.BindingExport(c.Body, c.Cluster)
	b.export = unique.Make(storage.ExportRef{Workspace: workspace, Name: name})
	for _, resource := range kcp.BoundResources(c.Body) {
		b.bound = append(b.bound, unique.Make(resource))
	}
	return b, len(b.bound) > 0
}

func (b binding) equal(other binding) bool {
	return b.export == other.export && slices.Equal(b.bound, other.bound)
}

func (x *index) readCRD(c *storage.Content) (d apis.Served, wanted bool) {
	if kcp.IsSystemCluster(c.Cluster) || !x.env.Selects(apis.CRDResource(c.Body), selection.CRD) || !apis.IsEstablished(c.Body) {
		return apis.Served{}, false
	}
	return apis.ReadCRD(c.Body, storage.OriginCRD, false), true
}

func readSystemCRD(c *storage.Content) (d apis.Served, wanted bool) {
	return apis.ReadCRD(c.Body, storage.OriginSystem, false), true
}

func (x *index) markDirty(cluster string) {
	x.mu.Lock()
	x.dirty[cluster] = true
	x.mu.Unlock()
	x.Changed()
}

// clusterChanged takes "" for the end of a complete list. A cluster that it
// showed for the first time is dirty already, since Resolve leaves it so.
func (x *index) clusterChanged(cluster string) {
	if cluster == "" {
		x.Changed()
		return
	}
	x.markDirty(cluster)
}

func (x *index) workspaceChanged(cluster string) {
	rows, _ := x.logicalClusters.Get(cluster)
	x.mu.Lock()
	delete(x.workspaces, cluster)
	delete(x.breaksWildcards, cluster)
	for _, breaks := range rows {
		x.workspaces[cluster] = true
		if breaks {
			x.breaksWildcards[cluster] = true
		}
	}
	x.workspacesChanged = true
	readers := []*stream.Stream{x.inputs[inputBindings], x.inputs[inputCRDs]}
	x.mu.Unlock()

	for _, s := range readers {
		if s != nil {
			s.Replan()
		}
	}
	x.clusterChanged(cluster)
}

// Run reads the shard until ctx ends.
func (x *index) Run(ctx context.Context) {
	var group sync.WaitGroup
	group.Go(func() {
		if x.Empty {
			awaitPaths(ctx, x.env)
		}
		close(x.pathsKnown)
	})
	group.Go(func() { x.discover(ctx) })
	group.Go(func() {
		x.runInput(ctx, inputSystemCRDs, kcpclient.Collection{Cluster: kcp.SystemCRDsCluster, Resource: crdsV1}, x.systemCRDs, nil)
	})
	group.Go(func() { x.runSystemInput(ctx, inputLogicalClusters, kcp.LogicalClusters, x.logicalClusters, nil) })
	group.Go(func() { x.runSystemInput(ctx, inputBindings, kcp.APIBindings, x.bindings, inputPlanner{x}) })
	group.Go(func() { x.runInput(ctx, inputCRDs, kcpclient.Collection{Resource: crdsV1}, x.crds, inputPlanner{x}) })
	group.Wait()
}

// isSystemResource reports whether a bound resource is one of kcp's own.
func isSystemResource(resource schema.GroupResource, export storage.ExportRef) bool {
	return export.Workspace == kcp.RootCluster && strings.HasSuffix(resource.Group, ".kcp.io")
}
