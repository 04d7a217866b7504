package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
)

const (
	scrapers     = 50
	scrapeTarget = "1 s"
)

// fleetMetrics times scrapes of a filled fleet that has the widgets of [fleet.addRelated].
// The apiserver must not have been scraped yet.
func (b *bench) fleetMetrics(ctx context.Context, f *fleet, s *server, filled filling) error {
	if err := f.publishExport(ctx); err != nil {
		return err
	}
	bound, firstTenants := f.len(), seedsPerWorkspace
	for slot := range filled.slots() {
		if !filled.deleted(slot) {
			if bound++; filled.workspace(slot) == 0 {
				firstTenants++
			}
		}
	}
	widgets := bound + 1 + ownedWidgets
	t := b.table(fmt.Sprintf("Fleet metrics of %d objects in %d workspaces", widgets, len(f.clusters)),
		"Scrape", "Series", "Median", fmt.Sprintf("The slowest of %d at once", scrapers), "Target")
	reader, err := rest.HTTPClientFor(s.Admin())
	if err != nil {
		return err
	}
	before, start := peakMemory(s.Process), time.Now()
	if _, err := scrape(ctx, reader, s.URL+"/metrics/fleet", ""); err != nil {
		return err
	}
	t.row("An apiserver's first, which counts the objects", "", milliseconds(time.Since(start)), "", scrapeTarget)
	counted := peakMemory(s.Process)

	// Each tenant has one workspace, and there are as many as there are scrapers.
	tenants := make([]*http.Client, min(scrapers, len(f.clusters)))
	for i := range tenants {
		if tenants[i], err = rest.HTTPClientFor(s.User(fmt.Sprint("admin-", i))); err != nil {
			return err
		}
	}
	// These share no authorization.
	readers := make([]*http.Client, scrapers)
	for i := range readers {
		if readers[i], err = rest.HTTPClientFor(s.User(fmt.Sprint("scraper-", i), "system:masters")); err != nil {
			return err
		}
	}
	const export = "/services/kcpedia/exports/root:widgets/scopes/*/metrics/fleet"
	for _, asked := range []struct {
		name, path string
		callers    []*http.Client
		widgets    int
	}{
		{"The fleet", "/metrics/fleet", []*http.Client{reader}, widgets},
		{"By organisation", "/metrics/fleet?by=depth:2", []*http.Client{reader}, widgets},
		{"By workspace", "/metrics/fleet?by=workspace", []*http.Client{reader}, widgets},
		{"An export that every workspace binds", export, []*http.Client{reader}, bound},
		{"The same, each scrape as another user", export, readers, bound},
		{"Tenants, each their own", "/clusters/*/metrics/fleet", tenants, firstTenants},
	} {
		text, err := scrape(ctx, asked.callers[0], s.URL+asked.path, "")
		series, got := sumWidgets(text)
		if err == nil && got != asked.widgets {
			err = fmt.Errorf("%s counts %d widgets, want %d", asked.path, got, asked.widgets)
		}
		if err != nil {
			return err
		}
		// As Prometheus does, these ask for gzip. They do not spend the server's cores on decompressing it.
		fetch := func(ctx context.Context, i int) error {
			_, err := scrape(ctx, asked.callers[i%len(asked.callers)], s.URL+asked.path, "gzip")
			return err
		}
		took, err := b.medians(ctx, func(ctx context.Context) error { return fetch(ctx, 0) })
		if err != nil {
			return err
		}
		var together errgroup.Group
		start := time.Now()
		for i := range scrapers {
			together.Go(func() error { return fetch(ctx, i) })
		}
		if err := together.Wait(); err != nil {
			return err
		}
		t.row(asked.name, strconv.Itoa(series), milliseconds(took[0]), milliseconds(time.Since(start)), scrapeTarget)
	}
	t.row("Peak memory: before the first; after it; at the end", "", before+"; "+counted+"; "+peakMemory(s.Process), "", "")
	return nil
}

// publishExport gives the export that every workspace binds its schema and its identity.
func (f *fleet) publishExport(ctx context.Context) error {
	lease, err := f.store.Acquire(ctx, "published", "bench", time.Hour)
	if err != nil {
		return err
	}
	stream, export := storage.Stream{Shard: lease.Name, Resource: kcp.APIExports.WithVersion("v1alpha1")}, fakeshard.Export{Cluster: kcp.RootCluster, Name: "widgets"}
	content, err := storage.NewContent(
		fmt.Appendf(nil, `{"metadata":{"name":%q},"spec":{"latestResourceSchemas":["v1.%s"]},"status":{"identityHash":%q}}`, export.Name, widgetSchema.Resource, export.Identity()),
		storage.ContentSource{Shard: lease.Name, Cluster: export.Cluster, APIVersion: stream.Resource.GroupVersion().String(), Kind: "APIExport"})
	if err == nil {
		_, err = f.store.Open(ctx, lease, stream, true)
	}
	if err != nil {
		return err
	}
	return f.store.Apply(ctx, lease, storage.Batch{Part: storage.Part{Stream: stream}, Ops: []storage.Op{{Content: content}}})
}

// scrape returns the body in the encoding asked for or, with none, as text.
func scrape(ctx context.Context, client *http.Client, url, encoding string) (string, error) {
	get, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	if encoding != "" {
		get.Header.Set("Accept-Encoding", encoding)
	}
	response, err := client.Do(get)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s: %s", url, response.Status, body)
	}
	return string(body), err
}

func sumWidgets(text string) (series, widgets int) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "#") {
			series++
		}
		if strings.HasPrefix(line, `kcpedia_fleet_objects{resource="`+widgetSchema.Resource.String()+`"`) {
			count, _ := strconv.Atoi(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]))
			widgets += count
		}
	}
	return series, widgets
}
