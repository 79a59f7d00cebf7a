package relay_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
	"belfry/app/relay"
)

func TestEverySampleIsAKnownEventOfItsRepository(t *testing.T) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		for _, sample := range forgetest.Samples(t, kind) {
			payload := forge.Payload(sample.Body)
			event, err := relay.Of(kind).Read(sample.Header, payload)
			known, isKnown := relay.Of(kind).Event(event.Name)
			if err != nil || !isKnown || known.IsRestricted != (event.Restricted != "") || event.Header.Get(eventHeaders[kind]) == "" {
				t.Errorf("%s %s: got %+v, %v", kind, sample.Name, event, err)
			}
			var has struct{ Repository, Project, Organization *struct{} }
			if err := json.Unmarshal(payload, &has); err != nil && kind != model.GitHub {
				t.Fatal(err)
			}
			hasRepo := has.Repository != nil || kind == model.GitLab && has.Project != nil
			if hasRepo != (event.Repo.ID != 0 && strings.HasPrefix(event.Repo.Name, event.Owner.Name+"/")) || has.Organization != nil && event.Owner.Name == "" {
				t.Errorf("%s %s: got %+v of %+v", kind, sample.Name, event.Repo, event.Owner)
			}
			if hasRepo && known.Subject != relay.OfRepo || event.Owner.Name != "" && known.Subject == relay.OfForge {
				t.Errorf("%s %s names more than its row in the table says", kind, sample.Name)
			}
		}
	}
}

func TestGiteasOwnHeadersAreMadeAgainExactly(t *testing.T) {
	t.Parallel()
	gitea := relay.Of(model.Gitea)
	for _, sample := range forgetest.Samples(t, model.Gitea) {
		payload := forge.Payload(sample.Body)
		event, err := gitea.Read(sample.Header, payload)
		if err != nil {
			t.Fatal(err)
		}
		maps.Copy(event.Header, gitea.Sign(relay.Request{Header: event.Header, Body: sample.Body, Payload: payload}, forgetest.Secret))
		if !maps.EqualFunc(event.Header, sample.Header, func(a, b []string) bool { return a[0] == b[0] }) {
			t.Errorf("%s:\n got %v\nwant %v", sample.Name, event.Header, sample.Header)
		}
	}
}
