package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/host"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/oracle"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

func TestPlainKubectlOnTheHostListsEveryShardsBindingsAndSlices(t *testing.T) {
	t.Parallel()
	h := hosted(t)
	kubectl := env.NewKubectl(t, h.Host.Admin())

	output, err := kubectl.Run(t.Context(), "get", "apibindings")
	mustSucceed(t, err)
	wantParts(t, firstColumns(output.Stdout, 2), "WORKSPACE NAME |", "root:acme:shop widgets.example.io", "root:globex:shop routes.example.io")
	for line := range strings.Lines(output.Stderr) {
		wantParts(t, line, "Warning: results may be incomplete")
	}
	inKCP := env.NewKubectl(t, h.Sample[0].Config).Must(t, "get", "apibindings")
	heading := func(table string) []string { return strings.Fields(strings.SplitN(table, "\n", 2)[0]) }
	wantText(t, fmt.Sprint(heading(output.Stdout)[1:]), fmt.Sprint(heading(inKCP)))
	wantParts(t, fmt.Sprint(heading(kubectl.Must(t, "get", "apibindings", "-o", "wide"))), "EXPORT PHASE REASON")

	wantText(t, firstColumns(kubectl.Must(t, "get", "filteredapiexportendpointslices", "-l", "env=staging,"+inSample), 3),
		"WORKSPACE NAME EXPORT | root:globex:shop lab-widgets widgets.example.io | root:providers old-gadgets gadgets.example.io")

	inSampleTree := func(path string) bool {
		return slices.ContainsFunc(h.Sample, func(w *kcp.Workspace) bool { return w.Path == path })
	}
	for name, resource := range map[string]schema.GroupVersionResource{
		"apibindings.v1alpha1.apis.kcp.io": kcp.APIBindings, "filteredapiexportendpointslices": sample.Slices,
	} {
		env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
			var truth []kcp.Object
			for _, workspace := range h.Sample {
				objects, err := workspace.List(ctx, resource)
				if err != nil {
					return err
				}
				for _, object := range objects {
					truth = append(truth, kcp.Object{Unstructured: object, Workspace: workspace})
				}
			}
			var served unstructured.UnstructuredList
			mustSucceed(t, served.UnmarshalJSON([]byte(kubectl.Must(t, "get", name, "-o", "json", "--chunk-size=7"))))
			return oracle.Compare(truth, slices.DeleteFunc(served.Items, func(o unstructured.Unstructured) bool {
				return !inSampleTree(o.GetAnnotations()["kcpedia.io/path"])
			}))
		})
	}
	wantParts(t, kubectl.Must(t, "explain", "apibindings.spec.reference"), "export")
	wantParts(t, kubectl.Must(t, "get", "apibinding", "root:acme:shop~routes.example.io", "-o", "yaml"), "kcpedia.io/path: root:acme:shop")
	wantRefusal(t, kubectl, `doesn't have a resource type "widgets"`, "get", "widgets")
}

