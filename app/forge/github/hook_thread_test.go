package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestIssues(t *testing.T) {
	t.Parallel()
	unassigned := forgetest.Edit(issue, func(th *forge.Thread) { th.Assignees = []forge.Person{} })
	blank := forgetest.Edit(issue, func(th *forge.Thread) { th.Mentions = nil })
	fresh := forgetest.Edit(issue, func(th *forge.Thread) { th.UpdatedAt = hour(8) })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"assigned": {
			Event:   "issues assigned",
			Payload: merge(issueJSON, `{"action": "assigned", "assignee": {"id": 3, "login": "carol"}}`),
			Want:    []forge.Change{{Action: forge.Assigned, Repo: api, Actor: bob, Thread: issue, People: []forge.Person{carol}}},
		},
		"unassigned": {
			Event:   "issues unassigned",
			Payload: merge(issueJSON, `{"action": "unassigned", "assignee": {"id": 3, "login": "carol"}, "issue": {"assignees": []}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: unassigned}},
		},
		"labeled": {
			Event:   "issues labeled",
			Payload: merge(issueJSON, `{"action": "labeled", "label": {"name": "bug"}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: issue}},
		},
		"moved away": {
			Event:   "issues transferred",
			Payload: merge(issueJSON, `{"action": "transferred", "changes": {"new_issue": {"number": 8}, "new_repository": {"id": 11, "full_name": "acme/web", "private": true}}}`),
			Want: []forge.Change{{
				Action: forge.Moved, Repo: forge.Repo{ID: 11, FullName: "acme/web", IsPrivate: true}, Actor: bob,
				Thread: forge.Thread{Kind: model.Issue, Number: 8, Ref: "#8", State: model.Open}, From: forge.Origin{RepoID: 10, Number: 1},
			}},
		},
		"moved here": {
			Event:   "issues opened",
			Payload: merge(issueJSON, `{"action": "opened", "changes": {"old_issue": {"number": 8}, "old_repository": {"id": 11}}}`),
			Want:    []forge.Change{{Action: forge.Moved, Repo: api, Actor: bob, Thread: issue, From: forge.Origin{RepoID: 11, Number: 8}}},
		},
		"null description": {
			Event:   "issues opened",
			Payload: merge(issueJSON, `{"action": "opened", "issue": {"body": null}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: blank}},
		},
		"opened by its author, if the sender is null": {
			Event:   "issues opened",
			Payload: merge(issueJSON, `{"action": "opened", "sender": null}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: alice, Thread: issue}},
		},
		"reopened by nobody, if the sender is null": {
			Event:   "issues reopened",
			Payload: merge(issueJSON, `{"action": "reopened", "sender": null}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Thread: issue}},
		},
		"a bot by its type": {
			Event:   "issues reopened",
			Payload: merge(issueJSON, `{"action": "reopened", "sender": {"id": 9, "login": "triage", "type": "Bot"}}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Actor: forge.Person{ID: 9, Login: "triage", IsBot: true}, Thread: issue}},
		},
		"a bot by its login": {
			Event:   "issues reopened",
			Payload: merge(issueJSON, `{"action": "reopened", "sender": {"id": 9, "login": "triage[bot]"}}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Actor: forge.Person{ID: 9, Login: "triage[bot]", IsBot: true}, Thread: issue}},
		},
		"never updated": {
			Event:   "issues opened",
			Payload: merge(issueJSON, `{"action": "opened", "issue": {"updated_at": null}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: fresh}},
		},
		"only what it is keyed by": {
			Event:   "issues opened",
			Payload: `{"action": "opened", "repository": {"id": 10, "full_name": "acme/api"}, "issue": {"number": 1}}`,
			Want: []forge.Change{{
				Action: forge.Opened, Repo: forge.Repo{ID: 10, FullName: "acme/api"},
				Thread: forge.Thread{Kind: model.Issue, Number: 1, Ref: "#1", State: model.Open},
			}},
		},
	})
}

func TestPullRequests(t *testing.T) {
	t.Parallel()
	draft := forgetest.Edit(pull, func(th *forge.Thread) { th.IsDraft = true })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"ready": {
			Event:   "pull_request ready_for_review",
			Payload: merge(pullJSON, `{"action": "ready_for_review"}`),
			Want:    []forge.Change{{Action: forge.Readied, Repo: api, Actor: bob, Thread: pull}},
		},
		"a draft again": {
			Event:   "pull_request converted_to_draft",
			Payload: merge(pullJSON, `{"action": "converted_to_draft", "pull_request": {"draft": true}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: draft}},
		},
		"assigned": {
			Event:   "pull_request assigned",
			Payload: merge(pullJSON, `{"action": "assigned", "assignee": {"id": 2, "login": "bob"}}`),
			Want:    []forge.Change{{Action: forge.Assigned, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{bob}}},
		},
	})
}
