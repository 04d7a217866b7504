package sqlstore

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kcpedia/kcpedia/internal/gvr"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// A run is how many of the resources' changes are tested at once. A call tries a
	// short one first, and a long one if that had few matches.
	shortRun, longRun = 2_000, 32_000
	// minRun is the least that is tested of each resource, however many there are.
	minRun = 20
	// fewMatches is how many changes a run must have to be worth a call.
	fewMatches = 100
)

var _ storage.SelectedChangeReader = (*Store)(nil)

// changeSelection is what can be told of a watch's changes from their rows alone.
type changeSelection struct {
	engine    searcher
	resources []int64
	filter    storage.Filter
	// clusters, if confined, are the only ones that can hold a match.
	clusters []string
	confined bool
}

func selectChanges(ctx context.Context, engine searcher, s *session, sources []storage.Source) (*changeSelection, error) {
	c := &changeSelection{engine: engine, resources: slices.Collect(maps.Keys(resourcesOf(sources))), confined: true}
	scopes, clusters, alike := newScopeFinder(engine, s), map[string]bool{}, true
	for i, source := range sources {
		f := source.Filter
		filter := storage.Filter{Workspaces: f.Workspaces, Allowed: f.Allowed, Shards: f.Shards, Namespaces: f.Namespaces, Names: f.Names, Labels: f.Labels}
		if i > 0 && reflect.DeepEqual(filter, c.filter) {
			continue
		}
		own, confined, err := scopes.find(ctx, filter)
		if err != nil {
			return nil, err
		}
		for _, cluster := range own {
			clusters[cluster] = true
		}
		c.filter, c.confined, alike = filter, c.confined && confined, i == 0
	}
	if c.clusters = slices.Collect(maps.Keys(clusters)); !alike {
		c.filter = storage.Filter{}
	}
	return c, nil
}

// inRun returns the selected revisions among each resource's first changes after
// a revision, and how far, up to head, those are complete.
func (c *changeSelection) inRun(ctx context.Context, s *session, after, head int64, run int) (revisions []int64, through int64, err error) {
	p := &params{}
	conditions := c.engine.rowConditions(p, c.filter)
	if c.confined {
		conditions = append(conditions, p.oneOf("o.cluster", c.clusters))
	}
	from, most, resources := p.bind(after, "bigint"), max(run/len(c.resources), minRun), p.bind(c.resources, "bigint[]")
	var queries []string
	for _, side := range changeSides {
		// Each row is a list: where a run was cut, or 0, and then its selected revisions.
		// SQLite has no lateral join that could give them as rows.
		queries = append(queries, fmt.Sprintf(`SELECT (
			SELECT CASE WHEN count(*) = %[1]d THEN max(rev) ELSE 0 END || coalesce(' ' || string_agg(CAST(rev AS text), ' ') FILTER (WHERE selected), '')
			FROM (SELECT %[2]s AS rev, %[3]s AS selected FROM kcpedia_store.%[4]s o WHERE o.res = r.id AND %[2]s > %[5]s ORDER BY %[2]s LIMIT %[1]d) run
			) FROM kcpedia_store.resources r WHERE r.id = ANY(%[6]s)`, most, byRevision(side.column), and(conditions...), side.table, from, resources))
	}
	lists, err := column[string](ctx, s, strings.Join(queries, " UNION ALL "), p.values...)
	through = head
	for _, list := range lists {
		for i, text := range strings.Fields(list) {
			switch revision, err := strconv.ParseInt(text, 10, 64); {
			case err != nil:
				return nil, 0, err
			case i > 0:
				revisions = append(revisions, revision)
			case revision != 0:
				through = min(through, revision)
			}
		}
	}
	return slices.DeleteFunc(revisions, func(revision int64) bool { return revision > through }), through, err
}

