package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/collector"
	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/internal/syncer"
	"github.com/kcpedia/kcpedia/internal/version"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
)

// kcpStartTimeout is how long the start waits for a root shard that is down.
// After that the other shards can be mirrored without it.
const kcpStartTimeout = 10 * time.Second

func (o *options) run(ctx context.Context, store *sqlstore.Store) error {
	klog.FromContext(ctx).Info("Starting", "version", version.Get().Version, "database", store.String())
	collector.Pace{Bytes: 40 << 20, MinPercent: 50, MaxPercent: 100}.Start()
	stop, err := o.ServeMetrics(ctx)
	if err != nil {
		return err
	}
	defer stop()

	var config *rest.Config
	start, startCtx := errgroup.WithContext(ctx)
	start.Go(func() error { return syncer.Migrate(startCtx, store) })
	start.Go(func() (err error) {
		if !o.WithoutKCP(o.kubeconfig, o.context) {
			config, err = o.loadKCPAtStart(startCtx)
		}
		return err
	})
	if err := start.Wait(); ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}

	s, err := o.New(syncer.Config{Store: store, KCP: config, ReloadKCP: o.loadKCP})
	if err != nil {
		return err
	}
	drops, err := s.Unselected(ctx)
	if err != nil && ctx.Err() == nil {
		klog.FromContext(ctx).Error(err, "Failed to tell what the flags drop from the mirror")
	}
	for _, drop := range drops {
		klog.FromContext(ctx).Info("About to drop a resource that the flags and --config no longer select",
			"resource", drop.Resource, "objects", drop.Objects)
	}
	return o.Run(ctx, s, store)
}

func (o *options) loadKCP(ctx context.Context) (*rest.Config, error) {
	return withUserAgent(o.LoadKCP(ctx, o.kubeconfig, o.context))
}

func (o *options) loadKCPAtStart(ctx context.Context) (*rest.Config, error) {
	ctx, cancel := context.WithTimeout(ctx, kcpStartTimeout)
	defer cancel()
	config, err := o.loadKCP(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return withUserAgent(kubeconfig.LoadKCPOffline(o.kubeconfig, o.context))
	}
	return config, err
}

func withUserAgent(config *rest.Config, err error) (*rest.Config, error) {
	if err != nil {
		return nil, fmt.Errorf("--kcp-kubeconfig: %w", err)
	}
	config.UserAgent = version.UserAgent("syncer")
	return config, nil
}
