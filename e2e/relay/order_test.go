//go:build e2e

package relay

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

func TestOrderHoldsThroughKills(t *testing.T) {
	const kills, eventsBetween = 8, 35
	s, receiver := startWithReceiver(t, model.GitHub)
	s.send(signed("the push that makes the repository known", pushTo(model.GitHub, acmeAPI)))
	endpoints := []*endpoint{addEndpoint(s, receiver, "forge", "issues"), addEndpoint(s, receiver, "json", string(model.IssueOpened))}
	forge := &sender{site: s}
	for round := range kills {
		var sending sync.WaitGroup
		goal := forge.answered.Load() + eventsBetween
		sending.Go(func() {
			for forge.sendNext() {
			}
		})
		rig.Eventually(t, "more events", func() bool { return forge.answered.Load() >= goal })
		// One endpoint is sure to have a delivery in flight. The other, and the sender, are met wherever they are.
		endpoints[round%len(endpoints)].holdNext(t)
		s.Kill()
		sending.Wait()
		if round%3 == 0 {
			forge.answered.Add(-1) // as if the last answer had been lost on its way
		}
		s.Serve()
	}
	for int(forge.answered.Load()) < len(forge.issues) {
		if !forge.sendNext() {
			t.Fatal("Belfry does not take the last webhook")
		}
	}
	for _, e := range endpoints {
		e.awaitDelivered(1)
		attempts := arrivals(receiver, e.path)[1:]
		repeats := e.wantInOrder(t, attempts, len(forge.issues))
		t.Logf("%s: %d events in %d attempts, and %d accepted again after %d kills", e.path, len(forge.issues), len(attempts), repeats, kills)
		if held := kills / len(endpoints); repeats < held || repeats > kills {
			t.Errorf("%s: want the %d that were held to repeat, and at most one for each kill; got %d", e.path, held, repeats)
		}
	}
}

// sender opens the issues 1, 2, 3 and so on. It repeats a webhook, under the same id, until that is answered.
type sender struct {
	site
	issues   []forgetest.Sample
	answered atomic.Int64
}

func (s *sender) sendNext() (isAnswered bool) {
	next := int(s.answered.Load())
	if next == len(s.issues) {
		s.issues = append(s.issues, issueOpened(acmeAPI, next+1))
	}
	status, answer := s.trySend(s.issues[next])
	if status == http.StatusOK {
		s.answered.Add(1)
	} else if status != 0 {
		s.t.Errorf("%s was answered with %d %s", s.issues[next].Name, status, answer)
	}
	return status == http.StatusOK
}

// endpoint is an ordered webhook whose receiver fails one request in five.
type endpoint struct {
	hook
	path string

	mustHold, isHolding atomic.Bool
	mu                  sync.Mutex
	dice                *rand.Rand
	accepted            map[string]int // how often, by the id of the delivery
}

func addEndpoint(s site, receiver *hooktest.Receiver, format, event string) *endpoint {
	s.t.Helper()
	e := &endpoint{path: "/" + format, accepted: map[string]int{}}
	e.hook = s.addHook(acmeRepo, rig.JSON{"url": receiver.URL + e.path, "content_type": format, "events": []string{event}, "ordered": true})
	e.dice = rand.New(rand.NewPCG(uint64(e.ID), 0))
	receiver.AnswerAt(e.path, e.answer)
	return e
}

func (e *endpoint) answer(w http.ResponseWriter, r *http.Request) {
	e.chooseAnswer(r.Header.Get("X-Belfry-Delivery"))(w, r)
}

func (e *endpoint) chooseAnswer(id string) http.HandlerFunc {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch e.dice.IntN(10) {
	case 0:
		return hooktest.Status(http.StatusServiceUnavailable)
	case 1:
		return hooktest.Drop
	}
	e.accepted[id]++
	if e.mustHold.Swap(false) {
		e.isHolding.Store(true)
		return hooktest.Hang(nil)
	}
	return hooktest.Status(http.StatusOK)
}

// holdNext returns once the receiver has accepted a delivery that it will never answer.
func (e *endpoint) holdNext(t *testing.T) {
	t.Helper()
	e.mustHold.Store(true)
	rig.Eventually(t, "a delivery to "+e.path, func() bool { return e.isHolding.Swap(false) })
}

// wantInOrder checks that the attempts are for the issues from 1 to last, each under one id and accepted
// before the next is tried. It returns how many times one was accepted again.
func (e *endpoint) wantInOrder(t *testing.T, attempts []hooktest.Request, last int) (repeats int) {
	t.Helper()
	e.mu.Lock()
	defer e.mu.Unlock()
	number, id := 0, ""
	for _, attempt := range attempts {
		rig.Must(t, attempt.Verify(e.Secret))
		switch got := issueNumber(t, attempt); {
		case got == number && attempt.ID == id:
		case got == number+1 && attempt.ID != id && e.accepted[attempt.ID] > 0:
			number, id = got, attempt.ID
			repeats += e.accepted[id] - 1
		default:
			t.Fatalf("%s: after issue %d under %s came issue %d under %s, which was accepted %d times", e.path, number, id, got, attempt.ID, e.accepted[attempt.ID])
		}
	}
	if number != last {
		t.Fatalf("%s got the issues up to %d, want %d", e.path, number, last)
	}
	return repeats
}

// issueNumber reads GitHub's payload or Belfry's own.
func issueNumber(t *testing.T, request hooktest.Request) int {
	t.Helper()
	var payload struct{ Issue, Subject struct{ Number int } }
	rig.Must(t, json.Unmarshal(request.Body, &payload))
	return max(payload.Issue.Number, payload.Subject.Number)
}
