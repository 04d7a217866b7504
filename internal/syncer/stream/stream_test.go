package stream

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

func want(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func TestCheckpointsKeepTheirReleasedForm(t *testing.T) {
	const afterList = `{"schema":"s","resourceVersion":"40","boot":"1700"}`
	listed := parseCheckpoint(afterList)
	want(t, listed, afterList)
	want(t, listed.beforeLastEvent(), "")

	// The CRC-32 of "123456789" is 0xCBF43926, which is 1kl8mjq in base 36.
	event := kcpclient.Event{Type: "ADDED", ResourceVersion: "41", Object: []byte("123456789")}
	next := listed.after(event)
	want(t, next, `{"schema":"s","resourceVersion":"41","witness":"ADDED 1kl8mjq"}`)
	want(t, next.beforeLastEvent(), "40")

	sameVersion := kcpclient.Event{Type: "ADDED", ResourceVersion: "41", Object: []byte("other")}
	want(t, []bool{next.isLastEvent(event), next.isLastEvent(sameVersion), next.after(sameVersion) == next}, "[true false true]")
	want(t, parseCheckpoint(`{"resourceVersion":"40"`), "")
}

func TestBackoffDoublesUpToFiveSeconds(t *testing.T) {
	for failures, most := range map[int]time.Duration{0: 100 * time.Millisecond, 3: 800 * time.Millisecond, 6: 5 * time.Second, 1000: 5 * time.Second} {
		seen := map[time.Duration]bool{}
		for cluster := range 100 {
			delay := backoff(failures, kcpclient.Collection{Cluster: fmt.Sprint(cluster)})
			if seen[delay] = true; delay < most*2/3 || delay > most {
				t.Errorf("after %d failures: %s, want two thirds of %s or more", failures, delay, most)
			}
		}
		if len(seen) < 50 {
			t.Errorf("after %d failures 100 clusters have only %d different delays", failures, len(seen))
		}
	}
}

func TestPoolRunsJobsInOrderWithinItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, start := &pool{limit: 2}, time.Now()
		started := make([]time.Duration, 4)
		var done sync.WaitGroup
		for i, seconds := range []time.Duration{5, 1, 2, 1} {
			done.Add(1)
			p.submit(func() {
				defer done.Done()
				started[i] = time.Since(start)
				time.Sleep(seconds * time.Second)
			})
		}
		want(t, p.busy(), "true")
		done.Wait()
		synctest.Wait()
		want(t, started, "[0s 0s 1s 3s]")
		want(t, p.busy(), "false")
	})
}

func TestTableDropsWhatACompleteListLacks(t *testing.T) {
	var changed []string
	table := NewTable(
		func(c *storage.Content) (string, bool) { return string(c.Body), string(c.Body) != "unwanted" },
		func(a, b string) bool { return a == b },
		func(cluster string) { changed = append(changed, cluster) },
	)
	list := func(cluster string, objects ...[3]string) []string {
		changed = nil
		var batch storage.Batch
		for _, o := range objects {
			content := &storage.Content{}
			content.Cluster, content.Name, content.Body = o[0], o[1], []byte(o[2])
			batch.Ops = append(batch.Ops, storage.Op{Content: content})
		}
		if err := errors.Join(table.BeginList(t.Context(), cluster), table.Apply(t.Context(), batch), table.EndList(t.Context(), cluster, "")); err != nil {
			t.Fatal(err)
		}
		return slices.Compact(slices.Sorted(slices.Values(changed)))
	}
	get := func(cluster string) string { return fmt.Sprint(table.Get(cluster)) }

	want(t, list("a", [3]string{"a", "x", "1"}, [3]string{"a", "y", "unwanted"}), "[a]")
	want(t, get("a")+", "+get("b"), "map[x:1] true, map[] false")
	want(t, list("", [3]string{"a", "x", "1"}, [3]string{"b", "x", "2"}), "[ b]")
	want(t, list("b"), "[b]")
	want(t, get("a")+", "+get("b"), "map[x:1] true, map[] true")
	want(t, list(""), "[ a]")
	want(t, get("a"), "map[] true")
}

func TestStatusIsThatOfTheWorstCluster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Config{})
		status := func() string { return fmt.Sprintf("%s: %s", s.Status().Phase, s.Status().Error) }
		s.track(map[string]*reflector{"a": {}, "b": {}})
		s.markSynced("a")
		want(t, status(), "Listing: ")
		s.markSynced("b")
		want(t, status(), "Live: ")

		s.markFailed("b", errors.New("first"))
		time.Sleep(14 * time.Second)
		s.markFailed("a", sinkError(errors.New("second")))
		want(t, status(), "Live: cluster b: first")
		time.Sleep(time.Second)
		want(t, status(), "Stale: cluster b: first")
		s.markSynced("b")
		want(t, status(), "Live: cluster a: write to the database: second")
		want(t, []any{s.Status().ShardErrors, s.Status().SinkErrors, time.Since(s.Status().LastContact)}, "[1 1 15s]")

		s.markFailed("a", &kcpclient.StatusError{Code: http.StatusForbidden, Message: "logical cluster is marked inactive"})
		time.Sleep(time.Hour)
		want(t, status(), "Live: cluster a is marked inactive: its objects are as they were last seen")

		s.update("b", func(h *health) { h.queuedSince = time.Now() })
		time.Sleep(15 * time.Second)
		want(t, status(), "Stale: the shard has too many workspaces to watch them all one by one")
	})
}

