package sqlstore

import (
	"context"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm/clause"

	"github.com/kcpedia/kcpedia/internal/kcp"
)

// link gives each cluster that a Workspace names its path, and moves whatever
// was below it. A cluster keeps the first Workspace that named it.
func (w *writeTx) link(ctx context.Context, links []workspace) error {
	var changed []string
	for chunk := range slices.Chunk(links, 1000) {
		clusters, err := w.linkChunk(ctx, chunk)
		if err != nil {
			return err
		}
		changed = append(changed, clusters...)
	}
	if len(changed) == 0 {
		return nil
	}
	resources, err := column[int64](ctx, w.session, "SELECT DISTINCT res FROM kcpedia_store.streams WHERE objects > 0")
	if err != nil {
		return err
	}
	return w.restamp(ctx, resources, changed)
}

func (w *writeTx) linkChunk(ctx context.Context, links []workspace) (clusters []string, err error) {
	var children, parents []string
	for _, link := range links {
		parents = append(parents, link.Parent)
		if link.Cluster != kcp.RootCluster {
			children = append(children, link.Cluster)
		}
	}
	var stored []*workspace
	if err := w.orm(ctx).Find(&stored, "cluster IN ? OR top IN ?", append(parents, children...), children).Error; err != nil {
		return nil, err
	}
	known, below := map[string]*workspace{}, map[string][]*workspace{}
	for _, linked := range stored {
		known[linked.Cluster] = linked
		below[linked.Top] = append(below[linked.Top], linked)
	}

	changed := map[string]*workspace{}
	for _, link := range links {
		link.Top, link.Path = link.Parent, link.Parent+":"+link.Name
		if parent := known[link.Parent]; parent != nil {
			link.Top, link.Path = parent.Top, parent.Path+":"+link.Name
		}
		// A cluster that is its own ancestor would have no path.
		if known[link.Cluster] != nil || link.Cluster == kcp.RootCluster || link.Cluster == link.Top {
			continue
		}
		for _, descendant := range below[link.Cluster] {
			descendant.Top, descendant.Path = link.Top, link.Path+strings.TrimPrefix(descendant.Path, link.Cluster)
			changed[descendant.Cluster] = descendant
		}
		below[link.Top] = append(append(below[link.Top], &link), below[link.Cluster]...)
		known[link.Cluster], changed[link.Cluster] = &link, &link
	}
	if len(changed) == 0 {
		return nil, nil
	}

	var paths []path
	for _, linked := range changed {
		paths = append(paths, path{Cluster: linked.Cluster, Path: linked.Path})
	}
	if err := w.orm(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(slices.Collect(maps.Values(changed))).Error; err != nil {
		return nil, err
	}
	return slices.Collect(maps.Keys(changed)), w.orm(ctx).Create(paths).Error
}
