package webhook_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestANewWebhookIsPingedAndThenGetsSignedEvents(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	app.Must(app.WantWebhooks(receiver, model.Ping, 1)[0].Verify(hook.Secret))

	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	got := app.WantWebhooks(receiver, model.ReviewRequested, 1)[0]
	app.Must(got.Verify(hook.Secret))
	if e := got.Envelope(t); e.Message != "alice asked bob to review #1: Add rate limits" || e.DeliveredAt != "2026-03-03T10:00:00Z" ||
		e.Subject.URL != "/acme/api/pull/1" || string(e.Details) != `{"reviewers":["bob"],"teams":[]}` {
		t.Errorf("got %s", got.Body)
	}
	if logged := hook.WantLatest("delivered", "Delivered"); logged.ID != got.ID || logged.ID != got.Header.Get("webhook-id") {
		t.Errorf("the log says %s, the headers %v", logged.ID, got.Header)
	}
}

func TestWebhookSignaturesFitTheBytesInEveryFormat(t *testing.T) {
	t.Parallel()
	const title, secret = "🔥 a&b + 100% <!channel>", " typed as is "
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	for _, format := range []model.Format{model.FormatJSON, model.FormatForm, model.FormatSlack, model.FormatDiscord} {
		app.As("alice").AddWebhook(receiver.URL+"/"+string(format), apptest.JSON{"content_type": format, "secret": secret})
	}
	app.As("alice").OpenIssue(title)
	for _, got := range app.WantWebhooks(receiver, model.IssueOpened, 4) {
		app.Must(got.Verify(secret))
		var fits bool
		switch got.Path {
		case "/json":
			fits = got.Body[0] == '{' && got.Envelope(t).Subject.Title == title
		case "/form":
			fits = bytes.HasPrefix(got.Body, []byte("payload=")) && got.Envelope(t).Subject.Title == title
		case "/slack":
			fits = bytes.Contains(got.Body, []byte(`"blocks"`)) && bytes.Contains(got.Body, []byte(app.URL+"/acme/api/issues/1|acme/api"))
		case "/discord":
			fits = bytes.Contains(got.Body, []byte(`"allowed_mentions":{"parse":[]}`))
		}
		if !fits {
			t.Errorf("%s got %s", got.Path, got.Body)
		}
	}
	if n := app.Rows("webhook_payloads WHERE message LIKE '%opened%'"); n != 1 {
		t.Errorf("one event is stored %d times", n)
	}
}

func TestAWebhookGetsOnlyItsOwnersChosenEvents(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	alice := app.As("alice")
	alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": "web"})
	alice.Post("/api/orgs", apptest.JSON{"login": "other"})
	alice.Post("/api/orgs/other/repos", apptest.JSON{"name": "api"})
	alice.Post("/api/orgs/acme/hooks", apptest.JSON{"url": receiver.URL + "/org", "events": []string{"*"}})
	if ping := app.WantWebhooks(receiver, model.Ping, 1)[0].Envelope(t); ping.Repository != nil || ping.Sender.Login != "alice" {
		t.Errorf("an organization's ping is %+v", ping)
	}
	alice.AddWebhook(receiver.URL+"/closed", apptest.JSON{"events": []string{" Issue:Closed", "issue:closed", "ping"}})
	none := alice.AddWebhook(receiver.URL+"/none", apptest.JSON{"events": []string{}})
	alice.Get(none.API()).Want(200, `"events":[]`)
	alice.AddWebhook(receiver.URL+"/off", apptest.JSON{"active": false})

	alice.OpenIssue("Here").Edit(apptest.JSON{"body": "An edit that mentions @bob sends no webhook."}).Close().Close()
	alice.In("acme/web").OpenIssue("Next door").Close()
	alice.In("other/api").OpenIssue("Elsewhere").Close()
	app.Settle()

	var got []string
	for _, request := range receiver.Requests() {
		got = append(got, request.Path+" "+string(request.Event))
	}
	slices.Sort(got)
	want := []string{
		"/closed issue:closed", "/closed ping", "/none ping", "/org issue:closed", "/org issue:closed", "/org issue:opened", "/org issue:opened", "/org ping",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAHostTakenOffTheListIsBlockedByPolicy(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	app.SetEnv("WEBHOOK_ALLOWED_HOSTS", "")
	app.Restart()
	app.As("alice").OpenIssue("Crash")
	hook.WantLatest("pending", "Blocked by policy: 127.0.0.1 resolves to an address that is not public. "+
		"To allow it, Belfry's operator can add "+receiver.Host+" to WEBHOOK_ALLOWED_HOSTS")
	app.WantWebhooks(receiver, model.IssueOpened, 0)
}

func TestAfterARotationBothSecretsSignForADay(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	var rotated struct{ Secret string }
	app.As("alice").Post(hook.API()+"/rotate", nil).Into(&rotated)
	app.As("alice").Patch(hook.API(), apptest.JSON{"secret": rotated.Secret}).WantNot(rotated.Secret)

	app.Advance(24*time.Hour - time.Minute)
	issue := app.As("alice").OpenIssue("Crash")
	during := app.WantWebhooks(receiver, model.IssueOpened, 1)[0]
	app.Must(during.Verify(rotated.Secret))
	app.Must(during.VerifyStandard(hook.Secret))

	app.Advance(time.Minute)
	issue.Close()
	after := app.WantWebhooks(receiver, model.IssueClosed, 1)[0]
	app.Must(after.Verify(rotated.Secret))
	if after.VerifyStandard(hook.Secret) == nil {
		t.Error("the old secret still signs")
	}
}

func TestEachReplacedSecretSignsForItsOwnDay(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	var second, third struct{ Secret string }
	app.As("alice").Post(hook.API()+"/rotate", nil).Into(&second)
	app.Advance(12 * time.Hour)
	app.As("alice").Post(hook.API()+"/rotate", nil).Into(&third)

	issue := app.As("alice").OpenIssue("Crash")
	during := app.WantWebhooks(receiver, model.IssueOpened, 1)[0]
	app.Must(during.Verify(third.Secret))
	app.Must(during.VerifyStandard(second.Secret))
	app.Must(during.VerifyStandard(hook.Secret))

	app.Advance(12 * time.Hour)
	issue.Close()
	after := app.WantWebhooks(receiver, model.IssueClosed, 1)[0]
	app.Must(after.VerifyStandard(second.Secret))
	if after.VerifyStandard(hook.Secret) == nil {
		t.Error("the first secret still signs after its day")
	}
}

func TestRotationsInADayHaveALimit(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	for range 50 {
		app.As("alice").Post(hook.API()+"/rotate", nil)
	}
	app.As("alice").Try("POST", hook.API()+"/rotate", nil).Want(422, "50 times in 24 hours")
	app.SignIn("alice").Try("POST", hook.Page()+"/rotate", nil).Want(422, "50 times in 24 hours")
	app.As("alice").OpenIssue("Crash")
	app.Must(app.WantWebhooks(receiver, model.IssueOpened, 1)[0].VerifyStandard(hook.Secret))
	app.Advance(24 * time.Hour)
	app.As("alice").Post(hook.API()+"/rotate", nil)
}
