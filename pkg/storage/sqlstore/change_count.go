package sqlstore

import (
	"cmp"
	"context"
	"fmt"

	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// CountChanges implements [storage.PastReader].
func (s *Store) CountChanges(ctx context.Context, query storage.ChangeCountQuery) (counts storage.Counts, err error) {
	plan, err := s.newChangePlan(query.ChangeSelection)
	if err != nil {
		return counts, err
	}
	grouping, totals := query.Grouping, map[string]int64{}
	if query.By == 0 && grouping.GroupBy == storage.GroupByNothing {
		totals[""] = 0
	}
	err = s.read(ctx, 0, func(session *session, head bounds) error {
		if err := plan.setBounds(ctx, session, head, grouping.Revision); err != nil {
			return err
		}
		counts.Revision = cmp.Or(grouping.Revision, head.Revision)
		routes, err := []changeRoute{{}}, error(nil)
		if len(plan.resources) == 0 || session.distributed || plan.through-plan.after > walkedRevisions {
			routes, err = plan.narrowRoutes(ctx, session)
		}
		for _, route := range routes {
			for _, side := range searchedSides {
				if err == nil && plan.wants(side) {
					err = plan.count(ctx, session, side, route, query, totals)
				}
			}
		}
		return err
	})
	if err != nil {
		return storage.Counts{}, s.wrapError(ctx, "count changes", err)
	}
	counts.Groups, counts.More = match.PageOfGroups(totals, grouping.After, grouping.Limit)
	return counts, nil
}

// count adds the changes of one side to the totals of their groups.
func (p *changePlan) count(ctx context.Context, s *session, side changeSide, route changeRoute, query storage.ChangeCountQuery, totals map[string]int64) error {
	c := p.newStatement(s, side, route)
	key, err := c.groupKey(query)
	if err != nil {
		return err
	}
	from, _ := c.from(route, p.after, p.through)
	return s.query(ctx, "SELECT res, key, count(*) FROM (SELECT o.res, CAST("+key+" AS text) AS key"+from+") o GROUP BY 1, 2", c.values, func(found scanner) error {
		var res, count int64
		var key string
		err := found.Scan(&res, &key, &count)
		if key = unescape(key); query.By == 0 && query.Grouping.GroupBy == storage.GroupByResource {
			key = p.resources[res].GroupResource().String()
		}
		totals[key] += count
		return err
	})
}

func (c *changeStatement) groupKey(query storage.ChangeCountQuery) (string, error) {
	either := func(condition string, yes, no string) string {
		return fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", condition, c.text(yes), c.text(no))
	}
	switch query.By {
	case storage.GroupByChangeType:
		if c.side.ended {
			return c.text(string(storage.ChangeDeleted)), nil
		}
		return either(c.isAddition(), string(storage.ChangeAdded), string(storage.ChangeModified)), nil
	case storage.GroupByManager:
		return c.manager(), nil
	case storage.GroupByCause:
		return either(c.byMirror(), string(storage.CauseMirror), string(storage.CauseSource)), nil
	}
	switch by := query.Grouping; by.GroupBy {
	case storage.GroupByNothing, storage.GroupByResource:
		return "''", nil
	case storage.GroupByPath:
		return knownPath("o"), nil
	case storage.GroupByShard:
		return "o.shard", nil
	case storage.GroupByNamespace:
		return "o.namespace", nil
	case storage.GroupByLabel:
		if c.onPostgres {
			return "coalesce(o.labels->>" + c.text(escape(by.Label)) + ", '')", nil
		}
		return "coalesce(" + labelValue(&c.params, by.Label) + ", '')", nil
	case storage.GroupByExport:
		known := "true"
		if by.Visible != nil {
			known = c.oneOf("cluster", mapStrings(by.Visible, keyText))
		}
		spell := func(workspace, name string) string {
			return fmt.Sprintf("WHEN %[2]s <> '' THEN coalesce((SELECT path FROM kcpedia_store.workspaces WHERE cluster = %[1]s AND %[3]s), %[1]s) || ':' || %[2]s ", workspace, name, known)
		}
		return "CASE " + spell("o.target_workspace", "o.target_name") + spell("o.export_cluster", "o.export_name") + "ELSE '' END", nil
	default:
		return "", fmt.Errorf("%w: changes cannot be grouped by field or by health", storage.ErrInvalidQuery)
	}
}
