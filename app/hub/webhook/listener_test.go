package webhook_test

import (
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

type startedListener struct {
	ID  int64
	Run string
}

func startListener(client apptest.Client, url string) (l startedListener) {
	client.App.T.Helper()
	client.Post("/api/listeners", apptest.JSON{"owner": "acme/api", "machine": "laptop", "url": url}).Into(&l)
	return l
}

func (l startedListener) hook() string { return fmt.Sprint("/api/hooks/", l.ID) }

func (l startedListener) next() string {
	return fmt.Sprintf("/api/listeners/%d/next?wait=0&run=%s", l.ID, l.Run)
}

func TestBelfryNeverConnectsToAListenersURL(t *testing.T) {
	t.Parallel()
	// The guard would let Belfry through, so only being a listener holds it back.
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	alice := app.As("alice")
	l := startListener(alice, receiver.URL)

	alice.OpenIssue("Crash")
	delivery := l.hook() + "/deliveries/" + alice.Post(l.hook()+"/ping", nil).Find(`"id":"(dlv_\w+)"`)
	for _, action := range []string{delivery + "/redeliver", delivery + "/try", l.hook() + "/try", l.hook() + "/rotate"} {
		alice.Post(action, nil)
	}
	alice.Patch(l.hook(), apptest.JSON{"active": false})
	alice.Post(l.hook()+"/ping", nil)
	app.Settle()
	alice.Patch(l.hook(), apptest.JSON{"active": true, "url": receiver.URL, "content_type": "JSON", "listener": nil})
	alice.Post(l.hook()+"/recover", apptest.JSON{"since": "1h"})
	for _, change := range []apptest.JSON{{"url": receiver.URL + "/other"}, {"content_type": "form"}, {"content_type": "matrix"}, {"insecure_ssl": true}} {
		alice.Try(http.MethodPatch, l.hook(), change).Want(422, "cannot be changed on a listener")
	}
	app.Restart()
	app.AdvanceDays(4)

	alice.Get(l.next()).Want(200, `"attempt":1`)
	if n := receiver.Connections(); n > 0 {
		t.Errorf("Belfry made %d connections to the listener's URL", n)
	}
}

func TestAShutdownAnswersAnOpenPoll(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	l := startListener(alice, hooktest.New(t).URL)
	alice.Post(l.hook()+"/deliveries/"+alice.Get(l.next()).Find(`"id":"(dlv_\w+)"`)+"/skip", nil)
	app.Advance(time.Minute)

	// The wait is longer than a shutdown's grace, after which the connection would be cut.
	answered := make(chan string, 1)
	go func() {
		defer close(answered)
		answered <- alice.Get(strings.Replace(l.next(), "wait=0", "wait=25", 1)).Body
	}()
	for !alice.Get(l.hook()).Says(`"seen_at":"2026-03-03T10:01:00Z"`) && len(answered) == 0 {
		runtime.Gosched()
	}
	app.Stop()
	if answer := <-answered; !strings.Contains(answer, `"delivery":null`) {
		t.Errorf("want an answer without a delivery, got %q", answer)
	}
}

func TestThePagesShowAListenerAsWhatItIs(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	l := startListener(app.As("alice"), hooktest.New(t).URL+"/hook?key=hidden")
	root, page := app.SignIn("root"), fmt.Sprint("/webhooks/", l.ID)
	root.Get("/acme/api/webhooks").Want(200, "Listener", "Connected", "alice on laptop")

	app.Advance(3 * time.Hour)
	root.Get(page).Want(200, "Not connected", "last seen 3h ago", "removed on 10 Mar", "Waiting for the listener to connect").WantNot("Healthy")
	alice := app.SignIn("alice")
	settings := alice.Get(page+"/settings").WantNot(`type="url"`, "insecure_ssl", `value="slack"`)
	alice.Post(page+"/settings", settings.Form(page+"/settings", "content_type", "json", "scope", "all", "filter", "-is:bot"))
	app.Admin().Get(l.hook()).Want(200, `"filter":"-is:bot"`, `"login":"alice"`)
}

func TestThePagesClaimNoSendingWhileAListenerIsAway(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	l := startListener(app.As("alice"), hooktest.New(t).URL)
	id := app.As("alice").Get(l.next()).Find(`"id":"(dlv_\w+)"`)
	app.Advance(time.Hour)
	alice, page := app.SignIn("alice"), fmt.Sprint("/webhooks/", l.ID)
	alice.Get(page + "?open=" + id).WantNot("Try now")
	for _, action := range []string{"/ping", "/try", "/deliveries/" + id + "/try", "/deliveries/" + id + "/redeliver"} {
		alice.Get(alice.Post(page+action, nil).Location()).Want(200, "Queued until the listener connects")
	}
}

func TestOnlyItsCreatorChoosesWhatAListenerSendsToTheirMachine(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	l := startListener(app.As("alice"), hooktest.New(t).URL)
	const refusal = "only alice can change this listener"
	for _, change := range []apptest.JSON{
		{"headers": apptest.JSON{"X-Team": "root's"}}, {"secret": "root's own"}, {"events": []string{}}, {"filter": "is:bot"}, {"ordered": true, "active": true},
	} {
		app.Admin().Try(http.MethodPatch, l.hook(), change).Want(422, refusal)
	}
	app.Admin().Try(http.MethodPost, l.hook()+"/rotate", nil).Want(422, refusal)
	app.Admin().Try(http.MethodGet, l.next(), nil).Want(404)

	root, page := app.SignIn("root"), fmt.Sprint("/webhooks/", l.ID)
	root.Get(page+"/settings").Want(200, "Only alice can change this listener", "Delete the webhook").WantNot("Rotate", "Extra headers")
	root.Post(page+"/off", nil)
	app.Admin().Patch(l.hook(), apptest.JSON{"active": true})
	root.Post(page+"/delete", nil)
}

func TestAListenerNeverGivesBackASecretThatSomeoneChose(t *testing.T) {
	t.Parallel()
	app, url := apptest.New(t), hooktest.New(t).URL
	alice, sudo := app.As("alice"), app.Admin().WithHeaders(http.Header{"Sudo": {"alice"}})
	start := func(by apptest.Client, secret string) string {
		return by.Post("/api/listeners", apptest.JSON{"owner": "acme/api", "machine": "laptop", "url": url, "secret": secret}).Find(`"secret":"([^"]*)"`)
	}
	start(alice, "also used in production")
	made := start(sudo, "")
	if again := start(alice, ""); !strings.HasPrefix(made, "whsec_") || again != made {
		t.Errorf("want a new secret that then stays, got %q and %q", made, again)
	}
	alice.Patch("/api/hooks/1", apptest.JSON{"secret": "typed on the page"})
	if got := start(alice, ""); !strings.HasPrefix(got, "whsec_") || got == made {
		t.Errorf("want another new secret, got %q", got)
	}
}

func TestAnOrdinaryWebhookCannotBePolled(t *testing.T) {
	t.Parallel()
	app, _, hook := apptest.NewWithWebhook(t)
	app.As("alice").Try(http.MethodGet, startedListener{ID: hook.ID, Run: "x"}.next(), nil).Want(404)
}

func TestAListenersAnswerIsChecked(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	l := startListener(alice, hooktest.New(t).URL)
	id := alice.Get(l.next()).Find(`"id":"(dlv_\w+)"`)
	report := func(change apptest.JSON) apptest.Response {
		body := apptest.JSON{"delivery": id, "attempt": 1, "signed_at": app.Now(), "status": 500}
		maps.Copy(body, change)
		return alice.Try(http.MethodPost, fmt.Sprintf("/api/listeners/%d/answers", l.ID), body)
	}
	report(apptest.JSON{"status": 0}).Want(422, "fault: ")
	report(apptest.JSON{"status": 0, "fault": "limited"}).Want(422, "fault: ")
	report(apptest.JSON{"status": 42}).Want(422, "status: ")
	report(apptest.JSON{"duration_ms": -1}).Want(422, "duration_ms: ")
	report(apptest.JSON{"signed_at": nil}).Want(422, "signed_at: ")
	report(apptest.JSON{"attempt": 2}).Want(422, "attempt: ")
	report(apptest.JSON{"colour": "red"}).Want(422, "colour")
	report(apptest.JSON{"delivery": "dlv_none_9"}).Want(404)
	report(nil).Want(204)
	report(apptest.JSON{"status": 200}).Want(204)
	alice.Get(l.hook()+"/deliveries/"+id).Want(200, `"attempts":1`, `"status":"pending"`)
	alice.Get(l.next()).Want(200, `"delivery":null`, `"waiting":1`)
}

func TestAPersonHasALimitedNumberOfListeners(t *testing.T) {
	t.Parallel()
	app, url := apptest.New(t), hooktest.New(t).URL
	alice := app.As("alice")
	for i := range model.MaxListeners {
		startListener(alice, fmt.Sprint(url, "/", i))
	}
	oneMore := apptest.JSON{"owner": "acme", "machine": "laptop", "url": url}
	alice.Try(http.MethodPost, "/api/listeners", oneMore).Want(422, "limit of 20 listeners", "/webhooks/1")
	app.Admin().Post("/api/listeners", oneMore)
	alice.Delete(startListener(alice, url+"/3").hook())
	alice.Post("/api/listeners", oneMore)
}

func TestAFreshListenerTakesThePlaceOfTheOldOneAtTheOwnersLimit(t *testing.T) {
	t.Parallel()
	app, receiver, _ := apptest.NewWithWebhook(t)
	alice := app.As("alice")
	for range model.MaxWebhooks - 2 {
		alice.AddWebhook(receiver.URL, apptest.JSON{"active": false})
	}
	old := startListener(alice, receiver.URL)
	fresh := apptest.JSON{"owner": "acme/api", "machine": "laptop", "url": receiver.URL, "fresh": true, "filter": "is:unread"}
	alice.Try(http.MethodPost, "/api/listeners", fresh).Want(422, "filter")
	alice.Get(old.hook())

	delete(fresh, "filter")
	alice.Try(http.MethodPost, "/api/listeners", fresh).Want(201)
	alice.Try(http.MethodGet, old.hook(), nil).Want(404)

	fresh["machine"] = "desk"
	alice.Try(http.MethodPost, "/api/listeners", fresh).Want(422, "limit of 100 webhooks")
}
