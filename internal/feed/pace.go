package feed

import (
	"context"
	"runtime"
	"time"

	"github.com/kcpedia/kcpedia/internal/sleep"
)

const (
	// wakeCost is the CPU time that is allowed for each watcher that a read wakes. It is several
	// times what a write to a client takes, which hardly depends on how many events it holds.
	wakeCost = 400 * time.Microsecond
	// A shorter pause than minPause is left out, and maxPause bounds the delay that one adds.
	minPause, maxPause = 2 * time.Millisecond, 10 * time.Millisecond
)

// pause puts off the next read after one that has woken a crowd. Changes gather meanwhile,
// so that a busy watcher is sent several at once. Sent one by one, they would wait longer
// than this for the CPU. A watch that is starting cuts the pause short.
func (f *Feed) pause(ctx context.Context) {
	f.mu.Lock()
	allowed := time.Duration(f.woken) * wakeCost
	f.mu.Unlock()
	length := min(allowed/time.Duration(runtime.GOMAXPROCS(0)), maxPause)
	if length < minPause {
		return
	}
	select {
	case <-time.After(length):
	case <-f.readNow:
		sleep.Wake(f.readNow)
	case <-ctx.Done():
	}
}
