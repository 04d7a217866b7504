package feed

import (
	"context"
	"errors"
	"io"
	"time"

	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/internal/aside"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// maxBatch is the most events that Next returns at once, bookmarks aside.
const maxBatch = 128

// Watcher is one watch. Next is for one goroutine; the other methods for any.
type Watcher struct {
	feed       *Feed
	sources    []storage.Source
	selections []selection
	test       Test
	wake       chan struct{}
	ticker     *time.Ticker
	// began is a time at which the database had the watch's first revision.
	began time.Time
	// ended is cancelled when the watch ends, to interrupt its reads.
	ended  context.Context
	cancel context.CancelFunc

	// These belong to the goroutine that calls Next.

	// initial is nil once the initial events have all been returned.
	initial                chan []kubeapiserver.Event
	batch                  []kubeapiserver.Event
	bookmarks, bookmarkDue bool
	// eager makes Next return after each read of the feed, if only to set freshAt.
	eager   bool
	freshAt time.Time
	// missed repeats the read of the changes that the watcher has missed.
	missed retrier

	// The feed's lock guards these.

	// sent is the revision through which every event has been returned.
	sent       int64
	queue      []*kubeapiserver.Event
	queueBytes int
	// joined says that the queue is complete through the feed's position. If not,
	// it is complete through the revision in through.
	joined  bool
	through int64
	// verified says that through is known to be in the same history as the feed's
	// position, and not a revision that a failover has lost.
	verified bool
	// overflow runs while a queue that filled up has not been emptied.
	overflow *time.Timer
	// err is io.EOF after a clean end.
	err error
}

// Next waits for one or more events, which are valid until the next call. A
// watch that ends cleanly gives a last bookmark, if it takes them, and then
// [io.EOF]. The end of ctx ends it so. After [storage.ErrExpired] the client must
// list again.
func (w *Watcher) Next(ctx context.Context) ([]kubeapiserver.Event, error) {
	if w.initial != nil {
		if w.ended.Err() == nil && ctx.Err() == nil {
			select {
			case batch, more := <-w.initial:
				if more {
					return batch, nil
				}
				w.initial = nil
				return w.Next(ctx)
			case <-w.ended.Done():
			case <-ctx.Done():
			}
		}
		// A bookmark would make the client skip the objects that it has not had.
		w.bookmarks = false
		w.abandon()
	}

	var ticks <-chan time.Time
	if w.ticker != nil {
		ticks = w.ticker.C
	}
	for {
		select {
		case <-ctx.Done():
			w.abandon()
		case <-ticks:
			w.bookmarkDue = true
		default:
		}
		work := w.take()
		if w.test != nil && len(w.batch) > 0 {
			if w.testBatch(ctx); len(w.batch) == 0 {
				continue
			}
		}
		switch {
		case len(w.batch) > 0:
			return w.batch, nil
		case work.err != nil:
			return nil, work.err
		case work.readThrough != 0:
			aside.Run(func() { w.catchUp(ctx, work.readAfter, work.readThrough) })
			continue
		}
		select {
		case <-w.wake:
		case <-work.advanced:
			w.bookmarkDue = w.bookmarkDue || w.eager
		case <-ticks:
			w.bookmarkDue = true
		case <-ctx.Done():
		}
	}
}

// work is what a watcher is to do if it has no events.
type work struct {
	err error
	// readThrough, unless 0, is how far to read the database.
	readAfter, readThrough int64
	// advanced is nil unless the feed's next read is worth waking for.
	advanced <-chan struct{}
}

// take moves the next events from the queue to the batch.
func (w *Watcher) take() (next work) {
	clear(w.batch)
	w.batch = w.batch[:0]
	f := w.feed
	f.mu.Lock()
	defer f.mu.Unlock()

	if len(w.queue) == 0 && !w.joined && w.err == nil {
		next = w.join()
	}
	if w.dequeue(); len(w.queue) > 0 {
		if w.bookmarkDue {
			w.addBookmark()
		}
		return next
	}

	if w.sent = w.through; w.joined {
		w.sent = f.position
		if w.eager {
			w.bookmarkDue = w.bookmarkDue || !w.freshAt.Equal(f.freshAt)
			w.freshAt, next.advanced = f.freshAt, f.advanced
		}
	}
	switch {
	case w.err == nil && w.bookmarkDue:
		w.addBookmark()
	case errors.Is(w.err, io.EOF) && w.bookmarks:
		w.addBookmark()
		w.bookmarks = false
	}
	next.err = w.err
	return next
}

func (w *Watcher) dequeue() {
	taken := w.queue[:min(len(w.queue), maxBatch)]
	for _, event := range taken {
		w.batch = append(w.batch, *event)
		w.queueBytes -= len(ObjectOf(*event).Body)
		w.sent = event.Revision
	}
	clear(taken)
	switch {
	case len(taken) < len(w.queue):
		w.queue = w.queue[len(taken):]
	case w.overflow != nil || cap(w.queue) > maxBatch:
		w.dropQueue()
	default:
		w.queue = w.queue[:0]
	}
}

func (w *Watcher) addBookmark() {
	w.batch = append(w.batch, kubeapiserver.Event{Type: watch.Bookmark, Revision: w.sent})
	w.bookmarkDue = false
}

// End makes Next return err at once. With nil the watch ends cleanly, after the
// events that are already queued.
func (w *Watcher) End(err error) {
	w.feed.mu.Lock()
	defer w.feed.mu.Unlock()
	w.end(err)
}

// Stop frees the watcher.
func (w *Watcher) Stop() {
	w.abandon()
}

// abandon ends the watch cleanly at the last event returned.
func (w *Watcher) abandon() {
	w.feed.mu.Lock()
	defer w.feed.mu.Unlock()
	w.end(nil)
	w.cutQueue()
}

// end is End with the lock held.
func (w *Watcher) end(err error) {
	if w.err == nil {
		if w.joined {
			w.joined, w.through = false, w.feed.position
		}
		w.err = io.EOF
		w.feed.unregister(w)
		if w.ticker != nil {
			w.ticker.Stop()
		}
		w.cancel()
		sleep.Wake(w.wake)
	} else if len(w.queue) == 0 {
		return
	}
	if err != nil {
		w.err = err
		w.cutQueue()
	}
}

// cutQueue takes back the events that have not been returned. The lock is held.
func (w *Watcher) cutQueue() {
	if len(w.queue) > 0 {
		w.through = w.sent
	}
	w.dropQueue()
}

func (w *Watcher) dropQueue() {
	w.queue, w.queueBytes = nil, 0
	if w.overflow != nil {
		w.overflow.Stop()
		w.overflow = nil
	}
}
