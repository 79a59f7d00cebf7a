package forge_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// fuzz holds an adapter to this: any body is either refused as the sender's
// fault or becomes changes that can be stored.
func fuzz(f *testing.F, kind model.ForgeKind) {
	f.Fuzz(func(t *testing.T, event, payload string) {
		header, body := forgetest.Request{Kind: kind, Event: event, Payload: payload}.Signed()
		delivery, err := adapters[kind].Translate(header, body)
		if err != nil && model.KindOf(err) == model.KindInternal {
			t.Fatal(err)
		}
		for _, change := range delivery.Changes {
			forgetest.WantStorable(t, change)
		}
	})
}

const (
	seedRepo = `"repository":{"id":1,"full_name":"acme/api","owner":{"id":5}},"sender":{"id":2,"login":"alice"}`
	seedPull = `{"number":2,"body":"@bob","state":"closed","merged":true,"assignees":[{"id":3}],"head":{"sha":"a"},"updated_at":"2026-03-02T09:15:00Z"}`
)

func FuzzGitea(f *testing.F) {
	f.Add("pull_request", `{"action":"edited","changes":{"title":{"from":"WIP: x"}},"pull_request":`+seedPull+`,`+seedRepo+`}`)
	f.Add("issue_comment", `{"action":"edited","changes":{"body":{"from":"@a"}},"comment":{"id":1,"body":"@b"},"issue":{"number":1,"pull_request":{}},`+seedRepo+`}`)
	f.Add("status", `{"sha":"a","state":"failure","created_at":"9999-12-31T23:59:59-23:00",`+seedRepo+`}`)
	f.Add("release", `{"action":"published","release":{"id":1,"draft":true},`+seedRepo+`}`)
	fuzz(f, model.Gitea)
}

func FuzzGitHub(f *testing.F) {
	f.Add("pull_request", `{"action":"review_requested","requested_team":{"id":1,"slug":"api"},"pull_request":`+seedPull+`,`+seedRepo+`}`)
	f.Add("pull_request_review", `{"action":"submitted","review":{"id":1,"state":"APPROVED","body":null},"pull_request":`+seedPull+`}`)
	f.Add("issue_comment", `{"action":"edited","changes":{"body":{"from":"@a"}},"comment":{"id":1},"issue":{"number":1,"pull_request":{}},`+seedRepo+`}`)
	f.Add("check_run", `{"action":"completed","check_run":{"head_sha":"a","conclusion":"failure","check_suite":{"id":1}},`+seedRepo+`}`)
	fuzz(f, model.GitHub)
}

func FuzzGitLab(f *testing.F) {
	const project = `"project":{"id":1,"path_with_namespace":"acme/tools/cli","visibility_level":20,"issues_access_level":"private"}`
	f.Add("", `{"object_kind":"merge_request","object_attributes":{"iid":1,"action":"update","updated_at":"2026-03-02 09:15:00 UTC"},`+
		`"changes":{"reviewers":{"previous":[{"id":3}],"current":[{"id":3,"state":"reviewed"},{"id":4,"re_requested":true}]}},`+project+`}`)
	f.Add("", `{"object_kind":"note","object_attributes":{"id":1,"note":"@bob","internal":true},"issue":{"iid":1,"assignee_ids":[3]},`+project+`}`)
	f.Add("", `{"object_kind":"pipeline","object_attributes":{"status":"failed","sha":"a"},"merge_request":{"iid":1},`+project+`}`)
	f.Add("", `{"event_name":"project_destroy","project_id":1}`)
	fuzz(f, model.GitLab)
}
