//go:build citus

package sqlstore_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func TestWorkspacesAreSpreadEvenlyAndEachIsOnOneWorker(t *testing.T) {
	t.Parallel()
	i := newDistributed(t, citus.Shared(t))
	const workspaces, each = 1000, 5
	for _, spec := range []string{"1", "2"} {
		var ops []storage.Op
		for n := range workspaces * each {
			ops = append(ops, storage.Op{Content: i.Content(fmt.Sprint("c", n/each), widget(fmt.Sprint("w", n), spec))})
		}
		i.Apply(widgets, ops...)
	}
	for table, states := range map[string]int{"objects": 1, "history": 1, "bodies": 2} {
		all := workspaces * each * states
		first, second := i.rowsOn(i.cluster.Workers[0], table, "true"), i.rowsOn(i.cluster.Workers[1], table, "true")
		t.Logf("%s: %d and %d rows", table, first, second)
		if first+second != all || min(first, second) < all*45/100 {
			t.Errorf("the workers have %d and %d of the %d rows of %s", first, second, all, table)
		}
		for _, worker := range i.cluster.Workers {
			equal(t, "a workspace's rows of "+table, i.rowsOn(worker, table, "cluster = '"+i.clustersOn(worker, 1)[0]+"'"), each*states)
		}
	}
}

// readsOf returns each kind of read, confined by a filter.
func (f *fixture) readsOf(filter storage.Filter, past int64) map[string]func() (int, error) {
	sources := []storage.Source{{Resource: widgets, Filter: filter}}
	list := func(query storage.Query) func() (int, error) {
		return func() (int, error) {
			objects, _, err := f.tryList(query)
			return len(objects), err
		}
	}
	narrowed := func(more storage.Filter) []storage.Source {
		return []storage.Source{{Resource: widgets, Filter: filter.And(more)}}
	}
	return map[string]func() (int, error){
		"list":     list(storage.Query{Sources: sources}),
		"page":     list(storage.Query{Sources: sources, Limit: 100, CountRemaining: true}),
		"past":     list(storage.Query{Sources: sources, Revision: past}),
		"by field": list(storage.Query{Sources: sources, Order: []storage.Sort{{By: storage.SortByField, Field: keys("spec")}}}),
		"text":     list(storage.Query{Sources: narrowed(storage.Filter{Text: []string{"widget"}})}),
		"kinds":    list(storage.Query{Sources: append(sources, storage.Source{Resource: gadgets, Filter: filter})}),
		"count": func() (int, error) {
			counts, err := f.store.Count(f.Context(), storage.CountQuery{Sources: sources})
			if err != nil {
				return 0, err
			}
			return int(counts.Groups[0].Count), nil
		},
	}
}

// readsIn returns each kind of read of one workspace, and all give 2.
func (f *fixture) readsIn(cluster string, past int64) map[string]func() (int, error) {
	key := storage.Key{Resource: widgets, Cluster: cluster, Name: "a"}
	reads := f.readsOf(storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: []string{cluster}}}}, past)
	reads["get"] = func() (int, error) {
		object, err := f.store.Get(f.Context(), key)
		if err != nil {
			return 0, err
		}
		return strings.Count(describe(object), "x"), nil
	}
	reads["history"] = func() (int, error) {
		changes, err := f.store.History(f.Context(), key, 10)
		return len(changes), err
	}
	return reads
}

