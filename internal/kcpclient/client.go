// Package kcpclient is the HTTP client for one kcp shard. It reads lists and
// watches as raw JSON, one object at a time. It follows no redirect, which would
// carry the credentials to an address that no Shard names, and it neither
// retries nor limits its rate.
package kcpclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
)

const (
	// requestTimeout is just over the minute after which kcp gives up on a request.
	requestTimeout = 65 * time.Second
	dialTimeout    = 5 * time.Second
	// rebuildInterval is the least time between two rebuilds of a failing transport.
	rebuildInterval = time.Second
	// streamBuffer bounds what one response buffers while its reader is held back.
	streamBuffer = 1 << 20
	// maxObjectBytes bounds a document, an item of a list and an event of a watch.
	maxObjectBytes = 16 << 20
)

// Credentials returns how to authenticate to a shard and how to verify it. The
// Host is the root shard's. rejected says that the last credentials did not work.
type Credentials func(ctx context.Context, rejected bool) *rest.Config

// Static returns credentials that never change. The files that they name are
// still read again after a failure.
func Static(config *rest.Config) Credentials {
	return func(context.Context, bool) *rest.Config { return config }
}

// Client talks to one shard. It is safe for concurrent use.
type Client struct {
	base         string
	credentials  Credentials
	dialFailures atomic.Int64
	// startTime holds one value, and is the lock on it.
	startTime chan startTime
	// guard is nil unless the client is from [NewGuarded].
	guard *guard

	mu        sync.Mutex
	transport *http.Transport
	wrapped   http.RoundTripper
	built     time.Time
	// broken asks for new connections, and rejected for new credentials too.
	broken, rejected bool
}

// New returns a client for the shard at a base URL. It connects to nothing.
func New(base string, credentials Credentials) *Client {
	c := &Client{base: strings.TrimRight(base, "/"), credentials: credentials, startTime: make(chan startTime, 1)}
	c.startTime <- startTime{}
	return c
}

// Isolated returns a client for requests that kcp passes on to a server that is
// not its own. It has separate connections, and a failure never has the
// credentials loaded again.
func (c *Client) Isolated() *Client {
	isolated := New(c.base, func(ctx context.Context, _ bool) *rest.Config { return c.credentials(ctx, false) })
	if c.guard != nil {
		isolated.guard = newGuard(c.guard.check)
	}
	return isolated
}

// URL returns the shard's base URL, without a trailing slash.
func (c *Client) URL() string { return c.base }

// Close closes the connections that are not in use.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.transport != nil {
		c.transport.CloseIdleConnections()
	}
}

// DialFailures counts the times that the shard could not be dialled.
func (c *Client) DialFailures() int64 { return c.dialFailures.Load() }

// Get returns the document at a path, which may end in a query.
func (c *Client) Get(ctx context.Context, path string) ([]byte, error) {
	return c.document(ctx, path, nil)
}

// GetJSON decodes the document at a path.
func GetJSON[T any](ctx context.Context, c *Client, path string) (*T, error) {
	return decode[T](ctx, c, path, nil)
}

// PostJSON creates an object, such as a review, and decodes the response.
func PostJSON[T any](ctx context.Context, c *Client, path string, object *T) (*T, error) {
	payload, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	return decode[T](ctx, c, path, payload)
}

func decode[T any](ctx context.Context, c *Client, path string, payload []byte) (*T, error) {
	var result T
	document, err := c.document(ctx, path, payload)
	if err == nil {
		err = json.Unmarshal(document, &result)
	}
	if err != nil {
		return nil, fmt.Errorf("request %s: %w", path, err)
	}
	return &result, nil
}

func (c *Client) document(ctx context.Context, path string, payload []byte) ([]byte, error) {
	body, err := c.open(ctx, path, payload, requestTimeout, requestTimeout)
	if err != nil {
		return nil, err
	}
	defer body.close()
	return io.ReadAll(body)
}

