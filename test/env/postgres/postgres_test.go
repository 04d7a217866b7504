package postgres

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestMain(m *testing.M) { os.Exit(Run(m)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDatabasesAreSeparate(t *testing.T) {
	for range 2 {
		must(t, exec(t.Context(), Database(t), "CREATE TABLE t (n int)"))
	}
}

func TestDataOutlivesTheServerUntilClose(t *testing.T) {
	ctx, c := t.Context(), New(t, Options{})
	dsn := c.Database(t)
	must(t, exec(ctx, dsn, "CREATE TABLE t AS SELECT 7 AS n"))
	must(t, c.Crash())
	if exec(ctx, dsn, "SELECT 1") == nil {
		t.Fatal("a crashed server answered")
	}
	must(t, c.Start(ctx))
	must(t, c.Restart(ctx))
	must(t, exec(ctx, dsn, "SELECT n FROM t", new(int)))

	must(t, c.Close())
	if _, err := os.Stat(c.dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the directory is still there after Close: %v", err)
	}
}

func TestCutConnectionsEndsSessions(t *testing.T) {
	ctx, c := t.Context(), New(t, Options{})
	conn, err := pgx.Connect(ctx, c.Database(t))
	must(t, err)
	defer func() { _ = conn.Close(ctx) }()
	must(t, c.CutConnections(ctx))
	if conn.Ping(ctx) == nil {
		t.Error("the session survived")
	}
}

func TestStandbyIsReadOnlyUntilPromoted(t *testing.T) {
	ctx, c := t.Context(), New(t, Options{})
	standby, err := c.StartStandby(ctx)
	must(t, err)
	defer func() { must(t, standby.Close()) }()
	dsn := c.Database(t)
	must(t, exec(ctx, dsn, "CREATE TABLE t AS SELECT 7 AS n"))
	must(t, standby.CatchUp(ctx))

	dsn = standby.Redirect(dsn)
	must(t, exec(ctx, dsn, "SELECT n FROM t", new(int)))
	if exec(ctx, dsn, "DELETE FROM t") == nil {
		t.Fatal("the standby took a write")
	}
	must(t, standby.Promote(ctx))
	must(t, exec(ctx, dsn, "DELETE FROM t"))
}

func TestPgBouncerReachesEveryDatabase(t *testing.T) {
	c, err := Shared(t.Context())
	must(t, err)
	bouncer, err := c.StartPgBouncer(t.Context())
	must(t, err)
	defer func() { must(t, bouncer.Close()) }()
	must(t, exec(t.Context(), bouncer.Redirect(Database(t)), "CREATE TABLE t (n int)"))
}
