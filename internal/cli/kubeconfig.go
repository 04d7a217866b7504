package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/kubeconfig"
)

type kubeconfigOptions struct {
	clientFlags
	aggregated, frontProxy, qualified bool
	server, name, output              string
	export, slice                     string
	add                               bool
}

func newKubeconfigCommand() *cobra.Command {
	var o kubeconfigOptions
	command := &cobra.Command{
		Use:   "kubeconfig SCOPE",
		Short: "Write a kubeconfig context for a scope",
		Long: `Write a kubeconfig context for a scope, with the credentials of an existing context.

A scope is *, a logical cluster's name, a workspace's path, or a path followed by :* for it and all below it.
The new kubeconfig goes to standard output, unless --output or --add is given.`,
		Example: `  # From the kubeconfig that "kcpedia serve" wrote
  kcpedia kubeconfig 'root:acme:*' --kubeconfig .kcpedia/kubeconfig --output acme.kubeconfig

  # Through the host cluster of the current context
  kcpedia kubeconfig root:acme:shop --aggregated --add

  # A provider's view of all consumers, through kcp's front-proxy
  kcpedia kubeconfig '*' --export root:providers:widgets.example.io --add`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("give one scope, such as root:acme, and quote any * in it: got %d arguments", len(args))
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, args []string) error { return o.run(command, args[0]) },
	}
	o.addTo(command)
	flags := command.Flags()
	flags.BoolVar(&o.aggregated, "aggregated", false, "The context's server is a host cluster that has kcpedia's APIServices.")
	flags.BoolVar(&o.frontProxy, "front-proxy", false, "The context's server is kcp's front-proxy, with a mapping for /services/kcpedia/.")
	flags.BoolVar(&o.qualified, "qualified", false, "Serve every name as <cluster>~<name>, for clients such as k9s that take names to be unique.")
	flags.StringVar(&o.export, "export", "", "Use a provider's view of this APIExport, given as <workspace>:<export>.")
	flags.StringVar(&o.slice, "slice", "", "Use the filtered view of this FilteredAPIExportEndpointSlice, given as <workspace>:<slice>.")
	flags.StringVar(&o.server, "server", "", "The URL to use in place of the context's server.")
	flags.StringVar(&o.name, "name", "", "The name of the new context. The default is kcpedia:SCOPE, followed by any @EXPORT or @SLICE, and /qualified.")
	flags.StringVarP(&o.output, "output", "o", "", "Write a kubeconfig with only the new context to this file, with mode 0600.")
	flags.BoolVar(&o.add, "add", false, "Add the new context to the file that has the existing one. The current context stays.")
	return command
}

func (o *kubeconfigOptions) run(command *cobra.Command, scope string) error {
	_, err := directory.ParseScope(scope)
	problems := []error{err}
	if o.aggregated && o.frontProxy {
		problems = append(problems, errors.New("--aggregated and --front-proxy are two ways to reach kcpedia: give one"))
	}
	problems = append(problems, o.checkView("export", o.export, "root:providers:widgets.example.io"), o.checkView("slice", o.slice, "root:providers:gold"))
	if o.export != "" && o.slice != "" {
		problems = append(problems, errors.New("--export and --slice are two views, and a slice names its export: give one"))
	}
	if o.add && o.output != "" {
		problems = append(problems, errors.New("--add and --output are two places to write to: give one"))
	}
	file, err := kubeconfig.Read(o.kubeconfig)
	if err := errors.Join(append(problems, err)...); err != nil {
		return err
	}
	from, err := file.ContextName(o.context)
	if err != nil {
		return err
	}
	config, err := file.RESTConfig(from)
	if err != nil {
		return err
	}
	server, err := o.mount().URL(cmp.Or(o.server, config.Host), scope)
	if err != nil {
		return err
	}
	name := cmp.Or(o.name, o.defaultName(scope))
	derived := file.Derive(from, name, server)

	switch {
	case o.add:
		if o.name != "" && (file.Contexts[name] != nil || file.Clusters[name] != nil) {
			return fmt.Errorf("the kubeconfig %s already has a context or cluster named %q: choose another --name", file.Source, name)
		}
		path, err := file.Add(from, derived)
		if err != nil {
			return err
		}
		command.PrintErrf("Added the context to %s. Try:\n\n  kubectl --context %s get apibindings\n", path, shellWord(name))
	case o.output != "":
		if file.ReadFrom(o.output) {
			return fmt.Errorf("--output=%s would replace the kubeconfig that is being read: use --add, or another file", o.output)
		}
		if err := kubeconfig.Write(o.output, derived); err != nil {
			return err
		}
		command.PrintErrf("Wrote %s. Try:\n\n  kubectl --kubeconfig %s get apibindings\n", o.output, shellWord(o.output))
	default:
		content, err := clientcmd.Write(*derived)
		if err != nil {
			return err
		}
		_, err = command.OutOrStdout().Write(content)
		return err
	}
	return nil
}

// checkView checks --export or --slice.
func (o *kubeconfigOptions) checkView(flag, value, example string) error {
	colon := strings.LastIndexByte(value, ':')
	workspace, err := directory.ParseScope(value[:max(colon, 0)])
	switch {
	case value == "":
		return nil
	case err != nil || !workspace.Single() || len(validation.IsDNS1123Subdomain(value[colon+1:])) > 0:
		return fmt.Errorf("--%[1]s=%[2]q: give <workspace>:<%[1]s>, such as %[3]s", flag, value, example)
	case o.aggregated:
		return fmt.Errorf("a host cluster serves no provider's view: give --%s or --aggregated", flag)
	}
	return nil
}

func (o *kubeconfigOptions) defaultName(scope string) string {
	name := "kcpedia:" + scope
	if view := cmp.Or(o.export, o.slice); view != "" {
		name += "@" + view
	}
	if o.qualified {
		name += "/qualified"
	}
	return name
}

func (o *kubeconfigOptions) mount() kubeconfig.Mount {
	mount := kubeconfig.Direct
	switch {
	case o.export != "":
		mount = kubeconfig.Export(o.export)
	case o.slice != "":
		mount = kubeconfig.Slice(o.slice)
	case o.aggregated:
		mount = kubeconfig.Aggregated
	case o.frontProxy:
		mount = kubeconfig.FrontProxy
	}
	if o.qualified {
		return mount.Qualified()
	}
	return mount
}
