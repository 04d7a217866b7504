package sqlstore

import (
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/kcpedia/kcpedia/internal/nameid"
)

// Parsing and planning are most of what a small commit, a read of its changes or a plain page
// costs Postgres. So such statements stay prepared, on connections that no pooler is behind.

// maxPrepared bounds the server's memory for one connection. Beyond it, the connection starts afresh.
const maxPrepared = 100

const preparedKey = "kcpedia.io/prepared"

// preparedStatements holds the name of each statement that a connection has prepared, by its text.
type preparedStatements map[string]string

// preparedOn returns nil unless the connection is known to lead to one session for all its life.
func preparedOn(conn *pgconn.PgConn) preparedStatements {
	data := conn.CustomData()
	if pooled, known := data[pooledKey].(bool); pooled || !known {
		return nil
	}
	if data[preparedKey] == nil {
		data[preparedKey] = preparedStatements{}
	}
	prepared, _ := data[preparedKey].(preparedStatements)
	return prepared
}

// unknownStatementCode is the SQLSTATE for a name that the session has not prepared.
const unknownStatementCode = "26000"

// forgetPrepared has each statement prepared again when it is next sent, since none after a failure has been.
// A session that has lost one is behind a pooler after all, so its connection prepares no more.
func forgetPrepared(conn *pgconn.PgConn, failure error) {
	clear(preparedOn(conn))
	if refusal, ok := errors.AsType[*pgconn.PgError](failure); ok && refusal.Code == unknownStatementCode {
		conn.CustomData()[pooledKey] = true
	}
}

// nameOf returns a statement's name, and whether it has been prepared before. The name comes
// from the text, so it can never stand for another statement.
func (p preparedStatements) nameOf(query string) (name string, known bool) {
	if name, known = p[query]; !known {
		name = "kcpedia " + strconv.FormatInt(nameid.Of(query), 36)
		p[query] = name
	}
	return name, known
}

// keepPlans has the rest of a transaction planned once for any values. It is only for statements
// that a single index suits, whatever the values and however large the tables grow.
func (*postgres) keepPlans(s *session) {
	s.queue(`SELECT set_config('plan_cache_mode', 'force_generic_plan', true), set_config('enable_seqscan', 'off', true), set_config('enable_sort', 'off', true)`)
	s.keepsPlans = true
}
