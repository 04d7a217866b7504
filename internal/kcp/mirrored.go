package kcp

import (
	"encoding/json"
	"strings"
)

// SourceName is kcp's name among a database's sources.
const SourceName = "kcp"

// AnnotationPath is where kcp writes a workspace's path. The workspace's admin can change it.
const AnnotationPath = "kcp.io/path"

// The annotations of a LogicalCluster that kcpedia made, because it cannot read the real one.
const (
	AnnotationStandIn = "kcpedia.io/stand-in"
	// AnnotationPathUnverified says that the workspace's path is a tenant's word.
	AnnotationPathUnverified = "kcpedia.io/path-unverified"
)

// MirroredExport is an APIExport that a database mirrors through its virtual workspace.
// It is stored as JSON, so the keys must not change.
type MirroredExport struct {
	// Workspace is as --api-export spells it, and Cluster is what kcp found there.
	Workspace string `json:"workspace"`
	Cluster   string `json:"cluster"`
	Name      string `json:"name"`
	Identity  string `json:"identity"`
}

// String returns the export as --api-export names it.
func (e MirroredExport) String() string { return e.Workspace + ":" + e.Name }

// Shard names the shard that stands for one endpoint of the export's virtual workspace.
func (e MirroredExport) Shard(host string) string { return e.Name + "." + e.Cluster + "@" + host }

// OwnsShard reports whether a shard is one of the export's endpoints.
func (e MirroredExport) OwnsShard(shard string) bool { return strings.HasPrefix(shard, e.Shard("")) }

// ProviderShard names the shard that stands for the workspace of a mirrored export.
func ProviderShard(cluster string) string { return "workspace@" + cluster }

// IsExportShard reports whether a shard is an export's endpoint or workspace.
func IsExportShard(name string) bool { return strings.Contains(name, "@") }

// IsShardName reports whether a name can be that of one of kcp's Shards, which
// those that kcpedia gives to its other sources cannot.
func IsShardName(name string) bool { return !strings.ContainsAny(name, ":@") }

// ExportsSourceID returns the ID of the source [SourceName] in a mirror of exports.
func ExportsSourceID(exports []MirroredExport) string {
	id, _ := json.Marshal(exports) // Strings always encode.
	return string(id)
}

// MirroredExports is the reverse of [ExportsSourceID]. It returns nil for the ID of a whole kcp.
func MirroredExports(sourceID string) []MirroredExport {
	var exports []MirroredExport
	if json.Unmarshal([]byte(sourceID), &exports) != nil {
		return nil
	}
	return exports
}
