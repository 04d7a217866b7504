package command

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	cliflag "k8s.io/component-base/cli/flag"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer"
	"github.com/kcpedia/kcpedia/internal/syncer/clusters"
	"github.com/kcpedia/kcpedia/internal/syncer/config"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
)

const indexRetryInterval = 30 * time.Second

// Mirror is the flags of a syncer that name neither kcp nor the database, and the
// work that they ask for. Every command with a syncer has one.
type Mirror struct {
	syncer.Options
	configFile     string
	plain          plainClusters
	indexFields    bool
	metricsAddress string
	monitor        *monitor
}

// NewMirror returns the defaults.
func NewMirror() *Mirror { return &Mirror{Options: syncer.NewOptions(), monitor: newMonitor()} }

// AddFlags registers the flags, in sections.
func (m *Mirror) AddFlags(sections *cliflag.NamedFlagSets) {
	m.Options.AddFlags(sections.FlagSet("mirror"))
	m.plain.addFlags(sections.FlagSet("plain clusters"))
	sections.FlagSet("mirror").StringVar(&m.configFile, "config", "",
		"A "+config.Kind+" file, which names plain clusters, and whose rules drop fields, keep a resource's history for longer or shorter, and declare references. It is read once, at the start.")
	sections.FlagSet("database").BoolVar(&m.indexFields, "index-fields", false,
		"Build an index of whole objects in Postgres. It makes searches for a field value faster among millions of objects, and writes slower.")
	sections.FlagSet("monitoring").StringVar(&m.metricsAddress, "metrics-bind-address", "",
		"Serve the syncer's /metrics, /healthz and /readyz over HTTP at this host:port. The default is not to.")
}

// Validate reads --config, and reports every bad flag and every mistake in that file, one to a line.
func (m *Mirror) Validate() error {
	var problem error
	if m.metricsAddress != "" {
		_, port, err := net.SplitHostPort(m.metricsAddress)
		if err == nil {
			_, err = strconv.ParseUint(port, 10, 16)
		}
		if err != nil {
			problem = fmt.Errorf("--metrics-bind-address: %q is not valid: use host:port or :port", m.metricsAddress)
		}
	}
	return errors.Join(m.Options.Validate(), problem, m.loadConfig())
}

func (m *Mirror) loadConfig() error {
	if m.configFile == "" {
		return m.plain.load(nil)
	}
	configuration, err := config.Load(m.configFile)
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	m.Rules = configuration.Rules
	return m.plain.load(configuration.Clusters)
}

// ServeMetrics serves --metrics-bind-address, if that is set, until stop is called.
func (m *Mirror) ServeMetrics(ctx context.Context) (stop func(), err error) {
	if m.metricsAddress == "" {
		return func() {}, nil
	}
	if stop, err = m.monitor.serve(ctx, m.metricsAddress); err != nil {
		return nil, fmt.Errorf("--metrics-bind-address: %w", err)
	}
	return stop, nil
}

// LoadKCP is [kubeconfig.LoadKCP] or, with --api-export, [kubeconfig.LoadProvider].
func (m *Mirror) LoadKCP(ctx context.Context, path, context string) (*rest.Config, error) {
	if len(m.APIExports) > 0 {
		return kubeconfig.LoadProvider(path, context)
	}
	return kubeconfig.LoadKCP(ctx, path, context)
}

// New is [syncer.New] with these options, and with metrics.
func (m *Mirror) New(config syncer.Config) (*syncer.Syncer, error) {
	config.Options, config.Metrics = m.Options, m.monitor.registry
	config.Sources = append(config.Sources, clusters.New(clusters.Config{Clusters: m.plain.all, Resources: m.Resources, ExcludeResources: m.ExcludeResources}))
	s, err := syncer.New(config)
	m.monitor.syncer.Store(s)
	return s, err
}

// Run is [syncer.Syncer.Run], with the work that the flags add.
func (m *Mirror) Run(ctx context.Context, s *syncer.Syncer, store *sqlstore.Store) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.Run(ctx) })
	if m.indexFields {
		group.Go(func() error {
			indexFields(ctx, store)
			return nil
		})
	}
	return group.Wait()
}

// indexFields runs beside the syncer, since the index of a large mirror takes minutes to build.
func indexFields(ctx context.Context, store *sqlstore.Store) {
	for {
		err := store.IndexFields(ctx)
		if ctx.Err() != nil {
			return
		} else if err == nil {
			klog.FromContext(ctx).Info("The index of fields is ready")
			return
		}
		klog.FromContext(ctx).Error(err, "Failed to build the index of fields; retrying")
		if !sleep.For(ctx, indexRetryInterval) {
			return
		}
	}
}
