package notify_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/pushtest"
	"belfry/app/model"
)

const pushAPI = "/api/user/push-subscriptions"

// newWithPush is a Belfry in which bob has turned push on in one browser.
func newWithPush(t *testing.T, options ...apptest.Option) (*apptest.App, *pushtest.Service, *pushtest.Browser) {
	t.Helper()
	service := pushtest.New(t)
	app, browser := apptest.New(t, append(options, apptest.PushService(service))...), service.Browser()
	app.As("bob").With("User-Agent", "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0").AddBrowser(browser)
	return app, service, browser
}

func TestPushOfAPrivateThreadIsDiscreet(t *testing.T) {
	t.Parallel()
	app, _, browser := newWithPush(t)
	pull := app.As("alice").OpenPull("Add rate limits").RequestReview("bob")

	push := app.WantPushes(browser, 1)[0]
	if want := `{"title":"Belfry","body":"alice asked you to review #1","url":"/notifications/open/1","tag":"thread-1"}`; push.Text() != want {
		t.Errorf("the payload is %s, want %s", push.Text(), want)
	}
	if subject := push.Verify(app.Config.VAPIDPublicKey); subject != "mailto:root@example.com" {
		t.Errorf("the token's subject is %q", subject)
	}
	if push.Header.Get("TTL") != "259200" || len(push.Body) != 2048 {
		t.Errorf("the push has TTL %s and %d bytes", push.Header.Get("TTL"), len(push.Body))
	}
	app.WantDelivery("bob", "push", "sent", "")

	bob := app.SignIn("bob")
	bob.With("Accept", "application/json").Get(push.Payload().URL).Want(http.StatusOK, `{"page":"`+pull.URL+`"}`)
	if to := bob.Get(push.Payload().URL).Location(); to != pull.URL {
		t.Errorf("the address leads to %q", to)
	}
	app.AddUser("dave")
	app.SignIn("dave").With("Accept", "application/json").Try("GET", push.Payload().URL, nil).Want(http.StatusNotFound).WantNot("acme")
}

