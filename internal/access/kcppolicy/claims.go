package kcppolicy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/authn"
	"github.com/kcpedia/kcpedia/internal/access/review"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/reference"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// policyPrefix comes before the names of users and groups in a maximal permission policy.
const policyPrefix = "apis.kcp.io:binding:"

var (
	coreEvents    = schema.GroupResource{Resource: "events"}
	groupedEvents = schema.GroupResource{Group: "events.k8s.io", Resource: "events"}
	// claimableAPIs are the only resources of their group that the virtual workspace serves for a claim.
	claimableAPIs = []schema.GroupResource{kcp.APIBindings, kcp.APIExports, reference.Schemas}
)

// claim is one of an export's permission claims.
type claim struct {
	kcp.PermissionClaim
	// labelled selects the objects that kcp has marked as claimed.
	labelled labels.Requirements
	// hasVerbs says that kcp is new enough to hold a claim to its verbs.
	hasVerbs bool
}

// hasVerbs reports whether an APIExport or an APIBinding is in a version whose claims have verbs.
func hasVerbs(object *storage.Object) bool { return object.Resource.Version != "v1alpha1" }

// readClaims reads an APIExport, whose own resources win over those that it claims.
func readClaims(object *storage.Object, own []schema.GroupResource) map[schema.GroupResource]claim {
	claims := map[schema.GroupResource]claim{}
	for _, read := range kcp.ExportedClaims(object.Body, object.Resource.Version) {
		values := []string{read.LabelValue}
		if read.Resource == kcp.APIBindings {
			values = append(values, kcp.OwnBindingLabelValue)
		}
		labelled, err := labels.NewRequirement(kcp.ClaimLabel(object.Cluster, object.Name), selection.In, values)
		if err != nil || slices.Contains(own, read.Resource) || read.Resource.Group == kcp.APIBindings.Group && !slices.Contains(claimableAPIs, read.Resource) {
			continue
		}
		c := claim{PermissionClaim: read, labelled: labels.Requirements{*labelled}, hasVerbs: hasVerbs(object)}
		claims[read.Resource] = c
		if c.hasVerbs && read.Resource == coreEvents {
			claims[groupedEvents] = c
		}
	}
	return claims
}

// allows reports whether the claim and a consumer's consent have a verb in common. As in
// kcp, a * counts only if both have it.
func (c *claim) allows(verb string, accepted kcp.PermissionClaim) bool {
	return accepted.Resource == c.Resource && accepted.Identity == c.Identity && slices.ContainsFunc([]string{verb, "*"}, func(verb string) bool {
		return slices.Contains(c.Verbs, verb) && slices.Contains(accepted.Verbs, verb)
	})
}

// claimed selects the objects of a resource that an offer's claim gives. The error says
// why it gives none.
func (v *providerView) claimed(ctx context.Context, o *offer, read access.Read, resource schema.GroupResource) (storage.Alternative, error) {
	c := o.claims[resource]
	objects := storage.Alternative{Labels: slices.Concat(c.labelled, o.selector())}
	if c.Identity != "" {
		if err := v.requirePolicies(ctx, &c, read); err != nil {
			return objects, err
		}
		// kcp labels whatever has the resource's name. A provider's mirror has only what was claimed.
		if len(v.mirrored) == 0 {
			objects.Exports = []storage.ExportTerm{{BoundOnly: true, Identity: c.Identity}}
		}
	}
	// kcp looks at the verbs of a request for one workspace, as every get is, and not at those of a wildcard.
	if !c.hasVerbs || resource == kcp.APIBindings || !v.scope.Single() && read.Verb != "get" {
		return objects, nil
	}
	objects.Clusters = v.policy.bindings.accepting(o.ExportRef, v.scope, func(accepted kcp.PermissionClaim) bool { return c.allows(read.Verb, accepted) })
	if len(objects.Clusters) == 0 {
		return objects, access.Forbidden("%s is forbidden: the verb %s must be in the permission claim of the export %s, and accepted in the workspace's APIBinding",
			resource, read.Verb, o.Name)
	}
	return objects, nil
}

