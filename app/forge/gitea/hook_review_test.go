package gitea_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestReviewRequests(t *testing.T) {
	t.Parallel()
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"of a member of a team": {
			Event:   "pull_request_review_request review_requested",
			Payload: merge(pullJSON, `{"action": "review_requested", "requested_reviewer": {"id": 1, "login": "alice"}}`),
			Want: []forge.Change{{
				Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: pull,
				People: []forge.Person{alice}, ViaTeams: []forge.Team{{ID: 7, Name: "backend"}},
			}},
		},
		"a team's request is seen to have ended": {
			Event:   "pull_request_sync synchronized",
			Payload: merge(pullJSON, `{"action": "synchronized", "pull_request": {"requested_reviewers_teams": []}}`),
			Want:    []forge.Change{{Action: forge.HeadMoved, Repo: api, Actor: bob, Thread: pull, AsksNoTeam: true, NeedsCatchUp: true}},
		},
	})
}

func TestReviews(t *testing.T) {
	t.Parallel()
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"approved": {
			Event:   "pull_request_review_approved reviewed",
			Payload: merge(pullJSON, `{"action": "reviewed", "review": {"type": "pull_request_review_approved", "content": ""}}`),
			Want:    []forge.Change{{Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull, Verdict: model.Approved, NeedsCatchUp: true}},
		},
		"changes requested": {
			Event:   "pull_request_review_rejected reviewed",
			Payload: merge(pullJSON, `{"action": "reviewed", "review": {"type": "pull_request_review_rejected", "content": "Not yet."}}`),
			Want:    []forge.Change{{Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull, Verdict: model.ChangesRequested, NeedsCatchUp: true}},
		},
		"commented": {
			Event:   "pull_request_review_comment reviewed",
			Payload: merge(pullJSON, `{"action": "reviewed", "commit_id": "decade", "review": {"type": "pull_request_review_comment", "content": "Why, @alice?"}}`),
			Want: []forge.Change{{
				Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull,
				Verdict: model.Commented, Note: forge.Note{Mentions: model.Mentions{"alice"}, SHA: "decade"}, NeedsCatchUp: true,
			}},
		},
	})
}
