package e2e

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/oidc"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// startServe returns when kcpedia serve has printed its instructions.
func startServe(t *testing.T, flags ...string) *env.Process {
	t.Helper()
	serve := env.StartProcess(t, env.MustBinary(t, "kcpedia"), append([]string{"serve", "--secure-port=0"}, flags...)...)
	waitForFirstSync(t, serve)
	return serve
}

func waitForFirstSync(t *testing.T, serve *env.Process) {
	t.Helper()
	mustSucceed(t, serve.WaitReady(t.Context(), stack.Timeout, func(context.Context) error {
		return missingFrom(serve.Log(), "Synced in", "Press Ctrl-C")
	}))
}

func TestServeNeedsOnlyASingleKCPsAdminKubeconfig(t *testing.T) {
	t.Parallel()
	single := kcp.NewSingle(t)
	team := single.MustCreateWorkspace(t, "root:team", kcp.RootShard)
	dir := filepath.Join(t.TempDir(), "data")
	flags := []string{"--kcp-kubeconfig=" + single.Kubeconfig, "--data-dir=" + dir}
	serve := startServe(t, flags...)

	command := regexp.MustCompile(`(?m)^  kubectl --kubeconfig (\S+) (.+)$`).FindStringSubmatch(serve.Log())
	link := regexp.MustCompile(`(https://127\.0\.0\.1:\d+)/ui/#token=(\S{20,})`).FindStringSubmatch(serve.Log())
	if command == nil || link == nil {
		t.Fatalf("no command to try, or no link:\n%s", serve.Log())
	}
	kubectl := env.Kubectl{Kubeconfig: command[1], CacheDir: t.TempDir()}
	output, err := kubectl.Run(t.Context(), strings.Fields(command[2])...)
	mustSucceed(t, err)
	wantParts(t, firstColumns(output.Stdout, 1), "WORKSPACE", team.Path)
	wantText(t, output.Stderr, "")

	config, err := clientcmd.BuildConfigFromFlags("", kubectl.Kubeconfig)
	mustSucceed(t, err)
	wantText(t, config.Host+" "+config.BearerToken, link[1]+" "+link[2])
	mustSucceed(t, env.Answers(config, "/ui/")(t.Context()))
	config.BearerToken += "x"
	if env.Answers(config, "/apis")(t.Context()) == nil {
		t.Error("another token was accepted")
	}
	for _, name := range []string{".", "kubeconfig", "serving.key", "serve.log"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v, %v", name, info, err)
		}
	}
	second, _ := runBinary(t, "kcpedia", append([]string{"serve", "--secure-port=0"}, flags...)...)
	wantParts(t, second.Stderr, "another kcpedia serve is using")

	mustSucceed(t, serve.Signal(syscall.SIGINT))
	mustSucceed(t, serve.Wait(t.Context()))
	if log, err := os.ReadFile(filepath.Join(dir, "serve.log")); err != nil || strings.Contains(string(log), link[2]) {
		t.Errorf("the log holds the token, or cannot be read: %v", err)
	}

	later := single.MustCreateWorkspace(t, "root:later", kcp.RootShard)
	startServe(t, flags...)
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		output, err := kubectl.Run(ctx, "get", "scopes")
		if err != nil {
			return err
		}
		return missingFrom(firstColumns(output.Stdout, 1), "WORKSPACE | root | "+later.Path+" | "+team.Path)
	})
}

func TestServeTakesKCPsOwnUsersAndReportsAMisspeltResource(t *testing.T) {
	t.Parallel()
	f := shared(t)
	dir, issuer := t.TempDir(), oidc.New(t)
	serve := startServe(t, append(issuer.Flags(), "--oidc-username-prefix=-", "--kcp-kubeconfig="+f.KCP.Kubeconfig, "--data-dir="+dir,
		"--client-ca-file="+f.KCP.ClientCAFile, "--resources=widgets.example.io,confgmaps")...)
	env.Eventually(t, stack.Timeout, func(context.Context) error { return missingFrom(serve.Log(), "Warning:", "confgmaps") })

	reader, err := clientcmd.BuildConfigFromFlags("", filepath.Join(dir, "kubeconfig"))
	mustSucceed(t, err)
	mustSucceed(t, stack.WaitMirrored(t.Context(), reader, f.Sample, sample.Widgets))
	for _, alice := range []*rest.Config{f.KCP.Root.User("alice"), f.KCP.Root.Token("token-alice"), f.KCP.Root.Token(issuer.Token("alice"))} {
		alice.Host, alice.CAData = reader.Host, reader.CAData
		wantText(t, firstColumns(env.NewKubectl(t, stack.Scope(alice, "root:acme:*")).Must(t, "get", "widgets"), 2),
			"WORKSPACE NAME | root:acme:payments checkout | root:acme:shop cart | root:acme:shop storefront")
	}
}

func TestServeSaysWhatItWouldDropAndWhatItWasPointedAt(t *testing.T) {
	t.Parallel()
	f := shared(t)
	dir := t.TempDir()
	flags := []string{"--kcp-kubeconfig=" + f.KCP.Kubeconfig, "--data-dir=" + dir, "--history-retention=7d"}
	first := startServe(t, append(flags, "--resources=+configmaps")...)
	refusal := func(kubeconfig, dir string) []string {
		return []string{"kcpedia", "serve", "--secure-port=0", "--kcp-kubeconfig=" + kubeconfig, "--data-dir=" + dir}
	}
	reader, err := clientcmd.BuildConfigFromFlags("", filepath.Join(dir, "kubeconfig"))
	mustSucceed(t, err)
	mustSucceed(t, stack.WaitMirrored(t.Context(), reader, f.Sample, sample.Widgets))
	for _, reader.BearerToken = range []string{reader.BearerToken, "of-an-earlier-run"} {
		wantOneMessage(t, refusal(env.MustKubeconfig(t, reader), t.TempDir()), "is a kcpedia, not kcp")
	}
	mustSucceed(t, first.Stop())

	wantOneMessage(t, refusal(env.MustKubeconfig(t, fakeshard.New(t).Config()), dir), "mirrors another kcp", "--adopt-source=")
	wantParts(t, startServe(t, append(flags, "--resources=configmaps")...).Log(), "about to be dropped", "widgets.example.io (", "--resources=+configmaps")
}