// slowSink takes a second for each batch, and records when it got how many objects.
type slowSink struct {
	Sink
	start   time.Time
	mu      sync.Mutex
	batches []string
}

func (s *slowSink) Apply(_ context.Context, batch storage.Batch) error {
	s.mu.Lock()
	s.batches = append(s.batches, fmt.Sprint(len(batch.Ops), "@", time.Since(s.start)))
	s.mu.Unlock()
	time.Sleep(time.Second)
	return nil
}

func (s *slowSink) received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.batches)
}

func TestBatchSizes(t *testing.T) {
	for name, c := range map[string]struct {
		listed         bool
		memory         int64
		objects, bytes int
		want           string
	}{
		"events go out when the sink is free":    {false, 1 << 30, 50, 10, "[1@0s 49@1s]"},
		"a list fills its batches":               {true, 1 << 30, 2001, 10, "[1000@0s 1000@0s 1@1.5s]"},
		"events fill larger ones":                {false, 1 << 30, 2002, 10, "[1@0s 2000@1s 1@2s]"},
		"a list that hangs gives up its batch":   {true, 1 << 30, 3, 10, "[3@500ms]"},
		"large objects make small batches":       {true, 1 << 30, 4, 1 << 19, "[3@0s 1@500ms]"},
		"a list waits for memory":                {true, 25, 4, 10, "[2@0s 2@1.5s]"},
		"an object may exceed all of the memory": {true, 5, 2, 10, "[1@0s 1@1.5s]"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				sink, memory := &slowSink{start: time.Now()}, NewMemory(c.memory*3/2)
				r := New(Config{Shard: NewShard(nil, memory, 1, 1), Sink: sink}).newReflector(t.Context(), "", "s", "", nil)
				b, content := newBatcher(r, c.listed, r.cancel), &storage.Content{}
				content.Body = make([]byte, c.bytes)
				for range c.objects {
					if err := b.add(storage.Op{Content: content}, checkpoint{}); err != nil {
						t.Fatal(err)
					}
					synctest.Wait()
				}
				time.Sleep(time.Minute)
				want(t, b.memory.free.TryAcquire(b.memory.size), "true")
				want(t, b.wait(), "<nil>")
				want(t, sink.received(), c.want)
			})
		})
	}
}

func TestEventsThatWaitUnreadCountAsLag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Config{Shard: NewShard(nil, NewMemory(1<<30), 1, 1), Sink: &slowSink{}})
		b := newBatcher(s.newReflector(t.Context(), "", "s", "", nil), false, nil)
		s.markSynced("")
		add := func() { want(t, b.add(storage.Op{Content: &storage.Content{}}, checkpoint{}), "<nil>") }
		// No batch takes more than two seconds from being read, but the reader never gets to the end.
		for start := time.Now(); time.Since(start) < 17*time.Second; {
			add()
		}
		want(t, []any{s.Status().Phase, s.Status().Lag >= 16*time.Second}, "[Stale true]")

		time.Sleep(10 * time.Second)
		add()
		want(t, b.wait(), "<nil>")
		want(t, []any{s.Status().Phase, s.Status().Lag}, "[Live 1s]")
	})
}

func TestEventsDoNotWaitForTheMemoryOfLists(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sink := &slowSink{start: time.Now()}
		r := New(Config{Shard: NewShard(nil, NewMemory(30), 1, 1), Sink: sink}).newReflector(t.Context(), "", "s", "", nil)
		list, events := newBatcher(r, true, nil), newBatcher(r, false, nil)
		large := storage.Op{Content: &storage.Content{Body: make([]byte, 100)}}
		want(t, errors.Join(list.add(large, checkpoint{}), events.add(large, checkpoint{})), "<nil>")
		synctest.Wait()
		want(t, []any{time.Since(sink.start), sink.received()}, "[0s [1@0s]]")
		want(t, errors.Join(events.wait(), list.wait()), "<nil>")
	})
}

func TestAListMakesSmallBatchesWhileThereAreEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sink := &slowSink{start: time.Now()}
		r := New(Config{Shard: NewShard(nil, NewMemory(1<<30), 1, 1), Sink: sink}).newReflector(t.Context(), "", "s", "", nil)
		read := func(listed bool, objects int) {
			b := newBatcher(r, listed, nil)
			for range objects {
				want(t, b.add(storage.Op{Content: &storage.Content{}}, checkpoint{}), "<nil>")
				synctest.Wait()
			}
			want(t, b.wait(), "<nil>")
		}
		read(false, 1)
		read(true, 500)
		read(true, 500)
		want(t, sink.received(), "[1@0s 400@1s 100@1s 500@2s]")
	})
}
