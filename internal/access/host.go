package access

import (
	"context"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// recheckInterval is how often an open watch looks at its grants again. Most
// looks are answered from a cache.
const recheckInterval = 500 * time.Millisecond

// Host is the policy that delegates to a host cluster.
type Host struct {
	authorizer authorizer.UnconditionalAuthorizer
}

// NewHost returns the policy that asks a host cluster's authorizer, which
// should cache its answers.
func NewHost(delegate authorizer.UnconditionalAuthorizer) *Host {
	return &Host{authorizer: delegate}
}

// Enter implements [Policy]. It never reads the mirror.
func (h *Host) Enter(ctx context.Context, request Request) (View, error) {
	if err := requireAuthenticated(request.User); err != nil {
		return nil, err
	}
	view := &hostView{host: h, request: request}
	var err error
	switch {
	case request.Mount == MountService || request.Mount == MountFiltered:
		return nil, status(http.StatusNotFound, metav1.StatusReasonNotFound, "/services is served only with --access=kcp")
	case request.Mount != MountBare:
		err = h.require(ctx, scopeGrant(request.User, request.Scope))
	case request.Resource.Empty():
		// The host shows this discovery to all of its users, and its aggregator
		// fetches it under names that no role binding mentions.
	default:
		err = view.requireOnBareMount(ctx, request.Verb, request.Resource, request.Namespace, request.Name)
	}
	if err != nil {
		return nil, err
	}
	return view, nil
}

// AuthorizePath implements [Policy].
func (h *Host) AuthorizePath(ctx context.Context, caller user.Info, verb, path string) error {
	if err := requireAuthenticated(caller); err != nil {
		return err
	}
	return h.require(ctx, authorizer.AttributesRecord{User: caller, Verb: verb, Path: path})
}

func (h *Host) require(ctx context.Context, wanted authorizer.AttributesRecord) error {
	decision, _, err := h.authorizer.Authorize(ctx, wanted)
	switch {
	case decision == authorizer.DecisionAllow:
		return nil
	case err != nil:
		klog.FromContext(ctx).Error(err, "The host cluster did not answer a review")
		return apierrors.NewServiceUnavailable("the host cluster did not say whether you may read this: try again")
	case !wanted.ResourceRequest:
		return forbidden("User %q cannot %s path %q", wanted.User.GetName(), wanted.Verb, wanted.Path)
	}
	resource := schema.GroupResource{Group: wanted.APIGroup, Resource: wanted.Resource}
	return refusal(wanted.User, wanted.Verb, resource, wanted.Subresource, wanted.Namespace, wanted.Name)
}

func scopeGrant(caller user.Info, scope string) authorizer.AttributesRecord {
	return authorizer.AttributesRecord{
		User: caller, ResourceRequest: true, Verb: "get",
		APIGroup: ownGroup, APIVersion: "v1alpha1", Resource: scopes.Resource, Subresource: "proxy", Name: scope,
	}
}

type hostView struct {
	host    *Host
	request Request
}

// FleetReader holds for whoever is granted the scope *.
func (v *hostView) FleetReader(ctx context.Context) bool {
	return v.host.require(ctx, scopeGrant(v.request.User, "*")) == nil
}

func (v *hostView) Visible(context.Context) (*Visible, error) {
	return everything, nil
}

func (v *hostView) Restrict(ctx context.Context, read Read) (*Permit, error) {
	granted, err := v.allowed(ctx, read)
	if err != nil {
		return nil, err
	}
	permit := newPermit()
	for _, resource := range granted {
		permit.filters[resource] = storage.Filter{}
	}
	permit.lapse = func(ctx context.Context) error {
		return poll(ctx, func() error {
			now, err := v.allowed(ctx, read)
			if apierrors.IsForbidden(err) || err == nil && !slices.Equal(now, granted) {
				return visibleSetChanged()
			}
			return err
		})
	}
	return permit, nil
}

// allowed returns those of the read's resources that the caller is granted.
func (v *hostView) allowed(ctx context.Context, read Read) ([]schema.GroupResource, error) {
	if v.request.Mount != MountBare {
		return read.Resources, v.host.require(ctx, scopeGrant(v.request.User, v.request.Scope))
	}
	if v.request.Resource.Group == ownGroup {
		return read.Resources, v.host.require(ctx, scopeGrant(v.request.User, "*"))
	}
	var granted []schema.GroupResource
	for _, resource := range read.Resources {
		switch err := v.requireOnBareMount(ctx, read.Verb, resource, read.Namespace, read.Name); {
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
func (v *hostView) requireOnBareMount(ctx context.Context, verb string, resource schema.GroupResource, namespace, name string) error {
	fleet := scopeGrant(v.request.User, "*")
	if resource.Group != kcp.APIBindings.Group && resource.Group != kcp.FilteredSlices.Group {
		return v.host.require(ctx, fleet)
	}
	// A role's resourceNames hold the name as the URL spells it, workspace and all.
	if resource == v.request.Resource && verb == v.request.Verb {
		namespace, name = v.request.Namespace, v.request.Name
	}
	err := v.host.require(ctx, authorizer.AttributesRecord{
		User: v.request.User, ResourceRequest: true, Verb: verb,
		APIGroup: resource.Group, APIVersion: "*", Resource: resource.Resource, Namespace: namespace, Name: name,
	})
	if apierrors.IsForbidden(err) && v.host.require(ctx, fleet) == nil {
		return nil
	}
	return err
}

// poll calls check every recheckInterval until it fails or ctx ends.
func poll(ctx context.Context, check func() error) error {
	ticker := time.NewTicker(recheckInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if err := check(); err != nil {
			return err
		}
	}
}
