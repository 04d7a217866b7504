package relations

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/reference"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// resolver is the one definition of an edge. Both directions use it: a walk to
// dependents only finds candidates, and keeps their edges that lead where it came from.
type resolver struct {
	graph  storage.Graph
	view   View
	places places
}

func newResolver(graph storage.Graph, view View) *resolver {
	return &resolver{graph, view, places{graph: graph, byCluster: map[string]*storage.Node{}, byPath: map[string][]*storage.Node{}}}
}

// link is a reference whose workspace and resource have been worked out.
type link struct {
	from *storage.Node
	storage.ObjectReference
	to End
	// kind is nil if the target's resource is not mirrored.
	kind *kind
}

func referencesOf(node *storage.Node) []storage.ObjectReference {
	references := slices.DeleteFunc(slices.Clone(node.References), func(r storage.ObjectReference) bool { return r.Type == reference.Serves })
	// The path is kcpedia's own finding, which no tenant can write.
	if parent, ok := reference.ParentOf(node.Path); ok && node.Resource.GroupResource() == kcp.Workspaces {
		references = append(references, parent)
	}
	return references
}

// links returns the nodes' references of the wanted types. bindings has the
// APIBindings that the nodes may be served by.
func (r *resolver) links(ctx context.Context, nodes []*storage.Node, wanted func(string) bool, bindings map[string][]*storage.Node) ([]link, error) {
	var links []link
	var workspaces []string
	for _, node := range nodes {
		for _, ref := range referencesOf(node) {
			if !wanted(ref.Type) {
				continue
			}
			if links = append(links, link{from: node, ObjectReference: ref}); ref.Workspace != "" {
				workspaces = append(workspaces, ref.Workspace)
			}
		}
		if i := slices.IndexFunc(bindings[node.Cluster], func(binding *storage.Node) bool { return serves(binding, node) }); i >= 0 {
			links = append(links, link{from: node, ObjectReference: storage.ObjectReference{
				Type: reference.ServedBy, Group: kcp.APIBindings.Group, Resource: kcp.APIBindings.Resource, Name: bindings[node.Cluster][i].Name,
			}})
		}
	}
	if err := r.places.load(ctx, workspaces); err != nil {
		return nil, err
	}
	for i := range links {
		r.locate(&links[i])
	}
	return links, r.findOrigins(ctx, links)
}

// serves goes by the resource too, since a workspace may have several bindings to one export.
func serves(binding, node *storage.Node) bool {
	return node.Export.Name != "" && binding.Target == node.Export && slices.ContainsFunc(binding.References, func(r storage.ObjectReference) bool {
		return r.Type == reference.Serves && r.Group == node.Resource.Group && r.Resource == node.Resource.Resource
	})
}

func (r *resolver) locate(l *link) {
	l.to = End{Name: Name{Cluster: l.from.Cluster, Namespace: cmp.Or(l.Namespace, l.from.Namespace), Name: l.Name}, Path: l.from.Path}
	if l.Type == reference.CopyOf {
		l.to.Namespace = l.Namespace
	}
	if l.Workspace != "" {
		if l.to.Cluster, l.to.Path = r.places.find(l.Workspace); l.to.Cluster == "" {
			l.to.Path = cmp.Or(l.Path, l.to.Path)
		}
	}
	if l.kind = r.view.Kinds(l.to.Cluster).targetOf(l.ObjectReference); l.kind == nil {
		l.to.Resource = schema.GroupResource{Group: l.Group, Resource: cmp.Or(l.Resource, likelyResource(l.Kind))}
		return
	}
	if l.to.Resource = l.kind.resource; !l.kind.namespaced {
		l.to.Namespace = ""
	}
}

// get returns those of the objects that exist.
func (r *resolver) get(ctx context.Context, names []Name) (map[Name]*storage.Node, error) {
	found := make(map[Name]*storage.Node, len(names))
	var keys []storage.Key
	for _, name := range names {
		if _, asked := found[name]; asked || name.Cluster == "" {
			continue
		}
		found[name] = nil
		for _, version := range r.view.Kinds(name.Cluster).versionsOf(name.Resource) {
			keys = append(keys, storage.Key{Resource: version, Cluster: name.Cluster, Namespace: name.Namespace, Name: name.Name})
		}
	}
	nodes, err := r.graph.Get(ctx, keys)
	for _, node := range nodes {
		found[nameOf(node)] = node
	}
	return found, err
}

// seesAbsent reports whether the caller may know that nothing is at an end.
func (r *resolver) seesAbsent(end End, mirrored bool) bool {
	object := &storage.Object{
		Key:  storage.Key{Resource: end.Resource.WithVersion(""), Cluster: end.Cluster, Namespace: end.Namespace, Name: end.Name.Name},
		Path: end.Path, Preferred: true,
	}
	if !mirrored {
		return r.view.SeesUnmirrored(object)
	}
	return r.view.Sees(object)
}

// edge returns a link's edge, given the object that has its target's name or else
// nil. It returns false if the caller may not learn of it.
func (r *resolver) edge(l link, target *storage.Node) (Edge, bool) {
	edge := Edge{From: l.from, To: l.to, Type: l.Type}
	if target != nil && (l.UID == "" || l.UID == target.UID) {
		edge.To.Node = target
		return edge, r.view.Sees(&target.Object)
	}
	// An owner that has been made again under its name is another object.
	edge.Missing = l.kind.mirrored() && (l.Type != reference.Grants || !reference.IsShardRole(l.Name))
	return edge, r.seesAbsent(l.to, l.kind.mirrored())
}

// dependencies returns the edges from some nodes that the caller may see, node by node.
func (r *resolver) dependencies(ctx context.Context, nodes []*storage.Node, bindings map[string][]*storage.Node) ([]Edge, error) {
	links, err := r.links(ctx, nodes, func(string) bool { return true }, bindings)
	if err != nil {
		return nil, err
	}
	names := make([]Name, len(links))
	for i, l := range links {
		names[i] = l.to.Name
	}
	targets, err := r.get(ctx, names)
	if err != nil {
		return nil, err
	}
	var edges []Edge
	for _, l := range links {
		if edge, visible := r.edge(l, targets[l.to.Name]); visible {
			edges = append(edges, edge)
		}
	}
	return distinct(edges), nil
}

// distinct drops the repeats of an edge, which an object may spell in several ways.
func distinct(edges []Edge) []Edge {
	type identity struct {
		from           *storage.Node
		to             Name
		path, edgeType string
		missing        bool
	}
	seen := make(map[identity]bool, len(edges))
	return slices.DeleteFunc(edges, func(edge Edge) bool {
		id := identity{edge.From, edge.To.Name, edge.To.Path, edge.Type, edge.Missing}
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}
