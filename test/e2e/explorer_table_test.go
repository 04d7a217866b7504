package e2e

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

func explorerWidget(name, color string, size int) string {
	return fmt.Sprintf("apiVersion: example.io/v1alpha1\nkind: Widget\nmetadata: {name: %s}\nspec: {color: %q, size: %d}\n---\n", name, color, size)
}

func TestExplorerKeepsASortedPageLive(t *testing.T) {
	t.Parallel()
	f := shared(t)
	workspace := f.newWorkspace(t, "explorer-live", "beta", sample.WidgetsExport)
	p := openExplorer(t, f.Server.URL, explorerReader, "resource=widgets.example.io&scope=root:explorer-live")
	p.wantIn("main [data-state=empty]", "No widgets")

	var widgets strings.Builder
	for size := 1; size <= 53; size++ {
		widgets.WriteString(explorerWidget(fmt.Sprint("w", size), "red", size))
	}
	workspace.MustApply(t, widgets.String())
	p.want(".range", "1–50 of 53")
	p.click("thead a", "Size")
	p.want("[aria-sort=ascending]", "Size")
	p.click("thead a", "Size")
	// The pager may move when the rows arrive, since the command below it changes then.
	p.want("[aria-busy=false] [aria-sort=descending]", "Size")
	p.click("[aria-label='Next page']", "")
	p.wantRoute("resource=widgets.example.io", "scope=root:explorer-live", "sort=spec.size desc", "page=2")
	p.wantRows("Name Color", "w3 red", "w2 red", "w1 red")

	workspace.MustApply(t, explorerWidget("w2", "blue", 2))
	p.wantRows("Name Color", "w3 red", "w2 blue", "w1 red")
	// Each of these changes the first page, and so what falls on the second.
	workspace.MustApply(t, explorerWidget("largest", "red", 99))
	p.wantRows("Name", "w4", "w3", "w2", "w1")
	workspace.MustApply(t, explorerWidget("w40", "red", 0))
	p.wantRows("Name", "w3", "w2", "w1", "w40")
	mustSucceed(t, workspace.Delete(t.Context(), sample.Widgets, "default", "w50"))
	p.wantRows("Name", "w2", "w1", "w40")
	p.want(".range", "51–53 of 53")

	p.visit("resource=widgets.example.io&scope=root:explorer-live&page=9")
	p.click("main a", "Go to the last page")
	p.want(".range", "51–53 of 53")
	if loads := slices.DeleteFunc(p.requested(), func(request string) bool { return !strings.HasSuffix(request, "/ui/") }); len(loads) != 1 {
		t.Errorf("the page was loaded %d times", len(loads))
	}
}

// runShownCommand runs the page's command in a shell, as someone who pasted it would.
func runShownCommand(p *explorerPage, kubectl env.Kubectl) string {
	p.t.Helper()
	line := explorerCall[string](p, `() => document.querySelector('.command code').textContent`)
	command := exec.CommandContext(p.t.Context(), "sh", "-c", line)
	command.Dir = p.t.TempDir()
	command.Env = []string{"PATH=" + filepath.Dir(env.MustTool(p.t, "kubectl")), "KUBECONFIG=" + kubectl.Kubeconfig, "KUBECACHEDIR=" + kubectl.CacheDir}
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		p.t.Fatalf("%s: %v: %s", line, err, &stderr)
	}
	return string(output)
}

