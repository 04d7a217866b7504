package apiserver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	genericrequest "k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/fleetmetrics"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// fleetMetricsPath follows any mount.
const fleetMetricsPath = "/metrics/fleet"

// scrape is a request for the fleet metrics.
type scrape struct {
	depth fleetmetrics.Depth
}

// scraping returns the request for the fleet metrics under the same mount. To the
// policy and the audit log it is a list of counts, which shows the same.
func (r request) scraping(rawQuery string) *request {
	r.api, r.scrape = kubeapiserver.Request{Verb: verbList, Resource: v1alpha1.Counts}, &scrape{}
	r.scrape.depth, r.badQuery = parseScrape(rawQuery)
	return &r
}

func parseScrape(rawQuery string) (fleetmetrics.Depth, error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return 0, badRequest("the URL's query is malformed: %.200s", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if name != "by" && name != "timeout" {
			return 0, badRequest("%.100q is not supported: the fleet metrics take only by, and the mount's scope chooses their workspaces", name)
		}
	}
	depth, err := fleetmetrics.ParseDepth(strings.Join(query["by"], ","))
	if err != nil {
		return 0, badRequest("%s", err)
	}
	return depth, nil
}

// newCensus returns nil for a store that cannot keep one.
func newCensus(c *Config) *fleetmetrics.Census {
	reader, ok := c.Reader.(fleetmetrics.Reader)
	if !ok {
		return nil
	}
	return fleetmetrics.New(reader, func(name string) string {
		workspace, _ := c.Directory.Lookup(name)
		return workspace.Cluster
	})
}

func (s *Server) runCensus(ctx context.Context) {
	if s.PrepareFleetMetrics {
		// What is counted depends on the exports that slices name, by their paths.
		for s.Directory.Ready() != nil {
			if !sleep.For(ctx, time.Second) {
				return
			}
		}
		s.census.Prepare()
	}
	s.census.Run(ctx)
}

// enter admits a request to its mount. Whoever may get the bare path of the fleet
// metrics scrapes all of them, so that Prometheus needs no right to read objects.
func (s *Server) enter(ctx context.Context, r *request, entered access.Request) (access.View, error) {
	if r.scrape != nil && r.mount.kind == access.MountBare && s.Policy.AuthorizePath(ctx, entered.User, verbGet, fleetMetricsPath) == nil {
		return scraperView{}, nil
	}
	return s.Policy.Enter(ctx, entered)
}

// scraperView shows everything. Only counts are ever served from it.
type scraperView struct{}

func (scraperView) FleetReader() bool { return true }

func (scraperView) Visible(context.Context) (*access.Visible, error) {
	return &access.Visible{All: true}, nil
}

func (scraperView) Restrict(context.Context, access.Read) (*access.Permit, error) {
	return &access.Permit{All: true}, nil
}

// authorizeScrape sets a.scraped. With thousands of workspaces this costs more than the answer, so
// one caller's identical scrapes share it. Each has been let into the mount by itself.
func (a *authorized) authorizeScrape(ctx context.Context, caller user.Info, view access.View) (err error) {
	if a.badQuery != nil {
		return a.badQuery
	}
	flight, leave := a.scrapeViews.Join(fmt.Sprintf("%q %q %q %q %t %q %q %d", caller.GetName(), caller.GetUID(), caller.GetGroups(), caller.GetExtra(),
		a.fleetReader, a.path, a.scope.Workspace.Cluster, a.scrape.depth))
	defer leave()
	a.scraped, err = flight.Do(ctx, arrivalOf(ctx), func() (*fleetmetrics.View, error) {
		if err := a.permitAll(ctx, view); err != nil {
			return nil, err
		}
		return a.fleetView(), nil
	})
	return err
}

func arrivalOf(ctx context.Context) time.Time {
	if arrived, ok := genericrequest.ReceivedTimestampFrom(ctx); ok {
		return arrived
	}
	return time.Now()
}

