package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// busyHeadroom is the least garbage that a busy server may gather between collections.
const busyHeadroom = 32 << 20

// paceCollector spares a server with a small heap the many collections a second that Go's default would
// give it. A large heap, and a server that collects less than once a second, keep the default.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		afterCollection(time.Time{})
	}
}

func afterCollection(previous time.Time) {
	percent := 100
	if time.Since(previous) < time.Second {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		const smallestHeap = 4 << 20                                                            // Go's own
		percent = max(percent, int(100*busyHeadroom/max(live[0].Value.Uint64(), smallestHeap))) //nolint:gosec // At most 800.
	}
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*int), afterCollection, time.Now())
}
