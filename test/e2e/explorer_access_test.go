package e2e

import (
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/proxy"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

const (
	explorerVisitor     = "token-explorer-visitor"
	explorerWidgetsRule = `{apiGroups: [example.io], resources: [widgets], verbs: [list, watch]}`
)

func init() {
	sharedTokens = append(sharedTokens, kcp.Token{Token: explorerVisitor, User: "visitor"})
}

// wantPlainRefusal checks that Kubernetes's words are folded away.
func (p *explorerPage) wantPlainRefusal(words string) {
	p.t.Helper()
	p.wantIn("main [data-state=error]", "You may not read this", words)
	if text := explorerCall[string](p, `() => document.body.innerText`); strings.Contains(text, "forbidden") {
		p.t.Errorf("the page says:\n%s", text)
	}
}

func TestExplorerBehindTheFrontProxyOffersATenantOnlyWhatTheyMayRead(t *testing.T) {
	t.Parallel()
	p := openExplorer(t, shared(t).ingress(t), "token-alice", "scope=root:acme:shop").allow("status of 403")
	p.want(".tile strong", "1", "3")
	p.want(".notice, [data-state=error]")
	p.want("nav .groups a", "Route", "Widget")
	p.click("nav a", "Widget")
	p.wantRows("Name", "cart", "storefront")
	p.want("main .pill", "Live")
	p.click("#scope", "")
	p.want(".scope [role=option]", "root:acme:shop")

	p.visit("resource=configmaps&scope=root:acme:shop")
	p.wantPlainRefusal("in root:acme:shop")
	p.click("main a", "Show all my workspaces")
	p.wantRoute()
	p.wantIn("[aria-label='Objects by resource']", "widgets example.io", "routes example.io")
}

func TestExplorerDropsWhatATenantLosesWhileTheDatabaseIsPaused(t *testing.T) {
	t.Parallel()
	f := shared(t)
	workspace := f.newWorkspace(t, "explorer-paused", "root", sample.WidgetsExport)
	visitor := accessUsers("visitor")
	workspace.MustApply(t, widgetManifest("mine", "red")+accessRole("visitor", "", visitor, accessEnterRule, explorerWidgetsRule))
	link, dsn := proxy.New(t, f.DSN)
	server := stack.NewAPIServer(t, stack.Options{KCP: f.KCP, DSN: dsn})
	p := openExplorer(t, server.URL, explorerVisitor, "resource=widgets.example.io&scope=root:explorer-paused").allow("status of 40", "status of 50")
	p.wantRows("Name", "mine")

	link.Pause()
	workspace.MustApply(t, accessRole("visitor", "", visitor, accessEnterRule))
	p.wantIn("main :is(.notice, [data-state=error])", " ")
	link.Resume()
	soon(t, "dropping the rows", func() { p.wantPlainRefusal("in root:explorer-paused") })

	// They may still enter, and read nothing.
	p.click("main a", "Go to the overview")
	p.want("h1", "Overview")
	p.wantPlainRefusal("Show all my workspaces")
}

func TestExplorerWorksForAHostUserWhoIsGrantedOneScope(t *testing.T) {
	t.Parallel()
	h := hosted(t)
	mustSucceed(t, h.Host.Apply(t.Context(), "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: explorer, namespace: default}"))
	mustSucceed(t, h.Host.Apply(t.Context(), accessRole("explorer", "", []string{`{kind: ServiceAccount, name: explorer, namespace: default}`},
		`{apiGroups: [kcpedia.io], resources: [scopes/proxy], resourceNames: ["root:acme:*"], verbs: [get]}`)))
	client, err := kubernetes.NewForConfig(h.Host.Admin())
	mustSucceed(t, err)
	request, err := client.CoreV1().ServiceAccounts("default").CreateToken(t.Context(), "explorer", &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
	mustSucceed(t, err)
	env.Eventually(t, stack.Timeout, env.Answers(stack.Scope(h.Aggregated.Token(request.Status.Token), "root:acme:*"), "/api"))

	p := openExplorer(t, h.Aggregated.URL, request.Status.Token, "").allow("status of 403")
	p.wantPlainRefusal("Type a scope that you were given")
	p.enter("#scope", "root:acme:*")
	p.wantIn(".attention", "storefront Widget in root:acme:shop:staging", "ledger Widget in root:acme:payments")
	p.click("nav a", "Widget")
	p.want(".range", "1–5 of 5")
	p.want("main .pill, .notice", "Live")
	p.click("tbody a", "cart")
	p.wantIn(".facts", "Health Healthy")
	p.click("nav a", "Workspaces")
	p.want(".sheet footer", "4 workspaces")
	p.click("[data-path='root:acme:shop']", "")
	p.wantIn(".workspace .bars", "widgets")
}
