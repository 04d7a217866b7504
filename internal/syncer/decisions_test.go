package syncer

import (
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

func TestAShardGoesOnlyToALessLoadedSyncerThatWouldTakeIt(t *testing.T) {
	m := readMembers([]storage.Lease{
		{Name: memberLease("full", nil), Holder: "full"}, {Name: memberLease("picky", []string{"a", "b"}), Holder: "picky"},
		{Name: "a", Holder: "full"}, {Name: "b", Holder: "picky"}, {Name: "c", Holder: "full"}, {Name: "d", Holder: "full"},
		{Name: "other/lease", Holder: "picky"},
	})
	for _, c := range []struct {
		id, shard string
		margin    int
		want      bool
	}{{"full", "a", 2, true}, {"full", "a", 3, false}, {"full", "c", 1, false}, {"picky", "b", 1, false}} {
		if got := m.hasLessLoaded(c.id, c.shard, c.margin); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
