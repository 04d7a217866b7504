package fleetmetrics_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/internal/fleetmetrics"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// binding has bound Widgets with a schema. Its export claims ConfigMaps and Secrets.
func binding(schema, answers, conditions string) string {
	return fmt.Sprintf(`{"apiVersion":"apis.kcp.io/v1alpha1","kind":"APIBinding","metadata":{"name":"widgets"},"spec":{"permissionClaims":[%s]},
		"status":{"phase":"Bound","conditions":[%s],"exportPermissionClaims":[{"resource":"configmaps"},{"group":"","resource":"secrets"}],
		"boundResources":[{"group":"example.io","resource":"widgets","schema":{"name":"%s.widgets.example.io"}},
		{"group":"example.io","resource":"dropped","schema":{"name":"old.dropped.example.io"}}]}}`, answers, conditions, schema)
}

func TestBindingsAreCountedByHealthSchemaAndClaims(t *testing.T) {
	f := newSQLiteFleet(t)
	const accepted = `{"resource":"configmaps","state":"Accepted"},{"resource":"secrets","state":"Accepted"}`
	f.putNaming(bindings, "acme", widgetExport, binding("new", accepted, ""))
	f.putNaming(bindings, "shop", widgetExport, binding("old", `{"resource":"configmaps","state":"Rejected"},{"resource":"secrets","identityHash":"x","state":"Accepted"}`, ""))
	f.putNaming(bindings, "globex", widgetExport, binding("old", accepted, `{"type":"BindingUpToDate","status":"False","severity":"Error","reason":"Naming\"Conflicts\\\n"}`))
	const export = `{export="root:providers:widgets"`
	reader := readerOf(bindings)
	f.want(reader, "apibindings"+export, `,phase="Bound",health="Healthy",reason=""} 2`, `,phase="Bound",health="Unhealthy",reason="Naming\"Conflicts\\\n"} 1`)
	f.want(reader, "outdated_bindings", export+"} 2")
	f.want(reader, "unaccepted_claims", export+"} 2")
	reader.Depth = fleetmetrics.WholePath
	f.want(reader, "unaccepted_claims", export+`,workspace="root:acme:shop"} 2`)

	// A consumer who may not read the export learns neither its path nor its schemas.
	f.want(tenantOf([]string{"globex", "shop"}, bindings), "outdated_bindings", `{export="prov:widgets"} 1`)
	f.want(tenantOf([]string{"globex", "prov", "shop"}, bindings, exports), "outdated_bindings", export+"} 2")
	f.want(tenantOf([]string{"shop"}, widgets), "apibindings")
	provider := tenantOf([]string{"acme", "globex", "shop"})
	provider.Rows[bindings.GroupResource()] = storage.Filter{Exports: []storage.ExportTerm{{Name: "widgets", Workspaces: []string{"prov"}, TargetOnly: true}}}
	f.want(provider, "outdated_bindings", export+"} 2")

	f.Delete(exports, "prov", "", "widgets")
	f.Put(exports.GroupResource().WithVersion("v1alpha2"), "prov", `{"apiVersion":"apis.kcp.io/v1alpha2","kind":"APIExport","metadata":{"name":"widgets"},
		"spec":{"resources":[{"group":"example.io","name":"widgets","schema":"old.widgets.example.io"}]}}`)
	f.want(provider, "outdated_bindings", export+"} 1")
	f.Delete(bindings, "acme", "", "widgets")
	f.want(provider, "outdated_bindings", export+"} 0")
}

