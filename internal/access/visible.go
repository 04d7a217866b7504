package access

import (
	"context"
	"slices"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Visible is the workspaces and APIs that a caller may know of. Discovery,
// OpenAPI, columns, warnings and the list of scopes come from these alone, and
// any other workspace must answer as a missing one does.
type Visible struct {
	// Warnings say what was left out for want of an answer.
	Warnings []string

	all      bool
	clusters []string
	// serves narrows the APIs of the visible clusters. It is nil if all show.
	serves func(cluster string, api storage.API) bool
	// begin is nil if the set cannot change unnoticed between two requests.
	begin func(ctx context.Context, revision int64) error
}

var everything = &Visible{all: true}

// All reports whether every workspace and API of the scope is visible.
func (v *Visible) All() bool { return v.all }

// Clusters returns the visible clusters of the scope in order, unless
// [Visible.All] holds. The caller must not change them.
func (v *Visible) Clusters() []string { return v.clusters }

// Workspace reports whether a cluster of the scope is visible.
func (v *Visible) Workspace(cluster string) bool {
	if v.all {
		return true
	}
	_, found := slices.BinarySearch(v.clusters, cluster)
	return found
}

// Begin must be called before a list or a watch that covers the visible
// workspaces, with the revision that a watch goes on from, and otherwise 0. It
// returns 410 if the caller could enter others at that revision.
func (v *Visible) Begin(ctx context.Context, revision int64) error {
	if v.begin == nil {
		return nil
	}
	return v.begin(ctx, revision)
}

// API reports whether an API that a cluster of the scope serves is visible. For
// an API that a whole shard serves, pass one of that shard's clusters.
func (v *Visible) API(cluster string, api storage.API) bool {
	return v.Workspace(cluster) && (v.serves == nil || v.serves(cluster, api))
}
