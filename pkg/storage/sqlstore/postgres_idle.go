package sqlstore

import (
	"context"
	"crypto/tls"
	"time"

	"github.com/jackc/pgx/v5/stdlib"
)

// trustedIdleTime is how long a connection may go unused, and then be lent without a ping.
const trustedIdleTime = time.Second

// mayHaveEnded chooses the pool's connections that are pinged before they are lent, and replaced if that fails.
// A ping costs a round trip. One that was used a moment ago needs it only if the server has since
// written to it or closed it, as in a restart.
func mayHaveEnded(_ context.Context, idle stdlib.ShouldPingParams) bool {
	if idle.IdleDuration > trustedIdleTime {
		return true
	}
	socket := idle.Conn.PgConn().Conn()
	if encrypted, ok := socket.(*tls.Conn); ok {
		socket = encrypted.NetConn()
	}
	if watched, ok := socket.(*watchedConn); ok {
		socket = watched.Conn
	}
	return !isQuiet(socket)
}
