//go:build bench

package bench

import (
	"strings"
	"testing"
	"time"

	"belfry/e2e/rig"
)

// peakMemory is the most that the process has held since its start.
func (b belfrySide) peakMemory(beside string) figure {
	return memory(usageOf(b.t, b.PID()).peak, beside)
}

// peak is the most that any Belfry of this run has held.
var peak struct {
	mebibytes float64
	workload  string
}

func notePeak(t *testing.T, p *rig.Process) {
	if !p.Running() {
		return
	}
	held := usageOf(t, p.PID()).peak
	t.Logf("Belfry held at most %.0f MiB", held)
	if held > peak.mebibytes {
		peak.mebibytes, peak.workload = held, strings.TrimPrefix(t.Name(), "Test")
	}
}

func reportPeak() {
	if peak.workload != "" {
		strainSection.report("peak memory: the most in any workload", memory(peak.mebibytes, peak.workload), atMost(256))
	}
}

func TestIdleMemory(t *testing.T) {
	b, g := startBelfry(t, nil), startGitea(t)
	time.Sleep(10 * time.Second)
	belfry, gitea := usageOf(t, b.PID()).resident, usageOf(t, g.PID()).resident
	strainSection.report("resident memory, idle", share("%.0f MiB", belfry, "Gitea", gitea), idleMemoryGoal)
}
