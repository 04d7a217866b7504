package sqlstore_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/proxy"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// warm reads all widgets until they are cached, as far as they fit.
func (f *fixture) warm() {
	f.Helper()
	for range 2 {
		f.list(storage.Query{Sources: everything(widgets)})
	}
}

func TestAPageThatHasBeenReadBeforeTakesOneRoundTrip(t *testing.T) {
	t.Parallel()
	network, dsn := proxy.New(t, postgres.Database(t))
	f := newFixture(t, dsn)
	f.Put(widgets, "c", numbered(30, "1")...)
	first := storage.Query{Sources: everything(widgets), Limit: 10}
	_, page := f.list(first)
	f.Put(gadgets, "c", widget("g", "1"))
	later := storage.Query{Sources: first.Sources, Limit: 10, Revision: page.Revision, After: page.Next}
	for name, query := range map[string]storage.Query{"the first page": first, "a later page": later} {
		// The fewest of several tries leaves out the heartbeat.
		fewest := int64(math.MaxInt64)
		for range 6 {
			before := network.RoundTrips()
			objects, _ := f.list(query)
			fewest = min(fewest, network.RoundTrips()-before)
			equal(f, "objects", len(objects), 10)
		}
		equal(f, "round trips of "+name, fewest, 1)
	}
}

func TestALaterPageKeepsItsSnapshotThoughItsReaderHasSeenNoChange(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		snapshot := f.Put(widgets, "c", widget("a", "1"), widget("b", "1"))
		reader := &fixture{T: f.T, store: storagetest.Open(f.T, f.dsn)}
		reader.wantWidgets(snapshot, "c/a=1", "c/b=1")
		f.Put(widgets, "c", widget("b", "2"), widget("c", "1"))
		reader.wantWidgets(snapshot, "c/a=1", "c/b=1")
	})
}

func TestACachedBodyIsNeverServedInPlaceOfWhatIsStored(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.declare("one", time.Hour)
		past := f.Put(widgets, "c", withPassword("a", 1, 1, "hunter1"), widget("b", "1"), widget("c", "1"))
		f.warm()
		f.Put(widgets, "c", widget("b", "2"))
		f.Delete(widgets, "c", "", "c")
		f.declare("one", time.Hour, dropPasswords)
		f.applyRules()
		f.wantWidgets(0, `c/a={"size":1}`, "c/b=2")
		f.wantWidgets(past, `c/a={"size":1}`, "c/b=1", "c/c=1")
		f.warm()
		f.Link("root", "org", "c")
		f.wantWidgets(0, `root:org/a={"size":1}`, "root:org/b=2")
	})
}

func TestARevisionThatIsTakenAgainIsNotServedFromTheCache(t *testing.T) {
	t.Parallel()
	f := newFixture(t, postgres.Database(t))
	f.Put(widgets, "c", widget("a", "1"))
	f.warm()
	// This is what a restore leaves if the clock has gone back, and other content has been written since.
	f.sql(`UPDATE kcpedia_store.state SET epoch = 'restored';
		UPDATE kcpedia_store.bodies SET body = convert_to(replace(convert_from(body, 'UTF8'), '"spec":"1"', '"spec":"2"'), 'UTF8')`)
	f.wantWidgets(0, "c/a=2")
}

// It measures the heap, and so does not run in parallel.
func TestTheCacheIsBoundedAndKeepsNothingThatIsReadOnce(t *testing.T) {
	const objects, size, bound = 160, 500 << 10, 40 << 20
	store := storagetest.NewSQLite(t)
	f := &fixture{T: t, Seeder: storagetest.NewSeeder(t, store, "alpha"), store: store}
	f.Put(widgets, "c", numbered(objects, strings.Repeat("x", size))...)
	before := liveBytes()
	f.list(storage.Query{Sources: everything(widgets)})
	if held := liveBytes() - before; held > bound/10 {
		t.Errorf("one list has left %d bytes", held)
	}
	f.warm()
	if held := liveBytes() - before; held < bound/2 || held > bound+bound/10 {
		t.Errorf("the cache holds %d bytes, and its bound is %d", held, bound)
	}
}

func TestAFirstPageThatIsCachedFollowsEveryChange(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		want := func(described ...string) {
			f.Helper()
			// The third time, it comes from the cache.
			for range 3 {
				equal(f, "the page", f.firstPage(widgets), described)
			}
		}
		f.declare("one", time.Hour)
		f.Put(widgets, "c", withPassword("b", 1, 1, "hunter1"), widget("c", "1"), widget("d", "1"))
		want(`c/b={"size":1,"password":"hunter1"}`, "c/c=1")
		f.Put(widgets, "c", widget("c", "2"))
		f.declare("one", time.Hour, dropPasswords)
		f.applyRules()
		want(`c/b={"size":1}`, "c/c=2")
		f.Link("root", "org", "c")
		want(`root:org/b={"size":1}`, "root:org/c=2")
		f.Put(widgets, "c", widget("a", "1"))
		f.Delete(widgets, "c", "", "b")
		want("root:org/a=1", "root:org/c=2")
	})
}
