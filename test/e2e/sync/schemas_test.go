package sync_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/sample"
)

var crds = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

// gizmos is a resource with two versions, in a group that is one test's own.
type gizmos struct{ schema.GroupResource }

func newGizmos(group string) gizmos {
	return gizmos{schema.GroupResource{Group: group + ".example.io", Resource: "gizmos"}}
}

func (g gizmos) versions() []schema.GroupVersionResource {
	return []schema.GroupVersionResource{g.WithVersion("v1alpha1"), g.WithVersion("v1alpha2")}
}

// spec returns the first schema or the second. The second has a list and a
// column in v1alpha2 only, a default, the other storage version and a short name.
func (g gizmos) spec(second, crd bool) string {
	version := func(name string, storage bool, properties, columns string) string {
		openAPI := `{type: object, properties: {spec: {type: object, properties: {size: {type: integer}` + properties + `}}}}`
		if crd {
			openAPI = "{openAPIV3Schema: " + openAPI + "}"
		}
		return fmt.Sprintf(`{name: %s, served: true, storage: %t, schema: %s, additionalPrinterColumns: [%s]}`, name, storage, openAPI, columns)
	}
	versions, shortNames := version("v1alpha1", true, "", "")+", "+version("v1alpha2", false, "", ""), ""
	if second {
		const mode = ", mode: {type: string, default: auto}"
		shortNames = "gz"
		versions = version("v1alpha1", false, mode, "") + ", " +
			version("v1alpha2", true, mode+", ports: {type: array, items: {type: integer}}", "{name: Ports, type: string, jsonPath: .spec.ports}")
	}
	return fmt.Sprintf(`{group: %s, scope: Namespaced, names: {kind: Gizmo, listKind: GizmoList, plural: gizmos, singular: gizmo, shortNames: [%s]}, versions: [%s]}`,
		g.Group, shortNames, versions)
}

func (g gizmos) export(t *testing.T, provider *kcp.Workspace, second bool) {
	t.Helper()
	name := fmt.Sprintf("second-%t.%s", second, g)
	provider.MustApply(t, fmt.Sprintf(`
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata: {name: %[1]s}
spec: %[2]s
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata: {name: gizmos}
spec: {latestResourceSchemas: [%[1]s]}
`, name, strings.Replace(g.spec(second, false), "{group:", "{conversion: {strategy: None}, group:", 1)))
}

func (g gizmos) crd(second bool) string {
	return fmt.Sprintf("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: %s}\nspec: %s", g, g.spec(second, true))
}

func (g gizmos) put(t *testing.T, w *kcp.Workspace, version, name, spec string) {
	t.Helper()
	w.MustApply(t, fmt.Sprintf("apiVersion: %s/%s\nkind: Gizmo\nmetadata: {name: %s}\nspec: {%s}", g.Group, version, name, spec))
}

// awaitDefault waits until kcp itself serves the second schema in a workspace.
func (g gizmos) awaitDefault(t *testing.T, w *kcp.Workspace) {
	t.Helper()
	env.Eventually(t, timeout, func(ctx context.Context) error {
		items, err := w.List(ctx, g.WithVersion("v1alpha1"))
		if err == nil && !strings.Contains(fmt.Sprint(items), "mode:auto") {
			err = fmt.Errorf("%s does not serve the default yet", w.Path)
		}
		return err
	})
}

func TestSchemaRoll(t *testing.T) {
	t.Parallel()
	for _, stuck := range []bool{false, true} {
		t.Run(fmt.Sprint("stuck ", stuck), func(t *testing.T) {
			t.Parallel()
			k, provider, g := realKCP(t), newTree(t), newGizmos(fmt.Sprint("roll-", stuck))
			g.export(t, provider, false)
			var consumers []*kcp.Workspace
			for i, shard := range []string{kcp.RootShard, kcp.BetaShard, kcp.BetaShard} {
				w := k.MustCreateWorkspace(t, fmt.Sprintf("%s:consumer-%d", provider.Path, i), shard)
				w.MustBind(t, provider.Path, "gizmos")
				g.put(t, w, "v1alpha1", "old", "size: 1")
				consumers = append(consumers, w)
			}
			rolled, last := consumers, consumers[2]
			if stuck {
				// The second schema's short name is taken in this workspace.
				rolled = consumers[:2]
				last.MustApply(t, strings.NewReplacer("gizmo", "blocker", "Gizmo", "Blocker").Replace(g.crd(true)))
			}
			m := mirrorOfKCP(t)
			m.startSyncer("--resources", g.String())
			own, _ := startProviderMirror(t, provider)
			m.awaitEqual(consumers, g.versions()...)
			own.awaitEqual(consumers, g.versions()...)
			since, ownSince := m.revision(), own.revision()

			g.export(t, provider, true)
			for _, w := range rolled {
				g.awaitDefault(t, w)
				g.put(t, w, "v1alpha2", "new", "size: 2, ports: [80, 443]")
			}
			g.put(t, last, "v1alpha1", "late", "size: 3")
			for m, since := range map[*mirror]int64{m: since, own: ownSince} {
				m.awaitIntact(since, consumers, g.versions()...)
				for _, w := range rolled {
					m.awaitDefinition(w, g.GroupResource, `"name":"Ports"`, "v1alpha2", "v1alpha1")
				}
				api, err := m.api(t.Context(), last, g.GroupResource)
				check(t, err)
				if onFirst := len(api.Schema.ShortNames) == 0; onFirst != stuck {
					t.Errorf("the last consumer is on the first schema: %t", onFirst)
				}
			}

			m.awaitStreams(g.GroupResource, "beta/v1alpha1", "beta/v1alpha2", "root/v1alpha1", "root/v1alpha2")
			for _, w := range consumers {
				g.put(t, w, "v1alpha2", "after", "size: 4")
				check(t, w.Delete(t.Context(), g.WithVersion("v1alpha1"), "default", "old"))
			}
			m.awaitIntact(since, consumers, g.versions()...)
			own.awaitIntact(ownSince, consumers, g.versions()...)
			own.awaitLive()
		})
	}
}

