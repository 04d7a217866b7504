package sync_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/oracle"
	"github.com/kcpedia/kcpedia/test/env/postgres"
)

// startProviderMirror mirrors the export gizmos of a workspace, as a user who has nothing but
// the role that the syncer itself asks for.
func startProviderMirror(t *testing.T, provider *kcp.Workspace, args ...string) (*mirror, *env.Process) {
	t.Helper()
	k := realKCP(t)
	m := openMirror(t, postgres.Database(t), env.MustKubeconfig(t, env.WithPath(k.FrontProxy.User("provider-"+provider.Cluster), "/clusters/"+provider.Path)))
	m.provider, args = provider, append(args, "--api-export="+provider.Path+":gizmos")

	refused := m.startSyncer(args...)
	if err := refused.Wait(t.Context()); err == nil {
		t.Fatal("a syncer with no rights has ended with no error")
	}
	before, role, found := strings.Cut(refused.Log(), "apply this there:\n")
	if !found || !strings.Contains(before, "lack rights in the workspace "+provider.Path) {
		t.Fatalf("no role is asked for:\n%s", refused.Log())
	}
	provider.MustApply(t, role)
	m.eventually(env.Answers(k.FrontProxy.User("provider-"+provider.Cluster), "/clusters/"+provider.Path+"/apis/apis.kcp.io/v1alpha1/apiexports"))
	return m, m.startSyncer(args...)
}

// asProviderSees leaves out the bindings of other exports, and gives the objects the shards and paths of a provider's mirror.
func (m *mirror) asProviderSees(ctx context.Context, workspaces []*kcp.Workspace, resources []schema.GroupVersionResource) (seen []oracle.Object, _ error) {
	for _, w := range workspaces {
		objects, err := oracle.List(ctx, in(w), resources...)
		if err != nil {
			return nil, err
		}
		path := w.Cluster
		if binding, err := w.Client.Resource(kcp.APIBindings).Get(ctx, "gizmos", metav1.GetOptions{}); err == nil && binding.GetAnnotations()["kcp.io/path"] != "" {
			path = binding.GetAnnotations()["kcp.io/path"]
		}
		for _, o := range objects {
			o.Shard, o.Path = m.endpoint(w.Shard), path
			if o.Resource != kcp.APIBindings || strings.Contains(string(o.JSON), `"name":"gizmos"`) {
				seen = append(seen, o)
			}
		}
	}
	return seen, nil
}

func (m *mirror) endpoint(shard string) string {
	return "gizmos." + m.provider.Cluster + "@" + strings.TrimPrefix(sharedKCP.Shard(shard).URL, "https://")
}

func (m *mirror) awaitNames(resource schema.GroupVersionResource, want ...string) {
	m.t.Helper()
	m.eventually(func(ctx context.Context) error {
		var names []string
		_, err := m.List(ctx, storage.Query{Sources: []storage.Source{{Resource: resource}}}, func(o *storage.Object) error {
			if o.Name != "kube-root-ca.crt" {
				names = append(names, o.Name)
			}
			return nil
		})
		if fmt.Sprint(names) != fmt.Sprint(want) {
			return errors.Join(err, fmt.Errorf("the %s are %v, want %v", resource.Resource, names, want))
		}
		return err
	})
}

