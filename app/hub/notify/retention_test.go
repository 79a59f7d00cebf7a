package notify_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
)

func TestFinishedDeliveriesArePrunedAndWaitingOnesAreNot(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Env("BELFRY_LOG_RETENTION", "24h"))
	app.As("carol").Put(apptest.Notifications+"/away", apptest.JSON{"until": "1w"})
	app.As("bob").Mute("bots", 0, "1h")
	app.As("alice").OpenPull("Limits").RequestReview("bob", "carol")
	app.Advance(23 * time.Hour)
	app.WantDelivery("bob", "email", "sent", "")
	app.Advance(2 * time.Hour)
	if log, mutes := app.Deliveries("bob"), app.Rows("mutes"); len(log) != 0 || mutes != 0 {
		t.Errorf("%d mutes and the log %+v are left", mutes, log)
	}
	app.WantDelivery("carol", "email", "held", "")
}

func TestWhatWaitsToBeSentOutlastsTheRetention(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Env("BELFRY_HISTORY_RETENTION", "1h"), apptest.Env("BELFRY_LOG_RETENTION", "1h"))
	app.As("bob").Put("/api/user/notifications/dnd", apptest.JSON{"until": "10d"})
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	app.AdvanceDays(9)
	app.WantMails("bob", 0)
	app.AdvanceDays(2)
	app.WantMail("bob", 1, "alice asked you to review #1")
}

func TestOnlyDismissedNoticesArePruned(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	receiver.Answer(hooktest.Status(http.StatusGone))
	app := apptest.New(t, apptest.Receivers(receiver))
	app.As("alice").AddWebhook(receiver.URL + "/one")
	app.As("alice").AddWebhook(receiver.URL + "/two")
	app.Settle()
	app.As("alice").Delete("/api/user/notifications/notices/1")
	app.AdvanceDays(91)
	app.WantRows("notices", 1)
	app.WantRows("notices WHERE dismissed_at IS NULL", 1)
}
