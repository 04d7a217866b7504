package sqlstore_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/health"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/citus"
)

// censusModel is a [storage.CensusHandler] that keeps all that it is given.
type censusModel struct {
	Counts map[string]int64
	Whole  map[int64]string
}

func newCensusModel() censusModel { return censusModel{map[string]int64{}, map[int64]string{}} }

func (m censusModel) Count(t *storage.Tally) {
	key := fmt.Sprint(t.Resource, t.Cluster, t.Namespace, t.Shard, t.StreamID, t.Export, t.Health, gjson.GetBytes(t.Labels, `kept/n`).Str)
	m.Counts[key] += t.Count
	maps.DeleteFunc(m.Counts, func(_ string, count int64) bool { return count == 0 })
}

func (m censusModel) Put(object *storage.Object)      { m.Whole[object.Revision] = string(object.Body) }
func (m censusModel) Delete(_ string, revision int64) { delete(m.Whole, revision) }

func TestACensusInStepsAmongWritesEndsWithTheCountsOfASnapshot(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		random := rand.New(rand.NewPCG(18, 1))
		write := func() {
			resource := []schema.GroupVersionResource{widgets, gadgets}[random.IntN(2)]
			var ops []storage.Op
			for range 3 {
				ops = append(ops, storage.Op{Delete: random.IntN(4) == 0, Content: f.Content(fmt.Sprint("c", random.IntN(2)), fmt.Sprintf(
					`{"apiVersion":"example.io/v1","kind":"Thing","metadata":{"name":"n%d","namespace":"ns%d","labels":{%s}},"status":{"phase":%q}}`,
					random.IntN(5), random.IntN(2), []string{``, `"kept/n":"1"`, `"kept/n":"2","a":"b"`}[random.IntN(3)], []string{"Running", "Failed"}[random.IntN(2)]))})
			}
			f.Apply(resource, ops...)
		}
		for range 15 {
			write()
		}
		got, query := newCensusModel(), storage.CensusQuery{Limit: 5, LabelPrefix: "kept/", Detailed: []schema.GroupResource{gadgets.GroupResource()}}
		complete := 0
		for step := range 25 {
			var err error
			query.After, err = f.store.ReadCensus(f.Context(), query, got)
			f.must(err)
			if step == 0 && query.After.Complete() {
				f.Fatal("the first step went past its limit")
			}
			if query.After.Complete() {
				complete++
				want := newCensusModel()
				_, err := f.store.List(f.Context(), storage.Query{Sources: everything(widgets, gadgets), Revision: query.After.Revision}, func(object *storage.Object) error {
					want.Count(&storage.Tally{Object: *object, Health: string(health.Of(object.Body).State), Labels: []byte(gjson.GetBytes(object.Body, "metadata.labels").Raw), Count: 1})
					if object.Resource == gadgets {
						want.Put(object)
					}
					return nil
				})
				f.must(err)
				equal(f, fmt.Sprint("the census after step ", step), got, want)
			}
			write()
		}
		if complete < 5 {
			f.Fatalf("only %d steps were complete", complete)
		}

		// The row that a later step would subtract is gone.
		f.must(f.store.Trim(f.Context(), 0))
		_, err := f.store.ReadCensus(f.Context(), query, got)
		f.fails(storage.ErrExpired, err)
	})
}

func TestACensusRefusesRowsWhoseHealthChangesInPlace(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.declare("one", time.Hour)
		f.Put(widgets, "c", withPassword("a", 1, 1, "hunter1"))
		// Only a database that is not distributed can have rows from an older release.
		if !citus.Enabled() {
			f.direct("UPDATE objects SET health = ''")
			_, err := f.store.ReadCensus(f.Context(), storage.CensusQuery{}, newCensusModel())
			f.fails(storage.ErrUnavailable, err)
			f.derive()
		}
		unhealthy, err := f.store.ReadCensus(f.Context(), storage.CensusQuery{}, newCensusModel())
		f.must(err)
		// Without its conditions the past state is healthy, which is not what was counted.
		f.declare("one", time.Hour, dropPasswords)
		f.applyRules()
		_, err = f.store.ReadCensus(f.Context(), storage.CensusQuery{After: unhealthy}, newCensusModel())
		f.fails(storage.ErrExpired, err)
	})
}
