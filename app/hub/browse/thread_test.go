package browse_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
)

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
	bob.Get(issue.URL).Want(http.StatusOK, "you pressed Subscribe")
	app.As("bob").Watch()
	bob.Get(issue.URL).Want(http.StatusOK, "You are subscribed because you watch")
	issue.Comment("@bob?")
	bob.Get(issue.URL).Want(http.StatusOK, "because you were mentioned")
	bob.Post(fmt.Sprintf("/threads/%d/unsubscribe", issue.ID), url.Values{})
	bob.Get(issue.URL).Want(http.StatusOK, "You unsubscribed")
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
	alice.Get(page).Want(http.StatusOK, "alice opened issue #12", "bob commented on #12", "Internal", "Between us", "Open on ").WantNot("Add a comment")
	carol.Get(carolsPoll).WantNot("new comment")
	carol.Get(page).Want(http.StatusOK, "alice opened issue #12").WantNot("bob", "Between us")
	carol.Get(repo).Want(http.StatusOK, "Add rate limits").WantNot("1 comment", "New issue")
	alice.Try("POST", page+"/comments", url.Values{"body": {"Here?"}}).Want(http.StatusUnprocessableEntity, "make this change there")

	maps.Copy(f.Thread, apptest.JSON{"iid": 13, "title": "A leak", "confidential": true})
	f.Send(f.Act("open", "alice"))
	alice.Get(repo+"/issues").Want(http.StatusOK, "A leak", `<span class="count">2</span>`)
	carol.Get(repo+"/issues").Want(http.StatusOK, `<span class="count">1</span>`).WantNot("A leak")
	f.Stop()
	carolsSocket.WantClosed()
}
