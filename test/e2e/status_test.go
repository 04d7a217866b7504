package e2e

import (
	"context"
	"errors"
	"testing"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

func TestWritesShowUpAndAStoppedSyncerIsVisible(t *testing.T) {
	t.Parallel()
	f := shared(t)
	workspaces := []*kcp.Workspace{
		f.newWorkspace(t, "writes-root", kcp.RootShard, sample.WidgetsExport),
		f.newWorkspace(t, "writes-beta", kcp.BetaShard, sample.WidgetsExport),
	}
	dsn := f.Postgres.Database(t)
	server := stack.NewAPIServer(t, stack.Options{KCP: f.KCP, DSN: dsn})
	syncer := stack.NewSyncer(t, f.KCP.Kubeconfig, dsn)
	reader := env.MustKubeconfig(t, server.Admin())
	write := func(created, color, deleted string) {
		for _, workspace := range workspaces {
			workspace.MustApply(t, widgetManifest(created, "red")+widgetManifest("updated", color))
			if deleted != "" {
				mustSucceed(t, workspace.Delete(t.Context(), sample.Widgets, "default", deleted))
			}
		}
	}
	mirrored := func() { mustSucceed(t, stack.WaitMirrored(t.Context(), server.Admin(), workspaces, sample.Widgets)) }
	healthy := func(args ...string) {
		env.Eventually(t, stack.Timeout, func(context.Context) error {
			output, err := runBinary(t, "kcpedia", append([]string{"status"}, args...)...)
			if err != nil {
				return err
			}
			return missingFrom(firstColumns(output.Stdout, 1), "SHARD | beta | root")
		})
	}
	write("first", "blue", "")
	mirrored()
	write("second", "green", "first")
	mirrored()
	healthy("--kubeconfig", reader)

	mustSucceed(t, syncer.Process.Kill())
	write("third", "black", "second")
	kubectl := env.NewKubectl(t, stack.Scope(server.Admin(), "root:writes-beta"))
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		output, err := kubectl.Run(ctx, "get", "widgets")
		if err != nil {
			return err
		}
		wantText(t, firstColumns(output.Stdout, 2), "NAME COLOR | second red | updated green")
		return missingFrom(output.Stderr, "Warning: results may be incomplete or out of date", "widgets.example.io", "on shard beta are stale")
	})
	wantParts(t, firstColumns(kubectl.Must(t, "get", "syncstatuses", "--field-selector=shard=beta,resource=widgets.example.io"), 2),
		"NAME PHASE | beta.widgets.v1alpha1.example.io.", " Stale")
	output, err := runBinary(t, "kcpedia", "status", "--kubeconfig", reader)
	if err == nil {
		t.Error("kcpedia status succeeded with stale streams")
	}
	wantParts(t, firstColumns(output.Stdout, 4)+output.Stderr, "beta widgets.example.io v1alpha1 Stale", "streams are not live")

	mustSucceed(t, syncer.Start(t.Context()))
	mirrored()
	healthy("--database", dsn)
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		output, err := kubectl.Run(ctx, "get", "widgets")
		if err == nil && output.Stderr != "" {
			err = errors.New(output.Stderr)
		}
		return err
	})
}
