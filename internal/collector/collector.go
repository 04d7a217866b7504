// Package collector paces Go's garbage collector. Go's default lets as much garbage gather as is live.
// That is a collection every few pages for an idle server, and twice the memory for a busy one.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// Pace is how much garbage may gather between two collections.
type Pace struct {
	Bytes uint64
	// These bound it as a share of what is live, so that a very large heap is not collected all the time.
	MinPercent, MaxPercent uint64
}

var started sync.Once

// Start holds the process to the pace from now on, unless GOGC is set or another pace has been started.
func (p Pace) Start() {
	if os.Getenv("GOGC") == "" {
		started.Do(p.adjust)
	}
}

func (p Pace) percent(live uint64) int {
	return int(min(max(100*p.Bytes/max(live, 1), p.MinPercent), p.MaxPercent))
}

// adjust sets GOGC for the next collection, and runs again after it.
func (p Pace) adjust() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(samples)
	debug.SetGCPercent(p.percent(samples[0].Value.Uint64() + samples[1].Value.Uint64()))
	// A smaller object could share its block with a live one, and never be freed.
	runtime.AddCleanup(new([64]byte), Pace.adjust, p)
}
