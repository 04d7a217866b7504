package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/proxy"
)

// hang pauses all traffic between an apiserver and Postgres.
func (b *bench) hang(ctx context.Context) (err error) {
	f, err := b.newFleet(ctx, 1, 1, b.perWorkspace)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	if err := f.firstSync(ctx); err != nil {
		return err
	}
	network, dsn, err := proxy.StartURL(f.dsn)
	if err != nil {
		return err
	}
	defer network.Close()
	f.dsn = dsn
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	c, err := newClient(s.Admin())
	if err != nil {
		return err
	}
	served := func(ctx context.Context) error {
		return c.verify(ctx, f.widgets, request{path: widgetsPath}, expectation{matches: f.where(func(int) bool { return true })})
	}
	unavailable := func(path string) error {
		err := c.fetch(request{path: path})(ctx)
		if refused, ok := errors.AsType[*refusal](err); ok && refused.code == http.StatusServiceUnavailable {
			return nil
		}
		return errors.Join(fmt.Errorf("%s did not get 503", path), err)
	}
	if err := served(ctx); err != nil {
		return err
	}
	sleep.For(ctx, b.budget)

	t := b.table("Postgres hangs with its connections open", "Measure", "Result", "Target")
	network.Pause()
	start := time.Now()
	for _, step := range []struct {
		name string
		// restarts says that the time counts from this step, and not from the one before it.
		restarts bool
		work     func() error
	}{
		{"From the hang until a list gets 503", true, func() error { return unavailable(widgetsPath) }},
		{"From the hang until /readyz/database fails", false, func() error {
			return proc.Eventually(ctx, time.Minute, func(context.Context) error { return unavailable("/readyz/database") })
		}},
		{"Each later list gets 503 in", true, func() error { return unavailable(widgetsPath) }},
		{"From the end of the hang until a list is served", true, func() error {
			network.Resume()
			return proc.Eventually(ctx, time.Minute, served)
		}},
	} {
		if step.restarts {
			start = time.Now()
		}
		if err := step.work(); err != nil {
			return err
		}
		t.row(step.name, milliseconds(time.Since(start)), "seconds")
	}
	return nil
}
