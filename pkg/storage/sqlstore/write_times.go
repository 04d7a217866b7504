package sqlstore

import (
	"sync"
	"time"
)

// WriteTimes is how long a Store's commits have taken so far.
type WriteTimes struct {
	Total time.Duration
	// Serial is the part of Total in which no other writer could commit. The work of all
	// writers together can grow until their serial times fill the clock.
	Serial time.Duration
	// Waiting is the part of Total that was spent waiting for other writers.
	Waiting time.Duration
}

// WriteTimes returns the sums since the Store was opened.
func (s *Store) WriteTimes() WriteTimes {
	s.writeTimes.mu.Lock()
	defer s.writeTimes.mu.Unlock()
	return s.writeTimes.sums
}

// commitTimes are readings of the database's clock during one commit. Each is zero if the commit did not get there.
type commitTimes struct {
	// It waited for the write lock from asked to locked, and for its turn from written to serial.
	asked, locked, written time.Time
	// It held the revision lock from serial to ended and, on Citus, again from publishing to published.
	serial, ended, publishing, published time.Time
}

type writeTimer struct {
	mu   sync.Mutex
	sums WriteTimes
}

func (t *writeTimer) add(began time.Time, c *commitTimes) {
	between := func(from, to time.Time) time.Duration {
		if from.IsZero() || to.Before(from) {
			return 0
		}
		return to.Sub(from)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sums.Total += time.Since(began)
	t.sums.Serial += between(c.serial, c.ended) + between(c.publishing, c.published)
	t.sums.Waiting += between(c.asked, c.locked) + between(c.written, c.serial)
}
