package feed_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"go.uber.org/goleak"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/simulated"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

const timeout = 2 * time.Minute

var (
	widgets = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"}
	gadgets = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "gadgets"}
	markers = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "markers"}
	all     = []storage.Source{{Resource: widgets}}
)

// withServers has any servers removed before the check for leaks.
type withServers struct{ *testing.M }

func (m withServers) Run() int { return citus.Run(m.M) }

func TestMain(m *testing.M) { goleak.VerifyTestMain(withServers{m}) }

// run gives a test a simulated clock, except on Citus, whose sockets need the real one.
func run(t *testing.T, test func(*testing.T)) {
	if !citus.Enabled() {
		simulated.Run(t, test)
		return
	}
	t.Parallel()
	test(t)
}

func labelled(t *testing.T, selector string) []storage.Source {
	requirements, err := labels.ParseToRequirements(selector)
	if err != nil {
		t.Fatal(err)
	}
	return []storage.Source{{Resource: widgets, Filter: storage.Filter{Labels: requirements}}}
}

func label(object *storage.Object, key string) string {
	return gjson.GetBytes(object.Body, "metadata.labels."+key).Str
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	if err := proc.Eventually(t.Context(), timeout, func(context.Context) error {
		if !holds() {
			return fmt.Errorf("still waiting until %s", what)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

type object struct {
	resource      schema.GroupVersionResource
	cluster, name string
	labels        []string
}

func widget(name string, labels ...string) object {
	return object{resource: widgets, cluster: "c0", name: name, labels: labels}
}

func many(count int, labels ...string) []object {
	objects := make([]object, count)
	for i := range objects {
		objects[i] = widget(fmt.Sprint("w", i), labels...)
	}
	return objects
}

// mirror is a real store with a running feed.
type mirror struct {
	t        *testing.T
	store    storage.Store
	seeder   *storagetest.Seeder
	reader   *faultyReader
	feed     *feed.Feed
	shutDown func()
	markers  int
}

func newMirror(t *testing.T, options feed.Options) *mirror {
	store := citus.StoreOrSQLite(t)
	m := &mirror{t: t, store: store, seeder: storagetest.NewSeeder(t, store, "shard"), reader: &faultyReader{Reader: store, read: sets.New[string]()}}
	m.feed = feed.New(m.reader, options)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { m.feed.Run(ctx) })
	m.shutDown = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(m.shutDown)
	return m
}

func (m *mirror) head() int64 {
	head, err := m.store.Head(m.t.Context())
	if err != nil {
		m.t.Fatal(err)
	}
	return head.Revision
}

// put writes objects of one resource in one batch.
func (m *mirror) put(objects ...object) int64 {
	ops := make([]storage.Op, len(objects))
	for i, o := range objects {
		set, _ := labels.ConvertSelectorToLabelsMap(strings.Join(o.labels, ","))
		text, _ := json.Marshal(set)
		ops[i].Content = m.seeder.Content(o.cluster, fmt.Sprintf(`{"apiVersion":"example.com/v1","kind":"Thing","metadata":{"name":%q,"uid":%[1]q,"labels":%s}}`, o.name, text))
	}
	return m.seeder.Apply(objects[0].resource, ops...)
}

func (m *mirror) delete(o object) int64 {
	return m.seeder.Delete(o.resource, o.cluster, "", o.name)
}

func (m *mirror) changes(after int64) (changes []storage.Change) {
	for page := (storage.ChangePage{Through: after, More: true}); page.More; {
		var err error
		if page, err = m.store.Changes(m.t.Context(), page.Through, nil); err != nil {
			m.t.Fatal(err)
		}
		changes = append(changes, page.Changes...)
	}
	return changes
}

func (m *mirror) trimPast(revision int64) {
	eventually(m.t, "the history is trimmed", func() bool {
		err := m.store.Trim(m.t.Context(), time.Nanosecond)
		head, _ := m.store.Head(m.t.Context())
		return err == nil && head.Oldest > revision
	})
}

type watcher struct {
	*feed.Watcher
	t       *testing.T
	ctx     context.Context
	cancel  context.CancelFunc
	pending []kubeapiserver.Event
}

func (m *mirror) watch(request feed.Request) *watcher {
	m.t.Helper()
	started, err := m.feed.Watch(m.t.Context(), request)
	if err != nil {
		m.t.Fatal(err)
	}
	w := &watcher{Watcher: started, t: m.t}
	w.ctx, w.cancel = context.WithTimeout(m.t.Context(), timeout)
	m.t.Cleanup(w.cancel)
	m.t.Cleanup(w.Stop)
	return w
}

// joined returns a watcher of widgets that has caught up with the feed. Its
// first marker may have come from the database, but not its second.
func (m *mirror) joined() *watcher {
	m.t.Helper()
	m.markers++
	name := fmt.Sprint("marker", m.markers)
	own := storage.Source{Resource: markers, Filter: storage.Filter{Names: []storage.SetTerm{{Values: []string{name}}}}}
	w := m.watch(feed.Request{Sources: []storage.Source{all[0], own}, Bookmarks: true})
	for _, step := range []string{"step=1", "step=2"} {
		m.put(object{resource: markers, cluster: "c0", name: name, labels: []string{step}})
		w.next()
	}
	return w
}

func (w *watcher) take(count int) []kubeapiserver.Event {
	w.t.Helper()
	for len(w.pending) < count {
		events, err := w.Next(w.ctx)
		if err != nil {
			w.t.Fatalf("after %d of %d events: %v", len(w.pending), count, err)
		}
		w.pending = append(w.pending, events...)
	}
	taken := w.pending[:count:count]
	w.pending = w.pending[count:]
	return taken
}

func (w *watcher) next() kubeapiserver.Event {
	w.t.Helper()
	return w.take(1)[0]
}

func (w *watcher) drain() ([]kubeapiserver.Event, error) {
	for {
		events, err := w.Next(w.ctx)
		if w.pending = append(w.pending, events...); err != nil {
			return w.pending, err
		}
	}
}

// faultyReader is a real store that can be made to fail.
type faultyReader struct {
	storage.Reader

	mu       sync.Mutex
	err      error
	failures int
	lost     int64
	// ownErr fails only the reads that a watcher makes for itself.
	ownErr    error
	listLimit int
	last      string
	read      sets.Set[string]
}

func (r *faultyReader) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *faultyReader) failWith(err error)      { r.locked(func() { r.err, r.failures = err, 0 }) }
func (r *faultyReader) lose(revision int64)     { r.locked(func() { r.lost = revision }) }
func (r *faultyReader) failListAfter(count int) { r.locked(func() { r.listLimit = count }) }

func (r *faultyReader) lastCall() (last string) {
	r.locked(func() { last = r.last })
	return last
}

func (r *faultyReader) resourcesRead() (read []string) {
	r.locked(func() { read = sets.List(r.read) })
	return read
}

func (r *faultyReader) awaitFailures(t *testing.T, count int) {
	eventually(t, "reads have failed", func() (enough bool) {
		r.locked(func() { enough = r.failures >= count })
		return enough
	})
}

func (r *faultyReader) call(name string) (err error) {
	r.locked(func() {
		if err = r.err; err != nil {
			r.failures++
		} else {
			r.last = name
		}
	})
	if err != nil {
		// A caller that tries again at once must not keep the clock from advancing.
		time.Sleep(time.Millisecond)
	}
	return err
}

func (r *faultyReader) Head(ctx context.Context) (storage.Head, error) {
	if err := r.call("Head"); err != nil {
		return storage.Head{}, err
	}
	return r.Reader.Head(ctx)
}

func (r *faultyReader) Changes(ctx context.Context, after int64, resources []schema.GroupVersionResource) (storage.ChangePage, error) {
	err := r.call("Changes")
	r.locked(func() {
		for _, resource := range resources {
			r.read.Insert(resource.Resource)
		}
		if len(resources) == 0 {
			r.read.Insert("*")
		}
		if after == r.lost {
			err = storage.ErrExpired
		}
	})
	if err != nil {
		return storage.ChangePage{}, err
	}
	return r.Reader.Changes(ctx, after, resources)
}

func (r *faultyReader) ownCall(name string) (err error) {
	r.locked(func() { err = r.ownErr })
	return errors.Join(err, r.call(name))
}

func (r *faultyReader) SelectedChanges(ctx context.Context, after int64, sources []storage.Source) (storage.ChangePage, error) {
	err := r.ownCall("SelectedChanges")
	r.locked(func() {
		if after == r.lost {
			err = storage.ErrExpired
		}
	})
	if err != nil {
		return storage.ChangePage{}, err
	}
	return r.Reader.(storage.SelectedChangeReader).SelectedChanges(ctx, after, sources)
}

func (r *faultyReader) List(ctx context.Context, query storage.Query, yield func(*storage.Object) error) (storage.Page, error) {
	if err := r.ownCall("List"); err != nil {
		return storage.Page{}, err
	}
	return r.Reader.List(ctx, query, func(object *storage.Object) error {
		var fail bool
		r.locked(func() {
			r.listLimit--
			fail = r.listLimit == 0
		})
		if fail {
			return storage.ErrUnavailable
		}
		return yield(object)
	})
}
