package apiserver

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// openResource reads one mirrored resource, which view.Resource has authorized.
func (v *view) openResource(ctx context.Context, request kubeapiserver.Request) *reader {
	resource := request.Resource
	resources := []schema.GroupVersionResource{resource}
	v.warnOf(ctx, v.permit, resources)
	searched := func(ctx context.Context) search.View {
		return v.searchView(ctx, sourcesOf(v.permit, v.scope, resources))
	}
	return &reader{
		presentation: v.presentation(),
		get: func(ctx context.Context) (*storage.Object, error) {
			if key, known := v.keyOf(request); known {
				// A qualified name that finds nothing is left to the search, whose
				// answer does not tell a hidden workspace from a missing one.
				if object, err := v.getByKey(ctx, key); key.Name == request.Name || err == nil {
					return object, err
				}
			}
			return v.server.objects.Get(ctx, v.search, searched(ctx))
		},
		list: func(ctx context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
			page, err := v.server.objects.List(ctx, v.search, searched(ctx), yield)
			return listMeta(page), err
		},
		watch: func(ctx context.Context) (kubeapiserver.Watcher, error) {
			plan, err := v.server.objects.PlanWatch(ctx, v.search, searched(ctx))
			if err != nil {
				return nil, err
			}
			served := func() bool {
				now := v.permitted(v.permit, resource.GroupResource())
				return now != nil && slices.Contains(now.Versions, resource.Version)
			}
			// A caller who may read none of it has a watch that the permit alone ends.
			terms := watchTerms{permit: v.permit}
			if served() {
				terms.served = served
			}
			return v.startWatch(ctx, plan, terms)
		},
	}
}

// keyOf returns the one key that a get can mean, if that takes no search.
func (v *view) keyOf(request kubeapiserver.Request) (key storage.Key, known bool) {
	key = storage.Key{Resource: request.Resource, Cluster: v.scope.Workspace.Cluster, Namespace: request.Namespace, Name: request.Name}
	if len(request.Query) > 0 {
		return key, false
	}
	qualifier, name, qualified := strings.Cut(request.Name, "~")
	if !qualified {
		return key, v.scope.Single()
	}
	workspace, found := v.server.Directory.Lookup(qualifier)
	key.Cluster, key.Name = workspace.Cluster, name
	return key, found && v.scope.Contains(workspace)
}

// getByKey is a get that needs no search: one look-up, and the permit's filter.
func (v *view) getByKey(ctx context.Context, key storage.Key) (*storage.Object, error) {
	filter, allowed := v.permit.Filter(key.Resource.GroupResource())
	object, err := v.server.Reader.Get(ctx, key)
	if errors.Is(err, storage.ErrNotFound) || err == nil && (!allowed || !match.Compile(filter).Matches(match.NewSubject(object))) {
		return nil, apierrors.NewNotFound(key.Resource.GroupResource(), key.Name)
	}
	return object, err
}

func (v *view) presentation() kubeapiserver.Presentation {
	return kubeapiserver.Presentation{QualifyNames: v.search.QualifyNames, WorkspaceColumn: !v.scope.Single()}
}

// sourcesOf narrows each resource to what is both permitted and in the scope.
func sourcesOf(permit *access.Permit, scope directory.Resolved, resources []schema.GroupVersionResource) []storage.Source {
	sources := make([]storage.Source, 0, len(resources))
	within := scope.Filter()
	for _, resource := range resources {
		if filter, allowed := permit.Filter(resource.GroupResource()); allowed {
			sources = append(sources, storage.Source{Resource: resource, Filter: filter.And(within)})
		}
	}
	return sources
}

// warnOf passes on what the policy left out, and says which of the streams that
// the caller may read are behind.
func (v *view) warnOf(ctx context.Context, permit *access.Permit, resources []schema.GroupVersionResource) {
	warn(ctx, permit.Warnings)
	if v.server.Directory.AllLive() {
		return
	}
	covered := directory.Coverage{Scope: v.scope, Restricted: true}
	for _, resource := range resources {
		clusters, all := permit.Clusters(resource.GroupResource())
		if all || len(clusters) > 0 {
			covered.Resources = append(covered.Resources, resource)
		}
		covered.Restricted = covered.Restricted && !all
		covered.Clusters = append(covered.Clusters, clusters...)
	}
	covered.Clusters = v.server.Directory.Within(v.scope, covered.Clusters)
	v.warnIfBehind(ctx, covered)
}

func listMeta(page search.Page) metav1.ListMeta {
	return metav1.ListMeta{
		ResourceVersion:    strconv.FormatInt(page.Revision, 10),
		Continue:           page.Continue,
		RemainingItemCount: page.Remaining,
	}
}
