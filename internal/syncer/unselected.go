package syncer

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Unselected is a mirrored resource that the options no longer select.
type Unselected struct {
	// Resource is resource[.group].
	Resource string
	Objects  int64
}

// Unselected returns, in order, what Run will delete from the mirror for no other
// reason than --resources and --exclude-resources.
func (s *Syncer) Unselected(ctx context.Context) ([]Unselected, error) {
	catalog, err := s.Store.Catalog(ctx, 0)
	if err != nil {
		return nil, fmt.Errorf("find what is no longer selected: %w", err)
	}
	statuses, err := s.Store.Statuses(ctx)
	if err != nil {
		return nil, fmt.Errorf("find what is no longer selected: %w", err)
	}
	// The keys have no version: each version's stream holds the same objects.
	dropped := map[storage.Stream]int64{}
	for _, entry := range catalog.Clusters {
		owner := s.sources.owner(entry.Shard)
		for _, api := range entry.APIs {
			if owner != nil && allowsShard(s.Shards, entry.Shard) && !owner.Selects(entry.Shard, entry.Cluster, api) {
				dropped[storage.Stream{Shard: entry.Shard, Resource: api.Schema.Resource.WithVersion(""), Identity: api.Identity}] = 0
			}
		}
	}
	for _, status := range statuses {
		key := status.Stream
		key.Resource.Version = ""
		if objects, ok := dropped[key]; ok {
			dropped[key] = max(objects, status.Objects)
		}
	}
	totals := map[string]int64{}
	for key, objects := range dropped {
		totals[key.Resource.GroupResource().String()] += objects
	}
	var unselected []Unselected
	for _, resource := range slices.Sorted(maps.Keys(totals)) {
		unselected = append(unselected, Unselected{Resource: resource, Objects: totals[resource]})
	}
	return unselected, nil
}