// explorerPrinted returns some columns of kubectl's table, whose first columns hold no space.
func explorerPrinted(table, columns string) (rows []string) {
	lines := strings.Split(strings.TrimSpace(table), "\n")
	for _, line := range lines[1:] {
		var cells []string
		for column := range strings.FieldsSeq(strings.ToUpper(columns)) {
			cell, _, _ := strings.Cut(line[strings.Index(" "+lines[0], " "+column+" "):], " ")
			cells = append(cells, cell)
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return rows
}

func TestExplorerURLHoldsTheQueryAndItsCommandGivesTheSameRows(t *testing.T) {
	t.Parallel()
	f := shared(t)
	// The command must not depend on the scope of the kubeconfig's own server.
	kubectl := f.kubectl(t, "root:providers")
	p := openExplorer(t, f.Server.URL, explorerReader, "")
	wantBoth := func(rows ...string) {
		t.Helper()
		p.wantRows("Workspace Name", rows...)
		if printed := explorerPrinted(runShownCommand(p, kubectl), "Workspace Name"); !slices.Equal(printed, rows) {
			t.Errorf("kubectl printed %q, want %q", printed, rows)
		}
	}

	p.enter("#scope", "root:acme:*")
	p.wantRoute("scope=root:acme:*")
	p.click("nav a", "Widget")
	p.want(".range", "1–5 of 5")
	p.enter("[name=labels]", "tier in (backend, frontend)")
	p.enter("[name=fields]", "spec.size>1,spec.color!=it's $(false) `false`")
	p.enter("[name=namespace]", "default")
	p.enter("[name=sort]", "spec.color desc, name")
	route := []string{
		"resource=widgets.example.io", "scope=root:acme:*", "namespace=default", "labels=tier in (backend, frontend)",
		"fields=spec.size>1,spec.color!=it's $(false) `false`", "sort=spec.color desc, name",
	}
	p.wantRoute(route...)
	p.do(chromedp.Reload())
	wantBoth("root:acme:payments checkout", "root:acme:shop cart", "root:acme:shop storefront")
	p.enter("[name=name]", "store")
	wantBoth("root:acme:shop storefront")
	explorerCall[bool](p, `() => { history.back(); return true }`)
	p.wantRoute(route...)
	p.wantRows("Name", "checkout", "cart", "storefront")

	p.visit(explorerRoute("resource", "widgets.example.io", "scope", "root:globex:shop:*"))
	p.want(".range", "1–2 of 2")
	p.click("thead a", "Ready")
	p.wantRoute("resource=widgets.example.io", "scope=root:globex:shop:*", "sort=status.conditions[type=Ready].status")
	wantBoth("root:globex:shop catalog", "root:globex:shop storefront")

	p.visit(explorerRoute("resource", "widgets.example.io", "scope", "root:acme:*", "health", "Unhealthy,Progressing", "fields", "Size>0", "sort", "size desc"))
	wantBoth("root:acme:payments ledger", "root:acme:shop:staging storefront")

	p.visit(explorerRoute("resource", "objects.kcpedia.io", "scope", "root:acme:*", "export", "root:providers:routes.example.io", "shard", "beta", "sort", "name"))
	wantBoth("root:acme:payments checkout", "root:acme:payments routes.example.io")
	p.click("tbody a", "checkout")
	p.want("aside header div", "Route checkout")

	p.visit(explorerRoute("resource", "widgets.example.io", "name", "a,b=("))
	p.wantIn("main [data-state=empty]", "No widgets match")
	var list unstructured.UnstructuredList
	if err := json.Unmarshal([]byte(runShownCommand(p, kubectl)), &list); err != nil || list.GetKind() != "WidgetList" || len(list.Items) != 0 {
		t.Errorf("a name that no label can spell gave %v, %v", list, err)
	}
}

func TestExplorerExplainsABadQuery(t *testing.T) {
	t.Parallel()
	p := openExplorer(t, shared(t).Server.URL, explorerReader, "").allow("status of 400", "status of 404")
	p.want("h1", "Overview")
	for fragment, message := range map[string]string{
		"resource=widgets.example.io&fields=a<=1":     "there is no <= or >=",
		"resource=widgets.example.io&namespace=..":    `".." is not a valid name`,
		"resource=widgets.example.io&scope=root:none": `"root:none" not found`,
		"resource=<b>gadgets</b>":                     `no resource "<b>gadgets</b>" is mirrored`,
	} {
		p.visit(fragment)
		p.wantIn("main [data-state=error]", message)
		p.want("main .pill, main table", "Failed")
	}

	// No watch can take an owner filter, and the page does not pretend that one did.
	p.visit("resource=widgets.example.io&scope=root:acme:shop&labels=search.kcpedia.io/owner-name=storefront")
	p.wantRows("Name", "cart")
	p.want("main .pill", "Polling")
}

// export presses the button, and returns the records of the file that is saved.
func (p *explorerPage) export(name string) [][]string {
	p.t.Helper()
	return p.exportBy(1, name)
}

func (p *explorerPage) exportBy(clicks int64, name string) [][]string {
	p.t.Helper()
	dir := p.t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, BrowserContextID: chromedp.FromContext(p.ctx).BrowserContextID,
	})
	mustSucceed(p.t, err)
	p.clickTimes("button:enabled", "Export CSV", clicks)
	var saved []byte
	env.Eventually(p.t, stack.Timeout, func(context.Context) (err error) {
		if saved, err = os.ReadFile(filepath.Join(dir, name)); err == nil && len(saved) == 0 {
			return fmt.Errorf("%s is empty", name)
		}
		return err
	})
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(saved), "\ufeff"))).ReadAll()
	mustSucceed(p.t, err)
	return records
}

func TestExplorerExportsFormulasAsText(t *testing.T) {
	t.Parallel()
	f := shared(t)
	workspace := f.newWorkspace(t, "explorer-csv", "root", sample.WidgetsExport)
	want := [][]string{{"Namespace", "Name", "Color", "Size", "Ready"}}
	for i, color := range [][2]string{
		{"=1+1", "'=1+1"}, {"+1", "'+1"}, {"-1", "'-1"}, {"@SUM(A1)", "'@SUM(A1)"}, {"\t=1", "'\t=1"}, {"  =1", "'  =1"}, {"\uff1d1", "'\uff1d1"},
		{`a","=1`, `a","=1`}, {"two\n=lines", "two\n=lines"}, {"grün", "grün"},
	} {
		name := fmt.Sprint("w", i)
		workspace.MustApply(t, explorerWidget(name, color[0], -i))
		want = append(want, []string{"default", name, color[1], fmt.Sprint(-i), ""})
	}
	p := openExplorer(t, f.Server.URL, explorerReader, "resource=widgets.example.io&scope=root:explorer-csv")
	p.want(".range", "1–10 of 10")

	records := p.export("widgets.example.io.csv")
	wantText(t, records[0][5], "Created")
	for i := range records {
		records[i] = records[i][:5]
	}
	if diff := cmp.Diff(want, records); diff != "" {
		t.Error(diff)
	}
}
