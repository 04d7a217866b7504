package feed_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// journal records what a follower tells its handler.
type journal struct {
	mu    sync.Mutex
	calls []string
}

func (j *journal) Put(object *storage.Object) { j.record("put " + object.Name) }
func (j *journal) Delete(key storage.Key)     { j.record("delete " + key.Name) }

func (j *journal) record(call string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.calls = append(j.calls, call)
}

// expect checks the calls since the last check, once the follower has reached a revision.
func (j *journal) expect(t *testing.T, follower *feed.Follower, revision int64, want ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	if err := follower.WaitFor(ctx, revision); err != nil {
		t.Fatal(err)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Equal(j.calls, want) {
		t.Errorf("the handler got %q, want %q", j.calls, want)
	}
	j.calls = nil
}

func TestFollowGivesOnlyTheDifferencesAfterARelist(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		revision := m.put(widget("changed"), widget("deleted"), widget("kept"))
		var j journal
		follower := m.feed.Follow(t.Context(), all, &j)
		<-follower.Synced()
		j.expect(t, follower, revision, "put changed", "put deleted", "put kept")

		m.put(widget("brief"))
		m.delete(widget("brief"))
		j.expect(t, follower, m.put(object{resource: gadgets, cluster: "c0", name: "other"}), "put brief", "delete brief")

		m.reader.failWith(storage.ErrExpired)
		eventually(t, "the watch ends", func() bool { return m.feed.Watchers() == 0 })
		m.put(widget("changed", "step=2"), widget("new"))
		revision = m.delete(widget("deleted"))
		m.reader.failWith(nil)
		j.expect(t, follower, revision, "put changed", "put new", "delete deleted")

		m.shutDown()
		<-follower.Done()
	})
}

func TestFollowKnowsHowFreshItIs(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		m.reader.failWith(storage.ErrUnavailable)
		follower := m.feed.Follow(t.Context(), all, &journal{})
		m.reader.awaitFailures(t, 2)
		if !follower.FreshAt().IsZero() {
			t.Error("a follower that never listed is fresh")
		}
		m.reader.failWith(nil)
		<-follower.Synced()
		idle := time.Now()
		eventually(t, "an idle follower stays fresh", func() bool { return follower.FreshAt().After(idle) })

		m.reader.failWith(storage.ErrUnavailable)
		down := time.Now()
		m.reader.awaitFailures(t, 2)
		if follower.FreshAt().After(down) {
			t.Error("a follower is fresh while the database is down")
		}
	})
}
