package sqlstore_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/changed"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// found reads every page of a query.
func (f *fixture) found(query storage.ChangeQuery) (found []*storage.FoundChange) {
	f.Helper()
	for query.Limit = cmp.Or(query.Limit, 1000); ; {
		page, err := f.store.SearchChanges(f.Context(), query, func(change *storage.FoundChange) error {
			found = append(found, change)
			return nil
		})
		if f.must(err); page.Next == 0 {
			return found
		}
		query.Through = page.Next
	}
}

func changesOf(resources ...schema.GroupVersionResource) storage.ChangeQuery {
	return storage.ChangeQuery{ChangeSelection: storage.ChangeSelection{Sources: everything(resources...)}}
}

// wantFound takes the changes oldest first, as "old > new cause manager".
func (f *fixture) wantFound(query storage.ChangeQuery, want ...string) {
	f.Helper()
	var got []string
	for _, change := range slices.Backward(f.found(query)) {
		got = append(got, strings.TrimSpace(fmt.Sprint(describe(change.Old), " > ", describe(change.New), " ", change.Cause, " ", change.Manager)))
	}
	equal(f, "the changes", got, want)
}

func typeOf(change storage.Change) storage.ChangeType {
	switch {
	case change.New == nil:
		return storage.ChangeDeleted
	case change.Old == nil:
		return storage.ChangeAdded
	}
	return storage.ChangeModified
}

func randomChangeFilter(g generator) (filter storage.Filter) {
	for range g.IntN(3) {
		var term storage.Filter
		switch not := g.IntN(4) == 0; g.IntN(9) {
		case 0:
			term.Workspaces = []storage.WorkspaceTerm{{Under: []string{pick(g, "root:acme", "root:acme:shop", "root")}, Not: not}}
		case 1:
			term.Workspaces = []storage.WorkspaceTerm{{Clusters: []string{pick(g, "org", "team", "home")}, Paths: pick(g, nil, []string{"root:acme"}), Not: not}}
		case 2:
			term.Names = []storage.SetTerm{{Values: []string{pick(g, "a", "b")}, Not: not}}
		case 3:
			term.Namespaces = []storage.SetTerm{{Values: []string{pick(g, "x", "y")}, Not: not}}
		case 4:
			term.Exports = []storage.ExportTerm{{Name: "widgets", Workspaces: []string{"provider"}}}
		case 5:
			term.Allowed = []storage.Allowlist{{{Cluster: "org"}, {Cluster: "team", Namespace: "x"}}}
		case 6:
			labelled, _ := labels.ParseToRequirements("n=1")
			term.AnyOf = []storage.Alternatives{{{Clusters: []string{"org"}, Labels: labelled}, {Exports: []storage.ExportTerm{{Name: "widgets"}}}}}
		default:
			term.Labels, _ = labels.ParseToRequirements(pick(g, "n=1", "n!=1", "n>1", "n<2", "!n", "n in (1,2)"))
		}
		filter = filter.And(term)
	}
	return filter
}

