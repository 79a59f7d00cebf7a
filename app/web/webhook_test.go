package web_test

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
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
	for _, format := range model.AllFormats {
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

func TestBadWebhookSettingsAreRefusedByName(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	unlisted := hooktest.New(t)
	inward := strings.Replace(unlisted.Host, "127.0.0.1", "inward.test", 1)
	for want, body := range map[string]apptest.JSON{
		"url: is required":                    {"url": " "},
		"url: must begin with http://":        {"url": "ftp://" + receiver.Host},
		"the limit is 2048":                   {"url": receiver.URL + "/" + strings.Repeat("a", 2048)},
		unlisted.Host + " to WEBHOOK_ALLOWED": {"url": unlisted.URL},
		inward + " to WEBHOOK_ALLOWED_HOSTS":  {"url": "http://" + inward, "insecure_ssl": true},
		"events: ":                            {"url": receiver.URL, "events": []string{"push"}},
		"events: must be a list":              {"url": receiver.URL, "events": "*"},
		"content_type: must be one of":        {"url": receiver.URL, "content_type": "xml"},
		"secret: must be base64":              {"url": receiver.URL, "secret": "whsec_???"},
	} {
		app.As("alice").Try("POST", "/api/repos/acme/api/hooks", body).Want(422, want)
		app.As("alice").Try("PATCH", hook.API(), body).Want(422, want)
	}
	app.As("alice").Try("POST", "/api/orgs/acme/hooks", nil).Want(422, "url: is required")
	app.As("alice").Get(hook.API()).Want(200, receiver.URL+"/hook", `"events":["*"]`)
	if app.Settle(); app.Rows("webhooks") != 1 || unlisted.Connections() != 0 {
		t.Error("a refused webhook was stored or pinged")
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

func TestAnOwnerMayHaveAHundredWebhooks(t *testing.T) {
	t.Parallel()
	app, receiver, _ := apptest.NewWithWebhook(t)
	alice := app.As("alice")
	for range model.MaxWebhooks - 1 {
		alice.AddWebhook(receiver.URL, apptest.JSON{"active": false})
	}
	alice.Try("POST", "/api/repos/acme/api/hooks", apptest.JSON{"url": receiver.URL}).Want(422, "limit of 100 webhooks")
	alice.Post("/api/orgs/acme/hooks", apptest.JSON{"url": receiver.URL})
	alice.Get("/api/repos/acme/api/hooks").Want(200, `"id":100,`, `"next":"51"`)
	alice.Get("/api/repos/acme/api/hooks?cursor=51").Want(200, `"id":50,`, `"id":1,`, `"next":null`).WantNot(`"id":51,`)
}

func TestOnlyThoseWhoAdministerTheOwnerSeeItsWebhooks(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	alice, delivery := app.As("alice"), hook.API()+"/deliveries/"+hook.Deliveries()[0].ID
	orgHook := fmt.Sprint("/api/hooks/", alice.Post("/api/orgs/acme/hooks", apptest.JSON{"url": receiver.URL}).ID())
	app.AddUser("dave")
	for _, login := range []string{"bob", "dave"} {
		for _, route := range []string{
			"GET /api/repos/acme/api/hooks", "POST /api/repos/acme/api/hooks", "GET /api/orgs/acme/hooks", "POST /api/orgs/acme/hooks", "GET " + orgHook,
			"GET " + hook.API(), "PATCH " + hook.API(), "DELETE " + hook.API(), "GET " + hook.API() + "/deliveries",
			"POST " + hook.API() + "/ping", "POST " + hook.API() + "/try", "POST " + hook.API() + "/rotate", "POST " + hook.API() + "/recover",
			"GET " + delivery, "POST " + delivery + "/redeliver", "POST " + delivery + "/try",
		} {
			method, path, _ := strings.Cut(route, " ")
			app.As(login).Try(method, path, apptest.JSON{}).Want(404)
		}
	}
	alice.Put("/api/repos/acme/api/collaborators/bob", apptest.JSON{"permission": "admin"})
	app.As("bob").Get(delivery)
	app.As("bob").Try("GET", orgHook, nil).Want(404)
	app.Admin().Get(orgHook)
	alice.Try("GET", strings.Replace(delivery, hook.API(), orgHook, 1), nil).Want(404)
}

func TestAnUpdateKeepsWhatItDoesNotName(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	alice := app.As("alice")
	hook := alice.AddWebhook("http://ci:hunter2@" + receiver.Host + "/hook?token=abcdef")
	shown := "http://REDACTED@" + receiver.Host + "/hook?token=REDACTED"
	alice.Patch(hook.API(), apptest.JSON{"url": shown, "secret": "", "events": []string{"issue:opened"}}).Want(200, shown)
	alice.Try("PATCH", hook.API(), apptest.JSON{"url": strings.Replace(shown, "/hook", "/other", 1)}).Want(422, "give the whole URL again")

	alice.OpenIssue("Crash")
	got := app.WantWebhooks(receiver, model.IssueOpened, 1)[0]
	app.Must(got.Verify(hook.Secret))
	if _, password, _ := (&http.Request{Header: got.Header}).BasicAuth(); password != "hunter2" {
		t.Errorf("the password became %q", password)
	}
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

func TestOldAndDeletedWebhooksLeaveNoRowsBehind(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t, apptest.Env("BELFRY_LOG_RETENTION", "1h"))
	alice := app.As("alice")
	alice.Post(hook.API()+"/rotate", nil)
	receiver.Answer(hooktest.Status(500))
	alice.OpenIssue("Still waiting")
	app.Advance(2 * time.Hour)
	if log := hook.Deliveries(); len(log) != 1 || log[0].Status != "pending" {
		t.Fatalf("past the retention the log is %+v", log)
	}
	wantEmpty := func(tables ...string) {
		t.Helper()
		for _, table := range tables {
			if n := app.Rows(table); n != 0 {
				t.Errorf("%s has %d rows", table, n)
			}
		}
	}
	receiver.Answer(hooktest.Status(200))
	app.Advance(time.Hour)
	app.Advance(16 * 24 * time.Hour)
	wantEmpty("webhook_deliveries", "webhook_payloads", "webhook_attempts", "webhook_tallies", "webhooks WHERE sealed_old_secret IS NOT NULL")

	alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": "web"})
	alice.In("acme/web").AddWebhook(receiver.URL)
	alice.OpenIssue("Last")
	alice.Delete(hook.API()).Want(204)
	alice.Delete("/api/repos/acme/web")
	app.Settle()
	wantEmpty("webhooks", "webhook_deliveries", "webhook_payloads", "webhook_attempts", "webhook_tallies")
}
