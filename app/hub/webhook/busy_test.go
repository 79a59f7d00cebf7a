package webhook_test

import (
	"net/http"
	"sync"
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

func TestEachOfSeveralBusyWebhooksGetsEveryEventOnceUnderItsOwnID(t *testing.T) {
	t.Parallel()
	receivers := []*hooktest.Receiver{hooktest.New(t), hooktest.New(t), hooktest.New(t)}
	app := apptest.New(t, apptest.Receivers(receivers...))
	hooks := model.Map(receivers, func(receiver *hooktest.Receiver) apptest.Webhook { return app.As("alice").AddWebhook(receiver.URL) })
	var writers sync.WaitGroup
	for range 4 {
		issue := app.As("alice").OpenIssue("Busy")
		writers.Go(func() { addComments(issue, 40) })
	}
	writers.Wait()
	app.Settle()
	const all = 1 + 4 + 4*40 // with the ping
	for i, receiver := range receivers {
		if wantAllDelivered(t, hooks[i], receiver, all); len(receiver.Requests()) != all {
			t.Errorf("webhook %d made %d requests for %d deliveries", i, len(receiver.Requests()), all)
		}
	}
}
