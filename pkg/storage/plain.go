package storage

import "strings"

// PlainRoot is the path above all plain Kubernetes clusters. Each of those is a shard
// with one workspace. The shard, the cluster and the path all have the name k8s:<name>.
const PlainRoot = "k8s"

// PlainCluster returns the shard, the cluster and the path of the plain cluster with a name.
func PlainCluster(name string) string { return PlainRoot + ":" + name }

// IsPlainCluster reports whether a shard, a cluster or a path is one of those that are
// kept for plain clusters. [PlainRoot] is among them, so that nothing else gets below it.
func IsPlainCluster(name string) bool {
	return name == PlainRoot || strings.HasPrefix(name, PlainRoot+":")
}

// PlainSchemaPrefix starts the ID of a schema that is built into a plain cluster. Unlike
// one of kcp's built-ins, it leaves workspaces free to define a resource of the same name.
const PlainSchemaPrefix = PlainRoot + "-"
