package api_test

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