func TestPushOfAPrivateThreadNamesNoTeamCheckReleaseOrComment(t *testing.T) {
	t.Parallel()
	app, _, browser := newWithPush(t)
	alice, bob := app.As("alice"), app.As("bob")
	alice.Put("/api/orgs/acme/teams/api/members/bob", nil)
	bob.Watch()
	bob.Prefer("release:published", "push", "immediate")
	for i, c := range []struct {
		act  func()
		body string
	}{
		{func() { alice.OpenPull("Secret").RequestTeamReview("api") }, "alice asked your team to review #1"},
		{func() { alice.OpenIssue("Secret").Comment("@bob the password is swordfish") }, "alice mentioned you in #2"},
		{func() { bob.OpenPull("Secret"); alice.SetStatus(apptest.HeadSHA, "acme/api build", "failure") }, "A check failed on #3"},
		{func() { alice.Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": "api-2", "name": "api-2"}) }, "alice published a release"},
	} {
		c.act()
		if got := app.WantPushes(browser, i+1)[i].Payload(); got.Body != c.body || got.Title != "Belfry" {
			t.Errorf("got %+v, want the body %q", got, c.body)
		}
	}
}

func TestPushOfAPublicThreadNamesItAndFitsWithAnyTitle(t *testing.T) {
	t.Parallel()
	app, _, browser := newWithPush(t)
	app.As("alice").Post("/api/orgs/acme/repos", apptest.JSON{"name": "site"})
	alice := app.As("alice").In("acme/site")
	alice.OpenPull("New front page").RequestReview("bob")
	want := model.PushPayload{Title: "acme/site", Body: "alice asked you to review #1: New front page", URL: "/acme/site/pull/1", Tag: "thread-1"}
	if got := app.WantPushes(browser, 1)[0].Payload(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	alice.OpenPull(strings.Repeat("<", model.MaxTitle)).RequestReview("bob")
	if got := app.WantPushes(browser, 2)[1].Payload().Body; !strings.HasSuffix(got, "<…") {
		t.Errorf("the long title became %q", got)
	}
}

func TestPushesAboutOneThreadShareTopicAndTag(t *testing.T) {
	t.Parallel()
	app, _, browser := newWithPush(t)
	pull := app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	app.WantPushes(browser, 1)
	pull.Assign("bob")
	app.WantPushes(browser, 2)
	app.As("alice").OpenIssue("Slow start").Assign("bob")
	pushes := app.WantPushes(browser, 3)

	topic := func(i int) string { return pushes[i].Header.Get("Topic") }
	if !regexp.MustCompile(`^[\w-]{1,32}$`).MatchString(topic(0)) || topic(0) != topic(1) || topic(0) == topic(2) {
		t.Errorf("the topics are %q, %q and %q", topic(0), topic(1), topic(2))
	}
	if tag := pushes[0].Payload().Tag; tag != pushes[1].Payload().Tag || tag == pushes[2].Payload().Tag {
		t.Error("the tags do not follow the threads")
	}
}

func TestNothingIsPushedInQuietHoursButATest(t *testing.T) {
	t.Parallel()
	app, _, browser := newWithPush(t, apptest.At("2026-03-03 03:00 Europe/Berlin"))
	app.As("bob").SetSchedule("mon-fri 09:00-18:00 Europe/Berlin")
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	app.As("alice").OpenIssue("Slow start").Assign("bob")
	app.AdvanceTo("08:59")
	app.WantPushes(browser, 0)
	app.WantDelivery("bob", "push", "held", "09:00")

	app.As("bob").Post(pushAPI+"/1/test", nil)
	app.WantPushes(browser, 1)
	app.AdvanceTo("09:00")
	got := app.WantPushes(browser, 2)[1].Payload()
	if got.Title != "News in 2 threads" || got.Body != "alice asked you to review #1\nalice assigned you #2" || got.URL != "/notifications" {
		t.Errorf("the roll-up is %+v", got)
	}
}

func TestOnlyAGoneSubscriptionIsDeletedAndOnlyPassingFaultsAreRetried(t *testing.T) {
	t.Parallel()
	for status, want := range map[int]struct {
		browsers, attempts int
		outcome, detail    string
	}{
		404:             {0, 1, "failed", "is gone"},
		410:             {0, 1, "failed", "is gone"},
		429:             {1, 2, "sent", ""},
		500:             {1, 2, "sent", ""},
		pushtest.HangUp: {1, 2, "sent", ""},
		400:             {1, 1, "failed", "refused the message (400)"},
		403:             {1, 1, "failed", "refused Belfry's key"},
		413:             {1, 1, "failed", "refused the message (413)"},
	} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			t.Parallel()
			app, _, browser := newWithPush(t)
			browser.Answer(status)
			app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
			app.WantPushes(browser, 1)
			browser.Answer(http.StatusCreated)
			app.Advance(time.Minute)

			app.WantPushes(browser, want.attempts)
			app.WantDelivery("bob", "push", want.outcome, want.detail)
			if got := app.Rows("push_subscriptions"); got != want.browsers {
				t.Errorf("%d subscriptions are left, want %d", got, want.browsers)
			}
		})
	}
}

func TestRetryOfAPushSparesTheBrowsersThatHaveIt(t *testing.T) {
	t.Parallel()
	app, service, laptop := newWithPush(t)
	phone := service.Browser()
	app.As("bob").AddBrowser(phone)
	phone.Answer(http.StatusServiceUnavailable)
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	app.WantDelivery("bob", "push", "pending", "It reached 1 of your browsers")

	app.Restart()
	phone.Answer(http.StatusCreated)
	app.Advance(time.Minute)
	app.WantPushes(phone, 2)
	app.WantPushes(laptop, 1)
	app.WantDelivery("bob", "push", "sent", "")

	app.Advance(app.Config.LogRetention + time.Hour)
	if n := app.Rows("push_receipts"); n != 0 {
		t.Errorf("%d receipts were never pruned", n)
	}
}

