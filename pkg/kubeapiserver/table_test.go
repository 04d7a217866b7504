package kubeapiserver_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// lines renders a table with a * after each wide column and AGE for each age.
func lines(table metav1.Table) []string {
	var headings []string
	for _, column := range table.ColumnDefinitions {
		headings = append(headings, column.Name+strings.Repeat("*", int(column.Priority)))
	}
	all := []string{strings.Join(headings, "|")}
	for _, row := range table.Rows {
		var cells []string
		for i, cell := range row.Cells {
			text := fmt.Sprint(cell)
			if i < len(headings) && (headings[i] == "Age" || headings[i] == "Since*") && (strings.HasSuffix(text, "y") || strings.HasSuffix(text, "d")) {
				text = "AGE"
			}
			cells = append(cells, text)
		}
		all = append(all, strings.Join(cells, "|"))
	}
	return all
}

func (f *fixture) wantTable(t *testing.T, path string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, lines(decode[metav1.Table](t, f.get(t, path, acceptTable)))); diff != "" {
		t.Errorf("%s:\n%s", path, diff)
	}
}

func TestBuiltInsHaveKubernetesColumns(t *testing.T) {
	view := newView(t)
	view.presentation.WorkspaceColumn = false
	const metadata = `"metadata":{"name":"n","namespace":"default","creationTimestamp":"2001-02-03T04:05:06Z"}`
	add := func(group, resource, kind, fields string) string {
		gv := schema.GroupVersion{Group: group, Version: "v1"}
		view.builtIn(gv.WithResource(resource), kind)
		view.put(resource, newObject(t, 1, fmt.Sprintf(`{"apiVersion":%q,"kind":%q,%s%s}`, gv, kind, metadata, fields)))
		return strings.Replace("/apis/"+gv.String()+"/"+resource, "/apis/v1/", "/api/v1/", 1)
	}
	bindings := add("rbac.authorization.k8s.io", "rolebindings", "RoleBinding", `,"roleRef":{"kind":"Role","name":"r"},"subjects":[{"kind":"User","name":"u"}]`)
	roles := add("rbac.authorization.k8s.io", "roles", "Role", "")
	secrets := add("", "secrets", "Secret", `,"type":"Opaque"`)
	events := add("events.k8s.io", "events", "Event", `,"note":"It broke.","regarding":{"kind":"Widget","name":"w1"}`)
	unknown := add("future.k8s.io", "novelties", "Novelty", "")
	f := serve(t, view)

	f.wantTable(t, "/api/v1/namespaces/default/configmaps/c1", "Name|Data|Age", "c1|1|AGE")
	f.wantTable(t, bindings, "Name|Role|Age|Users*|Groups*|ServiceAccounts*", "n|Role/r|AGE|u||")
	f.wantTable(t, roles, "Name|Created At", "n|2001-02-03T04:05:06Z")
	f.wantTable(t, secrets, "Name|Type|Data|Age", "n|Opaque|<omitted>|AGE")
	f.wantTable(t, unknown, "Name|Created At", "n|2001-02-03T04:05:06Z")
	if got := lines(decode[metav1.Table](t, f.get(t, events, acceptTable))); !strings.Contains(got[1], "|widget/w1|") || !strings.Contains(got[1], "|It broke.|") {
		t.Errorf("events: got %q", got)
	}
}

func TestColumnsFollowTheSchemasInView(t *testing.T) {
	view := newView(t)
	f := serve(t, view)
	path := widgetsPath + "?limit=1"
	f.wantTable(t, path, "Workspace|Name|Size|Colour*|Ready|Age", "root:acme|w0|0|red|True|AGE")

	view.custom("w2", widgets, "Widget", widgetOpenAPI, ageColumn, sizeColumn, `{"name":"Ready","type":"string","jsonPath":".spec.colour"}`)
	view.custom("w3", schema.GroupVersionResource{Group: widgets.Group, Version: "v2", Resource: widgets.Resource}, "Widget", widgetOpenAPI)
	f.wantTable(t, path, "Workspace|Name|Size|Age", "root:acme|w0|0|AGE")
	f.wantTable(t, strings.Replace(path, "v1", "v2", 1), "Workspace|Name|Age", "root:acme|w0|AGE")

	resource := view.find(widgets.GroupResource())
	resource.Schemas = resource.Schemas[1:]
	f.wantTable(t, path, "Workspace|Name|Age|Size|Ready", "root:acme|w0|AGE|0|red")
}

func TestDefinitionsAreReadOnFirstUseAndDroppedWithTheirSchema(t *testing.T) {
	view := newView(t)
	f := serve(t, view)
	wantReads := func(when string, want int64) {
		t.Helper()
		if got := view.definitionReads.Swap(0); got != want {
			t.Errorf("%s: %d reads, want %d", when, got, want)
		}
	}
	use := func() {
		f.get(t, widgetsPath, acceptTable)
		f.get(t, "/openapi/v3/apis/example.io/v1", "")
	}
	for _, path := range []string{"/apis", "/openapi/v3"} {
		f.get(t, path, "")
	}
	wantReads("for discovery", 0)
	use()
	wantReads("on first use", 2)
	f.api.Retain(func(id string) bool { return id == "w1" })
	use()
	wantReads("while the schema exists", 0)
	f.api.Retain(func(id string) bool { return id != "w1" })
	use()
	wantReads("after it has gone", 2)
}

