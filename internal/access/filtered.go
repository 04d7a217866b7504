package access

import (
	"context"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// filteredView is a provider's view through a FilteredAPIExportEndpointSlice.
type filteredView struct {
	policy *KCP
	// who is nil for a fleet reader, who needs no review.
	who   *identity
	scope directory.Resolved

	name objectName
	opened
}

// opened is a slice that the caller may use, and its export.
type opened struct {
	slice *slice
	// export's workspace is a cluster name, and exportPath is its path.
	export     storage.ExportRef
	exportPath string
}

func (k *KCP) enterFiltered(ctx context.Context, who *identity, request Request) (View, error) {
	if err := k.ready(ctx, k.loaded); err != nil {
		return nil, err
	}
	workspace, _ := k.directory.Lookup(request.SliceWorkspace)
	view := &filteredView{policy: k, who: who, name: objectName{cluster: workspace.Cluster, name: request.Slice}}
	verbs := []string{request.Verb}
	if request.Resource.Empty() {
		// A client that may only list or watch must still find what to ask for.
		verbs = []string{"list", "watch", "get"}
	}
	var err error
	for _, verb := range verbs {
		if view.opened, err = view.open(ctx, verb); !apierrors.IsForbidden(err) {
			break
		}
	}
	if err != nil {
		return nil, err
	}

	k.wantBindings()
	if err := k.ready(ctx, k.bindingsLoaded); err != nil {
		return nil, err
	}
	if view.scope, err = k.resolve(ctx, request.Scope); err != nil {
		return nil, err
	}
	if !view.scope.All() && len(view.members()) == 0 {
		return nil, UnknownScope(request.Scope)
	}
	return view, nil
}

// open authorizes a verb on the slice as it is now.
func (v *filteredView) open(ctx context.Context, verb string) (opened, error) {
	k := v.policy
	workspace, _ := k.directory.Workspace(v.name.cluster)
	if err := v.requireContent(ctx, verb, workspace, kcp.FilteredSlices, v.name.name); err != nil {
		return opened{}, err
	}
	s := k.slices.get(v.name)
	switch {
	case s == nil:
		return opened{}, apierrors.NewNotFound(kcp.FilteredSlices, v.name.name)
	case s.invalid != nil:
		return opened{}, status(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "slice %q cannot be served: %v", v.name.name, s.invalid)
	case s.export.Name == "":
		return opened{}, status(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "slice %q cannot be served: it has no spec.export.name", v.name.name)
	}
	// Anyone can write a slice that names someone else's export.
	exporter, found := k.directory.Lookup(s.export.Workspace)
	if exporter.Cluster != v.name.cluster {
		if err := v.requireContent(ctx, verb, exporter, kcp.APIExports, s.export.Name); err != nil {
			return opened{}, err
		}
	}
	if !found {
		return opened{}, apierrors.NewNotFound(kcp.APIExports, s.export.Name)
	}
	return opened{slice: s, export: storage.ExportRef{Workspace: exporter.Cluster, Name: s.export.Name}, exportPath: exporter.Path}, nil
}

// requireContent asks for a verb on an object's content. A workspace that is
// missing, and so zero, refuses just as a hidden one does.
func (v *filteredView) requireContent(ctx context.Context, verb string, workspace directory.Workspace, resource schema.GroupResource, name string) error {
	if v.who == nil {
		return nil
	}
	if workspace.Cluster != "" {
		c := v.policy.candidateIn(v.who, workspace)
		in := v.policy.target(&c, resource).inquiry(verb, extent{name: name})
		in.attributes.Subresource = "content"
		switch result := v.policy.askOne(ctx, v.who, in); {
		case result == allowed:
			return nil
		case result == unanswered && c.enters:
			return noAnswer()
		}
	}
	return refusal(v.who, verb, resource, "content", "", name)
}

// spellings are the ways in which a binding may name the export's workspace.
func (v *filteredView) spellings() []string {
	return slices.Compact([]string{v.export.Workspace, v.exportPath})
}

// members returns the clusters of the scope that have anything in the view.
func (v *filteredView) members() []string {
	clusters := v.policy.bindings.clusters(v.export.Name, v.spellings())
	return v.inScope(append(clusters, v.name.cluster))
}

// binders returns, in order, the clusters that have a resource from the export.
func (v *filteredView) binders(resource schema.GroupResource) []string {
	known := v.policy.directory
	all := known.Binders(v.export)
	if !slices.Contains(all.Resources, resource) {
		return nil
	}
	if v.scope.Single() {
		all.Clusters = []string{v.scope.Workspace.Cluster}
	}
	// A cluster that binds the export may have a resource of the same name from elsewhere.
	return slices.DeleteFunc(slices.Clone(all.Clusters), func(cluster string) bool {
		return !slices.ContainsFunc(known.ClusterAPIs(cluster), func(api storage.API) bool {
			return api.Export == v.export && api.Schema.Resource == resource
		})
	})
}

// inScope returns, in order, those of the clusters that are in the scope.
func (v *filteredView) inScope(clusters []string) []string {
	kept := make([]string, 0, len(clusters))
	for _, cluster := range clusters {
		if workspace, ok := v.policy.directory.Workspace(cluster); ok && v.scope.Contains(workspace) {
			kept = append(kept, cluster)
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}

func (v *filteredView) FleetReader(context.Context) bool { return v.who == nil }

func (v *filteredView) Visible(context.Context) (*Visible, error) {
	return &Visible{clusters: v.members(), serves: func(cluster string, api storage.API) bool {
		resource := api.Schema.Resource
		return api.Export == v.export || resource == kcp.APIBindings || resource == kcp.FilteredSlices && cluster == v.name.cluster
	}}, nil
}

func (v *filteredView) Restrict(ctx context.Context, read Read) (*Permit, error) {
	permit := newPermit()
	if err := v.check(ctx, read.Verb); apierrors.IsForbidden(err) && read.Optional {
		return permit, nil
	} else if err != nil {
		return nil, err
	}

	var slicesInView storage.Allowlist
	for _, resource := range read.Resources {
		switch resource {
		case kcp.APIBindings:
			permit.filters[resource] = storage.Filter{Exports: []storage.ExportTerm{{Name: v.export.Name, Workspaces: v.spellings(), TargetOnly: true}}}
			permit.clusters[resource] = v.members()
		case kcp.FilteredSlices:
			slicesInView = v.policy.slices.inView(v.name, v.export, v.slice.selector)
			permit.filters[resource] = storage.Filter{Allowed: []storage.Allowlist{slicesInView}}
			permit.clusters[resource] = v.inScope(clustersOf(slicesInView))
		default:
			permit.filters[resource] = storage.Filter{
				Exports: []storage.ExportTerm{{Name: v.export.Name, Workspaces: []string{v.export.Workspace}, BoundOnly: true}},
				Labels:  v.slice.selector,
			}
			permit.clusters[resource] = v.binders(resource)
		}
	}
	permit.begin = func(_ context.Context, revision int64) error {
		if revision != 0 && revision < v.slice.since {
			return visibleSetChanged()
		}
		return nil
	}
	permit.lapse = func(ctx context.Context) error {
		return poll(ctx, func() error {
			ctx, cancel := context.WithTimeout(ctx, recheckTimeout)
			defer cancel()
			if v.check(ctx, read.Verb) != nil ||
				slicesInView != nil && !slices.Equal(slicesInView, v.policy.slices.inView(v.name, v.export, v.slice.selector)) {
				return visibleSetChanged()
			}
			return nil
		})
	}
	return permit, nil
}

// check authorizes a verb, and makes sure that the slice is the one that was entered.
func (v *filteredView) check(ctx context.Context, verb string) error {
	now, err := v.open(ctx, verb)
	if err != nil {
		return err
	}
	if now.export != v.export || now.exportPath != v.exportPath || !now.slice.sameView(v.slice) {
		return visibleSetChanged()
	}
	return nil
}
