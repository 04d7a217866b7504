package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

const changesPerPage = 1000

// change is the rows that one revision ended and began.
type change struct {
	revision  int64
	time      time.Time
	old, next *row
}

func (c *change) rows() []*row {
	return slices.DeleteFunc([]*row{c.old, c.next}, func(r *row) bool { return r == nil })
}

func (c *change) size() (size int) {
	for _, r := range c.rows() {
		size += int(r.size)
	}
	return size
}

// changeSet gathers changes by revision.
type changeSet map[int64]*change

// queueRead has the next round trip add the rows of a table that the revisions in a column
// began or ended. It returns where those revisions will be.
func (set changeSet) queueRead(s *session, table, revisionColumn, condition string, args ...any) *[]int64 {
	var revisions []int64
	timeColumn := "changed_at"
	if revisionColumn == "rev_to" {
		timeColumn = "ended_at"
	}
	query := fmt.Sprintf("SELECT %s, o.%s, o.%s FROM kcpedia_store.%s o WHERE %s", servedList, revisionColumn, timeColumn, table, condition)
	s.queueQuery(query, args, func(found scanner) error {
		r, c := &row{}, &change{}
		if err := found.Scan(r.served(&c.revision, &c.time)...); err != nil {
			return err
		}
		revisions = append(revisions, c.revision)
		c = cmp.Or(set[c.revision], c)
		if set[c.revision] = c; revisionColumn == "rev" {
			c.next = r
		} else {
			c.old = r
		}
		return nil
	})
	return &revisions
}

// changeSides are the places where a revision shows.
var changeSides = []struct{ table, column string }{{"objects", "rev"}, {"history", "rev"}, {"history", "rev_to"}}

// through returns, in order, the changes up to a revision.
func (set changeSet) through(revision int64) []*change {
	sorted := slices.SortedFunc(maps.Values(set), func(a, b *change) int { return cmp.Compare(a.revision, b.revision) })
	return slices.DeleteFunc(sorted, func(c *change) bool { return c.revision > revision })
}

// page returns as many of the changes up to a revision as fit the budget.
func (set changeSet) page(ctx context.Context, s *session, through int64, names map[int64]schema.GroupVersionResource) (storage.ChangePage, error) {
	changes := set.through(through)
	loaded, err := loadChanges(ctx, s, changes, names)
	if err == nil && len(loaded) < len(changes) {
		through = loaded[len(loaded)-1].Revision
	}
	return storage.ChangePage{Changes: loaded, Through: through}, err
}

// readChanges checks that changes can be read after a revision, and calls read if there are any.
func (s *Store) readChanges(ctx context.Context, after int64, resources []schema.GroupVersionResource,
	read func(s *session, head int64) (storage.ChangePage, error),
) (page storage.ChangePage, err error) {
	if after <= 0 {
		return page, fmt.Errorf("read changes: revision %d is %w", after, storage.ErrExpired)
	}
	err = s.read(ctx, after, func(session *session, head bounds) (err error) {
		if after < head.watchableFrom {
			return fmt.Errorf("revision %d is %w: workspace paths have been corrected since", after, storage.ErrExpired)
		}
		if err := head.checkWatchable(ctx, session, after, resources); err != nil {
			return err
		}
		if page.Through = head.Revision; after < head.Revision {
			page, err = read(session, head.Revision)
			page.More = page.Through < head.Revision
		}
		return err
	}, resources...)
	if err != nil {
		return storage.ChangePage{}, s.wrapError(ctx, "read changes", err)
	}
	return page, nil
}

// Changes implements [storage.Reader].
func (s *Store) Changes(ctx context.Context, after int64, resources []schema.GroupVersionResource) (storage.ChangePage, error) {
	return s.readChanges(ctx, after, resources, func(session *session, through int64) (page storage.ChangePage, err error) {
		names := map[int64]schema.GroupVersionResource{}
		for _, resource := range resources {
			names[resourceID(resource)] = resource
		}
		if len(resources) == 0 {
			if names, err = readResources(ctx, session); err != nil {
				return page, err
			}
		}
		if !session.distributed {
			s.engine.keepPlans(session)
		}
		set, found := changeSet{}, make([]*[]int64, len(changeSides))
		for i, side := range changeSides {
			// "+ 0" keeps the planner on the index of revisions.
			condition := fmt.Sprintf("o.%[1]s > $1 AND o.%[1]s <= $2 AND o.res + 0 = ANY($3) ORDER BY o.%[1]s LIMIT %d", side.column, changesPerPage)
			found[i] = set.queueRead(session, side.table, side.column, condition, after, through, slices.Collect(maps.Keys(names)))
		}
		if err := session.sendQueued(ctx); err != nil {
			return page, err
		}
		for _, revisions := range found {
			if len(*revisions) == changesPerPage {
				through = min(through, (*revisions)[changesPerPage-1])
			}
		}
		return set.page(ctx, session, through, names)
	})
}

// History implements [storage.Reader].
func (s *Store) History(ctx context.Context, key storage.Key, limit int) (history []storage.Change, err error) {
	res, stored := resourceID(key.Resource), newRowKey(key.Cluster, key.Namespace, key.Name)
	limit = max(limit, 0)
	err = s.readOf(ctx, 0, []schema.GroupVersionResource{key.Resource}, func(session *session, head bounds) error {
		set := changeSet{}
		for _, side := range changeSides {
			condition, args := "o.res = $1 AND o.cluster = $2 AND o.namespace = $3 AND o.name = $4", []any{res, stored.cluster, stored.namespace, stored.name}
			if side.table == "history" {
				// On Citus, the newest of these may have ended after the head.
				condition, args = condition+" AND o.rev_to + 0 > $5 AND o.rev + 0 <= $6 ORDER BY o.rev_to DESC LIMIT $7", append(args, head.Oldest, head.Revision, limit+1)
			}
			set.queueRead(session, side.table, side.column, condition, args...)
		}
		if err := session.sendQueued(ctx); err != nil {
			return err
		}
		changes := set.through(head.Revision)
		slices.Reverse(changes)
		history, err = loadChanges(ctx, session, changes[:min(limit, len(changes))], map[int64]schema.GroupVersionResource{res: key.Resource})
		for i := range history {
			history[i].Truncated = history[i].Revision <= head.Oldest
		}
		return err
	})
	return history, s.wrapError(ctx, "read the history of "+describeKey(key), err)
}

// loadChanges returns as many of the changes, with their objects, as fit the budget. It ends the read.
func loadChanges(ctx context.Context, s *session, changes []*change, names map[int64]schema.GroupVersionResource) ([]storage.Change, error) {
	return loadChangesBy(func(rows []*row) error { return readContent(ctx, s, rows, true) }, changes, names)
}

// loadChangesBy is loadChanges with another way to give rows their content.
func loadChangesBy(fill func([]*row) error, changes []*change, names map[int64]schema.GroupVersionResource) ([]storage.Change, error) {
	changes = changes[:withinBudget(changes, (*change).size, bodyBudget)]
	var rows []*row
	for _, c := range changes {
		rows = append(rows, c.rows()...)
	}
	if err := fill(rows); err != nil {
		return nil, err
	}
	// The caller may hold the rows for longer than these objects.
	defer func() {
		for _, r := range rows {
			r.content = nil
		}
	}()
	object := func(r *row) *storage.Object {
		if r == nil {
			return nil
		}
		return r.object(names[r.res], r.content)
	}
	loaded := make([]storage.Change, len(changes))
	for i, c := range changes {
		loaded[i] = storage.Change{Revision: c.revision, Time: c.time, Old: object(c.old), New: object(c.next)}
	}
	return loaded, nil
}
