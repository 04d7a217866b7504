package apiserver

import (
	"context"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apiserver/pkg/warning"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Resolve implements [search.Workspaces]. Only a fleet reader learns of a
// workspace outside the scope.
func (a *authorized) Resolve(ctx context.Context, name string, revision int64) (search.Workspace, error) {
	scope, err := directory.ParseScope(name)
	if err != nil || !scope.Single() {
		return search.Workspace{}, storage.ErrNotFound
	}
	found, err := a.resolveAt(ctx, scope, revision)
	workspace := found.Workspace
	if errors.Is(err, directory.ErrUnknownWorkspace) ||
		err == nil && !a.fleetReader && (!a.scope.Contains(workspace) || !a.visible.Workspace(workspace.Cluster)) {
		return search.Workspace{}, a.unlessIncomplete(storage.ErrNotFound)
	}
	return search.Workspace{Cluster: workspace.Cluster, Path: workspace.Path}, err
}

// unlessIncomplete passes on the error that something is missing, unless it may
// be in a workspace of which the policy could not say whether the caller sees it.
func (a *authorized) unlessIncomplete(missing error) error {
	if len(a.visible.Warnings) > 0 {
		return apierrors.NewServiceUnavailable("this was not found, but " + a.visible.Warnings[0])
	}
	return missing
}

// knownClusters returns the clusters whose paths a caller who is not a fleet reader may learn.
func (a *authorized) knownClusters() []string {
	clusters := append([]string{}, a.visible.Clusters...)
	if a.visible.All {
		for _, workspace := range a.directory.Workspaces(a.scope) {
			clusters = append(clusters, workspace.Cluster)
		}
	}
	return clusters
}

// visibleAPIs returns the mirrored resources that the caller may know of.
func (a *authorized) visibleAPIs() *directory.APIs {
	if a.visible.All {
		return a.scopeAPIs()
	}
	clusters := a.directory.Within(a.scope, a.visible.Clusters)
	if a.visible.Serves != nil {
		return a.directory.APIsWhere(clusters, a.visible.Serves)
	}
	return a.directory.APIsOf(clusters)
}

// scopeAPIs returns what the whole scope serves. The catalog has no past, so a
// workspace whose past is read is offered all that any serves or has left in history.
func (a *authorized) scopeAPIs() *directory.APIs {
	if a.keptAPIs != nil {
		return a.keptAPIs
	}
	return a.directory.APIsIn(a.scope)
}

// permitted returns the request's resource as the clusters that the permit opens
// now serve it, or nil if none of them serves its version.
func (a *authorized) permitted() *directory.Resource {
	var served *directory.Resource
	if rows, _ := a.permit.Of(a.resource()); rows.AnyCluster {
		served = a.scopeAPIs().Resource(a.resource())
	} else if clusters := a.directory.Within(a.scope, rows.Clusters); len(clusters) > 0 {
		served = a.directory.APIsOf(clusters).Resource(a.resource())
	}
	if served == nil || !slices.Contains(served.Versions, a.api.Resource.Version) {
		return nil
	}
	return served
}

// warnOfGaps passes on what the policy left out, and says which of the streams
// that the caller may read are behind.
func (a *authorized) warnOfGaps(ctx context.Context) {
	warn(ctx, a.permit.Warnings...)
	if a.directory.AllLive() {
		return
	}
	covered := directory.Coverage{Scope: a.scope, Restricted: true}
	for _, resource := range a.resources {
		rows, _ := a.permit.Of(resource.GroupResource())
		if rows.AnyCluster || len(rows.Clusters) > 0 {
			covered.Resources = append(covered.Resources, resource)
		}
		covered.Restricted = covered.Restricted && !rows.AnyCluster
		covered.Clusters = append(covered.Clusters, rows.Clusters...)
	}
	covered.Clusters = a.directory.Within(a.scope, covered.Clusters)
	a.warnIfBehind(ctx, covered)
}

// warnOfPaths is for a request that goes by paths, or lists them, in a provider's mirror.
func (a *authorized) warnOfPaths(ctx context.Context, origin *access.Origin) {
	qualifier, _ := search.CutQualifier(a.name())
	byPath := a.scope.ByPath() || a.api.Resource == v1alpha1.Scopes || strings.Contains(qualifier, ":") || a.search != nil && a.search.NamesWorkspaces() ||
		a.scrape != nil && a.scrape.depth != 0
	if !byPath || a.api.Verb == "" || storage.IsPlainCluster(a.scope.Name) {
		return
	}
	if exports, _ := origin.Exports(ctx); len(exports) > 0 {
		warn(ctx, "paths are as tenants state them, since this is a mirror of exports: only a logical cluster's name is certain")
	}
}

func (a *authorized) warnIfBehind(ctx context.Context, covered directory.Coverage) {
	warn(ctx, a.directory.Warnings(covered)...)
}

func warn(ctx context.Context, warnings ...string) {
	for _, text := range warnings {
		warning.AddWarning(ctx, "", text)
	}
}
