package kcppolicy

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/kcpedia/kcpedia/internal/access/authn"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// TokenReviewer implements [authn.KCP]. Root needs no mirror.
func (p *Policy) TokenReviewer(ctx context.Context, cluster string) (authn.TokenReviewer, error) {
	if exports, _ := p.origin.Exports(ctx); len(exports) > 0 {
		return p.providersTokenReviewer(exports, cluster), nil
	}
	client := p.shards.Root
	if cluster != kcp.RootCluster {
		if err := p.ready(ctx, p.loaded); err != nil {
			return nil, err
		}
		workspace, ok := p.directory.Workspace(cluster)
		if !ok || storage.IsPlainCluster(cluster) {
			return nil, authn.ErrNoWorkspace
		}
		s := p.shards.Get(workspace.Shard)
		if s == nil || s.Unreachable() != nil {
			return nil, fmt.Errorf("the shard %q cannot be reached", workspace.Shard)
		}
		client = s.Client
	}
	return func(ctx context.Context, review *authenticationv1.TokenReview) (*authenticationv1.TokenReview, error) {
		return postTokenReview(ctx, client, cluster, review)
	}, nil
}

func postTokenReview(ctx context.Context, client *kcpclient.Client, cluster string, review *authenticationv1.TokenReview) (*authenticationv1.TokenReview, error) {
	return kcpclient.PostJSON(ctx, client, "/clusters/"+cluster+"/apis/authentication.k8s.io/v1/tokenreviews", review)
}

// ScopeCluster implements [authn.KCP].
func (p *Policy) ScopeCluster(ctx context.Context, text string) (string, error) {
	scope, err := directory.ParseScope(text)
	if err != nil || !scope.Single() {
		return "", authn.ErrNoWorkspace
	}
	if err := p.ready(ctx, p.loaded); err != nil {
		return "", err
	}
	// kcp's virtual workspaces take no identity that a workspace's own authenticator gave.
	if exports, _ := p.origin.Exports(ctx); len(exports) > 0 {
		return "", authn.ErrNoWorkspace
	}
	workspace, ok := p.directory.Lookup(scope.Name)
	if !ok || storage.IsPlainCluster(workspace.Cluster) {
		return "", authn.ErrNoWorkspace
	}
	return workspace.Cluster, nil
}
