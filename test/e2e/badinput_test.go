package e2e

import (
	"context"
	"net/url"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/pki"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

const wrongPassword = "hunter2"

// wantOneMessage checks that a command fails with one line that has the given parts.
func wantOneMessage(t *testing.T, command []string, parts ...string) {
	t.Helper()
	output, err := runBinary(t, command[0], command[1:]...)
	if err == nil {
		t.Fatalf("%v succeeded", command[:2])
	}
	var lines []string
	for line := range strings.Lines(output.Stdout + output.Stderr) {
		if strings.Contains(line, wrongPassword) {
			t.Errorf("%s shows the password: %s", command[0], line)
		}
		if missingFrom(line, parts...) == nil {
			lines = append(lines, line)
		}
	}
	if len(lines) != 1 {
		t.Errorf("%s: want one line with %q, got:\n%s%s", command[0], parts, output.Stdout, output.Stderr)
	}
}

func TestAWrongDatabaseGetsOneMessageWithoutThePassword(t *testing.T) {
	t.Parallel()
	f := shared(t)
	refused, err := url.Parse(f.DSN)
	mustSucceed(t, err)
	refused.User = url.UserPassword(postgres.Superuser, wrongPassword)
	for dsn, cause := range map[string]string{
		"mysql://root:" + wrongPassword + "@127.0.0.1/db":        "postgres://USER:PASSWORD@HOST:PORT/DATABASE",
		"postgres://root:" + wrongPassword + "@127.0.0.1:port/x": "invalid database address",
		refused.String():          "password",
		f.Postgres.DSN("missing"): "does not exist",
	} {
		flags := []string{"--database=" + dsn, "--kcp-kubeconfig=" + f.KCP.Kubeconfig}
		wantOneMessage(t, append([]string{"syncer", "--metrics-bind-address=127.0.0.1:0"}, flags...), cause)
		wantOneMessage(t, append([]string{"apiserver", "--access=kcp", "--bind-address=127.0.0.1"}, flags...), cause)
		wantOneMessage(t, append([]string{"kcpedia", "serve", "--secure-port=0"}, flags...), cause)
		wantOneMessage(t, []string{"kcpedia", "status", flags[0]}, cause)
	}
}

func TestAKubeconfigThatCannotReadEveryShardGetsOneMessageWithTheFix(t *testing.T) {
	t.Parallel()
	f := shared(t)
	untrusting := f.KCP.Root.Admin()
	untrusting.CAData = pki.NewCA("another").CertPEM
	for name, c := range map[string]struct {
		kubeconfig string
		parts      []string
	}{
		"an ordinary user":         {env.MustKubeconfig(t, f.KCP.Root.User("alice")), []string{"cannot make wildcard requests on " + f.KCP.Root.URL, "system:masters"}},
		"kcp's admin":              {env.MustKubeconfig(t, f.KCP.Root.User("admin", kcp.AdminGroup)), []string{"cannot make wildcard requests", "system:masters"}},
		"an unknown token":         {env.MustKubeconfig(t, f.KCP.Root.Token(wrongPassword)), []string{"does not accept these credentials"}},
		"the front-proxy":          {env.MustKubeconfig(t, stack.Scope(f.KCP.FrontProxy.Admin(), "root")), []string{"is kcp's front-proxy", f.KCP.Root.URL}},
		"the proxy, with masters":  {env.MustKubeconfig(t, f.KCP.FrontProxy.User("syncer", kcp.MastersGroup)), []string{"is kcp's front-proxy", "spec.baseURL"}},
		"a shard that is not root": {env.MustKubeconfig(t, f.KCP.Beta.Admin()), []string{"is not kcp's root shard"}},
		"another authority":        {env.MustKubeconfig(t, untrusting), []string{"is not trusted", "certificate-authority"}},
		"no file":                  {"missing.kubeconfig", []string{"missing.kubeconfig does not exist"}},
	} {
		t.Run(name, func(t *testing.T) {
			flags := []string{"--kcp-kubeconfig=" + c.kubeconfig, "--database=sqlite:kcpedia.db"}
			wantOneMessage(t, append([]string{"syncer", "--metrics-bind-address=127.0.0.1:0"}, flags...), c.parts...)
			wantOneMessage(t, append([]string{"kcpedia", "serve", "--secure-port=0"}, flags...), c.parts...)
		})
	}
}

func TestTheAPIServerLogsThatItWasGivenTheFrontProxy(t *testing.T) {
	t.Parallel()
	f := shared(t)
	server := stack.NewAPIServer(t, stack.Options{KCP: f.KCP, DSN: f.DSN, Flags: []string{"--kcp-kubeconfig=" + env.MustKubeconfig(t, f.KCP.FrontProxy.Admin())}})
	env.Eventually(t, stack.Timeout, func(context.Context) error {
		return missingFrom(server.Process.Log(), "is kcp's front-proxy", f.KCP.Root.URL)
	})
}

func TestADatabaseThatIsDownIsWaitedFor(t *testing.T) {
	t.Parallel()
	f := shared(t)
	database := postgres.New(t, postgres.Options{})
	mustSucceed(t, database.Stop())
	dsn := database.DSN("postgres")
	syncer := stack.NewSyncer(t, f.KCP.Kubeconfig, dsn)
	server := stack.NewAPIServer(t, stack.Options{KCP: f.KCP, DSN: dsn})
	for _, process := range []*env.Process{syncer.Process, server.Process} {
		env.Eventually(t, stack.Timeout, func(context.Context) error {
			return missingFrom(process.Log(), "the database is unavailable", "connection refused")
		})
	}
	wantOneMessage(t, []string{"kcpedia", "status", "--database=" + dsn}, "the database is unavailable")
	wantRefusal(t, env.NewKubectl(t, server.Admin()), "the database is unavailable", "get", "--raw", "/apis/example.io/v1alpha1/widgets")

	mustSucceed(t, database.Start(t.Context()))
	mustSucceed(t, stack.WaitMirrored(t.Context(), server.Admin(), f.Sample, sample.Widgets))
	if strings.Contains(syncer.Process.Log()+server.Process.Log(), database.Password) {
		t.Error("a log holds the database's password")
	}
}

func TestAMalformedSelectorIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	kubectl := shared(t).kubectl(t, "*")
	wantRefusal(t, kubectl, "label selector", "get", "widgets", "-l", "app in (shop")
	wantRefusal(t, kubectl, "field selector", "get", "widgets", "--field-selector", "spec.parentRefs[=gw")
	wantRefusal(t, kubectl, "search.kcpedia.io/undr", "get", "widgets", "-l", "search.kcpedia.io/undr=root")
}
