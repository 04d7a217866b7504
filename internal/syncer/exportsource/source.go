// Package exportsource is the source of an API provider, who has rights in one workspace
// and none on kcp's shards. It mirrors APIExports through their virtual workspaces.
//
// Each endpoint of an export is a shard, and so is the workspace that holds the export.
package exportsource

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// pollInterval is how often an export and its slices are read. They are few and
	// small, and an answer, unlike an open watch, proves that they are current.
	pollInterval = time.Second
	callTimeout  = 10 * time.Second
)

// Ref names an APIExport, as --api-export does.
type Ref struct{ Workspace, Name string }

func (r Ref) String() string { return r.Workspace + ":" + r.Name }

// ParseRefs reads the values of --api-export, and reports every bad one.
func ParseRefs(values []string) (refs []Ref, _ error) {
	var errs []error
	for _, value := range values {
		i := strings.LastIndex(value, ":")
		ref := Ref{Workspace: value[:max(i, 0)], Name: value[i+1:]}
		if !isPath(ref.Workspace) || !isObjectName(ref.Name) {
			errs = append(errs, fmt.Errorf("--api-export: %q is not valid: use <workspace>:<name>, such as root:providers:widgets.example.io", value))
		} else if !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	return refs, errors.Join(errs...)
}

type provider struct {
	env         source.Env
	credentials kcpclient.Credentials
	// proxy reaches the front-proxy, with no guard.
	proxy *kcpclient.Client
	refs  []Ref

	// starting is held while the exports are first looked up.
	starting sync.Mutex
	// exports is nil until the database has been found to be theirs.
	exports atomic.Pointer[[]*export]
	// startError is why exports is nil.
	startError atomic.Pointer[error]
	refusal    chan error
}

// New returns the source of some exports. host is kcp's front-proxy, and the
// credentials are used there and on every endpoint.
func New(host string, credentials kcpclient.Credentials, refs []Ref) source.Factory {
	return func(env source.Env) (source.Source, error) {
		return &provider{env: env, credentials: credentials, proxy: kcpclient.New(host, credentials), refs: refs, refusal: make(chan error, 1)}, nil
	}
}

func (p *provider) loaded() []*export {
	if exports := p.exports.Load(); exports != nil {
		return *exports
	}
	return nil
}

// Verify checks the rights, finds the exports and ties the database to them, once.
func (p *provider) Verify(ctx context.Context) (err error) {
	p.starting.Lock()
	defer p.starting.Unlock()
	if p.loaded() != nil {
		return nil
	}
	defer func() { p.startError.Store(&err) }()
	ctx, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()
	if err := checkRights(ctx, p.proxy, p.refs); err != nil {
		return err
	}
	var exports []*export
	for _, ref := range p.refs {
		e, err := p.findExport(ctx, ref)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(exports, func(other *export) bool { return other.Cluster == e.Cluster && other.Name == e.Name }); i >= 0 {
			return source.Unusable(fmt.Errorf("--api-export: %s and %s are the same APIExport: name it once", exports[i], e))
		}
		exports = append(exports, e)
	}
	if err := p.bind(ctx, exports, true); err != nil {
		return err
	}
	p.exports.Store(&exports)
	return nil
}

func (p *provider) Run(ctx context.Context) error {
	defer p.proxy.Close()
	for err := p.Verify(ctx); err != nil; err = p.Verify(ctx) {
		if source.IsFinal(err) {
			return err
		}
		if !sleep.For(ctx, pollInterval) {
			return nil
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, e := range p.loaded() {
		klog.FromContext(ctx).Info("Following an APIExport", "export", e.String(), "cluster", e.Cluster)
		for _, loop := range []func(context.Context){e.poll, e.checkLeavers} {
			group.Go(func() error {
				for loop(ctx); sleep.For(ctx, pollInterval); {
					loop(ctx)
				}
				return nil
			})
		}
	}
	group.Go(func() error {
		select {
		case err := <-p.refusal:
			return err
		case <-ctx.Done():
			return nil
		}
	})
	return group.Wait()
}

func (p *provider) CheckDatabase(ctx context.Context) error {
	if exports := p.loaded(); exports != nil {
		return p.bind(ctx, exports, false)
	}
	return nil
}

func (*provider) Owns(shard string) bool { return kcp.IsExportShard(shard) }

func (p *provider) Shards() source.Shards {
	exports := p.loaded()
	shards := source.Shards{URLs: map[string]string{}, Complete: exports != nil}
	var problems []string
	if err := p.startError.Load(); exports == nil && err != nil && *err != nil && !source.IsFinal(*err) {
		problems = append(problems, (*err).Error())
	}
	for _, e := range exports {
		shards.URLs[kcp.ProviderShard(e.Cluster)] = p.proxy.URL()
		urls, read, problem := e.endpoints()
		maps.Copy(shards.URLs, urls)
		if shards.Complete = shards.Complete && read; problem != "" {
			problems = append(problems, fmt.Sprintf("the APIExport %s: %s", e, problem))
		}
	}
	shards.Problem = strings.Join(problems, "; ")
	return shards
}

// exportOf returns the export of which a shard is an endpoint, or nil.
func (p *provider) exportOf(shard string) *export {
	for _, e := range p.loaded() {
		if e.OwnsShard(shard) {
			return e
		}
	}
	return nil
}

// exportIn returns the first export in a workspace, or nil.
func (p *provider) exportIn(cluster string) *export {
	for _, e := range p.loaded() {
		if e.Cluster == cluster {
			return e
		}
	}
	return nil
}

// ConfirmGone needs no evidence for an export that is not named any more, since that took --adopt-source.
func (p *provider) ConfirmGone(_ context.Context, shard string) bool {
	e := p.exportOf(shard)
	return e == nil || e.confirmGone(shard)
}

func (p *provider) Endpoint(shard, url string) source.Endpoint {
	if e := p.exportOf(shard); e != nil {
		return source.Endpoint{
			Client:       kcpclient.NewGuarded(url, p.credentials, e.checkIdentity),
			Forwarded:    true,
			HealthStream: kcp.APIBindings.WithVersion("v1alpha1"),
			NewIndex:     func(config source.IndexConfig) source.Index { return newEndpointIndex(e, config) },
		}
	}
	e := p.exportIn(strings.TrimPrefix(shard, kcp.ProviderShard("")))
	return source.Endpoint{
		Client:       kcpclient.NewGuarded(url, p.credentials, e.checkIdentity),
		Forwarded:    true,
		HealthStream: kcp.APIExports.WithVersion("v1alpha1"),
		NewIndex:     func(config source.IndexConfig) source.Index { return newWorkspaceIndex(e, config) },
	}
}

func (p *provider) Selects(shard, cluster string, api storage.API) bool {
	switch resource := api.Schema.Resource; {
	case strings.HasPrefix(shard, kcp.ProviderShard("")), cluster == "" && (resource == kcp.APIBindings || resource == kcp.LogicalClusters):
		return true
	case cluster == "":
		return p.env.Selects(resource, selection.Claimed)
	default:
		return p.env.Selects(resource, selection.Exported)
	}
}
