package e2e

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

const (
	workshopAnvils     = "/apis/access.example.com/v1/anvils"
	workshopConfigMaps = "/api/v1/configmaps"
	workshopOwn        = "/apis/kcpedia.io/v1alpha1/"
)

// workshop is a provider with two exports. The export anvils claims ConfigMaps, and the
// Gauges of the export gauges, whose maximal permission policy lets only workshop-pat
// read them. workshop-pat and workshop-quinn may read the content of anvils.
type workshop struct {
	*fixture
	// near and far accept both claims. shy rejects that on ConfigMaps, and has Gauges
	// of its own. Where kcp has verbs and selectors, near accepts ConfigMaps with both.
	provider, near, far, shy *kcp.Workspace
	identity                 string
	hasVerbs                 bool
}

func newWorkshop(t *testing.T) *workshop {
	w := &workshop{fixture: shared(t)}
	w.provider = w.KCP.MustCreateWorkspace(t, "root:workshop", kcp.RootShard)
	w.hasVerbs = stack.Get(t, w.provider.Config, "/apis/apis.kcp.io/v1alpha2/apibindings").Code == http.StatusOK
	w.provider.MustApply(t, accessSchema("Gauge")+accessSchema("Anvil")+`---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata: {name: gauges}
spec: {latestResourceSchemas: [v1.gauges.access.example.com], maximalPermissionPolicy: {local: {}}}
`+accessRole("policy", "", accessUsers("apis.kcp.io:binding:workshop-pat", "apis.kcp.io:binding:workshop-syncer"), accessReadRule)+
		accessContent("apis.kcp.io", "apiexports", "anvils", "workshop-pat")+accessContent("apis.kcp.io", "apiexports", "anvils", "workshop-quinn"))
	var err error
	w.identity, err = w.provider.IdentityHash(t.Context(), "gauges")
	mustSucceed(t, err)
	export := fmt.Sprintf(`apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata: {name: anvils}
spec:
  latestResourceSchemas: [v1.anvils.access.example.com]
  permissionClaims: [{resource: configmaps, all: true}, {group: access.example.com, resource: gauges, identityHash: %s, all: true}]
`, w.identity)
	if w.hasVerbs {
		export = strings.NewReplacer("v1alpha1", "v1alpha2",
			"latestResourceSchemas: [v1.anvils.access.example.com]",
			"resources: [{group: access.example.com, name: anvils, schema: v1.anvils.access.example.com, storage: {crd: {}}}]",
			"configmaps, all: true", "configmaps, verbs: [get, list, watch]", "all: true", `verbs: ["*"]`).Replace(export)
	}
	w.provider.MustApply(t, export)

	var group errgroup.Group
	for name, workspace := range map[string]**kcp.Workspace{"near": &w.near, "far": &w.far, "shy": &w.shy} {
		group.Go(func() (err error) {
			*workspace, err = w.addConsumer(t.Context(), name)
			return err
		})
	}
	mustSucceed(t, group.Wait())
	return w
}

