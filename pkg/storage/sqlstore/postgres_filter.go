package sqlstore

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// params collects the values of one statement. A caller's text enters SQL only here.
type params struct {
	values []any
	// named has the placeholder of each text, so that sources with the same filter share them.
	named map[string]string
	// distributed says that the statement is for Citus. reads, unless empty, has the only clusters that it reads.
	distributed bool
	reads       []string
}

func (p *params) bind(value any, sqlType string) string {
	p.values = append(p.values, value)
	return "$" + strconv.Itoa(len(p.values)) + "::" + sqlType
}

func (p *params) shared(name string, value any, sqlType string) string {
	if p.named == nil {
		p.named = map[string]string{}
	}
	if _, ok := p.named[name]; !ok {
		p.named[name] = p.bind(value, sqlType)
	}
	return p.named[name]
}

// text binds text that is already escaped, and so has no NUL.
func (p *params) text(value string) string {
	return p.shared(value, value, "text")
}

func (p *params) texts(values []string) string {
	return p.shared(fmt.Sprintf("\x00%d\x00%s", len(values), strings.Join(values, "\x00")), values, "text[]")
}

// oneOf compares with a single value by "=", which lets an index keep its order.
func (p *params) oneOf(expression string, values []string) string {
	switch len(values) {
	case 0:
		return "false"
	case 1:
		return expression + " = " + p.text(values[0])
	}
	return expression + " = ANY(" + p.texts(values) + ")"
}

func and(conditions ...string) string {
	if len(conditions) == 0 {
		return "true"
	}
	return "(" + strings.Join(conditions, " AND ") + ")"
}

func or(conditions ...string) string {
	if len(conditions) == 0 {
		return "false"
	}
	return "(" + strings.Join(conditions, " OR ") + ")"
}

// negated is the exact negation, which holds where the condition is null.
func negated(condition string, not bool) string {
	if not {
		return "((" + condition + ") IS NOT TRUE)"
	}
	return condition
}

// filterSQL is a filter as conditions on a row o and its body b. It leaves out
// what confining the row to namedClusters already says, and health, which a [sourcePlan] adds.
type filterSQL struct {
	*params
	conditions []string
	// readsDoc says that b must be joined.
	readsDoc bool
}

func compileFilter(p *params, filter storage.Filter) *filterSQL {
	f := &filterSQL{params: p}
	for _, term := range filter.Workspaces {
		if !namesClustersOnly(term) {
			f.add(negated(f.workspace(term), term.Not))
		}
	}
	for _, list := range filter.Allowed {
		if slices.ContainsFunc(list, func(g storage.Grant) bool { return g.Namespace != "" || g.Name != "" }) {
			f.add(f.allowlist(list))
		}
	}
	f.sets("o.shard", filter.Shards)
	f.sets("o.namespace", filter.Namespaces)
	f.sets("o.name", filter.Names)
	for _, text := range filter.NameContains {
		f.add(fmt.Sprintf(`strpos(CASE WHEN octet_length(o.name) <= %d THEN o.name
			ELSE (SELECT doc->'metadata'->>'name' FROM kcpedia_store.bodies n WHERE n.id = o.body%s) END, %s) > 0`, maxKeyText, f.sameCluster("n"), f.text(escape(text))))
	}
	if filter.PreferredOnly {
		f.add("o.preferred")
	}
	if !filter.Since.IsZero() {
		f.add("o.created_at >= " + f.bind(roundUp(filter.Since), "timestamptz"))
	}
	if !filter.Before.IsZero() {
		f.add("o.created_at < " + f.bind(roundUp(filter.Before), "timestamptz"))
	}
	for _, term := range filter.Exports {
		f.add(f.export(term))
	}
	for _, requirement := range filter.Labels {
		f.add(f.label(requirement))
	}
	for _, alternatives := range filter.AnyOf {
		f.add(f.anyOf(alternatives, f.label))
	}
	for _, term := range filter.Owners {
		f.add(f.owner(term))
	}
	for _, term := range filter.Fields {
		f.add(negated(f.fieldTest(term), term.Not))
	}
	for _, word := range filter.Text {
		f.add(f.hasWord(word))
	}
	return f
}

func (f *filterSQL) add(conditions ...string) {
	f.conditions = append(f.conditions, conditions...)
}

func roundUp(t time.Time) time.Time {
	return t.Add(time.Microsecond - 1).Truncate(time.Microsecond)
}