func (h *hostFixture) grant(t testing.TB, user, rule string) {
	t.Helper()
	mustSucceed(t, h.Host.Apply(t.Context(), fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %[1]s}
rules: [%[2]s]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {kind: ClusterRole, name: %[1]s}
subjects: [{kind: User, name: %[1]s}]`, user, rule)))
}

func TestAHostUserGrantedOneScopeReadsThatAndNothingElse(t *testing.T) {
	t.Parallel()
	h := hosted(t)
	h.grant(t, "acme-reader", `{apiGroups: [kcpedia.io], resources: [scopes/proxy], resourceNames: ["root:acme:*"], verbs: [get]}`)
	viaHost, direct := h.Host.User("acme-reader"), h.Aggregated.User("acme-reader")
	for name, at := range map[string]func(scope string) *rest.Config{
		"aggregated":   func(scope string) *rest.Config { return stack.Proxy(viaHost, scope) },
		"direct":       func(scope string) *rest.Config { return stack.Scope(direct, scope) },
		"direct proxy": func(scope string) *rest.Config { return stack.Proxy(direct, scope) },
	} {
		t.Run(name, func(t *testing.T) {
			granted := at("root:acme:*")
			env.Eventually(t, stack.Timeout, env.Answers(granted, "/api"))
			kubectl := env.NewKubectl(t, granted)
			wantText(t, firstColumns(kubectl.Must(t, "get", "widgets", "-A", "-l", "tier=frontend"), 3),
				"NAMESPACE WORKSPACE NAME | default root:acme:shop storefront | default root:acme:shop:staging storefront")
			wantText(t, firstColumns(kubectl.Must(t, "get", "scopes"), 1),
				"WORKSPACE | root:acme | root:acme:payments | root:acme:shop | root:acme:shop:staging")
			wantParts(t, kubectl.Must(t, "explain", "widgets.spec.color"), "The color of the widget.")

			for _, scope := range []string{"*", "root", "root:*", "root:globex:shop", "root:acme:shop", "root:missing"} {
				if _, err := stack.List(t.Context(), at(scope), sample.Widgets, metav1.ListOptions{}); !apierrors.IsForbidden(err) {
					t.Errorf("scope %s: got %v, want Forbidden", scope, err)
				}
			}
			for _, path := range []string{
				"/apis/example.io/v1alpha1/widgets?workspaces=root:globex:shop",
				"/apis/example.io/v1alpha1/namespaces/default/widgets/root:globex:shop~catalog",
				"/apis/example.io/v1alpha1/widgets?at=1s",
				"/apis/filteredvw.kcp.io/v1alpha1/filteredapiexportendpointslices",
				"/apis/kcpedia.io/v1alpha1/scopes/root:globex",
				"/apis/kcpedia.io/v1alpha1/changes?workspaces=root:globex:shop",
				"/apis/kcpedia.io/v1alpha1/syncstatuses",
				"/apis/kcpedia.io/v1alpha1/scopes/*/proxy/apis/example.io/v1alpha1/widgets",
				"/clusters/*/apis/example.io/v1alpha1/widgets",
				"/../../*/proxy/apis/example.io/v1alpha1/widgets",
			} {
				if body, err := env.Get(t.Context(), granted, path); err == nil {
					t.Errorf("%s was served: %.300s", path, body)
				}
			}
			counts, err := env.Get(t.Context(), granted, "/apis/kcpedia.io/v1alpha1/counts?groupBy=workspace")
			if err != nil || strings.Contains(string(counts), "globex") {
				t.Errorf("counts: %s, %v", counts, err)
			}
			changes, err := env.Get(t.Context(), granted, "/apis/kcpedia.io/v1alpha1/changes?resources=widgets&types=Added")
			if err != nil || strings.Contains(string(changes), "root:globex") || !strings.Contains(string(changes), "root:acme:shop") {
				t.Errorf("changes: %.300s, %v", changes, err)
			}
		})
	}
	for _, config := range []*rest.Config{viaHost, direct} {
		wantRefusal(t, env.NewKubectl(t, config), "Forbidden", "get", "apibindings")
		wantRefusal(t, env.NewKubectl(t, config), "Forbidden", "get", "objects", "-A")
	}
	if _, err := stack.List(t.Context(), stack.Service(h.Aggregated.Admin(), "*"), sample.Widgets, metav1.ListOptions{}); !apierrors.IsNotFound(err) {
		t.Errorf("/services: got %v, want NotFound", err)
	}
}

func TestHostRBACGrantsThePublishedResourcesByName(t *testing.T) {
	t.Parallel()
	h := hosted(t)
	h.grant(t, "binding-reader", `{apiGroups: [apis.kcp.io], resources: [apibindings], verbs: [list]},
  {apiGroups: [apis.kcp.io], resources: [apiexports], resourceNames: [routes.example.io], verbs: [list]}`)
	const exports = "/apis/apis.kcp.io/v1alpha1/apiexports?fieldSelector="
	for _, config := range []*rest.Config{h.Host.User("binding-reader"), h.Aggregated.User("binding-reader")} {
		env.Eventually(t, stack.Timeout, env.Answers(config, "/apis/apis.kcp.io/v1alpha1/apibindings"))
		env.Eventually(t, stack.Timeout, env.Answers(config, exports+url.QueryEscape("metadata.name=routes.example.io")))
		kubectl := env.NewKubectl(t, config)
		wantRefusal(t, kubectl, "Forbidden", "get", "apiexports")
		wantRefusal(t, kubectl, "Forbidden", "get", "filteredapiexportendpointslices")
		wantRefusal(t, kubectl, "Forbidden", "get", "counts")
	}
}

func TestKubeconfigCommandWritesAContextForAScope(t *testing.T) {
	t.Parallel()
	h := hosted(t)
	for name, c := range map[string]struct {
		from *rest.Config
		flag string
	}{
		"direct":      {stack.Scope(h.Server.Admin(), "root:acme"), "--name=direct"},
		"aggregated":  {h.Host.Admin(), "--aggregated"},
		"front-proxy": {stack.Scope(h.KCP.FrontProxy.Admin(), "root"), "--front-proxy"},
	} {
		t.Run(name, func(t *testing.T) {
			written := filepath.Join(t.TempDir(), "written")
			if output, err := runBinary(t, "kcpedia", "kubeconfig", "root:globex:*", "--kubeconfig", env.MustKubeconfig(t, c.from), c.flag, "-o", written); err != nil {
				t.Fatal(err, output.Stderr)
			}
			kubectl := env.Kubectl{Kubeconfig: written, CacheDir: t.TempDir()}
			wantText(t, firstColumns(kubectl.Must(t, "get", "routes"), 2), "WORKSPACE NAME | root:globex:shop storefront")
		})
	}
}

// openAPIOf returns a server's OpenAPI v2 paths and definitions, and its v3 documents' addresses.
func openAPIOf(ctx context.Context, config *rest.Config) (map[string]string, error) {
	parts := map[string]string{}
	for _, path := range []string{"/openapi/v2", "/openapi/v3"} {
		body, err := env.Get(ctx, config, path)
		if err != nil {
			return nil, err
		}
		var document struct{ Paths, Definitions map[string]json.RawMessage }
		if err := json.Unmarshal(body, &document); err != nil {
			return nil, err
		}
		for _, section := range []map[string]json.RawMessage{document.Paths, document.Definitions} {
			for name, content := range section {
				parts[path+" "+name] = string(content)
			}
		}
	}
	return parts, nil
}

func TestTheHostIsUnharmedWhateverTheStateOfTheDatabase(t *testing.T) {
	t.Parallel()
	f := shared(t)
	cluster, database := host.New(t, host.Options{NamespaceController: true}), postgres.New(t, postgres.Options{})
	dsn := database.DSN("postgres")
	client, err := kubernetes.NewForConfig(cluster.Admin())
	mustSucceed(t, err)
	var before map[string]string
	env.Eventually(t, stack.Timeout, func(ctx context.Context) (err error) {
		before, err = openAPIOf(ctx, cluster.Admin())
		return err
	})
	server := stack.NewAPIServer(t, stack.Options{Host: cluster, DSN: dsn})
	mustSucceed(t, cluster.RegisterAPIServices(t.Context(), server.Port))

	unharmed := func(state string) {
		t.Helper()
		mustSucceed(t, cluster.Apply(t.Context(), "apiVersion: v1\nkind: Namespace\nmetadata: {name: "+state+"}"))
		mustSucceed(t, client.CoreV1().Namespaces().Delete(t.Context(), state, metav1.DeleteOptions{}))
		wantRefusal(t, env.NewKubectl(t, cluster.Admin()), "(ServiceUnavailable): the database is", "get", "apibindings")
		env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
			if _, err := client.CoreV1().Namespaces().Get(ctx, state, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
				return fmt.Errorf("with the database %s, the namespace has not gone (%w)", state, err)
			}
			return cluster.CheckAPIServices(ctx)
		})
	}
	unharmed("empty")

	syncer := stack.NewSyncer(t, f.KCP.Kubeconfig, dsn)
	mustSucceed(t, stack.WaitMirrored(t.Context(), server.Admin(), f.Sample, kcp.APIBindings, sample.Widgets))
	mustSucceed(t, syncer.Stop())
	// The host fetches an APIService's OpenAPI at once when it is registered, and then once a minute.
	hostKubectl := env.NewKubectl(t, cluster.Admin())
	hostKubectl.Must(t, "annotate", "apiservice", "v1alpha1.apis.kcp.io", "v1alpha1.kcpedia.io", "refresh=now")
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		after, err := openAPIOf(ctx, cluster.Admin())
		if err != nil {
			return err
		}
		if err := missingFrom(after["/openapi/v2 io.kcp.apis.v1alpha1.APIBinding"], "permissionClaims"); err != nil {
			return err
		}
		for name := range after {
			if _, old := before[name]; !old && strings.Contains(name, "kcp") {
				delete(after, name)
			}
		}
		if diff := cmp.Diff(before, after); diff != "" {
			return fmt.Errorf("the host's own OpenAPI has changed:\n%.3000s", diff)
		}
		return nil
	})

	mustSucceed(t, database.Stop())
	unharmed("down")
	mustSucceed(t, server.Restart(t.Context()))
	env.Eventually(t, stack.Timeout, cluster.CheckAPIServices)
	unharmed("down-from-the-start")
	mustSucceed(t, database.Start(t.Context()))
	env.Eventually(t, stack.Timeout, env.Answers(cluster.Admin(), "/apis/apis.kcp.io/v1alpha1/apibindings"))
}

func TestTheHostsDiscoveryInvitesNoCacheOfTenantsObjects(t *testing.T) {
	t.Parallel()
	h := hosted(t)
	kubectl := env.NewKubectl(t, h.Host.Admin())
	for verbs, want := range map[string]bool{"list": true, "list,watch": false} {
		if got := kubectl.Must(t, "api-resources", "--api-group=kcpedia.io", "--verbs="+verbs, "-o", "name"); strings.Contains(got, "objects.kcpedia.io") != want {
			t.Errorf("the resources with %s are:\n%s", verbs, got)
		}
	}
	stack.OpenWatch(t, h.Host.Admin(), "/apis/kcpedia.io/v1alpha1/objects", "workspaces=root:globex:shop", "resources=routes").Expect(t, "ADDED storefront")
	wantParts(t, env.NewKubectl(t, stack.Proxy(h.Host.Admin(), "*")).Must(t, "api-resources", "--verbs=list,watch", "-o", "name"), "objects.kcpedia.io")
}
