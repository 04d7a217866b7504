package directory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// statusSnapshot keeps only the streams that are not live, so that a healthy
// mirror costs a request nothing.
type statusSnapshot struct {
	behind []storage.StreamStatus
}

func (d *Directory) readStatuses(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	statuses, err := d.reader.Statuses(ctx)
	if err != nil {
		return err
	}
	d.statuses.Store(&statusSnapshot{behind: slices.DeleteFunc(statuses, func(s storage.StreamStatus) bool {
		return s.Phase == storage.PhaseLive
	})})
	return nil
}

// Coverage says which streams a response depends on.
type Coverage struct {
	Scope     Resolved
	Resources []schema.GroupVersionResource
	// Restricted says that the caller sees only Clusters, and may learn nothing
	// of other shards or of other exports.
	Restricted bool
	Clusters   []string
}

// AllLive reports whether no stream is known to be behind.
func (d *Directory) AllLive() bool {
	snapshot := d.statuses.Load()
	return snapshot == nil || len(snapshot.behind) == 0
}

// Warnings returns a line for each shard on which a covered stream is not live.
func (d *Directory) Warnings(covered Coverage) []string {
	snapshot := d.statuses.Load()
	if snapshot == nil || len(snapshot.behind) == 0 {
		return nil
	}
	shards, identities := d.reach(covered)
	var warnings []string
	var behind []storage.StreamStatus
	for i, status := range snapshot.behind {
		stream := status.Stream
		onShard := shards[stream.Shard] || shards == nil && covered.Scope.touches(stream.Shard)
		switch resource := stream.Resource.GroupResource(); {
		case resource == kcp.Workspaces && covered.Scope.ByPath() && (onShard || !covered.Restricted),
			onShard && (resource.Empty() || resource == kcp.APIBindings || followsAPIs(stream)),
			onShard && slices.Contains(covered.Resources, stream.Resource) &&
				(identities == nil || stream.Identity == "" || identities[stream.Identity]):
			behind = append(behind, status)
		}
		if last := i+1 == len(snapshot.behind); len(behind) > 0 && (last || snapshot.behind[i+1].Stream.Shard != stream.Shard) {
			warnings = append(warnings, describe(behind))
			behind = behind[:0]
		}
	}
	return warnings
}

// followsAPIs reports whether a stream is the one whose status is that of a plain cluster's discovery.
func followsAPIs(stream storage.Stream) bool {
	return storage.IsPlainCluster(stream.Shard) && stream.Resource == LogicalClusters
}

// reach returns the shards and export identities that a response can touch, or
// nil for any. A workspace can join a subtree on any shard.
func (d *Directory) reach(covered Coverage) (shards, identities map[string]bool) {
	clusters := covered.Clusters
	if !covered.Restricted && !covered.Scope.Single() {
		return nil, nil
	}
	shards, identities = map[string]bool{}, map[string]bool{}
	if !covered.Restricted {
		clusters = []string{covered.Scope.Workspace.Cluster}
		shards[covered.Scope.Workspace.Shard] = true
	}
	d.mu.RLock()
	defer d.mu.RUnlock()
	for _, cluster := range clusters {
		if workspace, ok := d.workspaces.byCluster[cluster]; ok {
			shards[workspace.Shard] = true
		}
		for _, placed := range d.catalog.clusters[cluster] {
			shards[placed.shard] = true
			for _, api := range placed.apiList.apis {
				identities[api.Identity] = true
			}
		}
	}
	// A provider's mirror has what is claimed from other exports among a shard's own APIs.
	for shard := range shards {
		if shared := d.catalog.shared[shard]; shared != nil {
			for _, api := range shared.apis {
				identities[api.Identity] = true
			}
		}
	}
	return shards, identities
}

const maxNamedStreams = 3

// describe sums up the streams of one shard.
func describe(behind []storage.StreamStatus) string {
	state := "are still being listed"
	var names []string
	for _, status := range behind {
		if status.Phase == storage.PhaseStale {
			state = "are stale"
		}
		name := status.Stream.Resource.GroupResource().String()
		if followsAPIs(status.Stream) {
			name = "APIs"
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	prefix := "results may be incomplete or out of date: "
	shard := behind[0].Stream.Shard
	if len(names) == 0 {
		return fmt.Sprintf("%sshard %s is not being mirrored", prefix, shard)
	}
	list := strings.Join(names[:min(len(names), maxNamedStreams)], ", ")
	if more := len(names) - maxNamedStreams; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return fmt.Sprintf("%s%s on shard %s %s", prefix, list, shard, state)
}
