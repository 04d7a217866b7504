package access

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// bootstrapCluster holds the RBAC that counts in every workspace of its shard.
const bootstrapCluster = "system:admin"

const (
	bootstrapRefresh = time.Minute
	bootstrapRetry   = 5 * time.Second
)

// bootstrapPolicy is a copy of one shard's own RBAC, which the mirror lacks.
type bootstrapPolicy struct {
	endpoint endpoint
	stale    chan struct{}
	// tried is closed when the first read has ended, in success or not.
	tried chan struct{}
	// index is nil until a read has succeeded.
	index atomic.Pointer[rbacIndex]
}

func newBootstrapPolicy(address endpoint) *bootstrapPolicy {
	return &bootstrapPolicy{endpoint: address, stale: make(chan struct{}, 1), tried: make(chan struct{})}
}

func (b *bootstrapPolicy) invalidate() {
	select {
	case b.stale <- struct{}{}:
	default:
	}
}

func (b *bootstrapPolicy) run(ctx context.Context) {
	for first := true; first || ctx.Err() == nil; first = false {
		next := bootstrapRefresh
		if err := b.read(ctx); err != nil {
			klog.FromContext(ctx).V(2).Info("The shard's bootstrap policy cannot be read", "err", err)
			next = bootstrapRetry
		}
		if first {
			close(b.tried)
		}
		select {
		case <-ctx.Done():
		case <-b.stale:
		case <-time.After(next):
		}
	}
}

func (b *bootstrapPolicy) read(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	index := newRBACIndex()
	for _, resource := range rbacResources {
		list, err := call[struct {
			Items []rbacObject `json:"items"`
		}](ctx, b.endpoint, "/clusters/"+bootstrapCluster+rbacPath+"/"+resource.Resource, nil)
		if err != nil {
			return err
		}
		for _, item := range list.Items {
			index.put(storage.Key{Resource: resource, Cluster: bootstrapCluster, Namespace: item.Metadata.Namespace, Name: item.Metadata.Name}, 0, item)
		}
	}
	b.index.Store(index)
	return nil
}
