//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

func TestAThousandEndpointsThatHang(t *testing.T) {
	const repos, hooks, waiting = 10, 100, 70
	healthy, hanging := healthyReceiver(t), hangingReceiver(t)
	env := binary.Env{"BELFRY_WEBHOOK_TIMEOUT": "10m"}
	quiet, b := startBelfry(t, nil, healthy), startBelfry(t, env, healthy, hanging)
	for i := range repos {
		repo := b.addRepo(fmt.Sprint("hanging", i))
		for range hooks {
			repo.addHook(hanging.URL)
		}
		repeat(t, waiting, 4, func(int) error { return repo.comment() })
	}
	quiet.addHook(healthy.URL)
	b.addHook(healthy.URL)
	beside, alone := alternate(21, b.fifty(healthy), quiet.fifty(healthy))
	webhooksSection.report("50 events to a new endpoint beside 1,000 that hang", cost(beside, "alone", alone), atMost(1.2))
	const workload = "peak memory: 1,000 endpoints that hang, with 70 deliveries waiting for each"
	strainSection.report(workload, b.peakMemory(fmt.Sprint(b.sockets(), " sockets")), hangingMemoryGoal)

	b.Kill()
	b.serve()
	defer hanging.open() // before Belfry stops, which waits for what is in flight
	first := healthy.until(t, 1, func() { rig.Must(t, b.comment()) })
	webhooksSection.report("the first event to that endpoint after a restart", cost(first, "alone", median(101, quiet.latency(healthy))), noGoal)
	time.Sleep(5 * time.Second) // until every lane has begun
	strainSection.report(workload+", after a restart", b.peakMemory(fmt.Sprint(b.sockets(), " sockets")), hangingMemoryGoal)
}
