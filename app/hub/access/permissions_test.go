package access_test

import (
	"net/http"
	"net/url"
	"testing"

	"belfry/app/apptest"
)

func TestLosingAccessHidesEverythingAndRegainingItShowsNothingMissed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.As("bob")
	pull := alice.OpenPull("Add rate limits").RequestReview("bob")

	alice.Delete("/api/repos/acme/api/collaborators/bob")
	pull.Comment("@bob")
	if inbox := app.Inbox("bob"); len(inbox.Items) != 0 || inbox.Unread != 0 {
		t.Errorf("%+v", inbox)
	}
	bob.Get("/api/repos").WantNot("acme")
	hidden := bob.Try("GET", pull.PullAPI(), nil).Want(404)
	bob.Try("GET", "/api/repos/acme/nothing/pulls/1", nil).Want(404, hidden.Body)

	alice.Put("/api/repos/acme/api/collaborators/bob", apptest.JSON{"permission": "read"})
	app.WantLine("bob", "alice asked you to review #1: Add rate limits", "review_requested", 1)
}

func TestAReaderTakesPartButChangesOnlyTheirOwnThreads(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	dave := app.AddUser("dave")
	app.As("alice").Put("/api/repos/acme/api/collaborators/dave", apptest.JSON{"permission": "Read"})
	theirs := app.As("alice").OpenPull("Add rate limits").As("dave").Comment("Nice").Review("APPROVE")
	own := dave.OpenPull("Fix a typo").RequestReview("bob")

	dave.Try("PATCH", theirs.PullAPI(), apptest.JSON{"state": "closed"}).Want(404, "write permission")
	dave.Try("PUT", own.PullAPI()+"/merge", nil).Want(404, "write permission")
	dave.Try("POST", "/api/repos/acme/api/releases", apptest.JSON{"tag_name": "v1"}).Want(404, "write permission")
	app.As("bob").Try("PUT", "/api/repos/acme/api/collaborators/bob", apptest.JSON{"permission": "admin"}).Want(404, "admin permission")
	own.Close()
}

func TestAnAdministratorReadsEverythingButHearsOnlyWhatTheyFollow(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Crash")
	app.Admin().Get(issue.IssueAPI()).Want(200, "Crash")
	app.WantInbox("root")
	app.Admin().Watch()
	issue.Comment("Again")
	app.WantLine("root", "alice commented on #1: Crash", "watching", 1)
}

func TestReaderMayCommentButNotManage(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	app.As("alice").Put("/api/repos/acme/api/collaborators/carol", apptest.JSON{"permission": "read"})
	carol := app.SignIn("carol")
	carol.Post(pull.URL+"/comments", url.Values{"body": {"Nice"}})
	carol.Get(pull.URL).Want(http.StatusOK, "Nice").WantNot("/merge", "Close pull request", "Edit this")
	carol.Try("POST", pull.URL+"/merge", url.Values{}).Want(http.StatusNotFound, "write permission")
}
