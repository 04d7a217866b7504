package sqlstore_test

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func (f *fixture) databaseName() string {
	dsn, err := url.Parse(f.dsn)
	f.must(err)
	return dsn.Path[1:]
}

// releasedDatabase returns a fixture with no store, on a database that v0.1.0 wrote.
func releasedDatabase(t *testing.T) *fixture {
	f := &fixture{T: t, dsn: postgres.Database(t)}
	f.loadRelease("v0.1.0", f.dsn)
	return f
}

// writeEveryTable updates or deletes in each table.
func (f *fixture) writeEveryTable() {
	f.fillForRelease()
	f.createWorkspace("root", "gone", 1, "gone")
	f.Delete(storagetest.Workspaces, "root", "", "gone")
	f.Delete(viewedClusters, "gone", "", "cluster")
	f.Delete(widgets, "gone", "", "gone")
	f.must(f.store.RemoveShard(f.Context(), storagetest.NewSeeder(f, f.store, "beta").Lease))
	f.must(f.store.Trim(f.Context(), 0))
}

func TestAPublicationOfAllTablesStopsNoMigration(t *testing.T) {
	t.Parallel()
	for _, f := range []*fixture{{T: t, dsn: postgres.Database(t)}, releasedDatabase(t)} {
		v := views{f, f.sql("CREATE PUBLICATION everything FOR ALL TABLES")}
		storagetest.Open(t, f.dsn)
		v.want(`SELECT relname FROM pg_class c WHERE relnamespace = 'kcpedia_store'::regnamespace AND relkind = 'r'
			AND relreplident <> 'f' AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)`)
	}
}

func TestTheMirrorMovesToAnotherServerByLogicalReplication(t *testing.T) {
	t.Parallel()
	old := newFixture(t, postgres.New(t, postgres.Options{Settings: map[string]string{"wal_level": "logical"}}).Database(t))
	next := &fixture{T: t, dsn: postgres.New(t, postgres.Options{Settings: map[string]string{"wal_retrieve_retry_interval": "100ms"}}).Database(t)}
	schema := filepath.Join(t.TempDir(), "schema.sql")
	old.must(os.WriteFile(schema, old.postgresProgram("pg_dump", "--schema-only", old.dsn), 0o600))
	next.postgresProgram("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file="+schema, next.dsn)
	old.sql("CREATE PUBLICATION everything FOR ALL TABLES")
	target := views{next, next.sql("CREATE SUBSCRIPTION mirror CONNECTION '" + old.dsn + "' PUBLICATION everything")}
	next.eventually("the first copy", func() bool {
		return len(target.rows("SELECT 1 FROM pg_subscription_rel WHERE srsubstate NOT IN ('s', 'r')")) == 0
	})

	old.writeEveryTable()
	last := old.Put(widgets, "c", widget("last", "1"))
	reader := next.reader(next.dsn, sqlstore.Options{})
	next.eventually("the last change", func() bool { return reader.head().Revision == last })
	next.sql("DROP SUBSCRIPTION mirror")

	moved := newFixture(t, next.dsn)
	moved.Delete(widgets, "c", "", "last")
	moved.wantChanges(last-1, "- > root:acme/last=1", "root:acme/last=1 > -")
	// This is how the next migration is recorded.
	moved.sql("INSERT INTO kcpedia_store.migrations (version_id, is_applied) VALUES (1000, true)")
}

// outlastsTimeouts runs work twice at once, while a lock makes it wait for longer than the database's timeouts.
func (f *fixture) outlastsTimeouts(lock string, work func(context.Context, *sqlstore.Store) error) {
	gate, observer := f.sql("BEGIN; "+lock), views{f, f.sql("")}
	f.sql("ALTER DATABASE " + f.databaseName() + " SET statement_timeout = '3s'; ALTER DATABASE " + f.databaseName() + " SET lock_timeout = '3s'")
	const workers = 2
	results := make(chan error, workers)
	for range workers {
		store := f.reader(f.dsn, sqlstore.Options{}).store
		go func() { results <- work(f.Context(), store) }()
	}
	f.eventually("a long wait", func() bool {
		return len(results) == workers || len(observer.rows(`SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
			AND wait_event IN ('relation', 'virtualxid') AND query_start < now() - interval '3.5 seconds'`)) > 0
	})
	f.must(gate.Close(f.Context()))
	for range workers {
		f.must(<-results)
	}
}