func TestStreamsStartAndRetireWithBindings(t *testing.T) {
	t.Parallel()
	k, first, g := realKCP(t), newTree(t), newGizmos("bindings")
	second := k.MustCreateWorkspace(t, first.Path+":second", kcp.BetaShard)
	third := k.MustCreateWorkspace(t, first.Path+":third", kcp.BetaShard)
	m := mirrorOfKCP(t)
	m.startSyncer("--resources", g.String())
	m.awaitEqual(in(first, second, third), kcp.APIBindings)
	since := m.revision()

	g.export(t, first, false)
	g.export(t, second, true)
	second.MustBind(t, first.Path, "gizmos")
	third.MustBind(t, second.Path, "gizmos")
	g.put(t, second, "v1alpha1", "a", "size: 1")
	g.put(t, third, "v1alpha2", "a", "ports: [1]")
	m.awaitEqual(in(second, third), g.versions()...)
	m.awaitStreams(g.GroupResource, "beta/v1alpha1", "beta/v1alpha1", "beta/v1alpha2", "beta/v1alpha2")

	check(t, second.Delete(t.Context(), kcp.APIBindings, "", "gizmos"))
	m.awaitStreams(g.GroupResource, "beta/v1alpha1", "beta/v1alpha2")
	m.awaitIntact(since, in(second, third), g.versions()...)
	if _, err := m.api(t.Context(), second, g.GroupResource); !errors.Is(err, storage.ErrNotFound) {
		t.Errorf("the catalog still has the unbound resource: %v", err)
	}

	check(t, k.DeleteWorkspace(t.Context(), third.Path))
	m.awaitStreams(g.GroupResource)
	m.awaitEqual(in(first, second, third), kcp.APIBindings, kcp.LogicalClusters, kcp.Workspaces)
}

func TestWorkspacesOwnCRDs(t *testing.T) {
	t.Parallel()
	w, g := newTree(t), newGizmos("own")
	m := mirrorOfKCP(t)
	m.startSyncer("--resources=*." + g.Group)
	m.awaitEqual(in(w), kcp.APIBindings)
	since := m.revision()

	check(t, sample.InstallSliceCRD(t.Context(), w))
	w.MustApply(t, "apiVersion: filteredvw.kcp.io/v1alpha1\nkind: FilteredAPIExportEndpointSlice\nmetadata: {name: all}\nspec: {export: {name: gizmos}, objectSelector: {}}")
	w.MustApply(t, g.crd(false))
	g.put(t, w, "v1alpha1", "a", "size: 1")
	if objects := m.awaitEqual(in(w), append(g.versions(), sample.Slices)...); len(objects) != 3 {
		t.Fatalf("%d objects are equal, want a slice and two versions of a gizmo", len(objects))
	}

	w.MustApply(t, g.crd(true))
	g.awaitDefault(t, w)
	g.put(t, w, "v1alpha2", "b", "ports: [1]")
	m.awaitIntact(since, in(w), g.versions()...)

	_, err := w.Client.Resource(crds).Patch(t.Context(), g.String(), types.JSONPatchType,
		[]byte(`[{"op":"replace","path":"/spec/versions/0/served","value":false}]`), metav1.PatchOptions{})
	check(t, err)
	m.awaitStreams(g.GroupResource, "root/v1alpha2")
	m.awaitIntact(since, in(w), g.versions()...)
	m.awaitDefinition(w, g.GroupResource, `"name":"Ports"`, "v1alpha2")

	check(t, w.Delete(t.Context(), crds, "", g.String()))
	m.awaitStreams(g.GroupResource)
	m.awaitEqual(in(w), g.versions()...)
}
