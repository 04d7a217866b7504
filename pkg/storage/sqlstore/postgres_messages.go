package sqlstore

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"
)

// copyChunk is how much of a COPY is sent at once, so that Postgres works while the rest is encoded.
const copyChunk = 128 << 10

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
