//go:build citus

package sqlstore_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/postgres"
)

// fillEveryView leaves rows in every table and view.
func (i *installation) fillEveryView() {
	i.fillForRelease()
	i.fill(generator{rand.New(rand.NewPCG(5, 5))})
	v := views{fixture: i.fixture}
	v.Identity = ""
	v.growTree()
	v.putKCP(kcp.APIExports.WithVersion("v1alpha1"), "provider", "e", `"spec":{"latestResourceSchemas":["v2.widgets.example.io"]}`)
	v.putKCP(viewedSlices, "org", "s", `"spec":{"export":{"path":"root:acme:apis","name":"e"}}`)
	v.putKCP(viewedBindings, "org", "b", `"spec":{"reference":{"export":{"path":"root:acme:apis","name":"e"}}},
		"status":{"conditions":[{"type":"Ready","status":"False"}],"boundResources":[{"group":"example.io","resource":"widgets"}],"exportPermissionClaims":[{}]}`)
}

// sortedRows returns the rows of each relation.
func (v views) sortedRows(relations []string) map[string][]string {
	v.Helper()
	all := map[string][]string{}
	for _, relation := range relations {
		all[relation] = slices.Sorted(slices.Values(v.rows("SELECT * FROM " + relation)))
	}
	return all
}

func TestDistributingKeepsEveryRowAndEveryAnswer(t *testing.T) {
	t.Parallel()
	i := newInstallation(t, citus.Shared(t))
	i.migrate()
	i.grant()
	start := i.head().Revision
	i.fillEveryView()
	moment := i.admin.rows("SELECT quote_literal(clock_timestamp())")[0]
	i.Delete(widgets, "c", "", "kept")
	i.must(i.store.IndexFields(t.Context()))
	i.admin.want("CREATE VIEW public.report AS SELECT resource, count(*) FROM kcpedia.objects GROUP BY 1")

	analyst, reader := i.connect(i.dsnOf(i.analyst)), i.newReader()
	// sync_status changes with the time.
	viewed := append(slices.DeleteFunc(analyst.viewNames(), func(name string) bool { return name == "sync_status" }),
		"objects_at("+moment+")", "revision_at("+moment+")", "resource_at("+moment+", 'example.io', 'widgets')", "resource_revision_at("+moment+", 'example.io', 'widgets')")
	stored := append(i.admin.rows(`SELECT 'kcpedia_store.' || tablename FROM pg_tables
		WHERE schemaname = 'kcpedia_store' AND tablename NOT IN ('state', 'summaries', 'summarized', 'label_counts', 'label_changes')`), "public.report")
	wantViews, wantTables, wantContents := analyst.sortedRows(viewed), i.admin.sortedRows(stored), string(reader.contents(start, 0))
	for name, rows := range wantViews {
		if len(rows) == 0 {
			t.Errorf("%s is empty", name)
		}
	}

	i.join()
	i.must(i.distribute())
	equal(t, "the tables", i.admin.sortedRows(stored), wantTables)
	equal(t, "the views", analyst.sortedRows(viewed), wantViews)
	equal(t, "what the apiserver reads", string(reader.contents(start, 0)), wantContents)
	i.admin.want("SELECT pg_relation_size('kcpedia_store.objects') + pg_relation_size('kcpedia_store.bodies') + pg_relation_size('kcpedia_store.history')", "0")
	i.fails(sqlstore.ErrAlreadyDistributed, i.distribute())

	i.grant()
	analyst.want("SET default_transaction_read_only = off")
	analyst.wantNoTableRights("INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER")
	analyst.refuses("permission denied", "TABLE kcpedia_store.leases")
}

func TestDistributingUnderLoad(t *testing.T) {
	t.Parallel()
	i := newInstallation(t, citus.Shared(t))
	i.migrate()
	i.grant()
	l := i.startLoad()
	i.join()
	i.must(i.distribute())
	l.awaitProgress()
	l.stop()
	equal(t, "widgets on the workers", i.rowsOn(i.cluster.Workers[0], "objects", "true")+i.rowsOn(i.cluster.Workers[1], "objects", "true"), 2*loadWriters*loadClusters)
}

func TestDistributeSaysWhatIsMissingAndChangesNothing(t *testing.T) {
	t.Parallel()
	cluster := citus.New(t, postgres.Options{})
	i := newInstallation(t, cluster)
	refuses := func(dsn, words string) {
		t.Helper()
		i.wantText(i.reader(dsn, sqlstore.Options{}).store.Distribute(t.Context(), sqlstore.DistributeOptions{Shards: 2}), words)
	}
	refuses(i.dsn, "has no kcpedia tables yet")
	i.admin.want("SELECT to_regnamespace('kcpedia_store')", "-")
	i.migrate()
	i.Put(widgets, "c", widget("a", "1"))
	i.admin.want("CREATE ROLE " + i.apiserver + " LOGIN")
	i.setPassword(i.apiserver)
	refuses(i.dsnOf(i.apiserver), "denies this user a privilege")
	i.grant()
	refuses(i.dsnOf(i.apiserver), "belongs to the role "+i.syncer)
	refuses(i.dsn, "run CREATE EXTENSION citus")
	i.must(cluster.OnEachNode(t.Context(), i.database, "CREATE EXTENSION citus"))
	refuses(i.dsn, "has no workers")
	i.admin.rows("SELECT citus_set_coordinator_host('127.0.0.1', $1)", cluster.Coordinator.Port)
	refuses(i.dsn, "has no workers")
	worker := cluster.Workers[0]
	i.admin.rows("SELECT citus_add_node('127.0.0.1', $1)", worker.Port)
	i.must(worker.Stop())
	refuses(i.dsn, fmt.Sprint("cannot use its worker 127.0.0.1:", worker.Port))
	i.must(worker.Start(t.Context()))

	// Citus refuses this only after it has copied the other tables.
	i.admin.want("CREATE UNIQUE INDEX obstacle ON kcpedia_store.superseded_copies (rev)")
	i.admin.want("CREATE TABLE public.notes (rev bigint REFERENCES kcpedia_store.superseded_copies (rev))")
	refuses(i.dsn, "tables.sql")
	i.admin.want("SELECT distributed, (SELECT count(*) FROM pg_dist_partition) FROM kcpedia_store.state", "f|0")
	i.Put(widgets, "c", widget("b", "1"))
	i.admin.want("DROP TABLE public.notes")

	i.must(i.distribute())
	i.wantWidgets(0, "c/a=1", "c/b=1")
	_, err := i.newReader().store.Get(t.Context(), storage.Key{Resource: widgets, Cluster: "c", Name: "a"})
	i.must(err)
}
