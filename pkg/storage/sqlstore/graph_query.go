package sqlstore

import (
	"encoding/json"
	"fmt"
	"strings"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// largeSpan is the number of rows above which a span's owned objects are found
	// through the index of terms, and not by testing each row.
	largeSpan = 1000
	// maxIndexedOwners is the most owners that are looked up in that index at once.
	maxIndexedOwners = 100
)

// graphQuery builds one statement that selects nodeList. References stay within a
// workspace, but for those to exports and workspace types, so the index of keys
// finds their sources and an ordinary object needs no index entry for them.
type graphQuery struct {
	*graph
	params
	postgres bool
}

func (g *graph) newQuery() *graphQuery {
	return &graphQuery{graph: g, postgres: g.store.engine.indexed()}
}

// inSnapshot holds for a table's rows that are part of the graph.
func (q *graphQuery) inSnapshot(table string) string {
	if len(q.tables()) == 1 {
		return "o.preferred"
	}
	revision := q.shared("\x00revision", q.revision, "bigint")
	// "+ 0" keeps the planner off the index of revisions.
	conditions := "o.preferred AND o.rev + 0 <= " + revision
	if table == "history" {
		conditions += " AND o.rev_to > " + revision
	}
	return conditions
}

// mentions holds for the rows that m selects.
func (q *graphQuery) mentions(m *storage.Mentions) string {
	if m == nil {
		return "true"
	}
	var either []string
	if m.Anything {
		either = append(either, "o.owners IS NOT NULL", "o.refs IS NOT NULL")
	}
	if len(m.Exports) > 0 {
		either = append(either, q.oneOf("o.export_name", mapStrings(m.Exports, escape)))
	}
	if len(m.Targets) > 0 {
		named := q.oneOf("o.target_name", mapStrings(m.Targets, escape))
		if len(m.Targets) == 1 {
			named = and(named, "o.target_name <> ''", "substr(o.target_name, 1, 200) = substr("+q.text(escape(m.Targets[0]))+", 1, 200)")
		}
		either = append(either, named)
	}
	if len(m.Names) > 0 {
		either = append(either, q.names("o.owners", m.Names), q.names("o.refs", m.Names))
	}
	return or(either...)
}

// names holds if a column is an array in which an object has one of the names.
func (q *graphQuery) names(column string, names []string) string {
	from, name := "json_each(CAST("+column+" AS TEXT)) ref", "iif(ref.type = 'object', ref.value ->> 'name', NULL)"
	if q.postgres {
		from, name = "jsonb_array_elements(kcpedia_store.as_array("+column+")) ref", "(ref ->> 'name')"
	}
	return and(column+" IS NOT NULL", "EXISTS (SELECT 1 FROM "+from+" WHERE "+q.oneOf(name, mapStrings(names, escape))+")")
}

// onwards reads a resource's rows from a key on, in every cluster.
func (q *graphQuery) onwards(from position, m *storage.Mentions, limit int) string {
	order := fmt.Sprintf(" ORDER BY o.cluster, o.namespace, o.name LIMIT %d", limit)
	var parts []string
	for _, table := range q.tables() {
		parts = append(parts, fmt.Sprintf("SELECT * FROM (SELECT %s FROM kcpedia_store.%s o WHERE o.res = %d AND (o.cluster, o.namespace, o.name) >= (%s, %s, %s) AND %s AND %s%s) o",
			nodeList, table, from.res, q.text(from.cluster), q.text(from.namespace), q.text(from.name), q.inSnapshot(table), q.mentions(m), order))
	}
	return "SELECT " + nodeList + " FROM (" + strings.Join(parts, " UNION ALL ") + ") o" + order
}

