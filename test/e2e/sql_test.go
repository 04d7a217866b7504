package e2e

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/csv"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// sqlSession runs psql on the shared database.
type sqlSession struct {
	program, dsn string
	variables    []string
}

// newAnalyst creates a role with the shipped script, and logs in as it.
func newAnalyst(t *testing.T, f *fixture) sqlSession {
	t.Helper()
	script, err := os.ReadFile("../../deploy/sql/analyst.sql")
	mustSucceed(t, err)
	role, password := "analyst"+rand.Text(), rand.Text()
	admin := sqlSession{f.Postgres.Program("psql"), f.DSN, []string{"role=" + role, "timeout=2min", "password=" + password}}
	_, err = admin.rows(t.Context(), string(script)+`ALTER ROLE :"role" PASSWORD :'password';`)
	mustSucceed(t, err)
	dsn, err := url.Parse(f.DSN)
	mustSucceed(t, err)
	dsn.User = url.UserPassword(role, password)
	return sqlSession{program: admin.program, dsn: dsn.String()}
}

// rows returns each row with "|" between its values.
func (s sqlSession) rows(ctx context.Context, script string) ([]string, error) {
	command := exec.CommandContext(ctx, s.program, "--no-psqlrc", "--quiet", "--csv", "--tuples-only", "--set=ON_ERROR_STOP=on", "--dbname="+s.dsn)
	for _, variable := range s.variables {
		command.Args = append(command.Args, "--set="+variable)
	}
	var stdout, stderr bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(script), &stdout, &stderr
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("psql: %w: %s", err, &stderr)
	}
	records, err := csv.NewReader(&stdout).ReadAll()
	var rows []string
	for _, record := range records {
		rows = append(rows, strings.Join(record, "|"))
	}
	return rows, err
}

// sqlAnswer is what is known of a query's result. Other tests add workspaces, so
// it names the columns and rows to compare.
type sqlAnswer struct {
	columns, where string
	rows           []string
}

// check is a condition that holds when the query gives the answer, in any order.
func (s sqlSession) check(query string, answer sqlAnswer) func(context.Context) error {
	return func(ctx context.Context) error {
		got, err := s.rows(ctx, fmt.Sprintf("SELECT %s FROM (%s) answer WHERE %s;", answer.columns, query, answer.where))
		slices.Sort(got)
		if diff := cmp.Diff(slices.Sorted(slices.Values(answer.rows)), got); err == nil && diff != "" {
			return errors.New(query + "\n(-want +got):\n" + diff)
		}
		return err
	}
}

// checkAll runs every query, which must each have an answer of the same title.
func (s sqlSession) checkAll(t *testing.T, queries map[string]string, answers map[string]sqlAnswer) {
	t.Helper()
	for title := range answers {
		if queries[title] == "" {
			t.Errorf("there is no query under %q", title)
		}
	}
	for title, query := range queries {
		t.Run(title, func(t *testing.T) {
			answer, ok := answers[title]
			if !ok {
				t.Fatal("the query has no answer to check")
			}
			_, err := s.rows(t.Context(), query+";")
			mustSucceed(t, err)
			env.Eventually(t, stack.Timeout, s.check(query, answer))
		})
	}
}

// cookbookQueries returns the SQL blocks of docs/sql.md by their headings.
func cookbookQueries(t *testing.T) map[string]string {
	t.Helper()
	page, err := os.ReadFile("../../docs/sql.md")
	mustSucceed(t, err)
	queries, heading := map[string]string{}, ""
	for _, found := range regexp.MustCompile("(?m)^#+ (.*)$|^```sql\n((?s:.*?));?\n```$").FindAllStringSubmatch(string(page), -1) {
		switch {
		case found[1] != "":
			heading = found[1]
		case queries[heading] != "":
			t.Fatalf("%q has two queries", heading)
		default:
			queries[heading] = found[2]
		}
	}
	return queries
}

