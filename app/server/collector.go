package server

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// By default Go lets garbage grow to the size of what is live, which doubles every peak. Belfry
// allows that up to ampleGarbage, and beyond it minGarbagePercent of what is live. A fixed memory
// limit would not do: a team that needs more than it would have the collector run without a pause.
const (
	ampleGarbage      = 16 << 20
	minGarbagePercent = 25
)

// PaceCollector has the process collect garbage sooner when it holds much, unless the operator has tuned Go's collector.
func PaceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		paceAfterEachCollection(100)
	}
}

func paceAfterEachCollection(percent int) {
	held := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(held)
	live := max(held[0].Value.Uint64()+held[1].Value.Uint64(), ampleGarbage)
	wanted := max(int(100*ampleGarbage/live), minGarbagePercent)
	if wanted != percent { // setting it stops the world
		debug.SetGCPercent(wanted)
	}
	// Nothing refers to this pointer, so the next collection runs its cleanup.
	runtime.AddCleanup(new(*byte), paceAfterEachCollection, wanted)
}
