package syncer

import (
	"context"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/syncer/client"
)

const reloadEvery = 3 * time.Second

// credentials holds the one kubeconfig that is used on every shard.
type credentials struct {
	reload func(context.Context) (*rest.Config, error)

	mu       sync.Mutex
	config   *rest.Config
	reloaded time.Time
}

func (c *credentials) forShard(name string) client.Credentials {
	return func(ctx context.Context, refused bool) *rest.Config {
		config := c.get(ctx, refused)
		if name != kcp.RootShard {
			// The kubeconfig's server name is that of its own address.
			config = rest.CopyConfig(config)
			config.ServerName = ""
		}
		return config
	}
}

func (c *credentials) get(ctx context.Context, refused bool) *rest.Config {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !refused || c.reload == nil || time.Since(c.reloaded) < reloadEvery {
		return c.config
	}
	ctx, cancel := context.WithTimeout(ctx, reloadEvery)
	defer cancel()
	if config, err := c.reload(ctx); err == nil {
		c.config = config
	} else {
		klog.FromContext(ctx).V(1).Info("Cannot load the kubeconfig again", "err", err)
	}
	c.reloaded = time.Now()
	return c.config
}
