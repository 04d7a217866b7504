package apiserver

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// selection is the resources that a request for objects or counts covers.
type selection struct {
	resources []schema.GroupVersionResource
	permit    *access.Permit
	sources   []storage.Source
}

func (v *view) openObjects(ctx context.Context) (*reader, error) {
	selected, err := v.selectResources(ctx)
	if err != nil {
		return nil, err
	}
	searched := v.searchView(ctx, selected.sources)
	return &reader{
		presentation: v.presentation(),
		list: func(ctx context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
			if err := v.visible.Begin(ctx, 0); err != nil {
				return metav1.ListMeta{}, err
			}
			page, err := v.server.objects.List(ctx, v.search, searched, yield)
			return listMeta(page), err
		},
		watch: func(ctx context.Context) (kubeapiserver.Watcher, error) {
			plan, err := v.server.objects.PlanWatch(ctx, v.search, searched)
			if err != nil {
				return nil, err
			}
			var checked string
			terms := watchTerms{permit: selected.permit, complete: func() bool {
				apis := v.apisOf(v.visible)
				if apis.Key == checked {
					return true
				}
				checked = apis.Key
				now, err := v.choose(apis)
				return err == nil && slices.Equal(now, selected.resources)
			}}
			// A tenant's new workspace may bring resources that the permit knows nothing of.
			terms.sameWorkspaces = !v.visible.All() && v.mount.kind != access.MountFiltered
			return v.startWatch(ctx, plan, terms)
		},
	}, nil
}

func (v *view) openCounts(ctx context.Context) (*reader, error) {
	selected, err := v.selectResources(ctx)
	if err != nil {
		return nil, err
	}
	return &reader{list: func(ctx context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
		searched := v.searchView(ctx, selected.sources)
		if searched.Horizon != 0 {
			searched.Visible = v.knownClusters
		}
		groups, page, err := v.server.objects.Count(ctx, v.search, searched)
		if err != nil {
			return metav1.ListMeta{}, err
		}
		emptyKey := "<none>"
		if len(groups) == 1 && page.Continue == "" && !v.url.Query().Has("continue") {
			emptyKey = "<all>"
		}
		for _, group := range groups {
			count := v1alpha1.Count{Header: v1alpha1.NewHeader("Count", cmp.Or(group.Key, emptyKey)), Key: group.Key, Count: group.Count}
			if err := yieldItem(yield, v1alpha1.Counts, count.Header, count); err != nil {
				return metav1.ListMeta{}, err
			}
		}
		return listMeta(page), nil
	}}, nil
}

// knownClusters returns the clusters whose paths a caller who is not a fleet reader may learn.
func (v *view) knownClusters(context.Context) ([]string, error) {
	clusters := append([]string{}, v.visible.Clusters()...)
	if v.visible.All() {
		for _, workspace := range v.server.Directory.Workspaces(v.scope) {
			clusters = append(clusters, workspace.Cluster)
		}
	}
	return clusters, nil
}

// selectResources finds the resources that the request names among those that
// the caller may know of, and authorizes their read.
func (v *view) selectResources(ctx context.Context) (selection, error) {
	// A resource that the directory has not heard of would be left out in silence.
	if err := v.server.Directory.CatchUp(ctx); err != nil {
		return selection{}, err
	}
	apis, err := v.discoverable(ctx)
	if err != nil {
		return selection{}, err
	}
	resources, err := v.choose(apis)
	if err != nil {
		return selection{}, v.unlessIncomplete(err)
	}
	permit, err := v.access.Restrict(ctx, v.read(groupResources(resources)))
	if err != nil {
		return selection{}, err
	}
	v.warnOf(ctx, permit, resources)
	return selection{resources: resources, permit: permit, sources: onceEach(sourcesOf(permit, v.scope, resources), apis)}, nil
}

func (v *view) choose(apis *directory.APIs) ([]schema.GroupVersionResource, error) {
	chosen, err := v.search.Choose(schemasOf(apis))
	return v.versionsOf(chosen), err
}

// versionsOf returns the versions in which the schemas' objects are preferred.
// At a past time, that may have been any.
func (v *view) versionsOf(schemas []*storage.Schema) []schema.GroupVersionResource {
	var resources []schema.GroupVersionResource
	seen := map[schema.GroupVersionResource]bool{}
	for _, s := range schemas {
		for i, version := range s.Versions {
			if resource := s.Resource.WithVersion(version); !seen[resource] && (i == 0 || v.past != 0) {
				seen[resource] = true
				resources = append(resources, resource)
			}
		}
	}
	return resources
}

// ownerReach returns where to look for owners, and their kinds. An owner may be
// in any workspace, but only a fleet reader follows one out of the scope.
func (v *view) ownerReach(ctx context.Context) (directory.Resolved, *directory.APIs, error) {
	apis, err := v.discoverable(ctx)
	if err == nil && v.visible.All() && v.access.FleetReader(ctx) {
		return directory.Resolved{}, v.server.Directory.APIsIn(directory.Resolved{}), nil
	}
	return v.scope, apis, err
}

func (v *view) ownerSchemas(ctx context.Context) ([]*storage.Schema, error) {
	_, apis, err := v.ownerReach(ctx)
	if err != nil {
		return nil, err
	}
	return schemasOf(apis), nil
}

func (v *view) ownerSources(ctx context.Context) ([]storage.Source, error) {
	scope, apis, err := v.ownerReach(ctx)
	if err != nil {
		return nil, err
	}
	resources := v.versionsOf(schemasOf(apis))
	permit, err := v.access.Restrict(ctx, access.Read{Verb: verbList, Resources: groupResources(resources), Optional: true})
	if err != nil {
		return nil, err
	}
	warn(ctx, permit.Warnings)
	return onceEach(sourcesOf(permit, scope, resources), apis), nil
}

// onceEach keeps an object that is mirrored in several versions from showing in each.
func onceEach(sources []storage.Source, apis *directory.APIs) []storage.Source {
	for i := range sources {
		sources[i].Filter.PreferredOnly = len(apis.Resource(sources[i].Resource.GroupResource()).Versions) > 1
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
func newItem[T any](resource schema.GroupVersionResource, header v1alpha1.Header, item T) (*storage.Object, error) {
	body, err := json.Marshal(item)
	return &storage.Object{Key: storage.Key{Resource: resource, Name: header.Metadata.Name}, Body: body}, err
}

func yieldItem[T any](yield func(*storage.Object) error, resource schema.GroupVersionResource, header v1alpha1.Header, item T) error {
	object, err := newItem(resource, header, item)
	if err != nil {
		return err
	}
	return yield(object)
}
