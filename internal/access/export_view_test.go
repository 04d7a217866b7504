package access_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/simulated"
)

var (
	gadgets          = schema.GroupResource{Group: "example.io", Resource: "gadgets"}
	bindingsResource = kcp.APIBindings.WithVersion("v1alpha1")
)

const claimOnConfigMaps = `{"resource":"configmaps","verbs":["get","list","watch"]}`

func ofExport(caller, workspace, export, scope string) access.Request {
	return access.Request{
		User: member(caller), Mount: access.MountExport, ViewWorkspace: workspace, ViewName: export, Scope: scope, Resource: widgets, Verb: "list",
	}
}

// putClaimingExport mirrors an export of root:a as a kcp with v1alpha2 has it. Its identity
// is "first" for shop, and otherwise its name. It returns the label of each claim, as JSON.
func (f *fixture) putClaimingExport(name string, resource schema.GroupResource, claims ...string) (labels []string) {
	body := fmt.Sprintf(`{"metadata":{"name":%q},"spec":{"resources":[{"group":%q,"name":%q}],"permissionClaims":[%s]},"status":{"identityHash":%q}}`,
		name, resource.Group, resource.Resource, strings.Join(claims, ","), strings.Replace(name, "shop", "first", 1))
	f.put(kcp.APIExports.WithVersion("v1alpha2"), "a", body)
	for _, claim := range kcp.ExportedClaims([]byte(body), "v1alpha2") {
		labels = append(labels, fmt.Sprintf("%q:%q", kcp.ClaimLabel("a", name), claim.LabelValue))
	}
	return labels
}

// putBinding mirrors a binding to an export of root:a, with its answers to the claims.
func (f *fixture) putBinding(cluster, export string, answers ...string) {
	for _, version := range []string{"v1alpha1", "v1alpha2"} {
		content := f.seeder(cluster).Content(cluster, fmt.Sprintf(`{"metadata":{"name":%q},"spec":{"permissionClaims":[%s]}}`, export, strings.Join(answers, ",")))
		content.Target = storage.ExportRef{Workspace: "a", Name: export}
		f.seeder(cluster).Apply(kcp.APIBindings.WithVersion(version), storage.Op{Content: content})
	}
}

func labelled(name string, labels ...string) string {
	return fmt.Sprintf(`{"metadata":{"namespace":"n","name":%q,"labels":{%s}}}`, name, strings.Join(labels, ","))
}

func TestAnExportsViewNeedsOnlyItsContentAndEndsWithThat(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.root.allow("pat a list apiexports/content /shop")
		f.start()
		view := enter(t, f.policy, ofExport("pat", "root:a", "shop", "*"))
		wantSame(t, f.rows(view, widgets.WithVersion("v1")), "c/nail", "c/ring")
		wantSame(t, f.rows(view, bindingsResource), "c/shop")
		wantSame(t, f.rows(view, sliceResource))
		wantSame(t, f.rows(view, configMaps.WithVersion("v1")))
		wantSame(t, f.rows(view, kcp.APIExports.WithVersion("v1alpha1")))

		_, err := f.policy.Enter(t.Context(), ofExport("quinn", "root:a", "shop", "*"))
		wantCode(t, err, http.StatusForbidden)
		if want := "needs the verb list on apiexports/content"; !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "root:a") {
			t.Errorf("the refusal does not name the grant and its workspace: %v", err)
		}
		_, err = f.policy.Enter(t.Context(), ofExport("pat", "root:a", "shop", "root:a:b"))
		wantCode(t, err, http.StatusNotFound)

		permit, err := view.Restrict(t.Context(), read("list", widgets))
		wantCode(t, err, http.StatusOK)
		f.root.refuse("pat a list apiexports/content /shop")
		f.root.announce("a")
		wantLapse(t, permit)
	})
}

func TestBothViewsHaveWhatKCPHasLabelledAsClaimed(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		label := f.putClaimingExport("shop", widgets, claimOnConfigMaps)[0]
		others := f.putClaimingExport("other", gadgets, claimOnConfigMaps)[0]
		outdated := fmt.Sprintf(`%q:"another-claim"`, kcp.ClaimLabel("a", "shop"))
		f.put(configMaps.WithVersion("v1"), "c",
			labelled("gold", label, `"tier":"gold"`), labelled("plain", label), labelled("theirs", others), labelled("outdated", outdated))
		f.shardOf["k8s:eu"] = "root"
		f.put(configMaps.WithVersion("v1"), "k8s:eu", labelled("copy", label, `"tier":"gold"`))
		f.root.allowAll = true
		f.start()
		view := enter(t, f.policy, ofExport("pat", "root:a", "shop", "*"))
		wantSame(t, f.rows(view, configMaps.WithVersion("v1")), "c/gold", "c/plain")
		wantSame(t, f.rows(enter(t, f.policy, through("root:a", "gold", "*", "list")), configMaps.WithVersion("v1")), "c/gold")

		open, err := view.Restrict(t.Context(), read("watch", configMaps))
		wantCode(t, err, http.StatusOK)
		f.putClaimingExport("shop", widgets)
		wantLapse(t, open)
	})
}

