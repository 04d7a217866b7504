package sqlstore

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm/clause"

	"github.com/kcpedia/kcpedia/internal/kcp"
)

// updatePaths gives each cluster the path that its parent implies, and moves
// whatever is below it.
func (w *writeTx) updatePaths(ctx context.Context, clusters []string) error {
	missing, wrong, err := w.chooseParents(ctx, clusters)
	if err != nil || len(missing)+len(wrong) == 0 {
		return err
	}
	var moved []string
	for _, origin := range wrong {
		subtree, top, err := w.detach(ctx, origin.Cluster)
		if err != nil {
			return err
		}
		for _, cluster := range subtree {
			w.refresh.Misplaced[cluster] = max(w.refresh.Misplaced[cluster], origin.Recreated)
		}
		moved = append(moved, subtree...)
		// The wrong link may have made the top's own look like a cycle.
		unblocked, _, err := w.chooseParents(ctx, []string{top})
		if err != nil {
			return err
		}
		missing = append(missing, unblocked...)
	}
	for chunk := range slices.Chunk(missing, valuesPerQuery) {
		attached, err := w.attach(ctx, chunk)
		if err != nil {
			return err
		}
		moved = append(moved, attached...)
	}
	w.refresh.addClusters(nil, moved)
	return nil
}

// detach makes a cluster the top of its own tree. It returns the clusters of
// that tree, and the top of the one that it has left.
func (w *writeTx) detach(ctx context.Context, cluster string) (subtree []string, formerTop string, err error) {
	var old workspace
	if err := w.orm(ctx).Take(&old, "cluster = ?", cluster).Error; err != nil {
		return nil, "", err
	}
	moved := []*workspace{{Cluster: cluster, Path: cluster, Top: cluster}}
	subtree = []string{cluster}
	for done := 0; done < len(subtree); {
		parents := subtree[done:min(done+valuesPerQuery, len(subtree))]
		done += len(parents)
		var children []*workspace
		if err := w.orm(ctx).Find(&children, "parent IN ?", parents).Error; err != nil {
			return nil, "", err
		}
		for _, child := range children {
			child.Top, child.Path = cluster, cluster+strings.TrimPrefix(child.Path, old.Path)
			moved, subtree = append(moved, child), append(subtree, child.Cluster)
		}
	}
	return subtree, old.Top, w.savePaths(ctx, moved)
}

// attach puts clusters that have no parent below the given ones. It returns the
// clusters whose paths have changed.
func (w *writeTx) attach(ctx context.Context, links []workspace) (clusters []string, err error) {
	var children, parents []string
	for _, link := range links {
		parents = append(parents, link.Parent)
		if link.Cluster != kcp.RootCluster {
			children = append(children, link.Cluster)
		}
	}
	var stored []*workspace
	if err := w.orm(ctx).Find(&stored, "(cluster IN ? OR top IN ?) AND parent <> ''", append(parents, children...), children).Error; err != nil {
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
	return slices.Collect(maps.Keys(changed)), w.savePaths(ctx, slices.Collect(maps.Values(changed)))
}

// setPaths gives paths to clusters that have no parent. Their history keeps the paths that it had.
func (w *writeTx) setPaths(ctx context.Context, paths map[string]string) error {
	stored, err := byCluster[workspace](ctx, w.session, slices.Collect(maps.Keys(paths)))
	if err != nil {
		return err
	}
	var moved []*workspace
	var clusters []string
	for cluster, path := range paths {
		if old := firstOrZero(stored[cluster]); old.Parent == "" && cmp.Or(old.Path, cluster) != path {
			moved, clusters = append(moved, &workspace{Cluster: cluster, Path: path, Top: cluster}), append(clusters, cluster)
		}
	}
	if len(moved) == 0 {
		return nil
	}
	w.refresh.addClusters(nil, clusters)
	return w.savePaths(ctx, moved)
}

func (w *writeTx) savePaths(ctx context.Context, workspaces []*workspace) error {
	paths := make([]path, len(workspaces))
	for i, moved := range workspaces {
		paths[i] = path{Cluster: moved.Cluster, Path: moved.Path}
	}
	if err := w.orm(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(workspaces).Error; err != nil {
		return err
	}
	return w.orm(ctx).Create(paths).Error
}

// correctHistory gives the clusters' past states, from the given revisions on,
// the present path. Left with a wrong one, they would go on being shown to
// whoever may read that path.
func (w *writeTx) correctHistory(misplaced map[string]int64) {
	for cluster, since := range misplaced {
		w.queue(`UPDATE kcpedia_store.history SET path = coalesce((SELECT path FROM kcpedia_store.workspaces WHERE cluster = $1), $1)
			WHERE res IN (SELECT id FROM kcpedia_store.resources) AND cluster = $1 AND rev + 0 >= $2`, cluster, since)
	}
}
