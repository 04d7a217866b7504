package feed_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

func TestEnteringAndLeavingAFilter(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		start := m.head()
		live := m.watch(feed.Request{Sources: labelled(t, "app=shop")})

		m.put(widget("a", "app=lab"))
		entered := m.put(widget("a", "app=shop", "step=1"))
		changed := m.put(widget("a", "app=shop", "step=2"))
		left := m.put(widget("a", "app=lab", "step=3"))
		again := m.put(widget("a", "app=shop", "step=4"))
		deleted := m.delete(widget("a", "app=shop", "step=4"))

		want := []string{
			fmt.Sprint("ADDED a step=1 ", entered), fmt.Sprint("MODIFIED a step=2 ", changed), fmt.Sprint("DELETED a step=2 ", left),
			fmt.Sprint("ADDED a step=4 ", again), fmt.Sprint("DELETED a step=4 ", deleted),
		}
		replayed := m.watch(feed.Request{Sources: labelled(t, "app=shop"), Revision: start})
		for name, w := range map[string]*watcher{"live": live, "replayed": replayed} {
			var got []string
			for _, event := range w.take(len(want)) {
				got = append(got, fmt.Sprint(event.Type, " ", feed.ObjectOf(event).Name, " step=", label(feed.ObjectOf(event), "step"), " ", feed.ObjectOf(event).Revision))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
		}
	})
}

// Watchers start from random revisions and hang up at random while writes go
// on, with queues so short that they keep leaving the feed and joining it again.
func TestNoEventIsLostRepeatedOrReordered(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{MaxQueue: 5, Grace: timeout, BookmarkInterval: 3 * time.Millisecond})
		start := m.head()
		sources := [][]storage.Source{
			{{Resource: widgets}},
			{{Resource: gadgets}},
			{{Resource: widgets, Filter: storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: []string{"c1"}}}}}, {Resource: gadgets}},
			{{Resource: widgets, Filter: storage.Filter{Allowed: []storage.Allowlist{{{Cluster: "c0"}, {Cluster: "c2"}}}}}},
		}
		sees := []func(storage.Key) bool{
			func(k storage.Key) bool { return k.Resource == widgets },
			func(k storage.Key) bool { return k.Resource == gadgets },
			func(k storage.Key) bool { return k.Resource == gadgets || k.Cluster == "c1" },
			func(k storage.Key) bool { return k.Resource == widgets && k.Cluster != "c1" },
		}

		got := make([][]int64, 2*len(sources))
		var last atomic.Int64
		var clients sync.WaitGroup
		for i := range got {
			clients.Go(func() {
				random := rand.New(rand.NewPCG(1, uint64(i)))
				for resume := start; (last.Load() == 0 || resume < last.Load()) && t.Context().Err() == nil; {
					w, err := m.feed.Watch(t.Context(), feed.Request{Sources: sources[i%len(sources)], Revision: resume, Bookmarks: true})
					if err != nil {
						t.Error(err)
						return
					}
					for range 1 + random.IntN(12) {
						events, err := w.Next(t.Context())
						if err != nil {
							t.Error(err)
							return
						}
						for _, event := range events {
							if resume = event.Revision; event.Type != watch.Bookmark {
								got[i] = append(got[i], event.Revision)
							}
						}
					}
					w.Stop()
				}
			})
		}
		random := rand.New(rand.NewPCG(2, 2))
		for step := range 120 {
			batch := make([]object, 1+random.IntN(20))
			for i := range batch {
				batch[i] = widget(fmt.Sprint("o", i), fmt.Sprint("step=", step))
				batch[i].cluster = fmt.Sprint("c", random.IntN(3))
				if step%3 == 0 {
					batch[i].resource = gadgets
				}
			}
			m.put(batch...)
			if random.IntN(4) == 0 {
				// Time passes only here, and with it come bookmarks.
				time.Sleep(2 * time.Millisecond)
			}
		}
		last.Store(m.head())
		clients.Wait()

		changes := m.changes(start)
		for i := range got {
			var want []int64
			for _, change := range changes {
				if sees[i%len(sees)](change.New.Key) {
					want = append(want, change.Revision)
				}
			}
			if len(want) == 0 || !slices.Equal(want, got[i]) {
				t.Errorf("client %d:\n%s", i, cmp.Diff(want, got[i]))
			}
		}
	})
}

