package kubeapiserver

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/kubeapiserver/internal/table"
	"github.com/kcpedia/kcpedia/pkg/scheme"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// maxScopes bounds the scopes kept. Views can differ in any subset of a
// resource's schemas, so the schemas that exist are no bound.
const maxScopes = 4096

// restManager keeps what serving a resource needs, built on first use. Finding
// what is already built takes no lock. Two requests may both build one thing,
// and either result will do, because schemas are immutable.
type restManager struct {
	scopes  sync.Map // scopeKey to *requestScope
	built   atomic.Int64
	columns sync.Map // columnsKey to []table.Column
}

type scopeKey struct {
	resource schema.GroupVersionResource
	schemas  [sha256.Size]byte
}

type columnsKey struct{ schemaID, version string }

// requestScope is one version of a resource under one set of schemas.
type requestScope struct {
	resource schema.GroupVersionResource
	// schemas are those that have the version, oldest first.
	schemas  []*storage.Schema
	kind     schema.GroupVersionKind
	listKind string
	// Both are true where the schemas disagree.
	namespaced, clusterScoped bool
	// typed says that the kind has a Go type, and so a protobuf form.
	typed           bool
	mixed, verbatim bool
	convertor       atomic.Pointer[table.Convertor]
}

// scope returns nil if none of the resource's schemas has the version.
func (m *restManager) scope(gvr schema.GroupVersionResource, resource *Resource) *requestScope {
	ids := make([]byte, 0, 256)
	for _, s := range resource.Schemas {
		ids = append(append(ids, s.ID...), 0)
	}
	key := scopeKey{gvr, sha256.Sum256(ids)}
	if scope, ok := m.scopes.Load(key); ok {
		return scope.(*requestScope)
	}

	scope := newRequestScope(gvr, resource)
	if scope == nil {
		return nil
	}
	if m.built.Add(1)%maxScopes == 0 {
		m.scopes.Clear()
	}
	m.scopes.Store(key, scope)
	return scope
}

func newRequestScope(gvr schema.GroupVersionResource, resource *Resource) *requestScope {
	scope := &requestScope{resource: gvr, mixed: resource.Mixed, verbatim: resource.Verbatim, clusterScoped: resource.Mixed}
	for _, s := range resource.Schemas {
		if slices.Contains(s.Versions, gvr.Version) {
			scope.schemas = append(scope.schemas, s)
			scope.namespaced = scope.namespaced || s.Namespaced
			scope.clusterScoped = scope.clusterScoped || !s.Namespaced
		}
	}
	if len(scope.schemas) == 0 {
		return nil
	}
	oldest := scope.schemas[0]
	scope.kind, scope.listKind = gvr.GroupVersion().WithKind(oldest.Kind), listKind(oldest)
	scope.typed = oldest.Origin == storage.OriginBuiltIn && !resource.Mixed && scheme.Scheme.Recognizes(scope.kind)
	return scope
}

func listKind(s *storage.Schema) string {
	if s.ListKind == "" {
		return s.Kind + "List"
	}
	return s.ListKind
}

// tableConvertor is built apart from its scope because only it needs definitions.
func (m *restManager) tableConvertor(ctx context.Context, scope *requestScope, view View) (*table.Convertor, error) {
	convertor := scope.convertor.Load()
	switch {
	case convertor != nil:
		return convertor, nil
	case scope.mixed:
		convertor = table.Mixed()
	case scope.schemas[0].Origin == storage.OriginBuiltIn:
		convertor = table.BuiltIn(scope.kind)
	default:
		var shared []table.Column
		for i, s := range scope.schemas {
			columns, err := m.schemaColumns(ctx, s, scope.resource.Version, view)
			if err != nil {
				return nil, err
			}
			if i > 0 {
				columns = table.Shared(shared, columns)
			}
			shared = columns
		}
		convertor = table.Custom(scope.resource.GroupResource(), shared)
	}
	scope.convertor.Store(convertor)
	return convertor, nil
}

func (m *restManager) schemaColumns(ctx context.Context, s *storage.Schema, version string, view View) ([]table.Column, error) {
	key := columnsKey{s.ID, version}
	if columns, ok := m.columns.Load(key); ok {
		return columns.([]table.Column), nil
	}
	crd, err := definition(ctx, s, view)
	if isGone(err) {
		return nil, apierrors.NewServiceUnavailable("a schema of " + s.Resource.String() + " has just been replaced: try again")
	} else if err != nil {
		return nil, err
	}
	columns := table.Columns(crd, version)
	m.columns.Store(key, columns)
	return columns, nil
}

func definition(ctx context.Context, s *storage.Schema, view View) ([]byte, error) {
	if len(s.Definition) > 0 {
		return s.Definition, nil
	}
	return view.Definition(ctx, s.ID)
}

func isGone(err error) bool {
	return errors.Is(err, storage.ErrNotFound) || apierrors.IsNotFound(err)
}

func (m *restManager) retain(exists func(schemaID string) bool) {
	for key, scope := range m.scopes.Range {
		if slices.ContainsFunc(scope.(*requestScope).schemas, func(s *storage.Schema) bool { return !exists(s.ID) }) {
			m.scopes.Delete(key)
		}
	}
	for key := range m.columns.Range {
		if !exists(key.(columnsKey).schemaID) {
			m.columns.Delete(key)
		}
	}
}
