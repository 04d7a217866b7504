package fleetmetrics

import (
	"context"
	"errors"
	"time"
)

// Turn waits until a scrape may use the database and the CPU. It then calls work.
type Turn func(ctx context.Context, work func() error) error

// Scrape answers from a snapshot that has every commit before the time at which the
// request arrived. The first scrape waits until the objects have been counted.
func (c *Census) Scrape(ctx context.Context, view *View, arrived time.Time, turn Turn) (answer *Answer, err error) {
	c.want()
	flight, leave := c.flights.Join(view.key())
	defer leave()
	for {
		t, pending := c.current()
		if t != nil {
			err := turn(ctx, func() (err error) {
				answer, err = flight.Do(ctx, arrived, func() (*Answer, error) { return c.answer(ctx, t, view) })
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

func (c *Census) answer(ctx context.Context, t *table, view *View) (*Answer, error) {
	if err := t.catchUp(ctx, c.reader, time.Now()); err != nil {
		return nil, err
	}
	sum, err := newSum(t, view, c.clusterOf)
	if err == nil {
		err = sum.addUp(ctx, c.reader)
	}
	if err != nil {
		return nil, err
	}
	return sum.gauges.encode(sum.warnings()), nil
}
