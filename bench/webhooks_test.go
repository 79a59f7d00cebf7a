//go:build bench

package bench

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"testing"
	"time"

	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

// medianLatency is the time from a comment's request to its arrival, one at a time.
func (s side) medianLatency(r *receiver) time.Duration {
	return median(101, func() time.Duration {
		time.Sleep(20 * time.Millisecond) // so that the last one's bookkeeping is over
		return r.until(s.t, 1, func() { rig.Must(s.t, s.comment()) })
	})
}

func TestWebhookLatency(t *testing.T) {
	r := healthyReceiver(t)
	measure := func(s side) time.Duration {
		s.addHook(r.URL)
		return s.medianLatency(r)
	}
	reportSooner("API request to webhook arrival, median of 101", measure(startBelfry(t, nil, r).side), measure(startGitea(t).side), 10)
}

func TestWebhookThroughput(t *testing.T) {
	const comments, hooks = 200, 10
	r := healthyReceiver(t)
	measure := func(s side) float64 {
		for range hooks {
			s.addHook(r.URL)
		}
		return comments * hooks / median(3, func() time.Duration {
			return r.until(t, comments*hooks, func() { repeat(t, comments, 4, func(int) error { return s.comment() }) })
		}).Seconds()
	}
	belfry, gitea := measure(startBelfry(t, nil, r).side), measure(startGitea(t).side)
	report(row{
		"200 comments from 4 clients to 10 webhooks", fmt.Sprintf("%.0f/s", belfry), fmt.Sprintf("Gitea %.0f/s", gitea),
		fmt.Sprintf("%.1f times as many", belfry/gitea), "5 times", belfry >= 5*gitea,
	})
}

const backlog, backlogHooks = 100_000, 10

func (s side) buildBacklog(url string) {
	for range backlogHooks {
		s.addHook(url)
	}
	s.t.Log("queueing the backlog")
	repeat(s.t, backlog/backlogHooks, 16, func(int) error { return s.comment() })
}

func TestBacklog(t *testing.T) {
	r := hangingReceiver(t)
	startBelfry(t, binary.Env{"BELFRY_WEBHOOK_TIMEOUT": "10m"}, r).buildBacklog(r.URL)
	belfry := backlog / r.until(t, backlog, r.open).Seconds()
	bare := backlog / timed(func() { postSigned(t, r.URL) }).Seconds()
	report(row{
		"a backlog of 100,000 over 10 webhooks, drained", fmt.Sprintf("%.0f/s", belfry), fmt.Sprintf("bare loop %.0f/s", bare),
		fmt.Sprintf("%.0f%% of it", 100*belfry/bare), "15%", belfry >= 0.15*bare,
	})
}

// postSigned is the bare limit: bodies of an envelope's size, signed and posted, with nothing stored.
func postSigned(t *testing.T, url string) {
	const clients = 16
	client := http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	body := bytes.Repeat([]byte("x"), 600)
	repeat(t, backlog, clients, func(int) error {
		request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return err
		}
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(body)
		request.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
		answer, err := client.Do(request)
		if err != nil {
			return err
		}
		return answer.Body.Close()
	})
}

// fifty is the time until 50 comments, made one after another, have all arrived.
func (s side) fifty(r *receiver) func() time.Duration {
	return func() time.Duration {
		return r.until(s.t, 50, func() { repeat(s.t, 50, 1, func(int) error { return s.comment() }) })
	}
}

func TestBesideAnEndpointThatHangs(t *testing.T) {
	healthy, hanging := healthyReceiver(t), hangingReceiver(t)
	b := startBelfry(t, nil, healthy, hanging)
	b.addHook(healthy.URL)
	for _, count := range []int{1, 99} { // an owner may have 100 webhooks
		busy := b.addRepo(t, fmt.Sprint("beside", count))
		for range count {
			busy.addHook(hanging.URL)
		}
		busy.addHook(healthy.URL)
		beside, alone := alternate(21, busy.fifty(healthy), b.fifty(healthy))
		if count == 1 {
			reportCost("50 events to a healthy endpoint beside 1 that hangs", beside, "alone", alone, 1.2)
		} else {
			reportAside("the same beside 99 that hang, so queueing 5,000 deliveries", beside, "alone", alone)
		}
	}
}

func TestGiteaBesideAnEndpointThatHangs(t *testing.T) {
	healthy, hanging := healthyReceiver(t), hangingReceiver(t)
	measure := func(s side) time.Duration {
		s.addHook(hanging.URL)
		s.addHook(healthy.URL)
		return s.fifty(healthy)()
	}
	belfry := measure(startBelfry(t, nil, healthy, hanging).side)
	t.Log("waiting for Gitea, which takes minutes")
	reportSooner("the same beside 1 that hangs, from a cold start", belfry, measure(startGitea(t).side), 10)
}

func TestBesideADeadEndpointsBacklog(t *testing.T) {
	healthy, dead := healthyReceiver(t), healthyReceiver(t)
	clean, burdened := startBelfry(t, nil, healthy), startBelfry(t, nil, healthy, dead)
	dead.Close()
	burdened.addRepo(t, "dead").buildBacklog(dead.URL)
	clean.addHook(healthy.URL)
	burdened.addHook(healthy.URL)
	beside, alone := alternate(21, burdened.fifty(healthy), clean.fifty(healthy))
	reportCost("50 events with 100,000 waiting for a dead endpoint", beside, "alone", alone, 1.2)
}
