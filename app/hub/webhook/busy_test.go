package webhook_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

// busyWebhook has one request that hangs until the test ends, so its lane keeps running and remembers the webhook.
func busyWebhook(t *testing.T) (*apptest.App, *hooktest.Receiver, apptest.Webhook, apptest.Thread) {
	t.Helper()
	app, receiver, hook := apptest.NewWithWebhook(t, apptest.Env("BELFRY_WEBHOOK_TIMEOUT", "1h"))
	app.Settle()
	release := make(chan struct{})
	t.Cleanup(func() { close(release) })
	receiver.Answer(hooktest.InTurn(hooktest.Hang(release), hooktest.Status(http.StatusOK)))
	issue := app.As("alice").OpenIssue("Slow")
	receiver.Wait(model.IssueOpened, 1)
	return app, receiver, hook, issue
}

func TestABusyWebhookSignsTheNextEventWithItsNewSecret(t *testing.T) {
	t.Parallel()
	app, receiver, hook, issue := busyWebhook(t)
	for i := range 20 {
		var rotated struct{ Secret string }
		app.As("alice").Post(hook.API()+"/rotate", nil).Into(&rotated)
		issue.Comment("After a rotation")
		app.Must(receiver.Wait(model.CommentCreated, i+1)[i].Verify(rotated.Secret))
	}
}

func TestABusyWebhookStopsSigningWithAnOldSecretAfterADay(t *testing.T) {
	t.Parallel()
	app, receiver, hook, issue := busyWebhook(t)
	app.As("alice").Post(hook.API()+"/rotate", nil)
	issue.Comment("On the day")
	app.Must(receiver.Wait(model.CommentCreated, 1)[0].VerifyStandard(hook.Secret))
	app.Jump(24 * time.Hour)
	issue.Comment("A day later")
	if receiver.Wait(model.CommentCreated, 2)[1].VerifyStandard(hook.Secret) == nil {
		t.Error("the old secret still signs")
	}
}

func TestABusyWebhookLogsASuccessWithoutWaitingForMore(t *testing.T) {
	t.Parallel()
	app, _, hook, issue := busyWebhook(t)
	issue.Comment("The last one")
	for deadline := time.Now().Add(time.Minute); !app.As("alice").Get(hook.API() + "/deliveries?status=delivered").Says("comment:created"); {
		if time.Now().After(deadline) {
			t.Fatal("the success was never recorded")
		}
	}
}