func (w *workshop) addConsumer(ctx context.Context, name string) (*kcp.Workspace, error) {
	shard, binding := kcp.RootShard, w.binding("Accepted")
	switch {
	case name == "shy":
		binding = w.binding("Rejected")
	case name == "near" && w.hasVerbs:
		binding = strings.NewReplacer("v1alpha1", "v1alpha2",
			"configmaps, all: true", "configmaps, verbs: [list], selector: {matchLabels: {tier: gold}}",
			"all: true", `verbs: ["*"], selector: {matchAll: true}`).Replace(binding)
	}
	if name == "far" {
		shard = kcp.BetaShard
	}
	consumer, err := w.KCP.CreateWorkspace(ctx, w.provider.Path+":"+name, shard)
	if err != nil {
		return nil, err
	}
	if name == "shy" {
		err = consumer.Apply(ctx, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gauges.access.example.com}
spec:
  group: access.example.com
  scope: Namespaced
  names: {kind: Gauge, plural: gauges}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`)
	} else {
		err = consumer.Bind(ctx, w.provider.Path, "gauges")
	}
	if err == nil {
		err = consumer.Apply(ctx, binding)
	}
	if err == nil {
		err = consumer.WaitBound(ctx, "anvils")
	}
	if err != nil {
		return nil, err
	}
	return consumer, consumer.Apply(ctx, accessObject("Anvil", "default", "heavy")+accessObject("Gauge", "default", "dial")+
		accessObject("ConfigMap", "default", "gold", "tier: gold")+accessObject("ConfigMap", "default", "plain"))
}

// binding binds anvils, with an answer to the claim on ConfigMaps.
func (w *workshop) binding(answer string) string {
	return fmt.Sprintf(`apiVersion: apis.kcp.io/v1alpha1
kind: APIBinding
metadata: {name: anvils}
spec:
  reference: {export: {path: %q, name: anvils}}
  permissionClaims:
  - {resource: configmaps, all: true, state: %s}
  - {group: access.example.com, resource: gauges, identityHash: %s, all: true, state: Accepted}
`, w.provider.Path, answer, w.identity)
}

// virtual is kcp's own virtual workspace of anvils.
func (w *workshop) virtual(shard *rest.Config, cluster string) *rest.Config {
	return env.WithPath(shard, "/services/apiexport/"+w.provider.Cluster+"/anvils/clusters/"+cluster)
}

// waitAsInKCP waits until a view has what the shards' virtual workspaces have of a
// resource, and those have a number of this test's objects.
func (w *workshop) waitAsInKCP(t *testing.T, view *rest.Config, resource schema.GroupVersionResource, ours int) {
	t.Helper()
	keys := func(ctx context.Context, configs ...*rest.Config) (found []string, marked int, _ error) {
		for _, config := range configs {
			objects, err := stack.List(ctx, config, resource, metav1.ListOptions{})
			if err != nil {
				return nil, 0, err
			}
			for _, object := range objects {
				found = append(found, object.GetAnnotations()[storage.AnnotationCluster]+"/"+object.GetNamespace()+"/"+object.GetName())
				if object.GetLabels()["test"] == "access" || resource == kcp.APIBindings {
					marked++
				}
			}
		}
		return found, marked, nil
	}
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		want, marked, err := keys(ctx, w.virtual(w.KCP.Root.Admin(), "*"), w.virtual(w.KCP.Beta.Admin(), "*"))
		if err != nil {
			return err
		} else if marked != ours {
			return fmt.Errorf("kcp has these %s, of which %d should be the test's: %v", resource.Resource, ours, want)
		}
		got, _, err := keys(ctx, view)
		if err != nil {
			return err
		}
		return stack.SameNames(want, got)
	})
}

// claimedConfigMaps is how many of the test's the export claims.
func (w *workshop) claimedConfigMaps() int {
	if w.hasVerbs {
		return 3
	}
	return 4
}

func TestAProviderSeesWhatKCPsVirtualWorkspaceServes(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	view := func(server *rest.Config, scope string) *rest.Config {
		return stack.Exported(server, w.provider.Path, "anvils", scope)
	}
	pat := view(w.KCP.FrontProxy.User("workshop-pat"), "*")
	gauges := accessResource("Gauge")
	w.waitMirrored(t, w.shy, gauges)

	t.Run("objects, bindings and claims", func(t *testing.T) {
		w.waitAsInKCP(t, pat, accessResource("Anvil"), 3)
		w.waitAsInKCP(t, pat, kcp.APIBindings, 3)
		w.waitAsInKCP(t, pat, accessConfigMaps, w.claimedConfigMaps())
		w.waitAsInKCP(t, pat, gauges, 2)
		accessWaitForDiscovery(t, pat, "anvils", "apibindings", "configmaps", "gauges")
	})

	t.Run("is refused what kcp refuses", func(t *testing.T) {
		for _, user := range []string{"workshop-pat", "workshop-quinn", "workshop-stranger"} {
			for _, cluster := range []string{"*", w.near.Cluster, w.shy.Cluster} {
				for _, path := range []string{workshopAnvils, workshopConfigMaps, "/apis/access.example.com/v1/gauges"} {
					if cluster == w.shy.Cluster && strings.HasSuffix(path, "gauges") {
						// These are the workspace's own, so the view has no such resource there.
						continue
					}
					want := stack.Get(t, w.virtual(w.KCP.Root.User(user), cluster), path)
					if got := stack.Get(t, view(w.Server.User(user), cluster), path); got.Code != want.Code {
						t.Errorf("%s gets %s in %s: got %d %.300s, and from kcp %d %.300s", user, path, cluster, got.Code, got.Body, want.Code, want.Body)
					}
				}
			}
		}
		for _, name := range []string{"gold", "plain"} {
			const path = "/api/v1/namespaces/default/configmaps/"
			want := stack.Get(t, w.virtual(w.KCP.Root.User("workshop-pat"), w.near.Cluster), path+name).Code
			stack.WantCode(t, view(w.Server.User("workshop-pat"), w.near.Path), path+name, want)
			if got := stack.Get(t, pat, path+w.near.Path+"~"+name); (got.Code == http.StatusOK) != (want == http.StatusOK) {
				t.Errorf("a get of %s in the scope *: got %d, and from kcp %d", name, got.Code, want)
			}
		}
		if got := stack.Get(t, pat, "/api/v1/namespaces/default/configmaps/"+w.shy.Path+"~gold"); got.Code != http.StatusNotFound && got.Code != http.StatusForbidden {
			t.Errorf("an object whose claim is rejected: got %d %s", got.Code, got.Body)
		}
		stack.WantCode(t, pat, "/apis/apis.kcp.io/v1alpha1/apiexports", http.StatusNotFound)
	})

	t.Run("searches, counts and follows relations", func(t *testing.T) {
		for query, want := range map[string][2]string{
			"counts?groupBy=resource&" + accessOursQuery: {"items.#.count", fmt.Sprintf("[%d,3,2]", w.claimedConfigMaps())},
			"objects?q=gold&" + accessOursQuery:          {"items.#.metadata.name", `["gold","gold"]`},
			"changes?resources=gauges&types=Added":       {"items.#.objectName", `["dial","dial"]`},
			"relations?resource=anvils.access.example.com&namespace=default&name=heavy&direction=dependencies&workspace=" + w.far.Path: {"items.#.type", `["served-by"]`},
		} {
			if got := stack.WantCode(t, pat, workshopOwn+query, http.StatusOK).Body; gjson.Get(got, want[0]).Raw != want[1] {
				t.Errorf("%s: want %s in %s", query, want[1], got)
			}
		}
		found := stack.WantCode(t, w.KCP.FrontProxy.User("workshop-pat"), "/services/kcpedia/exports", http.StatusOK).Body
		wantText(t, gjson.Get(found, "items.#.mount").Raw, `["/services/kcpedia/exports/root:workshop:anvils"]`)
	})

	t.Run("with kubectl", func(t *testing.T) {
		kubectlFor := func(user string) env.Kubectl {
			kubectl := env.NewKubectl(t, stack.Scope(w.KCP.FrontProxy.User(user), w.provider.Path))
			derived := filepath.Join(t.TempDir(), "kubeconfig")
			if output, err := runBinary(t, "kcpedia", "kubeconfig", w.provider.Path+":*", "--export", w.provider.Path+":anvils", "--qualified",
				"--kubeconfig", kubectl.Kubeconfig, "--output", derived); err != nil {
				t.Fatalf("%v: %s", err, output.Stderr)
			}
			kubectl.Kubeconfig = derived
			return kubectl
		}
		kubectl := kubectlFor("workshop-quinn")
		wantParts(t, kubectl.Must(t, "get", "anvils", "-A"), w.near.Cluster+"~heavy", w.far.Cluster+"~heavy")
		wantParts(t, kubectl.Must(t, "auth", "can-i", "list", "configmaps"), "yes")
		if output, _ := kubectl.Run(t.Context(), "auth", "can-i", "list", "gauges"); !strings.HasPrefix(output.Stdout, "no") {
			t.Errorf("can-i list gauges: %s", output.Stdout)
		}
		wantRefusal(t, kubectl, "maximal permission policy", "get", "gauges", "-A")

		output, err := kubectlFor("workshop-stranger").Run(t.Context(), "get", "anvils", "-A")
		if err == nil || strings.Contains(output.Stderr, "unknown") {
			t.Errorf("got %v and:\n%s", err, output.Stderr)
		}
		wantParts(t, output.Stderr, "(Forbidden)", "needs the verb list on apiexports/content", "in the workspace root:workshop")
	})

	t.Run("on a mirror of their own", w.testReadersOfOwnMirror)

	t.Run("follows a claim that is withdrawn, and ends with the grant", func(t *testing.T) {
		watcher := stack.ListAndWatch(t, pat, workshopConfigMaps, "labelSelector=tier=gold")
		w.near.MustApply(t, w.binding("Rejected"))
		watcher.Expect(t, "DELETED "+w.near.Path+"/default/gold")
		w.near.MustApply(t, accessObject("ConfigMap", "default", "gold", "tier: gold", "secret: afterwards"))
		w.waitMirrored(t, w.near, accessConfigMaps)
		w.waitAsInKCP(t, pat, accessConfigMaps, 2)
		if changes := stack.WantCode(t, pat, workshopOwn+"changes?resources=configmaps", http.StatusOK).Body; strings.Contains(changes, "afterwards") {
			t.Errorf("the changes have a state from after the claim: %s", changes)
		}

		mustSucceed(t, w.provider.Delete(t.Context(), accessBindings, "", "workshop-pat"))
		watcher.Expect(t, "ERROR 410")
		if _, err := stack.List(t.Context(), pat, accessConfigMaps, metav1.ListOptions{}); !apierrors.IsForbidden(err) {
			t.Errorf("after the revocation: %v", err)
		}
	})
}

// testReadersOfOwnMirror runs a syncer and an apiserver that have only the provider's kubeconfig.
func (w *workshop) testReadersOfOwnMirror(t *testing.T) {
	token, err := w.provider.CreateServiceAccount(t.Context(), "default", "robot")
	mustSucceed(t, err)
	robot := accessRole("robot", "", []string{"{kind: ServiceAccount, namespace: default, name: robot}"},
		`{verbs: [list, watch], apiGroups: [apis.kcp.io], resources: [apiexports/content], resourceNames: [gauges]}`)
	w.provider.MustApply(t, robot+accessRole("workshop-syncer", "", accessUsers("workshop-syncer"), accessEnterRule, accessReadRule,
		`{verbs: [create], apiGroups: [authentication.k8s.io, authorization.k8s.io], resources: [tokenreviews, subjectaccessreviews]}`))
	kubeconfig := env.MustKubeconfig(t, stack.Scope(w.KCP.FrontProxy.User("workshop-syncer"), w.provider.Path))
	dsn, err := w.Postgres.NewDatabase(t.Context())
	mustSucceed(t, err)
	stack.NewSyncer(t, kubeconfig, dsn, "--api-export=root:workshop:anvils", "--api-export=root:workshop:gauges", "--resources=+configmaps")
	server := stack.NewAPIServer(t, stack.Options{KCP: w.KCP, DSN: dsn, Flags: []string{"--kcp-kubeconfig=" + kubeconfig}})

	quinn := server.User("workshop-quinn")
	for _, config := range []*rest.Config{quinn, stack.Exported(quinn, w.provider.Path, "anvils", "*")} {
		w.waitAsInKCP(t, config, accessResource("Anvil"), 3)
		w.waitAsInKCP(t, config, kcp.APIBindings, 3)
		w.waitAsInKCP(t, config, accessConfigMaps, w.claimedConfigMaps())
		if got := stack.Get(t, config, "/apis/access.example.com/v1/gauges"); got.Code == http.StatusOK {
			t.Errorf("a reader of one export got the objects of another: %s", got.Body)
		}
	}
	for query, want := range map[string][2]string{
		"counts?groupBy=resource&names=heavy,dial":                                          {"items.#.key", `["anvils.access.example.com"]`},
		"changes?types=Added&names=heavy,dial":                                              {"items.#.objectName", `["heavy","heavy","heavy"]`},
		"relations?resource=apibindings.apis.kcp.io&name=anvils&workspace=" + w.far.Cluster: {"items.#.from.name", `["heavy"]`},
	} {
		if got := stack.WantCode(t, quinn, workshopOwn+query, http.StatusOK).Body; gjson.Get(got, want[0]).Raw != want[1] {
			t.Errorf("%s: want %s in %s", query, want[1], got)
		}
	}
	wantParts(t, stack.WantCode(t, server.Token("token-alice"), workshopAnvils, http.StatusForbidden).Body, "alice needs the verb list on apiexports/content")
	scopes := stack.WantCode(t, quinn, workshopOwn+"scopes", http.StatusOK)
	if !slices.ContainsFunc(scopes.Warnings, func(warning string) bool { return strings.Contains(warning, "as tenants state them") }) {
		t.Errorf("the paths come with the warnings %q", scopes.Warnings)
	}

	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		objects, err := stack.Search(ctx, server.Token(token), workshopOwn+"objects", "resources=gauges,apibindings")
		if err != nil {
			return err
		}
		var names []string
		for _, object := range objects.Items {
			names = append(names, object.GetName())
		}
		return stack.SameNames([]string{"dial", "dial", "gauges", "gauges"}, names)
	})
	stack.WantCode(t, server.Token(token), workshopAnvils, http.StatusNotFound)
	watcher := stack.ListAndWatch(t, server.Token(token), "/apis/access.example.com/v1/gauges")
	mustSucceed(t, w.provider.Delete(t.Context(), accessBindings, "", "robot"))
	watcher.Expect(t, "ERROR 410")
}
