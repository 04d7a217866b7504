package shard

import (
	"context"
	"errors"
	"slices"

	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// largeBatch is how many objects are worth summarizing at once.
const largeBatch = 256

// sink writes one stream to the store, under the session's lease.
type sink struct {
	*Session
	stream  storage.Stream
	version apis.Version
	reading source.Stream
	// adoption is nil if the shard began to serve the resource during this session.
	adoption *adoption
}

func (s sink) part(cluster string) storage.Part {
	return storage.Part{Stream: s.stream, Cluster: cluster}
}

func (s sink) Open(ctx context.Context) (map[string]string, error) {
	checkpoints, err := s.Store.Open(ctx, s.Lease, s.stream, s.version.Preferred)
	if err == nil {
		s.adoption.opened(checkpoints)
	}
	if len(checkpoints) > 0 {
		s.listed()
	}
	return checkpoints, s.stopIfLeaseLost(err)
}

// listed notes that the store has a complete list.
func (s sink) listed() {
	if s.reading.Listed != nil {
		s.reading.Listed()
	}
}

func (s sink) Clusters(ctx context.Context) ([]string, error) {
	return s.Store.Clusters(ctx, s.stream)
}

func (s sink) BeginList(ctx context.Context, cluster string) error {
	return s.stopIfLeaseLost(s.Store.BeginList(ctx, s.Lease, s.part(cluster)))
}

// EndList waits for a slot, since it reads all the list's keys on a connection of its own.
func (s sink) EndList(ctx context.Context, cluster, checkpoint string) error {
	if err := s.ListEnds.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.ListEnds.Release(1)
	err := s.stopIfLeaseLost(s.Store.EndList(ctx, s.Lease, s.part(cluster), checkpoint))
	if err == nil {
		s.listed()
	}
	return err
}

func (s sink) Apply(ctx context.Context, batch storage.Batch) error {
	batch.Part.Stream = s.stream
	s.adoption.mark(&batch)
	if prepare := s.reading.Prepare; prepare != nil {
		batch.Ops = slices.DeleteFunc(batch.Ops, func(op storage.Op) bool { return !prepare(op.Content) })
	}
	if len(batch.Ops) == 0 && batch.Checkpoint == "" {
		return nil
	}
	err := s.stopIfLeaseLost(s.Store.Apply(ctx, s.Lease, batch))
	if err == nil && len(batch.Ops) >= largeBatch {
		s.LargeBatchCommitted()
	}
	return err
}

// stopIfLeaseLost ends the session if err says that its lease is lost.
func (s *Session) stopIfLeaseLost(err error) error {
	if errors.Is(err, storage.ErrLeaseLost) {
		s.stop(err)
	}
	return err
}