func TestAFailureToReadADefinitionIsNotKept(t *testing.T) {
	view := newView(t)
	f, definition := serve(t, view), view.definitions["w1"]
	view.definitions["w1"] = ""
	for path, accept := range map[string]string{widgetsPath: acceptTable, "/openapi/v2": ""} {
		if r := f.do(t, http.MethodGet, path, "Accept", accept); r.code != http.StatusServiceUnavailable || r.header.Get("ETag") != "" {
			t.Errorf("%s: got %d %v", path, r.code, r.header)
		}
	}
	view.definitions["w1"] = definition
	f.wantTable(t, widgetsPath+"?continue=2", "Workspace|Name|Size|Colour*|Ready|Age")
	if !strings.Contains(string(f.get(t, "/openapi/v2", "")), "How large it is.") {
		t.Error("OpenAPI lacks the schema")
	}
}

func TestAPIBindingsAddTheWideColumnsThatTheyLack(t *testing.T) {
	view := newView(t)
	view.custom("b", kcp.APIBindings.WithVersion("v1alpha2"), "APIBinding", widgetOpenAPI, `{"name":"PHASE","type":"string","jsonPath":".status.phase"}`)
	const kind = `"apiVersion":"apis.kcp.io/v1alpha2","kind":"APIBinding"`
	view.put("apibindings",
		newObject(t, 1, `{`+kind+`,"metadata":{"name":"a"},"spec":{"reference":{"export":{"path":"root:shop","name":"toys"}}},"status":{"phase":"Binding","conditions":[`+
			`{"type":"Ready","status":"False","reason":"WaitingForEstablished","severity":"Info"},`+
			`{"type":"APIExportValid","status":"False","reason":"APIExportNotFound","severity":"Error"}]}}`),
		newObject(t, 2, `{`+kind+`,"metadata":{"name":"b"},"spec":{"reference":{"export":{"name":"local"}}},"status":{"phase":"Bound"}}`))
	serve(t, view).wantTable(t, "/apis/apis.kcp.io/v1alpha2/apibindings",
		"Workspace|Name|PHASE|Export*|Reason*", "root:acme|a|Binding|root:shop:toys|APIExportNotFound", "root:acme|b|Bound|local|<nil>")
}

func TestRowsCarryWhatIncludeObjectAsksFor(t *testing.T) {
	f := serve(t, newView(t))
	for include, want := range map[string]string{"": "PartialObjectMetadata", "Metadata": "PartialObjectMetadata", "Object": "Widget", "None": ""} {
		table := decode[metav1.Table](t, f.get(t, widgetsPath+"?limit=1&includeObject="+include, acceptTable))
		var got metav1.PartialObjectMetadata
		if raw := table.Rows[0].Object.Raw; raw != nil {
			got = decode[metav1.PartialObjectMetadata](t, raw)
		}
		if got.Kind != want || (want != "" && got.Namespace != "default") || table.Continue != "1" || table.ResourceVersion != "999" {
			t.Errorf("%q: got %+v in %+v", include, got, table.ListMeta)
		}
	}
}

// addOwnResources adds a list of several kinds, and one of items that are not objects.
func addOwnResources(t *testing.T, view *memoryView) {
	own := schema.GroupVersion{Group: "kcpedia.io", Version: "v1alpha1"}
	view.custom("objects", own.WithResource("objects"), "Object", `{"type":"object"}`)
	view.find(own.WithResource("objects").GroupResource()).Mixed = true
	view.put("objects", newWidget(t, 0), newConfigMap(t, 0, "value"))

	counts := view.custom("counts", own.WithResource("counts"), "Count", `{"type":"object"}`, `{"name":"Count","type":"integer","jsonPath":".count"}`)
	counts.Namespaced, counts.Definition = false, []byte(view.definitions["counts"])
	delete(view.definitions, "counts")
	resource := view.find(counts.Resource)
	resource.Verbatim, resource.Verbs = true, []string{"list"}
	view.put("counts", &storage.Object{Path: "-", Body: []byte(`{"apiVersion":"kcpedia.io/v1alpha1","kind":"Count","metadata":{"name":"gold"},"key":"gold","count":7}`)})
}

func TestMixedAndVerbatimResources(t *testing.T) {
	view := newView(t)
	addOwnResources(t, view)
	f := serve(t, view)
	f.wantTable(t, "/apis/kcpedia.io/v1alpha1/objects", "Workspace|Kind|Name|Age|Health*|Reason*|Since*",
		"root:acme|Widget|w0|AGE|Healthy|<nil>|AGE", "root:acme|ConfigMap|c0|AGE|Healthy|<nil>|AGE")
	view.presentation.WorkspaceColumn = false
	f.wantTable(t, "/apis/kcpedia.io/v1alpha1/counts", "Name|Count", "gold|7")
	if got := string(f.get(t, "/apis/kcpedia.io/v1alpha1/counts", "")); !strings.Contains(got, `"items":[`+string(view.objects["counts"][0].Body)+`]`) {
		t.Errorf("got %s", got)
	}
}
