package sqlstore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// sourcePlan is one subquery of a search, with what has been looked up for it.
type sourcePlan struct {
	// Source is that of the first kind.
	storage.Source
	q     search
	kinds []*kind
	// sharing says that the subquery runs for each kind in turn. Otherwise there is one.
	sharing bool
	// allowedByKind says that the kinds' own allowlists narrow the filter's.
	allowedByKind bool
	// clusters, if confined, are sorted and the only ones that can hold a match.
	clusters []string
	confined bool
	// tested, unless nil, stands in for clusters where it is quicker to test every row than to look each cluster up.
	tested []string
	// walks says that a page is read in the order of an index.
	walks bool
	// cursorValues holds the sort columns of the previous page's last object, as text.
	cursorValues []string
	hints        hints
	// candidates, unless nil, are the only current rows that can match.
	candidates *candidates
	unfilled   unfilledHealth
	// shards has every shard that was ever mirrored, if the filter names an identity.
	shards []string
}

// sourceSQL is the pieces of the statements that read one source.
type sourceSQL struct {
	*filterSQL
	*sourcePlan
	sorts     []sortColumn
	sortJoins string
}

func (plan *sourcePlan) compile(p *params) *sourceSQL {
	p.distributed, p.reads = plan.q.distributed, plan.clusters
	s := &sourceSQL{filterSQL: compileFilter(p, plan.Filter), sourcePlan: plan}
	s.sorts, s.sortJoins = s.sortColumns(plan.q.order)
	if plan.tested != nil {
		s.add(s.oneOf("(o.cluster || '')", plan.tested))
	}
	if plan.allowedByKind {
		s.add(s.kindAllowlists())
	}
	if len(plan.Filter.Health) > 0 {
		s.sets(s.health(), plan.Filter.Health)
	}
	for _, term := range plan.Filter.Exports {
		if term.Identity != "" {
			streams := make([]int64, 0, len(plan.shards)*len(plan.kinds))
			for _, k := range plan.kinds {
				for _, shard := range plan.shards {
					streams = append(streams, storage.Stream{Shard: shard, Resource: k.resource, Identity: term.Identity}.ID())
				}
			}
			s.add("o.stream = ANY(" + p.bind(streams, "bigint[]") + ")")
		}
	}
	return s
}

// joinDoc reads each row's body by its ID, which keeps the rows in their order.
const joinDoc = " CROSS JOIN LATERAL (SELECT doc FROM kcpedia_store.bodies WHERE id = o.body OFFSET 0) b"

func (s *sourceSQL) joins() string {
	switch {
	case !s.readsDoc:
		return s.laterJoins()
	case s.distributed:
		return " JOIN kcpedia_store.bodies b ON b.id = o.body" + s.sameCluster("b") + s.laterJoins()
	}
	return joinDoc + s.laterJoins()
}

// laterJoins are those that follow the body's.
func (s *sourceSQL) laterJoins() string {
	if s.sharing && s.distributed {
		return s.sortJoins + " CROSS JOIN " + s.kindRows()
	}
	return s.sortJoins
}

// inSnapshot holds for the source's rows that were written by the search's revision.
func (s *sourceSQL) inSnapshot() []string {
	conditions := []string{s.ofResource()}
	if s.q.revision < s.q.head {
		// "+ 0" keeps the planner off the index of revisions.
		conditions = append(conditions, "o.rev + 0 <= "+s.revision())
	}
	return conditions
}

func (s *sourceSQL) ofResource() string {
	if s.sharing {
		return "o.res = r.res"
	}
	return fmt.Sprintf("o.res = %d", s.kinds[0].id)
}

func (s *sourceSQL) revision() string {
	return s.shared("\x00revision", s.q.revision, "bigint")
}

func (s *sourceSQL) keySide() (key rowKey, side string) {
	key, inclusive := s.q.afterKey(s.Source)
	if inclusive {
		return key, ">="
	}
	return key, ">"
}

// inRange holds for the source's rows, in its clusters, that come after the previous page.
func (s *sourceSQL) inRange() []string {
	conditions := s.inSnapshot()
	if s.confined {
		conditions = append(conditions, s.oneOf("o.cluster", s.clusters))
	}
	if s.q.after == nil {
		return conditions
	}
	key, side := s.keySide()
	if len(s.sorts) == 0 && s.confined && len(s.clusters) == 1 && s.clusters[0] == key.cluster {
		// With the cluster in both conditions, the scan would start at the cluster's first row.
		return append(conditions, fmt.Sprintf("(o.namespace, o.name) %s (%s, %s)", side, s.text(key.namespace), s.text(key.name)))
	}
	tie := fmt.Sprintf("(o.cluster, o.namespace, o.name) %s (%s, %s, %s)", side, s.text(key.cluster), s.text(key.namespace), s.text(key.name))
	return append(conditions, s.past(s.sorts, s.cursorValues, tie)...)
}

// walk reads rows in the order of an index until limit of them meet the conditions.
func (s *sourceSQL) walk(selected, joins string, conditions []string, limit string) string {
	if len(s.sorts) > 0 || !s.confined || len(s.clusters) == 1 || s.distributed {
		index, _ := orderIndex(s.q.order)
		return fmt.Sprintf("%s FROM kcpedia_store.objects o%s WHERE %s%s LIMIT %s",
			selected, joins, and(slices.Concat(s.inRange(), conditions, []string{index})...), orderBy(s.sorts), limit)
	}
	// One descent of the index for each cluster. "= ANY" would read and sort them all.
	conditions = slices.Concat(s.inSnapshot(), []string{"o.cluster = c.cluster"}, conditions)
	if s.q.after != nil {
		key, side := s.keySide()
		conditions = append(conditions, fmt.Sprintf(
			"(o.namespace, o.name) %s (CASE WHEN c.cluster = %[2]s THEN %[3]s ELSE '' END, CASE WHEN c.cluster = %[2]s THEN %[4]s ELSE '' END)",
			side, s.text(key.cluster), s.text(key.namespace), s.text(key.name)))
	}
	return fmt.Sprintf(`SELECT o.* FROM unnest(%s) WITH ORDINALITY c (cluster, ordinal),
		LATERAL (%s FROM kcpedia_store.objects o%s WHERE %s ORDER BY o.namespace, o.name LIMIT %[5]s) o
		ORDER BY c.ordinal, o.namespace, o.name LIMIT %[5]s`, s.texts(s.clusters), selected, joins, and(conditions...), limit)
}

