package hub_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/pushtest"
)

func TestAnOwnerHasAHundredWebhooksAndAPersonTwentyBrowsers(t *testing.T) {
	t.Parallel()
	receiver, service := hooktest.New(t), pushtest.New(t)
	alice := apptest.New(t, apptest.Receivers(receiver), apptest.PushService(service)).As("alice")
	webhook := func() any { return apptest.JSON{"url": receiver.URL, "active": false} }
	for _, c := range []struct {
		path  string
		body  func() any
		limit int
		says  string
	}{
		{"/api/repos/acme/api/hooks", webhook, 100, "limit of 100 webhooks"},
		{"/api/orgs/acme/hooks", webhook, 100, "limit of 100 webhooks"},
		{"/api/user/push-subscriptions", func() any { return service.Browser() }, 20, "20 browsers, which is the limit"},
	} {
		for range c.limit {
			alice.Post(c.path, c.body())
		}
		alice.Try(http.MethodPost, c.path, c.body()).Want(http.StatusUnprocessableEntity, c.says)
	}
}
