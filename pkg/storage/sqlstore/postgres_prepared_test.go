package sqlstore_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/postgres"
)

func (f *fixture) firstPage(resource schema.GroupVersionResource) []string {
	f.Helper()
	objects, _ := f.list(storage.Query{Sources: everything(resource), Limit: 2})
	return describeObjects(objects)
}

func TestStatementsStayPreparedWithinABoundAndNeverThroughAPooler(t *testing.T) {
	t.Parallel()
	pooled, direct, _ := behindPooler(t, postgres.Options{})
	pooled.Put(widgets, "c", widget("a", "1"))
	direct = direct.reader(direct.dsn, sqlstore.Options{})
	for _, f := range []*fixture{direct, pooled} {
		most := 0
		// Each resource's page is a statement of its own.
		for i := range 3 * sqlstore.MaxPrepared {
			equal(t, "another resource", len(f.firstPage(widgets.GroupVersion().WithResource(fmt.Sprint("other", i)))), 0)
			equal(t, "widgets", f.firstPage(widgets), []string{"c/a=1"})
			prepared, err := f.store.PreparedStatements(t.Context())
			f.must(err)
			most = max(most, prepared)
		}
		if f == pooled && most != 0 || f == direct && (most < sqlstore.MaxPrepared || most > sqlstore.MaxPrepared+20) {
			t.Errorf("through a pooler: %t; a session had up to %d prepared statements", f == pooled, most)
		}
	}
}

func TestStatementsArePreparedAgainAfterAFailure(t *testing.T) {
	t.Parallel()
	f := newFixture(t, postgres.Database(t))
	f.Put(widgets, "c", widget("a", "1"))
	for _, table := range []string{"state", "objects", "bodies"} {
		f.sql("ALTER TABLE kcpedia_store." + table + " RENAME TO away")
		if _, _, err := f.tryList(storage.Query{Sources: everything(widgets), Limit: 2}); err == nil {
			t.Errorf("a page was read without the table %s", table)
		}
		f.sql("ALTER TABLE kcpedia_store.away RENAME TO " + table)
		f.Put(widgets, "c", widget("a", table))
		equal(t, "the page", f.firstPage(widgets), []string{"c/a=" + table})
		f.Put(widgets, "c", widget("a", "not cached"))
	}
}

func TestAPoolerThatHidesItselfCostsAConnectionOneFailure(t *testing.T) {
	t.Parallel()
	writer := newFixture(t, postgres.Database(t))
	writer.Put(widgets, "c", widget("a", "1"))
	f := writer.reader(writer.dsn, sqlstore.Options{})
	equal(t, "the page", f.firstPage(widgets), []string{"c/a=1"})
	equal(t, "the page again", f.firstPage(widgets), []string{"c/a=1"})
	f.must(f.store.LosePreparedStatements(t.Context()))
	_, _, err := f.tryList(storage.Query{Sources: everything(widgets), Limit: 2})
	f.fails(storage.ErrUnavailable, err)
	for range 3 {
		equal(t, "a later page", f.firstPage(widgets), []string{"c/a=1"})
		f.must(f.store.LosePreparedStatements(t.Context()))
	}
}

func TestPlansThatWereKeptFromTinyTablesReadLittleOfLargeOnes(t *testing.T) {
	t.Parallel()
	const added, fewBlocks = 30_000, 120
	f := newFixture(t, postgres.Database(t))
	round := 0
	routine := func() {
		round++
		before := f.head().Revision
		f.Put(widgets, "c", widget("a", fmt.Sprint(round)))
		equal(t, "changes", len(f.changes(before, widgets)), 1)
		equal(t, "the page", f.firstPage(widgets)[0], fmt.Sprint("c/a=", round))
	}
	routine()
	routine()
	f.sql(`ALTER TABLE kcpedia_store.objects SET (autovacuum_enabled = off); ALTER TABLE kcpedia_store.history SET (autovacuum_enabled = off);
		ALTER TABLE kcpedia_store.bodies SET (autovacuum_enabled = off); ANALYZE`)
	routine()
	for _, table := range []string{"objects", "history", "bodies"} {
		filling := f.sql(fmt.Sprintf(`INSERT INTO kcpedia_store.%[1]s SELECT copied.* FROM (SELECT o FROM kcpedia_store.%[1]s o LIMIT 1) one, generate_series(1, %[2]d) n,
			jsonb_populate_record(one.o, jsonb_build_object('name', 'z' || n, 'rev', n, 'rev_to', n + 1, 'id', n)) copied`, table, added))
		f.must(filling.Close(t.Context()))
	}
	// A session has reported what it read by the time that it ends.
	f.awaitSessions("query LIKE 'INSERT%generate_series%'", 0)
	f.sql("SELECT pg_stat_reset()")
	routine()
	f.must(f.store.Close())
	f.awaitSessions("application_name = 'kcpedia'", 0)

	var most int
	var name string
	statistics := f.sql("")
	f.eventually("the statistics", func() bool {
		f.must(statistics.QueryRow(t.Context(), `SELECT relname::text, heap_blks_hit + heap_blks_read FROM pg_statio_user_tables WHERE relname IN ('objects', 'history', 'bodies')
			UNION ALL SELECT indexrelname, idx_blks_hit + idx_blks_read FROM pg_statio_user_indexes WHERE relname IN ('objects', 'history', 'bodies')
			ORDER BY 2 DESC LIMIT 1`).Scan(&name, &most))
		return most > 0
	})
	if most > fewBlocks {
		t.Errorf("a change, its event and a page read %d blocks of %s", most, name)
	}
}
