package e2e

import (
	"regexp"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// plugin is a fleet reader's kubectl with the command pedia, for a scope of the shared server.
func (f *fixture) plugin(t testing.TB, scope string) env.Kubectl {
	t.Helper()
	return env.NewKubectlWithPlugin(t, stack.Scope(f.Server.Admin(), scope))
}

// words returns what kubectl prints for a command with no space in any argument, on one line.
func words(t testing.TB, kubectl env.Kubectl, command string) string {
	t.Helper()
	return strings.Join(strings.Fields(kubectl.Must(t, strings.Fields(command)...)), " ")
}

func TestPluginFindsKcpediaFromEachKindOfContext(t *testing.T) {
	t.Parallel()
	h := hosted(t)
	h.grant(t, "plugin-acme", `{apiGroups: [kcpedia.io], resources: [scopes/proxy], resourceNames: ["root:acme:*"], verbs: [get]}`)
	h.grant(t, "plugin-bindings", `{apiGroups: [apis.kcp.io], resources: [apibindings], verbs: [list]}`)
	stack.WaitForNames(t, stack.Scope(h.Server.User("alice"), "*"), sample.Widgets, metav1.ListOptions{}, accessAlicesWidgets...)
	env.Eventually(t, stack.Timeout, env.Answers(stack.Proxy(h.Host.User("plugin-acme"), "root:acme:*"), "/api"))
	env.Eventually(t, stack.Timeout, env.Answers(h.Host.User("plugin-bindings"), "/apis/apis.kcp.io/v1alpha1/apibindings"))

	for name, c := range map[string]struct {
		config  *rest.Config
		flags   string
		widgets string
	}{
		"direct":                   {h.Server.Admin(), "--under=root:acme", "5"},
		"direct, with a scope":     {stack.Scope(h.Server.Admin(), "root:acme:*"), "", "5"},
		"direct, in host mode":     {h.Aggregated.Admin(), "--under=root:acme", "5"},
		"kcp, with no workspace":   {h.KCP.FrontProxy.User("alice"), "", "4"},
		"a host cluster":           {h.Host.Admin(), "--under=root:acme", "5"},
		"one scope of a host":      {h.Host.User("plugin-acme"), "--scope=root:acme:*", "5"},
		"a workspace of kcp":       {stack.Scope(h.KCP.FrontProxy.User("alice"), "root:acme:shop"), "", "4"},
		"a mount behind the proxy": {stack.Service(h.KCP.FrontProxy.Token("token-alice"), "root:globex"), "--scope=root:acme:*", "4"},
	} {
		t.Run(name, func(t *testing.T) {
			kubectl := env.NewKubectlWithPlugin(t, c.config)
			wantText(t, words(t, kubectl, "pedia count widgets "+c.flags), "COUNT "+c.widgets)
			wantParts(t, words(t, kubectl, "pedia search PAY.acme "+c.flags), "root:acme:payments Route checkout", "spec.host pay.acme.example")
			output, err := kubectl.Run(t.Context(), strings.Fields("pedia get wg -A --where object.spec.size>4 --chunk-size 1 -o name --order-by age,name "+c.flags)...)
			mustSucceed(t, err)
			wantText(t, output.Stdout, "widget.example.io/checkout\nwidget.example.io/ledger\n")
			wantText(t, lagWarning.ReplaceAllString(output.Stderr, ""),
				`Warning: orderby: the schema of widgets.example.io has no field "age": order by created_at, which puts the oldest first`+"\n")
		})
	}

	// A scope that kcpedia refuses must not be taken for kcp's refusal, and widened.
	wantRefusal(t, env.NewKubectlWithPlugin(t, stack.Scope(h.Server.User("alice"), "root:globex")), `"root:globex" not found`, "pedia", "count")

	ungranted := env.NewKubectlWithPlugin(t, h.Host.User("plugin-bindings"))
	wantText(t, words(t, ungranted, "pedia get apibindings --health Unhealthy --under root:globex -o name"), "apibinding.apis.kcp.io/legacy.example.io")
	wantRefusal(t, ungranted, "--scope", "pedia", "get", "widgets")
	wantRefusal(t, ungranted, "--scope", "pedia", "search", "acme")
}

func TestPluginPrintsWhatKubectlDoes(t *testing.T) {
	t.Parallel()
	kubectl := shared(t).plugin(t, "root:acme:*")
	age := regexp.MustCompile(`\b\d+[smh]\w*`)
	for _, command := range []string{
		"get widgets,routes -A --show-labels -L tier",
		"get apibindings -o wide --chunk-size 2",
		"get widgets -A -o json --chunk-size 2",
		"get widget root:acme:shop~cart -o yaml",
		"get wg/cart rt/cart -o name",
		"get example -n billing -o custom-columns=NAME:.metadata.name,SIZE:.spec.size",
		"get widgets -A --sort-by {.spec.size} -o jsonpath={.items[*].spec.size}",
		"get widgets -l app=none -o yaml",
		"get widget nothing --ignore-not-found -o json",
	} {
		wantText(t, age.ReplaceAllString(words(t, kubectl, "pedia "+command), ""), age.ReplaceAllString(words(t, kubectl, command), ""))
	}
	wantRefusal(t, kubectl, `Error from server (NotFound): widgets.example.io "nothing" not found`, "pedia", "get", "widget", "cart", "nothing")
	wantRefusal(t, kubectl, "root:acme:shop~storefront", "pedia", "get", "widget", "storefront")
	wantRefusal(t, kubectl, `did you mean "widgets"?`, "pedia", "get", "wigdets")
	wantRefusal(t, kubectl, `did you mean "root:acme:shop"?`, "pedia", "get", "widgets", "--scope=root:acme:shpo")
	wantRefusal(t, kubectl, "--warnings-as-errors", "pedia", "get", "apibindings", "--export=widget.example.io", "--warnings-as-errors")
	wantText(t, words(t, kubectl, "pedia get routes cart -A --fields spec.parentRefs[1].name,spec.parentRefs[].port --no-headers"), "default root:acme:shop cart internal 443,8443")
}

func TestPluginWatchesATextAndKeepsItText(t *testing.T) {
	t.Parallel()
	f := shared(t)
	workspace := f.newWorkspace(t, "plugin-watch", kcp.BetaShard, sample.WidgetsExport)
	workspace.MustApply(t, widgetManifest("first", `"needle\e[2J\t\u202e"`))
	f.waitMirrored(t, workspace, sample.Widgets)
	command, err := f.plugin(t, workspace.Path).Command(t.Context(), "pedia", "get", "widgets", "-q", "NEEDLE", "--order-by=name", "-w", "--output-watch-events")
	mustSucceed(t, err)
	next := watchOutput(t, command)
	next("EVENT", "NAME", "COLOR", "SIZE", "READY", "AGE", "FIELD", "VALUE")
	next("ADDED", "first", `needle\u001b[2J\t\u202e`)
	workspace.MustApply(t, widgetManifest("other", "red")+widgetManifest("second", "needles")+widgetManifest("first", "blue"))
	next("ADDED", "second", "needles")
	next("DELETED", "first")
}

func TestPluginCompletesThroughKubectl(t *testing.T) {
	t.Parallel()
	f := shared(t)
	stack.WaitForNames(t, stack.Scope(f.Server.User("alice"), "*"), sample.Widgets, metav1.ListOptions{}, accessAlicesWidgets...)
	admin, alice := f.plugin(t, "root:acme:*"), env.NewKubectlWithPlugin(t, stack.Scope(f.KCP.FrontProxy.User("alice"), "root:acme:shop"))
	for _, c := range []struct {
		kubectl     env.Kubectl
		typed, want string
	}{
		{admin, "get wid", "widgets.example.io"},
		{admin, "count routes,wid", "routes,widgets.example.io"},
		{admin, "get widgets ", "cart checkout root:acme:shop:staging~storefront root:acme:shop~storefront"},
		{admin, "get widgets -n billing root:acme:p", "root:acme:payments~ledger"},
		{admin, "get wg/root:acme:shop~c", "wg/root:acme:shop~cart"},
		{admin, "get widgets --scope root:globex:r", "root:globex:research root:globex:research:*"},
		{admin, "search x --export wid", "widgets.example.io"},
		{admin, "search x --health !Un", "!Unhealthy"},
		{alice, "get widgets --under root:a", "root:acme:payments root:acme:shop"},
		{alice, "get widgets --scope root:acme:", "root:acme:* root:acme:payments root:acme:payments:* root:acme:shop root:acme:shop:*"},
	} {
		output := c.kubectl.Must(t, append([]string{"__complete", "pedia"}, strings.Split(c.typed, " ")...)...)
		wantText(t, strings.Join(strings.Fields(output), " "), c.want+" :4")
	}
}