const (
	sqlSchemaManifest = `
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata: {name: %[1]s.%[2]ss.sql.example.io}
spec:
  group: sql.example.io
  scope: Cluster
  names: {kind: %[3]s, listKind: %[3]sList, plural: %[2]ss, singular: %[2]s, shortNames: [%[4]s]}
  conversion: {strategy: None}
  versions: [%[5]s]
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata: {name: %[2]ss}
spec:
  latestResourceSchemas: [%[1]s.%[2]ss.sql.example.io]
`
	sqlVersionManifest  = "{name: %s, served: true, storage: %t, schema: {type: object}},"
	sqlRejectorManifest = `
apiVersion: apis.kcp.io/v1alpha1
kind: APIBinding
metadata: {name: routes.example.io}
spec:
  reference:
    export: {path: "root:providers", name: routes.example.io}
  permissionClaims:
    - {resource: configmaps, all: true, state: Rejected}
`
)

// addSQLTroubles makes what the sample lacks. The export gears gains a version,
// and a short name that levers already has. So root:sql-current follows it, and
// root:sql-stuck, which binds both and rejects a claim, cannot.
func addSQLTroubles(t *testing.T, f *fixture) (current *kcp.Workspace) {
	t.Helper()
	provider := f.KCP.MustCreateWorkspace(t, "root:sql-provider", kcp.RootShard)
	v1 := fmt.Sprintf(sqlVersionManifest, "v1", true)
	provider.MustApply(t, fmt.Sprintf(sqlSchemaManifest, "old", "gear", "Gear", "", v1))
	provider.MustApply(t, fmt.Sprintf(sqlSchemaManifest, "old", "lever", "Lever", "clash", v1))
	stuck := f.KCP.MustCreateWorkspace(t, "root:sql-stuck", kcp.RootShard)
	stuck.MustApply(t, sqlRejectorManifest)
	stuck.MustBind(t, provider.Path, "gears")
	stuck.MustBind(t, provider.Path, "levers")
	current = f.newWorkspace(t, "sql-current", kcp.BetaShard, sample.WidgetsExport)
	current.MustBind(t, provider.Path, "gears")
	provider.MustApply(t, fmt.Sprintf(sqlSchemaManifest, "new", "gear", "Gear", "clash",
		fmt.Sprintf(sqlVersionManifest, "v1", false)+fmt.Sprintf(sqlVersionManifest, "v2", true)))
	return current
}

// changeSQLWidgets returns a time after which one widget is modified, one deleted and one added.
func changeSQLWidgets(t *testing.T, f *fixture, analyst sqlSession, w *kcp.Workspace) (since string) {
	t.Helper()
	w.MustApply(t, widgetManifest("kept", "red")+widgetManifest("painted", "red")+widgetManifest("gone", "green"))
	f.waitMirrored(t, w, sample.Widgets)
	env.Eventually(t, stack.Timeout, analyst.check("TABLE kcpedia.objects",
		sqlAnswer{"count(export_name)", "path = 'root:sql-current' AND resource = 'widgets'", []string{"3"}}))
	now, err := analyst.rows(t.Context(), "SELECT now();")
	mustSucceed(t, err)
	w.MustApply(t, widgetManifest("painted", "blue")+widgetManifest("fresh", "red"))
	mustSucceed(t, w.Delete(t.Context(), sample.Widgets, "default", "gone"))
	return now[0]
}

