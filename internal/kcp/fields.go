package kcp

import (
	"cmp"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// RootShard is the shard that holds the root cluster.
const RootShard = "root"

// The clusters in which each shard keeps its CRDs.
const (
	// SystemCRDsCluster has those that every workspace serves.
	SystemCRDsCluster = "system:system-crds"
	// BoundCRDsCluster has one for each bound schema, named by the schema's UID.
	BoundCRDsCluster = "system:bound-crds"
)

// BoundResource is a resource that an APIBinding has bound.
type BoundResource struct {
	Resource  schema.GroupResource
	Identity  string
	SchemaUID string
	// SchemaName is that of the APIResourceSchema, in the export's workspace.
	SchemaName string
	// Virtual says that the objects are not stored on the binding's shard.
	Virtual bool
}

// BoundResources reads an APIBinding of any version.
func BoundResources(binding []byte) []BoundResource {
	var bound []BoundResource
	for _, r := range gjson.GetBytes(binding, "status.boundResources").Array() {
		bound = append(bound, BoundResource{
			Resource:   schema.GroupResource{Group: r.Get("group").Str, Resource: r.Get("resource").Str},
			Identity:   r.Get("schema.identityHash").Str,
			SchemaUID:  r.Get("schema.UID").Str,
			SchemaName: r.Get("schema.name").Str,
			Virtual:    len(r.Get("storageVersions").Array()) == 0,
		})
	}
	return bound
}

// BindingExport returns the export that an APIBinding in a cluster names. Its
// workspace is a cluster name once kcp has found it, and may be a path before.
func BindingExport(binding []byte, cluster string) (workspace, name string) {
	export := gjson.GetBytes(binding, "spec.reference.export")
	return cmp.Or(gjson.GetBytes(binding, "status.apiExportClusterName").Str, export.Get("path").Str, cluster), export.Get("name").Str
}

// SliceExport returns the export that an endpoint slice in a cluster names,
// whether filtered or not.
func SliceExport(slice []byte, cluster string) (workspace, name string) {
	export := gjson.GetBytes(slice, "spec.export")
	return cmp.Or(export.Get("path").Str, cluster), export.Get("name").Str
}

// ShardURL returns a Shard's direct address.
func ShardURL(shard []byte) string {
	return gjson.GetBytes(shard, "spec.baseURL").Str
}

// BreaksWildcards reports whether a LogicalCluster is inactive or migrating.
// While one is, its shard may refuse wildcard requests.
func BreaksWildcards(logicalCluster []byte) bool {
	annotations := gjson.GetBytes(logicalCluster, "metadata.annotations").Map()
	return annotations["core.kcp.io/inactive"].Str == "true" ||
		annotations["internal.kcp.io/inactive"].Str == "true" ||
		annotations["internal.kcp.io/migrating"].Exists()
}
