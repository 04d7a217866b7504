package kcppolicy

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/reference"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// providersOwn are what a provider's mirror has of the workspaces of its exports.
var providersOwn = []schema.GroupResource{kcp.APIExports, reference.Schemas, kcp.APIExportEndpointSlices, kcp.FilteredSlices}

// providerView shows the content of exports: of the one that the mount names, itself or
// by a slice, or on the other mounts of a provider's mirror of all that the caller may read.
type providerView struct {
	provider
	request access.Request
	scope   directory.Resolved
	// entered is what the caller was offered on entering.
	entered offers
}

type offers struct {
	all []offer
	// unanswered says that kcp did not say whether the caller may read some other export.
	unanswered bool
}

func (p *Policy) enterProvider(ctx context.Context, who *tenant, request access.Request) (access.View, error) {
	caller, err := p.newProvider(ctx, who)
	if err != nil {
		return nil, err
	}
	view := &providerView{provider: caller, request: request}
	if request.Resource.Empty() {
		view.entered, err = view.authorizeDiscovery(ctx)
	} else {
		view.entered, err = view.authorize(ctx, request.Verb)
	}
	if err != nil {
		return nil, err
	}
	if view.scope, err = p.resolve(ctx, request.Scope); err != nil {
		return nil, err
	}
	if !view.scope.All() && len(view.members(view.entered.all)) == 0 {
		return nil, access.UnknownScope(request.Scope)
	}
	return view, nil
}

// authorize asks for a verb on what the mount names, as it is now.
func (v *providerView) authorize(ctx context.Context, verb string) (found offers, err error) {
	if !v.request.Mount.NamesView() {
		current := v.provider
		if current.mirrored, err = v.policy.origin.Exports(ctx); err == nil {
			found.all, found.unanswered, err = current.openMirrored(ctx, verb)
		}
		return found, err
	}
	one, err := v.open(ctx, verb, v.request.Mount, v.request.ViewWorkspace, v.request.ViewName)
	return offers{all: []offer{one}}, err
}

// authorizeDiscovery takes any verb, since a client that may only get or watch must
// still find what to ask for. A refusal names list.
func (v *providerView) authorizeDiscovery(ctx context.Context) (offers, error) {
	found, refusal := v.authorize(ctx, "list")
	if !apierrors.IsForbidden(refusal) {
		return found, refusal
	}
	for _, verb := range []string{"watch", "get"} {
		if found, err := v.authorize(ctx, verb); !apierrors.IsForbidden(err) {
			return found, err
		}
	}
	return offers{}, refusal
}

// members returns, in order, the clusters of the scope that bind an export or have it, or its slice.
func (v *providerView) members(all []offer) []string {
	var clusters []string
	for i := range all {
		o := &all[i]
		clusters = append(append(clusters, v.policy.bindings.clusters(o.Name, o.workspaces())...), o.home())
	}
	return v.inScope(clusters)
}

