package kcpsource

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"sync"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

var (
	rootShards   = kcpclient.Collection{Cluster: kcp.RootCluster, Resource: kcp.Shards.WithVersion("v1alpha1")}
	rootClusters = kcpclient.Collection{Cluster: kcp.RootCluster, Resource: kcp.LogicalClusters.WithVersion("v1alpha1")}
)

// root follows the Shards in the root cluster.
type root struct {
	client *kcpclient.Client
	table  *stream.Table[string]
	stream *stream.Stream

	mu sync.Mutex
	// stored is the Shards as last mirrored, for use until root has listed them.
	stored map[string]string
}

func newRoot(client *kcpclient.Client, memory *stream.Memory, changed func()) *root {
	r := &root{client: client}
	r.table = stream.NewTable(
		func(c *storage.Content) (string, bool) { return kcp.ShardURL(c.Body), true },
		func(a, b string) bool { return a == b },
		func(string) { changed() },
	)
	r.stream = stream.New(stream.Config{Shard: stream.NewShard(r.client, memory, 1, 1), Collection: rootShards, Sink: r.table})
	return r
}

// shards returns the address of each shard, and whether root has listed them all.
// The root shard is reached where the kubeconfig says, which its certificate
// is known to fit.
func (r *root) shards() (urls map[string]string, complete bool) {
	if urls, complete = r.table.Get(kcp.RootCluster); !complete {
		r.mu.Lock()
		urls = maps.Clone(r.stored)
		r.mu.Unlock()
	}
	if _, ok := urls[kcp.RootShard]; ok {
		urls[kcp.RootShard] = r.client.URL()
	}
	return urls, complete
}

func (r *root) confirmDeleted(ctx context.Context, name string) bool {
	ctx, cancel := context.WithTimeout(ctx, callTimeout/2)
	defer cancel()
	_, err := r.client.Get(ctx, rootShards.ObjectPath(name))
	return kcpclient.Status(err).Code == http.StatusNotFound
}

// awaitFirstList returns once root has listed its Shards. Until then it offers
// those that were last mirrored, so that a root shard that is down holds up no
// other. It returns an error if the address is that of another shard.
func (r *root) awaitFirstList(ctx context.Context, store storage.Reader, credentials kcpclient.Credentials) error {
	// The guard would let no answer of another shard's through.
	unguarded := kcpclient.New(r.client.URL(), credentials)
	defer unguarded.Close()
	for loaded := false; sleep.For(ctx, pollInterval); {
		if _, complete := r.table.Get(kcp.RootCluster); complete {
			break
		}
		if r.stream.Status().Error == "" {
			continue
		}
		loaded = loaded || r.loadStored(ctx, store) == nil
		if _, err := unguarded.Get(ctx, "/readyz"); err != nil {
			continue
		}
		if empty, err := unguarded.IsEmpty(ctx, rootClusters); err == nil && empty {
			return fmt.Errorf("%s is a kcp shard, but not the root shard: point the kubeconfig at the spec.baseURL of the Shard named %s", r.client.URL(), kcp.RootShard)
		}
	}
	return nil
}

func (r *root) loadStored(ctx context.Context, store storage.Reader) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	urls := map[string]string{}
	inRoot := storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: []string{kcp.RootCluster}}}}
	_, err := store.List(ctx, storage.Query{Sources: []storage.Source{{Resource: rootShards.Resource, Filter: inRoot}}}, func(o *storage.Object) error {
		urls[o.Name] = kcp.ShardURL(o.Body)
		return nil
	})
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.stored = urls
	}
	return err
}
