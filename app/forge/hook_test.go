package forge_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/gitea"
	"belfry/app/forge/github"
	"belfry/app/forge/gitlab"
	"belfry/app/model"
)

var adapters = map[model.ForgeKind]forge.Adapter{
	model.GitHub: github.Adapter{}, model.Gitea: gitea.Adapter{}, model.GitLab: gitlab.Adapter{},
}

func TestOnlyTheSecretPasses(t *testing.T) {
	t.Parallel()
	const payload = `{"title": "a+b & c=d é %41"}`
	for kind, adapter := range adapters {
		for _, isForm := range []bool{false, kind != model.GitLab} {
			header, body := forgetest.Request{Kind: kind, Payload: payload, IsForm: isForm}.Signed()
			if got, err := adapter.Verify(header, body, forgetest.Secret); err != nil || string(got) != payload {
				t.Errorf("%s, form %v: got %q, %v", kind, isForm, got, err)
			}
			refused := func(what string, header http.Header, body []byte, secret string) {
				if _, err := adapter.Verify(header, body, secret); !errors.Is(err, forge.ErrSignature) {
					t.Errorf("%s, form %v, %s: got %v", kind, isForm, what, err)
				}
			}
			refused("another secret", header, body, "another")
			refused("no signature", http.Header{}, body, forgetest.Secret)
			if kind != model.GitLab {
				refused("a changed body", header, append(body, ' '), forgetest.Secret)
			}
		}
	}
}

func TestDatesInEveryLayout(t *testing.T) {
	t.Parallel()
	noon := model.At(time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC))
	for text, want := range map[string]model.Time{
		`"2026-03-02T12:00:00Z"`: noon, `"2026-03-02T13:00:00.000+01:00"`: noon, `"2026-03-02 12:00:00 UTC"`: noon,
		`"2026-03-02 13:00:00 +0100"`: noon, `"2026-03-02 13:00:00 +01:00"`: noon,
		`"0001-01-01T00:00:00Z"`: 0, `null`: 0, `"soon"`: 0, `{}`: 0,
	} {
		var got forge.Time
		if err := json.Unmarshal([]byte(text), &got); err != nil || got.Time != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestMembershipEventsAskForASync(t *testing.T) {
	t.Parallel()
	for request, want := range map[forgetest.Request]bool{
		{Kind: model.GitHub, Event: "membership", Payload: `{}`}:                        true,
		{Kind: model.GitHub, Event: "member", Payload: `{}`}:                            true,
		{Kind: model.GitHub, Event: "star", Payload: `{}`}:                              false,
		{Kind: model.Gitea, Event: "repository", Payload: `{"action": "created"}`}:      true,
		{Kind: model.GitLab, Payload: `{"event_name": "user_remove_from_group"}`}:       true,
		{Kind: model.GitLab, Payload: `{"event_name": "user_access_request_to_group"}`}: false,
		{Kind: model.GitLab, Payload: `{"object_kind": "push", "event_name": "push"}`}:  false,
	} {
		header, body := request.Signed()
		if delivery, err := adapters[request.Kind].Translate(header, body); err != nil || delivery.NeedsSync != want {
			t.Errorf("%+v: got %+v, %v", request, delivery, err)
		}
	}
}

func TestSamplesTranslateIntoChangesThatCanBeStored(t *testing.T) {
	t.Parallel()
	for kind, adapter := range adapters {
		for _, sample := range forgetest.Samples(t, kind) {
			name := fmt.Sprintf("%s %s", kind, sample.Name)
			payload, err := adapter.Verify(sample.Header, sample.Body, forgetest.Secret)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			delivery, err := adapter.Translate(sample.Header, payload)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			for _, change := range delivery.Changes {
				if err := change.Validate(); err != nil {
					t.Errorf("%s: %v", name, err)
				}
				stored := forgetest.WantStorable(t, change)
				for _, text := range []string{"Seen in staging", "reproduce it", "You are totally right", "lgtm", "us-west-1"} {
					if strings.Contains(stored, text) {
						t.Errorf("%s: the change holds %q", name, text)
					}
				}
			}
		}
	}
}
