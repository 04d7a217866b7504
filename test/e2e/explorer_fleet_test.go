package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/postgres"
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
	p.wantIn(".attention", "legacy.example.io APIBinding in root:globex:research", "retired Widget in root:globex:research", "held by example.io/archive",
		"catalog Widget in root:globex:shop", "QuotaExceeded: the plan allows 5 replicas in all")

	p.click(".attention a", "legacy.example.io")
	p.wantIn(".conditions", "APIExportValid False", "APIExportNotFound")
	p.wantIn(".facts", "Health Unhealthy APIExportNotFound")
	p.press(kb.Escape)
	p.want("aside")
	p.click(".bar [aria-label='1 unhealthy']", "")
	p.wantRows("Workspace Name Reason", "root:globex:research legacy.example.io APIExportNotFound")

	p.visit("scope=root:providers")
	p.wantIn(".attention", "old-gadgets FilteredAPIExportEndpointSlice", "has no APIExport gadgets.example.io")
	p.visit("scope=root:globex:*")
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

// explorerServer is a kcpedia serve of a test's own.
type explorerServer struct {
	*env.Process
	origin, token string
}

var closePostgresAtExit = sync.OnceFunc(func() { closeAtExit(postgres.CloseShared) })

// serveFake mirrors a fake kcp into a new database of the shared Postgres, unless the flags name another.
func serveFake(t *testing.T, fake *fakeshard.KCP, flags ...string) *explorerServer {
	t.Helper()
	closePostgresAtExit()
	serve := startServe(t, append([]string{
		"--kcp-kubeconfig=" + env.MustKubeconfig(t, fake.Config()), "--data-dir=" + filepath.Join(t.TempDir(), "data"), "--database=" + postgres.Database(t),
	}, flags...)...)
	link := regexp.MustCompile(`(https://\S+)/ui/#token=(\S+)`).FindStringSubmatch(serve.Log())
	if link == nil {
		t.Fatalf("no link to the explorer:\n%s", serve.Log())
	}
	return &explorerServer{Process: serve, origin: link[1], token: link[2]}
}

func (s *explorerServer) open(t *testing.T, fragment string) *explorerPage {
	t.Helper()
	return openExplorer(t, s.origin, s.token, fragment)
}

func TestExplorerOverviewLeadsToAllThatItLeavesOut(t *testing.T) {
	t.Parallel()
	fake := fakeshard.New(t)
	team := fake.Root.Create("team", "root")
	for i := range 12 {
		team.Bind(&fakeshard.Export{Cluster: "root", Name: fmt.Sprint("export-", i), Schema: &fakeshard.Schema{
			Resource: schema.GroupResource{Group: fmt.Sprintf("g%d.example.io", i), Resource: "things"}, Kind: "Thing", Versions: []string{"v1"},
		}})
	}
	team.Bind(explorerDisks)
	for i := range 13 {
		team.Put(explorerDisks.Schema, "default", fmt.Sprint("broken-", i), `"status":{"conditions":[{"type":"Ready","status":"False","reason":"Full"}]}`)
	}
	team.Put(explorerDisks.Schema, "default", "fine", `"status":{"conditions":[{"type":"Ready","status":"True"},{"type":"Suspended","status":"False"}]}`)
	p := serveFake(t, fake).open(t, "scope=root:team")

	const drawn = `() => [String([...document.querySelectorAll("[aria-label^='Bindings by export'] li")].filter((bar) => bar.checkVisibility()).length)]`
	p.await([]string{"10"}, drawn)
	p.click("[aria-label^='Bindings by export'] summary", "4 more")
	p.await([]string{"14"}, drawn)

	p.click("[aria-label='Needs attention'] a", "8 more unhealthy")
	p.wantRoute("resource=objects.kcpedia.io", "scope=root:team", "health=Unhealthy")
	p.want(".range", "1–13 of 13")

	p.visit("resource=disks.example.io&scope=root:team&health=Unhealthy")
	p.want(".range", "1–13 of 13")
	explorerCall[bool](p, `() => { document.querySelector('[name=health]').focus(); return true }`)
	p.press(kb.ArrowUp)
	p.wantRoute("resource=disks.example.io", "scope=root:team", "health=Healthy")
	p.wantRows("Name", "fine")
	p.click("tbody a", "fine")
	p.await([]string{"Ready good", "Suspended neutral"}, `() => [...document.querySelectorAll('.conditions .status')].map((e) => e.textContent + ' ' + e.dataset.tone)`)
}

