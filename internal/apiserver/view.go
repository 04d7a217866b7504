package apiserver

import (
	"context"
	"errors"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/warning"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// tenantHorizon is how far back a caller who is not a fleet reader may read.
const tenantHorizon = 15 * time.Minute

// view is what one request sees. It implements kubeapiserver.View.
type view struct {
	server  *Server
	url     *url.URL
	mount   mount
	info    *request.RequestInfo
	request access.Request
	access  access.View

	scope directory.Resolved
	// search is the parsed query of a request for mirrored objects or scopes.
	search *search.Request
	// past is the revision that the parameter at names, or 0.
	past int64
	// badQuery is held back until the resource is known to exist.
	badQuery error

	// permit and refusal are the policy's answer for the resource that the URL names.
	permit  *access.Permit
	refusal error
	visible *access.Visible
	// noEvents says that the request is for [unmirroredEvents].
	noEvents bool
}

// published reports whether a host cluster shows this mount's API as its own.
func (v *view) published() bool {
	return v.server.Hosted && v.mount.kind == access.MountBare
}

// resolve parses the query and finds the scope's workspace.
func (v *view) resolve(ctx context.Context) error {
	scope, err := directory.ParseScope(v.mount.scope)
	if err != nil {
		return err
	}
	if target, searches := v.target(); searches {
		v.search, v.badQuery = search.Parse(v.url.Query(), target)
	}
	// These must answer while the mirror is empty or away.
	if scope.All() && (v.published() && !v.info.IsResourceRequest || v.request.Resource == v1alpha1.SyncStatuses.GroupResource()) {
		return nil
	}
	if err := v.server.Directory.Ready(); err != nil {
		return err
	}
	if v.search != nil && !v.search.At.IsZero() && v.access.FleetReader(ctx) {
		if v.past, err = v.server.objects.PastRevision(ctx, v.search); err != nil {
			return err
		}
	}
	v.scope, err = v.find(ctx, scope, v.past)
	if errors.Is(err, directory.ErrUnknownWorkspace) {
		if v.access.FleetReader(ctx) {
			v.warnIfBehind(ctx, directory.Coverage{
				Scope:     directory.Resolved{Scope: directory.Scope{Name: scope.Name, Subtree: true}},
				Resources: []schema.GroupVersionResource{directory.LogicalClusters},
			})
		}
		return access.UnknownScope(v.mount.scope)
	}
	return err
}

// target says what the URL searches, if it is a search at all.
func (v *view) target() (search.Target, bool) {
	info := v.info
	target := search.Target{Resource: v.request.Resource, Namespace: info.Namespace}
	if len(info.Parts) > 1 {
		target.Name = info.Parts[1]
	}
	switch info.Verb {
	case verbGet:
		target.Verb = search.VerbGet
	case verbWatch:
		target.Verb = search.VerbWatch
	}
	switch v.request.Resource {
	case v1alpha1.Objects.GroupResource():
		target.Resource = schema.GroupResource{}
	case v1alpha1.Counts.GroupResource():
		target.Resource, target.Verb = schema.GroupResource{}, search.VerbCount
	case v1alpha1.SyncStatuses.GroupResource(), v1alpha1.Changes.GroupResource():
		return target, false
	case namespaces:
		// RequestInfo gives a Namespace its own name as its namespace.
		target.Namespace = ""
	}
	return target, info.IsResourceRequest
}

var namespaces = schema.GroupResource{Resource: "namespaces"}

func (v *view) find(ctx context.Context, scope directory.Scope, revision int64) (directory.Resolved, error) {
	if revision != 0 {
		return v.server.Directory.ResolveAt(ctx, scope, revision)
	}
	return v.server.Directory.Resolve(ctx, scope)
}

// Resolve implements [search.Workspaces]. Only a fleet reader learns of a
// workspace outside the scope.
func (v *view) Resolve(ctx context.Context, name string, revision int64) (search.Workspace, error) {
	scope, err := directory.ParseScope(name)
	if err != nil || !scope.Single() {
		return search.Workspace{}, storage.ErrNotFound
	}
	// Visible comes first, so that its failure does not tell hidden from missing.
	visible, err := v.visibleSet(ctx)
	if err != nil {
		return search.Workspace{}, err
	}
	found, err := v.find(ctx, scope, revision)
	if errors.Is(err, directory.ErrUnknownWorkspace) {
		return search.Workspace{}, v.unlessIncomplete(storage.ErrNotFound)
	} else if err != nil {
		return search.Workspace{}, err
	}
	workspace := found.Workspace
	if shown := v.scope.Contains(workspace) && visible.Workspace(workspace.Cluster); !shown && !v.access.FleetReader(ctx) {
		return search.Workspace{}, v.unlessIncomplete(storage.ErrNotFound)
	}
	return search.Workspace{Cluster: workspace.Cluster, Path: workspace.Path}, nil
}

func (v *view) visibleSet(ctx context.Context) (*access.Visible, error) {
	if v.visible == nil {
		visible, err := v.access.Visible(ctx)
		if err != nil {
			return nil, err
		}
		v.visible = visible
		warn(ctx, visible.Warnings)
	}
	return v.visible, nil
}

// unlessIncomplete passes on the verdict that something is missing, unless it may
// be in a workspace of which the policy could not say whether the caller sees it.
func (v *view) unlessIncomplete(missing error) error {
	if len(v.visible.Warnings) > 0 {
		return apierrors.NewServiceUnavailable("this was not found, but " + v.visible.Warnings[0])
	}
	return missing
}

// searchView describes a search of some sources.
func (v *view) searchView(ctx context.Context, sources []storage.Source) search.View {
	// A continue token does not outlive its workspace, even if another takes the path.
	searched := search.View{ID: v.url.Path + " " + v.scope.Workspace.Cluster, Sources: sources, Workspaces: v, Owners: v.ownerSources, Schemas: v.ownerSchemas}
	if !v.access.FleetReader(ctx) {
		searched.Horizon = tenantHorizon
	}
	return searched
}

func (v *view) warnIfBehind(ctx context.Context, covered directory.Coverage) {
	warn(ctx, v.server.Directory.Warnings(covered))
}

func warn(ctx context.Context, warnings []string) {
	for _, text := range warnings {
		warning.AddWarning(ctx, "", text)
	}
}