func TestWorkspacesAreCountedOnceWhetherOrNotTheyHaveACluster(t *testing.T) {
	f := newSQLiteFleet(t)
	object := func(kind, name, created, metadata, spec, phase string) string {
		return fmt.Sprintf(`{"apiVersion":%s,"metadata":{"name":%q,"uid":"workspace-%[2]s","creationTimestamp":"1970-01-01T00:00:%sZ"%s},"spec":{%s},"status":{"phase":%q}}`,
			kind, name, created, metadata, spec, phase)
	}
	cluster := func(name, created, metadata, phase string) {
		f.Put(logicalClusters, name, object(`"core.kcp.io/v1alpha1","kind":"LogicalCluster"`, "cluster", created,
			`,"annotations":{"internal.tenancy.kcp.io/type":"root:team"}`+metadata, "", phase))
	}
	workspace := func(parent, name, child, created, phase string) {
		content := f.Content(parent, object(`"tenancy.kcp.io/v1alpha1","kind":"Workspace"`, name, created, "", `"type":{"path":"root","name":"team"},"cluster":"`+child+`"`, phase))
		content.Child = child
		f.Apply(storagetest.Workspaces, storage.Op{Content: content})
	}
	workspace("root", "acme", "acme", "01", "Ready")
	cluster("acme", "01", "", "Ready")
	workspace("acme", "shop", "shop", "02", "Initializing")
	cluster("shop", "03", "", "Initializing")
	workspace("acme", "lab", "lab", "04", "Ready")
	cluster("lab", "04", `,"deletionTimestamp":"1970-01-01T00:00:30Z"`, "Ready")
	workspace("acme", "waiting", "", "09", "Scheduling")
	workspace("acme", "waiting-longer", "", "05", "Scheduling")

	view := readerOf(logicalClusters, storagetest.Workspaces)
	view.Scope = []storage.WorkspaceTerm{{Under: []string{"root:acme"}}}
	f.want(view, "workspaces{", `shard="alpha",phase="Ready",type="root:team"} 1`, `shard="alpha",phase="Initializing",type="root:team"} 1`,
		`shard="alpha",phase="Terminating",type="root:team"} 1`, `shard="",phase="Scheduling",type="root:team"} 2`)
	f.want(view, "workspaces_unready_since_seconds{", `shard="alpha",phase="Initializing",type="root:team"} 2`,
		`shard="alpha",phase="Terminating",type="root:team"} 30`, `shard="",phase="Scheduling",type="root:team"} 5`)
	view.Scope = []storage.WorkspaceTerm{{Clusters: []string{"acme"}}}
	f.want(view, "workspaces{", `shard="alpha",phase="Ready",type="root:team"} 1`)

	// Whoever may only enter a workspace learns what its Scope says.
	f.want(tenantOf([]string{"acme", "lab"}), "workspaces", `{shard="alpha",phase="Ready",type=""} 2`)
}

func TestSlicesAreCountedUpToTheLimitOnLabels(t *testing.T) {
	f := newSQLiteFleet(t)
	f.Put(widgets, "shop", thing("a", "cart", `"tier":"gold"`, ""), thing("a", "till", `"tier":"tin"`, ""))
	f.Put(widgets, "globex", thing("a", "cart", `"tier":"gold"`, ""))
	f.putSlice("prov", "all", `{}`)
	f.putSlice("prov", "invalid", `{"matchExpressions":[{"key":"tier","operator":"Near"}]}`)
	reader := readerOf(widgets, filteredSlices)
	const export = `,export="root:providers:widgets"}`
	f.want(reader, "slice_objects", `{slice="root:providers:all"`+export+" 3")

	// A view through a slice that is new waits for it to be counted.
	through := func(selector string) *fleetmetrics.View {
		view := readerOf()
		view.Rows[widgets.GroupResource()] = storage.Filter{Labels: f.selector(selector)}
		return view
	}
	f.putSlice("prov", "gold", `{"matchLabels":{"tier":"gold"}}`)
	f.want(through("tier=gold"), `objects{resource="widgets.example.io",shard="alpha",export="root:providers:widgets",health="Healthy"}`, "2")
	f.want(reader, `slice_objects{slice="root:providers:gold"`, export+" 2")
	f.want(tenantOf([]string{"prov", "shop"}, widgets, filteredSlices), `slice_objects{slice="root:providers:gold"`, export+" 1")
	f.want(tenantOf([]string{"shop"}, widgets, filteredSlices), "slice_objects")
	f.want(reader, "complete", "1")

	// A stranger's slice does not crowd out the provider's own.
	values := make([]string, fleetmetrics.MaxLabelTerms-2)
	for i := range values {
		values[i] = fmt.Sprint("v", i)
	}
	f.putSlice("globex", "greedy", `{"matchExpressions":[{"key":"tier","operator":"In","values":["`+strings.Join(values, `","`)+`"]}]}`)
	f.putSlice("prov", "tin", `{"matchLabels":{"tier":"tin"}}`)
	f.wantSoon(reader, `slice_objects{slice="root:providers:tin"`, export+" 1")
	f.want(reader, "complete", "0")
	if text, err := f.text(reader); err != nil || !strings.Contains(text, "such as root:globex:greedy, are not counted") {
		t.Errorf("got %v and:\n%s", err, text)
	}
	if _, err := f.text(through("tier=v1")); !errors.Is(err, fleetmetrics.ErrTooManyLabels) {
		t.Errorf("through a slice that is not counted: got %v", err)
	}

	// Objects that are still bound under the identity of an earlier export are in no slice.
	f.Put(exports, "prov", `{"apiVersion":"apis.kcp.io/v1alpha1","kind":"APIExport","metadata":{"name":"widgets"},
		"spec":{"latestResourceSchemas":["new.widgets.example.io"]},"status":{"identityHash":"another"}}`)
	f.want(reader, `slice_objects{slice="root:providers:all"`, export+" 0")
}
