package storage

import "k8s.io/apimachinery/pkg/labels"

// Alternatives holds for an object that any one of them selects. An empty list
// holds for none.
type Alternatives []Alternative

// Alternative selects the objects for which all of its fields hold.
type Alternative struct {
	// Clusters, unless empty, are the only ones whose objects count.
	Clusters []string
	Labels   labels.Requirements
	// Exports are tested without their [ExportTerm.Identity].
	Exports []ExportTerm
}

// Filter returns the filter that selects what the alternative does.
func (a Alternative) Filter() Filter {
	filter := Filter{Labels: a.Labels}
	if len(a.Clusters) > 0 {
		filter.Workspaces = []WorkspaceTerm{{Clusters: a.Clusters}}
	}
	for _, term := range a.Exports {
		term.Identity = ""
		filter.Exports = append(filter.Exports, term)
	}
	return filter
}
