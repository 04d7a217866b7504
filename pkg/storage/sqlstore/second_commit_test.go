package sqlstore_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

func TestBacklogsOfTwoStreamsAreWrittenSideBySideAndInOrder(t *testing.T) {
	const backlog = 150
	objects := func(prefix string) (all []string) {
		for i := range backlog {
			all = append(all, widget(fmt.Sprintf("%s%03d", prefix, i), "1"))
		}
		return all
	}
	f := onGatedPostgres(t)
	slow := f.newWriter("alpha", objects("a")...)
	fast := &writer{fixture: slow.fixture, batch: slow.fixture.batch(slow.Seeder, gadgets, objects("b")...), result: make(chan error, 1)}
	start, open := f.head().Revision, f.closeGate("a000")
	slow.runUntil(atRow)
	fast.runUntil(atTurn)
	equal(t, "the revision", f.head().Revision, start)
	open()
	f.must(errors.Join(<-slow.result, <-fast.result))

	for i, sources := range [][]storage.Source{everything(widgets), everything(gadgets)} {
		written := 0
		_, err := f.store.List(t.Context(), storage.Query{Sources: sources}, func(object *storage.Object) error {
			if object.Revision > start {
				written++
				equal(t, "the commit of "+object.Name, (object.Revision-start-1)/backlog, int64(i))
			}
			return nil
		})
		f.must(err)
		equal(t, "the objects written", written, backlog)
	}
}
