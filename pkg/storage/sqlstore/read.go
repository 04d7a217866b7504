package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// How long, and how often, the rest of a list looks for a standby that has its snapshot.
const (
	standbyWait  = 5 * time.Second
	standbyRetry = 50 * time.Millisecond
)

// bounds are the revisions that a snapshot can answer for.
type bounds struct {
	storage.Head
	// watchableFrom is the oldest revision that changes may be read from, if that is after Oldest.
	watchableFrom int64
	// earliest is the oldest revision of the resource that is kept longest, where Oldest holds for all.
	earliest int64
	// rewritten is the last revision that ended a state from which fields have since been dropped.
	rewritten int64
	// epoch is that of the last commit, and format that of the last migration.
	epoch  string
	format int64
	// distributed says that the workers of Citus may have later revisions than this.
	distributed bool
}

// read runs work on one snapshot of the database, after checking that the
// snapshot can answer for a revision, unless that is 0. It must be able to for the
// given resources or, with none given, for all.
func (s *Store) read(ctx context.Context, revision int64, work func(*session, bounds) error, resources ...schema.GroupVersionResource) error {
	err := s.transaction(ctx, func(session *session) error {
		s.engine.queueBeginRead(session)
		var lost error
		if revision != 0 {
			queueGapCheck(session, revision, &lost)
		}
		head, err := s.readHead(ctx, session)
		if err == nil {
			err = s.checkDistributed(session, head.distributed)
		}
		if err == nil {
			err = cmp.Or(head.checkKept(ctx, session, revision, resources), lost)
		}
		if err != nil {
			return err
		}
		if err := work(session, head); err != nil {
			return err
		}
		return session.endRead(ctx)
	})
	if errors.Is(err, errNewlyDistributed) {
		return s.read(ctx, revision, work, resources...)
	}
	return err
}

// readReached is read for a revision that another connection has already shown.
// Behind one address for several standbys, this connection's may be behind. It is
// then closed, so that the next one can lead elsewhere.
func (s *Store) readReached(ctx context.Context, revision int64, work func(*session, bounds) error, resources ...schema.GroupVersionResource) error {
	for deadline := time.Now().Add(standbyWait); ; {
		err := s.read(ctx, 0, func(session *session, head bounds) error {
			if err := head.check(ctx, session, revision, resources...); err != nil {
				if errors.Is(err, storage.ErrFuture) {
					discard(session.conn)
				}
				return err
			}
			return work(session, head)
		})
		if !errors.Is(err, storage.ErrFuture) {
			return err
		}
		if time.Now().After(deadline) || !sleep.For(ctx, standbyRetry) {
			return fmt.Errorf("%w: no standby that was tried has reached revision %d", storage.ErrUnavailable, revision)
		}
	}
}

func (s *Store) queueHead(session *session, head *bounds) {
	const query = "SELECT format, epoch, revision, oldest, catalog, watchable_from, coalesce(earliest, oldest), rewritten, distributed FROM kcpedia_store.state"
	session.queued = append(session.queued, statement{query: query, prepared: true, each: func(found scanner) error {
		err := found.Scan(&head.format, &head.epoch, &head.Revision, &head.Oldest, &head.Catalog, &head.watchableFrom, &head.earliest, &head.rewritten, &head.distributed)
		if err == nil {
			s.newestSeen.Store(head.Revision)
			s.distributed.Store(head.distributed)
		}
		return err
	}})
}

func (s *Store) readHead(ctx context.Context, session *session) (head bounds, err error) {
	s.queueHead(session, &head)
	if err := session.sendQueued(ctx); err != nil {
		return head, err
	}
	return head, s.admit(ctx, session, head.format)
}

// admit returns an error unless this build may read a format. A newer one may admit it as a reader, though never as a writer.
func (s *Store) admit(ctx context.Context, session *session, number int64) error {
	if number > s.format {
		var stored format
		err := session.orm(ctx).Find(&stored, "format = ?", number).Error
		if err != nil || stored.OldestReader != 0 && stored.OldestReader <= s.format {
			return err
		}
	}
	return s.checkFormat(number)
}

