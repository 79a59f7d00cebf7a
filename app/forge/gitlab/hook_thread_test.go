package gitlab_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestIssues(t *testing.T) {
	t.Parallel()
	assigned := forgetest.Edit(issue, func(th *forge.Thread) { th.Assignees = []forge.Person{carol} })
	assignedByID := forgetest.Edit(issue, func(th *forge.Thread) { th.Assignees = []forge.Person{{ID: 3}} })
	confidential := forgetest.Edit(issue, func(th *forge.Thread) { th.IsConfidential = true })
	blank := forgetest.Edit(issue, func(th *forge.Thread) { th.Mentions, th.Assignees, th.UpdatedAt = nil, nil, hour(8) })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"opened": {
			Event:   "issue open",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "open"}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: issue}},
		},
		"opened with an assignee": {
			Event:   "issue open",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "open", "assignee_ids": [3]}, "assignees": [{"id": 3, "username": "carol"}]}`),
			Want: []forge.Change{
				{Action: forge.Opened, Repo: api, Actor: bob, Thread: assigned},
				{Action: forge.Assigned, Repo: api, Actor: bob, Thread: assigned, People: []forge.Person{carol}},
			},
		},
		"opened on an old version, which sends no user id": {
			Event:   "issue open",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "open", "assignee_ids": [3]}, "user": {"id": null, "username": "alice"}}`),
			Want: []forge.Change{
				{Action: forge.Opened, Repo: api, Actor: alice, Thread: assignedByID},
				{Action: forge.Assigned, Repo: api, Actor: alice, Thread: assignedByID, People: []forge.Person{{ID: 3}}},
			},
		},
		"closed": {
			Event:   "issue close",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "close", "state": "closed"}}`),
			Want:    []forge.Change{{Action: forge.Closed, Repo: api, Actor: bob, Thread: forgetest.InState(issue, model.Closed)}},
		},
		"closed on an old version, by someone who need not be the author": {
			Event:   "issue close",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "close", "state": "closed"}, "user": {"id": null}}`),
			Want:    []forge.Change{{Action: forge.Closed, Repo: api, Actor: forge.Person{Login: "bob"}, Thread: forgetest.InState(issue, model.Closed)}},
		},
		"reopened": {
			Event:   "issue reopen",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "reopen"}}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Actor: bob, Thread: issue}},
		},
		"description edited": {
			Event: "issue update",
			Payload: merge(issueJSON, `{
				"object_attributes": {"action": "update"},
				"changes": {"description": {"previous": "Ask @bob.", "current": "Any idea, @Carol?"}}
			}`),
			Want: []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: issue, PriorMentions: model.Mentions{"bob"}}},
		},
		"first description": {
			Event: "issue update",
			Payload: merge(issueJSON, `{
				"object_attributes": {"action": "update"},
				"changes": {"description": {"previous": null, "current": "Any idea, @Carol?"}}
			}`),
			Want: []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: issue}},
		},
		"labeled": {
			Event: "issue update",
			Payload: merge(issueJSON, `{
				"object_attributes": {"action": "update"},
				"changes": {"labels": {"previous": [], "current": [{"title": "bug"}]}}
			}`),
			Want: []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: issue, PriorMentions: issue.Mentions, AddsLabels: true}},
		},
		"a second assignee": {
			Event: "issue update",
			Payload: merge(issueJSON, `{
				"object_attributes": {"action": "update"},
				"changes": {"assignees": {
					"previous": [{"id": 1, "username": "alice"}],
					"current": [{"id": 1, "username": "alice"}, {"id": 3, "username": "carol"}]
				}}
			}`),
			Want: []forge.Change{
				{Action: forge.Edited, Repo: api, Actor: bob, Thread: issue, PriorMentions: issue.Mentions},
				{Action: forge.Assigned, Repo: api, Actor: bob, Thread: issue, People: []forge.Person{carol}},
			},
		},
		"unassigned": {
			Event: "issue update",
			Payload: merge(issueJSON, `{
				"object_attributes": {"action": "update"},
				"changes": {"assignees": {
					"previous": [{"id": 3, "username": "carol"}],
					"current": []
				}}
			}`),
			Want: []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: issue, PriorMentions: issue.Mentions}},
		},
		"confidential by its field": {
			Event:   "issue open",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "open", "confidential": true}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: confidential}},
		},
		"confidential by its hook": {
			Event:   "issue open",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "open"}, "event_type": "confidential_issue"}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: confidential}},
		},
		"a task": {
			Event:   "work_item open",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "open", "type": "Task"}, "object_kind": "work_item"}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: issue}},
		},
		"an epic, which has no project": {
			Event:   "work_item open",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "open", "type": "Epic"}, "object_kind": "work_item", "project": null}`),
		},
		"by a project's token": {
			Event:   "issue reopen",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "reopen"}, "user": {"id": 9, "username": "project_10_bot_1f"}}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Actor: forge.Person{ID: 9, Login: "project_10_bot_1f", IsBot: true}, Thread: issue}},
		},
		"by a group's token": {
			Event:   "issue reopen",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "reopen"}, "user": {"id": 9, "username": "group_5_bot"}}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Actor: forge.Person{ID: 9, Login: "group_5_bot", IsBot: true}, Thread: issue}},
		},
		"by a bot that says so": {
			Event:   "issue reopen",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "reopen"}, "user": {"id": 9, "username": "triage", "bot": true}}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Actor: forge.Person{ID: 9, Login: "triage", IsBot: true}, Thread: issue}},
		},
		"by someone with a similar name": {
			Event:   "issue reopen",
			Payload: merge(issueJSON, `{"object_attributes": {"action": "reopen"}, "user": {"id": 9, "username": "my_project_10_bot"}}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Actor: forge.Person{ID: 9, Login: "my_project_10_bot"}, Thread: issue}},
		},
		"only what it is keyed by": {
			Event:   "issue",
			Payload: `{"object_kind": "issue", "project": {"id": 10, "path_with_namespace": "acme/api"}, "object_attributes": {"iid": 1}}`,
			Want: []forge.Change{{
				Action: forge.Seen, Repo: forge.Repo{ID: 10, FullName: "acme/api", IsPrivate: true},
				Thread: forge.Thread{Kind: model.Issue, Number: 1, Ref: "#1", State: model.Open},
			}},
		},
		"null fields": {
			Event: "issue open",
			Payload: merge(issueJSON, `{
				"object_attributes": {"action": "open", "description": null, "assignee_ids": null, "updated_at": null},
				"assignees": null, "changes": null
			}`),
			Want: []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: blank}},
		},
	})
}

