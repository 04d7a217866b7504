package sqlstore

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/kcpedia/kcpedia/internal/health"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// These always hold, and let the planner use the index that they are the predicate of.
const (
	useAgeIndex  = "o.size > 0"
	useNameIndex = "o.body > 0"
)

// useHealthIndex is the predicate of an index. It also holds where health is yet to be filled in.
const useHealthIndex = "o.health <> 'Healthy'"

func excludesHealthy(filter storage.Filter) bool {
	return slices.ContainsFunc(filter.Health, func(term storage.SetTerm) bool {
		return slices.Contains(term.Values, string(health.Healthy)) == term.Not
	})
}

// hints are conditions that a filter implies and an index of the objects table
// can answer. They narrow a search down; the filter still decides which rows are served.
type hints struct {
	// terms holds sets of index terms. A row has one of each set.
	terms [][]int64
	// documents holds sets of JSON documents. A body contains one of each set.
	documents [][]string
	fixed     []string
	// summaries are conditions on the summary of a row.
	summaries summaryTests
}

func newHints(source storage.Source) (h hints) {
	filter, res := source.Filter, resourceID(source.Resource)
	addTerms := func(kind, key string, values ...string) {
		terms := make([]int64, len(values))
		for i, value := range values {
			terms[i] = term(res, kind, escape(key), escape(value))
		}
		h.terms = append(h.terms, terms)
	}
	for _, requirement := range filter.Labels {
		if hasTerms(requirement) {
			addTerms(termLabel, requirement.Key(), requirement.ValuesUnsorted()...)
		}
	}
	for _, owner := range filter.Owners {
		if owner.UIDs != nil {
			addTerms(termOwnerUID, "", owner.UIDs...)
		} else if owner.Name != "" {
			addTerms(termOwnerName, "", owner.Name)
		}
	}
	for _, export := range filter.Exports {
		if export.Name != "" {
			addTerms(termExport, "", export.Name)
		}
	}
	for _, field := range filter.Fields {
		if needsValue(field) && startsWith(field.Path, "metadata", "deletionTimestamp") {
			h.fixed = append(h.fixed, "o.deleting_since IS NOT NULL")
		} else if documents := containments(field); len(documents) > 0 {
			h.documents = append(h.documents, documents)
		}
	}
	if h.summaries = newSummaryTests(filter); excludesHealthy(filter) {
		h.fixed = append(h.fixed, useHealthIndex)
	}
	if slices.ContainsFunc(filter.Names, func(term storage.SetTerm) bool { return !term.Not }) {
		h.fixed = append(h.fixed, useNameIndex)
	}
	if !filter.Since.IsZero() || !filter.Before.IsZero() {
		h.fixed = append(h.fixed, useAgeIndex)
	}
	return h
}

// hasTerms says that the index of terms finds the rows that meet a requirement.
func hasTerms(requirement labels.Requirement) bool {
	operator := requirement.Operator()
	return operator == selection.Equals || operator == selection.DoubleEquals || operator == selection.In
}

// forCounting returns the plan without the tests of labels that its terms have made, since reading
// each row's labels is half of a count's time. A term is 63 bits of SHA-256, so no other label has
// it by chance, and whoever could forge one could as well set the label. History has no terms.
func (plan *sourcePlan) forCounting() *sourcePlan {
	if len(plan.hints.terms) == 0 || plan.candidates != nil || plan.q.revision != plan.q.head {
		return plan
	}
	counting := *plan
	counting.Filter.Labels = slices.DeleteFunc(slices.Clone(plan.Filter.Labels), hasTerms)
	return &counting
}

// onRow says that there is a hint which needs no optional index.
func (h hints) onRow() bool {
	return len(h.terms)+len(h.fixed) > 0
}

func (h hints) conditions(p *params) []string {
	conditions := slices.Clone(h.fixed)
	for _, terms := range h.terms {
		conditions = append(conditions, "o.terms && "+p.bind(terms, "bigint[]"))
	}
	for _, documents := range h.documents {
		conditions = append(conditions, or(mapStrings(documents, func(document string) string {
			return docColumn + " @> " + p.text(document) + "::jsonb"
		})...))
	}
	return conditions
}