// check returns an error unless the snapshot can answer for a revision, or that is 0.
func (head bounds) check(ctx context.Context, session *session, revision int64, resources ...schema.GroupVersionResource) error {
	if err := head.checkKept(ctx, session, revision, resources); err != nil || revision == 0 || revision == head.Revision {
		return err
	}
	var lost error
	queueGapCheck(session, revision, &lost)
	err := session.sendQueued(ctx)
	return cmp.Or(err, lost)
}

// checkKept is check, but for the gaps.
func (head bounds) checkKept(ctx context.Context, session *session, revision int64, resources []schema.GroupVersionResource) error {
	switch {
	case revision == 0 || revision == head.Revision:
		return nil
	case revision > head.Revision:
		return fmt.Errorf("revision %d is %w, which is at %d", revision, storage.ErrFuture, head.Revision)
	case revision < head.earliest:
		return fmt.Errorf("revision %d is %w, which starts at %d", revision, storage.ErrExpired, head.earliest)
	case revision < head.Oldest:
		return head.checkResources(ctx, session, revision, resources)
	}
	return nil
}

// queueGapCheck has the next round trip set lost if a revision is in a gap.
func queueGapCheck(session *session, revision int64, lost *error) {
	const query = "SELECT 1 FROM kcpedia_store.gaps WHERE first_rev <= $1 AND last_rev >= $1"
	session.queued = append(session.queued, statement{query: query, args: []any{revision}, prepared: true, each: func(scanner) error {
		*lost = fmt.Errorf("revision %d is %w: it was lost when the database failed over or was restored", revision, storage.ErrExpired)
		return nil
	}})
}

func (s *Store) checkFormat(format int64) error {
	switch {
	case format > s.format:
		return fmt.Errorf("%w: %s has format %d, and this kcpedia knows formats up to %d; run a newer release",
			storage.ErrMisconfigured, s.name, format, s.format)
	case format < s.format:
		return fmt.Errorf("%w: %s has format %d, and is waiting for a syncer to upgrade it to %d",
			storage.ErrUnavailable, s.name, format, s.format)
	}
	return nil
}

// Head implements [storage.Reader].
func (s *Store) Head(ctx context.Context) (storage.Head, error) {
	var head bounds
	err := s.connected(ctx, func(session *session) (err error) {
		head, err = s.readHead(ctx, session)
		return err
	})
	return head.Head, s.wrapError(ctx, "read the revision", err)
}

// RevisionAt implements [storage.Reader].
func (s *Store) RevisionAt(ctx context.Context, at time.Time) (revision int64, err error) {
	err = s.read(ctx, 0, func(session *session, head bounds) error {
		if revision, err = revisionAt(ctx, session, at); err == nil && revision < head.earliest {
			return fmt.Errorf("that time is %w", storage.ErrExpired)
		}
		return err
	})
	return revision, s.wrapError(ctx, "find the state at "+at.UTC().Format(time.RFC3339), err)
}

// revisionAt returns 0 for a time before every commit that is kept.
func revisionAt(ctx context.Context, s *session, at time.Time) (revision int64, err error) {
	// On Citus, the newest commits may not be published yet.
	_, err = s.one(ctx, `SELECT rev FROM kcpedia_store.commits WHERE changed_at <= $1 AND rev + 0 <= (SELECT revision FROM kcpedia_store.state)
		ORDER BY changed_at DESC, rev DESC LIMIT 1`, []any{at.Truncate(time.Microsecond)}, &revision)
	return revision, err
}

const pollInterval = 100 * time.Millisecond

// Wakeups implements [storage.Reader].
func (s *Store) Wakeups(ctx context.Context) <-chan struct{} {
	wakeups := make(chan struct{}, 1)
	var sending sync.Mutex
	wake := func() {
		sending.Lock()
		defer sending.Unlock()
		if ctx.Err() == nil && len(wakeups) == 0 {
			wakeups <- struct{}{}
		}
	}
	go func() {
		var listener sync.WaitGroup
		listener.Go(func() { s.engine.listen(ctx, wake) })
		ticker := time.NewTicker(pollInterval)
		defer ticker.Stop()
		for ctx.Err() == nil {
			select {
			case <-ticker.C:
				wake()
			case <-ctx.Done():
			}
		}
		listener.Wait()
		sending.Lock()
		defer sending.Unlock()
		close(wakeups)
	}()
	return wakeups
}
