package e2e

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

var (
	fleetSeries = regexp.MustCompile(`(?m)^kcpedia_fleet_(\w+)(\{.*\})? (\d+)$`)
	fleetLabel  = regexp.MustCompile(`(\w+)="([^"]*)"`)
)

// fleetSums scrapes by workspace and adds up one gauge by some labels. It returns sorted
// rows of those labels' values and the sum, joined by |.
func fleetSums(ctx context.Context, config *rest.Config, gauge string, by ...string) (rows []string, err error) {
	text, err := env.Get(ctx, config, "/metrics/fleet?by=workspace")
	sums := map[string]int{}
	for _, series := range fleetSeries.FindAllStringSubmatch(string(text), -1) {
		if series[1] != gauge {
			continue
		}
		labels, key := map[string]string{}, ""
		for _, label := range fleetLabel.FindAllStringSubmatch(series[2], -1) {
			labels[label[1]] = label[2]
		}
		for _, name := range by {
			key += labels[name] + "|"
		}
		value, _ := strconv.Atoi(series[3])
		sums[key] += value
	}
	for _, key := range slices.Sorted(maps.Keys(sums)) {
		rows = append(rows, fmt.Sprint(key, sums[key]))
	}
	return rows, err
}

func sameRows(what string, got, want []string) error {
	if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		return fmt.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
	return nil
}

// wantFleet waits for the sums of a gauge, given as its name and then labels.
func wantFleet(t *testing.T, config *rest.Config, gauge string, want ...string) {
	t.Helper()
	words := strings.Fields(gauge)
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		got, err := fleetSums(ctx, config, words[0], words[1:]...)
		if err != nil {
			return err
		}
		return sameRows(gauge, got, want)
	})
}

// wantFleetAsCounts holds a caller's kcpedia_fleet_objects to the counts that they may list.
func wantFleetAsCounts(t *testing.T, config *rest.Config) {
	t.Helper()
	for _, by := range []string{"resource", "workspace", "export", "health", "shard"} {
		env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
			counts, err := env.Get(ctx, config, "/apis/kcpedia.io/v1alpha1/counts?groupBy="+by)
			if err != nil {
				return err
			}
			var want []string
			for _, group := range gjson.GetBytes(counts, "items").Array() {
				want = append(want, group.Get("key").Str+"|"+group.Get("count").Raw)
			}
			got, err := fleetSums(ctx, config, "objects", by)
			if err != nil || len(want) == 0 {
				return fmt.Errorf("%d groups by %s: %w", len(want), by, err)
			}
			return sameRows("objects by "+by, got, want)
		})
	}
}

// checkFleetMetricsAgainstSQL needs the workspaces of addSQLTroubles.
func checkFleetMetricsAgainstSQL(t *testing.T, f *fixture, analyst sqlSession) {
	ours := regexp.MustCompile(`^root:(providers|acme|globex|sql-stuck|sql-current)[:|]`)
	const export = "export_path || ':' || export_name"
	for gauge, query := range map[string]string{
		"objects workspace shard health":            "SELECT path, shard, health, count(*) FROM kcpedia.objects WHERE api_group <> 'events.k8s.io' GROUP BY 1, 2, 3",
		"apibindings workspace export phase reason": "SELECT path, " + export + ", phase, reason, count(*) FROM kcpedia.api_bindings GROUP BY 1, 2, 3, 4",
		"workspaces workspace shard phase type":     "SELECT path, shard, phase, type, count(*) FROM kcpedia.workspaces GROUP BY 1, 2, 3, 4",
		"outdated_bindings workspace export":        "SELECT path, " + export + ", count(DISTINCT binding) FROM kcpedia.bound_resources WHERE schema <> wanted_schema GROUP BY 1, 2",
		"unaccepted_claims workspace export":        "SELECT path, " + export + ", count(*) FROM kcpedia.permission_claims WHERE state <> 'accepted' GROUP BY 1, 2",
		"slice_objects slice export":                "SELECT path || ':' || name, " + export + ", matching_objects FROM kcpedia.filtered_slices WHERE matching_objects > 0",
	} {
		words := strings.Fields(gauge)
		env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
			got, scrapeErr := fleetSums(ctx, f.Server.Admin(), words[0], words[1:]...)
			want, err := analyst.rows(ctx, query+";")
			others := func(row string) bool { return !ours.MatchString(row) }
			if want = slices.DeleteFunc(want, others); len(want) == 0 {
				return fmt.Errorf("no rows for %s: %w", gauge, err)
			}
			return errors.Join(scrapeErr, sameRows(gauge, slices.DeleteFunc(got, others), want))
		})
	}
}

