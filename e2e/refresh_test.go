//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

func TestAPageThatCannotRefreshSaysHowOldItIs(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	belfry, alice := startWithPull(t, binary.Env{"WEBHOOK_ALLOWED_HOSTS": receiver.Listener.Addr().String()})
	hook := alice.Post("/api/repos/acme/api/hooks", rig.JSON{"url": receiver.URL, "events": []string{"*"}}).Created().ID
	gate := newGate(t, belfry.URL)
	page := browser.Start(t).Session(t, gate.URL, browser.Options{})
	page.SignIn("alice", binary.Password)
	page.Go(fmt.Sprint("/webhooks/", hook))

	// The log refreshes itself more often than a toast lasts.
	page.Click(browser.Button("Send a ping"))
	page.WaitFor("#flash")
	page.WaitGone("#flash")

	for _, cut := range []func(bool){gate.isDown.Store, page.SetOffline} {
		cut(true)
		page.WaitText("Belfry is not answering. This page was last updated on")
		page.WaitFor("#webhook-health")
		cut(false)
		page.WaitGone("#stale")
	}

	browser.Eval[bool](page, `fetch("/logout", {method: "POST"}).then(answer => answer.ok)`)
	page.WaitText("You are signed out")
	page.WaitFor("#webhook-health")
}

func TestTheInboxSaysWhenItCannotHearOfNews(t *testing.T) {
	bob, gate := openAsBob(t, "/notifications", browser.Options{})
	// Each turn of the wait asks for a poll, as coming back to the tab does.
	const poll = `document.dispatchEvent(new Event("visibilitychange"))`
	gate.isDown.Store(true)
	bob.WaitUntil(poll + ` && !stale.hidden`)
	bob.Audit()
	gate.isDown.Store(false)
	bob.WaitUntil(poll + ` && stale.hidden`)
}
