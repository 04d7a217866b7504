package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm/clause"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

var errNotOpen = errors.New("the stream is not open")

// Open implements [storage.Writer]. It reads the checkpoints under the write
// lock, and so after any commit that an earlier writer still had under way.
func (s *Store) Open(ctx context.Context, held storage.Lease, id storage.Stream, preferred bool) (map[string]string, error) {
	wanted := newResource(id.Resource)
	var stored resource
	var checkpoints map[string]string
	open := &request{
		held: &held,
		load: func(w *writeTx) {
			w.wantStream(id.ID())
			stored, checkpoints = wanted, map[string]string{}
			w.queueQuery("SELECT api_group, version, resource FROM kcpedia_store.resources WHERE id = $1", []any{wanted.ID},
				func(found scanner) error { return found.Scan(&stored.APIGroup, &stored.Version, &stored.Resource) })
			w.queueQuery("SELECT cluster, value FROM kcpedia_store.checkpoints WHERE stream = $1", []any{id.ID()}, func(found scanner) error {
				var c checkpoint
				err := found.Scan(&c.Cluster, &c.Value)
				checkpoints[c.Cluster] = string(c.Value)
				return err
			})
		},
		check: func(*writeTx) error {
			if stored != wanted {
				return fmt.Errorf("its ID is already that of %s", stored.gvr())
			}
			return checkShard(held, id)
		},
		apply: func(ctx context.Context, w *writeTx) error {
			if open := w.streams[id.ID()]; open != nil {
				if open.Preferred == preferred {
					return nil
				}
				return w.orm(ctx).Model(open).Update("preferred", preferred).Error
			}
			w.streams[id.ID()] = &stream{ID: id.ID(), Shard: id.Shard, Res: wanted.ID, Identity: id.Identity, Preferred: preferred, Phase: string(storage.PhaseListing)}
			return cmp.Or(w.orm(ctx).Clauses(clause.OnConflict{DoNothing: true}).Create(&wanted).Error, w.orm(ctx).Create(w.streams[id.ID()]).Error)
		},
	}
	err := s.submit(ctx, open)
	if resource := id.Resource.GroupResource(); err == nil && (resource == kcp.Workspaces || resource == kcp.LogicalClusters) {
		// The stream's last batch may have committed, and then failed to refresh all that it had moved.
		err = s.resumeRefreshes(ctx, &held)
	}
	if err != nil {
		return nil, s.wrapError(ctx, "open "+describePart(storage.Part{Stream: id}), err)
	}
	return checkpoints, nil
}

func checkShard(held storage.Lease, id storage.Stream) error {
	if held.Name != id.Shard {
		return fmt.Errorf("lease %q is not that of shard %q", held.Name, id.Shard)
	}
	return nil
}

// checkOpen returns an error unless a stream of the working set is open, and of the lease's shard.
func (w *writeTx) checkOpen(held storage.Lease, id storage.Stream) error {
	if err := checkShard(held, id); err != nil || w.streams[id.ID()] != nil {
		return err
	}
	return errNotOpen
}

// Clusters implements [storage.Writer].
func (s *Store) Clusters(ctx context.Context, id storage.Stream) (clusters []string, err error) {
	err = s.connected(ctx, func(session *session) error {
		clusters, err = column[string](ctx, session, `SELECT cluster FROM kcpedia_store.objects WHERE res = $1 AND stream = $2
			UNION SELECT cluster FROM kcpedia_store.superseded_copies WHERE res = $1 AND stream = $2 ORDER BY 1`, resourceID(id.Resource), id.ID())
		return err
	})
	return clusters, s.wrapError(ctx, "list the clusters of "+describePart(storage.Part{Stream: id}), err)
}

// Retire implements [storage.Writer]. It is a list that brings nothing, so that
// a stream whose retirement is cut short is listed again if it is still wanted.
func (s *Store) Retire(ctx context.Context, held storage.Lease, id storage.Stream) error {
	return s.retire(ctx, held, id, false)
}

// Deselect implements [storage.Deselector].
func (s *Store) Deselect(ctx context.Context, held storage.Lease, id storage.Stream) error {
	return s.retire(ctx, held, id, true)
}

func (s *Store) retire(ctx context.Context, held storage.Lease, id storage.Stream, byMirror bool) error {
	part := storage.Part{Stream: id}
	if err := s.BeginList(ctx, held, part); errors.Is(err, errNotOpen) {
		return nil
	} else if err != nil {
		return err
	}
	if err := s.endList(ctx, held, part, "", byMirror); err != nil {
		return s.wrapError(ctx, "retire "+describePart(part), err)
	}
	return s.wrapError(ctx, "retire "+describePart(part), s.submit(ctx, &request{
		held: &held,
		load: func(w *writeTx) { w.wantStream(id.ID()) },
		check: func(w *writeTx) error {
			if retired := w.streams[id.ID()]; retired != nil && retired.Objects != 0 {
				return fmt.Errorf("%d objects were written to it meanwhile", retired.Objects)
			}
			return w.checkOpen(held, id)
		},
		apply: func(ctx context.Context, w *writeTx) error {
			delete(w.streams, id.ID())
			delete(w.recounted, id.ID())
			return cmp.Or(w.dropProgress(ctx, part), w.orm(ctx).Delete(&stream{ID: id.ID()}).Error)
		},
	}))
}

// AddShards implements [storage.Writer].
func (s *Store) AddShards(ctx context.Context, names []string) error {
	var shards []shard
	for _, name := range slices.Sorted(slices.Values(names)) {
		shards = append(shards, shard{Name: name})
	}
	return s.wrapError(ctx, "add shards", s.update(ctx, func(session *session) error {
		return session.orm(ctx).Clauses(clause.OnConflict{DoNothing: true}).Create(shards).Error
	}))
}

// RemoveShard implements [storage.Writer].
func (s *Store) RemoveShard(ctx context.Context, held storage.Lease) error {
	operation := fmt.Sprintf("remove shard %q", held.Name)
	var statuses []storage.StreamStatus
	var clusters []string
	err := s.connected(ctx, func(session *session) (err error) {
		if statuses, err = readStreams(ctx, session); err == nil {
			err = session.orm(ctx).Model(&api{}).Where("shard = ?", held.Name).Distinct().Pluck("cluster", &clusters).Error
		}
		return err
	})
	if err != nil {
		return s.wrapError(ctx, operation, err)
	}
	for _, status := range statuses {
		if status.Stream.Shard == held.Name {
			if err := s.Deselect(ctx, held, status.Stream); err != nil {
				return err
			}
		}
	}
	emptied := make([]storage.ClusterAPIs, len(clusters))
	for i, cluster := range clusters {
		emptied[i].Cluster = cluster
	}
	if err := s.SetAPIs(ctx, held, emptied); err != nil {
		return err
	}
	return s.wrapError(ctx, operation, s.write(ctx, &held, func(ctx context.Context, w *writeTx) error {
		return w.orm(ctx).Delete(&shard{Name: held.Name}).Error
	}))
}

func readResources(ctx context.Context, s *session) (map[int64]schema.GroupVersionResource, error) {
	var stored []resource
	err := s.orm(ctx).Find(&stored).Error
	resources := make(map[int64]schema.GroupVersionResource, len(stored))
	for _, r := range stored {
		resources[r.ID] = r.gvr()
	}
	return resources, err
}
