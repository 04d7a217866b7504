package sqlstore_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/proxy"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// together has writes wait in the given order before any is committed, and returns their errors.
func (f *fixture) together(writes ...func() error) []error {
	f.Helper()
	f.eventually("an idle store", func() bool { return !f.store.Committing() })
	waiting, release := f.store.HoldCommits()
	errs := make([]error, len(writes))
	var running sync.WaitGroup
	for i, write := range writes {
		running.Go(func() { errs[i] = write() })
		f.eventually("the write to wait", func() bool { return waiting() == i+1 })
	}
	release()
	running.Wait()
	return errs
}

func (f *fixture) batch(seeder *storagetest.Seeder, resource schema.GroupVersionResource, objects ...string) storage.Batch {
	batch := storage.Batch{Part: seeder.Open(resource), Checkpoint: "after"}
	for _, object := range objects {
		batch.Ops = append(batch.Ops, storage.Op{Content: seeder.Content("c", object)})
	}
	return batch
}

func (f *fixture) applying(seeder *storagetest.Seeder, batch storage.Batch) func() error {
	return func() error { return f.store.Apply(f.Context(), seeder.Lease, batch) }
}

// commits returns the names that each commit after a revision has changed.
func (f *fixture) commits(after int64) (commits []string) {
	var last time.Time
	for _, change := range f.changes(after) {
		if change.Time.Equal(last) {
			commits[len(commits)-1] += " " + change.New.Name
		} else {
			commits, last = append(commits, change.New.Name), change.Time
		}
	}
	return commits
}

// refuse has the database refuse each row of objects for which a condition on "new" holds.
func (f *fixture) refuse(condition string) (lift func()) {
	if strings.HasPrefix(f.dsn, "sqlite:") {
		f.onTables("CREATE TRIGGER refusal BEFORE INSERT ON objects WHEN " + condition + " BEGIN SELECT RAISE(ABORT, 'refusal'); END")
		return func() { f.onTables("DROP TRIGGER refusal") }
	}
	f.sql("ALTER TABLE kcpedia_store.objects ADD CONSTRAINT refusal CHECK (NOT (" + strings.ReplaceAll(condition, "new.", "") + "))")
	return func() { f.sql("ALTER TABLE kcpedia_store.objects DROP CONSTRAINT refusal") }
}

func TestWaitingStreamsShareACommitWithEventsBeforePages(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		beta := storagetest.NewSeeder(f, f.store, "beta")
		page := func(seeder *storagetest.Seeder, name string) func() error {
			batch := f.batch(seeder, gadgets, fmt.Sprintf(`{"metadata":{"name":%q},"spec":%q}`, name, strings.Repeat("x", 2500<<10)))
			f.must(f.store.BeginList(f.Context(), seeder.Lease, batch.Part))
			batch.Listed = true
			return f.applying(seeder, batch)
		}
		writes := []func() error{
			page(f.Seeder, "page1"), page(beta, "page2"),
			f.applying(f.Seeder, f.batch(f.Seeder, widgets, widget("a", "1"))), f.applying(beta, f.batch(beta, widgetsV2, widget("b", "1"))),
		}
		start := f.head().Revision
		f.must(errors.Join(f.together(writes...)...))
		equal(f, "commits", f.commits(start), []string{"a b page1", "page2"})
	})
}

func TestAPageDoesNotJoinACommitThatKeepsOtherWritersOut(t *testing.T) {
	f := onPostgres(t)
	page, event := f.batch(f.Seeder, gadgets, widget("page", "1")), f.batch(f.Seeder, widgets, widget("a", "1"))
	f.must(f.store.BeginList(t.Context(), f.Lease, page.Part))
	page.Listed = true
	open := func() error {
		_, err := f.store.Open(t.Context(), f.Lease, storage.Stream{Shard: "alpha", Resource: widgetsV2}, false)
		return err
	}
	start := f.head().Revision
	f.must(errors.Join(f.together(f.applying(f.Seeder, page), f.applying(f.Seeder, event), open)...))
	equal(t, "commits", f.commits(start), []string{"a", "page"})
}

