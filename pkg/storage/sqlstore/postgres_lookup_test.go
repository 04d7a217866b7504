package sqlstore_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func TestALargeBatchFindsTheOneObjectOfItsOwnThatIsStored(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		beta := storagetest.NewSeeder(f, f.store, "beta")
		// Most locales would sort these in another order.
		names := []string{"Z"}
		for i := range 198 {
			names = append(names, fmt.Sprint("m", i))
		}
		names = append(names, "~")
		for i, stored := range []string{"Z", "m7", "~"} {
			cluster := fmt.Sprint("c", i)
			f.Put(widgets, cluster, widget(stored, "same"))
			if i == 2 {
				// This leaves the first shard with a superseded copy.
				beta.Put(widgets, cluster, widget(stored, "moved"))
			}
			var ops []storage.Op
			for _, name := range names {
				ops = append(ops, storage.Op{Content: f.Content(cluster, widget(name, "same"))})
			}
			before := f.head().Revision
			f.Apply(widgets, ops...)
			var changed []string
			for _, change := range f.changes(before) {
				changed = append(changed, change.New.Name)
			}
			equal(f, "what changed beside "+stored, changed, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == stored }))
		}
	})
}
