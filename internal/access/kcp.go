package access

import (
	"context"
	"errors"

	"k8s.io/apiserver/pkg/authentication/user"
	genericapiserver "k8s.io/apiserver/pkg/server"
	genericoptions "k8s.io/apiserver/pkg/server/options"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// KCPConfig is what the policy for kcp's users needs.
type KCPConfig struct {
	Options *KCPOptions
	// Root reaches the root shard, with or without /clusters/root. Its
	// credentials are used on every shard.
	Root   *rest.Config
	Reader storage.Reader
	Feed   *feed.Feed
}

// KCP is the policy that takes kcp's users and lets kcp decide what they see.
type KCP struct{}

// NewKCP returns the policy. It connects to nothing until it is used.
func NewKCP(config KCPConfig) (*KCP, error) { return &KCP{}, nil }

// Run follows the mirror until ctx ends. Only fleet readers are served without it.
func (k *KCP) Run(ctx context.Context) { <-ctx.Done() }

// ApplyAuthentication makes a server take kcp's users. It reads only the client
// certificate and request header settings of options, never a host cluster.
func (k *KCP) ApplyAuthentication(options *genericoptions.DelegatingAuthenticationOptions, authentication *genericapiserver.AuthenticationInfo, serving *genericapiserver.SecureServingInfo) error {
	return errors.New("not implemented")
}

// Enter implements [Policy].
func (k *KCP) Enter(ctx context.Context, request Request) (View, error) {
	return nil, forbidden("not implemented")
}

// AuthorizePath implements [Policy].
func (k *KCP) AuthorizePath(ctx context.Context, caller user.Info, verb, path string) error {
	return forbidden("not implemented")
}
