package search

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/fieldpath"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// builtInField is a field that Kubernetes selects on and that is not simply a path in the object.
type builtInField struct {
	resource schema.GroupResource
	name     string
	// path, unless nil, is where the value is.
	path storage.FieldPath
	// omitted, unless empty, is the value that JSON leaves out.
	omitted string
}

var builtInFields = []builtInField{
	{resource: schema.GroupResource{Resource: "pods"}, name: "spec.hostNetwork", omitted: "false"},
	{resource: schema.GroupResource{Resource: "pods"}, name: "spec.host", path: storage.FieldPath{{Key: "spec"}, {Key: "nodeName"}}},
	{resource: schema.GroupResource{Resource: "nodes"}, name: "spec.unschedulable", omitted: "false"},
	{resource: schema.GroupResource{Group: "batch", Resource: "jobs"}, name: "status.successful", path: storage.FieldPath{{Key: "status"}, {Key: "succeeded"}}, omitted: "0"},
}

// asInKubernetes makes a term select what it does in a cluster.
func asInKubernetes(resource schema.GroupResource, term storage.FieldTerm) storage.FieldTerm {
	for _, field := range builtInFields {
		if field.resource != resource || field.name != fieldpath.Spell(term.Path) {
			continue
		}
		if field.path != nil {
			term.Path = field.path
		}
		if term.Op == storage.FieldIn && field.omitted != "" && slices.Contains(term.Values, field.omitted) {
			term.Values = append(slices.Clip(term.Values), "")
		}
		break
	}
	return term
}
