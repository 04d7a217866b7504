package sqlstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/kcpedia/kcpedia/internal/nameid"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// A list records the keys that it has seen, and its end deletes the rest. They are
// recorded as hashes apart from the objects, so that listing one again does not rewrite it.

const (
	// seenKeysInMemory bounds the memory for ending a list to 8 MB. More keys take more passes.
	seenKeysInMemory = 1 << 20
	keysPerRead      = 5000
	deletesPerWrite  = 500
	// analyzeAfter is how many new rows make the planner's statistics worth renewing.
	analyzeAfter = 10_000
)

var errNoList = errors.New("no list has begun, or another has begun since")

// BeginList implements [storage.Writer].
func (s *Store) BeginList(ctx context.Context, held storage.Lease, part storage.Part) error {
	id := part.Stream.ID()
	var occupied, fresh bool
	err := s.submit(ctx, &request{
		held: &held, streams: []int64{id},
		load: func(w *writeTx) {
			w.wantStream(id)
			if occupied = part.Cluster == ""; !occupied {
				w.queueOwnedKeys(resourceID(part.Stream.Resource), id, keyText(part.Cluster), rowKey{}, 1, func(rowKey) { occupied = true })
			}
		},
		check: func(w *writeTx) error { return w.checkOpen(held, part.Stream) },
		apply: func(ctx context.Context, w *writeTx) error {
			// An earlier request in this commit may have added to the cluster since it was read.
			fresh = w.streams[id].Objects == 0 || !occupied && w.recounted[id] == nil
			return cmp.Or(w.dropProgress(ctx, part),
				w.orm(ctx).Create(&list{Stream: id, Cluster: part.Cluster, Token: rand.Text(), Fresh: fresh}).Error)
		},
	})
	s.fresh.set(part, err == nil && fresh)
	return s.wrapError(ctx, "begin a list of "+describePart(part), err)
}

// dropProgress deletes the checkpoints and lists of every part that overlaps one.
func (w *writeTx) dropProgress(ctx context.Context, part storage.Part) error {
	id := part.Stream.ID()
	overlaps := func(other partKey) bool {
		return other.stream == id && (part.Cluster == "" || other.cluster == "" || other.cluster == part.Cluster)
	}
	maps.DeleteFunc(w.checkpoints, func(key partKey, _ checkpoint) bool { return overlaps(key) })
	maps.DeleteFunc(w.lists, func(key partKey, _ *list) bool { return overlaps(key) })
	overlapping := w.orm(ctx).Where("stream = ?", id)
	if part.Cluster != "" {
		overlapping = overlapping.Where("cluster IN ('', ?)", part.Cluster)
	}
	return cmp.Or(w.orm(ctx).Where(overlapping).Delete(&checkpoint{}).Error, w.orm(ctx).Where(overlapping).Delete(&list{}).Error)
}

func findList(ctx context.Context, s *session, part storage.Part) (found list, err error) {
	err = s.orm(ctx).Find(&found, "stream = ? AND cluster = ?", part.Stream.ID(), part.Cluster).Error
	if err == nil && found.Token == "" {
		err = errNoList
	}
	return found, err
}

// hash is salted with the list's token, so that no name can be chosen to collide with another.
func (l list) hash(key rowKey) int64 {
	return nameid.Of(l.Token, key.cluster, key.namespace, key.name)
}

func (w *writeTx) recordSeen(ctx context.Context, part storage.Part, ops []op) error {
	running := w.lists[keyOfPart(part)]
	if running.Fresh {
		return nil
	}
	if w.sharesStreams {
		return errNotAlone
	}
	var hashes []byte
	for _, op := range ops {
		if op.put != nil {
			hashes = binary.BigEndian.AppendUint64(hashes, uint64(running.hash(op.key)))
			running.Seen++
		}
	}
	if len(hashes) == 0 {
		return nil
	}
	if err := w.orm(ctx).Create(&seenKey{Token: running.Token, Seen: running.Seen, Hashes: hashes}).Error; err != nil {
		return err
	}
	return w.orm(ctx).Model(running).Update("seen", running.Seen).Error
}

// EndList implements [storage.Writer].
func (s *Store) EndList(ctx context.Context, held storage.Lease, part storage.Part, checkpoint string) error {
	return s.wrapError(ctx, "end a list of "+describePart(part), s.endList(ctx, held, part, checkpoint, false))
}

func (s *Store) endList(ctx context.Context, held storage.Lease, part storage.Part, checkpoint string, byMirror bool) error {
	s.fresh.set(part, false)
	end := listEnd{store: s, held: held, part: part, byMirror: byMirror}
	err := s.connected(ctx, func(session *session) (err error) {
		if err := s.checkLease(ctx, session, held); err != nil {
			return err
		}
		end.list, err = findList(ctx, session, part)
		return err
	})
	if err != nil {
		return err
	}
	if !end.Fresh {
		passes := end.Seen/seenKeysInMemory + 1
		for pass := range passes {
			if err := end.deleteUnseen(ctx, func(hash int64) bool { return hash%passes == pass }); err != nil {
				return err
			}
		}
	}
	err = s.submit(ctx, end.request(nil, func(ctx context.Context, w *writeTx) error {
		delete(w.lists, keyOfPart(part))
		w.saveCheckpoint(part, checkpoint)
		return w.orm(ctx).Delete(&end.list).Error
	}))
	if err == nil && s.unanalyzed.Load() >= analyzeAfter {
		s.unanalyzed.Store(0)
		// The list is complete whatever comes of this, and autovacuum will try again.
		_ = s.update(ctx, func(session *session) error { return s.engine.analyze(ctx, session) })
	}
	return err
}

