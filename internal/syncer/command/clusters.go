package command

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/kcpedia/kcpedia/internal/syncer/clusters"
	"github.com/kcpedia/kcpedia/internal/syncer/config"
)

// plainClusters is the flags that name plain Kubernetes clusters.
type plainClusters struct {
	kubeconfigs, contexts []string
	// all has those of --config too, once the flags are validated.
	all []config.Cluster
}

func (p *plainClusters) addFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&p.kubeconfigs, "cluster-kubeconfig", nil,
		"A kubeconfig of plain Kubernetes clusters to mirror, beside kcp or alone. Each context is a cluster at the path k8s:<name>. Can be repeated.")
	flags.StringSliceVar(&p.contexts, "cluster-contexts", nil,
		"The contexts of --cluster-kubeconfig to mirror, each as CONTEXT or NAME=CONTEXT. The default is all. A cluster that is no longer named loses its objects.")
}

func (p *plainClusters) load(configured []config.Cluster) error {
	named, err := clusters.FromContexts(p.kubeconfigs, p.contexts)
	if p.all = slices.Concat(named, configured); err != nil {
		return err
	}
	return clusters.Check(p.all)
}

// Clusters returns how many plain clusters there are. Call Validate first.
func (m *Mirror) Clusters() int { return len(m.plain.all) }

// WithoutKCP reports whether these flags, and those that name a kcp, ask only for plain clusters. Call Validate first.
func (m *Mirror) WithoutKCP(kubeconfig, context string) bool {
	return kubeconfig+context == "" && len(m.APIExports) == 0 && len(m.plain.all)+len(m.plain.kubeconfigs) > 0
}
