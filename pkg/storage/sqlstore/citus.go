package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// On Citus, the tables of objects are distributed by cluster. Two things follow.
//
// A statement must join those tables by cluster, and may not loop over one from an array.
//
// There is no snapshot across servers. A read takes state.revision from the coordinator,
// and only then a snapshot of each worker that it needs. That has every revision up to
// the head and perhaps later ones, so every read is of the past, and includes history.

// errNewlyDistributed means that a transaction was begun for the wrong kind of database, and must be begun again.
var errNewlyDistributed = errors.New("the database has been distributed")

// checkDistributed tells later sessions what one has found in the table state.
func (s *Store) checkDistributed(session *session, distributed bool) error {
	if distributed == session.distributed {
		return nil
	}
	s.distributed.Store(distributed)
	return errNewlyDistributed
}

// queueCitusSettings must come before the settings that the workers need too.
func (s *session) queueCitusSettings() {
	if s.distributed {
		// With one connection to each worker, a row that moves from objects to history is seen in exactly one of them.
		s.queue("SET LOCAL citus.multi_shard_modify_mode = sequential")
		s.queue("SET LOCAL citus.select_opens_transaction_block = on")
		s.queue("SET LOCAL citus.propagate_set_commands = local")
	}
}

// errRebalanced means that a worker's snapshot may be from before it was given some of the rows that were read from it.
var errRebalanced = fmt.Errorf("%w: Citus moved rows to another worker during the read; try again", storage.ErrUnavailable)

// readPlacements reads a digest of which worker has which rows.
func readPlacements(digest *string) statement {
	return statement{
		query: "SELECT md5(string_agg(placementid || ' ' || groupid, ' ' ORDER BY placementid)) FROM pg_dist_placement",
		each:  func(found scanner) error { return found.Scan(digest) },
	}
}

// againIfRebalanced repeats a read that has no effect but its result.
func againIfRebalanced(read func() error) error {
	err := read()
	for tries := 1; tries < 3 && errors.Is(err, errRebalanced); tries++ {
		err = read()
	}
	return err
}

// byIDs returns a statement with the rows' IDs as $1. On Citus it adds their clusters, so that only their workers are asked.
func (s *session) byIDs(query string, rows []*row, id func(*row) int64) (string, []any) {
	ids, clusters := make([]int64, len(rows)), map[string]bool{}
	for i, r := range rows {
		if ids[i] = id(r); s.distributed {
			clusters[r.cluster] = true
		}
	}
	if !s.distributed {
		return query, []any{ids}
	}
	return query + " AND cluster = ANY($2)", []any{ids, slices.Collect(maps.Keys(clusters))}
}

func revisionOf(r *row) int64 { return r.rev }
func bodyOf(r *row) int64     { return r.body }

// inCluster continues a condition on a table with the cluster that Citus finds its worker by.
func (s *session) inCluster(alias, cluster string) string {
	if s.distributed {
		return " AND " + alias + ".cluster = " + cluster
	}
	return ""
}

// sameCluster continues a condition with what Citus needs to join a table to the row o.
func (p *params) sameCluster(alias string) string {
	switch {
	case !p.distributed:
		return ""
	case len(p.reads) == 0:
		return " AND " + alias + ".cluster = o.cluster"
	}
	// Citus does not work out from the join which workers it can leave alone.
	return " AND " + alias + ".cluster = o.cluster AND " + p.oneOf(alias+".cluster", p.reads)
}

const readerPoll = 20 * time.Millisecond

// awaitReaders returns once every transaction that has read the table state so far has ended.
// Such a one may have yet to take a worker's snapshot, which must not lack what that state promised.
func (s *Store) awaitReaders(ctx context.Context) error {
	if !s.distributed.Load() {
		return nil
	}
	for readers := []string(nil); ; {
		err := s.connected(ctx, func(session *session) (err error) {
			readers, err = column[string](ctx, session, `SELECT DISTINCT virtualtransaction FROM pg_locks
				WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database()) AND relation = 'kcpedia_store.state'::regclass
				AND (virtualtransaction = ANY($1)) IS NOT FALSE`, readers)
			return err
		})
		if err != nil || len(readers) == 0 {
			return err
		}
		if !sleep.For(ctx, readerPoll) {
			return ctx.Err()
		}
	}
}
