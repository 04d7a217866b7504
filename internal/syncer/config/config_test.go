package config_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/syncer/config"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const header = "apiVersion: kcpedia.io/v1alpha1\nkind: SyncerConfiguration\nrules:\n"

func TestTheManualsExampleIsReadHoweverItWasSaved(t *testing.T) {
	page, err := os.ReadFile("../../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	want := storage.Rules{
		{Resources: []storage.ResourcePattern{{Resource: "events"}, {Resource: "leases", Group: "coordination.k8s.io"}}, HistoryRetention: 10 * time.Minute},
		{Resources: []storage.ResourcePattern{{Resource: "apibindings"}}, HistoryRetention: 90 * 24 * time.Hour},
		{
			Resources: []storage.ResourcePattern{{Resource: "databases", Group: "example.io"}},
			Drop: []storage.FieldPath{
				{{Key: "status"}, {Key: "connection"}, {Key: "password"}},
				{{Key: "metadata"}, {Key: "annotations"}, {Key: "example.io/blob"}},
			},
			References: []storage.Reference{{
				Path:     storage.FieldPath{{Key: "spec"}, {Key: "backups"}, {Kind: storage.StepAny}, {Key: "bucket"}},
				Resource: schema.GroupResource{Group: "example.io", Resource: "buckets"},
			}},
		},
	}
	for name, text := range map[string]string{
		"as it is":       example,
		"on Windows":     "\ufeff" + strings.ReplaceAll(example, "\n", "\r\n"),
		"between dashes": "---\n# Ours.\n---\n" + example + "---\n",
	} {
		got, err := config.Parse("c.yaml", []byte(text))
		if diff := cmp.Diff(want, got.Rules); err != nil || diff != "" {
			t.Errorf("%s: got error %v, and (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestRulesForOneResourceAddUp(t *testing.T) {
	got, err := config.Parse("c.yaml", []byte(header+`
- {resources: ["*"], historyRetention: 1h, drop: &blobs [status.blob]}
- {resources: [widgets.example.io], historyRetention: 4h}
- {resources: [widgets], historyRetention: 3h, drop: *blobs}
- {resources: ["*.example.io"], historyRetention: 2h, drop: [spec.password]}
`))
	if err != nil {
		t.Fatal(err)
	}
	for resource, want := range map[string][2]int{"pods": {1, 1}, "gadgets.example.io": {2, 2}, "widgets.other.io": {3, 1}, "widgets.example.io": {4, 2}} {
		if sum := got.Rules.For(schema.ParseGroupResource(resource)); [2]int{int(sum.HistoryRetention.Hours()), len(sum.Drop)} != want {
			t.Errorf("%s: got %+v, want hours and drops %v", resource, sum, want)
		}
	}
}

func TestAMistakeNamesItsLineAndKey(t *testing.T) {
	rule := header + "- resources: [widgets]\n  "
	drop := func(resource, path string) string {
		return header + "- resources: ['" + resource + "']\n  drop:\n  - " + path
	}
	for _, c := range []struct{ text, want string }{
		{"", "c.yaml is empty"},
		{"- a", "c.yaml:1: the file: expected a mapping"},
		{"kind: SyncerConfiguration", "c.yaml:1: apiVersion: the key is required"},
		{"apiVersion: kcpedia.io/v1alpha1\nkind: Config", `c.yaml:2: kind: must be SyncerConfiguration, not "Config"`},
		{header + "shards: []", `c.yaml:4: the file: unknown key "shards": use apiVersion, kind, clusters, rules`},
		{header + "clusters: [{name: EU_1, kubeconfig: a}]", `clusters[0].name: "EU_1" is not a cluster's name`},
		{header + "clusters: [{name: a, kubeconfig: a},\n {name: a, kubeconfig: b}]", `c.yaml:5: clusters[1].name: a is already the name on line 4`},
		{header + "clusters: [{name: a}]", `clusters[0].kubeconfig: a value is required`},
		{header + "clusters: [{name: a, kubeconfig: a, resources: []}]", `clusters[0].resources: name at least one resource`},
		{header + "clusters: [{name: a, kubeconfig: a, resources: [Pods]}]", `clusters[0].resources[0]: "Pods" is not a resource`},
		{header + "clusters: [{name: a, kubeconfig: a, resources: [deployments.v1.apps]}]", `has a version`},
		{header + "---\n" + header, "c.yaml:5: a second document"},
		{header + "- resources: [*]", "in double quotes"},
		{rule + "drop: [spec.users[].password]", "in double quotes"},
		{rule + "historyretention: 1h", `c.yaml:5: rules[0]: unknown key "historyretention": did you mean "historyRetention"?`},
		{rule + "drop: [a]\n  drop: [b]", "c.yaml:6: rules[0].drop: the key is already on line 5"},
		{rule + "drop: spec.password", "c.yaml:5: rules[0].drop: expected a list"},
		{rule + "drop:", "c.yaml:4: rules[0]: the rule does nothing"},
		{header + "- drop: [a]", "c.yaml:4: rules[0].resources: name at least one"},
		{header + "- ", "c.yaml:4: rules[0]: expected a mapping"},
		{rule + "historyRetention: 10", `c.yaml:5: rules[0].historyRetention: "10" is not a duration`},
		{rule + "historyRetention:", "c.yaml:5: rules[0].historyRetention: a value is required"},
		{rule + "historyRetention: 0s", "too short"},
		{rule + "historyRetention: 1h\n- resources: [widgets]\n  historyRetention: 2h", "c.yaml:7: rules[1].historyRetention: widgets already has one, on line 5"},
		{header + "- {resources: [logicalclusters], historyRetention: 1h}", "logicalclusters cannot have its own"},
		{drop("Widget", "a"), `c.yaml:4: rules[0].resources[0]: "Widget" is not a resource`},
		{drop("widgets.v1.example.io", "a"), "leave out v1"},
		{drop("bound", "a"), "works only in --resources"},
		{drop("widgets", "spec..a"), `c.yaml:6: rules[0].drop[0]: "spec..a" is not a field path`},
		{drop("widgets", "spec.*.password"), "with no wildcard"},
		{drop("widgets", "“spec.password”"), "a typographic quote"},
		{drop("widgets", "spec.pass\u200bword"), `"spec.pass\u200bword" has`},
		{header + "\t- resources: [a]", "indent with spaces"},
		{"apiVersion:\u00a0a\nkind: b", "a no-break space"},
		{drop("widgets", "/spec/password"), "join the keys with dots"},
		{drop("widgets", "$.spec.password"), "join the keys with dots"},
		{drop("widgets", "metadata.annotations.example.io/blob"), "metadata.annotations['example.io/key']"},
		{drop("widgets", "spec.users[0].password"), "by its position"},
		{drop("widgets", "metadata"), "an object's identity depends on it"},
		{drop("widgets", "metadata.annotations"), "an object's place depends on it"},
		{drop("widgets", "metadata.labels.tier"), "who sees an object in a filtered view depends on it"},
		{drop("*", "spec"), "cannot be dropped from workspaces.tenancy.kcp.io"},
		{drop("*.apis.kcp.io", "status.boundResources[].schema"), "cannot be dropped from apibindings.apis.kcp.io"},
		{drop("rolebindings", "subjects[kind=User]"), "access depends on it"},
		{rule + "references:\n  - path: a", "c.yaml:6: rules[0].references[0].resource: a value is required"},
		{rule + "references: [{path: a, resource: '*.example.io'}]", "leads to one resource"},
		{rule + "drop: [spec.backups]\n  references: [{path: 'spec.backups[].bucket', resource: buckets}]", "c.yaml:6: rules[0].references[0].path: the field is never stored, since line 5 drops it"},
		{rule + "drop: [" + strings.Repeat("a,", 101) + "]", "101 items are too many: the limit is 100"},
		{drop("widgets", strings.Repeat("a", 1025)), "longer than 1024 bytes"},
		{drop("widgets", strings.Repeat("a.", 32)+"a"), "at most 32 steps"},
		{header + "- &r {resources: [a], drop: [" + strings.Repeat("a,", 100) + "]}\n" + strings.Repeat("- *r\n", 10), "at most 1000 drops"},
		{header + strings.Repeat("#", 256<<10), "larger than 256 KiB"},
		{header + strings.Repeat("- 1\n", 50), "c.yaml:23: rules[19]: expected a mapping with the keys resources, historyRetention, drop, references\nc.yaml has more mistakes"},
	} {
		if _, err := config.Parse("c.yaml", []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.200q: got error %v, want one with %q", c.text, err, c.want)
		}
	}
}
