package sqlstore

import (
	"cmp"
	"context"

	"github.com/kcpedia/kcpedia/internal/gvr"
)

// searchWork runs a search that has been given its snapshot. It may be called again,
// and what it has found counts only if no error is returned.
type searchWork func(*session, search) error

// readSearch is [Store.read] for a search. Where it can, it starts the search without
// waiting for the head, so that a plain page takes one round trip.
func (s *Store) readSearch(ctx context.Context, q search, work searchWork) (head bounds, err error) {
	// The head matters in two ways: whether any rows may have been replaced since the
	// snapshot, and how best to find them. So the last one seen will mostly do.
	guessed := q
	if q.revision != 0 {
		guessed.head = s.newestSeen.Load()
	}
	if behind := guessed.head - q.revision; behind >= 0 && behind <= recentChanges && !s.distributed.Load() {
		head, err = s.searchBeforeHead(ctx, guessed, work)
		if missedChanges := q.revision != 0 && behind == 0 && head.Revision > q.revision; !missedChanges && !head.distributed {
			return head, err
		}
	}
	err = againIfRebalanced(func() error {
		return s.read(ctx, q.revision, func(session *session, read bounds) error {
			head = read
			snapshot := q
			snapshot.setSnapshot(head)
			return work(session, snapshot)
		}, gvr.OfSources(q.sources)...)
	})
	return head, err
}

// searchBeforeHead reads the head along with the search's first statement, and checks it afterwards.
func (s *Store) searchBeforeHead(ctx context.Context, q search, work searchWork) (head bounds, err error) {
	err = s.transaction(ctx, func(session *session) error {
		s.engine.queueBeginRead(session)
		s.queueHead(session, &head)
		var lost error
		if q.revision < q.head {
			queueGapCheck(session, q.revision, &lost)
		}
		// A query of gorm's must not overtake the BEGIN.
		session.queueORM = true
		failure := work(session, q)
		if failure == nil {
			failure = session.endRead(ctx)
		}
		if failure != nil {
			if head.format == 0 {
				return failure
			}
			// The head may explain it better.
			session.rollback(ctx)
		}
		if err := s.admit(ctx, session, head.format); err != nil {
			return err
		}
		return cmp.Or(head.checkKept(ctx, session, q.revision, gvr.OfSources(q.sources)), lost, failure)
	})
	return head, err
}
