// Package kcp holds kcp's names and the few fields of its objects that kcpedia reads.
package kcp

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// RootCluster is the logical cluster at the top of the tree, which holds the Shards.
const RootCluster = "root"

// kcp's own resources, and the slices of the filtered virtual workspace.
var (
	APIBindings             = schema.GroupResource{Group: "apis.kcp.io", Resource: "apibindings"}
	APIExports              = schema.GroupResource{Group: "apis.kcp.io", Resource: "apiexports"}
	APIExportEndpointSlices = schema.GroupResource{Group: "apis.kcp.io", Resource: "apiexportendpointslices"}
	APIResourceSchemas      = schema.GroupResource{Group: "apis.kcp.io", Resource: "apiresourceschemas"}
	FilteredSlices          = schema.GroupResource{Group: "filteredvw.kcp.io", Resource: "filteredapiexportendpointslices"}
	LogicalClusters         = schema.GroupResource{Group: "core.kcp.io", Resource: "logicalclusters"}
	Shards                  = schema.GroupResource{Group: "core.kcp.io", Resource: "shards"}
	Workspaces              = schema.GroupResource{Group: "tenancy.kcp.io", Resource: "workspaces"}
)

// The RBAC resources, which are always mirrored because access needs them.
var (
	Roles               = schema.GroupResource{Group: "rbac.authorization.k8s.io", Resource: "roles"}
	RoleBindings        = schema.GroupResource{Group: "rbac.authorization.k8s.io", Resource: "rolebindings"}
	ClusterRoles        = schema.GroupResource{Group: "rbac.authorization.k8s.io", Resource: "clusterroles"}
	ClusterRoleBindings = schema.GroupResource{Group: "rbac.authorization.k8s.io", Resource: "clusterrolebindings"}
)

// IsSystemCluster reports whether a logical cluster is never mirrored from kcp: it is
// one of a shard's own, or a tenant has given it a name that is kept for plain clusters.
func IsSystemCluster(cluster string) bool {
	return strings.HasPrefix(cluster, "system:") || storage.IsPlainCluster(cluster)
}
