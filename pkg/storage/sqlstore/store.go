// Package sqlstore implements [storage.Store] on Postgres and SQLite.
//
// Both engines have the same tables and share the write path. They differ in
// how they search: Postgres compiles a whole query to SQL, and SQLite leaves
// what takes an object's content to the Go matcher.
package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// The default and the least of [Options.MaxConnections].
const (
	DefaultMaxConnections = 16
	MinConnections        = 4
)

const maxReservedConnections = 4

// Options tune a Store. The zero value suits most uses.
type Options struct {
	// MaxConnections bounds the connection pool. The default is 16, and the least 4.
	// A quarter of them, and at most 4, are kept for leases and for [storage.Reserve].
	// On Postgres, one more for each server finds out whether it hangs, and Wakeups has its own.
	MaxConnections int
	// StatementTimeout bounds each statement of a read. The default is 30 s.
	StatementTimeout time.Duration
}

// Store is a kcpedia database. It is safe for concurrent use.
type Store struct {
	engine engine
	// db is the pool of all calls but those that [storage.Reserve] gives to reserved.
	db, reserved *sql.DB
	orm          *gorm.DB
	name         string
	// format is the number of the last migration that this build has.
	format int64
	// writeQueue holds this process's writers to SQLite in order of arrival. They would wait
	// for one another in the database anyway, each holding a connection.
	writeQueue chan struct{}
	// requests wait for a shared commit, and treeRequests for one each.
	requests, treeRequests *requestQueue
	// closed is closed with the Store, which cuts a pause between commits short.
	closed  chan struct{}
	closing sync.Once
	// unanalyzed counts the rows written since statistics were last gathered.
	unanalyzed atomic.Int64
	// rules are those that were last read, or nil.
	rules atomic.Pointer[ruleSet]
	// newestSeen is the revision that the last read found the database at.
	newestSeen atomic.Int64
	// distributed says that the database was on Citus when it was last read.
	distributed atomic.Bool
	cache       *bodyCache
	writeTimes  writeTimer
	recent      *recentBodies
	fresh       *freshLists
}

var _ storage.Store = (*Store)(nil)

// Open prepares a Store for a DSN of the form postgres://… or sqlite:PATH. It
// does not connect: follow it with Migrate in a writer, or Ping in a reader.
// No error of a Store holds the DSN's password.
func Open(dsn string, options Options) (*Store, error) {
	options.MaxConnections = max(cmp.Or(options.MaxConnections, DefaultMaxConnections), MinConnections)
	options.StatementTimeout = cmp.Or(options.StatementTimeout, 30*time.Second)

	var store *Store
	var err error
	switch {
	case strings.HasPrefix(dsn, "postgres://"), strings.HasPrefix(dsn, "postgresql://"):
		store, err = openPostgres(dsn, options)
	case strings.HasPrefix(dsn, "sqlite:"):
		store, err = openSQLite(strings.TrimPrefix(dsn, "sqlite:"), options)
	default:
		err = errors.New("it must have the form postgres://USER:PASSWORD@HOST:PORT/DATABASE or sqlite:PATH")
	}
	if err != nil {
		return nil, fmt.Errorf("invalid database address: %w", err)
	}
	reserved := min(options.MaxConnections/4, maxReservedConnections)
	for pool, size := range map[*sql.DB]int{store.db: options.MaxConnections - reserved, store.reserved: reserved} {
		pool.SetMaxOpenConns(size)
		pool.SetMaxIdleConns(size)
	}
	store.writeQueue, store.closed = make(chan struct{}, 1), make(chan struct{})
	store.requests, store.treeRequests = &requestQueue{}, &requestQueue{}
	store.cache, store.recent = &bodyCache{}, &recentBodies{}
	store.fresh = &freshLists{parts: sets.New[partKey]()}
	store.format = int64(len(migrations(store.engine)))
	return store, nil
}

func (s *Store) pool(ctx context.Context) *sql.DB {
	if storage.IsReserved(ctx) {
		return s.reserved
	}
	return s.db
}

// Ping checks that the database can be read by this build.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.Head(ctx)
	return err
}

// IndexFields builds an index of whole objects, which finds a rare field value
// without a scan and slows writes down. It does not block writers, and does
// nothing if the index exists, is being built, or the engine is SQLite.
func (s *Store) IndexFields(ctx context.Context) error {
	return s.wrapError(ctx, "index fields", s.engine.indexFields(ctx))
}

// String returns the database's address without its password.
func (s *Store) String() string {
	return s.name
}

// Close closes the Store's connections, and waits briefly until the server has
// been told to cancel the statements whose contexts have ended.
func (s *Store) Close() error {
	s.closing.Do(func() { close(s.closed) })
	defer s.engine.awaitClosed()
	return errors.Join(s.db.Close(), s.reserved.Close())
}

// wrapError names the operation and turns a driver's error into one of storage's.
func (s *Store) wrapError(ctx context.Context, operation string, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		err = ctx.Err()
	default:
		if advice, kind := s.engine.classify(err); kind != nil {
			err = fmt.Errorf("%w: %s%s: %w", kind, s.name, advice, err)
		}
	}
	return fmt.Errorf("%s: %w", operation, err)
}
