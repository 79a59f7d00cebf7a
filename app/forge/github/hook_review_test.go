package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestReviewRequests(t *testing.T) {
	t.Parallel()
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"of a team": {
			Event:   "pull_request review_requested",
			Payload: merge(pullJSON, `{"action": "review_requested", "requested_team": {"id": 7, "name": "Back End", "slug": "back-end"}}`),
			Want: []forge.Change{{
				Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: pull,
				Teams: []forge.Team{{ID: 7, Name: "back-end"}},
			}},
		},
		"of a team without a slug": {
			Event:   "pull_request review_requested",
			Payload: merge(pullJSON, `{"action": "review_requested", "requested_team": {"id": 7, "name": "backend"}}`),
			Want: []forge.Change{{
				Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: pull,
				Teams: []forge.Team{{ID: 7, Name: "backend"}},
			}},
		},
		"withdrawn from a team": {
			Event:   "pull_request review_request_removed",
			Payload: merge(pullJSON, `{"action": "review_request_removed", "requested_team": {"id": 7, "slug": "back-end"}}`),
			Want: []forge.Change{{
				Action: forge.ReviewWithdrawn, Repo: api, Actor: bob, Thread: pull,
				Teams: []forge.Team{{ID: 7, Name: "back-end"}},
			}},
		},
	})
}

func TestReviews(t *testing.T) {
	t.Parallel()
	reviewJSON := merge(pullJSON, `{"review": {
		"id": 601, "state": "commented", "body": "Why, @alice?", "user": {"id": 2, "login": "bob"},
		"html_url": "https://github.example.com/acme/api/pull/2#pullrequestreview-601", "submitted_at": "2026-03-02T10:00:00Z"
	}}`)
	review := forge.Note{ID: 601, URL: pull.URL + "#pullrequestreview-601", Mentions: model.Mentions{"alice"}}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"approved": {
			Event:   "pull_request_review submitted",
			Payload: merge(reviewJSON, `{"action": "submitted", "review": {"state": "approved"}}`),
			Want: []forge.Change{{
				Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull,
				Note: review, Verdict: model.Approved, At: hour(10),
			}},
		},
		"changes requested": {
			Event:   "pull_request_review submitted",
			Payload: merge(reviewJSON, `{"action": "submitted", "review": {"state": "changes_requested"}}`),
			Want: []forge.Change{{
				Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull,
				Note: review, Verdict: model.ChangesRequested, At: hour(10),
			}},
		},
		"commented": {
			Event:   "pull_request_review submitted",
			Payload: merge(reviewJSON, `{"action": "submitted", "review": {"state": "commented"}}`),
			Want: []forge.Change{{
				Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull,
				Note: review, Verdict: model.Commented, At: hour(10),
			}},
		},
		"a state in capitals": {
			Event:   "pull_request_review submitted",
			Payload: merge(reviewJSON, `{"action": "submitted", "review": {"state": "APPROVED"}}`),
			Want: []forge.Change{{
				Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull,
				Note: review, Verdict: model.Approved, At: hour(10),
			}},
		},
		"pending": {
			Event:   "pull_request_review submitted",
			Payload: merge(reviewJSON, `{"action": "submitted", "review": {"state": "pending"}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: pull, Note: review}},
		},
		"dismissed": {
			Event: "pull_request_review dismissed",
			Payload: merge(reviewJSON, `{"action": "dismissed", "review": {"state": "dismissed"}, "sender": {"id": 3, "login": "carol"},
				"pull_request": {"updated_at": "2026-03-02T11:00:00Z"}}`),
			Want: []forge.Change{{
				Action: forge.ReviewDismissed, Repo: api, Actor: carol, People: []forge.Person{bob}, ReviewedAt: hour(10), At: hour(11),
				Thread: forgetest.Edit(pull, func(th *forge.Thread) { th.UpdatedAt = hour(11) }),
			}},
		},
		"of an earlier head": {
			Event:   "pull_request_review submitted",
			Payload: merge(reviewJSON, `{"action": "submitted", "review": {"commit_id": "facade"}}`),
			Want: []forge.Change{{
				Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull, Verdict: model.Commented, At: hour(10),
				Note: forgetest.Edit(review, func(n *forge.Note) { n.SHA = "facade" }),
			}},
		},
		"edited": {
			Event:   "pull_request_review edited",
			Payload: merge(reviewJSON, `{"action": "edited", "changes": {"body": {"from": "Why, @carol?"}}}`),
			Want: []forge.Change{{
				Action: forge.CommentEdited, Repo: api, Actor: bob, Thread: pull,
				Note: review, PriorMentions: model.Mentions{"carol"},
			}},
		},
		"edited, with no change named": {
			Event:   "pull_request_review edited",
			Payload: merge(reviewJSON, `{"action": "edited", "changes": {}}`),
			Want: []forge.Change{{
				Action: forge.CommentEdited, Repo: api, Actor: bob, Thread: pull,
				Note: review, PriorMentions: review.Mentions,
			}},
		},
		"null text and sender": {
			Event:   "pull_request_review submitted",
			Payload: merge(reviewJSON, `{"action": "submitted", "review": {"body": null}, "sender": null}`),
			Want: []forge.Change{{
				Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull,
				Note: forge.Note{ID: 601, URL: review.URL}, Verdict: model.Commented, At: hour(10),
			}},
		},
		"after a merge, which only merged_at shows": {
			Event:   "pull_request_review submitted",
			Payload: merge(reviewJSON, `{"action": "submitted", "pull_request": {"state": "closed", "merged_at": "2026-03-02T09:00:00Z"}}`),
			Want: []forge.Change{{
				Action: forge.Reviewed, Repo: api, Actor: bob, Thread: forgetest.InState(pull, model.Merged),
				Note: review, Verdict: model.Commented, At: hour(10),
			}},
		},
	})
}
