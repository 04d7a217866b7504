package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/proxy"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// writes measures how long a change on a shard takes to be readable in a Postgres
// that is across a network, while the syncer has other work. The sizes in the
// comments are those at 200,000 objects.
func (b *bench) writes(ctx context.Context) error {
	t := b.table("Writes to a database across a network", "Load", "Result", "Target")
	scenarios := []func(context.Context, table) error{b.busyStreams, b.newShard, b.relists}
	if b.objects <= 2000 {
		// The others would time little but the wait for a status.
		scenarios = scenarios[:1]
	}
	for _, scenario := range scenarios {
		if err := scenario(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

// busyStreams updates 100 streams 2,000 times a second.
func (b *bench) busyStreams(ctx context.Context, t table) (err error) {
	f, err := b.newBusyFleet(ctx, fleetSize{workspaces: 4, perWorkspace: 20, busyKinds: max(b.objects/8000, 1)}, 2*time.Millisecond)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	perSecond, trips := max(b.objects/100, 200), []int(nil)
	lags, err := f.lagsDuring(ctx, perSecond, func(ctx context.Context) error {
		stop := f.network.Record()
		// Only a part of the run is recorded, since that keeps every byte.
		for len(trips) == 0 && sleep.For(ctx, max(b.budget, 100*time.Millisecond)) {
			trips, stop = storagetest.LockedRoundTrips(stop()), f.network.Record()
		}
		stop()
		sleep.For(ctx, 9*b.budget)
		return ctx.Err()
	})
	if err == nil {
		t.row(fmt.Sprintf("%d busy streams, %d updates/s, Postgres 2 ms away", len(f.streams), perSecond),
			fmt.Sprintf("at most %d round trips under the lock; median %s, p99 %s", slices.Max(trips), milliseconds(lags.quantile(0.5)), milliseconds(lags.quantile(0.99))),
			"3 round trips; 150 ms, 1 s")
	}
	return err
}

// newShard adds an empty shard to 4,000 workspaces.
func (b *bench) newShard(ctx context.Context, t table) (err error) {
	size := fleetSize{workspaces: b.objects / 50, perWorkspace: 1, busyKinds: 1}
	f, err := b.newBusyFleet(ctx, size, time.Millisecond)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	lags, err := f.lagsDuring(ctx, 200, func(ctx context.Context) error {
		if _, err := f.kcp.AddShard("empty"); err != nil {
			return err
		}
		return f.await(ctx, func(statuses []storage.StreamStatus) error {
			statuses = slices.DeleteFunc(statuses, func(s storage.StreamStatus) bool { return s.Stream.Shard != "empty" })
			if len(statuses) < 2 {
				return errors.New("the new shard's streams are not open")
			}
			return liveSince(time.Time{})(statuses)
		})
	})
	if err == nil {
		t.row(fmt.Sprintf("Adding an empty shard to %d workspaces, 1 ms away", size.workspaces), "the slowest write "+milliseconds(lags.quantile(1)), "1 s")
	}
	return err
}

// relists has four shards list 50,000 objects again at once.
func (b *bench) relists(ctx context.Context, t table) (err error) {
	size := fleetSize{workspaces: 4, perWorkspace: b.objects / 4, busyKinds: 1}
	f, err := b.newBusyFleet(ctx, size, time.Millisecond)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	for updates, changed := range []string{"none", "all"} {
		start := time.Now()
		lags, err := f.lagsDuring(ctx, 200, func(ctx context.Context) error { return f.relist(ctx, updates) })
		if err != nil {
			return err
		}
		t.row(fmt.Sprintf("Four relists of %d at once, %s changed, 1 ms away", size.perWorkspace, changed),
			fmt.Sprintf("other streams: median %s, the slowest %s; done in %.1f s", milliseconds(lags.quantile(0.5)), milliseconds(lags.quantile(1)), time.Since(start).Seconds()),
			"1 s")
	}
	return nil
}

// relist expires the widgets' watches, after updating every widget unseen unless updates is 0.
func (f *busyFleet) relist(ctx context.Context, updates int) error {
	shards, lists := f.kcp.Shards(), map[string]int{}
	var lifts []func()
	for _, shard := range shards {
		lift, _ := shard.Inject(fakeshard.Fault{Resource: widgetSchema, Verb: fakeshard.Watch, Silent: true})
		lifts, lists[shard.Name] = append(lifts, lift), shard.Lists(widgetSchema)
	}
	for i := range f.len() * updates {
		f.update(i)
	}
	for i, shard := range shards {
		shard.Inject(fakeshard.Fault{Resource: widgetSchema, Verb: fakeshard.Watch, Code: http.StatusGone, Times: 1})
		lifts[i]()
	}
	err := f.await(ctx, func([]storage.StreamStatus) error {
		if slices.ContainsFunc(shards, func(s *fakeshard.Shard) bool { return s.Lists(widgetSchema) == lists[s.Name] }) {
			return errors.New("a shard has not been listed again")
		}
		return nil
	})
	listing := liveSince(time.Now())
	err = errors.Join(err, f.await(ctx, func(statuses []storage.StreamStatus) error {
		return listing(slices.DeleteFunc(statuses, func(s storage.StreamStatus) bool { return s.Stream.Resource.GroupResource() != widgetSchema.Resource }))
	}))
	for i := f.perCluster - 1; i < f.len() && err == nil; i += f.perCluster {
		var last *storage.Object
		last, err = f.store.Get(ctx, storage.Key{Resource: widgetSchema.Resource.WithVersion("v1"), Cluster: f.cluster(i), Namespace: f.namespace(i), Name: f.name(i)})
		if err == nil && gjson.GetBytes(last.Body, "spec.updates").Int() != int64(updates) {
			err = fmt.Errorf("the relist has left %s as it was", last.Name)
		}
	}
	return err
}

type fleetSize struct{ workspaces, perWorkspace, busyKinds int }

// busyFleet is four shards, each with a stream of every busy kind besides its widgets.
type busyFleet struct {
	*fleet
	network *proxy.Proxy
	kinds   []schema.GroupVersionResource
	streams []*busyStream
}

// busyStream's objects are updated in turn.
type busyStream struct {
	objects *fakeshard.Generated
	kind    schema.GroupVersionResource
	cluster string
	// sent holds when each update was made, and seen is how many have been read back.
	sent []time.Time
	seen int
}

const objectsPerBusyStream = 50

// newBusyFleet returns once the fleet is mirrored. Only the syncer is across the network.
func (b *bench) newBusyFleet(ctx context.Context, size fleetSize, roundTrip time.Duration) (*busyFleet, error) {
	plain, err := b.newFleet(ctx, 4, size.workspaces, size.perWorkspace)
	if err != nil {
		return nil, err
	}
	f := &busyFleet{fleet: plain}
	for i := range size.busyKinds {
		kind := &fakeshard.Schema{
			Resource: schema.GroupResource{Group: "busy.example.io", Resource: fmt.Sprintf("kind%ds", i)},
			Kind:     fmt.Sprint("Kind", i), Versions: []string{"v1"}, Namespaced: true,
		}
		export := &fakeshard.Export{Cluster: "root", Name: kind.Resource.Resource, Schema: kind}
		f.kinds = append(f.kinds, kind.Resource.WithVersion("v1"))
		for _, workspace := range f.workspaces[:4] {
			workspace.Bind(export)
			objects := workspace.Shard().Generate(export, fakeshard.Filler{Schema: kind, Clusters: []string{workspace.Cluster}, PerCluster: objectsPerBusyStream})
			f.streams = append(f.streams, &busyStream{objects: objects, kind: f.kinds[i], cluster: workspace.Cluster})
		}
	}
	if f.network, f.dsn, err = proxy.StartURL(f.dsn); err == nil {
		f.closers = append(f.closers, closeFunc(func() error { f.network.Close(); return nil }))
		err = f.firstSync(ctx)
		f.network.SetDelay(roundTrip)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// lagsDuring updates the busy streams while work runs. It returns how long each
// update took to be readable, and fails unless all came once and in order. Meanwhile
// it reads only the newest revision, so as to take little CPU from what it measures.
func (f *busyFleet) lagsDuring(ctx context.Context, perSecond int, work func(context.Context) error) (lags timings, err error) {
	after, err := f.revision(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var heads headLog
	var following sync.WaitGroup
	following.Go(func() { heads.follow(ctx, f.fleet) })
	defer following.Wait()
	defer cancel()

	sent, worked := 0, make(chan error, 1)
	go func() { worked <- work(ctx) }()
	for start := time.Now(); (sent == 0 || len(worked) == 0) && sleep.For(ctx, 2*time.Millisecond); {
		for ; float64(sent) < time.Since(start).Seconds()*float64(perSecond); sent++ {
			s := f.streams[sent%len(f.streams)]
			s.sent = append(s.sent, time.Now())
			s.objects.Update((len(s.sent) - 1) % objectsPerBusyStream)
		}
	}
	for err = <-worked; err == nil && len(lags) < sent; {
		var page storage.ChangePage
		page, err = f.store.Changes(ctx, after, f.kinds)
		for i := 0; i < len(page.Changes) && err == nil; i++ {
			var sentAt time.Time
			sentAt, err = f.sentAt(page.Changes[i].New)
			lags = append(lags, heads.reachedAt(page.Changes[i].Revision).Sub(sentAt))
		}
		if after = page.Through; !page.More {
			sleep.For(ctx, 10*time.Millisecond)
		}
	}
	if err != nil || sent == 0 {
		return nil, errors.Join(err, fmt.Errorf("%d of %d updates were read back", len(lags), sent))
	}
	return lags, nil
}

// headLog holds when a reader first saw each newest revision.
type headLog struct {
	mu        sync.Mutex
	revisions []int64
	times     []time.Time
}

func (l *headLog) follow(ctx context.Context, f *fleet) {
	for range f.store.Wakeups(ctx) {
		// A reading that fails only makes the lags longer.
		if revision, err := f.revision(ctx); err == nil {
			l.mu.Lock()
			l.revisions, l.times = append(l.revisions, revision), append(l.times, time.Now())
			l.mu.Unlock()
		}
	}
}

// reachedAt is for a revision that the caller has just read.
func (l *headLog) reachedAt(revision int64) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i, _ := slices.BinarySearch(l.revisions, revision); i < len(l.times) {
		return l.times[i]
	}
	return time.Now()
}

// sentAt checks that an object is the next update of its stream, and returns when that was made.
func (f *busyFleet) sentAt(object *storage.Object) (time.Time, error) {
	if object == nil {
		return time.Time{}, errors.New("an object was deleted")
	}
	s := f.streams[slices.IndexFunc(f.streams, func(s *busyStream) bool { return s.cluster == object.Cluster && s.kind == object.Resource })]
	number, _ := strconv.Atoi(strings.TrimPrefix(object.Name, "object-"))
	update := (int(gjson.GetBytes(object.Body, "spec.updates").Int())-1)*objectsPerBusyStream + number
	if update != s.seen {
		return time.Time{}, fmt.Errorf("%s in %s: got update %d, want %d", s.kind.Resource, s.cluster, update, s.seen)
	}
	s.seen++
	return s.sent[update], nil
}
