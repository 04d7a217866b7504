package sqlstore

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	ormpostgres "gorm.io/driver/postgres"
	"gorm.io/gorm"

	"github.com/kcpedia/kcpedia/internal/sleep"
)

// writerName starts the application_name of a transaction that writes under leases.
const writerName = "kcpedia writer "

// postgres relies on no state in a server session, neither settings nor prepared
// statements nor locks, so that it works through a pooler in transaction mode.
type postgres struct {
	db           *sql.DB
	config       *pgx.ConnConfig
	readSettings []string
	writer       atomic.Bool
	heartbeats   *heartbeats
	openConnections
}

func openPostgres(dsn string, options Options) (*Store, error) {
	config, err := parsePostgresDSN(dsn)
	if err != nil {
		return nil, err
	}
	// Unnamed statements are planned afresh for their values, which a search needs.
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	config.StatementCacheCapacity = 0
	// pgx reads 8 KB at a time, which is a hundred system calls for one page.
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		return pgproto3.NewFrontend(bufio.NewReaderSize(r, 128<<10), w)
	}
	randomHosts, err := applyLibpqParams(config)
	if err != nil {
		return nil, err
	}
	p := &postgres{config: config, heartbeats: newHeartbeats(&config.Config), readSettings: []string{
		fmt.Sprint("statement_timeout = ", options.StatementTimeout.Milliseconds()), "jit = off", "enable_sort = off", "work_mem = '32MB'",
	}}
	beforeConnect := func(_ context.Context, config *pgx.ConnConfig) error {
		// A pooler hands out notifications meant for others, and pgx would keep them all.
		config.OnNotification = func(*pgconn.PgConn, *pgconn.Notification) {}
		if randomHosts {
			shuffleHosts(config)
		}
		if p.writer.Load() {
			config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
		}
		return nil
	}
	connector := stdlib.GetConnector(*config, stdlib.OptionBeforeConnect(beforeConnect), stdlib.OptionAfterConnect(p.add), stdlib.OptionShouldPing(mayHaveEnded))
	p.db = sql.OpenDB(connector)
	reserved := sql.OpenDB(connector)
	for _, pool := range []*sql.DB{p.db, reserved} {
		// A server's memory for one connection only grows, and a reader should find its way back to a standby.
		pool.SetConnMaxLifetime(30 * time.Minute)
	}
	orm, err := gorm.Open(ormpostgres.New(ormpostgres.Config{Conn: p.db}), ormConfig("kcpedia_store."))
	if err != nil {
		return nil, err
	}
	return &Store{engine: p, db: p.db, reserved: reserved, orm: orm, name: postgresName(config)}, nil
}

func (p *postgres) awaitClosed() {
	p.heartbeats.close()
	p.openConnections.awaitClosed()
}

func (*postgres) dialect() goose.Dialect { return goose.DialectPostgres }
func (*postgres) singleWriter() bool     { return false }
func (*postgres) indexed() bool          { return true }

func (*postgres) forUpdate(table string) string { return " FOR UPDATE OF " + table }

func (*postgres) statements(conn *sql.Conn) statements { return postgresStatements{conn} }

func (*postgres) analyze(ctx context.Context, s *session) error {
	// This takes a fifth of the usual sample. It does not keep autovacuum from taking a whole one later.
	s.queue("SET LOCAL default_statistics_target = 20")
	return s.run(ctx, `ANALYZE (SKIP_LOCKED) kcpedia_store.objects (res, rev, body, cluster, namespace, name, created_at, deleting_since, size, terms, health),
		kcpedia_store.bodies (id, res), kcpedia_store.history (res, rev, rev_to), kcpedia_store.paths, kcpedia_store.workspaces, kcpedia_store.apis,
		kcpedia_store.parent_candidates, kcpedia_store.cluster_origins`)
}

