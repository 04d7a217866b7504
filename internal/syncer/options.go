package syncer

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/syncer/config"
	"github.com/kcpedia/kcpedia/internal/syncer/exportsource"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Options holds what a user chooses.
type Options struct {
	Resources        []string
	ExcludeResources []string
	// Shards limits the syncer to these shards. With none, it takes any.
	Shards           []string
	HistoryRetention time.Duration
	// Rules are those of a configuration that has been checked.
	Rules storage.Rules
	// APIExports, unless empty, are mirrored through their virtual workspaces, in place of the whole kcp.
	APIExports []string
	// AdoptSources are the IDs of the sources that may replace what the database mirrors.
	AdoptSources []string
}

// NewOptions returns the defaults.
func NewOptions() Options {
	return Options{Resources: []string{selection.Default}, HistoryRetention: 72 * time.Hour}
}

// AddFlags registers the options.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&o.APIExports, "api-export", o.APIExports,
		"Mirror only this APIExport, given as <workspace>:<name>, through its virtual workspace. --kcp-kubeconfig is then a provider's own, for kcp's front-proxy, "+
			"and --resources names the claimed resources to add. It can be repeated.")
	flags.StringSliceVar(&o.Resources, "resources", o.Resources,
		"Resources to mirror, beside kcp's own, RBAC and namespaces: resource[.group], *.group, bound (all that APIBindings bind), crds (workspaces' own) or *. "+
			"The list replaces the default, unless it starts with +, as in +configmaps.")
	flags.StringSliceVar(&o.ExcludeResources, "exclude-resources", o.ExcludeResources,
		"Resources not to mirror, in the forms of --resources, over which it wins. Namespaces are left out only if named.")
	flags.DurationVar(&o.HistoryRetention, "history-retention", o.HistoryRetention,
		"How long replaced and deleted objects are kept, such as 12h or 7d. A rule in --config can give a resource its own.")
	flags.StringSliceVar(&o.Shards, "shards", o.Shards, "Mirror only these shards. The default is all.")
	flags.StringSliceVar(&o.AdoptSources, "adopt-source", o.AdoptSources,
		"The ID of a kcp that may replace the one that the database mirrors, which deletes all of that one's objects. The refusal of another kcp names its ID.")
}

// Validate reports every bad option, one to a line.
func (o *Options) Validate() error {
	_, err := selection.Parse(o.Resources, o.ExcludeResources)
	_, exportsErr := exportsource.ParseRefs(o.APIExports)
	errs := []error{err, exportsErr}
	for _, name := range o.Shards {
		if kcp.IsShardName(name) && len(validation.IsDNS1123Subdomain(name)) > 0 || strings.ContainsAny(name, "/, ") {
			errs = append(errs, fmt.Errorf("--shards: %q is not the name of a Shard: use names as `kubectl get shards` prints them in root", name))
		}
	}
	for _, id := range o.AdoptSources {
		if _, err := strconv.ParseBool(id); err == nil || strings.TrimSpace(id) == "" || strings.HasPrefix(id, "-") {
			errs = append(errs, fmt.Errorf("--adopt-source: %q is not an ID: start without this flag, and use the ID that the refusal names", id))
		}
	}
	if o.HistoryRetention < config.MinRetention {
		errs = append(errs, fmt.Errorf("--history-retention: %s is too short: use %s or more", o.HistoryRetention, config.MinRetention))
	}
	return errors.Join(errs...)
}
