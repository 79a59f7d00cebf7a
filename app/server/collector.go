package server

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// By default Go lets garbage grow to the size of what is live, which doubles every peak. Belfry
// allows that up to ampleGarbage, and beyond it minGarbagePercent of what is live. A fixed memory
// limit would not do: a team that needs more than it would have the collector run without a pause.
//
// A small heap has the opposite fault: under load it is collected dozens of times a second. So while
// collections come less than busyGap apart, garbage may grow to busyGarbagePercent of it, within ampleGarbage.
const (
	ampleGarbage       = 16 << 20
	minGarbagePercent  = 25
	busyGarbagePercent = 400
	busyGap            = 250 * time.Millisecond
)

// PaceCollector has the process collect garbage sooner when it holds much, and later when it is small and busy, unless the operator has tuned Go's collector.
func PaceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		paceAfterEachCollection(pace{percent: 100})
	}
}

// pace is what was set after one collection.
type pace struct {
	percent int
	at      time.Time
}

func paceAfterEachCollection(last pace) {
	held := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(held)
	live, most := max(held[0].Value.Uint64()+held[1].Value.Uint64(), 1), 100
	if time.Since(last.at) < busyGap {
		most = busyGarbagePercent
	}
	next := pace{percent: min(max(int(100*ampleGarbage/live), minGarbagePercent), most), at: time.Now()}
	if next.percent != last.percent { // setting it stops the world
		debug.SetGCPercent(next.percent)
	}
	// Nothing refers to this pointer, so the next collection runs its cleanup.
	runtime.AddCleanup(new(*byte), paceAfterEachCollection, next)
}
