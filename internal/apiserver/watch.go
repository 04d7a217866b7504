package apiserver

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// visibleRecheckInterval is how often a watch asks which workspaces its caller may enter.
const visibleRecheckInterval = time.Second

var errOtherResources = apierrors.NewResourceExpired("the set of resources has changed: list again")

// watchTerms say what must hold for a watch to go on, beside its permit and its
// scope's workspace.
type watchTerms struct {
	// sameWorkspaces says that the caller must be let into the same ones throughout.
	sameWorkspaces bool
	// stillServed says that the request's resource must stay served.
	stillServed bool
	// sameResources says that the request must go on choosing the same resources.
	// A client that has missed one must list again.
	sameResources bool
}

// watcher implements [kubeapiserver.Watcher].
type watcher struct {
	source  *feed.Watcher
	stop    func()
	hold    *access.Hold
	rewrite *rewrite
}

// startWatch has the caller's rights checked again until ctx ends, which it does with the watch.
func (a *authorized) startWatch(ctx context.Context, plan feed.Request, terms watchTerms) (*watcher, error) {
	resumed := plan.Revision
	if plan.InitialEvents {
		resumed = 0
	}
	if a.permit != nil {
		if err := a.permit.BeginWatch(ctx, resumed); err != nil {
			return nil, err
		}
	}
	if terms.sameWorkspaces {
		if err := a.visible.Begin(ctx, resumed); err != nil {
			return nil, err
		}
	}
	a.turns.applyToWatch(ctx, &plan)
	source, err := a.feed.Watch(ctx, plan)
	if err != nil {
		return nil, err
	}
	// Only now is the database known to have reached the revision.
	if resumed != 0 {
		err = a.checkSameWorkspace(ctx, resumed)
		if err == nil && terms.sameResources {
			err = a.checkSameAPIs(ctx, resumed)
		}
		if err != nil {
			source.Stop()
			return nil, err
		}
	}
	// The scope's workspace may have come from the database, ahead of the directory.
	if _, ok := a.directory.Workspace(a.scope.Workspace.Cluster); !ok && !a.scope.All() {
		_ = a.directory.CatchUp(ctx)
	}

	endOn := func(err error) {
		if err != nil {
			source.End(err)
		}
	}
	hold := &access.Hold{}
	if a.permit != nil && a.permit.Recheck != nil {
		go func() { endOn(a.permit.Wait(ctx, hold)) }()
	}
	if terms.sameWorkspaces {
		go func() { endOn(access.Poll(ctx, visibleRecheckInterval, a.recheckVisible)) }()
	}
	guard := &watchGuard{authorized: a, terms: terms, source: source}
	a.guards.add(guard)
	return &watcher{source: source, hold: hold, stop: func() { a.guards.remove(guard) }}, nil
}

// checkSameWorkspace refuses to resume in a workspace that has taken another's
// path. The client would never be told that the other's objects have gone.
func (a *authorized) checkSameWorkspace(ctx context.Context, resumed int64) error {
	if !a.scope.Single() || !a.scope.ByPath() {
		return nil
	}
	then, err := a.directory.ResolveAt(ctx, a.scope.Scope, resumed)
	switch {
	case errors.Is(err, directory.ErrUnknownWorkspace):
		return nil
	case err == nil && then.Workspace.Cluster != a.scope.Workspace.Cluster:
		return apierrors.NewResourceExpired("the workspace has been deleted and created again: list again")
	}
	return err
}

// checkSameAPIs refuses to resume a watch of several resources after a change to
// the scope's APIs, which may have taken one away with its deletions.
func (a *authorized) checkSameAPIs(ctx context.Context, resumed int64) error {
	since, err := a.reader.Catalog(ctx, resumed)
	if err != nil {
		return err
	}
	for _, changed := range since.Clusters {
		workspace, exists := a.directory.Workspace(changed.Cluster)
		// A workspace that has gone may have been anywhere.
		covered := a.scope.Contains(workspace) || !exists && !a.scope.Single()
		if changed.Cluster == "" || covered && a.visible.Workspace(changed.Cluster) {
			return errOtherResources
		}
	}
	return nil
}

func (w *watcher) Next(ctx context.Context) ([]kubeapiserver.Event, error) {
	events, err := w.source.Next(ctx)
	if len(events) > 0 {
		if err := w.hold.Await(ctx); err != nil {
			return nil, err
		}
	}
	for i := range events {
		if event := &events[i]; w.rewrite != nil && event.Object != nil {
			event.Object = rewritten{event.Object, w.rewrite}
		}
	}
	return events, toStatus(err)
}

func (w *watcher) Close() {
	w.stop()
	w.source.Stop()
}

// expiredWatcher sends a 410 as an ERROR event, as Kubernetes does. client-go's
// RetryWatcher takes it as the response's status for a reason to try again, forever.
type expiredWatcher struct{ err error }

func (w expiredWatcher) Next(context.Context) ([]kubeapiserver.Event, error) { return nil, w.err }
func (expiredWatcher) Close()                                                {}

// rewritten is a stored object that is sent as another.
type rewritten struct {
	stored kubeapiserver.SharedObject
	*rewrite
}

func (r rewritten) Encoded(format string, encode func(*storage.Object) ([]byte, error)) ([]byte, error) {
	return r.stored.Encoded(r.key+format, func(stored *storage.Object) ([]byte, error) { return encode(r.apply(stored)) })
}
