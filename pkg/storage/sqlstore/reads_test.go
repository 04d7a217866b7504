package sqlstore_test

import (
	"database/sql"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/proxy"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// sqliteFile opens the fixture's file beside its store.
func (f *fixture) sqliteFile() *sql.DB {
	address := url.URL{Scheme: "file", Path: strings.TrimPrefix(f.dsn, "sqlite:"), RawQuery: "_pragma=busy_timeout(30000)"}
	db, err := sql.Open("sqlite", address.String())
	f.must(err)
	f.Cleanup(func() { _ = db.Close() })
	return db
}

// execOnEither runs a statement, written for Postgres, on the fixture's engine.
func (f *fixture) execOnEither(statement string) {
	f.Helper()
	if strings.HasPrefix(f.dsn, "postgres") {
		f.sql(statement)
		return
	}
	_, err := f.sqliteFile().ExecContext(f.Context(), strings.ReplaceAll(statement, "kcpedia_store.", ""))
	f.must(err)
}

// replay returns the snapshot that the changes after a revision make of an earlier one.
func (f *fixture) replay(earlier snapshot) snapshot {
	state := map[storage.Key]*match.Subject{}
	for _, subject := range earlier.objects {
		state[subject.Key] = subject
	}
	for _, change := range f.changes(earlier.revision) {
		if change.New == nil {
			delete(state, change.Old.Key)
		} else {
			state[change.New.Key] = match.NewSubject(change.New)
		}
	}
	return snapshot{f.head().Revision, slices.Collect(maps.Values(state))}
}

func TestSearchesOfManyKindsAgreeWithTheMatcher(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		g := generator{rand.New(rand.NewPCG(*seed, 1))}
		kinds := make([]schema.GroupVersionResource, 24)
		snapshots := []snapshot{{revision: f.head().Revision}}
		for round := range 2 {
			for i := range kinds {
				kinds[i] = widgets.GroupVersion().WithResource(fmt.Sprint("kind", i))
				// Each larger kind is in one cluster, so that it alone fills some pages.
				ops := make([]storage.Op, []int{60, 12, 12, 1}[i%4]/(2*round+1))
				for k := range ops {
					cluster := pick(g, clusters...)
					if i%4 == 0 {
						cluster = clusters[i/4]
					}
					ops[k] = storage.Op{Content: f.Content(cluster, g.object()), Delete: g.IntN(8) == 0}
				}
				f.Apply(kinds[i], ops...)
			}
			snapshots = append(snapshots, f.replay(snapshots[round]))
		}
		for n := range *queries / 10 {
			if n == *queries/15 {
				// Postgres plans each large kind by itself, beside those that share.
				f.execOnEither("UPDATE kcpedia_store.streams SET objects = objects + 5000 WHERE objects > 1")
			}
			at, sources, shared := pick(g, snapshots[1:]...), everything(kinds...), pick(g, storage.Filter{}, g.filterTerm())
			for i := range sources {
				var own storage.Filter
				switch n % 3 {
				case 1: // A tenant's rights differ from kind to kind.
					own.Allowed = []storage.Allowlist{some(g, 4, func() storage.Grant {
						return storage.Grant{Cluster: pick(g, clusters...), Namespace: pick(g, "", g.namespace()), Name: pick(g, "", "", g.name())}
					})}
				case 2:
					own = pick(g, storage.Filter{}, g.filterTerm())
				}
				sources[i].Filter = own.And(shared)
			}
			matching := at.matching(sources)
			f.checkPages(g, storage.Query{Sources: sources, Revision: at.revision, Order: pick(g, nil, g.order())}, matching)
			f.checkCounts(storage.CountQuery{Sources: sources, Revision: at.revision, GroupBy: pick(g, storage.GroupByNothing, storage.GroupByResource)}, matching)
		}
		// Short pages are cut among kinds with equal keys, and take more of a kind than its share.
		at := snapshots[2]
		all, _ := f.list(storage.Query{Sources: everything(kinds...)})
		equal(f, "objects", len(all), len(at.objects))
		query := storage.Query{Sources: everything(kinds...), Limit: 20}
		for want := range slices.Chunk(all, 20) {
			got, page := f.list(query)
			equal(f, "page", got, want)
			query.After = page.Next
		}
	})
}

func TestASearchTakesNoMoreRoundTripsForMoreKinds(t *testing.T) {
	t.Parallel()
	network, dsn := proxy.New(t, postgres.Database(t))
	f := newFixture(t, dsn)
	gold, _ := labels.SelectorFromSet(labels.Set{"tier": "gold"}).Requirements()
	sources := make([]storage.Source, 30)
	for i := range sources {
		cluster := fmt.Sprint("c", i)
		sources[i].Resource = widgets.GroupVersion().WithResource(fmt.Sprint("kind", i))
		sources[i].Filter = storage.Filter{Labels: gold, Allowed: []storage.Allowlist{{{Cluster: cluster}}}}
		f.Put(sources[i].Resource, cluster, labelledWidget)
	}
	// The fewest of several tries leaves out the description of new statements, and the heartbeat.
	roundTrips := func(kinds int) int {
		fewest := math.MaxInt
		for range 5 {
			before := network.RoundTrips()
			objects, _ := f.list(storage.Query{Sources: sources[:kinds]})
			fewest = min(fewest, int(network.RoundTrips()-before))
			equal(f, "objects", len(objects), kinds)
		}
		return fewest
	}
	equal(f, "round trips", roundTrips(30), roundTrips(3))
}