func TestInitialEventsEndWithTheirBookmark(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		m.put(many(300, "step=1")...)
		snapshot := m.delete(widget("w0"))
		w := m.watch(feed.Request{Sources: all, InitialEvents: true, MarkInitialEnd: true})
		changed := m.put(widget("w299", "step=2"))

		for _, event := range w.take(299) {
			if event.Type != watch.Added || label(feed.ObjectOf(event), "step") != "1" {
				t.Fatalf("an initial event is %s %s", event.Type, feed.ObjectOf(event).Body)
			}
		}
		if mark := w.next(); mark.Type != watch.Bookmark || !mark.InitialEventsEnd || mark.Revision != snapshot {
			t.Errorf("after the initial events came %+v, want their bookmark at %d", mark, snapshot)
		}
		if event := w.next(); event.Type != watch.Modified || event.Revision != changed {
			t.Errorf("then came %+v, want the change at %d", event, changed)
		}
	})
}

func TestAClientCutOffAmongTheInitialEventsMissesNothing(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		objects := many(400)
		rand.New(rand.NewPCG(3, 3)).Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
		m.put(objects...)

		w := m.watch(feed.Request{Sources: all, InitialEvents: true, Bookmarks: true})
		events := w.take(1)
		w.End(nil)
		rest, err := w.drain()
		if events = append(events, rest...); !errors.Is(err, io.EOF) || len(events) >= len(objects) {
			t.Fatalf("the watch ended with %v after %d events", err, len(events))
		}
		resumed := m.watch(feed.Request{Sources: all, Revision: events[len(events)-1].Revision})
		names := map[string]bool{}
		for _, event := range append(events, resumed.take(len(objects)-len(events))...) {
			if event.Type != watch.Added {
				t.Fatalf("got %+v", event)
			}
			names[feed.ObjectOf(event).Name] = true
		}
		if len(names) != len(objects) {
			t.Errorf("the client has %d objects of %d", len(names), len(objects))
		}
	})
}

func TestBookmarksAdvancePastOtherResources(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{BookmarkInterval: 5 * time.Millisecond})
		w := m.watch(feed.Request{Sources: all, Bookmarks: true})
		unasked := m.watch(feed.Request{Sources: all})
		other := m.put(object{resource: gadgets, cluster: "c0", name: "g"})
		for event := w.next(); event.Revision < other; event = w.next() {
			if event.Type != watch.Bookmark {
				t.Fatalf("got %+v", event)
			}
		}
		if read := m.reader.resourcesRead(); !slices.Equal(read, []string{"widgets"}) {
			t.Errorf("the feed read %q, though only widgets are watched", read)
		}
		m.put(widget("a"))
		if event := unasked.next(); event.Type != watch.Added {
			t.Errorf("a watcher that takes no bookmarks got %+v", event)
		}
	})
}

func TestEveryCleanEndGivesALastBookmark(t *testing.T) {
	for name, end := range map[string]func(*mirror, *watcher){
		"End":      func(_ *mirror, w *watcher) { w.End(nil) },
		"timeout":  func(_ *mirror, w *watcher) { w.cancel() },
		"shutdown": func(m *mirror, _ *watcher) { m.shutDown() },
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T) {
				m := newMirror(t, feed.Options{})
				w := m.watch(feed.Request{Sources: all, Bookmarks: true})
				revision := m.put(widget("a"))
				w.next()
				end(m, w)
				events, err := w.drain()
				if !errors.Is(err, io.EOF) || len(events) != 1 || events[0].Type != watch.Bookmark || events[0].Revision != revision {
					t.Errorf("got %+v and %v, want a bookmark at %d and EOF", events, err, revision)
				}
				if open := m.feed.Watchers(); open != 0 {
					t.Errorf("%d watchers are left", open)
				}
			})
		})
	}
}

