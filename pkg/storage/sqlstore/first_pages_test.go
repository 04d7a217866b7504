package sqlstore_test

import (
	"errors"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// lister is a syncer that has begun a first list of widgets.
type lister struct{ *writer }

func (f *fixture) newLister() lister {
	l := lister{f.newWriter("lister")}
	f.must(l.store.BeginList(f.Context(), l.Lease, l.batch.Part))
	return l
}

// page returns a writer of the same process, with a page of that list.
func (l lister) page(objects ...string) *writer {
	page := &writer{fixture: l.fixture, batch: storage.Batch{Part: l.batch.Part, Listed: true}, result: make(chan error, 1)}
	for _, object := range objects {
		page.batch.Ops = append(page.batch.Ops, storage.Op{Content: l.Content("c", object)})
	}
	return page
}

// end ends the list, and checks the stream's number of objects.
func (l lister) end(want int64) {
	l.Helper()
	l.must(l.store.EndList(l.Context(), l.Lease, l.batch.Part, "listed"))
	counts := map[storage.Stream]int64{}
	for _, status := range l.statuses() {
		counts[status.Stream] = status.Objects
	}
	equal(l, "the stream's objects", counts[l.batch.Part.Stream], want)
}

func TestTwoPagesOfAFirstListAreWrittenSideBySide(t *testing.T) {
	f := onGatedPostgres(t)
	l := f.newLister()
	slow, fast := l.page(widget("a", "1"), widget("b", "1")), l.page(widget("c", "1"))
	start, open := f.head().Revision, f.closeGate("a")
	slow.runUntil(atRow)
	fast.runUntil(atTurn)
	f.wantWidgets(0)
	open()
	f.must(errors.Join(<-slow.result, <-fast.result))
	l.end(3)
	f.wantChanges(start, "- > c/a=1", "- > c/b=1", "- > c/c=1")
}

func TestAKeyThatTwoPagesBringAtOnceIsStoredAndCountedOnce(t *testing.T) {
	f := onGatedPostgres(t)
	l := f.newLister()
	slow, fast := l.page(widget("a", "1"), widget("twice", "1")), l.page(widget("twice", "1"))
	open := f.closeGate("a")
	slow.runUntil(atRow)
	fast.runUntil(atTurn)
	open()
	f.must(errors.Join(<-slow.result, <-fast.result))
	l.end(2)
	f.wantWidgets(0, "c/a=1", "c/twice=1")
}

func TestAnyOtherCommitOfAStreamWaitsForThePagesOfItsFirstList(t *testing.T) {
	f := onGatedPostgres(t)
	l := f.newLister()
	first, second, event := l.page(widget("a", "1")), l.page(widget("b", "1")), l.page(widget("b", "2"), widget("c", "1"))
	event.batch.Listed = false
	start, openFirst, openSecond := f.head().Revision, f.closeGate("a"), f.closeGate("b")
	first.runUntil(atRow)
	go func() { second.result <- second.store.Apply(t.Context(), l.Lease, second.batch) }()
	f.awaitSessions(l.session()+" AND wait_event_type = 'Lock'", 2)
	openFirst()
	f.must(<-first.result)
	event.runUntil("FOR UPDATE")
	openSecond()
	f.must(errors.Join(<-second.result, <-event.result))
	l.end(3)
	f.wantChanges(start, "- > c/a=1", "- > c/b=1", "c/b=1 > c/b=2", "- > c/c=1")
}

func TestAPageRecordsItsKeysIfItsListTurnsOutNotToBeTheFirst(t *testing.T) {
	f := onGatedPostgres(t)
	l := f.newLister()
	f.must(l.store.Apply(t.Context(), l.Lease, l.page(widget("a", "1"), widget("b", "1")).batch))
	f.must(storagetest.Open(f, f.dsn).BeginList(t.Context(), l.Lease, l.batch.Part))
	f.must(l.store.Apply(t.Context(), l.Lease, l.page(widget("b", "1"), widget("c", "1")).batch))
	l.end(2)
	f.wantWidgets(0, "c/b=1", "c/c=1")
}
