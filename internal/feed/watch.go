package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

var errStopped = fmt.Errorf("the server is shutting down: %w", storage.ErrUnavailable)

// Request says what to watch and from where.
type Request struct {
	Sources []storage.Source
	// Test, unless nil, must hold as well.
	Test Test
	// Revision is the revision to start after, or 0 for the newest. With
	// InitialEvents it is the oldest snapshot that will do.
	Revision int64
	// InitialEvents asks for an ADDED event for each object that exists.
	InitialEvents bool
	// MarkInitialEnd asks for the bookmark that ends the initial events.
	MarkInitialEnd bool
	// Bookmarks asks for all other bookmarks.
	Bookmarks bool
	// Seat, unless nil, is held while the initial events are read, and not while they wait for the client.
	Seat Seat
}

// Watch starts a watch, for which ctx matters no further. It returns
// [storage.ErrExpired] or, after a short wait, [storage.ErrFuture] for a revision
// that cannot be watched from. The caller must call Stop.
func (f *Feed) Watch(ctx context.Context, request Request) (*Watcher, error) {
	head, err := f.reach(ctx, request.Revision)
	if err != nil {
		return nil, fmt.Errorf("starting a watch: %w", err)
	}
	start := request.Revision
	if start == 0 || request.InitialEvents {
		start = head.Revision
	} else if start < head.Oldest {
		if err := f.checkKept(ctx, start, request.Sources); err != nil {
			return nil, fmt.Errorf("watching from revision %d: %w", start, err)
		}
	}

	w := &Watcher{
		feed:      f,
		test:      request.Test,
		sources:   request.Sources,
		wake:      make(chan struct{}, 1),
		began:     time.Now(),
		bookmarks: request.Bookmarks,
		through:   start,
		sent:      start,
	}
	for _, source := range request.Sources {
		w.selections = append(w.selections, selection{source.Resource, match.Compile(source.Filter), clustersOf(source.Filter)})
	}
	slices.SortFunc(w.selections, func(a, b selection) int { return a.compare(b.resource) })
	w.selections = slices.CompactFunc(w.selections, func(a, b selection) bool { return a.resource == b.resource })

	f.mu.Lock()
	defer f.mu.Unlock()
	select {
	case <-f.stopped:
		return nil, errStopped
	default:
	}
	w.ended, w.cancel = context.WithCancel(context.Background())
	f.register(w)
	if start > f.position {
		sleep.Wake(f.readNow)
	}
	if request.Bookmarks {
		w.ticker = time.NewTicker(f.options.BookmarkInterval)
	}
	if request.InitialEvents {
		w.initial = make(chan []kubeapiserver.Event)
		go w.listInitial(request, start, w.initial)
	}
	return w, nil
}

// checkKept is for a revision that is too old for some resources, though perhaps not for these.
func (f *Feed) checkKept(ctx context.Context, revision int64, sources []storage.Source) error {
	if checker, ok := f.reader.(storage.RetentionChecker); ok {
		return checker.CheckKept(ctx, revision, sources)
	}
	return storage.ErrExpired
}

// reach waits briefly for the database to have a revision.
func (f *Feed) reach(ctx context.Context, revision int64) (storage.Head, error) {
	deadline := time.Now().Add(catchUpWait)
	for {
		head, err := f.reader.Head(ctx)
		switch {
		case err != nil || head.Revision >= revision:
			return head, err
		case time.Now().After(deadline):
			return head, storage.ErrFuture
		case !sleep.For(ctx, catchUpPoll):
			return head, ctx.Err()
		}
	}
}

// maxBatchBytes bounds a batch of initial events, which no other watcher shares.
const maxBatchBytes = 64 << 10

// listInitial sends a snapshot in batches, and closes the channel after the last.
//
// The objects come oldest change first. A client that is cut off and resumes
// from the last one it had is then sent the change that made each of the others.
func (w *Watcher) listInitial(request Request, revision int64, batches chan<- []kubeapiserver.Event) {
	var batch []kubeapiserver.Event
	var size int
	var retry retrier
	defer request.leaveSeat()
	flush := func() error {
		request.leaveSeat()
		select {
		case batches <- batch:
			batch, size = nil, 0
			return nil
		case <-w.ended.Done():
			return w.ended.Err()
		}
	}

	query := storage.Query{Sources: request.Sources, Revision: revision, Order: []storage.Sort{{By: storage.SortByRevision}}}
	for {
		if request.takeSeat(w.ended) != nil {
			return
		}
		_, err := w.feed.reader.List(w.ended, query, func(object *storage.Object) error {
			query.After, retry = &object.Key, retrier{}
			if w.test != nil {
				if holds, err := w.test(w.ended, object); !holds {
					return err
				}
			}
			batch = append(batch, kubeapiserver.Event{Type: watch.Added, Object: (*unsharedObject)(object), Revision: object.Revision})
			if size += len(object.Body); len(batch) < maxBatch && size < maxBatchBytes {
				return nil
			}
			return cmp.Or(flush(), request.takeSeat(w.ended))
		})
		if err == nil {
			break
		}
		// The database had this revision, so if it has not now, it has gone back.
		if errors.Is(err, storage.ErrFuture) {
			err = storage.ErrExpired
		}
		if errors.Is(err, storage.ErrUnavailable) && w.ended.Err() == nil {
			request.leaveSeat()
			err = retry.wait(w.ended, w.feed, err)
		}
		if err != nil {
			w.End(fmt.Errorf("listing the initial events: %w", err))
			return
		}
	}
	if request.MarkInitialEnd || request.Bookmarks {
		batch = append(batch, kubeapiserver.Event{Type: watch.Bookmark, Revision: revision, InitialEventsEnd: request.MarkInitialEnd})
	}
	if len(batch) == 0 || flush() == nil {
		close(batches)
	}
}