// inClusters returns at least the first page of the selected revisions after one.
// It reads every row of the selection's clusters, and none of any other.
func (c *changeSelection) inClusters(ctx context.Context, s *session, after int64) ([]int64, error) {
	p := &params{}
	conditions := and(append(c.engine.rowConditions(p, c.filter),
		"o.res = ANY("+p.bind(c.resources, "bigint[]")+")", p.oneOf("o.cluster", c.clusters))...)
	from := p.bind(after, "bigint")
	var queries []string
	for _, side := range changeSides {
		// "+ 0" keeps the planner off the indexes of revisions.
		queries = append(queries, fmt.Sprintf("SELECT o.%[1]s + 0 FROM kcpedia_store.%[2]s o WHERE o.%[1]s + 0 > %[3]s AND %[4]s",
			side.column, side.table, from, conditions))
	}
	// A revision shows in at most two places.
	return column[int64](ctx, s, fmt.Sprintf("SELECT * FROM (%s) o ORDER BY 1 LIMIT %d", strings.Join(queries, " UNION ALL "), 2*changesPerPage), p.values...)
}

// onCitus returns at least the first page of the selected revisions after one, up to head.
func (c *changeSelection) onCitus(ctx context.Context, s *session, after, head int64) ([]int64, error) {
	p := &params{}
	conditions := append(c.engine.rowConditions(p, c.filter), "o.res = ANY("+p.bind(c.resources, "bigint[]")+")")
	if c.confined {
		conditions = append(conditions, p.oneOf("o.cluster", c.clusters))
	}
	from, to := p.bind(after, "bigint"), p.bind(head, "bigint")
	var queries []string
	for _, side := range changeSides {
		revision := "o." + side.column
		if len(c.resources) == 1 {
			revision = byRevision(side.column)
		}
		queries = append(queries, fmt.Sprintf("SELECT %[1]s FROM kcpedia_store.%[2]s o WHERE %[1]s > %[3]s AND %[1]s <= %[4]s AND %[5]s ORDER BY 1 LIMIT %[6]d",
			revision, side.table, from, to, and(conditions...), changesPerPage))
	}
	return column[int64](ctx, s, unionAll(queries), p.values...)
}

// inRuns returns, in no order, selected revisions after one that are complete up to through.
func (c *changeSelection) inRuns(ctx context.Context, s *session, after, head int64) (revisions []int64, through int64, err error) {
	revisions, through, err = c.inRun(ctx, s, after, head, shortRun)
	if err != nil || through == head || len(revisions) >= fewMatches {
		return revisions, through, err
	}
	var more []int64
	if c.confined {
		more, err = c.inClusters(ctx, s, through)
		through = head
	} else {
		more, through, err = c.inRun(ctx, s, through, head, longRun)
	}
	return append(revisions, more...), through, err
}

// revisions returns, in order, all the selected ones after a revision and up to through.
func (c *changeSelection) revisions(ctx context.Context, s *session, after, head int64) (revisions []int64, through int64, err error) {
	if len(c.resources) == 0 || c.confined && len(c.clusters) == 0 {
		return nil, head, nil
	}
	if through = head; s.distributed {
		revisions, err = c.onCitus(ctx, s, after, head)
	} else {
		revisions, through, err = c.inRuns(ctx, s, after, head)
	}
	slices.Sort(revisions)
	if revisions = slices.Compact(revisions); len(revisions) >= changesPerPage {
		revisions, through = revisions[:changesPerPage], revisions[changesPerPage-1]
	}
	return revisions, through, err
}

// SelectedChanges implements [storage.SelectedChangeReader].
func (s *Store) SelectedChanges(ctx context.Context, after int64, sources []storage.Source) (storage.ChangePage, error) {
	return s.readChanges(ctx, after, gvr.OfSources(sources), func(session *session, head int64) (page storage.ChangePage, err error) {
		selection, err := selectChanges(ctx, s.engine, session, sources)
		if err != nil {
			return page, err
		}
		revisions, through, err := selection.revisions(ctx, session, after, head)
		if err != nil || len(revisions) == 0 {
			return storage.ChangePage{Through: through}, err
		}
		set := changeSet{}
		for _, side := range changeSides {
			p := &params{}
			condition := "o." + side.column + " = ANY(" + p.bind(revisions, "bigint[]") + ")"
			if session.distributed && selection.confined {
				condition += " AND " + p.oneOf("o.cluster", selection.clusters)
			}
			set.queueRead(session, side.table, side.column, condition, p.values...)
		}
		if err := session.sendQueued(ctx); err != nil {
			return page, err
		}
		return set.page(ctx, session, through, resourcesOf(sources))
	})
}