// listEnd deletes what a complete list has not seen.
type listEnd struct {
	list
	store *Store
	held  storage.Lease
	part  storage.Part
	// byMirror says that the source still has what is deleted.
	byMirror bool
}

// request runs apply, with the keys of ops read, if the list is still the part's own.
func (s *listEnd) request(ops []op, apply func(context.Context, *writeTx) error) *request {
	of := newResource(s.part.Stream.Resource)
	return &request{
		held: &s.held, streams: []int64{s.Stream}, bulk: len(ops) > 0, rows: len(ops),
		prepare: treeWork(of, ops, nil, nil),
		load: func(w *writeTx) {
			w.wantStream(s.Stream)
			w.wantList(s.part)
			w.wantOps(of, ops)
		},
		check: func(w *writeTx) error {
			running := w.lists[keyOfPart(s.part)]
			if err := w.checkOpen(s.held, s.part.Stream); err != nil || running != nil && *running == s.list {
				return err
			}
			return errNoList
		},
		apply: apply,
	}
}

// deleteUnseen makes one pass, over the keys whose hashes it covers.
func (s *listEnd) deleteUnseen(ctx context.Context, covers func(hash int64) bool) error {
	seen, err := s.readSeen(ctx, covers)
	if err != nil {
		return err
	}
	for after := (rowKey{}); ; {
		var keys []rowKey
		err := s.store.read(ctx, 0, func(session *session, _ bounds) (err error) {
			keys, err = ownedKeys(ctx, session, resourceID(s.part.Stream.Resource), s.Stream, keyText(s.Cluster), after, keysPerRead)
			return err
		})
		if err != nil {
			return err
		}
		var gone []op
		for _, key := range keys {
			hash := s.hash(key)
			if _, found := slices.BinarySearch(seen, hash); !found && covers(hash) {
				gone = append(gone, op{key: key, byMirror: s.byMirror})
			}
		}
		for ops := range slices.Chunk(gone, deletesPerWrite) {
			deletion := s.request(ops, func(ctx context.Context, w *writeTx) error { return w.applyOps(ctx, w.streams[s.Stream], ops) })
			if err := s.store.submit(ctx, deletion); err != nil {
				return err
			}
		}
		if len(keys) < keysPerRead {
			return nil
		}
		after = keys[len(keys)-1]
	}
}

// readSeen streams the rows, since a pass keeps only a share of their hashes.
func (s *listEnd) readSeen(ctx context.Context, covers func(int64) bool) (seen []int64, err error) {
	var read int64
	err = s.store.connected(ctx, func(session *session) error {
		return session.query(ctx, "SELECT hashes FROM kcpedia_store.seen_keys WHERE token = $1", []any{s.Token}, func(found scanner) error {
			var hashes []byte
			err := found.Scan(&hashes)
			for packed := range slices.Chunk(hashes, 8) {
				read++
				if hash := int64(binary.BigEndian.Uint64(packed)); covers(hash) {
					seen = append(seen, hash)
				}
			}
			return err
		})
	})
	if err == nil && read != s.Seen {
		err = errNoList
	}
	slices.Sort(seen)
	return seen, err
}

// ownedKeys returns the next keys that a stream owns in a cluster or, if that is
// empty, in all. It reads both tables in one statement, since a copy can move
// between them at any time.
func ownedKeys(ctx context.Context, s *session, res, stream int64, cluster string, after rowKey, limit int) (keys []rowKey, err error) {
	s.queueOwnedKeys(res, stream, cluster, after, limit, func(key rowKey) { keys = append(keys, key) })
	err = s.sendQueued(ctx)
	return keys, err
}

func (s *session) queueOwnedKeys(res, stream int64, cluster string, after rowKey, limit int, yield func(rowKey)) {
	where := "cluster = $3 AND (namespace, name) > ($4, $5)"
	if cluster == "" {
		where, cluster = "(cluster, namespace, name) > ($3, $4, $5)", after.cluster
	}
	page := fmt.Sprintf(" ORDER BY cluster, namespace, name LIMIT %d", limit)
	from := func(table string) string {
		return "SELECT * FROM (SELECT cluster, namespace, name FROM kcpedia_store." + table + " WHERE res = $1 AND stream = $2 AND " + where + page + ") " + table
	}
	args := []any{res, stream, cluster, after.namespace, after.name}
	s.queueQuery(from("objects")+" UNION ALL "+from("superseded_copies")+page, args, func(found scanner) error {
		var key rowKey
		err := found.Scan(&key.cluster, &key.namespace, &key.name)
		yield(key)
		return err
	})
}
