package kubeapiserver_test

import (
	"fmt"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

type rawHeading struct {
	metav1.TableColumnDefinition
	Field string `json:"field"`
}

func TestARawTableHasTimestampsAndNamesItsFields(t *testing.T) {
	const metadata = `"metadata":{"name":"n","creationTimestamp":"2001-02-03T04:05:06Z"}`
	view := newView(t)
	addOwnResources(t, view)
	view.presentation.WorkspaceColumn = false
	view.custom("l", schema.GroupVersionResource{Group: "example.io", Version: "v1", Resource: "leases"}, "Lease", `{"type":"object"}`,
		`{"name":"Expires","type":"date","description":"Its own.","jsonPath":".spec.until"}`,
		`{"name":"Ready","type":"string","jsonPath":".status.conditions[?(@.type==\"Ready\")].status"}`,
		`{"name":"Team","type":"string","jsonPath":".spec.example\\.io/team"}`,
		`{"name":"Hosts","type":"string","jsonPath":".spec.hosts[*]"}`,
		`{"name":"Fault","type":"string","jsonPath":".status.conditions[?(@.status==\"False\")].type"}`)
	lease := newObject(t, 1, `{"kind":"Lease",`+metadata+`,"spec":{"until":"2999-01-01T00:00:00Z","example.io/team":"a","hosts":["h"]},`+
		`"status":{"conditions":[{"type":"Ready","status":"False","lastTransitionTime":"2002-01-01T00:00:00Z"}]}}`)
	view.put("leases", lease)
	view.objects["objects"] = nil
	view.put("objects", lease)
	view.builtIn(schema.GroupVersionResource{Version: "v1", Resource: "events"}, "Event")
	view.put("events", newObject(t, 1, `{"apiVersion":"v1","kind":"Event",`+metadata+`,"firstTimestamp":"2003-01-01T00:00:00Z","lastTimestamp":"2004-01-01T00:00:00Z"}`))
	f := serve(t, view)

	for path, want := range map[string][]string{
		"/apis/example.io/v1/leases": {
			"Name string metadata.name n", "Expires date spec.until 2999-01-01T00:00:00Z", "Ready string status.conditions[type=Ready].status False",
			"Team string spec['example.io/team'] a", "Hosts string  h", "Fault string  Ready",
		},
		"/apis/kcpedia.io/v1alpha1/objects": {"Kind string kind Lease", "Age date metadata.creationTimestamp 2001-02-03T04:05:06Z", "Since date  2002-01-01T00:00:00Z"},
		"/api/v1/events":                    {"Last Seen date  2004-01-01T00:00:00Z", "First Seen date  2003-01-01T00:00:00Z"},
	} {
		table := decode[struct {
			metav1.Table
			ColumnDefinitions []rawHeading `json:"columnDefinitions"`
		}](t, f.get(t, path, acceptTable+";cells=raw"))
		var got []string
		for i, column := range table.ColumnDefinitions {
			got = append(got, fmt.Sprint(column.Name, " ", column.Type, " ", column.Field, " ", table.Rows[0].Cells[i]))
		}
		for _, column := range want {
			if !slices.Contains(got, column) {
				t.Errorf("%s has no column %q among %q", path, column, got)
			}
		}
	}
	f.wantTable(t, "/apis/example.io/v1/leases", "Name|Expires|Ready|Team|Hosts|Fault", "n|<invalid>|False|a|h|Ready")
}
