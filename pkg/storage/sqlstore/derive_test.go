package sqlstore_test

import (
	"database/sql"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func (f *fixture) derive() {
	f.Helper()
	f.must(f.store.Derive(f.Context()))
}

func (f *fixture) namesMatching(revision int64, filter storage.Filter, resources ...schema.GroupVersionResource) (names []string) {
	f.Helper()
	sources := everything(resources...)
	for i := range sources {
		sources[i].Filter = filter
	}
	objects, _ := f.list(storage.Query{Sources: sources, Revision: revision})
	for _, object := range objects {
		names = append(names, object.Name)
	}
	return names
}

func hasField(value string, path ...string) storage.Filter {
	return storage.Filter{Fields: []storage.FieldTerm{{Path: keys(path...), Op: storage.FieldIn, Values: []string{value}}}}
}

func hasHealth(states ...string) storage.Filter {
	return storage.Filter{Health: []storage.SetTerm{{Values: states}}}
}

// putSerials writes objects whose values few others share. Each round changes them.
func (f *fixture) putSerials(resource schema.GroupVersionResource, round int, numbers ...int) {
	var ops []storage.Op
	for _, n := range numbers {
		ops = append(ops, storage.Op{Content: f.Content(clusters[n%3], fmt.Sprintf(`{"metadata":{"name":"n%d","labels":{"app":"shop","id-%[1]d-key":""}},
			"spec":{"serial":%[1]d.0,"host":"Björk-%[1]d-of-%[2]d.example","ports":[{"name":"p%[3]d","number":%[2]d}],"only%[3]d":true},
			"status":{"conditions":[{"type":"Ready","status":%[4]q}]}}`, n, round, n%500, map[bool]string{true: "False", false: "True"}[(n+round)%97 == 0]))})
	}
	f.Apply(resource, ops...)
}

func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func (g generator) rareTerm() storage.Filter {
	n, round := pick(g, g.IntN(200), g.IntN(2400)), g.IntN(6)
	port := append(keys("spec", "ports"), storage.Step{Kind: storage.StepWhere, Key: "name", Value: fmt.Sprint("p", n%500)}, storage.Step{Key: "number"})
	return pick(g,
		hasField(fmt.Sprint(n, pick(g, "", "e0")), "spec", "serial"),
		storage.Filter{Fields: []storage.FieldTerm{{Path: keys("metadata", "name"), Op: storage.FieldIn, Values: []string{fmt.Sprint("n", n), "n7", "other"}}}},
		storage.Filter{Fields: []storage.FieldTerm{{Path: keys("spec", fmt.Sprint("only", n%500)), Op: storage.FieldExists}}},
		storage.Filter{Fields: []storage.FieldTerm{{Path: port, Op: storage.FieldLess, Values: []string{fmt.Sprint(round + 1)}}}},
		storage.Filter{Text: []string{fmt.Sprintf("BJÖRK-%d-", n)}},
		storage.Filter{Text: []string{fmt.Sprintf("%d-Key", n), "shop"}},
		storage.Filter{Text: []string{fmt.Sprintf("-%d-of", n)}}.And(hasField(fmt.Sprint(n), "spec", "serial")),
		hasHealth("Unhealthy"))
}

func TestSummariesFindWhatTheMatcherDoesAsObjectsChange(t *testing.T) {
	v := onSummaries(t)
	g := generator{rand.New(rand.NewPCG(*seed, 1))}
	sizes := map[schema.GroupVersionResource]int{widgets: 2400, widgetsV2: 200, gadgets: 200}
	state, after := map[storage.Key]*match.Subject{}, v.head().Revision
	var snapshots []snapshot
	for round := range 6 {
		for _, resource := range []schema.GroupVersionResource{widgets, widgetsV2, gadgets} {
			// The last round is too small to be summarized.
			changed := g.Perm(sizes[resource])[:sizes[resource]/[]int{1, 2, 2, 2, 2, 50}[round]]
			v.putSerials(resource, round, changed...)
		}
		var syncers errgroup.Group
		for range 2 {
			syncers.Go(func() error { return v.store.Derive(t.Context()) })
		}
		v.must(syncers.Wait())
		for _, change := range v.changes(after) {
			after, state[change.New.Key] = change.Revision, match.NewSubject(change.New)
		}
		snapshots = append(snapshots, snapshot{after, slices.Collect(maps.Values(state))})
	}
	v.want(`SELECT kind, sum(cardinality(revs)) < 2 * 2800 + 500, count(*) FILTER (WHERE has_room) < 40 FROM kcpedia_store.summaries GROUP BY 1 ORDER BY 1`,
		"0|t|t", "1|t|t")
	v.want(`SELECT count(*) FROM kcpedia_store.objects o LEFT JOIN (SELECT unnest(revs), count(*) FROM kcpedia_store.summaries GROUP BY 1) s (rev, n) USING (rev)
		WHERE rev <= (SELECT through FROM kcpedia_store.summarized) AND n IS DISTINCT FROM 2`, "0")

	matched := 0
	for range *queries / 8 {
		at := snapshots[pick(g, 4, 5, 5)]
		sources, filter := pick(g, everything(widgets), everything(widgets, widgetsV2, gadgets)), g.rareTerm()
		if g.IntN(3) == 0 {
			filter = filter.And(pick(g, storage.Filter{Allowed: []storage.Allowlist{{{Cluster: "root"}, {Cluster: "org"}}}}, storage.Filter{Labels: g.labels()}))
		}
		for i := range sources {
			sources[i].Filter = filter
		}
		matching := at.matching(sources)
		matched += min(len(matching), 1)
		v.checkPages(g, storage.Query{Sources: sources, Revision: at.revision, Order: g.order()}, matching)
		v.checkCounts(storage.CountQuery{Sources: sources, Revision: at.revision, GroupBy: pick(g, storage.GroupByNothing, storage.GroupByHealth)}, matching)
	}
	if matched < *queries/20 {
		t.Fatalf("only %d queries matched anything", matched)
	}
}

func TestARareValueIsFoundThroughTheSummaries(t *testing.T) {
	v := onSummaries(t)
	for _, resource := range []schema.GroupVersionResource{widgets, widgetsV2, gadgets} {
		v.putSerials(resource, 0, upTo(200)...)
	}
	v.derive()
	// With no bit set, only a search that reads every object could find this one.
	v.sql("UPDATE kcpedia_store.summaries SET bits = '\\x00'")
	for _, filter := range []storage.Filter{hasField("77", "spec", "serial"), {Text: []string{"rk-77-of"}}} {
		equal(t, "in one kind", v.namesMatching(0, filter, widgets), nil)
		equal(t, "in several kinds", v.namesMatching(0, filter, widgets, widgetsV2, gadgets), nil)
	}
	v.must(v.store.IndexFields(t.Context()))
	equal(t, "with the index of fields", v.namesMatching(0, hasField("77", "spec", "serial"), widgets), []string{"n77"})
}

func TestSummariesAreMadeFromMemoryOnlyOfWhatWasCommitted(t *testing.T) {
	v := onSummaries(t)
	v.sql("ALTER TABLE kcpedia_store.objects ADD CONSTRAINT refused CHECK (name <> 'n299')")
	var ops []storage.Op
	for n := range 300 {
		ops = append(ops, storage.Op{Content: v.Content(clusters[0], widget(fmt.Sprint("n", n), `"refused"`))})
	}
	v.wantText(v.store.Apply(t.Context(), v.Lease, storage.Batch{Part: v.Open(widgets), Ops: ops}), "refused")
	equal(t, "bodies in memory after a failed commit", v.store.RecentBodies(), 0)

	v.putSerials(widgets, 0, upTo(299)...)
	equal(t, "bodies in memory", v.store.RecentBodies(), 299)
	v.derive()
	equal(t, "bodies in memory once they are summarized", v.store.RecentBodies(), 0)
	equal(t, "the matches", v.namesMatching(0, hasField("77", "spec", "serial"), widgets), []string{"n77"})
}

func TestTheSummariesOfARetiredResourceAreDropped(t *testing.T) {
	v := onSummaries(t)
	v.putSerials(widgets, 0, upTo(300)...)
	v.derive()
	v.want("SELECT count(*) FROM kcpedia_store.summaries", "20")
	v.must(v.store.Retire(t.Context(), v.Lease, v.Open(widgets).Stream))
	v.sql("UPDATE kcpedia_store.state SET revision = revision + 5000")
	v.derive()
	v.want("SELECT count(*) FROM kcpedia_store.summaries", "0")
}

func TestTextIsFoundInAwkwardObjects(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		nested := func(depth int, text string) string {
			return strings.Repeat("[", depth) + quote(text) + strings.Repeat("]", depth)
		}
		var huge strings.Builder
		for i := range 30_000 {
			fmt.Fprintf(&huge, "%x ", uint32(i)*2654435761)
		}
		f.Put(widgets, "c", widget("huge", huge.String()+"Needle"),
			`{"metadata":{"name":"deep"},"a":`+nested(199, "reachable")+`,"b":`+nested(200, "buried")+"}",
			`{"metadata":{"name":"escaped","annotations":{"kcpedia.io/x":"hidden"}},"spec":"\u004e\u0065edle\/\u003c"}`)
		f.putSerials(widgets, 0, upTo(300)...)
		for range 2 {
			for word, want := range map[string][]string{
				"needle": {"escaped", "huge"}, "needle/<": {"escaped"}, "reachable": {"deep"}, "buried": nil, "hidden": nil, strings.Repeat("é", 128): nil,
			} {
				equal(f, word, f.namesMatching(0, storage.Filter{Text: []string{word}}, widgets), want)
			}
			f.derive()
		}
	})
}