func TestMigrationsOutlastTheDatabasesTimeouts(t *testing.T) {
	t.Parallel()
	releasedDatabase(t).outlastsTimeouts("LOCK kcpedia_store.paths IN ACCESS SHARE MODE",
		func(ctx context.Context, store *sqlstore.Store) error { return store.Migrate(ctx) })
}

func TestTheFieldIndexOutlastsTheDatabasesTimeouts(t *testing.T) {
	f := onPostgres(t)
	f.outlastsTimeouts("LOCK kcpedia_store.bodies IN ROW EXCLUSIVE MODE", func(ctx context.Context, store *sqlstore.Store) error { return store.IndexFields(ctx) })
	views{f, f.sql("")}.want("SELECT indisvalid FROM pg_index WHERE indexrelid = 'kcpedia_store.bodies_by_field'::regclass", "t")
}

// behindPooler returns a fixture that goes through PgBouncer, and one with no store that does not.
func behindPooler(t *testing.T, options postgres.Options) (pooled, direct *fixture, cluster *postgres.Cluster) {
	cluster = postgres.New(t, options)
	direct = &fixture{T: t, dsn: cluster.Database(t)}
	bouncer, err := cluster.StartPgBouncer(t.Context())
	direct.must(err)
	t.Cleanup(func() { _ = bouncer.Close() })
	return newFixture(t, bouncer.Redirect(direct.dsn)), direct, cluster
}

func TestThroughAPoolerTheFieldIndexLeavesNoSettingAndExplainsATimeout(t *testing.T) {
	t.Parallel()
	f, direct, _ := behindPooler(t, postgres.Options{Settings: map[string]string{"statement_timeout": "5s"}})
	gate := direct.sql("BEGIN; LOCK kcpedia_store.bodies IN ROW EXCLUSIVE MODE")
	err := f.store.IndexFields(t.Context())
	f.fails(storage.ErrTimeout, err)
	f.wantText(err, "connect one syncer to Postgres directly")
	f.must(gate.Close(t.Context()))
	f.must(f.store.IndexFields(t.Context()))
	// The pooler uses its sessions in turn.
	for range 10 {
		equal(t, "the timeout", string(f.postgresProgram("psql", "-XAt", "--command=SHOW statement_timeout", f.dsn)), "5s\n")
	}
}

func TestACopyOnTheSameServerHasAnotherEpoch(t *testing.T) {
	t.Parallel()
	cluster := postgres.New(t, postgres.Options{})
	original := newFixture(t, cluster.Database(t))
	shared := original.Put(widgets, "c", widget("a", "1"))
	// A store that was open would connect again, and a database in use cannot be copied.
	original.must(original.store.Close())
	(&fixture{T: t, dsn: cluster.DSN("postgres")}).sql("CREATE DATABASE copied TEMPLATE " + original.databaseName())
	lost := newFixture(t, original.dsn).Put(widgets, "c", widget("a", "lost"))

	store := storagetest.Open(t, cluster.DSN("copied"))
	original.fails(storage.ErrLeaseLost, store.Renew(t.Context(), original.Lease, time.Hour))
	copied := newFixture(t, cluster.DSN("copied"))
	copied.Put(widgets, "c", widget("a", "2"), widget("a", "3"))
	_, err := store.Changes(t.Context(), lost, nil)
	copied.fails(storage.ErrExpired, err)
	copied.wantChanges(shared, "c/a=1 > c/a=2", "c/a=2 > c/a=3")
}
