package gitlab_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

// reviewers is an update to the list of reviewers.
func reviewers(previous, current string) string {
	return merge(pullJSON, `{
		"object_attributes": {"action": "update"},
		"changes": {"reviewers": {"previous": [`+previous+`], "current": [`+current+`]}}
	}`)
}

// edited is the first change of every such update.
var edited = forge.Change{Action: forge.Edited, Repo: api, Actor: bob, Thread: pull, PriorMentions: pull.Mentions}

func TestReviewRequests(t *testing.T) {
	t.Parallel()
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"a first reviewer": {
			Event:   "merge_request update",
			Payload: reviewers(``, `{"id": 3, "username": "carol"}`),
			Want: []forge.Change{
				edited,
				{Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{carol}},
			},
		},
		"a second reviewer": {
			Event: "merge_request update",
			Payload: reviewers(
				`{"id": 1, "username": "alice"}`,
				`{"id": 1, "username": "alice"}, {"id": 3, "username": "carol"}`,
			),
			Want: []forge.Change{
				edited,
				{Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{carol}},
			},
		},
		"withdrawn": {
			Event: "merge_request update",
			Payload: reviewers(
				`{"id": 1, "username": "alice"}, {"id": 3, "username": "carol"}`,
				`{"id": 1, "username": "alice"}`,
			),
			Want: []forge.Change{
				edited,
				{Action: forge.ReviewWithdrawn, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{carol}},
			},
		},
		"replaced": {
			Event:   "merge_request update",
			Payload: reviewers(`{"id": 1, "username": "alice"}`, `{"id": 3, "username": "carol"}`),
			Want: []forge.Change{
				edited,
				{Action: forge.ReviewWithdrawn, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{alice}},
				{Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{carol}},
			},
		},
		"asked again": {
			Event: "merge_request update",
			Payload: reviewers(
				`{"id": 3, "username": "carol", "state": "approved"}`,
				`{"id": 3, "username": "carol", "state": "unreviewed", "re_requested": true}`,
			),
			Want: []forge.Change{
				edited,
				{Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{carol}},
			},
		},
		"asked again, which is no verdict": {
			Event: "merge_request update",
			Payload: reviewers(
				`{"id": 3, "username": "carol", "state": "unreviewed"}`,
				`{"id": 3, "username": "carol", "state": "reviewed", "re_requested": true}`,
			),
			Want: []forge.Change{
				edited,
				{Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{carol}},
			},
		},
		"on an old version, which sends no ids": {
			Event:   "merge_request update",
			Payload: reviewers(`{"username": "alice"}`, `{"username": "alice"}, {"username": "carol"}`),
			Want: []forge.Change{
				edited,
				{Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: pull,
					People: []forge.Person{{Login: "carol"}}},
			},
		},
	})
}

func TestReviews(t *testing.T) {
	t.Parallel()
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"approved": {
			Event:   "merge_request approved",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "approved", "actioned_at": "2026-03-02T10:00:00.000Z"}}`),
			Want:    []forge.Change{{Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull, Verdict: model.Approved, At: hour(10)}},
		},
		"one approval of several": {
			Event:   "merge_request approval",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "approval"}}`),
			Want:    []forge.Change{{Action: forge.Reviewed, Repo: api, Actor: bob, Thread: pull, Verdict: model.Approved}},
		},
		"approval taken back": {
			Event:   "merge_request unapproved",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "unapproved"}}`),
			Want:    []forge.Change{{Action: forge.ReviewDismissed, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{bob}}},
		},
		"one approval of several taken back": {
			Event:   "merge_request unapproval",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "unapproval", "system": false}}`),
			Want:    []forge.Change{{Action: forge.ReviewDismissed, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{bob}}},
		},
		"approvals reset by a push, which does not say whose": {
			Event:   "merge_request unapproved",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "unapproved", "system": true, "system_action": "approvals_reset_on_push"}}`),
			Want:    []forge.Change{{Action: forge.Seen, Repo: api, Actor: bob, Thread: pull, NeedsCatchUp: true}},
		},
		"a reviewer's approval reset by a push": {
			Event: "merge_request unapproval",
			Payload: merge(pullJSON, `{"object_attributes": {"action": "unapproval", "system": true}, "reviewers": [
				{"id": 1, "username": "alice", "state": "approved"}, {"id": 3, "username": "carol", "state": "unapproved"}
			]}`),
			Want: []forge.Change{{
				Action: forge.ReviewDismissed, Repo: api, Actor: bob, People: []forge.Person{carol}, NeedsCatchUp: true,
				Thread: forgetest.Edit(pull, func(th *forge.Thread) { th.Reviewers = []forge.Person{alice, carol} }),
			}},
		},
		"changes requested": {
			Event: "merge_request update",
			Payload: reviewers(
				`{"id": 3, "username": "carol", "state": "review_started"}`,
				`{"id": 3, "username": "carol", "state": "requested_changes"}`,
			),
			Want: []forge.Change{
				edited,
				{Action: forge.Reviewed, Repo: api, Actor: carol, Thread: pull, Verdict: model.ChangesRequested},
			},
		},
		"commented": {
			Event: "merge_request update",
			Payload: reviewers(
				`{"id": 3, "username": "carol", "state": "unreviewed"}`,
				`{"id": 3, "username": "carol", "state": "reviewed"}`,
			),
			Want: []forge.Change{
				edited,
				{Action: forge.Reviewed, Repo: api, Actor: carol, Thread: pull, Verdict: model.Commented},
			},
		},
		"only started": {
			Event: "merge_request update",
			Payload: reviewers(
				`{"id": 3, "username": "carol", "state": "unreviewed"}`,
				`{"id": 3, "username": "carol", "state": "review_started"}`,
			),
			Want: []forge.Change{edited},
		},
		"an approval is left to its own action": {
			Event: "merge_request update",
			Payload: reviewers(
				`{"id": 3, "username": "carol", "state": "unreviewed"}`,
				`{"id": 3, "username": "carol", "state": "approved"}`,
			),
			Want: []forge.Change{edited},
		},
		"an earlier verdict is not repeated": {
			Event: "merge_request update",
			Payload: reviewers(
				`{"id": 3, "username": "carol", "state": "reviewed"}`,
				`{"id": 3, "username": "carol", "state": "reviewed"}, {"id": 1, "username": "alice"}`,
			),
			Want: []forge.Change{
				edited,
				{Action: forge.ReviewRequested, Repo: api, Actor: bob, Thread: pull, People: []forge.Person{alice}},
			},
		},
	})
}
