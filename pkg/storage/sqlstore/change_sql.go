package sqlstore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// A change is found by the row that it began, in objects or in history, or else
// by the row that it ended. The SQL is the same for both engines, but for fromNewest.

// changeSide is one of the three places where changes are found.
type changeSide struct {
	table string
	ended bool
}

var searchedSides = []changeSide{{table: "objects"}, {table: "history"}, {table: "history", ended: true}}

// revision and time are the columns of the change.
func (s changeSide) revision() string {
	if s.ended {
		return "rev_to"
	}
	return "rev"
}

// byCluster is the revision as the indexes that start with the cluster have it.
func (s changeSide) byCluster() string { return "(o." + s.revision() + " - 0)" }

func (s changeSide) time() string {
	if s.ended {
		return "o.ended_at"
	}
	return "o.changed_at"
}

// changeRoute is the index by which a statement reaches its rows. No other condition can use one.
type changeRoute struct {
	// resource, unless 0, is the one whose changes are read in order.
	resource int64
	// clusters, unless nil, are those whose changes are read one cluster at a time.
	clusters []string
}

// changeStatement writes one statement about the changes of a plan.
type changeStatement struct {
	params
	*changePlan
	side changeSide
}

func (p *changePlan) newStatement(s *session, side changeSide, route changeRoute) *changeStatement {
	return &changeStatement{params: params{distributed: s.distributed, reads: route.clusters}, changePlan: p, side: side}
}

// from returns the table and conditions of the changes after one revision and
// through another, and the expression that orders them.
func (c *changeStatement) from(route changeRoute, after, through int64) (from, order string) {
	column := "o." + c.side.revision()
	var conditions []string
	bounded := column
	switch {
	case route.resource != 0:
		bounded = byRevision(c.side.revision())
		conditions = []string{"o.res = " + c.bind(route.resource, "bigint"), bounded + " > 0"}
	case route.clusters == nil:
	case c.indexedByCluster():
		bounded = c.side.byCluster()
		conditions = []string{c.oneOf("o.cluster", route.clusters), bounded + " > 0"}
	default:
		bounded = "(" + column + " + 0)"
		conditions = []string{c.resourceIn("o.res", c.resourceIDs()), c.oneOf("o.cluster", route.clusters)}
	}
	order = bounded
	if c.side.table == "history" && c.isOneKey(route) {
		// The states of one key end in the order in which they began, and its index has them so.
		order = "o.rev_to"
	}
	return c.within(conditions, bounded, after, through), order
}

// within is the table and the conditions of the wanted changes in a range of revisions.
func (c *changeStatement) within(conditions []string, revision string, after, through int64) string {
	conditions = append(conditions, revision+" > "+c.bind(after, "bigint"), revision+" <= "+c.bind(through, "bigint"), c.kept(), c.selected())
	return " FROM kcpedia_store." + c.side.table + " o WHERE " + and(conditions...)
}

// indexedByCluster says that an index has each cluster's changes of the side in order.
func (c *changeStatement) indexedByCluster() bool {
	return (c.onPostgres || c.side.table == "history") && !c.byName && (!c.side.ended || !c.canLeave)
}

// fromNewest is from for a statement that wants only so many of the newest changes.
// narrowed says that after is where a full page of other changes ends.
func (c *changeStatement) fromNewest(route changeRoute, after, through int64, limit int, narrowed bool) (from, order string) {
	if !c.onPostgres || c.distributed || route.clusters == nil || !c.indexedByCluster() {
		return c.from(route, after, through)
	}
	revision, order := c.side.byCluster(), "o."+c.side.revision()
	clusters := c.texts(route.clusters)
	ofOne := c.within([]string{"o.cluster = c.cluster", revision + " > 0"}, revision, after, through)
	ofEach := func(bound string, most int) string {
		return fmt.Sprintf(" FROM unnest(%s) c (cluster), LATERAL (SELECT *%s%s ORDER BY %s DESC LIMIT %d) o", clusters, ofOne, bound, revision, most)
	}
	// A whole page of each cluster would mostly be wasted. A few of each show how far back the page can reach.
	var bound string
	if few := 2*limit/len(route.clusters) + 1; few < limit/2 && !narrowed {
		bound = fmt.Sprintf(" AND %s >= coalesce((SELECT %s%s ORDER BY 1 DESC OFFSET %d LIMIT 1), 0)", revision, order, ofEach("", few), limit-1)
	}
	return ofEach(bound, limit), order
}

