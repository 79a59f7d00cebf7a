package relay_test

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/app/relay"
)

var eventHeaders = map[model.ForgeKind]string{model.GitHub: "X-Github-Event", model.Gitea: "X-Gitea-Event-Type", model.GitLab: "X-Gitlab-Event"}

func read(t *testing.T, kind model.ForgeKind, event, payload string) relay.Event {
	t.Helper()
	got, err := relay.Of(kind).Read(http.Header{eventHeaders[kind]: {event}}, []byte(payload))
	if err != nil {
		t.Fatalf("%s: %v", payload, err)
	}
	return got
}

func TestAWebhookIsDescribed(t *testing.T) {
	t.Parallel()
	const (
		repository = `"repository": {"id": 7, "full_name": "acme/api", "owner": {"id": 3, "login": "acme"}}`
		project    = `"project": {"id": 7, "path_with_namespace": "acme/tools/cli"}`
	)
	type event = relay.Event
	api, acme := relay.Named{ID: 7, Name: "acme/api"}, relay.Named{ID: 3, Name: "acme"}
	cli, group := relay.Named{ID: 7, Name: "acme/tools/cli"}, relay.Named{Name: "acme"}
	for _, c := range []struct {
		kind            model.ForgeKind
		header, payload string
		want            event
	}{
		{
			model.GitHub, "pull_request", repository + `, "action": "opened", "pull_request": {"number": 12, "base": {"ref": "main"}}, "sender": {"id": 5, "login": "ci", "type": "Bot"}`,
			event{Name: "pull_request", Action: "opened", Repo: api, Owner: acme, Actor: relay.Named{ID: 5, Name: "ci"}, IsBot: true, Ref: "#12", Branch: "main"},
		},
		{model.GitHub, "push", repository + `, "ref": "refs/tags/v1"`, event{Name: "push", Repo: api, Owner: acme, Tag: "v1"}},
		{model.GitHub, "delete", `"ref": "fix/a", "ref_type": "branch"`, event{Name: "delete", Branch: "fix/a"}},
		{model.GitHub, "workflow_dispatch", `"ref": "refs/heads/main"`, event{Name: "workflow_dispatch"}},
		{model.GitHub, "release", `"sender": [], "issue": 4, "release": {"tag_name": "v1"}, ` + repository, event{Name: "release", Repo: api, Owner: acme, Ref: "v1"}},
		{model.GitHub, "installation", `"installation": {"account": {"id": 3, "login": "acme"}}`, event{Name: "installation", Owner: acme}},
		{model.Gitea, "create", `"ref": "v1", "ref_type": "tag"`, event{Name: "create", Tag: "v1"}},
		{model.Gitea, "package", `"organization": {"id": 3, "username": "acme"}, "repository": null`, event{Name: "package", Owner: acme}},
		{model.Gitea, "action_run_failure", `"run": {` + repository + `}`, event{Name: "action_run_failure", Repo: api, Owner: acme}},
		{
			model.GitLab, "Push Hook", project + `, "object_kind": "push", "ref": "refs/heads/main", "user_id": 5, "user_username": "project_7_bot"`,
			event{Name: "push", Repo: cli, Owner: group, Actor: relay.Named{ID: 5, Name: "project_7_bot"}, IsBot: true, Branch: "main"},
		},
		{
			model.GitLab, "Note Hook", project + `, "object_kind": "note", "merge_request": {"iid": 12, "target_branch": "main"}`,
			event{Name: "note", Repo: cli, Owner: group, Ref: "!12", Branch: "main"},
		},
		{
			model.GitLab, "Job Hook", `"object_kind": "build", "tag": false, "build_status": "failed", "project_id": 7, "repository": {"git_ssh_url": "ssh://git@host:22/acme/tools/cli.git"}`,
			event{Name: "job", Action: "failed", Repo: cli, Owner: group},
		},
		{model.GitLab, "Vulnerability Hook", `"object_kind": "vulnerability", "object_attributes": {"project_id": 7}`, event{Name: "vulnerability", Restricted: "vulnerability", Repo: relay.Named{ID: 7}}},
		{model.GitLab, "Subgroup Hook", `"event_name": "subgroup_create", "full_path": "acme/tools"`, event{Name: "subgroup", Action: "subgroup_create", Owner: group}},
		{model.GitLab, "Member Hook", `"event_name": "user_add_to_group", "group_path": "tools", "user_username": "bob"`, event{Name: "member", Action: "user_add_to_group"}},
	} {
		got := read(t, c.kind, c.header, "{"+c.payload+"}")
		if got.Header = nil; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s %s:\n got %+v\nwant %+v", c.kind, c.header, got, c.want)
		}
	}
}

