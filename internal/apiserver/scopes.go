package apiserver

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const visibleRecheckInterval = time.Second

// openScopes reads the workspaces that the caller may enter, from their LogicalClusters.
func (v *view) openScopes(ctx context.Context, request kubeapiserver.Request) (*reader, error) {
	visible, err := v.visibleSet(ctx)
	if err != nil {
		return nil, err
	}
	filter := v.scope.Filter()
	if !visible.All() {
		grants := make(storage.Allowlist, len(visible.Clusters()))
		for i, cluster := range visible.Clusters() {
			grants[i].Cluster = cluster
		}
		filter.Allowed = append(filter.Allowed, grants)
	}
	v.warnIfBehind(ctx, directory.Coverage{
		Scope: v.scope, Resources: []schema.GroupVersionResource{directory.LogicalClusters},
		Restricted: !visible.All(), Clusters: visible.Clusters(),
	})
	searched := v.searchView(ctx, []storage.Source{{Resource: directory.LogicalClusters, Filter: filter}})
	return &reader{
		presentation: kubeapiserver.Presentation{WorkspaceColumn: true},
		get: func(ctx context.Context) (*storage.Object, error) {
			return v.getScope(ctx, request.Name, filter)
		},
		list: func(ctx context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
			if err := visible.Begin(ctx, 0); err != nil {
				return metav1.ListMeta{}, err
			}
			page, err := v.server.scopes.List(ctx, v.search, searched, func(stored *storage.Object) error {
				scope, err := presentScope(stored)
				if err != nil {
					return err
				}
				return yield(scope)
			})
			return listMeta(page), err
		},
		watch: func(ctx context.Context) (kubeapiserver.Watcher, error) {
			plan, err := v.server.scopes.PlanWatch(ctx, v.search, searched)
			if err == nil {
				plan.Sources, err = translateScopeSources(plan.Sources)
			}
			if err != nil {
				return nil, err
			}
			return v.startWatch(ctx, plan, watchTerms{sameWorkspaces: true, present: presentScope})
		},
	}, nil
}

// getScope takes a path or a cluster name.
func (v *view) getScope(ctx context.Context, name string, filter storage.Filter) (*storage.Object, error) {
	if !v.search.At.IsZero() && v.past == 0 {
		return nil, forFleetReaders(v1alpha1.Scopes)
	}
	workspace, err := v.Resolve(ctx, name, v.past)
	if errors.Is(err, storage.ErrNotFound) {
		return nil, access.UnknownScope(name)
	} else if err != nil {
		return nil, err
	}
	filter = filter.And(storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: []string{workspace.Cluster}}}})
	var scope *storage.Object
	query := storage.Query{Sources: []storage.Source{{Resource: directory.LogicalClusters, Filter: filter}}, Revision: v.past}
	_, err = v.server.Reader.List(ctx, query, func(stored *storage.Object) (err error) {
		scope, err = presentScope(stored)
		return err
	})
	if err == nil && scope == nil {
		return nil, access.UnknownScope(name)
	}
	return scope, err
}

// waitForOtherWorkspaces returns when the caller may enter other workspaces than
// when the request began, or when ctx ends.
func (v *view) waitForOtherWorkspaces(ctx context.Context) error {
	for wait(ctx, time.After(visibleRecheckInterval)) {
		var now *access.Visible
		entered, err := v.server.Policy.Enter(ctx, v.request)
		if err == nil {
			now, err = entered.Visible(ctx)
		}
		switch {
		case ctx.Err() != nil:
		case err != nil && !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err):
			return err
		case err != nil, now.All() != v.visible.All(), !slices.Equal(now.Clusters(), v.visible.Clusters()):
			return apierrors.NewResourceExpired("the workspaces that you may enter have changed: list again")
		}
	}
	return nil
}

func presentScope(stored *storage.Object) (*storage.Object, error) {
	workspace := directory.WorkspaceOf(stored)
	scope := v1alpha1.Scope{
		Header: v1alpha1.NewHeader("Scope", workspace.Cluster),
		Path:   workspace.Path, Cluster: workspace.Cluster, Phase: workspace.Phase, Shard: workspace.Shard,
	}
	scope.Metadata.UID = types.UID(gjson.GetBytes(stored.Body, "metadata.uid").Str)
	scope.Metadata.ResourceVersion = strconv.FormatInt(stored.Revision, 10)
	scope.Metadata.CreationTimestamp = metav1.NewTime(workspace.Created)
	object, err := newItem(v1alpha1.Scopes, scope.Header, scope)
	object.Cluster, object.Path, object.Shard, object.Revision = stored.Cluster, stored.Path, stored.Shard, stored.Revision
	return object, err
}
