// Package feed reads the mirror's changes once and hands them to any number of
// watchers, with no event lost, repeated or out of order.
package feed

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

var errPending = errors.New("not implemented")

// Reader is the part of [storage.Reader] that a feed needs.
type Reader interface {
	Head(ctx context.Context) (storage.Head, error)
	List(ctx context.Context, query storage.Query, yield func(*storage.Object) error) (storage.Page, error)
	Changes(ctx context.Context, after int64, resources []schema.GroupVersionResource) (storage.ChangePage, error)
	Wakeups(ctx context.Context) <-chan struct{}
}

// Options tunes a feed. The zero value suits production.
type Options struct {
	// BookmarkInterval is the time between bookmarks.
	BookmarkInterval time.Duration
}

// Feed is one reader of changes and its watchers.
type Feed struct{}

// New returns a feed, which delivers changes while Run runs.
func New(reader Reader, options Options) *Feed { return &Feed{} }

// Run reads changes until ctx ends, through any outage of the database, and
// then ends every watch cleanly.
func (f *Feed) Run(ctx context.Context) {}

// Request says what to watch and from where.
type Request struct {
	Sources []storage.Source
	// Revision is the revision to start after, or 0 for the newest. With
	// InitialEvents it is the oldest snapshot that will do.
	Revision int64
	// InitialEvents asks for an ADDED event for each object that exists.
	InitialEvents bool
	// MarkInitialEnd asks for the bookmark that ends the initial events.
	MarkInitialEnd bool
	// Bookmarks asks for all other bookmarks.
	Bookmarks bool
}

// Watch starts a watch. It returns [storage.ErrExpired] or, after a short wait,
// [storage.ErrFuture] for a revision that cannot be watched from. The caller
// must call Stop.
func (f *Feed) Watch(ctx context.Context, request Request) (*Watcher, error) {
	return nil, errPending
}

// Watcher is one watch. Next is for one goroutine; the other methods for any.
type Watcher struct{}

// Next waits for one or more events, which are valid until the next call. A
// watch that ends cleanly gives a last bookmark, if it takes them, and then
// [io.EOF]. After [storage.ErrExpired] the client must list again.
func (w *Watcher) Next(ctx context.Context) ([]Event, error) { return nil, errPending }

// End makes Next return err or, with nil, end cleanly.
func (w *Watcher) End(err error) {}

// Stop frees the watcher.
func (w *Watcher) Stop() {}

// Event is one event of a watch.
type Event struct {
	// Type is Added, Modified, Deleted or Bookmark.
	Type watch.EventType
	// Object is nil in a bookmark. In a deletion it is the last state that
	// matched, with the revision of the change.
	Object *storage.Object
	// Revision is where to resume after this event.
	Revision int64
	// InitialEnd marks the bookmark that ends the initial events.
	InitialEnd bool
}

// Encoded returns what encode makes of the event's object. Of all the watchers
// that get this object with this type, only one calls encode for each format,
// so format must name all else that the bytes depend on. They are read-only.
func (e Event) Encoded(format string, encode func(*storage.Object) ([]byte, error)) ([]byte, error) {
	return encode(e.Object)
}

// Handler keeps an index of objects. Its methods are called one at a time.
type Handler interface {
	// Put adds or replaces an object.
	Put(object *storage.Object)
	// Delete removes an object that was put.
	Delete(key storage.Key)
}

// Follower feeds a [Handler].
type Follower struct{}

// Follow keeps handler equal to the sources' objects until ctx or the feed ends.
// It returns at once. It lists, then watches, and rides out every error. When it
// has to list again, the handler gets only the differences.
func (f *Feed) Follow(ctx context.Context, sources []storage.Source, handler Handler) *Follower {
	return &Follower{}
}

// Synced is closed once the handler has had the first list.
func (f *Follower) Synced() <-chan struct{} { return nil }

// Done is closed once the handler has been called for the last time.
func (f *Follower) Done() <-chan struct{} { return nil }

// FreshAt returns a time such that the handler has had every change committed
// before it. It is zero until the first list ends, and under a second old
// while the database answers.
func (f *Follower) FreshAt() time.Time { return time.Time{} }

// WaitFor waits until the handler has had every change up to a revision.
func (f *Follower) WaitFor(ctx context.Context, revision int64) error { return errPending }
