package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// wantManifest checks that the manifest on the page means what the plugin's does.
func (p *explorerPage) wantManifest(f *fixture, resource, name string) {
	p.t.Helper()
	p.wantIn(".manifest .yaml", "name: "+name[strings.Index(name, "~")+1:])
	printed := f.plugin(p.t, "*").Must(p.t, "pedia", "manifest", resource, name, "-o", "json")
	wantSameValue(p.t, explorerCall[string](p, `() => document.querySelector('.manifest .yaml').textContent`), []byte(printed))
}

func TestExplorerTimelineBringsBackADeletedObjectAndOpensThePast(t *testing.T) {
	t.Parallel()
	const path = "root:explorer-timeline"
	f := shared(t)
	workspace := f.newWorkspace(t, "explorer-timeline", "beta", sample.WidgetsExport)
	const poster = `
apiVersion: example.io/v1alpha1
kind: Widget
metadata:
  name: poster
  labels: {team: web, claimed.internal.apis.kcp.io/abc: def}
  annotations: {note: "<b>bold</b>"}
spec: {color: red, size: 9007199254740993}
`
	p := openExplorer(t, f.Server.URL, explorerReader, explorerRoute("view", "changes", "scope", path, "kind", "widgets"))
	p.wantIn("main [data-state=empty]", "No changes")
	workspace.MustApply(t, poster)
	p.want(".timeline .tag", "Added")
	workspace.MustApply(t, strings.Replace(poster, "red", "blue", 1))
	p.want(".timeline .tag", "Modified", "Added")
	p.want(".timeline summary code", "spec.color", "")

	// An open change holds the list still.
	p.click(".timeline summary", "Modified")
	p.want(".timeline :is(ins, del)", "- generation: 1", "+ generation: 2", "- color: red", "+ color: blue")
	p.want("main .paused .pill", "Paused")
	mustSucceed(t, workspace.Delete(t.Context(), sample.Widgets, "default", "poster"))
	f.waitMirrored(t, workspace, sample.Widgets)
	p.want(".timeline .tag", "Modified", "Added")
	p.click("button", "Show the newest")
	p.want(".timeline .tag", "Deleted", "Modified", "Added")
	p.want("main .pill, .timeline [open]", "Live")
	p.click(".choices a", "Deleted")
	p.want(".timeline .tag", "Deleted")
	p.click(".timeline summary", "Deleted")
	p.wantIn(".timeline del", "<b>bold</b>", "size: 9007199254740993")
	p.click(".panes button", "Manifest")
	p.wantManifest(f, "widget", path+"~poster")
	p.want("main b")

	p.click(".panes a", "View it just before this")
	p.wantIn(".viewpoint", "You are viewing the past")
	p.want("aside h2, aside .pill", "poster", "The past")
	p.click("[role=tab]", "YAML")
	p.wantIn("aside .yaml", "color: blue")
	p.click("[role=tab]", "Changes")
	p.want("aside .change strong", "Modified", "Added")
	p.click("nav a", "Widget")
	p.wantRows("Name Color", "poster blue")
	p.wantIn(".command", "search.kcpedia.io/at=")
	p.click("nav a", "Overview")
	p.wantIn("[aria-label='Objects by resource']", "apibindings")
	p.want("main .pill, main [data-state=error], [aria-label='Sync status']", "The past")
	p.click("nav a", "Widget")
	p.click("tbody a", "poster")
	p.click(".viewpoint a", "Back to now")
	p.wantIn("aside [data-state=empty]", "This object is gone")
	p.want(".viewpoint p")
	p.click("[role=tab]", "Manifest")
	p.wantIn("aside .notice", "This is its last state")
	p.wantManifest(f, "widget", path+"~poster")

	p.allow("status of 410")
	p.press(kb.Escape)
	p.click("button[aria-label='View the past']", "")
	p.click(".clock button", "1 day ago")
	p.want("main [data-state=error] strong", "The history does not go back that far")

	workspace.MustApply(t, "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {password: hunter2}\n")
	p.visit(explorerRoute("view", "changes", "scope", path, "kind", "secrets", "name", "login"))
	p.click(".timeline summary", "Added")
	p.click(".panes button", "Manifest")
	p.wantIn(".timeline", "A Secret has no manifest: kcpedia never stores its data")
	p.want(".timeline :is(.yaml, [aria-label^=Copy])")

	// These have an owner, a finalizer, and what kcp adds to its own kinds.
	for _, open := range []string{
		"widgets.example.io/root:acme:shop/default/cart", "widgets.example.io/root:globex:research/default/retired",
		"workspaces.tenancy.kcp.io/root:acme//shop", "apibindings.apis.kcp.io/root:acme:shop//routes.example.io",
	} {
		p.visit(explorerRoute("view", "search", "open", open, "tab", "manifest"))
		parts := strings.Split(open, "/")
		p.wantManifest(f, parts[0], parts[1]+"~"+parts[3])
	}
}

