package webhook_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func addComments(issue apptest.Thread, n int) {
	for i := range n {
		issue.Comment(fmt.Sprint("Comment ", i))
	}
}

// wantAllDelivered checks that the log has n rows, and that each reached the receiver under its id.
func wantAllDelivered(t *testing.T, hook apptest.Webhook, receiver *hooktest.Receiver, n int) {
	t.Helper()
	log, arrived := hook.Deliveries(), map[string]bool{}
	for _, got := range receiver.Requests() {
		arrived[got.ID] = true
	}
	if len(log) != n || len(arrived) != n {
		t.Fatalf("the log has %d deliveries and the receiver %d, want %d", len(log), len(arrived), n)
	}
	for _, delivery := range log {
		if delivery.Status != "delivered" || !arrived[delivery.ID] {
			t.Fatalf("not delivered: %+v", delivery)
		}
	}
}

func TestAFailedWebhookIsRetriedOnScheduleAcrossRestarts(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.InTurn(hooktest.Status(500), hooktest.Status(403), hooktest.Drop))
	app.As("alice").OpenIssue("Crash")
	for i, summary := range []string{
		"Your server broke: 500 Internal Server Error", "Your endpoint refused it: 403 Forbidden", "Could not be reached: the connection was closed without an answer",
	} {
		wait := hook.WantLatest("pending", summary).NextAttemptAt.UTC().Sub(app.Now())
		if want := []time.Duration{5 * time.Second, 15 * time.Second, 45 * time.Second}[i]; wait < want*79/100 || wait > want*12/10 {
			t.Fatalf("retry %d is after %v, want about %v", i+1, wait, want)
		}
		if i == 2 {
			receiver.Answer(hooktest.Status(200))
		}
		app.Restart()
		app.Advance(wait - time.Millisecond)
		app.WantWebhooks(receiver, model.IssueOpened, i+1)
		app.Advance(time.Millisecond)
	}
	id := hook.WantLatest("delivered", "Delivered on the fourth attempt").ID
	hook.WantState("healthy")
	got := receiver.Of(model.IssueOpened)
	if last := got[3]; got[0].ID != id || last.ID != id || last.Header.Get("webhook-timestamp") != fmt.Sprint(app.Now().Unix()) {
		t.Errorf("the last attempt of %s has %v", id, last.Header)
	}
}

func TestAWebhooksRetryAfterIsHonouredUpToAnHour(t *testing.T) {
	t.Parallel()
	for header, want := range map[string]time.Duration{"600": 10 * time.Minute, "Tue, 03 Mar 2026 10:20:00 GMT": 20 * time.Minute, "86400": time.Hour} {
		app, receiver, hook := apptest.NewWithWebhook(t)
		receiver.Answer(hooktest.Status(429, "Retry-After", header))
		app.As("alice").OpenIssue("Crash")
		if wait := hook.Deliveries()[0].NextAttemptAt.UTC().Sub(app.Now()); wait != want {
			t.Errorf("Retry-After: %s waits %v, want %v", header, wait, want)
		}
	}
}

func TestAWebhookThatIsDownForTwoDaysIsProbedAndThenGetsEverything(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.Status(503))
	issue := app.As("alice").OpenIssue("Crash")
	addComments(issue, 30)
	hook.WantState("probing")
	before := len(receiver.Requests())
	if failures := before - 1; failures < 10 || failures > 17 {
		t.Fatalf("the breaker opened after %d attempts", failures)
	}

	for hour := range 48 {
		issue.Comment("Still down")
		if hour%24 != 0 {
			app.Advance(time.Hour)
			continue
		}
		// The first hour of each day is watched minute by minute.
		app.Restart()
		before = len(receiver.Requests())
		for range 2 * 60 {
			app.Advance(30 * time.Second)
		}
		if probes := len(receiver.Requests()) - before; probes != 60 {
			t.Errorf("%d probes in hour %d", probes, hour)
		}
	}
	for _, delivery := range hook.Deliveries() {
		if delivery.Attempts > 4 {
			t.Fatalf("the probes are not shared out: %+v", delivery)
		}
	}

	receiver.Answer(hooktest.Status(200))
	app.Advance(time.Minute - time.Millisecond)
	hook.WantState("probing")
	app.Advance(time.Millisecond)
	hook.WantState("healthy")
	wantAllDelivered(t, hook, receiver, 2+30+48)
}

func TestAWebhookDeliveryIsGivenUpWithoutSwitchingTheWebhookOff(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Belfry-Event") == string(model.IssueOpened) {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
	})
	issue := app.As("alice").OpenIssue("Never accepted")
	for hour := range 72 {
		if refused := hook.Deliveries()[hour]; refused.Status != "pending" {
			t.Fatalf("after %d hours: %+v", hour, refused)
		}
		issue.Comment("Accepted")
		app.Advance(time.Hour)
	}
	if got := hook.Deliveries()[72]; got.Status != "failed" || got.Summary != "Your endpoint refused it: 422 Unprocessable Entity. Gave up after 73 attempts" {
		t.Fatalf("after 72 hours: %+v", got)
	}
	app.Advance(72 * time.Hour)
	app.WantWebhooks(receiver, model.IssueOpened, 73)
	issue.Close()
	hook.WantLatest("delivered", "Delivered")
	hook.WantState("healthy")
}