func TestASearchOfChangesAgreesWithTheMatcher(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		g := generator{rand.New(rand.NewPCG(16, 16))}
		f.Link("root", "acme", "org")
		f.Link("org", "shop", "team")
		f.SetAPIs("team", storage.API{Schema: widgetSchema("one", "v1"), Export: storage.ExportRef{Workspace: "provider", Name: "widgets"}})
		start := f.head().Revision
		for round := range 12 {
			var ops []storage.Op
			for range 15 {
				object := fmt.Sprintf(`{"metadata":{"name":%q,"namespace":%q,"uid":"%d","labels":{%s}},"spec":%d}`,
					pick(g, "a", "b"), pick(g, "x", "y"), g.IntN(10)/9, pick(g, "", `"n":"1"`, `"n":"2"`, `"n":"x"`), g.Int())
				ops = append(ops, storage.Op{Content: f.Content(pick(g, "org", "team", "home"), object), Delete: g.IntN(4) == 0})
			}
			if f.Apply(pick(g, widgets, gadgets), ops...); round == 8 {
				f.must(f.store.OutrunWalk(f.Context()))
			}
		}
		all := f.changes(start, widgets, gadgets)
		slices.Reverse(all)

		for range 120 {
			selection := storage.ChangeSelection{
				Sources: []storage.Source{{Resource: widgets, Filter: randomChangeFilter(g)}, {Resource: gadgets, Filter: randomChangeFilter(g)}}[:1+g.IntN(2)],
				Filter:  randomChangeFilter(g),
				Types:   pick(g, nil, nil, []storage.SetTerm{{Values: []string{pick(g, "Added", "Modified", "Deleted")}, Not: g.IntN(3) == 0}}),
				Since:   pick(g, time.Time{}, time.Time{}, pick(g, all...).Time),
				Before:  pick(g, time.Time{}, time.Time{}, pick(g, all...).Time),
			}
			holds := func(filter storage.Filter, object *storage.Object) bool {
				return object != nil && match.Compile(filter).Matches(match.NewSubject(object))
			}
			visible := func(object *storage.Object) *storage.Object {
				if slices.ContainsFunc(selection.Sources, func(s storage.Source) bool { return holds(s.Filter, object) && s.Resource == object.Resource }) {
					return object
				}
				return nil
			}
			var want, got []string
			wantCounts, gotCounts := map[string]int64{}, map[string]int64{}
			by := pick(g, storage.ChangeCountQuery{By: storage.GroupByChangeType}, storage.ChangeCountQuery{Grouping: storage.CountQuery{
				GroupBy: pick(g, storage.GroupByPath, storage.GroupByResource, storage.GroupByNamespace, storage.GroupByLabel, storage.GroupByExport), Label: "n",
			}})
			for _, change := range all {
				change.Old, change.New = visible(change.Old), visible(change.New)
				kind := string(typeOf(change))
				if !holds(selection.Filter, change.Old) && !holds(selection.Filter, change.New) ||
					change.Time.Before(selection.Since) || !selection.Before.IsZero() && !change.Time.Before(selection.Before) ||
					selection.Types != nil && (selection.Types[0].Values[0] == kind) == selection.Types[0].Not {
					continue
				}
				want = append(want, fmt.Sprint(change.Revision, describe(change.Old), describe(change.New)))
				if by.By == 0 {
					kind = match.GroupKeys(match.NewSubject(cmp.Or(change.New, change.Old)), by.Grouping, nil)[0]
				}
				wantCounts[kind]++
			}
			for _, change := range f.found(storage.ChangeQuery{ChangeSelection: selection, Limit: pick(g, 13, 50, 1000)}) {
				got = append(got, fmt.Sprint(change.Revision, describe(change.Old), describe(change.New)))
			}
			equal(f, fmt.Sprintf("the changes of %+v", selection), got, want)

			by.ChangeSelection = selection
			counts, err := f.store.CountChanges(f.Context(), by)
			f.must(err)
			for _, group := range counts.Groups {
				gotCounts[group.Key] = group.Count
			}
			equal(f, fmt.Sprintf("the counts of %+v", by), gotCounts, wantCounts)
		}
	})
}

func TestAPageOfLargeChangesIsWhole(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		for i := range 8 {
			f.Put(widgets, "org", widget("a", fmt.Sprint(i, strings.Repeat("x", 300_000))))
		}
		query, count := changesOf(widgets), 0
		query.Limit = 8
		page, err := f.store.SearchChanges(f.Context(), query, func(change *storage.FoundChange) error {
			count++
			equal(f, "the state", describe(change.New)[:8], fmt.Sprint("org/a=", 8-count, "x"))
			return nil
		})
		f.must(err)
		equal(f, "the changes and the next page", []int64{int64(count), page.Next}, []int64{8, 0})
	})
}

// managed is a widget with entries of managedFields, each as manager@second.
func managed(spec string, entries ...string) string {
	for i, entry := range entries {
		manager, second, _ := strings.Cut(entry, "@")
		entries[i] = fmt.Sprintf(`{"manager":%q,"time":"2026-01-02T03:04:0%sZ","fieldsV1":{"f:spec":{}}}`, manager, second)
	}
	return fmt.Sprintf(`{"metadata":{"name":"a","creationTimestamp":"2026-01-02T03:04:00Z","managedFields":[%s]},"spec":%q}`, strings.Join(entries, ","), spec)
}

