package apiserver

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Open implements [kubeapiserver.View].
func (v *view) Open(ctx context.Context, request kubeapiserver.Request) (kubeapiserver.Reader, error) {
	reader, err := v.open(ctx, request)
	if err != nil {
		return nil, toStatus(err)
	}
	return reader, nil
}

func (v *view) open(ctx context.Context, request kubeapiserver.Request) (*reader, error) {
	switch {
	case v.refusal != nil:
		return nil, v.refusal
	case v.badQuery != nil:
		return nil, v.badQuery
	case !v.authorizedAs(request):
		return nil, badRequest("the URL is ambiguous: give the verb, the namespace and the name once each")
	}
	if v.noEvents {
		return openUnmirroredEvents(ctx), nil
	}
	switch request.Resource {
	case v1alpha1.Scopes:
		return v.openScopes(ctx, request)
	case v1alpha1.Objects:
		return v.openObjects(ctx)
	case v1alpha1.Counts:
		return v.openCounts(ctx)
	case v1alpha1.SyncStatuses:
		return v.openSyncStatuses(ctx, request)
	case v1alpha1.Changes:
		return v.openChanges(ctx, request)
	}
	return v.openResource(ctx, request), nil
}

// authorizedAs reports whether the request that is about to be served is the one
// that the policy was asked about. Three parsers have read the URL by now.
func (v *view) authorizedAs(request kubeapiserver.Request) bool {
	target, _ := v.target()
	if request.Verb != v.request.Verb || request.Resource.GroupResource() != v.request.Resource ||
		request.Namespace != target.Namespace || request.Verb == verbGet && request.Name != target.Name {
		return false
	}
	if v.search == nil || v.request.Name == "" || !v.published() || request.Resource.Group == v1alpha1.GroupVersion.Group {
		return true
	}
	name, only := v.search.OnlyName()
	return only && strings.HasSuffix(v.request.Name, name)
}

// reader implements [kubeapiserver.Reader] with a function for each verb that its
// resource has.
type reader struct {
	presentation kubeapiserver.Presentation
	get          func(context.Context) (*storage.Object, error)
	list         func(context.Context, func(*storage.Object) error) (metav1.ListMeta, error)
	watch        func(context.Context) (kubeapiserver.Watcher, error)
}

func (r *reader) Presentation() kubeapiserver.Presentation { return r.presentation }

func (r *reader) Get(ctx context.Context) (*storage.Object, error) {
	object, err := r.get(ctx)
	return object, toStatus(err)
}

func (r *reader) List(ctx context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
	meta, err := r.list(ctx, yield)
	return meta, toStatus(err)
}

func (r *reader) Watch(ctx context.Context) (kubeapiserver.Watcher, error) {
	watcher, err := r.watch(ctx)
	return watcher, toStatus(err)
}
