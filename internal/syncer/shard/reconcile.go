package shard

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// resolveDelay gathers a burst of changes into one pass.
const resolveDelay = 10 * time.Millisecond

// runner keeps one stream of the store up to date. Its methods are those of [stream.Stream].
type runner interface {
	Run(ctx context.Context)
	Replan()
	Status() stream.Status
}

// streamEntry is a stream that the store has.
type streamEntry struct {
	// stream is nil until it has been started. Session.mu guards it.
	stream runner
	stop   func()
	// wasStale says that the stream was failing when this session took it over.
	wasStale bool
	// reported belongs to the report loop.
	reported storage.StreamReport
}

// reconciler holds what the store has yet to be told. Only it changes Session.streams.
type reconciler struct {
	*Session
	// wanted holds the versions of each resource that a workspace serves. Its keys have no version.
	wanted map[storage.Stream][]apis.Version
	// touched holds the resources whose streams may have to be opened.
	touched  map[storage.Stream]bool
	clusters map[string]storage.ClusterAPIs
	// retiring holds the streams that no workspace serves any more.
	retiring map[storage.Stream]bool
	// started says that the streams of the resources which the shard already served have been started.
	started bool
}

func (s *Session) reconcile(ctx context.Context) {
	r := &reconciler{
		Session:  s,
		wanted:   map[storage.Stream][]apis.Version{},
		touched:  map[storage.Stream]bool{},
		clusters: map[string]storage.ClusterAPIs{},
		retiring: map[storage.Stream]bool{},
	}
	for key := range s.streams {
		r.retiring[key] = true
	}
	for sleep.For(ctx, resolveDelay) {
		wakeup := s.resolveSoon
		if changes, ok := s.index.Resolve(ctx); ok {
			r.recordChanges(changes)
			err := s.stopIfLeaseLost(r.apply(ctx))
			if err != nil && ctx.Err() == nil {
				klog.FromContext(ctx).Error(err, "Failed to store the shard's APIs; retrying")
				wakeup = nil
			}
			s.mu.Lock()
			changed := !s.catalogStored || err != nil || s.storeError != nil
			s.catalogStored, s.storeError = s.catalogStored || err == nil, err
			s.mu.Unlock()
			if changed {
				sleep.Wake(s.reportSoon)
			}
		}
		select {
		case <-ctx.Done():
		case <-wakeup:
		case <-time.After(resyncInterval):
		}
	}
}

func withoutVersion(key storage.Stream) storage.Stream {
	key.Resource.Version = ""
	return key
}

// recordChanges queues changes for apply, and has the running streams act on them at once.
func (r *reconciler) recordChanges(changes apis.Changes) {
	for _, cluster := range changes.Clusters {
		r.clusters[cluster.Cluster] = cluster
	}
	if len(changes.Resources) == 0 {
		return
	}
	changed := map[storage.Stream]bool{}
	for _, change := range changes.Resources {
		resource := storage.Stream{Shard: r.Lease.Name, Resource: change.Resource.WithVersion(""), Identity: change.Identity}
		changed[resource], r.touched[resource] = true, true
		if r.wanted[resource] = change.Versions; len(change.Versions) == 0 {
			delete(r.wanted, resource)
		}
	}
	for key, e := range r.streams {
		resource := withoutVersion(key)
		if !changed[resource] {
			continue
		}
		r.retiring[key] = true
		if slices.ContainsFunc(r.wanted[resource], func(v apis.Version) bool { return v.Name == key.Resource.Version }) {
			delete(r.retiring, key)
		}
		if e.stream != nil {
			e.stream.Replan()
		}
	}
}

