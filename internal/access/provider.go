package access

import (
	"context"

	"k8s.io/apiserver/pkg/authentication/user"
)

// ProviderView is a [View] that selects objects by their export, and not by a list of
// workspaces. A workspace that binds the export joins it, even during a watch.
type ProviderView interface {
	View
	// FollowsConsumers does nothing but mark the view.
	FollowsConsumers()
}

// ViewFinder is a [Policy] that has providers' views.
type ViewFinder interface {
	// FindViews returns, in order, the views of [MountExport] or of [MountFiltered] in
	// which a caller may list. The warnings say what may have been left out.
	FindViews(ctx context.Context, caller user.Info, mount Mount) (found []FoundView, warnings []string, err error)
}

// FoundView is an export or a slice whose content a caller may list.
type FoundView struct {
	// Workspace is the path of the workspace that has it, and Cluster that workspace's name.
	Workspace, Cluster, Name string
	// Export is a slice's export, as <workspace>:<name>.
	Export string
}
