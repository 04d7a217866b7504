package sqlstore

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// leaseLostCode is the SQLSTATE that the function require_leases raises.
const leaseLostCode = "KP001"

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
