package fleetmetrics

import (
	"context"
	"errors"
	"time"
)

// Turn waits until a scrape may use the database and the CPU. It then calls work.
type Turn func(ctx context.Context, work func() error) error

// flight is the scrapes of one view that are under way. They share answers.
type flight struct {
	// scrapes is guarded by the census's mu, and the rest by turn.
	scrapes int
	turn    chan struct{}
	answer  *Answer
	// asOf is a time such that the answer has every commit before it.
	asOf time.Time
}

// Scrape answers from a snapshot that has every commit before the time at which the
// request arrived. The first scrape waits until the objects have been counted.
func (c *Census) Scrape(ctx context.Context, view *View, arrived time.Time, turn Turn) (answer *Answer, err error) {
	c.want()
	key := view.key()
	f := c.join(key)
	defer c.leave(key)
	for {
		t, pending := c.current()
		if t != nil {
			err := turn(ctx, func() (err error) {
				answer, err = c.share(ctx, f, t, view, arrived)
				return err
			})
			if !errors.Is(err, errOutdated) {
				return answer, err
			}
		}
		select {
		case <-pending.done:
			if pending.err != nil {
				return nil, errors.Join(ErrUncounted, pending.err)
			}
		case <-ctx.Done():
			return nil, ErrUncounted
		}
	}
}

func (c *Census) join(key viewKey) *flight {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.flights[key] == nil {
		c.flights[key] = &flight{turn: make(chan struct{}, 1)}
	}
	c.flights[key].scrapes++
	return c.flights[key]
}

func (c *Census) leave(key viewKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.flights[key].scrapes--; c.flights[key].scrapes == 0 {
		delete(c.flights, key)
	}
}

// share returns the flight's answer, and first makes another if that was begun before the request arrived.
func (c *Census) share(ctx context.Context, f *flight, t *table, view *View, arrived time.Time) (*Answer, error) {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if f.asOf.After(arrived) {
		return f.answer, nil
	}
	began := time.Now()
	if err := t.catchUp(ctx, c.reader, began); err != nil {
		return nil, err
	}
	sum, err := newSum(t, view, c.clusterOf)
	if err == nil {
		err = sum.addUp(ctx, c.reader)
	}
	if err != nil {
		return nil, err
	}
	f.answer, f.asOf = sum.gauges.encode(sum.warnings()), began
	return f.answer, nil
}
