package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/gvr"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// maxGatheredClusters is the most clusters whose changes are read cluster by cluster,
	// and maxWalkedResources the most resources whose changes are read one by one.
	maxGatheredClusters = 2000
	maxWalkedResources  = 8
)

// changePlan is a selection of changes, made ready for one snapshot.
type changePlan struct {
	storage.ChangeSelection
	engine     engine
	onPostgres bool
	earliest   bool

	resources map[int64]schema.GroupVersionResource
	// versioned are the resources of which several versions are read.
	versioned []int64
	views     []changeView
	starts    []historyStart
	// shards has every shard that was ever mirrored, if a filter names an identity.
	shards []string
	// canLeave says that an object can go out of sight without being deleted.
	canLeave bool
	// byName says that the filter names its objects.
	byName bool
	// after and through bound the revisions of all the changes.
	after, through int64
}

// changeView is the sources that share a filter.
type changeView struct {
	resources []int64
	filter    storage.Filter
}

// historyStart is the resources whose kept changes are those after a revision.
type historyStart struct {
	resources []int64
	revision  int64
}

func (s *Store) newChangePlan(selection storage.ChangeSelection) (*changePlan, error) {
	p := &changePlan{ChangeSelection: selection, engine: s.engine, onPostgres: s.engine.indexed(), resources: resourcesOf(selection.Sources)}
	p.byName = slices.ContainsFunc(p.Filter.Names, func(term storage.SetTerm) bool { return !term.Not })
	versions := map[schema.GroupResource][]int64{}
	for _, source := range selection.Sources {
		res := resourceID(source.Resource)
		versions[source.Resource.GroupResource()] = append(versions[source.Resource.GroupResource()], res)
		if i := slices.IndexFunc(p.views, func(view changeView) bool { return reflect.DeepEqual(view.filter, source.Filter) }); i >= 0 {
			p.views[i].resources = append(p.views[i].resources, res)
			continue
		}
		p.views = append(p.views, changeView{resources: []int64{res}, filter: source.Filter})
		p.canLeave = p.canLeave || changesWithState(source.Filter)
	}
	for _, ids := range versions {
		if len(ids) > 1 {
			p.versioned = append(p.versioned, ids...)
		}
	}
	if !selectsChanges(p.Filter) || namesIdentity(p.Filter) ||
		slices.ContainsFunc(p.views, func(view changeView) bool { return !selectsChanges(view.filter) }) {
		return nil, fmt.Errorf("%w: changes are selected only by workspace, shard, namespace, name, label and export", storage.ErrInvalidQuery)
	}
	return p, nil
}

func selectsChanges(filter storage.Filter) bool {
	filter.Workspaces, filter.Shards, filter.Namespaces, filter.Names, filter.Labels, filter.Exports, filter.Allowed = nil, nil, nil, nil, nil, nil, nil
	filter.AnyOf = nil
	return reflect.ValueOf(filter).IsZero()
}

func namesIdentity(filter storage.Filter) bool {
	return slices.ContainsFunc(filter.Exports, func(term storage.ExportTerm) bool { return term.Identity != "" })
}

func (p *changePlan) resourceIDs() []int64 { return slices.Sorted(maps.Keys(p.resources)) }

// setBounds turns times into revisions. through is the newest that is wanted, or 0.
func (p *changePlan) setBounds(ctx context.Context, s *session, head bounds, through int64) (err error) {
	if through > head.Revision {
		return fmt.Errorf("revision %d is %w, which is at %d", through, storage.ErrFuture, head.Revision)
	}
	lastBefore := func(t time.Time, otherwise int64) (revision int64) {
		if t.IsZero() || err != nil {
			return otherwise
		}
		revision, err = revisionAt(ctx, s, roundUp(t).Add(-time.Microsecond))
		return revision
	}
	since, horizon := lastBefore(p.Since, 0), lastBefore(p.Horizon, 0)
	p.through = min(cmp.Or(through, head.Revision), lastBefore(p.Before, head.Revision))
	if err != nil || len(p.resources) == 0 {
		return err
	}

	oldestOf, err := head.oldestOf(ctx, s)
	if err != nil {
		return err
	}
	byStart := map[int64][]int64{}
	for _, res := range p.resourceIDs() {
		start := max(oldestOf(p.resources[res].GroupResource()), horizon)
		byStart[start] = append(byStart[start], res)
	}
	p.starts = nil
	for _, revision := range slices.Sorted(maps.Keys(byStart)) {
		p.starts = append(p.starts, historyStart{resources: byStart[revision], revision: revision})
	}
	if p.through < p.starts[0].revision {
		return fmt.Errorf("the changes up to then are %w", storage.ErrExpired)
	}
	if p.after = max(since, p.starts[0].revision); p.earliest {
		p.after = since
	}
	for _, start := range p.starts {
		if p.Cut != nil && (!p.Since.IsZero() && since < start.revision || p.through < start.revision) {
			if err := p.reportCut(ctx, s, start, start.revision == horizon); err != nil {
				return err
			}
		}
	}
	if slices.ContainsFunc(p.views, func(view changeView) bool { return namesIdentity(view.filter) }) {
		p.shards, err = everyShard(ctx, s)
	}
	return err
}

// everyShard goes by the leases. History outlives a stream and its shard, and so does the shard's lease.
func everyShard(ctx context.Context, s *session) (shards []string, err error) {
	err = s.orm(ctx).Model(&lease{}).Where("name NOT LIKE '%/%'").Pluck("name", &shards).Error
	return shards, err
}

func (p *changePlan) reportCut(ctx context.Context, s *session, start historyStart, atHorizon bool) error {
	at := p.Horizon
	if !atHorizon {
		if _, err := s.one(ctx, "SELECT changed_at FROM kcpedia_store.commits WHERE rev >= $1 ORDER BY rev LIMIT 1", []any{start.revision}, &at); err != nil {
			return err
		}
	}
	resources := make([]schema.GroupVersionResource, len(start.resources))
	for i, res := range start.resources {
		resources[i] = p.resources[res]
	}
	slices.SortFunc(resources, gvr.Compare)
	p.Cut(at, resources)
	return nil
}

// narrowRoutes returns routes that together reach all the changes, by the narrowest index that there is.
func (p *changePlan) narrowRoutes(ctx context.Context, s *session) ([]changeRoute, error) {
	finder, clusters, confined := newScopeFinder(p.engine, s), []string{}, true
	for i := 0; i < len(p.views) && confined; i++ {
		found, ok, err := finder.find(ctx, p.views[i].filter.And(p.Filter))
		if err != nil {
			return nil, err
		}
		clusters = intersect(nil, false, append(clusters, found...))
		confined = ok && len(clusters) <= maxGatheredClusters
	}
	switch {
	case confined && len(clusters) == 0:
		return nil, nil
	case confined:
		return []changeRoute{{clusters: clusters}}, nil
	case len(p.resources) > maxWalkedResources:
		return []changeRoute{{}}, nil
	}
	var routes []changeRoute
	for _, res := range p.resourceIDs() {
		routes = append(routes, changeRoute{resource: res})
	}
	return routes, nil
}

// isOneKey reports whether all that a route can find has the same key.
func (p *changePlan) isOneKey(route changeRoute) bool {
	isOne := func(term storage.SetTerm) bool { return !term.Not && len(term.Values) == 1 }
	return len(p.resources) == 1 && len(route.clusters) == 1 && slices.ContainsFunc(p.Filter.Namespaces, isOne) && slices.ContainsFunc(p.Filter.Names, isOne)
}
