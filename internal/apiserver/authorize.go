package apiserver

import (
	"cmp"
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/fleetmetrics"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// authorized is a request and all that its caller may see of it. The functions of
// this file fill it in, and no others ask the policy. It then stays as it is.
type authorized struct {
	*request
	*backend

	fleetReader bool
	// followsConsumers says that the view is an [access.ProviderView].
	followsConsumers bool
	scope            directory.Resolved
	// past is the revision that the parameter at names, or 0.
	past int64
	// keptAPIs, for a fleet reader of the past, has also what is no longer served.
	keptAPIs *directory.APIs
	// apisChanged says that the snapshot of a later page may have had other APIs.
	apisChanged bool
	// visible is the workspaces that the caller may know of or, for a plain read
	// that names no others, just those that the permit opens.
	visible *access.Visible
	// recheckVisible fails once the caller may enter other workspaces than visible.
	recheckVisible func(context.Context) error

	// storage serves the resource. The rest is unset for discovery.
	storage *kubeapiserver.Storage
	// permit opens the mirrored resources that are read, which are in resources.
	permit    *access.Permit
	resources []schema.GroupVersionResource
	// searched is what the request's search runs on.
	searched search.View
	// relatedAPIs is all that a request for relations may lead to.
	relatedAPIs *directory.APIs
	// scraped is all that a request for the fleet metrics may count.
	scraped *fleetmetrics.View
	// noEvents says that the request is for [unmirroredEvents].
	noEvents bool
}

// authorize decides all of a request that the policy has let into its mount.
func (s *Server) authorize(ctx context.Context, r *request, entered access.Request, view access.View) (*authorized, error) {
	a := &authorized{request: r, backend: &s.backend, fleetReader: view.FleetReader(), visible: &access.Visible{All: true}}
	_, a.followsConsumers = view.(access.ProviderView)
	if err := a.resolveScope(ctx); err != nil {
		return nil, err
	}
	a.warnOfPaths(ctx, s.Origin)
	if r.badPath != nil {
		return nil, r.badPath
	}
	a.recheckVisible = func(ctx context.Context) error { return a.sameVisible(ctx, s.Policy, entered) }

	var err error
	switch resource := r.resource(); {
	case r.scrape != nil:
		return a, a.authorizeScrape(ctx, entered.User, view)
	case r.api.Verb == "":
		return a, a.findVisible(ctx, view)
	case resource.Group == v1alpha1.GroupVersion.Group:
		err = a.authorizeOwn(ctx, view)
	case a.serves(resource.Group):
		err = a.authorizeMirrored(ctx, view)
	default:
		_, err = a.rest.Storage(r.api, nil)
	}
	if err == nil && r.search != nil {
		err = a.prepareSearch(ctx, view)
	}
	return a, err
}

// resolveScope finds the scope's workspace.
func (a *authorized) resolveScope(ctx context.Context) error {
	scope, err := directory.ParseScope(a.mount.scope)
	if err != nil {
		return err
	}
	// These must answer while the mirror is empty or away.
	if scope.All() && (a.published(a.request) && a.api.Verb == "" || a.resource() == v1alpha1.SyncStatuses.GroupResource()) {
		return nil
	}
	if err := a.directory.Ready(); err != nil {
		return err
	}
	if a.relations != nil {
		if err := a.findRelationsPast(ctx); err != nil {
			return err
		}
	} else if a.search != nil && a.fleetReader {
		if a.past, err = a.objects.PastRevision(ctx, a.search); err != nil {
			return err
		}
		if err := a.findKeptAPIs(ctx); err != nil {
			return err
		}
	}
	if a.scope, err = a.resolveAt(ctx, scope, a.past); !errors.Is(err, directory.ErrUnknownWorkspace) {
		return err
	}
	if a.fleetReader {
		a.warnIfBehind(ctx, directory.Coverage{
			Scope:     directory.Resolved{Scope: directory.Scope{Name: scope.Name, Subtree: true}},
			Resources: []schema.GroupVersionResource{directory.LogicalClusters},
		})
	}
	return access.UnknownScope(a.mount.scope)
}

// findVisible may cost a review for each of the caller's workspaces.
func (a *authorized) findVisible(ctx context.Context, view access.View) (err error) {
	if a.visible, err = view.Visible(ctx); err == nil {
		warn(ctx, a.visible.Warnings...)
	}
	return err
}

// sameVisible asks the policy afresh which workspaces the caller may enter.
func (a *authorized) sameVisible(ctx context.Context, policy access.Policy, entered access.Request) error {
	var now *access.Visible
	view, err := policy.Enter(ctx, entered)
	if err == nil {
		now, err = view.Visible(ctx)
	}
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) ||
		err == nil && (now.All != a.visible.All || !slices.Equal(now.Clusters, a.visible.Clusters)) {
		return apierrors.NewResourceExpired("the workspaces that you may enter have changed: list again")
	}
	return err
}

