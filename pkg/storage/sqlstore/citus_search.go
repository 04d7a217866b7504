package sqlstore

import (
	"fmt"
	"strings"
)

// Citus has the workers order, limit and count only what is a plain SELECT of its own.
// Anything that is fenced off by OFFSET 0 would be sent to the coordinator whole.

// pageOnCitus is page, with the column rank if the plan's kinds share it.
func (s *sourceSQL) pageOnCitus(limit string) string {
	selected := selectSorted(s.sorts)
	// No index has this order, so it cannot lure the planner into a long walk.
	order := strings.Replace(orderBy(s.sorts), "cluster", "o.cluster || ''", 1)
	if s.sharing {
		selected, order = selected+", r.rank", order+", rank"
	}
	order += " LIMIT " + limit
	var current string
	if s.walks {
		current = s.walkPage(selected, limit)
	} else {
		current = s.gather(selected, "") + order
	}
	return unionAll([]string{current, s.replaced(selected, "") + order})
}

// groupsOnCitus counts the rows that match by the key that is selected, as n.
func (s *sourceSQL) groupsOnCitus(selected, joins string) string {
	count := func(rows string) string {
		return fmt.Sprintf("SELECT key, count(*) AS n FROM (%s) o GROUP BY key", rows)
	}
	return unionAll([]string{count(s.gather(selected, joins)), count(s.replaced(selected, joins))})
}
