package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm/clause"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/gvr"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// historyBound is the oldest revision of a resource whose history is not as long as the usual.
type historyBound struct {
	APIGroup string `gorm:"primaryKey"`
	Resource string `gorm:"primaryKey"`
	Oldest   int64
}

// keptHistory is the revision from which each resource is complete. None ever goes back.
type keptHistory struct {
	usual int64
	own   map[schema.GroupResource]int64
}

func (k keptHistory) of(resource schema.GroupResource) int64 { return cmp.Or(k.own[resource], k.usual) }

func (k keptHistory) all() []int64 { return append(slices.Collect(maps.Values(k.own)), k.usual) }

// earliest is how far back the times of commits, the gaps and the catalog are needed.
func (k keptHistory) earliest() int64 { return slices.Min(k.all()) }

func readKeptHistory(ctx context.Context, s *session) (keptHistory, error) {
	kept := keptHistory{own: map[schema.GroupResource]int64{}}
	err := s.query(ctx, `SELECT api_group, resource, oldest FROM kcpedia_store.history_bounds
		UNION ALL SELECT '', '', coalesce(default_oldest, oldest) FROM kcpedia_store.state`, nil, func(found scanner) error {
		var resource schema.GroupResource
		var oldest int64
		err := found.Scan(&resource.Group, &resource.Resource, &oldest)
		if resource.Empty() {
			kept.usual = oldest
		} else {
			kept.own[resource] = oldest
		}
		return err
	})
	return kept, err
}

// oldestOf returns a function that gives the revision from which a resource is complete.
func (head bounds) oldestOf(ctx context.Context, s *session) (func(schema.GroupResource) int64, error) {
	if head.earliest == head.Oldest {
		return keptHistory{usual: head.Oldest}.of, nil
	}
	kept, err := readKeptHistory(ctx, s)
	return kept.of, err
}

// narrowed returns the bounds of some resources, and the one of them that is kept for the shortest time.
func (head bounds) narrowed(ctx context.Context, s *session, resources []schema.GroupVersionResource) (_ bounds, shortest schema.GroupResource, err error) {
	if len(resources) == 0 {
		return head, shortest, nil
	}
	oldestOf, err := head.oldestOf(ctx, s)
	shortest = slices.MaxFunc(resources, func(a, b schema.GroupVersionResource) int {
		return cmp.Compare(oldestOf(a.GroupResource()), oldestOf(b.GroupResource()))
	}).GroupResource()
	head.Oldest = oldestOf(shortest)
	return head, shortest, err
}

// checkResources is for a revision that some resources are kept from and others are not.
func (head bounds) checkResources(ctx context.Context, s *session, revision int64, resources []schema.GroupVersionResource) error {
	head, shortest, err := head.narrowed(ctx, s, resources)
	if err != nil || revision >= head.Oldest {
		return err
	}
	if shortest.Empty() {
		return fmt.Errorf("revision %d is %w of every resource, which starts at %d", revision, storage.ErrExpired, head.Oldest)
	}
	expired := &storage.ResourceExpiredError{Resource: shortest}
	_, err = s.one(ctx, "SELECT changed_at FROM kcpedia_store.commits WHERE rev >= $1 ORDER BY rev LIMIT 1", []any{head.Oldest}, &expired.Since)
	return cmp.Or(err, fmt.Errorf("revision %d is too old: %w", revision, expired))
}

// readOf is read for work that needs to know the oldest revision of the resources.
func (s *Store) readOf(ctx context.Context, revision int64, resources []schema.GroupVersionResource, work func(*session, bounds) error) error {
	return s.read(ctx, revision, func(session *session, head bounds) error {
		head, _, err := head.narrowed(ctx, session, resources)
		if err != nil {
			return err
		}
		return work(session, head)
	}, resources...)
}

var _ storage.RetentionChecker = (*Store)(nil)

// CheckKept implements [storage.RetentionChecker].
func (s *Store) CheckKept(ctx context.Context, revision int64, sources []storage.Source) error {
	err := s.read(ctx, revision, func(*session, bounds) error { return nil }, gvr.OfSources(sources)...)
	return s.wrapError(ctx, "check the kept history", err)
}

// advance returns what is to be kept from now on. It needs the tree lock, which every change of rules takes too.
func (w *writeTx) advance(ctx context.Context, before keptHistory, usual time.Duration) (kept keptHistory, err error) {
	rules, err := w.store.currentRules(ctx, w.session)
	if err != nil {
		return kept, err
	}
	usual = rules.retention(schema.GroupResource{}, usual)
	longest, retentions := usual, map[schema.GroupResource]time.Duration{}
	if len(before.own) > 0 || rules.hasRules() {
		resources, err := readResources(ctx, w.session)
		if err != nil {
			return kept, err
		}
		for _, resource := range resources {
			retention := rules.retention(resource.GroupResource(), usual)
			retentions[resource.GroupResource()], longest = retention, max(longest, retention)
		}
	}
	// These say which workspaces there were, whatever is asked of the past.
	retentions[logicalClusters.gvr().GroupResource()] = longest

	now, _, err := w.store.engine.clock(ctx, w.session)
	revisions := map[time.Duration]int64{}
	revisionBefore := func(retention time.Duration) int64 {
		if _, known := revisions[retention]; !known && err == nil {
			revisions[retention], err = revisionAt(ctx, w.session, now.Add(-retention))
		}
		return revisions[retention]
	}
	kept = keptHistory{usual: max(before.usual, revisionBefore(usual)), own: map[schema.GroupResource]int64{}}
	for resource, retention := range retentions {
		if oldest := max(before.of(resource), revisionBefore(retention)); oldest != kept.usual {
			kept.own[resource] = oldest
		}
	}
	return kept, err
}

