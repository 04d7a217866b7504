// Package fairness shares a server between its users.
//
// Kubernetes's queueset does not fit. It fills every seat while there is work, and
// a running search cannot be preempted, so one user's slow searches would make all
// others wait for one to end. Nor can its requests give up a seat while their
// client is slow to read.
package fairness

import (
	"container/list"
	"context"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
)

// Queue has seats for the work that may run at once. A user gets another only
// while holding fewer than are free. So one user alone gets half, two get a third
// each, and someone new finds a seat unless about as many users are busy as there
// are seats. A seat goes to whoever holds the fewest, and then to them in turn.
type Queue struct {
	queued prometheus.Gauge
	// most is how many seats one user may hold, however many are free.
	most int

	mu   sync.Mutex
	free int
	held map[string]int
	// waiting has a line for each user who waits.
	waiting map[string]*line
	turns   uint64
}

type line struct {
	// turn orders the lines of users who hold equally many seats.
	turn uint64
	// seated holds a channel for each waiter, which is closed when it has a seat.
	seated list.List
}

// NewQueue returns a queue that counts its waiters in a gauge.
func NewQueue(seats int, queued prometheus.Gauge) *Queue {
	return &Queue{queued: queued, most: seats, free: seats, held: map[string]int{}, waiting: map[string]*line{}}
}

// NewCappedQueue is [NewQueue] for users who may each hold only so many seats, however many are free.
func NewCappedQueue(seats, most int, queued prometheus.Gauge) *Queue {
	q := NewQueue(seats, queued)
	q.most = most
	return q
}

// Seat is one request's place in a queue. It may be taken and left many times, by
// one goroutine at a time.
type Seat struct {
	queue *Queue
	user  string
	taken bool
}

// Seat returns a seat that has not been taken.
func (q *Queue) Seat(user string) *Seat { return &Seat{queue: q, user: user} }

// Taken reports whether the seat is held.
func (s *Seat) Taken() bool { return s.taken }

// TryTake takes the seat if that needs no wait.
func (s *Seat) TryTake() bool {
	q := s.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	// Those who wait hold at least as many as are free, so this passes nobody with fewer.
	if !s.taken && q.held[s.user] < min(q.free, q.most) {
		q.give(s.user)
		s.taken = true
	}
	return s.taken
}

// Take waits for the user's turn, or returns the error of ctx.
func (s *Seat) Take(ctx context.Context) error {
	if s.TryTake() {
		return nil
	}
	q, seated := s.queue, make(chan struct{})
	q.queued.Inc()
	defer q.queued.Dec()
	q.mu.Lock()
	own := q.waiting[s.user]
	if own == nil {
		q.turns++
		own = &line{turn: q.turns}
		q.waiting[s.user] = own
	}
	place := own.seated.PushBack(seated)
	q.dispatch()
	q.mu.Unlock()

	select {
	case <-seated:
	case <-ctx.Done():
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	select {
	case <-seated:
		s.taken = true
		return nil
	default:
		q.remove(s.user, place)
		return ctx.Err()
	}
}

// Leave gives the seat up, if it is held.
func (s *Seat) Leave() {
	if !s.taken {
		return
	}
	s.taken = false
	q := s.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.free++
	if q.held[s.user]--; q.held[s.user] == 0 {
		delete(q.held, s.user)
	}
	q.dispatch()
}

func (q *Queue) give(user string) {
	q.free--
	q.held[user]++
}

func (q *Queue) remove(user string, place *list.Element) {
	own := q.waiting[user]
	if own.seated.Remove(place); own.seated.Len() == 0 {
		delete(q.waiting, user)
	}
}

// dispatch seats all whose turn it is.
func (q *Queue) dispatch() {
	for {
		var next *line
		var nextUser string
		fewest := min(q.free, q.most)
		for user, candidate := range q.waiting {
			if held := q.held[user]; held < fewest || held == fewest && next != nil && candidate.turn < next.turn {
				next, nextUser, fewest = candidate, user, held
			}
		}
		if next == nil {
			return
		}
		q.give(nextUser)
		q.turns++
		next.turn = q.turns
		close(next.seated.Front().Value.(chan struct{}))
		q.remove(nextUser, next.seated.Front())
	}
}
