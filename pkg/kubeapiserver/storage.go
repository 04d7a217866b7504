package kubeapiserver

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/handlers"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/kcpedia/kcpedia/pkg/scheme"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Storage is the rest.Storage of one version of a resource under one set of
// schemas. Its objects are typed for a built-in kind, and otherwise unstructured.
//
// All callers share it, so it holds no objects. Each call reads them from the
// [Reader] in its context, which already knows the name and the options that are
// asked for: see [WithReader].
type Storage struct {
	manager *RESTManager
	scope   handlers.RequestScope
	// resource has only the schemas with this version.
	resource Resource
	// Both are true where the schemas disagree.
	namespaced, clusterScoped bool
	// typed says that the kind has a Go type, and so a protobuf form.
	typed bool
	// details is nil until the schemas' definitions have been read.
	details atomic.Pointer[details]
}

var _ interface {
	rest.Storage
	rest.Getter
	rest.Lister
	rest.Watcher
} = (*Storage)(nil)

func (m *RESTManager) newStorage(gvr schema.GroupVersionResource, kind schema.GroupVersionKind, resource Resource) *Storage {
	s := &Storage{manager: m, resource: resource, clusterScoped: resource.Mixed}
	for _, served := range resource.Schemas {
		s.namespaced = s.namespaced || served.Namespaced
		s.clusterScoped = s.clusterScoped || !served.Namespaced
	}
	// A Go type would drop the fields of a workspace's namesake of a plain cluster's built-in.
	custom := slices.ContainsFunc(resource.Schemas, func(served *storage.Schema) bool { return served.Origin != storage.OriginBuiltIn })
	s.typed = !custom && !resource.Mixed && scheme.Scheme.Recognizes(kind)
	s.scope = handlers.RequestScope{
		Namer:            handlers.ContextBasedNaming{Namer: meta.NewAccessor(), ClusterScoped: !s.namespaced},
		Serializer:       storedVersionSerializer{scheme.Codecs},
		Convertor:        storedVersionConvertor{scheme.Scheme},
		TableConvertor:   s,
		Resource:         gvr,
		Kind:             kind,
		MetaGroupVersion: metav1.SchemeGroupVersion,
		StandardSerializers: slices.DeleteFunc(slices.Clone(scheme.Codecs.SupportedMediaTypes()), func(info runtime.SerializerInfo) bool {
			return info.MediaType == mediaProtobuf && !s.typed
		}),
	}
	return s
}

func (s *Storage) builtIn() bool { return s.resource.Schemas[0].Origin == storage.OriginBuiltIn }

func (s *Storage) listKind() schema.GroupVersionKind {
	return s.scope.Kind.GroupVersion().WithKind(listKind(s.resource.Schemas[0]))
}

// RequestScope returns what Kubernetes's handlers need beside the storage. Do not change it.
func (s *Storage) RequestScope() *handlers.RequestScope { return &s.scope }

type exchangeKey struct{}

// exchange is what one request gives to a [Storage].
type exchange struct {
	reader      Reader
	definitions Definitions
	// format is zero unless [Storage.Serve] has negotiated one.
	format format
	// timeout, unless 0, ends a watch before its context does.
	timeout time.Duration
	// flushing is the client of a watch, if the handler will flush it.
	flushing *runWriter
}

// WithReader returns a context in which a [Storage] serves one request from reader.
func WithReader(ctx context.Context, reader Reader, definitions Definitions) context.Context {
	return context.WithValue(ctx, exchangeKey{}, &exchange{reader: reader, definitions: definitions})
}

var errNoReader = errors.New("the context has no reader: use WithReader")

func (s *Storage) newEncoder(ctx context.Context) (*encoder, error) {
	x, ok := ctx.Value(exchangeKey{}).(*exchange)
	if !ok {
		return nil, errNoReader
	}
	return s.encoderFor(x), nil
}

func (s *Storage) encoderFor(x *exchange) *encoder {
	return &encoder{exchange: x, Presentation: x.reader.Presentation(), storage: s}
}

// New implements rest.Storage.
func (s *Storage) New() runtime.Object {
	return s.newOfKind(s.scope.Kind, &unstructured.Unstructured{})
}

// NewList implements rest.Lister.
func (s *Storage) NewList() runtime.Object {
	return s.newOfKind(s.listKind(), &unstructured.UnstructuredList{})
}

func (s *Storage) newOfKind(kind schema.GroupVersionKind, object runtime.Object) runtime.Object {
	if typed, err := scheme.Scheme.New(kind); s.typed && err == nil {
		object = typed
	}
	object.GetObjectKind().SetGroupVersionKind(kind)
	return object
}

// Destroy implements rest.Storage. There is nothing to release.
func (s *Storage) Destroy() {}

// Get implements rest.Getter.
func (s *Storage) Get(ctx context.Context, _ string, _ *metav1.GetOptions) (_ runtime.Object, err error) {
	defer func() { err = statusError(ctx, err) }()
	e, err := s.newEncoder(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := e.reader.Get(ctx)
	if err != nil {
		return nil, err
	}
	return e.decodeStored(stored)
}

// List implements rest.Lister. It holds the whole list in memory, which
// [Storage.Serve] avoids by writing lists itself.
func (s *Storage) List(ctx context.Context, _ *internalversion.ListOptions) (_ runtime.Object, err error) {
	defer func() { err = statusError(ctx, err) }()
	e, err := s.newEncoder(ctx)
	if err != nil {
		return nil, err
	}
	var items []runtime.Object
	page, err := e.reader.List(ctx, func(stored *storage.Object) error {
		item, err := e.decodeStored(stored)
		items = append(items, item)
		return err
	})
	if err != nil {
		return nil, err
	}
	list := s.NewList()
	metadata := list.(metav1.ListInterface)
	metadata.SetResourceVersion(page.ResourceVersion)
	metadata.SetContinue(page.Continue)
	metadata.SetRemainingItemCount(page.RemainingItemCount)
	return list, meta.SetList(list, items)
}
