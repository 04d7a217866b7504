package sqlstore

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
)

// The default and the most of [DistributeOptions.Shards].
const (
	DefaultCitusShards = 32
	MaxCitusShards     = 64000
)

// ErrAlreadyDistributed means that [Store.Distribute] found nothing to do.
var ErrAlreadyDistributed = errors.New("the database is already distributed")

//go:embed citus/tables.sql
var citusTables string

// DistributeOptions tune [Store.Distribute]. The zero value suits most uses.
type DistributeOptions struct {
	// Shards is how many Citus shards each table is cut into, and so the most workers that can share it. The default is 32.
	Shards int
}

// Distribute spreads a migrated database over the workers of the Citus cluster whose
// coordinator it is on, by logical cluster. It does all of that or none of it. Other
// Stores wait meanwhile, and then carry on with the distributed tables.
func (s *Store) Distribute(ctx context.Context, options DistributeOptions) error {
	err := s.engine.migrating(ctx, func(string) error {
		for more := true; more; {
			var err error
			if more, err = s.fillHealth(ctx); err != nil {
				return err
			}
		}
		return s.transaction(ctx, func(session *session) error {
			for _, statements := range []string{
				"BEGIN ISOLATION LEVEL READ COMMITTED",
				fmt.Sprintf(noTimeouts, true),
				fmt.Sprint("SET LOCAL citus.shard_count = ", cmp.Or(options.Shards, DefaultCitusShards)),
				"SET LOCAL citus.multi_shard_modify_mode = sequential",
				"LOCK TABLE kcpedia_store.state IN ACCESS EXCLUSIVE MODE",
				citusTables,
				"COMMIT",
			} {
				if err := session.run(ctx, statements); err != nil {
					return err
				}
			}
			return nil
		})
	})
	return s.wrapError(ctx, "distribute", err)
}
