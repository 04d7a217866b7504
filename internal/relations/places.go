package relations

import (
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

var logicalClusters = kcp.LogicalClusters.WithVersion("v1alpha1")

// places finds workspaces as they are in the snapshot, each at most once.
type places struct {
	graph storage.Graph
	// byCluster holds each LogicalCluster that was looked for, or nil if there is none.
	byCluster map[string]*storage.Node
	// byPath holds those at each path that was looked for, the newest first.
	byPath map[string][]*storage.Node
	// plain is nil until the plain clusters have been looked for.
	plain []string
}

// load looks up the workspaces that references name, by cluster names or paths.
func (p *places) load(ctx context.Context, names []string) error {
	var tops, paths []string
	for _, name := range names {
		top, _, _ := strings.Cut(name, ":")
		tops = append(tops, top)
	}
	if err := p.loadClusters(ctx, tops); err != nil {
		return err
	}
	for _, name := range names {
		if strings.Contains(name, ":") {
			paths = append(paths, p.fullPath(name))
		}
	}
	return p.loadPaths(ctx, paths)
}

func (p *places) loadClusters(ctx context.Context, clusters []string) error {
	var keys []storage.Key
	for _, cluster := range clusters {
		if _, known := p.byCluster[cluster]; !known {
			p.byCluster[cluster] = nil
			keys = append(keys, storage.Key{Resource: logicalClusters, Cluster: cluster, Name: "cluster"})
		}
	}
	found, err := p.graph.Get(ctx, keys)
	for _, node := range found {
		p.byCluster[node.Cluster] = node
	}
	return err
}

func (p *places) loadPaths(ctx context.Context, paths []string) error {
	wanted := map[string][]*storage.Node{}
	for _, path := range paths {
		if _, known := p.byPath[path]; !known {
			wanted[path] = nil
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	clusters, err := p.graph.ClustersAt(ctx, slices.Collect(maps.Keys(wanted)))
	if err == nil {
		err = p.loadClusters(ctx, clusters)
	}
	if err != nil {
		return err
	}
	for cluster := range sets.New(clusters...) {
		node := p.byCluster[cluster]
		if node == nil {
			continue
		}
		if there, isWanted := wanted[node.Path]; isWanted {
			wanted[node.Path] = append(there, node)
		}
	}
	for path, there := range wanted {
		// Two overlap when a workspace is made again and the old one's shard lags.
		slices.SortFunc(there, func(a, b *storage.Node) int {
			if order := b.Created.Compare(a.Created); order != 0 {
				return order
			}
			return strings.Compare(b.Cluster, a.Cluster)
		})
		p.byPath[path] = there
	}
	return nil
}

// fullPath replaces the cluster's name that a path starts with by that cluster's own path.
func (p *places) fullPath(name string) string {
	top, _, _ := strings.Cut(name, ":")
	if node := p.byCluster[top]; node != nil {
		return node.Path + name[len(top):]
	}
	return name
}

// find returns a workspace that load has looked up. It has no cluster if it does not exist.
func (p *places) find(name string) (cluster, path string) {
	if node := p.byCluster[name]; node != nil {
		return node.Cluster, node.Path
	}
	path = p.fullPath(name)
	if there := p.byPath[path]; len(there) > 0 {
		return there[0].Cluster, path
	}
	return "", path
}
