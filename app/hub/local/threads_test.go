package local_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"belfry/app/apptest"
)

func TestTitlesAndCommentsAreLimitedInCharacters(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, browser := app.As("alice"), app.SignIn("alice")
	alice.OpenPull("Add rate limits")
	const api = "/api/repos/acme/api"
	for _, c := range []struct {
		client              apptest.Client
		method, path, field string
		limit               int
	}{
		{alice, http.MethodPost, api + "/issues", "title", 1024},
		{alice, http.MethodPost, api + "/pulls", "title", 1024},
		{alice, http.MethodPatch, api + "/pulls/1", "title", 1024},
		{alice, http.MethodPost, api + "/releases", "name", 1024},
		{browser, http.MethodPost, "/acme/api/issues", "title", 1024},
		{alice, http.MethodPost, api + "/issues", "body", 262144},
		{alice, http.MethodPatch, api + "/pulls/1", "body", 262144},
		{alice, http.MethodPost, api + "/issues/1/comments", "body", 262144},
		{alice, http.MethodPost, api + "/pulls/1/reviews", "body", 262144},
		{browser, http.MethodPost, "/acme/api/pull/1/comments", "body", 262144},
	} {
		send := func(length int) apptest.Response {
			text := strings.Repeat("é", 1000) + strings.Repeat("x", length-1000)
			if !strings.HasPrefix(c.path, api) {
				return c.client.Try(c.method, c.path, url.Values{c.field: {text}})
			}
			body := apptest.JSON{"title": "A title", "event": "COMMENT", "tag_name": "v1"}
			body[c.field] = text
			return c.client.Try(c.method, c.path, body)
		}
		send(c.limit+1).Want(http.StatusUnprocessableEntity, fmt.Sprintf("%d characters; the limit is %d", c.limit+1, c.limit))
		if answer := send(c.limit); answer.Status >= http.StatusBadRequest {
			t.Errorf("%s %s with a %s at the limit: %d", c.method, c.path, c.field, answer.Status)
		}
	}
}

func TestPullRequestFromOpeningToMergeByForms(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Put("/api/orgs/acme/teams/core/members/carol", nil)
	alice, bob := app.SignIn("alice"), app.SignIn("bob")

	pull := alice.Post("/acme/api/pulls", url.Values{"title": {"Add rate limits"}, "body": {"It is **time**."}, "draft": {"true"}}).Location()
	alice.Get(pull).Want(http.StatusOK, "<strong>time</strong>", "Ready for review", "because you opened this thread")
	alice.Post(pull+"/edit", url.Values{"draft": {"false"}})
	alice.Post(pull+"/reviewers", url.Values{"reviewers": {"@Bob, acme/core"}})
	app.WantInbox("bob", "alice asked you to review #1: Add rate limits")
	app.WantInbox("carol", "alice asked your team core to review #1: Add rate limits")
	bob.Get(pull).Want(http.StatusOK, "because your review was requested", "alice asked bob and team core to review #1")

	bob.Post(pull+"/comments", url.Values{"body": {"Looks right"}, "event": {"APPROVE"}})
	app.WantInbox("alice", "bob approved #1: Add rate limits")
	alice.Post(pull+"/reviewers/delete", url.Values{"reviewers": {"acme/core"}})
	alice.Post(pull+"/assignees", url.Values{"assignees": {"carol"}})
	alice.Get(pull).Want(http.StatusOK, "Looks right", "Approved", "Ask bob again", "Unassign carol").WantNot("Withdraw the request")
	alice.Post(pull+"/assignees/delete", url.Values{"assignees": {"carol"}})
	alice.Post(pull+"/merge", url.Values{})
	alice.Get(pull).Want(http.StatusOK, "Merged", "alice merged #1", "It is <strong>time").WantNot("Unassign carol", "Reopen")
}

func TestIssueIsClosedWithItsComment(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.SignIn("alice")
	issue := alice.Post("/acme/api/issues", url.Values{"title": {"Slow start"}, "assignees": {"bob"}}).Location()

	alice.Post(issue+"/comments", url.Values{"body": {"Fixed by the cache"}, "state": {"closed"}})
	alice.Get(issue).Want(http.StatusOK, "Fixed by the cache", "alice closed issue #1", "Reopen")
	alice.Post(issue+"/comments", url.Values{"body": {" "}, "state": {"open"}})
	alice.Post(issue+"/edit", url.Values{"title": {"Slow first start"}, "body": {"Ten seconds"}})
	alice.Get(issue).Want(http.StatusOK, "Slow first start", "Ten seconds", "Close issue")
}

func TestReleaseIsPublishedFromItsPage(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Watch()
	alice := app.SignIn("alice")
	release := alice.Post("/acme/api/releases", url.Values{"tag_name": {"v1.2.0"}, "name": {"Spring"}, "draft": {"true"}}).Location()
	app.WantInbox("bob")
	alice.Post(release+"/edit", url.Values{"draft": {"false"}})
	app.WantInbox("bob", "alice published v1.2.0: Spring")
	alice.Get(release).Want(http.StatusOK, "Published", "alice published v1.2.0")
}

func TestSavingAnOldEditFormKeepsTheNewHead(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	alice := app.SignIn("alice")
	drawn := regexp.MustCompile(`<input [^>]*value="([^"]*)"[^>]*name="head_sha"`).FindStringSubmatch(alice.Get(pull.URL).Body)
	app.As("alice").Patch("/api/repos/acme/api/pulls/1", apptest.JSON{"head_sha": "f00dfeed"})

	alice.Post(pull.URL+"/edit", url.Values{"title": {"Add limits"}, "head_sha": {drawn[1]}})
	alice.Get(pull.URL).Want(http.StatusOK, "Add limits", "Head commit f00dfeed")
	alice.Post(pull.URL+"/edit", url.Values{"head_sha": {"0ddba11"}})
	alice.Get(pull.URL).Want(http.StatusOK, "Head commit 0ddba11")
}