func TestAProvidersMirrorFollowsBindingsAndClaims(t *testing.T) {
	t.Parallel()
	k, provider, g := realKCP(t), newTree(t), newGizmos("provider")
	g.export(t, provider, false)
	provider.MustApply(t, fmt.Sprintf(`
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata: {name: gizmos}
spec:
  latestResourceSchemas: [second-false.%s]
  permissionClaims: [{resource: configmaps, all: true}, {resource: secrets, all: true}, {resource: serviceaccounts, all: true}]
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExportEndpointSlice
metadata: {name: extra}
spec: {export: {name: gizmos}}
`, g))
	bind := func(w *kcp.Workspace, state string) {
		w.MustApply(t, fmt.Sprintf(`
apiVersion: apis.kcp.io/v1alpha1
kind: APIBinding
metadata: {name: gizmos, annotations: {kcp.io/path: "anything"}}
spec:
  reference: {export: {path: %q, name: gizmos}}
  permissionClaims: [{resource: configmaps, all: true, state: %s}, {resource: secrets, all: true, state: %[2]s}, {resource: serviceaccounts, all: true, state: %[2]s}]
`, provider.Path, state))
		check(t, w.WaitBound(t.Context(), "gizmos"))
	}
	near := k.MustCreateWorkspace(t, provider.Path+":near", kcp.RootShard)
	far := k.MustCreateWorkspace(t, provider.Path+":far", kcp.BetaShard)
	resources := append(g.versions(), kcp.APIBindings)
	m, _ := startProviderMirror(t, provider, "--resources=configmaps,secrets")
	m.awaitNames(kcp.APIExports, "gizmos")
	m.awaitNames(kcp.APIExports.GroupVersion().WithResource("apiresourceschemas"), "second-false."+g.String())
	since := m.revision()

	bind(near, "Accepted")
	bind(far, "Rejected")
	for _, w := range in(near, far) {
		g.put(t, w, "v1alpha1", "a", "size: 1")
		putConfigMap(t, w, "of-"+w.Shard, 1)
	}
	near.MustApply(t, "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: hidden}}")
	m.awaitIntact(since, in(near, far), resources...)
	m.awaitNames(configMaps, "of-root")
	m.awaitEqual(in(near), configMaps.GroupVersion().WithResource("secrets"))
	m.awaitStreams(schema.GroupResource{Resource: "serviceaccounts"})
	m.awaitLive()

	bind(near, "Rejected")
	bind(far, "Accepted")
	m.awaitNames(configMaps, "of-beta")

	bind(far, "Rejected")
	m.awaitNames(configMaps)

	check(t, far.Delete(t.Context(), kcp.APIBindings, "", "gizmos"))
	m.awaitStreams(g.GroupResource, m.endpoint(kcp.RootShard)+"/v1alpha1", m.endpoint(kcp.RootShard)+"/v1alpha2")
	m.awaitIntact(since, in(near, far), resources...)
	m.awaitNames(kcp.LogicalClusters, "cluster", "cluster")
	m.awaitLive()
}

// A shard answers 404 for an export that nobody there binds, which newer virtual workspaces hide.
func TestAClaimedResourceThatTheShardDoesNotServeIsNotLive(t *testing.T) {
	t.Parallel()
	k, provider, g, claimed := realKCP(t), newTree(t), newGizmos("claiming"), newGizmos("claimed")
	other := k.MustCreateWorkspace(t, provider.Path+":other", kcp.RootShard)
	claimed.export(t, other, false)
	identity, err := other.IdentityHash(t.Context(), "gizmos")
	check(t, err)
	claim := fmt.Sprintf("group: %s, resource: gizmos, identityHash: %q, all: true", claimed.Group, identity)
	g.export(t, provider, false)
	provider.MustApply(t, fmt.Sprintf(`{apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, metadata: {name: gizmos},
  spec: {latestResourceSchemas: [second-false.%s], permissionClaims: [{%s}]}}`, g, claim))
	const binding = `{apiVersion: apis.kcp.io/v1alpha1, kind: APIBinding, metadata: {name: %s}, spec: {reference: {export: {path: %q, name: gizmos}}, permissionClaims: [%s]}}`
	consumer := k.MustCreateWorkspace(t, provider.Path+":consumer", kcp.BetaShard)
	consumer.MustApply(t, fmt.Sprintf(binding, "gizmos", provider.Path, "{state: Accepted, "+claim+"}"))
	m, _ := startProviderMirror(t, provider, "--resources="+claimed.String())
	m.eventually(func(ctx context.Context) error {
		statuses, err := m.statuses(ctx, func(s storage.StreamStatus) bool { return s.Stream.Identity == identity })
		if len(statuses) == 0 || statuses[0].Phase == storage.PhaseLive || !strings.Contains(statuses[0].Error, "404") {
			return errors.Join(err, fmt.Errorf("the claimed resource's streams are %+v", statuses))
		}
		t.Log(statuses[0].Error)
		return nil
	})

	consumer.MustApply(t, fmt.Sprintf(binding, "claimed", other.Path, ""))
	check(t, consumer.WaitBound(t.Context(), "claimed"))
	claimed.put(t, consumer, "v1alpha1", "a", "size: 1")
	m.awaitEqual(in(consumer), claimed.versions()...)
	m.awaitLive()
}
