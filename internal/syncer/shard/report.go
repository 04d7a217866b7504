package shard

import (
	"cmp"
	"context"
	"time"

	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// reportDelay gathers a burst of changes into one report.
	reportDelay = 50 * time.Millisecond
	// reportInterval is how often a report is sent in any case, with the lags and last
	// contacts. Readers take a shard whose reports have stopped for stale.
	reportInterval = 2 * time.Second
	// reportOverdue is when a report that has not failed counts as hanging.
	reportOverdue = 4 * reportInterval
)

// Status is the state of one stream.
type Status struct {
	Stream storage.Stream
	stream.Status

	entry *streamEntry
}

// Statuses returns the state of every stream, or nothing before the session has
// loaded them. While reports fail, it agrees with what readers make of that.
func (s *Session) Statuses() []Status {
	statuses := s.streamStatuses()
	s.mu.Lock()
	silence, err := time.Since(s.reportedAt), s.reportError
	s.mu.Unlock()
	if err == nil && silence < reportOverdue {
		return statuses
	}
	cause := "the database does not answer"
	if err != nil {
		cause = "write to the database: " + err.Error()
	}
	for i := range statuses {
		status := &statuses[i]
		status.SinkFailing, status.Error, status.Lag = true, cmp.Or(status.Error, cause), max(status.Lag, silence)
		if silence > storage.StaleAfter {
			status.Phase = storage.PhaseStale
		}
	}
	return statuses
}

func (s *Session) streamStatuses() []Status {
	s.mu.Lock()
	index, catalogStored, storeError := s.index, s.catalogStored, s.storeError
	statuses := make([]Status, 0, len(s.streams))
	running := make([]runner, 0, len(s.streams))
	for key, e := range s.streams {
		statuses, running = append(statuses, Status{Stream: key, entry: e}), append(running, e.stream)
	}
	s.mu.Unlock()
	if index == nil {
		return nil
	}

	// An API that has been missed has no stream to report it. So the health of the
	// index is added to that of the health stream, which every response warns of.
	shard := index.Health()
	if !catalogStored || storeError != nil {
		shard.Phase = apis.Worse(shard.Phase, storage.PhaseListing)
	}
	if storeError != nil {
		shard.Error = cmp.Or(shard.Error, storeError.Error())
	}
	for i := range statuses {
		status := &statuses[i]
		if running[i] == nil {
			status.Phase, status.Error = apis.Worse(storage.PhaseListing, shard.Phase), shard.Error
			if status.entry.wasStale {
				status.Phase = storage.PhaseStale
			}
			continue
		}
		status.Status = running[i].Status()
		if status.Stream.Resource.GroupResource() == s.HealthStream.GroupResource() {
			status.Phase = apis.Worse(status.Phase, shard.Phase)
			status.Error = cmp.Or(status.Error, shard.Error, s.Warning())
		}
	}
	return statuses
}

func (s *Session) report(ctx context.Context) {
	var sent time.Time
	for {
		due := time.Since(sent) >= reportInterval
		if s.sendReports(ctx, due) && due {
			sent = time.Now()
		}
		sleep.For(ctx, reportDelay)
		select {
		case <-ctx.Done():
			return
		case <-s.reportSoon:
		case <-time.After(resyncInterval):
		}
	}
}

// sendReports sends changes of phase and error at once, and all else when it is due.
func (s *Session) sendReports(ctx context.Context, due bool) (sent bool) {
	var reports []storage.StreamReport
	var streams []*streamEntry
	for _, status := range s.streamStatuses() {
		report := storage.StreamReport{
			Stream: status.Stream, Phase: status.Phase, LastContact: status.LastContact, Error: status.Error, Lag: status.Lag.Round(time.Millisecond),
		}
		last := status.entry.reported
		if report.Phase != last.Phase || report.Error != last.Error || due && (!report.LastContact.Equal(last.LastContact) || report.Lag != last.Lag) {
			reports, streams = append(reports, report), append(streams, status.entry)
		}
	}
	if len(reports) == 0 && !due || ctx.Err() != nil {
		return true
	}

	send := s.Store.Report
	if periodic, ok := s.Store.(storage.PeriodicReporter); ok {
		send = periodic.ReportPeriodically
	}
	err := s.stopIfLeaseLost(send(ctx, s.Lease, reports))
	if ctx.Err() != nil {
		return false
	}
	s.mu.Lock()
	if s.reportError = err; err == nil {
		s.reportedAt = time.Now()
	}
	s.mu.Unlock()

	logger := klog.FromContext(ctx)
	if err != nil {
		logger.V(1).Info("Failed to store the streams' status", "err", err)
		for _, e := range streams {
			// The write may have committed, so nothing is known of what is stored.
			e.reported = storage.StreamReport{}
		}
		return false
	}
	for i, report := range reports {
		switch was := streams[i].reported.Phase; {
		case report.Phase == storage.PhaseStale && was != storage.PhaseStale:
			logger.Info("A stream is stale", "resource", Name(report.Stream), "cause", cmp.Or(report.Error, "no syncer has read it lately"))
		case report.Phase != storage.PhaseStale && was == storage.PhaseStale:
			logger.Info("A stream is no longer stale", "resource", Name(report.Stream))
		}
		streams[i].reported = report
	}
	return true
}

// CatalogStored reports whether the shard's first set of streams and APIs is stored.
func (s *Session) CatalogStored() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.catalogStored
}
