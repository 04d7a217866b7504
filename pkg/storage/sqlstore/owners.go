package sqlstore

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// A stream owns the keys that it has put. While a workspace moves, a key has two
// owners: one's content is served, and the other's is kept as a superseded copy,
// which is served again if the first deletes the key. Only a commit that is alone
// may change such copies, since two streams decide on them.

// op puts a row under a key or, with no row, deletes the stream's copy of the key.
type op struct {
	key rowKey
	put *row
	// byMirror says that the source still has what is deleted.
	byMirror bool
}

// opApplier applies one stream's ops to the keys that they touch.
type opApplier struct {
	*writeTx
	*resourceRows
	from *stream
	// newClusters are the LogicalClusters that have begun to be served.
	newClusters []*row
}

// applyOps needs the ops' keys in the working set. It leaves the ops as they are,
// since they are applied again if another change fails the commit.
func (w *writeTx) applyOps(ctx context.Context, from *stream, ops []op) error {
	if len(ops) == 0 {
		return nil
	}
	a := &opApplier{writeTx: w, resourceRows: w.resources[from.Res], from: from}
	for _, op := range ops {
		var err error
		if op.put != nil {
			err = a.put(ctx, w.rules.of(a.resource).apply(op.put))
		} else {
			err = a.delete(ctx, op.key, op.byMirror)
		}
		if err != nil {
			return err
		}
	}
	if from.Res != logicalClustersID {
		return nil
	}
	changed := a.changedDuplicates(ops)
	if err := w.addOrigins(ctx, a.newClusters); err != nil {
		return err
	}
	return w.updateDuplicates(ctx, changed)
}

// loadAndApply is applyOps for keys that the transaction has not read. It costs a round trip.
func (w *writeTx) loadAndApply(ctx context.Context, from stream, of resource, ops []op) error {
	if err := w.reload(ctx, func(set *workingSet) { set.wantOps(of, ops) }); err != nil {
		return err
	}
	return w.applyOps(ctx, w.streams[from.ID], ops)
}

// addKeys changes the number of keys that the stream owns.
func (a *opApplier) addKeys(count int64) {
	if a.sharesStreams {
		a.addedKeys[a.from.ID] += count
		return
	}
	a.from.Objects += count
	a.recounted[a.from.ID] = a.from
}

// ownCopy returns the stream's superseded copy of a key, or nil.
func (a *opApplier) ownCopy(key rowKey) *supersededCopy {
	if i := slices.IndexFunc(a.superseded[key], func(c supersededCopy) bool { return c.Stream == a.from.ID }); i >= 0 {
		return &a.superseded[key][i]
	}
	return nil
}

// inDuplicate reports whether what a stream has under a key may not be served. A
// duplicate's LogicalCluster may be, once there is no other.
func (a *opApplier) inDuplicate(key rowKey, stream int64) bool {
	return a.from.Res != logicalClustersID && a.duplicates.Has(shardCluster{a.streams[stream].Shard, key.cluster})
}

func (a *opApplier) put(ctx context.Context, next *row) error {
	served := a.served[next.rowKey]
	if served != nil && served.stream == a.from.ID {
		if !bytes.Equal(served.digest, next.digest) {
			a.serve(next, a.from)
		}
		return nil
	}
	twoClusters := a.from.Res == logicalClustersID && served != nil && served.uid != next.uid
	if own := a.ownCopy(next.rowKey); own == nil {
		a.addKeys(1)
	} else if bytes.Equal(own.Digest, next.digest) && !twoClusters {
		return nil
	} else if err := a.dropCopy(ctx, next.rowKey, a.from.ID); err != nil {
		return err
	}
	if twoClusters && !next.createdAt.Before(served.createdAt) || a.inDuplicate(next.rowKey, a.from.ID) {
		next.stream = a.from.ID
		return a.keepCopy(ctx, next, duplicateRev)
	}
	if served != nil {
		rev := served.rev
		if twoClusters {
			rev = duplicateRev
		}
		if err := a.keepCopy(ctx, served, rev); err != nil {
			return err
		}
	}
	a.serve(next, a.from)
	return nil
}