func TestAWorkerThatIsDownFailsOnlyTheReadsThatNeedIt(t *testing.T) {
	t.Parallel()
	i := newDistributed(t, citus.New(t, postgres.Options{}))
	workers := i.cluster.Workers
	clusters := []string{i.clustersOn(workers[0], 1)[0], i.clustersOn(workers[1], 1)[0]}
	var past int64
	for _, cluster := range clusters {
		i.Link("root", cluster, cluster)
		past = i.Put(widgets, cluster, widget("a", "x"), widget("b", "x"))
	}
	for _, cluster := range clusters {
		i.Put(widgets, cluster, widget("a", "xx"))
	}
	reader, analyst := i.newReader(), i.connect(i.dsnOf(i.analyst))
	want := func(what string, reads map[string]func() (int, error), count int, failure error) {
		t.Helper()
		for name, read := range reads {
			if got, err := read(); !errors.Is(err, failure) || got != count {
				t.Errorf("%s, %s: got %d and %v, want %d and %v", what, name, got, err, count, failure)
			}
		}
	}
	for down, worker := range workers {
		want("all up", reader.readsOf(storage.Filter{}, past), 4, nil)
		i.must(worker.Crash())
		want("the fleet", reader.readsOf(storage.Filter{}, past), 0, storage.ErrUnavailable)
		want("its workspace", reader.readsIn(clusters[down], past), 0, storage.ErrUnavailable)
		want("another workspace", reader.readsIn(clusters[1-down], past), 2, nil)
		_, err := reader.store.Changes(t.Context(), past, nil)
		i.fails(storage.ErrUnavailable, err)
		analyst.refuses(fmt.Sprint(worker.Port), "SELECT count(*) FROM objects")
		analyst.want("SELECT count(*) FROM objects WHERE cluster = '"+clusters[1-down]+"'", "2")
		i.must(worker.Start(t.Context()))
	}
}

func TestAWorkerCrashesUnderLoad(t *testing.T) {
	t.Parallel()
	i := newDistributed(t, citus.New(t, postgres.Options{Settings: map[string]string{"citus.recover_2pc_interval": "1s"}}))
	l := i.startLoad()
	for _, worker := range i.cluster.Workers {
		refused := l.actors["list"].unavailable.Load()
		i.must(worker.Crash())
		i.eventually("a list is refused", func() bool { return t.Failed() || l.actors["list"].unavailable.Load() > refused })
		i.must(worker.Start(t.Context()))
		l.awaitProgress()
	}
}

func TestAddingAWorkerAndRebalancingUnderLoad(t *testing.T) {
	t.Parallel()
	i := newDistributed(t, citus.New(t, postgres.Options{}))
	l := i.startLoad()
	added, err := i.cluster.StartNode(t.Context())
	i.must(err)
	i.cluster.Workers = append(i.cluster.Workers, added)
	i.must(citus.Exec(t.Context(), added.DSN("postgres"), "CREATE DATABASE "+i.database))
	i.must(citus.Exec(t.Context(), added.DSN(i.database), "CREATE EXTENSION citus"))
	i.admin.rows("SELECT citus_add_node('127.0.0.1', $1)", added.Port)
	l.awaitProgress()

	i.admin.rows("SELECT citus_rebalance_start(rebalance_strategy => 'by_shard_count')")
	i.admin.rows("SELECT citus_rebalance_wait()")
	i.admin.want("SELECT state FROM citus_rebalance_status()", "finished")
	l.awaitProgress()
	l.stop()
	i.admin.want("SELECT count(*) FROM citus_shards WHERE table_name = 'kcpedia_store.objects'::regclass GROUP BY nodeport", "2", "2", "2")
	if i.rowsOn(added, "objects", "true") == 0 {
		t.Error("the new worker has no objects")
	}
}