func (c *changeStatement) resourceIn(column string, ids []int64) string {
	if len(ids) == 1 {
		return column + " = " + c.bind(ids[0], "bigint")
	}
	return column + " = ANY(" + c.bind(ids, "bigint[]") + ")"
}

// kept holds for a change within its resource's history.
func (c *changeStatement) kept() string {
	column := "o." + c.side.revision()
	if c.earliest && !c.side.ended {
		if c.side.table == "objects" {
			return "true"
		}
		column = "o.rev_to"
	}
	var kept []string
	for _, start := range c.starts {
		condition := column + " + 0 > " + c.bind(start.revision, "bigint")
		if len(c.starts) > 1 {
			condition = and(c.resourceIn("o.res + 0", start.resources), condition)
		}
		kept = append(kept, condition)
	}
	return or(kept...)
}

// selected holds for a row o whose change is wanted.
func (c *changeStatement) selected() string {
	conditions := []string{c.visible("o")}
	if !c.EveryVersion {
		conditions = append(conditions, "o.preferred")
	}
	if c.earliest && !c.Since.IsZero() {
		conditions = append(conditions, c.side.time()+" >= "+c.bind(roundUp(c.Since), "timestamptz"))
	}
	matches := c.holds("o", c.Filter, nil)
	switch {
	case c.side.ended && c.canLeave:
		conditions = append(conditions, or("o.deleted", and(c.visibleState("objects", "rev = o.rev_to")+" IS NULL", c.visibleState("history", "rev = o.rev_to")+" IS NULL")))
	case c.side.ended:
		conditions = append(conditions, "o.deleted")
	default:
		if changesWithState(c.Filter) {
			matches = or(matches, c.visibleState("history", "rev_to = o.rev AND "+c.holds("p", c.Filter, nil))+" IS NOT NULL")
		}
		if added := allows(c.Types, storage.ChangeAdded); added != allows(c.Types, storage.ChangeModified) {
			conditions = append(conditions, negated(c.isAddition(), !added))
		}
	}
	switch source, mirror := allows(c.Causes, storage.CauseSource), allows(c.Causes, storage.CauseMirror); {
	case source != mirror:
		conditions = append(conditions, negated(c.byMirror(), source))
	case !source:
		conditions = append(conditions, "false")
	}
	return and(append([]string{matches}, conditions...)...)
}

// wants reports whether a side can have a change of the wanted types.
func (p *changePlan) wants(side changeSide) bool {
	if side.ended {
		return allows(p.Types, storage.ChangeDeleted)
	}
	return allows(p.Types, storage.ChangeAdded) || allows(p.Types, storage.ChangeModified)
}

func allows[Value ~string](terms []storage.SetTerm, value Value) bool {
	return !slices.ContainsFunc(terms, func(term storage.SetTerm) bool { return slices.Contains(term.Values, string(value)) == term.Not })
}

// changesWithState reports whether a filter can hold for one state of an object and not for the next.
func changesWithState(filter storage.Filter) bool {
	return len(filter.Labels)+len(filter.Exports)+len(filter.Shards)+len(filter.AnyOf) > 0
}

// visibleState is 1 if a table has a visible row p whose column meets a condition.
// Unlike EXISTS, it is never planned as a join, which would lose the order.
func (c *changeStatement) visibleState(table, condition string) string {
	return "(SELECT 1 FROM kcpedia_store." + table + " p WHERE p." + condition + c.sameCluster("p") + " AND " + c.visible("p") + ")"
}

func (c *changeStatement) isAddition() string {
	return "(" + c.visibleState("history", "rev_to = o.rev") + " IS NULL)"
}

// byMirror holds for a change with [storage.CauseMirror]. States that share a body
// differ only in what the mirror knows of their workspace.
func (c *changeStatement) byMirror() string {
	if c.side.ended {
		return "(o.ended_by_mirror OR NOT o.last_body)"
	}
	causes := []string{"o.by_mirror", "o.body <> o.rev"}
	if len(c.versioned) > 0 && !c.EveryVersion {
		// The object is new only to this version, which has become the preferred one.
		causes = append(causes, and(c.resourceIn("o.res + 0", c.versioned), c.isAddition(), `(SELECT 1 FROM kcpedia_store.history p WHERE `+
			c.resourceIn("p.res", c.versioned)+` AND p.res <> o.res AND p.cluster = o.cluster AND p.namespace = o.namespace AND p.name = o.name
			AND p.uid = o.uid AND p.preferred AND NOT p.deleted AND p.rev + 0 < o.rev`+c.sameCluster("p")+` LIMIT 1) IS NOT NULL`))
	}
	return or(causes...)
}

