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

const headerToken = "tok-3f9a1c77"

func withHeaders(headers apptest.JSON) apptest.JSON { return apptest.JSON{"headers": headers} }

func echoHeaders(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header) }

func TestExtraHeadersAreSentAndNeverShown(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	receiver.Answer(echoHeaders)
	app := apptest.New(t, apptest.Receivers(receiver))
	alice := app.As("alice")
	for i, format := range []model.Format{model.FormatJSON, model.FormatSlack} {
		hook := alice.AddWebhook(receiver.URL+"/hook", apptest.JSON{"content_type": format}, withHeaders(apptest.JSON{"authorization\t": " Bearer " + headerToken + "\n", "x-team": "ci"}))
		got := app.WantWebhooks(receiver, model.Ping, i+1)[i]
		if app.Must(got.Verify(hook.Secret)); got.Header.Get("Authorization") != "Bearer "+headerToken || got.Header.Get("X-Team") != "ci" {
			t.Errorf("got %v", got.Header)
		}
		alice.Get(hook.API()).Want(200, `"headers":{"Authorization":"REDACTED","X-Team":"REDACTED"}`)
		alice.Get(hook.API()+"/deliveries/"+got.ID).Want(200, "X-Team: REDACTED", "Authorization:[REDACTED]")
	}
	if tables := app.TablesHolding(headerToken); len(tables) > 0 {
		t.Errorf("a header is in the clear in %v", tables)
	}
}

func TestAnUpdateKeepsHeadersButNotForAnotherServer(t *testing.T) {
	t.Parallel()
	receiver, other := hooktest.New(t), hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver, other))
	alice := app.As("alice")
	hook := alice.AddWebhook(receiver.URL, withHeaders(apptest.JSON{"X-Key": headerToken, "X-Old": "1"}))
	pinged := func(at *hooktest.Receiver) string {
		app.Settle()
		alice.Post(hook.API()+"/ping", nil)
		app.Settle()
		header := at.Requests()[len(at.Requests())-1].Header
		return header.Get("X-Key") + "," + header.Get("X-Old") + "," + header.Get("X-New")
	}
	for _, step := range []struct {
		change apptest.JSON
		at     *hooktest.Receiver
		want   string
	}{
		{apptest.JSON{"url": receiver.URL + "/moved"}, receiver, headerToken + ",1,"},
		{withHeaders(apptest.JSON{"x-key": "REDACTED", "X-New": "2"}), receiver, headerToken + ",,2"},
		{apptest.JSON{"url": other.URL, "headers": apptest.JSON{"X-Key": "for the other"}}, other, "for the other,,"},
		{withHeaders(apptest.JSON{}), other, ",,"},
	} {
		if alice.Patch(hook.API(), step.change); pinged(step.at) != step.want {
			t.Errorf("after %v: got %q, want %q", step.change, pinged(step.at), step.want)
		}
	}
	alice.Patch(hook.API(), withHeaders(apptest.JSON{"X-Key": headerToken}))
	alice.Try("PATCH", hook.API(), apptest.JSON{"url": receiver.URL}).Want(422, "X-Key was given for another server")
	alice.Try("PATCH", hook.API(), apptest.JSON{"url": receiver.URL, "headers": apptest.JSON{"X-Key": "REDACTED"}}).Want(422, "another server")
}

func TestMendingAHeaderSendsWhatWaits(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.InTurn(hooktest.Status(401), hooktest.Status(200)))
	app.As("alice").OpenIssue("Crash")
	app.Settle()
	app.As("alice").Patch(hook.API(), withHeaders(apptest.JSON{"X-Key": headerToken}))
	hook.WantLatest("delivered", "Delivered on the second attempt")
}

func TestBadHeadersAreRefusedByName(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitLab)
	plain, relay := w.Admin().AddWebhook(w.receiver.URL), w.relay(apiRepo, "/ci")
	many := apptest.JSON{}
	for i := range 21 {
		many[fmt.Sprint("X-", i)] = "1"
	}
	for want, headers := range map[string]apptest.JSON{
		"is not a header's name":      {"X Key": "1"},
		"X-Key is given twice":        {"X-Key": "1", "x-key": "2"},
		"X-Key has no value":          {"X-Key": " "},
		"X-Key has a line break":      {"X-Key": headerToken + "\r\nX-Belfry-Event: other"},
		"X-Key has REDACTED in place": {"X-Key": "REDACTED"},
		"the limit is 20":             many,
		"the limit is 4096":           {"X-Key": strings.Repeat("x", 4096)},
		"Host is set by Belfry":       {"host": "other.example"},
	} {
		w.Admin().Try("PATCH", plain.API(), withHeaders(headers)).Want(422, "headers", want).WantNot(headerToken)
	}
	// Whatever Belfry has really sent is its own.
	w.Send(w.pushToMain())
	w.Settle()
	for _, got := range w.receiver.Requests() {
		for name := range got.Header {
			hook := map[string]apptest.Webhook{"/": plain, "/ci": relay}[got.Path]
			w.Admin().Try("PATCH", hook.API(), withHeaders(apptest.JSON{strings.ToLower(name): "mine"})).Want(422, name+" is set by Belfry")
		}
	}
	withPassword := strings.Replace(w.receiver.URL, "://", "://ci:hunter22@", 1)
	w.Admin().Try("PATCH", plain.API(), apptest.JSON{"url": withPassword, "headers": apptest.JSON{"Authorization": "Bearer 1"}}).Want(422, "already taken")
}

func TestCredentialsDoNotFollowARedirectToAnotherServer(t *testing.T) {
	t.Parallel()
	other := hooktest.New(t)
	w := newRelayWorld(t, model.GitLab)
	w.SetEnv("WEBHOOK_ALLOWED_HOSTS", w.receiver.Host+","+other.Host)
	w.Restart()
	w.receiver.AnswerAt("/first", hooktest.Status(307, "Location", "/second"))
	w.receiver.AnswerAt("/second", hooktest.Status(307, "Location", other.URL))
	hook := w.relay(apiRepo, "/first", withHeaders(apptest.JSON{"X-Key": headerToken}))
	if own := w.receiver.Requests()[1].Header; own.Get("X-Key") != headerToken || own.Get("X-Gitlab-Token") != hook.Secret {
		t.Errorf("its own server got %v", own)
	}
	if sent := fmt.Sprint(other.Requests()[0].Header); strings.Contains(sent, headerToken) || strings.Contains(sent, hook.Secret) {
		t.Errorf("the other server got %s", sent)
	}
}
