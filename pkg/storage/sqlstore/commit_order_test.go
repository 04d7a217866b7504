package sqlstore_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// onGatedPostgres has each commit stop at its checkpoint, which comes after its
// revisions and its rows, for as long as the gate of that checkpoint's value is closed.
// A row stops in the same way at the gate of its name.
func onGatedPostgres(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	f := newFixture(t, postgres.Database(t))
	f.sql(`CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$
		BEGIN
			IF TG_TABLE_NAME = 'objects' THEN
				PERFORM pg_advisory_xact_lock_shared(hashtext(NEW.name), 0);
			ELSE
				PERFORM pg_advisory_xact_lock_shared(hashtext(convert_from(NEW.value, 'UTF8')), 0);
			END IF;
			RETURN NEW;
		END $$;
		CREATE TRIGGER gate BEFORE INSERT ON kcpedia_store.checkpoints FOR EACH ROW EXECUTE FUNCTION gate();
		CREATE TRIGGER gate BEFORE INSERT ON kcpedia_store.objects FOR EACH ROW EXECUTE FUNCTION gate()`)
	// The first commit after a start skips revisions, which takes the write lock alone.
	f.Put(gadgets, "c", widget("first", "1"))
	return f
}

func (f *fixture) closeGate(name string) (open func()) {
	gate := f.sql("SELECT pg_advisory_lock(hashtext('" + name + "'), 0)")
	return func() { f.must(gate.Close(f.Context())) }
}

// writer is a syncer of its own with one batch to write, whose checkpoint is its shard's name.
type writer struct {
	*fixture
	batch  storage.Batch
	result chan error
}

func (f *fixture) newWriter(shard string, objects ...string) *writer {
	store := storagetest.Open(f, f.dsn)
	w := &writer{fixture: &fixture{T: f.T, Seeder: storagetest.NewSeeder(f, store, shard), dsn: f.dsn, store: store}, result: make(chan error, 1)}
	w.batch = w.fixture.batch(w.Seeder, widgets, objects...)
	w.batch.Checkpoint = shard
	return w
}

func (w *writer) session() string {
	return "application_name = 'kcpedia writer " + w.Lease.Token[:7] + "'"
}

// The statements in which a writer may be made to wait.
const (
	atRow        = "COPY kcpedia_store.objects"
	atCheckpoint = "checkpoints"
	atTurn       = "await_turn"
)

// runUntil starts the write, and returns once it waits in a statement.
func (w *writer) runUntil(statement string) {
	w.Helper()
	go func() { w.result <- w.store.Apply(w.Context(), w.Lease, w.batch) }()
	w.awaitSessions(w.session()+" AND wait_event_type = 'Lock' AND strpos(query, '"+statement+"') > 0", 1)
}

func (w *writer) kill() {
	w.Helper()
	w.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE " + w.session())
	w.fails(storage.ErrUnavailable, <-w.result)
}

func TestWritersWriteSideBySideAndCommitInOrder(t *testing.T) {
	f := onGatedPostgres(t)
	slow, fast := f.newWriter("slow", widget("a", "1"), widget("a", "2")), f.newWriter("fast", widget("b", "1"), widget("b", "2"))
	unchanged := f.applying(f.Seeder, f.batch(f.Seeder, gadgets, widget("first", "1")))
	start, open := f.head().Revision, f.closeGate("a")
	slow.runUntil(atRow)
	fast.runUntil(atTurn)

	// What takes no revision waits for neither.
	f.must(unchanged())
	f.wantWidgets(0)
	equal(t, "the revision", f.head().Revision, start)
	open()
	f.must(errors.Join(<-slow.result, <-fast.result))
	f.wantChanges(start, "- > c/a=1", "c/a=1 > c/a=2", "- > c/b=1", "c/b=1 > c/b=2")
	if times := fast.store.WriteTimes(); times.Serial <= 0 || times.Waiting <= 0 {
		t.Errorf("the writer that waited reports %+v", times)
	}
}

func TestAWriterThatDiesBetweenItsStepsLeavesNothingAndHoldsNobodyUp(t *testing.T) {
	for step, gate := range map[string]string{atRow: "b", atCheckpoint: "dying", atTurn: "unused"} {
		t.Run(step, func(t *testing.T) {
			f := onGatedPostgres(t)
			slow, dying, last := f.newWriter("slow", widget("a", "1")), f.newWriter("dying", widget("b", "1")), f.newWriter("last", widget("c", "1"))
			start, openSlow, openDying := f.head().Revision, f.closeGate("slow"), f.closeGate(gate)
			slow.runUntil(atCheckpoint)
			dying.runUntil(step)
			last.runUntil(atTurn)

			// The last one now overtakes the slow one, and a reader sees it.
			dying.kill()
			f.must(<-last.result)
			seen := f.head().Revision
			f.wantWidgets(seen, "c/c=1")
			openSlow()
			f.must(<-slow.result)
			f.wantWidgets(seen, "c/c=1")
			f.wantChanges(seen, "- > c/a=1")
			dying.wantCheckpoints(dying.batch.Part, nil)

			openDying()
			f.must(dying.store.Apply(t.Context(), dying.Lease, dying.batch))
			f.wantChanges(start, "- > c/c=1", "- > c/a=1", "- > c/b=1")
		})
	}
}

