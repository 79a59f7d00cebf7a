package webhook_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func newOrdered(t *testing.T) (*apptest.App, *hooktest.Receiver, apptest.Webhook) {
	t.Helper()
	app, receiver, hook := apptest.NewWithWebhook(t)
	app.As("alice").Patch(hook.API(), apptest.JSON{"ordered": true}).Want(200, `"ordered":true`)
	return app, receiver, hook
}

func openIssues(app *apptest.App, n int) {
	for range n {
		app.As("alice").OpenIssue("Crash")
	}
}

// numbersAt lists the issues that a receiver has been sent, in order, with each run of retries as one.
func numbersAt(app *apptest.App, receiver *hooktest.Receiver) []int64 {
	app.Settle()
	return slices.Compact(model.Map(receiver.Of(model.IssueOpened), func(r hooktest.Request) int64 { return r.Envelope(app.T).Subject.Number }))
}

func wantNumbers(app *apptest.App, receiver *hooktest.Receiver, want ...int64) {
	app.T.Helper()
	if got := numbersAt(app, receiver); !slices.Equal(got, want) {
		app.T.Fatalf("the receiver got %v, want %v", got, want)
	}
}

func TestAnOrderedWebhookHoldsTheRestBehindAFailure(t *testing.T) {
	t.Parallel()
	app, receiver, hook := newOrdered(t)
	receiver.Answer(hooktest.Status(503))
	openIssues(app, 3)
	app.Restart()
	// Past the tenth failure the breaker is open, and the probe is still the oldest.
	for range 15 {
		before := len(receiver.Requests())
		if app.Advance(time.Minute); len(receiver.Requests()) != before+1 {
			t.Fatalf("%d attempts in a minute", len(receiver.Requests())-before)
		}
	}
	hook.WantState("probing")
	wantNumbers(app, receiver, 1)
	app.As("alice").Try("POST", hook.API()+"/deliveries/"+hook.Deliveries()[0].ID+"/try", nil).Want(422, "an earlier delivery is still waiting")

	receiver.Answer(hooktest.Status(200))
	app.Advance(time.Minute)
	wantNumbers(app, receiver, 1, 2, 3)
	wantAllDelivered(t, hook, receiver, 4)
}

func TestAnOrderedWebhookGoesOnWhenTheFailureIsSkippedOrGivenUp(t *testing.T) {
	t.Parallel()
	app, receiver, hook := newOrdered(t)
	receiver.Answer(hooktest.Status(400))
	openIssues(app, 3)
	log := hook.Deliveries()
	skip := func(d apptest.WebhookDelivery) apptest.Response {
		return app.As("alice").Try("POST", hook.API()+"/deliveries/"+d.ID+"/skip", nil)
	}
	skip(log[2]).Want(204)
	skip(log[2]).Want(204)
	skip(log[3]).Want(422, "no longer waiting")
	wantNumbers(app, receiver, 1, 2)

	app.Jump(72 * time.Hour)
	receiver.Answer(hooktest.InTurn(hooktest.Status(400), hooktest.Status(200)))
	app.Advance(time.Minute)
	wantNumbers(app, receiver, 1, 2, 3)
	want := []string{"Delivered", "Your endpoint refused it: 400 Bad Request. Gave up after 2 attempts", "Your endpoint refused it: 400 Bad Request. Skipped by hand", "Delivered"}
	if got := model.Map(hook.Deliveries(), func(d apptest.WebhookDelivery) string { return d.Summary }); !slices.Equal(got, want) {
		t.Errorf("the log says %q", got)
	}
	app.As("alice").Post(hook.API()+"/recover", apptest.JSON{"since": "100h"}).Want(200, `"recovered":1`)
	wantNumbers(app, receiver, 1, 2, 3, 2)
}

func TestADeliveryThatIsSkippedInFlightIsNotRetried(t *testing.T) {
	t.Parallel()
	app, receiver, hook := newOrdered(t)
	release := make(chan struct{})
	receiver.Answer(hooktest.InTurn(func(w http.ResponseWriter, r *http.Request) {
		hooktest.Hang(release)(w, r)
		w.WriteHeader(http.StatusBadGateway)
	}, hooktest.Status(200)))
	openIssues(app, 2)
	app.As("alice").Post(hook.API()+"/deliveries/"+receiver.Wait(model.IssueOpened, 1)[0].ID+"/skip", nil)
	close(release)
	app.Advance(time.Hour)
	app.WantWebhooks(receiver, model.IssueOpened, 2)
	wantNumbers(app, receiver, 1, 2)
}

func TestAPingHoldsNothingOnAnOrderedWebhookAndPassesWhatIsHeld(t *testing.T) {
	t.Parallel()
	app, receiver, hook := newOrdered(t)
	receiver.Answer(hooktest.InTurn(hooktest.Status(400), hooktest.Status(200), hooktest.Status(500), hooktest.Status(200)))
	app.As("alice").Post(hook.API()+"/ping", nil)
	hook.WantLatest("failed", "Your endpoint refused it: 400 Bad Request. Gave up after one attempt")
	openIssues(app, 3)
	wantNumbers(app, receiver, 1, 2)
	app.As("alice").Post(hook.API()+"/ping", nil)
	hook.WantLatest("delivered", "Delivered")
	wantNumbers(app, receiver, 1, 2)

	app.As("alice").Patch(hook.API(), apptest.JSON{"ordered": false})
	wantNumbers(app, receiver, 1, 2, 3)
}

func TestOrderHoldsWhateverTheReceiverAnswers(t *testing.T) {
	t.Parallel()
	for seed, format := range []model.Format{model.FormatJSON, model.FormatForm, model.FormatSlack} {
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			app, receiver, hook := newOrdered(t)
			app.As("alice").Patch(hook.API(), apptest.JSON{"content_type": format})
			var mu sync.Mutex
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			answers := []http.HandlerFunc{hooktest.Status(200), hooktest.Status(200), hooktest.Status(400), hooktest.Status(500), hooktest.Status(429, "Retry-After", "90")}
			receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				answers[random.IntN(len(answers))](w, r)
			})
			for i := range 30 {
				app.As("alice").OpenIssue(fmt.Sprint("Issue ", i))
				app.Advance(time.Duration(i%4) * 5 * time.Second)
			}
			for range 150 {
				app.Advance(time.Minute)
			}
			wantAllDelivered(t, hook, receiver, 31)
			queued := model.Map(hook.Deliveries(), func(d apptest.WebhookDelivery) string { return d.ID })
			slices.Reverse(queued)
			if got := slices.Compact(model.Map(receiver.Requests(), func(r hooktest.Request) string { return r.ID })); !slices.Equal(got, queued) || receiver.MostInFlight() != 1 {
				t.Errorf("%d at once, in the order\n%v\nwant\n%v", receiver.MostInFlight(), got, queued)
			}
		})
	}
}

func TestAWebhookThatBecomesOrderedHoldsNothingBehindAnHoursWait(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.Status(503))
	openIssues(app, 1)
	for range 8 {
		app.Settle()
		app.Jump(time.Hour)
		app.Advance(time.Second)
	}
	receiver.Answer(hooktest.Status(200))
	app.As("alice").Patch(hook.API(), apptest.JSON{"ordered": true})
	openIssues(app, 1)
	app.Advance(time.Minute)
	wantNumbers(app, receiver, 1, 2)
}
