package sqlstore_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// views is a fixture with a connection for reading the views.
type views struct {
	*fixture
	conn *pgx.Conn
}

func onViews(t *testing.T) views {
	t.Helper()
	return viewsOf(t, citus.DatabaseOrPlain)
}

// onSummaries is onViews on plain Postgres in any case, since Citus has no summaries.
func onSummaries(t *testing.T) views {
	t.Helper()
	return viewsOf(t, postgres.Database)
}

func viewsOf(t *testing.T, database func(testing.TB) string) views {
	t.Helper()
	t.Parallel()
	f := newFixture(t, database(t))
	return views{f, f.sql("SET search_path = kcpedia; SET jit = off")}
}

// tryRows returns each row as Postgres spells its values, with "|" between them and "-" for null.
func (v views) tryRows(query string, args ...any) ([]string, error) {
	rows, _ := v.conn.Query(v.Context(), query, append([]any{pgx.QueryResultFormats{pgx.TextFormatCode}}, args...)...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (string, error) {
		var cells []string
		for _, cell := range row.RawValues() {
			if cell == nil {
				cell = []byte("-")
			}
			cells = append(cells, string(cell))
		}
		return strings.Join(cells, "|"), nil
	})
}

func (v views) rows(query string, args ...any) []string {
	v.Helper()
	rows, err := v.tryRows(query, args...)
	if err != nil {
		v.Fatalf("%s: %v", query, err)
	}
	return rows
}

func (v views) want(query string, want ...string) {
	v.Helper()
	equal(v, query, v.rows(query), want)
}

func (v views) refuses(words, query string, args ...any) {
	v.Helper()
	rows, err := v.tryRows(query, args...)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || !strings.Contains(refusal.Message, words) {
		v.Errorf("%s %v: got rows %q and error %v, want an error with %q", query, args, rows, err, words)
	}
}

func (v views) clock() (now time.Time) {
	v.Helper()
	v.must(v.conn.QueryRow(v.Context(), "SELECT clock_timestamp()").Scan(&now))
	return now
}

func (v views) viewNames() []string {
	return v.rows("SELECT viewname FROM pg_views WHERE schemaname = 'kcpedia' ORDER BY 1")
}

// wantServed checks that a relation with the columns of objects has what the store lists.
func (v views) wantServed(revision int64, relation string, args ...any) {
	v.Helper()
	sources := everything(widgets, widgetsV2, gadgets)
	for i := range sources {
		sources[i].Filter.PreferredOnly = true
	}
	objects, _ := v.list(storage.Query{Sources: sources, Revision: revision})
	want, got := map[string]bool{}, map[string]bool{}
	for _, o := range objects {
		want[fmt.Sprintf("%d|%s|%s|%s|%s|%s|%s", o.Revision, o.Cluster, o.Path, o.Resource.Version, o.Resource.Resource, o.Shard, o.Namespace)] = true
	}
	rows := v.rows("SELECT revision, cluster, path, version, resource, shard, namespace FROM "+relation+" WHERE api_group = 'example.io'", args...)
	for _, row := range rows {
		got[row] = true
	}
	equal(v, relation, got, want)
	equal(v, "rows in "+relation, len(rows), len(objects))
}

func TestTheObjectsViewHasEachObjectOnceAsItIsServed(t *testing.T) {
	v := onViews(t)
	v.SetAPIs("org", storage.API{Schema: widgetSchema("two", "v2", "v1"), Export: storage.ExportRef{Workspace: "provider", Name: "e"}})
	const object = `{"apiVersion":"example.io/%s","kind":"Widget","metadata":{"name":"a","namespace":"ns","uid":"u","labels":{"app":"shop"},
		"creationTimestamp":"2026-01-02T03:04:05Z","deletionTimestamp":"2026-02-01T00:00:00Z","finalizers":["x","y"]},"spec":{"size":3}}`
	v.Put(widgets, "org", fmt.Sprintf(object, "v1"))
	v.Put(widgetsV2, "org", fmt.Sprintf(object, "v2"))
	v.Put(gadgets, "lone", `{"kind":"Gadget","metadata":{"name":"b","creationTimestamp":"2026-01-01T00:00:00Z"},"spec":"a\u0000b"}`)
	v.Link("root", "acme", "org")

	v.want(`SELECT cluster, path, api_group, version, resource, kind, shard, namespace, name, uid, labels, created_at, deleting_since,
		finalizers, export_cluster, export_name FROM objects WHERE api_group = 'example.io' ORDER BY name`,
		`org|root:acme|example.io|v2|widgets|Widget|alpha|ns|a|u|{"app": "shop"}|2026-01-02 03:04:05+00|2026-02-01 00:00:00+00|{x,y}|provider|e`,
		`lone|lone|example.io|v1|gadgets|Gadget|alpha||b||{}|2026-01-01 00:00:00+00|-|{}|-|-`)
	served, err := v.store.Get(t.Context(), storage.Key{Resource: widgetsV2, Cluster: "org", Namespace: "ns", Name: "a"})
	v.must(err)
	equal(t, "the object as served", v.rows("SELECT revision FROM objects WHERE object = $1", json.RawMessage(served.AppendJSON(nil, false))),
		[]string{fmt.Sprint(served.Revision)})
	v.want("SELECT object ->> 'spec' FROM objects WHERE name = 'b'", "a\x01\x02\x02b")
	v.want("(TABLE objects EXCEPT SELECT * FROM objects_at(now())) UNION (SELECT * FROM objects_at(now()) EXCEPT TABLE objects)")
}

