package sample

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
)

func TestSeedCreatesWhatThePackageCommentSays(t *testing.T) {
	k := kcp.New(t, kcp.Options{})
	if err := Seed(t.Context(), k.Fleet); err != nil {
		t.Fatal(err)
	}
	expect := func(resource schema.GroupVersionResource, keep func(kcp.Object) bool, want ...string) {
		t.Helper()
		objects, err := k.ListAll(t.Context(), resource)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, o := range objects {
			if keep(o) {
				got = append(got, strings.Join([]string{o.Workspace.Shard, o.Workspace.Path, o.GetName()}, " "))
			}
		}
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", resource.Resource, diff)
		}
	}
	all := func(kcp.Object) bool { return true }
	owned := func(o kcp.Object) bool { return len(o.GetOwnerReferences()) > 0 }

	expect(Widgets, all,
		"beta root:acme:payments checkout", "beta root:acme:payments ledger", "beta root:acme:shop:staging storefront",
		"beta root:globex:shop catalog", "beta root:globex:shop storefront",
		"root root:acme:shop cart", "root root:acme:shop storefront",
		"root root:globex:research prototype", "root root:globex:research retired")
	expect(Routes, all, "beta root:acme:payments checkout", "beta root:globex:shop storefront", "root root:acme:shop cart")
	expect(Slices, all, "beta root:globex:shop lab-widgets",
		"root root:providers all-routes", "root root:providers old-gadgets", "root root:providers shop-widgets")
	expect(Widgets, owned, "root root:acme:shop cart")
	expect(Routes, owned, "root root:acme:shop cart")
	expect(Widgets, func(o kcp.Object) bool { return o.GetDeletionTimestamp() != nil }, "root root:globex:research retired")
	expect(kcp.APIBindings, func(o kcp.Object) bool {
		phase, _, _ := unstructured.NestedString(o.Object, "status", "phase")
		return phase != "Bound"
	}, "root root:globex:research "+missingExport)
	expect(kcp.APIBindings, func(o kcp.Object) bool {
		asked, _, _ := unstructured.NestedSlice(o.Object, "status", "exportPermissionClaims")
		answered, _, _ := unstructured.NestedSlice(o.Object, "spec", "permissionClaims")
		return len(asked) > len(answered)
	}, "beta root:acme:payments "+RoutesExport)

	for path, allowed := range map[string]bool{"root:acme:shop": true, "root:acme:payments": true, "root:globex:shop": false} {
		_, err := env.Get(t.Context(), k.FrontProxy.User("alice"), "/clusters/"+path+"/apis/example.io/v1alpha1/widgets")
		if (err == nil) != allowed {
			t.Errorf("alice in %s: allowed is %t, but the error is %v", path, allowed, err)
		}
	}

	w := k.MustCreateWorkspace(t, "root:own-crd", kcp.BetaShard)
	if err := InstallSliceCRD(t.Context(), w); err != nil {
		t.Fatal(err)
	}
	w.MustApply(t, "apiVersion: filteredvw.kcp.io/v1alpha1\nkind: FilteredAPIExportEndpointSlice\nmetadata: {name: own}\nspec: {export: {name: e}}")
}
