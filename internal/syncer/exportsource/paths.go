package exportsource

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
)

// maxPathLength is that of a scope.
const maxPathLength = 4096

func isPath(text string) bool {
	return len(text) <= maxPathLength && !slices.ContainsFunc(strings.Split(text, ":"), func(segment string) bool {
		return len(validation.IsDNS1123Label(segment)) > 0
	})
}

func isObjectName(text string) bool { return len(validation.IsDNS1123Subdomain(text)) == 0 }

// workspace describes a cluster whose APIBinding states a path, or "". The workspace's
// admin can make that anything, so it may not be the name of another kind of place.
func (p *provider) workspace(cluster, stated string) source.Workspace {
	workspace := source.Workspace{Phase: "Ready"}
	if e := p.exportIn(cluster); e != nil {
		workspace.Path = kcp.ExpandHome(e.Workspace)
		return workspace
	}
	// The binding of another export may state a path where this one does not.
	workspace.Unverified = true
	stated = kcp.ExpandHome(stated)
	taken := slices.ContainsFunc(p.loaded(), func(e *export) bool { return kcp.ExpandHome(e.Workspace) == stated })
	if strings.Contains(stated, ":") && isPath(stated) && !kcp.IsSystemCluster(stated) && !taken {
		workspace.Path = stated
	}
	return workspace
}
