package e2e

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// explorerProbe is the one refusal that a tenant's page meets, and how it learns that they are a tenant.
const explorerProbe = "/syncstatuses?fieldSelector=metadata.name"

func TestExplorerSignsInAndKeepsTheTokenOutOfURLsAndLogs(t *testing.T) {
	t.Parallel()
	f := shared(t)
	server := stack.NewAPIServer(t, stack.Options{KCP: f.KCP, DSN: f.DSN, Flags: []string{"-v=6"}})
	p := openExplorer(t, server.URL, explorerReader, "view=workspaces").allow("status of 401", explorerProbe)
	p.want(".user", "operator Fleet reader")
	p.wantRoute("view=workspaces")
	p.await([]string{explorerReader}, `() => [...Object.values(sessionStorage), ...Object.values(localStorage), document.cookie].filter(Boolean)`)
	history, err := chromedp.Run(p.ctx, chromedp.NavigationEntries())
	mustSucceed(t, err)
	for _, entry := range history.Entries {
		if strings.Contains(entry.URL, "token") {
			t.Errorf("the tab's history has %s", entry.URL)
		}
	}
	p.do(chromedp.Reload())
	p.wantIn("[role=tree]", "globex")

	// A link that is pasted into an open tab does not load the page again.
	p.visit("token=token-alice")
	p.want(".user", "alice Tenant")
	p.wantRoute()

	p.click("button", "Sign out")
	p.want("h1", "Sign in to kcpedia")
	p.await(nil, `() => Object.keys(sessionStorage)`)
	for _, wrong := range []string{"token-wrong", "token-\u00e9 \u4e16"} {
		p.do(chromedp.Reload())
		p.enter("#token", wrong)
		p.want("[role=alert]", "The server did not accept that token.")
	}
	p.enter("#token", explorerReader)
	p.want(".user", "operator Fleet reader")

	logged := server.Process.Log()
	wantParts(t, logged, "/scopes?limit=")
	for _, token := range []string{"token-explorer", "token-alice", "token-wrong"} {
		if strings.Contains(logged, token) {
			t.Errorf("the server's log has %s", token)
		}
	}
}

func TestExplorerGivesTheNextUserACleanStart(t *testing.T) {
	t.Parallel()
	p := openExplorer(t, shared(t).Server.URL, explorerReader, "resource=widgets.example.io&scope=root:globex:shop").allow("status of 401", explorerProbe)
	p.click("tbody a", "catalog")
	p.want("aside h2", "catalog")
	p.click("button", "Sign out")
	p.want("h1", "Sign in to kcpedia")
	p.wantRoute()
	p.enter("#token", "token-alice")
	p.want(".user", "alice Tenant")
	p.want("h1, aside", "Overview")

	// Nor does Back lead to where the last user was.
	explorerCall[bool](p, `() => new Promise((resolve) => { addEventListener('hashchange', () => resolve(true), {once: true}); history.back() })`)
	p.wantRoute()
	p.want("h1, aside", "Overview")

	// When a token runs out, its own user comes back to the same place, and nobody else does.
	for token, route := range map[string][]string{"token-alice": {"view=workspaces"}, explorerReader: nil} {
		p.visit("token=token-alice&view=workspaces")
		p.wantIn("[role=tree]", "shop")
		explorerCall[bool](p, `() => { sessionStorage.setItem('kcpedia.token', 'token-expired'); return true }`)
		p.do(chromedp.Reload())
		p.enter("#token", token)
		p.want(".sign-out", "Sign out")
		p.wantRoute(route...)
	}
}

// A headless browser cannot pick a certificate without a system-wide policy, so a proxy presents it.
func TestExplorerAsksForNoTokenWhenACertificateSignsIn(t *testing.T) {
	t.Parallel()
	f := shared(t)
	target, err := url.Parse(f.Server.URL)
	mustSucceed(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(f.Server.Admin())
	mustSucceed(t, err)
	front := httptest.NewTLSServer(proxy)
	t.Cleanup(front.Close)

	p := openExplorer(t, front.URL, "", explorerRoute("resource", "routes.example.io", "scope", "root:globex:*"))
	p.wantRows("Workspace Name", "root:globex:shop storefront")
	p.want(".user, .sign-out", "fleet-reader Fleet reader")
}

func TestExplorerShowsATenantOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	f := shared(t)
	p := openExplorer(t, f.Server.URL, "token-alice", explorerRoute("resource", "widgets.example.io", "sort", "workspace,name")).allow(explorerProbe)
	p.wantIn("tbody", "root:acme:shop default cart", "root:acme:payments billing ledger")
	if text := explorerCall[string](p, `() => document.body.innerText`); strings.Contains(text, "globex") || strings.Contains(text, "staging") {
		t.Errorf("alice sees others' widgets:\n%s", text)
	}
	p.want("nav .views a", "Overview", "Search", "Changes", "Exports", "Workspaces", "All objects")

	p.enter("#scope", "root:acme:*")
	p.wantRows("Workspace Name", "root:acme:payments checkout", "root:acme:payments ledger", "root:acme:shop cart", "root:acme:shop storefront")
	p.click("tbody a", "cart")
	p.want("[role=tab]", "Summary", "YAML", "Changes", "Relations", "Manifest")
	p.wantIn(".conditions", "Ready True")

	p.click("nav a", "Overview")
	p.want(".tile strong", "2", "6")
	p.want(".card h2", "Objects by resource", "Objects by shard", "Needs attention")
	p.want(".notice, [data-state=error]")
	p.click("nav a", "Workspaces")
	p.await([]string{"root:acme:payments", "root:acme:shop"}, `() => [...document.querySelectorAll('[role=treeitem]:not([data-absent])')].map((e) => e.dataset.path)`)

	// A hidden workspace reads like a missing one.
	p.allow("status of 404", "status of 403")
	var answers []string
	for _, scope := range []string{"root:globex:shop", "root:globex:none"} {
		p.visit(explorerRoute("resource", "widgets.example.io", "scope", scope))
		p.wantIn("main [data-state=error]", scope)
		answers = append(answers, strings.ReplaceAll(explorerCall[[]string](p, explorerTexts, "main [data-state=error]")[0], scope, ""))
	}
	wantText(t, answers[0], answers[1])
}

