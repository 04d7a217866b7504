package access_test

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/kcppolicy"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/simulated"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

const timeout = time.Minute

var (
	configMaps = schema.GroupResource{Resource: "configmaps"}
	namespaces = schema.GroupResource{Resource: "namespaces"}
	widgets    = schema.GroupResource{Group: "example.io", Resource: "widgets"}
)

// fixture is a mirror of two fake shards. Seed it, then call start.
type fixture struct {
	t          testing.TB
	store      storage.Store
	network    *simulated.Network
	root, beta *fakeShard
	// seeders are by shard, and shardOf by cluster.
	seeders map[string]*storagetest.Seeder
	shardOf map[string]string
	options *kcppolicy.Options
	origin  *access.Origin
	policy  *kcppolicy.Policy
}

func newFixture(t testing.TB) *fixture {
	network := &simulated.Network{}
	f := &fixture{
		t: t, network: network, store: storagetest.NewSQLite(t), root: newFakeShard(t, network), beta: newFakeShard(t, network),
		seeders: map[string]*storagetest.Seeder{}, shardOf: map[string]string{}, options: kcppolicy.NewOptions(),
	}
	for _, shard := range []string{"root", "beta"} {
		f.seeders[shard] = storagetest.NewSeeder(t, f.store, shard)
		f.seeders[shard].SetAPIs("", api(configMaps, true), api(namespaces, false), api(kcp.APIBindings, false))
	}
	f.addWorkspace("root", "root")
	// Only the kubeconfig's address reaches the root shard.
	for name, url := range map[string]string{"root": "", "beta": f.beta.URL} {
		f.put(kcp.Shards.WithVersion("v1alpha1"), "root", fmt.Sprintf(`{"metadata":{"name":%q},"spec":{"baseURL":%q}}`, name, url))
	}
	return f
}

func api(resource schema.GroupResource, namespaced bool) storage.API {
	return storage.API{Schema: &storage.Schema{
		ID: resource.String(), Origin: storage.OriginBuiltIn, Resource: resource, Versions: []string{"v1"}, Namespaced: namespaced,
	}}
}

func bound(resource schema.GroupResource, exporter, export string) storage.API {
	served := api(resource, true)
	served.Schema.Origin, served.Schema.Definition = storage.OriginBound, []byte(`{}`)
	served.Export = storage.ExportRef{Workspace: exporter, Name: export}
	return served
}

func virtual(served storage.API) storage.API {
	served.Schema.ID, served.Schema.Virtual = "virtual-"+served.Schema.ID, true
	return served
}

const logicalCluster = `{"metadata":{"name":"cluster"},"status":{"phase":"Ready"}}`

// addWorkspace adds the workspace at a path, whose last segment is its cluster's name.
func (f *fixture) addWorkspace(path, shard string) {
	segments := strings.Split(path, ":")
	cluster := segments[len(segments)-1]
	f.shardOf[cluster] = shard
	if len(segments) > 1 {
		parent := segments[len(segments)-2]
		f.seeder(parent).Link(parent, cluster, cluster)
	}
	f.put(directory.LogicalClusters, cluster, logicalCluster)
}

func (f *fixture) seeder(cluster string) *storagetest.Seeder { return f.seeders[f.shardOf[cluster]] }

func (f *fixture) put(resource schema.GroupVersionResource, cluster string, objects ...string) int64 {
	return f.seeder(cluster).Put(resource, cluster, objects...)
}

func (f *fixture) addRole(cluster, name string, rules ...string) {
	f.put(kcp.ClusterRoles.WithVersion("v1"), cluster, clusterRole(name, rules...))
}

// bind mirrors a [binding] and returns its revision.
func (f *fixture) bind(cluster, namespace, role, subject string) int64 {
	resource := kcp.RoleBindings
	if namespace == "" {
		resource = kcp.ClusterRoleBindings
	}
	return f.put(resource.WithVersion("v1"), cluster, binding(namespace, role, subject))
}

