package clusters

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Discovery cannot be watched. It is read more often while it alone tells of CRDs, or lacks something.
const (
	discoveryInterval     = time.Minute
	busyDiscoveryInterval = 10 * time.Second
	retryInterval         = time.Second
)

var crdsV1 = apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")

// crd is an established CustomResourceDefinition.
type crd struct {
	resource schema.GroupResource
	versions []string
	// served is zero unless the resource is selected.
	served apis.Served
}

func (d crd) equal(other crd) bool {
	return d.served.Schema == other.served.Schema && d.served.Generation == other.served.Generation && slices.Equal(d.versions, other.versions)
}

// index follows the APIs of one cluster: its CRDs by a watch, and all others by discovery.
type index struct {
	*apis.Plans
	cluster   *cluster
	config    source.IndexConfig
	crds      *stream.Table[crd]
	crdStream *stream.Stream
	// standInStored is closed once the cluster's LogicalCluster is stored.
	standInStored    chan struct{}
	setStandInStored func()
	// last is what the cluster served at the last Resolve, which alone uses it.
	last []apis.Served

	mu        sync.Mutex
	discovery *discovery
	failure   apis.Failure
	// crdsForbidden says that discovery alone tells of custom resources.
	crdsForbidden bool
	// dirty asks for a Resolve, and crdsChanged for another discovery.
	dirty, crdsChanged bool
}

func newIndex(c *cluster, config source.IndexConfig) *index {
	x := &index{cluster: c, config: config, standInStored: make(chan struct{})}
	x.setStandInStored = sync.OnceFunc(func() { close(x.standInStored) })
	// To the plans, these are the APIs of the whole shard. In the catalog they are
	// the one cluster's, since kcp's tenants learn of what whole shards serve.
	var stored storage.ClusterAPIs
	for _, entry := range config.Stored {
		for _, api := range entry.APIs {
			stored.APIs, x.last = append(stored.APIs, api), append(x.last, apis.Served{API: api})
		}
	}
	x.Plans = apis.NewPlans([]storage.ClusterAPIs{stored},
		func(_ string, api storage.API) bool { return x.selects(api.Schema.Resource, sourceOf(api.Schema)) },
		func(schema.GroupResource) []string { return []string{c.shard} })
	x.crds = stream.NewTable(x.readCRD, crd.equal, func(string) { x.update(func() { x.dirty, x.crdsChanged = true, true }) })
	x.crdStream = stream.New(stream.Config{Shard: config.Shard, Collection: x.collection(crdsV1), Sink: x.crds, Changed: config.Changed})
	return x
}

func (x *index) collection(resource schema.GroupVersionResource) kcpclient.Collection {
	return kcpclient.Collection{Cluster: x.cluster.shard, Resource: resource}
}

func (x *index) update(change func()) {
	x.mu.Lock()
	change()
	x.mu.Unlock()
	x.config.Changed()
}

func (x *index) selects(resource schema.GroupResource, from selection.Source) bool {
	// The syncer is told that the resource exists, so that it reports no misspelt flag.
	x.cluster.env.Selects(resource, from)
	return !slices.Contains(reservedGroups, resource.Group) && x.cluster.selection.Selects(resource, from)
}

func (x *index) readCRD(c *storage.Content) (d crd, wanted bool) {
	if !apis.IsEstablished(c.Body) {
		return d, false
	}
	for _, name := range gjson.GetBytes(c.Body, "spec.versions.#(served==true)#.name").Array() {
		d.versions = append(d.versions, strings.Clone(name.Str))
	}
	if d.resource = apis.CRDResource(c.Body); x.selects(d.resource, selection.CRD) {
		d.served = apis.ReadCRD(c.Body, storage.OriginCRD, false)
	}
	return d, len(d.versions) > 0
}

func (x *index) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { x.crdStream.Run(ctx) })
	for client := x.config.Shard.Client; ctx.Err() == nil; {
		dialFailures := client.DialFailures()
		next := time.Now().Add(x.discover(ctx))
		// A cluster that has been away may be back as another release.
		_ = wait.PollUntilContextCancel(ctx, retryInterval, false, func(context.Context) (bool, error) {
			x.mu.Lock()
			defer x.mu.Unlock()
			return x.crdsChanged || time.Now().After(next) || client.DialFailures() != dialFailures, nil
		})
	}
}

// discover returns how long its result is good for.
func (x *index) discover(ctx context.Context) time.Duration {
	var found *discovery
	forbidden, err := x.awaitCRDs(ctx)
	if err == nil {
		x.update(func() { x.crdsChanged = false })
		crds, _ := x.crds.Get(x.cluster.shard)
		described := sets.New[schema.GroupVersion]()
		for _, d := range crds {
			for _, version := range d.versions {
				described.Insert(schema.GroupVersion{Group: d.resource.Group, Version: version})
			}
		}
		found, err = discover(ctx, x.config.Shard.Client, described.Has)
	}
	if err != nil {
		x.update(func() { x.failure = x.failure.Record(err) })
		return retryInterval
	}
	x.update(func() { x.discovery, x.crdsForbidden, x.failure, x.dirty = found, forbidden, apis.Failure{}, true })
	if forbidden || found.starting || len(found.unanswered) > 0 {
		return busyDiscoveryInterval
	}
	return discoveryInterval
}