func TestSQLiteSearchesRowsWithoutTheirBodies(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "sqlite:"+filepath.Join(t.TempDir(), "kcpedia.db"))
	object := func(name, tier string, year int) string {
		return fmt.Sprintf(`{"metadata":{"name":%q,"labels":{"tier":%q},"creationTimestamp":"%d-01-01T00:00:00Z"}}`, name, tier, year)
	}
	f.Link("root", "last", "z")
	f.Put(widgets, "a", object("a", "gold", 2020), object("b", "gold", 2021), object("c", "tin", 2022))
	f.Put(widgets, "a", object("a", "tin", 2020))
	f.Delete(widgets, "a", "", "b")
	f.Put(widgets, "z", object("z", "gold", 2023))
	var indexed int
	f.must(f.sqliteFile().QueryRowContext(f.Context(), "SELECT count(*) FROM object_labels").Scan(&indexed))
	equal(f, "labels in the index", indexed, 3)

	// A search that looked at the other objects' bodies would take them for the newest, and gold.
	f.execOnEither("UPDATE bodies SET body = '" + object("a", "gold", 2030) + "' WHERE id IN (SELECT body FROM objects WHERE cluster = 'a')")
	gold, _ := labels.SelectorFromSet(labels.Set{"tier": "gold"}).Requirements()
	for name, query := range map[string]storage.Query{
		"newest":  {Sources: everything(widgets), Order: []storage.Sort{{By: storage.SortByCreated, Descending: true}}, Limit: 1},
		"label":   {Sources: []storage.Source{{Resource: widgets, Filter: storage.Filter{Labels: gold}}}},
		"subtree": {Sources: []storage.Source{{Resource: widgets, Filter: storage.Filter{Workspaces: []storage.WorkspaceTerm{{Under: []string{"root:last"}}}}}}},
	} {
		if found, _ := f.list(query); len(found) != 1 || found[0].Name != "z" {
			t.Errorf("%s: found %v", name, found)
		}
	}
	counts, err := f.store.Count(f.Context(), storage.CountQuery{Sources: everything(widgets), GroupBy: storage.GroupByLabel, Label: "tier"})
	f.must(err)
	equal(f, "counts", counts.Groups, []storage.Group{{Key: "tin", Count: 2}, {Key: "gold", Count: 1}})
}

// selectedChanges returns the changes after a revision, and how many calls that took.
func (f *fixture) selectedChanges(after int64, sources []storage.Source) (changes []storage.Change, calls int) {
	for page := (storage.ChangePage{Through: after, More: true}); page.More; calls++ {
		var err error
		page, err = f.store.SelectedChanges(f.Context(), page.Through, sources)
		f.must(err)
		changes = append(changes, page.Changes...)
	}
	return changes, calls
}

func (f *fixture) checkSelected(all []storage.Change, after int64, sources []storage.Source) {
	f.Helper()
	wanted := func(changes []storage.Change) (described []string) {
		for _, source := range sources {
			matcher := match.Compile(source.Filter)
			matches := func(o *storage.Object) bool {
				return o != nil && o.Resource == source.Resource && matcher.Matches(match.NewSubject(o))
			}
			for _, change := range changes {
				if change.Revision > after && (matches(change.Old) || matches(change.New)) {
					described = append(described, fmt.Sprint(change.Revision, change.Time, string(served(change.Old)), string(served(change.New))))
				}
			}
		}
		return described
	}
	got, _ := f.selectedChanges(after, sources)
	equal(f, fmt.Sprintf("the changes of %#v", sources), wanted(got), wanted(all))
}

func TestSelectedChangesHaveEveryChangeThatMatches(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		g := generator{rand.New(rand.NewPCG(*seed, 2))}
		first := f.head().Revision
		snapshots := f.fill(g)
		all := f.changes(first)
		for range *queries / 8 {
			sources, shared := pick(g, everything(widgets), everything(gadgets, widgetsV2)), g.filter()
			for i := range sources {
				sources[i].Filter = pick(g, shared, shared, g.filterTerm())
			}
			f.checkSelected(all, pick(g, snapshots[:3]...).revision, sources)
		}
	})
}

func numbered(count int, spec string) []string {
	objects := make([]string, count)
	for i := range objects {
		objects[i] = widget(fmt.Sprintf("w%05d", i), spec)
	}
	return objects
}

