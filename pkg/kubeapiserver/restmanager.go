package kubeapiserver

import (
	"crypto/sha256"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// maxStorages bounds the storages kept. Views can differ in any subset of a
// resource's schemas, so the schemas that exist are no bound.
const maxStorages = 4096

// RESTManager builds k8s.io/apiserver's request scope and storage for each
// version of a resource, on first use, and keeps them while its schemas exist.
//
// It is safe for concurrent use, and finding what is already built takes no lock.
// Two requests may both build one thing. Either result will do, because schemas
// are immutable.
type RESTManager struct {
	writeTimeout time.Duration
	storages     sync.Map // storageKey to *Storage
	built        atomic.Int64
	versions     sync.Map // versionKey to *versionSpec
	rows         rowCache
}

type storageKey struct {
	resource schema.GroupVersionResource
	schemas  [sha256.Size]byte
}

// NewRESTManager returns a manager that has built nothing yet.
func NewRESTManager(options Options) *RESTManager {
	if options.WriteTimeout <= 0 {
		options.WriteTimeout = 30 * time.Second
	}
	return &RESTManager{writeTimeout: options.WriteTimeout}
}

// Storage returns the storage that serves a request. The error is a 404 if the
// resource is nil or does not have the request's version or scope, and a 405 if
// it does not have the verb.
func (m *RESTManager) Storage(request Request, resource *Resource) (*Storage, error) {
	if resource == nil {
		return nil, errNoSuchPath
	}
	s := m.storage(request.Resource, resource)
	switch {
	case s == nil,
		request.Namespace != "" && !s.namespaced,
		request.Namespace == "" && request.Name != "" && !s.clusterScoped:
		return nil, errNoSuchPath
	case !slices.Contains(resource.verbs(), request.Verb):
		return nil, apierrors.NewMethodNotSupported(request.Resource.GroupResource(), request.Verb)
	}
	return s, nil
}

// storage returns nil if none of the resource's schemas has the version.
func (m *RESTManager) storage(gvr schema.GroupVersionResource, resource *Resource) *Storage {
	ids := make([]byte, 0, 256)
	for _, s := range resource.Schemas {
		ids = append(append(ids, s.ID...), 0)
	}
	key := storageKey{gvr, sha256.Sum256(ids)}
	if built, ok := m.storages.Load(key); ok {
		return built.(*Storage)
	}

	schemas := slices.DeleteFunc(slices.Clone(resource.Schemas), func(s *storage.Schema) bool { return !slices.Contains(s.Versions, gvr.Version) })
	if len(schemas) == 0 {
		return nil
	}
	s := m.newStorage(gvr, gvr.GroupVersion().WithKind(schemas[0].Kind), Resource{Schemas: schemas, Mixed: resource.Mixed, Verbatim: resource.Verbatim})
	if m.built.Add(1)%maxStorages == 0 {
		m.storages.Clear()
	}
	m.storages.Store(key, s)
	return s
}

// Retain drops all that was built from schemas for which exists returns false.
// Requests in flight are not affected.
func (m *RESTManager) Retain(exists func(schemaID string) bool) {
	for key, built := range m.storages.Range {
		if slices.ContainsFunc(built.(*Storage).resource.Schemas, func(s *storage.Schema) bool { return !exists(s.ID) }) {
			m.storages.Delete(key)
		}
	}
	for key := range m.versions.Range {
		if !exists(key.(versionKey).schemaID) {
			m.versions.Delete(key)
		}
	}
}

func (m *RESTManager) newResponse(w http.ResponseWriter, r *http.Request) *response {
	return &response{client: client{ResponseWriter: w, timeout: m.writeTimeout}, request: r}
}
