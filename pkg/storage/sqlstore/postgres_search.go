package sqlstore

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// planSources looks up what the statements of a search need, and leaves out the
// sources that can match nothing.
func (e *postgres) planSources(ctx context.Context, s *session, q search) ([]*sourcePlan, error) {
	var cursorValues []string
	if q.after != nil && len(q.order) > 0 {
		var err error
		if cursorValues, err = e.readCursorValues(ctx, s, q); err != nil {
			return nil, err
		}
	}
	grouped, err := groupSources(ctx, s, q)
	if err != nil {
		return nil, err
	}
	var plans []*sourcePlan
	var shards []string
	scopes := newScopeFinder(e, s)
	for _, plan := range grouped {
		if shards == nil && namesIdentity(plan.Filter) {
			if shards, err = everyShard(ctx, s); err != nil {
				return nil, err
			}
		}
		plan.cursorValues, plan.shards = cursorValues, shards
		if plan.clusters, plan.confined, err = scopes.find(ctx, plan.Filter); err != nil {
			return nil, err
		}
		if plan.confined && q.after != nil && len(q.order) == 0 {
			passed, _ := slices.BinarySearch(plan.clusters, keyText(q.after.Cluster))
			plan.clusters = plan.clusters[passed:]
		}
		if plan.confined && len(plan.clusters) == 0 {
			continue
		}
		if plan.sharing && !q.distributed && len(plan.clusters) > 1 && len(plan.clusters)*len(plan.kinds) > plan.rowsRead(math.MaxInt) {
			plan.tested, plan.clusters, plan.confined = plan.clusters, nil, false
		}
		plans = append(plans, plan)
	}
	if q.distributed {
		return plans, nil // Citus has no summaries, and no row without its health.
	}
	if plans, err = narrowByContent(ctx, s, plans); err == nil && filtersByHealth(plans) {
		err = readUnfilledHealth(ctx, s, plans)
	}
	return plans, err
}

func (*postgres) clustersAt(ctx context.Context, s *session, paths, tops []string) ([]string, error) {
	return column[string](ctx, s, `SELECT cluster FROM kcpedia_store.paths WHERE left(path, 500) = ANY(ARRAY(SELECT left(unnest($1::text[]), 500)))
		UNION ALL SELECT p.cluster FROM unnest($2::text[]) top, LATERAL (SELECT cluster FROM kcpedia_store.paths
			WHERE left(path, 500) BETWEEN left(top || ':', 500) AND left(top || ';', 500) OFFSET 0) p`, paths, tops)
}

func (*postgres) rowConditions(p *params, filter storage.Filter) []string {
	return compileFilter(p, filter).conditions
}

func (e *postgres) readCursorValues(ctx context.Context, s *session, q search) ([]string, error) {
	plans, err := e.planSources(ctx, s, q.cursorSearch())
	if err != nil {
		return nil, err
	}
	if len(plans) == 0 {
		return nil, errCursorGone
	}
	source := plans[0].compile(&params{})
	values := make([]string, len(source.sorts))
	columns, dest := make([]string, len(values)), make([]any, len(values))
	for i, sort := range source.sorts {
		// As JSON, a time is written the same way whatever the server's DateStyle.
		columns[i], dest[i] = "to_jsonb("+sort.expression+") #>> '{}'", &values[i]
	}
	query := source.all("SELECT "+strings.Join(columns, ", "), "")
	found, err := s.one(ctx, query, source.values, dest...)
	if err == nil && !found {
		err = errCursorGone
	}
	return values, err
}

// probeRows is how many rows are tried to learn how common a filter's matches are.
const probeRows = 300

