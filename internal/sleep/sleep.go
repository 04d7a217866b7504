// Package sleep waits in a way that a context can interrupt, and wakes loops that wait for work.
package sleep

import (
	"context"
	"time"
)

// For waits until the duration has passed or ctx has ended. It reports whether
// ctx is still live.
func For(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}

// Wake wakes whoever waits on a channel with room for one. It never blocks,
// and several calls before the next wait count as one.
func Wake(loop chan<- struct{}) {
	select {
	case loop <- struct{}{}:
	default:
	}
}