func TestEndWithAnErrorDropsWhatIsQueued(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		w, witness := m.joined(), m.joined()
		m.put(widget("secret"))
		witness.next()
		revoked := errors.New("revoked")
		w.End(revoked)
		if events, err := w.drain(); len(events) != 0 || !errors.Is(err, revoked) {
			t.Errorf("got %+v and %v", events, err)
		}
	})
}

func TestASlowWatcherIsClosedAndCanResume(t *testing.T) {
	for name, options := range map[string]feed.Options{
		"by count": {MaxQueue: 20},
		"by bytes": {MaxQueueBytes: 4000},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T) {
				options.Grace = 10 * time.Millisecond
				m := newMirror(t, options)
				healthy, slow := m.joined(), m.joined()
				for _, object := range many(50) {
					m.put(object)
					if event := healthy.next(); feed.ObjectOf(event).Name != object.name {
						t.Fatalf("the healthy watcher got %s, want %s", feed.ObjectOf(event).Name, object.name)
					}
				}
				eventually(t, "the slow watcher is closed", func() bool { return m.feed.Watchers() == 1 })
				events, err := slow.drain()
				if !errors.Is(err, io.EOF) || len(events) != 1 || events[0].Type != watch.Bookmark {
					t.Fatalf("got %+v and %v, want one bookmark and EOF", events, err)
				}
				resumed := m.watch(feed.Request{Sources: all, Revision: events[0].Revision})
				if first := resumed.next(); feed.ObjectOf(first).Name != "w0" {
					t.Errorf("it resumes at %s, want w0", feed.ObjectOf(first).Name)
				}
			})
		})
	}
}

func TestABurstDoesNotCloseAHealthyWatcher(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{MaxQueue: 100})
		w, witness := m.joined(), m.joined()
		objects := many(3000)
		m.put(objects...)
		// The burst outruns both the queue and the recent changes before w reads any.
		witness.take(len(objects))
		for i, event := range w.take(len(objects)) {
			if feed.ObjectOf(event).Name != objects[i].name {
				t.Fatalf("event %d is for %s", i, feed.ObjectOf(event).Name)
			}
		}
	})
}

func TestAnEventIsEncodedOncePerFormat(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		watchers := []*watcher{m.joined(), m.joined(), m.joined()}
		m.put(widget("a"))
		calls := 0
		for _, w := range watchers {
			event := w.next()
			for _, format := range []string{"json", "table"} {
				data, err := event.Object.Encoded(format, func(o *storage.Object) ([]byte, error) {
					calls++
					return []byte(format + " " + o.Name), nil
				})
				if err != nil || string(data) != format+" a" {
					t.Errorf("%s: got %q, %v", format, data, err)
				}
			}
		}
		if calls != 2 {
			t.Errorf("two formats took %d encodings", calls)
		}
	})
}

func TestAWatchWithNoSourcesSeesNothing(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{BookmarkInterval: 5 * time.Millisecond})
		start := m.head()
		m.joined()
		revision := m.put(widget("a"))
		w := m.watch(feed.Request{Revision: start, Bookmarks: true})
		for event := w.next(); event.Type != watch.Bookmark || event.Revision < revision; event = w.next() {
			if event.Type != watch.Bookmark {
				t.Fatalf("got %+v", event)
			}
		}
	})
}

