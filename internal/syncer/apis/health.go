package apis

import (
	"cmp"
	"time"

	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Health is whether an index is up to date with its shard.
type Health struct {
	Phase storage.Phase
	Error string
}

// Add takes in the state of one of the index's inputs. The first error stays.
func (h *Health) Add(input string, phase storage.Phase, message string) {
	if h.Phase = Worse(h.Phase, phase); message != "" {
		h.Error = cmp.Or(h.Error, input+": "+message)
	}
}

// AddStream is Add for an input that is a stream, or nil before it has started.
func (h *Health) AddStream(input string, s *stream.Stream) {
	if s == nil {
		h.Add(input, storage.PhaseListing, "")
	} else if status := s.Status(); status.Phase != storage.PhaseLive {
		h.Add(input, status.Phase, status.Error)
	}
}

// AddFailure is Add for an input that is not a stream.
func (h *Health) AddFailure(input string, f Failure) {
	switch {
	case f.since.IsZero():
	case f.Lasting():
		h.Add(input, storage.PhaseStale, f.message)
	default:
		h.Add(input, storage.PhaseListing, f.message)
	}
}

// Failure is a run of errors. The zero Failure is none.
type Failure struct {
	since   time.Time
	message string
}

// Record returns what is left of the failure after another attempt.
func (f Failure) Record(err error) Failure {
	if err == nil {
		return Failure{}
	}
	return Failure{since: cmp.Or(f.since, time.Now()), message: err.Error()}
}

// Lasting reports whether the failure has gone on for long enough to make a stream stale.
func (f Failure) Lasting() bool {
	return !f.since.IsZero() && time.Since(f.since) >= storage.StaleAfter
}

// Message returns the last error, or "" if there is no failure.
func (f Failure) Message() string { return f.message }

// Worse returns the phase that is less to be trusted.
func Worse(a, b storage.Phase) storage.Phase {
	if a == storage.PhaseLive || b == storage.PhaseStale {
		return b
	}
	return a
}
