package kcppolicy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/rbac"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/kcp"
)

// maxFoundViews bounds the reviews that one call of [Policy.FindViews] costs.
const maxFoundViews = 1000

// FindViews implements [access.ViewFinder].
func (p *Policy) FindViews(ctx context.Context, caller user.Info, mount access.Mount) (found []access.FoundView, warnings []string, err error) {
	who, err := p.tenantOf(caller)
	if err != nil {
		return nil, nil, err
	}
	asker, err := p.newProvider(ctx, who)
	if err != nil {
		return nil, nil, err
	}
	names := asker.proposeViews(mount)
	if who != nil && len(names) > maxFoundViews {
		names, warnings = names[:maxFoundViews], []string{fmt.Sprintf("results may be incomplete: only %d exports or slices are checked", maxFoundViews)}
	}
	for _, name := range names {
		switch o, err := asker.open(ctx, "list", mount, name.cluster, name.name); {
		case err == nil:
			view := access.FoundView{Workspace: asker.lookup(name.cluster).Path, Cluster: name.cluster, Name: name.name}
			if o.slice != nil {
				view.Export = o.exportPath + ":" + o.Name
			}
			found = append(found, view)
		case errors.Is(err, errNoAnswer) && !slices.Contains(warnings, access.UnansweredWarning):
			warnings = append(warnings, access.UnansweredWarning)
		}
	}
	slices.SortFunc(found, func(a, b access.FoundView) int {
		return cmp.Or(cmp.Compare(a.Workspace, b.Workspace), cmp.Compare(a.Name, b.Name))
	})
	return found, warnings, nil
}

// proposeViews returns, in order, the exports or slices that are worth a review.
func (p *provider) proposeViews(mount access.Mount) []objectName {
	resource, names := kcp.APIExports, p.policy.exports.names
	if mount == access.MountFiltered {
		resource, names = kcp.FilteredSlices, p.policy.slices.names
	}
	worthAsking := func(name objectName) bool { return p.lookup(name.cluster).Cluster != "" }
	if p.who != nil && len(p.mirrored) == 0 {
		rules := map[string]rbac.Rules{}
		for _, c := range p.policy.candidates(p.who, directory.Resolved{}, nil) {
			rules[c.Cluster] = c.rules
		}
		worthAsking = func(name objectName) bool {
			whole, _ := rules[name.cluster].Propose(rbac.Action{Verb: "list", Resource: resource, Subresource: "content", Objects: rbac.Objects{Name: name.name}})
			return whole
		}
	}
	proposed := slices.DeleteFunc(names(), func(name objectName) bool { return !worthAsking(name) })
	slices.SortFunc(proposed, func(a, b objectName) int {
		return cmp.Or(cmp.Compare(a.cluster, b.cluster), cmp.Compare(a.name, b.name))
	})
	return slices.Compact(proposed)
}
