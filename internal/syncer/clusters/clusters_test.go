package clusters

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/config"
	"github.com/kcpedia/kcpedia/pkg/scheme"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

func writeKubeconfig(t *testing.T, server, user string, contexts ...string) string {
	t.Helper()
	text := fmt.Sprintf("apiVersion: v1\nkind: Config\nclusters: [{name: c, cluster: {server: %q, insecure-skip-tls-verify: true}}]\nusers: [{name: u, user: {%s}}]\ncontexts:\n", server, user)
	for _, name := range contexts {
		text += fmt.Sprintf("- {name: %q, context: {cluster: c, user: u}}\n", name)
	}
	path := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestContextsBecomeClusters(t *testing.T) {
	const server, plugin = "https://127.0.0.1:1", "exec: {apiVersion: client.authentication.k8s.io/v1, command: login, interactiveMode: Always}"
	file := writeKubeconfig(t, server, "token: t", "arn:aws:eks:eu-west-1:1:cluster/Prod", "gke_shop_europe-west4_web", "admin@kind")
	for _, test := range []struct {
		kubeconfigs, contexts []string
		want                  string
	}{
		{[]string{file}, nil, "[admin-kind prod gke-shop-europe-west4-web] <nil>"},
		{[]string{file}, []string{"admin@kind", " lab=admin@kind", "admin@kind"}, "[admin-kind lab] <nil>"},
		{[]string{file}, []string{"lab=kind"}, `there is no context "kind": --cluster-kubeconfig has admin@kind, `},
		{[]string{file}, []string{"Lab=admin@kind"}, `"Lab", from the context "admin@kind" of ` + file + ", is not a cluster's name"},
		{[]string{file, writeKubeconfig(t, server, "", "prod")}, nil, "two clusters have the name prod"},
		{[]string{writeKubeconfig(t, "ftp://127.0.0.1", "", "a")}, nil, "is not a URL of the form https://host:port"},
		{[]string{writeKubeconfig(t, server, plugin, "a")}, nil, "needs a terminal"},
		{[]string{file + "x"}, nil, "does not exist"},
		{[]string{""}, nil, "--cluster-kubeconfig is empty"},
		{nil, []string{"a"}, "--cluster-contexts needs --cluster-kubeconfig"},
	} {
		found, err := FromContexts(test.kubeconfigs, test.contexts)
		var names []string
		for _, cluster := range found {
			names = append(names, cluster.Name)
		}
		if got := fmt.Sprint(names, " ", errors.Join(err, Check(found))); !strings.Contains(got, test.want) {
			t.Errorf("%q: got %s, want %s", test.contexts, got, test.want)
		}
	}
}

func TestTheBuiltInGroupsAreTheSchemes(t *testing.T) {
	groups := sets.New[string]()
	for _, version := range scheme.Scheme.PrioritizedVersionsAllGroups() {
		groups.Insert(version.Group)
	}
	if want := sets.List(groups); !slices.Equal(builtInGroups, want) {
		t.Errorf("got %q, want %q", builtInGroups, want)
	}
}

func TestAFailingAggregatedAPISpoilsNoDiscovery(t *testing.T) {
	resource := func(name string) string {
		return `{"resources":[{"name":"` + name + `","kind":"Thing","verbs":["list","watch"]},{"name":"unwatchable","verbs":["list"]}]}`
	}
	answers := map[string]string{
		"/version": "{}", "/readyz": "ok", "/api/v1": resource("pods"), "/apis/apps/v1": resource("deployments"), "/apis/up.io/v1": resource("things"), "/apis/core.kcp.io/v1": resource("shards"),
		"/apis": `{"groups":[{"name":"apps","versions":[{"version":"v1"}]},{"name":"up.io","versions":[{"version":"v1"}]},
			{"name":"down.io","versions":[{"version":"v1"}]},{"name":"core.kcp.io","versions":[{"version":"v1"}]}]}`,
	}
	discoverWithout := func(missing string) (*discovery, error) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if answers[r.URL.Path] == "" || r.URL.Path == missing {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			_, _ = io.WriteString(w, answers[r.URL.Path])
		}))
		defer server.Close()
		return discover(t.Context(), connect(t, server.URL, ""), func(schema.GroupVersion) bool { return false })
	}
	found, err := discoverWithout("/readyz")
	if err != nil {
		t.Fatal(err)
	}
	origins := map[string]storage.Origin{}
	for _, s := range found.schemas {
		origins[s.Resource.String()] = s.Origin
	}
	if got, want := fmt.Sprint(origins, len(found.unanswered), found.starting), "map[deployments.apps:BuiltIn pods:BuiltIn things.up.io:CRD] 1 true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := discoverWithout("/apis/apps/v1"); err == nil {
		t.Error("a discovery that lacks a built-in group passed for complete")
	}
}

func connect(t *testing.T, server, user string) *kcpclient.Client {
	t.Helper()
	loaded, err := kubeconfigs{}.load(config.Cluster{Kubeconfig: writeKubeconfig(t, server, user, "a")})
	if err != nil {
		t.Fatal(err)
	}
	client := kcpclient.New(server, kcpclient.Static(loaded))
	t.Cleanup(client.Close)
	return client
}

func TestAnExecPluginThatHangsHoldsNoRequest(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	// The plugin ends when the test's directory has gone.
	plugin := fmt.Sprintf(`exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: sh, args: [-c, "while [ -d %s ]; do sleep 0.1; done"]}`, t.TempDir())
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := connect(t, server.URL, plugin).Get(ctx, "/version"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
