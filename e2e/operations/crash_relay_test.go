//go:build e2e

package operations

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// relayStory is a forge whose webhooks are relayed to a flaky receiver. It repeats a webhook that got no answer.
type relayStory struct {
	*site
	receiver *hooktest.Receiver

	unanswered *forgeHook
	answered   []forgeHook
}

type forgeHook struct {
	header http.Header
	body   json.RawMessage
}

func (h forgeHook) id() string { return h.header.Get("X-GitHub-Delivery") }

const relaySecret = "a sample secret of the relay"

func newRelayStory(s *site, seed uint64) *relayStory {
	r := &relayStory{site: s, receiver: hooktest.New(s.t)}
	r.receiver.Answer(s.flaky(seed))
	s.Env["WEBHOOK_ALLOWED_HOSTS"] += "," + r.receiver.Host
	return r
}

func (r *relayStory) begin() {
	r.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": model.GitHub, "secret": forgetest.Secret})
	r.API.Post("/api/admin/connections/corp/hooks", rig.JSON{"url": r.receiver.URL, "content_type": "forge", "secret": relaySecret})
}

func (r *relayStory) act() bool {
	if r.unanswered == nil {
		number, now, alice := len(r.answered)+1, time.Now(), rig.JSON{"id": 2, "login": "alice"}
		payload, err := json.Marshal(rig.JSON{
			"action": "opened", "sender": alice,
			"repository": rig.JSON{"id": 1, "full_name": "acme/api", "owner": rig.JSON{"id": 5, "login": "acme"}},
			"issue":      rig.JSON{"number": number, "title": fmt.Sprint("Issue ", number), "state": "open", "user": alice, "created_at": now, "updated_at": now},
		})
		if err != nil {
			r.t.Error(err)
			return false
		}
		header, body := forgetest.Request{Kind: model.GitHub, Event: "issues", Payload: string(payload)}.Signed()
		r.unanswered = &forgeHook{header, body}
	}
	reply, err := rig.Client{T: r.t, URL: r.URL, Header: r.unanswered.header}.Try(http.MethodPost, "/hooks/corp", r.unanswered.body)
	if err != nil {
		return false
	}
	if reply.Status != http.StatusOK {
		r.t.Errorf("a forge's webhook: %d %s", reply.Status, reply.Body)
	}
	r.answered, r.unanswered = append(r.answered, *r.unanswered), nil
	return true
}

// upset leaves it to the receiver, which throws its own dice.
func (*relayStory) upset(*rand.Rand) {}

// attempts has the requests so far, by the forge's delivery id.
func (r *relayStory) attempts() map[string][]hooktest.Request {
	attempts := map[string][]hooktest.Request{}
	for _, request := range r.receiver.Requests() {
		id := request.Header.Get("X-GitHub-Delivery")
		attempts[id] = append(attempts[id], request)
	}
	return attempts
}

func (r *relayStory) wasAccepted(request hooktest.Request) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.accepted[request.ID]
}

func (r *relayStory) check(t *testing.T) {
	r.receiver.Answer(r.accept)
	if !r.act() {
		t.Fatal("Belfry does not answer")
	}
	wantNoneMissing(t, "the relay", func() (missing []string) {
		attempts := r.attempts()
		for _, hook := range r.answered {
			if !slices.ContainsFunc(attempts[hook.id()], r.wasAccepted) {
				missing = append(missing, hook.id())
			}
		}
		return missing
	})
	attempts := r.attempts()
	for _, hook := range r.answered {
		for _, request := range attempts[hook.id()] {
			if err := request.Verify(relaySecret); err != nil || !slices.Equal(request.Body, hook.body) {
				t.Fatalf("%s was relayed as %s, and its signature gives %v", hook.body, request.Body, err)
			}
			if first := attempts[hook.id()][0]; request.ID != first.ID {
				t.Fatalf("%s was relayed as both %s and %s", hook.id(), first.ID, request.ID)
			}
		}
	}
	t.Logf("%d webhooks acknowledged, and relayed in %d attempts", len(r.answered), len(r.receiver.Requests()))
}
