package sqlstore_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// checkCountsByLabel compares a count across the fleet with the list of the same objects.
func (f *fixture) checkCountsByLabel(sources []storage.Source, selectors ...string) (total int) {
	f.Helper()
	for _, selector := range selectors {
		requirements, err := labels.ParseToRequirements(selector)
		f.must(err)
		for i := range sources {
			sources[i].Filter.Labels = requirements
		}
		listed, _ := f.list(storage.Query{Sources: sources})
		counts, err := f.store.Count(f.Context(), storage.CountQuery{Sources: sources})
		f.must(err)
		equal(f, "the count of "+selector, counts.Groups, []storage.Group{{Count: int64(len(listed))}})
		total += len(listed)
	}
	return total
}

func TestCountsByLabelFollowEveryKindOfWrite(t *testing.T) {
	t.Parallel()
	f := newFixture(t, postgres.Database(t))
	random, seeders := rand.New(rand.NewPCG(7, 19)), []*storagetest.Seeder{f.Seeder, storagetest.NewSeeder(t, f.store, "beta")}
	object := func() string {
		tier := []string{`"tier":"gold",`, `"tier":"\u0067old",`, `"tier":"tin",`, `"tier":"",`, ``}[random.IntN(5)]
		return fmt.Sprintf(`{"metadata":{"name":"w%d","labels":{%s"team":"t%d"}}}`, random.IntN(8), tier, random.IntN(2))
	}
	selectors, matched := []string{"tier=gold", "tier=", "tier in (gold,tin,gold)", "team=t1", "tier=gold,team=t0", "tier!=gold"}, 0
	for step := range 120 {
		seeder, cluster := seeders[random.IntN(2)], fmt.Sprint("c", random.IntN(2))
		switch kind := random.IntN(12); kind {
		case 0:
			f.relist(seeder, seeder.Open(widgets), []string{cluster}, object())
		case 1:
			f.Link("root", fmt.Sprint("org", step), cluster)
		case 2:
			seeder.Put(gadgets, cluster, object())
		case 3, 4:
			seeder.Delete(widgets, cluster, "", fmt.Sprint("w", random.IntN(8)))
		default:
			seeder.Put(widgets, cluster, object(), object(), object())
		}
		if step%40 == 39 {
			f.must(f.store.Derive(t.Context()))
		}
		if step%4 == 3 {
			matched += f.checkCountsByLabel(everything(widgets), selectors...) + f.checkCountsByLabel(everything(widgets, gadgets), selectors[0])
		}
	}
	if matched == 0 {
		t.Error("no selector ever matched")
	}
	tables := views{f, f.sql("")}
	tables.want("SELECT count(*) > 0, count(*) FILTER (WHERE objects = 0) FROM kcpedia_store.label_counts", "t|0")

	// The count is the kept one, and reads no row of objects.
	f.Put(widgets, "c0", `{"metadata":{"name":"only","labels":{"rare":"yes"}}}`)
	f.sql("DELETE FROM kcpedia_store.objects")
	rare, err := labels.ParseToRequirements("rare=yes")
	f.must(err)
	counts, err := f.store.Count(t.Context(), storage.CountQuery{Sources: []storage.Source{{Resource: widgets, Filter: storage.Filter{Labels: rare}}}})
	f.must(err)
	equal(t, "the kept count", counts.Groups, []storage.Group{{Count: 1}})
}