func TestMergeRequests(t *testing.T) {
	t.Parallel()
	staffed := forgetest.Edit(pull, func(th *forge.Thread) { th.Assignees, th.Reviewers = []forge.Person{alice}, []forge.Person{carol} })
	draft := forgetest.Edit(pull, func(th *forge.Thread) { th.IsDraft = true })
	pushed := forgetest.Edit(pull, func(th *forge.Thread) { th.HeadSHA = "facade" })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"opened": {
			Event:   "merge_request open",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "open"}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: pull}},
		},
		"opened with an assignee and a reviewer": {
			Event: "merge_request open",
			Payload: merge(pullJSON, `{
				"object_attributes": {"action": "open", "assignee_ids": [1], "reviewer_ids": [3]},
				"assignees": [{"id": 1, "username": "alice"}], "reviewers": [{"id": 3, "username": "carol"}]
			}`),
			Want: []forge.Change{
				{Action: forge.Opened, Repo: api, Actor: bob, Thread: staffed},
				{Action: forge.Assigned, Repo: api, Actor: bob, Thread: staffed, People: []forge.Person{alice}},
				{Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: staffed, People: []forge.Person{carol}},
			},
		},
		"opened as a draft": {
			Event:   "merge_request open",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "open", "draft": true}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: draft}},
		},
		"opened as a work in progress": {
			Event:   "merge_request open",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "open", "work_in_progress": true}}`),
			Want:    []forge.Change{{Action: forge.Opened, Repo: api, Actor: bob, Thread: draft}},
		},
		"ready": {
			Event:   "merge_request update",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "update"}, "changes": {"draft": {"previous": true, "current": false}}}`),
			Want:    []forge.Change{{Action: forge.Readied, Repo: api, Actor: bob, Thread: pull, PriorMentions: pull.Mentions}},
		},
		"a draft again": {
			Event: "merge_request update",
			Payload: merge(pullJSON, `{
				"object_attributes": {"action": "update", "draft": true},
				"changes": {"draft": {"previous": false, "current": true}}
			}`),
			Want: []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: draft, PriorMentions: pull.Mentions}},
		},
		"new head": {
			Event:   "merge_request update",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "update", "oldrev": "c0ffee", "last_commit": {"id": "facade"}}}`),
			Want: []forge.Change{
				{Action: forge.HeadMoved, Repo: api, Actor: bob, Thread: pushed, Push: forge.Push{Before: "c0ffee"}},
				{Action: forge.Edited, Repo: api, Actor: bob, Thread: pushed, PriorMentions: pull.Mentions},
			},
		},
		"locked for merging": {
			Event:   "merge_request update",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "update", "state": "locked"}}`),
			Want:    []forge.Change{{Action: forge.Edited, Repo: api, Actor: bob, Thread: pull, PriorMentions: pull.Mentions}},
		},
		"closed": {
			Event:   "merge_request close",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "close", "state": "closed"}}`),
			Want:    []forge.Change{{Action: forge.Closed, Repo: api, Actor: bob, Thread: forgetest.InState(pull, model.Closed)}},
		},
		"merged": {
			Event:   "merge_request merge",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "merge", "state": "merged"}}`),
			Want:    []forge.Change{{Action: forge.Closed, Repo: api, Actor: bob, Thread: mergedAs("c0ffee")}},
		},
		"reopened": {
			Event:   "merge_request reopen",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "reopen"}}`),
			Want:    []forge.Change{{Action: forge.Reopened, Repo: api, Actor: bob, Thread: pull}},
		},
	})
}
