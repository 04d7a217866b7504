// Package kcpsource is the source of a whole kcp. It follows the Shards in root, and
// reads each through its wildcard.
package kcpsource

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	callTimeout  = 5 * time.Second
	pollInterval = 500 * time.Millisecond
)

type fleet struct {
	env      source.Env
	identity *identityGuard
	root     *root
}

// New returns the source of the kcp whose root shard is at host. The credentials are used on every shard.
func New(host string, credentials kcpclient.Credentials) source.Factory {
	return func(env source.Env) (source.Source, error) {
		identity := newIdentityGuard(env, host, credentials)
		return &fleet{env: env, identity: identity, root: newRoot(identity.client(kcp.RootShard, host), env.Memory, env.Changed)}, nil
	}
}

func (f *fleet) Run(ctx context.Context) error {
	defer f.root.client.Close()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return f.root.awaitFirstList(ctx, f.env.Store, f.identity.credentials) })
	group.Go(func() error { return f.identity.awaitRefusal(ctx) })
	f.root.stream.Run(ctx)
	return group.Wait()
}

func (f *fleet) Verify(ctx context.Context) error { return f.identity.checkRoot(ctx, identityTimeout) }

func (f *fleet) CheckDatabase(ctx context.Context) error { return f.identity.checkDatabase(ctx) }

func (*fleet) Owns(shard string) bool { return kcp.IsShardName(shard) }

func (f *fleet) Shards() source.Shards {
	var shards source.Shards
	shards.URLs, shards.Complete = f.root.shards()
	if message := f.root.stream.Status().Error; message != "" {
		shards.Problem = fmt.Sprintf("the Shards at %s: %s", f.root.client.URL(), message)
	}
	return shards
}

func (f *fleet) ConfirmGone(ctx context.Context, shard string) bool {
	return f.root.confirmDeleted(ctx, shard)
}

func (f *fleet) Endpoint(shard, url string) source.Endpoint {
	return source.Endpoint{
		Client:       f.identity.client(shard, url),
		HealthStream: kcp.APIBindings.WithVersion("v1alpha1"),
		// Other shards, waiting for paths, take any further stream as the sign that both are open.
		OpenFirst: []schema.GroupResource{kcp.APIBindings, kcp.Workspaces},
		NewIndex:  func(config source.IndexConfig) source.Index { return newIndex(f.env, config) },
	}
}

func (f *fleet) Selects(_, cluster string, api storage.API) bool { return selects(f.env, cluster, api) }

func selects(env source.Env, cluster string, api storage.API) bool {
	return env.Selects(api.Schema.Resource, selection.SourceOf(cluster, api))
}
