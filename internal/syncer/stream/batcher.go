package stream

import (
	"context"
	"sync"
	"time"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	maxBatchOps   = 2000
	maxBatchBytes = 3 << 20
)

// batcher fills one batch while the sink writes the one before. Events go out
// as soon as the sink is free, so a batch is as large as the sink is slow.
type batcher struct {
	part   *part
	listed bool
	// abort stops the reader when a write has failed.
	abort context.CancelFunc

	mu      sync.Mutex
	changed sync.Cond
	filling pending
	// due says that the filling batch is to be written as soon as possible.
	due, writing bool
	err          error
}

type pending struct {
	ops      []storage.Op
	position position
	bytes    int64
	since    time.Time
}

func (p *pending) full() bool { return len(p.ops) >= maxBatchOps || p.bytes >= maxBatchBytes }

func newBatcher(p *part, listed bool, abort context.CancelFunc) *batcher {
	b := &batcher{part: p, listed: listed, abort: abort}
	b.changed.L = &b.mu
	return b
}

// add queues an op, unless it has no content, and the position that follows it.
// It waits while the batch is full or memory is short.
func (b *batcher) add(op storage.Op, at position) error {
	memory := b.part.stream.Limits.memory
	var size int64
	if op.Content != nil {
		size = min(int64(len(op.Content.Body)), memory.size)
	}
	if !memory.free.TryAcquire(size) {
		// Lists that all held half a batch and waited would never get any.
		b.flush()
		if err := memory.free.Acquire(b.part.ctx, size); err != nil {
			return err
		}
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	for b.filling.full() && b.err == nil {
		b.changed.Wait()
	}
	if b.err != nil {
		memory.free.Release(size)
		return b.err
	}
	if b.filling.since.IsZero() {
		b.filling.since = time.Now()
	}
	if op.Content != nil {
		b.filling.ops = append(b.filling.ops, op)
	}
	b.filling.bytes += size
	b.filling.position = at
	if !b.listed || b.filling.full() {
		b.start()
	}
	return nil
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
	for b.start(); b.writing; {
		b.changed.Wait()
	}
	return b.err
}

func (b *batcher) start() {
	b.due = !b.filling.since.IsZero()
	if b.due && !b.writing {
		b.writing = true
		go b.drain()
	}
}

func (b *batcher) drain() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.due {
		batch, err := b.filling, b.err
		b.filling, b.due = pending{}, false
		b.changed.Broadcast()
		b.mu.Unlock()
		if err == nil {
			err = b.write(batch)
		}
		b.part.stream.Limits.memory.free.Release(batch.bytes)
		b.mu.Lock()
		if b.err = err; err != nil {
			b.abort()
		}
	}
	b.writing = false
	b.changed.Broadcast()
}

func (b *batcher) write(batch pending) error {
	s := b.part.stream
	err := s.Sink.Apply(b.part.ctx, storage.Batch{
		Part:       storage.Part{Cluster: b.part.cluster},
		Ops:        batch.ops,
		Listed:     b.listed,
		Checkpoint: batch.position.checkpoint(),
	})
	if err != nil {
		return &sinkError{err}
	}
	if !b.listed && len(batch.ops) > 0 && s.Committed != nil {
		s.Committed(time.Since(batch.since))
	}
	s.update(b.part.cluster, func(h *health) {
		h.contact = time.Now()
		if b.listed {
			s.counts.Listed += int64(len(batch.ops))
		} else {
			s.counts.Events += int64(len(batch.ops))
		}
	})
	return nil
}

// sinkError marks an error as the sink's and not the shard's.
type sinkError struct{ err error }

func (e *sinkError) Error() string { return "write to the database: " + e.err.Error() }
func (e *sinkError) Unwrap() error { return e.err }
