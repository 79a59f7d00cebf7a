package inbox_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
)

func TestReviewsFollowsStateAndNotReadMarks(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("A").RequestReview("bob")
	app.As("bob").Post("/api/user/notifications/read", apptest.JSON{"all": true})
	pull.As("bob").Comment("Later")
	app.WantReviews("bob", "A: asks you")

	for _, end := range []func(){
		func() { pull.As("bob").Review("COMMENT") },
		func() { pull.WithdrawRequest("bob") },
	} {
		end()
		app.WantReviews("bob")
		pull.RequestReview("bob")
		app.WantReviews("bob", "A: asks you")
	}
	pull.Close()
	app.WantReviews("bob")
	pull.Edit(apptest.JSON{"state": "open"})
	app.WantReviews("bob", "A: asks you")
	pull.Merge()
	app.WantReviews("bob")
	app.WantReviews("alice")
	app.SignIn("bob").Get("/reviews").Want(http.StatusOK, "Nobody waits for your review")
}

func TestReviewsListsEachRequestOnceOldestFirst(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	for _, login := range []string{"alice", "bob", "carol"} {
		alice.Put("/api/orgs/acme/teams/core/members/"+login, nil)
	}
	first, second := alice.OpenPull("<b>A</b>"), alice.OpenPull("B").RequestTeamReview("core")
	app.Advance(10 * 24 * time.Hour)
	first.RequestTeamReview("core").RequestReview("bob")
	alice.SetStatus(apptest.HeadSHA, "ci/test", "pending")

	app.WantReviews("bob", "B: asks core", "<b>A</b>: asks you")
	app.WantReviews("alice", "B: waits on [{core}]", "<b>A</b>: waits on [{core} {bob}]")
	page := app.SignIn("bob").Get("/reviews").Want(http.StatusOK, "alice asked your team core", "alice asked you", "10d", "checks running")
	if strings.Contains(page.Body, "<b>A") {
		t.Error("a title became markup")
	}

	second.As("carol").Review("APPROVE")
	app.WantReviews("bob", "<b>A</b>: asks you")
	alice.Delete("/api/repos/acme/api/collaborators/bob")
	app.WantReviews("bob")
}

func TestReviewsSaysWhoseTurnItIs(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	pull := alice.Open("pulls", apptest.JSON{"title": "A", "head_sha": "aaa", "draft": true})
	alice.OpenIssue("Not a pull request")
	for _, step := range []struct {
		do   func()
		want string
	}{
		{func() {}, "draft"},
		{func() { alice.Patch(pull.PullAPI(), apptest.JSON{"draft": false}) }, "no_reviewer"},
		{func() { pull.Review("COMMENT") }, "no_reviewer"},
		{func() { pull.As("bob").Review("COMMENT") }, "commented"},
		{func() { pull.RequestReview("bob", "carol") }, "waits on [{bob} {carol}]"},
		{func() { pull.As("bob").Review("REQUEST_CHANGES").Review("COMMENT") }, "changes_requested"},
		{func() { pull.RequestReview("bob") }, "waits on [{carol} {bob}]"},
		{func() { alice.SetStatus("aaa", "ci/test", "failure") }, "failing"},
		{func() { alice.Patch(pull.PullAPI(), apptest.JSON{"head_sha": "bbb"}) }, "waits on [{carol} {bob}]"},
		{func() { pull.As("bob").Review("APPROVE") }, "waits on [{carol}]"},
		{func() { pull.WithdrawRequest("carol") }, "approved"},
	} {
		step.do()
		app.WantReviews("alice", "A: "+step.want)
	}
	app.SignIn("alice").Get("/reviews").Want(http.StatusOK, "Approved", "bob approved")
}

func TestReviewsShowsThatAReviewerIsAwayButNotThatTheyAreBusy(t *testing.T) {
	t.Parallel()
	app := apptest.New(t) // on a Tuesday
	app.As("alice").OpenPull("A").RequestReview("bob", "carol")
	app.As("bob").Put(apptest.Notifications+"/away", apptest.JSON{"until": "2026-03-09T08:00:00Z"})
	app.As("carol").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "2h"})

	alice := app.SignIn("alice")
	alice.Get("/reviews").Want(http.StatusOK, "bob is away, back on Monday", "asked <time").WantNot("carol is away")
	alice.Get("/api/user/reviews").Want(http.StatusOK, `"away_until":"2026-03-09T08:00:00Z"`)
	app.SignIn("bob").Get("/reviews").Want(http.StatusOK, "you are away and back on Monday")
	app.AdvanceTo("2026-03-08 12:00")
	alice.Get("/reviews").Want(http.StatusOK, "back tomorrow")
	app.AdvanceTo("2026-03-09 08:00")
	alice.Get("/reviews").WantNot("is away")
}

func TestReviewsNeedsASignIn(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	if to := app.Stranger().Get("/reviews").Location(); to != "/login?next="+url.QueryEscape("/reviews") {
		t.Errorf("led to %q", to)
	}
	app.Stranger().Try(http.MethodGet, "/api/user/reviews", nil).Want(http.StatusUnauthorized)
}
