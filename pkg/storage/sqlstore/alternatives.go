package sqlstore

import (
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// anyOf is a condition on the row o. label compiles a requirement for the engine.
func (f *filterSQL) anyOf(alternatives storage.Alternatives, label func(labels.Requirement) string) string {
	either := make([]string, len(alternatives))
	for i, alternative := range alternatives {
		var conditions []string
		if len(alternative.Clusters) > 0 {
			conditions = append(conditions, f.oneOf("(o.cluster || '')", mapStrings(alternative.Clusters, keyText)))
		}
		for _, requirement := range alternative.Labels {
			conditions = append(conditions, label(requirement))
		}
		for _, term := range alternative.Exports {
			conditions = append(conditions, f.export(term))
		}
		either[i] = and(conditions...)
	}
	return or(either...)
}
