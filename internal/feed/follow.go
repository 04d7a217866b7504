package feed

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Handler keeps an index of objects. Its methods are called one at a time.
type Handler interface {
	// Put adds or replaces an object.
	Put(object *storage.Object)
	// Delete removes an object that was put.
	Delete(key storage.Key)
}

// Follower feeds a [Handler].
type Follower struct {
	feed         *Feed
	sources      []storage.Source
	handler      Handler
	synced, done chan struct{}
	// held has the revision of each object that the handler has.
	held map[storage.Key]int64

	mu       sync.Mutex
	revision int64
	freshAt  time.Time
	// advanced is closed and replaced when revision changes.
	advanced chan struct{}
}

// Follow keeps handler equal to the sources' objects until ctx or the feed ends.
// It returns at once. It lists, then watches, and rides out every error. When it
// has to list again, the handler gets only the differences.
func (f *Feed) Follow(ctx context.Context, sources []storage.Source, handler Handler) *Follower {
	follower := &Follower{
		feed:     f,
		sources:  sources,
		handler:  handler,
		synced:   make(chan struct{}),
		done:     make(chan struct{}),
		held:     map[storage.Key]int64{},
		advanced: make(chan struct{}),
	}
	go follower.run(ctx)
	return follower
}

// Synced is closed once the handler has had the first list.
func (f *Follower) Synced() <-chan struct{} { return f.synced }

// Done is closed once the handler has been called for the last time.
func (f *Follower) Done() <-chan struct{} { return f.done }

// FreshAt returns a time such that the handler has had every change committed
// before it. It is zero until the first list ends, and under a second old
// while the database answers.
func (f *Follower) FreshAt() time.Time {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.freshAt
}

// WaitFor waits until the handler has had every change up to a revision.
func (f *Follower) WaitFor(ctx context.Context, revision int64) error {
	for asked := false; ; asked = true {
		f.mu.Lock()
		reached, advanced := f.revision, f.advanced
		f.mu.Unlock()
		if reached >= revision {
			return nil
		}
		if !asked {
			sleep.Wake(f.feed.readNow)
		}
		select {
		case <-advanced:
		case <-f.done:
			return errStopped
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (f *Follower) run(ctx context.Context) {
	defer close(f.done)
	listed := false
	for {
		var err error
		if !listed {
			err = f.list(ctx)
			listed = err == nil
		}
		if listed {
			err = f.watch(ctx)
			listed = !errors.Is(err, storage.ErrExpired) && !errors.Is(err, storage.ErrFuture)
		}
		// The feed reports an outage once for everyone.
		if ctx.Err() == nil && !errors.Is(err, io.EOF) && !errors.Is(err, storage.ErrUnavailable) {
			klog.FromContext(ctx).V(2).Info("Following changes again", "reason", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-f.feed.stopped:
			return
		case <-time.After(retryDelay):
		}
	}
}

func (f *Follower) list(ctx context.Context) error {
	began := time.Now()
	listed := make(map[storage.Key]struct{}, len(f.held))
	page, err := f.feed.reader.List(ctx, storage.Query{Sources: f.sources}, func(object *storage.Object) error {
		listed[object.Key] = struct{}{}
		if f.held[object.Key] != object.Revision {
			f.put(object)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for key := range f.held {
		if _, ok := listed[key]; !ok {
			f.delete(key)
		}
	}
	f.advance(page.Revision, began)
	select {
	case <-f.synced:
	default:
		close(f.synced)
	}
	return nil
}

func (f *Follower) watch(ctx context.Context) error {
	watcher, err := f.feed.Watch(ctx, Request{Sources: f.sources, Revision: f.revision})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	watcher.eager = true
	for {
		events, err := watcher.Next(ctx)
		if err != nil {
			return err
		}
		for _, event := range events {
			switch event.Type {
			case watch.Added, watch.Modified:
				f.put(ObjectOf(event))
			case watch.Deleted:
				f.delete(ObjectOf(event).Key)
			}
		}
		f.advance(events[len(events)-1].Revision, watcher.freshAt)
	}
}

func (f *Follower) put(object *storage.Object) {
	f.held[object.Key] = object.Revision
	f.handler.Put(object)
}

func (f *Follower) delete(key storage.Key) {
	delete(f.held, key)
	f.handler.Delete(key)
}

func (f *Follower) advance(revision int64, freshAt time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if freshAt.After(f.freshAt) {
		f.freshAt = freshAt
	}
	if revision != f.revision {
		f.revision = revision
		close(f.advanced)
		f.advanced = make(chan struct{})
	}
}
