package kcpsource

import (
	"context"
	"time"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// pathsTimeout is how long the wait may go on with nothing being stored that it waits for.
const pathsTimeout = 20 * time.Second

// awaitPaths waits for every shard's Workspaces, whoever mirrors them: a parent
// may be on any shard, and an object stored before its path is known is written
// twice. It does not wait for a shard that is failing.
func awaitPaths(ctx context.Context, env source.Env) {
	// A provider can export a resource that is also called workspaces, with virtual
	// storage on a server that hangs. It gives no paths, so it is not waited for.
	virtual, revision := map[string]bool{}, int64(0)
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	timeout := time.AfterFunc(pathsTimeout, giveUp)
	defer timeout.Stop()
	listed := map[storage.Stream]int64{}
	for pause := 25 * time.Millisecond; sleep.For(ctx, pause); pause = min(pause+pause/8, pollInterval) {
		if catalog, err := env.Store.Catalog(ctx, revision); err == nil {
			revision = catalog.Revision
			for _, cluster := range catalog.Clusters {
				for _, api := range cluster.APIs {
					if api.Schema.Virtual && api.Schema.Resource == kcp.Workspaces && api.Export.Workspace != kcp.RootCluster {
						virtual[api.Identity] = true
					}
				}
			}
		}
		statuses, err := env.Store.Statuses(ctx)
		if err == nil && pathsKnown(statuses, virtual, env.Mirrors) {
			return
		}
		for _, status := range statuses {
			resource := status.Stream.Resource.GroupResource()
			awaited := resource == kcp.APIBindings && status.Stream.Identity == "" || resource == kcp.Workspaces && !virtual[status.Stream.Identity]
			if awaited && status.Phase == storage.PhaseListing && status.Objects > listed[status.Stream] {
				listed[status.Stream] = status.Objects
				timeout.Reset(pathsTimeout)
			}
		}
	}
}

func pathsKnown(statuses []storage.StreamStatus, virtual map[string]bool, mirrors func(shard string) bool) bool {
	// A shard opens its APIBindings first and its Workspaces, if it has any,
	// second. So one with any other stream has no more of those to come.
	pending := map[string]bool{}
	for _, status := range statuses {
		shard, failing := status.Stream.Shard, status.Error != "" || status.Phase == storage.PhaseStale
		switch resource := status.Stream.Resource.GroupResource(); {
		case !kcp.IsShardName(shard):
		case resource.Resource == "":
			pending[shard] = mirrors(shard)
		case resource == kcp.Workspaces && status.Phase == storage.PhaseListing && !failing && !virtual[status.Stream.Identity]:
			return false
		case resource != kcp.APIBindings || failing:
			pending[shard] = false
		default:
			if _, seen := pending[shard]; !seen {
				pending[shard] = true
			}
		}
	}
	for _, waiting := range pending {
		if waiting {
			return false
		}
	}
	return true
}
