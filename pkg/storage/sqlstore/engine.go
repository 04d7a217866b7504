package sqlstore

import (
	"context"
	"database/sql"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// engine is all that differs between Postgres and SQLite.
type engine interface {
	searcher

	dialect() goose.Dialect
	// migrating runs up while no other process can migrate the database.
	migrating(ctx context.Context, up func(versionTable string) error) error
	// prepareMigration runs first in a migration's transaction.
	prepareMigration(ctx context.Context, tx *sql.Tx, version int64) error
	// liftTimeouts lets the session's transaction run for as long as it needs.
	liftTimeouts(ctx context.Context, s *session) error
	// classify returns which of storage's errors a driver's error is, if any,
	// with advice to print after the database's name.
	classify(err error) (advice string, kind error)

	// awaitClosed waits briefly for the connections of a closed pool to end.
	awaitClosed()

	statements(conn *sql.Conn) statements
	// queueBeginRead has the next round trip start a snapshot in which ORDER BY follows an index if it can.
	queueBeginRead(s *session)
	// queueBeginWrite has it start a transaction on behalf of the leases whose tokens start
	// with a part of token, or of none if that is empty.
	queueBeginWrite(s *session, token string)
	// queueWriteLock has it share the write lock and lock some streams or, if those are nil, hold
	// that lock alone. asked is given the time before it waits.
	queueWriteLock(s *session, streams []int64, sharesStreams bool, asked *time.Time)
	// keepPlans lets the statements that follow in a transaction use the plans that they had before.
	keepPlans(s *session)
	// singleWriter says that any write transaction shuts out all others.
	singleWriter() bool
	// forUpdate is the clause that locks a table's rows in a SELECT until commit.
	forUpdate(table string) string
	// clock returns the database's time, and its epoch: a text that changes
	// whenever commits may have been lost.
	clock(ctx context.Context, s *session) (now time.Time, epoch string, err error)
	// queueClock is clock for the session's next round trip.
	queueClock(s *session, now *time.Time, epoch *string)
	// queueLeaseCheck has that round trip fail unless all the leases are still held.
	queueLeaseCheck(s *session, tokens []string)
	// endStalledWriters ends the transactions of writers whose leases have run out.
	endStalledWriters(ctx context.Context, s *session) error

	// commit commits, reads the clock, and wakes the listeners if the transaction took revisions.
	commit(ctx context.Context, s *session, revised bool, ended *time.Time) error
	// listen calls wake after commits, as far as it can tell, until ctx ends.
	listen(ctx context.Context, wake func())

	// indexed says whether rows carry the columns that only SQL searches use.
	indexed() bool
	indexFields(ctx context.Context) error
	analyze(ctx context.Context, s *session) error
}

// searcher answers queries within a read transaction.
type searcher interface {
	// find returns the first rows of a search, in order.
	find(ctx context.Context, s *session, q search, limit int) ([]*row, error)
	// countRows counts all the rows of a search.
	countRows(ctx context.Context, s *session, q search) (int64, error)
	// groups counts the rows of a search by group. The limit is not the query's.
	groups(ctx context.Context, s *session, q search, by storage.CountQuery, limit int64) ([]storage.Group, error)
	// clustersAt returns every cluster that has had one of the paths, or a path below one of the tops, and perhaps others.
	clustersAt(ctx context.Context, s *session, paths, tops []string) ([]string, error)
	// rowConditions returns conditions on a row o that a filter implies. The filter may not read the object's body.
	rowConditions(p *params, filter storage.Filter) []string
}

// statements runs SQL on one connection. It is written as for Postgres; SQLite
// translates the schema's name and "= ANY($n)".
type statements interface {
	exec(ctx context.Context, query string, args ...any) (rows int64, err error)
	// query calls each for every row. each may not run another statement.
	query(ctx context.Context, query string, args []any, each func(scanner) error) error
	// pipeline runs statements in order, in one round trip, up to the first that fails.
	pipeline(ctx context.Context, statements []statement) error
}

type scanner interface {
	Scan(dest ...any) error
}