// shouldWalk chooses between walking an index in order, which is quick when
// matches are common, and gathering them all to sort, which is quick when they
// are rare. The planner cannot tell which: its statistics lag behind a first
// sync and say nothing of where in the order the matches lie. A wrong walk reads
// each row of the resource at most once over all the pages of a list.
func (plan *sourcePlan) shouldWalk(ctx context.Context, s *session, limit int) (bool, error) {
	if _, indexed := orderIndex(plan.q.order); !indexed {
		return false, nil
	}
	if plan.candidates != nil && (plan.candidates.few || plan.sharing) || plan.sharing && (plan.hints.onRow() || plan.q.distributed) {
		return false, nil
	}
	if plan.sharing {
		return !plan.confined || len(plan.q.order) == 0, nil
	}
	narrow := plan.hints.onRow() || plan.candidates != nil || plan.confined && len(plan.q.order) > 0
	if !narrow && len(plan.hints.documents) == 0 || plan.oneName() {
		return true, nil
	}

	// Outside the order of keys, being in one of the clusters is a test like any other.
	unconfined := *plan
	unconfined.confined = plan.confined && (len(plan.q.order) == 0 || plan.q.distributed)
	source := unconfined.compile(&params{})
	conditions := source.conditions
	if plan.confined && !unconfined.confined {
		conditions = append(conditions, source.oneOf("o.cluster", plan.clusters))
	}
	rows, matches := source.probe(and(conditions...))
	var tried, matched, total float64
	_, err := s.one(ctx, fmt.Sprintf("SELECT count(*)::float8, (count(*) FILTER (WHERE %s))::float8, (%s) FROM %s",
		matches, plan.size(), rows), source.values, &tried, &matched, &total)
	if err != nil || tried < probeRows {
		return true, err
	}
	// At a share p, a walk reads limit/p rows and a gather p*total, at about twice the cost each.
	return matched >= 2 && (!narrow || matched/tried >= math.Sqrt(float64(limit)/(2*max(total, 1)))), nil
}

// isPlainWalk says that a page is the next entries of one index, with nothing to test.
func (plan *sourcePlan) isPlainWalk() bool {
	q := plan.q
	oneRange := len(q.order) == 0 && len(plan.clusters) <= 1 || q.after == nil && !plan.confined
	return plan.walks && oneRange && !plan.sharing && !q.distributed && q.revision == q.head && len(plan.compile(&params{}).conditions) == 0
}

// probe returns the first rows of a walk as o, and what holds for those that meet a condition.
func (s *sourceSQL) probe(condition string) (rows, matches string) {
	selected, joins, limit := selectSorted(s.sorts), "", strconv.Itoa(probeRows)
	if s.sortJoins != "" || s.distributed {
		joins = s.joins()
	}
	if s.distributed {
		// The rows are on the coordinator by the time they are counted, and their bodies are not.
		return "(" + s.walk(selected+", "+condition+" AS matches", joins, nil, limit) + ") o", "o.matches"
	}
	if rows = "(" + s.walk(selected+", o.created_at, o.labels, o.owners, o.health", joins, nil, limit) + ") o"; s.readsDoc {
		rows += joinDoc
	}
	return rows, condition
}

// size selects the number of objects that the source's resource has.
func (plan *sourcePlan) size() string {
	return fmt.Sprintf("SELECT coalesce(sum(objects), 0)::float8 FROM kcpedia_store.streams WHERE res = %d", resourceID(plan.Resource))
}

func (e *postgres) find(ctx context.Context, s *session, q search, limit int) ([]*row, error) {
	plans, err := e.planSources(ctx, s, q)
	if err != nil || len(plans) == 0 {
		return nil, err
	}
	for _, plan := range plans {
		if plan.walks, err = plan.shouldWalk(ctx, s, limit); err != nil {
			return nil, err
		}
		plan.sharePage(limit)
		if plan.sharing {
			q.endsRead, q.firstPage = false, false
		}
	}
	if q.endsRead && len(plans) == 1 && plans[0].isPlainWalk() {
		e.keepPlans(s)
	}
	for {
		rows, err := readPage(ctx, s, q, plans, limit)
		if err != nil || !widenShares(plans, rows, limit) {
			return rows, err
		}
	}
}

func readPage(ctx context.Context, s *session, q search, plans []*sourcePlan, limit int) ([]*row, error) {
	p := &params{}
	var pages []string
	var order string
	for _, plan := range plans {
		source := plan.compile(p)
		page := source.page(limit)
		if order = orderBy(source.sorts); len(plans) > 1 || plan.sharing {
			page, order = source.forEachKind(page), order+", rank"
		}
		pages = append(pages, page)
	}
	// First pages are the ones that are asked for again and again, so their other columns are likely to be cached.
	scanned := row{brief: q.firstPage && q.revision == q.head && !q.distributed}
	columns, dest := servedList, scanned.served()
	if scanned.brief {
		columns, dest = "o.rev, o.body, o.size", []any{&scanned.rev, &scanned.body, &scanned.size}
	}
	query := fmt.Sprintf("SELECT %s FROM (%s) o%s LIMIT %d", columns, unionAll(pages), order, limit)

	rows := make([]*row, 0, min(limit, minPass+1))
	err := s.queryLast(ctx, q.endsRead, query, p.values, func(found scanner) error {
		err := found.Scan(dest...)
		rows = append(rows, new(scanned))
		return err
	})
	return rows, err
}

