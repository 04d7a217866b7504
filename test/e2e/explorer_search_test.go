package e2e

import (
	"strings"
	"testing"
)

func TestExplorerSearchesEveryKindByTextAndHealth(t *testing.T) {
	t.Parallel()
	p := openExplorer(t, shared(t).Server.URL, explorerReader, "scope=root:acme:*")
	p.enter(".top-search input", "ACME.example internal")
	p.want(".range", "1–2 of 2")
	p.wantIn(".hits .what", "cart Route in root:acme:shop / default", "checkout Route in root:acme:payments / default")
	p.wantIn(".hits code", "spec.host: pay.acme.example", "spec.parentRefs[1].name: internal")
	p.want(".hits li:first-child mark", "acme.example", "internal")

	p.enter(".finder input", "storefront")
	p.want("[aria-label=Kind] a", "Any 3", "Widget 3")
	p.click("[aria-label=Health] a", "Not healthy")
	p.want(".hits .status", "Unhealthy: RollingOut")
	p.want("[aria-label=Health] a", "Any 3", "Not healthy 1", "Unhealthy 1", "Terminating 0", "Progressing 0", "Healthy 2")
	p.click(".hits a", "storefront")
	p.wantIn("aside .facts", "root:acme:shop:staging")
	p.click("a", "Open as a table")
	p.wantRows("Workspace Name", "root:acme:shop:staging storefront")

	p.enter(".top-search input", "<b>(.*")
	p.wantIn("main [data-state=empty]", "Nothing matches", "Search all workspaces")
	p.allow("status of 400")
	p.enter(".finder input", strings.Repeat("word ", 11))
	p.wantIn("main [data-state=error]", "10")
}

func TestExplorerDrawsRelationsThatCanBeFollowed(t *testing.T) {
	t.Parallel()
	f := shared(t)
	const above, below = "[data-direction=up] .node", "[data-direction=down] .node"
	p := openExplorer(t, f.Server.URL, explorerReader, "resource=widgets.example.io&scope=root:acme:shop")
	p.click("tbody a", "cart")
	p.click("[role=tab]", "Relations")
	p.want(below+" :is(.what, .tag)", "cart Route", "owner")
	p.wantIn(above, "storefront Widget owner", "widgets.example.io APIBinding served-by", "binds root:providers Healthy", "(repeated)")
	p.wantIn(".relations", "outside root:acme:shop are left out")

	// The export is outside the scope, so the link leaves that.
	p.click(above+"[data-key^=apiexports]", "")
	p.wantRoute("resource=widgets.example.io", "open=apiexports.apis.kcp.io/root:providers//widgets.example.io", "tab=relations")
	p.wantIn(below, "shop-widgets")
	p.want(above+"[data-absent] .status", "Not mirrored")

	p.visit(explorerRoute("view", "search", "open", "apibindings.apis.kcp.io/root:globex:research//legacy.example.io", "tab", "relations"))
	p.want("div.node[data-absent] .status", "Missing")

	tenant := openExplorer(t, f.Server.URL, "token-alice", "view=search&tab=relations&open=widgets.example.io/root:acme:shop/default/cart").allow(explorerProbe)
	tenant.want(".node .what", "storefront Widget", "cart Widget", "cart Route")
	tenant.wantIn(".relations", "only if you may list the objects at both of its ends")
}