func TestTwoShardsThatBringOneKeyAtOnceBothOwnIt(t *testing.T) {
	for name, waits := range map[string][2]string{
		"in the order of their revisions": {atCheckpoint, atRow},
		"in the other order":              {atRow, atTurn},
	} {
		t.Run(name, func(t *testing.T) {
			f := onGatedPostgres(t)
			first, second := f.newWriter("early", widget("a", "1"), widget("moved", "early")), f.newWriter("late", widget("moved", "late"))
			open := f.closeGate(map[string]string{atCheckpoint: "early", atRow: "a"}[waits[0]])
			first.runUntil(waits[0])
			second.runUntil(waits[1])
			open()
			f.must(errors.Join(<-first.result, <-second.result))

			first.Delete(widgets, "c", "", "moved")
			f.wantWidgets(0, "c/a=1", "c/moved=late")
			second.Delete(widgets, "c", "", "moved")
			f.wantWidgets(0, "c/a=1")
		})
	}
}

func TestAKeyThatComesAndGoesOnOneShardStaysIfAnotherBringsItAtOnce(t *testing.T) {
	f := onGatedPostgres(t)
	keeps, loses := f.newWriter("keeps", widget("a", "1"), widget("moved", "kept")), f.newWriter("loses", widget("moved", "lost"))
	loses.batch.Ops = append(loses.batch.Ops, storage.Op{Content: loses.batch.Ops[0].Content, Delete: true})
	start, open := f.head().Revision, f.closeGate("a")
	keeps.runUntil(atRow)
	loses.runUntil(atTurn)
	open()
	f.must(errors.Join(<-keeps.result, <-loses.result))

	f.wantWidgets(0, "c/a=1", "c/moved=kept")
	changes := f.changes(start, widgets)
	if last := changes[len(changes)-1].New; last == nil || describe(last) != "c/moved=kept" {
		t.Errorf("a watcher does not end with the object that is served: %v", describeChanges(changes))
	}
}

func TestAChangeOfPathWaitsForTheWritersThatReadTheOldOne(t *testing.T) {
	f := onGatedPostgres(t)
	slow := f.newWriter("slow", widget("a", "1"))
	link := f.batch(f.Seeder, storagetest.Workspaces)
	link.Ops = []storage.Op{{Content: f.Content("root", `{"metadata":{"name":"org"}}`)}}
	link.Ops[0].Content.Child = "c"
	start, open, linked := f.head().Revision, f.closeGate("a"), make(chan error, 1)
	slow.runUntil(atRow)
	go func() { linked <- f.applying(f.Seeder, link)() }()
	f.awaitSessions("wait_event_type = 'Lock' AND query LIKE '%write_lock%'", 1)
	open()
	f.must(errors.Join(<-slow.result, <-linked))
	f.wantChanges(start, "- > c/a=1", "c/a=1 > root:org/a=1")
}

// Each writer has keys of its own, and now and then writes one that they all share.
func TestEverySnapshotAmongRacingWritersIsTheSumOfTheChangesBeforeIt(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		start := f.Put(gadgets, "c", widget("first", "1"))
		var writers sync.WaitGroup
		for w := range 3 {
			store := storagetest.Open(f, f.dsn)
			seeder := storagetest.NewSeeder(f, store, fmt.Sprint("shard", w))
			part := seeder.Open(widgets)
			writers.Go(func() {
				random := rand.New(rand.NewPCG(1, uint64(w)))
				for i := range 25 {
					ops := make([]storage.Op, 1+random.IntN(4))
					for j := range ops {
						ops[j] = storage.Op{Content: seeder.Content(fmt.Sprint("c", w, random.IntN(4)), widget("a", fmt.Sprint(i, j))), Delete: random.IntN(4) == 0}
					}
					if i%8 == 0 {
						ops = append(ops, storage.Op{Content: seeder.Content("shared", widget("a", fmt.Sprint(w, i))), Delete: i == 24})
					}
					if err := store.Apply(f.Context(), seeder.Lease, storage.Batch{Part: part, Ops: ops}); err != nil {
						f.Error(err)
					}
				}
			})
		}
		done := make(chan struct{})
		go func() { writers.Wait(); close(done) }()
		defer writers.Wait()

		snapshots := map[int64][]*storage.Object{}
		var followed []storage.Change
		for after, writing := start, true; writing; {
			select {
			case <-done:
				writing = false
			default:
			}
			objects, page := f.list(storage.Query{Sources: everything(widgets)})
			snapshots[page.Revision] = objects
			for _, change := range f.changes(after, widgets) {
				followed, after = append(followed, change), change.Revision
			}
		}
		equal(f, "the changes that were followed", describeChanges(followed), describeChanges(f.changes(start, widgets)))
		state := map[string]string{}
		for _, revision := range slices.Sorted(maps.Keys(snapshots)) {
			for ; len(followed) > 0 && followed[0].Revision <= revision; followed = followed[1:] {
				if change := followed[0]; change.New == nil {
					delete(state, change.Old.Cluster)
				} else {
					state[change.New.Cluster] = describe(change.New)
				}
			}
			listed := map[string]string{}
			for _, object := range snapshots[revision] {
				listed[object.Cluster] += describe(object)
			}
			equal(f, fmt.Sprint("the objects at revision ", revision), listed, state)
		}
		equal(f, "the key that every writer has deleted", state["shared"], "")
	})
}
