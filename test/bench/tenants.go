package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
)

// manyNamespaces has users whose roles are in many namespaces of one workspace, with an object in each.
func (b *bench) manyNamespaces(ctx context.Context) (err error) {
	f, err := b.newFleet(ctx, 1, 1, b.perWorkspace)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	crowded := f.kcp.Root.Create("crowded", "root")
	export := &fakeshard.Export{Cluster: "root", Name: "parts", Schema: &fakeshard.Schema{
		Resource: schema.GroupResource{Group: "bench.example.io", Resource: "parts"},
		Kind:     "Part", Versions: []string{"v1"}, Namespaced: true,
	}}
	crowded.Bind(export)
	sizes := []int{b.objects * 11 / 2000, b.objects / 10}
	// The last namespace is nobody's.
	for n := range sizes[1] + 1 {
		namespace := fmt.Sprintf("team-%05d", n)
		crowded.Put(export.Schema, namespace, "part", "")
		for _, size := range sizes {
			if n < size {
				crowded.AdmitTo(namespace, fmt.Sprint("member-of-", size))
			}
		}
	}
	if err := f.firstSync(ctx); err != nil {
		return err
	}
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	t := b.table("A user with roles in many namespaces of one workspace", "Namespaces", "Objects listed", "First list", "A page of 500 after it", "Target")
	for _, size := range sizes {
		member, err := newClient(s.User(fmt.Sprint("member-of-", size)))
		if err != nil {
			return err
		}
		const path = "/apis/bench.example.io/v1/parts"
		start := time.Now()
		answer, err := member.json(ctx, request{path: path})
		if err != nil {
			return err
		}
		first, got := time.Since(start), answer.Get("items.#.metadata.namespace").Array()
		for n := range max(size, len(got)) {
			if n >= min(size, len(got)) || got[n].Str != fmt.Sprintf("team-%05d", n) {
				return fmt.Errorf("a member of %d namespaces got %d objects, or the wrong one in place %d", size, len(got), n)
			}
		}
		// Reviews from the first seconds after the apiserver's start are not kept.
		if !sleep.For(ctx, min(12*b.budget, policySettles)) {
			return ctx.Err()
		}
		page := member.fetch(request{path: fmt.Sprint(path, "?limit=", pageSize)})
		warmErr := page(ctx)
		medians, err := b.medians(ctx, page)
		if err = errors.Join(warmErr, err); err != nil {
			return err
		}
		t.row(fmt.Sprint(size), fmt.Sprint(len(got)), milliseconds(first), milliseconds(medians[0]), "all")
	}
	return nil
}

const (
	// reviewTime lets a shard answer 1,000 reviews a second at the default --kcp-max-reviews.
	reviewTime = 16 * time.Millisecond
	// policySettles is a little more than the time after a change for which the apiserver keeps no review for long.
	policySettles = 12 * time.Second
)

// reconnect disturbs the apiserver's connection to kcp while tenants watch. A watch that ends fails it.
func (b *bench) reconnect(ctx context.Context) (err error) {
	const workspaces = 100
	f, err := b.newFleet(ctx, 1, workspaces, b.perWorkspace)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	for n := range b.watchers {
		f.workspaces[n%workspaces].Admit(fmt.Sprint("tenant-", n))
	}
	if err := f.firstSync(ctx); err != nil {
		return err
	}
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	shard := f.kcp.Shard("root")
	shard.SetReviewTime(reviewTime)
	ctx, stop := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	defer func() { stop(); err = errors.Join(group.Wait(), err) }()

	sleep.For(ctx, policySettles)
	var events delays
	var opening errgroup.Group
	opening.SetLimit(16)
	for n := range b.watchers {
		opening.Go(func() error {
			c, err := newClient(s.User(fmt.Sprint("tenant-", n)))
			if err != nil {
				return err
			}
			return c.watch(ctx, group, widgetsPath, func(object gjson.Result) { events.see(object.Get("kind").Str) })
		})
	}
	if err := opening.Wait(); err != nil {
		return err
	}

	t := b.table(fmt.Sprintf("%d tenants watch, and kcp answers 1,000 reviews a second", b.watchers),
		"What happens", "Watches that ended", "Reviews in the next 6 s", "A change after those, from the shard to the watcher", "Target")
	for _, step := range []struct {
		name    string
		disturb func() error
	}{
		{"kcp ends the apiserver's watches", func() error { shard.EndWatches(); return nil }},
		{"The connection is cut", func() error { shard.CutConnections(); return nil }},
		{"kcp restarts", func() error { shard.Stop(); return shard.Start() }},
	} {
		before := shard.Reviews()
		if err := step.disturb(); err != nil {
			return err
		}
		sleep.For(ctx, 6*time.Second)
		reviews := shard.Reviews() - before
		events.made.Store(widgetSchema.Kind, time.Now())
		for i := range workspaces {
			f.update(i * f.perCluster)
		}
		if err := events.await(ctx, b.watchers); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		t.row(step.name, "0", fmt.Sprint(reviews), events.String(), "none ends")
		events.took = nil
		sleep.For(ctx, 6*time.Second)
	}
	return ctx.Err()
}
