package main

import (
	"context"
	"fmt"
	"time"
)

// tenants are the users of the allow-list pages, with how many workspaces each has.
var tenants = []struct {
	name       string
	workspaces int
}{{"few", 3}, {"many", 1000}}

// sample is the median time of one kind of page.
type sample struct {
	name string
	took time.Duration
}

func (b *bench) scale(ctx context.Context) error {
	large, err := b.atTenTimes(ctx)
	if err != nil {
		return err
	}
	f, err := b.commonFleet(ctx)
	if err != nil {
		return err
	}
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	small, err := b.pages(ctx, f, s)
	if err != nil {
		return err
	}
	t := b.table(fmt.Sprintf("Pages straight after the first sync, %d objects a workspace, 4 shards", b.perWorkspace),
		"Page of 500", fmt.Sprint(b.objects, " objects"), fmt.Sprint(10*b.objects, " objects"), "Growth")
	for i, page := range large {
		t.row(page.name, milliseconds(small[i].took), milliseconds(page.took), ratio(page.took, small[i].took))
	}
	return s.Process.Kill()
}

// atTenTimes returns the times of pages in a fleet of ten times -objects, and then puts it to work.
func (b *bench) atTenTimes(ctx context.Context) (pages []sample, err error) {
	f, err := b.mirroredFleet(ctx, 10*b.objects)
	if err != nil {
		return nil, err
	}
	defer closing(&err, f)
	s, err := f.serve(ctx)
	if err != nil {
		return nil, err
	}
	if pages, err = b.pages(ctx, f, s); err != nil {
		return nil, err
	}
	t := b.table(fmt.Sprintf("%d objects in %d workspaces", f.len(), len(f.clusters)), "Work", "Result")
	t.row("First sync", fmt.Sprintf("%s, syncer's peak %s", rate(f.len(), f.synced), peakMemory(f.syncer.Process)))
	if err := f.reportSummaries(ctx, t); err != nil {
		return nil, err
	}
	l := load{b, f, s, t}
	for _, step := range []func(context.Context) error{l.disk, l.listEverything, l.clients, l.overload, l.restart, l.relist, l.updates} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// admits spreads a tenant's workspaces evenly over the fleet.
func (f *fleet) admits(workspaces, i int) bool {
	step := max(len(f.workspaces)/workspaces, 1)
	return i%step == step/2 && i/step < workspaces
}

func (b *bench) pages(ctx context.Context, f *fleet, s *server) (samples []sample, err error) {
	reader, err := newClient(s.Admin())
	if err != nil {
		return nil, err
	}
	token, err := reader.tokenAt(ctx, f.deepOffset())
	if err != nil {
		return nil, err
	}
	var warm []func(context.Context) error
	first := fmt.Sprint(widgetsPath, "?limit=", pageSize)
	all := f.where(func(int) bool { return true })
	organisation := len(f.workspaces) / perOrganisation / 2
	type page struct {
		name, path string
		want       expectation
	}
	pages := []page{
		{"By key, first", first, expectation{matches: all}},
		{"By key, at 95%", first + "&continue=" + token, expectation{matches: all, from: f.deepOffset()}},
		{"Subtree", fmt.Sprintf("/clusters/root:org-%d:*%s", organisation, first), expectation{matches: f.where(func(i int) bool {
			return i/f.perCluster/perOrganisation == organisation
		})}},
		{"Common label", first + "&labelSelector=" + commonLabel, expectation{matches: f.where(f.common)}},
		{"Rare label", first + "&labelSelector=" + rareLabel, expectation{matches: f.where(f.rareLabel)}},
		{"Newest", first + "&orderby=created_at+desc", expectation{matches: f.newest(pageSize)}},
	}
	for _, search := range contentSearches(f.widgets) {
		pages = append(pages, page{search.name, first + "&" + search.query, expectation{matches: f.where(search.matches)}})
	}
	for _, page := range pages {
		page.want.limit = pageSize
		if err := reader.verify(ctx, f.widgets, request{path: page.path}, page.want); err != nil {
			return nil, err
		}
		samples, warm = append(samples, sample{name: page.name}), append(warm, reader.fetch(request{path: page.path}))
	}

	var cold []sample
	for _, tenant := range tenants {
		member, err := newClient(s.User(tenant.name))
		if err != nil {
			return nil, err
		}
		want := expectation{matches: f.where(func(i int) bool { return f.admits(tenant.workspaces, i/f.perCluster) }), limit: pageSize}
		if err := member.verify(ctx, f.widgets, request{path: first}, want); err != nil {
			return nil, err
		}
		took, err := s.timeCold(ctx, tenant.name, request{path: first})
		if err != nil {
			return nil, err
		}
		name := fmt.Sprintf("Tenant with %d workspaces, ", tenant.workspaces)
		samples, warm = append(samples, sample{name: name + "warm"}), append(warm, member.fetch(request{path: first}))
		cold = append(cold, sample{name + "cold", took})
	}

	medians, err := b.medians(ctx, warm...)
	for i, took := range medians {
		samples[i].took = took
	}
	return append(samples, cold...), err
}

// timeCold returns the median time of a user's first request, with its TLS
// handshake. In a group of its own, the user is one for whom no review is cached.
func (s *server) timeCold(ctx context.Context, user string, r request) (time.Duration, error) {
	var took timings
	for i := range 7 {
		stranger, err := newClient(s.User(user, fmt.Sprint("group-", i)))
		if err != nil {
			return 0, err
		}
		start := time.Now()
		if err := stranger.fetch(r)(ctx); err != nil {
			return 0, err
		}
		took = append(took, time.Since(start))
	}
	return took.quantile(0.5), nil
}
