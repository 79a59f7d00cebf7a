package gitlab_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestNotes(t *testing.T) {
	t.Parallel()
	noteJSON := merge(projectJSON, senderJSON, `{"object_kind": "note", "event_type": "note", "object_attributes": {
		"id": 301, "note": "Over to @alice.", "author_id": 2, "system": false, "internal": false,
		"url": "https://gitlab.example.com/acme/api/-/issues/1#note_301",
		"created_at": "2026-03-02 10:00:00 UTC", "updated_at": "2026-03-02 11:00:00 UTC"
	}}`)
	onIssue := merge(noteJSON, `{"issue": `+issueFields+`}`)
	onPull := merge(noteJSON, `{"merge_request": `+pullFields+`}`)
	note := forge.Note{ID: 301, URL: issue.URL + "#note_301", Mentions: model.Mentions{"alice"}}
	internal := forgetest.Edit(note, func(n *forge.Note) { n.IsInternal = true })
	confidential := forgetest.Edit(issue, func(th *forge.Thread) { th.IsConfidential = true })
	inReview := forgetest.Edit(pull, func(th *forge.Thread) { th.Reviewers = []forge.Person{{ID: 3}} })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"on an issue": {
			Event:   "note create",
			Payload: merge(onIssue, `{"object_attributes": {"action": "create"}}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: issue, Note: note, At: hour(10)}},
		},
		"on a merge request": {
			Event:   "note create",
			Payload: merge(onPull, `{"object_attributes": {"action": "create"}}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: pull, Note: note, At: hour(10)}},
		},
		"on a merge request whose reviewer has only an id": {
			Event:   "note create",
			Payload: merge(onPull, `{"object_attributes": {"action": "create"}, "merge_request": {"reviewer_ids": [3]}}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: inReview, Note: note, At: hour(10)}},
		},
		"edited": {
			Event:   "note update",
			Payload: merge(onIssue, `{"object_attributes": {"action": "update"}}`),
			Want:    []forge.Change{{Action: forge.CommentEdited, Repo: api, Actor: bob, Thread: issue, Note: note, At: hour(11)}},
		},
		"on an old version, which sends no action or user id": {
			Event:   "note",
			Payload: merge(onIssue, `{"user": {"id": null}}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: issue, Note: note, At: hour(10)}},
		},
		"edited by someone who need not be the author": {
			Event:   "note update",
			Payload: merge(onIssue, `{"object_attributes": {"action": "update"}, "user": {"id": null, "username": "carol"}}`),
			Want: []forge.Change{{
				Action: forge.CommentEdited, Repo: api, Actor: forge.Person{Login: "carol"}, Thread: issue,
				Note: note, At: hour(11),
			}},
		},
		"internal by its field": {
			Event:   "note create",
			Payload: merge(onIssue, `{"object_attributes": {"action": "create", "internal": true}}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: issue, Note: internal, At: hour(10)}},
		},
		"internal by its hook": {
			Event:   "note create",
			Payload: merge(onIssue, `{"object_attributes": {"action": "create"}, "event_type": "confidential_note"}`),
			Want:    []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: issue, Note: internal, At: hour(10)}},
		},
		"on a confidential issue": {
			Event: "note create",
			Payload: merge(onIssue, `{
				"object_attributes": {"action": "create"},
				"event_type": "confidential_note", "issue": {"confidential": true}
			}`),
			Want: []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: confidential, Note: note, At: hour(10)}},
		},
		"internal on a confidential issue": {
			Event: "note create",
			Payload: merge(onIssue, `{
				"object_attributes": {"action": "create", "internal": true},
				"event_type": "confidential_note", "issue": {"confidential": true}
			}`),
			Want: []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Thread: confidential, Note: internal, At: hour(10)}},
		},
		"a system note": {
			Event:   "note create",
			Payload: merge(onPull, `{"object_attributes": {"action": "create", "system": true}}`),
		},
		"on a commit": {
			Event: "note create",
			Payload: merge(noteJSON, `{"object_attributes": {"action": "create"}, "commit": {
				"id": "c0ffee0123456789", "message": "Add an index\n\nIt is slow.", "url": "https://gitlab.example.com/acme/api/-/commit/c0ffee0123456789"
			}}`),
			Want: []forge.Change{{Action: forge.Commented, Repo: api, Actor: bob, Note: note, At: hour(10), Thread: forge.Thread{
				Kind: model.Commit, Number: 0xc0ffee0123456, Ref: "c0ffee0", Title: "Add an index", State: model.Open,
				HeadSHA: "c0ffee0123456789", URL: api.URL + "/-/commit/c0ffee0123456789",
			}}},
		},
		"on a snippet": {
			Event:   "note create",
			Payload: merge(noteJSON, `{"object_attributes": {"action": "create"}, "snippet": {"id": 5}}`),
		},
		"on an epic, which has no project": {
			Event:   "note create",
			Payload: merge(onIssue, `{"object_attributes": {"action": "create"}, "project": null}`),
		},
	})
}
