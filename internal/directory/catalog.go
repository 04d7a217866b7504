package directory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unique"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// apiList is one list of APIs. Clusters that serve the same APIs share a
// list, so that a union over many clusters has only a few lists to merge.
type apiList struct {
	key   unique.Handle[string]
	apis  []storage.API
	users int
}

type catalogIndex struct {
	loaded bool
	// revision is what the last read reached, and changedBy what the last one that brought a change did.
	revision, changedBy int64
	// shared holds what every cluster on a shard serves.
	shared map[string]*apiList
	// clusters has more than one entry for a cluster only while it moves.
	clusters map[string][]placement
	apiLists map[unique.Handle[string]]*apiList
}

type placement struct {
	shard   string
	apiList *apiList
}

func newCatalogIndex() catalogIndex {
	return catalogIndex{
		shared:   map[string]*apiList{},
		clusters: map[string][]placement{},
		apiLists: map[unique.Handle[string]]*apiList{},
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
			x.release(old.apiList)
		} else {
			placements = append(placements, old)
		}
	}
	if next != nil {
		placements = append(placements, placement{shard: entry.Shard, apiList: next})
	}
	x.clusters[entry.Cluster] = placements
	if len(placements) == 0 {
		delete(x.clusters, entry.Cluster)
	}
}

func (x *catalogIndex) retain(apis []storage.API) *apiList {
	if len(apis) == 0 {
		return nil
	}
	parts := make([]string, len(apis))
	for i, api := range apis {
		parts[i] = fmt.Sprintf("%q%d%q%q%q", api.Schema.ID, api.Created.Unix(), api.Identity, api.Export.Workspace, api.Export.Name)
	}
	slices.Sort(parts)
	key := unique.Make(strings.Join(parts, ""))
	shared := x.apiLists[key]
	if shared == nil {
		shared = &apiList{key: key, apis: apis}
		x.apiLists[key] = shared
	}
	shared.users++
	return shared
}

func (x *catalogIndex) release(old *apiList) {
	if old == nil {
		return
	}
	if old.users--; old.users == 0 {
		delete(x.apiLists, old.key)
	}
}

// Refresh brings the catalog up to what the database held when it was called.
// Call it before saying that a resource is not served.
func (d *Directory) Refresh(ctx context.Context) error {
	// Others wait for this read, whoever has asked for it.
	return d.catalogRefresh.do(storage.Reserve(ctx), d.readCatalog)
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
		d.catalog.changedBy = catalog.Revision
		d.notifyChanged()
	}
	return nil
}

// APIsChangedAfter reports whether any cluster may have had other APIs at a revision than it has now.
func (d *Directory) APIsChangedAfter(revision int64) bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return revision < d.catalog.changedBy
}

// placements returns where a cluster's own APIs come from, with the lock held. The
// workspace's own shard wins: a tenant can make a cluster of its name on another.
func (d *Directory) placements(cluster string) []placement {
	all := d.catalog.clusters[cluster]
	// In a provider's mirror, a consumer is on one shard for each export that it binds.
	if len(all) > 1 && !kcp.IsExportShard(all[0].shard) {
		shard := d.workspaces.byCluster[cluster].Shard
		if i := slices.IndexFunc(all, func(placed placement) bool { return placed.shard == shard }); i >= 0 {
			return all[i : i+1]
		}
	}
	return all
}

// ClusterAPI returns a resource that a cluster binds or defines itself.
func (d *Directory) ClusterAPI(cluster string, resource schema.GroupResource) (storage.API, bool) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for _, placed := range d.placements(cluster) {
		for _, api := range placed.apiList.apis {
			if api.Schema.Resource == resource {
				return api, true
			}
		}
	}
	return storage.API{}, false
}

// Binders returns, in order, the clusters that have a mirrored resource from an
// export, whose workspace is a cluster name.
func (d *Directory) Binders(export storage.ExportRef) []string {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.derived.binders.get(export, func() (clusters []string) {
		binds := map[*apiList]bool{}
		for _, candidate := range d.catalog.apiLists {
			binds[candidate] = slices.ContainsFunc(candidate.apis, func(api storage.API) bool { return api.Export == export })
		}
		for cluster, placements := range d.catalog.clusters {
			if slices.ContainsFunc(placements, func(p placement) bool { return binds[p.apiList] }) {
				clusters = append(clusters, cluster)
			}
		}
		slices.Sort(clusters)
		return clusters
	})
}
