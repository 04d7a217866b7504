package fleetmetrics_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/fleetmetrics"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func TestMain(m *testing.M) { os.Exit(postgres.Run(m)) }

var (
	widgets         = schema.GroupVersionResource{Group: "example.io", Version: "v1", Resource: "widgets"}
	configMaps      = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	bindings        = kcp.APIBindings.WithVersion("v1alpha1")
	exports         = kcp.APIExports.WithVersion("v1alpha1")
	filteredSlices  = kcp.FilteredSlices.WithVersion("v1alpha1")
	logicalClusters = kcp.LogicalClusters.WithVersion("v1alpha1")

	widgetExport = storage.ExportRef{Workspace: "prov", Name: "widgets"}
)

// watched is a store whose censuses a test can count, and make fail.
type watched struct {
	fleetmetrics.Reader
	reads atomic.Int64
	fault atomic.Pointer[error]
}

func (w *watched) ReadCensus(ctx context.Context, query storage.CensusQuery, handler storage.CensusHandler) (storage.CensusCursor, error) {
	w.reads.Add(1)
	cursor, err := w.Reader.ReadCensus(ctx, query, handler)
	if fault := w.fault.Load(); fault != nil {
		return storage.CensusCursor{}, *fault
	}
	return cursor, err
}

// fleet has root:providers (prov), and root:acme (acme), root:acme:shop (shop) and
// root:globex (globex), which have Widgets from the provider's export.
type fleet struct {
	*testing.T
	*storagetest.Seeder
	store  storage.Store
	reader *watched
	census *fleetmetrics.Census
}

func newFleet(t *testing.T, store interface {
	storage.Store
	storage.CensusReader
},
) *fleet {
	f := &fleet{T: t, Seeder: storagetest.NewSeeder(t, store, "alpha"), store: store, reader: &watched{Reader: store}}
	f.Identity = "identity"
	f.Link("root", "providers", "prov")
	f.Link("root", "acme", "acme")
	f.Link("acme", "shop", "shop")
	f.Link("root", "globex", "globex")
	for _, cluster := range []string{"acme", "shop", "globex"} {
		f.SetAPIs(cluster, storage.API{Export: widgetExport, Identity: f.Identity, Schema: &storage.Schema{
			ID: "widgets", Origin: storage.OriginBound, Resource: widgets.GroupResource(), Versions: []string{"v1"}, Kind: "Widget", Namespaced: true,
		}})
	}
	f.Put(exports, "prov", `{"apiVersion":"apis.kcp.io/v1alpha1","kind":"APIExport","metadata":{"name":"widgets"},
		"spec":{"latestResourceSchemas":["new.widgets.example.io"]},"status":{"identityHash":"identity"}}`)

	f.census = fleetmetrics.New(f.reader, func(path string) string { return map[string]string{"root:providers": "prov"}[path] })
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		f.census.Run(ctx)
	}()
	t.Cleanup(func() {
		stop()
		<-stopped
	})
	return f
}

func newSQLiteFleet(t *testing.T) *fleet {
	t.Parallel()
	return newFleet(t, storagetest.NewSQLite(t))
}

func (f *fleet) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// putNaming stores an object that names an export.
func (f *fleet) putNaming(resource schema.GroupVersionResource, cluster string, target storage.ExportRef, object string) {
	content := f.Content(cluster, object)
	content.Target = target
	f.Apply(resource, storage.Op{Content: content})
}

func (f *fleet) putSlice(cluster, name, selector string) {
	f.putNaming(filteredSlices, cluster, storage.ExportRef{Workspace: "root:providers", Name: "widgets"},
		fmt.Sprintf(`{"apiVersion":"filteredvw.kcp.io/v1alpha1","kind":"FilteredAPIExportEndpointSlice","metadata":{"name":%q},"spec":{"objectSelector":%s}}`, name, selector))
}

func thing(namespace, name, labels, phase string) string {
	return fmt.Sprintf(`{"apiVersion":"example.io/v1","kind":"Thing","metadata":{"namespace":%q,"name":%q,"labels":{%s}},"status":{"phase":%q}}`, namespace, name, labels, phase)
}

// readerOf is the view of a fleet reader who asks for some resources.
func readerOf(resources ...schema.GroupVersionResource) *fleetmetrics.View {
	all := fleetmetrics.Clusters{All: true}
	view := &fleetmetrics.View{Rows: map[schema.GroupResource]storage.Filter{}, Readable: all, Visible: all, FleetReader: true}
	for _, resource := range resources {
		view.Rows[resource.GroupResource()] = storage.Filter{}
	}
	return view
}

// tenantOf is the view of a tenant who may list some resources in some clusters, given in order.
func tenantOf(clusters []string, resources ...schema.GroupVersionResource) *fleetmetrics.View {
	own := fleetmetrics.Clusters{Names: clusters}
	view := &fleetmetrics.View{Rows: map[schema.GroupResource]storage.Filter{}, Readable: own, Visible: own}
	var grants storage.Allowlist
	for _, cluster := range clusters {
		grants = append(grants, storage.Grant{Cluster: cluster})
	}
	for _, resource := range resources {
		view.Rows[resource.GroupResource()] = storage.Filter{Allowed: []storage.Allowlist{grants}}
	}
	return view
}

func atOnce(_ context.Context, work func() error) error { return work() }

func (f *fleet) text(view *fleetmetrics.View) (string, error) {
	answer, err := f.census.Scrape(f.Context(), view, time.Now(), atOnce)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = answer.WriteText(&text)
	return text.String(), err
}

// check compares the series whose names start with kcpedia_fleet_ and a prefix, both of which it leaves out.
func (f *fleet) check(view *fleetmetrics.View, prefix string, want ...string) error {
	text, err := f.text(view)
	if err != nil {
		return err
	}
	var got []string
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, "kcpedia_fleet_"+prefix); ok {
			got = append(got, strings.TrimSpace(rest))
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)), cmpopts.EquateEmpty()); diff != "" {
		return fmt.Errorf("%s (-want +got):\n%s", prefix, diff)
	}
	return nil
}

func (f *fleet) want(view *fleetmetrics.View, prefix string, want ...string) {
	f.Helper()
	if err := f.check(view, prefix, want...); err != nil {
		f.Error(err)
	}
}

func (f *fleet) wantSoon(view *fleetmetrics.View, prefix string, want ...string) {
	f.Helper()
	env.Eventually(f, time.Minute, func(context.Context) error { return f.check(view, prefix, want...) })
}