func TestAPathOfAnyLengthIsStoredAndFound(t *testing.T) {
	v := onViews(t)
	path, parent := "root", "root"
	for i := range 150 {
		name, cluster := fmt.Sprintf("%063d", i), fmt.Sprint("c", i)
		v.Link(parent, name, cluster)
		path, parent = path+":"+name, cluster
	}
	v.Put(widgets, parent, widget("deep", ""))
	equal(t, "objects at the path", v.rows("SELECT name FROM objects WHERE path = $1", path), []string{"deep"})
}

func TestEveryViewAndColumnHasAComment(t *testing.T) {
	v := onViews(t)
	equal(t, "views", v.viewNames(), []string{"api_bindings", "bound_resources", "changes", "conditions", "filtered_slices",
		"kept_history", "kept_resource_history", "objects", "permission_claims", "relations", "sync_status", "workspaces"})
	v.want(`SELECT relname, attname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid WHERE relnamespace = 'kcpedia'::regnamespace
		AND (obj_description(c.oid, 'pg_class') IS NULL OR col_description(c.oid, attnum) IS NULL)`)
	v.want("SELECT proname FROM pg_proc WHERE pronamespace = 'kcpedia'::regnamespace AND obj_description(oid, 'pg_proc') IS NULL")
}

func TestSyncStatusSaysWhatTheStoreSays(t *testing.T) {
	v := onViews(t)
	check := func(phases ...string) {
		t.Helper()
		var want []string
		for _, s := range v.statuses() {
			r := s.Stream.Resource
			want = append(want, fmt.Sprintf("%s|%s|%s|%s|%s|%s|%d|%s", s.Stream.Shard, r.Group, r.Version, r.Resource, s.Stream.Identity, s.Phase, s.Objects, s.Error))
		}
		v.want(`SELECT format('%s|%s|%s|%s|%s|%s|%s|%s', shard, api_group, version, resource, identity, phase, objects, error)
			FROM sync_status ORDER BY shard, resource`, want...)
		v.want("SELECT phase FROM sync_status ORDER BY shard, resource", phases...)
	}
	v.must(v.store.AddShards(t.Context(), []string{"alpha", "beta", "gamma"}))
	storagetest.NewSeeder(t, v.store, "beta")
	v.Identity = "hash"
	v.Put(widgets, "org", widget("a", ""))
	v.must(v.store.Report(t.Context(), v.Lease, []storage.StreamReport{
		{Stream: v.Open(widgets).Stream, Phase: storage.PhaseLive, LastContact: time.Unix(1e9, 0)},
		{Stream: v.Open(gadgets).Stream, Phase: storage.PhaseStale, Error: "refused"},
	}))
	v.want("SELECT last_contact FROM sync_status WHERE resource = 'widgets'", "2001-09-09 01:46:40+00")

	v.sql("UPDATE kcpedia_store.leases SET renewed_at = now() + interval '1 hour'")
	check("Stale", "Live", "Listing", "Stale")
	v.must(v.store.Release(t.Context(), v.Lease))
	check("Stale", "Live", "Listing", "Stale")

	// One message has one statement_timestamp, which puts a renewal exactly on each side of the limit.
	for age, want := range map[time.Duration]string{storage.StaleAfter: "Live", storage.StaleAfter + time.Microsecond: "Stale"} {
		results, err := v.conn.PgConn().Exec(t.Context(), fmt.Sprintf(`UPDATE kcpedia_store.leases SET renewed_at = statement_timestamp() - interval '%d us';
			SELECT phase FROM sync_status WHERE resource = 'widgets'`, age.Microseconds())).ReadAll()
		v.must(err)
		equal(t, "phase at "+age.String(), string(results[1].Rows[0][0]), want)
	}
	check("Stale", "Stale", "Stale", "Stale")
}
