package fleetmetrics

import (
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// permit is a view's filter of one resource, taken apart so that most of it is tested once for a whole class.
type permit struct {
	filter       storage.Filter
	place, class *match.Matcher
	// named holds the grants that are for one name. Counts know no names.
	named storage.Allowlist
}

func newPermit(filter storage.Filter) (*permit, error) {
	// To ignore a term, even one that is added to filters later, would count what the caller may not see.
	rest := filter
	rest.Workspaces, rest.Namespaces, rest.Allowed, rest.Shards, rest.Exports, rest.Labels, rest.AnyOf = nil, nil, nil, nil, nil, nil, nil
	if rest.PreferredOnly = false; !reflect.ValueOf(rest).IsZero() {
		return nil, fmt.Errorf("counts cannot be narrowed to %+v", rest)
	}
	p := &permit{
		filter: filter,
		place:  match.Compile(storage.Filter{Workspaces: filter.Workspaces, Namespaces: filter.Namespaces, Allowed: filter.Allowed}),
		class:  match.Compile(storage.Filter{Shards: filter.Shards, Exports: filter.Exports}),
	}
	for _, list := range filter.Allowed {
		for _, grant := range list {
			if grant.Name != "" {
				p.named = append(p.named, grant)
			}
		}
	}
	return p, nil
}

// places says where objects of one class are permitted: wherever all of it holds. nil permits none.
type places []*match.Matcher

func (p places) hold(at *match.Subject) bool {
	for _, matcher := range p {
		if !matcher.Matches(at) {
			return false
		}
	}
	return p != nil
}

// placesOf tests a class. decides says whether its labels can answer a requirement, and
// the result is not decided if it depends on one that they cannot.
func (p *permit) placesOf(subject *match.Subject, decides func(...labels.Requirement) bool) (_ places, decided bool) {
	decided = true
	selects := func(selector labels.Requirements) bool {
		answerable := slices.DeleteFunc(slices.Clone(selector), func(r labels.Requirement) bool { return !decides(r) })
		if !match.Compile(storage.Filter{Labels: answerable}).Matches(subject) {
			return false
		}
		decided = decided && len(answerable) == len(selector)
		return true
	}
	if !p.class.Matches(subject) || !selects(p.filter.Labels) {
		return nil, true
	}
	found := places{p.place}
	for _, alternatives := range p.filter.AnyOf {
		var clusters []string
		anywhere := false
		for _, alternative := range alternatives {
			if match.Compile(storage.Filter{Exports: alternative.Filter().Exports}).Matches(subject) && selects(alternative.Labels) {
				clusters, anywhere = append(clusters, alternative.Clusters...), anywhere || len(alternative.Clusters) == 0
			}
		}
		if !anywhere {
			found = append(found, match.Compile(storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: clusters}}}))
		}
	}
	return found, decided
}

// exportsNamed returns those whose bindings a filter of APIBindings selects. It is how a provider's view names its own.
func exportsNamed(filter storage.Filter) sets.Set[storage.ExportRef] {
	terms := slices.Clone(filter.Exports)
	for _, alternative := range slices.Concat(filter.AnyOf...) {
		terms = append(terms, alternative.Exports...)
	}
	named := sets.New[storage.ExportRef]()
	for _, term := range terms {
		for _, workspace := range term.Workspaces {
			named.Insert(storage.ExportRef{Workspace: workspace, Name: term.Name})
		}
	}
	return named
}

// subjectOf returns an object of a class, which is in no workspace.
func subjectOf(c class) *match.Subject {
	object := &storage.Object{Key: storage.Key{Resource: c.resource}, StreamID: c.stream, Shard: c.shard, Export: c.export, Target: c.target, Preferred: true}
	if c.labels != "" {
		object.Body = []byte(`{"metadata":{"labels":` + c.labels + "}}")
	}
	return match.NewSubject(object)
}

// probe is an object of which only the workspace, the namespace and the name are tested.
// The matcher remembers nothing of those, so one serves for all.
type probe struct{ *match.Subject }

func newProbe() probe { return probe{match.NewSubject(&storage.Object{})} }

func (p probe) at(cluster, path, namespace, name string) *match.Subject {
	p.Cluster, p.Path, p.Namespace, p.Name = cluster, path, namespace, name
	return p.Subject
}
