package apptest

import (
	"belfry/app/apptest/pushtest"
	"belfry/app/send"
)

// PushService configures push, with new keys, and lets it through to the service.
func PushService(service *pushtest.Service) Option {
	return func(a *App) {
		keys, err := send.NewVAPID()
		a.Must(err)
		a.SetEnv("VAPID_PUBLIC_KEY", keys.PublicKey)
		a.SetEnv("VAPID_PRIVATE_KEY", keys.PrivateKey)
		a.SetEnv("VAPID_SUBJECT", "mailto:root@example.com")
		a.SetEnv("PUSH_ALLOWED_HOSTS", service.Host)
	}
}

// AddBrowser turns push on in a browser, and returns the subscription's id.
func (c Client) AddBrowser(browser *pushtest.Browser) int64 {
	c.App.T.Helper()
	return c.Post("/api/user/push-subscriptions", browser).ID()
}

// WantPushes does the work that is due, and checks that exactly n pushes have been sent for a browser.
func (a *App) WantPushes(browser *pushtest.Browser, n int) []pushtest.Push {
	a.T.Helper()
	a.Settle()
	pushes := browser.Pushes()
	if len(pushes) != n {
		a.T.Fatalf("want %d pushes, got %d", n, len(pushes))
	}
	return pushes
}
