package sqlstore

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// pgx's batches cannot hold a COPY, and each of its COPYs costs a round trip. So
// a pipeline is written here from pgx's messages. It has one Sync, at the end, and
// through a pooler its statements are unnamed, which is all that a pooler needs.

func (p postgresStatements) pipeline(ctx context.Context, statements []statement) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var lastCopy *insertion
	for _, s := range statements {
		lastCopy = cmp.Or(s.insertion, lastCopy)
	}
	if lastCopy != nil && columnTypes.Load() == nil {
		if err := p.loadColumnTypes(ctx); err != nil {
			return err
		}
	}
	return p.raw(func(conn *pgx.Conn) error {
		pooled, known := conn.PgConn().CustomData()[pooledKey].(bool)
		if !known {
			// It comes last, since no query may come before a BEGIN that sets the isolation level.
			statements = append(statements, askIfPooled(conn.PgConn()))
		}
		// A pooler may keep its server for a client whose last COPY ended before it was
		// seen to begin. Through one, that end waits for the server, which costs a round trip.
		began := copyStart{reached: make(chan struct{})}
		if pooled {
			began.of = lastCopy
		}
		socket, prepared := conn.PgConn().Conn(), preparedOn(conn.PgConn())
		// Closing the socket fails the next read, on which pgx has the server cancel the statement.
		stopWatching := context.AfterFunc(ctx, func() { socket.Close() })
		invalid := make(chan error, 1)
		send := func() {
			out, _ := messageWriters.Get().(*messageWriter)
			defer messageWriters.Put(out)
			out.socket.Reset(socket)
			out.prepared = prepared
			err := out.writeAll(statements, began)
			if out.socket.Flush() != nil {
				socket.Close()
			}
			invalid <- err
		}
		if fitsSocket(statements) {
			send()
		} else {
			// Results are read meanwhile, or each side could wait for the other to read.
			go send()
		}
		failure, broken := readResults(conn, statements, began)
		if broken != nil {
			socket.Close()
		}
		if failure = cmp.Or(<-invalid, failure); failure != nil {
			forgetPrepared(conn.PgConn(), failure)
		}
		if !stopWatching() || broken != nil {
			return fmt.Errorf("%w: %w", driver.ErrBadConn, cmp.Or(ctx.Err(), failure, broken))
		}
		return failure
	})
}

// fitsSocket reports whether statements are so short that sending them cannot wait for the server.
func fitsSocket(statements []statement) bool {
	const socketBytes, perStatement, perValue = 16 << 10, 100, 40
	size := 0
	for _, s := range statements {
		if size += perStatement + len(s.query); s.insertion != nil || s.lookup != nil {
			return false
		}
		for _, arg := range s.args {
			switch value := arg.(type) {
			case int64:
				size += perValue
			case string:
				size += perValue + len(value)
			case []int64:
				size += perValue / 2 * (len(value) + 2)
			default:
				return false
			}
		}
	}
	return size <= socketBytes
}

const pooledKey = "kcpedia.io/pooled"

// askIfPooled notes on a connection what throughPooler would return.
func askIfPooled(conn *pgconn.PgConn) statement {
	return statement{query: "SELECT pg_backend_pid()", each: func(found scanner) error {
		var pid int64
		err := found.Scan(&pid)
		conn.CustomData()[pooledKey] = pid != int64(conn.PID())
		return err
	}}
}

// copyStart is reached once the server has begun one COPY, unless that is nil, or never will.
type copyStart struct {
	of      *insertion
	reached chan struct{}
}