func TestAChangeHasItsManagerAndItsCause(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.Put(widgets, "org", managed("1", "helm@1"), managed("2", "operator@2", "helm@1"), managed("3", "argo@2", "operator@2"), managed("4", "argo@2", "operator@2"))
		f.Link("root", "acme", "org")
		f.must(f.store.Deselect(f.Context(), f.Lease, f.Open(widgets).Stream))
		young := `{"metadata":{"name":"b","creationTimestamp":"2026-01-02T03:04:09Z"},"spec":"1"}`
		f.must(f.store.Apply(f.Context(), f.Lease, storage.Batch{
			Part: f.Open(widgets), MirroredSince: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
			Ops: []storage.Op{{Content: f.Content("org", managed("4", "argo@2"))}, {Content: f.Content("org", young)}},
		}))
		f.Delete(widgets, "org", "", "a")

		// The filter by path finds what came before the path was known.
		query := changesOf(widgets)
		query.Filter.Workspaces = []storage.WorkspaceTerm{{Under: []string{"root:acme"}}}
		want := []string{
			"- > org/a=1 Source helm", "org/a=1 > org/a=2 Source operator", "org/a=2 > org/a=3 Source argo", "org/a=3 > org/a=4 Source argo,operator",
			"org/a=4 > root:acme/a=4 Mirror", "root:acme/a=4 > - Mirror", "- > root:acme/a=4 Mirror argo", "- > root:acme/b=1 Source", "root:acme/a=4 > - Source",
		}
		f.wantFound(query, want...)
		query.Causes = []storage.SetTerm{{Values: []string{"Mirror"}}}
		f.wantFound(query, want[4:7]...)
		counts, err := f.store.CountChanges(f.Context(), storage.ChangeCountQuery{ChangeSelection: changesOf(widgets).ChangeSelection, By: storage.GroupByCause})
		f.must(err)
		equal(f, "the counts", counts.Groups, []storage.Group{{Key: "Source", Count: 6}, {Key: "Mirror", Count: 3}})

		if strings.HasPrefix(f.dsn, "postgres") {
			views{f, f.sql("SET search_path = kcpedia")}.want("SELECT change, cause, manager, paths, old_object ->> 'spec' FROM changes WHERE resource = 'widgets' ORDER BY revision",
				"added|Source|helm|-|-", "modified|Source|operator|{spec}|1", "modified|Source|argo|{spec}|2", "modified|Source|argo,operator|{spec}|3",
				"modified|Mirror|-|{metadata.annotations['kcpedia.io/path']}|4", "deleted|Mirror|-|-|-", "added|Mirror|argo|-|-", "added|Source|-|-|-", "deleted|Source|-|-|-")
		}
	})
}

func TestANewPreferredVersionIsTheMirrorsDoing(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.SetAPIs("org", storage.API{Schema: widgetSchema("one", "v1")})
		f.Put(widgets, "org", widget("a", "1"))
		f.SetAPIs("org", storage.API{Schema: widgetSchema("two", "v2", "v1")})
		f.Put(widgets, "org", widget("b", "1"))
		f.Put(widgetsV2, "org", widget("a", "1"), widget("b", "1"))
		f.wantFound(changesOf(widgets, widgetsV2), "- > org/a=1 Source", "- > org/a=1 Mirror", "- > org/b=1 Source")
	})
}

func TestChangesSayWhereTheHistoryStarts(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.Put(widgets, "org", widget("a", "1"))
		trimmed := f.Put(widgets, "org", widget("a", "2"))
		f.must(f.store.Trim(f.Context(), 0))
		f.Put(widgets, "org", widget("a", "3"))
		f.Put(widgets, "org", widget("a", "4"))

		query, cuts := changesOf(widgets), 0
		query.Since, query.Cut = time.Unix(1, 0), func(time.Time, []schema.GroupVersionResource) { cuts++ }
		f.wantFound(query, "org/a=2 > org/a=3 Source", "org/a=3 > org/a=4 Source")
		equal(f, "the warnings", cuts, 1)

		query.Earliest, query.Limit = true, 1
		query.Filter = storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: []string{"org"}}}, Namespaces: []storage.SetTerm{{Values: []string{""}}}, Names: []storage.SetTerm{{Values: []string{"a"}}}}
		found := f.found(query)
		equal(f, "the earliest state", fmt.Sprint(len(found), found[2].Truncated, found[1].Truncated, describe(found[2].New)), "3 true falseorg/a=2")

		query.Horizon = found[0].Time
		f.wantFound(query, "- > org/a=3 Source", "org/a=3 > org/a=4 Source")

		query.Through = trimmed - 1
		_, err := f.store.SearchChanges(f.Context(), query, nil)
		f.fails(storage.ErrExpired, err)
	})
}

func TestAHorizonHidesAnEarlierClusterOfTheSameName(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		clusters := schema.GroupVersionResource{Group: "core.kcp.io", Version: "v1alpha1", Resource: "logicalclusters"}
		for _, owner := range []string{"1", "2"} {
			f.Put(clusters, "org", `{"metadata":{"name":"cluster","uid":"`+owner+`","creationTimestamp":"2026-01-02T03:04:0`+owner+`Z"}}`)
			f.Put(widgets, "org", widget("a", owner))
			f.Delete(widgets, "org", "", "a")
			f.Delete(clusters, "org", "", "cluster")
		}
		query := changesOf(widgets)
		equal(f, "a fleet reader's changes", len(f.found(query)), 4)
		query.Horizon = time.Unix(1, 0)
		f.wantFound(query, "- > org/a=2 Source", "org/a=2 > - Source")
	})
}

