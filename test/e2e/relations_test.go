package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

const relationsPath = "/apis/kcpedia.io/v1alpha1/relations?"

func relationsGateway(namespace, name string) string {
	return fmt.Sprintf(`---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {namespace: %s, name: %s},
 spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}}
`, namespace, name)
}

// relationsRoute takes each parent as a YAML mapping.
func relationsRoute(namespace, name string, parents ...string) string {
	return fmt.Sprintf(`---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {namespace: %s, name: %s},
 spec: {parentRefs: [%s], rules: [{backendRefs: [{name: %[2]s, port: 80}]}]}}
`, namespace, name, strings.Join(parents, ", "))
}

func relationsSlice(name, path, export string) string {
	return fmt.Sprintf("---\n{apiVersion: filteredvw.kcp.io/v1alpha1, kind: FilteredAPIExportEndpointSlice, metadata: {name: %s},"+
		" spec: {export: {path: %q, name: %s}, objectSelector: {}}}\n", name, path, export)
}

// waitForRelations waits until an answer has just these edges, each as "<from> <type> <to>" with " missing" after it.
func waitForRelations(t *testing.T, config *rest.Config, query string, want ...string) {
	t.Helper()
	slices.Sort(want)
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		body, err := env.Get(ctx, config, relationsPath+query)
		var list struct{ Items []v1alpha1.Relation }
		if err == nil {
			err = json.Unmarshal(body, &list)
		}
		if err != nil {
			return err
		}
		var got []string
		for _, edge := range list.Items {
			line := strings.TrimPrefix(edge.From.Namespace+"/"+edge.From.Name, "/") + " " + edge.Type + " " + strings.TrimPrefix(edge.To.Namespace+"/"+edge.To.Name, "/")
			if edge.Missing {
				line += " missing"
			}
			got = append(got, line)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			return fmt.Errorf("%s: got %q, want %q", query, got, want)
		}
		return nil
	})
}

func TestRelationsOfGatewayAPI(t *testing.T) {
	t.Parallel()
	f := shared(t)
	crds, err := env.GatewayCRDs(t.Context(), "gateways", "httproutes")
	mustSucceed(t, err)
	edge := f.newWorkspace(t, "edge", kcp.RootShard, "filteredvw.kcp.io")
	apply := func(manifests ...string) {
		t.Helper()
		mustSucceed(t, edge.Apply(t.Context(), strings.Join(manifests, "")))
	}
	for _, namespace := range []string{"infra", "shop", "blog"} {
		crds += "\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}\n"
	}
	const public = "{namespace: infra, name: public}"
	apply(crds, relationsGateway("infra", "public"), relationsRoute("shop", "cart", public), relationsRoute("blog", "posts", public, "{name: preview}"))

	reader := stack.Scope(f.Server.Admin(), edge.Path)
	gateway := func(namespace, name string) string {
		return "resource=gateways.gateway.networking.k8s.io&namespace=" + namespace + "&name=" + name
	}
	waitForRelations(t, reader, gateway("infra", "public"), "blog/posts references infra/public", "shop/cart references infra/public")
	waitForRelations(t, reader, "missing=true", "blog/posts references blog/preview missing")

	t.Run("the manual's commands print what it shows", func(t *testing.T) { checkRelationsManual(t, f) })

	t.Run("the next answer follows a change", func(t *testing.T) {
		apply(relationsGateway("blog", "preview"), relationsRoute("blog", "posts", "{name: preview}"))
		waitForRelations(t, reader, gateway("blog", "preview"), "blog/posts references blog/preview")
		waitForRelations(t, reader, gateway("infra", "public"), "shop/cart references infra/public")
		waitForRelations(t, reader, "missing=true")
	})

	t.Run("a tenant learns nothing of what is hidden", func(t *testing.T) {
		const user = "relations-rae"
		apply(accessRole(user, "", accessUsers(user), accessEnterRule, `{verbs: [list], apiGroups: [apis.kcp.io, filteredvw.kcp.io], resources: ["*"]}`),
			accessRole(user+"-shop", "shop", accessUsers(user), accessReadRule), relationsGateway("shop", "own"),
			relationsRoute("shop", "probe", public, "{namespace: infra, name: absent}", "{name: own}", "{name: absent}"),
			relationsSlice("there", "root:providers", "widgets.example.io"), relationsSlice("no-export", "root:providers", "absent"),
			relationsSlice("no-workspace", "root:absent", "absent"), relationsSlice("own", edge.Path, "absent"))
		const probe = "resource=httproutes.gateway.networking.k8s.io&workspace=root:edge&namespace=shop&name=probe&direction=dependencies"
		waitForRelations(t, reader, "missing=true", "shop/probe references infra/absent missing", "shop/probe references shop/absent missing",
			"no-export selects absent missing", "no-workspace selects absent missing", "own selects absent missing")

		rae := f.Server.User(user)
		for _, tenant := range []*rest.Config{rae, stack.Scope(rae, edge.Path), stack.Service(f.KCP.FrontProxy.User(user), edge.Path+":*")} {
			waitForRelations(t, tenant, probe, "shop/probe references shop/own", "shop/probe references shop/absent missing")
			waitForRelations(t, tenant, "missing=true", "shop/probe references shop/absent missing", "own selects absent missing")
		}
		for template, names := range map[string][2]string{
			"workspace=root:edge&" + gateway("infra", "%s"):                        {"public", "absent"},
			"resource=apiexports.apis.kcp.io&name=widgets.example.io&workspace=%s": {"root:providers", "root:absent"},
		} {
			var answers [2]string
			for i, name := range names {
				got := stack.Get(t, rae, relationsPath+fmt.Sprintf(template, name))
				var list struct {
					Items   []v1alpha1.Relation
					Message string
				}
				mustSucceed(t, json.Unmarshal([]byte(got.Body), &list))
				// Other tests may make a stream lag at any moment.
				warnings := slices.DeleteFunc(got.Warnings, func(text string) bool { return strings.Contains(text, "out of date") })
				answers[i] = strings.ReplaceAll(fmt.Sprint(got.Code, warnings, list), name, "NAME")
			}
			wantText(t, answers[0], answers[1])
		}
		stack.WantCode(t, rae, relationsPath+probe+"&at=1s", http.StatusForbidden)
	})
}

