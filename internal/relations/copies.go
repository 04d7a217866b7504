package relations

import (
	"context"
	"slices"

	"github.com/kcpedia/kcpedia/internal/reference"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// copies looks in the plain clusters for copies of the targets that are in workspaces.
func (t *targets) copies(ctx context.Context, start *storage.Key, yield func([]Edge) error) error {
	var origins []End
	for cluster, ends := range t.byCluster {
		if !storage.IsPlainCluster(cluster) {
			origins = append(origins, ends...)
		}
	}
	if len(origins) == 0 {
		return nil
	}
	clusters, err := t.plainClusters(ctx)
	if err != nil {
		return err
	}
	// With no owner's UID to look for, the store can pass over all that has only owners.
	mentions := &storage.Mentions{Names: namesOf(origins), UIDs: []string{""}}
	in := scan{clusters: clusters, mentions: func([]string) *storage.Mentions { return mentions }}
	return t.search(ctx, in, isOneOf(reference.CopyOf), nil, start, yield)
}

// plainClusters returns, sorted, those of the snapshot that may hold anything visible.
func (r *resolver) plainClusters(ctx context.Context) ([]string, error) {
	if clusters, confined := r.view.Clusters(); confined {
		return slices.DeleteFunc(slices.Clone(clusters), func(cluster string) bool { return !storage.IsPlainCluster(cluster) }), nil
	}
	// Their names sort together, so the first other name ends them.
	first := storage.Key{Resource: logicalClusters, Cluster: storage.PlainCluster("")}
	for limit := firstClusters; r.places.plain == nil; limit *= 8 {
		nodes, err := r.graph.Scan(ctx, storage.NodeQuery{Spans: []storage.Span{{Resource: logicalClusters}}, Start: &first, Limit: limit})
		if err != nil {
			return nil, err
		}
		clusters := []string{}
		for _, node := range nodes {
			if storage.IsPlainCluster(node.Cluster) {
				clusters = append(clusters, node.Cluster)
			}
		}
		if len(clusters) < limit {
			r.places.plain = clusters
		}
	}
	return r.places.plain, nil
}

// findOrigins redirects the links from copies whose workspace does not serve their kind,
// since api-syncagent can publish it under another group and name. The origin is then the
// one bound object with the right name, of the copy's kind if any bound resource has that.
func (r *resolver) findOrigins(ctx context.Context, links []link) error {
	candidates := map[*link][]link{}
	var names []Name
	for i := range links {
		l := &links[i]
		if l.Type != reference.CopyOf || l.to.Cluster == "" || l.kind.mirrored() {
			continue
		}
		kinds := r.view.Kinds(l.to.Cluster).bound
		if namesakes := slices.DeleteFunc(slices.Clone(kinds), func(k *kind) bool { return k.name != l.Kind }); len(namesakes) == 1 {
			*l = l.redirected(namesakes[0])
			continue
		} else if len(namesakes) > 0 {
			kinds = namesakes
		}
		for _, k := range kinds {
			if k.namespaced == (l.Namespace != "") {
				candidate := l.redirected(k)
				candidates[l], names = append(candidates[l], candidate), append(names, candidate.to.Name)
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	found, err := r.get(ctx, names)
	for l, all := range candidates {
		if existing := slices.DeleteFunc(all, func(candidate link) bool { return found[candidate.to.Name] == nil }); len(existing) == 1 {
			*l = existing[0]
		}
	}
	return err
}

func (l link) redirected(to *kind) link {
	if l.kind, l.to.Resource, l.to.Namespace = to, to.resource, l.Namespace; !to.namespaced {
		l.to.Namespace = ""
	}
	return l
}