// inScope returns, in order, those of the clusters that are in the scope.
func (v *providerView) inScope(clusters []string) []string {
	kept := make([]string, 0, len(clusters))
	for _, cluster := range clusters {
		if workspace, ok := v.policy.directory.Workspace(cluster); ok && v.scope.Contains(workspace) {
			kept = append(kept, cluster)
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}

// showsOwn reports whether the view may have a resource from the workspaces of its exports.
func (v *providerView) showsOwn(resource schema.GroupResource) bool {
	return !v.request.Mount.NamesView() && slices.Contains(providersOwn, resource)
}

// FollowsConsumers implements [access.ProviderView].
func (*providerView) FollowsConsumers() {}

func (v *providerView) FleetReader() bool { return v.who == nil }

func (v *providerView) Visible(context.Context) (*access.Visible, error) {
	visible := &access.Visible{Clusters: v.members(v.entered.all), Serves: func(cluster string, api storage.API) bool {
		resource := api.Schema.Resource
		return resource == kcp.APIBindings || slices.ContainsFunc(v.entered.all, func(o offer) bool {
			return o.provides(api) || o.claimsAPI(api) || cluster == o.home() && (v.showsOwn(resource) || o.slice != nil && resource == kcp.FilteredSlices)
		})
	}}
	if v.entered.unanswered {
		visible.Warnings = []string{access.UnansweredWarning}
	}
	return visible, nil
}

func (v *providerView) Restrict(ctx context.Context, read access.Read) (*access.Permit, error) {
	permit := &access.Permit{Rows: map[schema.GroupResource]access.Rows{}}
	content, err := v.contentOf(ctx, read)
	if apierrors.IsForbidden(err) && read.Optional {
		return permit, nil
	} else if err != nil {
		return nil, err
	}

	members := v.members(content.all)
	for _, resource := range read.Resources {
		filter, selected := content.filters[resource]
		refusal := content.refusals[resource]
		if selected {
			if clusters, withheld := v.reach(content, resource, members); withheld {
				selected, refusal = false, virtualRefusal(resource)
				permit.Warnings = append(permit.Warnings, virtualWarning(resource))
			} else {
				permit.Rows[resource] = access.Rows{Filter: filter, Clusters: clusters}
			}
		}
		if !selected && refusal != nil && len(read.Resources) == 1 && !read.Optional {
			return nil, refusal
		}
	}
	permit.Warnings = append(permit.Warnings, content.warnings...)
	if permit.Unanswered = content.unanswered; permit.Unanswered {
		permit.Warnings = append(permit.Warnings, access.UnansweredWarning)
	}

	if read.Verb == "list" && !read.Optional {
		if err := v.beginMirrored(ctx, 0); err != nil {
			return nil, err
		}
	}
	permit.Resume = func(ctx context.Context, revision int64) error {
		if revision != 0 && revision < content.since() {
			return access.ErrChanged
		}
		return v.beginMirrored(ctx, revision)
	}
	permit.Recheck = newRecheck(func(ctx context.Context) error {
		now, err := v.contentOf(ctx, read)
		if err != nil {
			return err
		}
		return now.sameAs(content, read)
	})
	return permit, nil
}

// reach returns, in order, the clusters that may have objects of a resource in the view.
// withheld says that the resource is for fleet readers alone.
func (v *providerView) reach(content *content, resource schema.GroupResource, members []string) (clusters []string, withheld bool) {
	if listed := content.filters[resource].Allowed; len(listed) > 0 {
		return v.inScope(clustersOf(listed[0])), false
	}
	everywhere := resource == kcp.APIBindings || v.showsOwn(resource) || slices.ContainsFunc(content.all, func(o offer) bool {
		// A provider's mirror does not know which consumers have a claimed resource.
		c, claimed := o.claims[resource]
		return claimed && (c.Identity == "" || len(v.mirrored) > 0)
	})
	if everywhere {
		return members, false
	}
	candidates := members
	if !v.scope.Single() {
		// The catalog can be ahead of the index of bindings.
		for i := range content.all {
			candidates = slices.Concat(candidates, v.policy.directory.Binders(content.all[i].ExportRef))
		}
		candidates = slices.Compact(slices.Sorted(slices.Values(candidates)))
	}
	for _, cluster := range candidates {
		// A cluster that binds the export may have a resource of the same name from elsewhere.
		api, ok := v.policy.directory.ClusterAPI(cluster, resource)
		if ok && slices.ContainsFunc(content.all, func(o offer) bool { return o.provides(api) || o.claimsAPI(api) }) {
			clusters = append(clusters, cluster)
			withheld = withheld || v.who != nil && v.policy.withholds(api.Schema)
		}
	}
	return clusters, withheld
}

// readingExports stands for the exports of a provider's mirror that a caller may list,
// which are remembered like a tenant's grants.
var readingExports = access.Read{Verb: "content", Resources: []schema.GroupResource{kcp.APIExports}}

// beginMirrored is [tenantView.begin] for a view whose exports depend on the caller's rights.
func (v *providerView) beginMirrored(ctx context.Context, revision int64) error {
	if v.request.Mount.NamesView() {
		return nil
	}
	// A caller who may list none has none to miss.
	listed, _ := v.authorize(ctx, "list")
	var rows storage.Allowlist
	for _, o := range listed.all {
		rows = append(rows, storage.Grant{Cluster: o.Workspace, Name: o.Name})
	}
	memory := tenantView{policy: v.policy, who: v.who, scope: v.scope}
	return memory.begin(ctx, readingExports, &grantSet{rows: map[schema.GroupResource]storage.Allowlist{kcp.APIExports: rows}}, revision)
}