func TestAQuietWatchSkipsTheChangesOfOthers(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.Link("root", "quiet", "q")
		first := f.Put(widgets, "q", widget("a", "1"), widget("b", "1"))
		f.Put(widgets, "q", widget("a", "2"))
		f.Put(widgets, "busy", numbered(2500, "1")...)
		f.Put(widgets, "q", labelledWidget)
		f.Put(widgets, "busy", numbered(2500, "2")...)
		f.Delete(widgets, "q", "", "b")
		f.Put(gadgets, "busy", widget("g", "1"))

		gold, _ := labels.SelectorFromSet(labels.Set{"tier": "gold"}).Requirements()
		for name, test := range map[string]struct {
			source storage.Source
			want   int
		}{
			"resource":  {storage.Source{Resource: gadgets}, 1},
			"workspace": {storage.Source{Resource: widgets, Filter: storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: []string{"q"}}}}}, 3},
			"subtree":   {storage.Source{Resource: widgets, Filter: storage.Filter{Workspaces: []storage.WorkspaceTerm{{Under: []string{"root"}}}}}, 3},
			"tenant":    {storage.Source{Resource: widgets, Filter: storage.Filter{Allowed: []storage.Allowlist{{{Cluster: "q", Name: "b"}}}}}, 1},
			"label":     {storage.Source{Resource: widgets, Filter: storage.Filter{Labels: gold}}, 1},
		} {
			changes, calls := f.selectedChanges(first, []storage.Source{test.source})
			equal(f, name+": changes and calls", []int{len(changes), calls}, []int{test.want, 1})
		}

		// The watches that are not quiet take several calls, by revision and by cluster.
		all := f.changes(first)
		f.checkSelected(all, first, everything(widgets, gadgets))
		f.Put(widgets, "q", numbered(1100, "1")...)
		f.checkSelected(f.changes(first), first, []storage.Source{{Resource: widgets, Filter: storage.Filter{Allowed: []storage.Allowlist{{{Cluster: "q"}}}}}})
	})
}

func liveBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// It measures the heap, and so does not run in parallel.
func TestStalledListsShareTheirMemory(t *testing.T) {
	const objects, lists, stalledLate = 3000, 60, 6
	store := storagetest.NewSQLite(t)
	f := &fixture{T: t, Seeder: storagetest.NewSeeder(t, store, "alpha"), store: store}
	revision := f.Put(widgets, "c", numbered(objects, strings.Repeat("x", 1000))...)
	f.Put(gadgets, "c", widget("g", "1"))

	resume := make(chan struct{})
	var running sync.WaitGroup
	stall := func(query storage.Query, want int) {
		var stalled sync.WaitGroup
		stalled.Add(1)
		running.Go(func() {
			done, listed := sync.OnceFunc(stalled.Done), 0
			defer done()
			_, err := store.List(t.Context(), query, func(object *storage.Object) error {
				done()
				<-resume
				if listed++; want > 1 && object.Name != fmt.Sprintf("w%05d", listed-1) {
					return fmt.Errorf("object %d is %s", listed, object.Name)
				}
				return nil
			})
			if err != nil || listed != want {
				t.Errorf("listed %d of %d objects: %v", listed, want, err)
			}
		})
		stalled.Wait()
	}
	for range lists {
		stall(storage.Query{Sources: everything(gadgets)}, 1)
	}
	before := liveBytes()
	for i := range stalledLate {
		order := [][]storage.Sort{nil, {{By: storage.SortByRevision}}, {{By: storage.SortByPath}}}[i%3]
		stall(storage.Query{Sources: everything(widgets), Revision: revision, Order: order}, objects)
	}
	if each := (liveBytes() - before) / stalledLate; each > 1<<20 {
		t.Errorf("a stalled list among %d holds %d bytes", lists, each)
	}
	// Rows that a list has let go of are read again from the history.
	f.Put(widgets, "c", numbered(700, "changed")...)
	close(resume)
	running.Wait()
}

// It does not run in parallel, since only a list with few others beside it finds its next pass early.
func TestAListOfSeveralPassesIsOneSnapshotWhateverItsPassesEndOn(t *testing.T) {
	const pass = 5000
	f := newFixture(t, postgres.Database(t))
	objects, want := make([]string, 2*pass+10), make([]string, 2*pass+10)
	for i := range objects {
		if want[i] = fmt.Sprintf("w%05d", i); i == 2*pass-1 {
			// Only its body has the whole of this name.
			want[i] += strings.Repeat("x", 2000)
		}
		objects[i] = widget(want[i], "1")
	}
	f.Put(widgets, "c", objects...)
	var got []string
	_, err := f.store.List(t.Context(), storage.Query{Sources: everything(widgets)}, func(object *storage.Object) error {
		if got = append(got, object.Name); len(got) == 1 {
			f.Delete(widgets, "c", "", want[pass+1])
			f.Delete(widgets, "c", "", want[2*pass+1])
			f.Put(widgets, "c", widget("z", "1"))
		}
		return nil
	})
	f.must(err)
	equal(t, "names", got, want)
}
