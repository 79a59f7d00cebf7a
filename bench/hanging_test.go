//go:build bench

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

func (b belfrySide) sockets() (count int) {
	folder := fmt.Sprintf("/proc/%d/fd/", b.PID())
	files, err := os.ReadDir(folder)
	rig.Must(b.t, err)
	for _, file := range files {
		if target, _ := os.Readlink(folder + file.Name()); strings.HasPrefix(target, "socket:") { // one may have closed meanwhile
			count++
		}
	}
	return count
}

func TestAThousandEndpointsThatHang(t *testing.T) {
	const repos, hooks, waiting = 10, 100, 70
	healthy, hanging := healthyReceiver(t), hangingReceiver(t)
	env := binary.Env{"BELFRY_WEBHOOK_TIMEOUT": "10m"}
	quiet, b := startBelfry(t, nil, healthy), startBelfry(t, env, healthy, hanging)
	for i := range repos {
		repo := b.addRepo(t, fmt.Sprint("hanging", i))
		for range hooks {
			repo.addHook(hanging.URL)
		}
		repeat(t, waiting, 4, func(int) error { return repo.comment() })
	}
	quiet.addHook(healthy.URL)
	b.addHook(healthy.URL)
	beside, alone := alternate(21, b.fifty(healthy), quiet.fifty(healthy))
	reportCost("50 events to a new endpoint beside 1,000 that hang", beside, "alone", alone, 1.2)
	b.reportMemory("1,000 endpoints that hang, 70 deliveries waiting for each", fmt.Sprint(b.sockets(), " sockets"))

	b.Kill()
	b.Serve()
	defer hanging.open() // before Belfry stops, which waits for what is in flight
	first := healthy.until(t, 1, func() { rig.Must(t, b.comment()) })
	reportAside("the first event to the healthy one after a restart", first, "alone", quiet.medianLatency(healthy))
	time.Sleep(5 * time.Second) // until every lane has begun
	b.reportMemory("the 1,000 after a restart", fmt.Sprint(b.sockets(), " sockets"))
}