// permitAll opens every resource that the caller may list, as for counts.
func (a *authorized) permitAll(ctx context.Context, view access.View) (err error) {
	// A resource that the directory has not heard of would be left out in silence.
	if err := a.directory.CatchUp(ctx); err != nil {
		return err
	}
	if err := a.findVisible(ctx, view); err != nil {
		return err
	}
	// A provider's permit picks the export's resources much faster than a look at every consumer's APIs would.
	apis := a.scopeAPIs
	if !a.followsConsumers {
		apis = a.visibleAPIs
	}
	for _, resource := range apis().Resources {
		for _, version := range resource.Versions {
			a.resources = append(a.resources, resource.GroupResource().WithVersion(version))
		}
	}
	all := groupResources(a.resources)
	if a.permit, err = view.Restrict(ctx, a.read(all)); err == nil {
		a.permit = a.permit.CountOnce(all, coreEvents, groupedEvents)
	}
	return err
}

// serveScrape returns an error only if it has written nothing.
func (a *authorized) serveScrape(w http.ResponseWriter, r *http.Request) error {
	if a.census == nil {
		return access.Status(http.StatusNotImplemented, metav1.StatusReasonMethodNotAllowed, "this database cannot serve the fleet metrics")
	}
	ctx := r.Context()
	answer, err := a.census.Scrape(ctx, a.scraped, arrivalOf(ctx), func(ctx context.Context, work func() error) error {
		seat := a.turns.searches.Seat(sharerOf(ctx))
		if err := a.turns.await(ctx, seat); err != nil {
			return err
		}
		defer seat.Leave()
		return work()
	})
	switch {
	case errors.Is(err, fleetmetrics.ErrTooManyLabels):
		return access.Status(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "the fleet metrics cannot be served: %s", err)
	case errors.Is(err, fleetmetrics.ErrUncounted):
		klog.FromContext(ctx).Info("Failed to serve the fleet metrics", "cause", err.Error())
		return apierrors.NewServiceUnavailable("the objects have not been counted yet, as after a start or an upgrade: try again. If this lasts, the apiserver's log says why")
	case err != nil:
		return err
	}

	warn(ctx, answer.Warnings...)
	w.Header().Set("Content-Type", fleetmetrics.ContentType)
	w.Header().Add("Vary", "Accept-Encoding")
	// A write fails only if the client has gone.
	if kubeapiserver.AcceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(answer.Gzipped)
	} else {
		_ = answer.WriteText(w)
	}
	return nil
}

// fleetView describes what has been authorized to the census.
func (a *authorized) fleetView() *fleetmetrics.View {
	visible := fleetmetrics.Clusters{All: a.visible.All, Names: a.visible.Clusters}
	view := &fleetmetrics.View{
		Depth: a.scrape.depth, Scope: a.scope.Filter().Workspaces, Rows: map[schema.GroupResource]storage.Filter{},
		Visible: visible, Readable: visible, FleetReader: a.fleetReader, ExportWarnings: a.exportWarnings,
	}
	streams := []schema.GroupVersionResource{directory.LogicalClusters}
	// kcp may allow a read in a workspace that the caller may not otherwise enter.
	var more []string
	for _, resource := range a.resources {
		rows, allowed := a.permit.Of(resource.GroupResource())
		if !allowed {
			continue
		}
		view.Rows[resource.GroupResource()], view.Readable.All = rows.Filter, view.Readable.All || rows.AnyCluster
		if rows.AnyCluster || len(rows.Clusters) > 0 {
			streams = append(streams, resource)
		}
		if !slices.Equal(rows.Clusters, visible.Names) {
			more = append(more, slices.DeleteFunc(slices.Clone(rows.Clusters), a.visible.Workspace)...)
		}
	}
	if len(more) > 0 {
		view.Readable.Names = slices.Compact(slices.Sorted(slices.Values(append(a.directory.Within(a.scope, more), visible.Names...))))
	}
	view.Warnings = slices.Concat(a.visible.Warnings, a.permit.Warnings, a.directory.Warnings(directory.Coverage{
		Scope: a.scope, Resources: streams, Restricted: !view.Readable.All, Clusters: view.Readable.Names,
	}))
	if a.scope.Single() {
		view.Readable = fleetmetrics.Clusters{Names: []string{a.scope.Workspace.Cluster}}
	}
	return view
}

func (b *backend) exportWarnings(clusters []string) []string {
	exports := []schema.GroupVersionResource{kcp.APIExports.WithVersion("v1alpha1"), kcp.APIExports.WithVersion("v1alpha2")}
	return b.directory.Warnings(directory.Coverage{Resources: exports, Restricted: true, Clusters: clusters})
}
