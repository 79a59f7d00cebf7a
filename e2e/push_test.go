//go:build e2e

package e2e

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/chromedp"

	"belfry/app/apptest/pushtest"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
	"belfry/static"
)

func changePushKeys(belfry *binary.Belfry) {
	for line := range strings.FieldsSeq(belfry.Run("push-keys")) {
		name, value, _ := strings.Cut(line, "=")
		belfry.Env[name] = value
	}
	belfry.Restart()
}

// Chromium subscribes only at Google's push service. This gives the page a
// subscription at the local one instead, and counts its requests for permission.
const subscribeLocally = `{
	const subscription = %s
	const ask = Notification.requestPermission
	Notification.requestPermission = () => (localStorage.asked = +(localStorage.asked ?? 0) + 1, ask.call(Notification))
	PushManager.prototype.getSubscription = async () => localStorage.serverKey && {
		endpoint: subscription.endpoint,
		options: {applicationServerKey: new Uint8Array(localStorage.serverKey.split(",")).buffer},
		toJSON: () => subscription,
		unsubscribe: async () => localStorage.removeItem("serverKey"),
	}
	PushManager.prototype.subscribe = function (options) {
		localStorage.serverKey = options.applicationServerKey.join()
		return this.getSubscription()
	}
}`

func TestPushFromTheButtonToTheScreen(t *testing.T) {
	service := pushtest.New(t)
	subscription := service.Browser()
	belfry, alice := startWithPull(t, binary.Env{"PUSH_ALLOWED_HOSTS": service.Host})
	changePushKeys(belfry)
	bob := browser.Start(t).Session(t, belfry.URL, browser.Options{SharedProfile: true})
	asJSON, err := json.Marshal(subscription)
	rig.Must(t, err)
	_, err = chromedp.Call(bob.Ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: fmt.Sprintf(subscribeLocally, asJSON)})
	rig.Must(t, err)
	permit := func(setting cdpbrowser.PermissionSetting) {
		_, err := chromedp.CallBrowser(bob.Ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission: &cdpbrowser.PermissionDescriptor{Name: "notifications"}, Setting: setting, Origin: belfry.URL,
		})
		rig.Must(t, err)
	}
	var registration atomic.Pointer[serviceworker.RegistrationID]
	rig.Must(t, chromedp.Listen(bob.Ctx, func(event any) {
		if e, ok := event.(*serviceworker.EventWorkerRegistrationUpdated); ok && len(e.Registrations) > 0 {
			registration.Store(&e.Registrations[0].RegistrationID)
		}
	}))
	_, err = chromedp.Call(bob.Ctx, serviceworker.Enable, cdp.Empty{})
	rig.Must(t, err)

	// Nothing asks for permission but the button.
	bob.SignIn("bob", binary.Password)
	permit(cdpbrowser.PermissionSettingDenied)
	bob.Go("/settings/notifications")
	bob.WaitText("Permission was refused")
	permit(cdpbrowser.PermissionSettingPrompt)
	bob.Go("/settings/notifications")
	bob.WaitText("Push is off in this browser")
	if browser.Eval[bool](bob, `"asked" in localStorage`) {
		t.Fatal("a page asked for permission as it loaded")
	}
	permit(cdpbrowser.PermissionSettingGranted)
	bob.Click(browser.Button("Turn on push"))
	bob.WaitText("Push is on in this browser")
	bob.WaitText("This browser")
	bob.WaitUntil(`localStorage.asked == 1`)
	bob.Audit()

	// What the service gets is opened by http_ece and handed to the real worker.
	rig.Eventually(t, "the worker's registration", func() bool { return registration.Load() != nil })
	deliver := func(n int, shown string) {
		t.Helper()
		rig.Eventually(t, "a push", func() bool { return len(subscription.Pushes()) == n })
		push := subscription.Pushes()[n-1]
		push.Verify(belfry.Env["VAPID_PUBLIC_KEY"])
		text := rig.Node(t, push.Body, "testdata/push_decrypt.js", hex.EncodeToString(subscription.Key.Bytes()), hex.EncodeToString(subscription.Secret))
		// Chromium's list can miss a notification, probably when it is read while that is being shown.
		// So the push is handed over again until it is listed. Its tag makes each copy replace the last.
		rig.Eventually(t, "the notifications "+shown, func() bool {
			_, err := chromedp.Call(bob.Ctx, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{Origin: belfry.URL, RegistrationID: *registration.Load(), Data: text})
			rig.Must(t, err)
			return shown == browser.Eval[string](bob, `new Promise(done => setTimeout(done, 500)).then(() => navigator.serviceWorker.ready)
				.then(r => r.getNotifications()).then(all => all.map(n => n.body + (n.renotify ? " again" : "")).sort().join("; "))`)
		})
	}
	alice.Post("/api/repos/acme/api/pulls/1/requested_reviewers", rig.JSON{"reviewers": []string{"bob"}})
	deliver(1, "alice asked you to review #1")
	alice.Post("/api/repos/acme/api/issues/1/assignees", rig.JSON{"assignees": []string{"bob"}})
	deliver(2, "alice assigned you #1")
	bob.Click(browser.Button("Test"))
	deliver(3, "Push works in this browser.; alice assigned you #1")
	bob.WaitText("Push is on in this browser")

	changePushKeys(belfry)
	bob.Go("/settings/notifications")
	bob.WaitText("Belfry's key has changed")
	bob.Click(browser.Button("Turn on push"))
	bob.WaitText("Push is on in this browser")

	subscription.Answer(http.StatusGone)
	bob.Click(browser.Button("Test"))
	bob.WaitText("is gone, so it was removed")
	bob.WaitText("Push is off in this browser")
}

func TestAClickOnAPushReusesATabOrOpensOne(t *testing.T) {
	const thread, opaque = "/acme/api/pull/1", "/notifications/open/41"
	for name, c := range map[string]struct {
		url, page string
		tabs      []string
		want      string
	}{
		"no tab":                 {thread, "", []string{}, "close, open " + thread},
		"a tab on the thread":    {thread, "", []string{"/notifications", thread + "?cursor=9#event-3"}, "close, focus " + thread + "?cursor=9#event-3"},
		"a tab on a like number": {thread, "", []string{thread + "2"}, "close, open " + thread},
		"opaque, with a tab":     {opaque, thread, []string{"/reviews", thread}, "close, focus " + thread},
		"opaque, with none":      {opaque, thread, []string{"/reviews"}, "close, open " + opaque},
		"opaque, offline":        {opaque, "", []string{thread}, "close, open " + opaque},
	} {
		click, err := json.Marshal(rig.JSON{"url": c.url, "page": c.page, "tabs": c.tabs})
		rig.Must(t, err)
		if got := rig.Node(t, static.PushWorker, "testdata/push_click.js", string(click)); got != c.want {
			t.Errorf("%s: the worker did %q, want %q", name, got, c.want)
		}
	}
}
