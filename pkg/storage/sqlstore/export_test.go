package sqlstore

import "context"

// OutrunWalk takes so many revisions that a search for changes cannot walk back to the earlier ones.
func (s *Store) OutrunWalk(ctx context.Context) error {
	return s.write(ctx, nil, func(_ context.Context, w *writeTx) error {
		w.revision = w.nextRevision() + walkedRevisions
		return nil
	})
}

const MaxPrepared = maxPrepared

// PreparedStatements counts those of the connection that was used last.
func (s *Store) PreparedStatements(ctx context.Context) (count int, err error) {
	err = s.connected(ctx, func(session *session) error {
		_, err := session.one(ctx, "SELECT count(*) FROM pg_prepared_statements", nil, &count)
		return err
	})
	return count, err
}

// LosePreparedStatements does to the connection that was used last what a pooler does by changing its session.
func (s *Store) LosePreparedStatements(ctx context.Context) error {
	return s.connected(ctx, func(session *session) error { return session.run(ctx, "DEALLOCATE ALL") })
}