// awaitCRDs returns once the CRDs have been listed, or have proved to be forbidden or to fail.
func (x *index) awaitCRDs(ctx context.Context) (forbidden bool, err error) {
	err = wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		if _, listed := x.crds.Get(x.cluster.shard); listed || x.crdStream.Status().Error == "" {
			return listed, nil
		}
		_, err := x.config.Shard.Client.IsEmpty(ctx, x.collection(crdsV1))
		if forbidden = kcpclient.Status(err).Code == http.StatusForbidden; forbidden {
			return true, nil
		}
		return false, cmp.Or(err, fmt.Errorf("list the CRDs: %s", x.crdStream.Status().Error))
	})
	return forbidden, err
}

func (x *index) Resolve(context.Context) (apis.Changes, bool) {
	x.mu.Lock()
	found, dirty := x.discovery, x.dirty
	x.dirty = false
	x.mu.Unlock()
	if found == nil || !dirty {
		return apis.Changes{}, found != nil
	}
	x.last = x.served(found)
	x.Set("", append(slices.Clone(x.last), apis.Served{API: storage.API{Schema: apis.StandInSchema()}, Unlisted: true}))
	changes := x.Changes()
	for i := range changes.Clusters {
		changes.Clusters[i].Cluster = x.cluster.shard
	}
	return changes, true
}

// served returns the selected APIs. One that discovery may have missed stays as it was.
func (x *index) served(found *discovery) []apis.Served {
	// Defaults and conversions are compiled into a release, and an adopted cluster has other objects.
	release := found.release + " " + x.identity().id
	all := map[schema.GroupResource]apis.Served{}
	for _, api := range x.last {
		if found.unanswered[api.Schema.Resource.Group] != nil || found.starting && !x.crdDeleted(api) {
			all[api.Schema.Resource] = api
		}
	}
	for _, s := range found.schemas {
		all[s.Resource] = apis.Served{API: storage.API{Schema: s}, Generation: release}
	}
	crds, _ := x.crds.Get(x.cluster.shard)
	for _, d := range crds {
		all[d.resource] = d.served
	}
	x.findUnmatched(slices.Collect(maps.Keys(all)))
	maps.DeleteFunc(all, func(resource schema.GroupResource, api apis.Served) bool {
		return api.Schema == nil || !x.selects(resource, sourceOf(api.Schema))
	})
	return slices.Collect(maps.Values(all))
}

// crdDeleted reports whether an API came from a CRD that a complete list no longer has.
func (x *index) crdDeleted(api apis.Served) bool {
	crds, listed := x.crds.Get(x.cluster.shard)
	_, exists := crds[api.Schema.Resource.String()]
	return !api.Created.IsZero() && listed && !exists
}

func (x *index) findUnmatched(resources []schema.GroupResource) {
	var unmatched []string
	for _, p := range x.cluster.selection.Named() {
		// A name in --resources need not match in every cluster.
		if x.cluster.Resources != nil && !slices.ContainsFunc(resources, func(r schema.GroupResource) bool { return p.Matches(r, selection.Native) }) {
			unmatched = append(unmatched, p.Text)
		}
	}
	x.cluster.mu.Lock()
	defer x.cluster.mu.Unlock()
	x.cluster.unmatched = unmatched
}

func (x *index) identity() identity {
	x.cluster.mu.Lock()
	defer x.cluster.mu.Unlock()
	return x.cluster.identity
}

func (x *index) Health() apis.Health {
	x.mu.Lock()
	found, failure, crdsForbidden := x.discovery, x.failure, x.crdsForbidden
	x.mu.Unlock()
	health := apis.Health{Phase: storage.PhaseLive}
	if health.AddFailure("discovery", failure); found == nil {
		health.Add("discovery", storage.PhaseListing, "")
		return health
	}
	warnings := []string{x.identity().warning}
	if crdsForbidden {
		warnings = append(warnings, "custom resources have no schemas or columns: allow list and watch on "+crdsV1.GroupResource().String())
	} else {
		health.AddStream("CRDs", x.crdStream)
	}
	for _, group := range slices.Sorted(maps.Keys(found.unanswered)) {
		warnings = append(warnings, fmt.Sprintf("the API group %s does not answer: %v", group, found.unanswered[group]))
	}
	health.Error = cmp.Or(health.Error, strings.TrimPrefix(strings.Join(warnings, "; "), "; "))
	return health
}

func (x *index) Stream(key storage.Stream, _ apis.Version) source.Stream {
	resource := key.Resource.GroupResource()
	if resource == kcp.LogicalClusters {
		return source.Stream{Listed: x.setStandInStored, Workspaces: func() map[string]source.Workspace {
			return map[string]source.Workspace{x.cluster.shard: {Created: x.identity().created, Phase: "Ready"}}
		}}
	}
	crds, _ := x.crds.Get(x.cluster.shard)
	return source.Stream{
		Collection: x.collection(key.Resource),
		Planner:    planner{x.Planner(key.Resource, ""), x, crds[resource.String()].served},
		// The store finds the objects of k8s:* by their clusters' LogicalClusters.
		Await: func(ctx context.Context) { source.Await(ctx, x.standInStored) },
	}
}

type planner struct {
	stream.Planner
	index *index
	// first is zero unless the stream began with a CRD.
	first apis.Served
}

// Plan has the stream read its one cluster. A wildcard that fails would be listed again as that.
func (planner) Plan() stream.Plan { return stream.Plan{} }

// Replaced spares asking for the objects of a deleted CRD, since the right to list them often goes with it.
func (p planner) Replaced(string) bool { return p.first.Schema != nil && p.index.crdDeleted(p.first) }
