package sqlstore

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/pressly/goose/v3"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// The default and the most of [DistributeOptions.Shards].
const (
	DefaultCitusShards = 32
	MaxCitusShards     = 64000
)

// ErrAlreadyDistributed means that [Store.Distribute] found nothing to do.
var ErrAlreadyDistributed = errors.New("the database is already distributed")

//go:embed citus
var citusFiles embed.FS

// citusScripts run in this order. Citus copies the views of a table to the workers along
// with it, and from then on would not let those read the coordinator's own tables.
var citusScripts = []string{"views.sql", "relations.sql", "functions.sql", "tables.sql", "grants.sql"}

// DistributeOptions tune [Store.Distribute]. The zero value suits most uses.
type DistributeOptions struct {
	// Shards is how many Citus shards each table is cut into, and so the most workers that can share it. The default is 32.
	Shards int
}

// Distribute spreads a migrated database over the workers of the Citus cluster whose
// coordinator it is on, by logical cluster. It does all of that or none of it. Other
// Stores wait meanwhile, and then carry on with the distributed tables.
func (s *Store) Distribute(ctx context.Context, options DistributeOptions) error {
	shards := cmp.Or(options.Shards, DefaultCitusShards)
	if shards < 1 || shards > MaxCitusShards {
		return fmt.Errorf("distribute into %d shards: use 1 to %d", shards, MaxCitusShards)
	}
	if s.engine.dialect() != goose.DialectPostgres {
		return fmt.Errorf("distribute: %w: %s is SQLite, and only Postgres with Citus can be distributed", storage.ErrMisconfigured, s.name)
	}
	err := s.connected(ctx, func(session *session) error { return s.checkDistributable(ctx, session) })
	if err == nil {
		err = s.engine.migrating(ctx, func(string) error { return s.distribute(ctx, shards) })
	}
	return s.wrapError(ctx, "distribute", err)
}

func (s *Store) distribute(ctx context.Context, shards int) error {
	// Neither of these upgrades can be done on Citus.
	err := s.checkReleasedPaths(ctx)
	for more := true; more && err == nil; {
		more, err = s.fillHealth(ctx)
	}
	if err != nil {
		return err
	}
	// A query of the views takes its locks in any order. A deadlock with one comes before any row is copied.
	for tries := 1; ; tries++ {
		err := s.transaction(ctx, func(session *session) error { return s.runCitusScripts(ctx, session, shards) })
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != deadlockCode || tries == 5 {
			return err
		}
	}
}

func (s *Store) runCitusScripts(ctx context.Context, session *session, shards int) error {
	session.queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	session.queue(fmt.Sprintf(noTimeouts, true))
	session.queue("SET LOCAL search_path = pg_catalog")
	session.queue(fmt.Sprint("SET LOCAL citus.shard_count = ", shards))
	// Citus's own copies of a shard are not kept in step with a reader's revision.
	session.queue("SET LOCAL citus.shard_replication_factor = 1")
	session.queue("SET LOCAL citus.multi_shard_modify_mode = sequential")
	session.queue("LOCK TABLE kcpedia_store.state IN ACCESS EXCLUSIVE MODE")
	if err := s.checkUndistributed(ctx, session); err != nil {
		return err
	}
	for _, name := range citusScripts {
		statements, err := citusFiles.ReadFile("citus/" + name)
		if err == nil {
			err = session.run(ctx, string(statements))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	var warned bool
	session.queue("SET LOCAL client_min_messages = warning")
	err := session.sendQueued(ctx, statement{query: "COMMIT", warned: &warned})
	if err == nil && warned {
		return fmt.Errorf("%w: the database is distributed, but a worker has not confirmed its part; "+
			"it can be used once the workers are all up and Citus has recovered the commit", storage.ErrUnavailable)
	}
	return err
}
