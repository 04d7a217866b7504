package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	cliflag "k8s.io/component-base/cli/flag"
	logsapi "k8s.io/component-base/logs/api/v1"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/apiserver"
	"github.com/kcpedia/kcpedia/internal/cmdflags"
	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/internal/syncer"
	syncercommand "github.com/kcpedia/kcpedia/internal/syncer/command"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
)

type serveOptions struct {
	database cmdflags.Database
	dataDir  string
	port     int
	logging  *logsapi.LoggingConfiguration
	mirror   *syncercommand.Mirror
	server   *apiserver.Options
}

func newServeCommand() *cobra.Command {
	o := serveOptions{logging: logsapi.NewLoggingConfiguration(), mirror: syncercommand.NewMirror(), server: apiserver.NewOptions()}
	o.server.Access = apiserver.AccessKCP
	command := &cobra.Command{
		Use:   "serve --kcp-kubeconfig FILE",
		Short: "Mirror a kcp or plain clusters and serve them, in one process on this machine",
		Long: `Mirror a kcp or plain clusters and serve them, in one process on this machine.

It listens on loopback only, and writes a kubeconfig that may read everything.
kcp's own users may also come with their bearer tokens, or with client certificates given their CA,
and see what kcp would show them.`,
		Example: `  kcpedia serve --kcp-kubeconfig .kcp/admin.kubeconfig
  kcpedia serve --kcp-kubeconfig provider.kubeconfig --api-export root:providers:widgets
  kcpedia serve --cluster-kubeconfig ~/.kube/config --cluster-contexts eu-1,us-1`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			err := o.run(command.Context(), newConsole(command.OutOrStdout()))
			if command.Context().Err() != nil && errors.Is(err, context.Canceled) {
				return nil
			}
			return err
		},
	}
	flags := command.Flags()
	apiserver.AddKCPFlags(flags, &o.server.KCPKubeconfig, &o.server.KCPContext)
	completeContexts(command, "kcp-context", &o.server.KCPKubeconfig)
	o.database.AddFlags(flags,
		"postgres://… or sqlite:PATH. The default is $"+cmdflags.DatabaseVariable+", or else SQLite in --data-dir.")
	flags.StringVar(&o.dataDir, "data-dir", ".kcpedia", "Where to keep the certificate, the kubeconfig, the log and the default database.")
	flags.IntVar(&o.port, "secure-port", o.server.SecureServing.BindPort, "The port to listen on, at 127.0.0.1. 0 picks a free one.")
	flags.StringVar(&o.server.Authentication.ClientCert.ClientCA, "client-ca-file", "", "The CA of the client certificates that kcp's shards accept. All their groups count.")
	o.server.KCPAuthentication.AddFlags(flags)
	o.server.AddTenantHistoryFlag(flags)
	apiserver.AddCORSFlag(flags, &o.server.CORSAllowedOrigins)
	o.server.Explorer.AddFlags(flags)
	flags.StringSliceVar(&o.server.KCP.FleetReaderGroups, "fleet-reader-groups", o.server.KCP.FleetReaderGroups, "The groups of kcp whose members see everything.")
	logsapi.AddFlags(o.logging, flags)
	var sections cliflag.NamedFlagSets
	o.mirror.AddFlags(&sections)
	for _, section := range sections.FlagSets {
		flags.AddFlagSet(section)
	}
	return command
}

