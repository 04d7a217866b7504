package sqlstore_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// planNode is part of what EXPLAIN (ANALYZE, FORMAT JSON) returns.
type planNode struct {
	Type     string  `json:"Node Type"`
	Relation string  `json:"Relation Name"`
	Rows     float64 `json:"Actual Rows"`
	Filtered float64 `json:"Rows Removed by Filter"`
	Loops    float64 `json:"Actual Loops"`
	Plans    []planNode
	// On Citus, a node has the plans of the queries that it runs first, and those of the workers.
	Distributed struct {
		Subplans []struct{ PlannedStmt []struct{ Plan planNode } }
		Job      struct {
			Tasks []struct {
				Plans [][]struct{ Plan planNode } `json:"Remote Plan"`
			}
		}
	} `json:"Distributed Query"`
}

// table is the one that the node reads, without the number that Citus adds for a shard.
func (n planNode) table() string { return strings.TrimRight(n.Relation, "_0123456789") }

func (n planNode) walk(visit func(planNode)) {
	visit(n)
	for _, child := range n.Plans {
		child.walk(visit)
	}
	var others []struct{ Plan planNode }
	for _, subplan := range n.Distributed.Subplans {
		others = append(others, subplan.PlannedStmt...)
	}
	for _, task := range n.Distributed.Job.Tasks {
		others = append(others, slices.Concat(task.Plans...)...)
	}
	for _, other := range others {
		other.Plan.walk(visit)
	}
}

// fillFleet stores 100,000 widgets in 1,000 workspaces, a binding and a logical
// cluster for each, and a history of 10,000 states.
func (v views) fillFleet() {
	const workspaces = 1000
	fill := func(resource schema.GroupVersionResource, from, to int, op func(i int) storage.Op) {
		for ; from < to; from += 500 {
			var ops []storage.Op
			for i := from; i < min(from+500, to); i++ {
				ops = append(ops, op(i))
			}
			v.Apply(resource, ops...)
		}
	}
	object := func(workspace int, name string, created int, members string) storage.Op {
		return storage.Op{Content: v.Content(fmt.Sprint("c", workspace), fmt.Sprintf(`{"metadata":{"name":%q,"creationTimestamp":%q},%s}`,
			name, time.Unix(int64(created), 0).UTC().Format(time.RFC3339), members))}
	}
	fill(storagetest.Workspaces, 0, workspaces, func(i int) storage.Op {
		content := v.Content("root", fmt.Sprintf(`{"metadata":{"name":"ws%03d"}}`, i))
		content.Child = fmt.Sprint("c", i)
		return storage.Op{Content: content}
	})
	v.SetAPIs("c7", storage.API{Schema: widgetSchema("one", "v1"), Export: storage.ExportRef{Workspace: "c1", Name: "e"}})
	v.putKCP(viewedSlices, "c1", "s", `"spec":{"export":{"path":"root:ws001","name":"e"}}`)
	const status = `"status":{"conditions":[{"type":"Ready"}],"boundResources":[{}],"exportPermissionClaims":[{}]}`
	fill(viewedClusters, 0, workspaces, func(i int) storage.Op { return object(i, "cluster", 0, status) })
	fill(viewedBindings, 0, workspaces, func(i int) storage.Op { return object(i, "b", 0, status) })
	fill(widgets, 0, 102_000, func(i int) storage.Op { return object(i/102, fmt.Sprint("w", i), i, status) })
	fill(widgets, 90_000, 100_000, func(i int) storage.Op {
		op := object(i/102, fmt.Sprint("w", i), i, `"spec":1`)
		op.Delete = i%5 == 0
		return op
	})
	v.sql("ANALYZE")
}

func TestFiltersOnTheViewsReachTheIndexes(t *testing.T) {
	v := onViews(t)
	v.fillFleet()
	moment, revision := "'"+v.clock().Format(time.RFC3339Nano)+"'", v.head().Revision
	v.Put(widgets, "c7", widget("late", "1"), widget("late", "2"))
	v.Delete(widgets, "c7", "", "late")

	queries := []string{
		"* FROM objects WHERE resource = 'widgets' AND cluster = 'c7'",
		"* FROM objects WHERE resource = 'widgets' AND name = 'w5000'",
		"* FROM objects WHERE resource = 'widgets' AND path = 'root:ws007'",
		"* FROM objects WHERE resource = 'widgets' AND path LIKE 'root:ws007%'",
		"* FROM objects WHERE resource = 'widgets' AND created_at < '1970-01-01T00:01:00Z' AND created_at > '1970-01-01T00:00:10Z'",
		"* FROM objects WHERE cluster = 'c7'",
		"* FROM objects WHERE path = 'root:ws007'",
		"count(*) FROM objects WHERE deleting_since IS NOT NULL",
		"* FROM conditions WHERE resource = 'widgets' AND cluster = 'c7'",
		"* FROM workspaces WHERE path = 'root:ws007'",
		"* FROM api_bindings WHERE path = 'root:ws007'",
		"* FROM bound_resources WHERE cluster = 'c7'",
		"* FROM permission_claims WHERE cluster = 'c7'",
		"matching_objects FROM filtered_slices WHERE cluster = 'c1'",
		"* FROM changes WHERE changed_at > " + moment,
		"* FROM changes WHERE resource = 'widgets' AND change = 'deleted' AND changed_at > " + moment,
		fmt.Sprint("* FROM changes WHERE revision > ", revision),
		"* FROM changes WHERE revision > " + revisionAt(moment),
		"* FROM changes WHERE resource = 'widgets' AND cluster = 'c7' AND name = 'late'",
	}
	most := 2000.0
	if citus.Enabled() {
		v.want("SET citus.explain_all_tasks = on")
		// The views that name an export read every binding first, once in an index and once in its table.
		most += 2000
	} else {
		// docs/citus.md has these two among its limits.
		queries = append(queries, "* FROM objects_at("+moment+") WHERE resource = 'widgets' AND cluster = 'c900'",
			"o.* FROM objects o JOIN workspaces w USING (cluster) WHERE o.resource = 'widgets' AND w.path = 'root:ws007'")
	}
	for _, query := range queries {
		var plans []struct{ Plan planNode }
		v.must(v.conn.QueryRow(t.Context(), "EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) SELECT "+query).Scan(&plans))
		var read float64
		var scanned bool
		plans[0].Plan.walk(func(n planNode) {
			large := n.table() == "objects" || n.table() == "history" || n.table() == "bodies"
			if large || n.Type == "Bitmap Index Scan" {
				read += (n.Rows + n.Filtered) * n.Loops
			}
			scanned = scanned || large && n.Type == "Seq Scan"
		})
		if plans[0].Plan.Rows == 0 || scanned || read > most {
			t.Errorf("SELECT %s read %v rows to return %v:", query, read, plans[0].Plan.Rows)
			for _, line := range v.rows("EXPLAIN SELECT " + query) {
				t.Log(line)
			}
		}
	}
	v.want("SELECT count(*) FROM objects WHERE resource = 'widgets'", "100000")
	var plans []struct{ Plan planNode }
	v.must(v.conn.QueryRow(t.Context(), "EXPLAIN (FORMAT JSON) SELECT path, name, labels FROM objects").Scan(&plans))
	plans[0].Plan.walk(func(n planNode) {
		if n.table() == "bodies" {
			t.Error("a query that needs no body reads them")
		}
	})
}
