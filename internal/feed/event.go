package feed

import (
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/internal/aside"
	"github.com/kcpedia/kcpedia/internal/gvr"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// ObjectOf returns the object of an event from a [Watcher], or nil for a bookmark.
// In a deletion it is the last state that matched, with the revision of the change.
func ObjectOf(event kubeapiserver.Event) *storage.Object {
	switch object := event.Object.(type) {
	case *sharedObject:
		return object.Object
	case untested:
		return object.Object
	case *unsharedObject:
		return (*storage.Object)(object)
	}
	return nil
}

// sharedObject is encoded once in each format, by whichever watcher comes first.
type sharedObject struct {
	*storage.Object
	mu        sync.Mutex
	encodings []encoding
}

type encoding struct {
	format string
	data   []byte
}

func (s *sharedObject) Encoded(format string, encode func(*storage.Object) ([]byte, error)) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, known := range s.encodings {
		if known.format == format {
			return known.data, nil
		}
	}
	var data []byte
	var err error
	aside.Run(func() { data, err = encode(s.Object) })
	if err == nil {
		s.encodings = append(s.encodings, encoding{format, data})
	}
	return data, err
}

// unsharedObject is for one watcher, so its bytes are not kept.
type unsharedObject storage.Object

func (u *unsharedObject) Encoded(_ string, encode func(*storage.Object) ([]byte, error)) ([]byte, error) {
	return encode((*storage.Object)(u))
}

// change is a stored change as the events that watchers may see of it.
type change struct {
	key           storage.Key
	revision      int64
	size          int
	before, after *match.Subject
	// The events are allocated apart, so that a queue does not keep the subjects alive.
	added, modified, deleted *kubeapiserver.Event
}

func newChange(stored storage.Change) *change {
	c := &change{revision: stored.Revision}
	if stored.Old != nil {
		last := *stored.Old
		last.Revision = stored.Revision
		c.key, c.size, c.before = last.Key, len(last.Body), match.NewSubject(stored.Old)
		c.deleted = &kubeapiserver.Event{Type: watch.Deleted, Object: &sharedObject{Object: &last}, Revision: c.revision}
	}
	if object := stored.New; object != nil {
		shared := &sharedObject{Object: object}
		c.key, c.size, c.after = object.Key, c.size+len(object.Body), match.NewSubject(object)
		c.added = &kubeapiserver.Event{Type: watch.Added, Object: shared, Revision: c.revision}
		c.modified = &kubeapiserver.Event{Type: watch.Modified, Object: shared, Revision: c.revision}
	}
	return c
}

// selection is what one watcher wants of one resource.
type selection struct {
	resource schema.GroupVersionResource
	matcher  *match.Matcher
	clusters []string
}

// compare orders selections by resource. A watcher keeps its own in that order, since a map of one takes ten times the memory.
func (s selection) compare(other schema.GroupVersionResource) int {
	return gvr.Compare(s.resource, other)
}

// event returns what the change is to this selection, or nil.
func (s selection) event(c *change) *kubeapiserver.Event {
	was := c.before != nil && s.matcher.Matches(c.before)
	is := c.after != nil && s.matcher.Matches(c.after)
	return c.event(was, is)
}

// event returns what the change is to a watcher whose selection held the object before it, after it, or both.
func (c *change) event(was, is bool) *kubeapiserver.Event {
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
