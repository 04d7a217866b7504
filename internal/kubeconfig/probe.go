package kubeconfig

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
)

const (
	// LogicalClusters answer a wildcard even while a workspace is inactive.
	wildcardPath = "/clusters/*/apis/core.kcp.io/v1alpha1/logicalclusters?limit=1"
	shardsPath   = "/clusters/root/apis/core.kcp.io/v1alpha1/shards"
	probeTimeout = 15 * time.Second

	credentialsFix = "use a client certificate in the group system:masters, or the context " +
		shardBaseContext + " of a single kcp's admin.kubeconfig"
	providerFix = "An API provider can add --api-export=<workspace>:<name> instead"
)

// downError says that kcp is not serving, so that a retry may help.
type downError struct{ cause error }

func (e *downError) Error() string { return e.cause.Error() }
func (e *downError) Unwrap() error { return e.cause }

// probe checks that config reaches the root shard and may make wildcard requests there.
func probe(ctx context.Context, config *rest.Config) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	host, client := config.Host, kcpclient.New(config.Host, kcpclient.Static(config))
	defer client.Close()

	body, err := client.Get(ctx, wildcardPath)
	status := kcpclient.Status(err)
	if (err == nil || status.Code != 0) && IsKcpedia(ctx, client) {
		return IsKcpediaError(host)
	}
	switch code := status.Code; {
	case err == nil && bytes.Contains(body, []byte("LogicalClusterList")):
		return probeRoot(ctx, client)
	case err == nil:
		status.Code = http.StatusOK
	case code == 0:
		return transportError(host, err)
	case isTemporary(code):
		return &downError{fmt.Errorf("kcp answered %d %s", code, http.StatusText(code))}
	case code == http.StatusBadRequest && strings.HasPrefix(host, "http://"):
		return fmt.Errorf("%s wants TLS: start the kubeconfig's server with https://", host)
	case code == http.StatusUnauthorized:
		return fmt.Errorf("%s does not accept these credentials: %s", host, credentialsFix)
	case code == http.StatusForbidden:
		return forbiddenError(ctx, client, status.Message)
	}
	return unlessStarting(ctx, client, fmt.Errorf(
		"%s is not a kcp shard (a wildcard request got %d %s): point the kubeconfig at kcp's root shard",
		host, status.Code, http.StatusText(status.Code)))
}

func isTemporary(code int) bool {
	return code == http.StatusTooManyRequests || code >= http.StatusInternalServerError
}

// probeRoot checks that a shard is the one that lists the others.
func probeRoot(ctx context.Context, client *kcpclient.Client) error {
	_, err := client.Get(ctx, shardsPath)
	code := kcpclient.Status(err).Code
	switch {
	case err == nil:
		return nil
	case code == 0:
		return &downError{err}
	case isTemporary(code):
		return &downError{fmt.Errorf("a list of Shards got %d %s; if this lasts, the server may not be the root shard", code, http.StatusText(code))}
	}
	return unlessStarting(ctx, client, fmt.Errorf(
		"%s is not kcp's root shard (a list of Shards got %d %s): set the server to the spec.baseURL of the Shard named root",
		client.URL(), code, http.StatusText(code)))
}

// unlessStarting returns final, unless the server has not yet installed all its APIs.
func unlessStarting(ctx context.Context, client *kcpclient.Client, final error) error {
	_, err := client.Get(ctx, "/readyz")
	if code := kcpclient.Status(err).Code; err != nil && code == 0 || code >= http.StatusInternalServerError {
		return &downError{errors.New("kcp is not ready")}
	}
	return final
}

// transportError names the cause of a request that got no response.
func transportError(host string, err error) error {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the certificate of %s is not trusted (%w): check the kubeconfig's certificate-authority and server", host, untrusted.Err)
	}
	if record, ok := errors.AsType[tls.RecordHeaderError](err); ok && string(record.RecordHeader[:]) == "HTTP/" {
		return fmt.Errorf("%s does not speak TLS: point the kubeconfig at kcp's root shard", host)
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok && operation.Op == "remote error" {
		return fmt.Errorf("%s refused the TLS connection (%w): %s", host, operation.Err, credentialsFix)
	}
	if strings.Contains(err.Error(), "getting credentials") {
		// client-go does not wrap an exec plugin's error.
		return fmt.Errorf("the exec plugin failed: %w", err)
	}
	return &downError{err}
}

type shardList struct {
	Items []struct {
		Metadata struct{ Name string }
		Spec     struct{ BaseURL string }
	}
}

// forbiddenError tells a front-proxy, which refuses every wildcard, from a shard
// that refuses these credentials. message is that of the 403.
func forbiddenError(ctx context.Context, client *kcpclient.Client, message string) error {
	host, root := client.URL(), "the spec.baseURL of the Shard named root"
	if shards, err := kcpclient.GetJSON[shardList](ctx, client, shardsPath); err == nil {
		for _, shard := range shards.Items {
			base, _ := BaseURL(shard.Spec.BaseURL)
			if base == host {
				return fmt.Errorf("these credentials cannot make wildcard requests on %s: %s", host, credentialsFix)
			}
			if shard.Metadata.Name == kcp.RootShard && base != "" {
				root = "the root shard, " + base
			}
		}
	}
	// A shard names the resource that it refuses. The front-proxy, to which
	// "clusters" is a path like any other, does not.
	if strings.Contains(message, "not permitted") && !strings.Contains(message, "cannot list resource") {
		return fmt.Errorf("%s is kcp's front-proxy, which refuses wildcard requests: set the server to %s, and %s. %s", host, root, credentialsFix, providerFix)
	}
	return fmt.Errorf("these credentials cannot make wildcard requests on %s, or it is not a kcp shard: %s. %s", host, credentialsFix, providerFix)
}
