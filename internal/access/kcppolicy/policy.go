// Package kcppolicy is the policy of --access=kcp: it takes kcp's users, and lets
// kcp decide what they see. Mirrored RBAC only proposes where to ask. Every row
// that a tenant gets rests on a SubjectAccessReview by the shard of its workspace.
package kcppolicy

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/authn"
	"github.com/kcpedia/kcpedia/internal/access/rbac"
	"github.com/kcpedia/kcpedia/internal/access/review"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// startupWait is how long a request waits for the indexes' first load.
const startupWait = 10 * time.Second

// HeadReader is the part of [storage.Reader] that the policy needs.
type HeadReader interface {
	Head(ctx context.Context) (storage.Head, error)
}

// Config is what the policy needs.
type Config struct {
	Options *Options
	// Root reaches the root shard, with or without /clusters/root. Its
	// credentials are used on every shard. For a provider's mirror it reaches the
	// front-proxy, with the provider's.
	Root      *rest.Config
	Reader    HeadReader
	Feed      *feed.Feed
	Directory *directory.Directory
	Origin    *access.Origin
}

// Policy implements [access.Policy].
type Policy struct {
	options   Options
	reader    HeadReader
	feed      *feed.Feed
	directory *directory.Directory
	origin    *access.Origin

	shards   *review.Shards
	rbac     *rbac.Index
	slices   *sliceIndex
	bindings *bindingIndex
	exports  *exportIndex
	// served holds a [served] for each recent read of a tenant.
	served *cache.LRUExpireCache

	// loaded is closed once tenants can be served, and providersLoaded once
	// providers' views can. Not every installation uses those, so slices, APIExports and
	// APIBindings are followed only after providersWanted is closed.
	loaded, providersLoaded, providersWanted chan struct{}
	wantProviders                            func()
}

// New returns the policy. It connects to nothing until it is used.
func New(config Config) (*Policy, error) {
	url, err := kubeconfig.BaseURL(config.Root.Host)
	if err == nil {
		_, err = rest.TLSConfigFor(config.Root)
	}
	if err != nil {
		return nil, fmt.Errorf("use the kcp kubeconfig: %w", err)
	}
	p := &Policy{
		options:         *config.Options,
		reader:          config.Reader,
		feed:            config.Feed,
		directory:       config.Directory,
		origin:          config.Origin,
		shards:          review.NewShards(url, config.Root, config.Options.MaxReviews),
		rbac:            rbac.NewIndex(),
		slices:          &sliceIndex{byName: map[objectName]*slice{}},
		bindings:        newBindingIndex(),
		exports:         newExportIndex(),
		served:          cache.NewLRUExpireCache(maxServed),
		loaded:          make(chan struct{}),
		providersLoaded: make(chan struct{}),
		providersWanted: make(chan struct{}),
	}
	p.wantProviders = sync.OnceFunc(func() { close(p.providersWanted) })
	return p, nil
}

// Run follows the mirror and the shards until ctx ends. Only fleet readers are
// served without it. Call it once.
func (p *Policy) Run(ctx context.Context) {
	var followers []*feed.Follower
	defer func() {
		for _, follower := range followers {
			<-follower.Done()
		}
		p.shards.Close()
	}()
	follow := func(handler feed.Handler, filter storage.Filter, resources ...schema.GroupVersionResource) {
		var sources []storage.Source
		for _, resource := range resources {
			sources = append(sources, storage.Source{Resource: resource, Filter: filter})
		}
		followers = append(followers, p.feed.Follow(ctx, sources, handler))
	}
	synced := func() bool {
		return !slices.ContainsFunc(followers, func(follower *feed.Follower) bool { return !await(ctx, follower.Synced()) })
	}

	mirrored := p.origin.Await(ctx)
	if ctx.Err() != nil {
		return
	}
	p.shards.StartFrontProxy()
	inRoot := storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: []string{kcp.RootCluster}}}}
	// A plain cluster's roles are about that cluster's users, and it has no exports, whatever their names.
	inKCP := storage.Filter{Workspaces: []storage.WorkspaceTerm{{Under: []string{storage.PlainRoot}, Not: true}}}
	// Any Shards and roles in a provider's mirror are claimed objects, and decide nothing.
	if len(mirrored) == 0 {
		follow(p.shards, inRoot, kcp.Shards.WithVersion("v1alpha1"))
		follow(p.rbac, inKCP, rbac.Resources...)
	}
	if !synced() {
		return
	}
	for _, shard := range p.shards.All() {
		if !await(ctx, shard.BootstrapTried()) {
			return
		}
	}
	close(p.loaded)

	if !await(ctx, p.providersWanted) {
		return
	}
	follow(p.slices, inKCP, kcp.FilteredSlices.WithVersion("v1alpha1"))
	follow(p.bindings, inKCP, kcp.APIBindings.WithVersion(exportVersions[0]), kcp.APIBindings.WithVersion(exportVersions[1]))
	follow(p.exports, inKCP, kcp.APIExports.WithVersion(exportVersions[0]), kcp.APIExports.WithVersion(exportVersions[1]))
	if synced() {
		close(p.providersLoaded)
	}
}

