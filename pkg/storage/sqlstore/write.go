package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm/clause"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// There are three locks, each held until commit, and always taken in this order.
//
// The tree lock is for changing the workspace tree and the catalog.
//
// The write lock is shared by commits that change only the rows of their own
// streams, which they lock too (first_pages.go says when two share one).
// Any other commit holds it alone.
//
// The revision lock puts commits in order, so the whole fleet waits for it. Without
// it, a writer could commit revision 8 while 7 is still open, and a reader who saw 8
// would never see 7. A commit that is alone takes it with the write lock. The
// others take it only once they have written their rows: see commit_order.go.

// writeTx is a transaction that carries out requests. It cannot commit.
type writeTx struct {
	*session
	*workingSet
	store *Store
	// ownStreams are all that it may write to while it shares the write lock. They are nil if it is alone.
	ownStreams []int64
	// sharesStreams says that other pages may be written to those meanwhile. addedKeys then counts their new objects.
	sharesStreams bool
	addedKeys     map[int64]int64
	times         commitTimes

	// These are set with the write lock. now is the time of the commit, which
	// is the database's clock unless that has just gone back.
	clock, now time.Time
	epoch      string
	leases     map[string]lease
	rules      *ruleSet
	// revision is the last one taken, and catalog the last that changed an API.
	revision, catalog int64
	// gapUntil, unless 0, is the last revision to skip before one is taken.
	gapUntil int64
	// clockReset says that earlier commits have times far in the future.
	clockReset bool

	// committed says that only the publishing is left.
	committed bool
	// newBodies are the rows whose bodies have been written.
	newBodies []*row

	// origins holds those that have been read, and the zero one for a cluster that has none.
	origins map[string]clusterOrigin
	// refresh holds the rows that changes to the tree and the catalog may have outdated.
	refresh refresh
	unwritten
}

// unwritten is what flush has yet to write.
type unwritten struct {
	current                map[int64]*row
	removed, ended, bodies []*row
	// recounted holds the streams whose number of objects has changed.
	recounted   map[int64]*stream
	checkpoints map[partKey]checkpoint
}

func newUnwritten() unwritten {
	return unwritten{current: map[int64]*row{}, recounted: map[int64]*stream{}, checkpoints: map[partKey]checkpoint{}}
}

// commit carries out requests in one transaction. It sets the error of each that is refused and left out.
func (s *Store) commit(ctx context.Context, group []*request) error {
	streams := s.streamsOf(group)
	for recovered := false; ; {
		w := &writeTx{
			workingSet: newWorkingSet(), store: s, ownStreams: streams,
			sharesStreams: streams != nil && s.mayShareStreams(group), addedKeys: map[int64]int64{},
			origins: map[string]clusterOrigin{}, refresh: newRefresh(), unwritten: newUnwritten(),
		}
		err := s.writing(ctx, writerToken(group), func(session *session) error {
			w.session, session.queueORM = session, true
			defer s.writeTimes.add(time.Now(), &w.times)
			return w.carryOut(ctx, group)
		})
		if errors.Is(err, errNotArrived) && !recovered {
			if recovered, err = true, s.recoverCommits(ctx); err == nil && !w.committed {
				continue
			}
		}
		switch {
		case err == nil:
			s.keepForSummaries(w.newBodies)
			return nil
		case w.committed:
			// As a refusal, it would be written a second time.
			return fmt.Errorf("%w: publish the commit: %w", storage.ErrUnavailable, err)
		case streams != nil && isConflict(err):
			streams = nil
		case !errors.Is(err, errNewlyDistributed):
			return err
		}
	}
}

func (w *writeTx) carryOut(ctx context.Context, group []*request) error {
	if first := group[0]; first.prepare != nil {
		if err := w.prepare(ctx, first); err != nil {
			return err
		}
		if first.apply == nil {
			return w.run(ctx, "COMMIT")
		}
	}
	if !w.alone() && !w.distributed && allSmall(group) {
		w.store.engine.keepPlans(w.session)
	}
	if err := w.lock(ctx, group); err != nil {
		return err
	}
	before := w.revision
	tokens, err := w.applyAll(ctx, group)
	if err != nil {
		return err
	}
	revised := w.revision > before
	if revised && !w.alone() {
		if before, err = w.reserveRevisions(ctx, before); err != nil {
			return err
		}
	}
	if err := w.flush(ctx); err != nil {
		return err
	}
	if revised {
		w.recordRevisions(before)
	}
	w.queueAddedKeys()
	w.store.engine.queueLeaseCheck(w.session, tokens)
	if w.distributed && (revised || w.alone()) {
		return w.commitOnWorkers(ctx)
	}
	return w.store.engine.commit(ctx, w.session, revised, &w.times.ended)
}

// A transaction is named after the start of each lease's token, for as many as
// the name has room. A stalled one is ended once none of those is held.
const (
	tokenPrefix     = 7
	tokensPerWriter = 6
)

