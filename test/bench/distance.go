package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/proxy"
)

const distance = time.Millisecond

// farAway repeats questions with new apiservers, which both reach their loaded databases through one proxy.
func (b *bench) farAway(ctx context.Context, f *fleet, peer *clusterpedia, questions []work) (err error) {
	network, dsn, err := proxy.StartURL(f.dsn)
	if err != nil {
		return err
	}
	defer network.Close()
	defer func(direct string) { f.dsn = direct }(f.dsn)
	f.dsn = dsn
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	defer closing(&err, closeFunc(s.Process.Kill))
	var theirs *client
	if peer.client != nil {
		var server *proc.Process
		if server, theirs, err = peer.serve(ctx, network.Redirect(peer.dsn)); err != nil {
			return err
		}
		defer closing(&err, closeFunc(server.Kill))
	}
	c, err := b.newComparison(f, s, (*server).Admin, theirs)
	if err != nil {
		return err
	}
	delay, measured, err := calibrate(ctx, network, dsn)
	if err != nil {
		return err
	}

	// The proxy takes CPU for each byte, which a network would not. The last column shows whom that favours.
	t := b.table(fmt.Sprintf("The same with the database %s away, as an empty query measures it", milliseconds(measured)),
		"Work", "kcpedia", "Clusterpedia", "Times faster", "Not read before", "Through the proxy with no delay")
	for _, question := range questions {
		ours, theirs, err := c.checked(ctx, question)
		if err != nil {
			return err
		}
		with := func(delay time.Duration, fetch func(context.Context) error) func(context.Context) error {
			if fetch == nil {
				return nil
			}
			return func(ctx context.Context) error { network.SetDelay(delay); return fetch(ctx) }
		}
		took, err := mediansWithin(ctx, b.budget/2, with(delay, ours), with(delay, theirs), with(0, ours), with(0, theirs))
		if err != nil {
			return err
		}
		network.SetDelay(delay)
		unread, err := c.timeUnread(ctx, question.unread)
		if err != nil {
			return err
		}
		t.row(question.name, milliseconds(took[0]), milliseconds(took[1]), ratio(took[1], took[0]), unreadCell(unread, took[1]),
			fmt.Sprintf("%s; %s; %s", milliseconds(took[2]), milliseconds(took[3]), ratio(took[3], took[2])))
	}
	return nil
}

// calibrate finds the delay at which a round trip takes the distance, with the proxy's
// own time and the slack of its timers. It also returns the median round trip at that delay.
func calibrate(ctx context.Context, network *proxy.Proxy, dsn string) (delay, measured time.Duration, err error) {
	conn, err := pgx.Connect(ctx, dsn)
	if err != nil {
		return 0, 0, err
	}
	measured = distance
	delay = distance
	for range 3 {
		delay = max(delay+distance-measured, 0)
		network.SetDelay(delay)
		took := make(timings, 101)
		for i := 0; i < len(took) && err == nil; i++ {
			start := time.Now()
			err = conn.Ping(ctx)
			took[i] = time.Since(start)
		}
		measured = took.quantile(0.5)
	}
	return delay, measured, errors.Join(err, conn.Close(ctx))
}
