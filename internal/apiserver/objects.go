package apiserver

import (
	"cmp"
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

func (a *authorized) openCounts(ctx context.Context) *reader {
	a.warnOfGaps(ctx)
	return &reader{list: func(ctx context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
		groups, page, err := a.objects.Count(ctx, a.search, a.searched)
		emptyKey := "<none>"
		if len(groups) == 1 && page.Continue == "" && !a.api.Query.Has("continue") {
			emptyKey = "<all>"
		}
		for i := 0; i < len(groups) && err == nil; i++ {
			group := groups[i]
			err = yield(newItem(v1alpha1.Count{Header: v1alpha1.NewHeader("Count", cmp.Or(group.Key, emptyKey)), Key: group.Key, Count: group.Count}))
		}
		return listMeta(page), err
	}}
}

// choose returns those of the APIs that a request for objects or counts covers.
func (a *authorized) choose(apis *directory.APIs) ([]schema.GroupVersionResource, error) {
	chosen, err := a.search.Choose(schemasOf(apis))
	return a.versionsOf(chosen), err
}

// versionsOf returns the versions in which the schemas' objects are preferred.
// At a past time, that may have been any.
func (a *authorized) versionsOf(schemas []*storage.Schema) []schema.GroupVersionResource {
	var resources []schema.GroupVersionResource
	seen := map[schema.GroupVersionResource]bool{}
	for _, s := range schemas {
		for i, version := range s.Versions {
			if resource := s.Resource.WithVersion(version); !seen[resource] && (i == 0 || a.past != 0 || a.apisChanged || a.search.OfChanges()) {
				seen[resource] = true
				resources = append(resources, resource)
			}
		}
	}
	return resources
}

// preferredOnly keeps an object that is mirrored in several versions from showing in each.
func preferredOnly(sources []storage.Source, apis *directory.APIs) []storage.Source {
	for i := range sources {
		// The catalog may have lost the resource since it was chosen.
		served := apis.Resource(sources[i].Resource.GroupResource())
		sources[i].Filter.PreferredOnly = served == nil || len(served.Versions) > 1
	}
	return sources
}

func schemasOf(apis *directory.APIs) []*storage.Schema {
	var schemas []*storage.Schema
	for _, resource := range apis.Resources {
		schemas = append(schemas, resource.Schemas...)
	}
	return schemas
}

func groupResources(resources []schema.GroupVersionResource) []schema.GroupResource {
	var names []schema.GroupResource
	seen := map[schema.GroupResource]bool{}
	for _, resource := range resources {
		if name := resource.GroupResource(); !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

// newItem makes an object of an item of the kcpedia.io group, to be served verbatim.
func newItem[T v1alpha1.Scope | v1alpha1.Relation | v1alpha1.Count | v1alpha1.SyncStatus](item T) *storage.Object {
	// These hold only strings, integers and times, which always marshal.
	body, err := json.Marshal(item)
	utilruntime.Must(err)
	return &storage.Object{Body: body}
}
