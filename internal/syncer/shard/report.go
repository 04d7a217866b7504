package shard

import (
	"cmp"
	"context"
	"time"

	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// reportGap gathers a burst of changes into one report.
	reportGap = 50 * time.Millisecond
	// contactEvery is how often a report is sent only for its time of last contact.
	contactEvery = 5 * time.Second
)

// Status is the state of one stream.
type Status struct {
	Stream storage.Stream
	stream.Status

	entry *entry
}

// Statuses returns the state of every stream, or nothing before the session has loaded them.
func (s *Session) Statuses() []Status {
	s.mu.Lock()
	index, announced, storeFailure := s.index, s.announced, s.storeFailure
	statuses := make([]Status, 0, len(s.entries))
	streams := make([]*stream.Stream, 0, len(s.entries))
	for key, e := range s.entries {
		statuses, streams = append(statuses, Status{Stream: key, entry: e}), append(streams, e.stream)
	}
	s.mu.Unlock()
	if index == nil {
		return nil
	}

	// The APIBindings stand for the shard: the apiserver warns of them in every
	// response, since no stream can tell of an API that has been missed.
	shard := index.Health()
	if !announced || storeFailure != nil {
		shard.Phase = apis.Worse(shard.Phase, storage.PhaseListing)
	}
	if storeFailure != nil {
		shard.Error = cmp.Or(shard.Error, storeFailure.Error())
	}
	for i := range statuses {
		status := &statuses[i]
		if streams[i] == nil {
			status.Phase, status.Error = apis.Worse(storage.PhaseListing, shard.Phase), shard.Error
			if status.entry.wasStale {
				status.Phase = storage.PhaseStale
			}
			continue
		}
		status.Status = streams[i].Status()
		if status.Stream.Resource.GroupResource() == kcp.APIBindings {
			status.Phase = apis.Worse(status.Phase, shard.Phase)
			status.Error = cmp.Or(status.Error, shard.Error, s.Remark())
		}
	}
	return statuses
}

func (s *Session) report(ctx context.Context) {
	var contactSent time.Time
	for {
		withContact := time.Since(contactSent) >= contactEvery
		if s.sendReports(ctx, withContact) && withContact {
			contactSent = time.Now()
		}
		time.Sleep(reportGap)
		select {
		case <-ctx.Done():
			return
		case <-s.reportSoon:
		case <-time.After(tick):
		}
	}
}

func (s *Session) sendReports(ctx context.Context, withContact bool) (sent bool) {
	var reports []storage.StreamReport
	var entries []*entry
	for _, status := range s.Statuses() {
		report := storage.StreamReport{Stream: status.Stream, Phase: status.Phase, LastContact: status.LastContact, Error: status.Error}
		last := status.entry.reported
		if report.Phase != last.Phase || report.Error != last.Error || withContact && !report.LastContact.Equal(last.LastContact) {
			reports, entries = append(reports, report), append(entries, status.entry)
		}
	}
	if len(reports) == 0 || ctx.Err() != nil {
		return true
	}

	logger := klog.FromContext(ctx)
	if err := s.check(s.Store.Report(ctx, s.Lease, reports)); err != nil {
		logger.V(1).Info("Cannot store the streams' health", "err", err)
		for _, e := range entries {
			// The write may have committed, so nothing is known of what is stored.
			e.reported = storage.StreamReport{}
		}
		return false
	}
	for i, report := range reports {
		switch was := entries[i].reported.Phase; {
		case report.Phase == storage.PhaseStale && was != storage.PhaseStale:
			logger.Info("A stream is stale", "resource", Name(report.Stream), "cause", cmp.Or(report.Error, "it has not been followed lately"))
		case report.Phase != storage.PhaseStale && was == storage.PhaseStale:
			logger.Info("A stream is no longer stale", "resource", Name(report.Stream))
		}
		entries[i].reported = report
	}
	return true
}

// Announced reports whether the shard's first set of streams and APIs is stored.
func (s *Session) Announced() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.announced
}