func TestRevisionsOutsideTheHistory(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		old := m.put(widget("a", "step=1"))
		m.put(widget("a", "step=2"))
		m.put(widget("a", "step=3"))
		m.trimPast(old)
		if _, err := m.feed.Watch(t.Context(), feed.Request{Sources: all, Revision: old}); !errors.Is(err, storage.ErrExpired) {
			t.Errorf("from a trimmed revision: %v", err)
		}
		if _, err := m.feed.Watch(t.Context(), feed.Request{Sources: all, Revision: m.head() + 1}); !errors.Is(err, storage.ErrFuture) {
			t.Errorf("from a future revision: %v", err)
		}
		if event := m.watch(feed.Request{Sources: all, Revision: old, InitialEvents: true}).next(); label(feed.ObjectOf(event), "step") != "3" {
			t.Errorf("initial events no older than a trimmed revision gave %s", feed.ObjectOf(event).Body)
		}
	})
}

func TestAWatchAheadOfTheDatabaseWaitsForIt(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		behind := m.head()
		revision := m.put(widget("a"))
		m.put(widget("b"))
		lagging := &laggingReader{Reader: m.store, head: behind}
		lagging.reads.Store(3)
		w, err := feed.New(lagging, feed.Options{}).Watch(t.Context(), feed.Request{Sources: all, Revision: revision})
		if err != nil {
			t.Fatal(err)
		}
		w.Stop()
	})
}

// laggingReader gives an old head for some reads, as a standby would.
type laggingReader struct {
	storage.Reader
	head  int64
	reads atomic.Int32
}

func (r *laggingReader) Head(ctx context.Context) (storage.Head, error) {
	if r.reads.Add(-1) >= 0 {
		return storage.Head{Revision: r.head}, nil
	}
	return r.Reader.Head(ctx)
}

func TestAnOutageIsRiddenOut(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		start := m.put(many(300)...)
		live := m.joined()
		m.reader.failListAfter(200)
		initial := m.watch(feed.Request{Sources: all, InitialEvents: true})
		behind := m.watch(feed.Request{Sources: all, Revision: start})

		m.reader.failWith(storage.ErrUnavailable)
		m.put(widget("during"))
		m.reader.awaitFailures(t, 2)
		if _, err := m.feed.Watch(t.Context(), feed.Request{Sources: all}); !errors.Is(err, storage.ErrUnavailable) {
			t.Errorf("a new watch during the outage: %v", err)
		}
		m.reader.failWith(nil)

		var names []string
		for _, event := range initial.take(300) {
			names = append(names, feed.ObjectOf(event).Name)
		}
		if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) != 300 || slices.Contains(names, "during") {
			t.Errorf("the initial events were for %s", strings.Join(names, " "))
		}
		for name, w := range map[string]*watcher{"live": live, "initial": initial, "behind": behind} {
			if event := w.next(); feed.ObjectOf(event).Name != "during" {
				t.Errorf("%s got %s", name, feed.ObjectOf(event).Name)
			}
		}
	})
}

func TestLostHistoryEndsEveryWatch(t *testing.T) {
	for name, cause := range map[string]error{"failover": storage.ErrExpired, "gone back": storage.ErrFuture} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T) {
				m := newMirror(t, feed.Options{})
				w := m.joined()
				m.reader.failWith(cause)
				if events, err := w.drain(); len(events) != 0 || !errors.Is(err, storage.ErrExpired) {
					t.Errorf("got %+v and %v", events, err)
				}
				m.reader.failWith(nil)
				eventually(t, "the feed starts again", func() bool { return m.reader.lastCall() == "Head" })
				m.joined()
			})
		})
	}
}

// The feed holds the changes around the revision, but a client that has it has
// seen changes that this database never had.
func TestARevisionLostInAFailoverIsRefused(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		witness := m.joined()
		lost := m.put(widget("a"))
		m.put(widget("b"))
		witness.take(2)
		m.reader.lose(lost)
		if events, err := m.watch(feed.Request{Sources: all, Revision: lost}).drain(); len(events) != 0 || !errors.Is(err, storage.ErrExpired) {
			t.Errorf("got %+v and %v", events, err)
		}
	})
}
