package sqlstore

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"gorm.io/gorm/clause"

	"github.com/kcpedia/kcpedia/internal/kcp"
)

// checkReleasedPaths corrects, once, the paths of a database from a release that
// took the first Workspace to name a cluster for its parent, even a mount. It
// gathers from the stored objects and their history what a write gathers now.
func (s *Store) checkReleasedPaths(ctx context.Context) error {
	// The revision lock may be held by a stalled writer, which only a running syncer ends.
	var checked, distributed bool
	var format int64
	err := s.connected(ctx, func(session *session) error {
		_, err := session.one(ctx, "SELECT format, paths_checked, distributed FROM kcpedia_store.state", nil, &format, &checked, &distributed)
		s.distributed.Store(distributed)
		return cmp.Or(err, s.checkFormat(format))
	})
	if err != nil || checked {
		return err
	}
	return s.write(ctx, nil, func(ctx context.Context, w *writeTx) error { return w.checkReleasedPaths(ctx) })
}

func (w *writeTx) checkReleasedPaths(ctx context.Context) error {
	if err := w.store.engine.liftTimeouts(ctx, w.session); err != nil {
		return err
	}
	unchecked, err := w.exec(ctx, "UPDATE kcpedia_store.state SET paths_checked = true WHERE NOT paths_checked")
	if err != nil || unchecked == 0 {
		return err
	}
	var links []workspace
	if err := w.orm(ctx).Find(&links).Error; err != nil {
		return err
	}
	candidates, err := w.storedCandidates(ctx, links)
	if err != nil {
		return err
	}
	var superseded []supersededCopy
	if err := w.orm(ctx).Find(&superseded, "res = ?", logicalClustersID).Error; err != nil {
		return err
	}
	origins, err := w.storedOrigins(ctx, superseded)
	if err != nil {
		return err
	}
	for _, rows := range []any{candidates, origins} {
		if err := w.orm(ctx).Clauses(clause.OnConflict{DoNothing: true}).Create(rows).Error; err != nil {
			return err
		}
	}
	before := w.revision
	if err := w.putAgain(ctx, superseded); err != nil {
		return err
	}
	var clusters []string
	for _, link := range links {
		clusters = append(clusters, link.Cluster)
	}
	for _, candidate := range candidates {
		clusters = append(clusters, candidate.Cluster)
	}
	if err := w.updatePaths(ctx, clusters); err != nil {
		return err
	}
	if err := w.refreshAll(ctx); err != nil || w.revision == before {
		return err
	}
	// History no longer has the paths that watchers saw, so it cannot tell them what has left their scope.
	return w.run(ctx, "UPDATE kcpedia_store.state SET watchable_from = $1", w.revision)
}

// eachState passes every stored state of a resource's objects, oldest first.
func (w *writeTx) eachState(ctx context.Context, res int64, yield func(*row)) error {
	from := func(table string) string {
		return "SELECT o.rev, o.cluster, o.name, o.shard, o.uid, o.created_at, o.export_cluster, b.body FROM kcpedia_store." + table +
			" o JOIN kcpedia_store.bodies b ON b.id = o.body WHERE o.res = $1"
	}
	return w.query(ctx, from("history")+" UNION ALL "+from("objects")+" ORDER BY 1", []any{res}, func(found scanner) error {
		r := &row{}
		err := found.Scan(&r.rev, &r.cluster, &r.name, &r.shard, &r.uid, &r.createdAt, &r.export.Workspace, &r.content)
		if err == nil {
			yield(r)
		}
		return err
	})
}

func (w *writeTx) storedCandidates(ctx context.Context, links []workspace) (candidates []parentCandidate, err error) {
	// A link whose Workspace is gone from history has no known age.
	unproven := map[parentCandidate]int64{}
	byWorkspace := map[[3]string]parentCandidate{}
	resources := map[int64]bool{resourceID(kcp.Workspaces.WithVersion("v1alpha1")): true}
	for _, link := range links {
		candidate := parentCandidate{Cluster: link.Cluster, Parent: link.Parent, Name: link.Name, Res: link.Res, UID: link.UID}
		unproven[candidate], byWorkspace[[3]string{link.Parent, link.Name, link.UID}] = math.MaxInt64, candidate
		resources[link.Res] = true
	}
	scheduled := map[string]bool{}
	proven := map[parentCandidate]bool{}
	for res := range resources {
		err := w.eachState(ctx, res, func(r *row) {
			link, linked := byWorkspace[[3]string{r.cluster, r.name, r.uid}]
			_, stillUnproven := unproven[link]
			// A tenant's own resource of the same name does not come from an export in root.
			if child := kcp.WorkspaceCluster(r.content); child != "" && (linked || r.export.Workspace == kcp.RootCluster) {
				proven[newParentCandidate(r, res, r.shard, child)], scheduled[keyText(child)] = true, true
			} else if linked && kcp.HasMount(r.content) {
				delete(unproven, link)
			} else if stillUnproven {
				unproven[link] = r.createdAt.Unix()
			}
		})
		if err != nil {
			return nil, err
		}
	}
	candidates = slices.Collect(maps.Keys(proven))
	for link, created := range unproven {
		if link.Created = created; !scheduled[link.Cluster] {
			candidates = append(candidates, link)
		}
	}
	return candidates, nil
}

// storedOrigins passes over a LogicalCluster that was served in place of an older one.
func (w *writeTx) storedOrigins(ctx context.Context, superseded []supersededCopy) ([]clusterOrigin, error) {
	origins := map[string]clusterOrigin{}
	err := w.eachState(ctx, logicalClustersID, func(r *row) {
		duplicate := slices.ContainsFunc(superseded, func(other supersededCopy) bool {
			return other.Cluster == r.cluster && other.row().createdAt.Before(r.createdAt)
		})
		if origin, changed := origins[r.cluster].replacedBy(r); changed && !duplicate {
			origins[r.cluster] = origin
		}
	})
	return slices.Collect(maps.Values(origins)), err
}

// putAgain has each superseded LogicalCluster served if it is the oldest of its name.
func (w *writeTx) putAgain(ctx context.Context, superseded []supersededCopy) error {
	for _, c := range superseded {
		var from stream
		if err := w.orm(ctx).Take(&from, "id = ?", c.Stream).Error; err != nil {
			return err
		}
		if err := w.loadAndApply(ctx, from, logicalClusters, []op{{key: c.key(), put: c.row()}}); err != nil {
			return err
		}
	}
	return nil
}