// authorizeOwn is for the resources of the kcpedia.io group.
func (a *authorized) authorizeOwn(ctx context.Context, view access.View) (err error) {
	if a.storage, err = a.rest.Storage(a.api, ownResource(a.resource())); err != nil {
		return err
	}
	switch {
	case a.badQuery != nil:
		return a.badQuery
	case a.relations != nil:
		return a.authorizeRelations(ctx, view)
	case a.search == nil && !a.fleetReader:
		return forFleetReaders(a.api.Resource)
	case a.search == nil:
		return nil
	case a.api.Resource == v1alpha1.Scopes:
		return a.findVisible(ctx, view)
	}
	if err := a.catchUpWithAPIs(ctx); err != nil {
		return err
	}
	if err := a.findVisible(ctx, view); err != nil {
		return err
	}
	if a.resources, err = a.choose(a.visibleAPIs()); err != nil {
		return a.unlessIncomplete(err)
	}
	chosen := groupResources(a.resources)
	if a.permit, err = view.Restrict(ctx, a.read(chosen)); err == nil {
		a.permit = a.permit.CountOnce(chosen, coreEvents, groupedEvents)
	}
	return err
}

// authorizeMirrored is for one mirrored resource. It does the same work for one
// that only hidden workspaces serve as for an unknown one.
func (a *authorized) authorizeMirrored(ctx context.Context, view access.View) error {
	name := a.resource()
	a.resources = []schema.GroupVersionResource{a.api.Resource}
	var refusal error
	var served *directory.Resource
	for _, catchUp := range []bool{false, true} {
		// The permit rests on the directory too, so it is made again after catching up.
		if catchUp {
			if err := a.directory.CatchUp(ctx); err != nil {
				return err
			}
		}
		if a.permit, refusal = view.Restrict(ctx, a.read([]schema.GroupResource{name})); apierrors.IsForbidden(refusal) {
			a.permit = &access.Permit{}
		} else if refusal != nil {
			return refusal
		}
		if served = a.permitted(); served != nil {
			break
		}
	}

	a.visible = a.permit.Reach(name)
	if served == nil || a.getsNamespace() || a.search != nil && a.search.NamesWorkspaces() {
		if err := a.findVisible(ctx, view); err != nil {
			return err
		}
	}
	if served == nil {
		served = a.visibleAPIs().Resource(name)
	}
	var resource *kubeapiserver.Resource
	switch {
	case served != nil:
		resource = &kubeapiserver.Resource{Schemas: served.Schemas}
	case a.asksForEventsOfOneObject():
		resource, a.noEvents = &unmirroredEvents, true
	case a.getsNamespace():
		// After a 404 for an object kubectl gets its namespace, and reports a second 404 instead.
		return access.Forbidden("namespaces are not served here")
	default:
		// A lagging stream of bindings may be why.
		a.warnIfBehind(ctx, directory.Coverage{Scope: a.scope, Restricted: !a.visible.All, Clusters: a.visible.Clusters})
		if err := a.unlessIncomplete(nil); err != nil {
			return err
		}
	}
	var err error
	a.storage, err = a.rest.Storage(a.api, resource)
	return cmp.Or(err, refusal, a.badQuery)
}

