package directory

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Shards returns the shards that are mirrored, or should be, in no order.
func (d *Directory) Shards() []string {
	d.mu.RLock()
	shards := slices.Collect(maps.Keys(d.catalog.shared))
	for _, workspace := range d.workspaces.byCluster {
		if storage.IsPlainCluster(workspace.Cluster) {
			shards = append(shards, workspace.Shard)
		}
	}
	d.mu.RUnlock()
	if snapshot := d.statuses.Load(); snapshot != nil {
		for _, status := range snapshot.behind {
			if !slices.Contains(shards, status.Stream.Shard) {
				shards = append(shards, status.Stream.Shard)
			}
		}
	}
	return shards
}

// ExportsOf returns the exports from which the clusters have a resource. One may come twice.
func (d *Directory) ExportsOf(resource schema.GroupResource, clusters []string) (exports []storage.ExportRef) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for _, list := range d.apiListsOf(clusters) {
		for _, api := range list.apis {
			if api.Schema.Resource == resource && api.Export.Name != "" {
				exports = append(exports, api.Export)
			}
		}
	}
	return exports
}
