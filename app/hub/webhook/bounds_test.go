package webhook_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestWebhooksThatHangShareABoundAndLeaveRoomForAHealthyOne(t *testing.T) {
	t.Parallel()
	const hooks, shared, events = 60, 256, 8 // alone, each would have 8 in flight
	healthy, hanging, release := hooktest.New(t), hooktest.New(t), make(chan struct{})
	app := apptest.New(t, apptest.Receivers(healthy, hanging), apptest.Env("BELFRY_WEBHOOK_TIMEOUT", "1h"))
	alice := app.As("alice")
	issue := alice.OpenIssue("Crash")
	for range hooks {
		alice.Post("/api/orgs/acme/hooks", apptest.JSON{"url": hanging.URL, "events": []string{"comment:created"}})
	}
	app.Settle()
	hanging.Answer(hooktest.Hang(release))
	addComments(issue, events)
	hanging.Wait(model.CommentCreated, hooks+shared)

	// A new endpoint gets its first request with no share left, and all eight once it has answered.
	answered := make(chan struct{})
	healthy.Answer(hooktest.InTurn(hooktest.Hang(answered), hooktest.Hang(release)))
	alice.AddWebhook(healthy.URL)
	healthy.Wait(model.Ping, 1)
	for range 10 {
		alice.OpenIssue("Another")
	}
	close(answered)
	healthy.Wait(model.IssueOpened, 8)
	if most := hanging.MostInFlight(); most != hooks+shared {
		t.Errorf("want %d requests in flight to the endpoints that hang, got %d", hooks+shared, most)
	}

	hanging.Answer(hooktest.Status(http.StatusOK))
	close(release)
	app.WantWebhooks(hanging, model.CommentCreated, hooks*events)
	app.WantWebhooks(healthy, model.IssueOpened, 10)
}
