package sqlstore

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Citus commits on the coordinator first, and then on each worker. A worker that is cut
// off in between gets the commit only when Citus recovers it. So a commit leaves
// state.revision as it is, and adds a row to the table unpublished. Once its writer knows
// that it has arrived on every worker, a second transaction publishes it: that raises
// state.revision as far as all commits have arrived.

const (
	// overdueAfter is how long a commit's own writer is given to publish it. Then the next one asks the workers.
	overdueAfter = time.Second
	arrivalPoll  = 2 * time.Millisecond
)

var errNotArrived = fmt.Errorf("%w: a commit has not reached every worker of Citus; it is served once they are all up and Citus has recovered it", storage.ErrUnavailable)

// lastWritten is the newest revision that has been committed, in a query of the table state.
func (w *writeTx) lastWritten() string {
	if w.distributed {
		return "greatest(revision, (SELECT max(rev) FROM kcpedia_store.unpublished))"
	}
	return "revision"
}

// awaitArrival returns once the workers have every commit that wrote to one of the streams, or to
// any if those are nil. It also refuses to go on past an overdue commit, behind which nothing is published.
func (w *writeTx) awaitArrival(ctx context.Context, streams []int64) error {
	if !w.distributed {
		return nil
	}
	return w.awaitNone(ctx, "NOT arrived AND (streams && $2) IS NOT FALSE", streams)
}

// awaitNone waits until no unpublished commit meets a condition, in which the argument is $2.
func (s *session) awaitNone(ctx context.Context, condition string, argument any) error {
	for deadline := time.Now().Add(overdueAfter); ; {
		var waiting, overdue bool
		_, err := s.one(ctx, `SELECT coalesce(bool_or(`+condition+`), false),
			coalesce(bool_or(NOT arrived AND written_at < clock_timestamp() - make_interval(secs => $1)), false) FROM kcpedia_store.unpublished`,
			[]any{overdueAfter.Seconds(), argument}, &waiting, &overdue)
		switch {
		case err != nil || !waiting && !overdue:
			return err
		case overdue || time.Now().After(deadline):
			return errNotArrived
		case !sleep.For(ctx, arrivalPoll):
			return ctx.Err()
		}
	}
}

// commitOnWorkers commits, and returns once the commit is published.
func (w *writeTx) commitOnWorkers(ctx context.Context) error {
	token := rand.Text()
	w.queue("INSERT INTO kcpedia_store.unpublished (token, rev, streams, written_at) VALUES ($1, $2, $3, clock_timestamp())", token, w.revision, w.ownStreams)
	// A warning is all that Citus gives if a worker has not confirmed its part.
	var warned bool
	w.queue("SET LOCAL client_min_messages = warning")
	err := w.sendQueued(ctx, statement{query: "COMMIT", warned: &warned}, readClock(&w.times.ended))
	if w.committed = err == nil; err != nil {
		return err
	} else if warned {
		return errNotArrived
	}
	head, err := w.publish(ctx, []string{token}, &w.times)
	if err != nil || head >= w.revision {
		return err
	}
	return w.awaitNone(ctx, "token = $2", token)
}

// publish records that some commits have arrived, and returns the revision that readers now see.
// It is one round trip, so a writer that stalls cannot do so with the revision lock held.
func (s *session) publish(ctx context.Context, tokens []string, times *commitTimes) (head int64, err error) {
	s.queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	// A crash that undoes this leaves the commits in unpublished, from where they are published again.
	s.queue("SET LOCAL synchronous_commit = off")
	s.keepsPlans = true
	s.queue("SELECT FROM kcpedia_store.state FOR UPDATE")
	s.queued = append(s.queued, readClock(&times.publishing))
	s.queue("UPDATE kcpedia_store.unpublished SET arrived = true WHERE token = ANY($1)", tokens)
	s.queueQuery(`WITH published AS (
			DELETE FROM kcpedia_store.unpublished WHERE rev < ALL (SELECT rev FROM kcpedia_store.unpublished WHERE NOT arrived) RETURNING rev)
		UPDATE kcpedia_store.state SET revision = greatest(revision, (SELECT max(rev) FROM published)) RETURNING revision`, nil,
		func(found scanner) error { return found.Scan(&head) })
	s.queue("NOTIFY kcpedia")
	err = s.sendQueued(ctx, statement{query: "COMMIT"}, readClock(&times.published))
	return head, err
}

// workersLackCommits holds unless every worker answers, and has no prepared transaction
// that the coordinator had committed when the statement began.
const workersLackCommits = `SELECT EXISTS (
	SELECT FROM run_command_on_workers($$SELECT coalesce(string_agg(gid, ' '), '') FROM pg_prepared_xacts WHERE database = current_database()$$) worker
	WHERE NOT worker.success OR EXISTS (SELECT FROM pg_dist_transaction WHERE gid = ANY(string_to_array(worker.result, ' '))))`

// recoverCommits publishes the commits whose writers died first, or were warned.
func (s *Store) recoverCommits(ctx context.Context) error {
	return s.transaction(ctx, func(session *session) error {
		tokens, err := column[string](ctx, session, "SELECT token FROM kcpedia_store.unpublished WHERE NOT arrived")
		if err != nil || len(tokens) == 0 {
			return err
		}
		var lacking, mayRecover bool
		_, err = session.one(ctx, workersLackCommits+", has_function_privilege('recover_prepared_transactions()', 'EXECUTE')", nil, &lacking, &mayRecover)
		if err == nil && lacking && mayRecover {
			// Citus does this by itself too, but only once a minute.
			if err = session.run(ctx, "SELECT recover_prepared_transactions()"); err == nil {
				_, err = session.one(ctx, workersLackCommits, nil, &lacking)
			}
		}
		if err != nil {
			return err
		} else if lacking {
			return errNotArrived
		}
		_, err = session.publish(ctx, tokens, &commitTimes{})
		return err
	})
}
