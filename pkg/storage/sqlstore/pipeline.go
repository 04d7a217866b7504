package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
)

// A session can queue statements, and send them all in one round trip. Any
// statement that it runs at once takes the queue with it, so they keep their order.

// statement is one that has been queued.
type statement struct {
	query string
	args  []any
	// each, unless nil, is called for every row of the result.
	each func(scanner) error
	// affected, unless nil, is given the number of rows that were changed.
	affected *int64
	// warned, unless nil, is set if Postgres gives a warning.
	warned *bool
	// fromORM says that the query and args are already in the engine's own form.
	fromORM bool
	// prepared says that it comes often, and that the plan it had before will do.
	prepared bool

	// One of these may be set in place of query.
	lookup    *lookup
	insertion *insertion
}

// lookup selects the rows of a table that have one of some keys. It calls the table o.
type lookup struct {
	table, columns string
	key            []keyColumn
	// distributed says that the table is spread over the workers of Citus, by the column cluster of the key.
	distributed bool
}

// keyColumn holds one part of every key, as either integers or texts.
type keyColumn struct {
	name     string
	integers []int64
	texts    []string
}

func (c keyColumn) len() int { return len(c.integers) + len(c.texts) }

// insertion adds count rows, asking values for each as it is sent.
type insertion struct {
	table   string
	columns []string
	count   int
	values  func(i int) []any
}

// queue has a statement run with the next round trip.
func (s *session) queue(query string, args ...any) {
	s.queued = append(s.queued, statement{query: query, args: args, prepared: s.keepsPlans || len(args) == 0})
}

// queueQuery is queue for a statement that returns rows.
func (s *session) queueQuery(query string, args []any, each func(scanner) error) {
	s.queued = append(s.queued, statement{query: query, args: args, each: each, prepared: s.keepsPlans})
}

func (s *session) queueLookup(table, columns string, key []keyColumn, each func(scanner) error) {
	if key[0].len() > 0 {
		distributed := s.distributed && (table == "objects" || table == "superseded_copies")
		s.queued = append(s.queued, statement{lookup: &lookup{table, columns, key, distributed}, each: each, prepared: s.keepsPlans})
	}
}

func (s *session) queueRows(table string, columns []string, rows []*row, values func(*row) []any) {
	if len(rows) > 0 {
		s.queued = append(s.queued, statement{insertion: &insertion{table, columns, len(rows), func(i int) []any { return values(rows[i]) }}})
	}
}

// sendQueued runs the queued statements and then more, up to the first that fails.
func (s *session) sendQueued(ctx context.Context, more ...statement) error {
	all := append(s.queued, more...)
	if s.queued = nil; len(all) == 0 {
		return nil
	}
	return s.pipeline(ctx, all)
}

func (s *session) exec(ctx context.Context, query string, args ...any) (rows int64, err error) {
	if len(s.queued) == 0 {
		return s.statements.exec(ctx, query, args...)
	}
	err = s.sendQueued(ctx, statement{query: query, args: args, affected: &rows})
	return rows, err
}

func (s *session) query(ctx context.Context, query string, args []any, each func(scanner) error) error {
	if len(s.queued) == 0 {
		return s.statements.query(ctx, query, args, each)
	}
	return s.sendQueued(ctx, statement{query: query, args: args, each: each, prepared: s.keepsPlans})
}

// queueingConn is a connection for gorm that queues its writes. They report no
// rows affected, and their errors come from whichever call sends them.
type queueingConn struct {
	*sql.Conn
	session *session
}

func (c queueingConn) ExecContext(_ context.Context, query string, args ...any) (sql.Result, error) {
	// The arguments may point into models that change before they are sent.
	values := make([]any, len(args))
	for i, arg := range args {
		var err error
		if values[i], err = driver.DefaultParameterConverter.ConvertValue(arg); err != nil {
			return nil, err
		}
	}
	c.session.queued = append(c.session.queued, statement{query: query, args: values, fromORM: true, prepared: c.session.keepsPlans})
	return driver.RowsAffected(0), nil
}

func (c queueingConn) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := c.session.sendQueued(ctx); err != nil {
		return nil, err
	}
	return c.Conn.QueryContext(ctx, query, args...)
}
