package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
)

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

func TestDraftReleaseIsOnlyForWriters(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Put("/api/repos/acme/api/collaborators/carol", apptest.JSON{"permission": "read"})
	id := app.As("alice").Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": "v2", "name": "Unannounced", "draft": true}).ID()
	const page = "/acme/api/releases/1"
	app.SignIn("alice").Get(page).Want(http.StatusOK, "Unannounced", "Watchers hear of it when it is published")

	carol := app.SignIn("carol")
	carol.Get("/acme/api").WantNot("Unannounced")
	carol.Get("/notifications/history?thread=" + page).WantNot("Unannounced")
	for _, path := range []string{page, page + "/live", page + "/live/socket", fmt.Sprint("/notifications/open/", id)} {
		carol.Try("GET", path, nil).Want(http.StatusNotFound)
	}
	carol.Try("POST", fmt.Sprintf("/threads/%d/subscribe", id), url.Values{}).Want(http.StatusNotFound)
	app.As("carol").Try("POST", "/api/user/notifications/mutes", apptest.JSON{"subject_type": "thread", "subject_id": id}).Want(http.StatusNotFound)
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

func TestRefusedFormKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	alice := app.SignIn("alice")
	refused := func(path string, form url.Values, texts ...string) {
		t.Helper()
		alice.Try("POST", path, form).Want(http.StatusUnprocessableEntity, texts...)
	}
	refused("/acme/api/issues", url.Values{"title": {"Slow"}, "body": {"A long story"}, "assignees": {"nobody"}}, "There is no account", "A long story")
	refused(pull.URL+"/comments", url.Values{"body": {""}}, "Is required")
	refused(pull.URL+"/reviewers", url.Values{"reviewers": {"acme/ghosts"}}, "has no team", `value="acme/ghosts"`)
	refused(pull.URL+"/edit", url.Values{"title": {""}, "body": {"Rewritten at length"}}, "Is required", "Rewritten at length")
	pull.Close()
	refused(pull.URL+"/merge", url.Values{}, "reopen it to merge it")
}

func TestPeoplesTextStaysTextOnThePage(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("<b>Bold</b> claim")
	issue.Comment("<script>one()</script>\n\nA Vec<String> and <img src=x onerror=two()>\n\n" +
		"[a](javascript:three()) <javascript:four()> [b](JaVa&#115;cript:five()) ![c](javascript:six())\n\n" +
		"![chart](https://example.com/chart.png)\n\n| a |\n|--:|\n| 1 |\n\n- [x] done")
	page := app.SignIn("bob").Get(issue.URL)
	page.Want(http.StatusOK, "Vec&lt;String&gt;", "&lt;script&gt;one()", `<a href="https://example.com/chart.png">Image: chart</a>`, `aria-label="Done"`)
	for _, markup := range []string{"<b>bold", "<script>one", "<img src=x", `href="java`, `<img src="http`, "style="} {
		if strings.Contains(strings.ToLower(page.Body), markup) {
			t.Errorf("the page holds %s", markup)
		}
	}
}

func TestLongTimelineIsPaged(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Slow start")
	for i := range 60 {
		issue.Comment(fmt.Sprintf("Remark %02d", i))
	}
	bob := app.SignIn("bob")
	latest := bob.Get(issue.URL).Want(http.StatusOK, "Remark 10", "Remark 59").WantNot("Remark 09")
	if strings.Index(latest.Body, "Remark 10") > strings.Index(latest.Body, "Remark 59") {
		t.Error("the timeline does not run from old to new")
	}
	bob.Get(linkWithRel(t, latest, "prev")).Want(http.StatusOK, "Remark 00", "Remark 09").WantNot("Remark 10")
}

func TestThreadSaysWhyYouAreSubscribed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Slow start")
	bob := app.SignIn("bob")
	bob.Get(issue.URL).Want(http.StatusOK, "You are not subscribed")
	bob.Post(fmt.Sprintf("/threads/%d/subscribe", issue.ID), url.Values{})
	bob.Get(issue.URL).Want(http.StatusOK, "you chose to follow this thread")
	app.As("bob").Watch()
	bob.Get(issue.URL).Want(http.StatusOK, "You are subscribed because you watch")
	issue.Comment("@bob?")
	bob.Get(issue.URL).Want(http.StatusOK, "because you were mentioned")
	bob.Post(fmt.Sprintf("/threads/%d/unsubscribe", issue.ID), url.Values{})
	bob.Get(issue.URL).Want(http.StatusOK, "You unsubscribed")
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

func TestConnectedThreadShowsSentencesAndKeepsInternalNotesToItsPeople(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "issue")
	f.PublicWatchedBy("carol")
	f.Thread["url"] = "https://git.example.com/acme/tools/cli/-/issues/12"
	f.Send(f.Act("open", "alice"))
	const repo = "/acme@corp/tools~cli"
	const page = repo + "/issues/12"
	alice, carol := f.SignIn("alice"), f.SignIn("carol")
	alicesPoll, carolsPoll := alice.PollAddress(page), carol.PollAddress(page)
	alicesSocket, carolsSocket := alice.Socket(page+"/live/socket"), carol.Socket(page+"/live/socket")

	f.Send(f.Note("bob", "Between us", apptest.JSON{"internal": true}))
	alicesSocket.WantNudge()
	alice.Get(alicesPoll).Want(http.StatusOK, "1 new comment")
	alice.Get(page).Want(http.StatusOK, "alice opened issue #12", "bob commented on #12", "Internal", "Open on ").WantNot("Between us", "Add a comment")
	carol.Get(carolsPoll).WantNot("new comment")
	carol.Get(page).Want(http.StatusOK, "alice opened issue #12").WantNot("bob")
	carol.Get(repo).Want(http.StatusOK, "Add rate limits").WantNot("1 comment", "New issue")
	alice.Try("POST", page+"/comments", url.Values{"body": {"Here?"}}).Want(http.StatusUnprocessableEntity, "make this change there")

	maps.Copy(f.Thread, apptest.JSON{"iid": 13, "title": "A leak", "confidential": true})
	f.Send(f.Act("open", "alice"))
	alice.Get(repo+"/issues").Want(http.StatusOK, "A leak", `<span class="count">2</span>`)
	carol.Get(repo+"/issues").Want(http.StatusOK, `<span class="count">1</span>`).WantNot("A leak")
	f.Stop()
	carolsSocket.WantClosed()
}
