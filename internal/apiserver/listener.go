package apiserver

import (
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// stallTimeout is about how long a connection may take no bytes at all.
	stallTimeout = 30 * time.Second
	// stallSlack is how much sooner it may be dropped, so that most writes need not move its deadline.
	stallSlack = 5 * time.Second

	// fullRecord is the most that one TLS record carries.
	fullRecord = 16 << 10
	// gatherSize is how much is sent in one system call.
	gatherSize = 7 * fullRecord
	// gatherDelay is how long a full record waits for the next.
	gatherDelay = time.Millisecond
	// maxGathering is how many connections may hold records back at once.
	maxGathering = 16
)

// listener is what lies under TLS.
type listener struct {
	net.Listener
	buffers gatherBuffers
}

func newListener(plain net.Listener) listener {
	buffers := make(gatherBuffers, maxGathering)
	for range maxGathering {
		buffers <- nil
	}
	return listener{plain, buffers}
}

func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &gatheringConn{Conn: &stallTimeoutConn{Conn: conn}, buffers: l.buffers}, nil
}

// stallTimeoutConn gives a deadline to each write that has none. A handler can reset
// one HTTP/2 stream, but not once the connection cannot even carry the reset.
type stallTimeoutConn struct {
	net.Conn
	hasDeadline atomic.Bool
	// renewAt, unless nil, is when the deadline that Write has set comes too near.
	renewAt atomic.Pointer[time.Time]
}

func (c *stallTimeoutConn) Write(data []byte) (int, error) {
	if at := c.renewAt.Load(); !c.hasDeadline.Load() && (at == nil || time.Until(*at) < 0) {
		now := time.Now()
		c.renewAt.Store(new(now.Add(stallSlack)))
		if err := c.Conn.SetWriteDeadline(now.Add(stallTimeout)); err != nil {
			return 0, err
		}
	}
	return c.Conn.Write(data)
}

func (c *stallTimeoutConn) SetWriteDeadline(deadline time.Time) error {
	defer c.renewAt.Store(nil)
	c.hasDeadline.Store(!deadline.IsZero())
	return c.Conn.SetWriteDeadline(deadline)
}

func (c *stallTimeoutConn) SetDeadline(deadline time.Time) error {
	defer c.renewAt.Store(nil)
	c.hasDeadline.Store(!deadline.IsZero())
	return c.Conn.SetDeadline(deadline)
}

// gatherBuffers are the buffers that no connection holds. A slow client keeps one while its
// write lasts, so they are few, and a connection that finds none sends each record at once.
type gatherBuffers chan []byte

// gatheringConn sends several TLS records at once. Go's TLS writes each by itself, which for
// a page is some forty system calls, and as many wake-ups of the client.
//
// Only a full record is held back, since the rest of a long write nearly always follows it at
// once. A shorter one, such as the alert with which TLS closes, is sent with all before it.
type gatheringConn struct {
	net.Conn
	buffers gatherBuffers

	mu sync.Mutex
	// held is nil unless records are waiting. timer sends them if no other comes.
	held  []byte
	timer *time.Timer
	// err is the first failure to send held records, whose writes had already succeeded.
	err error
}

func (c *gatheringConn) Write(record []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return 0, c.err
	}
	full := len(record) >= fullRecord
	if c.held == nil && (!full || !c.startHolding()) {
		return c.Conn.Write(record)
	}
	if c.held = append(c.held, record...); !full || len(c.held) >= gatherSize {
		c.send()
	}
	if c.err != nil {
		return 0, c.err
	}
	return len(record), nil
}

func (c *gatheringConn) startHolding() bool {
	select {
	case buffer := <-c.buffers:
		c.held, c.timer = slices.Grow(buffer, gatherSize+fullRecord), time.AfterFunc(gatherDelay, c.sendLate)
		return true
	default:
		return false
	}
}

func (c *gatheringConn) sendLate() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held != nil {
		c.send()
	}
}

func (c *gatheringConn) send() {
	c.timer.Stop()
	if _, c.err = c.Conn.Write(c.held); c.err != nil {
		// There may be no later write to report it, and the client must not wait for the rest.
		_ = c.Close()
	}
	c.buffers <- c.held[:0]
	c.held, c.timer = nil, nil
}
