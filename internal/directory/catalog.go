package directory

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unique"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// profile is one list of APIs. Clusters that serve the same list share a
// profile, so that a union over many clusters has only a few lists to merge.
type profile struct {
	key   unique.Handle[string]
	apis  []storage.API
	users int
}

type catalogIndex struct {
	loaded   bool
	revision int64
	// shared holds what every cluster on a shard serves.
	shared map[string]*profile
	// clusters has more than one entry for a cluster only while it moves.
	clusters map[string][]placement
	profiles map[unique.Handle[string]]*profile
}

type placement struct {
	shard   string
	profile *profile
}

func newCatalogIndex() catalogIndex {
	return catalogIndex{
		shared:   map[string]*profile{},
		clusters: map[string][]placement{},
		profiles: map[unique.Handle[string]]*profile{},
	}
}

func (x *catalogIndex) set(entry storage.ClusterAPIs) {
	next := x.retain(entry.APIs)
	if entry.Cluster == "" {
		x.release(x.shared[entry.Shard])
		delete(x.shared, entry.Shard)
		if next != nil {
			x.shared[entry.Shard] = next
		}
		return
	}
	var placements []placement
	for _, old := range x.clusters[entry.Cluster] {
		if old.shard == entry.Shard {
			x.release(old.profile)
		} else {
			placements = append(placements, old)
		}
	}
	if next != nil {
		placements = append(placements, placement{shard: entry.Shard, profile: next})
	}
	x.clusters[entry.Cluster] = placements
	if len(placements) == 0 {
		delete(x.clusters, entry.Cluster)
	}
}

func (x *catalogIndex) retain(apis []storage.API) *profile {
	if len(apis) == 0 {
		return nil
	}
	parts := make([]string, len(apis))
	for i, api := range apis {
		parts[i] = fmt.Sprintf("%q%d%q%q%q", api.Schema.ID, api.Created.Unix(), api.Identity, api.Export.Workspace, api.Export.Name)
	}
	slices.Sort(parts)
	key := unique.Make(strings.Join(parts, ""))
	shared := x.profiles[key]
	if shared == nil {
		shared = &profile{key: key, apis: apis}
		x.profiles[key] = shared
	}
	shared.users++
	return shared
}

func (x *catalogIndex) release(old *profile) {
	if old == nil {
		return
	}
	if old.users--; old.users == 0 {
		delete(x.profiles, old.key)
	}
}

// Refresh brings the catalog up to what the database held when it was called.
// Call it before saying that a resource is not served.
func (d *Directory) Refresh(ctx context.Context) error {
	return d.catalogRefresh.do(ctx, d.readCatalog)
}

const readTimeout = 30 * time.Second

func (d *Directory) readCatalog(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	// Only the refresher's turn writes the catalog, so it reads it without the lock.
	after := d.catalog.revision
	catalog, err := d.reader.Catalog(ctx, after)
	if errors.Is(err, storage.ErrExpired) || errors.Is(err, storage.ErrFuture) {
		after = 0
		catalog, err = d.reader.Catalog(ctx, after)
	}
	if err != nil {
		return fmt.Errorf("read the catalog of APIs: %w", err)
	}
	var whole catalogIndex
	if after == 0 {
		whole = newCatalogIndex()
		for _, entry := range catalog.Clusters {
			whole.set(entry)
		}
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if after == 0 {
		d.catalog = whole
	} else {
		for _, entry := range catalog.Clusters {
			d.catalog.set(entry)
		}
	}
	d.catalog.loaded, d.catalog.revision = true, catalog.Revision
	if after == 0 || len(catalog.Clusters) > 0 {
		d.announce()
	}
	return nil
}

// ClusterAPIs returns a cluster's own APIs: those that it binds and those that it
// defines. One may be there twice while the cluster moves between shards.
func (d *Directory) ClusterAPIs(cluster string) []storage.API {
	d.mu.RLock()
	defer d.mu.RUnlock()
	placements := d.catalog.clusters[cluster]
	if len(placements) == 1 {
		return placements[0].profile.apis
	}
	var apis []storage.API
	for _, placed := range placements {
		apis = append(apis, placed.profile.apis...)
	}
	return apis
}

// Binders is who binds an APIExport's mirrored resources.
type Binders struct {
	// Clusters is sorted.
	Clusters []string
	// Resources holds each resource that one of the clusters has from the export.
	Resources []schema.GroupResource
}

// Binders returns the clusters that bind an export, whose workspace is a cluster name.
func (d *Directory) Binders(export storage.ExportRef) Binders {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.views.binders.get(export, func() Binders {
		binding := map[*profile]bool{}
		resources := map[schema.GroupResource]bool{}
		for _, candidate := range d.catalog.profiles {
			for _, api := range candidate.apis {
				if api.Export == export {
					binding[candidate], resources[api.Schema.Resource] = true, true
				}
			}
		}
		binders := Binders{Resources: slices.SortedFunc(maps.Keys(resources), compareResources)}
		for cluster, placements := range d.catalog.clusters {
			if slices.ContainsFunc(placements, func(p placement) bool { return binding[p.profile] }) {
				binders.Clusters = append(binders.Clusters, cluster)
			}
		}
		slices.Sort(binders.Clusters)
		return binders
	})
}
