package web_test

import (
	"strings"
	"testing"

	"belfry/app/apptest"
)

func TestBadInputIsRefusedByNameAndStoresNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddUser("dave")
	app.As("alice").OpenPull("Add rate limits")
	app.As("alice").OpenIssue("Crash")
	const repo = "/api/repos/acme/api"
	for _, c := range []struct {
		method, path string
		body         any
		status       int
		says         string
	}{
		{"POST", repo + "/issues", `{"title": `, 400, "not valid JSON"},
		{"POST", repo + "/issues", `[]`, 400, "must be a JSON object"},
		{"POST", repo + "/issues", apptest.JSON{"title": 7}, 422, "title: must be text"},
		{"POST", repo + "/issues", apptest.JSON{"title": " \r\n"}, 422, "title: is required"},
		{"POST", repo + "/issues", apptest.JSON{"title": strings.Repeat("é", 1025)}, 422, "title: has 1025 characters; the limit is 1024"},
		{"POST", repo + "/issues", apptest.JSON{"title": "x", "body": strings.Repeat("x", 1<<20)}, 413, "1 MB"},
		{"POST", repo + "/issues", apptest.JSON{"title": "x", "assignees": []string{"bob", "nobody"}}, 422, "assignees: there is no account"},
		{"POST", repo + "/issues", apptest.JSON{"title": "x", "assignees": []string{"dave"}}, 422, "assignees: dave cannot read acme/api"},
		{"POST", repo + "/issues/1/comments", apptest.JSON{"body": strings.Repeat("x", 262145)}, 422, "the limit is 262144"},
		{"POST", repo + "/issues/1/comments", apptest.JSON{}, 422, "body: is required"},
		{"POST", repo + "/issues/9/comments", apptest.JSON{"body": "x"}, 404, "not found"},
		{"POST", repo + "/issues/one/comments", apptest.JSON{"body": "x"}, 404, "not found"},
		{"PATCH", repo + "/issues/2", apptest.JSON{"state": "done"}, 422, "state: must be one of open, closed"},
		{"POST", repo + "/pulls/2/reviews", apptest.JSON{"event": "APPROVE"}, 404, "not found"},
		{"POST", repo + "/pulls/1/reviews", apptest.JSON{"event": "LGTM"}, 422, "event: must be one of"},
		{"POST", repo + "/pulls/1/requested_reviewers", apptest.JSON{}, 422, "reviewers:"},
		{"POST", repo + "/pulls/1/requested_reviewers", apptest.JSON{"reviewers": []string{"bob"}, "team_reviewers": []string{"qa"}}, 422, "team_reviewers: acme has no team"},
		{"POST", repo + "/releases", apptest.JSON{"name": "x"}, 422, "tag_name: is required"},
		{"POST", repo + "/statuses/abc", apptest.JSON{"state": "red"}, 422, "state: must be one of"},
		{"PUT", repo + "/collaborators/dave", apptest.JSON{"permission": "owner"}, 422, "permission: must be one of"},
		{"POST", "/api/orgs", apptest.JSON{"login": "Settings"}, 422, "login:"},
		{"POST", "/api/orgs", apptest.JSON{"login": "ACME"}, 422, "already taken"},
		{"POST", "/api/orgs", apptest.JSON{"login": "acme@corp"}, 422, "login:"},
		{"POST", "/api/orgs/acme/repos", apptest.JSON{"name": "API"}, 422, "already taken"},
		{"GET", "/api/repos?limit=none", nil, 422, "limit:"},
		{"GET", "/api/repos?cursor=x", nil, 422, "cursor:"},
	} {
		app.As("alice").Try(c.method, c.path, c.body).Want(c.status, c.says)
	}
	app.Admin().Try("POST", "/api/admin/users", apptest.JSON{"login": "BOB", "email": "bob@example.com"}).Want(422, "login:")
	app.Admin().Try("POST", "/api/admin/users", apptest.JSON{"login": "eve", "email": "eve"}).Want(422, "email:")
	app.Admin().Try("POST", "/api/admin/users", apptest.JSON{"login": "eve", "email": "eve@example.com", "timezone": "Mars/Base"}).Want(422, "timezone:")
	app.Admin().Try("DELETE", "/api/admin/users/root", nil).Want(422, "only administrator")

	if threads, events := app.Rows("threads"), app.Rows("events"); threads != 2 || events != 2 {
		t.Errorf("%d threads and %d events", threads, events)
	}
	app.WantInbox("bob")
}

func TestAByteOrderMarkOrATrailingSlashChangesNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Post("/api/repos/acme/api/issues/", "\uFEFF"+`{"title": "Crash", "assignees": ["bob"]}`)
	app.SignIn("bob").Get("/notifications/?reason=assigned").Want(200, "Crash")
}

func TestARepeatUnderAnIdempotencyKeyAnswersAsBeforeAndEmitsNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("carol").Watch()
	const issues = "/api/repos/acme/api/issues"
	alice := app.As("alice").With("Idempotency-Key", "run-17")

	alice.Try("POST", issues, apptest.JSON{}).Want(422)
	first := alice.Post(issues, apptest.JSON{"title": "Nightly failed"})
	app.Restart()
	alice.Post(issues, apptest.JSON{"title": "Nightly failed"}).Want(201, first.Body)
	alice.Try("POST", issues, apptest.JSON{"title": "Something else"}).Want(422, "Idempotency-Key")
	app.WantLine("carol", "alice opened issue #1: Nightly failed", "watching", 1)

	app.As("bob").With("Idempotency-Key", "run-17").Post(issues, apptest.JSON{"title": "Nightly failed"}).Want(201, `"number":2`)
}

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

func TestDeletingAnAccountOrARepositoryTakesItsInboxLines(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob", "carol").As("bob").Comment("Soon")

	app.Admin().Delete("/api/admin/users/bob")
	app.WantLine("alice", "bob commented on #1: Add rate limits", "author", 1)
	app.AddCollaborator("bob")
	app.WantInbox("bob")

	app.As("alice").Delete("/api/repos/acme/api")
	if unread, left := app.Inbox("carol").Unread, app.Rows("notifications"); unread != 0 || left != 0 {
		t.Errorf("badge %d, %d notifications left", unread, left)
	}
}

func TestAListIsPagedByCursorNewestFirst(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Post("/api/orgs/acme/repos", apptest.JSON{"name": "web"})
	app.As("alice").Post("/api/orgs/acme/repos", apptest.JSON{"name": "docs"})
	var page struct{ Next string }
	app.As("bob").Get("/api/repos?limit=2").Want(200, "acme/docs", "acme/web").WantNot("acme/api").Into(&page)
	app.As("bob").Get("/api/repos?limit=2&cursor="+page.Next).Want(200, "acme/api", `"next":null`).WantNot("acme/web")
}
