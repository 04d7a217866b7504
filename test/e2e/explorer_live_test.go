package e2e

import (
	"testing"

	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/sample"
)

const explorerGuest = "token-explorer-guest"

func init() {
	sharedTokens = append(sharedTokens, kcp.Token{Token: explorerGuest, User: "explorer-guest"})
}

// stopClock keeps the page's answers from getting old, so that only a watch can make it read again.
func (p *explorerPage) stopClock() *explorerPage {
	p.t.Helper()
	explorerCall[bool](p, `() => { const now = Date.now(); Date.now = () => now; return true }`)
	return p
}

func TestExplorerListOfExportsFollowsConsumersOutsideItsScope(t *testing.T) {
	t.Parallel()
	fake := fakeshard.New(t)
	fake.Root.Publish(explorerDisks, explorerDisks.Schema)
	first, second := fake.Root.Create("first", "root"), fake.Root.Create("second", "root")
	first.Bind(explorerDisks)
	p := serveFake(t, fake).open(t, "view=export&scope=root").stopClock()
	p.wantRows("Name Consumers", "disks.example.io 1")
	p.want("main .pill, .notice", "Live")

	second.Bind(explorerDisks)
	p.wantRows("Name Consumers", "disks.example.io 2")
	first.Unbind(explorerDisks)
	p.wantRows("Name Consumers", "disks.example.io 1")
}

func TestExplorerPageOfAnExportFollowsTheExportItself(t *testing.T) {
	t.Parallel()
	fake := fakeshard.New(t)
	fake.Root.Publish(explorerDisks, explorerDisks.Schema)
	fake.Root.Create("team", "root").Bind(explorerDisks)
	p := serveFake(t, fake).open(t, explorerRoute("view", "export", "export", "root:disks.example.io", "scope", "root:team")).stopClock()
	const outdated = ".tile[data-key='Old schema'] strong"
	p.want(outdated, "0")
	p.want("main .pill, .notice", "Live")

	// No binding changes from here on.
	fake.Root.Put(fakeshard.APIExports, "", explorerDisks.Name, `"spec":{"latestResourceSchemas":["next.disks.example.io"]}`)
	p.want(outdated, "1")
	fake.Root.Delete(fakeshard.APIExports, "", explorerDisks.Name)
	p.wantIn("main .notice", "The APIExport is gone")
	fake.Root.Publish(explorerDisks, explorerDisks.Schema)
	p.want("main .pill, .notice", "Live")
	p.want(outdated, "0")
}

func TestExplorerOverviewCountsAWorkspaceInWhichATenantMayListNothing(t *testing.T) {
	t.Parallel()
	f := shared(t)
	guest := accessUsers("explorer-guest")
	home := f.newWorkspace(t, "explorer-guest", "root", sample.WidgetsExport)
	home.MustApply(t, widgetManifest("mine", "red")+accessRole("guest", "", guest, accessEnterRule, explorerWidgetsRule))
	lobby := f.KCP.MustCreateWorkspace(t, "root:explorer-guest:lobby", "root")
	p := openExplorer(t, f.Server.URL, explorerGuest, "scope=root:explorer-guest:*").allow(explorerProbe, "status of 40").stopClock()
	p.want(".tile strong", "1", "1")
	p.want("main .pill", "Live")

	lobby.MustApply(t, accessRole("guest", "", guest, accessEnterRule))
	p.want(".tile strong", "2", "1")
}
