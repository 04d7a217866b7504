package sqlstore

import (
	"context"
	"fmt"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Apply implements [storage.Writer].
func (s *Store) Apply(ctx context.Context, held storage.Lease, batch storage.Batch) error {
	operation := "write to " + describePart(batch.Part)
	// Parsing and hashing happen before the lock is taken.
	of := newResource(batch.Part.Stream.Resource)
	rules := s.rules.Load().of(of)
	ops := make([]op, len(batch.Ops))
	var parents []parentCandidate
	paths, size := map[string]string{}, 0
	for i, given := range batch.Ops {
		content := given.Content
		if batch.Part.Cluster != "" && content.Cluster != batch.Part.Cluster {
			return fmt.Errorf("%s: object %q is in cluster %q", operation, content.Name, content.Cluster)
		}
		ops[i].key = newRowKey(content.Cluster, content.Namespace, content.Name)
		if given.Delete {
			continue
		}
		r := rules.newRow(ops[i].key, content.Body, mapRef(content.Target, escape))
		r.authorship = newAuthorship(content.Managers, !batch.MirroredSince.IsZero() && !r.createdAt.After(batch.MirroredSince))
		ops[i].put, size = r, size+len(content.Body)
		if content.Path != "" && of == logicalClusters {
			paths[r.cluster] = escape(content.Path)
		}
		if content.Child != "" {
			parents = append(parents, newParentCandidate(r, of.ID, batch.Part.Stream.Shard, content.Child))
		}
	}

	return s.wrapError(ctx, operation, s.submit(ctx, &request{
		held: &held, streams: []int64{batch.Part.Stream.ID()}, bulk: batch.Listed, rows: len(ops), bytes: size, firstPage: s.isFirstPage(batch),
		load: func(w *writeTx) {
			w.wantStream(batch.Part.Stream.ID())
			w.wantOps(of, ops)
			if batch.Listed {
				w.wantList(batch.Part)
			}
		},
		check: func(w *writeTx) error {
			if err := w.checkOpen(held, batch.Part.Stream); err != nil || !batch.Listed || w.lists[keyOfPart(batch.Part)] != nil {
				return err
			}
			return errNoList
		},
		apply: func(ctx context.Context, w *writeTx) error {
			if batch.Listed {
				if err := w.recordSeen(ctx, batch.Part, ops); err != nil {
					return err
				}
			}
			w.saveCheckpoint(batch.Part, batch.Checkpoint)
			return w.applyOps(ctx, w.streams[batch.Part.Stream.ID()], ops)
		},
		prepare: treeWork(of, ops, parents, paths),
	}))
}

// treeWork returns what ops do to the workspace tree, or nil if they cannot change it.
func treeWork(of resource, ops []op, parents []parentCandidate, paths map[string]string) func(context.Context, *writeTx) error {
	if of != logicalClusters && len(parents) == 0 {
		return nil
	}
	return func(ctx context.Context, w *writeTx) error {
		if err := w.addCandidates(ctx, parents); err != nil || of != logicalClusters {
			return err
		}
		if err := w.addFirstOrigins(ctx, ops); err != nil {
			return err
		}
		return w.setPaths(ctx, paths)
	}
}

func (w *writeTx) saveCheckpoint(part storage.Part, value string) {
	if value != "" {
		w.checkpoints[keyOfPart(part)] = checkpoint{Stream: part.Stream.ID(), Cluster: part.Cluster, Value: []byte(value)}
	}
}

func describePart(part storage.Part) string {
	resource := part.Stream.Resource
	text := fmt.Sprintf("%s %s of shard %q", resource.GroupResource(), resource.Version, part.Stream.Shard)
	if part.Cluster != "" {
		text += fmt.Sprintf(" in cluster %q", part.Cluster)
	}
	return text
}
