package connection_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
)

// missComments has alice write numbered comments a second apart, whose webhooks do not arrive.
func missComments(w connectiontest.AppWorld, app *forgetest.App, issue *forgetest.Thread, count int) {
	app.FailDeliveries(http.StatusBadGateway)
	defer app.FailDeliveries(0)
	for i := range count {
		w.Jump(time.Second)
		issue.Comment("alice", fmt.Sprintf("Remark %d.", i))
	}
}

func wantRedeliveries(w connectiontest.AppWorld, app *forgetest.App, want int) {
	w.T.Helper()
	w.Settle()
	if got := len(app.Redeliveries()); got != want {
		w.T.Fatalf("want %d webhooks sent again, got %d", want, got)
	}
}

func TestWebhooksThatCameWhileBelfryWasDownAreAskedForAtStart(t *testing.T) {
	w := newAppWorld(t)
	app := w.ConnectApp("alice", "bob")
	w.Stop()
	w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.Jump(time.Hour)
	// No catch-up can bring the request.
	w.Forge.Fail("/issues", forgetest.ServerError)
	w.Forge.Fail("/pulls", forgetest.ServerError)
	w.Start()

	wantRedeliveries(w, app, 1)
	w.Advance(time.Minute)
	wantRedeliveries(w, app, 2)
	w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)

	w.Forge.Mend()
	w.Restart()
	w.Advance(time.Hour)
	wantRedeliveries(w, app, 2)
	w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
	w.Root.Get(connectiontest.Page).Want(http.StatusOK, "asked GitHub again for 2 missed webhooks")
}

func TestManyMissedWebhooksComeOnceOldestFirstAndAFewAtATime(t *testing.T) {
	w := newAppWorld(t)
	app := w.ConnectApp()
	issue := w.Repo.OpenIssue("alice", "Logins fail", "")
	missComments(w, app, issue, 120)
	issue.Close("alice")

	w.Jump(5 * time.Minute)
	wantRedeliveries(w, app, 50)
	wantApp(w, `"missed":70`, `"redeliveries":50`)
	w.Restart()
	wantRedeliveries(w, app, 100)
	w.Advance(time.Minute)
	wantRedeliveries(w, app, 120)
	for i, body := range app.Redeliveries() {
		if !strings.Contains(body, fmt.Sprintf("Remark %d.", i)) {
			t.Fatalf("redelivery %d is out of order: %s", i, body)
		}
	}

	w.Advance(5 * time.Minute)
	w.Advance(5 * time.Minute)
	before := w.Forge.Calls("/app/hook/deliveries")
	w.Advance(5 * time.Minute)
	if calls := w.Forge.Calls("/app/hook/deliveries") - before; calls != 1 {
		t.Errorf("with nothing new in it, the log cost %d requests", calls)
	}
	wantRedeliveries(w, app, 120)
}

func TestAWebhookThatSomeoneHasSentAgainIsNotAskedFor(t *testing.T) {
	w := newAppWorld(t)
	app := w.ConnectApp()
	missComments(w, app, w.Repo.OpenIssue("alice", "Logins fail", ""), 1)
	app.RedeliverNewest()
	w.Advance(10 * time.Minute)
	wantApp(w, `"missed":0`, `"redeliveries":0`)
}

func TestRedeliveriesWaitWhileTheyWouldFailToo(t *testing.T) {
	w := newAppWorld(t)
	app := w.ConnectApp()
	issue := w.Repo.OpenIssue("alice", "Logins fail", "")
	missComments(w, app, issue, 3)
	app.FailDeliveries(http.StatusBadGateway)
	for range 4 {
		w.Advance(5 * time.Minute)
	}
	wantRedeliveries(w, app, 1)

	app.FailDeliveries(0)
	issue.Close("alice")
	w.Advance(5 * time.Minute)
	wantRedeliveries(w, app, 3)
}

func TestARedeliveryThatGitHubFailsIsAskedForLaterAndOneThatItRefusesIsNot(t *testing.T) {
	w := newAppWorld(t)
	app := w.ConnectApp()
	issue := w.Repo.OpenIssue("alice", "Logins fail", "")
	missComments(w, app, issue, 2)
	issue.Close("alice")

	w.Forge.Fail("/attempts", forgetest.RateLimit)
	w.Advance(5 * time.Minute)
	wantApp(w, `"missed":2`, "rate limit")
	w.Forge.Mend()
	w.Restart()
	w.Advance(forgetest.RateLimitLasts - time.Minute)
	wantRedeliveries(w, app, 0)
	w.Advance(time.Minute)
	wantRedeliveries(w, app, 2)

	missComments(w, app, issue, 2)
	issue.Reopen("alice")
	w.Forge.Fail("/attempts", forgetest.NotFound)
	w.Advance(5 * time.Minute)
	wantApp(w, `"missed":0`, `"redeliveries":2`, `"error":null`)
}

func TestABrokenAppWebhookRaisesANoticeUntilItIsMended(t *testing.T) {
	t.Parallel()
	for says, damage := range map[string]func(connectiontest.AppWorld, *forgetest.App){
		"which is not this Belfry": func(w connectiontest.AppWorld, app *forgetest.App) { app.SetHook(w.URL+"/hooks/former", "", true) },
		"keeps failing (Invalid HTTP Response: 401)": func(_ connectiontest.AppWorld, app *forgetest.App) {
			app.SetHook("", "another secret", true)
		},
	} {
		t.Run(says, func(t *testing.T) {
			w := newAppWorld(t)
			app := w.ConnectApp()
			issue := w.Repo.OpenIssue("alice", "Logins fail", "")
			damage(w, app)
			for range 5 {
				w.Jump(time.Second)
				issue.Comment("alice", "Any news?")
			}
			w.Advance(5 * time.Minute)
			w.Notices().Want(http.StatusOK, "The webhook of the GitHub App of corp", says)
			w.Root.Get(connectiontest.Page).Want(http.StatusOK, says, "Repair the webhook")
			w.Admin().Get(connectiontest.API+"/organizations").Want(http.StatusOK, says)
			wantRedeliveries(w, app, 0)

			w.Root.Post(appPage+"/hook", url.Values{})
			w.Notices().WantNot(says)
			w.Advance(time.Minute)
			wantRedeliveries(w, app, 5)
			w.Root.Get(connectiontest.Page).Want(http.StatusOK, "Connected.")
		})
	}
}

func TestAnAppWebhookThatIsSwitchedOffRaisesANotice(t *testing.T) {
	w := newAppWorld(t)
	app := w.ConnectApp()
	app.SetHook("", "", false)
	w.Advance(5 * time.Minute)
	w.Notices().Want(http.StatusOK, "is switched off")
	w.Admin().Try(http.MethodPost, appAPI+"/hook", nil).Want(http.StatusUnprocessableEntity, "tick Active")

	app.SetHook(w.URL+"/hooks/former", "", true)
	w.Admin().Post(connectiontest.API+"/organizations/acme/hook", nil)
	w.Notices().WantNot("webhook")
	wantApp(w, `"hook_fault":null`)
}