func (f *filterSQL) sets(column string, terms []storage.SetTerm) {
	for _, term := range terms {
		f.add(negated(f.oneOf(column, mapStrings(term.Values, keyText)), term.Not))
	}
}

func (f *filterSQL) workspace(term storage.WorkspaceTerm) string {
	named := []string{
		f.oneOf("o.cluster", mapStrings(term.Clusters, keyText)),
		f.oneOf("o.path", mapStrings(slices.Concat(term.Paths, term.Under), escape)),
	}
	if len(term.Under) > 0 {
		named = append(named, "o.path ^@ ANY("+f.texts(mapStrings(term.Under, func(top string) string { return escape(top) + ":" }))+")")
	}
	return or(named...)
}

// allowlist joins the parts of a grant with a character that escaped text never has alone.
func (f *filterSQL) allowlist(list storage.Allowlist) string {
	const joint = escapePrefix + "\x05"
	grants := make([]string, len(list))
	for i, grant := range list {
		grants[i] = keyText(grant.Cluster) + joint + keyText(grant.Namespace) + joint + keyText(grant.Name)
	}
	var covered []string
	for _, parts := range [][2]string{{"''", "''"}, {"o.namespace", "''"}, {"''", "o.name"}, {"o.namespace", "o.name"}} {
		covered = append(covered, f.oneOf(fmt.Sprintf("(o.cluster || %[1]s || %s || %[1]s || %[3]s)", f.text(joint), parts[0], parts[1]), grants))
	}
	return or(covered...)
}

func (f *filterSQL) export(term storage.ExportTerm) string {
	is := func(workspace, name string) string {
		conditions := []string{name + " <> ''"}
		if term.Name != "" {
			conditions = append(conditions, name+" = "+f.text(escape(term.Name)))
		}
		if len(term.Workspaces) > 0 {
			conditions = append(conditions, f.oneOf(workspace, mapStrings(term.Workspaces, escape)))
		}
		return and(conditions...)
	}
	var either []string
	if !term.TargetOnly {
		either = append(either, is("o.export_cluster", "o.export_name"))
	}
	if !term.BoundOnly {
		either = append(either, is("o.target_workspace", "o.target_name"))
	}
	return or(either...)
}

func (f *filterSQL) label(requirement labels.Requirement) string {
	operands := requirement.ValuesUnsorted()
	value := func() string { return "(o.labels->>" + f.text(escape(requirement.Key())) + ")" }
	switch operator := requirement.Operator(); operator {
	case selection.Equals, selection.DoubleEquals, selection.In, selection.NotEquals, selection.NotIn:
		if len(operands) == 0 {
			return strconv.FormatBool(operator == selection.NotEquals || operator == selection.NotIn)
		}
		return negated(f.oneOf(value(), mapStrings(operands, escape)), operator == selection.NotEquals || operator == selection.NotIn)
	case selection.Exists:
		return value() + " IS NOT NULL"
	case selection.DoesNotExist:
		return value() + " IS NULL"
	case selection.LessThan, selection.GreaterThan:
		bound, err := strconv.ParseInt(strings.Join(operands, ","), 10, 64)
		if err != nil {
			return "false"
		}
		// Kubernetes compares only values that fit 64 bits.
		within := fmt.Sprintf("BETWEEN %s + 1::numeric AND %d", f.bind(bound, "bigint"), int64(math.MaxInt64))
		if operator == selection.LessThan {
			within = fmt.Sprintf("BETWEEN %d AND $%d::bigint - 1::numeric", int64(math.MinInt64), len(f.values))
		}
		return fmt.Sprintf("CASE WHEN %[1]s ~ '^[+-]?[0-9]{1,100}$' THEN %[1]s::numeric %s END", value(), within)
	}
	return "false"
}

func (f *filterSQL) owner(term storage.OwnerTerm) string {
	var conditions []string
	if term.UIDs != nil {
		conditions = append(conditions, f.oneOf("coalesce(ref->>'uid', '')", mapStrings(term.UIDs, escape)))
	}
	if term.Name != "" {
		conditions = append(conditions, "ref->>'name' = "+f.text(escape(term.Name)))
	}
	if term.Kind != "" {
		conditions = append(conditions, "ref->>'kind' = "+f.text(escape(term.Kind)),
			"coalesce(substring(ref->>'apiVersion' FROM '^([^/]*)/'), '') = "+f.text(escape(term.Group)))
	}
	return "(o.owners IS NOT NULL AND EXISTS (SELECT FROM " + elements("o.owners") + " ref WHERE " + and(conditions...) + "))"
}
