// Package gvr orders and lists resources, each named by its group, version and resource.
package gvr

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Compare orders resources as a list of several does: by group, then resource, then version.
func Compare(a, b schema.GroupVersionResource) int {
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Version, b.Version))
}

// OfSources returns the resource of each source.
func OfSources(sources []storage.Source) []schema.GroupVersionResource {
	resources := make([]schema.GroupVersionResource, len(sources))
	for i, source := range sources {
		resources[i] = source.Resource
	}
	return resources
}
