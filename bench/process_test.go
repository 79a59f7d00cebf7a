//go:build bench

package bench

import (
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"belfry/e2e/rig"
)

// usage is what Linux says that a process holds and has used.
type usage struct {
	resident, peak float64 // in MiB
	processorTime  time.Duration
}

func findProcess(t *testing.T, pid int) procfs.Proc {
	t.Helper()
	process, err := procfs.NewProc(pid)
	rig.Must(t, err)
	return process
}

func usageOf(t *testing.T, pid int) usage {
	t.Helper()
	process := findProcess(t, pid)
	status, err := process.NewStatus()
	rig.Must(t, err)
	stat, err := process.Stat()
	rig.Must(t, err)
	return usage{
		resident: float64(status.VmRSS) / (1 << 20), peak: float64(status.VmHWM) / (1 << 20),
		processorTime: time.Duration(stat.CPUTime() * float64(time.Second)),
	}
}

func (b belfrySide) sockets() (count int) {
	targets, err := findProcess(b.t, b.PID()).FileDescriptorTargets()
	rig.Must(b.t, err)
	for _, target := range targets {
		if strings.HasPrefix(target, "socket:") {
			count++
		}
	}
	return count
}
