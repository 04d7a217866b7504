package access_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/simulated"
)

var sliceResource = kcp.FilteredSlices.WithVersion("v1alpha1")

const goldOnly = `{"matchLabels":{"tier":"gold"}}`

func slice(name, uid, exportPath, selector string) string {
	return fmt.Sprintf(`{"metadata":{"name":%q,"uid":%q},"spec":{"export":{"path":%q,"name":"shop"},"objectSelector":%s}}`, name, uid, exportPath, selector)
}

// newProvider has the export shop and its slice gold in root:a. Cluster c binds
// it, and b has widgets from another export.
func newProvider(t *testing.T) *fixture {
	f := newTenants(t)
	f.put(sliceResource, "a", slice("gold", "1", "", goldOnly))
	f.putExport("first", widgets)
	for cluster, exporter := range map[string]string{"c": "a", "b": "root"} {
		served := exported(widgets, exporter, "first")
		f.seeder(cluster).SetAPIs(cluster, served)
		content := f.seeder(cluster).Content(cluster, `{"metadata":{"name":"shop"}}`)
		content.Target = served.Export
		f.seeder(cluster).Apply(kcp.APIBindings.WithVersion("v1alpha1"), storage.Op{Content: content})
		f.putUnder("first", widgets.WithVersion("v1"), cluster,
			`{"metadata":{"namespace":"n","name":"ring","labels":{"tier":"gold"}}}`, `{"metadata":{"namespace":"n","name":"nail"}}`)
	}
	f.put(configMaps.WithVersion("v1"), "c", `{"metadata":{"namespace":"n","name":"claimed","labels":{"tier":"gold"}}}`)
	return f
}

// putExport mirrors the export shop of root:a, and returns its revision.
func (f *fixture) putExport(identity string, resources ...schema.GroupResource) int64 {
	var schemas []string
	for _, resource := range resources {
		schemas = append(schemas, strconv.Quote("today."+resource.String()))
	}
	return f.put(kcp.APIExports.WithVersion("v1alpha1"), "a", fmt.Sprintf(
		`{"metadata":{"name":"shop"},"spec":{"latestResourceSchemas":[%s]},"status":{"identityHash":%q}}`, strings.Join(schemas, ","), identity))
}

// exported is a resource that is bound from an export named shop.
func exported(resource schema.GroupResource, exporter, identity string) storage.API {
	served := bound(resource, exporter, "shop")
	served.Identity = identity
	return served
}

// putUnder mirrors objects from the stream of an export's identity.
func (f *fixture) putUnder(identity string, resource schema.GroupVersionResource, cluster string, objects ...string) {
	seeder := *f.seeder(cluster)
	seeder.Identity = identity
	seeder.Put(resource, cluster, objects...)
}

func through(workspace, slice, scope, verb string) access.Request {
	return access.Request{
		User: member("pat"), Mount: access.MountFiltered, ViewWorkspace: workspace, ViewName: slice, Scope: scope, Resource: widgets, Verb: verb,
	}
}

// rows lists a resource through a view.
func (f *fixture) rows(view access.View, resource schema.GroupVersionResource) (names []string) {
	f.t.Helper()
	permit, err := view.Restrict(f.t.Context(), read("list", resource.GroupResource()))
	wantCode(f.t, err, http.StatusOK)
	rows, allowed := permit.Of(resource.GroupResource())
	if !allowed {
		return nil
	}
	_, err = f.store.List(f.t.Context(), storage.Query{Sources: []storage.Source{{Resource: resource, Filter: rows.Filter}}}, func(o *storage.Object) error {
		names = append(names, o.Cluster+"/"+o.Name)
		return nil
	})
	wantCode(f.t, err, http.StatusOK)
	return names
}

