//go:build bench

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"belfry/e2e/rig"
)

// mebibytes reads a figure of a process from Linux, such as VmRSS.
func mebibytes(t *testing.T, pid int, field string) float64 {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	rig.Must(t, err)
	_, rest, _ := strings.Cut(string(status), field+":")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	rig.Must(t, err)
	return kibibytes / 1024
}

// peakMemory is the most that the process has held since its start.
func (b belfrySide) peakMemory(beside string) figure {
	return memory(mebibytes(b.t, b.PID(), "VmHWM"), beside)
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
	held := mebibytes(t, p.PID(), "VmHWM")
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
	belfry, gitea := mebibytes(t, b.PID(), "VmRSS"), mebibytes(t, g.PID(), "VmRSS")
	strainSection.report("resident memory, idle", share("%.0f MiB", belfry, "Gitea", gitea), idleMemoryGoal)
}
