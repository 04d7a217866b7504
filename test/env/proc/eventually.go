package proc

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	firstPollDelay = 10 * time.Millisecond
	maxPollDelay   = 250 * time.Millisecond
)

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// Permanent marks an error that waiting cannot cure. Eventually returns it at once.
func Permanent(err error) error { return permanentError{err} }

// Eventually calls check until it returns nil. When the timeout or ctx ends
// first, the error says what check last complained of.
func Eventually(ctx context.Context, timeout time.Duration, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	start := time.Now()
	var last error
	for delay := firstPollDelay; ; delay = min(2*delay, maxPollDelay) {
		err := check(ctx)
		if err == nil || errors.As(err, &permanentError{}) {
			return err
		}
		// A check that the deadline cut short says less than the one before it.
		if last == nil || ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("gave up after %s (%w): %w", time.Since(start).Round(time.Millisecond), ctx.Err(), last)
		case <-time.After(delay):
		}
	}
}