func TestAReleasedDatabaseGainsHealthAndText(t *testing.T) {
	t.Parallel()
	bare, copied := &fixture{T: t}, t.TempDir()
	releases, err := os.ReadDir(releasesDir)
	bare.must(err)
	release := releases[0].Name()
	bare.must(os.CopyFS(copied, os.DirFS(filepath.Join(releasesDir, release))))
	dsns := map[string]string{"postgres": postgres.Database(t), "sqlite": "sqlite:" + filepath.Join(copied, "sqlite.db")}
	bare.loadRelease(release, dsns["postgres"])
	for engine, dsn := range dsns {
		t.Run(engine, func(t *testing.T) {
			f := &fixture{T: t, dsn: dsn, store: storagetest.Open(t, dsn)}
			revision := f.head().Revision
			for _, unfilled := range []bool{true, false} {
				equal(t, "rows lack their health", f.unfilledRows() > 0, unfilled)
				equal(t, "healthy", f.namesMatching(0, hasHealth("Healthy"), widgets, storagetest.Workspaces), []string{"kept", "moving", "odd", "labelled"})
				// The release's Workspace has no phase.
				equal(t, "progressing", f.namesMatching(0, hasHealth("Progressing"), widgets, storagetest.Workspaces), []string{"acme"})
				equal(t, "by text", f.namesMatching(0, storage.Filter{Text: []string{"GOLD"}}, widgets), []string{"labelled"})
				equal(t, "by field", f.namesMatching(0, hasField("9007199254740993", "big"), widgets), []string{"odd"})
				f.derive()
			}
			equal(t, "the revision", f.head().Revision, revision)
			if engine == "postgres" {
				v := views{f, f.sql("SET search_path = kcpedia")}
				v.want("SELECT name, health, health_reason FROM objects WHERE health <> 'Healthy'", "acme|Progressing|Scheduling")
				v.want("SELECT count(DISTINCT rev) FROM kcpedia_store.summaries, unnest(revs) rev", v.rows("SELECT count(*) FROM kcpedia_store.objects")...)
			}
		})
	}
}

