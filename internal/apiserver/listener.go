package apiserver

import (
	"net"
	"sync/atomic"
	"time"
)

// stallTimeout is how long a connection may take no bytes at all.
const stallTimeout = 30 * time.Second

// impatientListener drops connections that stall. A handler can reset one HTTP/2
// stream, but not once the connection cannot even carry the reset.
type impatientListener struct{ net.Listener }

func (l impatientListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &impatientConn{Conn: conn}, nil
}

// impatientConn gives a deadline to each write that has none.
type impatientConn struct {
	net.Conn
	hasDeadline atomic.Bool
}

func (c *impatientConn) Write(data []byte) (int, error) {
	if !c.hasDeadline.Load() {
		if err := c.Conn.SetWriteDeadline(time.Now().Add(stallTimeout)); err != nil {
			return 0, err
		}
	}
	return c.Conn.Write(data)
}

func (c *impatientConn) SetWriteDeadline(deadline time.Time) error {
	c.hasDeadline.Store(!deadline.IsZero())
	return c.Conn.SetWriteDeadline(deadline)
}

func (c *impatientConn) SetDeadline(deadline time.Time) error {
	c.hasDeadline.Store(!deadline.IsZero())
	return c.Conn.SetDeadline(deadline)
}
