package fleetmetrics_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/fleetmetrics"
	"github.com/kcpedia/kcpedia/internal/health"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func (f *fleet) selector(text string) labels.Requirements {
	parsed, err := labels.ParseToRequirements(text)
	f.must(err)
	return parsed
}

// listed returns the series of kcpedia_fleet_objects by workspace, made from a list.
func (f *fleet) listed(view *fleetmetrics.View) (series []string) {
	var query storage.Query
	for resource, filter := range view.Rows {
		query.Sources = append(query.Sources, storage.Source{Resource: resource.WithVersion("v1"), Filter: filter.And(storage.Filter{Workspaces: view.Scope})})
	}
	counts := map[string]int{}
	_, err := f.store.List(f.Context(), query, func(o *storage.Object) error {
		export := map[storage.ExportRef]string{widgetExport: "root:providers:widgets"}[o.Export]
		counts[fmt.Sprintf(`resource=%q,shard=%q,export=%q,health=%q,workspace=%q}`, o.Resource.GroupResource(), o.Shard, export, health.Of(o.Body).State, o.Path)]++
		return nil
	})
	f.must(err)
	for labels, count := range counts {
		series = append(series, fmt.Sprint(labels, " ", count))
	}
	return series
}

func TestEveryScrapeCountsWhatAListWithItsFiltersGives(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) *fleet{
		"postgres": func(t *testing.T) *fleet { return newFleet(t, storagetest.Open(t, postgres.Database(t))) },
		"sqlite":   func(t *testing.T) *fleet { return newFleet(t, storagetest.NewSQLite(t)) },
	} {
		t.Run(name, func(t *testing.T) { checkAgainstLists(open(t)) })
	}
}