func TestABadStreamOrALostLeaseFailsNoOtherInItsCommit(t *testing.T) {
	test := func(f *fixture) {
		beta, lost := storagetest.NewSeeder(f, f.store, "beta"), storagetest.NewSeeder(f, f.store, "lost")
		good, bad := f.batch(f.Seeder, widgets, widget("a", "1")), f.batch(f.Seeder, gadgets, widget("fine", "1"), widget("refused", "1"))
		unlisted, unopened := f.batch(beta, gadgets, widget("unlisted", "1")), f.batch(beta, gadgets, widget("unopened", "1"))
		unlisted.Listed, unopened.Part.Stream.Identity = true, "other"
		writes := []func() error{
			f.applying(f.Seeder, good), f.applying(lost, f.batch(lost, widgets, widget("lost", "1"))), f.applying(f.Seeder, bad),
			f.applying(beta, unlisted), f.applying(beta, unopened), f.applying(beta, f.batch(beta, widgets, widget("b", "1"))),
		}
		f.must(f.store.Release(f.Context(), lost.Lease))
		f.refuse("new.name = 'refused'")

		start, errs := f.head().Revision, f.together(writes...)
		f.must(errors.Join(errs[0], errs[5]))
		f.fails(storage.ErrLeaseLost, errs[1])
		f.wantText(errs[2], "refusal")
		f.wantText(errs[3], "no list")
		f.wantText(errs[4], "not open")
		equal(f, "changes", describeChanges(f.changes(start)), []string{"- > c/a=1", "- > c/b=1"})
		f.wantCheckpoints(good.Part, map[string]string{"": "after"})
		f.wantCheckpoints(bad.Part, nil)
		equal(f, "owned objects", []int64{f.statuses()[0].Objects, f.statuses()[1].Objects}, []int64{0, 1})
	}
	onBothEngines(t, test)
	t.Run("pgbouncer", func(t *testing.T) {
		cluster, err := postgres.Shared(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		dsn := postgres.Database(t)
		bouncer, err := cluster.StartPgBouncer(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = bouncer.Close() })
		test(newFixture(t, bouncer.Redirect(dsn)))
	})
}

func TestWritesInOneCommitSeeOneAnother(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		beta := storagetest.NewSeeder(f, f.store, "beta")
		start := f.Put(widgets, "c", widget("a", "origin"))
		moved, gone := f.batch(beta, widgets, widget("a", "moved")), f.batch(beta, widgets, widget("a", "moved"))
		gone.Ops[0].Delete = true
		f.must(errors.Join(f.together(f.applying(beta, moved), f.applying(beta, gone))...))
		f.wantChanges(start, "c/a=origin > c/a=moved", "c/a=moved > c/a=origin")

		// The list begins after the put, so it must drop its checkpoint and, at its end, its object.
		put := f.batch(f.Seeder, gadgets, widget("unlisted", "1"))
		inC := storage.Part{Stream: put.Part.Stream, Cluster: "c"}
		f.must(errors.Join(f.together(f.applying(f.Seeder, put), func() error { return f.store.BeginList(f.Context(), f.Lease, inC) })...))
		f.must(f.store.EndList(f.Context(), f.Lease, inC, ""))
		f.wantCheckpoints(put.Part, nil)
		equal(f, "changes", describeChanges(f.changes(start, gadgets)), []string{"- > c/unlisted=1", "c/unlisted=1 > -"})
	})
}

func TestALeaseOrACallerThatEndsDuringACommitFailsNoOther(t *testing.T) {
	f := onPostgres(t)
	beta := storagetest.NewSeeder(t, f.store, "beta")
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	left := f.batch(f.Seeder, gadgets, widget("left", "1"))
	writes := []func() error{
		func() error { return f.store.Apply(ctx, f.Lease, left) },
		f.applying(beta, f.batch(beta, widgets, widget("late", "1"))), f.applying(f.Seeder, f.batch(f.Seeder, widgets, widget("a", "1"))),
	}
	// The commit stops at its first write, after it has found both leases held.
	start, gate, results := f.head().Revision, f.sql("BEGIN; LOCK kcpedia_store.bodies IN SHARE MODE"), make(chan []error, 1)
	go func() { results <- f.together(writes...) }()
	f.awaitSessions("wait_event_type = 'Lock'", 1)
	leave()
	f.must(f.store.Release(t.Context(), beta.Lease))
	f.must(gate.Close(t.Context()))

	errs := <-results
	f.fails(context.Canceled, errs[0])
	f.fails(storage.ErrLeaseLost, errs[1])
	f.must(errs[2])
	equal(t, "commits", f.commits(start), []string{"a"})
}