func (a *authorized) getsNamespace() bool { return a.api.Verb == verbGet && a.resource() == namespaces }

// read describes the request's read of some resources to the policy.
func (a *authorized) read(resources []schema.GroupResource) access.Read {
	read := access.Read{Verb: a.api.Verb, Resources: resources, Subresource: a.api.Subresource, Namespace: a.namespace(), Mixed: a.api.Resource == v1alpha1.Objects}
	read.Workspace, read.Name = search.CutQualifier(a.name())
	return read
}

// prepareSearch gathers all that the search may read.
func (a *authorized) prepareSearch(ctx context.Context, view access.View) error {
	// A continue token does not outlive its workspace, even if another takes the path.
	a.searched = search.View{ID: a.path + " " + a.scope.Workspace.Cluster, Workspaces: a, PastRevision: a.past}
	a.searched.Seat = a.turns.expressions.Seat(sharerOf(ctx))
	within, err := a.scopeAt(ctx, a.search.Snapshot())
	if err != nil {
		return err
	}
	if !a.fleetReader {
		a.searched.Horizon = a.tenantHistory
	}

	switch a.api.Resource {
	case v1alpha1.Scopes:
		a.searched.Sources, a.searched.Sorted = []storage.Source{a.scopesSource(within)}, true
		return nil
	case v1alpha1.Objects, v1alpha1.Counts:
		if a.searched.Sources = sourcesOf(a.permit, within, a.resources); !a.search.OfChanges() {
			a.searched.Sources = preferredOnly(a.searched.Sources, a.visibleAPIs())
		}
	default:
		a.searched.Sources = sourcesOf(a.permit, within, a.resources)
	}
	if a.api.Resource == v1alpha1.Counts && !a.fleetReader {
		a.searched.Visible = a.knownClusters()
	}
	if !a.search.HasOwner() {
		return nil
	}

	// An owner may be in any workspace, but only a fleet reader follows one out of the scope.
	apis := a.visibleAPIs()
	if a.visible.All && a.fleetReader {
		apis, within = cmp.Or(a.keptAPIs, a.directory.APIsIn(directory.Resolved{})), storage.Filter{}
	}
	if a.searched.Schemas = schemasOf(apis); !a.search.WalksOwners() {
		return nil
	}
	owners := a.versionsOf(a.searched.Schemas)
	permit, err := view.Restrict(ctx, access.Read{Verb: verbList, Resources: groupResources(owners), Optional: true})
	if err == nil {
		warn(ctx, permit.Warnings...)
		a.searched.Owners = preferredOnly(sourcesOf(permit, within, owners), apis)
	}
	return err
}

// scopeAt selects what the caller may read of the scope in a snapshot, or with 0 in the newest.
func (a *authorized) scopeAt(ctx context.Context, revision int64) (storage.Filter, error) {
	within := a.scope.Filter()
	if revision == 0 || a.visible.All || a.followsConsumers {
		return within, nil
	}
	// A tenant can give a new workspace the cluster name of a deleted one, whose
	// objects an older snapshot still holds.
	newer, err := a.directory.CreatedAfter(ctx, a.visible.Clusters, revision, 2*a.tenantHistory)
	if len(newer) > 0 {
		within.Workspaces = append(within.Workspaces, storage.WorkspaceTerm{Clusters: newer, Not: true})
	}
	return within, err
}

// sourcesOf narrows each resource to what is both permitted and within a filter.
func sourcesOf(permit *access.Permit, within storage.Filter, resources []schema.GroupVersionResource) []storage.Source {
	sources := make([]storage.Source, 0, len(resources))
	for _, resource := range resources {
		if rows, allowed := permit.Of(resource.GroupResource()); allowed {
			sources = append(sources, storage.Source{Resource: resource, Filter: rows.Filter.And(within)})
		}
	}
	return sources
}
