package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/chart"
	"github.com/kcpedia/kcpedia/test/env/prometheus"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

const chartFleetMetrics = chartMonitoring + ",monitoring.fleet.enabled=true"

// specOf returns the spec of one of the chart's objects.
func specOf(t *testing.T, objects chart.Objects, key string) gjson.Result {
	t.Helper()
	spec := chart.Object[struct {
		Spec json.RawMessage `json:"spec"`
	}](t, objects, key).Spec
	return gjson.ParseBytes(spec)
}

func writeInto(t *testing.T, dir, name, content string) string {
	t.Helper()
	file := filepath.Join(dir, name)
	mustSucceed(t, os.WriteFile(file, []byte(content), 0o600))
	return file
}

func TestEveryAlertFiresWhenItShouldAndOnlyThen(t *testing.T) {
	t.Parallel()
	objects := chart.Render(t, chartValues("host", chartFleetMetrics)...)
	rules, cases, dir := specOf(t, objects, "PrometheusRule/kcpedia"), chart.ReadFile(t, "testdata/alerts_test.yaml"), t.TempDir()
	writeInto(t, dir, "alerts.yaml", rules.Raw)
	prometheus.Promtool(t, dir, "", "check", "rules", "alerts.yaml")
	prometheus.Promtool(t, dir, "", "test", "rules", writeInto(t, dir, "alerts_test.yaml", cases))

	manuals := chart.ReadFile(t, chart.Path(t, "docs/operations.md")) + chart.ReadFile(t, chart.Path(t, "docs/fleet-metrics.md"))
	alerts := rules.Get("groups.#.rules.#.alert|@flatten").Array()
	for _, alert := range alerts {
		wantParts(t, cases, "- alertname: "+alert.Str+"\n", "{alertname: "+alert.Str+",")
		if !strings.Contains(manuals, "`"+alert.Str+"`") {
			t.Errorf("the manual does not explain %s", alert.Str)
		}
	}
	if len(alerts) < 14 {
		t.Errorf("found only %d alerts", len(alerts))
	}
	role := chart.Object[rbacv1.ClusterRole](t, objects, "ClusterRole/kcpedia-metrics-reader")
	wantText(t, fmt.Sprint(role.Rules[0].NonResourceURLs), "[/metrics /metrics/fleet]")
}

// startPrometheus scrapes the shared processes, and evaluates the chart's alerts, as the
// Prometheus Operator would have it do. The apiserver stands for two replicas.
func startPrometheus(t *testing.T, f *fixture) *prometheus.Server {
	objects := chart.Render(t, chartValues("kcp", chartFleetMetrics, "monitoring.fleet.by=depth:2,monitoring.serviceMonitor.clientCertificateSecret=reader")...)
	fleet, dir, reader := specOf(t, objects, "ServiceMonitor/kcpedia-fleet"), t.TempDir(), f.Server.Admin()
	own := specOf(t, objects, "ServiceMonitor/kcpedia-apiserver")
	const same = "[selector,endpoints.0.port,endpoints.0.scheme,endpoints.0.tlsConfig]"
	wantText(t, fleet.Get(same).Raw, own.Get(same).Raw)

	return prometheus.Start(t, fmt.Appendf(nil, `
global: {scrape_interval: 2s, evaluation_interval: 1s}
rule_files: [%q]
scrape_configs:
- job_name: kcpedia-syncer
  static_configs: [{targets: [%q], labels: {namespace: kcpedia}}]
- job_name: kcpedia
  scheme: https
  tls_config: &tls {ca_file: %[4]q, cert_file: %[5]q, key_file: %[6]q}
  static_configs: [{targets: [%[3]q], labels: {namespace: kcpedia}}]
- job_name: %[7]s
  scheme: https
  tls_config: *tls
  metrics_path: %[8]s
  params: %[9]s
  static_configs: [{targets: [%[3]q], labels: {namespace: kcpedia, instance: a}}, {targets: [%[3]q], labels: {namespace: kcpedia, instance: b}}]
`, writeInto(t, dir, "alerts.yaml", specOf(t, objects, "PrometheusRule/kcpedia").Raw),
		strings.TrimPrefix(f.Syncer.URL, "http://"), strings.TrimPrefix(f.Server.URL, "https://"),
		writeInto(t, dir, "ca.crt", string(reader.CAData)), writeInto(t, dir, "tls.crt", string(reader.CertData)), writeInto(t, dir, "tls.key", string(reader.KeyData)),
		fleet.Get(`endpoints.0.relabelings.#(targetLabel=="job").replacement`).Str, fleet.Get("endpoints.0.path").Str, fleet.Get("endpoints.0.params").Raw))
}

