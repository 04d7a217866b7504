package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// accessExport is an export named tools that claims ConfigMaps. Its identity is
// the same in every workspace.
func accessExport(kinds ...string) string {
	var manifest string
	var schemas []string
	for _, kind := range kinds {
		manifest += accessSchema(kind)
		schemas = append(schemas, "v1."+accessResource(kind).GroupResource().String())
	}
	return manifest + fmt.Sprintf(`---
{apiVersion: v1, kind: Secret, metadata: {name: identity}, stringData: {key: one key for two exports}}
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata: {name: tools}
spec:
  identity: {secretRef: {namespace: default, name: identity}}
  latestResourceSchemas: [%s]
  permissionClaims: [{resource: configmaps, all: true}]
`, strings.Join(schemas, ", "))
}

// accessSlice is a slice named gold of the export tools, and a user's right to its content.
func accessSlice(exportPath, user string) string {
	return fmt.Sprintf(`---
apiVersion: filteredvw.kcp.io/v1alpha1
kind: FilteredAPIExportEndpointSlice
metadata: {name: gold}
spec: {export: {path: %q, name: tools}, objectSelector: {matchLabels: {tier: gold}}}
`, exportPath) + accessContent("filteredvw.kcp.io", sample.Slices.Resource, "gold", user)
}

func accessContent(group, resource, name, user string) string {
	return accessRole(user, "", accessUsers(user), accessEnterRule,
		fmt.Sprintf(`{verbs: [get, list, watch], apiGroups: [%s], resources: [%s/content], resourceNames: [%s]}`, group, resource, name))
}

// accessWaitForDiscovery waits until discovery has just these resources, beside kcpedia's own.
func accessWaitForDiscovery(t *testing.T, config *rest.Config, want ...string) {
	t.Helper()
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		t.Fatal(err)
	}
	env.Eventually(t, stack.Timeout, func(context.Context) error {
		lists, err := client.ServerPreferredResources()
		if err != nil {
			return err
		}
		var got []string
		for _, list := range lists {
			for _, resource := range list.APIResources {
				if !strings.HasPrefix(list.GroupVersion, "kcpedia.io/") {
					got = append(got, resource.Name)
				}
			}
		}
		return stack.SameNames(want, got)
	})
}

