package table

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource/tableconvertor"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/scheme"
)

var columnTypes = []string{"string", "integer", "number", "boolean", "date"}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// randomValue draws from few keys and values, so that random paths often match.
func randomValue(r *rand.Rand, depth int) string {
	var parts []string
	switch kind := r.IntN(10); {
	case depth > 0 && kind < 5:
		for _, key := range []string{"a", "b", "x.y/z", "0"} {
			if r.IntN(4) > 0 {
				parts = append(parts, `"`+key+`":`+randomValue(r, depth-1))
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	case depth > 0 && kind < 8:
		for range r.IntN(4) {
			parts = append(parts, randomValue(r, depth-1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return pick(r, `"on"`, `"on"`, `"on"`, `"off"`, `"\u006fn"`, `""`, `"null"`, `"<\u0000é>"`, `"{\"a\":1}"`, `"2001-02-03T04:05:06Z"`,
		`"2001-02-03T04:05:06.5+01:00"`, `"0001-01-01T00:00:00Z"`, "null", "true", "false", "0", "-7", "2.5", "3.0", "1e3", "9007199254740993", "18446744073709551616")
}

func randomPath(r *rand.Rand) string {
	path := ".spec"
	for range r.IntN(4) {
		path += pick(r, ".a", ".a", ".a", ".b", ".b", `.x\.y/z`, "['a']", ".0", "[0]", "[1]", "[*]", "[*]", "[-1]", "[0:2]",
			`[?(@.a=="on")]`, `[?(@.a != 'on')]`, `[?(@.a.b=="on")]`, "[?(@.a)]", "[?(@.a==0)]", `[?(@=="on")]`)
	}
	return path
}

func decodeCells(t *testing.T, text []byte) (cells []any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	if err := decoder.Decode(&cells); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return cells
}

func TestCustomTablesEqualKubernetes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var row Row
	foundInBytes := 0
	for range 600 {
		path := randomPath(r)
		var columns []Column
		for _, columnType := range columnTypes {
			columns = append(columns, Column{Name: columnType, Type: columnType, JSONPath: path, Priority: r.Int32N(2)})
		}
		ours := Custom(schema.GroupResource{Resource: "widgets"}, columns)
		theirs, err := tableconvertor.New(columns)
		if err != nil {
			t.Fatal(err)
		}

		for range 25 {
			text := []byte(`{"metadata":{"name":"n"},"spec":` + randomValue(r, 1+r.IntN(4)) + `}`)
			object, err := scheme.DecodeUnstructured(text)
			if err != nil {
				t.Fatal(err)
			}
			table, err := theirs.ConvertToTable(t.Context(), object, nil)
			if err != nil {
				t.Fatal(err)
			}
			want, _ := json.Marshal(table.Rows[0].Cells)
			row.Reset(text, "")
			got, err := ours.AppendCells(nil, &row, false)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(decodeCells(t, want), decodeCells(t, got)); diff != "" {
				t.Fatalf("%s of %s:\n%s", path, text, diff)
			}
			if headings, _ := json.Marshal(table.ColumnDefinitions); string(headings) != string(ours.Headings(false)) {
				t.Fatalf("headings are %s, want %s", ours.Headings(false), headings)
			}
			if fast := compilePath(path); fast != nil && path != ".spec" && fast.find(&row) != "" {
				foundInBytes++
			}
		}
	}
	if foundInBytes < 500 {
		t.Errorf("only %d cases found a nested value without decoding", foundInBytes)
	}
}

func TestUsualPathsAreReadFromTheBytes(t *testing.T) {
	var row Row
	row.Reset([]byte(`{"metadata":{"labels":{"a.io/b":"label"}},"spec":{"hosts":["first","second"]},
		"status":{"conditions":[{"type":"Other","status":"False"},{"status":"Unknown"},{"type":"Ready","status":"True"}]}}`), "")
	for path, want := range map[string]string{
		`.metadata.labels.a\.io/b`:                       `"label"`,
		`.metadata.labels['a\.io/b']`:                    `"label"`,
		`.spec.hosts[1]`:                                 `"second"`,
		`.spec.hosts[*]`:                                 `"first"`,
		`.status.conditions[?(@.type=="Ready")].status`:  `"True"`,
		`.status.conditions[?(@.type!='Other')].status`:  `"True"`,
		`.status.conditions[?(@.type=="Absent")].status`: ``,
	} {
		if compiled := compilePath(path); compiled == nil {
			t.Errorf("%s needs a decoded object", path)
		} else if got := compiled.find(&row); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestAnObjectWithItemsIsOneRowAndABadPathEndsTheColumns(t *testing.T) {
	convertor := Custom(schema.GroupResource{}, []Column{
		{Name: "Last", Type: "integer", JSONPath: ".items[-1]"},
		{Name: "Bad", Type: "string", JSONPath: ".a[?("},
		{Name: "After", Type: "string", JSONPath: ".kind"},
	})
	var row Row
	row.Reset([]byte(`{"metadata":{"name":"n"},"items":[1,2]}`), "root")
	if got, err := convertor.AppendCells(nil, &row, true); err != nil || string(got) != `["root","n",2]` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAColumnWithExponentialCostIsLeftOut(t *testing.T) {
	convertor := Custom(schema.GroupResource{}, []Column{
		{Name: "Unions", Type: "string", JSONPath: ".spec" + strings.Repeat("['a','a']", 80)},
		{Name: "Descents", Type: "string", JSONPath: ".spec..a..a..a"},
		{Name: "Union", Type: "integer", JSONPath: ".spec['x','a'].b"},
		{Name: "Descent", Type: "integer", JSONPath: ".spec..b"},
	})
	var row Row
	row.Reset([]byte(`{"metadata":{"name":"n"},"spec":{"a":{"b":2}}}`), "")
	if got, err := convertor.AppendCells(nil, &row, false); err != nil || string(got) != `["n",2,2]` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestARowIsReadThroughSpacesAndEscapesAndSurvivesBeingCutShort(t *testing.T) {
	const object = `{ "metadata" : { "n\u0061me" : "a\\\"}" } , "spec" : { "list" : [ 1 , { "k" : "]" , "v" : 2 } ] , "last" : true } }`
	convertor := Custom(schema.GroupResource{}, []Column{
		{Name: "Filter", Type: "integer", JSONPath: `.spec.list[?(@.k=="]")].v`},
		{Name: "Last", Type: "boolean", JSONPath: ".spec.last"},
	})
	var row Row
	for length := range len(object) + 1 {
		want := `["",null,null]`
		if length == len(object) {
			want = `["a\\\"}",2,true]`
		}
		row.Reset([]byte(object[:length]), "")
		if got, err := convertor.AppendCells(nil, &row, false); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v, want %s", object[:length], got, err, want)
		}
	}
}
