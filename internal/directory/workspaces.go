package directory

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// LogicalClusters is the resource whose objects are the workspaces.
var LogicalClusters = kcp.LogicalClusters.WithVersion("v1alpha1")

// Workspace is one logical cluster.
type Workspace struct {
	Cluster string
	// Path is the cluster's name while its parent is unknown.
	Path    string
	Shard   string
	Phase   string
	Created time.Time
	// standIn says that the syncer made the LogicalCluster up, as for a plain cluster.
	// The workspaces above such a one need not be in the mirror.
	standIn bool
}

// WorkspaceOf reads a mirrored LogicalCluster.
func WorkspaceOf(object *storage.Object) Workspace {
	return Workspace{
		Cluster: strings.Clone(object.Cluster),
		Path:    strings.Clone(object.Path),
		Shard:   object.Shard,
		Phase:   gjson.GetBytes(object.Body, "status.phase").Str,
		Created: gjson.GetBytes(object.Body, "metadata.creationTimestamp").Time(),
		standIn: gjson.GetBytes(object.Body, `metadata.annotations.kcpedia\.io/stand-in`).Exists(),
	}
}

// Under reports whether the workspace is at a path or below it.
func (w Workspace) Under(path string) bool {
	rest, ok := strings.CutPrefix(w.Path, path)
	return ok && (rest == "" || rest[0] == ':')
}

// supersedes picks between two clusters at one path. They overlap when a
// workspace is made again and the old one's shard lags.
func (w Workspace) supersedes(other Workspace) bool {
	if !w.Created.Equal(other.Created) {
		return w.Created.After(other.Created)
	}
	return w.Cluster > other.Cluster
}

// Workspace returns what is in memory of a logical cluster.
func (d *Directory) Workspace(cluster string) (Workspace, bool) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	workspace, ok := d.workspaces.byCluster[cluster]
	return workspace, ok
}

// Lookup returns what is in memory of the workspace with a cluster name or a
// path. As in kcp, a path may start with any cluster's name, or with user:<name>.
func (d *Directory) Lookup(name string) (Workspace, bool) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.workspaces.lookup(name)
}

// Workspaces returns the workspaces now in a scope, in no order.
func (d *Directory) Workspaces(scope Resolved) []Workspace {
	if scope.Single() {
		return []Workspace{scope.Workspace}
	}
	d.mu.RLock()
	defer d.mu.RUnlock()
	var found []Workspace
	for _, workspace := range d.workspaces.byCluster {
		if scope.Contains(workspace) {
			found = append(found, workspace)
		}
	}
	return found
}

// Within returns those of the clusters that are in a scope, in the same order.
func (d *Directory) Within(scope Resolved, clusters []string) []string {
	if scope.All() {
		return clusters
	}
	d.mu.RLock()
	defer d.mu.RUnlock()
	var kept []string
	for _, cluster := range clusters {
		workspace := d.workspaces.byCluster[cluster]
		workspace.Cluster = cluster
		if scope.Contains(workspace) {
			kept = append(kept, cluster)
		}
	}
	return kept
}

type workspaceIndex struct {
	loaded    bool
	byCluster map[string]Workspace
	byPath    map[string][]string
	// above counts the stand-ins below each path.
	above map[string]int
}

func newWorkspaceIndex() workspaceIndex {
	return workspaceIndex{byCluster: map[string]Workspace{}, byPath: map[string][]string{}, above: map[string]int{}}
}

// put reports whether anything changed.
func (x *workspaceIndex) put(workspace Workspace) bool {
	if x.byCluster[workspace.Cluster] == workspace {
		return false
	}
	x.remove(workspace.Cluster)
	x.countAbove(workspace, 1)
	x.byCluster[workspace.Cluster] = workspace
	x.byPath[workspace.Path] = append(x.byPath[workspace.Path], workspace.Cluster)
	return true
}

func (x *workspaceIndex) remove(cluster string) bool {
	old, ok := x.byCluster[cluster]
	if !ok {
		return false
	}
	x.countAbove(old, -1)
	delete(x.byCluster, cluster)
	x.byPath[old.Path] = slices.DeleteFunc(x.byPath[old.Path], func(c string) bool { return c == cluster })
	if len(x.byPath[old.Path]) == 0 {
		delete(x.byPath, old.Path)
	}
	return true
}

func (x *workspaceIndex) countAbove(workspace Workspace, delta int) {
	for i := 0; workspace.standIn && i < len(workspace.Path); i++ {
		if path := workspace.Path[:i]; workspace.Path[i] == ':' {
			if x.above[path] += delta; x.above[path] == 0 {
				delete(x.above, path)
			}
		}
	}
}

// implied returns an empty workspace for a path that only has others below it, as k8s does.
func (x *workspaceIndex) implied(path string) (Workspace, bool) {
	if x.above[path] == 0 {
		return Workspace{}, false
	}
	return Workspace{Cluster: path, Path: path}, true
}

func (x *workspaceIndex) lookup(name string) (Workspace, bool) {
	name = kcp.ExpandHome(name)
	if workspace, ok := x.mirrored(name); ok {
		return workspace, true
	}
	return x.implied(name)
}

func (x *workspaceIndex) mirrored(name string) (Workspace, bool) {
	if storage.IsPlainCluster(name) {
		// An earlier release may have stored a tenant's cluster under such a name.
		workspace := x.byCluster[name]
		return workspace, workspace.standIn
	}
	first, rest, isPath := strings.Cut(name, ":")
	top, ok := x.byCluster[first]
	if !isPath {
		return top, ok
	}
	if ok && top.Path != first {
		name = top.Path + ":" + rest
	}
	var newest Workspace
	for _, cluster := range x.byPath[name] {
		if workspace := x.byCluster[cluster]; newest.Cluster == "" || workspace.supersedes(newest) {
			newest = workspace
		}
	}
	return newest, newest.Cluster != ""
}