func TestAccessServesAProvidersFilteredView(t *testing.T) {
	t.Parallel()
	f := shared(t)
	hammers, saws, all := accessResource("Hammer"), accessResource("Saw"), metav1.ListOptions{}
	provider := f.newWorkspace(t, "access-tools", kcp.RootShard, sample.SlicesExport)
	near, far := f.newWorkspace(t, "access-tools:near", kcp.RootShard), f.newWorkspace(t, "access-tools:far", kcp.BetaShard)
	rival := f.newWorkspace(t, "access-tools:rival", kcp.BetaShard)
	if err := sample.InstallSliceCRD(t.Context(), rival); err != nil {
		t.Fatal(err)
	}
	provider.MustApply(t, accessExport("Hammer")+accessSlice(provider.Path, "access-pat"))
	rival.MustApply(t, accessExport("Hammer")+accessSlice(provider.Path, "access-rex"))
	for workspace, exporter := range map[*kcp.Workspace]*kcp.Workspace{near: provider, far: provider, rival: rival} {
		workspace.MustBind(t, exporter.Path, "tools")
		workspace.MustApply(t, accessObject("Hammer", "default", "gold", "tier: gold")+accessObject("Hammer", "default", "plain")+
			accessObject("ConfigMap", "default", "claimed", "tier: gold"))
	}
	for _, workspace := range []*kcp.Workspace{near, far, rival} {
		f.waitMirrored(t, workspace, hammers, sample.Slices)
	}
	gold := []string{near.Path + "/default/gold", far.Path + "/default/gold"}
	pat := stack.Filtered(f.KCP.FrontProxy.User("access-pat"), provider.Path, "gold", "*")

	t.Run("holds matching objects, all bindings and the slice", func(t *testing.T) {
		for _, config := range []*rest.Config{pat, stack.Filtered(f.Server.Admin(), provider.Cluster, "gold", "*")} {
			stack.WaitForNames(t, config, hammers, all, gold...)
			stack.WaitForNames(t, config, kcp.APIBindings, all, near.Path+"/tools", far.Path+"/tools")
			stack.WaitForNames(t, config, sample.Slices, all, provider.Path+"/gold")
			accessWaitForDiscovery(t, config, "hammers", "apibindings", "configmaps", sample.Slices.Resource)
			// No consumer has accepted the claim.
			stack.WaitForNames(t, config, accessConfigMaps, all)
			stack.WantCode(t, config, "/apis/access.example.com/v1/namespaces/default/hammers/"+near.Path+"~plain", http.StatusNotFound)
			objects := schema.GroupVersionResource{Group: "kcpedia.io", Version: "v1alpha1", Resource: "objects"}
			stack.WaitForNames(t, config, objects, all, slices.Concat(gold, []string{near.Path + "/tools", far.Path + "/tools", provider.Path + "/gold"})...)
		}
		own, err := stack.Client(t, pat).Resource(sample.Slices).Get(t.Context(), "gold", metav1.GetOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if tier, _, _ := unstructured.NestedString(own.Object, "spec", "objectSelector", "matchLabels", "tier"); tier != "gold" {
			t.Errorf("the slice is %v", own)
		}
		within := func(scope string) *rest.Config {
			return stack.Filtered(f.Server.User("access-pat"), provider.Path, "gold", scope)
		}
		stack.WaitForNames(t, within(far.Path), hammers, all, gold[1])
		stack.WantCode(t, within(far.Path), "/apis/access.example.com/v1/namespaces/default/hammers/plain", http.StatusNotFound)
		stack.WantCode(t, within(rival.Path), "/apis", http.StatusNotFound)
	})

	t.Run("needs the export's consent for a slice elsewhere", func(t *testing.T) {
		const path = "/apis/access.example.com/v1/hammers"
		stack.WantCode(t, stack.Filtered(f.Server.User("access-rex"), provider.Path, "gold", "*"), path, http.StatusForbidden)
		rex := stack.Filtered(f.KCP.FrontProxy.User("access-rex"), rival.Path, "gold", "*")
		// Claiming the provider's path does not make the export the rival's own.
		accessAnnotate(t, rival, "kcp.io/path", provider.Path)
		f.waitMirrored(t, rival, kcp.LogicalClusters)
		refusal := stack.WantCode(t, rex, path, http.StatusForbidden)
		accessAnnotate(t, rival, "kcp.io/path", rival.Path)
		if !strings.Contains(refusal.Body, "apiexports/content") {
			t.Errorf("the refusal does not name what is missing: %s", refusal.Body)
		}
		provider.MustApply(t, accessContent("apis.kcp.io", "apiexports", "tools", "access-rex"))
		stack.WaitForNames(t, rex, hammers, all, gold...)
		stack.WaitForNames(t, rex, sample.Slices, all, rival.Path+"/gold")
	})

	t.Run("follows labels", func(t *testing.T) {
		watcher := stack.ListAndWatch(t, pat, "/apis/access.example.com/v1/hammers", accessOursQuery)
		rival.MustApply(t, accessObject("Hammer", "default", "plain", "tier: gold"))
		far.MustApply(t, accessObject("Hammer", "default", "plain", "tier: gold"))
		watcher.Expect(t, "ADDED "+far.Path+"/default/plain")
		far.MustApply(t, accessObject("Hammer", "default", "plain", "tier: silver"))
		watcher.Expect(t, "DELETED "+far.Path+"/default/plain")
	})

	t.Run("follows the export", func(t *testing.T) {
		provider.MustApply(t, accessExport("Hammer", "Saw"))
		far.MustApply(t, accessObject("Saw", "default", "gold", "tier: gold")+accessObject("Saw", "default", "plain"))
		stack.WaitForNames(t, pat, saws, all, gold[1])
		accessWaitForDiscovery(t, pat, "hammers", "saws", "apibindings", "configmaps", sample.Slices.Resource)
	})

	t.Run("ends with the slice", func(t *testing.T) {
		watcher := stack.ListAndWatch(t, pat, "/apis/access.example.com/v1/hammers", accessOursQuery)
		if err := provider.Delete(t.Context(), sample.Slices, "", "gold"); err != nil {
			t.Fatal(err)
		}
		watcher.Expect(t, "ERROR 410")
		stack.WantCode(t, pat, "/apis/access.example.com/v1/hammers", http.StatusNotFound)
	})
}
