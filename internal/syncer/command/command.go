// Package command is the syncer's command line.
package command

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	cliflag "k8s.io/component-base/cli/flag"
	"k8s.io/component-base/logs"
	logsapi "k8s.io/component-base/logs/api/v1"
	_ "k8s.io/component-base/logs/json/register" // For --logging-format=json.

	"github.com/kcpedia/kcpedia/internal/cmdflags"
	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/internal/version"
)

const helpWidth = 120

type options struct {
	*Mirror
	database            cmdflags.Database
	kubeconfig, context string
}

// New returns the syncer's command, which mirrors until its context ends.
func New() *cobra.Command {
	o, logging := &options{Mirror: NewMirror()}, logsapi.NewLoggingConfiguration()
	command := &cobra.Command{
		Use:           "syncer --kcp-kubeconfig=FILE --database=DSN",
		Short:         "Mirror every shard of a kcp, or plain clusters, into kcpedia's database",
		Long:          "Mirror every shard of a kcp, or plain clusters, into kcpedia's database.",
		Version:       version.Get().String(),
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(command *cobra.Command, _ []string) error {
			store, storeErr := o.database.Open("")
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
	cmdflags.AcceptDays(command.Flags())
	cliflag.SetUsageAndHelpFunc(command, sections, helpWidth)
	return command
}

func (o *options) addFlags(sections *cliflag.NamedFlagSets) {
	flags := sections.FlagSet("kcp")
	flags.StringVar(&o.kubeconfig, "kcp-kubeconfig", "",
		"Kubeconfig for kcp's root shard. Its credentials are used on every shard, and must be allowed wildcard requests. "+
			"With --api-export it is a provider's, for the front-proxy. The default is $KUBECONFIG, or ~/.kube/config, unless plain clusters are named.")
	flags.StringVar(&o.context, "kcp-context", "",
		"Context of --kcp-kubeconfig. The default is the first for the current server that can make wildcard requests.")
	o.AddFlags(sections)
	o.database.AddFlags(sections.FlagSet("database"),
		"The database to fill: postgres://… or sqlite:PATH. The default is $"+cmdflags.DatabaseVariable+".")
}

func (o *options) validate() error {
	problems := o.Validate()
	if o.WithoutKCP(o.kubeconfig, o.context) {
		return problems
	}
	_, err := kubeconfig.LoadKCPOffline(o.kubeconfig, o.context)
	if err != nil {
		err = fmt.Errorf("--kcp-kubeconfig: %w", err)
	}
	return errors.Join(problems, err)
}
