package sync_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/oracle"
	"github.com/kcpedia/kcpedia/test/env/postgres"
)

const timeout = 2 * time.Minute

// mirror is a database that syncers fill.
type mirror struct {
	*sqlstore.Store
	t               *testing.T
	dsn, kubeconfig string
	// provider is set if only its export gizmos is mirrored.
	provider *kcp.Workspace
}

func openMirror(t *testing.T, dsn, kubeconfig string) *mirror {
	t.Helper()
	store, err := sqlstore.Open(dsn, sqlstore.Options{})
	check(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return &mirror{Store: store, t: t, dsn: dsn, kubeconfig: kubeconfig}
}

// mirrorOfKCP is an empty database for the real kcp.
func mirrorOfKCP(t *testing.T) *mirror {
	t.Helper()
	return openMirror(t, postgres.Database(t), realKCP(t).Kubeconfig)
}

func (m *mirror) startSyncer(args ...string) *env.Process {
	m.t.Helper()
	return env.StartProcess(m.t, env.MustBinary(m.t, "syncer"), append([]string{"--database", m.dsn, "--kcp-kubeconfig", m.kubeconfig, "-v=2"}, args...)...)
}

func (m *mirror) eventually(condition func(context.Context) error) {
	m.t.Helper()
	env.Eventually(m.t, timeout, condition)
}

func (m *mirror) awaitLive() {
	m.t.Helper()
	m.eventually(func(ctx context.Context) error { return oracle.Live(ctx, m) })
}

func (m *mirror) revision() int64 {
	m.t.Helper()
	head, err := m.Head(m.t.Context())
	check(m.t, err)
	return head.Revision
}

// awaitEqual waits until the mirror of some workspaces is what they serve, and returns that.
func (m *mirror) awaitEqual(workspaces []*kcp.Workspace, resources ...schema.GroupVersionResource) (objects []oracle.Object) {
	m.t.Helper()
	var within storage.WorkspaceTerm
	for _, w := range workspaces {
		within.Clusters = append(within.Clusters, w.Cluster)
	}
	m.eventually(func(ctx context.Context) (err error) {
		if m.provider != nil {
			objects, err = m.asProviderSees(ctx, workspaces, resources)
		} else {
			objects, err = oracle.List(ctx, workspaces, resources...)
		}
		if err != nil {
			return err
		}
		return oracle.CompareStore(ctx, m, resources, storage.Filter{Workspaces: []storage.WorkspaceTerm{within}}, objects)
	})
	return objects
}

// awaitIntact is awaitEqual, and checks that nothing still in kcp was deleted after a revision.
func (m *mirror) awaitIntact(since int64, workspaces []*kcp.Workspace, resources ...schema.GroupVersionResource) {
	m.t.Helper()
	check(m.t, oracle.NoFalseDeletion(m.t.Context(), m, since, m.awaitEqual(workspaces, resources...)))
}

func (m *mirror) statuses(ctx context.Context, keep func(storage.StreamStatus) bool) ([]storage.StreamStatus, error) {
	statuses, err := m.Statuses(ctx)
	return slices.DeleteFunc(statuses, func(s storage.StreamStatus) bool { return !keep(s) }), err
}

// awaitStreams waits until a resource has exactly these streams, each as shard/version.
func (m *mirror) awaitStreams(resource schema.GroupResource, want ...string) {
	m.t.Helper()
	m.eventually(func(ctx context.Context) error {
		statuses, err := m.statuses(ctx, func(s storage.StreamStatus) bool { return s.Stream.Resource.GroupResource() == resource })
		var got []string
		for _, s := range statuses {
			if got = append(got, s.Stream.Shard+"/"+s.Stream.Resource.Version); s.Phase != storage.PhaseLive {
				return fmt.Errorf("%v is %s: %s", s.Stream, s.Phase, s.Error)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			return errors.Join(err, fmt.Errorf("%s has the streams %v, want %v", resource, got, want))
		}
		return err
	})
}

// api returns what the catalog says that a workspace serves as a resource.
func (m *mirror) api(ctx context.Context, w *kcp.Workspace, resource schema.GroupResource) (*storage.API, error) {
	catalog, err := m.Catalog(ctx, 0)
	for _, cluster := range catalog.Clusters {
		for _, api := range cluster.APIs {
			if cluster.Cluster == w.Cluster && api.Schema.Resource == resource {
				return &api, nil
			}
		}
	}
	return nil, errors.Join(err, storage.ErrNotFound)
}

// awaitDefinition waits until a workspace's schema has exactly those versions, and contains a text.
func (m *mirror) awaitDefinition(w *kcp.Workspace, resource schema.GroupResource, text string, versions ...string) {
	m.t.Helper()
	m.eventually(func(ctx context.Context) error {
		api, err := m.api(ctx, w, resource)
		if err != nil {
			return err
		}
		definition, err := m.Definition(ctx, api.Schema.ID)
		if err == nil && (!slices.Equal(api.Schema.Versions, versions) || !strings.Contains(string(definition), text)) {
			err = fmt.Errorf("%s in %s has the versions %v, want %v and %q in %s", resource, w.Path, api.Schema.Versions, versions, text, definition)
		}
		return err
	})
}

func in(workspaces ...*kcp.Workspace) []*kcp.Workspace { return workspaces }