// await reports whether a channel was closed before ctx ended.
func await(ctx context.Context, closed <-chan struct{}) bool {
	select {
	case <-closed:
		return true
	case <-ctx.Done():
		return false
	}
}

// ready waits a short time for an index's first load.
func (p *Policy) ready(ctx context.Context, loaded <-chan struct{}) error {
	if err := p.directory.Ready(); err != nil {
		return access.MirrorUnavailable(ctx, err)
	}
	select {
	case <-loaded:
		return nil
	default:
	}
	ctx, cancel := context.WithTimeout(ctx, startupWait)
	defer cancel()
	if !await(ctx, loaded) {
		return apierrors.NewServiceUnavailable("kcp's access rules are still being read: try again")
	}
	return nil
}

// Enter implements [access.Policy].
func (p *Policy) Enter(ctx context.Context, request access.Request) (access.View, error) {
	who, err := p.tenantOf(request.User)
	switch {
	case err != nil:
		return nil, err
	case request.Mount.NamesView():
		return p.enterProvider(ctx, who, request)
	case who == nil:
		return fleetView{}, nil
	}
	// While there is no mirror a tenant may still ask for the version, or who they are.
	switch mirrored, err := p.origin.Exports(ctx); {
	case len(mirrored) > 0:
		return p.enterProvider(ctx, who, request)
	case err != nil && p.directory.Ready() == nil:
		return nil, err
	}
	return p.enterTenant(ctx, who, request)
}

// tenantOf returns nil for a fleet reader.
func (p *Policy) tenantOf(caller user.Info) (*tenant, error) {
	if err := access.RequireAuthenticated(caller); err != nil || p.isFleetReader(caller) {
		return nil, err
	}
	return newTenant(caller)
}

// AuthorizePath implements [access.Policy]. It admits only fleet readers.
func (p *Policy) AuthorizePath(_ context.Context, caller user.Info, verb, path string) error {
	if err := access.RequireAuthenticated(caller); err != nil {
		return err
	}
	if !p.isFleetReader(caller) {
		return access.Forbidden("User %q cannot %s path %q: it is for fleet readers", caller.GetName(), verb, path)
	}
	return nil
}

func (p *Policy) isFleetReader(caller user.Info) bool {
	if authn.IsLocalReader(caller) {
		return true
	}
	return !authn.IsConfined(caller.GetName(), caller.GetExtra()) &&
		slices.ContainsFunc(caller.GetGroups(), func(group string) bool { return slices.Contains(p.options.FleetReaderGroups, group) })
}

// resolve finds the workspace of a scope.
func (p *Policy) resolve(ctx context.Context, text string) (directory.Resolved, error) {
	scope, err := directory.ParseScope(text)
	if err != nil {
		return directory.Resolved{}, apierrors.NewBadRequest(err.Error())
	}
	if scope.All() {
		return directory.Resolved{}, nil
	}
	// Before the look-up, so that a missing workspace fails as a hidden one does.
	if err := p.ready(ctx, p.loaded); err != nil {
		return directory.Resolved{}, err
	}
	// Memory alone answers: a read of the database for only the missing ones
	// would fail, and take time, in ways that tell them from the hidden ones.
	workspace, ok := p.directory.Lookup(scope.Name)
	if !ok || storage.IsPlainCluster(workspace.Cluster) {
		return directory.Resolved{}, access.UnknownScope(text)
	}
	return directory.Resolved{Scope: scope, Workspace: workspace}, nil
}

type fleetView struct{}

func (fleetView) FleetReader() bool { return true }

func (fleetView) Visible(context.Context) (*access.Visible, error) {
	return &access.Visible{All: true}, nil
}

func (fleetView) Restrict(context.Context, access.Read) (*access.Permit, error) {
	return &access.Permit{All: true}, nil
}
