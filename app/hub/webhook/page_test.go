package webhook_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

var secretPattern = regexp.MustCompile(`whsec_[A-Za-z0-9+/]+`)

func TestAWebhookIsManagedThroughItsPages(t *testing.T) {
	t.Parallel()
	for _, list := range []string{"/acme/api/webhooks", "/orgs/acme/webhooks"} {
		receiver := hooktest.New(t)
		app := apptest.New(t, apptest.Receivers(receiver))
		alice := app.SignIn("alice")
		alice.Get(list).Want(200, "No webhooks yet", list+"/new")
		alice.Get(list + "/new")
		form := url.Values{"url": {"ftp://" + receiver.Host}, "content_type": {"form"}, "scope": {"chosen"}, "events": {"issue:opened"}}
		alice.Try("POST", list, form).Want(422, "Must begin with http://", "ftp://"+receiver.Host, `value="issue:opened" checked`)

		form.Set("url", receiver.URL)
		page := alice.Post(list, form).Location()
		secret := secretPattern.FindString(alice.Get(page).Body)
		app.Must(app.WantWebhooks(receiver, model.Ping, 1)[0].Verify(secret))
		alice.Get(page).Want(200, "alice tested a webhook of acme", "Healthy", "New issues · Form").WantNot(secret)

		form.Set("scope", "all")
		alice.Post(page+"/settings", form)
		alice.Get(page+"/settings").Want(200, `value="all" checked`).WantNot(secret)
		rotated := secretPattern.FindString(alice.Get(alice.Post(page+"/rotate", nil).Location()).Body)
		app.As("alice").OpenPull("Add rate limits")
		app.Must(app.WantWebhooks(receiver, model.PullOpened, 1)[0].Verify(rotated))

		alice.Get(alice.Post(page+"/off", nil).Location()).Want(200, "Switch on")
		alice.Get(alice.Post(page+"/delete", nil).Location()).Want(200, "Webhook deleted", "No webhooks yet")
	}
}

func TestWebhookPagesAreOnlyForThoseWhoAdministerTheOwner(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	bob, delivery := app.SignIn("bob"), "/deliveries/"+hook.Deliveries()[0].ID
	for _, path := range []string{"/acme/api/webhooks", "/acme/api/webhooks/new", "/orgs/acme/webhooks", "/orgs/acme/webhooks/new", hook.Page(), hook.Page() + "/settings"} {
		bob.Try("GET", path, nil).Want(404).WantNot(receiver.Host)
	}
	for _, action := range []string{"/settings", "/rotate", "/delete", "/on", "/off", "/ping", "/try", "/recover", delivery + "/redeliver", delivery + "/try"} {
		bob.Try("POST", hook.Page()+action, url.Values{}).Want(404)
	}
	bob.Try("POST", "/acme/api/webhooks", url.Values{"url": {receiver.URL}}).Want(404)

	app.As("alice").Put("/api/repos/acme/api/collaborators/bob", apptest.JSON{"permission": "admin"})
	bob.Get("/acme/api/webhooks").Want(200, receiver.Host).WantNot("/orgs/acme/webhooks")
	app.SignIn("alice").Get("/acme/api/webhooks").Want(200, "/orgs/acme/webhooks")
}

func TestTheWebhookLogOpensToAttemptsAndShowsAReplyAsText(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.AnswerAt("/hook", hooktest.Reply(500, "<script>alert(1)</script> \xff"))
	app.As("alice").AddWebhook(receiver.URL + "/second")
	app.As("alice").OpenIssue("<b>Crash</b>")
	app.Advance(time.Minute)
	alice, id := app.SignIn("alice"), hook.Deliveries()[0].ID

	page := alice.Get("/acme/api/webhooks?status=pending&open="+id).Want(200,
		"2 failures in a row. Your server broke: 500 Internal Server Error", "2 attempts, the next in ", "to "+receiver.Host+"/hook",
		"<script>alert(1)</script> \uFFFD", "X-Hub-Signature-256: REDACTED", `"event": "issue:opened"`, `id="`+id+`-2"`,
	).WantNot("tested a webhook")
	if strings.Contains(page.Body, "<script>alert") || strings.Contains(page.Body, "<b>") {
		t.Error("text from outside became markup")
	}
	alice.Get("/acme/api/webhooks?event=ping&open=dlv_pruned_99").Want(200, "tested a webhook").WantNot("Crash")
	alice.Get(hook.Page()+"?limit=1").Want(200, "?cursor=")
}

func TestAWebhooksChartCountsByTheReadersDays(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t, apptest.At("2026-03-03 23:50 Asia/Kathmandu"))
	app.Admin().Post("/api/admin/users", apptest.JSON{"login": "maya", "email": "maya@example.com", "password": apptest.Password, "timezone": "Asia/Kathmandu"})
	app.As("alice").Put("/api/repos/acme/api/collaborators/maya", apptest.JSON{"permission": "admin"})
	app.AdvanceTo("00:05")
	receiver.Answer(hooktest.Status(500))
	app.As("alice").OpenIssue("Crash")
	app.Settle()
	app.SignIn("maya").Get(hook.Page()).Want(200, "3 Mar: 1 succeeded, 0 failed", "4 Mar: 0 succeeded, 1 failed")
	app.SignIn("alice").Get(hook.Page()).Want(200, "3 Mar: 1 succeeded, 1 failed")
}

