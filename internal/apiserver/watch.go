package apiserver

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// farewell is how long a watch outlives its workspace or its resource. Their
	// objects' deletions come on other streams, and may be a little later.
	farewell = 2 * time.Second
	// recheckDelay lets one look at the directory cover a burst of changes to it.
	recheckDelay = 250 * time.Millisecond
)

var errOtherResources = apierrors.NewResourceExpired("the set of resources has changed: list again")

// watchTerms say when a watch must end, beside its workspace going.
type watchTerms struct {
	// permit, unless nil, must go on holding.
	permit *access.Permit
	// sameWorkspaces says that the caller must be let into the same ones throughout.
	sameWorkspaces bool
	// served, unless nil, says whether the resource is still there.
	served func() bool
	// complete, unless nil, says whether the watch still has all of its sources.
	// A client that has missed one must list again.
	complete func() bool
	// present, unless nil, makes what is sent of a stored object.
	present func(*storage.Object) (*storage.Object, error)
}

// watcher implements [kubeapiserver.Watcher].
type watcher struct {
	feed    *feed.Watcher
	stop    context.CancelFunc
	present func(*storage.Object) (*storage.Object, error)
	events  []kubeapiserver.Event
}

func (v *view) startWatch(ctx context.Context, plan search.Watch, terms watchTerms) (kubeapiserver.Watcher, error) {
	resumed := plan.Revision
	if plan.InitialEvents {
		resumed = 0
	}
	if terms.permit != nil {
		if err := terms.permit.BeginWatch(ctx, resumed); err != nil {
			return nil, err
		}
	}
	if terms.sameWorkspaces {
		if err := v.visible.Begin(ctx, resumed); err != nil {
			return nil, err
		}
	}
	source, err := v.server.Feed.Watch(ctx, feed.Request(plan))
	if err != nil {
		return nil, err
	}
	// Only now is the database known to have reached the revision.
	if resumed != 0 {
		err = v.checkSameWorkspace(ctx, resumed)
		if err == nil && terms.complete != nil {
			err = v.checkSameAPIs(ctx, resumed)
		}
		if err != nil {
			source.Stop()
			return nil, err
		}
	}
	ctx, stop := context.WithCancel(ctx)
	endOn := func(lapse func(context.Context) error) {
		if err := lapse(ctx); err != nil {
			source.End(err)
		}
	}
	if terms.permit != nil && !terms.permit.Lasting() {
		go endOn(terms.permit.Wait)
	}
	if terms.sameWorkspaces {
		go endOn(v.waitForOtherWorkspaces)
	}
	go v.guard(ctx, source, terms)
	return &watcher{feed: source, stop: stop, present: terms.present}, nil
}

// checkSameWorkspace refuses to resume in a workspace that has taken another's
// path. The client would never be told that the other's objects have gone.
func (v *view) checkSameWorkspace(ctx context.Context, resumed int64) error {
	if !v.scope.Single() || !v.scope.ByPath() {
		return nil
	}
	then, err := v.server.Directory.ResolveAt(ctx, v.scope.Scope, resumed)
	switch {
	case errors.Is(err, directory.ErrUnknownWorkspace):
		return nil
	case err == nil && then.Workspace.Cluster != v.scope.Workspace.Cluster:
		return apierrors.NewResourceExpired("the workspace has been deleted and created again: list again")
	}
	return err
}

// checkSameAPIs refuses to resume a watch of several resources after a change to
// the scope's APIs, which may have taken one away with its deletions.
func (v *view) checkSameAPIs(ctx context.Context, resumed int64) error {
	since, err := v.server.Reader.Catalog(ctx, resumed)
	if err != nil {
		return err
	}
	for _, changed := range since.Clusters {
		workspace, exists := v.server.Directory.Workspace(changed.Cluster)
		// A workspace that has gone may have been anywhere.
		covered := v.scope.Contains(workspace) || !exists && !v.scope.Single()
		if changed.Cluster == "" || covered && v.visible.Workspace(changed.Cluster) {
			return errOtherResources
		}
	}
	return nil
}

// guard ends a watch that the directory says can no longer be right.
func (v *view) guard(ctx context.Context, source *feed.Watcher, terms watchTerms) {
	known := v.server.Directory
	// The scope's workspace may have come from the database, ahead of the directory.
	if _, ok := known.Workspace(v.scope.Workspace.Cluster); !ok && !v.scope.All() {
		_ = known.CatchUp(ctx)
	}
	gone := func() bool {
		if !v.scope.All() {
			now, ok := known.Lookup(v.scope.Name)
			if !ok || now.Cluster != v.scope.Workspace.Cluster || v.scope.Subtree && now.Path != v.scope.Workspace.Path {
				return true
			}
		}
		return terms.served != nil && !terms.served()
	}
	for {
		changed := known.Changed()
		if gone() && wait(ctx, time.After(farewell)) && gone() {
			source.End(nil)
			return
		}
		if terms.complete != nil && !terms.complete() {
			source.End(errOtherResources)
			return
		}
		if !wait(ctx, changed) || terms.complete == nil && !wait(ctx, time.After(recheckDelay)) {
			return
		}
	}
}

// wait reports whether the signal came before ctx ended.
func wait[T any](ctx context.Context, signal <-chan T) bool {
	select {
	case <-signal:
		return true
	case <-ctx.Done():
		return false
	}
}

func (w *watcher) Next(ctx context.Context) ([]kubeapiserver.Event, error) {
	clear(w.events)
	w.events = w.events[:0]
	events, err := w.feed.Next(ctx)
	for i := range events {
		event := &events[i]
		next := kubeapiserver.Event{Type: event.Type, Revision: event.Revision, InitialEventsEnd: event.InitialEnd}
		switch {
		case event.Type == watch.Bookmark:
		case w.present == nil:
			next.Object = event
		default:
			next.Object = presented{event: event, present: w.present}
		}
		w.events = append(w.events, next)
	}
	return w.events, toStatus(err)
}

func (w *watcher) Close() {
	w.stop()
	w.feed.Stop()
}

// presented is a stored object that is sent as another.
type presented struct {
	event   *feed.Event
	present func(*storage.Object) (*storage.Object, error)
}

func (p presented) Encoded(format string, encode func(*storage.Object) ([]byte, error)) ([]byte, error) {
	return p.event.Encoded("presented/"+format, func(stored *storage.Object) ([]byte, error) {
		object, err := p.present(stored)
		if err != nil {
			return nil, err
		}
		return encode(object)
	})
}