func (a *opApplier) delete(ctx context.Context, key rowKey, byMirror bool) error {
	if a.ownCopy(key) != nil {
		a.addKeys(-1)
		return a.dropCopy(ctx, key, a.from.ID)
	}
	served := a.served[key]
	if served == nil || served.stream != a.from.ID {
		return nil
	}
	a.addKeys(-1)
	others := slices.DeleteFunc(slices.Clone(a.superseded[key]), func(c supersededCopy) bool { return a.inDuplicate(key, c.Stream) })
	if len(others) == 0 {
		served.endedByMirror = byMirror
		a.replace(served, nil)
		delete(a.served, key)
		return nil
	}

	newest := slices.MaxFunc(others, func(x, y supersededCopy) int { return cmp.Compare(x.Rev, y.Rev) })
	if newest.Body == nil {
		// This very transaction has superseded it.
		if err := a.whereCopy(ctx, a.from.Res, key, newest.Stream).Take(&newest).Error; err != nil {
			return err
		}
	}
	a.serve(a.rules.of(a.resource).apply(newest.row()), a.streams[newest.Stream])
	return a.dropCopy(ctx, key, newest.Stream)
}

// serve makes a stream's row the one that is served under its key.
func (a *opApplier) serve(next *row, from *stream) {
	old := a.served[next.rowKey]
	if old != nil && old.uid != next.uid {
		a.replace(old, nil)
		old = nil
	}
	next.res, next.stream, next.shard = from.Res, from.ID, from.Shard
	next.workspaceAttributes = a.attributesOf(next.cluster, from, old)
	next.settleAuthorship(old)
	a.replace(old, next)
	a.served[next.rowKey] = next
	if old == nil && from.Res == logicalClustersID {
		a.newClusters = append(a.newClusters, next)
	}
}

func (a *opApplier) keepCopy(ctx context.Context, r *row, rev int64) error {
	if !a.alone() {
		return errNotAlone
	}
	c := supersededCopy{
		Res: a.from.Res, Cluster: r.cluster, Namespace: r.namespace, Name: r.name, Stream: r.stream, Rev: rev,
		Digest: r.digest, Body: r.content, TargetWorkspace: r.target.Workspace, TargetName: r.target.Name,
	}
	a.superseded[r.rowKey] = append(a.superseded[r.rowKey], c)
	if c.Body != nil {
		return a.orm(ctx).Create(&c).Error
	}
	a.queue(`INSERT INTO kcpedia_store.superseded_copies (res, cluster, namespace, name, stream, rev, digest, target_workspace, target_name, body)
		SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, body FROM kcpedia_store.bodies b WHERE id = $10`+a.inCluster("b", "$2"),
		c.Res, c.Cluster, c.Namespace, c.Name, c.Stream, c.Rev, c.Digest, c.TargetWorkspace, c.TargetName, r.body)
	return nil
}

func (a *opApplier) dropCopy(ctx context.Context, key rowKey, stream int64) error {
	if !a.alone() {
		return errNotAlone
	}
	a.superseded[key] = slices.DeleteFunc(a.superseded[key], func(c supersededCopy) bool { return c.Stream == stream })
	return a.whereCopy(ctx, a.from.Res, key, stream).Delete(&supersededCopy{}).Error
}

func (s *session) whereCopy(ctx context.Context, res int64, key rowKey, stream int64) *gorm.DB {
	return s.orm(ctx).Where("res = ? AND cluster = ? AND namespace = ? AND name = ? AND stream = ?", res, key.cluster, key.namespace, key.name, stream)
}

func (c supersededCopy) key() rowKey { return rowKey{c.Cluster, c.Namespace, c.Name} }

func (c supersededCopy) row() *row {
	return newRow(c.key(), c.Body, storage.ExportRef{Workspace: c.TargetWorkspace, Name: c.TargetName})
}
