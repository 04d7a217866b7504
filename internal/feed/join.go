package feed

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// join joins the feed if the recent changes reach back far enough, and otherwise
// says what to do first. The lock is held and the queue is empty.
func (w *Watcher) join() work {
	f := w.feed
	covered := f.recent.dropped
	for _, selection := range w.selections {
		since := f.topics[selection.resource].since
		if since == 0 {
			return work{advanced: f.advanced}
		}
		covered = max(covered, since)
	}
	switch {
	case w.through > f.position && f.freshAt.Sub(w.began) > catchUpWait:
		w.end(fmt.Errorf("the database has gone back from revision %d: %w", w.through, storage.ErrExpired))
		return work{}
	case w.through > f.position:
		return work{advanced: f.advanced}
	case w.through == f.position, len(w.selections) == 0:
	case !w.verified || w.through < covered:
		return work{readAfter: w.through, readThrough: f.position}
	}
	w.joined, w.verified = true, true
	for _, change := range f.recent.after(w.through) {
		w.offer(change)
	}
	return work{}
}

// offer queues what a change is to a joined watcher. The lock is held.
func (w *Watcher) offer(c *change) {
	if !w.joined {
		return
	}
	event := w.event(c)
	if event == nil {
		return
	}
	if w.enqueue(event); len(w.queue) == 1 {
		w.feed.woken++
		sleep.Wake(w.wake)
	}
	options := &w.feed.options
	if len(w.queue) < options.MaxQueue && w.queueBytes < options.MaxQueueBytes {
		return
	}

	// A burst fills the queue of a healthy watcher too, so only time tells them apart.
	w.joined, w.through = false, c.revision
	var overflow *time.Timer
	overflow = time.AfterFunc(options.Grace, func() {
		w.feed.mu.Lock()
		defer w.feed.mu.Unlock()
		if w.overflow == overflow {
			klog.V(2).InfoS("Closing a slow watcher", "events", len(w.queue), "bytes", w.queueBytes)
			w.end(nil)
			w.cutQueue()
		}
	})
	w.overflow = overflow
}

func (w *Watcher) event(c *change) *kubeapiserver.Event {
	at, ok := slices.BinarySearchFunc(w.selections, c.key.Resource, selection.compare)
	if !ok {
		return nil
	}
	event := w.selections[at].event(c)
	if event != nil && w.test != nil {
		return awaitingTest(event, c)
	}
	return event
}

func (w *Watcher) enqueue(event *kubeapiserver.Event) {
	w.queue = append(w.queue, event)
	w.queueBytes += len(ObjectOf(*event).Body)
}

// catchUp queues one page of the changes in (after, through]. Through must have
// been the feed's position before this read, so that a read which succeeds proves
// that after is in the same history.
func (w *Watcher) catchUp(ctx context.Context, after, through int64) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(w.ended, cancel)()

	page, err := w.readChanges(ctx, after)
	if errors.Is(err, storage.ErrExpired) {
		w.End(fmt.Errorf("watching from revision %d: %w", after, err))
		return
	}
	if errors.Is(err, storage.ErrFuture) || err == nil && page.Through <= after {
		// If the whole database has gone back, the feed will notice too.
		err = fmt.Errorf("%w: it is behind revision %d", storage.ErrUnavailable, through)
	}
	if err != nil {
		if err = w.missed.wait(ctx, w.feed, err); err != nil {
			w.End(fmt.Errorf("reading the changes after revision %d: %w", after, err))
		}
		return
	}
	w.missed = retrier{}
	var events []*kubeapiserver.Event
	for _, stored := range page.Changes {
		if stored.Revision > through {
			break
		}
		if event := w.event(newChange(stored)); event != nil {
			events = append(events, event)
		}
	}

	w.feed.mu.Lock()
	defer w.feed.mu.Unlock()
	if w.err == nil {
		for _, event := range events {
			w.enqueue(event)
		}
		w.through, w.verified = min(page.Through, through), true
	}
}

func (w *Watcher) readChanges(ctx context.Context, after int64) (storage.ChangePage, error) {
	select {
	case w.feed.catchUps <- struct{}{}:
		defer func() { <-w.feed.catchUps }()
	case <-ctx.Done():
		return storage.ChangePage{}, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	if reader, ok := w.feed.reader.(storage.SelectedChangeReader); ok {
		return reader.SelectedChanges(ctx, after, w.sources)
	}
	resources := make([]schema.GroupVersionResource, len(w.selections))
	for i, selection := range w.selections {
		resources[i] = selection.resource
	}
	return w.feed.reader.Changes(ctx, after, resources)
}