// The server ends a tenant's watch with 410 when what they may see changes.
func TestExplorerFollowsAGrantAndItsRevocation(t *testing.T) {
	t.Parallel()
	f := shared(t)
	workspace := f.newWorkspace(t, "explorer-grant", "beta", sample.WidgetsExport)
	workspace.MustApply(t, widgetManifest("granted", "red"))
	p := openExplorer(t, f.Server.URL, explorerNewcomer, "view=workspaces&find=explorer-grant").allow(explorerProbe, "status of 404", "status of 400")
	p.want(".sheet [data-state=empty]", "No workspace matches")

	binding := `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: newcomer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: newcomer}]
`
	workspace.MustApply(t, binding)
	p.wantIn("[role=tree]", "explorer-grant")
	p.visit(explorerRoute("resource", "widgets.example.io", "name", "granted"))
	p.wantRows("Workspace Name", "root:explorer-grant granted")

	workspace.MustApply(t, strings.Replace(binding, "User, name: newcomer", "User, name: nobody", 1))
	p.want("tbody tr")
}

func TestExplorerSaysWhenTheServerIsAwayAndResumes(t *testing.T) {
	t.Parallel()
	f := shared(t)
	workspace := f.newWorkspace(t, "explorer-away", "root", sample.WidgetsExport)
	workspace.MustApply(t, widgetManifest("before", "red"))
	server := stack.NewAPIServer(t, stack.Options{KCP: f.KCP, DSN: f.DSN})
	table := openExplorer(t, server.URL, explorerReader, "resource=widgets.example.io&scope=root:explorer-away")
	tree := openExplorer(t, server.URL, explorerReader, "view=workspaces&scope=root:explorer-away:*")
	table.wantRows("Name", "before")
	tree.want(".sheet footer", "1 workspace")
	lists := func() int {
		return len(slices.DeleteFunc(tree.requested(), func(request string) bool { return !strings.Contains(request, "/scopes?limit=") }))
	}
	listed := lists()

	mustSucceed(t, server.Process.Kill())
	for _, p := range []*explorerPage{table, tree} {
		p.allow("net::ERR_", "status of 503")
		p.want("main .pill", "Reconnecting")
		p.wantIn(".notice", "may be out of date")
	}
	table.wantRows("Name", "before")
	workspace.MustApply(t, widgetManifest("during", "red"))
	f.KCP.MustCreateWorkspace(t, "root:explorer-away:child", "root")

	mustSucceed(t, server.Start(t.Context()))
	table.wantRows("Name", "before", "during")
	tree.want(".sheet footer", "2 workspaces")
	for _, p := range []*explorerPage{table, tree} {
		p.want("main .pill, .notice", "Live")
	}
	if now := lists(); now != listed {
		t.Errorf("the tree listed %d more times, where it could have resumed its watch", now-listed)
	}
}

func TestExplorerWorksByKeyboardAndInBothThemes(t *testing.T) {
	t.Parallel()
	p := openExplorer(t, shared(t).Server.URL, explorerReader, "resource=widgets.example.io&scope=root:acme:*&sort=name")
	p.wantRows("Name", "cart", "checkout", "ledger", "storefront", "storefront")
	p.slash()
	p.press("c", kb.Enter)
	p.wantRows("Name", "cart", "checkout")

	// Five more fields, the button and seven headings come before the rows.
	p.press(strings.Repeat(kb.Tab, 14))
	p.want(":focus", "cart")
	p.press(kb.ArrowDown, kb.Enter)
	p.want("aside:focus h2", "checkout")
	p.press(kb.Tab, kb.Tab, kb.ArrowRight)
	p.want(":focus[aria-selected=true]", "YAML")
	p.wantIn(".yaml", "name: checkout")
	p.press(kb.Escape)
	p.want("aside")
	p.want("tbody :focus", "checkout")

	const background = `() => [getComputedStyle(document.body).backgroundColor]`
	light, dark := []string{"rgb(246, 247, 249)"}, []string{"rgb(14, 17, 22)"}
	first, second := light, dark
	if explorerCall[bool](p, `() => matchMedia('(prefers-color-scheme: dark)').matches`) {
		first, second = dark, light
	}
	p.await(first, background)
	p.click("[aria-label='Switch theme']", "")
	p.await(second, background)
	p.do(chromedp.Reload())
	p.await(second, background)
	p.click("[aria-label='Switch theme']", "")
	p.await(first, background)
}
