package source

import (
	"context"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcpclient"
)

const reloadInterval = 3 * time.Second

// Reloading returns credentials that start as config. When a server refuses them,
// reload, unless it is nil, is asked for others.
func Reloading(config *rest.Config, reload func(context.Context) (*rest.Config, error)) kcpclient.Credentials {
	return (&credentials{config: config, reload: reload}).get
}

type credentials struct {
	reload func(context.Context) (*rest.Config, error)

	mu       sync.Mutex
	config   *rest.Config
	reloaded time.Time
}

func (c *credentials) get(ctx context.Context, rejected bool) *rest.Config {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !rejected || c.reload == nil || time.Since(c.reloaded) < reloadInterval {
		return c.config
	}
	ctx, cancel := context.WithTimeout(ctx, reloadInterval)
	defer cancel()
	if config, err := c.reload(ctx); err == nil {
		c.config = config
	} else {
		klog.FromContext(ctx).V(1).Info("Failed to reload the kubeconfig", "err", err)
	}
	c.reloaded = time.Now()
	return c.config
}