// uncheckedClaim is the reason why a provider's mirror keeps a claimed resource for fleet readers.
type uncheckedClaim struct{ resource schema.GroupResource }

func (u uncheckedClaim) Error() string {
	return fmt.Sprintf("%s is claimed from another export, and this mirror cannot ask kcp whether that export lets you read it: only its fleet readers may", u.resource)
}

// requirePolicies asks the maximal permission policy of every export that has a claim's
// identity. kcp cannot tell which of them an object is from, so all must agree.
func (v *providerView) requirePolicies(ctx context.Context, c *claim, read access.Read) error {
	p, exporters := v.policy, v.policy.exports.withIdentity(c.Identity)
	served := slices.ContainsFunc(exporters, func(e *export) bool { return slices.Contains(e.resources, c.Resource) })
	if len(v.mirrored) > 0 {
		if v.who != nil && (!served || slices.ContainsFunc(exporters, func(e *export) bool { return e.hasPolicy }) || v.mirrorsNamesake(c)) {
			return uncheckedClaim{c.Resource}
		}
		return nil
	}
	if !served {
		return access.Forbidden("%s is forbidden: no export has it under the identity that is claimed", c.Resource)
	}
	for _, e := range exporters {
		if !e.hasPolicy || v.who == nil {
			continue
		}
		workspace, _ := p.directory.Workspace(e.Workspace)
		who := asPolicySubject(v.who.Info, c.hasVerbs)
		switch review.AskOne(ctx, who, review.Review{
			Place: review.Place{Cluster: e.Workspace, Shard: p.shards.Get(workspace.Shard)}, Deep: true,
			Attributes: authorizationv1.ResourceAttributes{
				Verb: read.Verb, Group: c.Resource.Group, Resource: c.Resource.Resource, Subresource: read.Subresource, Namespace: read.Namespace, Name: read.Name,
			},
		}) {
		case review.Unanswered:
			return errNoAnswer
		case review.Refused:
			return access.Forbidden("%s is forbidden: the maximal permission policy of the export that it is claimed from does not let %q %s it",
				c.Resource, who.GetName(), read.Verb)
		case review.Allowed:
		}
	}
	return nil
}

// mirrorsNamesake reports whether a provider's mirror may hold objects of a claimed
// resource's name that have another identity.
func (v *providerView) mirrorsNamesake(c *claim) bool {
	return slices.ContainsFunc(v.mirrored, func(mirrored kcp.MirroredExport) bool {
		e := v.policy.exports.get(mirrored.Cluster, mirrored.Name)
		if e == nil {
			return false
		}
		other, claims := e.claims[c.Resource]
		return claims && other.Identity != c.Identity || slices.Contains(e.resources, c.Resource) && e.identity != c.Identity
	})
}

// asPolicySubject returns a caller as a maximal permission policy names them. With
// global, a service account's name holds its workspace, as in the newer kcp.
func asPolicySubject(caller user.Info, global bool) *review.User {
	subject := &user.DefaultInfo{Name: policyPrefix + caller.GetName(), UID: caller.GetUID(), Extra: maps.Clone(caller.GetExtra())}
	for _, group := range caller.GetGroups() {
		subject.Groups = append(subject.Groups, policyPrefix+group)
	}
	// A warrant would lend its rights without the prefix.
	delete(subject.Extra, authn.WarrantExtra)
	if home, ok := authn.HomeOf(caller.GetExtra()); ok && global && authn.IsServiceAccount(caller.GetName()) {
		subject.Name = policyPrefix + "system:kcp:serviceaccount:" + home + ":" + strings.TrimPrefix(caller.GetName(), "system:serviceaccount:")
		delete(subject.Extra, authn.HomeExtra)
		delete(subject.Extra, authn.ScopesExtra)
	}
	return review.NewUser(subject)
}
