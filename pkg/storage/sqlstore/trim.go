package sqlstore

import (
	"cmp"
	"context"
	"strings"
	"time"
)

const trimStep = 1000

// Trim implements [storage.Writer].
func (s *Store) Trim(ctx context.Context, retention time.Duration) error {
	return s.wrapError(ctx, "trim history", s.trim(ctx, retention))
}

func (s *Store) trim(ctx context.Context, retention time.Duration) error {
	// Readers are refused the old revisions first, and only then do their rows go.
	var before, kept keptHistory
	err := s.submit(ctx, &request{
		prepare: func(ctx context.Context, w *writeTx) (err error) {
			if before, err = readKeptHistory(ctx, w.session); err == nil {
				kept, err = w.advance(ctx, before, retention)
			}
			return err
		},
		apply: func(ctx context.Context, w *writeTx) error { return w.saveKeptHistory(ctx, before, kept) },
	})
	if err == nil {
		err = s.awaitReaders(ctx)
	}
	if err != nil {
		return err
	}
	oldest := kept.earliest()
	for _, step := range []func(context.Context, *session, int64) (int64, error){trimHistory, trimCommits} {
		if err := s.inSteps(ctx, func(session *session) (int64, error) { return step(ctx, session, oldest) }); err != nil {
			return err
		}
	}
	if len(kept.own) > 0 {
		if err := s.trimResources(ctx); err != nil {
			return err
		}
	}
	if oldest < kept.usual {
		if err := s.thinCommits(ctx, before.usual, kept.usual); err != nil {
			return err
		}
	}
	if err := s.submit(ctx, &request{prepare: func(ctx context.Context, w *writeTx) error { return w.trimSmallTables(ctx, oldest) }}); err != nil {
		return err
	}
	// A shard that nobody mirrors any more has no writer of its own to do this.
	if err := s.resumeRefreshes(ctx, nil); err != nil {
		return err
	}
	return s.trimWorkspaces(ctx)
}

// inSteps repeats a step, each time in a transaction of its own, until it does less than trimStep.
func (s *Store) inSteps(ctx context.Context, step func(*session) (int64, error)) (err error) {
	for done := int64(trimStep); done == trimStep && err == nil; {
		err = s.update(ctx, func(session *session) (err error) {
			done, err = step(session)
			return err
		})
	}
	return err
}

func trimHistory(ctx context.Context, s *session, oldest int64) (int64, error) {
	return deleteHistory(ctx, s, `rev_to <= (SELECT max(rev_to) FROM
		(SELECT rev_to FROM kcpedia_store.history WHERE rev_to <= $1 ORDER BY rev_to LIMIT $2) step)`, oldest, trimStep)
}

// deleteHistory deletes past states, and the bodies that no later state shares.
func deleteHistory(ctx context.Context, s *session, condition string, args ...any) (trimmed int64, err error) {
	var bodies []int64
	err = s.query(ctx, "DELETE FROM kcpedia_store.history WHERE "+condition+" RETURNING body, last_body",
		args, func(found scanner) error {
			var body int64
			var last bool
			err := found.Scan(&body, &last)
			if trimmed++; last {
				bodies = append(bodies, body)
			}
			return err
		})
	if err != nil || len(bodies) == 0 {
		return trimmed, err
	}
	return trimmed, s.run(ctx, "DELETE FROM kcpedia_store.bodies WHERE id = ANY($1)", bodies)
}

func trimCommits(ctx context.Context, s *session, oldest int64) (int64, error) {
	return s.exec(ctx, `DELETE FROM kcpedia_store.commits WHERE rev <= (SELECT max(rev) FROM
		(SELECT rev FROM kcpedia_store.commits WHERE rev < $1 ORDER BY rev LIMIT $2) step)`, oldest, trimStep)
}

func (w *writeTx) trimSmallTables(ctx context.Context, oldest int64) error {
	err := cmp.Or(
		w.orm(ctx).Delete(&gap{}, "last_rev < ?", oldest).Error,
		w.orm(ctx).Delete(&catalogChange{}, "rev <= ?", oldest).Error,
		trimSchemas(ctx, w.session))
	if err != nil {
		return err
	}
	leases, now, err := w.store.readLeases(ctx, w.session)
	for _, l := range leases {
		// Each run of a syncer leaves a lease of its own behind.
		if err == nil && strings.Contains(l.Name, "/") && l.abandoned(now) && l.ExpiresAt.Before(now) {
			err = w.orm(ctx).Delete(&lease{}, "name = ? AND token = ?", l.Name, l.Token).Error
		}
	}
	return err
}
