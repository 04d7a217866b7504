package sqlstore

import (
	"context"
	"maps"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// A tenant can have kcp create a second logical cluster of any name on another
// shard, and is its admin. Its LogicalCluster is the younger and has another UID,
// which that of a moving workspace keeps. Everything in such a duplicate is
// stored, but none of it is served for as long as the original exists.

// duplicateRev stands in place of the revision of a duplicate's LogicalCluster.
const duplicateRev = 0

// queueDuplicates finds the shards on which there is a duplicate of one of the clusters.
func (s *session) queueDuplicates(clusters []string) sets.Set[shardCluster] {
	duplicates := sets.New[shardCluster]()
	// These are not joined, because on Citus only one of the tables is on the workers.
	shards := map[int64]string{}
	s.queueQuery("SELECT id, shard FROM kcpedia_store.streams WHERE res = $1", []any{logicalClustersID}, func(found scanner) error {
		var from stream
		err := found.Scan(&from.ID, &from.Shard)
		shards[from.ID] = from.Shard
		return err
	})
	s.queueQuery("SELECT stream, cluster FROM kcpedia_store.superseded_copies WHERE res = $1 AND cluster = ANY($2) AND rev = $3",
		[]any{logicalClustersID, clusters, duplicateRev}, func(found scanner) error {
			var c supersededCopy
			err := found.Scan(&c.Stream, &c.Cluster)
			duplicates.Insert(shardCluster{shards[c.Stream], c.Cluster})
			return err
		})
	return duplicates
}

// changedDuplicates returns where ops on LogicalClusters have made a cluster a
// duplicate, or have ended its being one.
func (a *opApplier) changedDuplicates(ops []op) sets.Set[shardCluster] {
	after, touched := sets.New[shardCluster](), sets.New[string]()
	for _, op := range ops {
		touched.Insert(op.key.cluster)
		for _, c := range a.superseded[op.key] {
			if c.Rev == duplicateRev {
				after.Insert(shardCluster{a.streams[c.Stream].Shard, c.Cluster})
			}
		}
	}
	changed := a.duplicates.SymmetricDifference(after)
	maps.DeleteFunc(changed, func(at shardCluster, _ sets.Empty) bool { return !touched.Has(at.cluster) })
	return changed
}

// updateDuplicates decides afresh what is served in those clusters, and what is below them.
func (w *writeTx) updateDuplicates(ctx context.Context, changed sets.Set[shardCluster]) error {
	for at := range changed {
		if err := w.flush(ctx); err != nil {
			return err
		}
		streams, err := w.streamsIn(ctx, at)
		if err != nil {
			return err
		}
		for _, from := range streams {
			if err := w.reapplyCluster(ctx, from, at.cluster); err != nil {
				return err
			}
		}
		var children []string
		if err := w.orm(ctx).Model(&parentCandidate{}).Where("parent = ? AND shard = ?", at.cluster, at.shard).Pluck("cluster", &children).Error; err != nil {
			return err
		}
		if err := w.updatePaths(ctx, children); err != nil {
			return err
		}
	}
	return nil
}

// streamsIn returns those of a shard that have something other than its LogicalCluster in a cluster.
func (s *session) streamsIn(ctx context.Context, at shardCluster) (occupying []stream, err error) {
	var streams []stream
	if err := s.orm(ctx).Find(&streams, "shard = ? AND res <> ?", at.shard, logicalClustersID).Error; err != nil {
		return nil, err
	}
	for _, from := range streams {
		s.queueOwnedKeys(from.Res, from.ID, at.cluster, rowKey{}, 1, func(rowKey) { occupying = append(occupying, from) })
	}
	err = s.sendQueued(ctx)
	return occupying, err
}

// reapplyCluster deletes each object that a stream has in a cluster and puts it
// again, so that it is decided afresh which is served.
func (w *writeTx) reapplyCluster(ctx context.Context, from stream, cluster string) error {
	const page = 100
	var of resource
	if err := w.orm(ctx).Take(&of, "id = ?", from.Res).Error; err != nil {
		return err
	}
	for after := (rowKey{}); ; {
		if err := w.flush(ctx); err != nil {
			return err
		}
		keys, err := ownedKeys(ctx, w.session, from.Res, from.ID, cluster, after, page)
		if err != nil || len(keys) == 0 {
			return err
		}
		var ops []op
		for _, key := range keys {
			w.queueCopy(from, key, func(r *row) { ops = append(ops, op{key: key}, op{key: key, put: r}) })
		}
		if err := w.sendQueued(ctx); err != nil {
			return err
		}
		if err := w.loadAndApply(ctx, from, of, ops); err != nil {
			return err
		}
		after = keys[len(keys)-1]
	}
}

// queueCopy reads the content that a stream last put under a key, whether it is served or not.
func (s *session) queueCopy(from stream, key rowKey, yield func(*row)) {
	const where = " WHERE o.res = $1 AND o.cluster = $2 AND o.namespace = $3 AND o.name = $4 AND o.stream = $5"
	s.queueQuery("SELECT o.body, o.target_workspace, o.target_name FROM kcpedia_store.superseded_copies o"+where+
		" UNION ALL SELECT b.body, o.target_workspace, o.target_name FROM kcpedia_store.objects o JOIN kcpedia_store.bodies b ON b.id = o.body"+s.inCluster("b", "o.cluster")+where,
		[]any{from.Res, key.cluster, key.namespace, key.name, from.ID}, func(found scanner) error {
			var body []byte
			var target storage.ExportRef
			err := found.Scan(&body, &target.Workspace, &target.Name)
			if err == nil {
				yield(newRow(key, body, target))
			}
			return err
		})
}