// gather reads all the current rows that match, by whichever index the planner chooses.
func (s *sourceSQL) gather(selected, moreJoins string) string {
	if s.candidates != nil {
		return selected + " FROM " + s.candidateRows() + s.joins() + moreJoins + " WHERE " + and(slices.Concat(s.inRange(), s.conditions)...)
	}
	var joins string
	if len(s.hints.documents) > 0 || s.readsDoc && !s.hints.onRow() {
		// A plain join lets the planner start from the bodies.
		joins = ` JOIN kcpedia_store.bodies b
			ON (b.id, b.res, b.cluster, b.namespace, b.name) = (o.body, o.res, o.cluster, o.namespace, o.name)` + s.sameCluster("b") + s.laterJoins()
	} else {
		joins = s.joins()
	}
	return selected + " FROM kcpedia_store.objects o" + joins + moreJoins +
		" WHERE " + and(slices.Concat(s.inRange(), s.hints.conditions(s.params), s.conditions)...)
}

// recentChanges is how far behind the head a snapshot may be for its history to
// be found by revision, and not by key.
const recentChanges = 20_000

// replaced reads the rows of the snapshot that have since been replaced.
func (s *sourceSQL) replaced(selected, moreJoins string, more ...string) string {
	from := "kcpedia_store.history o"
	switch recent := s.q.head-s.q.revision <= recentChanges; {
	case recent && s.distributed:
		more = append(more, byRevision("rev_to")+" > "+s.revision())
	case recent:
		from = fmt.Sprintf("(SELECT * FROM kcpedia_store.history o WHERE %s AND %[2]s > %[3]s ORDER BY %[2]s OFFSET 0) o",
			s.ofResource(), byRevision("rev_to"), s.revision())
	case s.inRevisionOrder():
		more = append(more, byRevision("rev")+" > 0")
	}
	return selected + " FROM " + from + s.joins() + moreJoins +
		" WHERE " + and(slices.Concat(s.inRange(), []string{"o.rev_to > " + s.revision()}, more, s.conditions)...)
}

// all reads every row that matches.
func (s *sourceSQL) all(selected, moreJoins string) string {
	if s.q.revision == s.q.head {
		return s.gather(selected, moreJoins)
	}
	return s.gather(selected, moreJoins) + " UNION ALL " + s.replaced(selected, moreJoins)
}

func (s *sourceSQL) inRevisionOrder() bool {
	return len(s.q.order) > 0 && s.q.order[0].By == storage.SortByRevision && !s.q.order[0].Descending
}

// page reads at least the first rows that match, in no order.
func (s *sourceSQL) page(rows int) string {
	limit := strconv.Itoa(rows)
	if s.distributed {
		return s.pageOnCitus(limit)
	} else if s.sharing {
		limit = "r.most"
	}
	selected := selectSorted(s.sorts)
	// OFFSET 0 has the rows found with no thought of the order, which could lure the planner into a long walk.
	first := func(rows string) string {
		return fmt.Sprintf("SELECT * FROM (%s OFFSET 0) found%s LIMIT %s", rows, orderBy(s.sorts), limit)
	}
	var current string
	if s.walks {
		current = s.walkPage(selected, limit)
	} else {
		current = first(s.gather(selected, ""))
	}
	if s.q.revision == s.q.head {
		return current
	}
	var bound []string
	if len(s.sorts) == 0 {
		// A full page of current rows leaves no room for history from later clusters.
		bound = []string{fmt.Sprintf("o.cluster <= coalesce((SELECT max(cluster) FROM page HAVING count(*) = %s), chr(1114111))", limit)}
	} else if s.inRevisionOrder() {
		bound = []string{fmt.Sprintf("%s <= coalesce((SELECT max(rev) FROM page HAVING count(*) = %s), %s)", byRevision("rev"), limit, s.revision())}
	}
	return "WITH page AS MATERIALIZED (" + current + ") SELECT * FROM page UNION ALL (" + first(s.replaced(selected, "", bound...)) + ")"
}

func (s *sourceSQL) walkPage(selected, limit string) string {
	conditions := s.conditions
	if s.oneName() {
		conditions = append(slices.Clone(conditions), useNameIndex)
	}
	return s.walk(selected, s.joins(), conditions, limit)
}

// oneName says that the filter asks for one name, which the index of names gives in the order of keys.
func (plan *sourcePlan) oneName() bool {
	return len(plan.q.order) == 0 && !plan.confined &&
		slices.ContainsFunc(plan.Filter.Names, func(term storage.SetTerm) bool { return !term.Not && len(term.Values) == 1 })
}

// unionAll joins subqueries. The time to plan a union grows faster than its
// length, so a long one is made of short ones that are planned apart.
func unionAll(parts []string) string {
	const longest = 16
	if len(parts) <= longest {
		return "(" + strings.Join(parts, ") UNION ALL (") + ")"
	}
	var unions []string
	for some := range slices.Chunk(parts, longest) {
		unions = append(unions, "SELECT * FROM ("+unionAll(some)+") o OFFSET 0")
	}
	return unionAll(unions)
}
