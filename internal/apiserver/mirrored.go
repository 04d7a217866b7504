package apiserver

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// openMirrored reads mirrored objects: those of one resource, or of several for objects.
func (a *authorized) openMirrored(ctx context.Context) (*reader, error) {
	a.warnOfGaps(ctx)
	mixed := a.api.Resource == v1alpha1.Objects
	r := &reader{
		get: a.getMirrored,
		list: func(ctx context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
			if mixed {
				if err := a.visible.Begin(ctx, 0); err != nil {
					return metav1.ListMeta{}, err
				}
			}
			page, err := a.objects.List(ctx, a.search, a.searched, yield)
			return listMeta(page), err
		},
		watch: func(ctx context.Context) (*watcher, error) {
			plan, err := a.objects.PlanWatch(ctx, a.search, a.searched)
			if err != nil {
				return nil, err
			}
			if mixed {
				// A tenant's new workspace may bring resources that the permit knows nothing of.
				return a.startWatch(ctx, plan, watchTerms{sameResources: true, sameWorkspaces: !a.visible.All && !a.followsConsumers})
			}
			// A caller who may read none of it has a watch that the permit alone ends.
			return a.startWatch(ctx, plan, watchTerms{stillServed: a.permitted() != nil})
		},
	}
	r.presentation.WorkspaceColumn = !a.scope.Single()
	if kept := a.search.KeptFields(); kept != nil {
		r.presentation.Projection = match.NewProjection(kept)
	}
	return r, a.chooseNames(ctx, r)
}

func (a *authorized) getMirrored(ctx context.Context) (object *storage.Object, err error) {
	key, known := a.onlyKey()
	if known {
		object, err = a.getByKey(ctx, key)
	}
	// A qualified name that finds nothing is left to the search, whose answer does
	// not tell a hidden workspace from a missing one.
	if !known || err != nil && key.Name != a.api.Name {
		object, err = a.objects.Get(ctx, a.search, a.searched)
	}
	switch {
	case !apierrors.IsNotFound(err):
		return object, err
	case a.permit.Unanswered:
		return nil, a.unlessIncomplete(err)
	case a.getsNamespace() && !a.mayReadEverywhere():
		// After a 404 for an object kubectl gets its namespace, and reports a second 404 instead.
		return nil, access.Forbidden("you may not get the namespace %q in every workspace of this scope, and the others do not have it", a.api.Name)
	}
	return nil, err
}

// mayReadEverywhere reports whether the permit opens every workspace that a get could find its object in.
func (a *authorized) mayReadEverywhere() bool {
	reach := a.permit.Reach(a.resource())
	if qualifier, _ := search.CutQualifier(a.api.Name); qualifier != "" {
		return reach.All || len(reach.Clusters) > 0
	}
	return !slices.ContainsFunc(a.visible.Clusters, func(cluster string) bool { return !reach.Workspace(cluster) })
}

// onlyKey returns the one key that a get can mean, if that takes no search.
func (a *authorized) onlyKey() (key storage.Key, known bool) {
	key = storage.Key{Resource: a.api.Resource, Cluster: a.scope.Workspace.Cluster, Namespace: a.api.Namespace, Name: a.api.Name}
	if len(a.api.Query) > 0 || key.Namespace != a.namespace() {
		return key, false
	}
	qualifier, name := search.CutQualifier(a.api.Name)
	if qualifier == "" {
		return key, a.scope.Single()
	}
	workspace, found := a.directory.Lookup(qualifier)
	key.Cluster, key.Name = workspace.Cluster, name
	return key, found && a.scope.Contains(workspace)
}

// getByKey is a get that needs no search: one look-up, and the permit's filter.
func (a *authorized) getByKey(ctx context.Context, key storage.Key) (*storage.Object, error) {
	rows, allowed := a.permit.Of(a.resource())
	object, err := a.reader.Get(ctx, key)
	if errors.Is(err, storage.ErrNotFound) || err == nil && (!allowed || !match.Compile(rows.Filter).Matches(match.NewSubject(object))) {
		return nil, apierrors.NewNotFound(a.resource(), key.Name)
	}
	return object, err
}
