package access

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// maxParts bounds the namespaces and names that are reviewed for one resource in
// one workspace, whose admin could otherwise make every caller's list cost any
// number of reviews.
const maxParts = 1000

var namespaces = schema.GroupResource{Resource: "namespaces"}

// target is one resource in one candidate workspace.
type target struct {
	*candidate
	resource schema.GroupResource
	// api has no Schema if the workspace is not known to serve the resource.
	api storage.API
}

func (k *KCP) target(c *candidate, resource schema.GroupResource) target {
	return newTarget(c, resource, k.directory.ClusterAPIs(c.workspace.Cluster), k.sharedSchema(resource))
}

// sharedSchema returns a resource's schema if every workspace serves it, or nil.
func (k *KCP) sharedSchema(resource schema.GroupResource) *storage.Schema {
	if shared := k.directory.APIsOf(nil).Resource(resource); shared != nil {
		return shared.Schemas[0]
	}
	return nil
}

func newTarget(c *candidate, resource schema.GroupResource, own []storage.API, shared *storage.Schema) target {
	t := target{candidate: c, resource: resource, api: storage.API{Schema: shared}}
	if i := slices.IndexFunc(own, func(api storage.API) bool { return api.Schema.Resource == resource }); i >= 0 {
		t.api = own[i]
	}
	return t
}

// extent returns what kcp would make of a request. To Kubernetes, the get of a
// namespace is a request within that namespace.
func (t target) extent(verb, namespace, name string) extent {
	if t.resource == namespaces && verb == "get" {
		namespace = name
	}
	return extent{namespace: namespace, name: name}
}

func (t target) inquiry(verb string, part extent) inquiry {
	attributes := authorizationv1.ResourceAttributes{
		Verb: verb, Group: t.resource.Group, Resource: t.resource.Resource, Namespace: part.namespace, Name: part.name,
	}
	if t.api.Schema != nil && len(t.api.Schema.Versions) > 0 {
		attributes.Version = t.api.Schema.Versions[0]
	}
	return inquiry{question: question{cluster: t.workspace.Cluster, attributes: attributes}, shard: t.shard, exporter: t.api.Export.Workspace}
}

// grantSet is what kcp allows of one read.
type grantSet struct {
	// rows holds the grants, in order, of each resource that has any.
	rows map[schema.GroupResource]storage.Allowlist
	// unanswered says that a review failed, and truncated that maxParts cut some.
	unanswered, truncated bool
	// partial says that somewhere the answer rests on proposed namespaces or names.
	partial bool
	// revision is that of the newest binding that may have a part in the grants.
	revision int64
}

// grants asks first for the whole of what a read wants in each workspace, and
// for its parts only where that is refused.
func (v *tenantView) grants(ctx context.Context, read Read) *grantSet {
	k, single := v.policy, v.scope.Single()
	var candidates []candidate
	if single {
		candidates = []candidate{k.candidateIn(v.who, v.scope.Workspace)}
	} else {
		candidates = k.candidates(v.who, v.scope, v.namedClusters(read))
	}
	shared := make([]*storage.Schema, len(read.Resources))
	for i, resource := range read.Resources {
		shared[i] = k.sharedSchema(resource)
	}

	granted := &grantSet{rows: map[schema.GroupResource]storage.Allowlist{}}
	wholes := make([]inquiry, 0, len(candidates))
	var parts []inquiry
	fallbacks := map[int][]inquiry{}
	for i := range candidates {
		own := k.directory.ClusterAPIs(candidates[i].workspace.Cluster)
		for j, resource := range read.Resources {
			t := newTarget(&candidates[i], resource, own, shared[j])
			if t.api.Schema == nil && !single {
				continue
			}
			wanted := t.extent(read.Verb, read.Namespace, read.Name)
			whole, proposed := t.propose(read.Verb, resource, wanted.namespace != "" || t.api.Schema == nil || t.api.Schema.Namespaced, wanted)
			if whole || len(proposed) > 0 {
				granted.revision = max(granted.revision, t.revision)
			}
			var smaller []inquiry
			for _, part := range proposed[:min(len(proposed), maxParts+1)] {
				smaller = append(smaller, t.inquiry(read.Verb, part))
			}
			if !whole && !single {
				parts = append(parts, granted.bounded(smaller)...)
				continue
			}
			if len(smaller) > 0 {
				fallbacks[len(wholes)] = smaller
			}
			wholes = append(wholes, t.inquiry(read.Verb, wanted))
		}
	}

	k.ask(ctx, v.who, wholes)
	for i, smaller := range fallbacks {
		if wholes[i].verdict == refused {
			parts = append(parts, granted.bounded(smaller)...)
		}
	}
	k.ask(ctx, v.who, parts)
	granted.add(wholes)
	granted.add(parts)
	if granted.partial = len(parts) > 0; granted.partial {
		for _, rows := range granted.rows {
			slices.SortFunc(rows, compareGrants)
		}
	}
	return granted
}

func compareGrants(a, b storage.Grant) int {
	return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

func (g *grantSet) bounded(parts []inquiry) []inquiry {
	g.truncated = g.truncated || len(parts) > maxParts
	return parts[:min(len(parts), maxParts)]
}

func (g *grantSet) add(inquiries []inquiry) {
	for i := range inquiries {
		in := &inquiries[i]
		g.unanswered = g.unanswered || in.verdict == unanswered
		if in.verdict != allowed {
			continue
		}
		resource := schema.GroupResource{Group: in.attributes.Group, Resource: in.attributes.Resource}
		grant := storage.Grant{Cluster: in.cluster, Namespace: in.attributes.Namespace, Name: in.attributes.Name}
		if resource == namespaces && in.attributes.Verb == "get" {
			grant.Namespace = ""
		}
		g.rows[resource] = append(g.rows[resource], grant)
	}
}

// clusters returns the clusters of all grants, in no order and with repeats.
func (g *grantSet) clusters() []string {
	var clusters []string
	for _, rows := range g.rows {
		clusters = append(clusters, clustersOf(rows)...)
	}
	return clusters
}

func clustersOf(rows storage.Allowlist) []string {
	clusters := make([]string, len(rows))
	for i, grant := range rows {
		clusters[i] = grant.Cluster
	}
	return slices.Compact(clusters)
}

func (g *grantSet) permit() *Permit {
	permit := newPermit()
	for resource, rows := range g.rows {
		permit.filters[resource] = storage.Filter{Allowed: []storage.Allowlist{rows}}
		permit.clusters[resource] = clustersOf(rows)
	}
	if g.unanswered {
		permit.Warnings = append(permit.Warnings, unansweredWarning)
	}
	if g.truncated {
		permit.Warnings = append(permit.Warnings, fmt.Sprintf(
			"results may be incomplete: only %d namespaces and names are checked for one resource in one workspace, so ask for one namespace", maxParts))
	}
	return permit
}
