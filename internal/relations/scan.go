package relations

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/gvr"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// A scan starts with one statement for a few clusters, which often fills a page, and then takes more at a time.
const (
	firstClusters, maxClusters = 8, 256
	maxSpans                   = 4096
	maxBatch                   = 2000
)

// everywhere stands for all clusters in a scan.
var everywhere = []string{""}

// scan is a run of objects, by cluster, resource and key. Everywhere, it is by resource and key.
type scan struct {
	// clusters are sorted.
	clusters []string
	// resources, unless nil, are the only ones to read.
	resources []schema.GroupResource
	// mentions, unless nil, returns what narrows the scan within some of its clusters.
	mentions func(clusters []string) *storage.Mentions
}

// each passes on a scan's objects in batches of at most size, from start if that is not nil.
func (r *resolver) each(ctx context.Context, s scan, start *storage.Key, size int, yield func([]*storage.Node) error) error {
	clusters := s.clusters
	if start != nil && !slices.Equal(clusters, everywhere) {
		first, _ := slices.BinarySearch(clusters, start.Cluster)
		clusters = clusters[first:]
	}
	for most := firstClusters; len(clusters) > 0; most = min(4*most, maxClusters) {
		query, taken := storage.NodeQuery{Limit: size}, 0
		for ; taken < min(most, len(clusters)) && len(query.Spans) < maxSpans; taken++ {
			kinds := r.view.Kinds(clusters[taken])
			versions := kinds.versions
			if s.resources != nil {
				versions = kinds.versionsOf(s.resources...)
			}
			for _, version := range versions {
				query.Spans = append(query.Spans, storage.Span{Resource: version, Cluster: clusters[taken]})
			}
		}
		if s.mentions != nil {
			query.Any = s.mentions(clusters[:taken])
		}
		if err := r.eachOf(ctx, startingAt(query, start), false, yield); err != nil {
			return err
		}
		clusters = clusters[taken:]
	}
	return nil
}

// eachOf reads all of a query. Unless hidden is set, it leaves out the objects that are not followed.
func (r *resolver) eachOf(ctx context.Context, query storage.NodeQuery, hidden bool, yield func([]*storage.Node) error) error {
	var last *storage.Key
	for more := len(query.Spans) > 0; more; {
		nodes, err := r.graph.Scan(ctx, query)
		if err != nil {
			return err
		}
		repeated := last
		if more = len(nodes) == query.Limit; more {
			last = &nodes[len(nodes)-1].Key
			query = startingAt(query, last)
			query.Limit = min(2*query.Limit, maxBatch)
		}
		nodes = slices.DeleteFunc(nodes, func(node *storage.Node) bool {
			return repeated != nil && node.Key == *repeated || !hidden && !r.follows(node)
		})
		if len(nodes) > 0 {
			if err := yield(nodes); err != nil {
				return err
			}
		}
	}
	return nil
}

// follows reports whether an object's own references are part of the answer.
func (r *resolver) follows(node *storage.Node) bool {
	return r.view.InScope(&node.Object) && r.view.Sees(&node.Object)
}

// startingAt leaves out of a query what comes before a key.
func startingAt(query storage.NodeQuery, start *storage.Key) storage.NodeQuery {
	for query.Start = nil; start != nil && len(query.Spans) > 0; query.Spans = query.Spans[1:] {
		span := query.Spans[0]
		order := gvr.Compare(span.Resource, start.Resource)
		switch sameCluster := span.Cluster == "" || span.Cluster == start.Cluster; {
		case sameCluster && order == 0:
			query.Start = start
			return query
		case sameCluster && order > 0, span.Cluster > start.Cluster:
			return query
		}
	}
	return query
}
