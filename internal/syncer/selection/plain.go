package selection

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// workloads is what [Default] selects in a plain cluster, beside the custom resources.
var workloads = []schema.GroupResource{
	{Resource: "nodes"}, {Resource: "persistentvolumeclaims"}, {Resource: "persistentvolumes"}, {Resource: "pods"}, {Resource: "services"},
	{Group: "apps", Resource: "daemonsets"}, {Group: "apps", Resource: "deployments"}, {Group: "apps", Resource: "replicasets"}, {Group: "apps", Resource: "statefulsets"},
	{Group: "batch", Resource: "cronjobs"}, {Group: "batch", Resource: "jobs"}, {Group: "networking.k8s.io", Resource: "ingresses"},
}

// Plain is the selection of one plain cluster, where nothing is required. It is immutable.
type Plain struct {
	include, exclude []Pattern
}

// ParsePlain reads lists in the forms of --resources and --exclude-resources.
func ParsePlain(resources, exclude []string) (*Plain, error) {
	var s Plain
	var errs []error
	s.include, errs = parseResources(resources)
	for _, text := range exclude {
		p, err := parsePattern("--exclude-resources", text)
		s.exclude, errs = append(s.exclude, p), append(errs, err)
	}
	return &s, errors.Join(errs...)
}

// Selects reports whether a resource is mirrored. Its source is [CRD] or [Native].
func (s *Plain) Selects(resource schema.GroupResource, source Source) bool {
	if resource == namespaces {
		return !slices.ContainsFunc(s.exclude, func(p Pattern) bool { return p.keyword == "" && p.Matches(resource, source) })
	}
	matches := func(p Pattern) bool { return p.Matches(resource, source) }
	byDefault := (source == CRD || slices.Contains(workloads, resource)) && slices.ContainsFunc(s.include, func(p Pattern) bool { return p.keyword == Default })
	return (byDefault || slices.ContainsFunc(s.include, matches)) && !slices.ContainsFunc(s.exclude, matches)
}

// Named returns the patterns that select a resource or a group by name, and so can be misspelt.
func (s *Plain) Named() []Pattern {
	return slices.DeleteFunc(slices.Clone(s.include), func(p Pattern) bool { return p.keyword != "" })
}
