package gitlab_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func mergedAs(sha string) forge.Thread {
	return forgetest.Edit(pull, func(th *forge.Thread) { th.State, th.MergeSHA = model.Merged, sha })
}

func TestTheFactsOfAMergeRequest(t *testing.T) {
	t.Parallel()
	merged := func(commits, want string) forgetest.Translation {
		return forgetest.Translation{
			Event:   "merge_request merge",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "merge", "state": "merged", `+commits+`}}`),
			Want:    []forge.Change{{Action: forge.Closed, Repo: api, Actor: bob, Thread: mergedAs(want)}},
		}
	}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"a merge commit":              merged(`"merge_commit_sha": "aaa"`, "aaa"),
		"squashed, and then merged":   merged(`"merge_commit_sha": "aaa", "squash_commit_sha": "bbb"`, "aaa"),
		"squashed and fast-forwarded": merged(`"merge_commit_sha": null, "squash_commit_sha": "bbb"`, "bbb"),
		"fast-forwarded":              merged(`"merge_commit_sha": null`, "c0ffee"),
		"labels and branches": {
			Event: "merge_request open",
			Payload: merge(pullJSON, `{"labels": [{"title": "bug"}], "object_attributes": {
				"action": "open", "source_branch": "topic", "target_branch": "main", "squash_commit_sha": "bbb"
			}}`),
			Want: []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: forgetest.Edit(pull, func(th *forge.Thread) {
				th.Labels, th.HeadBranch, th.BaseBranch = []string{"bug"}, "topic", "main"
			})}},
		},
	})
}

func TestAMovedIssueIsNeitherClosedNorOpened(t *testing.T) {
	t.Parallel()
	opened := func(at string) string {
		return merge(issueJSON, `{"object_attributes": {"action": "open"}, "changes": {"updated_at": {"previous": null, "current": "`+at+`"}}}`)
	}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"what is left behind": {
			Event:   "issue close",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "close", "state": "closed", "moved_to_id": 102}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: forgetest.InState(issue, model.Closed), NeedsCatchUp: true}},
		},
		"the copy": {
			Event: "issue open", Payload: opened("2026-03-02 09:00:00 UTC"),
			Want: []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: issue, NeedsCatchUp: true}},
		},
		"a new issue": {
			Event: "issue open", Payload: opened("2026-03-02 08:00:01 UTC"),
			Want: []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: issue}},
		},
	})
}

func TestDeployments(t *testing.T) {
	t.Parallel()
	deployment := func(status string, want ...forge.Change) forgetest.Translation {
		return forgetest.Translation{Event: "deployment " + status, Want: want, Payload: merge(projectJSON, senderJSON, `{
			"object_kind": "deployment", "status": "`+status+`", "status_changed_at": "2026-03-02 11:00:00 +0200", "deployment_id": 15,
			"environment": "production", "commit_title": "Add an index", "deployable_url": null
		}`)}
	}
	askAPI := forge.Change{Action: forge.RepoSeen, Repo: api, At: hour(9), NeedsCatchUp: true}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"blocked":  deployment("blocked", askAPI),
		"approved": deployment("approved", askAPI),
		"running":  deployment("running"),
		"rejected": deployment("rejected", forge.Change{Action: forge.Seen, Repo: api, Thread: forge.Thread{
			Kind: model.Deployment, Number: 15, Ref: "production", Title: "Add an index", State: model.Closed, Author: bob, UpdatedAt: hour(9),
		}}),
	})
}

func TestVulnerabilities(t *testing.T) {
	t.Parallel()
	const page = "https://gitlab.example.com/acme/api/-/security/vulnerabilities/7"
	vulnerability := func(state, reportType string, action forge.Action, want model.State, title string) forgetest.Translation {
		return forgetest.Translation{
			Event: "vulnerability " + state,
			Payload: `{"object_kind": "vulnerability", "object_attributes": {
				"url": "` + page + `", "title": "As the scanner has it", "state": "` + state + `", "project_id": 10, "report_type": "` + reportType + `",
				"location": {"file": "swordfish"}, "created_at": "2026-03-02T08:00:00.413Z", "updated_at": "2026-03-02T09:00:00.413Z"
			}}`,
			Want: []forge.Change{{Action: action, Repo: forge.Repo{ID: 10}, Thread: forge.Thread{
				Kind: model.Alert, Number: 7, Ref: "Vulnerability 7", Title: title, State: want, URL: page, CreatedAt: hour(8), UpdatedAt: hour(9),
			}}},
		}
	}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"detected":  vulnerability("detected", "sast", forge.Opened, model.Open, "As the scanner has it"),
		"confirmed": vulnerability("confirmed", "sast", forge.Seen, model.Open, "As the scanner has it"),
		"dismissed": vulnerability("dismissed", "sast", forge.Seen, model.Closed, "As the scanner has it"),
		"resolved":  vulnerability("resolved", "sast", forge.Seen, model.Closed, "As the scanner has it"),
		"a secret":  vulnerability("detected", "secret_detection", forge.Opened, model.Open, "A secret was detected"),
	})
	adapter.WantRefused(t, map[string]forgetest.Refusal{
		"no project": {Payload: `{"object_kind": "vulnerability", "object_attributes": {"url": "` + page + `"}}`, Want: model.KindInvalid},
		"no id":      {Payload: `{"object_kind": "vulnerability", "object_attributes": {"project_id": 10}}`, Want: model.KindInvalid},
	})
}