// direct runs a statement on either engine, with the tables' bare names.
func (f *fixture) direct(statement string, dest ...any) {
	f.Helper()
	driver, source := "pgx", f.dsn
	if path, ok := strings.CutPrefix(f.dsn, "sqlite:"); ok {
		driver, source = "sqlite", (&url.URL{Scheme: "file", Path: path}).String()
	} else {
		statement = strings.NewReplacer(" objects", " kcpedia_store.objects", " history", " kcpedia_store.history").Replace(statement)
	}
	db, err := sql.Open(driver, source)
	f.must(err)
	defer db.Close()
	if len(dest) > 0 {
		f.must(db.QueryRowContext(f.Context(), statement).Scan(dest...))
		return
	}
	_, err = db.ExecContext(f.Context(), statement)
	f.must(err)
}

func (f *fixture) unfilledRows() (count int) {
	f.direct("SELECT (SELECT count(*) FROM objects WHERE health = '') + (SELECT count(*) FROM history WHERE health = '')", &count)
	return count
}

func TestHealthIsRightBeforeAndAfterItIsFilledIn(t *testing.T) {
	// Only a database that is not distributed can have rows from an older release.
	onEach(t, unmigratedDSNs, func(f *fixture) {
		g := generator{rand.New(rand.NewPCG(*seed, 2))}
		snapshots := f.fill(g)
		for _, table := range []string{"objects", "history"} {
			f.direct("UPDATE " + table + " SET health = '', health_reason = '', health_since = NULL WHERE rev % 4 > 0")
		}
		for range 2 {
			for range *queries / 60 {
				at, sources := pick(g, snapshots...), pick(g, everything(widgets), everything(widgetsV2, gadgets, widgets))
				f.checkCounts(storage.CountQuery{Sources: sources, Revision: at.revision, GroupBy: storage.GroupByHealth}, at.matching(sources))
				filter := storage.Filter{Health: []storage.SetTerm{{Values: []string{pick(g, "Healthy", "Unhealthy", "Terminating")}, Not: g.IntN(2) == 0}}}.And(g.filter())
				for i := range sources {
					sources[i].Filter = filter
				}
				f.checkPages(g, storage.Query{Sources: sources, Revision: at.revision, Order: g.order()}, at.matching(sources))
			}
			f.derive()
			equal(f, "rows that lack their health", f.unfilledRows(), 0)
		}
	})
}
