//go:build !unix

package sqlstore

import "net"

// isQuiet cannot look into a socket on this system, and takes it to be open.
func isQuiet(net.Conn) bool { return true }
