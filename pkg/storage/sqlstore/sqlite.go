package sqlstore

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	ormsqlite "github.com/libtnb/sqlite"
	"github.com/pressly/goose/v3"
	"gorm.io/gorm"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// sqlite serves one process, which is the only one that it wakes after a commit.
type sqlite struct {
	path    string
	timeout time.Duration
	// epoch is new for each Store: the file may have been put back from a copy.
	epoch string
	// listeners holds a *func() for each call of listen.
	listeners sync.Map
}

func openSQLite(path string, options Options) (*Store, error) {
	if path == "" || strings.Contains(path, ":memory:") {
		return nil, errors.New("sqlite: must be followed by the path of a file")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := registerSQLiteFunctions(); err != nil {
		return nil, err
	}
	// With triggers, each insert keeps a journal of its own, which would otherwise be a temporary file.
	address := url.URL{Scheme: "file", Path: path, RawQuery: url.Values{
		"mode":         {"rw"},
		"_txlock":      {"immediate"},
		"_time_format": {"sqlite"},
		"_pragma":      {"busy_timeout(30000)", "journal_mode(WAL)", "synchronous(NORMAL)", "foreign_keys(1)", "temp_store(MEMORY)"},
	}.Encode()}
	db, err := sql.Open(ormsqlite.DriverName, address.String())
	if err != nil {
		return nil, err
	}
	reserved, err := sql.Open(ormsqlite.DriverName, address.String())
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	orm, err := sqliteORM()
	if err != nil {
		return nil, errors.Join(err, db.Close(), reserved.Close())
	}
	engine := &sqlite{path: path, timeout: options.StatementTimeout, epoch: rand.Text()}
	return &Store{engine: engine, db: db, reserved: reserved, orm: orm, name: "sqlite:" + path}, nil
}

// sqliteORM sets gorm up on a temporary database in memory, since its driver asks
// for SQLite's version and the file may not exist yet. Sessions bring their own connection.
func sqliteORM() (*gorm.DB, error) {
	db, err := sql.Open(ormsqlite.DriverName, ":memory:")
	if err != nil {
		return nil, err
	}
	orm, err := gorm.Open(ormsqlite.New(ormsqlite.Config{Conn: db}), ormConfig(""))
	return orm, errors.Join(err, db.Close())
}

func (*sqlite) dialect() goose.Dialect                            { return goose.DialectSQLite3 }
func (*sqlite) awaitClosed()                                      {}
func (*sqlite) keepPlans(*session)                                {}
func (*sqlite) singleWriter() bool                                { return true }
func (*sqlite) forUpdate(string) string                           { return "" }
func (*sqlite) indexed() bool                                     { return false }
func (*sqlite) indexFields(context.Context) error                 { return nil }
func (*sqlite) analyze(context.Context, *session) error           { return nil }
func (*sqlite) endStalledWriters(context.Context, *session) error { return nil }

func (*sqlite) statements(conn *sql.Conn) statements { return sqliteStatements{conn} }

func (*sqlite) prepareMigration(context.Context, *sql.Tx, int64) error { return nil }
func (*sqlite) liftTimeouts(context.Context, *session) error           { return nil }

var sqliteMigration sync.Mutex

func (e *sqlite) migrating(_ context.Context, up func(string) error) error {
	sqliteMigration.Lock()
	defer sqliteMigration.Unlock()
	// The file holds every tenant's objects, and SQLite would let anyone read it.
	file, err := os.OpenFile(e.path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%w: %w", storage.ErrMisconfigured, err)
	}
	return up("migrations")
}

// SQLite's primary result codes.
const (
	sqliteBusy         = 5
	sqliteReadOnly     = 8
	sqliteIOError      = 10
	sqliteCorrupt      = 11
	sqliteFull         = 13
	sqliteCannotOpen   = 14
	sqliteNotADatabase = 26
)

func (e *sqlite) classify(err error) (advice string, kind error) {
	if errors.Is(err, context.DeadlineExceeded) {
		return "", storage.ErrTimeout
	}
	failure, ok := errors.AsType[interface {
		error
		Code() int
	}](err)
	if !ok {
		return "", nil
	}
	switch failure.Code() & 0xff {
	case sqliteBusy, sqliteIOError, sqliteFull:
		return "", storage.ErrUnavailable
	case sqliteCannotOpen:
		if _, err := os.Stat(e.path); errors.Is(err, os.ErrNotExist) {
			return " does not exist yet; the syncer creates it", storage.ErrUnavailable
		}
		return " cannot be opened; check its permissions", storage.ErrMisconfigured
	case sqliteReadOnly:
		return " cannot be written; check its permissions", storage.ErrMisconfigured
	case sqliteCorrupt, sqliteNotADatabase:
		return " is damaged or not a SQLite file; name another path", storage.ErrMisconfigured
	}
	if strings.Contains(failure.Error(), "no such table") {
		return adviceNotMigrated, storage.ErrUnavailable
	}
	if strings.Contains(failure.Error(), "no such column") {
		return adviceNotUpgraded, storage.ErrUnavailable
	}
	return "", nil
}

func (*sqlite) queueBeginRead(s *session) { s.queue("BEGIN") }

func (*sqlite) queueBeginWrite(s *session, _ string) { s.queue("BEGIN IMMEDIATE") }

func (*sqlite) queueWriteLock(*session, []int64, bool, *time.Time) {}

func (e *sqlite) clock(context.Context, *session) (time.Time, string, error) {
	return time.Now().UTC().Truncate(time.Microsecond), e.epoch, nil
}

func (e *sqlite) commit(ctx context.Context, s *session, revised bool, ended *time.Time) error {
	err := s.run(ctx, "COMMIT")
	*ended = time.Now()
	for listener := range e.listeners.Range {
		if wake, ok := listener.(*func()); ok && revised {
			(*wake)()
		}
	}
	return err
}

func (e *sqlite) listen(ctx context.Context, wake func()) {
	e.listeners.Store(&wake, nil)
	defer e.listeners.Delete(&wake)
	<-ctx.Done()
}