func (c *changeStatement) manager() string {
	if c.side.ended {
		return "''"
	}
	return "CASE WHEN o.body = o.rev THEN o.manager ELSE '' END"
}

// visible holds for a row that one of the sources has.
func (c *changeStatement) visible(alias string) string {
	var views []string
	for _, view := range c.views {
		views = append(views, and(c.resourceIn(alias+".res + 0", view.resources), c.holds(alias, view.filter, view.resources)))
	}
	if c.Horizon.IsZero() {
		return or(views...)
	}
	return and(or(views...), "NOT "+beforeNamesake(alias))
}

// beforeNamesake holds for a row from before another cluster took its cluster's name, as a tenant can have one do.
func beforeNamesake(alias string) string {
	return fmt.Sprintf("(coalesce((SELECT recreated FROM kcpedia_store.cluster_origins WHERE cluster = %[1]s.cluster), 0) > %[1]s.rev)", alias)
}

// knownPath is a row's path or, if that may not have been complete yet, its workspace's.
func knownPath(alias string) string {
	return fmt.Sprintf(`(CASE WHEN %[1]s.path >= 'root:' AND %[1]s.path < 'root;' THEN %[1]s.path WHEN %[2]s THEN %[1]s.path
		ELSE coalesce((SELECT path FROM kcpedia_store.workspaces WHERE cluster = %[1]s.cluster), %[1]s.path) END)`, alias, beforeNamesake(alias))
}

var columnOfRow = regexp.MustCompile(`\bo\.\w+`)

// holds is a filter as a condition on the row with an alias. The resources matter only to an export's identity.
func (c *changeStatement) holds(alias string, filter storage.Filter, resources []int64) string {
	f := compileFilter(&c.params, storage.Filter{
		Allowed: filter.Allowed, Shards: filter.Shards, Namespaces: filter.Namespaces, Names: filter.Names, Exports: filter.Exports,
	})
	if clusters, confined := namedClusters(filter); confined {
		f.add(c.oneOf("(o.cluster || '')", clusters))
	}
	for _, term := range filter.Workspaces {
		if !namesClustersOnly(term) {
			f.add(negated(c.workspace(f, term), term.Not))
		}
	}
	for _, requirement := range filter.Labels {
		f.add(c.label(f, requirement))
	}
	for _, alternatives := range filter.AnyOf {
		f.add(f.anyOf(alternatives, func(requirement labels.Requirement) string { return c.label(f, requirement) }))
	}
	for _, term := range filter.Exports {
		if term.Identity != "" {
			streams := []int64{}
			for _, res := range resources {
				for _, shard := range c.shards {
					streams = append(streams, storage.Stream{Shard: shard, Resource: c.resources[res], Identity: term.Identity}.ID())
				}
			}
			f.add("o.stream = ANY(" + c.bind(streams, "bigint[]") + ")")
		}
	}
	// A caller's text is never in the conditions, only its placeholder.
	return columnOfRow.ReplaceAllStringFunc(and(f.conditions...), func(column string) string {
		if column == "o.path" {
			return knownPath(alias)
		}
		return alias + strings.TrimPrefix(column, "o")
	})
}

func (c *changeStatement) workspace(f *filterSQL, term storage.WorkspaceTerm) string {
	if c.onPostgres {
		return f.workspace(term)
	} else if len(term.Under) <= maxTopsInSQL {
		return sqliteWorkspace(f, term)
	}
	return or(f.workspace(storage.WorkspaceTerm{Clusters: term.Clusters, Paths: slices.Concat(term.Paths, term.Under)}),
		"EXISTS (SELECT 1 FROM json_each("+c.texts(mapStrings(term.Under, escape))+") top WHERE o.path >= top.value || ':' AND o.path < top.value || ';')")
}

func (c *changeStatement) label(f *filterSQL, requirement labels.Requirement) string {
	if c.onPostgres {
		return f.label(requirement)
	} else if condition, ok := sqliteLabel(&c.params, requirement); ok {
		return condition
	}
	// Kubernetes compares only whole numbers that fit 64 bits, which are those that a cast leaves as they are.
	value, operator := labelValue(&c.params, requirement.Key()), ">"
	if requirement.Operator() == selection.LessThan {
		operator = "<"
	}
	return fmt.Sprintf("(%[1]s <> '' AND ltrim(%[1]s, '0') = ltrim(CAST(CAST(%[1]s AS INTEGER) AS TEXT), '0') AND CAST(%[1]s AS INTEGER) %s CAST(%s AS INTEGER))",
		value, operator, c.text(strings.Join(requirement.ValuesUnsorted(), ",")))
}
