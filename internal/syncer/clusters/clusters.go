// Package clusters is the source of plain Kubernetes clusters. Each is a shard with
// one workspace, and both are named k8s:<name>.
package clusters

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/config"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Config describes the source.
type Config struct {
	// Clusters have passed [Check]. A stored cluster that is not among them loses its objects.
	Clusters []config.Cluster
	// Resources and ExcludeResources are the flags of those names.
	Resources, ExcludeResources []string
}

type clusterSource struct {
	source.Env
	byShard map[string]*cluster
}

// cluster is one plain cluster, for as long as the syncer runs.
type cluster struct {
	config.Cluster
	env         source.Env
	shard, url  string
	credentials kcpclient.Credentials
	selection   *selection.Plain

	mu sync.Mutex
	// unmatched holds the names in its own resources that match nothing.
	unmatched []string
	// identity is zero until the cluster has answered.
	identity identity
}

// New returns the factory of the source.
func New(given Config) source.Factory {
	return func(env source.Env) (_ source.Source, err error) {
		s, files := &clusterSource{Env: env, byShard: map[string]*cluster{}}, kubeconfigs{}
		for _, described := range given.Clusters {
			c := &cluster{Cluster: described, env: env, shard: storage.PlainCluster(described.Name)}
			resources := c.Resources
			if resources == nil {
				resources = given.Resources
			}
			if c.selection, err = selection.ParsePlain(resources, slices.Concat(given.ExcludeResources, c.ExcludeResources)); err != nil {
				return nil, err
			}
			loaded, err := files.load(described)
			if err != nil {
				return nil, err
			}
			c.url, c.credentials = loaded.Host, source.Reloading(loaded, c.reload)
			s.byShard[c.shard] = c
		}
		return s, nil
	}
}

// Run has nothing to follow, since the clusters are fixed at the start.
func (*clusterSource) Run(ctx context.Context) error {
	<-ctx.Done()
	return nil
}

// Verify refuses nothing: a cluster that has been replaced goes stale, and stops no other.
func (*clusterSource) Verify(context.Context) error { return nil }

func (*clusterSource) CheckDatabase(context.Context) error { return nil }

func (*clusterSource) Owns(shard string) bool {
	return strings.HasPrefix(shard, storage.PlainCluster(""))
}

func (s *clusterSource) Shards() source.Shards {
	urls := make(map[string]string, len(s.byShard))
	var problems []string
	for shard, c := range s.byShard {
		urls[shard] = c.url
		c.mu.Lock()
		for _, name := range c.unmatched {
			problems = append(problems, fmt.Sprintf("--config: %q matches no resource in the cluster %s so far", name, c.Name))
		}
		c.mu.Unlock()
	}
	slices.Sort(problems)
	return source.Shards{URLs: urls, Complete: true, Problem: strings.Join(problems, "; ")}
}

// ConfirmGone leaves alone a cluster that --shards gives to other syncers.
func (s *clusterSource) ConfirmGone(_ context.Context, shard string) bool { return s.Mirrors(shard) }

func (s *clusterSource) Selects(shard, _ string, api storage.API) bool {
	c := s.byShard[shard]
	return c != nil && c.selection.Selects(api.Schema.Resource, sourceOf(api.Schema))
}

func (s *clusterSource) Endpoint(shard, _ string) source.Endpoint {
	c := s.byShard[shard]
	return source.Endpoint{
		Client:       kcpclient.NewGuarded(c.url, c.credentials, c.checkIdentity),
		HealthStream: kcp.LogicalClusters.WithVersion("v1alpha1"),
		NewIndex:     func(config source.IndexConfig) source.Index { return newIndex(c, config) },
	}
}

// reload never gives the credentials for another address to this one.
func (c *cluster) reload(context.Context) (*rest.Config, error) {
	loaded, err := kubeconfigs{}.load(c.Cluster)
	if err == nil && loaded.Host != c.url {
		return nil, fmt.Errorf("cluster %s has moved to %s: restart the syncer", c.Name, loaded.Host)
	}
	return loaded, err
}
