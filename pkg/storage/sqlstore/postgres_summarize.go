package sqlstore

import (
	"cmp"
	"context"
	"slices"
)

// minUnsummarized is how many revisions may pass before their rows are summarized. Searches
// read those rows one by one, and summaries of fewer would soon have to be merged.
const minUnsummarized = 256

// summarizeNewRows summarizes some of the rows that no summary covers, and reports whether it should be called again.
//
// A row's content never changes under its revision, and whoever sees one revision has seen all
// before it. So one number says which rows are covered, and no writer has to wait for this.
func (s *Store) summarizeNewRows(ctx context.Context) (more bool, err error) {
	const progress = "SELECT through, (SELECT revision FROM kcpedia_store.state) FROM kcpedia_store.summarized"
	var through, head int64
	err = s.connected(ctx, func(session *session) error {
		_, err := session.one(ctx, progress, nil, &through, &head)
		return err
	})
	if s.recent.forget(through); err != nil || head-through < minUnsummarized {
		return false, err
	}
	err = s.deriving(ctx, func(session *session) error {
		// Of several syncers, the one that locks the row does the work.
		locked, err := session.one(ctx, progress+" FOR UPDATE SKIP LOCKED", nil, &through, &head)
		if err != nil || !locked || head-through < minUnsummarized {
			return err
		}
		// Without statistics, the planner would read and sort all the rows that are left, in every step.
		session.queue("SET LOCAL enable_bitmapscan = off")
		found, err := rowsToDerive(ctx, session, "SELECT "+deriveColumns+" FROM kcpedia_store.objects o WHERE rev > $1 AND rev <= $2 ORDER BY rev LIMIT $3",
			through, head, deriveRows)
		if err != nil {
			return err
		}
		rows := withinBytes(found, deriveBytes)
		if more = len(rows) == deriveRows || len(rows) < len(found); more {
			head = rows[len(rows)-1].rev
		}
		s.recent.fill(rows)
		if err := writeSummaries(ctx, session, rows); err != nil {
			return err
		}
		through = head
		return session.run(ctx, "UPDATE kcpedia_store.summarized SET through = $1", through)
	})
	if err == nil {
		s.recent.forget(through)
	}
	return more, err
}

var summaryColumns = []string{"res", "first_rev", "kind", "has_room", "bits", "revs"}

// writeSummaries covers rows that no other summary does.
func writeSummaries(ctx context.Context, s *session, rows []*row) error {
	slices.SortFunc(rows, func(a, b *row) int { return cmp.Or(cmp.Compare(a.res, b.res), cmp.Compare(a.rev, b.rev)) })
	// Filters of one kind are written together, so that a search reads few pages.
	var fields, texts [][]any
	var res int64
	next := new(summary)
	finish := func() {
		if len(next.revs) > 0 {
			fields = append(fields, []any{res, next.revs[0], fieldSummary, next.hasRoom(), next.fields.folded(), next.revs})
			texts = append(texts, []any{res, next.revs[0], textSummary, next.hasRoom(), next.text.folded(), next.revs})
			*next = summary{}
		}
	}
	err := eachBody(ctx, s, rows, func(r *row, body []byte) {
		if r.res != res || !next.hasRoom() {
			finish()
		}
		res = r.res
		next.add(r.rev, body)
	})
	if err != nil {
		return err
	}
	finish()
	if len(fields) == 0 {
		return nil
	}
	all := slices.Concat(fields, texts)
	return s.sendQueued(ctx, statement{insertion: &insertion{"summaries", summaryColumns, len(all), func(i int) []any { return all[i] }}})
}
