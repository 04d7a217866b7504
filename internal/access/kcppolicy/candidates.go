package kcppolicy

import (
	"slices"

	"github.com/kcpedia/kcpedia/internal/access/rbac"
	"github.com/kcpedia/kcpedia/internal/access/review"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// candidate is a workspace and the rules that may be the caller's in it. It only
// says what is worth asking kcp, and errs towards too much.
type candidate struct {
	review.Place
	rules rbac.Rules
	// mayEnter says that kcp may let the caller in.
	mayEnter bool
	// revision is that of the newest of the caller's bindings.
	revision int64
}

// entryReview asks whether the caller may enter the workspace.
func (c *candidate) entryReview() review.Review { return review.Review{Place: c.Place} }

// shardRules is what one shard's own policy gives a caller in all its workspaces.
type shardRules struct {
	shard    *review.Shard
	rules    rbac.Rules
	mayEnter bool
}

func rulesOnShard(who *tenant, shard *review.Shard) shardRules {
	rules := rbac.ShardRules(who.subjects, shard.Bootstrap())
	return shardRules{shard: shard, rules: rules, mayEnter: rules.AllowEntry()}
}

// candidateIn returns one workspace's candidate, whether or not it may enter.
func (p *Policy) candidateIn(who *tenant, workspace directory.Workspace) candidate {
	return p.candidateOn(who, workspace.Cluster, rulesOnShard(who, p.shards.Get(workspace.Shard)))
}

func (p *Policy) candidateOn(who *tenant, cluster string, on shardRules) candidate {
	local, revision := p.rbac.WorkspaceRules(who.subjects, cluster, on.shard.Bootstrap())
	return candidate{
		Place:    review.Place{Cluster: cluster, Shard: on.shard},
		mayEnter: on.mayEnter || slices.Contains(who.subjects.Homes, cluster) || local.AllowEntry(),
		rules:    append(local, on.rules...),
		revision: revision,
	}
}

// candidates returns the workspaces of a scope that a caller may be let into, in
// the order of their clusters. With only, it considers just those.
func (p *Policy) candidates(who *tenant, scope directory.Resolved, only []string) []candidate {
	shards := map[string]shardRules{}
	everywhere := who.subjects.Privileged
	for name, shard := range p.shards.All() {
		shards[name] = rulesOnShard(who, shard)
		everywhere = everywhere || shards[name].mayEnter
	}

	var clusters []string
	switch {
	case only != nil:
		clusters = slices.Clone(only)
	case everywhere:
		for _, workspace := range p.directory.Workspaces(scope) {
			clusters = append(clusters, workspace.Cluster)
		}
	default:
		clusters = append(p.rbac.ClustersOf(who.subjects), who.subjects.Homes...)
	}
	slices.Sort(clusters)

	found := make([]candidate, 0, len(clusters))
	for _, cluster := range slices.Compact(clusters) {
		workspace, ok := p.directory.Workspace(cluster)
		if !ok || storage.IsPlainCluster(cluster) || !scope.Contains(workspace) {
			continue
		}
		on, ok := shards[workspace.Shard]
		if !ok {
			on = rulesOnShard(who, nil)
		}
		if c := p.candidateOn(who, cluster, on); c.mayEnter {
			found = append(found, c)
		}
	}
	return found
}
