//go:build bench

package bench

import (
	"strings"
	"testing"
	"time"

	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

func (b belfrySide) addRelay(r *receiver, isOrdered bool) {
	b.API.Post("/api/repos/acme@corp/api/hooks", rig.JSON{"url": r.URL, "content_type": "forge", "ordered": isOrdered})
}

func TestRelay(t *testing.T) {
	const size = 20 << 10
	r := healthyReceiver(t)
	b := startBelfry(t, nil, r)
	b.addForge("corp")
	b.addRelay(r, false)
	_, body := forgePush("main", 0, size).Signed()
	bare := bareRelay(t, r, body)

	// Belfry itself follows the default branch, in the same transaction.
	for _, c := range []struct{ branch, name string }{{"feature", "another branch than the default"}, {"main", "the default branch"}} {
		var id int
		relayed, base := alternate(201, func() time.Duration {
			id++
			send := b.signHook("corp", forgePush(c.branch, id, size))
			time.Sleep(shortRest)
			return r.until(t, 1, func() { rig.Must(t, send()) })
		}, bare)
		webhooksSection.report("a push of 20 KB to "+c.name+", through a relay", cost(relayed, "a bare durable write and POST", base), relayGoal)
	}
}

func TestRelayBacklog(t *testing.T) {
	const count = 5000
	drain := func(isOrdered bool) time.Duration {
		r := hangingReceiver(t)
		b := startBelfry(t, binary.Env{"BELFRY_WEBHOOK_TIMEOUT": "10m"}, r)
		defer b.stop()
		b.addForge("corp")
		b.addRelay(r, isOrdered)
		repeat(t, count, 8, func(i int) error { return b.sendHook(forgePush("main", i+1, 20<<10)) })
		return r.until(t, count, r.open)
	}
	webhooksSection.report("5,000 waiting pushes of 20 KB drained by one ordered relay", cost(drain(true), "not ordered", drain(false)), noGoal)
}

func TestRelayLargeBodies(t *testing.T) {
	const count, relays = 16, 10
	r := healthyReceiver(t)
	b := startBelfry(t, nil, r)
	b.addForge("corp")
	for range relays {
		b.addRelay(r, false)
	}
	filler := strings.Repeat("sample ", 25_000_000/7)
	took := r.until(t, count*relays, func() {
		repeat(t, count, count, func(i int) error { return b.sendHook(forgeComment(1, 1+i, "A sample comment.", filler)) })
	})
	strainSection.report("peak memory: 16 webhooks of 25 MB at once, each through 10 relays", b.peakMemory("all arrived in "+span(took)), atMost(256))
}
