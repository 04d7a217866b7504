package sqlstore_test

import (
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
)

func TestADatabaseWithoutCitusIsNotDistributedAndStaysUsable(t *testing.T) {
	t.Parallel()
	dsns := unmigratedDSNs(t)
	for engine, words := range map[string]string{"postgres": "lacks the extension citus", "sqlite": "only Postgres with Citus"} {
		f := newFixture(t, dsns[engine])
		f.Put(widgets, "c", widget("a", "1"))
		err := f.store.Distribute(t.Context(), sqlstore.DistributeOptions{})
		f.fails(storage.ErrMisconfigured, err)
		f.wantText(err, words)
		f.wantText(f.store.Distribute(t.Context(), sqlstore.DistributeOptions{Shards: -1}), "use 1 to 64000")
		f.Put(widgets, "c", widget("b", "1"))
		f.wantWidgets(0, "c/a=1", "c/b=1")
	}
}
