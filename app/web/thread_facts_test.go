package web_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
)

func TestLinesAndPagesShowAPullRequestsFacts(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.SignIn("bob")
	pull := alice.Open("pulls", apptest.JSON{
		"title": "Backport", "head_sha": apptest.HeadSHA, "labels": []string{"a-bug", "b", "c", "d", "e"},
		"base": "release/1.2", "head": "fix/leak", "additions": 12, "deletions": 3,
	}).RequestReview("bob")
	for _, path := range []string{"/reviews", "/notifications"} {
		bob.Get(path).Want(http.StatusOK, "a-bug", ">+2<", "+12 −3", "into release/1.2").WantNot("fix/leak")
	}
	alice.Patch(pull.PullAPI(), apptest.JSON{"head_sha": apptest.SHA("2")})
	bob.Get(pull.URL).Want(http.StatusOK, ">e<", "+12 −3", "release/1.2", "fix/leak", "pushed by alice")

	poll := bob.PollAddress(pull.URL)
	alice.Patch(pull.PullAPI(), apptest.JSON{"base": "main", "labels": []string{}})
	bob.Get(poll).Want(http.StatusOK, "The labels changed")
	bob.Get("/reviews").WantNot("into main", "a-bug")
}

func TestPassedChecksDoNotHideOthers(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.SignIn("bob")
	pull := alice.OpenPull("Add rate limits").RequestReview("bob")
	report(alice, apptest.HeadSHA, "Linux", "build", "success")
	report(alice, apptest.HeadSHA, "", "docs", "skipped")
	bob.Get("/reviews").Want(http.StatusOK, "checks passed")

	poll := bob.PollAddress(pull.URL)
	report(alice, apptest.HeadSHA, "Windows", "build", "cancelled")
	bob.Get(poll).WantNot("passed")
	bob.Get("/reviews").Want(http.StatusOK, "1 check cancelled, 1 passed")
	report(alice, apptest.HeadSHA, "", "deploy", "waiting")
	bob.Get("/reviews").Want(http.StatusOK, "1 check waiting, 1 cancelled, 1 passed")
	bob.Get(pull.URL).Want(http.StatusOK, "Linux / build", "Windows / build", "Cancelled", "Waiting", "Skipped", "Passed")
}

func TestLineAboutAFailedCheckSaysWhenItIsOver(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, page := app.As("alice"), app.SignIn("alice")
	pull := alice.OpenPull("Add rate limits")
	alice.SetStatus(apptest.HeadSHA, "lint", "failure")
	alice.SetStatus(apptest.HeadSHA, "test", "failure")
	alice.SetStatus(apptest.HeadSHA, "test", "success")
	page.Get("/notifications").WantNot("No longer failing")
	alice.SetStatus(apptest.HeadSHA, "lint", "success")
	page.Get("/notifications").Want(http.StatusOK, "No longer failing")
	alice.Patch(pull.PullAPI(), apptest.JSON{"head_sha": apptest.SHA("2")})
	page.Get("/notifications").Want(http.StatusOK, "New commits since")
}

func TestReviewsSetsDraftsAndChangedPullsApart(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.SignIn("bob")
	pull := alice.OpenPull("Add rate limits")
	pull.As("bob").Review("REQUEST_CHANGES")
	alice.Patch(pull.PullAPI(), apptest.JSON{"head_sha": apptest.SHA("2")})
	bob.Get("/reviews").Want(http.StatusOK, "Changed since you asked for changes", "alice pushed since your review").WantNot("Nobody waits")

	pull.As("bob").Review("APPROVE")
	alice.Open("pulls", apptest.JSON{"title": "Sketch", "draft": true}).RequestReview("bob")
	app.AdvanceDays(8)
	bob.Get("/reviews").Want(http.StatusOK, `id="drafts"`, "Sketch").WantNot("Nobody waits", "Asked to review", "reviews-age", "Changed since")
}