func TestNoWriteHoldsTheRevisionLockForMoreThanThreeRoundTrips(t *testing.T) {
	t.Parallel()
	network, dsn := proxy.New(t, postgres.Database(t))
	f := newFixture(t, dsn)
	beta := storagetest.NewSeeder(t, f.store, "beta")
	builtIn := storage.API{Schema: widgetSchema("s", "v2", "v1")}
	var clusters []string
	for i := range 20 {
		clusters = append(clusters, fmt.Sprint("c", i))
	}
	for _, step := range []struct {
		name  string
		write func()
	}{
		{"a first list", func() { f.relist(f.Seeder, f.Open(widgets), clusters, widget("a", "1"), widget("b", "1")) }},
		{"a list that deletes", func() { f.relist(f.Seeder, f.Open(widgets), clusters, widget("a", "2")) }},
		{"many streams", func() {
			var writes []func() error
			for _, name := range clusters {
				writes = append(writes, f.applying(beta, f.batch(beta, gadgets.GroupVersion().WithResource(name), widget("a", "1"))))
			}
			f.must(errors.Join(f.together(writes...)...))
		}},
		{"workspaces that have objects already", func() {
			f.createWorkspace("c0", "team", 2, "c1")
			f.createWorkspace("root", "org", 1, "c0")
		}},
		{"a wrong path", func() {
			f.putWorkspace("c3", "thief", 5, scheduledSpec, "c2")
			f.createWorkspace("root", "real", 1, "c2")
		}},
		{"a new preferred version", func() { f.SetAPIs("", builtIn) }},
		{"a move", func() {
			beta.Put(viewedClusters, "c1", logicalCluster(2, "c0", "team"))
			beta.Put(widgets, "c1", widget("a", "moved"))
			beta.Delete(widgets, "c1", "", "a")
		}},
		{"a report", func() {
			f.must(f.store.ReportPeriodically(t.Context(), f.Lease, []storage.StreamReport{{Stream: f.Open(widgets).Stream, Phase: storage.PhaseLive}}))
		}},
		{"a shard's removal", func() { f.must(f.store.RemoveShard(t.Context(), f.Lease)) }},
		{"a trim", func() { f.must(f.store.Trim(t.Context(), 0)) }},
	} {
		stop := network.Record()
		step.write()
		if trips := storagetest.LockedRoundTrips(stop()); len(trips) == 0 || slices.Max(trips) > 3 {
			t.Errorf("%s held the lock for %v round trips", step.name, trips)
		}
	}
}

func TestAnEmptyShardCostsTheSameInAFleetOfAnySize(t *testing.T) {
	t.Parallel()
	network, dsn := proxy.New(t, postgres.Database(t))
	f := newFixture(t, dsn)
	sent := func(shard string, clusters int) (bytes int) {
		var ops []storage.Op
		for i := range clusters {
			ops = append(ops, storage.Op{Content: f.Content(fmt.Sprint("c", i), widget("a", "1"))})
		}
		f.Apply(widgets, ops...)
		seeder := storagetest.NewSeeder(t, f.store, shard)
		seeder.Open(widgets)
		stop := network.Record()
		seeder.SetAPIs("", storage.API{Schema: widgetSchema(shard, "v1")})
		return len(slices.Concat(slices.Concat(stop()...)...))
	}
	if small, large := sent("beta", 1), sent("zeta", 500); large > small*3/2 {
		t.Errorf("the writer sent %d bytes for a shard beside 1 cluster, and %d beside 500", small, large)
	}
}

func TestALargeMoveIsWrittenInPagesAndFinishedAfterAFailure(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		objects := make([]string, 2010)
		for i := range objects {
			objects[i] = widget(fmt.Sprintf("w%04d", i), "")
		}
		f.Put(widgets, "c", objects...)
		link := f.batch(f.Seeder, storagetest.Workspaces)
		link.Ops = []storage.Op{{Content: f.Content("root", `{"metadata":{"name":"org"}}`)}}
		link.Ops[0].Content.Child = "c"
		lift := f.refuse("new.name = 'w2009' AND new.path = 'root:org'")
		f.wantText(f.applying(f.Seeder, link)(), "refusal")
		equal(f, "objects moved by the first commit", len(f.widgetsUnder(0, "root")), 2000)

		lift()
		f.wantCheckpoints(link.Part, map[string]string{"": "after"})
		equal(f, "objects moved once the stream is open again", len(f.widgetsUnder(0, "root")), len(objects))
	})
}

func TestAShardWhoseReportsStopIsStaleThoughItsLeaseIsRenewed(t *testing.T) {
	v := onViews(t)
	report := storage.StreamReport{Stream: v.Open(widgets).Stream, Phase: storage.PhaseListing, Lag: 1500 * time.Millisecond}
	want := func(phase storage.Phase, cause string, leastLag time.Duration) {
		t.Helper()
		status := v.statuses()[0]
		if status.Phase != phase || status.Error != cause || status.Lag < leastLag {
			t.Fatalf("got %+v, want %s with %q and a lag of %s", status, phase, cause, leastLag)
		}
		v.want(fmt.Sprintf("SELECT format('%%s|%%s|%%s', phase, error, lag_seconds >= %f) FROM sync_status", leastLag.Seconds()), string(phase)+"|"+cause+"|t")
	}
	v.must(v.store.ReportPeriodically(t.Context(), v.Lease, []storage.StreamReport{report}))
	want(storage.PhaseListing, "", report.Lag)

	v.sql("UPDATE kcpedia_store.shards SET reported_at = now() - interval '16 seconds'")
	v.must(v.store.Renew(t.Context(), v.Lease, time.Hour))
	want(storage.PhaseStale, "the syncer cannot write to the database", 17*time.Second)

	v.must(v.store.ReportPeriodically(t.Context(), v.Lease, nil))
	want(storage.PhaseListing, "", report.Lag)
}
