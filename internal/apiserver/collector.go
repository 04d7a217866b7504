package apiserver

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// garbageAllowance is how much garbage may gather between two collections.
	// Go's default allows as much as is live. That is a collection every few pages
	// for an idle server, and twice the memory for one with thousands of watchers.
	garbageAllowance = 32 << 20
	// These bounds on GOGC keep a very large heap from being collected all the time.
	minGCPercent, maxGCPercent = 12, 400
)

// paceCollector holds the process to garbageAllowance from now on, unless GOGC is set.
var paceCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		adjustCollector(struct{}{})
	}
})

// adjustCollector sets GOGC for the next collection, and runs again after it.
func adjustCollector(struct{}) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(samples)
	live := samples[0].Value.Uint64() + samples[1].Value.Uint64()
	debug.SetGCPercent(int(min(max(100*garbageAllowance/max(live, 1), minGCPercent), maxGCPercent)))
	// A smaller object could share its block with a live one, and never be freed.
	runtime.AddCleanup(new([64]byte), adjustCollector, struct{}{})
}