func TestFleetMetricsShowEachCallerWhatTheyMayList(t *testing.T) {
	t.Parallel()
	f := shared(t)
	t.Run("a fleet reader", func(t *testing.T) {
		globex := stack.Scope(f.Server.Admin(), "root:globex:*")
		wantFleetAsCounts(t, globex)
		wantFleet(t, globex, "slice_objects slice workspace", "root:globex:shop:lab-widgets|root:globex:research|2")
	})
	t.Run("a tenant, through the front-proxy", func(t *testing.T) {
		alice := stack.Service(f.KCP.FrontProxy.User("alice"), "root:acme:*")
		wantFleetAsCounts(t, alice)
		wantFleet(t, alice, "objects workspace resource", "root:acme:shop|widgets.example.io|2", "root:acme:shop|routes.example.io|1",
			"root:acme:payments|widgets.example.io|2", "root:acme:payments|routes.example.io|1")
		wantFleet(t, alice, "workspaces workspace type", "root:acme:shop||1", "root:acme:payments||1")
		wantFleet(t, alice, "apibindings")
	})
	t.Run("a stranger", func(t *testing.T) {
		// kcp lets every user read some of root, such as its Workspaces.
		stranger := f.Server.User("fleet-stranger")
		wantFleetAsCounts(t, stranger)
		text, err := env.Get(t.Context(), stranger, "/metrics/fleet?by=workspace")
		if err != nil || strings.Contains(string(text), "root:acme:") || strings.Contains(string(text), "example.io") {
			t.Errorf("got %v and:\n%s", err, text)
		}
		if _, err := env.Get(t.Context(), stack.Scope(stranger, "root:acme:*"), "/metrics/fleet"); !apierrors.IsNotFound(err) {
			t.Errorf("in a hidden subtree: got %v", err)
		}
	})

	provider := f.KCP.MustCreateWorkspace(t, "root:fleet-provider", kcp.RootShard)
	provider.MustApply(t, accessExport("Hammer")+accessContent("apis.kcp.io", "apiexports", "tools", "fleet-provider"))
	provider.MustBind(t, sample.Provider, sample.SlicesExport)
	provider.MustApply(t, accessSlice(provider.Path, "fleet-gold"))
	consumer := f.KCP.MustCreateWorkspace(t, "root:fleet-consumer", kcp.BetaShard)
	consumer.MustApply(t, `{apiVersion: apis.kcp.io/v1alpha1, kind: APIBinding, metadata: {name: tools},
  spec: {reference: {export: {path: "root:fleet-provider", name: tools}}, permissionClaims: [{resource: configmaps, all: true, state: Accepted}]}}`)
	consumer.MustApply(t, accessObject("Hammer", "default", "claw", "tier: gold")+accessObject("Hammer", "default", "sledge")+
		accessObject("ConfigMap", "default", "manual", "tier: gold")+accessObject("ConfigMap", "default", "other")+
		accessRole("fleet-narrow", "", accessUsers("fleet-narrow"), accessEnterRule, `{verbs: [list], apiGroups: [""], resources: [configmaps], resourceNames: [manual]}`)+
		accessRole("fleet-hammers", "default", accessUsers("fleet-narrow"), `{verbs: [list], apiGroups: [access.example.com], resources: [hammers]}`))

	t.Run("a tenant with a namespace and a name", func(t *testing.T) {
		narrow := stack.Scope(f.Server.User("fleet-narrow"), consumer.Path)
		wantFleet(t, narrow, "objects resource", "configmaps|1", "hammers.access.example.com|2")
		wantFleetAsCounts(t, narrow)
	})
	t.Run("a provider, through a slice", func(t *testing.T) {
		gold := stack.Filtered(f.KCP.FrontProxy.User("fleet-gold"), provider.Path, "gold", "*")
		wantFleet(t, gold, "objects resource", "apibindings.apis.kcp.io|1", "configmaps|1", "hammers.access.example.com|1", "filteredapiexportendpointslices.filteredvw.kcp.io|1")
		wantFleet(t, gold, "slice_objects slice export", "root:fleet-provider:gold|root:fleet-provider:tools|1")
		wantFleetAsCounts(t, gold)
	})
	t.Run("a provider, through the export", func(t *testing.T) {
		tools := stack.Exported(f.KCP.FrontProxy.User("fleet-provider"), provider.Path, "tools", "*")
		wantFleet(t, tools, "apibindings workspace export health", "root:fleet-consumer|root:fleet-provider:tools|Healthy|1")
		wantFleet(t, tools, "complete", "1")
		wantFleetAsCounts(t, tools)
		_, err := env.Get(t.Context(), stack.Exported(f.Server.User("fleet-gold"), provider.Path, "tools", "*"), "/metrics/fleet")
		if !apierrors.IsForbidden(err) {
			t.Errorf("without the export's content: got %v", err)
		}
	})
}

func TestAHostGrantsTheFleetMetricsByScopeOrByURL(t *testing.T) {
	t.Parallel()
	h := hosted(t)
	h.grant(t, "fleet-scraper", `{nonResourceURLs: [/metrics/fleet], verbs: [get]}`)
	h.grant(t, "fleet-acme", `{apiGroups: [kcpedia.io], resources: [scopes/proxy], resourceNames: ["root:acme:*"], verbs: [get]}`)
	scraper, acme := h.Aggregated.User("fleet-scraper"), stack.Proxy(h.Host.User("fleet-acme"), "root:acme:*")
	wantFleet(t, acme, "workspaces workspace", "root:acme|1", "root:acme:shop|1", "root:acme:shop:staging|1", "root:acme:payments|1")
	wantFleetAsCounts(t, acme)
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		text, err := env.Get(ctx, scraper, "/metrics/fleet")
		return errors.Join(err, missingFrom(string(text), `export="root:legacy.example.io"`))
	})
	for path, config := range map[string]*rest.Config{
		"/apis/kcpedia.io/v1alpha1/counts": scraper, "/clusters/*/metrics/fleet": scraper, "/metrics": scraper, "/metrics/fleet": h.Aggregated.User("fleet-acme"),
	} {
		if _, err := env.Get(t.Context(), config, path); !apierrors.IsForbidden(err) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
