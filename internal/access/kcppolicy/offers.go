package kcppolicy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/review"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/kcp"
)

// offer is an export whose content a caller may read: all of it, or what a slice selects.
type offer struct {
	*export
	exportPath string
	// slice is nil unless the offer is through one.
	slice     *slice
	sliceName objectName
}

func (o *offer) selector() labels.Requirements {
	if o.slice == nil {
		return nil
	}
	return o.slice.selector
}

// workspaces are the ways in which a binding may name the export's workspace.
func (o *offer) workspaces() []string { return slices.Compact([]string{o.Workspace, o.exportPath}) }

// home is the cluster that has what the mount names.
func (o *offer) home() string {
	if o.slice != nil {
		return o.sliceName.cluster
	}
	return o.Workspace
}

// provider is a caller who asks for the content of exports.
type provider struct {
	policy *Policy
	// who is nil for a fleet reader, who needs no review.
	who *tenant
	// mirrored is empty unless the mirror is a provider's.
	mirrored []kcp.MirroredExport
}

// newProvider waits for what providers' views need.
func (p *Policy) newProvider(ctx context.Context, who *tenant) (provider, error) {
	p.wantProviders()
	if err := p.ready(ctx, p.providersLoaded); err != nil {
		return provider{}, err
	}
	mirrored, err := p.origin.Exports(ctx)
	return provider{policy: p, who: who, mirrored: mirrored}, err
}

// lookup returns the zero Workspace for one that is missing. In a provider's mirror a
// tenant can take any path, so only the workspaces of the mirrored exports count.
func (p *provider) lookup(name string) directory.Workspace {
	found, _ := p.policy.directory.Lookup(name)
	if len(p.mirrored) == 0 {
		return found
	}
	i := slices.IndexFunc(p.mirrored, func(e kcp.MirroredExport) bool { return e.Workspace == name || e.Cluster == name })
	if i < 0 {
		i = slices.IndexFunc(p.mirrored, func(e kcp.MirroredExport) bool { return e.Cluster == found.Cluster })
	}
	if i < 0 {
		return directory.Workspace{}
	}
	return directory.Workspace{Cluster: p.mirrored[i].Cluster, Path: p.mirrored[i].Workspace}
}

// openExport asks for a verb on an export as it is now.
func (p *provider) openExport(ctx context.Context, verb, workspace, name string) (offer, error) {
	if err := p.requireContent(ctx, verb, workspace, kcp.APIExports, name); err != nil {
		return offer{}, err
	}
	return p.findExport(workspace, name)
}

func (p *provider) findExport(workspace, name string) (offer, error) {
	exporter := p.lookup(workspace)
	current := p.policy.exports.get(exporter.Cluster, name)
	switch {
	case current == nil:
		return offer{}, apierrors.NewNotFound(kcp.APIExports, name)
	case len(p.mirrored) > 0 && !slices.ContainsFunc(p.mirrored, func(e kcp.MirroredExport) bool { return e.Cluster == exporter.Cluster && e.Name == name }):
		return offer{}, access.Status(http.StatusNotFound, metav1.StatusReasonNotFound, "the export %q is not mirrored: the syncer needs it in --api-export", name)
	}
	return offer{export: current, exportPath: exporter.Path}, nil
}

// openSlice asks for a verb on a slice as it is now.
func (p *provider) openSlice(ctx context.Context, verb, workspace, name string) (found offer, err error) {
	if err := p.requireContent(ctx, verb, workspace, kcp.FilteredSlices, name); err != nil {
		return offer{}, err
	}
	sliceName := objectName{cluster: p.lookup(workspace).Cluster, name: name}
	s := p.policy.slices.get(sliceName)
	switch {
	case s == nil:
		return offer{}, apierrors.NewNotFound(kcp.FilteredSlices, name)
	case s.invalid != nil:
		return offer{}, access.Status(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "slice %q cannot be served: %v", name, s.invalid)
	case p.lookup(s.export.Workspace).Cluster == sliceName.cluster:
		found, err = p.findExport(s.export.Workspace, s.export.Name)
	default:
		// Anyone can write a slice that names someone else's export.
		found, err = p.openExport(ctx, verb, s.export.Workspace, s.export.Name)
	}
	found.slice, found.sliceName = s, sliceName
	return found, err
}

// open returns the one offer that a mount names.
func (p *provider) open(ctx context.Context, verb string, mount access.Mount, workspace, name string) (offer, error) {
	if mount == access.MountFiltered {
		return p.openSlice(ctx, verb, workspace, name)
	}
	return p.openExport(ctx, verb, workspace, name)
}

// openMirrored returns those exports of a provider's mirror on which the caller has a
// verb. It fails if there is none. unanswered says that there may be more.
func (p *provider) openMirrored(ctx context.Context, verb string) (offers []offer, unanswered bool, failure error) {
	for _, mirrored := range p.mirrored {
		switch found, err := p.openExport(ctx, verb, mirrored.Workspace, mirrored.Name); {
		case err == nil:
			offers = append(offers, found)
		case errors.Is(err, errNoAnswer):
			unanswered, failure = true, err
		case failure == nil:
			failure = err
		}
	}
	if len(offers) > 0 {
		return offers, unanswered, nil
	}
	return nil, false, failure
}

// requireContent asks for a verb on an object's content. A workspace that is missing
// refuses just as a hidden one does.
func (p *provider) requireContent(ctx context.Context, verb, workspace string, resource schema.GroupResource, name string) error {
	switch p.review(ctx, p.lookup(workspace), access.Read{Verb: verb, Subresource: "content", Name: name}, resource) {
	case review.Allowed:
		return nil
	case review.Unanswered:
		return errNoAnswer
	case review.Refused:
	}
	return apierrors.NewForbidden(resource, name, fmt.Errorf(
		"the user %.300s needs the verb %s on %s/content in the API group %s, and the verb access on the URL /, both in the workspace %.300s",
		p.who.GetName(), verb, resource.Resource, resource.Group, workspace))
}

// review asks kcp about a read in one workspace, which may be zero.
func (p *provider) review(ctx context.Context, workspace directory.Workspace, read access.Read, resource schema.GroupResource) review.Decision {
	switch {
	case p.who == nil:
		return review.Allowed
	case workspace.Cluster == "":
		return review.Refused
	}
	c := candidate{Place: review.Place{Cluster: workspace.Cluster, Shard: p.policy.shards.FrontProxy}, mayEnter: true}
	if len(p.mirrored) == 0 {
		c = p.policy.candidateIn(p.who, workspace)
	}
	decision := p.policy.reviewOne(ctx, p.who, &c, read, resource)
	if decision == review.Unanswered && !c.mayEnter {
		// For a stranger, a 503 would show that the workspace exists.
		return review.Refused
	}
	return decision
}
