package sync_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/oracle"
)

// The tests here disturb the shard beta, and so are not parallel.

func putConfigMap(t *testing.T, w *kcp.Workspace, name string, value int) {
	t.Helper()
	w.MustApply(t, fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\ndata: {value: '%d'}", name, value))
}

func (m *mirror) awaitStale(shard, cause string) {
	m.t.Helper()
	m.eventually(func(ctx context.Context) error {
		statuses, err := m.Statuses(ctx)
		for _, s := range statuses {
			if stale := s.Phase == storage.PhaseStale && strings.Contains(s.Error, cause); stale != (s.Stream.Shard == shard) {
				return fmt.Errorf("%v is %s: %s", s.Stream, s.Phase, s.Error)
			}
		}
		return err
	})
}

func TestShardStoppedAndRestoredFromABackup(t *testing.T) {
	k, near, g := realKCP(t), newTree(t), newGizmos("restore")
	far := k.MustCreateWorkspace(t, near.Path+":far", kcp.BetaShard)
	g.export(t, near, false)
	far.MustBind(t, near.Path, "gizmos")
	g.put(t, far, "v1alpha1", "kept", "size: 1")
	putConfigMap(t, far, "kept", 1)
	resources := append(g.versions(), configMaps, kcp.APIBindings, kcp.LogicalClusters)
	flags := []string{"--resources=configmaps," + g.String()}

	// One syncer runs throughout. The other is down during the restore, and
	// starts only once the resourceVersions have passed its checkpoints again.
	steady, absent := mirrorOfKCP(t), mirrorOfKCP(t)
	steady.startSyncer(flags...)
	steady.awaitEqual(in(near, far), resources...)
	own, _ := startProviderMirror(t, near)
	own.awaitEqual(in(far), g.versions()...)
	since, ownSince := steady.revision(), own.revision()

	check(t, k.Beta.Stop())
	t.Cleanup(func() {
		if !k.Beta.Process.Running() {
			check(t, k.Beta.Start(context.Background()))
		}
	})
	check(t, k.Beta.Backup())
	putConfigMap(t, near, "meanwhile", 1)
	steady.awaitEqual(in(near), configMaps)
	steady.awaitStale(kcp.BetaShard, "connection refused")
	own.awaitStale(own.endpoint(kcp.BetaShard), "connection refused")
	check(t, k.Beta.Start(t.Context()))

	// The absent syncer lists one change, and gets the other as an event.
	putConfigMap(t, far, "lost", 1)
	check(t, far.Delete(t.Context(), configMaps, "default", "kept"))
	syncer := absent.startSyncer(flags...)
	absent.awaitEqual(in(near, far), resources...)
	absent.awaitLive()
	g.put(t, far, "v1alpha1", "lost", "size: 1")
	steady.awaitIntact(since, in(near, far), resources...)
	own.awaitIntact(ownSince, in(far), g.versions()...)
	absent.awaitEqual(in(near, far), resources...)
	check(t, syncer.Stop())
	reached := resourceVersion(t, far)

	check(t, k.Beta.Stop())
	check(t, k.Beta.Restore())
	check(t, k.Beta.Start(t.Context()))
	env.Eventually(t, time.Minute, func(ctx context.Context) error {
		// This shows that the shard has gone back to its backup.
		_, err := far.Client.Resource(configMaps).Namespace("default").Get(ctx, "kept", metav1.GetOptions{})
		return err
	})
	since = absent.revision()
	g.put(t, far, "v1alpha1", "found", "size: 1")
	for i := 0; resourceVersion(t, far) <= reached; i++ {
		putConfigMap(t, far, "found", i)
	}
	check(t, syncer.Start())
	steady.awaitEqual(in(near, far), resources...)
	absent.awaitIntact(since, in(near, far), resources...)
	own.awaitIntact(ownSince, in(far), g.versions()...)
	steady.awaitLive()
	own.awaitLive()
}

func resourceVersion(t *testing.T, w *kcp.Workspace) (version int64) {
	t.Helper()
	list, err := w.Client.Resource(configMaps).List(t.Context(), metav1.ListOptions{Limit: 1})
	check(t, err)
	_, err = fmt.Sscan(list.GetResourceVersion(), &version)
	check(t, err)
	return version
}

func setInactive(ctx context.Context, w *kcp.Workspace, value string) error {
	// Releases differ in the key that they read.
	patch := fmt.Sprintf(`{"metadata":{"annotations":{"core.kcp.io/inactive":%[1]s,"internal.kcp.io/inactive":%[1]s}}}`, value)
	_, err := w.Client.Resource(kcp.LogicalClusters).Patch(ctx, "cluster", types.MergePatchType, []byte(patch), metav1.PatchOptions{})
	return err
}

func TestInactiveWorkspace(t *testing.T) {
	k, provider, g := realKCP(t), newTree(t), newGizmos("inactive")
	g.export(t, provider, false)
	active := k.MustCreateWorkspace(t, provider.Path+":active", kcp.BetaShard)
	inactive := k.MustCreateWorkspace(t, provider.Path+":inactive", kcp.BetaShard)
	for _, w := range in(active, inactive) {
		w.MustBind(t, provider.Path, "gizmos")
		g.put(t, w, "v1alpha1", "before", "size: 1")
	}
	resources := append([]schema.GroupVersionResource{configMaps, kcp.APIBindings}, g.versions()...)
	m := mirrorOfKCP(t)
	syncer := m.startSyncer("--resources=configmaps," + g.String())
	own, _ := startProviderMirror(t, provider)
	m.awaitEqual(in(active, inactive), resources...)
	own.awaitEqual(in(active, inactive), g.versions()...)
	since, ownSince := m.revision(), own.revision()

	t.Cleanup(func() { check(t, setInactive(context.Background(), inactive, "null")) })
	check(t, setInactive(t.Context(), inactive, `"true"`))
	start := time.Now()
	env.Eventually(t, timeout, func(ctx context.Context) error {
		object, err := inactive.Client.Resource(kcp.LogicalClusters).Get(ctx, "cluster", metav1.GetOptions{})
		if _, refusal := inactive.List(ctx, configMaps); err == nil && refusal == nil {
			return fmt.Errorf("the workspace still answers: %v", object)
		}
		return err
	})
	for i := range 2 {
		g.put(t, active, "v1alpha1", "during", fmt.Sprint("size: ", i))
		putConfigMap(t, active, "during", i)
		m.awaitEqual(in(active), resources...)
		m.awaitLive()
	}
	t.Logf("the other workspaces were fresh after %s", time.Since(start))
	own.awaitEqual(in(active), g.versions()...)

	check(t, syncer.Stop())
	check(t, active.Delete(t.Context(), g.WithVersion("v1alpha1"), "default", "before"))
	check(t, syncer.Start())
	m.awaitEqual(in(active), resources...)
	m.awaitLive()

	check(t, setInactive(t.Context(), inactive, "null"))
	g.put(t, inactive, "v1alpha1", "after", "size: 1")
	m.awaitIntact(since, in(active, inactive), resources...)
	own.awaitIntact(ownSince, in(active, inactive), g.versions()...)
}

func TestShardRemoved(t *testing.T) {
	k, near := realKCP(t), newTree(t)
	far := k.MustCreateWorkspace(t, near.Path+":far", kcp.BetaShard)
	root, err := k.Workspace(t.Context(), "root")
	check(t, err)
	m := mirrorOfKCP(t)
	m.startSyncer()
	m.awaitEqual(in(near, far), kcp.APIBindings)
	since := m.revision()

	shard, err := root.Client.Resource(kcp.Shards).Get(t.Context(), kcp.BetaShard, metav1.GetOptions{})
	check(t, err)
	shard.SetResourceVersion("")
	shard.SetUID("")
	restore := func(ctx context.Context) {
		_, err := env.ApplyObject(ctx, root.Config, shard.DeepCopy())
		check(t, err)
	}
	t.Cleanup(func() { restore(context.Background()) })
	check(t, root.Delete(t.Context(), kcp.Shards, "", kcp.BetaShard))
	m.eventually(func(ctx context.Context) error {
		left, err := m.statuses(ctx, func(s storage.StreamStatus) bool { return s.Stream.Shard == kcp.BetaShard })
		if len(left) > 0 {
			return fmt.Errorf("beta still has %d streams", len(left))
		}
		return err
	})
	onBeta := storage.Filter{Shards: []storage.SetTerm{{Values: []string{kcp.BetaShard}}}}
	check(t, oracle.CompareStore(t.Context(), m, []schema.GroupVersionResource{kcp.APIBindings, kcp.LogicalClusters}, onBeta, nil))
	m.awaitIntact(since, in(near), kcp.APIBindings, kcp.LogicalClusters)

	restore(t.Context())
	m.awaitEqual(in(near, far), kcp.APIBindings, kcp.LogicalClusters)
}
