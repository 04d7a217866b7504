package syncer_test

import (
	"context"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/oracle"
)

func TestNoWorkspaceTakesAPlainClustersNameOrPath(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		top := w.near.CreateAs("top", "root", "k8s")
		below := top.Create("eu", "beta")
		for _, workspace := range []*fakeshard.Workspace{top, w.near.CreateAs("twin", "beta", "k8s:eu"), below} {
			workspace.Bind(widgetsExport)
			put(workspace, widgets, 0, "a")
		}
		start := w.revision()
		r := w.start()
		w.eventually(func(context.Context) error { return is(r.Progress().Synced, true) })
		w.awaitWidget(below, "a")

		changes, err := oracle.Changes(t.Context(), w.store, start)
		w.check(err)
		for _, change := range changes {
			if o := change.New; o != nil && (storage.IsPlainCluster(o.Cluster) || storage.IsPlainCluster(o.Path)) {
				t.Errorf("%v was stored at %s", o.Key, o.Path)
			}
		}
		catalog, err := w.store.Catalog(t.Context(), 0)
		w.check(err)
		for _, entry := range catalog.Clusters {
			if storage.IsPlainCluster(entry.Cluster) {
				t.Errorf("the catalog has APIs for %s", entry.Cluster)
			}
		}
	})
}
