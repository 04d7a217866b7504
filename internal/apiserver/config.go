package apiserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"

	genericapiserver "k8s.io/apiserver/pkg/server"
	"k8s.io/apiserver/pkg/util/compatibility"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/authn"
	"github.com/kcpedia/kcpedia/internal/access/hostpolicy"
	"github.com/kcpedia/kcpedia/internal/access/kcppolicy"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/internal/web"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Config is all that a server needs.
type Config struct {
	Generic   *genericapiserver.Config
	Reader    storage.Reader
	Feed      *feed.Feed
	Directory *directory.Directory
	Origin    *access.Origin
	Policy    access.Policy
	// Workers start with the server, and their context ends when it has stopped.
	Workers []func(context.Context)
	// Hosted says that the callers are a host cluster's users, and that the host
	// publishes the bare mount's discovery and OpenAPI as its own.
	Hosted bool
	// Explorer says how the web page's users sign in.
	Explorer web.Options
	// PrepareFleetMetrics has the objects counted at the start, and not at the first scrape.
	PrepareFleetMetrics bool
	Limits
}

// Config opens the server's port and prepares all else that valid options name.
// With AccessKCP, root reaches kcp's root shard; if it is nil, it comes from
// KCPKubeconfig. Neither kcp nor the database need be up.
func (o *Options) Config(reader storage.Reader, root *rest.Config) (_ *Config, err error) {
	generic := genericapiserver.NewConfig(statusCodecs)
	generic.EffectiveVersion = compatibility.DefaultBuildEffectiveVersion()
	generic.MaxRequestsInFlight = o.MaxRequestsInFlight
	generic.RequestTimeout = o.RequestTimeout
	generic.ShutdownDelayDuration = o.ShutdownDelay
	generic.EnableProfiling = o.Profiling
	generic.CorsAllowedOriginList = o.CORSAllowedOrigins
	generic.EnableDiscovery, generic.EnableIndex = false, false
	// The server never calls itself, so it has no privileged token for that.
	generic.LoopbackClientConfig = &rest.Config{}

	if err := o.SecureServing.MaybeDefaultWithSelfSignedCerts("localhost", nil, []net.IP{net.IPv4(127, 0, 0, 1)}); err != nil {
		return nil, fmt.Errorf("make a serving certificate: %w", err)
	}
	defer func() {
		if err != nil && o.SecureServing.Listener != nil {
			_ = o.SecureServing.Listener.Close()
		}
	}()
	if err := o.SecureServing.ApplyTo(&generic.SecureServing); err != nil {
		return nil, fmt.Errorf("serve HTTPS: %w", err)
	}
	generic.SecureServing.Listener = &handshakeListener{Listener: newListener(generic.SecureServing.Listener)}
	generic.ExternalAddress = generic.SecureServing.Listener.Addr().String()
	if err := o.Audit.ApplyTo(generic); err != nil {
		return nil, fmt.Errorf("set up auditing: %w", err)
	}

	config := &Config{
		Generic:   generic,
		Reader:    reader,
		Feed:      feed.New(reader, feed.Options{}),
		Directory: directory.New(reader),
		Hosted:    o.Access == AccessHost,
		Explorer:  o.Explorer,
		Limits:    o.Limits,

		PrepareFleetMetrics: o.PrepareFleetMetrics,
	}
	config.Origin = access.NewOrigin(reader, config.Directory)
	config.Workers = append(config.Workers, config.Origin.Run)
	if config.Hosted {
		return config, o.trustHost(config)
	} else if o.WithoutKCP {
		return config, o.trustFleetReaders(config)
	}
	return config, o.trustKCP(config, root)
}

func (o *Options) trustHost(config *Config) error {
	for _, file := range []*string{&o.Authentication.RemoteKubeConfigFile, &o.Authorization.RemoteKubeConfigFile} {
		*file = cmp.Or(*file, o.Kubeconfig)
		if *file == "" && os.Getenv("KUBERNETES_SERVICE_HOST") == "" {
			return errors.New("--access=host needs --kubeconfig when the apiserver is not in a pod")
		}
	}
	generic := config.Generic
	if err := o.Authentication.ApplyTo(&generic.Authentication, generic.SecureServing, nil); err != nil {
		return fmt.Errorf("delegate authentication to the host cluster: %w", err)
	}
	if err := o.Authorization.ApplyTo(&generic.Authorization); err != nil {
		return fmt.Errorf("delegate authorization to the host cluster: %w", err)
	}
	config.Policy = hostpolicy.New(generic.Authorization.Authorizer, config.Origin)
	return nil
}

func (o *Options) trustKCP(config *Config, root *rest.Config) (err error) {
	checked := root != nil
	if !checked {
		if root, err = kubeconfig.LoadKCPOffline(o.KCPKubeconfig, o.KCPContext); err != nil {
			return fmt.Errorf("--kcp-kubeconfig: %w", err)
		}
	}
	policy, err := kcppolicy.New(kcppolicy.Config{
		Options: o.KCP, Root: root, Reader: config.Reader, Feed: config.Feed, Directory: config.Directory, Origin: config.Origin,
	})
	if err != nil {
		return err
	}
	config.Policy = policy
	config.Workers = append(config.Workers, policy.Run, func(ctx context.Context) {
		// Fleet readers with certificates need no kcp, so this does not stop the server.
		if exports := config.Origin.Await(ctx); len(exports) > 0 {
			policy.CheckProviderRights(ctx, exports)
		} else if !checked {
			if err := kubeconfig.CheckKCP(ctx, root); err != nil && ctx.Err() == nil {
				klog.FromContext(ctx).Error(err, "Tenants and bearer tokens cannot be served with this --kcp-kubeconfig and --kcp-context")
			}
		}
	})
	identities, err := authn.New(authn.Config{
		Options: o.KCPAuthentication, Delegating: o.Authentication, KCP: policy, Root: root,
		Scope: func(r *http.Request) string { return requestOf(r).mount.scope },
	})
	if err != nil {
		return err
	}
	config.Workers = append(config.Workers, identities.Run)
	return identities.ApplyTo(&config.Generic.Authentication, config.Generic.SecureServing)
}