func TestRelationsStayWithinAMount(t *testing.T) {
	t.Parallel()
	f := hosted(t)
	const cart = "resource=widgets.example.io&workspace=root:acme:shop&namespace=default&name=cart"
	// alice may read Widgets and Routes, and no APIBinding.
	waitForRelations(t, f.Server.Token("token-alice"), cart, "default/cart owner default/cart")
	waitForRelations(t, f.Server.Token("token-alice"), cart+"&direction=dependencies", "default/cart owner default/storefront")
	// A slice of Widgets shows no Route, and no APIExport.
	filtered := stack.Filtered(f.Server.Admin(), "root:providers", "shop-widgets", "*")
	waitForRelations(t, filtered, cart)
	waitForRelations(t, filtered, cart+"&direction=dependencies",
		"default/cart owner default/storefront", "default/cart served-by widgets.example.io", "default/storefront served-by widgets.example.io")
	waitForRelations(t, filtered, "missing=true")
	waitForRelations(t, stack.Proxy(f.Server.Admin(), "root:acme:*"), "resource=workspaces.tenancy.kcp.io&workspace=root&name=acme",
		"payments parent acme", "shop parent acme", "staging parent shop")

	// The export is outside the one scope that the host grants.
	f.grant(t, "relations-acme", `{apiGroups: [kcpedia.io], resources: [scopes/proxy], resourceNames: ["root:acme:*"], verbs: [get]}`)
	granted := stack.Proxy(f.Host.User("relations-acme"), "root:acme:*")
	waitForRelations(t, granted, cart+"&direction=dependencies",
		"default/cart owner default/storefront", "default/cart served-by widgets.example.io", "default/storefront served-by widgets.example.io")
	waitForRelations(t, granted, "missing=true")
}

// checkRelationsManual runs each command of docs/relations.md.
func checkRelationsManual(t *testing.T, f *fixture) {
	sh := f.readerShell(t)
	// Alignment, and the branches that other tests' workspaces add, are not compared.
	cells := func(table string) (lines []string) {
		for line := range strings.Lines(strings.NewReplacer("└─", "├─", "│", " ").Replace(table)) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		return lines
	}
	for _, e := range pageExamples(t, "docs/relations.md", 6) {
		output, err := sh.run(t.Context(), e.command)
		mustSucceed(t, err)
		got, want := cells(output.Stdout), cells(e.shown)
		if strings.Contains(e.command, "root:providers~") && !strings.Contains(e.command, "--scope") {
			// Other tests bind the sample's exports too.
			got = slices.DeleteFunc(got, func(line string) bool {
				// A newer kcp makes a slice for each export.
				return strings.Contains(line, "─apiexportendpointslices/") ||
					strings.HasPrefix(line, "root:") && !slices.ContainsFunc(f.Sample, func(w *kcp.Workspace) bool { return strings.HasPrefix(line, w.Path+" ") })
			})
		}
		if strings.Contains(e.command, " get ") {
			// A list is in the order of cluster names, which differ from run to run.
			slices.Sort(got)
			slices.Sort(want)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s\n%s(-doc +output):\n%s", e.command, output.Stdout, diff)
		}
	}
}