func TestFiveDaysOfFailureSwitchAWebhookOffAndRecoveryBringsAllBack(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	alice := app.As("alice")
	receiver.Answer(hooktest.Status(500))
	issue := alice.OpenIssue("Crash")
	for range 5 * 4 {
		issue.Comment("Failing")
		app.Settle()
		alice.Get(hook.API()).Want(200, `"active":true`)
		app.Advance(6 * time.Hour)
	}
	hook.WantState("disabled")
	const notice = "was switched off because every attempt since 3 Mar 10:00 UTC has failed"
	app.SignIn("alice").Get("/notifications").Want(200, notice, hook.Page())
	app.SignIn("bob").Get("/notifications").WantNot(notice)

	sent := len(receiver.Requests())
	app.Advance(time.Hour)
	issue.Close()
	hook.WantLatest("failed", "Missed while the webhook was switched off")
	alice.Try("POST", hook.API()+"/recover", apptest.JSON{"since": "1h"}).Want(422, "switch it on")

	receiver.Answer(hooktest.Status(200))
	alice.Patch(hook.API(), apptest.JSON{"active": true}).Want(200, `"state":"healthy"`, `"failures":0`)
	app.SignIn("alice").Get("/notifications").WantNot(notice)
	alice.Try("POST", hook.API()+"/recover", apptest.JSON{"since": "last week"}).Want(422, "since: ")
	alice.Try("POST", hook.API()+"/recover", nil).Want(422, "since: a time is required")
	alice.Post(hook.API()+"/recover", apptest.JSON{"since": "2026-03-08T11:30:00+01:00"}).Want(200, `"recovered":1}`)
	app.WantWebhooks(receiver, model.IssueClosed, 1)
	alice.Post(hook.API()+"/recover", apptest.JSON{"since": "1970-01-01T00:00:00Z"}).Want(200, `"recovered":21}`)
	alice.Post(hook.API()+"/recover", apptest.JSON{"since": "2026-03-01"}).Want(200, `"recovered":0}`)

	app.Settle()
	events := map[string]bool{}
	for _, got := range receiver.Requests()[sent:] {
		events[got.Envelope(t).ID] = true
	}
	if len(events) != 22 || len(receiver.Requests())-sent != 22 {
		t.Errorf("recovery sent %d events in %d requests, want 22", len(events), len(receiver.Requests())-sent)
	}
}

func TestWeeksWithNothingToSendAreNotDaysOfFailure(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.Status(500))
	issue := app.As("alice").OpenIssue("Crash")
	failFor := func(days int) {
		for range days * 4 {
			app.Advance(6 * time.Hour)
		}
	}
	failFor(3)
	hook.WantLatest("failed", "Your server broke: 500 Internal Server Error. Gave up after 13 attempts")

	app.Advance(20 * 24 * time.Hour)
	issue.Close()
	hook.WantLatest("pending", "Your server broke: 500 Internal Server Error")
	failFor(1)
	hook.WantState("probing")
	failFor(1)
	app.Advance(time.Minute)
	hook.WantState("disabled")
}

func TestGoneSwitchesAWebhookOffAtOnce(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.Status(410))
	app.As("alice").OpenIssue("Crash")
	hook.WantLatest("failed", "Your endpoint refused it: 410 Gone. Gave up after one attempt")
	hook.WantState("disabled")
	app.SignIn("alice").Get("/notifications").Want(200, "The webhook of acme/api to "+receiver.URL+"/hook was switched off because its endpoint answered 410 Gone.")
	app.Advance(time.Hour)
	app.WantWebhooks(receiver, model.IssueOpened, 1)

	app.As("alice").Post(hook.API()+"/ping", nil)
	hook.WantLatest("failed", "Your endpoint refused it: 410 Gone. Gave up after one attempt")
	app.WantMail("alice", 1, "answered 410 Gone", hook.Page())
	app.WantMails("bob", 0)
	app.As("alice").Delete(hook.API())
	app.SignIn("alice").Get("/notifications").WantNot("switched off")
}

func TestALargeWebhookRecoverySendsEachEventOnce(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.InTurn(hooktest.Status(410), hooktest.Status(410), hooktest.Status(200)))
	alice := app.As("alice")
	issue := alice.OpenIssue("Given up twice")
	alice.Post(hook.API()+"/deliveries/"+hook.Deliveries()[0].ID+"/redeliver", nil)
	app.Settle()
	addComments(issue, 520) // more than one transaction recovers
	alice.Patch(hook.API(), apptest.JSON{"active": true})
	alice.Post(hook.API()+"/recover", apptest.JSON{"since": "1h"}).Want(200, `"recovered":521}`)
	app.WantWebhooks(receiver, model.CommentCreated, 520)
	app.WantWebhooks(receiver, model.IssueOpened, 3)
}

