package apiserver

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// Go's server shakes hands on the goroutine that then serves the connection. That doubles the
// goroutine's stack for as long as the connection lasts, which is 8 MB for each thousand.
//
// Kubernetes builds the server and its TLS settings, and shows them only to requests. So the
// first request gives that server a second listener, whose connections have shaken hands already.

// handshakeListener is the listener that Kubernetes is given. Once there is a second, it sends all connections there.
type handshakeListener struct {
	net.Listener
	starting sync.Once
	second   atomic.Pointer[shakenListener]
}

func (l *handshakeListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		second := l.second.Load()
		if err != nil || second == nil {
			return conn, err
		}
		go second.add(conn)
	}
}

// withHandshakesAside starts the second listener, if the server's own is a [handshakeListener].
func withHandshakesAside(next http.Handler, listener net.Listener) http.Handler {
	first, ok := listener.(*handshakeListener)
	if !ok {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if server, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok {
			first.starting.Do(func() {
				second := &shakenListener{server: server, address: first.Addr(), conns: make(chan net.Conn)}
				second.open, second.close = context.WithCancel(context.Background())
				first.second.Store(second)
				// It fails only when the server shuts down.
				go func() { _ = server.Serve(second) }()
			})
		}
		next.ServeHTTP(w, r)
	})
}

type shakenListener struct {
	server  *http.Server
	address net.Addr
	conns   chan net.Conn
	open    context.Context
	close   context.CancelFunc
}

func (l *shakenListener) add(plain net.Conn) {
	conn := tls.Server(plain, l.server.TLSConfig)
	ctx, cancel := context.WithTimeout(l.open, l.server.ReadHeaderTimeout)
	defer cancel()
	// The server gets the same error when it tries, and reports it.
	_ = conn.HandshakeContext(ctx)
	select {
	case l.conns <- conn:
	case <-l.open.Done():
		_ = conn.Close()
	}
}

func (l *shakenListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.open.Done():
		return nil, net.ErrClosed
	}
}

func (l *shakenListener) Addr() net.Addr { return l.address }

func (l *shakenListener) Close() error {
	l.close()
	return nil
}
