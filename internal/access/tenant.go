package access

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// recheckTimeout is how long a watch goes on while kcp does not answer. With
// briefLife and recheckInterval it makes up the 5 s in which a change takes effect.
const recheckTimeout = 2500 * time.Millisecond

const unansweredWarning = "results may be incomplete: kcp did not say what you may see in some workspaces, so they are left out"

func noAnswer() error {
	return apierrors.NewServiceUnavailable("kcp did not say whether you may read this: try again")
}

// tenantView is the view of a caller who is not a fleet reader.
type tenantView struct {
	policy *KCP
	who    *identity
	scope  directory.Resolved
	// name is the object's name as the URL spells it.
	name string
}

func (k *KCP) enterTenant(ctx context.Context, who *identity, request Request) (View, error) {
	scope, err := k.resolve(ctx, request.Scope)
	if err != nil {
		return nil, err
	}
	view := &tenantView{policy: k, who: who, scope: scope, name: request.Name}
	switch {
	case scope.Single():
		err = view.enterWorkspace(ctx, request)
	case !scope.All():
		err = view.enterSubtree(ctx)
	}
	if err != nil {
		return nil, err
	}
	return view, nil
}

func (c *candidate) entry() inquiry {
	return inquiry{question: question{cluster: c.workspace.Cluster}, shard: c.shard}
}

// enterWorkspace admits whoever kcp lets into the workspace or, since a webhook
// may allow nothing else, lets make this very request.
func (v *tenantView) enterWorkspace(ctx context.Context, request Request) error {
	c := v.policy.candidateIn(v.who, v.scope.Workspace)
	result := v.policy.askOne(ctx, v.who, c.entry())
	if result == refused && !request.Resource.Empty() && request.Resource.Group != ownGroup {
		target := v.policy.target(&c, request.Resource)
		result = v.policy.askOne(ctx, v.who, target.inquiry(request.Verb, target.extent(request.Verb, request.Namespace, request.Name)))
	}
	switch {
	case result == allowed:
		return nil
	case result == unanswered && c.enters:
		return noAnswer()
	}
	// For a stranger, a 503 would show that the workspace exists.
	return UnknownScope(v.scope.String())
}

// enterSubtree admits whoever may be let into any one of its workspaces.
func (v *tenantView) enterSubtree(ctx context.Context) error {
	rest := v.policy.candidates(v.who, v.scope, nil)
	for size := 1; len(rest) > 0; size *= 4 {
		size = min(size, len(rest))
		if visible := v.enterable(ctx, rest[:size]); len(visible.clusters)+len(visible.Warnings) > 0 {
			return nil
		}
		rest = rest[size:]
	}
	return UnknownScope(v.scope.String())
}

func (v *tenantView) enterable(ctx context.Context, candidates []candidate) *Visible {
	inquiries := make([]inquiry, len(candidates))
	for i := range candidates {
		inquiries[i] = candidates[i].entry()
	}
	v.policy.ask(ctx, v.who, inquiries)
	visible := &Visible{}
	for i := range inquiries {
		switch inquiries[i].verdict {
		case allowed:
			visible.clusters = append(visible.clusters, inquiries[i].cluster)
		case unanswered:
			visible.Warnings = []string{unansweredWarning}
		case refused:
		}
	}
	return visible
}

func (v *tenantView) FleetReader(context.Context) bool { return false }

func (v *tenantView) Visible(ctx context.Context) (*Visible, error) {
	if v.scope.Single() {
		return &Visible{clusters: []string{v.scope.Workspace.Cluster}}, nil
	}
	if err := v.policy.ready(ctx, v.policy.loaded); err != nil {
		return nil, err
	}
	candidates := v.policy.candidates(v.who, v.scope, nil)
	visible := v.enterable(ctx, candidates)
	visible.begin = func(ctx context.Context, revision int64) error {
		return v.begin(ctx, entering, entries(visible, candidates), revision)
	}
	visible.Warnings = append(visible.Warnings, v.policy.staleRBAC(visible.clusters)...)
	return visible, nil
}

func (v *tenantView) Restrict(ctx context.Context, read Read) (*Permit, error) {
	if err := v.policy.ready(ctx, v.policy.loaded); err != nil {
		return nil, err
	}
	granted := v.grants(ctx, read)
	if v.scope.Single() {
		switch {
		case granted.unanswered:
			return nil, noAnswer()
		case len(granted.rows) == 0 && len(read.Resources) > 0 && !read.Optional:
			return nil, refusal(v.who, read.Verb, read.Resources[0], "", read.Namespace, read.Name)
		}
	}
	permit := granted.permit()
	if !v.scope.Single() || granted.partial {
		permit.Warnings = append(permit.Warnings, v.policy.staleRBAC(granted.clusters())...)
	}
	if read.Verb == "list" && !read.Optional {
		if err := v.remember(ctx, read, granted); err != nil {
			return nil, err
		}
	}
	permit.begin = func(ctx context.Context, revision int64) error {
		return v.begin(ctx, read, granted, revision)
	}
	permit.lapse = func(ctx context.Context) error {
		defer v.keepServed(read, granted)
		return poll(ctx, func() error {
			ctx, cancel := context.WithTimeout(ctx, recheckTimeout)
			defer cancel()
			if !maps.EqualFunc(v.grants(ctx, read).rows, granted.rows, slices.Equal[storage.Allowlist]) {
				return visibleSetChanged()
			}
			return nil
		})
	}
	return permit, nil
}

// namedClusters returns the one cluster that a get of <workspace>~<name> can
// look in, none if there is no such workspace, and nil for any other read.
func (v *tenantView) namedClusters(read Read) []string {
	qualifier, qualified := strings.CutSuffix(v.name, "~"+read.Name)
	if !qualified || read.Verb != "get" {
		return nil
	}
	if workspace, ok := v.policy.directory.Lookup(qualifier); ok {
		return []string{workspace.Cluster}
	}
	return []string{}
}

// staleRBAC warns that new grants may be missed on the shards of some clusters.
func (k *KCP) staleRBAC(clusters []string) []string {
	return k.directory.Warnings(directory.Coverage{Resources: rbacResources, Restricted: true, Clusters: clusters})
}