func TestTheFilteredViewHoldsMatchingObjectsBindingsAndTheSlice(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.put(sliceResource, "a", slice("all", "2", "root:a", `{}`))
		f.root.allow("pat a list filteredapiexportendpointslices/content /gold", "pat a list filteredapiexportendpointslices/content /all")
		f.start()
		view := enter(t, f.policy, through("root:a", "gold", "*", "list"))
		wantSame(t, f.rows(view, widgets.WithVersion("v1")), "c/ring")
		wantSame(t, f.rows(view, kcp.APIBindings.WithVersion("v1alpha1")), "c/shop")
		wantSame(t, f.rows(view, sliceResource), "a/gold")
		wantSame(t, f.rows(view, configMaps.WithVersion("v1")))
		wantSame(t, f.rows(enter(t, f.policy, through("a", "all", "*", "list")), widgets.WithVersion("v1")), "c/nail", "c/ring")

		visible, err := view.Visible(t.Context())
		wantCode(t, err, http.StatusOK)
		wantSame(t, visible.Clusters, "a", "c")
		if !visible.Serves("c", exported(widgets, "a", "first")) || visible.Serves("c", exported(widgets, "root", "first")) || visible.Serves("c", api(configMaps, true)) {
			t.Error("discovery is not just the export's")
		}
		_, err = f.policy.Enter(t.Context(), through("root:a", "gold", "root:a:b", "list"))
		wantCode(t, err, http.StatusNotFound)
		_, err = f.policy.Enter(t.Context(), through("root:a", "gold", "*", "watch"))
		wantCode(t, err, http.StatusForbidden)
	})
}

func TestTheProviderOfSlicesSeesItsOwnAndThoseThatMatch(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.putExport("first", kcp.FilteredSlices)
		f.seeder("c").SetAPIs("c", exported(kcp.FilteredSlices, "a", "first"))
		f.putUnder("first", sliceResource, "c", `{"metadata":{"name":"theirs","labels":{"tier":"gold"}}}`, `{"metadata":{"name":"plain"}}`)
		f.root.allowAll = true
		f.start()
		wantSame(t, f.rows(enter(t, f.policy, through("root:a", "gold", "*", "list")), sliceResource), "a/gold", "c/theirs")
	})
}

func TestARefusalSaysNothingOfTheSliceOrItsExport(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.put(sliceResource, "c", slice("foreign", "2", "root:a", `{}`), slice("dangling", "3", "root:gone", `{}`))
		f.beta.allowAll = true
		f.start()
		// A refusal names the workspace as the caller or their slice spelled it.
		refusal := func(workspace, slice string) string {
			_, err := f.policy.Enter(t.Context(), through(workspace, slice, "*", "list"))
			wantCode(t, err, http.StatusForbidden)
			return strings.ReplaceAll(err.Error(), "root:gone", "root:a")
		}
		if diff := cmp.Diff(refusal("root:gone", "gold"), refusal("root:a", "gold")); diff != "" {
			t.Errorf("the slice's workspace (-missing +hidden):\n%s", diff)
		}
		if diff := cmp.Diff(refusal("root:c", "dangling"), refusal("root:c", "foreign")); diff != "" {
			t.Errorf("the export's workspace (-missing +hidden):\n%s", diff)
		}

		f.root.allow("pat a list apiexports/content /shop")
		eventually(t, func() error {
			_, err := f.policy.Enter(t.Context(), through("root:c", "foreign", "*", "list"))
			return err
		})
	})
}

func TestASliceThatCannotBeReadHasNoView(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.put(sliceResource, "a",
			slice("operator", "2", "", `{"matchExpressions":[{"key":"a","operator":"Near"}]}`), slice("text", "3", "", `"tier=gold"`),
			`{"metadata":{"name":"nameless"},"spec":{}}`)
		f.root.allowAll = true
		f.start()
		for name, want := range map[string]int{
			"operator": http.StatusUnprocessableEntity, "text": http.StatusUnprocessableEntity,
			"nameless": http.StatusUnprocessableEntity, "missing": http.StatusNotFound,
		} {
			_, err := f.policy.Enter(t.Context(), through("root:a", name, "*", "list"))
			wantCode(t, err, want)
		}
	})
}

