package relay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/app/relay"
)

func TestEventsAreReadHoweverTheyAreSpelled(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind        model.ForgeKind
		typed, want string
	}{
		{model.GitHub, "Issues, PULL REQUEST ,push,,push", "[push pull_request issues]"},
		{model.GitHub, "agent_session,push", "[push agent_session]"},
		{model.GitHub, "push,dependabot_alert,*,malware_alert,agent_session", "[* dependabot_alert malware_alert]"},
		{model.GitHub, "", "[]"},
		{model.Gitea, "pull_request_approved,pull-request-sync", "[pull_request_sync pull_request_review_approved]"},
		{model.GitLab, "build,Job Hook,merge_requests_events,Tag Push Hook,Push Hook", "[push tag_push merge_request job]"},
		{model.GitLab, "confidential_issues_events,*,Confidential Note Hook", "[* confidential_issue confidential_note]"},
		{model.GitLab, "Resource Access Token Hook,releases_events", "[release access_token]"},
	} {
		if got, err := relay.Of(c.kind).ParseEvents("events", strings.Split(c.typed, ",")); err != nil || fmt.Sprint(got) != c.want {
			t.Errorf("%s on %s: got %v, %v; want %s", c.typed, c.kind, got, err, c.want)
		}
	}
}

func TestMistakenEventsAreRefusedWithAdvice(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"pr:opened":                  "Belfry's own events. A relay takes GitHub's names, such as push",
		"pull_request.opened":        "without an action",
		"_hook":                      "not the name of an event",
		"pull_*":                     "not the name of an event",
		strings.Repeat("a", 101):     "not the name of an event",
		"issue":                      `did you mean "issues"?`,
		"psuh":                       `did you mean "push"?`,
		"pull_reqeust":               `did you mean "pull_request"?`,
		strings.Repeat("push,", 200): "at most 200",
	} {
		_, err := relay.Of(model.GitHub).ParseEvents("events", strings.Split(typed, ","))
		if model.KindOf(err) != model.KindInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %v, want %s", typed, err, want)
		}
	}
}

func TestTheTablesAgreeWithTheRules(t *testing.T) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		forge := relay.Of(kind)
		for i, event := range forge.Events {
			if first := slices.IndexFunc(forge.Events, func(e relay.EventType) bool { return e.Name == event.Name }); first != i || event.Label == "" {
				t.Errorf("%s: %s is listed twice, or has no label", kind, event.Name)
			}
			kept, err := forge.ParseEvents("events", []string{"*", string(event.Name)})
			if err != nil || slices.Contains(kept, event.Name) != event.IsRestricted || forge.EventNamed(string(event.Name)) != event.Name {
				t.Errorf("%s: %+v beside * gives %v, %v", kind, event, kept, err)
			}
		}
	}
}