func TestPrometheusScrapesTheFleetAndAnswersTheAlertsAndTheDashboard(t *testing.T) {
	t.Parallel()
	f := shared(t)
	// No shard has this label, so the workspace is never scheduled.
	f.KCP.MustCreateWorkspace(t, "root:prometheus", "root").MustApply(t, `{apiVersion: tenancy.kcp.io/v1alpha1, kind: Workspace,
  metadata: {name: stuck}, spec: {location: {selector: {matchLabels: {name: nowhere}}}}}`)
	server := startPrometheus(t, f)
	text, err := env.Get(t.Context(), f.Server.Admin(), "/metrics/fleet?by=workspace")
	mustSucceed(t, err)
	prometheus.Promtool(t, "", string(text), "check", "metrics")

	// want waits for a sample with some labels and, unless that is empty, a value.
	want := func(expression, value string, labels ...string) {
		t.Helper()
		env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
			samples, err := server.Query(ctx, expression)
			if err == nil && !slices.ContainsFunc(samples, func(sample gjson.Result) bool {
				return missingFrom(sample.Get("metric").Raw, labels...) == nil && (value == "" || sample.Get("value.1").Str == value)
			}) {
				err = fmt.Errorf("%s has no sample %q with %q: %v", expression, value, labels, samples)
			}
			return err
		})
	}
	want("sum(up)", "4")
	want(`sum(kcpedia_fleet_objects{instance="a",resource="widgets.example.io",workspace="root:acme"})`, "5")
	want("ALERTS", "1", `"KcpediaBindingsUnhealthy"`, `"root:legacy.example.io"`, `"APIExportNotFound"`)
	want("kcpedia_fleet_workspaces_unready_since_seconds > time() - 600", "", `"root:prometheus"`, `"Scheduling"`)
	want(`absent(ALERTS{alertname=~"KcpediaNotMirroring|KcpediaAPIServerDown|KcpediaMirrorUnavailable"})`, "1")
	rules, err := server.Get(t.Context(), "rules")
	mustSucceed(t, err)
	for _, rule := range rules.Get("groups.#.rules|@flatten").Array() {
		wantText(t, rule.Get("name").Str+" is "+rule.Get("health").Str, rule.Get("name").Str+" is ok")
	}

	// Each answer is a value, and then labels.
	answers := map[string][]string{
		"Unhealthy bindings":            {"1"},
		"On an old schema":              {"0"},
		"Why bindings are not healthy":  {"1", `"APIExportNotFound"`},
		"Bindings by export":            {"1", `"root:legacy.example.io"`},
		"Workspaces that are not Ready": {"", `"Scheduling"`},
		"Filtered slices":               {"", `"root:providers:all-routes"`},
	}
	dashboard := gjson.Parse(chart.ReadFile(t, chart.Path(t, "deploy/grafana/fleet-metrics.json")))
	variables := strings.NewReplacer("$job", "kcpedia-fleet", "$export", "root:legacy.example.io|root:providers:routes.example.io")
	for _, panel := range dashboard.Get("panels").Array() {
		title, expression := panel.Get("title").Str, variables.Replace(panel.Get("targets.0.expr").Str)
		if title == "Consumers on an old schema" {
			// The sample has none, but has an unanswered claim, whose gauge has the same labels.
			expression = strings.Replace(expression, "_outdated_bindings{", "_unaccepted_claims{", 1)
		}
		if answer, ok := answers[title]; ok {
			want(expression, answer[0], answer[1:]...)
			delete(answers, title)
		} else {
			want(expression, "")
		}
	}
	if len(answers) > 0 {
		t.Errorf("the dashboard lacks %v", answers)
	}
}
