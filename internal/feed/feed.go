// Package feed reads the mirror's changes once and hands them to any number of
// watchers, with no event lost, repeated or out of order.
//
// A watcher is either joined, and the feed fills its queue, or behind, and fills
// the queue itself from the database. It never reads past the feed. So whenever
// a failover loses a change that a watcher has had, the feed's own position is
// lost too, and the feed is the one place that has to notice.
package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// readTimeout gives up on a connection that has gone silent.
	readTimeout = 30 * time.Second
	retryDelay  = 250 * time.Millisecond
	// A database on a standby may be behind for this long before it counts.
	catchUpWait = 3 * time.Second
	catchUpPoll = 50 * time.Millisecond
	// maxCatchUps keeps a crowd of reconnecting watchers from taking every connection.
	maxCatchUps = 4
	// dispatchRun is the most changes dispatched in one hold of the lock.
	dispatchRun = 32
)

// Reader is the part of [storage.Reader] that a feed needs.
type Reader interface {
	Head(ctx context.Context) (storage.Head, error)
	List(ctx context.Context, query storage.Query, yield func(*storage.Object) error) (storage.Page, error)
	Changes(ctx context.Context, after int64, resources []schema.GroupVersionResource) (storage.ChangePage, error)
	Wakeups(ctx context.Context) <-chan struct{}
}

// Options tunes a feed. The zero value suits production.
type Options struct {
	// BookmarkInterval is the time between bookmarks. The default is 30 s.
	BookmarkInterval time.Duration
	// MaxQueue and MaxQueueBytes bound the events that wait for one watcher. The
	// defaults are 2,048 and 16 MiB.
	MaxQueue, MaxQueueBytes int
	// Grace is how long a watcher has to empty a full queue. If it does, it reads
	// what it missed from the database. If not, it is closed. The default is 10 s.
	Grace time.Duration
}

// Feed is one reader of changes and its watchers.
type Feed struct {
	reader   Reader
	options  Options
	readNow  chan struct{}
	catchUps chan struct{}
	stopped  chan struct{}
	// failureLog limits how often the failures of watchers' own reads are logged.
	failureLog rate.Sometimes

	// mu guards the rest, and the shared state of every watcher.
	mu       sync.Mutex
	watchers map[*Watcher]struct{}
	topics   map[schema.GroupVersionResource]*topic
	recent   recent
	// position is the revision through which changes have been dispatched, or 0.
	position int64
	// reading says that a read is under way, which misses any topic added since.
	reading bool
	// woken counts the watchers that changes have woken since the last read began.
	woken int
	// freshAt is when the last read that reached the newest revision began.
	freshAt time.Time
	// advanced is closed and replaced after each read.
	advanced chan struct{}
}

// New returns a feed, which delivers changes while Run runs.
func New(reader Reader, options Options) *Feed {
	options.BookmarkInterval = cmp.Or(options.BookmarkInterval, 30*time.Second)
	options.MaxQueue = cmp.Or(options.MaxQueue, 2048)
	options.MaxQueueBytes = cmp.Or(options.MaxQueueBytes, 16<<20)
	options.Grace = cmp.Or(options.Grace, 10*time.Second)
	return &Feed{
		reader:     reader,
		options:    options,
		readNow:    make(chan struct{}, 1),
		catchUps:   make(chan struct{}, maxCatchUps),
		stopped:    make(chan struct{}),
		watchers:   map[*Watcher]struct{}{},
		topics:     map[schema.GroupVersionResource]*topic{},
		advanced:   make(chan struct{}),
		failureLog: rate.Sometimes{Interval: failureLogInterval},
	}
}

// Run reads changes until ctx ends, through any outage of the database, and
// then ends every watch cleanly. Call it once.
func (f *Feed) Run(ctx context.Context) {
	defer f.stop()
	log := klog.FromContext(ctx)
	wakeups := f.reader.Wakeups(ctx)
	var failing bool
	var behindSince time.Time
	for {
		more, err := f.read(ctx)
		if ctx.Err() != nil {
			return
		}
		if !errors.Is(err, storage.ErrFuture) {
			behindSince = time.Time{}
		} else if behindSince.IsZero() {
			behindSince = time.Now()
		}

		switch {
		case errors.Is(err, storage.ErrExpired), !behindSince.IsZero() && time.Since(behindSince) > catchUpWait:
			log.Info("The database no longer has the changes that were last read, so every watch must list again", "reason", err)
			f.reset()
			behindSince = time.Time{}
		case err != nil:
			if !failing {
				log.Error(err, "Failed to read changes; watches will wait")
			}
			failing = true
			sleep.For(ctx, retryDelay)
		case failing:
			log.Info("Reading changes again")
			failing = false
		case !more:
			f.pause(ctx)
			select {
			case <-wakeups:
			case <-f.readNow:
			case <-ctx.Done():
			}
		}
	}
}

// read dispatches one page of changes, and reports whether there are more.
func (f *Feed) read(ctx context.Context) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	f.mu.Lock()
	after, resources := f.position, slices.Collect(maps.Keys(f.topics))
	f.reading, f.woken = true, 0
	f.mu.Unlock()

	began := time.Now()
	var page storage.ChangePage
	skipped := after == 0 || len(resources) == 0
	if skipped {
		var head storage.Head
		head, err = f.reader.Head(ctx)
		page.Through = head.Revision
	} else {
		page, err = f.reader.Changes(ctx, after, resources)
	}
	if err == nil {
		for run := range slices.Chunk(page.Changes, dispatchRun) {
			f.dispatch(run)
		}
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	f.reading = false
	if err != nil {
		return false, err
	}
	if skipped {
		f.recent = recent{}
	}
	f.position = page.Through
	if !page.More {
		f.freshAt = began
	}
	for _, topic := range f.topics {
		if topic.since == 0 {
			topic.since = f.position
		}
	}
	close(f.advanced)
	f.advanced = make(chan struct{})
	return page.More, nil
}

func (f *Feed) dispatch(run []storage.Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, stored := range run {
		change := newChange(stored)
		f.position = change.revision
		f.recent.add(change)
		if topic := f.topics[change.key.Resource]; topic != nil {
			for watcher := range topic.byCluster[change.key.Cluster] {
				watcher.offer(change)
			}
			for watcher := range topic.byCluster[anyCluster] {
				watcher.offer(change)
			}
		}
	}
}

// reset starts again from the newest revision, without the watchers.
func (f *Feed) reset() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for watcher := range f.watchers {
		watcher.end(fmt.Errorf("watching: %w", storage.ErrExpired))
	}
	f.position = 0
}

func (f *Feed) stop() {
	f.mu.Lock()
	defer f.mu.Unlock()
	close(f.stopped)
	for watcher := range f.watchers {
		watcher.end(nil)
	}
}

// Watchers returns the number of open watches, followers included.
func (f *Feed) Watchers() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.watchers)
}
