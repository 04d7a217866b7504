package syncer

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const pathsTimeout = 20 * time.Second

// awaitPaths waits for every shard's Workspaces, whoever mirrors them: a parent
// may be on any shard, and an object stored before its path is known is written
// twice. It does not wait for a shard that is failing.
func (s *Syncer) awaitPaths(ctx context.Context) {
	_ = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, pathsTimeout, false, func(ctx context.Context) (bool, error) {
		statuses, err := s.Store.Statuses(ctx)
		return err == nil && s.pathsKnown(statuses), nil
	})
}

func (s *Syncer) pathsKnown(statuses []storage.StreamStatus) bool {
	// A shard opens its APIBindings first and its Workspaces, if it has any,
	// second. So one with any other stream has no more of those to come.
	pending := map[string]bool{}
	for _, status := range statuses {
		shard, failing := status.Stream.Shard, status.Error != "" || status.Phase == storage.PhaseStale
		switch resource := status.Stream.Resource.GroupResource(); {
		case resource.Resource == "":
			pending[shard] = takes(s.Shards, shard)
		case resource == kcp.Workspaces && status.Phase == storage.PhaseListing && !failing:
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
