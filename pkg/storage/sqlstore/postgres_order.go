package sqlstore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// sortColumn is one expression of an ORDER BY. It is never null.
type sortColumn struct {
	expression, sqlType string
	descending          bool
}

// sortColumns returns an order's expressions, and the joins that they read.
func (f *filterSQL) sortColumns(order []storage.Sort) (columns []sortColumn, joins string) {
	for i, sort := range order {
		add := func(expression, sqlType string) {
			columns = append(columns, sortColumn{expression, sqlType, sort.Descending})
		}
		switch sort.By {
		case storage.SortByPath:
			add("o.path", "text")
		case storage.SortByNamespace:
			add("o.namespace", "text")
		case storage.SortByName:
			add("o.name", "text")
		case storage.SortByCreated:
			add("o.created_at", "timestamptz")
		case storage.SortByRevision:
			add(byRevision("rev"), "bigint")
		case storage.SortByField:
			joins += f.joinOnce(f.field(sort.Field).first(), fmt.Sprintf("f%d (value)", i))
			value := fmt.Sprintf("f%d.value", i)
			if sort.Quantity {
				joins += f.joinOnce(quantitySQL(value), fmt.Sprintf("q%d (amount)", i))
				add(fmt.Sprintf("(q%d.amount IS NOT NULL)::int", i), "int")
				add(fmt.Sprintf("coalesce(q%d.amount, 0)", i), "numeric")
				continue
			}
			add(fmt.Sprintf("CASE jsonb_typeof(%[1]s) WHEN 'boolean' THEN 1 + (%[1]s = 'true')::int WHEN 'number' THEN 3 WHEN 'string' THEN 4 ELSE 0 END", value), "int")
			add(fmt.Sprintf("CASE jsonb_typeof(%[1]s) WHEN 'number' THEN %[1]s::numeric ELSE 0 END", value), "numeric")
			add(fmt.Sprintf(`(CASE jsonb_typeof(%[1]s) WHEN 'string' THEN %[1]s #>> '{}' ELSE '' END COLLATE "C")`, value), "text")
		}
	}
	return columns, joins
}

// joinOnce gives an expression a name, and has it worked out once for each row.
func (p *params) joinOnce(expression, alias string) string {
	if p.distributed {
		// Citus refuses a subquery with no FROM here, but takes a function.
		return " CROSS JOIN LATERAL coalesce(" + expression + ") " + alias
	}
	return " CROSS JOIN LATERAL (SELECT " + expression + " OFFSET 0) " + alias
}

// selectSorted lists the served columns, then the sort columns as s0, s1 and so on.
func selectSorted(columns []sortColumn) string {
	list := "SELECT " + servedList
	for i, column := range columns {
		list += fmt.Sprintf(", %s AS s%d", column.expression, i)
	}
	return list
}

// orderBy orders the rows of selectSorted.
func orderBy(columns []sortColumn) string {
	var keys []string
	for i, column := range columns {
		key := fmt.Sprintf("s%d", i)
		if column.descending {
			key += " DESC"
		}
		keys = append(keys, key)
	}
	return " ORDER BY " + strings.Join(append(keys, "cluster", "namespace", "name"), ", ")
}

// past holds for the rows that sort after the given values, or with them and
// meet tie. Its first condition is one that an index can start from.
func (p *params) past(columns []sortColumn, values []string, tie string) []string {
	if len(columns) == 0 {
		return []string{tie}
	}
	var start string
	for i, column := range slices.Backward(columns) {
		value, side := p.text(values[i])+"::"+column.sqlType, ">"
		if column.descending {
			side = "<"
		}
		tie = fmt.Sprintf("(%[1]s %[2]s %[3]s OR %[1]s = %[3]s AND %[4]s)", column.expression, side, value, tie)
		start = fmt.Sprintf("%s %s= %s", column.expression, side, value)
	}
	return []string{start, tie}
}

// orderIndex returns the condition that opens the index which gives an order, and
// whether there is such an index.
func orderIndex(order []storage.Sort) (condition string, indexed bool) {
	switch {
	case len(order) == 0:
		return "true", true
	case order[0].By == storage.SortByRevision:
		return byRevision("rev") + " > 0", true
	case order[0].By == storage.SortByCreated:
		return useAgeIndex, true
	case order[0].By == storage.SortByName:
		return useNameIndex, true
	}
	return "", false
}
