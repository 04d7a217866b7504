package access

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	rbachelpers "k8s.io/kubernetes/pkg/apis/rbac/v1"

	"github.com/kcpedia/kcpedia/internal/directory"
)

// candidate is a workspace and the rules that may be the caller's in it. It only
// says what is worth asking kcp, and errs towards too much.
type candidate struct {
	workspace directory.Workspace
	// shard is nil if root does not list it.
	shard *shard
	rules []boundRules
	// enters says that kcp may let the caller in.
	enters bool
	// revision is that of the newest of the caller's bindings.
	revision int64
}

// boundRules hold in one namespace, or with none in the whole workspace.
type boundRules struct {
	namespace string
	rules     []rbacv1.PolicyRule
}

var anything = []rbacv1.PolicyRule{{
	Verbs: []string{"*"}, APIGroups: []string{"*"}, Resources: []string{"*"}, NonResourceURLs: []string{"*"},
}}

// shardRules is what one shard's own policy gives a caller in all its workspaces.
type shardRules struct {
	shard     *shard
	bootstrap *rbacIndex
	rules     []boundRules
	enters    bool
}

func rulesOnShard(who *identity, s *shard) shardRules {
	on := shardRules{shard: s}
	if s != nil {
		on.bootstrap = s.monitor.bootstrap.index.Load()
	}
	if who.privileged {
		on.rules = []boundRules{{rules: anything}}
	} else if on.bootstrap != nil {
		for _, binding := range on.bootstrap.bindingsOf(who, bootstrapCluster) {
			rules, _ := on.bootstrap.rules(binding.role)
			on.rules = append(on.rules, boundRules{namespace: binding.namespace, rules: rules})
		}
	}
	on.enters = grantsEntry(on.rules)
	return on
}

func grantsEntry(held []boundRules) bool {
	return slices.ContainsFunc(held, func(bound boundRules) bool {
		for i := range bound.rules {
			if rule := &bound.rules[i]; bound.namespace == "" && rbachelpers.VerbMatches(rule, "access") && rbachelpers.NonResourceURLMatches(rule, "/") {
				return true
			}
		}
		return false
	})
}

// candidateIn returns one workspace's candidate, whether or not it enters.
func (k *KCP) candidateIn(who *identity, workspace directory.Workspace) candidate {
	return k.candidateOn(who, workspace, rulesOnShard(who, k.shards.get(workspace.Shard)))
}

func (k *KCP) candidateOn(who *identity, workspace directory.Workspace, on shardRules) candidate {
	var local []boundRules
	var revision int64
	for _, binding := range k.rbac.bindingsOf(who, workspace.Cluster) {
		revision = max(revision, binding.revision)
		rules, found := k.rbac.rules(binding.role)
		if on.bootstrap != nil {
			shared, _ := on.bootstrap.rules(objectName{cluster: bootstrapCluster, namespace: binding.role.namespace, name: binding.role.name})
			local = append(local, boundRules{namespace: binding.namespace, rules: shared})
		} else if !found {
			rules = anything
		}
		if len(rules) > 0 {
			local = append(local, boundRules{namespace: binding.namespace, rules: rules})
		}
	}
	return candidate{
		workspace: workspace,
		shard:     on.shard,
		enters:    on.enters || slices.Contains(who.homes, workspace.Cluster) || grantsEntry(local),
		rules:     append(local, on.rules...),
		revision:  revision,
	}
}

// candidates returns the workspaces of a scope that a caller may be let into, in
// the order of their clusters. With only, it considers just those.
func (k *KCP) candidates(who *identity, scope directory.Resolved, only []string) []candidate {
	shards := map[string]shardRules{}
	everywhere := who.privileged
	for name, s := range k.shards.all() {
		shards[name] = rulesOnShard(who, s)
		everywhere = everywhere || shards[name].enters
	}

	var clusters []string
	switch {
	case only != nil:
		clusters = slices.Clone(only)
	case everywhere:
		for _, workspace := range k.directory.Workspaces(scope) {
			clusters = append(clusters, workspace.Cluster)
		}
	default:
		clusters = append(k.rbac.clustersOf(who), who.homes...)
	}
	slices.Sort(clusters)

	found := make([]candidate, 0, len(clusters))
	for _, cluster := range slices.Compact(clusters) {
		workspace, ok := k.directory.Workspace(cluster)
		if !ok || !scope.Contains(workspace) {
			continue
		}
		on, ok := shards[workspace.Shard]
		if !ok {
			on = rulesOnShard(who, nil)
		}
		if c := k.candidateOn(who, workspace, on); c.enters {
			found = append(found, c)
		}
	}
	return found
}

// extent is a namespace and a name, either of which may be empty for all.
type extent struct {
	namespace, name string
}

// propose reports whether the rules may allow a verb on the whole of an extent,
// and returns in order the smaller parts of it that they may allow.
func (c *candidate) propose(verb string, resource schema.GroupResource, namespaced bool, wanted extent) (whole bool, parts []extent) {
	add := func(part extent) {
		if part == wanted {
			whole = true
		} else {
			parts = append(parts, part)
		}
	}
	for _, bound := range c.rules {
		namespace := cmp.Or(wanted.namespace, bound.namespace)
		if bound.namespace != "" && (bound.namespace != namespace || !namespaced) {
			continue
		}
		for i := range bound.rules {
			rule := &bound.rules[i]
			if !rbachelpers.VerbMatches(rule, verb) || !rbachelpers.APIGroupMatches(rule, resource.Group) ||
				!rbachelpers.ResourceMatches(rule, resource.Resource, "") {
				continue
			}
			if rbachelpers.ResourceNameMatches(rule, wanted.name) {
				add(extent{namespace: namespace, name: wanted.name})
			} else if wanted.name == "" {
				for _, name := range rule.ResourceNames {
					add(extent{namespace: namespace, name: name})
				}
			}
		}
	}
	slices.SortFunc(parts, func(a, b extent) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
	})
	return whole, slices.Compact(parts)
}
