package storage

import (
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Catalog says which mirrored APIs each cluster serves.
type Catalog struct {
	// Revision is the snapshot that was read: pass it to the next call.
	Revision int64
	// Clusters has one entry per shard and cluster. In an answer to a revision
	// other than 0, an entry with no APIs says that they have all gone.
	Clusters []ClusterAPIs
}

// ClusterAPIs is all the mirrored APIs of one cluster on one shard.
type ClusterAPIs struct {
	// Shard is set by [Reader.Catalog]. [Writer.SetAPIs] takes it from the lease.
	Shard string
	// Cluster is empty for what every cluster on the shard serves: the built-in
	// resources and kcp's own.
	Cluster string
	// APIs holds each group and resource at most once.
	APIs []API
}

// API is one resource as one cluster serves it.
type API struct {
	Schema *Schema
	// Created is when kcp created the schema, to the second.
	Created time.Time
	// Identity and Export are set for a bound resource. The export's workspace
	// is a cluster name.
	Identity string
	Export   ExportRef
}

// Origin says who defined a schema.
type Origin string

// The origins of a schema.
const (
	// OriginBuiltIn is a resource compiled into kcp or into a plain cluster. It has no definition.
	OriginBuiltIn Origin = "BuiltIn"
	// OriginSystem is one of kcp's own, whether a system CRD or exported by root.
	OriginSystem Origin = "System"
	// OriginBound is any other resource that an APIBinding binds.
	OriginBound Origin = "Bound"
	// OriginCRD is a workspace's own CustomResourceDefinition.
	OriginCRD Origin = "CRD"
)

// Precedence orders schemas that compete for a name: the lowest wins. All that
// tenants define comes last, so that none can take a name from kcp.
func (o Origin) Precedence() int {
	switch o {
	case OriginBuiltIn:
		return 0
	case OriginSystem:
		return 1
	}
	return 2
}

// Schema describes a resource. It is immutable: other content needs another ID.
type Schema struct {
	ID       string
	Origin   Origin
	Resource schema.GroupResource
	// Versions are the mirrored versions, the preferred one first.
	Versions   []string
	Kind       string
	ListKind   string
	Singular   string
	ShortNames []string
	Categories []string
	Namespaced bool
	// Virtual says that the resource has virtual storage: kcp passes requests for
	// it to a server that its provider runs, and that server may authorize them.
	// It is left out of JSON while false, so that IDs made from that stay the same.
	Virtual bool `json:",omitempty"`
	// Definition is an apiextensions.k8s.io/v1 CustomResourceDefinition as JSON.
	// [Reader.Catalog] leaves it out: ask [Reader.Definition].
	Definition []byte
}
