package sqlstore

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Once rules are in force, whatever is put or begins to be served follows them. So
// content that does not can only move from objects to the superseded copies or to the
// history, and one pass over each, in that order, leaves none.

const (
	rulesPage = 500
	// watchDelay lets open watches read the new revisions before the states that those replaced are rewritten.
	watchDelay = time.Second
)

// rulePass applies a change of rules to one resource.
type rulePass struct {
	store *Store
	ruleChange
	of    resource
	rules *resourceRules
	storage.AppliedRules
}

// ApplyRules implements [storage.RuleKeeper].
func (s *Store) ApplyRules(ctx context.Context, applied func(storage.AppliedRules)) error {
	return s.wrapError(ctx, "apply the rules", s.applyRules(ctx, applied))
}

func (s *Store) applyRules(ctx context.Context, applied func(storage.AppliedRules)) error {
	passes, err := s.rulePasses(ctx)
	if err != nil {
		return err
	}
	for _, p := range passes {
		if err := p.rewriteObjects(ctx); err != nil {
			return fmt.Errorf("to %s: %w", p.Resource.GroupResource(), err)
		}
	}
	if slices.ContainsFunc(passes, func(p *rulePass) bool { return p.Drops }) && !sleep.For(ctx, watchDelay) {
		return ctx.Err()
	}
	for _, p := range passes {
		steps := []func(context.Context) error{p.finish}
		if p.Drops && p.rules != nil {
			steps = []func(context.Context) error{p.rewriteCopies, p.rewriteHistory, p.rebuildSummaries, p.finish}
		}
		for _, step := range steps {
			if err := step(ctx); err != nil {
				return fmt.Errorf("to the history of %s: %w", p.Resource.GroupResource(), err)
			}
		}
		applied(p.AppliedRules)
	}
	return nil
}

func (s *Store) rulePasses(ctx context.Context) (passes []*rulePass, err error) {
	err = s.read(ctx, 0, func(session *session, _ bounds) error {
		var changes []ruleChange
		if err := session.orm(ctx).Order("res").Find(&changes).Error; err != nil || len(changes) == 0 {
			return err
		}
		resources, err := readResources(ctx, session)
		if err != nil {
			return err
		}
		rules, err := s.currentRules(ctx, session)
		for _, change := range changes {
			of := newResource(resources[change.Res])
			passes = append(passes, &rulePass{store: s, ruleChange: change, of: of, rules: rules.of(of), AppliedRules: storage.AppliedRules{Resource: of.gvr()}})
		}
		return err
	})
	return passes, err
}

// finish leaves the change in place if the rules have changed again.
func (p *rulePass) finish(ctx context.Context) error {
	return p.store.update(ctx, func(session *session) error {
		return session.orm(ctx).Delete(&ruleChange{}, "res = ? AND token = ?", p.Res, p.Token).Error
	})
}

// rewrite is a stored row, and what the rules make of its content.
type rewrite struct {
	old, next *row
	// revise says that the row changes in more than its digest.
	revise bool
}