func TestAWebhookIsRecoveredFromItsPage(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.InTurn(hooktest.Status(410), hooktest.Status(200)))
	issue := app.As("alice").OpenIssue("Crash")
	app.Settle()
	issue.Close()
	alice := app.SignIn("alice")
	alice.Get(hook.Page()).Want(200, "Belfry switched it off because its endpoint answered 410 Gone")
	alice.Get(alice.Post(hook.Page()+"/on", nil).Location()).Want(200, "2 deliveries", `value="2026-03-03T10:00"`)
	alice.Try("POST", hook.Page()+"/recover", url.Values{"since": {"soon"}}).Want(422, "is not a time")
	alice.Get(alice.Post(hook.Page()+"/recover", url.Values{"since": {"2026-03-03T10:00"}}).Location()).Want(200, "Sending 2 again").WantNot("given up or missed")
	app.WantWebhooks(receiver, model.IssueClosed, 1)
}

func TestRecoveryGoesByTheTimeThatTheLogShows(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.Status(500))
	issue := app.As("alice").OpenIssue("Crash")
	app.AdvanceTo("11:00")
	issue.Close()
	app.AdvanceTo("12:00")
	alice := app.SignIn("alice")
	alice.Post(hook.Page()+"/off", nil)
	receiver.Answer(hooktest.Status(200))
	alice.Get(alice.Post(hook.Page()+"/on", nil).Location()).Want(200, "2 deliveries", `value="2026-03-03T10:00"`)
	alice.Get(alice.Post(hook.Page()+"/recover", url.Values{"since": {"2026-03-03T11:00"}}).Location()).Want(200, "Sending 1 again", "1 delivery")
}

func TestARefusedFormKeepsTheSecretThatWasTyped(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	alice := app.SignIn("alice")
	refused := url.Values{"url": {"ftp://" + receiver.Host}, "secret": {"a new secret"}, "scope": {"all"}}
	for _, path := range []string{hook.Page() + "/settings", "/acme/api/webhooks"} {
		alice.Try("POST", path, refused).Want(422, `value="a new secret"`).WantNot(hook.Secret)
	}
}

func TestNothingShowsOrStoresAWebhooksSecretsOrSignatures(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusGone)
		fmt.Fprint(w, r.URL, r.Header)
	})
	alice, browser := app.As("alice"), app.SignIn("alice")
	hook := alice.AddWebhook("http://deploy:url-password@"+receiver.Host+"/services/path-token?key=query-token", apptest.JSON{"content_type": "slack"})
	app.Settle()
	seen := []string{alice.Patch(hook.API(), apptest.JSON{"secret": "the second secret", "content_type": "json"}).Body, alice.Post(hook.API()+"/ping", nil).Body}

	for _, delivery := range hook.Deliveries() {
		seen = append(seen, alice.Get(hook.API()+"/deliveries/"+delivery.ID).Want(200, "Webhook-Signature: REDACTED").Body)
		seen = append(seen, browser.Get(hook.Page()+"?open="+delivery.ID).Body)
	}
	for _, path := range []string{hook.API(), hook.API() + "/deliveries", "/api/repos/acme/api/hooks", "/acme/api/webhooks", hook.Page() + "/settings", "/notifications"} {
		seen = append(seen, browser.Get(path).Body)
	}
	app.Stop()
	file, err := os.ReadFile(app.Config.DB)
	app.Must(err)
	seen = append(seen, string(file), app.Log())

	secrets := []string{hook.Secret, "the second secret", "url-password", "path-token", "query-token"}
	for _, got := range receiver.Requests() {
		secrets = append(secrets, got.Header.Get("X-Hub-Signature-256")[len("sha256="):], got.Header.Get("Authorization")[len("Basic "):])
		secrets = append(secrets, strings.Fields(strings.ReplaceAll(got.Header.Get("Webhook-Signature"), "v1,", ""))...)
	}
	if len(secrets) != 5+3+4 {
		t.Fatalf("looking for %q", secrets)
	}
	for _, secret := range secrets {
		if strings.Contains(strings.Join(seen, "\n"), secret) {
			t.Errorf("%q can be read", secret)
		}
	}
}

func TestAnAnswerThatIsNotHTTPIsToldInWordsAndLoggedAsItIs(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(func(w http.ResponseWriter, _ *http.Request) {
		socket, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(socket, "220 ready\r\n")
		socket.Close()
	})
	app.As("alice").OpenIssue("Crash")
	app.Advance(time.Minute)
	app.SignIn("alice").Get(hook.Page()+"?open="+hook.Deliveries()[0].ID).Want(200, "the answer could not be understood").WantNot("malformed", "net/http")
	if n := strings.Count(app.Log(), "malformed HTTP"); n != 1 {
		t.Errorf("the log has the error %d times", n)
	}
}
