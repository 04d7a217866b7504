package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	maxBatchOps   = 2000
	maxBatchBytes = 3 << 20
	// A list's batches are listDivisor times smaller, since it has several in memory at once.
	listDivisor = 2
	// For busyFor after an event, they are busyDivisor times smaller instead.
	// The next event waits for one of them, whichever stream it is of.
	busyFor     = 2 * time.Second
	busyDivisor = 5
	// maxBatchDelay is how long a list may keep a batch that is not full. Without
	// it, lists that hang halfway would keep the memory that all streams share.
	maxBatchDelay = 500 * time.Millisecond
	// maxPageWriters is how many batches of a list may be with the sink at once. They hold
	// different keys and no checkpoint, so it can work on both.
	maxPageWriters = 2
	// caughtUpAfter is how long a watch must be read without waiting for the sink to count as caught up.
	caughtUpAfter = 500 * time.Millisecond
)

// batcher fills one batch while the sink writes the one before. Events go out
// as soon as the sink is free, so a batch is as large as the sink is slow.
type batcher struct {
	reflector *reflector
	listed    bool
	memory    budget
	// abort stops the reader when a write has failed.
	abort context.CancelFunc

	mu      sync.Mutex
	changed sync.Cond
	filling pendingBatch
	// due says that the filling batch is to be written as soon as possible.
	due     bool
	writers int
	err     error
	// writingSince holds the since of each batch being written. blockedSince is
	// that of an op which waits for room, or zero.
	writingSince []time.Time
	blockedSince time.Time
}

// backlog is a run of waits for the sink. Meanwhile events gather unread at kcp,
// so all that are read during it count as waiting since its start.
type backlog struct {
	since, lastWait time.Time
}

// readAt returns from when an event that is read now has been waiting.
func (b backlog) readAt(now time.Time) time.Time {
	if now.Sub(b.lastWait) < caughtUpAfter {
		return b.since
	}
	return now
}

type pendingBatch struct {
	ops        []storage.Op
	checkpoint checkpoint
	bytes      int64
	// since is when its first op was read.
	since time.Time
	// divisor is how many times smaller than the largest it is to be.
	divisor int
	// timer is set for a list.
	timer *time.Timer
}

func (p *pendingBatch) full() bool {
	return len(p.ops)*p.divisor >= maxBatchOps || p.bytes*int64(p.divisor) >= maxBatchBytes
}

func newBatcher(r *reflector, listed bool, abort context.CancelFunc) *batcher {
	b := &batcher{reflector: r, listed: listed, memory: r.shard.memory.events, abort: abort}
	if listed {
		b.memory = r.shard.memory.lists
	}
	b.changed.L = &b.mu
	return b
}

const (
	verbList  = "list"
	verbWatch = "watch"
)

// withBatcher runs one list or watch, and returns once all that it read is written.
func (r *reflector) withBatcher(verb string, read func(context.Context, *batcher) error) error {
	ctx, abort := context.WithCancel(r.ctx)
	defer abort()
	b := newBatcher(r, verb == verbList, abort)
	err := read(ctx, b)
	behind := r.backlog.readAt(time.Now()).Equal(r.backlog.since)
	if err := b.wait(); err != nil {
		return err
	}
	if behind {
		r.backlog.lastWait = time.Now() // The next watch takes over the backlog.
	}
	if err != nil {
		return fmt.Errorf("%s: %w", verb, err)
	}
	r.stream.markWritten(r.cluster)
	return nil
}