// start runs the policy, and returns once it serves tenants.
func (f *fixture) start() {
	f.t.Helper()
	changes, known := feed.New(f.store, feed.Options{}), directory.New(f.store)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.root.Certificate().Raw})
	f.origin = access.NewOrigin(f.store, known)
	var err error
	f.policy, err = kcppolicy.New(kcppolicy.Config{
		Options: f.options, Reader: f.store, Feed: changes, Directory: known, Origin: f.origin,
		Root: &rest.Config{Host: f.root.URL + "/clusters/root", Dial: f.network.Dial, TLSClientConfig: rest.TLSClientConfig{CAData: authority}},
	})
	wantCode(f.t, err, http.StatusOK)
	ctx := f.t.Context()
	var running sync.WaitGroup
	running.Go(func() { changes.Run(ctx) })
	running.Go(func() { known.Run(ctx, changes) })
	running.Go(func() { f.origin.Run(ctx) })
	running.Go(func() { f.policy.Run(ctx) })
	f.t.Cleanup(running.Wait)
	eventually(f.t, func() error {
		_, err := f.restrict(member("nobody"), "*", read("list", configMaps))
		return err
	})
}

func (f *fixture) restrict(caller user.Info, scope string, read access.Read) (*access.Permit, error) {
	view, err := f.policy.Enter(f.t.Context(), access.Request{
		User: caller, Mount: access.MountClusters, Scope: scope,
		Resource: read.Resources[0], Verb: read.Verb, Namespace: read.Namespace, Name: read.Name,
	})
	if err != nil {
		return nil, err
	}
	return view.Restrict(f.t.Context(), read)
}

func (f *fixture) permit(caller user.Info, scope string, read access.Read) *access.Permit {
	f.t.Helper()
	permit, err := f.restrict(caller, scope, read)
	wantCode(f.t, err, http.StatusOK)
	return permit
}

// waitForGrants waits until a caller's list of ConfigMaps everywhere has just these grants.
func (f *fixture) waitForGrants(caller user.Info, want ...string) {
	f.t.Helper()
	eventually(f.t, func() error {
		return differ(want, grants(f.permit(caller, "*", read("list", configMaps)), configMaps))
	})
}

// grants writes a tenant's grants as "<cluster>[ <namespace>/<name>]".
func grants(permit *access.Permit, resource schema.GroupResource) []string {
	rows, allowed := permit.Of(resource)
	if allowed && len(rows.Filter.Allowed) == 0 {
		return []string{"everything"}
	}
	var spelled []string
	for _, list := range rows.Filter.Allowed {
		for _, grant := range list {
			spelled = append(spelled, strings.TrimSuffix(grant.Cluster+" "+grant.Namespace+"/"+grant.Name, " /"))
		}
	}
	return spelled
}

func member(name string, groups ...string) *user.DefaultInfo {
	return &user.DefaultInfo{Name: name, Groups: append(groups, user.AllAuthenticated)}
}

func read(verb string, resources ...schema.GroupResource) access.Read {
	return access.Read{Verb: verb, Resources: resources}
}

func enter(t testing.TB, policy access.Policy, request access.Request) access.View {
	t.Helper()
	view, err := policy.Enter(t.Context(), request)
	wantCode(t, err, http.StatusOK)
	return view
}

func wantCode(t testing.TB, err error, want int) {
	t.Helper()
	got := http.StatusOK
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		got = int(status.Status().Code)
	} else if err != nil {
		t.Fatalf("%v is not an API status", err)
	}
	if got != want {
		t.Fatalf("got %d (%v), want %d", got, err, want)
	}
}

func wantLapse(t testing.TB, permit *access.Permit) {
	t.Helper()
	wantEnd(t, permit, http.StatusGone)
}

// wantEnd waits for the status with which a permit ends its watch.
func wantEnd(t testing.TB, permit *access.Permit, code int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	wantCode(t, permit.Wait(ctx, &access.Hold{}), code)
}

func differ(want, got []string) error {
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		return fmt.Errorf("(-want +got):\n%s", diff)
	}
	return nil
}

func wantSame(t testing.TB, got []string, want ...string) {
	t.Helper()
	if err := differ(want, got); err != nil {
		t.Error(err)
	}
}

func eventually(t testing.TB, check func() error) {
	t.Helper()
	if err := proc.Eventually(t.Context(), timeout, func(context.Context) error { return check() }); err != nil {
		t.Fatal(err)
	}
}
