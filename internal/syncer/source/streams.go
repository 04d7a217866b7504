package source

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Await returns once all the channels are closed, or ctx has ended.
func Await(ctx context.Context, conditions ...<-chan struct{}) {
	for _, condition := range conditions {
		select {
		case <-condition:
		case <-ctx.Done():
		}
	}
}

// PrepareKCP is [Stream.Prepare] for an object from kcp, however it was read. It notes
// the export that the object names, and leaves out the system clusters.
func PrepareKCP(c *storage.Content, resource schema.GroupResource) bool {
	var target storage.ExportRef
	switch resource {
	case kcp.APIBindings:
		target.Workspace, target.Name = kcp.BindingExport(c.Body, c.Cluster)
	case kcp.APIExportEndpointSlices, kcp.FilteredSlices:
		target.Workspace, target.Name = kcp.SliceExport(c.Body, c.Cluster)
	}
	if target.Name != "" {
		c.Target = target
	}
	return !kcp.IsSystemCluster(c.Cluster)
}