func TestBadPushSubscriptionIsRefused(t *testing.T) {
	t.Parallel()
	app, service, good := newWithPush(t)
	register := func(endpoint, p256dh, auth string) apptest.Response {
		return app.As("carol").Try("POST", pushAPI, apptest.JSON{"endpoint": endpoint, "keys": apptest.JSON{"p256dh": p256dh, "auth": auth}})
	}
	offTheCurve := base64.RawURLEncoding.EncodeToString(append([]byte{4}, make([]byte, 64)...))
	for _, key := range []string{"", "not a key!", good.Keys.P256dh[:40], offTheCurve} {
		register(good.Endpoint, key, good.Keys.Auth).Want(http.StatusUnprocessableEntity, "keys.p256dh")
	}
	for _, auth := range []string{"", "c2hvcnQ", good.Keys.Auth + "AAAA"} {
		register(good.Endpoint, good.Keys.P256dh, auth).Want(http.StatusUnprocessableEntity, "keys.auth")
	}
	unlisted := pushtest.New(t).Host
	_, port, _ := strings.Cut(unlisted, ":")
	for endpoint, why := range map[string]string{
		"":                                       "is required",
		"push.test/a":                            "must begin with",
		"http://push.test/a":                     "must begin with https://",
		"https://me:word@push.test/a":            "password",
		"https://" + unlisted + "/a":             "PUSH_ALLOWED_HOSTS",
		"https://localhost:" + port + "/a":       "not a public address",
		"https://inward.test:" + port + "/a":     "not public",
		service.URL + strings.Repeat("/a", 1024): "limit",
	} {
		register(endpoint, good.Keys.P256dh, good.Keys.Auth).Want(http.StatusUnprocessableEntity, "endpoint", why)
	}
	if n := app.Rows("push_subscriptions"); n != 1 {
		t.Errorf("there are %d subscriptions, want only bob's", n)
	}
	padded := base64.StdEncoding.EncodeToString
	register(" "+good.Endpoint+"\n", padded(good.Key.PublicKey().Bytes()), padded(good.Secret)).Want(http.StatusCreated)
}

func TestPushStopsWhenItsHostIsNoLongerAllowed(t *testing.T) {
	t.Parallel()
	app, _, browser := newWithPush(t)
	app.SetEnv("PUSH_ALLOWED_HOSTS", "")
	app.Restart()
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	app.WantPushes(browser, 0)
	app.WantDelivery("bob", "push", "failed", "may not call")
}

func TestBrowserMovesToWhoeverRegisteredItLast(t *testing.T) {
	t.Parallel()
	app, service, browser := newWithPush(t)
	id := app.As("carol").AddBrowser(browser)
	pull := app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	app.WantPushes(browser, 0)
	pull.RequestReview("carol")
	app.WantPushes(browser, 1)
	app.As("bob").Try("DELETE", fmt.Sprint(pushAPI, "/", id), nil).Want(http.StatusNotFound)
	app.As("bob").Try("POST", fmt.Sprint(pushAPI, "/", id, "/test"), nil).Want(http.StatusNotFound)

	for range model.MaxBrowsers - 1 {
		app.As("carol").AddBrowser(service.Browser())
	}
	app.As("carol").Try("POST", pushAPI, service.Browser()).Want(http.StatusUnprocessableEntity, "20 browsers")
	app.As("carol").AddBrowser(browser)
}

func TestSettingsListTestAndRemoveBrowsers(t *testing.T) {
	t.Parallel()
	app, service, browser := newWithPush(t)
	const page = "/settings/notifications"
	bob := app.SignIn("bob")
	test := func() apptest.Response { return bob.Try("POST", page+"/browsers/1/test", url.Values{}) }
	bob.Get(page).Want(http.StatusOK, "Firefox on Linux", app.Config.VAPIDPublicKey).WantNot(browser.Endpoint, browser.Keys.Auth, app.Config.VAPIDPrivateKey)
	bob.Get(pushAPI).Want(http.StatusOK, "Firefox on Linux").WantNot(browser.Endpoint)

	test().Want(http.StatusSeeOther)
	if body := app.WantPushes(browser, 1)[0].Payload().Body; body != "Push works in this browser." {
		t.Errorf("the test says %q", body)
	}
	browser.Answer(http.StatusForbidden)
	test().Want(http.StatusUnprocessableEntity, "refused Belfry's key, which has probably changed")
	browser.Answer(http.StatusGone)
	test().Want(http.StatusUnprocessableEntity, "is gone").WantNot("/browsers/1/")

	bob.Post(fmt.Sprint(page, "/browsers/", bob.AddBrowser(service.Browser()), "/delete"), url.Values{})
	bob.Get(pushAPI).Want(http.StatusOK, `"items":[]`)
}

func TestWithoutKeysPageAndLogSayPushIsNotConfigured(t *testing.T) {
	t.Parallel()
	app, _, browser := newWithPush(t)
	app.SetEnv("VAPID_PUBLIC_KEY", "")
	app.SetEnv("VAPID_PRIVATE_KEY", "")
	app.Restart()
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")

	app.WantMails("bob", 1)
	app.WantDelivery("bob", "push", "skipped", "not configured")
	app.SignIn("bob").Get("/settings/notifications").Want(http.StatusOK, "Push is not configured").WantNot("Turn on push")
	app.As("bob").Try("POST", pushAPI+"/1/test", nil).Want(http.StatusUnprocessableEntity, "not configured")
	app.WantPushes(browser, 0)
}
