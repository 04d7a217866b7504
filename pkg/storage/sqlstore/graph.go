package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/reference"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

var _ storage.GraphReader = (*Store)(nil)

// graph implements [storage.Graph] within one read transaction.
type graph struct {
	store    *Store
	session  *session
	revision int64
	head     bounds
	// oldestOf is nil unless some resources may have been trimmed past the revision.
	oldestOf func(schema.GroupResource) int64
	leftOut  []schema.GroupResource
}

// ReadGraph implements [storage.GraphReader].
func (s *Store) ReadGraph(ctx context.Context, revision int64, read func(storage.Graph) error) error {
	return s.wrapError(ctx, "read relations", s.read(ctx, revision, func(session *session, head bounds) (err error) {
		g := &graph{store: s, session: session, revision: cmp.Or(revision, head.Revision), head: head}
		if g.revision < head.Oldest {
			if g.oldestOf, err = head.oldestOf(ctx, session); err != nil {
				return err
			}
		}
		return read(g)
		// No resource is kept for longer than this one.
	}, logicalClusters.gvr()))
}

func (g *graph) Revision() int64 { return g.revision }

func (g *graph) LeftOut() []schema.GroupResource { return g.leftOut }

func (g *graph) trimmed(resource schema.GroupVersionResource) bool {
	return g.oldestOf != nil && g.revision < g.oldestOf(resource.GroupResource())
}

// tables returns those that hold the snapshot's rows.
func (g *graph) tables() []string {
	if g.revision == g.head.Revision && !g.head.distributed {
		return []string{"objects"}
	}
	return []string{"objects", "history"}
}

// Complete goes by health, which a row gains together with its references.
func (g *graph) Complete(ctx context.Context) (bool, error) {
	if g.head.distributed {
		return true, nil // Distribute has seen to that.
	}
	for _, table := range g.tables() {
		// ORDER BY keeps the planner on the index of such rows.
		lacking, err := g.session.one(ctx, "SELECT 1 FROM kcpedia_store."+table+" WHERE health = '' ORDER BY rev LIMIT 1", nil, new(int))
		if lacking || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (g *graph) ClustersAt(ctx context.Context, paths []string) ([]string, error) {
	clusters, err := g.store.engine.clustersAt(ctx, g.session, mapStrings(paths, escape), []string{})
	return mapStrings(clusters, unescape), err
}

// position is a key of the tables objects and history, which a statement knows as k.
type position struct {
	res int64
	rowKey
}

func (g *graph) Get(ctx context.Context, keys []storage.Key) (nodes []*storage.Node, err error) {
	for some := range slices.Chunk(keys, valuesPerQuery) {
		resources := map[int64]schema.GroupVersionResource{}
		positions := make([]position, len(some))
		for i, key := range some {
			if g.trimmed(key.Resource) {
				return nil, g.head.check(ctx, g.session, g.revision, key.Resource)
			}
			positions[i] = position{resourceID(key.Resource), newRowKey(key.Cluster, key.Namespace, key.Name)}
			resources[positions[i].res] = key.Resource
		}
		q := g.newQuery()
		found, err := g.readNodes(ctx, resources, q.atEach(positions, "=", nil, len(some)), q.values)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, found...)
	}
	return nodes, nil
}

func (g *graph) Scan(ctx context.Context, query storage.NodeQuery) (nodes []*storage.Node, err error) {
	resources := map[int64]schema.GroupVersionResource{}
	positions := make([]position, 0, len(query.Spans))
	for i, span := range query.Spans {
		if g.trimmed(span.Resource) {
			if name := span.Resource.GroupResource(); !slices.Contains(g.leftOut, name) {
				g.leftOut = append(g.leftOut, name)
			}
			continue
		}
		at := position{resourceID(span.Resource), rowKey{cluster: keyText(span.Cluster)}}
		if start := query.Start; start != nil && i == 0 {
			at.rowKey = newRowKey(start.Cluster, start.Namespace, start.Name)
		}
		positions, resources[at.res] = append(positions, at), span.Resource
	}
	if len(positions) == 0 {
		return nil, nil
	}
	if query.Spans[0].Cluster != "" {
		q := g.newQuery()
		return g.readNodes(ctx, resources, q.atEach(positions, ">=", query.Any, query.Limit), q.values)
	}
	for i := 0; i < len(positions) && len(nodes) < query.Limit; i++ {
		q := g.newQuery()
		found, err := g.readNodes(ctx, resources, q.onwards(positions[i], query.Any, query.Limit-len(nodes)), q.values)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, found...)
	}
	return nodes, nil
}

var nodeList = servedList + ", o.uid, o.created_at, o.labels, o.owners, o.refs, o.health, o.health_reason"

// readNodes runs a statement that selects nodeList.
func (g *graph) readNodes(ctx context.Context, resources map[int64]schema.GroupVersionResource, statement string, values []any) ([]*storage.Node, error) {
	var rows, needBodies []*row
	err := g.session.query(ctx, statement, values, func(found scanner) error {
		r := &row{}
		err := found.Scan(r.served(&r.uid, &r.createdAt, &r.labels, &r.owners, &r.refs, &r.health.state, &r.health.reason)...)
		// Only the body has all of a long name, and what is not yet filled in.
		if rows = append(rows, r); r.health.state == "" || strings.Contains(r.name, escapePrefix) {
			needBodies = append(needBodies, r)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	names := map[*row]string{}
	err = eachBody(ctx, g.session, needBodies, func(r *row, body []byte) {
		if names[r] = gjson.GetBytes(body, "metadata.name").Str; r.health.state == "" {
			r.fillFrom(body)
		}
	})
	if err != nil {
		return nil, err
	}
	nodes := make([]*storage.Node, len(rows))
	for i, r := range rows {
		nodes[i] = r.node(resources[r.res])
		if name, read := names[r]; read {
			nodes[i].Name = name
		}
	}
	return nodes, nil
}

func (r *row) node(resource schema.GroupVersionResource) *storage.Node {
	node := &storage.Node{
		Object: *r.object(resource, nil), UID: unescape(r.uid), Created: r.createdAt,
		Health: r.health.state, HealthReason: unescape(r.health.reason),
	}
	if r.labels != nil {
		node.Body = fmt.Appendf(nil, `{"metadata":{"labels":%s}}`, r.labels)
	}
	for _, owner := range reference.Owners(r.owners) {
		node.References = append(node.References, mapReference(owner, unescape))
	}
	found, declared := decodeReferences(r.refs)
	node.References = append(append(node.References, found...), declared...)
	return node
}
