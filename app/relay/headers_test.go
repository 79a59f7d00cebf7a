package relay_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/app/relay"
)

func TestNoCredentialIsPassedOn(t *testing.T) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		header := http.Header{eventHeaders[kind]: {"push"}, "Content-Type": {"application/json"}}
		for name := range strings.FieldsSeq(`Authorization Cookie X-Hub-Signature X-Hub-Signature-256 X-Gitea-Signature X-Gogs-Signature
			X-Forgejo-Signature X-Gitlab-Token X-GitHub-Token Webhook-Id Webhook-Signature X-Forwarded-For`) {
			header.Set(name, "secret")
		}
		if event, err := relay.Of(kind).Read(header, []byte("{}")); err != nil || len(event.Header) != 2 {
			t.Errorf("%s passes on %v, %v", kind, event.Header, err)
		}
	}
}

func TestOnlyForgejosWebhooksGetItsSignature(t *testing.T) {
	t.Parallel()
	// The second case of RFC 4231.
	const want = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
	for name, want := range map[string]string{"X-Forgejo-Event": want, "X-Gitea-Event": ""} {
		request := relay.Request{Header: http.Header{name: {"push"}}, Body: []byte("a form"), Payload: []byte("what do ya want for nothing?")}
		if got := relay.Of(model.Gitea).Sign(request, "Jefe").Get("X-Forgejo-Signature"); got != want {
			t.Errorf("with %s: got %q", name, got)
		}
	}
}

func TestAPingIsOneThatAsksForNothing(t *testing.T) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		for _, repo := range []string{"acme/api", ""} {
			known := relay.Of(kind)
			ping := known.Ping(relay.Ping{DeliveryID: "id", ForgeURL: "https://forge.example", Repo: relay.Named{Name: repo}, Sender: "alice", At: 1})
			event, err := known.Read(ping.Header, ping.Payload)
			if err != nil || event.DeliveryID != "id" || event.Actor.Name != "alice" || repo != "" && event.Repo.Name != repo || len(event.Header) != len(ping.Header) {
				t.Errorf("%s: got %+v, %v", kind, event, err)
			}
			var push struct {
				After   string
				Commits json.RawMessage
			}
			isIdle := json.Unmarshal(ping.Body, &push) == nil && push.After == strings.Repeat("0", 40) && string(push.Commits) == "[]" && event.Branch == "belfry-ping"
			if kind == model.GitHub && event.Name != "ping" || kind != model.GitHub && (!isIdle || event.Repo.Name == "") {
				t.Errorf("%s: got %s", kind, ping.Body)
			}
		}
	}
}

func TestAForgeOwnsTheHeadersThatItSets(t *testing.T) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		known := relay.Of(kind)
		ping := known.Ping(relay.Ping{})
		maps.Copy(ping.Header, known.Sign(ping, "secret"))
		for name := range ping.Header {
			if !known.OwnsHeader(strings.ToUpper(name)) {
				t.Errorf("%s does not own %s", kind, name)
			}
		}
		if known.OwnsHeader("Authorization") {
			t.Errorf("%s leaves no way to authenticate to a proxy", kind)
		}
	}
}
