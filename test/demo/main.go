// Command demo runs kcpedia on a two-shard kcp with sample data, all on loopback,
// until it is interrupted.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

var signInLink = regexp.MustCompile(`(https://\S+)/ui/#token=\S+`)

func main() {
	var d demo
	flag.BoolVar(&d.sqlite, "sqlite", false, "keep the mirror in SQLite, and start no Postgres")
	flag.BoolVar(&d.once, "once", false, "stop after showing the first result")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := d.run(ctx)
	if ctx.Err() != nil {
		err = nil
	}
	fmt.Println("\nStopping everything.")
	for _, closeOne := range slices.Backward(d.closers) {
		err = errors.Join(err, closeOne())
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

type demo struct {
	sqlite, once bool

	dir      string
	closers  []func() error
	kcp      *kcp.KCP
	postgres *postgres.Cluster
	dsn      string
	serve    *env.Process
	// link signs in to the explorer at url.
	link, url string
}

func (d *demo) run(ctx context.Context) (err error) {
	if d.dir, err = proc.TempDir("demo"); err != nil {
		return err
	}
	d.closers = append(d.closers, func() error { return os.RemoveAll(d.dir) })
	for _, step := range []func(context.Context) error{d.startKCP, d.startDatabase, d.startKcpedia, d.show} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if d.once {
		return nil
	}
	err = d.serve.Wait(ctx)
	return errors.Join(fmt.Errorf("kcpedia has stopped:\n%s", d.serve.LogTail()), err)
}

func (d *demo) startKCP(ctx context.Context) (err error) {
	fmt.Println("Building kcpedia, and kubectl and kcp unless installed ones will do. The first time takes some minutes.")
	env.AcceptDemoReleases()
	for _, binary := range []string{"kcpedia", "kubectl-pedia"} {
		if _, err := env.Binary(ctx, binary); err != nil {
			return err
		}
	}
	for _, tool := range []string{"kubectl", "kcp", "kcp-front-proxy"} {
		if _, err := env.Tool(ctx, tool); err != nil {
			return err
		}
	}
	fmt.Println("Starting kcp: two shards and a front-proxy.")
	if d.kcp, err = kcp.Start(ctx, kcp.Options{}); err != nil {
		return err
	}
	d.closers = append(d.closers, d.kcp.Close)
	fmt.Println("Creating the sample workspaces, exports, bindings and slices.")
	return sample.Seed(ctx, d.kcp.Fleet)
}

func (d *demo) startDatabase(ctx context.Context) (err error) {
	if d.sqlite {
		return nil
	}
	fmt.Println("Starting a private Postgres.")
	if d.postgres, err = postgres.Start(ctx, postgres.Options{}); err != nil {
		return fmt.Errorf("%w\nTo do without Postgres: make demo ARGS=-sqlite", err)
	}
	d.closers = append(d.closers, d.postgres.Close)
	d.dsn, err = d.postgres.NewDatabase(ctx)
	return err
}

func (d *demo) startKcpedia(ctx context.Context) error {
	fmt.Println("Starting kcpedia and waiting for its first sync.")
	binary, err := env.Binary(ctx, "kcpedia")
	if err != nil {
		return err
	}
	d.serve = &env.Process{
		Name: "kcpedia", Path: binary, LogFile: d.path("kcpedia.out"),
		Args: []string{
			"serve", "--kcp-kubeconfig=" + d.kcp.Kubeconfig, "--data-dir=" + d.dir, "--secure-port=0",
			"--resources=bound,crds,configmaps,namespaces", "--client-ca-file=" + d.kcp.ClientCAFile,
		},
		Env: []string{"KCPEDIA_DATABASE=" + d.dsn},
	}
	if err := d.serve.Start(); err != nil {
		return err
	}
	d.closers = append(d.closers, d.serve.Stop)
	return d.serve.WaitReady(ctx, stack.Timeout, func(context.Context) error {
		found := signInLink.FindStringSubmatch(d.serve.Log())
		if found == nil {
			return errors.New("the first sync is not over")
		}
		d.link, d.url = found[0], found[1]
		return nil
	})
}

func (d *demo) path(name string) string { return filepath.Join(d.dir, name) }

// prepareShell gives the user a kubectl with the plugin, psql, and contexts for a tenant, a provider and kcp itself.
func (d *demo) prepareShell(ctx context.Context) error {
	config, err := clientcmd.LoadFromFile(d.path("kubeconfig"))
	if err != nil {
		return err
	}
	as := func(name string) *rest.Config {
		user := d.kcp.Root.User(name)
		user.Host, user.CAData = d.url, config.Clusters["kcpedia"].CertificateAuthorityData
		return user
	}
	for name, client := range map[string]*rest.Config{
		"alice":    as("alice"),
		"provider": stack.Exported(as("priya"), sample.Provider, sample.RoutesExport, "*"),
		"kcp":      stack.Scope(d.kcp.FrontProxy.Admin(), "root:acme:shop"),
	} {
		added := env.Kubeconfig(name, client)
		config.Clusters[name], config.AuthInfos[name], config.Contexts[name] = added.Clusters[name], added.AuthInfos[name], added.Contexts[name]
	}
	kubectl, err := env.Tool(ctx, "kubectl")
	if err != nil {
		return err
	}
	err = os.Mkdir(d.path("bin"), 0o700)
	if d.postgres != nil {
		err = errors.Join(err, os.Symlink(d.postgres.Program("psql"), d.path("bin/psql")))
	}
	return errors.Join(err,
		clientcmd.WriteToFile(*config, d.path("kubeconfig")),
		os.Symlink(kubectl, d.path("bin/kubectl")),
		os.Symlink(d.serve.Path, d.path("bin/kcpedia")),
		env.InstallPlugin(ctx, d.path("bin")),
	)
}

func (d *demo) show(ctx context.Context) error {
	if err := d.prepareShell(ctx); err != nil {
		return err
	}
	kubectl := env.Kubectl{Kubeconfig: d.path("kubeconfig"), CacheDir: d.path("cache"), PluginDir: d.path("bin")}
	for _, command := range []string{
		"pedia search acme.example",
		"pedia get objects --health Unhealthy",
		"pedia count widgets --by shard --under root:acme",
		"get apibindings -l search.kcpedia.io/export=routes.example.io",
		"get routes,configmaps -A --context provider",
	} {
		output, err := kubectl.Run(ctx, strings.Fields(command)...)
		if err != nil {
			return err
		}
		fmt.Printf("\n$ kubectl %s\n%s%s", command, output.Stderr, output.Stdout)
	}
	fmt.Printf(`
Try more, in another terminal:

  export KUBECONFIG=%s PATH=%s:$PATH
  kubectl pedia get widgets -A --under root:acme --order-by 'spec.size desc'
  kubectl pedia get widgets -A --fields spec.region,spec.storage
  kubectl pedia count apibindings --by export
  kubectl pedia search shop --context alice   # a tenant of two workspaces
  kubectl get objects -A --context provider   # one export's consumers, and what it claims
  kubectl get scopes                          # plain kubectl works too
  kubectl get filteredapiexportendpointslices -l env=production
  kubectl pedia get widgets -A --watch        # and meanwhile change one in kcp:
  kubectl --context kcp label widget cart sale=true
  kcpedia status
`, d.path("kubeconfig"), d.path("bin"))
	if d.postgres != nil {
		fmt.Printf("  export DSN='%s'\n  psql \"$DSN\" -c 'select * from kcpedia.workspaces'\n", d.dsn)
	}
	fmt.Printf("\nThe manual, whose examples use this data, starts at docs/README.md.\nThe explorer: %s\n\nPress Ctrl-C to stop.\n", d.link)
	return nil
}
