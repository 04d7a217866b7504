package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// These bound what one commit takes of the urgent requests, and again of the bulk
// ones. A single request that is larger goes whole.
const (
	rowsPerCommit     = 2000
	bytesPerCommit    = 4 << 20
	requestsPerCommit = 250
	// bulkRowsPerCommit is fewer, since the next events wait for them.
	bulkRowsPerCommit = 500
)

// commitInterval is the least time between commits while several streams are busy.
// A commit, and each apiserver's read of it, costs about the same for one change as
// for ten, so without a pause a few hundred changes a second would fill a core.
const commitInterval = 10 * time.Millisecond

// commitTimeout gives up a connection that has died without a sound, which every stream would wait for.
const commitTimeout = time.Minute

// request is one call's work in a commit. Its functions run in this order, and may
// all run again in another transaction. Any may be nil.
type request struct {
	// held is the lease that the request needs, or nil.
	held *storage.Lease
	// streams, unless nil, are the only ones whose rows it writes, so its commit may share the write lock.
	streams []int64
	// bulk marks work that gives way to live events, such as a page of a list.
	bulk        bool
	rows, bytes int
	// firstPage marks a page that may share its stream with another: see first_pages.go.
	firstPage bool

	// prepare changes the workspace tree or the catalog. It runs under the tree
	// lock and before the write lock, so its round trips hold up no batch.
	// A request that has it shares its commit with no other.
	prepare func(context.Context, *writeTx) error
	// load says what to read along with the write lock.
	load func(*writeTx)
	// check refuses the request, and not the commit. It must change nothing.
	check func(*writeTx) error
	// apply queues the writes. Without it, the write lock is not taken.
	apply func(context.Context, *writeTx) error

	ctx  context.Context
	done chan struct{}
	err  error
	// unfinished is what the request has left to refresh, or nil.
	unfinished *refresh
}

// requestQueue holds requests while the commit before theirs is under way, so a
// commit is as large as the last one was slow.
type requestQueue struct {
	mu      sync.Mutex
	waiting []*request
	running bool
	// committing is the requests of the commit under way, and beside says that a second one is.
	committing []*request
	beside     bool
	// afterBulk says that the last commit had bulk work in it.
	afterBulk bool
}

// submit commits a request, with the others that are waiting. Once its commit has
// begun, it waits for the end, so that nothing is written after it has returned.
func (s *Store) submit(ctx context.Context, r *request) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r.ctx, r.done = ctx, make(chan struct{})
	q := s.requests
	if r.prepare != nil {
		q = s.treeRequests
	}
	if q.add(r) {
		go s.drain(q)
	}
	s.commitBeside(q)
	select {
	case <-r.done:
	case <-ctx.Done():
		if q.remove(r) {
			return ctx.Err()
		}
		<-r.done
	}
	if r.err != nil || r.unfinished == nil {
		return r.err
	}
	return s.finishRefresh(ctx, r.held, *r.unfinished)
}

func (s *Store) drain(q *requestQueue) {
	for group := q.next(); len(group) > 0; group = q.next() {
		began := time.Now()
		s.commitBeside(q)
		if s.commitGroup(group); q.worthPausing(group) {
			select {
			case <-time.After(commitInterval - time.Since(began)):
			case <-s.closed:
			}
		}
	}
}

// write runs work in a commit of its own, alone and under the tree lock.
func (s *Store) write(ctx context.Context, held *storage.Lease, work func(context.Context, *writeTx) error) error {
	return s.submit(ctx, &request{held: held, prepare: func(context.Context, *writeTx) error { return nil }, apply: work})
}

// add reports whether the caller must start committing.
func (q *requestQueue) add(r *request) (start bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, r)
	start, q.running = !q.running, true
	return start
}

func (q *requestQueue) remove(r *request) (found bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	before := len(q.waiting)
	q.waiting = slices.DeleteFunc(q.waiting, func(other *request) bool { return other == r })
	return len(q.waiting) < before
}

