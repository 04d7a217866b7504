// Package stream keeps a sink equal to one version of one resource on one
// shard. It lists and watches through the shard's wildcard where that gives the
// right result, and cluster by cluster where it does not.
package stream

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Config describes a stream.
type Config struct {
	Shard *Shard
	// Collection is what to read. If it names a cluster, the stream reads only
	// that one, and treats it as it would the wildcard.
	Collection kcpclient.Collection
	Source     storage.ContentSource
	// Planner is nil for a stream that never reads cluster by cluster.
	Planner Planner
	Sink    Sink
	// Changed, unless nil, is called when the Status may have changed its phase.
	Changed func()
	// Committed, unless nil, is told how long a batch of events took to reach the sink.
	Committed func(delay time.Duration)
}

// Sink is where a stream's objects go. Its methods are those of [storage.Writer],
// for one cluster or, with "", for the wildcard. After any error the stream
// starts again with Open. Pages of one list may be applied at the same time.
type Sink interface {
	Open(ctx context.Context) (checkpoints map[string]string, err error)
	BeginList(ctx context.Context, cluster string) error
	Apply(ctx context.Context, batch storage.Batch) error
	EndList(ctx context.Context, cluster, checkpoint string) error
	Clusters(ctx context.Context) ([]string, error)
}

// Planner says where a resource is served, and by which schema. A fingerprint
// changes whenever kcp might return other content for an unchanged object. Call
// [Stream.Replan] when a result changes.
type Planner interface {
	Plan() Plan
	// Clusters returns the fingerprint of each cluster that serves the stream's version.
	Clusters() map[string]string
	// Replaced reports whether another API is now served at the stream's URL in a cluster.
	Replaced(cluster string) bool
}

// Plan says how a stream can be read.
type Plan struct {
	// Fingerprint is that of the one schema behind the wildcard, or empty if the
	// stream must be read cluster by cluster.
	Fingerprint string
	// SchemaChanges grows whenever a cluster's fingerprint changes.
	SchemaChanges int64
	// WildcardBroken says that the shard has a workspace that is known to break wildcards.
	WildcardBroken bool
	// Virtual says that some cluster serves the resource from virtual storage.
	Virtual bool
}

// Memory bounds the bytes that have been read from kcp and not yet written. Events
// have a share of their own, so that they never wait for lists to be written.
type Memory struct {
	lists, events budget
	// busyUntil is until when lists keep their batches small, in Unix nanoseconds.
	busyUntil atomic.Int64
}

type budget struct {
	size int64
	free *semaphore.Weighted
}

// NewMemory returns a bound for any number of streams to share.
func NewMemory(bytes int64) *Memory {
	share := func(size int64) budget { return budget{size, semaphore.NewWeighted(size)} }
	return &Memory{lists: share(bytes - bytes/3), events: share(bytes / 3)}
}

// Shard is the client of one shard, and the limits on what its streams ask of
// it. Shards share only the Memory, so that one which hangs holds up no other.
type Shard struct {
	Client *kcpclient.Client
	// Forwarded says that the client reaches a virtual workspace, which asks the shard in
	// turn. That turns the shard's 404 into a watch that stays open and silent, and does
	// not tell when the shard started.
	Forwarded bool

	memory   *Memory
	maxPages int
	pages    *semaphore.Weighted
	workers  *pool
}

// NewShard allows so many pages of lists, and so many single clusters, to be read at once.
func NewShard(client *kcpclient.Client, memory *Memory, pages, clusters int) *Shard {
	return &Shard{Client: client, memory: memory, maxPages: pages, pages: semaphore.NewWeighted(int64(pages)), workers: &pool{limit: clusters}}
}

// isolated returns the same shard with connections and limits of its own. It is
// for virtual storage, where kcp passes each request on to a server that a
// provider runs, and that server may hang.
func (s *Shard) isolated() *Shard {
	isolated := NewShard(s.Client.Isolated(), s.memory, s.maxPages, s.workers.limit)
	isolated.Forwarded = s.Forwarded
	return isolated
}
