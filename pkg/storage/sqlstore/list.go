package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// A list finds its rows in passes, and reads their bodies in steps. It holds a pass
// and two steps for as long as its client takes to read them, so both get smaller
// as more lists are open.
const (
	sharedRows, minPass, maxPass = 20_000, 500, 5_000
	sharedBytes, minStep         = 16 << 20, 128 << 10
	// sortedPassFactor makes passes larger, and so fewer, where each may cost a scan.
	sortedPassFactor = 10
)

// openLists counts the lists of all the Stores in the process, whose memory they share.
var openLists atomic.Int64

func passRows() int  { return min(max(sharedRows/int(openLists.Load()), minPass), maxPass) }
func stepBytes() int { return min(max(sharedBytes/int(openLists.Load()), minStep), bodyBudget) }

// listing is one call of List.
type listing struct {
	store *Store
	search
	resources map[int64]schema.GroupVersionResource
	yield     func(*storage.Object) error
	// epoch is the database's, as of the last pass.
	epoch string
	// oneStep says that the whole answer is small enough to be read at once.
	oneStep bool
}

// List implements [storage.Reader].
func (s *Store) List(ctx context.Context, query storage.Query, yield func(*storage.Object) error) (storage.Page, error) {
	q, err := newSearch(query.Sources, query.Revision, query.Order)
	if err != nil {
		return storage.Page{}, err
	}
	q.after = query.After
	l := &listing{store: s, search: q, resources: resourcesOf(q.sources), yield: yield}
	openLists.Add(1)
	defer openLists.Add(-1)

	for done := int64(0); ; {
		wanted := int64(passRows())
		if len(l.order) > 0 && l.order[0].By != storage.SortByRevision {
			wanted *= sortedPassFactor
		}
		last := query.Limit > 0 && query.Limit-done <= wanted
		if last {
			wanted = query.Limit - done
		}
		rows, total, err := l.findPass(ctx, wanted, done == 0, last && query.CountRemaining)
		if err != nil {
			return storage.Page{}, s.wrapError(ctx, "list", err)
		}
		more := int64(len(rows)) > wanted
		rows = rows[:min(int(wanted), len(rows))]
		l.oneStep = done == 0 && (last || !more) && withinBudget(rows, rowSize, bodyBudget) == len(rows)
		if err := l.yieldPass(ctx, rows); err != nil {
			return storage.Page{}, err
		}
		if !more {
			return storage.Page{Revision: l.revision}, nil
		}
		if last {
			return storage.Page{Revision: l.revision, Next: l.after, Remaining: max(total-wanted, 0)}, nil
		}
		done += wanted
	}
}

// findPass returns the next rows and, to tell whether any are left, one more than is wanted.
// If there is one and counting is set, it also returns how many there are from the first on.
func (l *listing) findPass(ctx context.Context, wanted int64, first, counting bool) (rows []*row, total int64, err error) {
	find := func(session *session, q search) (err error) {
		q.endsRead, total = !counting, 0
		rows, err = l.store.engine.find(ctx, session, q, int(wanted)+1)
		if err == nil && counting && int64(len(rows)) > wanted {
			q.endsRead = true
			total, err = l.store.engine.countRows(ctx, session, q)
		}
		return err
	}
	if first {
		var head bounds
		head, err = l.store.readSearch(ctx, l.search, find)
		l.setSnapshot(head)
		l.epoch = head.epoch
		return rows, total, err
	}
	err = l.readAgain(ctx, func(session *session, head bounds) error {
		l.setSnapshot(head)
		l.epoch = head.epoch
		return find(session, l.search)
	})
	return rows, total, err
}

// readAgain reads from the list's snapshot after its first pass. work may be called more than once.
func (l *listing) readAgain(ctx context.Context, work func(*session, bounds) error) error {
	return againIfRebalanced(func() error { return l.store.readReached(ctx, l.revision, work, sourceResources(l.sources)...) })
}

func rowSize(r *row) int { return int(r.size) }

