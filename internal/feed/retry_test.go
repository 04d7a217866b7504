package feed_test

import (
	"errors"
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

func TestAWatchThatCannotReadWhatItMissedSaysSo(t *testing.T) {
	for name, test := range map[string]struct {
		cause   error
		initial bool
	}{
		"timeout":        {cause: storage.ErrTimeout},
		"refusal":        {cause: storage.ErrUnavailable},
		"any other":      {cause: errors.New("permission denied")},
		"initial events": {cause: storage.ErrUnavailable, initial: true},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T) {
				m := newMirror(t, feed.Options{})
				start := m.put(widget("a"))
				m.joined()
				m.reader.locked(func() { m.reader.ownErr = test.cause })
				events, err := m.watch(feed.Request{Sources: all, Revision: start, InitialEvents: test.initial}).drain()
				if len(events) != 0 || !errors.Is(err, test.cause) {
					t.Errorf("got %+v and %v", events, err)
				}
			})
		})
	}
}

func TestAWatchThatIsBehindOutlastsALongOutageAndABriefFailure(t *testing.T) {
	run(t, func(t *testing.T) {
		m := newMirror(t, feed.Options{})
		start := m.put(widget("a"))
		m.put(widget("missed"))
		m.joined()
		behind := m.watch(feed.Request{Sources: all, Revision: start})
		m.reader.locked(func() { m.reader.err, m.reader.ownErr = storage.ErrUnavailable, storage.ErrUnavailable })
		time.AfterFunc(30*time.Second, func() { m.reader.failWith(nil) })
		time.AfterFunc(33*time.Second, func() { m.reader.locked(func() { m.reader.ownErr = nil }) })
		if event := behind.next(); feed.ObjectOf(event).Name != "missed" {
			t.Errorf("got %s", feed.ObjectOf(event).Name)
		}
	})
}