func writerToken(group []*request) string {
	prefixes := sets.New[string]()
	for _, r := range group {
		if r.held != nil && prefixes.Len() < tokensPerWriter {
			prefixes.Insert(r.held.Token[:min(len(r.held.Token), tokenPrefix)])
		}
	}
	return strings.Join(sets.List(prefixes), " ")
}

// prepare takes the tree lock, changes the tree, and begins to refresh what that outdates.
func (w *writeTx) prepare(ctx context.Context, r *request) error {
	var format int64
	var distributed bool
	w.queue("SELECT 1 FROM kcpedia_store.state, kcpedia_store.tree_lock" + w.store.engine.forUpdate("tree_lock"))
	w.queueQuery("SELECT format, distributed FROM kcpedia_store.state", nil, func(found scanner) error { return found.Scan(&format, &distributed) })
	if err := w.sendQueued(ctx); err != nil {
		return err
	}
	if err := cmp.Or(w.store.checkFormat(format), w.store.checkDistributed(w.session, distributed)); err != nil {
		return err
	}
	// Only a commit that was alone can have changed what the tree depends on.
	if err := w.awaitArrival(ctx, []int64{}); err != nil {
		return err
	}
	if err := r.prepare(ctx, w); err != nil {
		return err
	}
	return w.beginRefresh(ctx, r)
}

// lock takes the write lock and reads the working set.
func (w *writeTx) lock(ctx context.Context, group []*request) error {
	var format, rules int64
	var lastEpoch string
	var lastChange time.Time
	var distributed bool
	w.store.engine.queueWriteLock(w.session, w.ownStreams, w.sharesStreams, &w.times.asked)
	if err := w.awaitArrival(ctx, w.ownStreams); err != nil {
		return err
	}
	state := "SELECT format, " + w.lastWritten() + ", catalog, epoch, changed_at, rules, distributed FROM kcpedia_store.state"
	if w.alone() {
		state += w.store.engine.forUpdate("state")
	}
	w.queueQuery(state, nil, func(found scanner) error {
		return found.Scan(&format, &w.revision, &w.catalog, &lastEpoch, &lastChange, &rules, &distributed)
	})
	names := sets.New[string]()
	for _, r := range group {
		if r.held != nil {
			names.Insert(r.held.Name)
		}
		if r.load != nil {
			r.load(w)
		}
	}
	w.queueLeases(names.UnsortedList())
	w.store.engine.queueClock(w.session, &w.clock, &w.epoch)
	w.queueReads(w.session)
	err := w.sendQueued(ctx)
	if format != 0 {
		err = cmp.Or(w.store.checkFormat(format), w.store.checkDistributed(w.session, distributed), err)
	}
	if err == nil {
		w.rules, err = w.store.ruleSet(ctx, w.session, rules)
	}
	if err != nil {
		return err
	}
	if w.times.locked = w.clock; w.alone() {
		w.times.serial = w.clock
	}
	w.setTime(lastChange)
	if w.epoch != lastEpoch {
		// Readers may hold revisions past ours, from commits that are lost. Fewer than
		// one revision is taken each microsecond, so the clock is past all of them.
		w.gapUntil = max(w.clock.UnixMicro(), w.revision+1_000_000)
	}
	return nil
}

// queueLeases reads leases without locking them, so that a stalled writer never
// keeps its successor from taking over.
func (w *writeTx) queueLeases(names []string) {
	w.leases = map[string]lease{}
	w.queueQuery("SELECT name, token, epoch, expires_at FROM kcpedia_store.leases WHERE name = ANY($1)", []any{names}, func(found scanner) error {
		var l lease
		var expires sql.NullTime
		err := found.Scan(&l.Name, &l.Token, &l.Epoch, &expires)
		l.ExpiresAt = expires.Time
		w.leases[l.Name] = l
		return err
	})
}

// applyAll returns the tokens of the leases under which it has applied requests.
func (w *writeTx) applyAll(ctx context.Context, group []*request) ([]string, error) {
	tokens := sets.New[string]()
	for _, r := range group {
		if r.err = r.ctx.Err(); r.err == nil && r.held != nil {
			r.err = w.leases[r.held.Name].check(*r.held, w.clock, w.epoch)
		}
		if r.err == nil && r.check != nil {
			r.err = r.check(w)
		}
		if r.err != nil {
			if r.prepare != nil {
				return nil, r.err // What it has prepared must be rolled back.
			}
			continue
		}
		if r.held != nil {
			tokens.Insert(r.held.Token)
		}
		w.refreshRows()
		if err := r.apply(ctx, w); err != nil {
			return nil, err
		}
	}
	// Only a duplicate cluster, or one whose name is used again, changes the tree this late.
	return sets.List(tokens), w.refreshAll(ctx)
}

// maxClockStep is the furthest that the database's clock may go back, as after a
// failover, without the earlier readings being taken for wrong.
const maxClockStep = time.Minute

