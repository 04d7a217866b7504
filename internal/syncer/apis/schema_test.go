package apis

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

func want(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

const widgetCRD = `{"metadata":{"uid":"u1","generation":3,"creationTimestamp":"2026-01-02T03:04:05Z"},
"spec":{"group":"example.io","scope":"Namespaced","names":{"plural":"widgets","kind":"Wanted"},
"conversion":{"webhook":{"clientConfig":{"url":"https://private.invalid"}}},
"versions":[{"name":"v1beta1","served":true},{"name":"v3","served":false},{"name":"v1","served":true}]},
"status":{"acceptedNames":{"plural":"widgets","kind":"Widget","shortNames":["wg"]}}}`

func TestASchemaHasTheAcceptedNamesAndTheServedVersions(t *testing.T) {
	d := ReadCRD([]byte(widgetCRD), storage.OriginBound, false)
	s := d.Schema
	want(t, []any{s.Resource, s.Versions, s.Kind, s.ListKind, s.Singular, s.ShortNames, s.Namespaced}, "[widgets.example.io [v1 v1beta1] Widget WidgetList widget [wg] true]")
	want(t, []any{d.Generation, d.Created}, "[u1/3 2026-01-02 03:04:05 +0000 UTC]")
	want(t, strings.Contains(string(s.Definition), "private.invalid"), "false")
	// This is the ID that release 0.1.0 gives. With another, an upgrade would list everything again.
	want(t, s.ID, "432672a0158210be8fb0793fae055a08")
}

func TestOnlyASchemasContentDecidesItsID(t *testing.T) {
	first := ReadCRD([]byte(widgetCRD), storage.OriginBound, false)
	recreated := ReadCRD([]byte(strings.Replace(widgetCRD, "u1", "u2", 1)), storage.OriginBound, false)
	want(t, []bool{first.Schema == recreated.Schema, first.SameSchema(recreated)}, "[true false]")
	for name, other := range map[string]Served{
		"origin":  ReadCRD([]byte(widgetCRD), storage.OriginCRD, false),
		"storage": ReadCRD([]byte(widgetCRD), storage.OriginBound, true),
		"names":   ReadCRD([]byte(strings.Replace(widgetCRD, "wg", "wd", 1)), storage.OriginBound, false),
	} {
		if other.Schema.ID == first.Schema.ID {
			t.Errorf("a change of the %s keeps the ID", name)
		}
	}
}

func TestABuiltInSchemaHasEveryVersionInDiscoverysOrder(t *testing.T) {
	schemas := BuiltInSchemas([]metav1.APIResource{
		{Group: "g", Version: "v2", Name: "things", Kind: "Thing"}, {Version: "v1", Name: "things", Kind: "Other"}, {Group: "g", Version: "v1", Name: "things", Kind: "Thing"},
	})
	s := schemas[schema.GroupResource{Group: "g", Resource: "things"}]
	want(t, []any{len(schemas), s.Origin, s.Versions, s.Singular}, "[2 BuiltIn [v2 v1] thing]")
}
