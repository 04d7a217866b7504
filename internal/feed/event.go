package feed

import (
	"sync"

	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Event is one event of a watch.
type Event struct {
	// Type is Added, Modified, Deleted or Bookmark.
	Type watch.EventType
	// Object is nil in a bookmark. In a deletion it is the last state that
	// matched, with the revision of the change.
	Object *storage.Object
	// Revision is where to resume after this event.
	Revision int64
	// InitialEnd marks the bookmark that ends the initial events.
	InitialEnd bool

	// encodings is nil where the object is not shared.
	encodings *encodings
}

// Encoded returns what encode makes of the event's object. Of the watchers that
// share the object, only one calls encode for each format, so format must name
// all else that the bytes depend on, the event's type included if they do. The
// bytes are read-only.
func (e Event) Encoded(format string, encode func(*storage.Object) ([]byte, error)) ([]byte, error) {
	if e.encodings == nil {
		return encode(e.Object)
	}
	e.encodings.mu.Lock()
	defer e.encodings.mu.Unlock()
	for _, known := range e.encodings.known {
		if known.format == format {
			return known.data, nil
		}
	}
	data, err := encode(e.Object)
	if err == nil {
		e.encodings.known = append(e.encodings.known, encoding{format, data})
	}
	return data, err
}

type encodings struct {
	mu    sync.Mutex
	known []encoding
}

type encoding struct {
	format string
	data   []byte
}

// change is a stored change as the events that watchers may see of it.
type change struct {
	key           storage.Key
	revision      int64
	size          int
	before, after *match.Subject
	// The events are allocated apart, so that a queue does not keep the subjects alive.
	added, modified, deleted *Event
}

func newChange(stored storage.Change) *change {
	c := &change{revision: stored.Revision}
	if stored.Old != nil {
		last := *stored.Old
		last.Revision = stored.Revision
		c.key, c.size, c.before = last.Key, len(last.Body), match.NewSubject(stored.Old)
		c.deleted = &Event{Type: watch.Deleted, Object: &last, Revision: c.revision, encodings: &encodings{}}
	}
	if object := stored.New; object != nil {
		shared := &encodings{}
		c.key, c.size, c.after = object.Key, c.size+len(object.Body), match.NewSubject(object)
		c.added = &Event{Type: watch.Added, Object: object, Revision: c.revision, encodings: shared}
		c.modified = &Event{Type: watch.Modified, Object: object, Revision: c.revision, encodings: shared}
	}
	return c
}

// selection is what one watcher wants of one resource.
type selection struct {
	matcher  *match.Matcher
	clusters []string
}

// event returns what the change is to this selection, or nil.
func (s selection) event(c *change) *Event {
	was := c.before != nil && s.matcher.Matches(c.before)
	is := c.after != nil && s.matcher.Matches(c.after)
	switch {
	case was && is:
		return c.modified
	case is:
		return c.added
	case was:
		return c.deleted
	}
	return nil
}
