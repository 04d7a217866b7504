// Package shard mirrors one shard for as long as its lease is held: it starts
// and retires streams as APIs come and go, and reports their health.
package shard

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// These bound the requests that one shard is serving us.
	maxConcurrentPages    = 4
	maxConcurrentClusters = 2000
	// resyncInterval is how often the two loops run when nothing wakes them.
	resyncInterval = time.Second
)

// Config describes a session.
type Config struct {
	// Lease has the shard's name. The caller renews it.
	Lease storage.Lease
	Store storage.Store
	source.Endpoint
	// Memory and ListEnds are shared by all of a syncer's sessions.
	Memory   *stream.Memory
	ListEnds *semaphore.Weighted
	// Relist returns a number that changes when a resource must be listed again. Call Replan then.
	Relist func(schema.GroupResource) int64
	// Warning returns what to show in the status of a shard that has no error.
	Warning func() string
	// Committed is told how long each batch of events took to commit.
	Committed func(delay time.Duration)
	// LargeBatchCommitted is called after each batch of many objects.
	LargeBatchCommitted func()
}

// Session mirrors a shard for as long as one lease lasts.
type Session struct {
	Config
	shard *stream.Shard
	stop  context.CancelCauseFunc
	// resolveSoon and reportSoon wake the two loops.
	resolveSoon, reportSoon chan struct{}
	running                 sync.WaitGroup

	mu      sync.Mutex
	index   source.Index
	streams map[storage.Stream]*streamEntry
	// catalogStored says that the shard's first set of streams and APIs is stored.
	catalogStored bool
	// storeError is why the latest changes to them are not.
	storeError error
	// reportedAt is when the store last took a report, and reportError why it has not since.
	reportedAt  time.Time
	reportError error
}

// New returns a session that has not started.
func New(config Config) *Session {
	shard := stream.NewShard(config.Client, config.Memory, maxConcurrentPages, maxConcurrentClusters)
	shard.Forwarded = config.Forwarded
	return &Session{
		Config:      config,
		shard:       shard,
		resolveSoon: make(chan struct{}, 1),
		reportSoon:  make(chan struct{}, 1),
		streams:     map[storage.Stream]*streamEntry{},
		reportedAt:  time.Now(),
	}
}

func (s *Session) changed() {
	sleep.Wake(s.resolveSoon)
	sleep.Wake(s.reportSoon)
}

// Run mirrors the shard until ctx ends, the lease is lost or the store cannot be
// read, and says which. It writes nothing after it has returned.
func (s *Session) Run(ctx context.Context) error {
	ctx, s.stop = context.WithCancelCause(ctx)
	defer s.running.Wait()
	defer s.stop(nil)

	if err := s.load(ctx); err != nil {
		return err
	}
	s.running.Go(func() { s.index.Run(ctx) })
	s.running.Go(func() { s.report(ctx) })
	s.reconcile(ctx)
	return context.Cause(ctx)
}

// load takes over the stored streams and catalog.
func (s *Session) load(ctx context.Context) error {
	name := s.Lease.Name
	catalog, err := s.Store.Catalog(ctx, 0)
	if err != nil {
		return fmt.Errorf("read the catalog: %w", err)
	}
	statuses, err := s.Store.Statuses(ctx)
	if err != nil {
		return fmt.Errorf("read the streams: %w", err)
	}

	empty := true
	streams := map[storage.Stream]*streamEntry{}
	for _, status := range statuses {
		if status.Stream.Shard == name && status.Stream.Resource.Resource != "" {
			streams[status.Stream] = &streamEntry{wasStale: status.Phase == storage.PhaseStale && status.Error != ""}
			empty = empty && status.Objects == 0
		}
	}
	if len(streams) == 0 {
		// A shard that is unreachable needs a stream in which to say why.
		first := storage.Stream{Shard: name, Resource: s.HealthStream}
		if _, err := s.Store.Open(ctx, s.Lease, first, true); err != nil {
			return fmt.Errorf("open the first stream: %w", err)
		}
		streams[first] = &streamEntry{}
	}

	index := s.NewIndex(source.IndexConfig{
		Shard:   s.shard,
		Empty:   empty,
		Stored:  slices.DeleteFunc(catalog.Clusters, func(c storage.ClusterAPIs) bool { return c.Shard != name }),
		Changed: s.changed,
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.index, s.streams = index, streams
	return nil
}