func (p *postgres) queueBeginRead(s *session) {
	s.queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
	// A query would take the snapshot first, and only then wait for whoever is changing the tables.
	s.queue("LOCK TABLE ONLY kcpedia_store.state IN ACCESS SHARE MODE")
	s.queueCitusSettings()
	for _, setting := range p.readSettings {
		s.queue("SET LOCAL " + setting)
	}
	// A few slow searches, each with its parallel workers, would leave the server's CPUs to nothing else.
	if p.db.Stats().InUse > 1 {
		s.queue("SET LOCAL max_parallel_workers_per_gather = 0")
	}
	if s.distributed {
		s.queued = append(s.queued, readPlacements(&s.placements))
	}
}

// durableCommit keeps readers from seeing a commit that a crash can undo.
const durableCommit = "SELECT set_config('synchronous_commit', 'local', true) WHERE current_setting('synchronous_commit') = 'off'"

func (*postgres) queueBeginWrite(s *session, token string) {
	s.queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	// A stalled writer must not hold the others up.
	s.queue("SET LOCAL idle_in_transaction_session_timeout = '10s'")
	s.queue(durableCommit)
	if token != "" {
		s.queue("SELECT set_config('application_name', $1, true)", writerName+token)
	}
	s.queueCitusSettings()
	s.queue("SET LOCAL jit = off")
	s.queue("SET LOCAL enable_seqscan = off")
}

// clock returns an epoch that changes with a restart, a failover, a restore from a dump,
// and in a copy of the database on the same server.
func (*postgres) clock(ctx context.Context, s *session) (now time.Time, epoch string, err error) {
	_, err = s.one(ctx, postgresClock, nil, &now, &epoch)
	return now, epoch, err
}

const postgresClock = `SELECT clock_timestamp(),
	extract(epoch FROM pg_postmaster_start_time()) || '/' || 'kcpedia_store.state'::regclass::oid
	|| '/' || (SELECT oid FROM pg_database WHERE datname = current_database())`

// endStalledWriters covers what no timeout does: a writer paused in the middle of
// a COPY is neither idle nor open to cancellation.
func (*postgres) endStalledWriters(ctx context.Context, s *session) error {
	return s.run(ctx, `SELECT pg_terminate_backend(a.pid) FROM pg_stat_get_activity(NULL) a
		WHERE a.datid = (SELECT oid FROM pg_database WHERE datname = current_database())
		AND a.usesysid = (SELECT oid FROM pg_roles WHERE rolname = current_user)
		AND starts_with(a.application_name, $1) AND a.xact_start < now() - interval '1 second'
		AND NOT EXISTS (SELECT FROM kcpedia_store.leases l WHERE strpos(a.application_name, left(l.token, $2)) > 0 AND l.expires_at > now())`,
		writerName, tokenPrefix)
}

func (*postgres) commit(ctx context.Context, s *session, revised bool, ended *time.Time) error {
	if revised {
		s.queue("NOTIFY kcpedia")
	}
	return s.sendQueued(ctx, statement{query: "COMMIT"}, readClock(ended))
}

func readClock(now *time.Time) statement {
	return statement{query: "SELECT clock_timestamp()", prepared: true, each: func(found scanner) error { return found.Scan(now) }}
}

// errCannotListen means that the server is a standby, which refuses LISTEN, or a
// pooler, which would leave it on a session that other clients get.
var errCannotListen = errors.New("the server passes on no notifications")

func (p *postgres) listen(ctx context.Context, wake func()) {
	for {
		// The caller polls as well, so a failure only adds delay.
		retry := 5 * time.Second
		if errors.Is(p.listenOnce(ctx, wake), errCannotListen) {
			retry = time.Minute
		}
		if !sleep.For(ctx, retry) {
			return
		}
	}
}

func (p *postgres) listenOnce(ctx context.Context, wake func()) error {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	var standby bool
	pooled, err := throughPooler(ctx, conn)
	if err == nil {
		err = conn.QueryRow(ctx, "SELECT pg_is_in_recovery()", pgx.QueryExecModeSimpleProtocol).Scan(&standby)
	}
	if err != nil || pooled || standby {
		return cmp.Or(err, errCannotListen)
	}
	if _, err := conn.Exec(ctx, "LISTEN kcpedia"); err != nil {
		return err
	}
	for {
		if _, err := conn.WaitForNotification(ctx); err != nil {
			return err
		}
		wake()
	}
}
