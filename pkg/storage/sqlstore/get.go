package sqlstore

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// selectByKey selects the rows of a table that have the key in $1 to $4, with their bodies.
func selectByKey(table, inCluster string) string {
	return "SELECT " + servedList + ", (SELECT b.body FROM kcpedia_store.bodies b WHERE b.id = o.body" + inCluster + ") FROM kcpedia_store." + table +
		" o WHERE o.res = $1 AND o.cluster = $2 AND o.namespace = $3 AND o.name = $4"
}

var (
	// The function get_object runs this on Postgres.
	getQuery = selectByKey("objects", "")
	// getAtQuery is for the revision in $5.
	getAtQuery = selectByKey("objects", " AND b.cluster = $2") + " AND o.rev + 0 <= $5 UNION ALL " +
		selectByKey("history", " AND b.cluster = $2") + " AND o.rev + 0 <= $5 AND o.rev_to > $5"
)

// Get implements [storage.Reader].
func (s *Store) Get(ctx context.Context, key storage.Key) (*storage.Object, error) {
	var r row
	var found bool
	var err error
	stored := newRowKey(key.Cluster, key.Namespace, key.Name)
	args := []any{resourceID(key.Resource), stored.cluster, stored.namespace, stored.name}
	if s.distributed.Load() {
		// A worker's newest row may not be published yet.
		err = againIfRebalanced(func() error {
			return s.read(ctx, 0, func(session *session, head bounds) (err error) {
				found, err = session.one(ctx, getAtQuery, append(args, head.Revision), r.served(&r.content)...)
				return err
			})
		})
	} else {
		query := getQuery
		if s.engine.indexed() {
			query = "SELECT * FROM kcpedia_store.get_object($1, $2, $3, $4)"
		}
		err = s.connected(ctx, func(session *session) error {
			return session.sendQueued(ctx, statement{query: query, args: args, prepared: true, each: func(stored scanner) error {
				found = true
				return stored.Scan(r.served(&r.content)...)
			}})
		})
		// Citus refuses that query, and the database may have been distributed since it was last read.
		if _, refused := errors.AsType[*pgconn.PgError](err); refused && s.Ping(ctx) == nil && s.distributed.Load() {
			return s.Get(ctx, key)
		}
	}
	if err == nil && !found {
		err = storage.ErrNotFound
	}
	if err != nil {
		return nil, s.wrapError(ctx, "get "+describeKey(key), err)
	}
	return r.object(key.Resource, r.content), nil
}

func describeKey(key storage.Key) string {
	return fmt.Sprintf("%s %q in cluster %q", key.Resource.GroupResource(), key.Name, key.Cluster)
}
