// Package match defines what a filter, an order and a grouping mean. Watches and
// SQLite use it directly, and the SQL for Postgres is tested against it.
package match

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/internal/fulltext"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Matcher is a compiled filter. It is safe for concurrent use.
type Matcher struct {
	predicates []predicate
}

// predicate reports whether one term of a filter holds for an object.
type predicate func(*Subject) bool

// Compile prepares a filter for matching.
func Compile(filter storage.Filter) *Matcher {
	// Terms on the key come first: they need no parsing.
	var predicates []predicate
	for _, term := range filter.Workspaces {
		predicates = append(predicates, workspacePredicate(term))
	}
	for _, list := range filter.Allowed {
		predicates = append(predicates, allowlistPredicate(list))
	}
	for _, term := range filter.Shards {
		predicates = append(predicates, setPredicate(term, func(s *Subject) string { return s.Shard }))
	}
	for _, term := range filter.Namespaces {
		predicates = append(predicates, setPredicate(term, func(s *Subject) string { return s.Namespace }))
	}
	for _, term := range filter.Names {
		predicates = append(predicates, setPredicate(term, func(s *Subject) string { return s.Name }))
	}
	for _, text := range filter.NameContains {
		valid := utf8.ValidString(text)
		predicates = append(predicates, func(s *Subject) bool { return valid && strings.Contains(s.Name, text) })
	}
	if filter.PreferredOnly {
		predicates = append(predicates, func(s *Subject) bool { return s.Preferred })
	}
	for _, term := range filter.Exports {
		predicates = append(predicates, exportPredicate(term))
	}
	for _, requirement := range filter.Labels {
		predicates = append(predicates, func(s *Subject) bool { return requirement.Matches(s.metadata().labels) })
	}
	for _, alternatives := range filter.AnyOf {
		predicates = append(predicates, anyOfPredicate(alternatives))
	}
	if since := filter.Since; !since.IsZero() {
		predicates = append(predicates, func(s *Subject) bool { return !s.Created().Before(since) })
	}
	if before := filter.Before; !before.IsZero() {
		predicates = append(predicates, func(s *Subject) bool { return s.Created().Before(before) })
	}
	for _, term := range filter.Owners {
		predicates = append(predicates, ownerPredicate(term))
	}
	for _, term := range filter.Fields {
		predicates = append(predicates, fieldPredicate(term))
	}
	for _, term := range filter.Health {
		predicates = append(predicates, setPredicate(term, (*Subject).health))
	}
	for _, word := range filter.Text {
		valid, folded := utf8.ValidString(word), fulltext.Fold(word)
		predicates = append(predicates, func(s *Subject) bool { return valid && s.text().Has(folded) })
	}
	return &Matcher{predicates: predicates}
}

// Matches reports whether the filter selects the object.
func (m *Matcher) Matches(subject *Subject) bool {
	for _, holds := range m.predicates {
		if !holds(subject) {
			return false
		}
	}
	return true
}

func anyOfPredicate(alternatives storage.Alternatives) predicate {
	matchers := make([]*Matcher, len(alternatives))
	for i, alternative := range alternatives {
		matchers[i] = Compile(alternative.Filter())
	}
	return func(s *Subject) bool {
		return slices.ContainsFunc(matchers, func(m *Matcher) bool { return m.Matches(s) })
	}
}

func setPredicate(term storage.SetTerm, value func(*Subject) string) predicate {
	values := sets.New(term.Values...)
	return func(s *Subject) bool { return values.Has(value(s)) != term.Not }
}

func workspacePredicate(term storage.WorkspaceTerm) predicate {
	clusters, paths, tops := sets.New(term.Clusters...), sets.New(term.Paths...), sets.New(term.Under...)
	return func(s *Subject) bool {
		named := clusters.Has(s.Cluster) || paths.Has(s.Path) || under(tops, s.Path)
		return named != term.Not
	}
}

func under(tops sets.Set[string], path string) bool {
	for len(tops) > 0 {
		if tops.Has(path) {
			return true
		}
		colon := strings.LastIndexByte(path, ':')
		if colon < 0 {
			break
		}
		path = path[:colon]
	}
	return false
}

func allowlistPredicate(list storage.Allowlist) predicate {
	grants := sets.New(list...)
	return func(s *Subject) bool {
		return grants.Has(storage.Grant{Cluster: s.Cluster}) ||
			grants.Has(storage.Grant{Cluster: s.Cluster, Namespace: s.Namespace}) ||
			grants.Has(storage.Grant{Cluster: s.Cluster, Name: s.Name}) ||
			grants.Has(storage.Grant{Cluster: s.Cluster, Namespace: s.Namespace, Name: s.Name})
	}
}

func exportPredicate(term storage.ExportTerm) predicate {
	matches := func(ref storage.ExportRef) bool {
		return ref.Name != "" &&
			(term.Name == "" || ref.Name == term.Name) &&
			(len(term.Workspaces) == 0 || slices.Contains(term.Workspaces, ref.Workspace))
	}
	return func(s *Subject) bool {
		named := !term.TargetOnly && matches(s.Export) || !term.BoundOnly && matches(s.Target)
		return named && (term.Identity == "" || s.StreamID == storage.Stream{Shard: s.Shard, Resource: s.Resource, Identity: term.Identity}.ID())
	}
}

func ownerPredicate(term storage.OwnerTerm) predicate {
	uids := sets.New(term.UIDs...)
	matches := func(ref gjson.Result) bool {
		if term.UIDs != nil && !uids.Has(member(ref, "uid").Str) {
			return false
		}
		if term.Name != "" && member(ref, "name").Str != term.Name {
			return false
		}
		if term.Kind == "" {
			return true
		}
		group, _, versioned := strings.Cut(member(ref, "apiVersion").Str, "/")
		if !versioned {
			group = ""
		}
		return member(ref, "kind").Str == term.Kind && group == term.Group
	}
	return func(s *Subject) bool { return slices.ContainsFunc(s.metadata().owners, matches) }
}
