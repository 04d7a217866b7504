package sqlstore_test

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/postgres"
)

func TestManyWritersMigrateAtOnceWhileReadersWait(t *testing.T) {
	t.Parallel()
	for name, dsn := range unmigratedDSNs(t) {
		t.Run(name, func(t *testing.T) {
			f := (&fixture{T: t}).reader(dsn, sqlstore.Options{})
			f.fails(storage.ErrUnavailable, f.store.Ping(t.Context()))
			var writers errgroup.Group
			for range 4 {
				writer := f.reader(dsn, sqlstore.Options{})
				writers.Go(func() error { return writer.store.Migrate(t.Context()) })
			}
			f.must(writers.Wait())
			f.must(f.store.Ping(t.Context()))
		})
	}
}

// onTables runs statements on the tables of either engine.
func (f *fixture) onTables(statements string) {
	f.Helper()
	path, ok := strings.CutPrefix(f.dsn, "sqlite:")
	if !ok {
		f.sql("SET search_path = kcpedia_store; " + statements)
		return
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path}).String())
	f.must(err)
	_, err = db.ExecContext(f.Context(), statements)
	f.must(errors.Join(err, db.Close()))
}

func TestADatabaseFromANewerReleaseIsRefused(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		part := f.Open(widgets)
		f.onTables("UPDATE state SET format = format + 1")
		f.fails(storage.ErrMisconfigured, f.store.Ping(f.Context()))
		f.fails(storage.ErrMisconfigured, f.store.Migrate(f.Context()))
		f.fails(storage.ErrMisconfigured, f.store.Apply(f.Context(), f.Lease, storage.Batch{Part: part}))
	})
}

func TestANewerFormatThatOnlyAddsKeepsReadersServing(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		part, start := f.Open(widgets), f.head().Revision
		f.Put(widgets, "c", widget("a", "1"))
		f.SetAPIs("c", storage.API{Schema: widgetSchema("one", "v1")})
		read := func() {
			f.wantWidgets(0, "c/a=1")
			equal(f, "changes", len(f.changes(start)), 1)
			equal(f, "streams", len(f.statuses()), 1)
			equal(f, "clusters", len(f.catalog(start).Clusters), 1)
		}
		read()
		for _, table := range []string{"state", "objects", "history", "streams", "leases", "stored_schemas", "resources", "shards", "catalog_changes", "apis"} {
			f.onTables("ALTER TABLE " + table + " ADD later text")
		}
		const nextFormat = "INSERT INTO formats SELECT format + 1, format FROM state; UPDATE state SET format = format + 1"
		f.onTables(nextFormat)
		read()
		f.fails(storage.ErrMisconfigured, f.store.Migrate(f.Context()))
		f.fails(storage.ErrMisconfigured, f.store.Apply(f.Context(), f.Lease, storage.Batch{Part: part}))

		f.onTables(nextFormat)
		f.fails(storage.ErrMisconfigured, f.store.Ping(f.Context()))
	})
}

func TestABadAddressIsExplainedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	good, err := url.Parse(postgres.Database(t))
	if err != nil {
		t.Fatal(err)
	}
	missing := *good
	missing.Path = "/missing"
	notSQLite := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(notSQLite, []byte(strings.Repeat("not a database\n", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	for dsn, want := range map[string]struct {
		kind error
		text string
	}{
		"mysql://me:s3cret@127.0.0.1/db":                            {nil, "must have the form"},
		"host=127.0.0.1 password=s3cret":                            {nil, "must have the form"},
		"postgres://me:12/s3cret@127.0.0.1/db":                      {nil, "percent-encode"},
		"postgres://me:s3cret%@127.0.0.1/db":                        {nil, "percent-encode"},
		"postgres://me:s3cret@127.0.0.1:port/db":                    {nil, "the form is"},
		"postgres://me@127.0.0.1/db?password=s3cret&sslmode=always": {nil, "sslmode"},
		"postgres://me:s3cret@" + good.Host + good.Path:             {storage.ErrMisconfigured, "refuses the login"},
		missing.String():                                            {storage.ErrMisconfigured, "does not exist"},
		"sqlite:":                                                   {nil, "path of a file"},
		"sqlite:" + notSQLite:                                       {storage.ErrMisconfigured, "not a SQLite file"},
		"sqlite:" + notSQLite + ".d/db":                             {storage.ErrMisconfigured, "no such file or directory"},
	} {
		store, err := sqlstore.Open(dsn, sqlstore.Options{})
		if err == nil {
			err = errors.Join(store.Migrate(t.Context()), store.Close())
		}
		password, _ := good.User.Password()
		if err == nil || !strings.Contains(err.Error(), want.text) || want.kind != nil && !errors.Is(err, want.kind) ||
			strings.Contains(err.Error(), "s3cret") || strings.Contains(err.Error(), password) {
			t.Errorf("%s: got %v, want %q (%v) and no password", dsn, err, want.text, want.kind)
		}
	}
}
