package webhook_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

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
