package gitea_test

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
		"on a pull request": {
			Event:   "pull_request_comment created",
			Payload: merge(onIssue, pullJSON, `{"action": "created", "is_pull": true, "issue": {"number": 2}}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: pull, Note: comment, At: hour(10)}},
		},
		"on a pull request known only by is_pull": {
			Event:   "pull_request_comment created",
			Payload: merge(onIssue, `{"action": "created", "is_pull": true}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: asPull, Note: comment, At: hour(10)}},
		},
		"on a draft described as an issue": {
			Event:   "pull_request_comment created",
			Payload: merge(onIssue, `{"action": "created", "issue": {"pull_request": {"draft": true, "merged": false}}}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: asDraft, Note: comment, At: hour(10)}},
		},
		"on a merged pull request described as an issue": {
			Event:   "pull_request_comment created",
			Payload: merge(onIssue, `{"action": "created", "issue": {"state": "closed", "pull_request": {"merged": true}}}`),
			Want: []forge.Change{{
				Action: forge.Commented, Repo: api, Actor: bob, Thread: forgetest.InState(asPull, model.Merged),
				Note: comment, At: hour(10),
			}},
		},
	})
}
