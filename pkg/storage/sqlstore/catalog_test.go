package sqlstore_test

import (
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func widgetSchema(id string, versions ...string) *storage.Schema {
	return &storage.Schema{
		ID: id, Origin: storage.OriginBound, Resource: widgets.GroupResource(), Versions: versions,
		Kind: "Widget", ListKind: "WidgetList", Singular: "widget", ShortNames: []string{"wd"}, Namespaced: true,
	}
}

func (f *fixture) catalog(after int64) storage.Catalog {
	f.Helper()
	catalog, err := f.store.Catalog(f.Context(), after)
	f.must(err)
	return catalog
}

func TestTheCatalogGivesWhatChanged(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		api := storage.API{Schema: widgetSchema("one", "v1"), Created: time.Unix(1700000000, 0), Identity: "id", Export: storage.ExportRef{Workspace: "p", Name: "e"}}
		defined := api
		defined.Schema = widgetSchema("one", "v1")
		defined.Schema.Definition = []byte(`{"spec":{}}`)
		api.Schema.Virtual, defined.Schema.Virtual = true, true
		f.SetAPIs("c", defined)
		first := f.catalog(0)
		equal(f, "catalog", first.Clusters, []storage.ClusterAPIs{{Shard: "alpha", Cluster: "c", APIs: []storage.API{api}}})
		definition, err := f.store.Definition(f.Context(), "one")
		f.must(err)
		equal(f, "definition", definition, defined.Schema.Definition)

		f.SetAPIs("c", defined)
		equal(f, "revision after the same APIs", f.head().Revision, first.Revision)
		f.SetAPIs("", defined)
		second := f.catalog(first.Revision)
		equal(f, "changes", second.Clusters, []storage.ClusterAPIs{{Shard: "alpha", APIs: []storage.API{api}}})
		equal(f, "revision of the catalog", f.head().Catalog, second.Revision)
		f.SetAPIs("c")
		equal(f, "changes", f.catalog(second.Revision).Clusters, []storage.ClusterAPIs{{Shard: "alpha", Cluster: "c"}})

		f.SetAPIs("")
		f.must(f.store.Trim(f.Context(), 0))
		_, err = f.store.Definition(f.Context(), "one")
		f.fails(storage.ErrNotFound, err)
		_, err = f.store.Catalog(f.Context(), second.Revision)
		f.fails(storage.ErrExpired, err)
	})
}

func TestObjectsTakeTheirExportAndPreferenceFromTheirClustersBinding(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.Identity = "id"
		for _, cluster := range []string{"new", "rebound", "stuck"} {
			f.Put(widgets, cluster, widget("a", "v1"))
		}
		f.Put(widgetsV2, "new", widget("a", "v2"))
		export := storage.ExportRef{Workspace: "p", Name: "e"}
		f.SetAPIs("new", storage.API{Schema: widgetSchema("two", "v2", "v1"), Identity: "id", Export: export})
		f.SetAPIs("stuck", storage.API{Schema: widgetSchema("one", "v1"), Identity: "id", Export: export})
		f.SetAPIs("rebound", storage.API{Schema: widgetSchema("one", "v1"), Identity: "another", Export: export})

		// A binding's objects may be deleted after it, and keep their export until then.
		f.SetAPIs("stuck")
		f.Put(widgets, "stuck", widget("a", "last"))

		filter := storage.Filter{PreferredOnly: true, Exports: []storage.ExportTerm{{Name: "e", Workspaces: []string{"p"}}}}
		objects, _ := f.list(storage.Query{Sources: []storage.Source{{Resource: widgets, Filter: filter}, {Resource: widgetsV2, Filter: filter}}})
		equal(f, "the export's objects", describeObjects(objects), []string{"new/a=v2", "stuck/a=last"})
	})
}

func TestAnExportsIdentitySelectsItsObjectsAlsoAfterTheirShardHasGone(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		beta := storagetest.NewSeeder(f, f.store, "beta")
		var snapshot int64
		for _, identity := range []string{"old", "new"} {
			for _, shard := range []*storagetest.Seeder{f.Seeder, beta} {
				cluster := shard.Lease.Name + "-" + identity
				shard.Identity = identity
				shard.SetAPIs(cluster, storage.API{Schema: widgetSchema("one", "v1"), Identity: identity, Export: storage.ExportRef{Workspace: "p", Name: "e"}})
				snapshot = shard.Put(widgets, cluster, widget("a", "1"))
			}
		}
		f.must(f.store.RemoveShard(f.Context(), beta.Lease))
		clusters := func(revision int64, identity string) (found []string) {
			filter := storage.Filter{Exports: []storage.ExportTerm{{Name: "e", Identity: identity}}}
			objects, _ := f.list(storage.Query{Sources: []storage.Source{{Resource: widgets, Filter: filter}}, Revision: revision})
			for _, object := range objects {
				found = append(found, object.Cluster)
			}
			return found
		}
		equal(f, "now", clusters(0, "new"), []string{"alpha-new"})
		equal(f, "before", clusters(snapshot, "old"), []string{"alpha-old", "beta-old"})
		equal(f, "of any identity", clusters(0, ""), []string{"alpha-new", "alpha-old"})
		equal(f, "of another", clusters(snapshot, "other"), nil)
	})
}
