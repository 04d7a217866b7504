package apiserver

import (
	"context"
	"net/http"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// serve answers a request for a resource. It returns an error only if it has written nothing.
func (a *authorized) serve(w http.ResponseWriter, r *http.Request) error {
	ctx, served := r.Context(), a.storage
	objects, err := a.open(ctx)
	if err == nil {
		a.warnOfMistakes(objects)
		w = a.turns.apply(ctx, objects, w, a.api.Verb)
	}
	if err == nil && a.api.Subresource != "" {
		served, err = a.openSubresource(ctx, objects)
	}
	if err == nil {
		served.Serve(w, r, a.api, objects, a.backend)
	}
	return err
}

func (a *authorized) open(ctx context.Context) (*reader, error) {
	switch a.api.Resource {
	case v1alpha1.Scopes:
		return a.openScopes(ctx), nil
	case v1alpha1.Counts:
		return a.openCounts(ctx), nil
	case v1alpha1.SyncStatuses:
		return a.openSyncStatuses()
	case v1alpha1.Changes:
		return a.openChanges(ctx)
	case v1alpha1.Relations:
		return a.openRelations(ctx)
	}
	if a.noEvents {
		return openUnmirroredEvents(ctx), nil
	}
	return a.openMirrored(ctx)
}

// openSubresource gets the object at once, and returns the storage of its own
// workspace's schema, which alone says what subresources it has.
func (a *authorized) openSubresource(ctx context.Context, objects *reader) (*kubeapiserver.Storage, error) {
	object, err := objects.get(ctx)
	if err != nil {
		return nil, err
	}
	objects.get = func(context.Context) (*storage.Object, error) { return object, nil }
	if own := a.directory.APIsOf([]string{object.Cluster}).Resource(a.resource()); own != nil && a.permit != nil {
		return a.rest.Storage(a.api, &kubeapiserver.Resource{Schemas: own.Schemas})
	}
	return a.storage, nil
}

// reader implements [kubeapiserver.Reader] with a function for each verb that its
// resource has.
type reader struct {
	presentation kubeapiserver.Presentation
	// rewrite, unless nil, makes what is served of each object.
	rewrite *rewrite
	get     func(context.Context) (*storage.Object, error)
	list    func(context.Context, func(*storage.Object) error) (metav1.ListMeta, error)
	watch   func(context.Context) (*watcher, error)
}

// rewrite turns a stored object into the one that is served.
type rewrite struct {
	// key is equal for two rewrites only if they give the same objects.
	key   string
	apply func(*storage.Object) *storage.Object
}

func (r *reader) Presentation() kubeapiserver.Presentation { return r.presentation }

func (r *reader) Get(ctx context.Context) (*storage.Object, error) {
	object, err := r.get(ctx)
	if err == nil && r.rewrite != nil {
		object = r.rewrite.apply(object)
	}
	return object, toStatus(err)
}

func (r *reader) List(ctx context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
	if send := yield; r.rewrite != nil {
		yield = func(object *storage.Object) error { return send(r.rewrite.apply(object)) }
	}
	meta, err := r.list(ctx, yield)
	return meta, toStatus(err)
}

func (r *reader) Watch(ctx context.Context) (kubeapiserver.Watcher, error) {
	w, err := r.watch(ctx)
	// The reader lasts as long as the watch, which needs nothing that these hold.
	r.get, r.list, r.watch = nil, nil, nil
	switch err = toStatus(err); {
	case apierrors.IsResourceExpired(err):
		return expiredWatcher{err}, nil
	case err != nil:
		return nil, err
	}
	w.rewrite = r.rewrite
	return w, nil
}

func listMeta(page search.Page) metav1.ListMeta {
	return metav1.ListMeta{
		ResourceVersion:    strconv.FormatInt(page.Revision, 10),
		Continue:           page.Continue,
		RemainingItemCount: page.Remaining,
	}
}