func TestWhichRelaysGetAnEvent(t *testing.T) {
	t.Parallel()
	// Each word is the list of one relay.
	for _, c := range []struct {
		kind                       model.ForgeKind
		header, payload, in, notIn string
	}{
		{model.GitHub, "agent_session", ``, "* agent_session", "push"},
		{model.GitHub, "dependabot_alert", ``, "dependabot_alert", "* *,code_scanning_alert"},
		{model.GitHub, "malware_alert_location", ``, "malware_alert_location", "*"},
		{model.Gitea, "pull_request_sync", ``, "* pull_request pull_request_sync", "pull_request_label"},
		{model.Gitea, "pull_request", ``, "pull_request", "pull_request_sync"},
		{model.Gitea, "pull_request_comment", ``, "pull_request_comment issue_comment", "pull_request pull_request_review"},
		{model.GitLab, "Issue Hook", `"object_kind": "work_item", "object_attributes": {"confidential": false}`, "* issue work_item", "confidential_issue"},
		{model.GitLab, "Issue Hook", `"object_kind": "work_item", "object_attributes": {"confidential": true}`, "confidential_issue", "* issue work_item"},
		{model.GitLab, "Confidential Issue Hook", `"object_kind": "issue"`, "confidential_issue", "* issue"},
		{model.GitLab, "", `"object_kind": "note", "event_type": "confidential_note"`, "confidential_note", "* note"},
		{model.GitLab, "Note Hook", `"object_kind": "note", "object_attributes": {"internal": "yes"}`, "confidential_note", "* note"},
		{model.GitLab, "Note Hook", `"object_kind": "note", "issue": {"confidential": true}`, "confidential_note", "* note,confidential_issue"},
		{model.GitLab, "Emoji Hook", `"object_kind": "emoji", "work_item": {"confidential": true}`, "emoji,confidential_issue *,confidential_issue", "* emoji confidential_issue"},
		{model.GitLab, "Emoji Hook", `"object_kind": "emoji", "note": {"internal": true}`, "emoji,confidential_note", "emoji,confidential_issue"},
		{model.GitLab, "Emoji Hook", `"object_kind": "emoji", "note": {"internal": null}`, "* emoji", "note"},
	} {
		event := read(t, c.kind, c.header, "{"+c.payload+"}")
		for want, lists := range map[bool]string{true: c.in, false: c.notIn} {
			for list := range strings.FieldsSeq(lists) {
				if event.IsIn(model.WebhookEvents(model.TriggersOf(strings.Split(list, ",")...))) != want {
					t.Errorf("%s {%s} in %s: want %t", c.header, c.payload, list, want)
				}
			}
		}
	}
}

func TestAGiteaReviewIsNoPlainComment(t *testing.T) {
	t.Parallel()
	header := http.Header{"X-Gitea-Event": {"pull_request_comment"}, "X-Gitea-Event-Type": {"pull_request_review_comment"}}
	event, err := relay.Of(model.Gitea).Read(header, []byte("{}"))
	if err != nil || event.IsIn(model.WebhookEvents{"pull_request_comment"}) || !event.IsIn(model.WebhookEvents{"pull_request_review"}) {
		t.Errorf("got %+v, %v", event, err)
	}
}

func TestAPushHasPathsThatAreCutIfSomeMayBeMissing(t *testing.T) {
	t.Parallel()
	const commits = `"commits": [{"added": ["b"], "removed": ["a"]}, {"modified": ["b", "c"]}]`
	for _, c := range []struct {
		kind          model.ForgeKind
		payload, want string
	}{
		{model.GitHub, commits, "[a b c] false"},
		{model.GitHub, commits + `, "forced": true`, "[a b c] true"},
		{model.GitHub, `"commits": [` + strings.Repeat(`{"added": ["a"]},`, 2047) + `{"added": ["a"]}]`, "[a] true"},
		{model.GitHub, `"commits": [{"added": ["a"]}, {}]`, "[a] true"},
		{model.GitHub, `"commits": []`, "none"},
		{model.Gitea, commits + `, "before": "abc", "total_commits": 2`, "[a b c] false"},
		{model.Gitea, commits + `, "before": "abc", "total_commits": 6`, "[a b c] true"},
		{model.Gitea, commits + `, "before": "0000", "total_commits": 2`, "[a b c] true"},
		{model.GitLab, commits + `, "total_commits_count": 2`, "[a b c] false"},
		{model.GitLab, commits + `, "total_commits_count": 21`, "[a b c] true"},
	} {
		got := "none"
		if paths := read(t, c.kind, "push", "{"+c.payload+"}").Paths; paths != nil {
			got = fmt.Sprint(paths.List(), paths.IsCut)
		}
		if got != c.want {
			t.Errorf("%s %.120s: got %s, want %s", c.kind, c.payload, got, c.want)
		}
	}
}

func TestOnlyAnObjectThatNamesAnEventIsRead(t *testing.T) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		for payload, event := range map[string]string{"{}": "", "null": "push", "[]": "push", `{"a":`: "push", "": "push"} {
			if _, err := relay.Of(kind).Read(http.Header{eventHeaders[kind]: {event}}, []byte(payload)); model.KindOf(err) != model.KindUnreadable {
				t.Errorf("%s %q: got %v", kind, payload, err)
			}
		}
	}
}

func TestWhatIsStoredIsBounded(t *testing.T) {
	t.Parallel()
	long := "a" + strings.Repeat("é", 2000)
	event := read(t, model.GitHub, long+"_alert", `{"action": "`+long+`", "repository": {"full_name": "`+long+`"}}`)
	for _, text := range []string{string(event.Name), string(event.Restricted), event.Action, event.Repo.Name, event.Owner.Name, event.Header.Get("X-GitHub-Event")} {
		if text == "" || len(text) > 500 || !utf8.ValidString(text) {
			t.Errorf("got %d bytes: %.20q", len(text), text)
		}
	}
}

func TestGitLabsMissingHeaderIsWorkedOut(t *testing.T) {
	t.Parallel()
	for payload, want := range map[string]string{
		`"object_kind": "tag_push"`: "Tag Push Hook", `"object_kind": "build"`: "Job Hook", `"object_kind": "work_item"`: "Issue Hook",
		`"object_kind": "access_token"`: "Resource Access Token Hook", `"event_name": "project_create"`: "Project Hook",
		`"object_kind": "note", "issue": {"confidential": true}`: "Confidential Note Hook",
	} {
		if got := read(t, model.GitLab, "", "{"+payload+"}").Header.Get("X-Gitlab-Event"); got != want {
			t.Errorf("%s: got %q, want %q", payload, got, want)
		}
	}
}