func TestAWebhookThatAPersonSwitchedOffKeepsNoNewEvents(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.Status(500))
	issue := app.As("alice").OpenIssue("Crash")
	app.Settle()
	app.As("alice").Patch(hook.API(), apptest.JSON{"active": false})
	issue.Close()
	app.Advance(time.Hour)
	hook.WantLatest("failed", "Your server broke: 500 Internal Server Error. Gave up after one attempt")
	hook.WantState("off")
	app.SignIn("alice").Get("/notifications").WantNot("switched off")
}

func TestAPersonNeedNotWaitForAWebhooksNextProbe(t *testing.T) {
	t.Parallel()
	for _, action := range []string{"try", "ping", "try one", "redeliver", "new URL"} {
		t.Run(action, func(t *testing.T) {
			t.Parallel()
			app, receiver, hook := apptest.NewWithWebhook(t)
			alice, rows := app.As("alice"), 2+20
			receiver.Answer(hooktest.Status(500))
			addComments(alice.OpenIssue("Crash"), 20)
			hook.WantState("probing")
			waiting := hook.API() + "/deliveries/" + hook.WantLatest("pending", "Waiting until the endpoint answers again").ID

			receiver.Answer(hooktest.Status(200))
			switch action {
			case "try":
				alice.Post(hook.API()+"/try", nil)
			case "try one":
				alice.Post(waiting+"/try", nil)
			case "new URL":
				alice.Patch(hook.API(), apptest.JSON{"url": receiver.URL + "/new"})
			case "ping":
				alice.Post(hook.API()+"/ping", nil)
				rows++
			case "redeliver":
				alice.Post(waiting+"/redeliver", nil)
				rows++
			}
			wantAllDelivered(t, hook, receiver, rows)
			alice.Try("POST", waiting+"/try", nil).Want(422, "no longer waiting")
		})
	}
}

func TestAHundredWebhooksThatHangDoNotHoldUpAHealthyOne(t *testing.T) {
	t.Parallel()
	healthy, hanging, release := hooktest.New(t), hooktest.New(t), make(chan struct{})
	hanging.Answer(hooktest.Hang(release))
	app := apptest.New(t, apptest.Receivers(healthy, hanging), apptest.Env("BELFRY_WEBHOOK_TIMEOUT", "1h"))
	defer close(release)
	alice := app.As("alice")
	for range 100 {
		alice.Post("/api/orgs/acme/hooks", apptest.JSON{"url": hanging.URL, "events": []string{"issue:opened"}})
	}
	alice.AddWebhook(healthy.URL)
	issue := alice.OpenIssue("Crash")
	hanging.Wait(model.IssueOpened, 100)
	addComments(issue, 50)
	healthy.Wait(model.CommentCreated, 50)
}

func TestAtMostEightRequestsAreInFlightToAWebhook(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t, apptest.Env("BELFRY_WEBHOOK_TIMEOUT", "1h"))
	issue, release := app.As("alice").OpenIssue("Crash"), make(chan struct{})
	app.Settle()
	receiver.Answer(hooktest.Hang(release))
	addComments(issue, 150)
	receiver.Wait(model.CommentCreated, 8)
	close(release)
	wantAllDelivered(t, hook, receiver, 152)
	if most, requests := receiver.MostInFlight(), len(receiver.Requests()); most != 8 || requests != 152 {
		t.Errorf("%d requests, at most %d in flight", requests, most)
	}
}

func TestASlowWebhookDeliveryDelaysNeitherTheNextNorARetry(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t, apptest.Env("BELFRY_WEBHOOK_TIMEOUT", "1h"))
	release := make(chan struct{})
	defer close(release)
	receiver.Answer(hooktest.InTurn(hooktest.Hang(release), hooktest.Status(500), hooktest.Status(200)))
	issue := app.As("alice").OpenIssue("Slow")
	receiver.Wait(model.IssueOpened, 1)
	issue.Comment("Fails once")
	for deadline := time.Now().Add(time.Minute); !app.As("alice").Get(hook.API()).Says("failing"); {
		if time.Now().After(deadline) {
			t.Fatal("the failure was never recorded")
		}
	}
	app.Jump(6 * time.Second)
	receiver.Wait(model.CommentCreated, 2)
}

func TestWhatWasReadAheadIsNotSentToAWebhooksOldURL(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t, apptest.Env("BELFRY_WEBHOOK_TIMEOUT", "1h"))
	issue, release := app.As("alice").OpenIssue("Crash"), make(chan struct{})
	app.Settle()
	var old atomic.Int64
	receiver.AnswerAt("/hook", func(w http.ResponseWriter, _ *http.Request) {
		old.Add(1)
		<-release
		w.WriteHeader(http.StatusGone)
	})
	addComments(issue, 30)
	receiver.Wait(model.CommentCreated, 8)
	app.As("alice").Patch(hook.API(), apptest.JSON{"url": receiver.URL + "/new"})
	close(release)
	wantAllDelivered(t, hook, receiver, 32)
	if hook.WantState("healthy"); old.Load() != 8 {
		t.Errorf("the old URL got %d requests", old.Load())
	}
}
