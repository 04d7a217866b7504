package kcpsource

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Stream starts a shard with its Workspaces, then its LogicalClusters, then the rest.
func (x *index) Stream(key storage.Stream, version apis.Version) source.Stream {
	resource := key.Resource.GroupResource()
	s := source.Stream{
		Collection: kcpclient.Collection{Resource: key.Resource, Identity: key.Identity},
		Planner:    planner{Planner: x.Planner(key.Resource, key.Identity), index: x, key: key},
		Prepare:    func(c *storage.Content) bool { return prepare(c, resource, version) },
	}
	switch resource {
	case kcp.Workspaces:
	case kcp.LogicalClusters:
		s.Await, s.Listed = func(ctx context.Context) { source.Await(ctx, x.pathsKnown) }, x.setClustersKnown
	default:
		s.Await = func(ctx context.Context) { source.Await(ctx, x.pathsKnown, x.clustersKnown) }
	}
	return s
}

func prepare(c *storage.Content, resource schema.GroupResource, version apis.Version) bool {
	// A tenant can define a resource of the same name, whose objects must not
	// give other workspaces their paths.
	if resource == kcp.Workspaces && version.System {
		if child := kcp.WorkspaceCluster(c.Body); !kcp.IsSystemCluster(child) {
			c.Child = child
		}
	}
	return source.PrepareKCP(c, resource)
}

// planner adds what the index knows of a shard's workspaces.
type planner struct {
	stream.Planner
	index *index
	key   storage.Stream
}

func (p planner) Plan() stream.Plan {
	plan := p.Planner.Plan()
	plan.WildcardBroken = p.index.wildcardBroken()
	return plan
}

// Replaced is false for a bound resource, whose URL holds its identity.
func (p planner) Replaced(cluster string) bool {
	if p.key.Identity != "" {
		return false
	}
	bindings, _ := p.index.bindings.Get(cluster)
	for _, b := range bindings {
		for _, bound := range b.bound {
			if bound.Value().Resource == p.key.Resource.GroupResource() {
				return true
			}
		}
	}
	return false
}

func (x *index) wildcardBroken() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return len(x.breaksWildcards) > 0
}

func (x *index) allWorkspaces(schema.GroupResource) []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Collect(maps.Keys(x.workspaces))
}
