//go:build bench

package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

// latency is the time from a comment's request to its arrival.
func (s side) latency(r *receiver) func() time.Duration {
	return func() time.Duration {
		time.Sleep(shortRest)
		return r.until(s.t, 1, func() { rig.Must(s.t, s.comment()) })
	}
}

func TestWebhookLatency(t *testing.T) {
	const workload = "API request to webhook arrival"
	r := healthyReceiver(t)
	b := startBelfry(t, nil, r)
	b.addHook(r.URL)
	belfry, bare := alternate(201, b.latency(r), bareRelay(t, r, envelope))
	webhooksSection.report(workload, cost(belfry, "a bare durable commit and POST", bare), bareLatencyGoal)
	g := startGitea(t)
	g.addHook(r.URL)
	webhooksSection.report(workload, sooner(belfry, median(101, g.latency(r))), latencyGoal)
}

// throughput gives the webhooks a second of each round, sorted. The rounds follow one another without a rest, so each pays
// for the bookkeeping and checkpoints that the last has left. Each has an issue of its own, so that later ones are no harder.
func (s side) throughput(r *receiver, warmUps, rounds int) (rates []float64) {
	const comments, hooks = 200, 10
	for range hooks {
		s.addHook(r.URL)
	}
	var issues []int
	for range warmUps + rounds {
		issues = append(issues, s.repo.Post("/issues", sampleIssue).Created().Number)
	}
	for _, issue := range issues {
		took := r.until(s.t, comments*hooks, func() { repeat(s.t, comments, 4, func(int) error { return s.commentOn(issue) }) })
		rates = append(rates, comments*hooks/took.Seconds())
	}
	s.t.Logf("webhooks a second, by round: %.0f", rates[warmUps:])
	return slices.Sorted(slices.Values(rates[warmUps:]))
}

func TestWebhookThroughput(t *testing.T) {
	r := healthyReceiver(t)
	ours, theirs := startBelfry(t, nil, r).throughput(r, 3, 31), startGitea(t).throughput(r, 1, 3)
	belfry, gitea := ours[len(ours)/2], theirs[len(theirs)/2]
	webhooksSection.report("200 comments from 4 clients to 10 webhooks", figure{
		fmt.Sprintf("%.0f/s", belfry), fmt.Sprintf("Gitea %.0f/s", gitea), fmt.Sprintf("%.1f times as many", belfry/gitea), belfry / gitea, " times",
	}, throughputGoal)
}

const backlog, backlogHooks = 100_000, 10

func (s side) buildBacklog(url string) {
	for range backlogHooks {
		s.addHook(url)
	}
	repeat(s.t, backlog/backlogHooks, 16, func(int) error { return s.comment() })
}

func TestBacklog(t *testing.T) {
	r := hangingReceiver(t)
	b := startBelfry(t, binary.Env{"BELFRY_WEBHOOK_TIMEOUT": "10m"}, r)
	b.buildBacklog(r.URL)
	belfry := r.until(t, backlog, r.open)
	b.file.awaitNone(waitingWebhooks)
	bare := median(3, func() time.Duration {
		return timed(func() { repeat(t, backlog, 16, func(int) error { return postSigned(r, envelope) }) })
	})
	webhooksSection.report("a backlog of 100,000 over 10 webhooks, drained",
		share("%.0f/s", backlog/belfry.Seconds(), "a bare loop of signed POSTs", backlog/bare.Seconds()), backlogGoal)
}

func (s side) commentFiftyTimes() { repeat(s.t, 50, 1, func(int) error { return s.comment() }) }

// fifty is the time until 50 comments, made one after another, have all arrived.
func (s side) fifty(r *receiver) func() time.Duration {
	return func() time.Duration { return r.until(s.t, 50, s.commentFiftyTimes) }
}

func TestBesideAnEndpointThatHangs(t *testing.T) {
	healthy, hanging := healthyReceiver(t), hangingReceiver(t)
	b := startBelfry(t, nil, healthy, hanging)
	b.addHook(healthy.URL)
	for _, c := range []struct {
		count    int
		workload string
		goal     goal
	}{
		{1, "50 events to a healthy endpoint beside 1 that hangs", atMost(1.2)},
		{99, "the same beside 99 that hang, so queueing 5,000 deliveries", noGoal}, // an owner may have 100 webhooks
	} {
		busy := b.addRepo(fmt.Sprint("beside", c.count))
		for range c.count {
			busy.addHook(hanging.URL)
		}
		busy.addHook(healthy.URL)
		beside, alone := alternate(21, busy.fifty(healthy), b.fifty(healthy))
		webhooksSection.report(c.workload, cost(beside, "alone", alone), c.goal)
	}
}

func TestGiteaBesideAnEndpointThatHangs(t *testing.T) {
	const longestWait = 15 * time.Second // Gitea takes minutes.
	healthy, hanging := healthyReceiver(t), hangingReceiver(t)
	withHooks := func(s side) side {
		s.addHook(hanging.URL)
		s.addHook(healthy.URL)
		return s
	}
	belfry := withHooks(startBelfry(t, nil, healthy, hanging).side).fifty(healthy)()
	g, want, hasArrived := withHooks(startGitea(t).side), healthy.count.Load()+50, false
	f := sooner(belfry, timed(func() {
		g.commentFiftyTimes()
		hasArrived = healthy.reaches(want, longestWait)
	}))
	if !hasArrived {
		f.beside, f.ratio = f.beside+" or more", f.ratio+" or more"
	}
	webhooksSection.report("50 events beside 1 endpoint that hangs, from a cold start", f, atLeast(10))
}

func TestBesideADeadEndpointsBacklog(t *testing.T) {
	healthy, dead := healthyReceiver(t), healthyReceiver(t)
	clean, burdened := startBelfry(t, nil, healthy), startBelfry(t, nil, healthy, dead)
	dead.Close()
	burdened.addRepo("dead").buildBacklog(dead.URL)
	clean.addHook(healthy.URL)
	burdened.addHook(healthy.URL)
	beside, alone := alternate(21, burdened.fifty(healthy), clean.fifty(healthy))
	webhooksSection.report("50 events with 100,000 waiting for a dead endpoint", cost(beside, "alone", alone), atMost(1.2))
}
