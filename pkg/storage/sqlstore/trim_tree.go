package sqlstore

import (
	"context"
	"fmt"
	"slices"
)

// treeTable says when a row w of a table of the workspace tree is no longer needed.
type treeTable struct {
	name string
	// unlinked holds if no other row of the tree needs it.
	unlinked string
	// namesWorkspace keeps it while its Workspace is stored, and outlivesRows while its cluster has objects or history.
	namesWorkspace, outlivesRows bool
}

var treeTables = []treeTable{
	{name: "workspaces", namesWorkspace: true, outlivesRows: true,
		unlinked: "NOT EXISTS (SELECT 1 FROM kcpedia_store.workspaces child WHERE child.parent = w.cluster)"},
	{name: "parent_candidates", namesWorkspace: true,
		unlinked: "NOT EXISTS (SELECT 1 FROM kcpedia_store.workspaces link WHERE link.cluster = w.cluster AND link.parent = w.parent AND link.name = w.name)"},
	{name: "cluster_origins", outlivesRows: true,
		unlinked: "NOT EXISTS (SELECT 1 FROM kcpedia_store.workspaces link WHERE link.cluster = w.cluster)"},
}

// unused returns the FROM and WHERE of those rows, among the clusters in $1 or else all. with must go before the statement.
//
// Citus cannot look into a distributed table for each row of another, so there the
// coordinator is sent what it needs. Among all clusters, it then finds some that still have rows.
func (t treeTable) unused(distributed, amongSome bool) (with, from string) {
	among := "true"
	if amongSome {
		among = "w.cluster = ANY($1)"
	}
	conditions := []string{among, t.unlinked}
	const isWorkspace = " o WHERE o.res = w.res AND o.cluster = w.parent AND o.namespace = '' AND o.name = w.name"
	if t.namesWorkspace && distributed {
		with = fmt.Sprintf(`WITH named AS MATERIALIZED (SELECT DISTINCT res, parent FROM kcpedia_store.%s w WHERE %s),
			stored AS MATERIALIZED (SELECT res, cluster, namespace, name, uid FROM kcpedia_store.objects WHERE (res, cluster) IN (SELECT * FROM named)) `, t.name, among)
		conditions = append(conditions, "NOT EXISTS (SELECT 1 FROM stored"+isWorkspace+" AND o.uid = w.uid)")
	} else if t.namesWorkspace {
		conditions = append(conditions, "(SELECT o.uid FROM kcpedia_store.objects"+isWorkspace+") IS DISTINCT FROM w.uid")
	}
	for _, table := range []string{"objects", "history"} {
		if t.outlivesRows && !distributed {
			conditions = append(conditions, `NOT EXISTS (SELECT 1 FROM kcpedia_store.resources r WHERE (SELECT 1 FROM kcpedia_store.`+table+
				` o WHERE o.res = r.id AND o.cluster = w.cluster ORDER BY o.namespace, o.name LIMIT 1) IS NOT NULL)`)
		}
	}
	return with, " FROM kcpedia_store." + t.name + " AS w WHERE " + and(conditions...)
}

// withoutRows returns those of the clusters that are not kept by rows which the condition of unused cannot see.
func (t treeTable) withoutRows(ctx context.Context, s *session, clusters []string) ([]string, error) {
	if !t.outlivesRows || !s.distributed {
		return clusters, nil
	}
	occupied := map[string]bool{}
	for _, cluster := range clusters {
		const first = "(SELECT FROM kcpedia_store.%s WHERE cluster = $1 AND rev - 0 > 0 LIMIT 1)"
		s.queueQuery(fmt.Sprintf(first+" UNION ALL "+first, "objects", "history"), []any{cluster}, func(scanner) error {
			occupied[cluster] = true
			return nil
		})
	}
	err := s.sendQueued(ctx)
	return slices.DeleteFunc(slices.Clone(clusters), func(cluster string) bool { return occupied[cluster] }), err
}

// trimWorkspaces searches without the write lock, and checks again under it.
func (s *Store) trimWorkspaces(ctx context.Context) error {
	for _, table := range treeTables {
		var unused []string
		err := s.read(ctx, 0, func(session *session, _ bounds) (err error) {
			with, from := table.unused(session.distributed, false)
			if unused, err = column[string](ctx, session, with+"SELECT w.cluster"+from); err == nil {
				unused, err = table.withoutRows(ctx, session, unused)
			}
			return err
		})
		if err != nil {
			return err
		}
		for clusters := range slices.Chunk(unused, 25) {
			err := s.write(ctx, nil, func(ctx context.Context, w *writeTx) error {
				empty, err := table.withoutRows(ctx, w.session, clusters)
				with, from := table.unused(w.distributed, true)
				w.queue(with+"DELETE"+from, empty)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
