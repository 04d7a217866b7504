// Package client reads one kcp shard as raw JSON, holding one object at a time.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
)

const (
	// answerTimeout is just over the minute after which kcp gives up on a request.
	answerTimeout = 65 * time.Second
	dialTimeout   = 5 * time.Second
	// renewEvery spaces out the rebuilding of a transport that keeps failing.
	renewEvery = time.Second
	// streamBuffer bounds what one response buffers while its reader is held back.
	streamBuffer = 1 << 20
	maxDocument  = 16 << 20
)

// Credentials returns how to authenticate to a shard and to verify it. Its Host
// is the root shard's. refused says that the last ones did not work.
type Credentials func(ctx context.Context, refused bool) *rest.Config

// Client reads one shard. It is safe for concurrent use.
type Client struct {
	base        string
	credentials Credentials
	outages     atomic.Int64
	// boot holds one value, and is the lock on it.
	boot chan boot

	mu        sync.Mutex
	transport *http.Transport
	wrapped   http.RoundTripper
	built     time.Time
	// suspect asks for new connections, and refused for new credentials too.
	suspect, refused bool
}

// New returns a client for the shard at a base URL. It connects to nothing.
func New(base string, credentials Credentials) *Client {
	c := &Client{base: strings.TrimSuffix(base, "/"), credentials: credentials, boot: make(chan boot, 1)}
	c.boot <- boot{}
	return c
}

// Close closes the connections that are not in use.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.transport != nil {
		c.transport.CloseIdleConnections()
	}
}

// Outages counts the times that the shard could not be dialled.
func (c *Client) Outages() int64 { return c.outages.Load() }

// Get returns the document at a path.
func (c *Client) Get(ctx context.Context, path string) ([]byte, error) {
	body, err := c.open(ctx, path, nil, answerTimeout, answerTimeout)
	if err != nil {
		return nil, err
	}
	defer body.close()
	return io.ReadAll(io.LimitReader(body, maxDocument))
}

// roundTripper builds the transport anew after a failure, which reads rotated
// certificates from disk and leaves a dead connection behind.
func (c *Client) roundTripper(ctx context.Context) (http.RoundTripper, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.wrapped != nil && (!c.suspect || time.Since(c.built) < renewEvery) {
		return c.wrapped, nil
	}
	config := rest.CopyConfig(c.credentials(ctx, c.refused))
	if strings.HasPrefix(config.Host, "https://") && !strings.HasPrefix(c.base, "https://") {
		return nil, fmt.Errorf("the address %q is not an https URL, so it is not given credentials: correct the Shard's spec.baseURL", c.base)
	}
	if config.UserAgent == "" {
		config.UserAgent = "kcpedia-syncer"
	}
	tlsConfig, err := rest.TLSConfigFor(config)
	if err != nil {
		return nil, fmt.Errorf("load the certificates for kcp: %w", err)
	}
	transport := &http.Transport{
		Proxy:               config.Proxy,
		DialContext:         config.Dial,
		TLSClientConfig:     tlsConfig,
		TLSHandshakeTimeout: 2 * dialTimeout,
		IdleConnTimeout:     30 * time.Second,
		MaxIdleConnsPerHost: 32,
		DisableCompression:  true,
		ForceAttemptHTTP2:   true,
		HTTP2: &http.HTTP2Config{
			MaxReceiveBufferPerStream: streamBuffer,
			SendPingTimeout:           10 * time.Second,
			PingTimeout:               15 * time.Second,
		},
	}
	if transport.Proxy == nil {
		transport.Proxy = http.ProxyFromEnvironment
	}
	if transport.DialContext == nil {
		transport.DialContext = (&net.Dialer{Timeout: dialTimeout}).DialContext
	}
	wrapped, err := rest.HTTPWrappersForConfig(config, transport)
	if err != nil {
		return nil, fmt.Errorf("load the credentials for kcp: %w", err)
	}
	if c.transport != nil {
		c.transport.CloseIdleConnections()
	}
	c.transport, c.wrapped, c.built, c.suspect, c.refused = transport, wrapped, time.Now(), false, false
	return wrapped, nil
}

func (c *Client) distrust(refused bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.suspect, c.refused = true, c.refused || refused
}

// open returns the body of a successful GET. It waits for the headers and for
// each read no longer than the two limits. Redirects are not followed.
func (c *Client) open(ctx context.Context, path string, query url.Values, headerLimit, readLimit time.Duration) (*body, error) {
	transport, err := c.roundTripper(ctx)
	if err != nil {
		return nil, err
	}
	target := c.base + path
	if len(query) > 0 {
		target += "?" + query.Encode()
	}
	b := &body{client: c, limit: readLimit}
	b.ctx, b.cancel = context.WithCancelCause(ctx)
	request, err := http.NewRequestWithContext(b.ctx, http.MethodGet, target, nil)
	if err != nil {
		b.cancel(nil)
		return nil, err
	}
	request.Header.Set("Accept", "application/json")

	b.timer = time.AfterFunc(headerLimit, func() { b.cancel(ErrSilent) })
	response, err := transport.RoundTrip(request) //nolint:bodyclose // b.close does it
	b.timer.Stop()
	if err != nil {
		defer b.cancel(nil)
		return nil, c.unanswered(b, err)
	}
	b.reader, b.header = response.Body, response.Header
	if response.StatusCode != http.StatusOK {
		defer b.close()
		if response.StatusCode == http.StatusUnauthorized {
			c.distrust(true)
		}
		text, _ := io.ReadAll(io.LimitReader(b, 64<<10))
		return nil, newError(response.StatusCode, response.Header.Get("Retry-After"), text)
	}
	return b, nil
}

func (c *Client) unanswered(b *body, err error) error {
	var op *net.OpError
	switch {
	case b.ctx.Err() != nil:
		return b.explain(err)
	case errors.As(err, &op) && op.Op == "dial":
		c.outages.Add(1)
	default:
		// A refused certificate shows as any of several errors, by the TLS version.
		c.distrust(true)
	}
	return err
}

// body is a response that fails with ErrSilent if a read waits too long. Time
// that the reader spends elsewhere does not count.
type body struct {
	client *Client
	ctx    context.Context
	cancel context.CancelCauseFunc
	reader io.ReadCloser
	header http.Header
	timer  *time.Timer
	limit  time.Duration
}

func (b *body) Read(p []byte) (int, error) {
	b.timer.Reset(b.limit)
	n, err := b.reader.Read(p)
	b.timer.Stop()
	if err != nil && b.ctx.Err() != nil {
		err = b.explain(err)
	}
	return n, err
}

func (b *body) explain(err error) error {
	if errors.Is(context.Cause(b.ctx), ErrSilent) {
		b.client.distrust(false)
		return ErrSilent
	}
	return err
}

func (b *body) close() {
	_ = b.reader.Close()
	b.cancel(nil)
}
