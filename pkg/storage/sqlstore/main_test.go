package sqlstore_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func TestMain(m *testing.M) { os.Exit(citus.Run(m)) }

var (
	widgets   = schema.GroupVersionResource{Group: "example.io", Version: "v1", Resource: "widgets"}
	widgetsV2 = schema.GroupVersionResource{Group: "example.io", Version: "v2", Resource: "widgets"}
	gadgets   = schema.GroupVersionResource{Group: "example.io", Version: "v1", Resource: "gadgets"}
)

// fixture is an empty store, with a seeder for the shard "alpha".
type fixture struct {
	*testing.T
	*storagetest.Seeder
	dsn   string
	store *sqlstore.Store
}

func newFixture(t *testing.T, dsn string) *fixture {
	t.Helper()
	store := storagetest.Open(t, dsn)
	return &fixture{T: t, Seeder: storagetest.NewSeeder(t, store, "alpha"), dsn: dsn, store: store}
}

// newDSNs returns a database of each engine, or under "make test-citus" a distributed one.
func newDSNs(t *testing.T) map[string]string {
	t.Helper()
	if citus.Enabled() {
		return map[string]string{"postgres": citus.Database(t)}
	}
	return unmigratedDSNs(t)
}

func unmigratedDSNs(t *testing.T) map[string]string {
	t.Helper()
	return map[string]string{"postgres": postgres.Database(t), "sqlite": "sqlite:" + filepath.Join(t.TempDir(), "a b?#%.db")}
}

// onBothEngines runs one test of the conformance suite.
func onBothEngines(t *testing.T, test func(*fixture)) {
	t.Helper()
	onEach(t, newDSNs, test)
}

func onEach(t *testing.T, databases func(*testing.T) map[string]string, test func(*fixture)) {
	t.Helper()
	t.Parallel()
	for name, dsn := range databases(t) {
		t.Run(name, func(t *testing.T) { test(newFixture(t, dsn)) })
	}
}

func widget(name, spec string) string {
	return fmt.Sprintf(`{"apiVersion":"example.io/v1","kind":"Widget","metadata":{"name":%q,"uid":%[1]q},"spec":%q}`, name, spec)
}

func everything(resources ...schema.GroupVersionResource) (sources []storage.Source) {
	for _, resource := range resources {
		sources = append(sources, storage.Source{Resource: resource})
	}
	return sources
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) fails(want, got error) {
	f.Helper()
	if !errors.Is(got, want) {
		f.Fatalf("got error %v, want %q", got, want)
	}
}

func (f *fixture) wantText(err error, text string) {
	f.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		f.Fatalf("got error %v, want one with %q", err, text)
	}
}

func equal[T any](f testing.TB, what string, got, want T) {
	f.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (f *fixture) head() storage.Head {
	f.Helper()
	head, err := f.store.Head(f.Context())
	f.must(err)
	return head
}

func (f *fixture) tryList(query storage.Query) (objects []*storage.Object, page storage.Page, err error) {
	page, err = f.store.List(f.Context(), query, func(object *storage.Object) error {
		objects = append(objects, object)
		return nil
	})
	return objects, page, err
}

func (f *fixture) list(query storage.Query) ([]*storage.Object, storage.Page) {
	f.Helper()
	objects, page, err := f.tryList(query)
	f.must(err)
	return objects, page
}

// describe gives an object as path/name=spec.
func describe(object *storage.Object) string {
	if object == nil {
		return "-"
	}
	return object.Path + "/" + object.Name + "=" + gjson.GetBytes(object.Body, "spec").String()
}

func describeObjects(objects []*storage.Object) (described []string) {
	for _, object := range objects {
		described = append(described, describe(object))
	}
	return described
}

func (f *fixture) wantWidgets(revision int64, want ...string) {
	f.Helper()
	objects, _ := f.list(storage.Query{Sources: everything(widgets), Revision: revision})
	equal(f, "widgets", describeObjects(objects), want)
}

func (f *fixture) changes(after int64, resources ...schema.GroupVersionResource) (changes []storage.Change) {
	f.Helper()
	for more := true; more; {
		page, err := f.store.Changes(f.Context(), after, resources)
		f.must(err)
		for _, change := range page.Changes {
			if change.Revision <= after || change.New != nil && change.New.Revision != change.Revision {
				f.Fatalf("change %+v does not follow revision %d", change, after)
			}
			after = change.Revision
		}
		changes, after, more = append(changes, page.Changes...), page.Through, page.More
	}
	return changes
}

func describeChanges(changes []storage.Change) (described []string) {
	for _, change := range changes {
		described = append(described, describe(change.Old)+" > "+describe(change.New))
	}
	return described
}

func (f *fixture) wantChanges(after int64, want ...string) {
	f.Helper()
	equal(f, "changes", describeChanges(f.changes(after, widgets)), want)
}

// relist runs a whole list of a part, in which every cluster has the objects.
func (f *fixture) relist(seeder *storagetest.Seeder, part storage.Part, clusters []string, objects ...string) {
	f.Helper()
	f.must(f.store.BeginList(f.Context(), seeder.Lease, part))
	for _, cluster := range clusters {
		batch := storage.Batch{Part: part, Listed: true}
		for _, object := range objects {
			batch.Ops = append(batch.Ops, storage.Op{Content: seeder.Content(cluster, object)})
		}
		f.must(f.store.Apply(f.Context(), seeder.Lease, batch))
	}
	f.must(f.store.EndList(f.Context(), seeder.Lease, part, "listed"))
}

func (f *fixture) statuses() []storage.StreamStatus {
	f.Helper()
	statuses, err := f.store.Statuses(f.Context())
	f.must(err)
	return statuses
}
