package gitea_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestIssues(t *testing.T) {
	t.Parallel()
	unassigned := forgetest.Edit(issue, func(th *forge.Thread) { th.Assignees = []forge.Person{} })
	fresh := forgetest.Edit(issue, func(th *forge.Thread) { th.UpdatedAt = hour(8) })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"opened": {
			Event:   "issues opened",
			Payload: merge(issueJSON, `{"action": "opened"}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: issue}},
		},
		"closed": {
			Event:   "issues closed",
			Payload: merge(issueJSON, `{"action": "closed", "issue": {"state": "closed"}}`),
			Want:    []forge.Change{{Action: forge.Closed, Repo: api, Actor: bob, Thread: inState(issue, model.Closed)}},
		},
		"reopened": {
			Event:   "issues reopened",
			Payload: merge(issueJSON, `{"action": "reopened"}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Actor: bob, Thread: issue}},
		},
		"deleted": {
			Event:   "issues deleted",
			Payload: merge(issueJSON, `{"action": "deleted"}`),
			Want:    []forge.Change{{Action: forge.ThreadDeleted, Repo: api, Actor: bob, Thread: issue}},
		},
		"description edited": {
			Event:   "issues edited",
			Payload: merge(issueJSON, `{"action": "edited", "changes": {"body": {"from": "Ask @bob."}}}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: issue, PriorMentions: model.Mentions{"bob"}}},
		},
		"first description": {
			Event:   "issues edited",
			Payload: merge(issueJSON, `{"action": "edited", "changes": {"body": {"from": ""}}}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: issue}},
		},
		"title edited": {
			Event:   "issues edited",
			Payload: merge(issueJSON, `{"action": "edited", "changes": {"title": {"from": "WIP: Search"}}}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: issue, PriorMentions: issue.Mentions}},
		},
		"assigned, which names nobody": {
			Event:   "issue_assign assigned",
			Payload: merge(issueJSON, `{"action": "assigned"}`),
			Want:    []forge.Change{{Action: forge.Assigned, Repo: api, Actor: bob, Thread: issue}},
		},
		"unassigned, which leaves a null list": {
			Event:   "issue_assign unassigned",
			Payload: merge(issueJSON, `{"action": "unassigned", "issue": {"assignees": null}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: unassigned}},
		},
		"assigned while being created": {
			Event:   "issue_assign assigned",
			Payload: merge(issueJSON, `{"action": "assigned", "issue": {"updated_at": "1970-01-01T00:00:00Z"}}`),
			Want:    []forge.Change{{Action: forge.Assigned, Repo: api, Actor: bob, Thread: fresh}},
		},
		"opened by Actions": {
			Event:   "issues opened",
			Payload: merge(issueJSON, `{"action": "opened", "sender": {"id": -2, "login": "gitea-actions"}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: forge.Person{ID: -2, Login: "gitea-actions", IsBot: true}, Thread: issue}},
		},
		"only what it is keyed by": {
			Event:   "issues opened",
			Payload: `{"action": "opened", "repository": {"id": 10, "full_name": "acme/api"}, "issue": {"number": 1}}`,
			Want: []forge.Change{{
				Action: forge.Opened, Repo: forge.Repo{ID: 10, FullName: "acme/api"},
				Thread: forge.Thread{Kind: model.Issue, Number: 1, Ref: "#1", State: model.Open, Assignees: []forge.Person{}},
			}},
		},
	})
}

func TestPullRequests(t *testing.T) {
	t.Parallel()
	draft := forgetest.Edit(pull, func(th *forge.Thread) { th.IsDraft = true })
	pushed := forgetest.Edit(pull, func(th *forge.Thread) { th.HeadSHA = "facade" })
	alone := forgetest.Edit(pull, func(th *forge.Thread) { th.Assignees, th.Reviewers = []forge.Person{}, nil })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"opened": {
			Event:   "pull_request opened",
			Payload: merge(pullJSON, `{"action": "opened", "requested_reviewer": null, "review": null}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: pull}},
		},
		"opened as a draft": {
			Event:   "pull_request opened",
			Payload: merge(pullJSON, `{"action": "opened", "pull_request": {"draft": true}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: draft}},
		},
		"closed": {
			Event:   "pull_request closed",
			Payload: merge(pullJSON, `{"action": "closed", "pull_request": {"state": "closed"}}`),
			Want:    []forge.Change{{Action: forge.Closed, Repo: api, Actor: bob, Thread: inState(pull, model.Closed)}},
		},
		"merged": {
			Event:   "pull_request closed",
			Payload: merge(pullJSON, `{"action": "closed", "pull_request": {"state": "closed", "merged": true}}`),
			Want:    []forge.Change{{Action: forge.Closed, Repo: api, Actor: bob, Thread: inState(pull, model.Merged)}},
		},
		"reopened": {
			Event:   "pull_request reopened",
			Payload: merge(pullJSON, `{"action": "reopened"}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Actor: bob, Thread: pull}},
		},
		"assigned": {
			Event:   "pull_request_assign assigned",
			Payload: merge(pullJSON, `{"action": "assigned"}`),
			Want:    []forge.Change{{Action: forge.Assigned, Repo: api, Actor: bob, Thread: pull}},
		},
		"new head": {
			Event:   "pull_request_sync synchronized",
			Payload: merge(pullJSON, `{"action": "synchronized", "pull_request": {"head": {"sha": "facade"}}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: pushed}},
		},
		"description edited": {
			Event:   "pull_request edited",
			Payload: merge(pullJSON, `{"action": "edited", "changes": {"body": {"from": "For @bob."}}}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: pull, PriorMentions: model.Mentions{"bob"}}},
		},
		"title edited": {
			Event:   "pull_request edited",
			Payload: merge(pullJSON, `{"action": "edited", "changes": {"title": {"from": "Wipe the index"}}}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: pull, PriorMentions: pull.Mentions}},
		},
		"ready, by dropping WIP:": {
			Event:   "pull_request edited",
			Payload: merge(pullJSON, `{"action": "edited", "changes": {"title": {"from": "WIP: Add an index"}}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: pull, PriorMentions: pull.Mentions}},
		},
		"ready, by dropping [wip]": {
			Event:   "pull_request edited",
			Payload: merge(pullJSON, `{"action": "edited", "changes": {"title": {"from": "[wip] Add an index"}}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: pull, PriorMentions: pull.Mentions}},
		},
		"renamed and still a draft": {
			Event:   "pull_request edited",
			Payload: merge(pullJSON, `{"action": "edited", "changes": {"title": {"from": "WIP: Index"}}, "pull_request": {"draft": true}}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: draft, PriorMentions: pull.Mentions}},
		},
		"null lists": {
			Event: "pull_request opened",
			Payload: merge(pullJSON, `{"action": "opened", "pull_request": {
				"assignees": null, "requested_reviewers": null, "requested_reviewers_teams": null
			}}`),
			Want: []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: alone, AsksNoTeam: true}},
		},
	})
}
