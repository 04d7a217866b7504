package fairness_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/kcpedia/kcpedia/internal/apiserver/fairness"
)

func gauge() prometheus.Gauge { return prometheus.NewGauge(prometheus.GaugeOpts{Name: "test"}) }

// crowd is users with one-letter names at a queue.
type crowd struct {
	*testing.T
	queue *fairness.Queue
	// seats are in the order in which they were taken, and order names their users.
	seats []*fairness.Seat
	order string
	taken chan func()
}

func withCrowd(t *testing.T, seats int, test func(*crowd)) {
	synctest.Test(t, func(t *testing.T) {
		test(&crowd{T: t, queue: fairness.NewQueue(seats, gauge()), taken: make(chan func(), 1000)})
	})
}

func (c *crowd) arrive(users string) {
	for _, user := range strings.Split(users, "") {
		go func() {
			if seat := c.queue.Seat(user); seat.Take(c.Context()) == nil {
				c.taken <- func() { c.seats, c.order = append(c.seats, seat), c.order+user }
			}
		}()
		c.settle()
	}
}

func (c *crowd) settle() {
	for synctest.Wait(); len(c.taken) > 0; {
		(<-c.taken)()
	}
}

func (c *crowd) finishOldest(count int) {
	for range count {
		c.seats[0].Leave()
		c.seats = c.seats[1:]
		c.settle()
	}
}

func (c *crowd) want(order string) {
	c.Helper()
	if c.order != order {
		c.Errorf("seats went to %s, want %s", c.order, order)
	}
}

func TestBusyUsersLeaveSeatsForOthers(t *testing.T) {
	withCrowd(t, 8, func(c *crowd) {
		c.arrive(strings.Repeat("a", 40))
		c.want("aaaa")
		c.arrive(strings.Repeat("b", 40))
		c.want("aaaabb")
		c.arrive("c")
		c.want("aaaabbc")
		c.finishOldest(40)
		if a, b := strings.Count(c.order[7:], "a"), strings.Count(c.order[7:], "b"); a < 17 || b < 17 {
			c.Errorf("two busy users did not share evenly: %s", c.order)
		}
	})
}

func TestUsersTakeTurnsHoweverManyRequestsEachHas(t *testing.T) {
	withCrowd(t, 1, func(c *crowd) {
		c.arrive("aaaaabbc")
		c.finishOldest(8)
		c.want("aabcabaa")
	})
}

func TestAWaiterWhoGivesUpKeepsNoSeat(t *testing.T) {
	withCrowd(t, 1, func(c *crowd) {
		c.arrive("a")
		ctx, cancel := context.WithCancel(c.Context())
		cancel()
		seat := c.queue.Seat("b")
		if err := seat.Take(ctx); !errors.Is(err, context.Canceled) {
			c.Fatalf("got %v", err)
		}
		seat.Leave()
		c.arrive("cd")
		c.finishOldest(1)
		c.want("ac")
	})
}

func TestNoUserFillsALimit(t *testing.T) {
	limit := fairness.NewLimit(400, gauge())
	fill := func(user string) (admitted int) {
		for limit.Acquire(user) {
			admitted++
		}
		return admitted
	}
	if a, b, c := fill("a"), fill("b"), fill("c"); a != 360 || b != 20 || c != 10 {
		t.Errorf("three users got %d, %d and %d", a, b, c)
	}
	for range 360 {
		limit.Release("a")
	}
	if got := fill("b"); got != 330 {
		t.Errorf("a user got %d of what another had left", got)
	}
}

func TestUsersWithSeatsOfTheirOwnWaitOnlyForThemselves(t *testing.T) {
	withCrowd(t, 0, func(c *crowd) {
		c.queue = fairness.NewCappedQueue(100, 2, gauge())
		c.arrive("aaaabbbc")
		c.want("aabbc")
		c.finishOldest(1)
		c.want("aabbca")
		c.finishOldest(2)
		c.want("aabbcaab")
	})
}
