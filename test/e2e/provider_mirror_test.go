package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/chart"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

const (
	vendorExports = `---
{apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, metadata: {name: anvils},
 spec: {latestResourceSchemas: [v1.anvils.access.example.com], permissionClaims: [{resource: configmaps, all: true}]}}
---
{apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, metadata: {name: rockets}, spec: {latestResourceSchemas: [v1.rockets.access.example.com]}}
---
{apiVersion: filteredvw.kcp.io/v1alpha1, kind: FilteredAPIExportEndpointSlice, metadata: {name: heavy},
 spec: {export: {path: "root:vendor", name: anvils}, objectSelector: {matchLabels: {weight: heavy}}}}
`
	// kcp corrects the annotation. Older releases do not add it by themselves.
	vendorBinding = `---
{apiVersion: apis.kcp.io/v1alpha1, kind: APIBinding, metadata: {name: anvils, annotations: {kcp.io/path: unknown}},
 spec: {reference: {export: {path: "root:vendor", name: anvils}}, permissionClaims: [{resource: configmaps, all: true, state: Accepted}]}}
`
)

func TestAProviderServesTheirOwnExports(t *testing.T) {
	t.Parallel()
	f := shared(t)
	vendor := f.newWorkspace(t, "vendor", kcp.RootShard, "filteredvw.kcp.io")
	vendor.MustApply(t, accessSchema("Anvil")+accessSchema("Rocket")+vendorExports)
	mesa := f.KCP.MustCreateWorkspace(t, "root:vendor:mesa", kcp.RootShard)
	canyon := f.KCP.MustCreateWorkspace(t, "root:vendor:canyon", kcp.BetaShard)
	for _, w := range []*kcp.Workspace{mesa, canyon} {
		w.MustApply(t, vendorBinding)
		mustSucceed(t, w.WaitBound(t.Context(), "anvils"))
	}
	canyon.MustBind(t, vendor.Path, "rockets")
	mesa.MustApply(t, accessObject("Anvil", "default", "small", "weight: light")+accessObject("ConfigMap", "default", "settings"))
	canyon.MustApply(t, accessObject("Anvil", "default", "large", "weight: heavy")+accessObject("Rocket", "default", "red"))

	dsn, err := f.Postgres.NewDatabase(t.Context())
	mustSucceed(t, err)
	dir, user := t.TempDir(), env.WithPath(f.KCP.FrontProxy.User("vendor-wile"), "/clusters/"+vendor.Path)
	whole := []string{"--kcp-kubeconfig=" + env.MustKubeconfig(t, user), "--data-dir=" + dir, "--database=" + dsn}
	flags := slices.Concat(whole, []string{"--api-export=root:vendor:anvils", "--api-export=root:vendor:rockets", "--resources=configmaps"})
	serve := []string{"kcpedia", "serve", "--secure-port=0"}
	wantOneMessage(t, slices.Concat(serve, whole), "--api-export=<workspace>:<name>")

	vendor.MustApply(t, accessRole("enter", "", accessUsers("vendor-wile"), accessEnterRule, `{verbs: [get, list, watch], apiGroups: [apis.kcp.io], resources: [apiexports]}`))
	env.Eventually(t, stack.Timeout, env.Answers(user, "/apis/apis.kcp.io/v1alpha1/apiexports"))
	refusal, _ := runBinary(t, serve[0], slices.Concat(serve[1:], flags)...)
	wantParts(t, refusal.Stderr, "lack rights in the workspace root:vendor: get, list, watch on apiresourceschemas;", "apiexports/content of rockets", `"vendor-wile"`)
	_, role, _ := strings.Cut(refusal.Stderr, "apply this there:\n")
	vendor.MustApply(t, role)
	env.Eventually(t, stack.Timeout, env.Answers(user, "/apis/apis.kcp.io/v1alpha1/apiresourceschemas"))
	server := startServe(t, flags...)
	wantParts(t, server.Log(), "paths are as they state them")

	reader, err := clientcmd.BuildConfigFromFlags("", filepath.Join(dir, "kubeconfig"))
	mustSucceed(t, err)
	kubectl := env.NewKubectl(t, reader)
	want := func(kubectl env.Kubectl, table string, args ...string) {
		t.Helper()
		output, err := kubectl.Run(t.Context(), append([]string{"get"}, args...)...)
		if got := firstColumns(output.Stdout, 2); err != nil || got != table {
			t.Errorf("kubectl get %v: got %q, %v, want %q\n%s", args, got, err, table, output.Stderr)
		}
	}
	const large, small = " | root:vendor:canyon large", " | root:vendor:mesa small"
	want(kubectl, "WORKSPACE NAME"+large+small, "anvils")
	want(kubectl, "WORKSPACE NAME"+small, "anvils", "-l", "search.kcpedia.io/q=light")
	want(kubectl, "WORKSPACE NAME | root:vendor:mesa settings", "configmaps", "-l", "test=access")
	want(kubectl, "WORKSPACE NAME | root:vendor:canyon anvils | root:vendor:canyon rockets | root:vendor:mesa anvils", "apibindings")
	want(kubectl, "WORKSPACE NAME | root:vendor anvils | root:vendor rockets", "apiexports")
	want(kubectl, "WORKSPACE NAME | root:vendor heavy", "filteredapiexportendpointslices")
	want(env.NewKubectl(t, stack.Scope(reader, "root:vendor:*")), "WORKSPACE NAME"+large+small, "anvils")
	want(env.NewKubectl(t, stack.Filtered(reader, vendor.Path, "heavy", "*")), "WORKSPACE NAME"+large, "anvils")
	// This workspace is on one shard for each export.
	wantText(t, env.NewKubectl(t, stack.Scope(reader, canyon.Path)).Must(t, "get", "anvils,rockets", "-o=name"), "anvil.access.example.com/large\nrocket.access.example.com/red\n")
	wantParts(t, kubectl.Must(t, "explain", "anvils"), "Anvil")
	wantParts(t, firstColumns(kubectl.Must(t, "get", "scopes"), 1), vendor.Path, mesa.Path, canyon.Path)
	waitForRelations(t, reader, "resource=apiexports.apis.kcp.io&workspace=root:vendor&name=anvils",
		"anvils binds anvils", "anvils binds anvils", "default/large served-by anvils", "default/small served-by anvils", "heavy selects anvils")
	waitForRelations(t, reader, "resource=apiexports.apis.kcp.io&workspace=root:vendor&name=rockets&direction=dependencies", "rockets exports v1.rockets.access.example.com")
	waitForRelations(t, reader, "missing=true")

	t.Run("the explorer", func(t *testing.T) {
		page := openExplorer(t, reader.Host, reader.BearerToken, "resource=anvils.access.example.com&sort=workspace")
		page.wantIn("[aria-busy=false] table", canyon.Path, "large", mesa.Path, "small")
		page.visit("view=workspaces")
		page.wantIn("[role=tree]", "vendor")
		page.visit("view=export&export=root:vendor:anvils")
		page.wantIn("main", canyon.Path, mesa.Path)
		page.visit("view=overview")
		page.wantIn("main", "anvils", "workspace@")
	})

	const anvils = "/apis/access.example.com/v1/anvils"
	before, watch := time.Now().UTC().Format(time.RFC3339Nano), stack.ListAndWatch(t, reader, anvils)
	mustSucceed(t, mesa.Delete(t.Context(), accessResource("Anvil"), "default", "small"))
	event, err := watch.Next()
	mustSucceed(t, err)
	wantParts(t, event.String(), "DELETED", "small")
	wantText(t, fmt.Sprint(len(stack.MustSearch(t, reader, anvils).Items), len(stack.MustSearch(t, reader, anvils, "at="+before).Items)), "1 2")
	changes := stack.MustSearch(t, reader, "/apis/kcpedia.io/v1alpha1/changes", "types=Deleted", "resources=anvils")
	wantParts(t, fmt.Sprint(changes.Items), "objectName:small", "workspace:root:vendor:mesa", "cause:Source")

	psql := sqlSession{program: f.Postgres.Program("psql"), dsn: dsn}
	for query, rows := range map[string]string{
		"SELECT path, name, export_name FROM kcpedia.objects WHERE resource = 'anvils'":                         "root:vendor:canyon|large|anvils",
		"SELECT path FROM kcpedia.workspaces ORDER BY 1":                                                        "root:vendor root:vendor:canyon root:vendor:mesa",
		"SELECT export_path, export_name, count(*) FROM kcpedia.api_bindings GROUP BY 1, 2 ORDER BY 2":          "root:vendor|anvils|2 root:vendor|rockets|1",
		"SELECT DISTINCT schema = wanted_schema FROM kcpedia.bound_resources":                                   "t",
		"SELECT resource, state, count(*) FROM kcpedia.permission_claims GROUP BY 1, 2":                         "configmaps|accepted|2",
		"SELECT name, export_name, matching_objects FROM kcpedia.filtered_slices WHERE export_path IS NOT NULL": "heavy|anvils|1",
	} {
		if got, err := psql.rows(t.Context(), query); err != nil || strings.Join(got, " ") != rows {
			t.Errorf("%s: got %q, %v, want %s", query, got, err, rows)
		}
	}

	mustSucceed(t, server.Stop())
	wantOneMessage(t, slices.Concat(serve, whole, []string{"--api-export=root:vendor:anvils"}), "root:vendor:rockets", "--adopt-source=exports-", "no object was changed")
	wantOneMessage(t, slices.Concat(serve, whole, []string{"--kcp-kubeconfig=" + f.KCP.Kubeconfig}), "cannot hold a whole kcp", "no object was changed")
}

func TestChartNamesTheExportsOfAProvider(t *testing.T) {
	t.Parallel()
	objects := chart.Render(t, chartValues("kcp", "syncer.apiExports={root:providers:widgets.example.io,root:other:gadgets}")...)
	args := chart.Object[appsv1.Deployment](t, objects, "Deployment/kcpedia-syncer").Spec.Template.Spec.Containers[0].Args
	wantParts(t, strings.Join(args, " "), "--api-export=root:providers:widgets.example.io --api-export=root:other:gadgets")
}