func TestExplorerPagesTheTimelineAndReadsADeletedWorkspace(t *testing.T) {
	t.Parallel()
	f := shared(t)
	fake := fakeshard.New(t)
	gizmos := &fakeshard.Export{Cluster: "root", Name: "gizmos", Schema: explorerGizmos}
	lab := fake.Root.Create("lab", "root")
	lab.Bind(gizmos)
	for i := range 60 {
		lab.Put(explorerGizmos, "default", fmt.Sprint("gizmo-", i), `"spec":{"size":1}`)
	}
	p := openExplorer(t, f.mirrorFake(t, fake).URL, explorerReader, "view=changes&kind=gizmos")
	p.want(".range", "1–50, and there are older ones")
	p.click("footer button", "Older")
	p.want(".range", "51–60, and no older one is kept")
	before := time.Now()
	// The timeline learns of changes from a watch, and polls once that is refused because the resource has gone.
	p.allow("objects?resources=gizmos&watch=true")
	lab.Destroy()
	p.click("footer button", "Newer")
	p.want(".range", "1–50, and there are older ones")
	p.want(".timeline [data-tone=bad]")
	p.click("button", "Show the newest")
	p.wantIn(".timeline", "Deleted")

	// Discovery knows neither the workspace nor its resource any more.
	p.allow("status of 404")
	p.visit(explorerRoute("scope", "root:lab", "at", before.UTC().Format(time.RFC3339Nano)))
	p.click("nav a", "Gizmo")
	p.want(".range", "1–50 of 60")
	p.click("tbody a", "gizmo-0")
	p.wantIn("aside .facts", "root:lab")
}

func TestExplorerGivesATenantTheirChangesButNotThePast(t *testing.T) {
	t.Parallel()
	f := shared(t)
	// The sample may be older than the default by now.
	server := stack.NewAPIServer(t, stack.Options{KCP: f.KCP, DSN: f.DSN, Flags: []string{"--tenant-history=1h"}})
	p := openExplorer(t, server.URL, "token-alice", "view=changes&kind=widgets.example.io").allow(explorerProbe, "status of 403")
	p.wantIn(".timeline", "cart Widget in root:acme:shop")
	p.want("main .pill", "Live")
	if text := explorerCall[string](p, `() => document.querySelector('main').innerText`); strings.Contains(text, "root:globex") || strings.Contains(text, "staging") {
		t.Errorf("alice sees others' changes:\n%s", text)
	}
	p.await(nil, `() => [...document.querySelectorAll('[aria-label="View the past"]')].filter((e) => e.checkVisibility()).map((e) => e.tagName)`)
	p.visit(explorerRoute("resource", "widgets.example.io", "at", time.Now().UTC().Format(time.RFC3339)))
	p.wantIn("main [data-state=error]", "Only fleet readers may view the past.")
	p.click(".viewpoint a", "Back to now")
	p.wantIn("tbody", "cart")
}
