package feed_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

func TestEnteringAndLeavingATest(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		start := m.put(widget("old", "app=shop", "size=big"), widget("other", "app=shop"))
		request := feed.Request{Sources: labelled(t, "app=shop"), InitialEvents: true, Test: func(_ context.Context, object *storage.Object) (bool, error) {
			return label(object, "size") == "big", nil
		}}
		live := m.watch(request)
		if first := feed.ObjectOf(live.next()); first.Name != "old" {
			t.Errorf("the first event is of %s", first.Name)
		}
		m.put(widget("a", "app=shop"))
		m.put(widget("a", "app=shop", "step=0"))
		want := []string{
			fmt.Sprint("ADDED step=1 ", m.put(widget("a", "app=shop", "size=big", "step=1"))),
			fmt.Sprint("MODIFIED step=2 ", m.put(widget("a", "app=shop", "size=big", "step=2"))),
			fmt.Sprint("DELETED step=2 ", m.put(widget("a", "app=shop", "step=3"))),
		}
		m.put(widget("a", "app=lab", "size=big", "step=4"))
		want = append(want, fmt.Sprint("ADDED step=5 ", m.put(widget("a", "app=shop", "size=big", "step=5"))), fmt.Sprint("DELETED step=5 ", m.delete(widget("a"))))

		request.InitialEvents, request.Revision = false, start
		for name, w := range map[string]*watcher{"live": live, "replayed": m.watch(request)} {
			var got []string
			for _, event := range w.take(len(want)) {
				got = append(got, fmt.Sprint(event.Type, " step=", label(feed.ObjectOf(event), "step"), " ", feed.ObjectOf(event).Revision))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
		}
	})
}

func TestASlowTestHoldsUpNoOtherWatchAndSkipsNothing(t *testing.T) {
	t.Run("the watch ends meanwhile", func(t *testing.T) { slowTestEndsWith(t, io.EOF) })
	t.Run("the test fails", func(t *testing.T) { slowTestEndsWith(t, errors.New("broken")) })
}

func slowTestEndsWith(t *testing.T, want error) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		other, running, failing := m.joined(), make(chan struct{}), make(chan struct{})
		slow := m.watch(feed.Request{Sources: all, Bookmarks: true, Test: func(ctx context.Context, _ *storage.Object) (bool, error) {
			close(running)
			select {
			case <-ctx.Done():
				return false, ctx.Err()
			case <-failing:
				return false, want
			}
		}})
		first := m.put(widget("a"))
		drained := make(chan struct{})
		go func() {
			defer close(drained)
			events, err := slow.drain()
			if !errors.Is(err, want) || len(events) > 0 && events[len(events)-1].Revision >= first {
				t.Errorf("got %+v and %v, want nothing from %d on and %v", events, err, first, want)
			}
		}()
		<-running
		m.put(widget("b"))
		other.take(2)
		if errors.Is(want, io.EOF) {
			slow.cancel()
		} else {
			close(failing)
		}
		<-drained
	})
}
