package forge_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestIssues(t *testing.T) {
	t.Parallel()
	onGitHubAndGitea(t, func(t *testing.T, f testForge) {
		f.WantTranslated(t, map[string]forgetest.Translation{
			"opened": {
				Event:   "issues opened",
				Payload: merge(f.IssueJSON, `{"action": "opened"}`),
				Want:    []forge.Change{{Action: forge.Opened, Repo: f.Repo, Actor: bob, Thread: f.Issue}},
			},
			"closed": {
				Event:   "issues closed",
				Payload: merge(f.IssueJSON, `{"action": "closed", "issue": {"state": "closed"}}`),
				Want:    []forge.Change{{Action: forge.Closed, Repo: f.Repo, Actor: bob, Thread: forgetest.InState(f.Issue, model.Closed)}},
			},
			"reopened": {
				Event:   "issues reopened",
				Payload: merge(f.IssueJSON, `{"action": "reopened"}`),
				Want:    []forge.Change{{Action: forge.Reopened, Repo: f.Repo, Actor: bob, Thread: f.Issue}},
			},
			"deleted": {
				Event:   "issues deleted",
				Payload: merge(f.IssueJSON, `{"action": "deleted"}`),
				Want:    []forge.Change{{Action: forge.ThreadDeleted, Repo: f.Repo, Actor: bob, Thread: f.Issue}},
			},
			"description edited": {
				Event:   "issues edited",
				Payload: merge(f.IssueJSON, `{"action": "edited", "changes": {"body": {"from": "Ask @bob."}}}`),
				Want:    []forge.Change{{Action: forge.Edited, Repo: f.Repo, Actor: bob, Thread: f.Issue, PriorMentions: model.Mentions{"bob"}}},
			},
			"first description": {
				Event:   "issues edited",
				Payload: merge(f.IssueJSON, `{"action": "edited", "changes": {"body": {"from": ""}}}`),
				Want:    []forge.Change{{Action: forge.Edited, Repo: f.Repo, Actor: bob, Thread: f.Issue}},
			},
			"title edited": {
				Event:   "issues edited",
				Payload: merge(f.IssueJSON, `{"action": "edited", "changes": {"title": {"from": "WIP: Search"}}}`),
				Want:    []forge.Change{{Action: forge.Edited, Repo: f.Repo, Actor: bob, Thread: f.Issue, PriorMentions: f.Issue.Mentions}},
			},
		})
	})
}

func TestPullRequests(t *testing.T) {
	t.Parallel()
	onGitHubAndGitea(t, func(t *testing.T, f testForge) {
		draft := forgetest.Edit(f.Pull, func(th *forge.Thread) { th.IsDraft = true })
		pushed := forgetest.Edit(f.Pull, func(th *forge.Thread) { th.HeadSHA = "facade" })
		f.WantTranslated(t, map[string]forgetest.Translation{
			"opened": {
				Event:   "pull_request opened",
				Payload: merge(f.PullJSON, `{"action": "opened"}`),
				Want:    []forge.Change{{Action: forge.Opened, Repo: f.Repo, Actor: bob, Thread: f.Pull}},
			},
			"opened as a draft": {
				Event:   "pull_request opened",
				Payload: merge(f.PullJSON, `{"action": "opened", "pull_request": {"draft": true}}`),
				Want:    []forge.Change{{Action: forge.Opened, Repo: f.Repo, Actor: bob, Thread: draft}},
			},
			"closed": {
				Event:   "pull_request closed",
				Payload: merge(f.PullJSON, `{"action": "closed", "pull_request": {"state": "closed"}}`),
				Want:    []forge.Change{{Action: forge.Closed, Repo: f.Repo, Actor: bob, Thread: forgetest.InState(f.Pull, model.Closed)}},
			},
			"merged": {
				Event:   "pull_request closed",
				Payload: merge(f.PullJSON, `{"action": "closed", "pull_request": {"state": "closed", "merged": true}}`),
				Want:    []forge.Change{{Action: forge.Closed, Repo: f.Repo, Actor: bob, Thread: forgetest.InState(f.Pull, model.Merged)}},
			},
			"reopened": {
				Event:   "pull_request reopened",
				Payload: merge(f.PullJSON, `{"action": "reopened"}`),
				Want:    []forge.Change{{Action: forge.Reopened, Repo: f.Repo, Actor: bob, Thread: f.Pull}},
			},
			"description edited": {
				Event:   "pull_request edited",
				Payload: merge(f.PullJSON, `{"action": "edited", "changes": {"body": {"from": "For @bob."}}}`),
				Want:    []forge.Change{{Action: forge.Edited, Repo: f.Repo, Actor: bob, Thread: f.Pull, PriorMentions: model.Mentions{"bob"}}},
			},
			"new head": {
				Event:   f.newHeadEvent + " " + f.newHeadAction,
				Payload: merge(f.PullJSON, `{"action": "`+f.newHeadAction+`", "pull_request": {"head": {"sha": "facade"}}}`),
				Want:    []forge.Change{{Action: forge.HeadMoved, Repo: f.Repo, Actor: bob, Thread: pushed, NeedsCatchUp: f.Kind == model.Gitea}},
			},
		})
	})
}

func TestReviewRequests(t *testing.T) {
	t.Parallel()
	onGitHubAndGitea(t, func(t *testing.T, f testForge) {
		f.WantTranslated(t, map[string]forgetest.Translation{
			"of a person": {
				Event:   f.reviewRequestEvent + " review_requested",
				Payload: merge(f.PullJSON, `{"action": "review_requested", "requested_reviewer": {"id": 3, "login": "carol"}}`),
				Want:    []forge.Change{{Action: forge.ReviewRequested, Repo: f.Repo, Actor: bob, Thread: f.Pull, People: []forge.Person{carol}}},
			},
			"withdrawn from a person": {
				Event:   f.reviewRequestEvent + " review_request_removed",
				Payload: merge(f.PullJSON, `{"action": "review_request_removed", "requested_reviewer": {"id": 1, "login": "alice"}}`),
				Want:    []forge.Change{{Action: forge.ReviewWithdrawn, Repo: f.Repo, Actor: bob, Thread: f.Pull, People: []forge.Person{alice}}},
			},
		})
	})
}
