package e2e

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// follow types every command of a task page, in order, as its reader would.
func (sh *shell) follow(t *testing.T, page string, least int) {
	t.Helper()
	if strings.Contains(readPage(t, page), "```sh") {
		t.Errorf("%s has commands outside a console block, which would not be run", page)
	}
	for _, e := range pageExamples(t, page, least) {
		if variable, ok := strings.CutPrefix(e.command, "export "); ok {
			sh.env = append(sh.env, variable)
		} else if strings.HasPrefix(e.command, "kcpedia serve ") {
			sh.serve(t, e.command)
		} else {
			// Other tests add streams and rights, which take a moment to be mirrored.
			env.Eventually(t, stack.Timeout, func(ctx context.Context) error { return sh.check(ctx, e) })
		}
	}
}

// serve runs kcpedia serve on a free port until the test ends, and waits for its first sync.
func (sh *shell) serve(t *testing.T, command string) {
	t.Helper()
	serve := &env.Process{
		Name: "kcpedia", Path: "/bin/sh", Args: []string{"-c", "exec " + command + " --secure-port=0"},
		Dir: sh.home, Env: sh.env, LogFile: filepath.Join(t.TempDir(), "kcpedia.log"),
	}
	mustSucceed(t, serve.Start())
	t.Cleanup(func() { mustSucceed(t, serve.Kill()) })
	env.LogOnFailure(t, serve)
	waitForFirstSync(t, serve)
}

func TestTaskPagesCommandsPrintWhatTheyShow(t *testing.T) {
	t.Parallel()
	f := shared(t)
	t.Run("on call", func(t *testing.T) {
		sh := f.readerShell(t)
		sh.env = append(sh.env, "DSN="+f.DSN)
		sh.follow(t, "docs/on-call.md", 10)
	})
	t.Run("a tenant", func(t *testing.T) {
		stack.WaitForNames(t, stack.Scope(f.Server.User("alice"), "*"), sample.Widgets, metav1.ListOptions{}, accessAlicesWidgets...)
		f.newShell(t, stack.Scope(f.KCP.FrontProxy.User("alice"), "root:acme:shop")).follow(t, "docs/tenants.md", 10)
	})
	t.Run("a provider", func(t *testing.T) {
		role, _, _ := strings.Cut(readPage(t, "test/env/sample/data/priya.yaml"), "---")
		wantParts(t, readPage(t, "docs/providers.md"), "```yaml\n"+role+"```")
		sh := f.newShell(t, stack.Scope(f.KCP.FrontProxy.User("priya"), sample.Provider))
		mustSucceed(t, env.WriteKubeconfig(sh.path("provider.kubeconfig"), stack.Scope(f.KCP.FrontProxy.Admin(), sample.Provider)))
		sh.follow(t, "docs/providers.md", 10)
	})
	t.Run("an analyst", func(t *testing.T) {
		sh := f.readerShell(t)
		sh.env = append(sh.env, "DSN="+newAnalyst(t, f).dsn)
		sh.follow(t, "docs/analysts.md", 8)
	})
}

func (f *plainFleet) testClusterpediaPage(t *testing.T) {
	sh := f.newShell(t, f.Host.Admin())
	sh.workspaces = []string{"k8s:eu-1", "k8s:us-1"}
	all := kubeconfigOf(map[string]*rest.Config{"eu-1": f.Host.Admin(), "us-1": f.us.Admin()})
	mustSucceed(t, clientcmd.WriteToFile(*all, sh.path(".kube/config")))
	sh.follow(t, "docs/from-clusterpedia.md", 8)
}