func TestAClaimsVerbsCountInOneWorkspaceAndForAGet(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.putClaimingExport("shop", widgets, claimOnConfigMaps)
		f.putBinding("c", "shop", `{"resource":"configmaps","verbs":["list","watch"],"state":"Accepted"}`)
		f.putBinding("b", "shop", `{"resource":"configmaps","verbs":["get","list"],"state":"Rejected"}`)
		f.putBinding("root", "shop", `{"resource":"configmaps","verbs":["get"],"state":"Accepted"}`)
		f.root.allowAll = true
		f.start()
		restrict := func(scope, verb string, want int) *access.Permit {
			t.Helper()
			permit, err := enter(t, f.policy, ofExport("pat", "a", "shop", scope)).Restrict(t.Context(), read(verb, configMaps))
			wantCode(t, err, want)
			return permit
		}
		restrict("c", "get", http.StatusForbidden)
		restrict("b", "list", http.StatusForbidden)
		restrict("root", "list", http.StatusForbidden)
		wantSame(t, restrict("*", "get", http.StatusOK).Rows[configMaps].Filter.Workspaces[0].Clusters, "root")

		open := restrict("c", "watch", http.StatusOK)
		f.putBinding("c", "shop", `{"resource":"configmaps","verbs":["list"],"state":"Accepted"}`)
		wantLapse(t, open)
	})
}

func TestAClaimOnAnotherExportHoldsToItsIdentityAndItsPolicy(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		label := f.putClaimingExport("shop", widgets, `{"group":"example.io","resource":"gadgets","identityHash":"real","verbs":["*"]}`)[0]
		f.put(kcp.APIExports.WithVersion("v1alpha2"), "b", `{"metadata":{"name":"shop"},"status":{"identityHash":"real"},
			"spec":{"resources":[{"group":"example.io","name":"gadgets"}],"maximalPermissionPolicy":{"local":{}}}}`)
		for cluster, identity := range map[string]string{"c": "real", "root": "namesake"} {
			f.seeder(cluster).SetAPIs(cluster, exported(gadgets, "b", identity))
			f.putUnder(identity, gadgets.WithVersion("v1"), cluster, labelled("dial", label))
		}
		f.root.allow("pat a list apiexports/content /shop", "quinn a list apiexports/content /shop", "apis.kcp.io:binding:pat b list gadgets")
		f.start()
		wantSame(t, f.rows(enter(t, f.policy, ofExport("pat", "a", "shop", "*")), gadgets.WithVersion("v1")), "c/dial")
		_, err := enter(t, f.policy, ofExport("quinn", "a", "shop", "*")).Restrict(t.Context(), read("list", gadgets))
		wantCode(t, err, http.StatusForbidden)
	})
}

func TestAWatchOfAllKindsEndsWhenTheExportGainsOne(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.root.allowAll = true
		f.start()
		permit, err := enter(t, f.policy, ofExport("pat", "a", "shop", "*")).Restrict(t.Context(), access.Read{
			Verb: "watch", Resources: []schema.GroupResource{widgets}, Mixed: true,
		})
		wantCode(t, err, http.StatusOK)
		f.putExport("first", widgets, gadgets)
		wantLapse(t, permit)
	})
}

func (f *fixture) findViews(caller string, mount access.Mount) (spelled []string) {
	f.t.Helper()
	found, _, err := f.policy.FindViews(f.t.Context(), member(caller), mount)
	wantCode(f.t, err, http.StatusOK)
	for _, view := range found {
		spelled = append(spelled, strings.TrimSpace(view.Workspace+":"+view.Name+" "+view.Export))
	}
	return spelled
}

func TestAProviderFindsTheirOwnViews(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.putClaimingExport("other", gadgets)
		f.bind("a", "", "cluster-admin", "User:pat")
		f.root.allow("pat a list apiexports/content /shop", "pat a list filteredapiexportendpointslices/content /gold")
		f.start()
		wantSame(t, f.findViews("pat", access.MountExport), "root:a:shop")
		wantSame(t, f.findViews("pat", access.MountFiltered), "root:a:gold root:a:shop")
		f.root.reviews()
		wantSame(t, f.findViews("quinn", access.MountExport))
		wantSame(t, f.root.reviews())
	})
}
