package kcp

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// homePrefix starts the path of a user's home workspace.
const homePrefix = "user:"

// WorkspaceCluster returns the logical cluster that kcp scheduled for a
// Workspace, or "" if there is none.
//
// A tenant can set spec.cluster of a mount to anyone's cluster. The sign of a
// mount is the lack of spec.type, which kcp sets on every other Workspace and no
// tenant can add or remove. spec.mount is no such sign: a tenant can add it to
// any Workspace.
func WorkspaceCluster(workspace []byte) string {
	spec := gjson.GetBytes(workspace, "spec")
	if spec.Get("type.name").Str == "" {
		return ""
	}
	return spec.Get("cluster").Str
}

// HasMount reports whether a Workspace has spec.mount.
func HasMount(workspace []byte) bool {
	return gjson.GetBytes(workspace, "spec.mount").IsObject()
}

// ClusterOwner returns the cluster and name of the Workspace that a
// LogicalCluster gives as its owner. The cluster's admins can change it.
func ClusterOwner(logicalCluster []byte) (cluster, name string) {
	owner := gjson.GetBytes(logicalCluster, "spec.owner")
	return owner.Get("cluster").Str, owner.Get("name").Str
}

// IsHome reports whether a LogicalCluster is a user's home workspace. It goes by
// the cluster's name, which no edit changes.
func IsHome(logicalCluster []byte, cluster string) bool {
	path := gjson.GetBytes(logicalCluster, `metadata.annotations.kcp\.io/path`).Str
	user, isHomePath := strings.CutPrefix(path, homePrefix)
	creator := gjson.GetBytes(logicalCluster, "spec.createdBy.username")
	return isHomePath && HomeCluster(user) == cluster || creator.Exists() && HomeCluster(creator.Str) == cluster
}

// HomeCluster returns the name that kcp gives to the logical cluster of a user's
// home workspace: the first 8 bytes of a hash in base 36, with a 0 in front for
// each leading zero byte.
func HomeCluster(user string) string {
	hash := sha256.Sum224([]byte(user))
	number := binary.BigEndian.Uint64(hash[:8])
	return strings.Repeat("0", bits.LeadingZeros64(number)/8) + strconv.FormatUint(number, 36)
}

// ExpandHome replaces user:<name> at the start of a path with the name of that
// user's home cluster, as kcp does. It returns any other path as it is.
func ExpandHome(path string) string {
	rest, isHomePath := strings.CutPrefix(path, homePrefix)
	if !isHomePath {
		return path
	}
	user, _, _ := strings.Cut(rest, ":")
	return HomeCluster(user) + rest[len(user):]
}
