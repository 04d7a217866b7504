// Package cli is the kcpedia command: serve, kubeconfig, status, distribute, version and completion.
package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/kcpedia/kcpedia/internal/cmdflags"
	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/internal/version"
)

// NewCommand returns the command and its subcommands.
func NewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:           "kcpedia",
		Short:         "Search and watch every workspace of a kcp through one read-only Kubernetes API",
		Version:       version.Get().String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, command.CommandPath())
	})
	command.AddCommand(newServeCommand(), newKubeconfigCommand(), newStatusCommand(), newDistributeCommand(), newVersionCommand())
	for _, subcommand := range command.Commands() {
		cmdflags.AcceptDays(subcommand.Flags())
	}
	return command
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		Run: func(command *cobra.Command, _ []string) {
			_, _ = fmt.Fprintln(command.OutOrStdout(), "kcpedia", version.Get())
		},
	}
}

// clientFlags name a kubeconfig's context, as kubectl's flags do.
type clientFlags struct {
	kubeconfig, context string
}

func (c *clientFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&c.kubeconfig, "kubeconfig", "", "The kubeconfig to read. The default is $KUBECONFIG, or else ~/.kube/config.")
	command.Flags().StringVar(&c.context, "context", "", "The context to use. The default is the current one.")
	completeContexts(command, "context", &c.kubeconfig)
}

func completeContexts(command *cobra.Command, flag string, path *string) {
	utilruntime.Must(command.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		file, err := kubeconfig.Read(*path)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return slices.Sorted(maps.Keys(file.Contexts)), cobra.ShellCompDirectiveNoFileComp
	}))
}

// shellWord quotes text, if it needs that, for a command that the user will paste.
func shellWord(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("/._-:+,", r)
	}) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
