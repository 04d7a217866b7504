package kubeapiserver_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/openapi"
	"k8s.io/client-go/openapi3"
	"k8s.io/kube-openapi/pkg/aggregator"
	"k8s.io/kube-openapi/pkg/util/proto"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const objectMeta = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"

func TestBrokenSchemasDoNotBreakOpenAPI(t *testing.T) {
	view := newView(t)
	broken := map[string]string{
		"Syntax":  `{`,
		"Type":    `{"type":"object","properties":{"a":{"type":"colour"}}}`,
		"Items":   `{"type":"object","properties":{"a":{"type":"array"}}}`,
		"Ref":     `{"type":"object","properties":{"a":{"$ref":"#/definitions/absent"}}}`,
		"Control": `{"type":"object","description":"\u007f"}`,
		"Gone":    `{}`,
	}
	for kind, openAPI := range broken {
		view.custom(kind, widgets.GroupVersion().WithResource(strings.ToLower(kind)), kind, openAPI)
	}
	delete(view.definitions, "Gone")
	view.builtIn(schema.GroupVersionResource{Group: "future.k8s.io", Version: "v1", Resource: "novelties"}, "Novelty")
	view.builtIn(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}, "CustomResourceDefinition")
	view.apis.GroupVersions = []schema.GroupVersion{{Group: "empty.io", Version: "v1"}}
	client := discovery.NewDiscoveryClientForConfigOrDie(serve(t, view).config)

	v2 := must(proto.NewOpenAPIData(must(client.OpenAPISchema())(t)))(t)
	v3 := must(openapi3.NewRoot(client.OpenAPIV3()).GVSpec(widgets.GroupVersion()))(t)
	for kind := range broken {
		if name := "io.example.v1." + kind; v2.LookupModel(name) == nil || v3.Components.Schemas[name] == nil {
			t.Errorf("%s is missing", name)
		}
	}
	if v2.LookupModel("io.k8s.api.core.v1.ConfigMap") == nil || v2.LookupModel("io.example.v1.Widget").GetDescription() != "A widget." {
		t.Errorf("v2 has only %v", v2.ListModels())
	}
	if got := v3.Components.Schemas["io.example.v1.Widget"].Properties["spec"].Properties["size"].Description; got != "How large it is." {
		t.Errorf("v3: got %q", got)
	}

	paths := must(client.OpenAPIV3().Paths())(t)
	if diff := cmp.Diff([]string{"api/v1", "apis/apiextensions.k8s.io/v1", "apis/example.io/v1", "apis/future.k8s.io/v1"}, slices.Sorted(maps.Keys(paths))); diff != "" {
		t.Error(diff)
	}
	for _, document := range paths {
		must(document.Schema(openapi.ContentTypeOpenAPIV3PB))(t)
	}
}

func TestOpenAPIHasOnlyReadsOfTheCallersView(t *testing.T) {
	wide, narrow := newView(t), newView(t)
	addOwnResources(t, wide)
	narrow.apis.Resources = narrow.apis.Resources[:1]
	f := serve(t, wide)
	paths := func() []string {
		document := decode[spec.Swagger](t, f.get(t, "/openapi/v2", ""))
		for path, item := range document.Paths.Paths {
			if item.Get == nil || item.Put != nil || item.Post != nil || item.Patch != nil || item.Delete != nil {
				t.Errorf("%s is not read-only", path)
			}
		}
		return slices.Sorted(maps.Keys(document.Paths.Paths))
	}
	if got := paths(); !slices.Contains(got, "/apis/kcpedia.io/v1alpha1/counts") || slices.Contains(got, "/apis/kcpedia.io/v1alpha1/counts/{name}") {
		t.Errorf("got %v", got)
	}
	wide.apis = narrow.apis
	want := []string{"/apis/example.io/v1/namespaces/{namespace}/widgets", "/apis/example.io/v1/namespaces/{namespace}/widgets/{name}", widgetsPath}
	if diff := cmp.Diff(want, paths()); diff != "" {
		t.Error(diff)
	}
	if document := f.get(t, "/openapi/v2", ""); bytes.Contains(document, []byte("ConfigMap")) || bytes.Contains(document, []byte("CountList")) {
		t.Error("the narrow view's document has the wide one's definitions")
	}
}

func TestATenantCannotRedefineAnotherKind(t *testing.T) {
	view := newView(t)
	view.find(widgets.GroupResource()).Schemas[0].Origin = storage.OriginSystem
	const forged = `{"type":"object","description":"Forged."}`
	view.custom("f1", widgets.GroupVersion().WithResource("aaa"), "Widget", forged)
	view.custom("f2", schema.GroupVersionResource{Group: "core.api.k8s.io", Version: "v1", Resource: "aaa"}, "ConfigMap", forged)
	view.custom("f3", schema.GroupVersionResource{Group: "meta.apis.pkg.apimachinery.k8s.io", Version: "v1", Resource: "aaa"}, "ObjectMeta", forged)
	f := serve(t, view)
	for _, path := range []string{"/openapi/v2", "/openapi/v3/apis/example.io/v1"} {
		if document := string(f.get(t, path, "")); strings.Contains(document, "Forged.") || !strings.Contains(document, "A widget.") {
			t.Errorf("%s has the tenant's definition", path)
		}
	}
}

func TestAMergedDocumentLeavesTheHostsDefinitionsAlone(t *testing.T) {
	view := newView(t)
	view.apis = kubeapiserver.APIs{Resources: view.apis.Resources[:1], Merged: true}
	f := serve(t, view)
	must(proto.NewOpenAPIData(must(discovery.NewDiscoveryClientForConfigOrDie(f.config).OpenAPISchema())(t)))(t)

	ours := decode[*spec.Swagger](t, f.get(t, "/openapi/v2", ""))
	host := &spec.Swagger{SwaggerProps: spec.SwaggerProps{Definitions: spec.Definitions{objectMeta: *spec.StringProperty()}}}
	if err := aggregator.MergeSpecsIgnorePathConflictRenamingDefinitionsAndParameters(host, aggregator.FilterSpecByPathsWithoutSideEffects(ours, []string{"/apis/example.io/v1/"})); err != nil {
		t.Fatal(err)
	}
	for name := range host.Definitions {
		if name != objectMeta && strings.HasPrefix(name, "io.k8s.") {
			t.Errorf("the host gained %s", name)
		}
	}
	if _, merged := host.Definitions["io.example.v1.Widget"]; !merged || len(host.Parameters) > 0 {
		t.Errorf("the host has %v and %v", slices.Collect(maps.Keys(host.Definitions)), host.Parameters)
	}
}