// setTime keeps the times of commits in the order of their revisions. After a small
// step back, it keeps the last time. After a large one, it corrects the earlier
// commits: otherwise none would age, or be trimmed, until the clock caught up.
func (w *writeTx) setTime(lastChange time.Time) {
	w.now = w.clock
	if w.clockReset = lastChange.Sub(w.clock) > maxClockStep; w.clockReset && w.alone() {
		w.queue("UPDATE kcpedia_store.commits SET changed_at = $1 WHERE changed_at > $1", w.clock)
	} else if w.clock.Before(lastChange) {
		w.now = lastChange
	}
}

// recordRevisions stores that the revisions after before are taken.
func (w *writeTx) recordRevisions(before int64) {
	if w.gapUntil != 0 {
		w.queue("INSERT INTO kcpedia_store.gaps (first_rev, last_rev) VALUES ($1, $2)", before+1, w.gapUntil)
	}
	w.queue("INSERT INTO kcpedia_store.commits VALUES ($1, $2)", w.revision, w.now)
	if !w.alone() {
		w.queueTurn(before)
	}
	if w.distributed {
		w.queue("UPDATE kcpedia_store.state SET catalog = $1, epoch = $2, changed_at = $3", w.catalog, w.epoch, w.now)
	} else {
		w.queue("UPDATE kcpedia_store.state SET catalog = $1, epoch = $2, changed_at = $3, revision = $4", w.catalog, w.epoch, w.now, w.revision)
	}
}

// checkLease checks a lease outside a commit.
func (s *Store) checkLease(ctx context.Context, session *session, held storage.Lease) error {
	var stored lease
	if err := session.orm(ctx).Find(&stored, "name = ?", held.Name).Error; err != nil {
		return err
	}
	now, epoch, err := s.engine.clock(ctx, session)
	return cmp.Or(err, stored.check(held, now, epoch))
}

func (w *writeTx) nextRevision() int64 {
	w.revision = max(w.revision, w.gapUntil) + 1
	return w.revision
}

// replace records one change. Either row may be nil. A new row with no body ID
// brings its content.
func (w *writeTx) replace(old, next *row) {
	revision := w.nextRevision()
	if next != nil {
		next.rev, next.changedAt = revision, w.now
		if next.body == 0 {
			next.body = revision
			w.bodies = append(w.bodies, next)
		}
		w.current[revision] = next
	}
	if old == nil {
		return
	}
	if _, unwritten := w.current[old.rev]; unwritten {
		delete(w.current, old.rev)
	} else {
		w.removed = append(w.removed, old)
	}
	old.revTo, old.endedAt = revision, w.now
	old.deleted, old.lastBody = next == nil, next == nil || next.body != old.body
	w.ended = append(w.ended, old)
}

// flush queues the recorded changes, which no statement sees until then.
func (w *writeTx) flush(ctx context.Context) error {
	pending := w.unwritten
	w.unwritten, w.newBodies = newUnwritten(), append(w.newBodies, pending.bodies...)
	if len(pending.removed) > 0 {
		query, args := w.byIDs("DELETE FROM kcpedia_store.objects WHERE rev = ANY($1)", pending.removed, revisionOf)
		w.queue(query, args...)
	}
	// Rows that are neighbours in a list become neighbours on disk.
	current := slices.SortedFunc(maps.Values(pending.current), func(a, b *row) int { return cmp.Or(cmp.Compare(a.res, b.res), a.compare(b.rowKey)) })
	w.store.unanalyzed.Add(int64(len(current)))

	indexed := w.store.engine.indexed()
	w.queueRows("bodies", bodyColumns(indexed), pending.bodies, func(r *row) []any { return r.bodyValues(indexed) })
	w.queueRows("objects", objectColumns(indexed), current, func(r *row) []any { return r.objectValues(indexed) })
	w.queueRows("history", historyColumns, pending.ended, (*row).historyValues)
	if indexed && !w.distributed {
		w.queueLabelChanges(pending.removed, current)
	}
	return cmp.Or(w.saveStreams(ctx, slices.Collect(maps.Values(pending.recounted)), "objects"),
		w.orm(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(slices.Collect(maps.Values(pending.checkpoints))).Error)
}

// saveStreams stores some columns of open streams, in one statement.
func (w *writeTx) saveStreams(ctx context.Context, streams []*stream, columns ...string) error {
	update := clause.OnConflict{Columns: []clause.Column{{Name: "id"}}, DoUpdates: clause.AssignmentColumns(columns)}
	return w.orm(ctx).Clauses(update).Create(streams).Error
}

// reload replaces the working set with another, which sees all that has been recorded.
func (w *writeTx) reload(ctx context.Context, want func(*workingSet)) error {
	if err := w.flush(ctx); err != nil {
		return err
	}
	w.workingSet = newWorkingSet()
	want(w.workingSet)
	w.queueReads(w.session)
	return w.sendQueued(ctx)
}
