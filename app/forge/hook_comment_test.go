package forge_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestComments(t *testing.T) {
	t.Parallel()
	onGitHubAndGitea(t, func(t *testing.T, f testForge) {
		onIssue := merge(f.IssueJSON, f.CommentJSON)
		f.WantTranslated(t, map[string]forgetest.Translation{
			"created": {
				Event:   "issue_comment created",
				Payload: merge(onIssue, `{"action": "created"}`),
				Want:    []forge.Change{{Action: forge.Commented, Repo: f.Repo, Actor: bob, Thread: f.Issue, Note: f.Comment, At: hour(10)}},
			},
			"edited": {
				Event:   "issue_comment edited",
				Payload: merge(onIssue, `{"action": "edited", "changes": {"body": {"from": "Over to @carol."}}}`),
				Want: []forge.Change{{
					Action: forge.CommentEdited, Repo: f.Repo, Actor: bob, Thread: f.Issue,
					Note: f.Comment, At: hour(11), PriorMentions: model.Mentions{"carol"},
				}},
			},
			"edited, without the earlier text": {
				Event:   "issue_comment edited",
				Payload: merge(onIssue, `{"action": "edited"}`),
				Want: []forge.Change{{
					Action: forge.CommentEdited, Repo: f.Repo, Actor: bob, Thread: f.Issue,
					Note: f.Comment, At: hour(11), PriorMentions: f.Comment.Mentions,
				}},
			},
			"deleted": {
				Event:   "issue_comment deleted",
				Payload: merge(onIssue, `{"action": "deleted"}`),
				Want:    []forge.Change{{Action: forge.CommentDeleted, Repo: f.Repo, Actor: bob, Thread: f.Issue, Note: f.Comment}},
			},
		})
	})
}