// add queues an op, unless it has no content, and the checkpoint that follows it.
// It waits while the batch is full or memory is short.
func (b *batcher) add(op storage.Op, at checkpoint) error {
	var size int64
	if op.Content != nil {
		size = min(int64(len(op.Content.Body)), b.memory.size)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	since := time.Now()
	if !b.listed {
		since = b.reflector.backlog.readAt(since)
	}
	if b.mustWait() || !b.memory.free.TryAcquire(size) {
		if err := b.waitForRoom(size, since); err != nil {
			return err
		}
	}
	if b.err != nil {
		b.memory.free.Release(size)
		return b.err
	}
	if b.filling.since.IsZero() {
		busyUntil := &b.reflector.shard.memory.busyUntil
		if b.filling.since = since; b.listed {
			b.filling.timer = time.AfterFunc(maxBatchDelay, b.flush)
			if b.filling.divisor = listDivisor; time.Now().UnixNano() < busyUntil.Load() {
				b.filling.divisor = busyDivisor
			}
		} else {
			b.filling.divisor = 1
			busyUntil.Store(time.Now().Add(busyFor).UnixNano())
		}
		b.publishWait()
	}
	if op.Content != nil {
		b.filling.ops = append(b.filling.ops, op)
	}
	b.filling.bytes += size
	b.filling.checkpoint = at
	if !b.listed || b.filling.full() {
		b.start()
	}
	return nil
}

// mustWait reports whether there is no batch to add to. A list begins none while the sink
// has its next one ready, since that would only take memory.
func (b *batcher) mustWait() bool {
	return b.filling.full() || b.writers == maxPageWriters && b.filling.since.IsZero()
}

// waitForRoom takes memory for an op, once the filling batch can hold it. It releases the lock meanwhile.
func (b *batcher) waitForRoom(size int64, since time.Time) error {
	b.blockedSince = since
	b.publishWait()
	defer func() {
		b.blockedSince = time.Time{}
		b.publishWait()
		if !b.listed {
			b.reflector.backlog = backlog{since: since, lastWait: time.Now()}
		}
	}()
	for b.mustWait() && b.err == nil {
		b.changed.Wait()
	}
	if b.memory.free.TryAcquire(size) {
		return nil
	}
	// Release what this batch holds first, or lists could all wait for each other.
	b.start()
	b.mu.Unlock()
	defer b.mu.Lock()
	return b.memory.free.Acquire(b.reflector.ctx, size)
}

// publishWait tells the stream how long its oldest unwritten op has waited.
func (b *batcher) publishWait() {
	since := b.oldest()
	b.reflector.stream.update(b.reflector.cluster, func(h *health) { h.waitingSince = since })
}

// idle says that all that has been read is written.
func (b *batcher) idle() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.err == nil && b.oldest().IsZero()
}

func (b *batcher) oldest() time.Time {
	return earliest(earliest(b.writingSince...), b.filling.since, b.blockedSince)
}

// flush has what is queued written, without waiting for it.
func (b *batcher) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.start()
}

// wait writes what is queued, and returns the error of the write that failed.
func (b *batcher) wait() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.start(); b.writers > 0; {
		b.changed.Wait()
	}
	return b.err
}

func (b *batcher) start() {
	b.due = !b.filling.since.IsZero()
	if b.due && (b.writers == 0 || b.listed && b.writers < maxPageWriters) {
		b.writers++
		go b.drain()
	}
}

func (b *batcher) drain() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.due {
		batch, err := b.filling, b.err
		b.filling, b.due, b.writingSince = pendingBatch{}, false, append(b.writingSince, batch.since)
		if batch.timer != nil {
			batch.timer.Stop()
		}
		b.changed.Broadcast()
		b.mu.Unlock()
		if err == nil {
			err = b.write(batch)
		}
		b.memory.free.Release(batch.bytes)
		b.mu.Lock()
		written := slices.Index(b.writingSince, batch.since)
		b.writingSince = slices.Delete(b.writingSince, written, written+1)
		b.publishWait()
		if b.err = cmp.Or(b.err, err); err != nil {
			b.abort()
		}
	}
	b.writers--
	b.changed.Broadcast()
}

func (b *batcher) write(batch pendingBatch) error {
	s := b.reflector.stream
	err := s.Sink.Apply(b.reflector.ctx, storage.Batch{
		Part:       storage.Part{Cluster: b.reflector.cluster},
		Ops:        batch.ops,
		Listed:     b.listed,
		Checkpoint: batch.checkpoint.String(),
	})
	if err != nil {
		if b.reflector.ctx.Err() == nil {
			s.update(b.reflector.cluster, func(h *health) {
				h.sinkFailing, h.failingSince, h.err = true, earliest(h.failingSince, batch.since), sinkError(err).Error()
			})
		}
		return sinkError(err)
	}
	lag := time.Since(batch.since)
	if !b.listed && len(batch.ops) > 0 && s.Committed != nil {
		s.Committed(lag)
	}
	s.update(b.reflector.cluster, func(h *health) {
		h.lastContact = time.Now()
		if lag >= s.recentLag() {
			s.peakLag, s.peakLagAt = lag, time.Now()
		}
		if b.listed {
			s.counts.Listed += int64(len(batch.ops))
		} else {
			s.counts.Events += int64(len(batch.ops))
		}
	})
	if !b.listed {
		// A page proves nothing: a list on a full disk gets as far as the first object that is new.
		s.markWritten(b.reflector.cluster)
	}
	return nil
}

// errSink marks an error as the sink's and not the shard's.
var errSink = errors.New("write to the database")

func sinkError(err error) error { return fmt.Errorf("%w: %w", errSink, err) }
