package kubeconfig

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"k8s.io/client-go/rest"
)

const (
	// LogicalClusters answer a wildcard even while a workspace is inactive.
	wildcardPath = "/clusters/*/apis/core.kcp.io/v1alpha1/logicalclusters?limit=1"
	shardsPath   = "/clusters/root/apis/core.kcp.io/v1alpha1/shards"
	probeTimeout = 15 * time.Second

	credentialsFix = "use a client certificate in the group system:masters, or the context " +
		shardBaseContext + " of a single kcp's admin.kubeconfig"
)

// downError says that kcp gave no answer, so that a retry may help.
type downError struct{ cause error }

func (e *downError) Error() string { return e.cause.Error() }
func (e *downError) Unwrap() error { return e.cause }

// probe checks that config reaches the root shard and may make wildcard requests there.
func probe(ctx context.Context, config *rest.Config) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	code, body, err := get(ctx, client, config.Host+wildcardPath)
	switch {
	case err != nil:
		return explainTransport(config.Host, err)
	case code == http.StatusOK && strings.Contains(string(body), "LogicalClusterList"):
		return probeRoot(ctx, client, config.Host)
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return &downError{fmt.Errorf("kcp answered %d %s", code, http.StatusText(code))}
	case code == http.StatusBadRequest && strings.HasPrefix(config.Host, "http://"):
		return fmt.Errorf("%s wants TLS: start the kubeconfig's server with https://", config.Host)
	case code == http.StatusUnauthorized:
		return fmt.Errorf("%s does not accept these credentials: %s", config.Host, credentialsFix)
	case code == http.StatusForbidden:
		return explainForbidden(ctx, client, config.Host, body)
	}
	return unlessStarting(ctx, client, config.Host, fmt.Errorf(
		"%s is not a kcp shard (a wildcard request got %d %s): point the kubeconfig at kcp's root shard",
		config.Host, code, http.StatusText(code)))
}

// probeRoot checks that a shard is the one that lists the others.
func probeRoot(ctx context.Context, client *http.Client, host string) error {
	code, _, err := get(ctx, client, host+shardsPath)
	switch {
	case err != nil:
		return &downError{err}
	case code == http.StatusOK:
		return nil
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return &downError{fmt.Errorf("a list of Shards got %d %s; if this lasts, the server may not be the root shard", code, http.StatusText(code))}
	}
	return unlessStarting(ctx, client, host, fmt.Errorf(
		"%s is not kcp's root shard (a list of Shards got %d %s): set the server to the spec.baseURL of the Shard named root",
		host, code, http.StatusText(code)))
}

// unlessStarting withholds a verdict on a server that has not yet installed all its APIs.
func unlessStarting(ctx context.Context, client *http.Client, host string, verdict error) error {
	if code, _, err := get(ctx, client, host+"/readyz"); err != nil || code >= http.StatusInternalServerError {
		return &downError{errors.New("kcp is not ready")}
	}
	return verdict
}

func get(ctx context.Context, client *http.Client, url string) (int, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, 4<<20))
	return response.StatusCode, body, err
}

func explainTransport(host string, err error) error {
	var untrusted *tls.CertificateVerificationError
	var operation *net.OpError
	switch {
	case errors.As(err, &untrusted):
		return fmt.Errorf("the certificate of %s is not trusted (%w): check the kubeconfig's certificate-authority and server", host, untrusted.Err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return fmt.Errorf("%s does not speak TLS: point the kubeconfig at kcp's root shard", host)
	case errors.As(err, &operation) && operation.Op == "remote error":
		return fmt.Errorf("%s refused the TLS connection (%w): %s", host, operation.Err, credentialsFix)
	case strings.Contains(err.Error(), "getting credentials"):
		// client-go does not wrap an exec plugin's error.
		return fmt.Errorf("the exec plugin failed: %w", errors.Unwrap(err))
	}
	return &downError{err}
}

// explainForbidden tells a front-proxy, which refuses every wildcard, from a
// shard that refuses these credentials.
func explainForbidden(ctx context.Context, client *http.Client, host string, refusal []byte) error {
	var shards struct {
		Items []struct {
			Metadata struct{ Name string }
			Spec     struct{ BaseURL string }
		}
	}
	if code, body, err := get(ctx, client, host+shardsPath); err == nil && code == http.StatusOK && json.Unmarshal(body, &shards) == nil {
		var root string
		for _, shard := range shards.Items {
			base, _ := BaseURL(shard.Spec.BaseURL)
			if base == host {
				return fmt.Errorf("these credentials cannot make wildcard requests on %s: %s", host, credentialsFix)
			}
			if shard.Metadata.Name == "root" {
				root = base
			}
		}
		if root != "" && refusedByProxy(refusal) {
			return fmt.Errorf("%s is kcp's front-proxy, which refuses wildcard requests: set the server to the root shard, %s, and %s", host, root, credentialsFix)
		}
	}
	if refusedByProxy(refusal) {
		return fmt.Errorf("%s is kcp's front-proxy, which refuses wildcard requests: set the server to the spec.baseURL of the Shard named root, and %s", host, credentialsFix)
	}
	return fmt.Errorf("these credentials cannot make wildcard requests on %s, or it is not a kcp shard: %s", host, credentialsFix)
}

// refusedByProxy reads a 403. A shard's names the resource that it refuses, and
// the front-proxy's, which takes "clusters" for a path like any other, does not.
func refusedByProxy(refusal []byte) bool {
	var status struct{ Message string }
	return json.Unmarshal(refusal, &status) == nil && !strings.Contains(status.Message, "cannot list resource") &&
		strings.Contains(status.Message, "not permitted")
}
