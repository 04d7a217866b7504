package sqlstore

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// A count by label across the fleet would visit the row of every match. So on plain Postgres each
// commit that adds or removes labels also adds one row to label_changes, which locks nothing that
// another commit needs. A syncer later folds those rows into label_counts. In any snapshot, the
// two tables together say how many current objects have a label's term.

// Between these many rows of label_changes are folded in one transaction.
const minFolded, maxFolded = 16, 256

// queueLabelChanges records what it does to the counts to remove some rows of objects and add others.
func (w *writeTx) queueLabelChanges(removed, added []*row) {
	changes := map[int64]int64{}
	var terms []int64
	count := func(rows []*row, change int64) {
		for _, r := range rows {
			terms = r.appendLabelTerms(terms[:0])
			for _, term := range terms {
				changes[term] += change
			}
		}
	}
	count(removed, -1)
	count(added, 1)
	if maps.DeleteFunc(changes, func(_, change int64) bool { return change == 0 }); len(changes) == 0 {
		return
	}
	terms, objects := terms[:0], make([]int64, 0, len(changes))
	for term, change := range changes {
		terms, objects = append(terms, term), append(objects, change)
	}
	w.queue("INSERT INTO kcpedia_store.label_changes VALUES ($1, $2, $3)", w.revision, terms, objects)
}

// foldLabelChanges reports whether it should be called again.
func (s *Store) foldLabelChanges(ctx context.Context) (more bool, err error) {
	var waiting int
	err = s.connected(ctx, func(session *session) error {
		_, err := session.one(ctx, "SELECT count(*) FROM (SELECT FROM kcpedia_store.label_changes LIMIT $1) c", []any{maxFolded}, &waiting)
		return err
	})
	if err != nil || waiting < minFolded {
		return false, err
	}
	err = s.deriving(ctx, func(session *session) error {
		// Of several syncers, the one that locks this row does the work.
		locked, err := session.exec(ctx, "SELECT FROM kcpedia_store.summarized FOR UPDATE SKIP LOCKED")
		if err != nil || locked == 0 {
			return err
		}
		unused, err := column[int64](ctx, session, `WITH folded AS (
				DELETE FROM kcpedia_store.label_changes WHERE rev IN (SELECT rev FROM kcpedia_store.label_changes ORDER BY rev LIMIT $1) RETURNING terms, objects
			), counted AS (
				INSERT INTO kcpedia_store.label_counts AS old SELECT c.term, sum(c.objects) FROM folded, unnest(terms, objects) c (term, objects) GROUP BY c.term
				ON CONFLICT (term) DO UPDATE SET objects = old.objects + excluded.objects RETURNING term, objects
			) SELECT term FROM counted WHERE objects = 0`, maxFolded)
		if err != nil {
			return err
		}
		more = waiting == maxFolded
		return session.run(ctx, "DELETE FROM kcpedia_store.label_counts WHERE term = ANY($1)", unused)
	})
	return more, err
}

// keptCount selects the plan's count as n from those tables, if one label is all that it asks of the current objects.
func (plan *sourcePlan) keptCount(p *params) (query string, ok bool) {
	if plan.q.distributed || plan.q.after != nil || plan.confined || len(plan.hints.terms) != 1 || len(plan.Filter.Labels) != 1 ||
		len(plan.forCounting().compile(&params{}).conditions) > 0 {
		return "", false
	}
	// An object has one value for a key, so no two of these terms count it.
	terms := p.bind(slices.Compact(slices.Sorted(slices.Values(plan.hints.terms[0]))), "bigint[]")
	return fmt.Sprintf(`SELECT coalesce(sum(objects), 0)::bigint AS n, 0 AS rank FROM (
		SELECT objects FROM kcpedia_store.label_counts WHERE term = ANY(%[1]s) UNION ALL
		SELECT objects[array_position(terms, term)] FROM kcpedia_store.label_changes, unnest(%[1]s) term) kept`, terms), true
}