func (e *postgres) countRows(ctx context.Context, s *session, q search) (count int64, err error) {
	plans, err := e.planSources(ctx, s, q)
	if err != nil || len(plans) == 0 {
		return 0, err
	}
	p := &params{}
	counts := make([]string, len(plans))
	for i, plan := range plans {
		if query, kept := plan.keptCount(p); kept {
			counts[i] = query
			continue
		}
		source := plan.forCounting().compile(p)
		if counts[i] = source.all("SELECT count(*) AS n", ""); !q.distributed {
			counts[i] = source.forEachKind(counts[i])
		}
	}
	err = s.queryLast(ctx, q.endsRead, "SELECT sum(n)::bigint FROM ("+unionAll(counts)+") counts", p.values,
		func(found scanner) error { return found.Scan(&count) })
	return count, err
}

func (e *postgres) groups(ctx context.Context, s *session, q search, by storage.CountQuery, limit int64) (groups []storage.Group, err error) {
	plans, err := e.planSources(ctx, s, q)
	if err != nil || len(plans) == 0 {
		return nil, err
	}
	if by.GroupBy == storage.GroupByHealth && !q.distributed {
		if err := readUnfilledHealth(ctx, s, plans); err != nil {
			return nil, err
		}
	}
	p := &params{}
	keys := make([]string, len(plans))
	for i, plan := range plans {
		source := plan.forCounting().compile(p)
		key, joins := source.groupKey(by)
		if selected := "SELECT (" + key + `) COLLATE "C" AS key`; q.distributed {
			keys[i] = source.groupsOnCitus(selected, joins)
		} else {
			keys[i] = source.forEachKind(source.all(selected, joins))
		}
	}
	count := "count(*)"
	if q.distributed {
		count = "sum(n)::bigint"
	}
	query := "SELECT key, " + count + " AS n FROM (" + unionAll(keys) + ") keys GROUP BY key"
	if by.After != nil {
		query += fmt.Sprintf(" HAVING %[1]s < %[2]s OR %[1]s = %[2]s AND key > %s", count, p.bind(by.After.Count, "bigint"), p.text(escape(by.After.Key)))
	}
	// With sorts priced as they are, the planner can group in parallel.
	s.queue("SET LOCAL enable_sort = on")
	query += " ORDER BY n DESC, key LIMIT " + p.bind(limit, "bigint")
	err = s.queryLast(ctx, q.endsRead, query, p.values, func(found scanner) error {
		var group storage.Group
		err := found.Scan(&group.Key, &group.Count)
		groups = append(groups, storage.Group{Key: unescape(group.Key), Count: group.Count})
		return err
	})
	return groups, err
}

// groupKey returns the key that a row is counted under, and the joins that it reads.
func (s *sourceSQL) groupKey(by storage.CountQuery) (key, joins string) {
	switch by.GroupBy {
	case storage.GroupByPath:
		return "o.path", ""
	case storage.GroupByShard:
		return "o.shard", ""
	case storage.GroupByNamespace:
		return "o.namespace", ""
	case storage.GroupByHealth:
		return s.health(), ""
	case storage.GroupByResource:
		if s.sharing {
			return "r.resource", ""
		}
		return s.text(s.kinds[0].groupKey()), ""
	case storage.GroupByLabel:
		return "coalesce(o.labels->>" + s.text(escape(by.Label)) + ", '')", ""
	case storage.GroupByExport:
		const workspace = "CASE WHEN o.target_name <> '' THEN o.target_workspace ELSE o.export_cluster END"
		joins = " LEFT JOIN kcpedia_store.workspaces w ON w.cluster = " + workspace
		if by.Visible != nil {
			joins += " AND " + s.oneOf("w.cluster", mapStrings(by.Visible, keyText))
		}
		return "coalesce(coalesce(w.path, " + workspace + ") || ':' || coalesce(nullif(o.target_name, ''), nullif(o.export_name, '')), '')", joins
	default:
		field := s.field(by.Field)
		key = fmt.Sprintf("CASE jsonb_typeof(%[1]s) WHEN 'number' THEN trim_scale(%[1]s::numeric)::text ELSE %[1]s #>> '{}' END", field.value)
		scalar := "jsonb_typeof(" + field.value + ") IN ('string', 'number', 'boolean')"
		if len(field.from) == 0 {
			return "CASE WHEN " + scalar + " THEN " + key + " ELSE '' END", ""
		}
		keys := "(SELECT DISTINCT " + key + field.rows(scalar) + ")"
		if s.distributed {
			keys = "unnest(ARRAY" + keys + ")"
		}
		return "coalesce(g.key, '')", " LEFT JOIN LATERAL " + keys + " g (key) ON true"
	}
}
