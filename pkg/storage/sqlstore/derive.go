package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

var _ storage.Deriver = (*Store)(nil)

// Derive implements [storage.Deriver].
func (s *Store) Derive(ctx context.Context) error {
	if s.distributed.Load() {
		return nil // Citus has no summaries, no counts of labels, and no row without its health.
	}
	steps := []func(context.Context) (more bool, err error){s.fillHealth}
	if s.engine.indexed() {
		steps = append(steps, s.summarizeNewRows, (&summaryMerger{store: s}).step, s.foldLabelChanges)
	}
	var err error
	for more := true; more && err == nil; {
		more = false
		for i := 0; i < len(steps) && err == nil; i++ {
			var again bool
			again, err = steps[i](ctx)
			more = more || again
		}
	}
	if errors.Is(err, storage.ErrExpired) || errors.Is(err, errNewlyDistributed) {
		// A row was trimmed between finding it and reading its body. The next call will not find it.
		return nil
	}
	return s.wrapError(ctx, "prepare searches", err)
}

// deriving runs one step in a transaction. Like any writer it refuses the database of another
// release, and reads state first, so that it cannot deadlock with a migration.
func (s *Store) deriving(ctx context.Context, work func(*session) error) error {
	return s.update(ctx, func(session *session) error {
		var format int64
		var distributed bool
		_, err := session.one(ctx, "SELECT format, distributed FROM kcpedia_store.state", nil, &format, &distributed)
		if err := cmp.Or(err, s.checkFormat(format), s.checkDistributed(session, distributed)); err != nil {
			return err
		}
		return work(session)
	})
}

// eachBody passes each row with its body. It reads those that are not at hand a few at a time.
func eachBody(ctx context.Context, s *session, rows []*row, visit func(r *row, body []byte)) error {
	for len(rows) > 0 {
		step := withinBytes(rows, bodyBudget)
		bodies, err := readBodies(ctx, s, slices.DeleteFunc(slices.Clone(step), func(r *row) bool { return r.content != nil }), false)
		if err != nil {
			return err
		}
		for _, r := range step {
			if r.content != nil {
				visit(r, r.content)
			} else {
				visit(r, bodies[r.body])
			}
		}
		rows = rows[len(step):]
	}
	return nil
}

// deriveColumns are all that deriving reads of a row o.
const deriveColumns = "o.res, o.rev, o.body, o.size"

// The most rows, and bytes of their bodies, that one transaction derives from.
const (
	deriveRows  = 2048
	deriveBytes = 32 << 20
)

// rowsToDerive runs a query of deriveColumns.
func rowsToDerive(ctx context.Context, s *session, query string, args ...any) (rows []*row, err error) {
	err = s.query(ctx, query, args, func(found scanner) error {
		r := &row{}
		rows = append(rows, r)
		return found.Scan(&r.res, &r.rev, &r.body, &r.size)
	})
	return rows, err
}

// withinBytes returns the first rows whose bodies fit a budget, and at least one if there is any.
func withinBytes(rows []*row, budget int) []*row {
	return rows[:withinBudget(rows, func(r *row) int { return int(r.size) }, budget)]
}
