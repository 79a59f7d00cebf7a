package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestComments(t *testing.T) {
	t.Parallel()
	onIssue := merge(issueJSON, commentJSON)
	asPull := forgetest.Edit(issue, func(th *forge.Thread) { th.Kind = model.Pull })
	asDraft := forgetest.Edit(asPull, func(th *forge.Thread) { th.IsDraft = true })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"by its author, if the sender is null": {
			Event:   "issue_comment created",
			Payload: merge(onIssue, `{"action": "created", "sender": null}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: issue, Note: comment, At: hour(10)}},
		},
		"on a pull request": {
			Event:   "issue_comment created",
			Payload: merge(onIssue, `{"action": "created", "issue": {"pull_request": {"merged_at": null}}}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: asPull, Note: comment, At: hour(10)}},
		},
		"on a draft": {
			Event:   "issue_comment created",
			Payload: merge(onIssue, `{"action": "created", "issue": {"draft": true, "pull_request": {}}}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: asDraft, Note: comment, At: hour(10)}},
		},
		"on a merged pull request": {
			Event:   "issue_comment created",
			Payload: merge(onIssue, `{"action": "created", "issue": {"state": "closed", "pull_request": {"merged_at": "2026-03-02T09:00:00Z"}}}`),
			Want: []forge.Change{{
				Action: forge.Commented, Repo: api, Actor: bob, Thread: forgetest.InState(asPull, model.Merged),
				Note: comment, At: hour(10),
			}},
		},
	})
}

func TestLineComments(t *testing.T) {
	t.Parallel()
	onLine := merge(pullJSON, commentJSON, `{"comment": {"pull_request_review_id": 601, "path": "search.go", "line": 12}}`)
	line := comment
	line.ReviewID = 601
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"created": {
			Event:   "pull_request_review_comment created",
			Payload: merge(onLine, `{"action": "created"}`),
			Want:    []forge.Change{{Action: forge.LineCommented, Repo: api, Actor: bob, Thread: pull, Note: line, At: hour(10)}},
		},
		"edited": {
			Event:   "pull_request_review_comment edited",
			Payload: merge(onLine, `{"action": "edited", "changes": {"body": {"from": "Over to @carol."}}}`),
			Want: []forge.Change{{
				Action: forge.LineCommented, Repo: api, Actor: bob, Thread: pull,
				Note: line, At: hour(11), PriorMentions: model.Mentions{"carol"},
			}},
		},
		"deleted": {
			Event:   "pull_request_review_comment deleted",
			Payload: merge(onLine, `{"action": "deleted"}`),
			Want:    []forge.Change{{Action: forge.CommentDeleted, Repo: api, Actor: bob, Thread: pull, Note: comment}},
		},
	})
}
