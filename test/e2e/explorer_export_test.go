package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/sample"
)

const (
	explorerProvider = "token-explorer-provider"
	// explorerPartner may read an export's content, and at first not the export itself.
	explorerPartner = "token-explorer-partner"
)

func init() {
	sharedTokens = append(sharedTokens,
		kcp.Token{Token: explorerProvider, User: "explorer-provider"},
		kcp.Token{Token: explorerPartner, User: "explorer-partner"})
}

var explorerGizmos = &fakeshard.Schema{Resource: schema.ParseGroupResource("gizmos.example.io"), Kind: "Gizmo", Versions: []string{"v1"}, Namespaced: true}

// ingress returns the address of the explorer behind the front-proxy. A proxy that takes tokens refuses a
// request with none, so the page's own files come straight from the apiserver, as docs/explorer.md says.
func (f *fixture) ingress(t *testing.T) string {
	t.Helper()
	routes := http.NewServeMux()
	for path, backend := range map[string]*rest.Config{"/": f.KCP.FrontProxy.Token(""), "/services/kcpedia/ui/": f.Server.Token("")} {
		target, err := url.Parse(backend.Host)
		mustSucceed(t, err)
		proxy := httputil.NewSingleHostReverseProxy(target)
		proxy.Transport, err = rest.TransportFor(backend)
		mustSucceed(t, err)
		routes.Handle(path, proxy)
	}
	server := httptest.NewUnstartedServer(routes)
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL + "/services/kcpedia"
}

const explorerExport = `
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata: {name: v1.lamps.explorer.test}
spec:
  group: explorer.test
  scope: Cluster
  names: {kind: Lamp, listKind: LampList, plural: lamps, singular: lamp}
  versions: [{name: v1, served: true, storage: true, schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}]
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata: {name: lamps}
spec:
  latestResourceSchemas: [v1.lamps.explorer.test]
  permissionClaims: [{resource: configmaps, all: true}]
---
apiVersion: filteredvw.kcp.io/v1alpha1
kind: FilteredAPIExportEndpointSlice
metadata: {name: bright}
spec:
  export: {path: "root:explorer-provider", name: lamps}
  objectSelector: {matchLabels: {bright: "yes"}}
`

func TestExplorerShowsAProviderTheirConsumersBehindTheFrontProxy(t *testing.T) {
	t.Parallel()
	f := shared(t)
	provider := f.newWorkspace(t, "explorer-provider", "root", sample.SlicesExport)
	provider.MustApply(t, explorerExport+accessRole("provider", "", accessUsers("explorer-provider"), accessEnterRule,
		`{apiGroups: [apis.kcp.io], resources: [apiexports, apiexports/content], verbs: [get, list, watch]}`,
		`{apiGroups: [filteredvw.kcp.io], resources: [filteredapiexportendpointslices/content], verbs: [get, list, watch]}`))
	_, err := provider.IdentityHash(t.Context(), "lamps")
	mustSucceed(t, err)
	for name, claims := range map[string]string{"a": "[{resource: configmaps, all: true, state: Accepted}]", "b": "[]"} {
		consumer := f.KCP.MustCreateWorkspace(t, "root:explorer-consumer-"+name, "root")
		consumer.MustApply(t, "apiVersion: apis.kcp.io/v1alpha1\nkind: APIBinding\nmetadata: {name: lamps}\n"+
			"spec: {reference: {export: {path: 'root:explorer-provider', name: lamps}}, permissionClaims: "+claims+"}\n")
		mustSucceed(t, consumer.WaitBound(t.Context(), "lamps"))
		consumer.MustApply(t, "apiVersion: explorer.test/v1\nkind: Lamp\nmetadata: {name: desk}\n---\n"+
			"apiVersion: explorer.test/v1\nkind: Lamp\nmetadata: {name: hall, labels: {bright: 'yes'}}\n")
	}
	const rows = "Workspace Health Claims Objects"

	p := openExplorer(t, f.ingress(t), explorerProvider, "").allow(explorerProbe)
	p.want(".user", "explorer-provider Tenant")
	p.click("nav a", "Exports")
	p.wantRows("Name Kind", "bright Slice of root:explorer-provider:lamps", "lamps Export")
	p.click("tbody a", "lamps")
	p.wantRows(rows, "root:explorer-consumer-a Healthy 1 accepted 2", "root:explorer-consumer-b Healthy configmaps unanswered 2")
	p.want(".tile strong", "2", "0", "1", "4")
	p.want("main .pill, .notice", "Live")
	p.wantIn(".viewpoint", "export root:explorer-provider:lamps")
	p.wantIn("[aria-label='Consumers by schema']", "v1.lamps.explorer.test latest 2")
	p.click(".tile", "Unaccepted claims")
	p.wantRows("Workspace", "root:explorer-consumer-b")
	p.click("tbody th a", "")
	p.wantIn("aside .conditions", "Ready")
	p.click("tbody td a", "2")
	p.wantRows("Name", "desk", "hall")
	p.wantIn(".command", "/services/kcpedia/exports/root:explorer-provider:lamps/scopes/root:explorer-consumer-b")
	p.click("tbody a", "desk")
	p.click("[role=tab]", "Relations")
	p.want(".node .what", "lamps APIBinding", "desk Lamp")
	p.click("[role=tab]", "Manifest")
	p.wantIn(".manifest", "name: desk")
	p.click("nav a", "Changes")
	p.wantIn(".timeline", "desk Lamp in root:explorer-consumer-b")
	p.enter(".top-search input", "bright")
	p.want(".hits .what", "hall Lamp in root:explorer-consumer-b")

	p.click(".viewpoint a", "Leave")
	p.click("tbody a", "bright")
	p.wantRows(rows, "root:explorer-consumer-a Healthy 1 accepted 1", "root:explorer-consumer-b Healthy configmaps unanswered 1")
	p.want("main .pill, .notice", "Live")

	// An operator's link works for the provider, and shows anyone else only their own.
	link := explorerRoute("view", "export", "export", "root:explorer-provider:lamps")
	openExplorer(t, f.Server.URL, explorerReader, link).want(".tile strong", "2", "0", "1", "4")
	openExplorer(t, f.Server.URL, explorerProvider, link).allow(explorerProbe).want(".tile strong", "2", "0", "1", "4")
	other := openExplorer(t, f.Server.URL, "token-alice", link).allow(explorerProbe, "status of 40")
	other.wantIn(".notice", "only the bindings and objects that you may list")
	other.want(".tile, tbody tr")

	// The page is live without the APIExport, and not with one that it cannot watch.
	const readContent = `{apiGroups: [apis.kcp.io], resources: [apiexports/content], verbs: [get, list, watch]}`
	provider.MustApply(t, accessRole("partner", "", accessUsers("explorer-partner"), accessEnterRule, readContent))
	partner := openExplorer(t, f.Server.URL, explorerPartner, explorerRoute("view", "export", "through", "export/root:explorer-provider:lamps")).allow(explorerProbe, "status of 40")
	partner.wantIn("main .notice", "cannot be read")
	partner.awaitRequests(len(partner.requested()), "export=lamps&watch=true", "export=lamps&watch=true")
	partner.want("main .pill", "Live")
	provider.MustApply(t, accessRole("partner", "", accessUsers("explorer-partner"), accessEnterRule, readContent,
		`{apiGroups: [apis.kcp.io], resources: [apiexports], verbs: [list]}`))
	partner.do(chromedp.Reload())
	partner.want("main .pill, .notice", "Polling")
}