func TestACommitThatOneWorkerLacksIsNeverSeenInPart(t *testing.T) {
	t.Parallel()
	// A session that asks for it waits for a standby that never comes, after the coordinator's commit and before the workers'.
	i := newDistributed(t, citus.New(t, postgres.Options{Settings: map[string]string{
		"synchronous_standby_names": "absent", "synchronous_commit": "local", "citus.recover_2pc_interval": "-1",
	}}))
	workers := i.cluster.Workers
	reached, cut := i.clustersOn(workers[0], 1)[0], i.clustersOn(workers[1], 1)[0]
	start := i.head().Revision
	batch := storage.Batch{Part: i.Open(widgets)}
	for _, cluster := range []string{reached, cut} {
		i.Put(widgets, cluster, widget("a", "1"), widget("b", "1"))
		batch.Ops = append(batch.Ops, storage.Op{Content: i.Content(cluster, widget("a", "2"))}, storage.Op{Content: i.Content(cluster, widget("c", "2"))},
			storage.Op{Content: &storage.Content{Cluster: cluster, Name: "b"}, Delete: true})
	}
	other := storagetest.NewSeeder(t, i.store, "beta")
	later := storage.Batch{Part: other.Open(gadgets), Ops: []storage.Op{{Content: other.Content(reached, widget("g", "1"))}}}
	before := i.head().Revision
	reader, analyst := i.newReader(), i.connect(i.dsnOf(i.analyst))
	want := func(widgets string, changes int) {
		t.Helper()
		for _, cluster := range []string{reached, cut} {
			objects, _ := reader.list(storage.Query{Sources: []storage.Source{{Resource: batch.Part.Stream.Resource, Filter: storage.Filter{Allowed: []storage.Allowlist{{{Cluster: cluster}}}}}}})
			var listed string
			for _, object := range objects {
				listed += strings.TrimPrefix(describe(object), cluster)
			}
			equal(t, "the list of "+cluster, listed, widgets)
			got, err := reader.store.Get(t.Context(), objects[0].Key)
			i.must(err)
			equal(t, "the get in "+cluster, describe(got), describe(objects[0]))
			for _, relation := range []string{"objects", "objects_at(now())"} {
				analyst.want("SELECT string_agg('/' || name || '=' || (object ->> 'spec'), '' ORDER BY name) FROM "+relation+" WHERE resource = 'widgets' AND cluster = '"+cluster+"'", widgets)
			}
		}
		equal(t, "changes", len(reader.changes(start, batch.Part.Stream.Resource)), changes)
		analyst.want("SELECT count(*) FROM changes WHERE resource = 'widgets'", fmt.Sprint(changes))
	}

	result := make(chan error, 1)
	waiting := i.reader(i.dsn+"&synchronous_commit=on", sqlstore.Options{}).store
	go func() { result <- waiting.Apply(t.Context(), i.Lease, batch) }()
	i.admin.awaitSessions("wait_event = 'SyncRep'", 1)
	want("/a=1/b=1", 4)
	i.must(workers[1].Restart(t.Context()))
	i.admin.want("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'", "t")
	i.fails(storage.ErrUnavailable, <-result)
	equal(t, "the new widget on each worker", []int{i.rowsOn(workers[0], "objects", "name = 'c'"), i.rowsOn(workers[1], "objects", "name = 'c'")}, []int{1, 0})

	// Nor may a later commit take the revision past it.
	i.fails(storage.ErrUnavailable, i.store.Apply(t.Context(), other.Lease, later))
	equal(t, "the revision", reader.head().Revision, before)
	reader, analyst = i.newReader(), i.connect(i.dsnOf(i.analyst))
	want("/a=1/b=1", 4)

	i.admin.want("GRANT EXECUTE ON FUNCTION recover_prepared_transactions() TO " + i.syncer)
	// A pooled connection fails once if it had one of its own to the worker before the restart.
	i.eventually("the later commit is made", func() bool { return i.store.Apply(t.Context(), other.Lease, later) == nil })
	want("/a=2/c=2", 10)
}

func TestTwoShardsBringOneKeyToAWorkerAtOnce(t *testing.T) {
	f := onPostgres(t)
	// The first commit after a start takes the write lock alone.
	f.Put(gadgets, "c", widget("first", "1"))
	first, second := f.newWriter("first", widget("a", "1")), f.newWriter("second", widget("a", "2"))
	// The first stops at its checkpoint, after its row, which the second then waits for on the worker.
	gate := f.sql("BEGIN; LOCK kcpedia_store.checkpoints IN SHARE MODE")
	first.runUntil(atCheckpoint)
	go func() { second.result <- second.store.Apply(t.Context(), second.Lease, second.batch) }()
	f.awaitSessions(second.session()+" AND state = 'active' AND strpos(query, '"+atRow+"') > 0", 1)
	f.must(gate.Close(t.Context()))
	f.must(errors.Join(<-first.result, <-second.result))
	objects, _ := f.list(storage.Query{Sources: everything(widgets)})
	equal(t, "widgets", len(objects), 1)
}
