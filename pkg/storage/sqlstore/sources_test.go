package sqlstore_test

import (
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

func TestASourceIsReplacedOnlyOnPurpose(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		record := func(name, id, replaced string) string {
			recorded, err := f.store.RecordSource(f.Context(), storage.SourceIdentity{Name: name, ID: id, Address: "https://" + id}, replaced)
			f.must(err)
			return recorded.ID + " " + recorded.Address
		}
		part := f.Open(widgets)
		checkpoints := func() int {
			stored, err := f.store.Open(f.Context(), f.Lease, part.Stream, true)
			f.must(err)
			return len(stored)
		}
		f.must(f.store.BeginList(f.Context(), f.Lease, part))
		f.must(f.store.EndList(f.Context(), f.Lease, part, "7"))
		_, err := f.store.SourceIdentity(f.Context(), "kcp")
		f.fails(storage.ErrNotFound, err)

		equal(f, "the first", record("kcp", "a", ""), "a https://a")
		equal(f, "a second", record("kcp", "b", ""), "a https://a")
		equal(f, "one that replaces what is not there", record("kcp", "b", "c"), "a https://a")
		equal(f, "another source", record("eu-1", "c", ""), "c https://c")
		equal(f, "its replacement", record("eu-1", "d", "c"), "d https://d")
		equal(f, "the checkpoints", checkpoints(), 1)
		equal(f, "a replacement", record("kcp", "b", "a"), "b https://b")
		equal(f, "the checkpoints after it", checkpoints(), 0)
		other, err := f.store.SourceIdentity(f.Context(), "eu-1")
		f.must(err)
		equal(f, "the other source", other.ID, "d")
	})
}
