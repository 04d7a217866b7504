//go:build unix

package sqlstore

import (
	"errors"
	"net"
	"syscall"
)

// isQuiet reports whether a socket is open and has nothing to read. It takes
// nothing from it, and does not wait, since Go's sockets never block.
func isQuiet(socket net.Conn) (quiet bool) {
	system, ok := socket.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := system.SyscallConn()
	if err != nil {
		return false
	}
	// Read would wait for a read that pgx may have left running in the background.
	err = raw.Control(func(fd uintptr) {
		_, _, err := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
		quiet = errors.Is(err, syscall.EAGAIN)
	})
	return quiet && err == nil
}
