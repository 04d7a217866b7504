package cli_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kcpedia/kcpedia/internal/cli"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func run(t *testing.T, args ...string) (string, error) {
	t.Helper()
	t.Setenv("KCPEDIA_DATABASE", "")
	var out bytes.Buffer
	command := cli.NewCommand()
	command.SetOut(&out)
	command.SetErr(&out)
	command.SetArgs(args)
	err := command.ExecuteContext(t.Context())
	return out.String(), err
}

func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	out, err := run(t, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// writeKubeconfig returns a kubeconfig whose token is in a file beside it.
func writeKubeconfig(t *testing.T, server string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{"token": "secret", "config": `
current-context: work
clusters: [{name: work, cluster: {server: "` + server + `"}}]
contexts: [{name: work, context: {cluster: work, user: me, namespace: team}}]
users: [{name: me, user: {tokenFile: token}}, {name: other, user: {token: private}}]`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "config")
}

func TestKubeconfigPointsAContextAtAScope(t *testing.T) {
	const base = "https://127.0.0.1:6443"
	for _, server := range []string{base, base + "/", base + "/clusters/root:x", base + "/apis/kcpedia.io/v1alpha1/scopes/x/proxy", base + "/services/kcpedia/scopes/x",
		base + "/services/kcpedia/exports/root:p:e/scopes/x/qualified", base + "/services/apiexport/p/e/clusters/*"} {
		path := writeKubeconfig(t, server)
		for flag, want := range map[string]string{
			"--name=direct": "/clusters/root:a:*",
			"--aggregated":  "/apis/kcpedia.io/v1alpha1/scopes/root:a:*/proxy",
			"--front-proxy": "/services/kcpedia/scopes/root:a:*",

			"--export=root:p:widgets.example.io": "/services/kcpedia/exports/root:p:widgets.example.io/scopes/root:a:*",
			"--slice=root:p:gold":                "/services/kcpedia/slices/root:p:gold/scopes/root:a:*",
		} {
			written := mustRun(t, "kubeconfig", "root:a:*", "--kubeconfig", path, flag)
			config, err := clientcmd.RESTConfigFromKubeConfig([]byte(written))
			if err != nil || config.Host != base+want || config.BearerToken != "secret" || strings.Contains(written, "private") {
				t.Errorf("%s from %s: got %v and:\n%s", flag, server, err, written)
			}
		}
	}
}

func TestKubeconfigAddsAContextAndKeepsTheRest(t *testing.T) {
	path := writeKubeconfig(t, "https://127.0.0.1:6443")
	for range 2 {
		mustRun(t, "kubeconfig", "root:a", "--kubeconfig", path, "--add")
	}
	config, err := clientcmd.LoadFromFile(path)
	if err != nil {
		t.Fatal(err)
	}
	added := config.Contexts["kcpedia:root:a"]
	if config.CurrentContext != "work" || len(config.Contexts) != 2 || added == nil || added.AuthInfo != "me" ||
		config.Clusters["work"].Server != "https://127.0.0.1:6443" || config.AuthInfos["me"].TokenFile != "token" {
		t.Errorf("got %+v", config)
	}
	for _, flags := range [][]string{{"--add", "--name=work"}, {"--output", path}} {
		if _, err := run(t, append([]string{"kubeconfig", "root:a", "--kubeconfig", path}, flags...)...); err == nil {
			t.Errorf("%v replaced what was there", flags)
		}
	}
}

func TestEveryBadFlagIsReportedAtOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ args, parts []string }{
		{[]string{"serve", "--secure-port=-1", "--database=oracle", "--history-retention=0s"},
			[]string{"--kcp-kubeconfig is required", "--secure-port=-1", "--database", "--history-retention"}},
		{[]string{"serve", "--oidc-client-id=kcp", "--cors-allowed-origins=example.com"}, []string{"--oidc-issuer-url", "--cors-allowed-origins"}},
		{[]string{"kubeconfig", "root/a", "--aggregated", "--front-proxy", "--kubeconfig=gone"},
			[]string{`invalid scope "root/a"`, "give one", "gone does not exist"}},
		{[]string{"kubeconfig", "*", "--export=widgets", "--slice=root:*:gold"}, []string{`--export="widgets"`, `--slice="root:*:gold"`, "two views"}},
		{[]string{"kubeconfig", "*", "--export=root:p:widgets", "--aggregated"}, []string{"give --export or --aggregated"}},
		{[]string{"distribute", "--citus-shards=0"}, []string{"--database or KCPEDIA_DATABASE is required", "--citus-shards=0"}},
		{[]string{"distribute", "--database=sqlite:x"}, []string{"only Postgres with Citus"}},
		{[]string{"status", "-o", "yaml", "--database=sqlite:x", "--context=y"}, []string{`--output="yaml"`, "leave out"}},
	} {
		if _, err := run(t, c.args...); err == nil {
			t.Errorf("%v succeeded", c.args)
		} else {
			wantParts(t, err.Error(), c.parts...)
		}
	}
	if left, err := os.ReadDir("."); err != nil || len(left) > 0 {
		t.Errorf("a refused command left %v behind (%v)", left, err)
	}
}

func TestStatusFailsUnlessEveryStreamIsLive(t *testing.T) {
	dsn := "sqlite:" + filepath.Join(t.TempDir(), "kcpedia.db")
	store := storagetest.Open(t, dsn)
	if _, err := run(t, "status", "--database", dsn); err == nil {
		t.Error("an empty mirror is healthy")
	}
	seeder := storagetest.NewSeeder(t, store, "root")
	widgets := schema.GroupVersionResource{Group: "example.io", Version: "v1", Resource: "widgets"}
	seeder.Put(widgets, "root", `{"metadata":{"name":"one"}}`)
	report := func(phase storage.Phase, cause string) {
		if err := store.Report(t.Context(), seeder.Lease, []storage.StreamReport{{Stream: seeder.Open(widgets).Stream, Phase: phase, Error: cause, Lag: 1500 * time.Millisecond}}); err != nil {
			t.Fatal(err)
		}
	}
	report(storage.PhaseStale, "timed\nout\x1b[2J")
	out, err := run(t, "status", "--database", dsn)
	if err == nil || strings.Contains(out, "\x1b") {
		t.Errorf("got %v and %q", err, out)
	}
	wantParts(t, strings.Join(strings.Fields(out), " "), "root 0 0 1 1 1.5s", "root widgets.example.io v1 Stale 1 1.5s never timed out")

	report(storage.PhaseLive, "")
	wantParts(t, mustRun(t, "status", "--database", dsn, "--all"), "widgets.example.io")
	wantParts(t, mustRun(t, "status", "--database", dsn, "-o", "json"), `"phase": "Live"`, `"lagSeconds": 1.5`)
}

func TestShellsCompleteCommandsAndContexts(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		wantParts(t, mustRun(t, "completion", shell), "kcpedia", "__complete")
	}
	wantParts(t, mustRun(t, "__complete", "s"), "serve", "status")
	wantParts(t, mustRun(t, "__complete", "serve", "--kcp-kubeconfig", writeKubeconfig(t, "https://127.0.0.1:6443"), "--kcp-context", ""), "work")
}
