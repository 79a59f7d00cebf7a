package apptest

import (
	"fmt"
	"maps"
	"net/netip"
	"strings"
	"testing"

	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

// No test asks a name server: inward.test is loopback, and no other name exists.
var resolver = hooktest.Resolver(func(name string) netip.Addr {
	if name == "inward.test" {
		return netip.MustParseAddr("127.0.0.1")
	}
	return netip.Addr{}
})

// Receivers lets webhooks through to the receivers.
func Receivers(receivers ...*hooktest.Receiver) Option {
	hosts := make([]string, len(receivers))
	for i, receiver := range receivers {
		hosts[i] = receiver.Host
	}
	return Env("WEBHOOK_ALLOWED_HOSTS", strings.Join(hosts, ", "))
}

// Webhook is a webhook, in the hands of whoever made it.
type Webhook struct {
	ID     int64
	Secret string
	by     Client
}

// AddWebhook gives the repository a webhook, for all events unless the settings say otherwise.
func (c Client) AddWebhook(url string, settings ...JSON) Webhook {
	c.App.T.Helper()
	return c.addWebhook(c.RepoAPI(), JSON{"url": url}, settings)
}

// AddRelay gives a relay to the repository, organization or connection that has this path in the API.
func (c Client) AddRelay(ownerAPI, url string, settings ...JSON) Webhook {
	c.App.T.Helper()
	return c.addWebhook(ownerAPI, JSON{"url": url, "content_type": model.FormatForge}, settings)
}

func (c Client) addWebhook(ownerAPI string, body JSON, settings []JSON) Webhook {
	c.App.T.Helper()
	for _, more := range settings {
		maps.Copy(body, more)
	}
	hook := Webhook{by: c}
	c.Post(ownerAPI+"/hooks", body).Want(201).Into(&hook)
	return hook
}

// API is the webhook's path in the API.
func (w Webhook) API() string { return fmt.Sprint("/api/hooks/", w.ID) }

// Page is the path of the webhook's page.
func (w Webhook) Page() string { return fmt.Sprint("/webhooks/", w.ID) }

// WebhookDelivery is one row of a delivery log, as the API gives it.
type WebhookDelivery struct {
	ID            string
	Event         model.EventKind
	Status        string
	Attempts      int
	Summary       string
	NextAttemptAt model.Time `json:"next_attempt_at"`
}

// Deliveries is the newest 200 of the log, after all that is due has been done.
func (w Webhook) Deliveries() []WebhookDelivery {
	w.by.App.T.Helper()
	w.by.App.Settle()
	var list struct{ Items []WebhookDelivery }
	w.by.Get(w.API() + "/deliveries?limit=200").Into(&list)
	return list.Items
}

// WantLatest checks the status and the summary of the newest delivery.
func (w Webhook) WantLatest(status, summary string) WebhookDelivery {
	w.by.App.T.Helper()
	latest := w.Deliveries()[0]
	if latest.Status != status || latest.Summary != summary {
		w.by.App.T.Fatalf("the newest delivery: want %s, %q; got %+v", status, summary, latest)
	}
	return latest
}

// WantState checks the webhook's state, after all that is due has been done.
func (w Webhook) WantState(state string) {
	w.by.App.T.Helper()
	w.by.App.Settle()
	w.by.Get(w.API()).Want(200, `"state":"`+state+`"`)
}

// NewWithWebhook starts a Belfry whose acme/api has a webhook, with its ping delivered.
func NewWithWebhook(t testing.TB, options ...Option) (*App, *hooktest.Receiver, Webhook) {
	t.Helper()
	receiver := hooktest.New(t)
	app := New(t, append(options, Receivers(receiver))...)
	hook := app.As("alice").AddWebhook(receiver.URL + "/hook")
	hook.WantLatest("delivered", "Delivered")
	return app, receiver, hook
}

// WantWebhooks does the work that is due, and checks that a receiver has had exactly n requests for an event.
func (a *App) WantWebhooks(receiver *hooktest.Receiver, event model.EventKind, n int) []hooktest.Request {
	a.T.Helper()
	a.Settle()
	got := receiver.Of(event)
	if len(got) != n {
		a.T.Fatalf("the receiver has %d of %s, want %d", len(got), event, n)
	}
	return got
}
