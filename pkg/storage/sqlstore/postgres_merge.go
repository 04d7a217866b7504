package sqlstore

import (
	"context"
	"fmt"
)

const (
	// mergeInterval is the fewest revisions that pass between looks for summaries to merge.
	mergeInterval = 4096
	// mergeStep is the most summaries that one transaction looks at.
	mergeStep = 128
)

// summaryMerger builds anew the summaries that cover few rows, because they were made
// of few or because the rest have been replaced. That keeps the number of summaries in
// proportion to that of objects. It works in short steps, between which new rows are summarized.
type summaryMerger struct {
	store *Store
	queue []mergeTask
}

// mergeTask is the summaries of a resource that start after a revision.
type mergeTask struct {
	res, after int64
	// stale says that most of the rows they cover are gone. Otherwise only those with room are merged.
	stale bool
	// purge says that not one row that is gone may stay covered.
	purge bool
}

func (m *summaryMerger) step(ctx context.Context) (more bool, err error) {
	if len(m.queue) == 0 {
		err = m.findTasks(ctx)
		return len(m.queue) > 0, err
	}
	return true, m.store.deriving(ctx, func(s *session) error {
		// This keeps two syncers from covering a row twice.
		if err := s.run(ctx, "SELECT FROM kcpedia_store.summarized FOR UPDATE"); err != nil {
			return err
		}
		done, err := m.queue[0].advance(ctx, s)
		if done {
			m.queue = m.queue[1:]
		}
		return err
	})
}

func (m *summaryMerger) findTasks(ctx context.Context) error {
	// A look reads every summary, so the more there are, the longer it waits.
	const isDue = ` WHERE through >= merged + greatest($1, (SELECT reltuples::bigint / 2 FROM pg_class WHERE oid = 'kcpedia_store.summaries'::regclass))`
	var due bool
	err := m.store.connected(ctx, func(s *session) (err error) {
		due, err = s.one(ctx, "SELECT FROM kcpedia_store.summarized"+isDue, []any{mergeInterval})
		return err
	})
	if err != nil || !due {
		return err
	}
	return m.store.deriving(ctx, func(s *session) error {
		if taken, err := s.exec(ctx, "UPDATE kcpedia_store.summarized SET merged = through"+isDue, mergeInterval); err != nil || taken == 0 {
			return err
		}
		return s.query(ctx, `SELECT res, stale FROM (
			SELECT res, count(*) FILTER (WHERE has_room) AS with_room, sum(cardinality(revs)) AS covered
			FROM kcpedia_store.summaries WHERE kind = $1 GROUP BY res) s
			LEFT JOIN (SELECT res, sum(objects) AS objects FROM kcpedia_store.streams GROUP BY res) stored USING (res),
			LATERAL (SELECT coalesce(objects, 0) = 0 OR covered > 2 * objects + 64) t (stale)
			WHERE stale OR with_room > 8 + covered / 1000`, []any{fieldSummary}, func(found scanner) error {
			var task mergeTask
			err := found.Scan(&task.res, &task.stale)
			m.queue = append(m.queue, task)
			return err
		})
	})
}

func (t *mergeTask) advance(ctx context.Context, s *session) (done bool, err error) {
	var looked int
	var sparse, revs []int64
	err = s.query(ctx, fmt.Sprintf(`SELECT first_rev, has_room, cardinality(revs), ARRAY(SELECT rev FROM kcpedia_store.objects WHERE rev = ANY(s.revs))
		FROM kcpedia_store.summaries s WHERE res = $1 AND kind = %d AND first_rev > $2 AND (has_room OR $3) ORDER BY first_rev LIMIT %d`, fieldSummary, mergeStep),
		[]any{t.res, t.after, t.stale}, func(found scanner) error {
			var hasRoom bool
			var covered int
			var left []int64
			err := found.Scan(&t.after, &hasRoom, &covered, &left)
			if looked++; hasRoom || 4*len(left) < 3*covered || t.purge && len(left) < covered {
				sparse, revs = append(sparse, t.after), append(revs, left...)
			}
			return err
		})
	if done = looked < mergeStep; err != nil || len(sparse) == 0 {
		return done, err
	}
	err = s.run(ctx, "DELETE FROM kcpedia_store.summaries WHERE res = $1 AND kind IN ($2, $3) AND first_rev = ANY($4)", t.res, fieldSummary, textSummary, sparse)
	if err != nil {
		return done, err
	}
	rows, err := rowsToDerive(ctx, s, "SELECT "+deriveColumns+" FROM kcpedia_store.objects o WHERE rev = ANY($1)", revs)
	if err != nil {
		return done, err
	}
	return done, writeSummaries(ctx, s, rows)
}
