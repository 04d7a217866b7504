package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/kcpedia/kcpedia/internal/sleep"
)

const slowSearches = 40

// callers measures what callers who do not take turns cost the others, and the server.
func (b *bench) callers(ctx context.Context) error {
	f, err := b.commonFleet(ctx)
	if err != nil {
		return err
	}
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	t := b.table(fmt.Sprintf("One tenant runs %d slow searches at once over %d objects", slowSearches, f.len()),
		"The searches", "Answered, refused with 429, timed out", "Another tenant's get", "Its list", "Its watch, from the shard", "Target")
	for _, search := range []struct{ name, query string }{
		{"None", ""},
		{"Scans in Postgres", "?limit=500&fieldSelector=" + url.QueryEscape("spec.serial<0")},
		{"CEL in the apiserver", "?limit=500&where=" + url.QueryEscape("object.status.conditions.exists(c, c.message.matches('^[a-z ]*never$'))")},
	} {
		if err := b.besideSearches(ctx, f, s, t, search.name, search.query); err != nil {
			return fmt.Errorf("%s: %w", search.name, err)
		}
	}
	if err := s.Process.Kill(); err != nil {
		return err
	}
	return b.atTheLimits(ctx, f)
}

// searchOutcomes counts how a tenant's searches ended.
type searchOutcomes struct{ answered, refused, timedOut atomic.Int64 }

// repeat runs a search that matches nothing until ctx ends.
func (o *searchOutcomes) repeat(ctx context.Context, c *client, f *fleet, query string) error {
	for {
		err := c.verify(ctx, f.widgets, request{path: widgetsPath + query}, expectation{})
		refused, _ := errors.AsType[*refusal](err)
		switch {
		case ctx.Err() != nil:
			return nil
		case err == nil:
			o.answered.Add(1)
		case refused != nil && refused.code == http.StatusTooManyRequests:
			o.refused.Add(1)
		case refused != nil && refused.code == http.StatusGatewayTimeout:
			o.timedOut.Add(1)
		default:
			return err
		}
	}
}

// besideSearches has the first workspace's admin get, list and watch.
func (b *bench) besideSearches(ctx context.Context, f *fleet, s *server, t table, name, query string) (err error) {
	greedy, greedyErr := newClient(s.User("greedy"))
	polite, politeErr := newClient(s.User("admin-0"))
	if err := errors.Join(greedyErr, politeErr); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	defer func() { stop(); err = errors.Join(group.Wait(), err) }()

	scope := "/clusters/" + f.workspaces[0].Path
	get := request{path: fmt.Sprintf("%s/apis/bench.example.io/v1/namespaces/%s/widgets/%s", scope, f.namespace(1), f.name(1))}
	list := request{path: scope + widgetsPath + "?limit=20"}
	var events, gets, lists delays
	if err := errors.Join(
		polite.verify(ctx, f.widgets, get, expectation{matches: []int{1}}),
		polite.verify(ctx, f.widgets, list, expectation{matches: f.where(func(i int) bool { return i < f.perCluster }), limit: 20}),
		polite.watch(ctx, group, scope+widgetsPath, func(object gjson.Result) { events.see(object.Get("spec.updates").Raw) }),
	); err != nil {
		return err
	}
	var outcomes searchOutcomes
	for i := 0; i < slowSearches && query != ""; i++ {
		group.Go(func() error { return outcomes.repeat(ctx, greedy, f, query) })
	}

	length := 10 * b.budget
	if query == "" {
		length = b.budget
	}
	var probes errgroup.Group
	for timed, r := range map[*delays]request{&gets: get, &lists: list} {
		probes.Go(func() error {
			for end := time.Now().Add(length); time.Now().Before(end) && sleep.For(ctx, 50*time.Millisecond); {
				start := time.Now()
				if err := polite.fetch(r)(ctx); err != nil {
					return err
				}
				timed.took = append(timed.took, time.Since(start))
			}
			return ctx.Err()
		})
	}
	made, err := pace(ctx, 20, length, func(int) error {
		events.made.Store(fmt.Sprint(f.updatesOfFirst+1), time.Now())
		f.update(0)
		return nil
	})
	if err = errors.Join(err, probes.Wait(), events.await(ctx, made)); err != nil {
		return err
	}
	t.row(name, fmt.Sprint(outcomes.answered.Load(), ", ", outcomes.refused.Load(), ", ", outcomes.timedOut.Load()),
		gets.String(), lists.String(), events.String(), "250 ms")
	return nil
}

// atTheLimits fills --max-watches and --max-requests-inflight, whose defaults go with 5,000 for -watchers.
func (b *bench) atTheLimits(ctx context.Context, f *fleet) (err error) {
	const perConnection = 10
	// The last few watches are kept for users who have fewer than these.
	watches, lists := 4*b.watchers-4*perConnection, b.watchers*400/5000
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	defer closing(&err, closeFunc(s.Process.Kill))
	ctx, stop := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	defer func() { stop(); err = errors.Join(group.Wait(), err) }()

	var c *client
	var events delays
	for n := range watches {
		if n%perConnection == 0 {
			if c, err = newClient(s.User(fmt.Sprint("admin-", n/perConnection%len(f.workspaces)))); err != nil {
				return err
			}
		}
		if err := c.watch(ctx, group, widgetsPath, func(gjson.Result) { events.see("change") }); err != nil {
			return err
		}
	}
	started := make(chan struct{}, lists)
	for n := range lists {
		if c, err = s.informer(n); err != nil {
			return err
		}
		readSlowly := func(body io.Reader) error {
			started <- struct{}{}
			_, err := io.Copy(io.Discard, &slowReader{ctx: ctx, source: body})
			return err
		}
		reader := c
		group.Go(func() error {
			if err := reader.read(ctx, request{path: widgetsPath}, readSlowly); ctx.Err() == nil {
				return err
			}
			return nil
		})
		select {
		case <-started:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	events.made.Store("change", time.Now())
	for i := range f.workspaces {
		f.update(i * f.perCluster)
	}
	if err := events.await(ctx, watches); err != nil {
		return err
	}
	b.table("An apiserver at its default limits", "Load", "Apiserver's peak memory", "The chart's limit").row(
		fmt.Sprintf("%d tenants' watches, %d on a connection, and %d unpaged lists that are read slowly", watches, perConnection, lists),
		peakMemory(s.Process), "3 GiB")
	return nil
}