// apply opens a stream before the catalog announces its resource, so that
// nobody is served an empty list with no warning. It starts the stream after,
// so that objects are not written twice.
func (r *reconciler) apply(ctx context.Context) error {
	var starting []sink
	resources := slices.SortedFunc(maps.Keys(r.touched), r.openingOrder)
	for _, resource := range resources {
		for _, version := range r.wanted[resource] {
			key := resource
			key.Resource.Version = version.Name
			if e := r.streams[key]; e != nil && e.stream != nil {
				continue
			}
			sink := sink{Session: r.Session, stream: key, version: version, reading: r.index.Stream(key, version)}
			if starting = append(starting, sink); r.streams[key] != nil {
				continue
			}
			if _, err := sink.Open(ctx); err != nil {
				return fmt.Errorf("open the stream of %s: %w", key.Resource.GroupResource(), err)
			}
			r.mu.Lock()
			r.streams[key] = &streamEntry{}
			r.mu.Unlock()
		}
	}
	if err := r.retire(ctx); err != nil {
		return err
	}
	if len(r.clusters) > 0 {
		if err := r.Store.SetAPIs(ctx, r.Lease, slices.Collect(maps.Values(r.clusters))); err != nil {
			return fmt.Errorf("update the catalog: %w", err)
		}
		clear(r.clusters)
	}
	for _, sink := range starting {
		r.start(ctx, sink)
	}
	clear(r.touched)
	r.started = true
	return nil
}

func (s *Session) openingOrder(a, b storage.Stream) int {
	// As an unsigned number, the -1 of any other resource comes last.
	return cmp.Compare(uint(slices.Index(s.OpenFirst, a.Resource.GroupResource())), uint(slices.Index(s.OpenFirst, b.Resource.GroupResource())))
}

func (r *reconciler) newRunner(sink sink) runner {
	key := sink.stream
	if sink.reading.Workspaces != nil {
		return newStandIns(sink)
	}
	source := storage.ContentSource{Shard: key.Shard, APIVersion: key.Resource.GroupVersion().String(), Kind: sink.version.Kind}
	if key.Resource.GroupResource() == selection.Secrets {
		source.Omit = []string{"data", "stringData"}
	}
	return stream.New(stream.Config{
		Shard:      r.shard,
		Collection: sink.reading.Collection,
		Source:     source,
		Planner:    relistingPlanner{sink.reading.Planner, func() int64 { return r.Relist(key.Resource.GroupResource()) }},
		Sink:       sink,
		Changed:    r.changed,
		Committed:  r.Committed,
	})
}

func (r *reconciler) start(ctx context.Context, sink sink) {
	key := sink.stream
	if !r.started {
		sink.adoption = &adoption{}
	}
	s := r.newRunner(sink)
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	r.mu.Lock()
	r.streams[key].stream, r.streams[key].stop = s, func() { cancel(); <-done }
	r.mu.Unlock()

	klog.FromContext(ctx).V(3).Info("Starting a stream", "resource", Name(key), "identity", key.Identity)
	r.running.Go(func() {
		defer close(done)
		if sink.reading.Await != nil {
			sink.reading.Await(ctx)
		}
		s.Run(ctx)
	})
}

// retire lets a running stream drain first, which asks the shard about each cluster
// before it deletes anything. One that never started holds only objects that
// are older than the lists which showed it gone.
func (r *reconciler) retire(ctx context.Context) error {
	for key := range r.retiring {
		e := r.streams[key]
		if e.stream != nil {
			if !e.stream.Status().Drained {
				continue
			}
			e.stop()
			r.mu.Lock()
			e.stream = nil
			r.mu.Unlock()
		}
		// If this fails and the stream is wanted again, it is opened as it starts.
		if err := r.retirement(key)(ctx, r.Lease, key); err != nil {
			return fmt.Errorf("retire the stream of %s: %w", key.Resource.GroupResource(), err)
		}
		klog.FromContext(ctx).Info("Retired a stream", "resource", Name(key), "identity", key.Identity)
		delete(r.retiring, key)
		r.mu.Lock()
		delete(r.streams, key)
		r.mu.Unlock()
	}
	return nil
}

// Name returns a stream's resource as resource.version.group.
func Name(key storage.Stream) string {
	return schema.GroupResource{Group: key.Resource.Group, Resource: key.Resource.Resource + "." + key.Resource.Version}.String()
}
