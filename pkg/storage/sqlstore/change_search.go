package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kcpedia/kcpedia/internal/gvr"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// walkedRevisions is how far back a search walks through the changes of the whole
	// fleet, which is the quickest way to a page unless matches are rare.
	walkedRevisions = 20_000
	// fewClusters is the most clusters that it is quicker to look up one by one than to walk first.
	fewClusters = 500
)

// foundChange is a change whose bodies have yet to be read.
type foundChange struct {
	change
	path, manager string
	byMirror      bool
}

// SearchChanges implements [storage.PastReader].
func (s *Store) SearchChanges(ctx context.Context, query storage.ChangeQuery, yield func(*storage.FoundChange) error) (page storage.FoundChanges, err error) {
	plan, err := s.newChangePlan(query.ChangeSelection)
	if err != nil {
		return page, err
	} else if query.Limit <= 0 {
		return page, fmt.Errorf("%w: a search for changes needs a limit", storage.ErrInvalidQuery)
	}
	plan.earliest = query.Earliest && len(query.Types) == 0

	var found []*foundChange
	var loaded []storage.Change
	load := func(session *session, head bounds) (err error) {
		changes := make([]*change, len(found))
		for i := range found {
			changes[i] = &found[i].change
		}
		loaded, err = loadChangesBy(func(rows []*row) error {
			return s.cache.read(ctx, session, head.epoch, s.cache.fill(head.epoch, rows))
		}, changes, plan.resources)
		return err
	}
	err = s.read(ctx, 0, func(session *session, head bounds) (err error) {
		if err := plan.setBounds(ctx, session, head, query.Through); err != nil {
			return err
		}
		if found, err = plan.findNewest(ctx, session, query.Limit+1); err != nil {
			return err
		}
		if page.Revision = head.Revision; len(found) > query.Limit {
			found = found[:query.Limit]
			page.Next = found[query.Limit-1].revision - 1
			if query.Full != nil {
				query.Full()
			}
		}
		if err := plan.findOldStates(ctx, session, found); err != nil {
			return err
		}
		return load(session, head)
	})
	for err == nil {
		for i := range loaded {
			if err := yield(plan.present(found[i], loaded[i])); err != nil {
				return page, err
			}
		}
		if found = found[len(loaded):]; len(found) == 0 {
			return page, nil
		}
		err = s.readReached(ctx, page.Revision, load, gvr.OfSources(query.Sources)...)
	}
	return storage.FoundChanges{}, s.wrapError(ctx, "search changes", err)
}

func (p *changePlan) present(found *foundChange, loaded storage.Change) *storage.FoundChange {
	presented := &storage.FoundChange{Change: loaded, Path: unescape(found.path), Manager: unescape(found.manager), Cause: causeOf(found.byMirror)}
	presented.Truncated = p.isTruncated(found)
	return presented
}

func causeOf(byMirror bool) storage.Cause {
	if byMirror {
		return storage.CauseMirror
	}
	return storage.CauseSource
}

// isTruncated reports whether a state began before its resource's kept history.
func (p *changePlan) isTruncated(found *foundChange) bool {
	return p.earliest && found.next != nil && slices.ContainsFunc(p.starts, func(start historyStart) bool {
		return found.revision <= start.revision && slices.Contains(start.resources, found.next.res)
	})
}

// findNewest returns the newest changes, each with the row by which it was found.
func (p *changePlan) findNewest(ctx context.Context, s *session, limit int) (found []*foundChange, err error) {
	search := func(route changeRoute, after, through int64) error {
		for _, side := range searchedSides {
			if len(found) == limit {
				after = max(after, found[limit-1].revision)
			}
			if after >= through || !p.wants(side) {
				continue
			}
			c := p.newStatement(s, side, route)
			from, order := c.fromNewest(route, after, through, limit, len(found) == limit)
			more, err := c.read(ctx, s, from, order, limit)
			if err != nil {
				return err
			}
			found = append(found, more...)
			slices.SortFunc(found, func(a, b *foundChange) int { return cmp.Compare(b.revision, a.revision) })
			found = found[:min(len(found), limit)]
		}
		return nil
	}
	if len(p.resources) == 0 {
		return nil, nil
	}
	routes, err := p.narrowRoutes(ctx, s)
	if err != nil || len(routes) == 0 {
		return nil, err
	}
	walked, clusters := p.through, routes[0].clusters
	if direct := p.byName || p.onPostgres && (!p.canLeave || s.distributed) && clusters != nil && len(clusters) <= fewClusters; !direct {
		walked = max(p.after, p.through-walkedRevisions)
		if err := search(changeRoute{}, walked, p.through); err != nil || len(found) == limit || walked == p.after {
			return found, err
		}
	}
	for i := 0; i < len(routes) && err == nil; i++ {
		err = search(routes[i], p.after, walked)
	}
	return found, err
}

func (c *changeStatement) read(ctx context.Context, s *session, from, order string, limit int) (found []*foundChange, err error) {
	side := c.side
	query := fmt.Sprintf("SELECT %s, o.%s, %s, %s, %s, %s%s ORDER BY %s DESC LIMIT %d",
		servedList, side.revision(), side.time(), knownPath("o"), c.manager(), c.byMirror(), from, order, limit)
	err = s.query(ctx, query, c.values, func(result scanner) error {
		r, f := &row{}, &foundChange{}
		if found = append(found, f); side.ended {
			f.old = r
		} else {
			f.next = r
		}
		return result.Scan(r.served(&f.revision, &f.time, &f.path, &f.manager, &f.byMirror)...)
	})
	return found, err
}

// findOldStates adds the visible rows that the changes replaced.
func (p *changePlan) findOldStates(ctx context.Context, s *session, found []*foundChange) error {
	byRevision := map[int64]*foundChange{}
	var begun []*row
	for _, f := range found {
		if f.next != nil && !p.isTruncated(f) {
			byRevision[f.revision], begun = f, append(begun, f.next)
		}
	}
	if len(begun) == 0 {
		return nil
	}
	query, args := s.byIDs("SELECT "+servedList+", o.rev_to FROM kcpedia_store.history o WHERE o.rev_to = ANY($1)", begun, revisionOf)
	c := &changeStatement{params: params{values: args}, changePlan: p}
	query += " AND " + c.visible("o")
	return s.query(ctx, query, c.values, func(result scanner) error {
		r := &row{}
		err := result.Scan(r.served(&r.revTo)...)
		if err == nil {
			byRevision[r.revTo].old = r
		}
		return err
	})
}
