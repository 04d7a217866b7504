// Package storagetest fills stores for tests.
package storagetest

import (
	"path/filepath"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
)

// NewSQLite returns an empty, migrated store that lasts as long as the test.
func NewSQLite(t testing.TB) *sqlstore.Store {
	t.Helper()
	return Open(t, "sqlite:"+filepath.Join(t.TempDir(), "kcpedia.db"))
}

// Open returns a migrated store that is closed when the test ends.
func Open(t testing.TB, dsn string) *sqlstore.Store {
	t.Helper()
	store, err := sqlstore.Open(dsn, sqlstore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := store.Migrate(t.Context()); err != nil {
		t.Fatal(err)
	}
	return store
}

// Seeder writes as one shard's syncer would, and fails the test on any error.
type Seeder struct {
	Lease storage.Lease
	// Identity is that of the streams written to.
	Identity string

	t     testing.TB
	store storage.Store
}

// NewSeeder takes a shard's lease for an hour.
func NewSeeder(t testing.TB, store storage.Store, shard string) *Seeder {
	t.Helper()
	s := &Seeder{t: t, store: store}
	var err error
	s.Lease, err = store.Acquire(t.Context(), shard, "seeder", time.Hour)
	s.check(err)
	return s
}

func (s *Seeder) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Open opens the shard's stream of a resource, as the preferred version.
func (s *Seeder) Open(resource schema.GroupVersionResource) storage.Part {
	s.t.Helper()
	stream := storage.Stream{Shard: s.Lease.Name, Resource: resource, Identity: s.Identity}
	_, err := s.store.Open(s.t.Context(), s.Lease, stream, true)
	s.check(err)
	return storage.Part{Stream: stream}
}

// Content prepares an object, given as JSON, as if the shard had sent it from a cluster.
func (s *Seeder) Content(cluster, object string) *storage.Content {
	s.t.Helper()
	content, err := storage.NewContent([]byte(object), storage.ContentSource{Shard: s.Lease.Name, Cluster: cluster})
	s.check(err)
	return content
}

// Apply commits one batch and returns the newest revision.
func (s *Seeder) Apply(resource schema.GroupVersionResource, ops ...storage.Op) int64 {
	s.t.Helper()
	s.check(s.store.Apply(s.t.Context(), s.Lease, storage.Batch{Part: s.Open(resource), Ops: ops}))
	head, err := s.store.Head(s.t.Context())
	s.check(err)
	return head.Revision
}

// Put stores objects, given as JSON, in one batch and returns the newest revision.
func (s *Seeder) Put(resource schema.GroupVersionResource, cluster string, objects ...string) int64 {
	s.t.Helper()
	ops := make([]storage.Op, len(objects))
	for i, object := range objects {
		ops[i].Content = s.Content(cluster, object)
	}
	return s.Apply(resource, ops...)
}

// Delete deletes one object and returns the newest revision.
func (s *Seeder) Delete(resource schema.GroupVersionResource, cluster, namespace, name string) int64 {
	s.t.Helper()
	return s.Apply(resource, storage.Op{Content: &storage.Content{Cluster: cluster, Namespace: namespace, Name: name}, Delete: true})
}

// Workspaces is the resource that [Seeder.Link] writes to.
var Workspaces = schema.GroupVersionResource{Group: "tenancy.kcp.io", Version: "v1alpha1", Resource: "workspaces"}

// Link stores the Workspace that makes a cluster the child of another, and
// returns the newest revision.
func (s *Seeder) Link(parent, name, cluster string) int64 {
	s.t.Helper()
	content := s.Content(parent, `{"apiVersion":"tenancy.kcp.io/v1alpha1","kind":"Workspace","metadata":{"name":"`+name+
		`","uid":"workspace-`+cluster+`"},"spec":{"cluster":"`+cluster+`"}}`)
	content.Child = cluster
	return s.Apply(Workspaces, storage.Op{Content: content})
}

// SetAPIs replaces a cluster's APIs.
func (s *Seeder) SetAPIs(cluster string, apis ...storage.API) {
	s.t.Helper()
	s.check(s.store.SetAPIs(s.t.Context(), s.Lease, []storage.ClusterAPIs{{Cluster: cluster, APIs: apis}}))
}