func (w *writeTx) saveKeptHistory(ctx context.Context, before, kept keptHistory) error {
	if len(kept.own) == 0 {
		w.queue("UPDATE kcpedia_store.state SET oldest = $1, earliest = NULL, default_oldest = NULL", kept.usual)
	} else {
		w.queue("UPDATE kcpedia_store.state SET oldest = $1, earliest = $2, default_oldest = $3", slices.Max(kept.all()), kept.earliest(), kept.usual)
	}
	for resource := range before.own {
		if kept.own[resource] == 0 {
			w.queue("DELETE FROM kcpedia_store.history_bounds WHERE api_group = $1 AND resource = $2", resource.Group, resource.Resource)
		}
	}
	var changed []historyBound
	for resource, oldest := range kept.own {
		if oldest != before.own[resource] {
			changed = append(changed, historyBound{APIGroup: resource.Group, Resource: resource.Resource, Oldest: oldest})
		}
	}
	return w.orm(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(changed).Error
}

// trimResources trims each resource by its own index, and so passes over nothing that another keeps.
func (s *Store) trimResources(ctx context.Context) error {
	ended := byRevision("rev_to")
	expired := func(res, oldest string) string {
		return fmt.Sprintf("SELECT o.rev_to FROM kcpedia_store.history o WHERE o.res = %[2]s AND %[1]s > 0 AND %[1]s <= %[3]s ORDER BY %[1]s", ended, res, oldest)
	}
	due := map[int64]int64{}
	err := s.read(ctx, 0, func(session *session, _ bounds) error {
		query := "SELECT b.res, b.oldest FROM kcpedia_store.resource_bounds b WHERE (" + expired("b.res", "b.oldest") + " LIMIT 1) IS NOT NULL"
		if session.distributed {
			// Citus cannot ask that of each, so every resource is tried that is kept for less than the longest.
			query = "SELECT res, oldest FROM kcpedia_store.resource_bounds WHERE oldest > (SELECT earliest FROM kcpedia_store.state)"
		}
		return session.query(ctx, query, nil, func(found scanner) error {
			var res, oldest int64
			err := found.Scan(&res, &oldest)
			due[res] = oldest
			return err
		})
	})
	if err != nil {
		return err
	}
	for res, oldest := range due {
		err := s.inSteps(ctx, func(session *session) (int64, error) {
			ends, err := column[int64](ctx, session, expired("$1", "$2")+" LIMIT $3", res, oldest, trimStep)
			if err != nil || len(ends) == 0 {
				return 0, err
			}
			return deleteHistory(ctx, session, "rev_to = ANY($1)", ends)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// thinCommits forgets the times of the commits between two revisions of which nothing is
// kept. Otherwise one quiet resource that is kept for months would keep every commit
// of the busy ones. Such a time then gives an earlier revision, with the same objects.
func (s *Store) thinCommits(ctx context.Context, after, before int64) error {
	return s.inSteps(ctx, func(session *session) (int64, error) {
		page, err := column[int64](ctx, session, "SELECT rev FROM kcpedia_store.commits WHERE rev > $1 AND rev < $2 ORDER BY rev LIMIT $3", after, before, trimStep)
		if err != nil || len(page) == 0 {
			return 0, err
		}
		forgotten, err := unusedCommits(ctx, session, after, page)
		if after = page[len(page)-1]; err == nil && len(forgotten) > 0 {
			err = session.run(ctx, "DELETE FROM kcpedia_store.commits WHERE rev = ANY($1)", forgotten)
		}
		return int64(len(page)), err
	})
}

// unusedCommits returns those of the commits after a revision that no row and no bound needs.
func unusedCommits(ctx context.Context, s *session, after int64, commits []int64) ([]int64, error) {
	query := `SELECT c.rev FROM (SELECT rev, coalesce(lag(rev) OVER (ORDER BY rev), $1) AS previous
		FROM kcpedia_store.commits WHERE rev > $1 AND rev <= $2) c WHERE c.rev NOT IN (SELECT oldest FROM kcpedia_store.history_bounds)`
	args := []any{after, commits[len(commits)-1]}
	var used []int64
	for _, side := range changeSides {
		if !s.distributed {
			query += fmt.Sprintf(` AND (SELECT o.%[2]s FROM kcpedia_store.%[1]s o WHERE o.%[2]s > c.previous AND o.%[2]s <= c.rev ORDER BY o.%[2]s LIMIT 1) IS NULL`,
				side.table, side.column)
			continue
		}
		// Citus cannot ask that of each commit, so the workers say which commit each of their rows is from.
		places, err := column[int](ctx, s, fmt.Sprintf("SELECT DISTINCT width_bucket(%[2]s - 1, $3::bigint[]) FROM kcpedia_store.%[1]s WHERE %[2]s > $1 AND %[2]s <= $2",
			side.table, side.column), append(args, commits)...)
		if err != nil {
			return nil, err
		}
		for _, place := range places {
			used = append(used, commits[place])
		}
	}
	unused, err := column[int64](ctx, s, query, args...)
	return slices.DeleteFunc(unused, func(commit int64) bool { return slices.Contains(used, commit) }), err
}
