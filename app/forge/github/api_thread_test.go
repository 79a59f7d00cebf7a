package github_test

import (
	"slices"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

func pullAnswers(t *testing.T, pullFields, timeline string) answers {
	unmentioning := merge(pullJSON, `{"pull_request": {"body": null}}`)
	return answers{
		"/pulls/2":           field(t, merge(unmentioning, `{"pull_request": {`+pullFields+`}}`), "pull_request"),
		"/issues/2/timeline": "[" + timeline + "]", "/pulls/2/comments": "[]",
	}
}

func TestADismissedReviewStillAnswersItsRequest(t *testing.T) {
	t.Parallel()
	const reviewed = `{"event": "review_requested", "actor": {"login": "alice"}, "requested_reviewer": {"id": 2, "login": "bob"}, "created_at": "2026-03-02T09:00:00Z"},
		{"event": "reviewed", "id": 601, "state": "dismissed", "user": {"id": 2, "login": "bob"}, "commit_id": "decade", "submitted_at": "2026-03-02T10:00:00Z"}`
	const dismissed = `, {"event": "review_dismissed", "id": 9, "actor": {"id": 3, "login": "carol"}, "created_at": "2026-03-02T11:00:00Z",
		"dismissed_review": {"review_id": 601, "state": "changes_requested"}}`
	got, err := serve(t, pullAnswers(t, "", reviewed+dismissed)).ThreadChanges(t.Context(), api, model.Pull, 2, hour(9))
	wantStory(t, got, err, "reviewed bob changes_requested", "review_dismissed carol bob", "seen")
	if got[0].Note.SHA != "decade" || got[1].ReviewedAt != hour(10) || got[1].At != hour(11) {
		t.Errorf("got %+v", got)
	}
	got, err = serve(t, pullAnswers(t, "", reviewed)).ThreadChanges(t.Context(), api, model.Pull, 2, hour(9))
	wantStory(t, got, err, "reviewed bob commented", "seen")
}

func TestAPushAfterARequestForChangesHasItsPusher(t *testing.T) {
	t.Parallel()
	const review = `{"event": "reviewed", "id": 601, "state": "changes_requested", "commit_id": "decade", "submitted_at": "2026-03-02T09:00:00Z"}`
	for repoID, want := range map[string][]string{"10": {"head_moved carol", "seen"}, "99": {"seen"}} {
		all := pullAnswers(t, `"head": {"ref": "a&b", "repo": {"id": `+repoID+`}}`, review)
		all["ref=refs%2Fheads%2Fa%26b"] = `[{"before": "decade", "after": "c0ffee", "actor": {"id": 3, "login": "carol"}, "timestamp": "2026-03-02T10:00:00Z"}]`
		got, err := serve(t, all).ThreadChanges(t.Context(), api, model.Pull, 2, hour(10))
		wantStory(t, got, err, want...)
	}
}

func TestTheMergeQueueInATimeline(t *testing.T) {
	t.Parallel()
	entry := func(event, h string) string {
		return `{"event": "` + event + `", "actor": {"login": "alice"}, "created_at": "2026-03-02T` + h + `:00:00Z"}`
	}
	left := entry("added_to_merge_queue", "10") + "," + entry("removed_from_merge_queue", "11")
	because := func(reason string) string {
		return `{"data": {"repository": {"pullRequest": {"timelineItems": {"nodes": [{"reason": "` + reason + `"}]}}}}}`
	}
	for name, c := range map[string]struct {
		timeline, reason string
		want             []string
	}{
		"dropped":            {left, because("checks_timed_out"), []string{"enqueued alice", "dequeued its checks took too long", "seen"}},
		"taken out":          {left, because("manual"), []string{"enqueued alice", "dequeued alice someone took it out", "seen"}},
		"without GraphQL":    {left, "403 {}", []string{"enqueued alice", "dequeued", "seen"}},
		"about to be merged": {left, because("merged"), []string{"enqueued alice", "seen"}},
		"merged meanwhile":   {left + "," + entry("merged", "11"), "500 {}", []string{"enqueued alice", "seen"}},
		"queued again":       {left + "," + entry("added_to_merge_queue", "12"), "500 {}", []string{"enqueued alice", "enqueued alice", "seen"}},
	} {
		t.Run(name, func(t *testing.T) {
			all := pullAnswers(t, "", c.timeline)
			all["POST /api/graphql"] = c.reason
			got, err := serve(t, all).ThreadChanges(t.Context(), api, model.Pull, 2, hour(10))
			wantStory(t, got, err, c.want...)
		})
	}
}

func TestAnIssueThatIsNoLongerWhereItWas(t *testing.T) {
	t.Parallel()
	in := func(repo, number string) string {
		return field(t, merge(issueJSON, `{"issue": {"number": `+number+`, "repository_url": "https://github.example.com/api/v3/repos/`+repo+`"}}`), "issue")
	}
	s := serve(t, answers{
		"/issues/3 ": in("acme/web", "1"), "/repos/acme/web ": `{"id": 11, "full_name": "acme/web"}`,
		"/issues/4 ": in("acme/renamed", "4"), "/repos/acme/renamed ": `{"id": 10, "full_name": "acme/renamed"}`, "/issues/4/timeline": "[]",
		"/issues/5 ": `410 {"message": "This issue was deleted"}`,
	})
	got, err := s.ThreadChanges(t.Context(), api, model.Issue, 3, hour(10))
	wantChanges(t, got, err, forge.Change{Action: forge.Moved, Repo: forge.Repo{ID: 11, FullName: "acme/web"}, Thread: issue, From: forge.Origin{RepoID: 10, Number: 3}})
	got, err = s.ThreadChanges(t.Context(), api, model.Issue, 4, hour(9)+1)
	wantStory(t, got, err, "edited alice", "seen")
	for _, gone := range []int64{5, 6} {
		_, err = s.ThreadChanges(t.Context(), api, model.Issue, gone, hour(10))
		wantFault(t, err, rest.Missing)
	}
}

func TestOpenIssuesLeaveOutPullRequests(t *testing.T) {
	t.Parallel()
	s := serve(t, answers{"/issues?": `[{"number": 1}, {"number": 2, "pull_request": {}}]`, "/pulls?": `[{"number": 2}]`})
	for kind, want := range map[model.ThreadKind][]int64{model.Issue: {1}, model.Pull: {2}} {
		if got, err := s.OpenNumbers(t.Context(), api, kind); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", kind, got, err)
		}
	}
}

func TestReleasesAreFoundByWhenTheyWerePublished(t *testing.T) {
	t.Parallel()
	const old, next = `{"id": 1, "published_at": "2026-03-01T00:00:00Z"}`, "Link: </?page=2>; rel=\"next\"\n"
	s := serve(t, answers{
		"/issues?": "[]", "/releases?": next + `[{"id": 2, "draft": true}, ` + old + `, ` + field(t, releaseJSON, "release") + `]`,
		"/releases?page=2": next + "[" + old + "]",
	})
	got, err := s.Changes(t.Context(), api, hour(9), nil)
	wantChanges(t, got, err, forge.Change{Action: forge.Opened, Repo: api, Actor: forgetest.Alice, Thread: release})
	s.wantAsked(t, "/releases", 2)

	s = serve(t, answers{"/issues?": "[]", "/releases?": "403 {}"})
	got, err = s.Changes(t.Context(), api, hour(9), nil)
	wantChanges(t, got, err)
}