// worthPausing reports whether several callers are writing a little each. A lone one gains
// nothing by a pause, and neither does bulk work or a change to the tree.
func (q *requestQueue) worthPausing(committed []*request) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(committed)+len(q.waiting) > 1 && allSmall(committed) && allSmall(q.waiting)
}

// allSmall reports whether each request is a report or a few events.
func allSmall(requests []*request) bool {
	return !slices.ContainsFunc(requests, func(r *request) bool { return r.bulk || r.prepare != nil || r.rows > rowsPerCommit/20 })
}

// next returns the requests for one commit, the urgent ones first. While both kinds
// wait, every other commit leaves the bulk ones out: an event then waits for at
// most one page, and a list is never starved.
func (q *requestQueue) next() []*request {
	q.mu.Lock()
	defer q.mu.Unlock()
	group := q.take(false)
	urgent := len(group)
	if urgent == 0 || !q.afterBulk && group[0].prepare == nil {
		group = append(group, q.take(true)...)
	}
	q.afterBulk, q.running, q.committing = len(group) > urgent, len(group) > 0, group
	return group
}

// take removes the oldest requests of one kind that fit in a commit.
func (q *requestQueue) take(bulk bool) (taken []*request) {
	var rows, bytes int
	maxRows := rowsPerCommit
	if bulk {
		maxRows = bulkRowsPerCommit
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(r *request) bool {
		fits := r.prepare == nil && len(taken) < requestsPerCommit && rows+r.rows <= maxRows && bytes+r.bytes <= bytesPerCommit
		if r.bulk != bulk || len(taken) > 0 && !fits {
			return false
		}
		taken, rows, bytes = append(taken, r), rows+r.rows, bytes+r.bytes
		return true
	})
	return taken
}

// commitGroup gives each request its result. If the database refuses the commit
// for what is in it, each half is tried alone, until only the request at fault fails.
func (s *Store) commitGroup(group []*request) {
	// Pages that could share the write lock would keep every other writer out if they went with a request that cannot.
	if pages := slices.IndexFunc(group, func(r *request) bool { return r.bulk }); pages > 0 && s.streamsOf(group) == nil && s.streamsOf(group[pages:]) != nil {
		s.commitGroup(group[:pages])
		s.commitGroup(group[pages:])
		return
	}
	ctx, cancel := groupContext(group)
	err := s.commit(ctx, group)
	if err != nil && ctx.Err() != nil {
		// Only callers whose own contexts have not ended get to see this.
		err = fmt.Errorf("%w: %s did not finish a commit within %s", storage.ErrUnavailable, s.name, commitTimeout)
	}
	cancel()
	if err != nil && len(group) > 1 && s.isRefusal(err) {
		s.commitGroup(group[:len(group)/2])
		s.commitGroup(group[len(group)/2:])
		return
	}
	for _, r := range group {
		if err != nil {
			r.err = err
		}
		close(r.done)
	}
}

// isRefusal is false if the database as a whole is at fault. The commit may then
// have gone through, and must not be repeated.
func (s *Store) isRefusal(err error) bool {
	_, kind := s.engine.classify(err)
	err = errors.Join(err, kind)
	return !errors.Is(err, storage.ErrUnavailable) && !errors.Is(err, storage.ErrMisconfigured)
}

// groupContext ends only when the contexts of all the requests have.
func groupContext(group []*request) (context.Context, context.CancelFunc) {
	if group[0].prepare != nil {
		return context.WithCancel(group[0].ctx)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(group[0].ctx), commitTimeout)
	var ended atomic.Int64
	stops := make([]func() bool, len(group))
	for i, r := range group {
		stops[i] = context.AfterFunc(r.ctx, func() {
			if ended.Add(1) == int64(len(group)) {
				cancel()
			}
		})
	}
	return ctx, func() {
		cancel()
		for _, stop := range stops {
			stop()
		}
	}
}