func TestASchemaAndAPathAreKeptForAsLongAsTheirHistory(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.Link("root", "acme", "org")
		f.SetAPIs("org", storage.API{Schema: widgetSchema("one", "v1")})
		f.Put(widgets, "org", widget("a", "1"))
		f.Delete(widgets, "org", "", "a")
		f.SetAPIs("org")
		f.Delete(storagetest.Workspaces, "root", "", "acme")
		for _, retention := range []time.Duration{time.Hour, 0} {
			f.must(f.store.Trim(f.Context(), retention))
			schemas, err := f.store.KeptSchemas(f.Context())
			f.must(err)
			for _, name := range []string{"root:acme", "org"} {
				cluster, path, err := f.store.LastWorkspace(f.Context(), name)
				if retention == 0 {
					f.fails(storage.ErrNotFound, err)
					equal(f, "the schemas", len(schemas), 0)
				} else {
					f.must(err)
					equal(f, "what is kept", []string{cluster, path, schemas[0].Kind}, []string{"org", "root:acme", "Widget"})
				}
			}
		}
	})
}

func TestSQLAndGoNameTheSameChangedFields(t *testing.T) {
	v := onViews(t)
	var many []string
	for i := range 51 {
		many = append(many, fmt.Sprintf(`"k%d":1`, i))
	}
	deep := func(leaf string) string { return strings.Repeat(`{"a":`, 20) + leaf + strings.Repeat("}", 20) }
	for _, test := range [][3]string{
		{`{"spec":{"a":1,"b":{"c":"x","d":2}}}`, `{"spec":{"b":{"d":3,"c":"\u0078"},"e":null}}`, "spec.a spec.b.d spec.e"},
		{`{"metadata":{"resourceVersion":"1","generation":1,"labels":{"a.io/b":"1"}}}`, `{"metadata":{"resourceVersion":"2","generation":2,"labels":{"it's\\":"1"}}}`,
			`metadata.labels['a.io/b'] metadata.labels['it\'s\\']`},
		{`{"a":[{"x":1,"y":2}],"b":[9007199254740992],"c":{}}`, `{"a":[{"y":2,"x":1}],"b":[9007199254740993],"c":"{}"}`, "b c"},
		{`{"data":{},"z":1}`, `{"data":{` + strings.Join(many, ",") + `}}`, "data z"},
		{deep("1"), deep("2"), strings.Repeat("a.", 15) + "a"},
	} {
		equal(t, "in Go", strings.Join(changed.Paths([]byte(test[0]), []byte(test[1])), " "), test[2])
		equal(t, "in SQL", v.rows("SELECT array_to_string(changed_paths($1, $2), ' ')", test[0], test[1]), test[2:])
	}
}

func TestChangesFollowEachResourcesRetention(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.declare("one", brief, keep(widgets, time.Hour))
		f.Put(widgets, "c", widget("a", "1"))
		then := f.changes(f.Put(gadgets, "c", widget("g", "1"))-1, gadgets)[0].Time
		f.Put(gadgets, "c", widget("g", "2"))
		f.must(f.store.Trim(f.Context(), brief))
		f.Put(gadgets, "c", widget("g", "3"))

		var cut []schema.GroupVersionResource
		query := changesOf(widgets, gadgets)
		f.wantFound(query, "- > c/a=1 Source", "c/g=2 > c/g=3 Source")
		query.Before, query.Cut = then, func(_ time.Time, resources []schema.GroupVersionResource) { cut = append(cut, resources...) }
		f.wantFound(query, "- > c/a=1 Source")
		equal(f, "the resources that are cut", cut, []schema.GroupVersionResource{gadgets})

		query.Sources, query.Limit = everything(gadgets), 1
		_, err := f.store.SearchChanges(f.Context(), query, nil)
		f.fails(storage.ErrExpired, err)
	})
}

func TestApplyingARuleIsTheMirrorsDoing(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.Put(widgets, "c", withPassword("a", 1, 1, "x"))
		f.declare("one", time.Hour, dropPasswords)
		f.applyRules()
		found := f.found(changesOf(widgets))
		equal(f, "the causes", []storage.Cause{found[0].Cause, found[1].Cause}, []storage.Cause{storage.CauseMirror, storage.CauseSource})
	})
}