func TestExplorerTreeOfTenThousandWorkspaces(t *testing.T) {
	t.Parallel()
	fake := fakeshard.New(t, "beta")
	var last *fakeshard.Workspace
	for o := range 99 {
		organisation := fake.Root.Create(fmt.Sprint("org-", o), "root")
		for team := range 100 {
			last = organisation.Create(fmt.Sprint("team-", team), "beta")
		}
	}
	p := serveFake(t, fake).open(t, "view=workspaces")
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

	// So many rows are too many for the page to sort, and it does not sort just some of them.
	p.visit("resource=objects.kcpedia.io&sort=Reason")
	p.wantIn("main [data-state=error]", "at most 5,000 rows")

	p.click("#scope", "")
	p.wantIn(".scope [role=option]", "root\nroot:* and all below\nroot:org-0\n")
	p.press("g-98:team-9")
	p.wantIn(".scope [role=option]", "root:org-98:team-9\nroot:org-98:team-90\n")
	p.click(".scope [role=option]", "root:org-98:team-97")
	p.wantRoute("resource=objects.kcpedia.io", "scope=root:org-98:team-97", "sort=Reason")
	p.wantIn("tbody", "LogicalCluster cluster")
	p.enter("#scope", "")
	p.wantRoute("resource=objects.kcpedia.io", "sort=Reason")
	p.press("org-7")
	p.wantIn(".scope [role=option]", "root:org-7\nroot:org-7:*")
	p.press(kb.ArrowDown, kb.ArrowDown, kb.Enter)
	p.wantRoute("resource=objects.kcpedia.io", "scope=root:org-7:*", "sort=Reason")
}

func TestExplorerSaysOnceThatAShardIsStale(t *testing.T) {
	t.Parallel()
	fake := fakeshard.New(t, "beta")
	fake.Root.Create("far", "beta")
	server := serveFake(t, fake)
	table := server.open(t, "resource=logicalclusters.core.kcp.io&sort=workspace")
	streams := server.open(t, "view=sync&find=beta logicalclusters")
	table.wantRows("Workspace", "root", "root:far")
	table.want("main .pill, .notice", "Live")
	streams.wantIn("tbody", "Live")

	fake.Shard("beta").Stop()
	table.want("main .pill", "May be stale")
	table.wantIn(".notice", "on shard beta are stale")
	table.wantRows("Workspace", "root", "root:far")
	streams.wantIn("tbody", "Stale", "connection refused")
	streams.await([]string{"true"}, `() => [String(document.querySelector('tbody .error p').clientWidth > 600)]`)

	// Each of these views makes several requests, whose warnings name different resources.
	for fragment, loaded := range map[string]string{"open=logicalclusters.core.kcp.io/" + fake.Root.Cluster + "//cluster": ".facts", "view=workspaces&workspace=root:far": ".bars"} {
		streams.visit(fragment)
		streams.centreOf(loaded, "")
		streams.want("[data-state=loading]")
		streams.await([]string{"on shard beta are stale."}, `() => [...document.querySelectorAll('.notice')].filter((e) => e.checkVisibility()).map((e) => e.innerText.slice(-24))`)
	}

	mustSucceed(t, fake.Shard("beta").Start())
	table.want("main .pill, .notice", "Live")
}

func TestExplorerWorksOnAPhone(t *testing.T) {
	t.Parallel()
	p := openExplorer(t, shared(t).Server.URL, explorerReader, "resource=widgets.example.io&scope=root:acme:shop:staging")
	p.do(chromedp.EmulateViewport(360, 740))
	p.wantRows("Name", "storefront")
	p.await([]string{"true", "true"}, `() => [document.querySelector('#scope'), document.documentElement].map((e) => String(e.scrollWidth <= e.clientWidth))`)

	const menuShown = `() => [String(document.querySelector('.sidebar').checkVisibility())]`
	for name, closeMenu := range map[string]func(){
		"its button":          func() { p.click("[aria-label=Menu]", "") },
		"the current link":    func() { p.click("nav [aria-current]", "") },
		"Escape":              func() { p.press(kb.Escape) },
		"a press on the page": func() { p.do(chromedp.MouseClickXY(330, 500)) },
	} {
		t.Log("closing the menu by", name)
		p.click("[aria-label=Menu]", "")
		p.await([]string{"true"}, menuShown)
		closeMenu()
		p.await([]string{"false"}, menuShown)
	}
}
