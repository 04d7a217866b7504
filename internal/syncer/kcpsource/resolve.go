package kcpsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// boundCRD names a bound schema. The origin and the storage are part of its content.
type boundCRD struct {
	uid     string
	origin  storage.Origin
	virtual bool
}

// Resolve implements [source.Index].
func (x *index) Resolve(ctx context.Context) (changes apis.Changes, ok bool) {
	if !x.resolved && !x.allAttempted() {
		return apis.Changes{}, false
	}
	x.mu.Lock()
	dirty, discovery, workspacesChanged := x.dirty, x.discovery, x.workspacesChanged
	x.dirty, x.workspacesChanged = map[string]bool{}, false
	x.mu.Unlock()

	if dirty[""] {
		before := x.natives
		x.Set("", x.resolveNatives(discovery))
		if !maps.Equal(before, x.natives) {
			for _, cluster := range x.Clusters() {
				dirty[cluster] = true
			}
		}
		delete(dirty, "")
	}

	fetcher := &crdFetcher{index: x, ctx: ctx, failed: map[string]error{}}
	var unresolved []string
	var failure error
	for cluster := range dirty {
		served, err := x.resolveCluster(cluster, fetcher)
		if err == nil {
			x.Set(cluster, served)
			continue
		}
		unresolved = append(unresolved, cluster)
		if !errors.Is(err, errUnlisted) {
			failure = err
		}
	}
	x.recordResult(inputBoundCRDs, failure)
	if fetcher.fetched {
		x.dropUnusedCRDs()
	}

	x.mu.Lock()
	defer x.mu.Unlock()
	for _, cluster := range unresolved {
		x.dirty[cluster] = true
	}
	if workspacesChanged {
		x.WorkspacesChanged()
	}
	x.resolved = true
	return x.Changes(), true
}

// resolveNatives returns what every cluster serves: the system CRDs, and
// whatever else is in discovery.
func (x *index) resolveNatives(discovery *kcpclient.Discovery) []apis.Served {
	all := map[schema.GroupResource]apis.Served{}
	systemGroups := map[string]bool{}
	systemCRDs, _ := x.systemCRDs.Get(kcp.SystemCRDsCluster)
	for _, d := range systemCRDs {
		all[d.Schema.Resource], systemGroups[d.Schema.Resource.Group] = d, true
	}
	for resource, s := range apis.BuiltInSchemas(discovery.Resources) {
		if !systemGroups[resource.Group] {
			all[resource] = apis.Served{API: storage.API{Schema: s}}
		}
	}

	var served []apis.Served
	x.natives = map[schema.GroupResource]bool{}
	for resource, d := range all {
		x.natives[resource] = true
		if x.env.Selects(resource, selection.Native) {
			// Defaults and conversions are compiled into the release.
			d.Generation += " " + discovery.Release
			served = append(served, d)
		}
	}
	return served
}

var errUnlisted = errors.New("the cluster has not been listed")

// resolveCluster gives each resource to the first that has it, in kcp's order:
// what every cluster serves, then bindings, then the workspace's own CRDs.
func (x *index) resolveCluster(cluster string, fetcher *crdFetcher) ([]apis.Served, error) {
	bindings, bindingsListed := x.bindings.Get(cluster)
	crds, crdsListed := x.crds.Get(cluster)
	if logicalCluster, _ := x.logicalClusters.Get(cluster); len(logicalCluster) > 0 && (!bindingsListed || !crdsListed) {
		return nil, errUnlisted
	}

	var served []apis.Served
	taken := maps.Clone(x.natives)
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		export := bindings[name].export.Value()
		for _, handle := range bindings[name].bound {
			bound := handle.Value()
			if taken[bound.Resource] {
				continue
			}
			taken[bound.Resource] = true
			if !x.env.Selects(bound.Resource, selection.Bound) {
				continue
			}
			origin := storage.OriginBound
			if isSystemResource(bound.Resource, export) {
				origin = storage.OriginSystem
			}
			d, err := fetcher.get(boundCRD{uid: bound.SchemaUID, origin: origin, virtual: bound.Virtual})
			if err != nil {
				return nil, fmt.Errorf("get the schema of %s in cluster %s: %w", bound.Resource, cluster, err)
			}
			d.Identity, d.Export, d.Generation = bound.Identity, export, bound.SchemaUID
			served = append(served, d)
		}
	}
	for _, d := range crds {
		if !taken[d.Schema.Resource] {
			served = append(served, d)
		}
	}
	return served, nil
}

// crdFetcher gets bound CRDs for one Resolve. They never change, so they are not
// watched. A watch could also deliver one later than the binding that names it.
type crdFetcher struct {
	*index
	ctx     context.Context
	fetched bool
	failed  map[string]error
	// unreachable is set once a request has got no response at all.
	unreachable error
}

func (f *crdFetcher) get(key boundCRD) (apis.Served, error) {
	if d, ok := f.boundCRDs[key]; ok {
		return d, nil
	}
	if err := cmp.Or(f.unreachable, f.failed[key.uid]); err != nil {
		return apis.Served{}, err
	}
	crd, err := f.Shard.Client.Get(f.ctx, kcpclient.Collection{Cluster: kcp.BoundCRDsCluster, Resource: crdsV1}.ObjectPath(key.uid))
	if err == nil && apis.CRDResource(crd).Resource == "" {
		err = errors.New("the response is not a CustomResourceDefinition")
	}
	if err != nil {
		if f.failed[key.uid] = err; kcpclient.Status(err).Code == 0 {
			f.unreachable = err
		}
		return apis.Served{}, err
	}
	f.fetched = true
	f.boundCRDs[key] = apis.ReadCRD(crd, key.origin, key.virtual)
	return f.boundCRDs[key], nil
}

// dropUnusedCRDs keeps replaced schemas from piling up.
func (x *index) dropUnusedCRDs() {
	used := x.Generations()
	maps.DeleteFunc(x.boundCRDs, func(key boundCRD, _ apis.Served) bool { return !used[key.uid] })
}