func TestASliceThatIsMadeAgainEndsItsWatchesForGood(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		before := f.put(configMaps.WithVersion("v1"), "a", `{"metadata":{"name":"mark"}}`)
		f.root.allowAll = true
		f.start()
		watch := func() *access.Permit {
			permit, err := enter(t, f.policy, through("root:a", "gold", "*", "watch")).Restrict(t.Context(), read("watch", widgets))
			wantCode(t, err, http.StatusOK)
			return permit
		}
		open := watch()
		wantCode(t, open.BeginWatch(t.Context(), before), http.StatusOK)
		after := f.put(sliceResource, "a", slice("gold", "2", "", `{}`))
		wantLapse(t, open)
		eventually(t, func() error {
			_, err := f.policy.Enter(t.Context(), through("root:a", "gold", "*", "watch"))
			return err
		})
		wantCode(t, watch().BeginWatch(t.Context(), before), http.StatusGone)
		wantCode(t, watch().BeginWatch(t.Context(), after), http.StatusOK)
	})
}

func TestTheViewHasOnlyTheExportsCurrentResourcesUnderItsCurrentIdentity(t *testing.T) {
	for name, c := range map[string]struct {
		identity  string
		resources []schema.GroupResource
		want      []string
	}{
		"the resource is dropped":              {"first", nil, nil},
		"an empty export takes the name":       {"second", nil, nil},
		"one with the resource takes the name": {"second", []schema.GroupResource{widgets}, []string{"b/new"}},
	} {
		t.Run(name, func(t *testing.T) {
			simulated.Run(t, func(t *testing.T) {
				f := newProvider(t)
				f.root.allowAll = true
				f.start()
				open, err := enter(t, f.policy, through("root:a", "gold", "*", "watch")).Restrict(t.Context(), read("watch", widgets))
				wantCode(t, err, http.StatusOK)
				f.putExport(c.identity, c.resources...)
				wantLapse(t, open)

				f.seeder("b").SetAPIs("b", exported(widgets, "a", "second"))
				f.putUnder("second", widgets.WithVersion("v1"), "b", `{"metadata":{"namespace":"n","name":"new","labels":{"tier":"gold"}}}`)
				view := enter(t, f.policy, through("root:a", "gold", "*", "list"))
				wantSame(t, f.rows(view, widgets.WithVersion("v1")), c.want...)
				visible, err := view.Visible(t.Context())
				wantCode(t, err, http.StatusOK)
				if visible.Serves("c", exported(widgets, "a", "first")) {
					t.Error("discovery still has the old resource")
				}
			})
		})
	}
}

func TestASliceWhoseExportHasGoneHasNoView(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.root.allowAll = true
		f.seeder("a").Delete(kcp.APIExports.WithVersion("v1alpha1"), "a", "", "shop")
		f.start()
		_, err := f.policy.Enter(t.Context(), through("root:a", "gold", "*", "list"))
		wantCode(t, err, http.StatusNotFound)
	})
}

func TestAWatchCannotResumeFromBeforeTheExportsIdentity(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.root.allowAll = true
		replaced := f.putExport("second", widgets)
		f.start()
		permit, err := enter(t, f.policy, through("root:a", "gold", "*", "watch")).Restrict(t.Context(), read("watch", widgets))
		wantCode(t, err, http.StatusOK)
		wantCode(t, permit.BeginWatch(t.Context(), replaced-1), http.StatusGone)
		wantCode(t, permit.BeginWatch(t.Context(), replaced), http.StatusOK)
	})
}

func TestTheViewWithholdsAResourceWithVirtualStorage(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvider(t)
		f.seeder("c").SetAPIs("c", virtual(exported(widgets, "a", "first")))
		f.root.allowAll = true
		f.start()
		_, err := enter(t, f.policy, through("root:a", "gold", "*", "list")).Restrict(t.Context(), read("list", widgets))
		wantCode(t, err, http.StatusForbidden)
	})
}
