package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/test/env/fakeshard"
)

// explorerDisks has a column of each sort. With a description of its own, a column no longer shows its JSONPath.
var explorerDisks = &fakeshard.Export{Cluster: "root", Name: "disks.example.io", Schema: &fakeshard.Schema{
	Resource: schema.GroupResource{Group: "example.io", Resource: "disks"}, Kind: "Disk", Versions: []string{"v1"}, Namespaced: true,
	Columns: `[
		{"name": "Copies", "type": "integer", "description": "How many.", "jsonPath": ".spec.copies"},
		{"name": "Disk Size", "type": "string", "jsonPath": ".spec.size"},
		{"name": "Expires", "type": "date", "jsonPath": ".spec.expires"},
		{"name": "Zone", "type": "string", "jsonPath": ".spec.zones[*]"},
		{"name": "Hosts", "type": "string", "jsonPath": ".spec.hosts"}]`,
}}

func TestExplorerSortsFiltersAndExportsEveryColumn(t *testing.T) {
	t.Parallel()
	fake := fakeshard.New(t)
	one, two := fake.Root.Create("one", "root"), fake.Root.Create("two", "root")
	one.Bind(explorerDisks)
	two.Bind(explorerDisks)
	one.Put(explorerDisks.Schema, "y", "a", `"spec":{"copies":10,"size":"2Gi","expires":"2999-01-01T00:00:00Z","zones":["z-10"],"hosts":["q"]}`)
	two.Put(explorerDisks.Schema, "z", "b", `"spec":{"copies":9,"size":"10Gi","expires":"2001-01-01T00:00:00Z","zones":["z-9"],"hosts":["r"]}`)
	two.Put(explorerDisks.Schema, "x", "c", `"spec":{"copies":1,"size":"512Mi","expires":"2020-01-01T00:00:00Z","hosts":["p"]}`)
	one.Put(fakeshard.ConfigMaps, "default", "full", `"data":{"a":"1","b":"2"}`)
	one.Put(fakeshard.ConfigMaps, "default", "bare", "")
	p := serveFake(t, fake, "--resources=+configmaps").open(t, "resource=disks.example.io")
	want := func(names string) {
		t.Helper()
		p.wantRows("Name", strings.Fields(names)...)
		p.want(".notice")
	}

	for _, c := range []struct{ heading, up, down string }{
		{"Namespace", "c a b", "b a c"}, {"Name", "a b c", "c b a"}, {"Copies", "c b a", "a b c"}, {"Disk Size", "c a b", "b a c"},
		{"Expires", "a c b", "b c a"}, {"Zone", "c b a", "a b c"}, {"Hosts", "c a b", "b a c"},
	} {
		heading := fmt.Sprintf("thead a[data-key='sort %s']", c.heading)
		p.click(heading, "")
		p.want("[aria-sort=ascending]", c.heading)
		want(c.up)
		p.click(heading, "")
		p.want("[aria-sort=descending]", c.heading)
		want(c.down)
		p.visit(explorerRoute("resource", "disks.example.io", "sort", strings.ToUpper(c.heading)))
		p.want("[aria-sort=ascending]", c.heading)
		want(c.up)
	}
	for _, c := range []struct{ fields, sort, names string }{
		{"copies>1", "name", "a b"}, {"Disk Size=2Gi", "", "a"}, {"Disk Size>1Gi", "name desc", "b a"}, {"Expires>10y", "", "b"}, {"Expires<2021-01-01", "name", "b c"},
		{"Zone in (z-9, z-10)", "Zone", "b a"}, {"!Zone", "", "c"}, {"Zone!=z-9,spec.copies>1", "", "a"}, {"Workspace=root:two", "Zone desc,name", "b c"},
		{"Namespace notin (x,y)", "", "b"}, {"", "Workspace desc,Zone", "c b a"},
	} {
		p.visit(explorerRoute("resource", "disks.example.io", "fields", c.fields, "sort", c.sort))
		want(c.names)
	}
	p.wantIn(".command", "kubectl cannot sort or filter by Workspace and Zone")

	if diff := cmp.Diff([][]string{
		{"Workspace", "Namespace", "Name", "Copies", "Disk Size", "Expires", "Zone", "Hosts"},
		{"root:two", "x", "c", "1", "512Mi", "2020-01-01T00:00:00Z", "", `["p"]`},
		{"root:two", "z", "b", "9", "10Gi", "2001-01-01T00:00:00Z", "z-9", `["r"]`},
		{"root:one", "y", "a", "10", "2Gi", "2999-01-01T00:00:00Z", "z-10", `["q"]`},
	}, p.exportBy(2, "disks.example.io.csv")); diff != "" {
		t.Error(diff)
	}

	p.click("[name=fields]", "")
	p.press("cop")
	p.want("[data-field=fields] [role=option]", "Copies column", "spec.copies")
	p.click("[role=option]", "spec.copies")
	p.press("=9", kb.Enter)
	want("b")

	p.visit("resource=configmaps&sort=Data desc")
	want("full bare")
	p.visit("resource=objects.kcpedia.io&namespace=default&fields=Kind=ConfigMap,Health=Healthy&sort=Kind,name")
	want("bare full")
}

func TestExplorerLosesNoInputWhileObjectsChange(t *testing.T) {
	t.Parallel()
	fake := fakeshard.New(t)
	team := fake.Root.Create("team", "root")
	team.Bind(explorerDisks)
	put := func(name string, copies int) {
		team.Put(explorerDisks.Schema, "default", name, fmt.Sprintf(`"spec":{"copies":%d}`, copies))
	}
	for i := range 220 {
		put(fmt.Sprintf("disk-%03d", i), 0)
	}
	p := serveFake(t, fake).open(t, "resource=disks.example.io&scope=root:team")
	p.want(".range", "1–50 of 220")

	// A view opens a watch when it has been given new rows, so by then it has tried to draw them.
	copies := 0
	change := func() {
		seen := len(p.requested())
		copies++
		put("disk-000", copies)
		p.awaitRequests(seen, "limit=50", "watch=true")
	}
	p.click("[name=labels]", "")
	p.press("half=typ")
	p.click("#scope", "")
	p.press(":typ")
	p.clickWhile("[data-key='sort Name']", "", change)
	p.want("[aria-sort=ascending]", "Name")
	p.want("[aria-busy=false] tbody tr:first-child td[data-numeric]", "1")
	p.clickWhile("tbody tr:first-child td", "default", change)
	p.want("aside h2", "disk-000")
	p.want("tbody tr:first-child td[data-numeric]", "2")
	p.await([]string{"half=typ", "root:team:typ"}, `() => ['[name=labels]', '#scope'].map((selector) => document.querySelector(selector).value)`)

	const folds = `() => [...document.querySelectorAll('.change')].map((change) => String(change.open))`
	p.click("[role=tab]", "Changes")
	p.await([]string{"true", "true", "false"}, folds)
	p.click(".change:nth-child(3) summary", "")
	p.click(".change:nth-child(1) summary", "")
	change()
	p.await([]string{"true", "false", "true", "true"}, folds)

	p.clickTimes("[aria-label='Next page']", "", 3)
	p.want("[aria-busy=false] ~ footer .range", "151–200 of 220")
	p.clickTimes("thead a", "Copies", 2)
	p.want("[aria-sort=descending]", "Copies")
}
