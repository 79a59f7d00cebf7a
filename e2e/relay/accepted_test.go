//go:build e2e

package relay

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// everything names the alerts and confidential events, which "*" leaves out.
var everything = map[model.ForgeKind][]string{
	model.GitHub: {"*", "code_scanning_alert", "dependabot_alert", "repository_vulnerability_alert", "security_advisory"},
	model.GitLab: {"*", "confidential_issue", "confidential_note"},
	model.Gitea:  {"*"},
}

func onEachForge(t *testing.T, test func(*testing.T, model.ForgeKind)) {
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) { test(t, kind) })
	}
}

func TestReceiversAcceptOurOwnCases(t *testing.T) {
	onEachForge(t, func(t *testing.T, kind model.ForgeKind) {
		for library, unparsed := range relayToLibraries(t, kind, ownCases(t, kind)) {
			if len(unparsed) > 0 {
				t.Errorf("%s did not parse %q", library, unparsed)
			}
		}
	})
}

func TestReceiversAcceptEverySample(t *testing.T) {
	onEachForge(t, func(t *testing.T, kind model.ForgeKind) {
		samples := samplesOf(t, kind)
		for library, unparsed := range relayToLibraries(t, kind, samples) {
			t.Logf("%s verified all %d, and parsed all but the %d that it cannot parse from the forge either: %q", library, len(samples), len(unparsed), unparsed)
		}
	})
}

// samplesOf leaves out Gitea's form. Gitea signs only the JSON in that, so go-playground refuses it from Gitea too.
func samplesOf(t *testing.T, kind model.ForgeKind) []forgetest.Sample {
	t.Helper()
	samples := forgetest.Samples(t, kind)
	switch kind {
	case model.GitLab:
		labelAsGitLab(t, samples)
	case model.Gitea:
		samples = slices.DeleteFunc(samples, func(s forgetest.Sample) bool { return bytes.HasPrefix(s.Body, []byte("payload=")) })
	case model.GitHub:
	}
	if least := map[model.ForgeKind]int{model.GitHub: 329, model.GitLab: 18, model.Gitea: 39}[kind]; len(samples) < least {
		t.Fatalf("there are %d samples, want at least %d", len(samples), least)
	}
	return samples
}

func TestGoGitHubAcceptsAForm(t *testing.T) {
	form := pushTo(model.GitHub, acmeAPI)
	form.IsForm = true
	// The other libraries check its signature, but read only JSON.
	if unparsed := relayToLibraries(t, model.GitHub, []forgetest.Sample{signed("form", form)})["go-github"]; len(unparsed) > 0 {
		t.Errorf("go-github did not parse %q", unparsed)
	}
}

func TestReceiversAcceptEachPing(t *testing.T) {
	onEachForge(t, func(t *testing.T, kind model.ForgeKind) {
		s, receiver := startWithReceiver(t, kind)
		s.send(ownCases(t, kind)...)
		event := map[model.ForgeKind]string{model.GitHub: "ping", model.GitLab: "Push Hook", model.Gitea: "push"}[kind]
		for _, owner := range []string{acmeRepo, acmeOrg, wholeConnection, "/api/repos/acme@corp/planned", "/api/orgs/globex@corp"} {
			relay := s.addRelay(owner, receiver.URL+owner, "*")
			got := arrivals(receiver, owner)[0]
			rig.Must(t, got.VerifyStandard(relay.Secret))
			ping := []forgetest.Sample{{Name: "the ping of " + owner, Header: got.Header, Body: got.Body}}
			for _, library := range libraries[kind] {
				if reading := library.read(t, ping, relay.Secret)[0]; !reading.IsVerified || reading.Parsed == "" || reading.Event != event {
					t.Errorf("%s read %s as %+v", library.name, ping[0].Name, reading)
				}
				wantRefused(t, library, "the forge's secret", ping, forgetest.Secret)
			}
		}
	})
}

// relayToLibraries sends webhooks through a relay, and checks that each library reads them as it reads the forge's own.
// It returns, for each library, those that it verifies but cannot parse.
func relayToLibraries(t *testing.T, kind model.ForgeKind, sent []forgetest.Sample) map[string][]string {
	t.Helper()
	s, receiver := startWithReceiver(t, kind)
	relay := s.addRelay(wholeConnection, receiver.URL+"/all", everything[kind]...)
	s.send(sent...)
	relayed := wantRelayed(t, relay, receiver, "/all", sent)

	unparsed := map[string][]string{}
	for _, library := range libraries[kind] {
		want, got := library.read(t, sent, forgetest.Secret), library.read(t, relayed, relay.Secret)
		unparsed[library.name] = nil
		for i, webhook := range sent {
			if !got[i].IsVerified || got[i] != want[i] {
				t.Errorf("%s read %s as\n%+v from the forge, and\n%+v from the relay", library.name, webhook.Name, want[i], got[i])
			}
			if got[i].Parsed == "" {
				unparsed[library.name] = append(unparsed[library.name], webhook.Name)
			}
		}
		wantRefused(t, library, "the forge's secret", relayed, forgetest.Secret)
		if kind != model.GitLab { // Its token does not depend on the body.
			wantRefused(t, library, "a changed byte", model.Map(relayed, withChangedByte), relay.Secret)
		}
	}
	return unparsed
}

// wantRelayed checks that a relay has passed on exactly these, once each and byte for byte. It returns them as they arrived, in the same order.
func wantRelayed(t *testing.T, relay hook, receiver *hooktest.Receiver, path string, want []forgetest.Sample) (relayed []forgetest.Sample) {
	t.Helper()
	relay.awaitDelivered(1)
	got := arrivals(receiver, path)[1:]
	var missing []string
	for _, webhook := range want {
		i := slices.IndexFunc(got, func(r hooktest.Request) bool { return deliveryID(r.Header) == deliveryID(webhook.Header) })
		if i < 0 {
			missing = append(missing, webhook.Name)
			continue
		}
		if !bytes.Equal(got[i].Body, webhook.Body) {
			t.Errorf("%s came out as\n%.500q\nwant\n%.500q", webhook.Name, got[i].Body, webhook.Body)
		}
		if err := got[i].VerifyStandard(relay.Secret); err != nil {
			t.Errorf("Standard Webhooks refused %s: %v", webhook.Name, err)
		}
		relayed = append(relayed, forgetest.Sample{Name: webhook.Name, Header: got[i].Header, Body: got[i].Body})
	}
	if len(got) != len(want) || len(missing) > 0 {
		t.Fatalf("%s got %d webhooks, want %d; missing: %q", path, len(got), len(want), missing)
	}
	return relayed
}

// deliveryID is the forge's.
func deliveryID(header http.Header) string {
	return cmp.Or(header.Get("X-GitHub-Delivery"), header.Get("X-Gitea-Delivery"), header.Get("Idempotency-Key"))
}

func wantRefused(t *testing.T, library library, fault string, webhooks []forgetest.Sample, secret string) {
	t.Helper()
	for i, reading := range library.read(t, webhooks, secret) {
		if reading.IsVerified {
			t.Errorf("%s accepted %s with %s", library.name, webhooks[i].Name, fault)
		}
	}
}

// withChangedByte changes the case of the first e, which leaves the body well formed.
func withChangedByte(webhook forgetest.Sample) forgetest.Sample {
	webhook.Body = bytes.Replace(webhook.Body, []byte("e"), []byte("E"), 1)
	return webhook
}
