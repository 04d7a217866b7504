package relations

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/reference"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// crossing are the types of reference that can lead to another workspace.
var crossing = []string{reference.Binds, reference.Selects, reference.Type, reference.Parent, reference.CopyOf}

// targets are the objects whose dependents are looked for.
type targets struct {
	*walk
	byName     map[Name]End
	byCluster  map[string][]End
	byResource map[schema.GroupResource][]End
	bindings   map[string][]*storage.Node
}

// dependentsOf has a stage for each place where a dependent can be: in any workspace
// for an export or a workspace type, in its own for a Workspace, beside the object,
// and in a plain cluster.
func (w *walk) dependentsOf(frontier []End) []stage {
	t := &targets{w, map[Name]End{}, map[string][]End{}, map[schema.GroupResource][]End{}, map[string][]*storage.Node{}}
	for _, end := range frontier {
		t.byName[end.Name] = end
		t.byCluster[end.Cluster] = append(t.byCluster[end.Cluster], end)
		t.byResource[end.Resource] = append(t.byResource[end.Resource], end)
		if end.Resource == kcp.APIBindings && end.Node != nil {
			t.bindings[end.Cluster] = append(t.bindings[end.Cluster], end.Node)
		}
	}
	exports, types := namesOf(t.byResource[kcp.APIExports]), namesOf(t.byResource[reference.WorkspaceTypes])
	return []stage{
		t.anywhere(storage.Mentions{Targets: exports}, isOneOf(reference.Binds, reference.Selects), kcp.APIBindings, kcp.APIExportEndpointSlices, kcp.FilteredSlices),
		t.anywhere(storage.Mentions{Names: types}, isOneOf(reference.Type), kcp.Workspaces),
		t.children,
		t.neighbours,
		t.copies,
	}
}

func namesOf(ends []End) []string {
	names := sets.New[string]()
	for _, end := range ends {
		names.Insert(end.Name.Name)
	}
	return sets.List(names)
}

func isOneOf(types ...string) func(string) bool {
	return func(referenceType string) bool { return slices.Contains(types, referenceType) }
}

func (t *targets) anywhere(mentions storage.Mentions, wanted func(string) bool, resources ...schema.GroupResource) stage {
	return func(ctx context.Context, start *storage.Key, yield func([]Edge) error) error {
		if len(mentions.Targets)+len(mentions.Names) == 0 {
			return nil
		}
		// Reading only the caller's own workspaces keeps the time of the answer from telling of others.
		clusters, confined := t.view.Clusters()
		if !confined {
			clusters = everywhere
		}
		in := scan{clusters: clusters, resources: resources, mentions: func([]string) *storage.Mentions { return &mentions }}
		return t.search(ctx, in, wanted, nil, start, yield)
	}
}

func (t *targets) children(ctx context.Context, start *storage.Key, yield func([]Edge) error) error {
	var paths []string
	for _, workspace := range t.byResource[kcp.Workspaces] {
		paths = append(paths, workspace.Path+":"+workspace.Name.Name)
	}
	if err := t.places.loadPaths(ctx, paths); err != nil {
		return err
	}
	clusters := sets.New[string]()
	for _, path := range paths {
		for _, logicalCluster := range t.places.byPath[path] {
			clusters.Insert(logicalCluster.Cluster)
		}
	}
	in := scan{clusters: sets.List(clusters), resources: []schema.GroupResource{kcp.Workspaces}}
	return t.search(ctx, in, isOneOf(reference.Parent), nil, start, yield)
}

func (t *targets) neighbours(ctx context.Context, start *storage.Key, yield func([]Edge) error) error {
	clusters := slices.Sorted(maps.Keys(t.byCluster))
	local := func(referenceType string) bool { return !slices.Contains(crossing, referenceType) }
	return t.search(ctx, scan{clusters: clusters, mentions: t.mentionsIn}, local, t.bindings, start, yield)
}

// mentionsIn selects at least the objects that depend on the targets in some clusters.
func (t *targets) mentionsIn(clusters []string) *storage.Mentions {
	var ends []End
	var uids []string
	exports := sets.New[string]()
	for _, cluster := range clusters {
		ends = append(ends, t.byCluster[cluster]...)
		for _, binding := range t.bindings[cluster] {
			exports.Insert(binding.Target.Name)
		}
	}
	for _, end := range ends {
		if end.Node != nil {
			uids = append(uids, end.Node.UID)
		}
	}
	if uids != nil {
		// Kubernetes requires a UID in an owner reference, but other sources may not.
		uids = append(uids, "")
	}
	return &storage.Mentions{Names: namesOf(ends), UIDs: uids, Exports: sets.List(exports.Delete(""))}
}

// search passes on those edges from a scan's objects that lead to a target.
func (t *targets) search(ctx context.Context, in scan, wanted func(string) bool, bindings map[string][]*storage.Node, start *storage.Key, yield func([]Edge) error) error {
	return t.each(ctx, in, start, t.batch(), func(candidates []*storage.Node) error {
		links, err := t.links(ctx, candidates, wanted, bindings)
		if err != nil {
			return err
		}
		var edges []Edge
		for _, l := range links {
			target, isTarget := t.byName[l.to.Name]
			if !isTarget {
				continue
			}
			// What an earlier object of the target's name owned does not depend on this one.
			if edge, visible := t.edge(l, target.Node); visible && edge.To.Node == target.Node {
				edges = append(edges, edge)
			}
		}
		return yield(distinct(edges))
	})
}
