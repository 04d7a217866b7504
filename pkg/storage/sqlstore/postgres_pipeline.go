package sqlstore

import (
	"bufio"
	"cmp"
	"context"
	"database/sql/driver"
	"encoding/binary"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// pgx's batches cannot hold a COPY, and each of its COPYs costs a round trip. So
// a pipeline is written here from pgx's messages. It has one Sync, at the end, and
// through a pooler its statements are unnamed, which is all that a pooler needs.

// copyChunk is how much of a COPY is sent at once, so that Postgres works while the rest is encoded.
const copyChunk = 128 << 10

// leaseLostCode is the SQLSTATE that the function require_leases raises.
const leaseLostCode = "KP001"

type tableColumn struct{ table, column string }

// columnTypes holds the types that COPY needs. They are built into Postgres, and
// a writer accepts only one format, so they are the same for every database.
var columnTypes atomic.Pointer[map[tableColumn]uint32]

func (p postgresStatements) loadColumnTypes(ctx context.Context) error {
	types := map[tableColumn]uint32{}
	err := p.pipeline(ctx, []statement{{
		query: `SELECT c.relname::text, a.attname::text, a.atttypid FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
			WHERE c.relnamespace = 'kcpedia_store'::regnamespace AND c.relkind = 'r'`,
		each: func(found scanner) error {
			var column tableColumn
			var oid uint32
			err := found.Scan(&column.table, &column.column, &oid)
			types[column] = oid
			return err
		},
	}})
	if err == nil {
		columnTypes.Store(&types)
	}
	return err
}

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

// readResults reads to the end of a pipeline. failure is the first error of a
// statement, and broken that of the connection.
func readResults(conn *pgx.Conn, statements []statement, began copyStart) (failure, broken error) {
	reach := sync.OnceFunc(func() { close(began.reached) })
	defer reach()
	result := resultRow{types: conn.TypeMap()}
	for {
		message, err := conn.PgConn().ReceiveMessage(context.Background())
		if err != nil {
			return failure, err
		}
		switch message := message.(type) {
		case *pgproto3.RowDescription:
			result.oids, result.plans = result.oids[:0], make([]pgtype.ScanPlan, len(message.Fields))
			for _, field := range message.Fields {
				result.oids = append(result.oids, field.DataTypeOID)
			}
		case *pgproto3.DataRow:
			if each := statements[0].each; each != nil && failure == nil {
				result.values = message.Values
				failure = each(&result)
			}
		case *pgproto3.CopyInResponse:
			if statements[0].insertion == began.of {
				reach()
			}
		case *pgproto3.CommandComplete:
			if affected := statements[0].affected; affected != nil {
				*affected = pgconn.NewCommandTag(string(message.CommandTag)).RowsAffected()
			}
			statements = statements[1:]
		case *pgproto3.NoticeResponse:
			if len(statements) > 0 && statements[0].warned != nil {
				*statements[0].warned = true
			}
		case *pgproto3.ErrorResponse:
			reach()
			if message.Code == leaseLostCode {
				failure = cmp.Or(failure, fmt.Errorf("%w: it ended during the write", storage.ErrLeaseLost))
			}
			failure = cmp.Or(failure, error(pgconn.ErrorResponseToPgError(message)))
		case *pgproto3.ReadyForQuery:
			return failure, nil
		}
	}
}

// resultRow scans the rows of one result, each into the same types.
type resultRow struct {
	types  *pgtype.Map
	oids   []uint32
	plans  []pgtype.ScanPlan
	values [][]byte
}

func (r *resultRow) Scan(dest ...any) error {
	if len(dest) != len(r.values) {
		return fmt.Errorf("a row has %d columns, and not %d", len(r.values), len(dest))
	}
	for i, target := range dest {
		if r.scanPlain(i, target) {
			continue
		}
		if r.plans[i] == nil {
			r.plans[i] = r.types.PlanScan(r.oids[i], pgtype.BinaryFormatCode, target)
		}
		if err := r.plans[i].Scan(r.values[i], target); err != nil {
			return fmt.Errorf("read column %d: %w", i+1, err)
		}
	}
	return nil
}

// scanPlain scans the commonest types without a plan. A text that its target has already,
// as most do from one row to the next, is not copied again.
func (r *resultRow) scanPlain(i int, target any) bool {
	value := r.values[i]
	if text, ok := target.(*string); ok && r.oids[i] == pgtype.TextOID && value != nil {
		if *text != string(value) {
			*text = string(value)
		}
		return true
	}
	if integer, ok := target.(*int64); ok && r.oids[i] == pgtype.Int8OID && value != nil {
		*integer = int64(binary.BigEndian.Uint64(value))
		return true
	}
	return false
}

// messageWriter sends statements. Its socket keeps the first error of the network.
type messageWriter struct {
	socket *bufio.Writer
	types  *pgtype.Map
	// prepared is the connection's, or nil.
	prepared preparedStatements
	// chunk is for the rows of a COPY.
	chunk []byte
}

// messageWriters have maps of their own, since the connection's is in use for the results.
var messageWriters = sync.Pool{New: func() any {
	return &messageWriter{socket: bufio.NewWriterSize(nil, copyChunk), types: pgtype.NewMap(), chunk: make([]byte, 0, 2*copyChunk)}
}}

// writeAll stops at a value that cannot be encoded, and returns why. Nothing after it is run.
func (w *messageWriter) writeAll(statements []statement, began copyStart) (err error) {
	if len(w.prepared) > maxPrepared {
		for _, name := range w.prepared {
			err = cmp.Or(err, w.write(&pgproto3.Close{ObjectType: 'S', Name: name}))
		}
		clear(w.prepared)
	}
	for i := 0; i < len(statements) && err == nil; i++ {
		switch s := statements[i]; {
		case s.insertion != nil:
			err = w.writeInsertion(s.insertion, began)
		case s.lookup != nil:
			err = w.writeLookup(s.lookup, s.prepared)
		default:
			err = w.writeStatement(s.query, s.args, s.prepared)
		}
	}
	return cmp.Or(err, w.write(&pgproto3.Sync{}))
}

func (w *messageWriter) write(messages ...pgproto3.FrontendMessage) error {
	for _, message := range messages {
		encoded, err := message.Encode(w.socket.AvailableBuffer())
		if err != nil {
			return err
		}
		_, _ = w.socket.Write(encoded) // Flush reports it.
	}
	return nil
}

func (w *messageWriter) writeStatement(query string, args []any, prepared bool) error {
	var params pgx.ExtendedQueryBuilder
	if err := params.Build(w.types, nil, args); err != nil {
		return err
	}
	return w.writeBound(query, pgtype.TextFormatCode, params.ParamValues, prepared)
}

func (w *messageWriter) writeBound(query string, format int16, params [][]byte, prepared bool) (err error) {
	name, known := "", false
	if prepared && w.prepared != nil {
		name, known = w.prepared.nameOf(query)
	}
	if !known && name != "" {
		// The server may still have it from before a failure. If not, this is no error.
		err = w.write(&pgproto3.Close{ObjectType: 'S', Name: name})
	}
	if !known {
		err = cmp.Or(err, w.write(&pgproto3.Parse{Name: name, Query: query}))
	}
	return cmp.Or(err, w.write(
		&pgproto3.Bind{PreparedStatement: name, ParameterFormatCodes: []int16{format}, Parameters: params, ResultFormatCodes: []int16{pgtype.BinaryFormatCode}},
		&pgproto3.Describe{ObjectType: 'P'}, &pgproto3.Execute{}))
}

func (w *messageWriter) writeInsertion(rows *insertion, began copyStart) error {
	err := w.writeStatement("COPY kcpedia_store."+rows.table+" ("+strings.Join(rows.columns, ", ")+") FROM STDIN BINARY", nil, false)
	if err != nil {
		return err
	}
	oids := make([]uint32, len(rows.columns))
	for i, column := range rows.columns {
		oids[i] = (*columnTypes.Load())[tableColumn{rows.table, column}]
	}
	// The header is a signature, no flags and no extension.
	data := append(w.chunk, "PGCOPY\n\377\r\n\000"+"\000\000\000\000"+"\000\000\000\000"...)
	for i := range rows.count {
		if data, err = w.appendRow(data, oids, rows.values(i)); err == nil && (len(data) >= copyChunk || i == rows.count-1) {
			w.writeCopyData(data)
			data = data[:0]
		}
		if err != nil {
			return cmp.Or(w.write(&pgproto3.CopyFail{Message: "a row could not be encoded"}), fmt.Errorf("encode a row of %s: %w", rows.table, err))
		}
	}
	if rows == began.of && w.socket.Flush() == nil {
		<-began.reached
	}
	return w.write(&pgproto3.CopyDone{})
}

// writeCopyData spares the copy of the data that pgx's message would make.
func (w *messageWriter) writeCopyData(data []byte) {
	_, _ = w.socket.Write(binary.BigEndian.AppendUint32(append(w.socket.AvailableBuffer(), 'd'), uint32(4+len(data))))
	_, _ = w.socket.Write(data) // Flush reports it.
}

func (w *messageWriter) appendRow(data []byte, oids []uint32, values []any) ([]byte, error) {
	const null = 1<<32 - 1
	data = binary.BigEndian.AppendUint16(data, uint16(len(values)))
	for i, value := range values {
		data = binary.BigEndian.AppendUint32(data, null)
		encoded, err := appendBinary(data, w.types, oids[i], value)
		if err != nil {
			return nil, err
		}
		if encoded != nil {
			binary.BigEndian.PutUint32(encoded[len(data)-4:], uint32(len(encoded)-len(data)))
			data = encoded
		}
	}
	return data, nil
}
