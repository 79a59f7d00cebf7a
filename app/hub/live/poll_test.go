package live_test

import (
	"context"
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest"
)

func TestPollTellsCountsAndNeverContent(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits").Comment("Before the page was drawn")
	bob := app.SignIn("bob")
	poll := bob.PollAddress(pull.URL)
	bob.Get(poll).WantNot("Reload")

	pull.Comment("A secret plan").Comment("And another")
	bob.Get(poll).Want(http.StatusOK, "2 new comments", "Reload").WantNot("secret plan", "New commits", "Add rate limits")
	pull.As("carol").Review("APPROVE")
	app.As("alice").SetStatus(apptest.HeadSHA, "ci/test", "success")
	app.As("alice").SetStatus(apptest.HeadSHA, "ci/lint", "pending")
	bob.Get(poll).Want(http.StatusOK, "2 new comments, 1 new review, 1 new check result")

	poll = bob.PollAddress(pull.URL)
	bob.Get(poll).WantNot("Reload")
	pull.Edit(apptest.JSON{"head_sha": "f00dfeed"})
	bob.Get(poll).Want(http.StatusOK, "New commits were pushed", "live-news strong")

	poll = bob.PollAddress(pull.URL)
	pull.Merge()
	bob.Get(poll).Want(http.StatusOK, "Merged since you opened this page")
}

func TestPollTellsOfADeletedComment(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue, bob := app.As("alice").OpenIssue("Slow start").Comment("Wrong thread"), app.SignIn("bob")
	poll, socket := bob.PollAddress(issue.URL), bob.Socket(issue.URL+"/live/socket")
	app.As("alice").Try("DELETE", "/api/repos/acme/api/issues/comments/1", nil).Want(http.StatusNoContent)
	socket.WantNudge()
	bob.Get(poll).Want(http.StatusOK, "1 comment removed", "Reload")
	bob.Get(bob.PollAddress(issue.URL)).WantNot("Reload")
}

func TestCheckThatRunsAgainSaysNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	app.As("alice").SetStatus(apptest.HeadSHA, "ci/test", "success")
	bob := app.SignIn("bob")
	poll := bob.PollAddress(pull.URL)
	app.As("alice").SetStatus(apptest.HeadSHA, "ci/test", "pending")
	bob.Get(poll).WantNot("Reload")
	bob.Try("GET", pull.URL+"/live?comments=many", nil).Want(http.StatusUnprocessableEntity, "must be the number")
}

func TestPresenceNamesTheOthersForAMinute(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Slow start")
	alice, bob, poll := app.SignIn("alice"), app.SignIn("bob"), issue.URL+"/live"
	alice.Get(poll).WantNot("here too")
	bob.Get(poll).Want(http.StatusOK, "alice is here too").WantNot("bob")
	alice.Get(poll).Want(http.StatusOK, "bob is here too").WantNot("alice")
	alice.Get(app.As("alice").OpenIssue("Another").URL + "/live").WantNot("bob")

	app.Advance(59 * time.Second)
	for _, login := range []string{"dave", "erin", "frank", "grace"} {
		app.AddCollaborator(login)
		app.SignIn(login).Get(poll)
	}
	alice.Get(poll).Want(http.StatusOK, "bob, dave, erin and 2 others are here too")
	app.Advance(time.Second)
	alice.Get(poll).Want(http.StatusOK, "dave, erin, frank and 1 other are here too").WantNot("bob")
}

func TestInboxOffersWhatIsNewAndEveryPollHasTheBadge(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.SignIn("bob")
	whenEmpty := bob.PollAddress("/notifications")
	pull := alice.OpenPull("Add rate limits").RequestReview("bob")
	all, assigned := bob.PollAddress("/notifications"), bob.PollAddress("/notifications?reason=assigned")
	bob.Get(all).Want(http.StatusOK, `<span id="unread">1</span>`).WantNot(" new")

	alice.OpenIssue("Slow start").Assign("bob")
	alice.OpenPull("Drop the cache").RequestReview("bob")
	bob.Get(whenEmpty).Want(http.StatusOK, "3 new")
	bob.Get(all).Want(http.StatusOK, "2 new")
	bob.Get(assigned).Want(http.StatusOK, "1 new", "/notifications?reason=assigned")
	for _, poll := range []string{"/live", all, pull.URL + "/live"} {
		bob.Get(poll).Want(http.StatusOK, `<span id="unread">3</span>`)
	}
}

func TestPollingWritesNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	bob := app.SignIn("bob")
	polls := []string{"/live", bob.PollAddress("/notifications"), bob.PollAddress(pull.URL)}
	app.Advance(24 * time.Hour)
	conn, err := app.SQL().Conn(context.Background())
	app.Must(err)
	defer conn.Close()
	version := func() (v int) {
		app.Must(conn.QueryRowContext(context.Background(), "PRAGMA data_version").Scan(&v))
		return v
	}

	before := version()
	bob.Socket(pull.URL + "/live/socket")
	for _, poll := range polls {
		bob.Get(poll).Want(http.StatusOK)
	}
	if version() != before {
		t.Error("polling changed the database")
	}
	if pull.Comment("A write"); version() == before {
		t.Error("a write went unseen, so this test proves nothing")
	}
}

func TestOutsiderGets404FromPagePollAndSocket(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	app.AddUser("dave")
	dave := app.SignIn("dave")
	for _, path := range []string{"/acme/api", "/acme/api/pulls", "/acme/api/issues/new", pull.URL, pull.URL + "/live"} {
		dave.Try("GET", path, nil).Want(http.StatusNotFound).WantNot("Add rate limits")
	}
	dave.Try("POST", pull.URL+"/comments", url.Values{"body": {""}}).Want(http.StatusNotFound)
	if _, status := dave.TrySocket(pull.URL + "/live/socket"); status != http.StatusNotFound {
		t.Errorf("the socket answered %d", status)
	}
	app.SignIn("bob").Get(pull.URL + "/live").WantNot("dave")
}
