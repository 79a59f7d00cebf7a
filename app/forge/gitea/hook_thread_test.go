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
		"its labels cleared": {
			Event:   "issue_label label_cleared",
			Payload: merge(issueJSON, `{"action": "label_cleared", "issue": {"labels": []}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: forgetest.Edit(issue, func(th *forge.Thread) { th.Labels = []string{} })}},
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
	alone := forgetest.Edit(pull, func(th *forge.Thread) { th.Assignees, th.Reviewers = []forge.Person{}, nil })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"opened, with a null reviewer and review": {
			Event:   "pull_request opened",
			Payload: merge(pullJSON, `{"action": "opened", "requested_reviewer": null, "review": null}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: pull}},
		},
		"assigned": {
			Event:   "pull_request_assign assigned",
			Payload: merge(pullJSON, `{"action": "assigned"}`),
			Want:    []forge.Change{{Action: forge.Assigned, Repo: api, Actor: bob, Thread: pull}},
		},
		"title edited": {
			Event:   "pull_request edited",
			Payload: merge(pullJSON, `{"action": "edited", "changes": {"title": {"from": "Wipe the index"}}}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: pull, PriorMentions: pull.Mentions}},
		},
		"ready, by dropping WIP:": {
			Event:   "pull_request edited",
			Payload: merge(pullJSON, `{"action": "edited", "changes": {"title": {"from": "WIP: Add an index"}}}`),
			Want:    []forge.Change{{Action: forge.Readied, Repo: api, Actor: bob, Thread: pull, PriorMentions: pull.Mentions}},
		},
		"ready, by dropping [wip]": {
			Event:   "pull_request edited",
			Payload: merge(pullJSON, `{"action": "edited", "changes": {"title": {"from": "[wip] Add an index"}}}`),
			Want:    []forge.Change{{Action: forge.Readied, Repo: api, Actor: bob, Thread: pull, PriorMentions: pull.Mentions}},
		},
		"renamed and still a draft": {
			Event:   "pull_request edited",
			Payload: merge(pullJSON, `{"action": "edited", "changes": {"title": {"from": "WIP: Index"}}, "pull_request": {"draft": true}}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: draft, PriorMentions: pull.Mentions}},
		},
		"labelled": {
			Event:   "pull_request_label label_updated",
			Payload: merge(pullJSON, `{"action": "label_updated", "pull_request": {"labels": [{"id": 1, "name": "urgent"}]}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: forgetest.Edit(pull, func(th *forge.Thread) { th.Labels = []string{"urgent"} })}},
		},
		"pushed to, with no reviewer left": {
			Event: "pull_request_sync synchronized",
			Payload: merge(pullJSON, `{"action": "synchronized", "pull_request": {
				"assignees": null, "requested_reviewers": null, "merge_commit_sha": "not yet"
			}}`),
			Want: []forge.Change{{Action: forge.HeadMoved, Repo: api, Actor: bob, Thread: alone, NeedsCatchUp: true}},
		},
		"merged into the default branch, and its own branch deleted": {
			Event: "pull_request closed",
			Payload: merge(pullJSON, mainJSON, `{"action": "closed", "pull_request": {
				"state": "closed", "merged": true, "merge_commit_sha": "facade", "merged_by": {"id": 2, "login": "bob"},
				"head": {"ref": "refs/pull/2/head", "label": "index"}, "base": {"ref": "main", "label": "main"},
				"additions": 10, "deletions": 2, "changed_files": 1
			}}`),
			Want: []forge.Change{{Action: forge.Closed, Repo: withMain, Actor: bob, NeedsCatchUp: true, Thread: forgetest.Edit(pull, func(th *forge.Thread) {
				th.State, th.MergeSHA, th.Merger = model.Merged, "facade", bob
				th.BaseBranch, th.HeadBranch, th.Size = "main", "index", model.Size{Files: 1, Additions: 10, Deletions: 2}
			})}},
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
