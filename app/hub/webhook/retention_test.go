package webhook_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
)

func TestOldAndDeletedWebhooksLeaveNoRowsBehind(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t, apptest.Env("BELFRY_LOG_RETENTION", "1h"))
	alice := app.As("alice")
	alice.Post(hook.API()+"/rotate", nil)
	receiver.Answer(hooktest.Status(500))
	alice.OpenIssue("Still waiting")
	app.Advance(2 * time.Hour)
	if log := hook.Deliveries(); len(log) != 1 || log[0].Status != "pending" {
		t.Fatalf("past the retention the log is %+v", log)
	}
	wantEmpty := func(tables ...string) {
		t.Helper()
		for _, table := range tables {
			if n := app.Rows(table); n != 0 {
				t.Errorf("%s has %d rows", table, n)
			}
		}
	}
	receiver.Answer(hooktest.Status(200))
	app.Advance(time.Hour)
	app.Advance(16 * 24 * time.Hour)
	wantEmpty("webhook_deliveries", "webhook_payloads", "webhook_attempts", "webhook_tallies", "replaced_secrets")

	alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": "web"})
	alice.In("acme/web").AddWebhook(receiver.URL)
	alice.OpenIssue("Last")
	alice.Delete(hook.API()).Want(204)
	alice.Delete("/api/repos/acme/web")
	app.Settle()
	wantEmpty("webhooks", "webhook_deliveries", "webhook_payloads", "webhook_attempts", "webhook_tallies")
}
