// Package proxy stands between a client and a server on loopback, in place of a
// network. It delays traffic, pauses it, and records the client's round trips.
package proxy

import (
	"bytes"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Proxy passes TCP connections on to one server.
type Proxy struct {
	listener net.Listener
	target   string
	delay    atomic.Int64
	trips    atomic.Int64
	running  sync.WaitGroup

	mu      sync.Mutex
	resumed sync.Cond
	paused  bool
	closed  bool
	links   map[*link]bool
	// recorded is nil unless Record has been called.
	recorded map[*link][][]byte
}

// link is one connection of a client, and the proxy's to the server for it.
type link struct {
	client, server net.Conn
	// answered says that the client has been sent something since it last sent.
	answered atomic.Bool
}

// Start listens on loopback for a server, given as host:port, which must be on loopback too.
func Start(target string) (*Proxy, error) {
	if host, _, _ := net.SplitHostPort(target); !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("start a proxy: %q is not a loopback address with a port", target)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start a proxy: %w", err)
	}
	p := &Proxy{listener: listener, target: target, links: map[*link]bool{}}
	p.resumed.L = &p.mu
	p.running.Go(p.accept)
	return p, nil
}

// StartURL is Start for the server of a URL, such as a DSN. It also returns the same URL through the proxy.
func StartURL(address string) (_ *Proxy, redirected string, err error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, "", err
	}
	p, err := Start(parsed.Host)
	if err != nil {
		return nil, "", err
	}
	return p, p.Redirect(address), nil
}

// Redirect returns a URL of the proxy's server as it is through the proxy.
func (p *Proxy) Redirect(address string) string {
	return strings.Replace(address, p.target, p.Address(), 1)
}

// New is StartURL for a proxy that lasts as long as the test.
func New(t testing.TB, address string) (_ *Proxy, redirected string) {
	t.Helper()
	p, redirected, err := StartURL(address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p, redirected
}

// Address returns the host and port that clients connect to.
func (p *Proxy) Address() string { return p.listener.Addr().String() }

// SetDelay makes each round trip take this much longer. It does not limit the bandwidth.
func (p *Proxy) SetDelay(roundTrip time.Duration) { p.delay.Store(int64(roundTrip)) }

// Pause makes the server hang: connections are accepted and stay open, but nothing passes.
func (p *Proxy) Pause() { p.change(func() { p.paused = true }) }

// Resume delivers what Pause has held back.
func (p *Proxy) Resume() { p.change(func() { p.paused = false }) }

// RoundTrips returns how often clients have begun to send, at first or after an answer.
func (p *Proxy) RoundTrips() int64 { return p.trips.Load() }

// Record keeps what clients send until stop is called. That returns, for each
// connection, the bytes of each of its round trips.
func (p *Proxy) Record() (stop func() [][][]byte) {
	p.change(func() { p.recorded = map[*link][][]byte{} })
	return func() (connections [][][]byte) {
		p.change(func() {
			for _, trips := range p.recorded {
				connections = append(connections, trips)
			}
			p.recorded = nil
		})
		return connections
	}
}

// Close ends every connection.
func (p *Proxy) Close() {
	p.listener.Close()
	p.change(func() {
		p.closed, p.paused = true, false
		for l := range p.links {
			l.close()
		}
	})
	p.running.Wait()
}

func (p *Proxy) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
	p.resumed.Broadcast()
}

func (l *link) close() {
	l.client.Close()
	l.server.Close()
}

func (p *Proxy) accept() {
	for {
		client, err := p.listener.Accept()
		if err != nil {
			return
		}
		p.running.Go(func() { p.serve(client) })
	}
}

func (p *Proxy) serve(client net.Conn) {
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		client.Close()
		return
	}
	l := &link{client: client, server: server}
	l.answered.Store(true)
	p.change(func() {
		if p.links[l] = true; p.closed {
			l.close()
		}
	})
	p.running.Go(func() { p.forward(l, server, client) })
	p.forward(l, client, server)
	p.change(func() { delete(p.links, l) })
}

type packet struct {
	data []byte
	due  time.Time
}

// forward carries one direction, and closes both once it has delivered all that was sent.
func (p *Proxy) forward(l *link, from, to net.Conn) {
	inFlight := make(chan packet, 256)
	p.running.Go(func() {
		defer close(inFlight)
		for buffer := make([]byte, 256<<10); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			if from == l.client {
				p.count(l, buffer[:n])
			}
			inFlight <- packet{bytes.Clone(buffer[:n]), time.Now().Add(time.Duration(p.delay.Load() / 2))}
		}
	})
	var timer alarm
	defer timer.close()
	for next := range inFlight {
		timer.waitUntil(next.due)
		p.waitWhilePaused()
		if to == l.client {
			l.answered.Store(true)
		}
		if _, err := to.Write(next.data); err != nil {
			l.close()
		}
	}
	p.waitWhilePaused()
	l.close()
}

func (p *Proxy) waitWhilePaused() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.paused {
		p.resumed.Wait()
	}
}

func (p *Proxy) count(l *link, sent []byte) {
	begins := l.answered.Swap(false)
	if begins {
		p.trips.Add(1)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.recorded == nil {
		return
	}
	trips := p.recorded[l]
	if begins || len(trips) == 0 {
		trips = append(trips, nil)
	}
	trips[len(trips)-1] = append(trips[len(trips)-1], sent...)
	p.recorded[l] = trips
}