// readPage passes the first rows of a table that a condition selects, and returns the last one, or nil.
func (p *rulePass) readPage(ctx context.Context, table, condition string, args []any, visit func(stored, next *row)) (last *row, err error) {
	var rows []*row
	var bodies map[int64][]byte
	end := "0"
	if table == "history" {
		end = "o.rev_to"
	}
	query := fmt.Sprintf("SELECT %s, %s FROM kcpedia_store.%s o WHERE %s LIMIT %d", allList, end, table, condition, rulesPage)
	err = p.store.read(ctx, 0, func(session *session, _ bounds) error {
		err := session.query(ctx, query, args, func(found scanner) error {
			r := &row{}
			rows = append(rows, r)
			return found.Scan(append(r.all(), &r.revTo)...)
		})
		if rows = rows[:withinBudget(rows, rowSize, bodyBudget)]; err == nil {
			bodies, err = readBodies(ctx, session, rows, false)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, last = range rows {
		visit(last, p.rules.newRow(last.rowKey, bodies[last.body], last.target))
	}
	return last, nil
}

func (p *rulePass) rewriteObjects(ctx context.Context) error {
	for after := (rowKey{}); ; {
		var page []rewrite
		last, err := p.readPage(ctx, "objects", "o.res = $1 AND (o.cluster, o.namespace, o.name) > ($2, $3, $4) ORDER BY o.cluster, o.namespace, o.name",
			[]any{p.Res, after.cluster, after.namespace, after.name}, func(stored, next *row) {
				revise := next.size != stored.size || !slices.Equal(next.declared(), stored.declared())
				if revise || !bytes.Equal(next.digest, stored.digest) {
					page = append(page, rewrite{stored, next, revise})
				}
			})
		if err == nil && len(page) > 0 {
			err = p.writeObjects(ctx, page)
		}
		if err != nil || last == nil {
			return err
		}
		after = last.rowKey
	}
}

func (p *rulePass) writeObjects(ctx context.Context, page []rewrite) error {
	ops, size, revised := make([]op, len(page)), 0, 0
	for i, r := range page {
		ops[i], size = op{key: r.old.rowKey, put: r.next}, size+int(r.next.size)
	}
	err := p.store.submit(ctx, &request{
		bulk: true, rows: len(page), bytes: size,
		load: func(w *writeTx) { w.wantOps(p.of, ops) },
		apply: func(_ context.Context, w *writeTx) error {
			revised = 0
			a := &opApplier{writeTx: w, resourceRows: w.resources[p.Res]}
			for _, r := range page {
				// Other content has been written since, and so under the rules.
				served := a.served[r.old.rowKey]
				if served == nil || served.body != r.old.body {
					continue
				}
				if next := w.rules.of(p.of).apply(r.next); r.revise {
					next.byMirror = true
					a.serve(next, w.streams[served.stream])
					revised++
				} else if next.size == served.size {
					served.digest = next.digest
					w.queue("UPDATE kcpedia_store.objects SET digest = $1 WHERE rev = $2 AND cluster = $3", next.digest, served.rev, served.cluster)
				}
			}
			return nil
		},
	})
	p.Objects += revised
	return err
}

// rewriteCopies reads them one at a time. There are few, and any may be large.
func (p *rulePass) rewriteCopies(ctx context.Context) error {
	for c, found := (supersededCopy{}), true; found; {
		err := p.store.update(ctx, func(session *session) error {
			var first []supersededCopy
			err := session.orm(ctx).Where("res = ? AND (cluster, namespace, name, stream) > (?, ?, ?, ?)", p.Res, c.Cluster, c.Namespace, c.Name, c.Stream).
				Order("cluster, namespace, name, stream").Limit(1).Find(&first).Error
			if found = len(first) > 0; err != nil || !found {
				return err
			}
			c = first[0]
			next := p.rules.apply(c.row())
			if bytes.Equal(next.digest, c.Digest) && len(next.content) == len(c.Body) {
				return nil
			}
			return session.whereCopy(ctx, p.Res, c.key(), c.Stream).Where("digest = ?", c.Digest).Updates(&supersededCopy{Digest: next.digest, Body: next.content}).Error
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// rewriteHistory drops fields from past states, which keep their revisions and times.
func (p *rulePass) rewriteHistory(ctx context.Context) error {
	head, err := p.store.Head(ctx)
	condition := fmt.Sprintf("o.res = $1 AND %[1]s > 0 AND %[1]s > $2 AND %[1]s <= $3 ORDER BY %[1]s", byRevision("rev_to"))
	for last := (&row{}); last != nil && err == nil; {
		var page []rewrite
		// The size also finds a state whose body an earlier one shares, and has had rewritten.
		last, err = p.readPage(ctx, "history", condition, []any{p.Res, last.revTo, head.Revision}, func(stored, next *row) {
			if next.size != stored.size {
				page = append(page, rewrite{old: stored, next: next})
			}
		})
		if err == nil && len(page) > 0 {
			err = p.writeHistory(ctx, page)
			p.PastStates += len(page)
		}
	}
	return err
}

// writeHistory has watches refuse the states first. On Citus, one that has been let in could otherwise still read them rewritten.
func (p *rulePass) writeHistory(ctx context.Context, page []rewrite) error {
	err := p.store.submit(ctx, &request{apply: func(_ context.Context, w *writeTx) error {
		through := page[len(page)-1].old.revTo
		w.queue("UPDATE kcpedia_store.resources SET rewritten = $1 WHERE id = $2 AND rewritten < $1", through, p.Res)
		w.queue("UPDATE kcpedia_store.state SET rewritten = $1 WHERE rewritten < $1", through)
		return nil
	}})
	if err == nil {
		err = p.store.awaitReaders(ctx)
	}
	if err != nil {
		return err
	}
	return p.store.submit(ctx, &request{bulk: true, rows: len(page), bytes: bodyBudget, apply: func(_ context.Context, w *writeTx) error {
		for _, r := range page {
			w.rewriteState(r.old, r.next)
		}
		return nil
	}})
}

// rewriteState replaces all that a past state has from its content, other than what no rule may drop.
// The sizes keep a pass that is behind another from putting back what that one has dropped.
func (w *writeTx) rewriteState(old, next *row) {
	const (
		state = `UPDATE kcpedia_store.history SET size = $1, digest = $2, health = $3, health_reason = $4, health_since = $5, refs = %s
			WHERE rev = $7 AND size = $8 AND cluster = $9`
		body = "UPDATE kcpedia_store.bodies SET body = $1%s WHERE id = $2 AND length(body) = $3"
	)
	values := []any{next.size, next.digest, next.health.state, next.health.reason, next.health.since, next.refs, old.rev, old.size, old.cluster}
	if w.store.engine.indexed() {
		if values[5] = nil; next.refs != nil {
			values[5] = string(next.refs)
		}
		w.queue(fmt.Sprintf(state, "$6::jsonb"), values...)
		w.queue(fmt.Sprintf(body, ", doc = $4::jsonb")+" AND cluster = $5", next.content, old.body, len(next.original), string(next.doc), old.cluster)
	} else {
		w.queue(fmt.Sprintf(state, "$6"), values...)
		w.queue(fmt.Sprintf(body, ""), next.content, old.body, len(next.original))
	}
}

// rebuildSummaries takes the replaced rows out of them, since a Bloom filter can confirm a guess.
func (p *rulePass) rebuildSummaries(ctx context.Context) (err error) {
	merger := &summaryMerger{store: p.store, queue: []mergeTask{{res: p.Res, stale: true, purge: true}}}
	for p.store.engine.indexed() && !p.store.distributed.Load() && len(merger.queue) > 0 && err == nil {
		_, err = merger.step(ctx)
	}
	return err
}

// checkWatchable refuses a replay of states that have lost fields since a watcher saw them. It could
// not tell that one has stopped matching. With no resources given, it checks them all.
func (head bounds) checkWatchable(ctx context.Context, s *session, after int64, resources []schema.GroupVersionResource) (err error) {
	rewritten := after < head.rewritten
	if rewritten && len(resources) > 0 {
		ids := make([]int64, len(resources))
		for i, resource := range resources {
			ids[i] = resourceID(resource)
		}
		rewritten, err = s.one(ctx, "SELECT 1 FROM kcpedia_store.resources WHERE id = ANY($1) AND rewritten > $2 LIMIT 1", []any{ids, after}, new(int))
	}
	if rewritten && err == nil {
		err = fmt.Errorf("revision %d is %w: fields have been dropped since", after, storage.ErrExpired)
	}
	return err
}