// roundTripper builds the transport again after a failure, which reads rotated
// certificates from disk and leaves a dead connection behind. The transports
// that client-go builds will not do: they are cached for the whole process.
func (c *Client) roundTripper(ctx context.Context) (http.RoundTripper, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.wrapped != nil && (!c.broken || time.Since(c.built) < rebuildInterval) {
		return c.wrapped, nil
	}
	config := rest.CopyConfig(c.credentials(ctx, c.rejected))
	if strings.HasPrefix(config.Host, "https://") && !strings.HasPrefix(c.base, "https://") {
		return nil, fmt.Errorf("the address %q is not an https URL, so it is not given credentials: correct the Shard's spec.baseURL", c.base)
	}
	if !strings.HasPrefix(config.Host+"/", c.base+"/") && !strings.HasPrefix(c.base, config.Host+"/") {
		// The kubeconfig's tls-server-name applies only to its own address.
		config.ServerName = ""
	}
	config.UserAgent = cmp.Or(config.UserAgent, "kcpedia")
	tlsConfig, err := rest.TLSConfigFor(config)
	if err != nil {
		return nil, fmt.Errorf("load the certificates: %w", err)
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
	transport.DialContext = c.guard.counting(transport.DialContext)
	wrapped, err := rest.HTTPWrappersForConfig(config, transport)
	if err != nil {
		return nil, fmt.Errorf("load the credentials: %w", err)
	}
	if config.ExecProvider != nil {
		wrapped = abandonable{wrapped}
	}
	if c.transport != nil {
		c.transport.CloseIdleConnections()
	}
	c.transport, c.wrapped, c.built, c.broken, c.rejected = transport, wrapped, time.Now(), false, false
	return wrapped, nil
}

func (c *Client) markBroken(rejected bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.broken, c.rejected = true, c.rejected || rejected
}

// open sends a GET, or a POST if there is a payload, and returns the body of a
// successful response. The timeouts are for the headers and for each read.
func (c *Client) open(ctx context.Context, path string, payload []byte, headerTimeout, readTimeout time.Duration) (*body, error) {
	transport, err := c.roundTripper(ctx)
	if err != nil {
		return nil, err
	}
	method, header := http.MethodGet, http.Header{"Accept": {"application/json"}}
	if payload != nil {
		method, header["Content-Type"] = http.MethodPost, header["Accept"]
	}
	b := &body{client: c, timeout: readTimeout}
	b.ctx, b.cancel = context.WithCancelCause(ctx)
	request, err := http.NewRequestWithContext(b.ctx, method, c.base+path, bytes.NewReader(payload))
	if err != nil {
		b.cancel(nil)
		return nil, err
	}
	request.Header = header

	b.timer = time.AfterFunc(headerTimeout, func() { b.cancel(ErrSilent) })
	response, err := transport.RoundTrip(request)
	b.timer.Stop()
	if err != nil {
		defer b.cancel(nil)
		if op, ok := errors.AsType[*net.OpError](err); b.ctx.Err() == nil && ok && op.Op == "dial" {
			c.dialFailures.Add(1)
		} else if b.ctx.Err() == nil {
			// A rejected certificate shows as any of several errors, by the TLS version.
			c.markBroken(true)
		}
		return nil, b.wrapError(err)
	}
	b.reader, b.header = response.Body, response.Header
	if err := c.guard.admit(ctx, response.StatusCode); err != nil {
		b.close()
		return nil, err
	}
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusCreated {
		defer b.close()
		if response.StatusCode == http.StatusUnauthorized {
			c.markBroken(true)
		}
		text, _ := io.ReadAll(io.LimitReader(b, 64<<10))
		return nil, newStatusError(response.StatusCode, response.Header.Get("Retry-After"), text)
	}
	return b, nil
}

// body is a response that fails with ErrSilent if a read waits too long. Time
// that the reader spends elsewhere does not count.
type body struct {
	client  *Client
	ctx     context.Context
	cancel  context.CancelCauseFunc
	reader  io.ReadCloser
	header  http.Header
	timer   *time.Timer
	timeout time.Duration
	// objectBytes counts what has been read since the last complete object.
	objectBytes int
}

func (b *body) Read(p []byte) (int, error) {
	if b.objectBytes > maxObjectBytes {
		return 0, fmt.Errorf("an object is larger than %d MiB", maxObjectBytes>>20)
	}
	b.timer.Reset(b.timeout)
	n, err := b.reader.Read(p)
	b.timer.Stop()
	b.objectBytes += n
	return n, b.wrapError(err)
}

// wrapError returns ErrSilent in place of an error that a timeout caused.
func (b *body) wrapError(err error) error {
	if err != nil && errors.Is(context.Cause(b.ctx), ErrSilent) {
		b.client.markBroken(false)
		return ErrSilent
	}
	return err
}

func (b *body) close() {
	_ = b.reader.Close()
	b.cancel(nil)
}