// yieldPass keeps only the revisions of the rows that are beyond the list's share,
// and reads those rows again when their turn comes.
func (l *listing) yieldPass(ctx context.Context, rows []*row) error {
	var later []int64
	// On Citus, these say which workers have them.
	clusters := sets.New[string]()
	if held := passRows(); len(rows) > held && !l.oneStep {
		for _, r := range rows[held:] {
			if later = append(later, r.rev); l.distributed {
				clusters.Insert(r.cluster)
			}
		}
		rows = slices.Clone(rows[:held])
	}
	for {
		if err := l.yieldRows(ctx, rows); err != nil || len(later) == 0 {
			return err
		}
		next := later[:min(passRows(), len(later))]
		later = later[len(next):]
		err := l.readAgain(ctx, func(session *session, _ bounds) (err error) {
			rows, err = readRows(ctx, session, next, clusters.UnsortedList())
			return err
		})
		if err != nil {
			return l.store.wrapError(ctx, "list", err)
		}
	}
}

// readRows returns the rows that the revisions began, in the same order. If clusters are given, it looks only there.
func readRows(ctx context.Context, s *session, revisions []int64, clusters []string) ([]*row, error) {
	places := make(map[int64]int, len(revisions))
	for i, revision := range revisions {
		places[revision] = i
	}
	rows := make([]*row, len(revisions))
	condition, args := "o.rev = ANY($1)", []any{revisions}
	if len(clusters) > 0 {
		condition, args = condition+" AND o.cluster = ANY($2)", append(args, clusters)
	}
	from := func(table string) string {
		return "SELECT " + servedList + " FROM kcpedia_store." + table + " o WHERE " + condition
	}
	err := s.query(ctx, from("objects")+" UNION ALL "+from("history"), args, func(found scanner) error {
		r := &row{}
		err := found.Scan(r.served()...)
		rows[places[r.rev]] = r
		return err
	})
	if err == nil && slices.Contains(rows, nil) {
		err = fmt.Errorf("the snapshot being read is %w", storage.ErrExpired)
	}
	return rows, err
}

// yieldRows reads each step of the rows' bodies while the one before it is yielded.
func (l *listing) yieldRows(ctx context.Context, rows []*row) error {
	objects, err := l.readStep(ctx, rows)
	for err == nil && len(objects) > 0 {
		clear(rows[:len(objects)])
		rows = rows[len(objects):]
		var next []*storage.Object
		var ahead errgroup.Group
		if len(rows) > 0 {
			ahead.Go(func() (err error) {
				next, err = l.readStep(ctx, rows)
				return err
			})
		}
		last := objects[len(objects)-1].Key
		for i := 0; i < len(objects) && err == nil; i++ {
			err, objects[i] = l.yield(objects[i]), nil
		}
		err = cmp.Or(err, ahead.Wait())
		objects, l.after = next, &last
	}
	return err
}

// readStep returns the objects of as many of the first rows as fit one step.
func (l *listing) readStep(ctx context.Context, rows []*row) ([]*storage.Object, error) {
	if !l.oneStep {
		rows = rows[:withinBudget(rows, rowSize, stepBytes())]
	}
	if missing := l.store.cache.fill(l.epoch, rows); len(missing) > 0 {
		if err := l.readContent(ctx, missing); err != nil {
			return nil, l.store.wrapError(ctx, "list", err)
		}
	}
	objects := make([]*storage.Object, len(rows))
	for i, r := range rows {
		objects[i] = r.object(l.resources[r.res], r.content)
	}
	return objects, nil
}

func (l *listing) readContent(ctx context.Context, rows []*row) error {
	read := func(session *session) error { return l.store.cache.read(ctx, session, l.epoch, rows) }
	err := l.store.connected(ctx, read)
	if errors.Is(err, storage.ErrExpired) {
		// A body is missing because it has been trimmed, or because this standby is behind.
		err = l.readAgain(ctx, func(session *session, _ bounds) error { return read(session) })
	}
	return err
}
