package kcppolicy

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/review"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// content is what a provider's view allows of one read. Its filters name no consumer
// unless kcp's answer differs between them, so that a watch takes in new ones.
type content struct {
	offers
	filters map[schema.GroupResource]storage.Filter
	// refusals say why some or all of a resource is left out.
	refusals map[schema.GroupResource]error
	warnings []string
	// bound says of each offer whether any workspace has its resources. It is for a
	// mixed watch, which knows only the kinds that some workspace had when it began.
	bound []bool
}

// contentOf authorizes a read. It costs no work for each consumer, but for a get of claimed objects.
func (v *providerView) contentOf(ctx context.Context, read access.Read) (*content, error) {
	offered, err := v.authorize(ctx, read.Verb)
	if err != nil {
		return nil, err
	}
	c := &content{offers: offered, filters: map[schema.GroupResource]storage.Filter{}, refusals: map[schema.GroupResource]error{}}
	for _, o := range c.all {
		c.bound = append(c.bound, read.Mixed && len(v.policy.directory.Binders(o.ExportRef)) > 0)
	}
	for _, resource := range read.Resources {
		if first := &c.all[0]; first.slice != nil && resource == kcp.FilteredSlices {
			c.filters[resource] = storage.Filter{Allowed: []storage.Allowlist{v.slicesOf(first)}}
			continue
		}
		var either storage.Alternatives
		add := func(objects storage.Alternative, err error) {
			if err == nil {
				either = append(either, objects)
			} else {
				c.refuse(resource, err)
			}
		}
		for i := range c.all {
			o := &c.all[i]
			if resource == kcp.APIBindings {
				add(storage.Alternative{Exports: []storage.ExportTerm{{Name: o.Name, Workspaces: o.workspaces(), TargetOnly: true}}}, nil)
			} else if slices.Contains(o.resources, resource) {
				bound := storage.ExportTerm{Name: o.Name, Workspaces: []string{o.Workspace}, BoundOnly: true, Identity: o.identity}
				add(storage.Alternative{Exports: []storage.ExportTerm{bound}, Labels: o.selector()}, nil)
			}
			if _, claims := o.claims[resource]; claims {
				add(v.claimed(ctx, o, read, resource))
			}
			if v.showsOwn(resource) {
				add(v.own(ctx, o, read, resource))
			}
		}
		if len(either) > 0 {
			c.filters[resource] = filterOf(either)
		}
	}
	return c, nil
}

func (c *content) refuse(resource schema.GroupResource, err error) {
	if unchecked, ok := errors.AsType[uncheckedClaim](err); ok {
		c.warnings = append(c.warnings, "results are incomplete: "+unchecked.Error())
		err = access.Forbidden("%s", unchecked)
	}
	c.unanswered = c.unanswered || errors.Is(err, errNoAnswer)
	if !errors.Is(c.refusals[resource], errNoAnswer) {
		c.refusals[resource] = err
	}
}

// filterOf returns the filter that selects what any of the alternatives does.
func filterOf(either storage.Alternatives) storage.Filter {
	filter := storage.Filter{AnyOf: []storage.Alternatives{either}}
	if len(either) == 1 {
		// These terms have indexes, and keep the identity.
		filter = either[0].Filter()
		filter.Exports = either[0].Exports
	}
	if slices.ContainsFunc(either, func(a storage.Alternative) bool { return len(a.Exports)+len(a.Clusters) == 0 }) {
		// Anyone can put kcp's labels on an object of a plain cluster, and a copy keeps them.
		filter.Workspaces = append(filter.Workspaces, storage.WorkspaceTerm{Under: []string{storage.PlainRoot}, Not: true})
	}
	return filter
}

// own selects a resource's objects in an export's workspace, if kcp lets the caller read them there.
func (v *providerView) own(ctx context.Context, o *offer, read access.Read, resource schema.GroupResource) (storage.Alternative, error) {
	objects := storage.Alternative{Clusters: []string{o.Workspace}}
	read.Namespace = ""
	switch v.review(ctx, v.lookup(o.Workspace), read, resource) {
	case review.Allowed:
		return objects, nil
	case review.Unanswered:
		return objects, errNoAnswer
	case review.Refused:
	}
	return objects, access.Refusal(v.who, read.Verb, resource, read.Subresource, "", read.Name)
}

// slicesOf returns, in order, an offer's own slice, and those that its export provides
// and its selector matches.
func (v *providerView) slicesOf(o *offer) storage.Allowlist {
	rows := slices.DeleteFunc(v.policy.slices.matching(o.ExportRef, o.slice.selector), func(row storage.Grant) bool {
		api, ok := v.policy.directory.ClusterAPI(row.Cluster, kcp.FilteredSlices)
		return !ok || !o.provides(api)
	})
	rows = append(rows, storage.Grant{Cluster: o.sliceName.cluster, Name: o.sliceName.name})
	slices.SortFunc(rows, compareGrants)
	return slices.Compact(rows)
}

// since returns the revision from which the exports and slices have meant what they do now.
func (c *content) since() (revision int64) {
	for _, o := range c.all {
		if revision = max(revision, o.since); o.slice != nil {
			revision = max(revision, o.slice.since)
		}
	}
	return revision
}

// sameAs returns nil if a watch that began with other content may go on, and
// errNoAnswer if that depends on a review that kcp has left unanswered.
func (c *content) sameAs(before *content, read access.Read) error {
	same := reflect.DeepEqual(c.filters, before.filters) && slices.EqualFunc(c.all, before.all, func(now, then offer) bool {
		return now.ExportRef == then.ExportRef && now.identity == then.identity && (now.slice == nil || now.slice.sameView(then.slice)) &&
			(!read.Mixed || now.sameView(then.export))
	})
	switch {
	case same && slices.Equal(c.bound, before.bound):
		return nil
	case c.unanswered:
		return errNoAnswer
	}
	return access.ErrChanged
}