// atEach reads, for each position in turn, the rows of its resource and cluster whose
// namespace and name compare with the position's as the operator says.
func (q *graphQuery) atEach(positions []position, operator string, m *storage.Mentions, limit int) string {
	where := func(table string) string {
		return fmt.Sprintf("o.res = k.res AND o.cluster = k.cluster AND (o.namespace, o.name) %s (k.namespace, k.name) AND %s AND %s",
			operator, q.inSnapshot(table), q.mentions(m))
	}
	if q.postgres {
		return q.atEachOnPostgres(positions, where, m, limit)
	}
	values := make([][4]any, len(positions))
	for i, at := range positions {
		values[i] = [4]any{at.res, at.cluster, at.namespace, at.name}
	}
	// Strings and integers always marshal.
	array, err := json.Marshal(values)
	utilruntime.Must(err)
	var parts []string
	for _, table := range q.tables() {
		parts = append(parts, fmt.Sprintf("SELECT k.ordinal, %s FROM k CROSS JOIN %[2]s o INDEXED BY %[2]s_by_key WHERE %s", nodeList, table, where(table)))
	}
	return fmt.Sprintf(`WITH k (ordinal, res, cluster, namespace, name) AS MATERIALIZED (
			SELECT key, value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(%s))
		SELECT %s FROM (%s) o ORDER BY o.ordinal, o.namespace, o.name LIMIT %d`,
		q.bind(string(array), "text"), nodeList, strings.Join(parts, " UNION ALL "), limit)
}

func (q *graphQuery) atEachOnPostgres(positions []position, where func(table string) string, m *storage.Mentions, limit int) string {
	res := make([]int64, len(positions))
	clusters, namespaces, names := make([]string, len(positions)), make([]string, len(positions)), make([]string, len(positions))
	for i, at := range positions {
		res[i], clusters[i], namespaces[i], names[i] = at.res, at.cluster, at.namespace, at.name
	}
	order := fmt.Sprintf("o.namespace, o.name LIMIT %d", limit)
	keys := fmt.Sprintf("unnest(%s, %s, %s, %s) WITH ORDINALITY k (res, cluster, namespace, name, ordinal)",
		q.bind(res, "bigint[]"), q.bind(clusters, "text[]"), q.bind(namespaces, "text[]"), q.bind(names, "text[]"))
	if q.head.distributed {
		var parts []string
		for _, table := range q.tables() {
			parts = append(parts, fmt.Sprintf("SELECT k.ordinal, %s FROM %s, kcpedia_store.%s o WHERE %s AND %s ORDER BY k.ordinal, %s",
				nodeList, keys, table, where(table), q.oneOf("o.cluster", intersect(nil, false, clusters)), order))
		}
		return fmt.Sprintf("SELECT %s FROM (%s) o ORDER BY o.ordinal, %s", nodeList, unionAll(parts), order)
	}
	first := func(from, conditions string) string {
		return "SELECT " + nodeList + " FROM " + from + " o WHERE " + conditions + " ORDER BY " + order
	}
	var size string
	parts := []string{first("kcpedia_store.objects", where("objects"))}
	if m != nil && m.UIDs != nil && len(m.UIDs) <= maxIndexedOwners && len(m.Exports)+len(m.Targets) == 0 && !m.Anything {
		hashes := make([]int64, len(m.UIDs))
		for i, uid := range m.UIDs {
			hashes[i] = term(0, termOwnerUID, "", escape(uid))
		}
		size = fmt.Sprintf(`LATERAL (SELECT EXISTS (SELECT FROM kcpedia_store.objects WHERE res = k.res AND cluster = k.cluster
			ORDER BY namespace, name OFFSET %d) OFFSET 0) span (large), `, largeSpan)
		owned := fmt.Sprintf("(SELECT * FROM kcpedia_store.objects WHERE span.large AND terms && ARRAY(SELECT k.res # unnest(%s)) OFFSET 0)", q.bind(hashes, "bigint[]"))
		parts = []string{
			first("kcpedia_store.objects", "NOT span.large AND "+where("objects")),
			first("kcpedia_store.objects", "span.large AND o.refs IS NOT NULL AND "+where("objects")),
			"SELECT " + nodeList + " FROM " + owned + " o WHERE o.refs IS NULL AND " + where("objects"),
		}
	}
	if len(q.tables()) > 1 {
		parts = append(parts, first("kcpedia_store.history", where("history")))
	}
	return fmt.Sprintf("SELECT %s FROM %s, %sLATERAL (%s) o ORDER BY k.ordinal, %s", nodeList, keys, size, unionAll(parts), order)
}
