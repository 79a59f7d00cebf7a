package live_test

import (
	"net/http"
	"net/url"
	"sync"
	"testing"

	"belfry/app/apptest"
)

func TestSocketIsForBelfrysOwnPages(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	bob.With("Origin", app.URL).Socket("/live/socket")
	if _, status := bob.With("Origin", "https://elsewhere.example").TrySocket("/live/socket"); status != http.StatusForbidden {
		t.Errorf("another site's socket answered %d", status)
	}
	for range 99 {
		bob.Socket("/live/socket")
	}
	if _, status := bob.TrySocket("/live/socket"); status != http.StatusTooManyRequests {
		t.Errorf("the 101st socket answered %d", status)
	}
}

func TestSocketNudgesForEachKindOfNews(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	bob := app.SignIn("bob")
	for _, change := range []func(){
		func() { pull.Comment("News") },
		func() { app.As("alice").SetStatus(apptest.HeadSHA, "ci/test", "success") },
		func() { pull.Edit(apptest.JSON{"head_sha": "f00dfeed"}) },
		func() { app.SignIn("carol").Get(pull.URL) },
		func() { app.As("alice").OpenIssue("Elsewhere").Assign("bob") },
		func() { app.As("bob").Post("/api/user/notifications/read", apptest.JSON{"all": true}) },
	} {
		socket := bob.Socket(pull.URL + "/live/socket")
		change()
		socket.WantNudge()
	}
}

func TestSocketEndsWithAccessWithTheSessionAndAtShutdown(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits").RequestReview("bob", "carol")
	path, signsOut := pull.URL+"/live/socket", app.SignIn("carol")
	bob, carol, idle := app.SignIn("bob").Socket(path), signsOut.Socket(path), app.SignIn("root").Socket("/live/socket")

	app.As("alice").Delete("/api/repos/acme/api/collaborators/bob")
	signsOut.Post("/logout", url.Values{})
	pull.Comment("News")
	bob.WantClosed()
	carol.WantClosed()
	app.Stop()
	idle.WantClosed()
}

func TestMoreTabsThanHaveATurnAreAllAnswered(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	var tabs sync.WaitGroup
	for range 20 {
		bob.Socket("/live/socket") // An open socket keeps no turn, and neither does a poll that fails.
		tabs.Go(func() { bob.Try(http.MethodGet, "/live?after=never", nil).Want(http.StatusUnprocessableEntity) })
		tabs.Go(func() { bob.Get("/live").Want(http.StatusOK) })
	}
	tabs.Wait()
}
