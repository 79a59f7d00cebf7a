package webhook_test

import (
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/input"
)

func TestAnImitatedFormatIsSentToItsURLAsTyped(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	var asked atomic.Value
	receiver.Answer(func(_ http.ResponseWriter, r *http.Request) { asked.Store(r.RequestURI) })
	for _, c := range []struct{ format, typed, want string }{
		{"slack", "/catch/abc/", "/catch/abc/"},
		{"mattermost", "/catch/abc/", "/catch/abc/"},
		{"slack", "/team room/abc", "/team%20room/abc"},
		{"discord", "/catch/abc/", "/catch/abc/?wait=true"},
		{"discord", "/abc?z=a;b&key&wait=false&a=%2f", "/abc?z=a;b&key&a=%2f&wait=true"},
	} {
		hook := app.As("alice").AddWebhook(receiver.URL+c.typed, apptest.JSON{"content_type": c.format})
		app.Settle()
		if got := hook.Deliveries()[0]; asked.Load() != c.want || got.Status != "delivered" {
			t.Errorf("%s to %s went to %s: %s", c.format, c.typed, asked.Load(), got.Summary)
		}
	}
}

func TestATokenOrRoomThatTheFormatDoesNotTakeIsIgnored(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	for _, format := range []string{"json", "form", "slack"} {
		body := apptest.JSON{"url": receiver.URL + "/ci", "content_type": format, "token": "as-for-gitlab", "room": "general"}
		created := app.As("alice").Try("POST", "/api/repos/acme/api/hooks", body).Want(201, `"has_token":false`, `"room":""`)
		changed := app.As("alice").Patch(apptest.Webhook{ID: created.ID()}.API(), apptest.JSON{"token": "another", "room": "other"})
		for _, answer := range []apptest.Response{created, changed} {
			if got := answer.Header.Get("Belfry-Ignored-Fields"); got != "room,token" {
				t.Errorf("%s ignored %q", format, got)
			}
		}
	}
}

func TestABotsTokenDoesNotGoToTheReceiverOfTheFormatBefore(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	// It is off and its chat is given by id, so nothing is sent.
	hook := app.As("alice").AddWebhook(receiver.URL+"/ci", apptest.JSON{"active": false})
	app.SignIn("alice").TryForm(hook.Page()+"/settings", "content_type", "telegram", "url", receiver.URL+"/ci", "token", "12:secret", "room", "42").Want(303)
	app.As("alice").Get(hook.API()).Want(200, `"url":"https://api.telegram.org"`)
}

func TestAPasswordInANewNtfyURLReplacesTheStoredOne(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	hook := app.As("alice").AddWebhook("http://bob:old@"+receiver.Host+"/topic", apptest.JSON{"content_type": "ntfy"})
	app.Settle()
	app.As("alice").Patch(hook.API(), apptest.JSON{"url": "http://bob:new@" + receiver.Host + "/topic"})
	app.Settle()
	got := receiver.Requests()
	if _, password, _ := (&http.Request{Header: got[len(got)-1].Header}).BasicAuth(); password != "new" {
		t.Errorf("the password is %q", password)
	}
}

func TestTheStylesheetHasARuleForEveryFormat(t *testing.T) {
	t.Parallel()
	css, err := os.ReadFile("../../../static/css/webhook.css")
	if err != nil {
		t.Fatal(err)
	}
	for i, format := range input.WebhookFormats() {
		place := strconv.Itoa(i + 1)
		if rule := `:nth-child(` + place + `):checked) [data-formats]:not([data-formats~="` + place + `"])`; !strings.Contains(string(css), rule) {
			t.Errorf("the form would show every service's fields for %s: add %s to webhook.css", format, rule)
		}
	}
}
