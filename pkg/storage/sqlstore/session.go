package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	ormschema "gorm.io/gorm/schema"
)

// session is one connection. Tables with a model are reached through orm, and
// the rest through statements. docs/architecture.md says which, and why.
type session struct {
	statements
	conn *sql.Conn
	root *gorm.DB
	// queued holds the statements that wait for the next round trip.
	queued []statement
	// queueORM has gorm's writes wait for it too.
	queueORM bool
	// keepsPlans says that what is queued may stay prepared.
	keepsPlans bool
	// finished says that the transaction is over.
	finished bool
	// distributed says that it works on Citus. placements is set there during a read.
	distributed bool
	placements  string
}

// valuesPerQuery keeps gorm's IN lists within the engines' limits on parameters.
const valuesPerQuery = 1000

func ormConfig(tablePrefix string) *gorm.Config {
	return &gorm.Config{
		// With SELECT *, a migration that adds a column would break the statements that running readers have cached.
		QueryFields:            true,
		NamingStrategy:         ormschema.NamingStrategy{TablePrefix: tablePrefix},
		Logger:                 logger.Discard,
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
		CreateBatchSize:        500,
	}
}

// orm returns gorm bound to this connection, and so to its transaction.
func (s *session) orm(ctx context.Context) *gorm.DB {
	db := s.root.Session(&gorm.Session{NewDB: true, Context: ctx})
	if db.Statement.ConnPool = s.conn; s.queueORM {
		db.Statement.ConnPool = queueingConn{s.conn, s}
	}
	return db
}

// run is exec for a statement whose row count does not matter.
func (s *session) run(ctx context.Context, query string, args ...any) error {
	_, err := s.exec(ctx, query, args...)
	return err
}

// one scans the only row of a query, and reports whether there was one.
func (s *session) one(ctx context.Context, query string, args []any, dest ...any) (found bool, err error) {
	err = s.query(ctx, query, args, func(row scanner) error {
		found = true
		return row.Scan(dest...)
	})
	return found, err
}

// queryLast is query for what may be the last statement of a read, which then takes the COMMIT with it.
func (s *session) queryLast(ctx context.Context, last bool, query string, args []any, each func(scanner) error) error {
	if !last {
		return s.query(ctx, query, args, each)
	}
	s.queueQuery(query, args, each)
	return s.endRead(ctx)
}

// endRead commits a read, unless its last statement has.
func (s *session) endRead(ctx context.Context) error {
	if s.finished {
		return nil
	}
	s.queue("COMMIT")
	var placements string
	if s.distributed {
		s.queued = append(s.queued, readPlacements(&placements))
	}
	err := s.sendQueued(ctx)
	if s.finished = err == nil; s.finished && placements != s.placements {
		return errRebalanced
	}
	return err
}

// column returns the values of a query that selects one column.
func column[T any](ctx context.Context, s *session, query string, args ...any) (values []T, err error) {
	err = s.query(ctx, query, args, func(row scanner) error {
		var value T
		err := row.Scan(&value)
		values = append(values, value)
		return err
	})
	return values, err
}

// connected lends a connection to use.
func (s *Store) connected(ctx context.Context, use func(*session) error) error {
	conn, err := s.pool(ctx).Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return use(&session{statements: s.engine.statements(conn), conn: conn, root: s.orm, distributed: s.distributed.Load()})
}

// transaction runs work, which must begin and commit a transaction, and rolls
// it back if work fails.
func (s *Store) transaction(ctx context.Context, work func(*session) error) error {
	return s.connected(ctx, func(session *session) error {
		committed := false
		defer func() {
			if !committed {
				session.rollback(ctx)
			}
		}()
		err := work(session)
		committed = err == nil
		return err
	})
}

// rollback leaves the connection outside any transaction, or discards it.
func (s *session) rollback(ctx context.Context) {
	if s.finished {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	s.queued, s.finished = nil, true
	if err := s.run(ctx, "ROLLBACK"); err != nil && !errors.Is(err, sql.ErrConnDone) {
		discard(s.conn)
	}
}

// discard closes a connection, which would otherwise go back to the pool.
func discard(conn *sql.Conn) {
	_ = conn.Raw(func(any) error { return driver.ErrBadConn })
}

// writing is transaction for one that writes, on behalf of the leases that token
// names. Where the engine has one writer at a time, it waits for its turn first.
func (s *Store) writing(ctx context.Context, token string, work func(*session) error) error {
	if s.engine.singleWriter() {
		select {
		case s.writeQueue <- struct{}{}:
			defer func() { <-s.writeQueue }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return s.transaction(ctx, func(session *session) error {
		s.engine.queueBeginWrite(session, token)
		return work(session)
	})
}

// update runs a write transaction that takes no revisions, and so does not wait
// for the writers that do, if the engine can avoid it.
func (s *Store) update(ctx context.Context, work func(*session) error) error {
	return s.writing(ctx, "", func(session *session) error {
		if err := session.sendQueued(ctx); err != nil {
			return err
		}
		if err := work(session); err != nil {
			return err
		}
		return session.run(ctx, "COMMIT")
	})
}
