package feed_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/test/env/simulated"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// notified is a database that wakes the feed when the test says so, and never by polling.
type notified struct {
	feed.Reader
	wakeups chan struct{}
}

func (n notified) Wakeups(context.Context) <-chan struct{} { return n.wakeups }

func TestChangesGatherBrieflyForACrowdAndNotForAFew(t *testing.T) {
	for watchers, want := range map[int]time.Duration{2: 0, 100 * runtime.GOMAXPROCS(0): 10 * time.Millisecond} {
		t.Run(fmt.Sprint(watchers), func(t *testing.T) {
			simulated.Run(t, func(t *testing.T) {
				store := storagetest.NewSQLite(t)
				database := notified{store, make(chan struct{}, 1)}
				m := &mirror{t: t, seeder: storagetest.NewSeeder(t, store, "shard"), feed: feed.New(database, feed.Options{})}
				m.put(widget("before"))
				go m.feed.Run(t.Context())
				crowd := make([]*watcher, watchers)
				for i := range crowd {
					crowd[i] = m.watch(feed.Request{Sources: all})
				}
				deliver := func(name string) time.Duration {
					synctest.Wait()
					m.put(widget(name))
					start := time.Now()
					database.wakeups <- struct{}{}
					for _, w := range crowd {
						if got := feed.ObjectOf(w.next()).Name; got != name {
							t.Fatalf("got %s, want %s", got, name)
						}
					}
					return time.Since(start)
				}
				deliver("joining")
				deliver("joined")
				time.Sleep(time.Second)
				if waited := deliver("first"); waited != 0 {
					t.Errorf("a change after a quiet time waited %v", waited)
				}
				if waited := deliver("second"); waited != want {
					t.Errorf("the next waited %v, want %v", waited, want)
				}
			})
		})
	}
}
