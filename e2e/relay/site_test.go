//go:build e2e

package relay

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

// What can have a relay, by its path in the API.
const (
	wholeConnection = "/api/admin/connections/corp"
	acmeOrg         = "/api/orgs/acme@corp"
	acmeRepo        = "/api/repos/acme@corp/api"
)

// site is a Belfry with the connection corp. That has no token, so Belfry never calls the forge.
type site struct {
	*binary.Belfry
	t *testing.T
}

func startSite(t *testing.T, kind model.ForgeKind, forgeURL, receiverHost string) site {
	t.Helper()
	s := site{binary.Start(t, binary.Env{"WEBHOOK_ALLOWED_HOSTS": receiverHost, "BELFRY_RETRY_BASE": "10ms"}), t}
	s.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": kind, "url": forgeURL, "secret": forgetest.Secret})
	return s
}

// startWithReceiver is for the tests that send the forge's webhooks themselves.
func startWithReceiver(t *testing.T, kind model.ForgeKind) (site, *hooktest.Receiver) {
	t.Helper()
	receiver := hooktest.New(t)
	return startSite(t, kind, "https://git.example.com", receiver.Host), receiver
}

func (s site) inboundURL() string { return s.URL + "/hooks/corp" }

// trySend posts a webhook as the forge would. The status is 0 if there was no answer.
func (s site) trySend(webhook forgetest.Sample) (status int, answer string) {
	request, err := http.NewRequest(http.MethodPost, s.inboundURL(), bytes.NewReader(webhook.Body))
	if err != nil {
		return 0, err.Error()
	}
	request.Header = webhook.Header
	response, err := (&http.Client{Timeout: rig.Patience}).Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // A forge goes by the status alone.
	return response.StatusCode, string(body)
}

func (s site) send(webhooks ...forgetest.Sample) {
	s.t.Helper()
	for _, webhook := range webhooks {
		if status, answer := s.trySend(webhook); status != http.StatusOK {
			s.t.Fatalf("%s was answered with %d %s", webhook.Name, status, answer)
		}
	}
}

// hook is one of Belfry's webhooks.
type hook struct {
	ID     int64
	Secret string
	Awaits string // the repository or organization that Belfry has yet to hear of
	api    rig.Client
}

// addHook returns once the new webhook's ping has been tried.
func (s site) addHook(owner string, settings rig.JSON) hook {
	s.t.Helper()
	h := hook{api: s.API}
	s.API.Post(owner+"/hooks", settings).Into(&h)
	h.awaitLog("the ping to be tried", func(log []apptest.WebhookDelivery) bool { return len(log) > 0 && log[0].Attempts > 0 })
	return h
}

func (s site) addRelay(owner, url string, events ...string) hook {
	s.t.Helper()
	return s.addHook(owner, rig.JSON{"url": url, "content_type": "forge", "events": events})
}

// log is every delivery, newest first.
func (h hook) log() (log []apptest.WebhookDelivery) {
	h.api.T.Helper()
	for cursor := new(""); cursor != nil; {
		var page struct {
			Items []apptest.WebhookDelivery
			Next  *string
		}
		h.api.Get(fmt.Sprintf("/api/hooks/%d/deliveries?limit=200&cursor=%s", h.ID, *cursor)).Into(&page)
		log, cursor = append(log, page.Items...), page.Next
	}
	return log
}

func (h hook) awaitLog(what string, holds func([]apptest.WebhookDelivery) bool) (log []apptest.WebhookDelivery) {
	h.api.T.Helper()
	if !rig.Poll(func() bool { log = h.log(); return holds(log) }) {
		h.api.T.Fatalf("gave up waiting for %s; the log has %d, and begins with %+v", what, len(log), log[:min(len(log), 5)])
	}
	return log
}

// awaitDelivered waits until the log has at least n deliveries and all have succeeded.
// Belfry queues a webhook before it answers the forge, so no more can then come of those that it has answered.
func (h hook) awaitDelivered(n int) {
	h.api.T.Helper()
	h.awaitLog(fmt.Sprint(n, " deliveries to succeed"), func(log []apptest.WebhookDelivery) bool {
		return len(log) >= n && !slices.ContainsFunc(log, func(d apptest.WebhookDelivery) bool { return d.Status != "delivered" })
	})
}

// arrivals is what has come to one of the receiver's paths. The first is the webhook's ping.
func arrivals(receiver *hooktest.Receiver, path string) []hooktest.Request {
	return slices.DeleteFunc(receiver.Requests(), func(got hooktest.Request) bool { return got.Path != path })
}