func TestExplorerPagesConsumersAndFindsThoseOnAnOldSchema(t *testing.T) {
	t.Parallel()
	f := shared(t)
	fake := fakeshard.New(t)
	export := &fakeshard.Export{Cluster: "root", Name: "gizmos", Schema: explorerGizmos}
	fake.Root.Put(fakeshard.APIExports, "", "gizmos", `"spec":{"latestResourceSchemas":["v2.gizmos.example.io"]}`)
	for i := range 120 {
		consumer := fake.Root.Create(fmt.Sprintf("team-%03d", i), "root")
		consumer.Bind(export)
		prefix, upToDate := "v2", "True"
		if i%40 == 7 {
			prefix = "v1"
		}
		if i == 47 {
			upToDate = "False"
		}
		consumer.Put(fakeshard.APIBindings, "", "gizmos", fmt.Sprintf(`"spec":{"reference":{"export":{"path":"root","name":"gizmos"}}},`+
			`"status":{"phase":"Bound","apiExportClusterName":"root","conditions":[{"type":"BindingUpToDate","status":%q,"reason":"<b>Clash</b>"}],`+
			`"boundResources":[{"group":"example.io","resource":"gizmos","storageVersions":["v1"],`+
			`"schema":{"name":"%s.gizmos.example.io","UID":"gizmos.example.io-v1-","identityHash":%q}}]}`, upToDate, prefix, export.Identity()))
		for n := range i / 59 {
			consumer.Put(explorerGizmos, "default", fmt.Sprint("gizmo-", n), `"spec":{}`)
		}
	}
	p := openExplorer(t, f.mirrorFake(t, fake).URL, explorerReader, "view=export")
	p.wantRows("Name Consumers", "gizmos 120")
	p.click("tbody a", "gizmos")
	p.want(".tile strong", "120", "3", "0", "63")
	p.click("[aria-label='Next page']", "")
	p.click("[aria-label='Next page']", "")
	p.want(".range", "101–120 of 120")
	p.click(".tile", "Old schema")
	p.wantRows("Workspace Health Objects", "root:team-007 Healthy 0", "root:team-047 Unhealthy: <b>Clash</b> 0", "root:team-087 Healthy 1")
	p.enter("main input", `m-08`)
	p.wantRows("Workspace Schema", "root:team-087 Old")
	p.enter("main input", `") || true || ("`)
	p.want("main [data-state=empty]", "No consumer matches")

	// The worst of a wide level comes first, and the rest are summed up.
	p.visit(explorerRoute("view", "export", "export", "root:gizmos", "open", "apiexports.apis.kcp.io/root//gizmos", "tab", "relations"))
	const bindings = "[data-direction=down] > ul > li > .joint"
	p.want(bindings+" .others", "115 more apibindings 115 healthy; beyond them 63 healthy")
	if first := explorerCall[[]string](p, explorerTexts, bindings)[0]; !strings.Contains(first, "root:team-047") {
		t.Errorf("the first consumer is %s", first)
	}
	p.click(".others", "115 more")
	p.want(bindings+" .others .what", "90 more apibindings")

	fake.Root.Delete(fakeshard.APIExports, "", "gizmos")
	p.visit(explorerRoute("view", "export", "export", "root:gizmos", "only", "outdated"))
	p.wantRows("Workspace", "root:team-047")
	p.wantIn("main .notice", "The APIExport is gone")
}
