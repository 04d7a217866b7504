package kubeapiserver_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

func TestLegacyAndAggregatedDiscoveryDescribeTheView(t *testing.T) {
	view := newView(t)
	addOwnResources(t, view)
	newer := view.custom("w2", widgets, "Gizmo", widgetOpenAPI)
	newer.Versions, newer.Namespaced = []string{"v1beta1", "v1", "v2"}, false
	view.custom("b", kcp.APIBindings.WithVersion("v1alpha1"), "APIBinding", widgetOpenAPI).Origin = storage.OriginSystem
	view.custom("a", schema.GroupVersionResource{Group: "a.io", Version: "v1", Resource: "as"}, "A", widgetOpenAPI)
	view.apis.GroupVersions = []schema.GroupVersion{{Group: "apis.kcp.io", Version: "v1alpha2"}, widgets.GroupVersion()}
	f := serve(t, view)

	want := []string{
		"prefer v1",
		"v1 configmaps configmap ConfigMap true [get list watch] [cm] []",
		"prefer apis.kcp.io/v1alpha1",
		"apis.kcp.io/v1alpha1 apibindings apibinding APIBinding true [get list watch] [] []",
		"apis.kcp.io/v1alpha2 is empty",
		"prefer a.io/v1",
		"a.io/v1 as a A true [get list watch] [] []",
		"prefer example.io/v2",
		"example.io/v2 widgets gizmo Gizmo false [get list watch] [] []",
		"example.io/v1 widgets widget Widget true [get list watch] [wd] [toys]",
		"example.io/v1beta1 widgets gizmo Gizmo false [get list watch] [] []",
		"prefer kcpedia.io/v1alpha1",
		"kcpedia.io/v1alpha1 counts count Count false [list] [] []",
		"kcpedia.io/v1alpha1 objects object Object true [get list watch] [] []",
	}
	for _, legacy := range []bool{false, true} {
		client := discovery.NewDiscoveryClientForConfigOrDie(f.config)
		client.UseLegacyDiscovery = legacy
		groups, resources, _, err := client.GroupsAndMaybeResources()
		if err != nil || legacy != (resources == nil) {
			t.Fatalf("legacy=%t: got %v, %v", legacy, resources, err)
		}
		var got []string
		for _, group := range groups.Groups {
			got = append(got, "prefer "+group.PreferredVersion.GroupVersion)
			for _, v := range group.Versions {
				list := resources[schema.GroupVersion{Group: group.Name, Version: v.Version}]
				if legacy {
					list = must(client.ServerResourcesForGroupVersion(v.GroupVersion))(t)
				}
				if len(list.APIResources) == 0 {
					got = append(got, v.GroupVersion+" is empty")
				}
				for _, r := range list.APIResources {
					got = append(got, fmt.Sprintf("%s %s %s %s %t %v %v %v", v.GroupVersion, r.Name, r.SingularName, r.Kind, r.Namespaced, []string(r.Verbs), r.ShortNames, r.Categories))
				}
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("legacy=%t:\n%s", legacy, diff)
		}
	}
}

func TestETagsHoldUntilTheViewChanges(t *testing.T) {
	for path, accept := range map[string]string{
		"/apis": discovery.AcceptV2, "/apis/example.io/v1": "", "/openapi/v2": "", "/openapi/v3": "", "/openapi/v3/apis/example.io/v1": "",
	} {
		view := newView(t)
		f := serve(t, view)
		etag := f.do(t, http.MethodGet, path, "Accept", accept).header.Get("ETag")
		again := func() int { return f.do(t, http.MethodGet, path, "Accept", accept, "If-None-Match", etag).code }
		if code := again(); code != http.StatusNotModified {
			t.Errorf("%s unchanged: got %d", path, code)
		}
		view.custom("g", widgets.GroupVersion().WithResource("gadgets"), "Gadget", widgetOpenAPI)
		if code := again(); code != http.StatusOK {
			t.Errorf("%s changed: got %d", path, code)
		}
	}
}
