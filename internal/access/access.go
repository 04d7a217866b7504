// Package access is the contract between the apiserver and a source of
// authority. Its subpackages do the work:
//
//   - authn finds out who a caller is, with --access=kcp;
//   - hostpolicy and kcppolicy decide what the caller may see;
//   - rbac proposes from mirrored roles where kcp is worth asking, and review asks it.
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
	// MountFiltered is /services/kcpedia/slices/<workspace>:<slice>/scopes/<scope>,
	// or /services/filtered-apiexport/<workspace>/<slice>/clusters/<scope>.
	MountFiltered
	// MountExport is /services/kcpedia/exports/<workspace>:<export>/scopes/<scope>.
	MountExport
)

// NamesView reports whether the mount names a slice or an export, whose content it shows.
func (m Mount) NamesView() bool { return m == MountFiltered || m == MountExport }

// Request is a caller's request to a mount.
type Request struct {
	User  user.Info
	Mount Mount
	// Scope is the scope as the URL spells it, unescaped.
	Scope string
	// ViewWorkspace, a path or a cluster name, and ViewName are those of the slice or
	// the export that the mount names.
	ViewWorkspace, ViewName string

	// Resource is what the URL names below the mount, those of kcpedia.io
	// included. It and the fields below are empty for discovery, OpenAPI,
	// /version and a caller's reviews of their own identity and rights.
	Resource          schema.GroupResource
	Subresource, Verb string
	// Name is as the URL spells it, with any workspace before it.
	Namespace, Name string
}

// View is what one request may see of its scope. It lives as long as the request.
// It need not narrow anything to the scope: the caller does that in any case.
type View interface {
	// FleetReader reports whether the caller may see everything, which includes
	// sync statuses, past states and old history. Ask only for a request that
	// names a resource.
	FleetReader() bool
	// Visible returns the workspaces and APIs that the caller may know of. It
	// may cost a review for each workspace, so a plain list should not call it.
	Visible(ctx context.Context) (*Visible, error)
	// Restrict authorizes a read of mirrored resources.
	Restrict(ctx context.Context, read Read) (*Permit, error)
}

// Read is a get, list or watch of mirrored resources. A count is a list.
type Read struct {
	Verb        string
	Resources   []schema.GroupResource
	Subresource string
	// Namespace and Name are set if the request is for only one. Workspace is
	// what came before the name's ~, if anything did.
	Namespace, Workspace, Name string
	// Mixed says that the resources were chosen from all that the caller may know of,
	// so that a watch must end when there are more.
	Mixed bool
	// Optional says that nothing is served under the permit itself, as when owners
	// are looked up. If nothing is allowed, the permit is then empty, and no error.
	Optional bool
}
