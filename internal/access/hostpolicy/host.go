// Package hostpolicy is the policy of --access=host: the Kubernetes cluster that
// the apiserver is aggregated into decides who sees which scope.
package hostpolicy

import (
	"context"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/kcp"
)

// errNoAnswer is the status for every review that the host fails to answer. A
// 403 or a 410 would tell the caller that they have lost their rights.
var errNoAnswer = apierrors.NewServiceUnavailable("the host cluster did not say whether you may read this: try again")

// Policy implements [access.Policy].
type Policy struct {
	authorizer authorizer.UnconditionalAuthorizer
	origin     *access.Origin
}

// New returns the policy that asks a host cluster's authorizer, which should
// cache its answers.
func New(delegate authorizer.UnconditionalAuthorizer, origin *access.Origin) *Policy {
	return &Policy{authorizer: delegate, origin: origin}
}

// Enter implements [access.Policy]. It looks up no workspace.
func (p *Policy) Enter(ctx context.Context, request access.Request) (access.View, error) {
	if err := access.RequireAuthenticated(request.User); err != nil {
		return nil, err
	}
	v := &view{policy: p, request: request}
	var err error
	switch {
	case request.Mount == access.MountService || request.Mount.NamesView():
		return nil, access.Status(http.StatusNotFound, metav1.StatusReasonNotFound, "/services is served only with --access=kcp")
	case request.Mount != access.MountBare:
		if err = p.require(ctx, scopeGrant(request.User, request.Scope)); err == nil {
			// While there is no mirror to tell of its paths, there is nothing to show either.
			if refusal := v.requireTruePaths(ctx); apierrors.IsForbidden(refusal) {
				err = refusal
			}
		}
	case request.Resource.Empty():
		// The host shows this discovery to all of its users, and its aggregator
		// fetches it under names that no role binding mentions.
	default:
		err = v.requireOnBareMount(ctx, request.Verb, request.Resource)
	}
	if err == nil && !request.Resource.Empty() {
		err = p.require(ctx, scopeGrant(request.User, "*"))
		if v.fleetReader = err == nil; apierrors.IsForbidden(err) {
			err = nil
		}
	}
	if err != nil {
		return nil, err
	}
	return v, nil
}

// AuthorizePath implements [access.Policy].
func (p *Policy) AuthorizePath(ctx context.Context, caller user.Info, verb, path string) error {
	if err := access.RequireAuthenticated(caller); err != nil {
		return err
	}
	return p.require(ctx, authorizer.AttributesRecord{User: caller, Verb: verb, Path: path})
}

// require returns nil, a 403 or [errNoAnswer].
func (p *Policy) require(ctx context.Context, wanted authorizer.AttributesRecord) error {
	decision, _, err := p.authorizer.Authorize(ctx, wanted)
	switch {
	case decision == authorizer.DecisionAllow:
		return nil
	case err != nil:
		klog.FromContext(ctx).Error(err, "Failed to get a review from the host cluster")
		return errNoAnswer
	case !wanted.ResourceRequest:
		return access.Forbidden("User %q cannot %s path %q", wanted.User.GetName(), wanted.Verb, wanted.Path)
	}
	resource := schema.GroupResource{Group: wanted.APIGroup, Resource: wanted.Resource}
	return access.Refusal(wanted.User, wanted.Verb, resource, wanted.Subresource, wanted.Namespace, wanted.Name)
}

func scopeGrant(caller user.Info, scope string) authorizer.AttributesRecord {
	return authorizer.AttributesRecord{
		User: caller, ResourceRequest: true, Verb: "get",
		APIGroup: access.Scopes.Group, APIVersion: "v1alpha1", Resource: access.Scopes.Resource, Subresource: "proxy", Name: scope,
	}
}

type view struct {
	policy  *Policy
	request access.Request
	// fleetReader holds for whoever is granted the scope *.
	fleetReader bool
}

func (v *view) FleetReader() bool { return v.fleetReader }

func (v *view) Visible(ctx context.Context) (*access.Visible, error) {
	return &access.Visible{All: true}, v.requireTruePaths(ctx)
}

// requireTruePaths refuses a grant by path in a provider's mirror, where any tenant
// can put their workspace at that path, or take it away from there.
func (v *view) requireTruePaths(ctx context.Context) error {
	if scope, err := directory.ParseScope(v.request.Scope); err != nil || !scope.ByPath() {
		return nil
	}
	if exports, err := v.policy.origin.Exports(ctx); len(exports) == 0 {
		return err
	}
	err := v.policy.require(ctx, scopeGrant(v.request.User, "*"))
	if apierrors.IsForbidden(err) {
		return access.Forbidden("the scope %.300s is forbidden: this is a mirror of exports, whose paths are as tenants state them and grant nothing: "+
			"the user %.300s needs the verb get on scopes/proxy for a logical cluster's name, or for *", v.request.Scope, v.request.User.GetName())
	}
	return err
}

func (v *view) Restrict(ctx context.Context, read access.Read) (*access.Permit, error) {
	granted, err := v.allowed(ctx, read)
	if err != nil {
		return nil, err
	}
	permit := &access.Permit{Rows: map[schema.GroupResource]access.Rows{}, Recheck: func(ctx context.Context) error {
		now, err := v.allowed(ctx, read)
		if apierrors.IsForbidden(err) || err == nil && !slices.Equal(now, granted) {
			return access.ErrChanged
		}
		return err
	}}
	for _, resource := range granted {
		permit.Rows[resource] = access.Rows{AnyCluster: true}
	}
	return permit, nil
}

// allowed returns those of the read's resources that the caller is granted.
func (v *view) allowed(ctx context.Context, read access.Read) ([]schema.GroupResource, error) {
	if v.request.Mount != access.MountBare || v.request.Resource.Group == access.Scopes.Group {
		if err := v.policy.require(ctx, scopeGrant(v.request.User, v.request.Scope)); err != nil {
			return nil, err
		}
		return read.Resources, v.requireTruePaths(ctx)
	}
	var granted []schema.GroupResource
	for _, resource := range read.Resources {
		switch err := v.requireOnBareMount(ctx, read.Verb, resource); {
		case err == nil:
			granted = append(granted, resource)
		case !read.Optional || !apierrors.IsForbidden(err):
			return nil, err
		}
	}
	return granted, nil
}

// requireOnBareMount accepts host RBAC on a resource of the two groups that
// have APIServices, and the scope * for any resource.
func (v *view) requireOnBareMount(ctx context.Context, verb string, resource schema.GroupResource) error {
	fleet := scopeGrant(v.request.User, "*")
	if resource.Group != kcp.APIBindings.Group && resource.Group != kcp.FilteredSlices.Group {
		return v.policy.require(ctx, fleet)
	}
	wanted := authorizer.AttributesRecord{
		User: v.request.User, ResourceRequest: true, Verb: verb, APIGroup: resource.Group, APIVersion: "*", Resource: resource.Resource,
	}
	// A role's resourceNames hold the name as the URL spells it, workspace and all.
	if resource == v.request.Resource && verb == v.request.Verb {
		wanted.Subresource, wanted.Namespace, wanted.Name = v.request.Subresource, v.request.Namespace, v.request.Name
	}
	err := v.policy.require(ctx, wanted)
	if apierrors.IsForbidden(err) {
		if fleetErr := v.policy.require(ctx, fleet); !apierrors.IsForbidden(fleetErr) {
			return fleetErr
		}
	}
	return err
}
