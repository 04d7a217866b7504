package sqlstore

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/internal/gvr"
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

	var ahead sync.WaitGroup
	defer ahead.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	for found := l.findPass(ctx, query, 0); ; {
		if found.err != nil {
			return storage.Page{}, s.wrapError(ctx, "list", found.err)
		}
		var next *pass
		following := *l
		if found.more && !found.last && following.skip(found.rows) {
			ahead.Go(func() { next = following.findPass(ctx, query, found.through) })
		}
		// Rows that yieldPass lets go of must not stay alive here.
		rows := found.rows
		found.rows = nil
		if err := l.yieldPass(ctx, rows); err != nil {
			return storage.Page{}, err
		}
		switch ahead.Wait(); {
		case !found.more:
			return storage.Page{Revision: l.revision}, nil
		case found.last:
			return storage.Page{Revision: l.revision, Next: l.after, Remaining: found.remaining}, nil
		case next != nil:
			found, *l = next, following
		default:
			found = l.findPass(ctx, query, found.through)
		}
	}
}

// skip moves the list past rows whose bodies have not been read, so that the next pass can be found
// while they are sent. It reports false if memory is short, or if only its body has the last one's name.
func (l *listing) skip(rows []*row) bool {
	last := rows[len(rows)-1]
	if len(l.order) > 0 || passRows() < maxPass || strings.Contains(last.name, escapePrefix) {
		return false
	}
	l.after = &last.object(l.resources[last.res], nil).Key
	return true
}

// pass is the next rows of a list.
type pass struct {
	rows []*row
	// through is how many rows the list has had, with these.
	through int64
	// more says that other rows match, and last that the list's limit leaves no room for them.
	more, last bool
	// remaining is how many those are, if the query asks.
	remaining int64
	err       error
}

// findPass returns the rows that follow the first so many.
func (l *listing) findPass(ctx context.Context, query storage.Query, done int64) *pass {
	wanted := int64(passRows())
	if len(l.order) > 0 && l.order[0].By != storage.SortByRevision {
		wanted *= sortedPassFactor
	}
	p := &pass{last: query.Limit > 0 && query.Limit-done <= wanted}
	if p.last {
		wanted = query.Limit - done
	}
	counting := p.last && query.CountRemaining
	find := func(session *session, q search) (err error) {
		q.endsRead, q.firstPage = !counting, p.last && q.after == nil
		// One more than is wanted tells whether any are left.
		p.rows, err = l.store.engine.find(ctx, session, q, int(wanted)+1)
		if p.more = int64(len(p.rows)) > wanted; err == nil && counting && p.more {
			q.endsRead = true
			p.remaining, err = l.store.engine.countRows(ctx, session, q)
			p.remaining = max(p.remaining-wanted, 0)
		}
		return err
	}
	if done == 0 {
		var head bounds
		head, p.err = l.store.readSearch(ctx, l.search, find)
		l.setSnapshot(head)
		l.epoch = head.epoch
	} else {
		p.err = l.readAgain(ctx, func(session *session, head bounds) error {
			l.setSnapshot(head)
			l.epoch = head.epoch
			return find(session, l.search)
		})
	}
	p.rows, p.through = p.rows[:min(int(wanted), len(p.rows))], done+wanted
	l.oneStep = done == 0 && (p.last || !p.more) && withinBudget(p.rows, rowSize, bodyBudget) == len(p.rows)
	return p
}

// readAgain reads from the list's snapshot after its first pass. work may be called more than once.
func (l *listing) readAgain(ctx context.Context, work func(*session, bounds) error) error {
	return againIfRebalanced(func() error { return l.store.readReached(ctx, l.revision, work, gvr.OfSources(l.sources)...) })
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
		err := l.readAgain(ctx, func(session *session, _ bounds) error {
			rows = make([]*row, len(next))
			for i, revision := range next {
				rows[i] = &row{rev: revision}
			}
			check := queueServed(session, rows, clusters.UnsortedList())
			return cmp.Or(session.sendQueued(ctx), check())
		})
		if err != nil {
			return l.store.wrapError(ctx, "list", err)
		}
	}
}
