package kcppolicy

import (
	"context"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/authn"
)

// WithoutKCP is the policy of a server that has only plain clusters, and so no
// tenants. It admits fleet readers. It implements [access.Policy] and [authn.KCP].
type WithoutKCP struct{ readers *Policy }

// NewWithoutKCP returns the policy.
func NewWithoutKCP(options *Options) WithoutKCP { return WithoutKCP{&Policy{options: *options}} }

// Enter implements [access.Policy].
func (p WithoutKCP) Enter(_ context.Context, request access.Request) (access.View, error) {
	switch err := access.RequireAuthenticated(request.User); {
	case err != nil:
		return nil, err
	case !p.readers.isFleetReader(request.User):
		return nil, access.Forbidden("User %q is in none of --fleet-reader-groups, and plain clusters are for fleet readers", request.User.GetName())
	case request.Mount != access.MountBare && request.Mount != access.MountClusters && request.Mount != access.MountProxy && request.Mount != access.MountService:
		return nil, access.Status(http.StatusNotFound, metav1.StatusReasonNotFound, "this server has no kcp, and so no exports or slices")
	}
	return fleetView{}, nil
}

// AuthorizePath implements [access.Policy].
func (p WithoutKCP) AuthorizePath(ctx context.Context, caller user.Info, verb, path string) error {
	return p.readers.AuthorizePath(ctx, caller, verb, path)
}

// TokenReviewer implements [authn.KCP].
func (WithoutKCP) TokenReviewer(context.Context, string) (authn.TokenReviewer, error) {
	return nil, authn.ErrNoWorkspace
}

// ScopeCluster implements [authn.KCP].
func (WithoutKCP) ScopeCluster(context.Context, string) (string, error) {
	return "", authn.ErrNoWorkspace
}
