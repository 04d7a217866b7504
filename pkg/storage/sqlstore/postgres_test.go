package sqlstore_test

import (
	"context"
	"io"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func onPostgres(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	return newFixture(t, citus.DatabaseOrPlain(t))
}

// sql runs statements on a connection of their own, which stays open.
func (f *fixture) sql(statements string) *pgx.Conn {
	f.Helper()
	conn, err := pgx.Connect(f.Context(), f.dsn)
	f.must(err)
	f.Cleanup(func() { _ = conn.Close(context.Background()) })
	_, err = conn.Exec(f.Context(), statements)
	f.must(err)
	return conn
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.Helper()
	err := wait.PollUntilContextTimeout(f.Context(), 10*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return holds(), nil })
	if err != nil {
		f.Fatalf("%s: %v", what, err)
	}
}

// awaitSessions waits until count sessions of this database meet a condition.
func (f *fixture) awaitSessions(condition string, count int) {
	f.Helper()
	conn := f.sql("")
	f.eventually("sessions with "+condition, func() bool {
		var found int
		f.must(conn.QueryRow(f.Context(), "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND "+condition).Scan(&found))
		return found == count
	})
}

func (f *fixture) reader(dsn string, options sqlstore.Options) *fixture {
	f.Helper()
	store, err := sqlstore.Open(dsn, options)
	f.must(err)
	f.Cleanup(func() { _ = store.Close() })
	return &fixture{T: f.T, dsn: dsn, store: store}
}

func TestAWriterPausedInACopyBlocksOthersOnlyUntilItsLeaseEnds(t *testing.T) {
	f := onPostgres(t)
	beta := storagetest.NewSeeder(t, f.store, "beta")
	paused := f.sql("BEGIN; SET LOCAL application_name = 'kcpedia writer " + beta.Lease.Token + "'; SELECT FROM kcpedia_store.state FOR UPDATE")
	rows, resume := io.Pipe()
	copied := make(chan error, 1)
	go func() {
		_, err := paused.PgConn().CopyFrom(t.Context(), rows, "COPY kcpedia_store.gaps FROM STDIN")
		copied <- err
	}()
	const copying = "query LIKE 'COPY%' AND xact_start < now() - interval '1.5 seconds'"
	f.awaitSessions(copying, 1)
	f.must(f.store.Renew(t.Context(), f.Lease, time.Hour))
	f.awaitSessions(copying, 1)

	f.must(f.store.Renew(t.Context(), beta.Lease, 0))
	f.must(f.store.Renew(t.Context(), f.Lease, time.Hour))
	f.Put(widgets, "c", widget("a", "1"))
	f.must(resume.Close())
	if <-copied == nil {
		t.Fatal("the paused writer went on")
	}
}

func TestStreamsTurnStaleWithoutASyncerAndStaySoUntilReported(t *testing.T) {
	f := onPostgres(t)
	f.must(f.store.Report(t.Context(), f.Lease, []storage.StreamReport{{Stream: f.Open(widgets).Stream, Phase: storage.PhaseLive}}))
	f.sql("UPDATE kcpedia_store.leases SET renewed_at = now() - interval '16 seconds'")
	equal(t, "phase with no syncer", f.statuses()[0].Phase, storage.PhaseStale)
	storagetest.NewSeeder(t, f.store, "alpha")
	equal(t, "phase with a new syncer", f.statuses()[0].Phase, storage.PhaseStale)
}

func TestAQueryStopsWhenItsClientLeavesOrItRunsTooLong(t *testing.T) {
	f := onPostgres(t)
	f.sql("BEGIN; LOCK kcpedia_store.objects")
	query := storage.CountQuery{Sources: everything(widgets)}

	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	result := make(chan error, 1)
	go func() {
		_, err := f.reader(f.dsn, sqlstore.Options{StatementTimeout: time.Hour}).store.Count(ctx, query)
		result <- err
	}()
	f.awaitSessions("wait_event_type = 'Lock'", 1)
	leave()
	f.fails(context.Canceled, <-result)
	f.awaitSessions("wait_event_type = 'Lock'", 0)

	_, err := f.reader(f.dsn, sqlstore.Options{StatementTimeout: 50 * time.Millisecond}).store.Count(t.Context(), query)
	f.fails(storage.ErrTimeout, err)
}

func TestTheFieldIndexChangesNoAnswer(t *testing.T) {
	f := onPostgres(t)
	f.Put(widgets, "c", widget("a", "rare"), widget("b", "common"))
	f.must(f.store.IndexFields(t.Context()))
	f.must(f.store.IndexFields(t.Context()))
	f.sql("SELECT 'kcpedia_store.bodies_by_field'::regclass")
	filter := storage.Filter{Fields: []storage.FieldTerm{{Path: keys("spec"), Op: storage.FieldIn, Values: []string{"rare"}}}}
	counts, err := f.store.Count(t.Context(), storage.CountQuery{Sources: []storage.Source{{Resource: widgets, Filter: filter}}})
	f.must(err)
	equal(t, "count", counts.Groups, []storage.Group{{Count: 1}})
}

func TestAFailoverNeverGivesAnotherHistoryUnderASeenRevision(t *testing.T) {
	t.Parallel()
	primary := postgres.New(t, postgres.Options{})
	f := newFixture(t, primary.Database(t))
	standby, err := primary.StartStandby(t.Context())
	f.must(err)
	t.Cleanup(func() { _ = standby.Close() })
	replicated := f.Put(widgets, "c", widget("a", "1"))
	f.must(standby.CatchUp(t.Context()))
	replica := f.reader(standby.Redirect(f.dsn), sqlstore.Options{})
	replica.wantWidgets(replicated, "c/a=1")

	f.must(standby.Promote(t.Context()))
	lost := f.Put(widgets, "c", widget("a", "lost"))
	promoted := storagetest.Open(t, replica.dsn)
	f.fails(storage.ErrLeaseLost, promoted.Renew(t.Context(), f.Lease, time.Hour))
	_, err = promoted.Changes(t.Context(), lost, nil)
	f.fails(storage.ErrFuture, err)

	storagetest.NewSeeder(t, promoted, "alpha").Put(widgets, "c", widget("a", "2"), widget("a", "3"))
	_, err = promoted.Changes(t.Context(), lost, nil)
	f.fails(storage.ErrExpired, err)
	replica.wantChanges(replicated, "c/a=1 > c/a=2", "c/a=2 > c/a=3")
}

func TestItWorksThroughAPoolerAndAcrossARestart(t *testing.T) {
	t.Parallel()
	cluster := postgres.New(t, postgres.Options{})
	bouncer, err := cluster.StartPgBouncer(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = bouncer.Close() })
	direct := cluster.Database(t)
	f := newFixture(t, bouncer.Redirect(direct))
	f.relist(f.Seeder, f.Open(widgets), []string{"c"}, widget("a", "1"))
	f.must(f.store.Trim(t.Context(), time.Hour))
	f.wantWidgets(0, "c/a=1")

	reader := f.reader(direct, sqlstore.Options{})
	reader.wantWidgets(0, "c/a=1")
	f.must(cluster.Stop())
	for range 2 {
		_, _, err = reader.tryList(storage.Query{Sources: everything(widgets)})
		f.fails(storage.ErrUnavailable, err)
	}
	f.must(cluster.Start(t.Context()))
	f.eventually("the database is back", func() bool { return reader.store.Ping(t.Context()) == nil })
	reader.wantWidgets(0, "c/a=1")
}
