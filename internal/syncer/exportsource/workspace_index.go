package exportsource

import (
	"context"
	"net/http"
	"reflect"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// discoveryInterval is how soon a resource that appears in discovery is noticed.
const discoveryInterval = 5 * time.Second

// baseIndex is what both kinds of shard have: discovery, and stand-ins for LogicalClusters.
type baseIndex struct {
	source.IndexConfig
	*apis.Plans
	export *export
	// standInsStored is closed when the paths are stored. An object that came first would be written twice.
	standInsStored    chan struct{}
	setStandInsStored func()

	mu         sync.Mutex
	discovered *discovery
	discovery  apis.Failure
}

func newBaseIndex(e *export, config source.IndexConfig) *baseIndex {
	stored := make(chan struct{})
	return &baseIndex{IndexConfig: config, export: e, standInsStored: stored, setStandInsStored: sync.OnceFunc(func() { close(stored) })}
}

// followDiscovery replaces discovered whenever it differs. It takes no answer that lacks the first wanted resource.
func (x *baseIndex) followDiscovery(ctx context.Context, cluster string, wanted func() []schema.GroupResource) {
	for delay := time.Duration(0); sleep.For(ctx, delay); x.Changed() {
		resources := wanted()
		found, err := discover(ctx, x.Shard.Client, cluster, resources)
		if err == nil && found[resources[0]] == nil {
			err = &kcpclient.StatusError{Code: http.StatusNotFound, Message: "the server does not serve " + resources[0].String()}
		}
		x.mu.Lock()
		if x.discovery, delay = x.discovery.Record(err), pollInterval; err == nil {
			if delay = discoveryInterval; x.discovered == nil || !reflect.DeepEqual(*x.discovered, found) {
				x.discovered = &found
			}
		}
		x.mu.Unlock()
	}
}

// served returns nil until discovery has succeeded.
func (x *baseIndex) served() *discovery {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.discovered
}

func (x *baseIndex) discoveryHealth() apis.Health {
	x.mu.Lock()
	defer x.mu.Unlock()
	health := apis.Health{Phase: storage.PhaseLive}
	if x.discovered == nil || x.discovery.Lasting() {
		health.Add("discovery", storage.PhaseListing, "")
		health.AddFailure("discovery", x.discovery)
	}
	return health
}

// stream reads a cluster, or with "" all. The URL needs no identity.
func (x *baseIndex) stream(key storage.Stream, version apis.Version, cluster string, workspaces func() map[string]source.Workspace) source.Stream {
	resource := key.Resource.GroupResource()
	if resource == kcp.LogicalClusters && version.System {
		return source.Stream{Workspaces: workspaces, Listed: x.setStandInsStored}
	}
	return source.Stream{
		Collection: kcpclient.Collection{Cluster: cluster, Resource: key.Resource},
		Planner:    x.Planner(key.Resource, key.Identity),
		Await:      func(ctx context.Context) { source.Await(ctx, x.standInsStored) },
		Prepare:    func(c *storage.Content) bool { return source.PrepareKCP(c, resource) },
	}
}

// workspaceIndex is the index of the workspace that holds an export.
type workspaceIndex struct {
	*baseIndex
	resolved *discovery
}

func newWorkspaceIndex(e *export, config source.IndexConfig) *workspaceIndex {
	x := &workspaceIndex{baseIndex: newBaseIndex(e, config)}
	x.Plans = apis.NewPlans(config.Stored, func(string, storage.API) bool { return true }, func(schema.GroupResource) []string { return []string{e.Cluster} })
	return x
}

func (x *workspaceIndex) Run(ctx context.Context) {
	x.followDiscovery(ctx, x.export.Cluster, func() []schema.GroupResource { return workspaceResources })
}

func (x *workspaceIndex) Resolve(context.Context) (apis.Changes, bool) {
	found := x.served()
	if found != x.resolved {
		served := []apis.Served{{API: storage.API{Schema: apis.StandInSchema()}}}
		for resource := range *found {
			x.export.env.Selects(resource, selection.Native) // A flag that names it is not misspelt.
			served = append(served, apis.Served{API: storage.API{Schema: found.outline(resource)}})
		}
		x.Set("", served)
		x.resolved = found
	}
	if found == nil {
		return apis.Changes{}, false
	}
	return x.Changes(), true
}

func (x *workspaceIndex) Health() apis.Health { return x.discoveryHealth() }

func (x *workspaceIndex) Stream(key storage.Stream, version apis.Version) source.Stream {
	cluster := x.export.Cluster
	return x.stream(key, version, cluster, func() map[string]source.Workspace {
		return map[string]source.Workspace{cluster: x.export.workspace(cluster, "")}
	})
}