func (o *serveOptions) validate() error {
	problems := []error{o.mirror.Validate(), logsapi.Validate(o.logging, nil, nil).ToAggregate(), errors.Join(o.server.KCP.Validate()...), o.server.ValidateTenantHistory()}
	problems = slices.Concat(problems, o.server.KCPAuthentication.Validate(), apiserver.ValidateOrigins(o.server.CORSAllowedOrigins), []error{o.server.Explorer.Validate()})
	o.server.WithoutKCP = o.mirror.WithoutKCP(o.server.KCPKubeconfig, o.server.KCPContext)
	if o.server.KCPKubeconfig == "" && !o.server.WithoutKCP {
		problems = append(problems, errors.New("--kcp-kubeconfig is required: a single kcp's is .kcp/admin.kubeconfig; for plain clusters alone, use --cluster-kubeconfig"))
	} else if dataDir(o.dataDir).wrote(o.server.KCPKubeconfig) {
		// Its server is not running now, so it could not say so itself.
		problems = append(problems, kubeconfig.IsKcpediaError("the server of "+o.server.KCPKubeconfig))
	}
	if o.port < 0 || o.port > 65535 {
		problems = append(problems, fmt.Errorf("--secure-port=%d: use 0 to 65535", o.port))
	}
	if o.dataDir == "" {
		problems = append(problems, errors.New("--data-dir is empty: name a directory"))
	}
	return errors.Join(problems...)
}

func (o *serveOptions) run(ctx context.Context, out *console) error {
	dir := dataDir(o.dataDir)
	o.server.DatabaseConnections = o.database.MaxConnections
	store, err := o.database.Open("sqlite:" + dir.database())
	if err == nil {
		defer func() { _ = store.Close() }()
	}
	if err := errors.Join(err, o.validate()); err != nil {
		return err
	}
	var root *rest.Config
	var sources []string
	if !o.server.WithoutKCP {
		if root, err = o.mirror.LoadKCP(klog.NewContext(ctx, out.logger()), o.server.KCPKubeconfig, o.server.KCPContext); err != nil {
			return err
		}
		sources = append(sources, root.Host)
	}
	if count := o.mirror.Clusters(); count > 0 {
		sources = append(sources, plural(int64(count), "plain cluster"))
	}

	release, err := dir.lock(o.logging)
	if err != nil {
		return err
	}
	defer release()
	stopMetrics, err := o.mirror.ServeMetrics(ctx)
	if err != nil {
		return err
	}
	defer stopMetrics()
	if err := syncer.Migrate(klog.NewContext(ctx, out.logger()), store); err != nil {
		return err
	}
	config := syncer.Config{Store: store, KCP: root}
	if o.database.DSN() == "" {
		// The lock on the directory rules out a second syncer of this database.
		config.ID = "serve"
	}
	mirror, err := o.mirror.New(config)
	if err != nil {
		return err
	}
	// Run retries any other failure.
	if err := mirror.CheckSource(klog.NewContext(ctx, out.logger())); source.IsFinal(err) {
		return err
	}
	if err := announceDrops(ctx, out, mirror); err != nil {
		return err
	}

	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(o.port)))
	if err != nil {
		return fmt.Errorf("%w: choose another --secure-port, or 0 for any", err)
	}
	defer func() { _ = listener.Close() }()
	o.server.SecureServing.Listener = listener
	o.server.KCPAuthentication.LocalToken = rand.Text()
	local := localAccess{url: "https://" + listener.Addr().String(), token: o.server.KCPAuthentication.LocalToken, dir: dir, withoutKCP: o.server.WithoutKCP}
	if o.server.SecureServing.ServerCert.CertKey, err = local.write(); err != nil {
		return err
	}
	serverConfig, err := o.server.Config(store, root)
	if err != nil {
		return err
	}
	server, err := serverConfig.New()
	if err != nil {
		return err
	}

	out.println(fmt.Sprintf("Mirroring %s into %s. The log is %s.", strings.Join(sources, " and "), store, dir.log()))
	if exports := o.mirror.APIExports; len(exports) > 0 {
		out.println(fmt.Sprintf("Mirroring no more of kcp than %s. Consumers' paths are as they state them: only a cluster's name is certain.", strings.Join(exports, " and ")))
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return o.mirror.Run(ctx, mirror, store) })
	group.Go(func() error { return server.Run(ctx) })
	group.Go(func() error {
		showProgress(ctx, out, mirror.Progress, func() bool {
			// The shards that --shards leaves out are never live.
			live := server.Directory.AllLive() || len(o.mirror.Shards) > 0
			return server.Directory.Ready() == nil && live && server.Directory.CatchUp(ctx) == nil
		}, local.instructions())
		return nil
	})
	return group.Wait()
}
