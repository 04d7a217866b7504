package upgrade_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// event is a change as it was served.
type event struct {
	change
	revision int64
}

func newEvent(kind watch.EventType, widget *unstructured.Unstructured) event {
	serial, _, _ := unstructured.NestedInt64(widget.Object, "spec", "serial")
	revision, _ := strconv.ParseInt(widget.GetResourceVersion(), 10, 64)
	return event{change{kind, widget.GetAnnotations()[storage.AnnotationPath], widget.GetName(), serial}, revision}
}

// snapshot is the revision of each widget, by its content, as all the pages of one list had it.
type snapshot struct {
	revision int64
	widgets  map[change]int64
}

// replay returns what a list at a revision must hold.
func replay(events []event, revision int64) map[change]int64 {
	last := map[[2]string]event{}
	for _, e := range events {
		if e.revision <= revision {
			last[[2]string{e.Path, e.Name}] = e
		}
	}
	widgets := map[change]int64{}
	for _, e := range last {
		if e.Type != watch.Deleted {
			widgets[change{Path: e.Path, Name: e.Name, Serial: e.Serial}] = e.revision
		}
	}
	return widgets
}

// list reads every page. The parameters are those of the first.
func list(ctx context.Context, server *rest.Config, parameters ...string) (snapshot, error) {
	found := snapshot{widgets: map[change]int64{}}
	for {
		page, err := stack.Search(ctx, server, widgetsPath, append(parameters, "limit=20")...)
		if err != nil {
			return found, err
		}
		found.revision, _ = strconv.ParseInt(page.GetResourceVersion(), 10, 64)
		for i := range page.Items {
			widget := newEvent("", &page.Items[i])
			if _, repeated := found.widgets[widget.change]; repeated {
				return found, fmt.Errorf("a list has %v twice", widget)
			}
			found.widgets[widget.change] = widget.revision
		}
		if page.GetContinue() == "" {
			return found, nil
		}
		parameters = []string{"continue=" + page.GetContinue()}
	}
}

// journal is what a reader has got so far.
type journal[T any] struct {
	mu      sync.Mutex
	entries []T
}

func (j *journal[T]) add(entry T) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = append(j.entries, entry)
}

func (j *journal[T]) all() []T {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.entries
}

const retryDelay = 50 * time.Millisecond

// keepListing lists until ctx ends. It fails on any error but a 503.
func keepListing(ctx context.Context, server *rest.Config, into *journal[snapshot]) error {
	for sleep.For(ctx, retryDelay) {
		if found, err := list(ctx, server); err == nil {
			into.add(found)
		} else if ctx.Err() == nil && !apierrors.IsServiceUnavailable(err) {
			return fmt.Errorf("list on %s: %w", server.Host, err)
		}
	}
	return nil
}

// keepWatching watches from a revision until ctx ends, and resumes as an informer does.
// It fails on any error but a 503, and so on the 410 that would make an informer list again.
func keepWatching(ctx context.Context, server func() *rest.Config, revision int64, into *journal[event]) error {
	watchOnce := func() error {
		w, err := stack.TryWatch(ctx, server(), widgetsPath, fmt.Sprint("resourceVersion=", revision))
		if err != nil {
			return err
		}
		defer w.Close()
		for {
			next, err := w.Next()
			if err != nil {
				return err
			} else if next.Type == watch.Error {
				return apierrors.FromObject(&next.Object)
			}
			e := newEvent(next.Type, &next.Object)
			if e.revision <= revision {
				return fmt.Errorf("%v follows revision %d", e, revision)
			}
			revision = e.revision
			into.add(e)
		}
	}
	for sleep.For(ctx, retryDelay) {
		if err := watchOnce(); ctx.Err() == nil && !errors.Is(err, io.EOF) && !apierrors.IsServiceUnavailable(err) {
			return fmt.Errorf("watch from revision %d: %w", revision, err)
		}
	}
	return nil
}
