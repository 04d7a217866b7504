package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// dashboardQueries returns the queries of the Grafana dashboard's panels and
// variables by title, with macros expanded as Grafana's Postgres source does.
func dashboardQueries(t *testing.T, workspace string) map[string]string {
	t.Helper()
	file, err := os.ReadFile("../../deploy/grafana/fleet.json")
	mustSucceed(t, err)
	var dashboard struct {
		Panels []struct {
			Title   string
			Targets []struct{ RawSQL string }
		}
		Templating struct {
			List []struct{ Label, Type, Query string }
		}
	}
	mustSucceed(t, json.Unmarshal(file, &dashboard))
	macros := strings.NewReplacer(
		"${workspace:sqlstring}", "'"+workspace+"'",
		"$__timeFilter(changed_at)", "changed_at BETWEEN now() - interval '6 hours' AND now()",
		"$__timeGroupAlias(changed_at, $__interval)", `floor(extract(epoch from changed_at)/60)*60 AS "time"`)
	queries := map[string]string{}
	for _, panel := range dashboard.Panels {
		if len(panel.Targets) != 1 || queries[panel.Title] != "" {
			t.Fatalf("the panel %q needs one query and a title of its own", panel.Title)
		}
		queries[panel.Title] = macros.Replace(panel.Targets[0].RawSQL)
	}
	for _, variable := range dashboard.Templating.List {
		if variable.Type == "query" {
			queries[variable.Label] = macros.Replace(variable.Query)
		}
	}
	return queries
}

// checkDashboard needs the workspaces of addSQLTroubles and changeSQLWidgets.
func checkDashboard(t *testing.T, analyst sqlSession) {
	const objects = "SELECT count(*) FROM kcpedia.objects o WHERE split_part(o.path, ':', 2) = 'globex'"
	analyst.checkAll(t, dashboardQueries(t, "root:globex"), map[string]sqlAnswer{
		"Organisation":       {"*", "path = '*' OR path LIKE 'root:acme%'", []string{"*", "root:acme"}},
		"Streams not live":   {"streams = (SELECT count(*) FROM kcpedia.sync_status WHERE phase IN ('Listing', 'Stale'))", "true", []string{"t"}},
		"Workspaces":         {"*", "true", []string{"3"}},
		"Objects":            {"objects = (" + objects + ")", "objects > 0", []string{"t"}},
		"Objects by shard":   {"shard, objects = (" + objects + " AND o.shard = answer.shard)", "true", []string{"beta|t", "root|t"}},
		"Unhealthy bindings": {"*", "true", []string{"1"}},
		"Unanswered claims":  {"*", "true", []string{"0"}},
		"Being deleted":      {"*", "true", []string{"1"}},
		"Bindings by export": {"*", "export ~ 'example.io|filteredvw'", []string{
			"root:providers:widgets.example.io|2|0", "root:providers:routes.example.io|1|0",
			"root:providers:filteredvw.kcp.io|1|0", "root:legacy.example.io|0|1",
		}},
		"Changes":                    {"sum(added) - sum(deleted) = (" + objects + ")", `"time" > 0`, []string{"t"}},
		"Why bindings are unhealthy": {"path, name, reason", "true", []string{"root:globex:research|legacy.example.io|APIExportNotFound"}},
		"Claims not accepted":        {"*", "true", nil},
		"Consumers on an old schema": {"*", "true", nil},
		"Filtered slices":            {"path, name, export_exists, matching_objects >= 2", "true", []string{"root:globex:shop|lab-widgets|t|t"}},
		"Waiting on finalizers":      {"path, name, finalizers", "true", []string{"root:globex:research|retired|example.io/archive"}},
		"Sync status":                {"shard, phase, objects > 0", "resource = 'logicalclusters'", []string{"beta|Live|t", "root|Live|t"}},
	})

	everywhere := dashboardQueries(t, "*")
	for _, query := range everywhere {
		_, err := analyst.rows(t.Context(), query+";")
		mustSucceed(t, err)
	}
	for title, answer := range map[string]sqlAnswer{
		"Unanswered claims":          {"claims > 0", "true", []string{"t"}},
		"Claims not accepted":        {"path, state", "path IN ('root:acme:payments', 'root:sql-stuck')", []string{"root:acme:payments|unanswered", "root:sql-stuck|rejected"}},
		"Consumers on an old schema": {"path, wanted_schema", "path LIKE 'root:sql-%'", []string{"root:sql-stuck|new.gears.sql.example.io"}},
	} {
		mustSucceed(t, analyst.check(everywhere[title], answer)(t.Context()))
	}
}
