package sqlstore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Commits that share the write lock do their work side by side, in three round trips:
//
//  1. Lock the streams, and read the working set.
//  2. Reserve a range of revisions.
//  3. Write the rows, wait for the commit that has the range before, take the revision lock and commit.
//
// A writer that dies lets the next one through early, which may then overtake a slower
// one. That one finds out under the revision lock, and starts again alone.

// errNotAlone means that a commit has found work for which it may not share the write lock.
var errNotAlone = errors.New("the commit needs the write lock to itself")

// The SQLSTATEs of a commit that has met another. The function await_turn raises the first.
const (
	overtakenCode = "KP002"
	// Two shards have both brought a key that neither found stored.
	uniqueViolationCode = "23505"
	// The same, and the one that was to commit second wrote it first.
	deadlockCode = "40P01"
)

// isConflict reports whether a commit that shared the write lock would succeed alone.
func isConflict(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return errors.Is(err, errNotAlone) || ok && (slices.Contains([]string{overtakenCode, uniqueViolationCode, deadlockCode}, refusal.Code) ||
		// Citus drops the code of a worker's error in a COPY.
		refusal.Routine == "ReportCopyError")
}

// streamsOf returns all that the requests write to, or nil if their commit must be alone.
func (s *Store) streamsOf(group []*request) (streams []int64) {
	for _, r := range group {
		if r.streams == nil || r.prepare != nil || s.engine.singleWriter() {
			return nil
		}
		streams = append(streams, r.streams...)
	}
	// A report may be of no stream.
	return append([]int64{}, streams...)
}

func (w *writeTx) alone() bool { return w.ownStreams == nil }

// queueWriteLock locks streams in one order, so that two commits cannot each wait for the other.
// Only a page of a first list, or the last commit of a shard's former writer, can have one of them.
func (*postgres) queueWriteLock(s *session, streams []int64, sharesStreams bool, asked *time.Time) {
	// Reading state first avoids a deadlock with a migration.
	s.queueQuery("SELECT clock_timestamp() FROM kcpedia_store.state", nil, func(found scanner) error { return found.Scan(asked) })
	if streams == nil {
		s.queue("LOCK TABLE kcpedia_store.write_lock IN EXCLUSIVE MODE")
		return
	}
	s.queue("LOCK TABLE kcpedia_store.write_lock IN ROW SHARE MODE")
	strength := "UPDATE"
	if sharesStreams {
		// This keeps out every other kind of commit, and yet lets each page update the row.
		strength = "KEY SHARE"
	}
	s.queue("SELECT FROM kcpedia_store.streams WHERE id = ANY($1) ORDER BY id FOR "+strength, streams)
}

// reserveRevisions renumbers the changes, which so far follow head, and returns the revision that they follow now.
func (w *writeTx) reserveRevisions(ctx context.Context, head int64) (after int64, err error) {
	if w.gapUntil != 0 || w.clockReset {
		return 0, errNotAlone
	}
	var reservedAt time.Time
	_, err = w.one(ctx, "SELECT after, reserved_at FROM kcpedia_store.reserve_revisions($1, $2)", []any{w.revision - head, head}, &after, &reservedAt)
	if err != nil {
		return 0, err
	}
	if reservedAt.After(w.now) {
		w.now = reservedAt
	}
	shift := after - head
	renumber := func(r *row) {
		if r.rev > head {
			r.rev, r.changedAt = r.rev+shift, w.now
		}
		if r.body > head {
			r.body += shift
		}
	}
	for _, r := range w.current {
		renumber(r)
	}
	for _, r := range w.ended {
		renumber(r)
		r.revTo, r.endedAt = r.revTo+shift, w.now
	}
	w.revision += shift
	w.queueBriefRows(after)
	return after, nil
}

// queueBriefRows writes and removes a row for each key that the commit both adds and deletes.
// Without one, the unique index would not show that another shard is bringing the same key.
func (w *writeTx) queueBriefRows(after int64) {
	type key struct {
		res int64
		rowKey
	}
	brief := map[key]*row{}
	for _, r := range w.ended {
		if r.deleted && r.rev > after {
			brief[key{r.res, r.rowKey}] = r
		}
	}
	if len(brief) == 0 {
		return
	}
	for _, r := range slices.AppendSeq(slices.Clone(w.removed), maps.Values(w.current)) {
		delete(brief, key{r.res, r.rowKey})
	}
	if rows := slices.Collect(maps.Values(brief)); len(rows) > 0 {
		w.queueRows("objects", objectColumns(true), rows, func(r *row) []any { return r.objectValues(true) })
		query, args := w.byIDs("DELETE FROM kcpedia_store.objects WHERE rev = ANY($1)", rows, revisionOf)
		w.queue(query, args...)
	}
}

// queueTurn has the next round trip take the revision lock, once the revisions up to after are committed or given up.
func (w *writeTx) queueTurn(after int64) {
	w.queueQuery("SELECT clock_timestamp(), kcpedia_store.await_turn($1, $2)", []any{after, w.now},
		func(found scanner) error { return found.Scan(&w.times.written, &w.times.serial) })
}
