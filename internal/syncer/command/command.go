// Package command is the syncer's command line.
package command

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	cliflag "k8s.io/component-base/cli/flag"
	"k8s.io/component-base/logs"
	logsapi "k8s.io/component-base/logs/api/v1"
	_ "k8s.io/component-base/logs/json/register" // For --logging-format=json.

	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/internal/syncer"
	"github.com/kcpedia/kcpedia/internal/version"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
)

const (
	databaseVariable = "KCPEDIA_DATABASE"
	helpWidth        = 120
)

type options struct {
	syncer.Options
	database            string
	indexFields         bool
	kubeconfig, context string
	metricsAddress      string
}

// New returns the syncer's command, which mirrors until its context ends.
func New() *cobra.Command {
	o, logging := &options{Options: syncer.NewOptions()}, logsapi.NewLoggingConfiguration()
	command := &cobra.Command{
		Use:           "syncer --kcp-kubeconfig=FILE --database=DSN",
		Short:         "Mirror every shard of a kcp into kcpedia's database",
		Long:          "Mirror every shard of a kcp into kcpedia's database.",
		Version:       version.Get().String(),
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(command *cobra.Command, _ []string) error {
			store, storeErr := o.openDatabase()
			if storeErr == nil {
				defer func() { _ = store.Close() }()
			}
			if err := errors.Join(storeErr, o.validate(), logsapi.ValidateAndApply(logging, nil)); err != nil {
				return err
			}
			defer logs.FlushLogs()
			return o.run(command.Context(), store)
		},
	}

	var sections cliflag.NamedFlagSets
	o.addFlags(&sections)
	logsapi.AddFlags(logging, sections.FlagSet("logging"))
	sections.FlagSet("other").Bool("version", false, "Print the version and exit.")
	sections.FlagSet("other").BoolP("help", "h", false, "Print this help and exit.")
	for _, name := range sections.Order {
		command.Flags().AddFlagSet(sections.FlagSets[name])
	}
	cliflag.SetUsageAndHelpFunc(command, sections, helpWidth)
	return command
}

func (o *options) addFlags(sections *cliflag.NamedFlagSets) {
	flags := sections.FlagSet("kcp")
	flags.StringVar(&o.kubeconfig, "kcp-kubeconfig", "",
		"Kubeconfig for kcp's root shard. Its credentials are used on every shard, and must be allowed wildcard requests. The default is $KUBECONFIG, or ~/.kube/config.")
	flags.StringVar(&o.context, "kcp-context", "",
		"Context of --kcp-kubeconfig. The default is the first for the current server that can make wildcard requests.")
	flags.StringSliceVar(&o.Shards, "shards", nil, "Mirror only these shards. The default is all.")

	o.AddFlags(sections.FlagSet("mirror"))

	flags = sections.FlagSet("database")
	flags.StringVar(&o.database, "database", "",
		"The database to fill: postgres://… or sqlite:PATH. The default is $"+databaseVariable+".")
	flags.BoolVar(&o.indexFields, "index-fields", false,
		"Build an index of whole objects in Postgres. It makes searches for a rare field value fast, and writes slower.")

	sections.FlagSet("monitoring").StringVar(&o.metricsAddress, "metrics-bind-address", "",
		"Serve /metrics, /healthz and /readyz over HTTP at this host:port. The default is not to.")
}

func (o *options) openDatabase() (*sqlstore.Store, error) {
	dsn := cmp.Or(o.database, os.Getenv(databaseVariable))
	if dsn == "" {
		return nil, errors.New("--database or " + databaseVariable + " is required: use postgres://… or sqlite:PATH")
	}
	store, err := sqlstore.Open(dsn, sqlstore.Options{})
	if err != nil {
		return nil, fmt.Errorf("--database: %w", err)
	}
	return store, nil
}

func (o *options) validate() error {
	errs := []error{o.Validate()}
	if _, err := kubeconfig.LoadKCPOffline(o.kubeconfig, o.context); err != nil {
		errs = append(errs, fmt.Errorf("--kcp-kubeconfig: %w", err))
	}
	if o.metricsAddress != "" {
		_, port, err := net.SplitHostPort(o.metricsAddress)
		if err == nil {
			_, err = strconv.ParseUint(port, 10, 16)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("--metrics-bind-address: %q is not valid: use host:port or :port", o.metricsAddress))
		}
	}
	return errors.Join(errs...)
}