func checkAgainstLists(f *fleet) {
	claim := kcp.ClaimLabel("prov", "widgets")
	f.putSlice("prov", "gold", `{"matchLabels":{"tier":"gold"}}`)
	f.putSlice("shop", "others", `{"matchExpressions":[{"key":"tier","operator":"NotIn","values":["gold"]},{"key":"zone","operator":"Exists"}]}`)
	bound := []storage.ExportTerm{{Name: "widgets", Workspaces: []string{"prov"}, BoundOnly: true, Identity: "identity"}}
	filters := []storage.Filter{
		{},
		{Allowed: []storage.Allowlist{{{Cluster: "shop"}, {Cluster: "globex", Namespace: "a"}}}},
		{Allowed: []storage.Allowlist{{{Cluster: "shop", Name: "n1"}, {Cluster: "shop", Namespace: "a"}, {Cluster: "acme", Namespace: "b", Name: "n2"}}}},
		{Exports: bound},
		{Exports: []storage.ExportTerm{{Name: "widgets", BoundOnly: true, Identity: "of an export that was replaced"}}},
		{Exports: bound, Labels: f.selector("tier=gold")},
		{Exports: bound, Labels: f.selector("tier notin (gold),zone")},
		{Labels: f.selector(claim + "=x,tier=gold")},
		{AnyOf: []storage.Alternatives{{{Exports: bound, Labels: f.selector("tier=gold")}, {Labels: f.selector(claim + "=x"), Clusters: []string{"late", "shop"}}}}},
	}
	random := rand.New(rand.NewPCG(18, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	seen := 0
	for round := range 6 {
		for _, resource := range []schema.GroupVersionResource{widgets, configMaps} {
			var ops []storage.Op
			for range 40 {
				labels := fmt.Sprintf(`"serial":"%d"`, random.Int()) + pick("", `,"tier":"gold"`, `,"tier":"gold"`, `,"tier":"tin"`) + pick("", `,"zone":"z"`) + pick("", `,"`+claim+`":"x"`)
				object := thing(pick("a", "b"), pick("n1", "n2", "n3", "n4"), labels, pick("Running", "Running", "Failed", "Pending"))
				ops = append(ops, storage.Op{Content: f.Content(pick("acme", "shop", "globex", "late"), object), Delete: random.IntN(4) == 0})
			}
			f.Apply(resource, ops...)
		}
		switch round {
		case 2:
			// The cluster's objects move into the subtree.
			f.Link("acme", "late", "late")
		case 4:
			// The changes since the last scrape can no longer be read.
			f.must(f.store.Trim(f.Context(), 0))
		}
		for _, filter := range filters {
			for _, scope := range [][]storage.WorkspaceTerm{nil, {{Under: []string{"root:acme"}}}} {
				view := readerOf()
				view.Depth, view.Scope, view.Rows[widgets.GroupResource()], view.Rows[configMaps.GroupResource()] = fleetmetrics.WholePath, scope, filter, filter
				want := f.listed(view)
				seen += len(want)
				if err := f.check(view, "objects{", want...); err != nil {
					f.Fatalf("round %d, %+v in %+v: %v", round, filter, scope, err)
				}
			}
		}
	}
	if seen < 500 {
		f.Errorf("only %d series were compared", seen)
	}
}

func TestAFilterThatCountsCannotFollowIsRefused(t *testing.T) {
	f := newSQLiteFleet(t)
	view := readerOf()
	view.Rows[widgets.GroupResource()] = storage.Filter{Text: []string{"secret"}}
	if text, err := f.text(view); err == nil {
		t.Errorf("got an answer:\n%s", text)
	}
}

func TestByDepthAddsUpSubtrees(t *testing.T) {
	f := newSQLiteFleet(t)
	for _, cluster := range []string{"root", "acme", "shop", "globex"} {
		f.Put(configMaps, cluster, thing("a", "one", "", ""))
	}
	view := readerOf(configMaps)
	const rest = `objects{resource="configmaps",shard="alpha",export="",health="Healthy"`
	f.want(view, rest, `} 4`)
	view.Depth = 2
	f.want(view, rest, `,workspace="root"} 1`, `,workspace="root:acme"} 2`, `,workspace="root:globex"} 1`)
}

func TestAPreparedCensusCountsBeforeAnyScrape(t *testing.T) {
	f := newSQLiteFleet(t)
	f.census.Prepare()
	env.Eventually(t, time.Minute, func(context.Context) error {
		if f.reader.reads.Load() == 0 {
			return errors.New("nothing has been counted")
		}
		return nil
	})
}

func TestADatabaseThatFailsGivesNoAnswerAndLosesNoCount(t *testing.T) {
	f := newSQLiteFleet(t)
	view, fault := readerOf(widgets), fmt.Errorf("%w: the connection broke", storage.ErrUnavailable)
	const healthy = `objects{resource="widgets.example.io",shard="alpha",export="root:providers:widgets",health="Healthy"}`
	for i := range 2 {
		f.reader.fault.Store(&fault)
		f.Put(widgets, "shop", thing("a", fmt.Sprint("n", i), "", ""))
		if text, err := f.text(view); !errors.Is(err, storage.ErrUnavailable) {
			t.Fatalf("got %v and:\n%s", err, text)
		}
		f.reader.fault.Store(nil)
		f.want(view, healthy, fmt.Sprint(i+1))
	}
}

func TestScrapesThatArriveTogetherShareOneAnswerOnlyIfTheyMaySeeTheSame(t *testing.T) {
	f := newSQLiteFleet(t)
	f.Put(widgets, "shop", thing("a", "cart", "", ""))
	if f.reader.reads.Load() != 0 {
		t.Error("the objects were counted before any scrape")
	}
	const scrapes = 20
	var queued, ended sync.WaitGroup
	queued.Add(scrapes)
	answers, arrived := make([]*fleetmetrics.Answer, scrapes), time.Now()
	for i := range scrapes {
		ended.Go(func() {
			var err error
			view := tenantOf([]string{"acme", "shop"}, widgets)
			view.Rows[widgets.GroupResource()].Allowed[0][1].Namespace = []string{"a", "b"}[i%2]
			answers[i], err = f.census.Scrape(t.Context(), view, arrived, afterAll(&queued))
			if err != nil {
				t.Error(err)
			}
		})
	}
	ended.Wait()
	for i, answer := range answers {
		var text strings.Builder
		f.must(answer.WriteText(&text))
		if answer != answers[i%2] || strings.Contains(text.String(), "widgets.example.io") != (i%2 == 0) {
			t.Errorf("scrape %d has an answer of its own, or another's:\n%s", i, &text)
		}
	}
}

// afterAll gives no scrape its turn until all have asked for one.
func afterAll(queued *sync.WaitGroup) fleetmetrics.Turn {
	return func(_ context.Context, work func() error) error {
		queued.Done()
		queued.Wait()
		return work()
	}
}
