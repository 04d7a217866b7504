package apis

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

func TestTheWildcardIsPlannedOnlyForOneSchemaThatKCPStores(t *testing.T) {
	widgets := schema.GroupResource{Group: "example.io", Resource: "widgets"}
	older := &storage.Schema{ID: "old", Resource: widgets, Versions: []string{"v1"}}
	newer := &storage.Schema{ID: "new", Resource: widgets, Versions: []string{"v2", "v1"}}
	virtual := &storage.Schema{ID: "virtual", Resource: widgets, Versions: []string{"v1"}, Virtual: true}
	type schemas = map[string]*storage.Schema

	for name, c := range map[string]struct {
		identity, version string
		clusters          schemas
		// want is the wildcard's fingerprint, Plan.Virtual and the clusters' fingerprints.
		want string
	}{
		"one schema":                 {"id", "v1", schemas{"a": older, "b": older}, "[old g false map[a:old g b:old g]]"},
		"two schemas":                {"id", "v1", schemas{"a": older, "b": newer}, "[ false map[a:old g b:new g]]"},
		"a version that one serves":  {"id", "v2", schemas{"a": older, "b": newer}, "[ false map[b:new g]]"},
		"a version that none serves": {"id", "v2", schemas{"a": older}, "[ false map[]]"},
		"a system cluster behind":    {"id", "v1", schemas{"a": newer, "system:shard": older}, "[ false map[a:new g]]"},
		"only a system cluster":      {"id", "v1", schemas{"system:shard": older}, "[ false map[]]"},
		"workspaces' own CRDs":       {"", "v1", schemas{"a": older, "b": older}, "[ false map[a:old g b:old g]]"},
		"a native resource":          {"", "v1", schemas{"": older}, "[old g false map[a:old g b:old g c:old g]]"},
		"virtual storage":            {"id", "v1", schemas{"a": virtual}, "[ true map[a:virtual g]]"},
		"partly virtual storage":     {"id", "v1", schemas{"a": virtual, "b": older}, "[ true map[a:virtual g b:old g]]"},
	} {
		t.Run(name, func(t *testing.T) {
			x := NewPlans(nil, nil, func(schema.GroupResource) []string { return []string{"a", "b", "c"} })
			for cluster, s := range c.clusters {
				x.Set(cluster, []Served{{API: storage.API{Schema: s, Identity: c.identity}, Generation: "g"}})
			}
			p := x.Planner(widgets.WithVersion(c.version), c.identity)
			want(t, []any{p.Plan().Fingerprint, p.Plan().Virtual, p.Clusters()}, c.want)
		})
	}
}

func TestSetTellsTheCatalogAndTheStreamsOnlyOfChanges(t *testing.T) {
	x := NewPlans(nil, nil, nil)
	s := &storage.Schema{ID: "s", Resource: schema.GroupResource{Resource: "widgets"}, Versions: []string{"v1"}}
	api := func(generation, export string) []Served {
		return []Served{{API: storage.API{Schema: s, Identity: "id", Export: storage.ExportRef{Name: export}}, Generation: generation}}
	}
	for _, step := range []struct {
		apis []Served
		// want is whether the catalog changes, how many resources plan again, and Plan.SchemaChanges.
		want string
	}{
		{api("1", "e"), "[true 1 0]"},
		{api("1", "e"), "[false 0 0]"},
		{api("1", "other"), "[true 0 0]"},
		{api("2", "other"), "[false 1 1]"},
		{nil, "[true 1 0]"},
	} {
		x.Set("a", step.apis)
		changes := x.Changes()
		want(t, []any{len(changes.Clusters) > 0, len(changes.Resources), x.Planner(s.Resource.WithVersion("v1"), "id").Plan().SchemaChanges}, step.want)
	}
	want(t, len(x.resources)+len(x.clusters), "0")
}