func TestSQLCookbookAndDashboardGiveTheRightAnswers(t *testing.T) {
	t.Parallel()
	f := shared(t)
	analyst := newAnalyst(t, f)
	analyst.variables = []string{"since=" + changeSQLWidgets(t, f, analyst, addSQLTroubles(t, f))}

	const ours = "path ~ '^root:(providers|acme|globex|sql-stuck|sql-current)(:|$)'"
	t.Run("cookbook", func(t *testing.T) {
		analyst.checkAll(t, cookbookQueries(t), map[string]sqlAnswer{
			"Whether the answers are current": {"*", "resource IN ('apibindings', 'apiexports', 'logicalclusters')", nil},
			"Adoption of each export": {"export_name, organisation, shard, workspaces",
				"export_path = 'root:providers' AND organisation IN ('providers', 'acme', 'globex')", []string{
					"filteredvw.kcp.io|globex|beta|1", "filteredvw.kcp.io|providers|root|1",
					"routes.example.io|acme|beta|1", "routes.example.io|acme|root|1", "routes.example.io|globex|beta|1",
					"widgets.example.io|acme|beta|2", "widgets.example.io|acme|root|1",
					"widgets.example.io|globex|beta|1", "widgets.example.io|globex|root|1",
				}},
			"Unhealthy bindings": {"path, name, export_path, reason, since BETWEEN now() - interval '1 day' AND now(), message <> ''",
				ours, []string{
					"root:globex:research|legacy.example.io|root|APIExportNotFound|t|t",
					"root:sql-stuck|gears|root:sql-provider|NamingConflicts|t|t",
				}},
			"Claims that are not accepted": {"*", ours, []string{
				"routes.example.io|root:acme:payments|routes.example.io||configmaps|unanswered",
				"routes.example.io|root:sql-stuck|routes.example.io||configmaps|rejected",
			}},
			"Consumers on an old schema": {"*", ours, []string{"root:sql-stuck|gears|old.gears.sql.example.io|new.gears.sql.example.io|NamingConflicts"}},
			"Versions that are still stored": {"export_name, resource, stored_version, workspaces", "export_path = 'root:sql-provider'",
				[]string{"gears|gears|v1|2", "gears|gears|v2|1", "levers|levers|v1|1"}},
			// Other tests' workspaces bind the sample's exports, so their objects count as well.
			"What each slice matches": {`path, name, export_name, matching_objects - (
					SELECT count(*) FROM kcpedia.objects o WHERE o.path !~ '^root:(acme|globex)(:|$)' AND o.export_name = answer.export_name
					AND o.export_cluster = (SELECT cluster FROM kcpedia.workspaces WHERE path = 'root:providers')
					AND (answer.name = 'all-routes' OR o.labels ->> 'app' = split_part(answer.name, '-', 1)))`,
				ours + " AND name IN ('shop-widgets', 'all-routes', 'old-gadgets', 'lab-widgets')", []string{
					"root:globex:shop|lab-widgets|widgets.example.io|2", "root:providers|all-routes|routes.example.io|3",
					"root:providers|old-gadgets|gadgets.example.io|0", "root:providers|shop-widgets|widgets.example.io|6",
				}},
			"Slices that name a missing export": {"*", ours, []string{"root:providers|old-gadgets|root:providers|gadgets.example.io"}},
			"What is stuck deleting": {"path, resource, namespace, name, finalizer, waiting > '0 s'", ours,
				[]string{"root:globex:research|widgets|default|retired|example.io/archive|t"}},
			"What is not healthy": {"resource, name, health, health_reason, health_since IS NULL", "path ~ '^root:(acme|globex)(:|$)'", []string{
				"apibindings|legacy.example.io|Unhealthy|APIExportNotFound|f", "widgets|catalog|Unhealthy|QuotaExceeded|f",
				"widgets|ledger|Progressing|GenerationNotObserved|t", "widgets|retired|Terminating|Deleting|f", "widgets|storefront|Unhealthy|RollingOut|f",
			}},
			"What one condition says": {"*", ours, []string{
				"root:acme:shop:staging|default|storefront|RollingOut|0 of 1 replicas are up|2026-01-05 09:00:00+00",
				"root:globex:shop|default|catalog|QuotaExceeded|the plan allows 5 replicas in all|2026-01-05 09:00:00+00",
			}},
			"Labels and fields in a subtree": {"*", "true", []string{"blue|2|4", "green|1|2", "red|1|5"}},
			"What changed since a time": {"change, path, name, changed_at > :'since'", ours + " AND resource = 'widgets'",
				[]string{"added|root:sql-current|fresh|t", "deleted|root:sql-current|gone|t", "modified|root:sql-current|painted|t"}},
			"What vanished since a time": {"*", ours, []string{`root:sql-current|default|gone|{"color": "green"}`}},
		})
	})
	t.Run("dashboard", func(t *testing.T) { checkDashboard(t, analyst) })
	t.Run("fleet metrics", func(t *testing.T) { checkFleetMetricsAgainstSQL(t, f, analyst) })
	t.Run("workspaces", func(t *testing.T) {
		mustSucceed(t, analyst.check("TABLE kcpedia.workspaces", sqlAnswer{"path, parent_path, shard, phase, type", "path LIKE 'root:acme:shop%'", []string{
			"root:acme:shop|root:acme|root|Ready|root:universal", "root:acme:shop:staging|root:acme:shop|beta|Ready|root:universal",
		}})(t.Context()))
	})
}
