package directory

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// ErrInvalidScope means that a text is not in the grammar of scopes.
var ErrInvalidScope = errors.New("invalid scope")

const maxScopeLength = 4096

// Scope names the workspaces that a request covers. The zero Scope is *.
type Scope struct {
	// Name is a logical cluster name or a workspace path.
	Name string
	// Subtree adds all the workspaces below Name.
	Subtree bool
}

// ParseScope reads *, a cluster name, a path, or a path followed by :*.
func ParseScope(text string) (Scope, error) {
	if text == "*" {
		return Scope{}, nil
	}
	name, subtree := strings.CutSuffix(text, ":*")
	valid := len(name) <= maxScopeLength
	for segment := range strings.SplitSeq(name, ":") {
		valid = valid && segment != "" && !strings.ContainsFunc(segment, func(r rune) bool {
			return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-'
		})
	}
	if !valid {
		return Scope{}, fmt.Errorf("%w %.100q: give *, a logical cluster name, a path such as root:acme, or a subtree such as root:acme:*", ErrInvalidScope, text)
	}
	return Scope{Name: name, Subtree: subtree}, nil
}

// String returns the scope as it was written.
func (s Scope) String() string {
	switch {
	case s.All():
		return "*"
	case s.Subtree:
		return s.Name + ":*"
	}
	return s.Name
}

// All reports whether the scope is *.
func (s Scope) All() bool { return s.Name == "" }

// Single reports whether the scope is one workspace.
func (s Scope) Single() bool { return s.Name != "" && !s.Subtree }

// ByPath reports whether what the scope covers depends on workspaces' paths.
func (s Scope) ByPath() bool {
	return !storage.IsPlainCluster(s.Name) && (s.Subtree || strings.Contains(s.Name, ":"))
}

// touches reports whether a shard can hold any of the scope. None is both kcp's and a plain cluster.
func (s Scope) touches(shard string) bool {
	return s.All() || storage.IsPlainCluster(s.Name) == storage.IsPlainCluster(shard)
}

// Resolved is a scope whose workspace exists. The zero Resolved is *.
type Resolved struct {
	Scope
	// Workspace is the one workspace, or the top of the subtree.
	Workspace Workspace
}

// Filter selects the scope's objects. A subtree goes by path, so that it takes
// in workspaces as they appear.
func (r Resolved) Filter() storage.Filter {
	switch {
	case r.All():
		return storage.Filter{}
	case r.Subtree:
		return storage.Filter{Workspaces: []storage.WorkspaceTerm{{Under: []string{r.Workspace.Path}}}}
	}
	return storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: []string{r.Workspace.Cluster}}}}
}

// Contains reports whether a workspace is in the scope.
func (r Resolved) Contains(workspace Workspace) bool {
	if r.Single() {
		return workspace.Cluster == r.Workspace.Cluster
	}
	return r.All() || workspace.Under(r.Workspace.Path)
}

// ResolveAt finds a scope's workspace as of a revision, or as it is now if that is
// 0. The workspace may have been deleted since. It asks the database before it
// returns [ErrUnknownWorkspace], and fails as [Directory.Ready] does.
func (d *Directory) ResolveAt(ctx context.Context, scope Scope, revision int64) (Resolved, error) {
	if err := d.Ready(); err != nil || scope.All() {
		return Resolved{}, err
	}
	if workspace, ok := d.Lookup(scope.Name); ok && revision == 0 {
		return Resolved{Scope: scope, Workspace: workspace}, nil
	}
	path := kcp.ExpandHome(scope.Name)
	first, rest, isPath := strings.Cut(path, ":")
	workspace, err := d.readWorkspace(ctx, storage.WorkspaceTerm{Clusters: []string{first}}, revision)
	if err == nil && isPath {
		if workspace.Cluster != "" {
			path = workspace.Path + ":" + rest
		}
		workspace, err = d.readWorkspace(ctx, storage.WorkspaceTerm{Paths: []string{path}}, revision)
	}
	if err != nil {
		return Resolved{}, fmt.Errorf("look up workspace %q: %w", scope.Name, err)
	}
	if workspace.Cluster == "" {
		d.mu.RLock()
		workspace, _ = d.workspaces.implied(path)
		d.mu.RUnlock()
	}
	if workspace.Cluster == "" {
		return Resolved{}, fmt.Errorf("%w %q", ErrUnknownWorkspace, scope.Name)
	}
	return Resolved{Scope: scope, Workspace: workspace}, nil
}

// readWorkspace returns the zero Workspace if none matches.
func (d *Directory) readWorkspace(ctx context.Context, term storage.WorkspaceTerm, revision int64) (Workspace, error) {
	var newest Workspace
	_, err := d.reader.List(ctx, storage.Query{
		Sources:  []storage.Source{{Resource: LogicalClusters, Filter: storage.Filter{Workspaces: []storage.WorkspaceTerm{term}}}},
		Revision: revision,
	}, func(object *storage.Object) error {
		if workspace := WorkspaceOf(object); newest.Cluster == "" || workspace.supersedes(newest) {
			newest = workspace
		}
		return nil
	})
	return newest, err
}

// CreatedAfter returns those of the clusters that did not yet exist at a revision,
// whether or not another of the same name did. It looks only at those younger than maxAge.
func (d *Directory) CreatedAfter(ctx context.Context, clusters []string, revision int64, maxAge time.Duration) ([]string, error) {
	young := map[string]time.Time{}
	for _, cluster := range clusters {
		if workspace, ok := d.Workspace(cluster); ok && time.Since(workspace.Created) < maxAge {
			young[cluster] = workspace.Created
		}
	}
	if len(young) == 0 {
		return nil, nil
	}
	among := storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: slices.Collect(maps.Keys(young))}}}
	_, err := d.reader.List(ctx, storage.Query{Sources: []storage.Source{{Resource: LogicalClusters, Filter: among}}, Revision: revision}, func(object *storage.Object) error {
		if then := WorkspaceOf(object); then.Created.Equal(young[then.Cluster]) {
			delete(young, then.Cluster)
		}
		return nil
	})
	if errors.Is(err, storage.ErrFuture) {
		// The directory is never ahead of the database, so all that it knows came earlier.
		return nil, nil
	}
	return slices.Collect(maps.Keys(young)), err
}
