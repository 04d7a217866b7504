package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

func TestExplorerOverviewCountsWhatKCPHasAndLeadsToIt(t *testing.T) {
	t.Parallel()
	f := shared(t)
	bindings := 0
	for _, workspace := range f.Sample {
		if strings.HasPrefix(workspace.Path, "root:globex") {
			listed, err := workspace.List(t.Context(), kcp.APIBindings)
			mustSucceed(t, err)
			bindings += len(listed)
		}
	}
	p := openExplorer(t, f.Server.URL, explorerReader, "scope=root:globex:*")
	p.want(".tile:not([data-key=Objects]) strong", "3", fmt.Sprint(bindings), "1")
	p.wantIn("[aria-label^='Bindings by export'] li", "widgets.example.io root:providers 2", "legacy.example.io root 1")
	p.wantIn("[aria-label='Sync status']", "beta", "root", "streams live")
	p.wantIn(".attention", "legacy.example.io APIBinding in root:globex:research", "retired Widget in root:globex:research", "held by example.io/archive")

	p.click(".attention a", "legacy.example.io")
	p.wantIn(".conditions", "APIExportValid False", "APIExportNotFound")
	p.press(kb.Escape)
	p.want("aside")
	p.click(".bar [aria-label='1 not bound']", "")
	p.wantRows("Workspace Name", "root:globex:research legacy.example.io")

	p.click("nav a", "Overview")
	const onBeta = "[aria-label='Objects by shard'] li:has([href$=beta])"
	p.wantIn(onBeta, "beta")
	count := explorerCall[[]string](p, explorerTexts, onBeta+" .count")[0]
	p.click(onBeta+" a", "")
	p.wantIn(".range", "of "+count)
}

func TestExplorerOverviewIsLive(t *testing.T) {
	t.Parallel()
	f := shared(t)
	workspace := f.newWorkspace(t, "explorer-overview", "root")
	p := openExplorer(t, f.Server.URL, explorerReader, "scope=root:explorer-overview")
	p.wantIn(".tiles", "all are healthy")
	workspace.MustBind(t, sample.Provider, sample.RoutesExport)
	p.wantIn("[aria-label^='Bindings by export'] li", "routes.example.io root:providers 1")
}

// mirrorFake runs a syncer and an apiserver of its own for a fake kcp. The shared kcp says who callers are.
func (f *fixture) mirrorFake(t *testing.T, fake *fakeshard.KCP) *stack.APIServer {
	t.Helper()
	dsn, err := f.Postgres.NewDatabase(t.Context())
	mustSucceed(t, err)
	stack.NewSyncer(t, env.MustKubeconfig(t, fake.Config()), dsn)
	server := stack.NewAPIServer(t, stack.Options{KCP: f.KCP, DSN: dsn})
	mustSucceed(t, stack.WaitLive(t.Context(), server.Admin()))
	return server
}

func TestExplorerTreeOfTenThousandWorkspaces(t *testing.T) {
	t.Parallel()
	f := shared(t)
	fake := fakeshard.New(t, "beta")
	var last *fakeshard.Workspace
	for o := range 99 {
		organisation := fake.Root.Create(fmt.Sprint("org-", o), "root")
		for team := range 100 {
			last = organisation.Create(fmt.Sprint("team-", team), "beta")
		}
	}
	p := openExplorer(t, f.mirrorFake(t, fake).URL, explorerReader, "view=workspaces")
	const selected = `() => [document.getElementById(document.activeElement.getAttribute('aria-activedescendant'))?.dataset.path ?? '']`
	p.want(".sheet footer", "10,000 workspaces")
	p.wantIn("[role=tree]", "root 9,999", "org-2 100")

	p.slash()
	p.press(kb.ArrowDown, kb.End, kb.ArrowRight, kb.ArrowRight, kb.ArrowDown)
	p.await([]string{"root:org-98:team-1"}, selected)
	p.press(kb.ArrowLeft, kb.ArrowLeft, kb.ArrowUp)
	p.await([]string{"root:org-97"}, selected)

	// This matches every workspace, so all 10,000 lines are open.
	p.enter("main input", "root")
	p.want(".sheet footer", "10,000 of 10,000 workspaces")
	p.press(kb.End)
	p.await([]string{last.Path}, selected)
	p.wantIn(".workspace", last.Path, last.Cluster, "logicalclusters")
	explorerCall[bool](p, `() => { document.activeElement.scrollTop = document.activeElement.scrollHeight / 2; return true }`)
	p.wantIn("[role=tree]", "team-50")
	if drawn := explorerCall[int](p, `() => document.querySelectorAll('[role=treeitem]').length`); drawn > 100 {
		t.Errorf("%d lines are in the page", drawn)
	}

	p.enter("main input", "org-98:team-99")
	p.want(".sheet footer", "1 of 10,000 workspaces")
	p.wantRoute("view=workspaces", "find=org-98:team-99", "workspace="+last.Path)
	p.do(chromedp.Reload())
	p.want("[role=treeitem] .name", "root 9,999", "org-98 100", "team-99")
	child := last.Create("new", "root")
	p.want("[role=treeitem] .name", "root 10,000", "org-98 101", "team-99 1", "new")
	child.Destroy()
	p.want(".sheet footer", "1 of 10,000 workspaces")

	// An export reads many pages.
	p.visit("resource=logicalclusters.core.kcp.io&sort=workspace")
	p.want(".range", "1–50 of 10,000")
	paths := map[string]bool{}
	for _, record := range p.export("logicalclusters.core.kcp.io.csv")[1:] {
		paths[record[0]] = true
	}
	if len(paths) != 10_000 {
		t.Errorf("the export has %d workspaces", len(paths))
	}
}

func TestExplorerSaysWhenAShardIsStale(t *testing.T) {
	t.Parallel()
	f := shared(t)
	fake := fakeshard.New(t, "beta")
	fake.Root.Create("far", "beta")
	server := f.mirrorFake(t, fake)
	table := openExplorer(t, server.URL, explorerReader, "resource=logicalclusters.core.kcp.io&sort=workspace")
	streams := openExplorer(t, server.URL, explorerReader, "view=sync&find=beta logicalclusters")
	table.wantRows("Workspace", "root", "root:far")
	table.want("main .pill, .notice", "Live")
	streams.wantIn("tbody", "Live")

	fake.Shard("beta").Stop()
	table.want("main .pill", "May be stale")
	table.wantIn(".notice", "on shard beta are stale")
	table.wantRows("Workspace", "root", "root:far")
	streams.wantIn("tbody", "Stale", "connection refused")

	mustSucceed(t, fake.Shard("beta").Start())
	table.want("main .pill, .notice", "Live")
}
