package webhook_test

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestEightKiBOfAReplyAreKeptAndTheRestIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, strings.Repeat("x", 64<<10))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	app := apptest.New(t, apptest.Receivers(receiver), apptest.Env("BELFRY_WEBHOOK_TIMEOUT", "1h"))
	hook := app.As("alice").AddWebhook(receiver.URL)
	var ping struct {
		Status  string
		History []struct{ Reply string }
	}
	app.As("alice").Get(hook.API() + "/deliveries/" + hook.Deliveries()[0].ID).Into(&ping)
	if ping.Status != "delivered" || len(ping.History[0].Reply) != 8<<10 {
		t.Errorf("the ping is %s, with %d bytes of the reply", ping.Status, len(ping.History[0].Reply))
	}
}

func TestRedeliverySendsTheSameBytesUnderANewIDAndTheCurrentSecret(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	alice := app.As("alice")
	issue := alice.OpenIssue("Crash")
	first := hook.WantLatest("delivered", "Delivered")
	issue.Edit(apptest.JSON{"title": "Renamed"})
	app.Advance(time.Hour)
	alice.Patch(hook.API(), apptest.JSON{"secret": "another secret"})

	var again apptest.WebhookDelivery
	alice.Post(hook.API()+"/deliveries/"+first.ID+"/redeliver", nil).Want(201).Into(&again)
	got := app.WantWebhooks(receiver, model.IssueOpened, 2)
	app.Must(got[1].Verify("another secret"))
	if !bytes.Equal(got[0].Body, got[1].Body) || got[1].ID != again.ID || again.ID == first.ID {
		t.Errorf("%s %s was redelivered as %s %s", got[0].ID, got[0].Body, got[1].ID, got[1].Body)
	}
	alice.Try("POST", hook.API()+"/deliveries/dlv_WRONG_1/redeliver", nil).Want(404)
}

func TestTheWebhookLogIsFilteredAndPaged(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	issue := app.As("alice").OpenIssue("Crash")
	for i := range 6 {
		app.Settle()
		receiver.Answer(hooktest.Status(200 + i%2*300))
		issue.Comment("More")
	}
	all := hook.Deliveries()
	read := func(query string) (ids []string) {
		for cursor := new(""); cursor != nil; {
			var page struct {
				Items []apptest.WebhookDelivery
				Next  *string
			}
			app.As("alice").Get(hook.API() + "/deliveries?limit=2&cursor=" + *cursor + query).Into(&page)
			for _, item := range page.Items {
				ids = append(ids, item.ID)
			}
			cursor = page.Next
		}
		return ids
	}
	for query, rows := range map[string][]int{
		"": {0, 1, 2, 3, 4, 5, 6, 7}, "&status=Pending": {0, 2, 4}, "&event=ping": {7}, "&status=delivered&event=comment:created": {1, 3, 5}, "&status=failed": {},
	} {
		if got := read(query); !slices.EqualFunc(got, rows, func(id string, row int) bool { return id == all[row].ID }) {
			t.Errorf("%q gives %v, want the rows %v of %v", query, got, rows, all)
		}
	}
	app.As("alice").Try("GET", hook.API()+"/deliveries?status=lost", nil).Want(422, "status: must be one of")
}
