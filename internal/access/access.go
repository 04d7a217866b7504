// Package access decides which rows of the mirror a caller may see.
//
// A [Policy] admits a request to a mount and returns the caller's [View] of it.
// The view says what may be discovered, and turns a read into a [Permit], whose
// filters go into the storage query before any paging or counting.
//
// Every error that these return is an API status, fit to send as it is.
package access

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
)

// Policy is one source of authority: a host cluster or kcp.
type Policy interface {
	// Enter admits a request to its mount. Call it before resolving the scope,
	// so that a refusal says nothing about what exists.
	Enter(ctx context.Context, request Request) (View, error)
	// AuthorizePath admits a request to one of the server's own endpoints, such
	// as /metrics.
	AuthorizePath(ctx context.Context, caller user.Info, verb, path string) error
}

// Mount is the way in which a URL names its scope.
type Mount int

// The mounts.
const (
	// MountBare has no prefix, and the scope *.
	MountBare Mount = iota
	// MountClusters is /clusters/<scope>.
	MountClusters
	// MountProxy is /apis/kcpedia.io/v1alpha1/scopes/<scope>/proxy.
	MountProxy
	// MountService is /services/kcpedia/scopes/<scope>.
	MountService
	// MountFiltered is /services/filtered-apiexport/<workspace>/<slice>/clusters/<scope>.
	MountFiltered
)

// Request is a caller's request to a mount.
type Request struct {
	User  user.Info
	Mount Mount
	// Scope is the scope as the URL spells it, unescaped.
	Scope string
	// SliceWorkspace, a path or a cluster name, and Slice are set for [MountFiltered].
	SliceWorkspace, Slice string

	// Resource is what the URL names below the mount, those of kcpedia.io
	// included. It and the fields below are empty for discovery, OpenAPI,
	// /version and a review of the caller's own identity.
	Resource        schema.GroupResource
	Verb            string
	Namespace, Name string
}

// View is what one request may see of its scope. It lives as long as the request.
// It need not narrow anything to the scope: the caller does that in any case.
type View interface {
	// FleetReader reports whether the caller may see everything, which includes
	// sync statuses, past states and old history.
	FleetReader(ctx context.Context) bool
	// Visible returns the workspaces and APIs that the caller may know of. It
	// may cost a review for each workspace, so a plain list should not call it.
	Visible(ctx context.Context) (*Visible, error)
	// Restrict authorizes a read of mirrored resources.
	Restrict(ctx context.Context, read Read) (*Permit, error)
}

// Read is a get, list or watch of mirrored resources. A count is a list.
type Read struct {
	Verb      string
	Resources []schema.GroupResource
	// Namespace and Name are set if the request is for only one. The name is the
	// object's own, without a workspace before it.
	Namespace, Name string
	// Optional makes a read of which nothing is allowed an empty permit rather
	// than Forbidden. It suits the look-up of owners.
	Optional bool
}
