package sqlstore

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/kcpedia/kcpedia/internal/gvr"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// These are also in the view sync_status.
const (
	noSyncer    = "no syncer is mirroring this shard"
	notReported = "the syncer cannot write to the database"
)

var _ storage.PeriodicReporter = (*Store)(nil)

// Report implements [storage.Writer].
func (s *Store) Report(ctx context.Context, held storage.Lease, reports []storage.StreamReport) error {
	return s.report(ctx, held, reports, false)
}

// ReportPeriodically implements [storage.PeriodicReporter].
func (s *Store) ReportPeriodically(ctx context.Context, held storage.Lease, reports []storage.StreamReport) error {
	return s.report(ctx, held, reports, true)
}

// report takes the same way as a batch, so that it arrives only while batches can.
func (s *Store) report(ctx context.Context, held storage.Lease, reports []storage.StreamReport, periodic bool) error {
	byID := make(map[int64]storage.StreamReport, len(reports))
	for _, report := range reports {
		if report.Stream.Shard == held.Name {
			byID[report.Stream.ID()] = report
		}
	}
	return s.wrapError(ctx, "report on shard "+held.Name, s.submit(ctx, &request{
		held: &held, streams: slices.AppendSeq([]int64{}, maps.Keys(byID)),
		load: func(w *writeTx) {
			for id := range byID {
				w.wantStream(id)
			}
		},
		apply: func(ctx context.Context, w *writeTx) error {
			var reported []*stream
			for id, report := range byID {
				if stored := w.streams[id]; stored != nil {
					stored.Phase, stored.Error, stored.LagSeconds = string(report.Phase), escape(report.Error), report.Lag.Seconds()
					if !report.LastContact.IsZero() {
						stored.LastContact = new(report.LastContact.UTC())
					}
					reported = append(reported, stored)
				}
			}
			if err := w.saveStreams(ctx, reported, "phase", "error", "lag_seconds", "last_contact"); err != nil || !periodic {
				return err
			}
			return w.orm(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&shard{Name: held.Name, ReportedAt: new(w.clock.UTC())}).Error
		},
	}))
}

// Statuses implements [storage.Reader].
func (s *Store) Statuses(ctx context.Context) (statuses []storage.StreamStatus, err error) {
	err = s.read(ctx, 0, func(session *session, _ bounds) error {
		leases, now, err := s.readLeases(ctx, session)
		if err != nil {
			return err
		}
		if statuses, err = readStreams(ctx, session); err != nil {
			return err
		}
		var shards []shard
		if err := session.orm(ctx).Find(&shards).Error; err != nil {
			return err
		}
		silence := map[string]time.Duration{}
		for _, known := range shards {
			if known.ReportedAt != nil {
				silence[known.Name] = now.Sub(*known.ReportedAt)
			}
			if !slices.ContainsFunc(statuses, func(status storage.StreamStatus) bool { return status.Stream.Shard == known.Name }) {
				statuses = append(statuses, storage.StreamStatus{
					StreamReport: storage.StreamReport{Stream: storage.Stream{Shard: known.Name}, Phase: storage.PhaseListing},
				})
			}
		}
		hasSyncer := map[string]bool{}
		for _, l := range leases {
			hasSyncer[l.Name] = !l.abandoned(now)
		}
		for i := range statuses {
			status := &statuses[i]
			if silence := silence[status.Stream.Shard]; silence > storage.StaleAfter {
				status.Phase, status.Error, status.Lag = storage.PhaseStale, notReported, status.Lag+silence
			}
			if !hasSyncer[status.Stream.Shard] {
				status.Phase, status.Error = storage.PhaseStale, noSyncer
			}
		}
		return nil
	})
	if err != nil {
		return nil, s.wrapError(ctx, "read the streams' statuses", err)
	}
	slices.SortFunc(statuses, func(a, b storage.StreamStatus) int {
		return cmp.Or(cmp.Compare(a.Stream.Shard, b.Stream.Shard), gvr.Compare(a.Stream.Resource, b.Stream.Resource),
			cmp.Compare(a.Stream.Identity, b.Stream.Identity))
	})
	return statuses, nil
}

// readStreams returns each stream as it was last reported.
func readStreams(ctx context.Context, s *session) ([]storage.StreamStatus, error) {
	var streams []stream
	if err := s.orm(ctx).Find(&streams).Error; err != nil {
		return nil, err
	}
	resources, err := readResources(ctx, s)
	statuses := make([]storage.StreamStatus, len(streams))
	for i, stored := range streams {
		statuses[i] = storage.StreamStatus{Objects: stored.Objects, StreamReport: storage.StreamReport{
			Stream: storage.Stream{Shard: stored.Shard, Resource: resources[stored.Res], Identity: stored.Identity},
			Phase:  storage.Phase(stored.Phase),
			Error:  unescape(stored.Error),
			Lag:    time.Duration(stored.LagSeconds * float64(time.Second)).Round(time.Microsecond),
		}}
		if stored.LastContact != nil {
			statuses[i].LastContact = *stored.LastContact
		}
	}
	return statuses, err
}
