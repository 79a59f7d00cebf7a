package webhook_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/input"
	"belfry/app/model"
)

// room is a Belfry whose acme/api has a webhook to a chat service, with its ping delivered.
type room struct {
	*apptest.App
	server *chattest.Server
	hook   apptest.Webhook
}

func newRoom(t *testing.T, kind model.ChatKind, settings apptest.JSON, options ...apptest.Option) room {
	t.Helper()
	r := room{server: chattest.New(t, kind)}
	r.App = apptest.New(t, append(options, apptest.NoMail(), apptest.Env("WEBHOOK_ALLOWED_HOSTS", r.server.Host))...)
	to := r.server.Address
	r.hook = r.As("alice").AddWebhook(to.URL, apptest.JSON{"content_type": kind, "token": to.Token, "room": to.Room}, settings)
	r.hook.WantLatest("delivered", "Delivered")
	return r
}

func (r room) wantMessages(n int) []chattest.Message {
	r.T.Helper()
	r.Settle()
	got := r.server.Messages()
	if len(got) != n {
		r.T.Fatalf("the room has %d messages, want %d: %q", len(got), n, textsOf(got))
	}
	return got
}

func textsOf(messages []chattest.Message) string {
	return strings.Join(model.Map(messages, func(m chattest.Message) string { return m.Text }), "\n")
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var isFound bool
		if _, rest, isFound = strings.Cut(rest, part); !isFound {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func TestEveryChatFormatDeliversWaitsAndEnds(t *testing.T) {
	t.Parallel()
	for _, format := range input.WebhookFormats() {
		if !format.IsChat() {
			continue
		}
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			r := newRoom(t, model.ChatKind(format), apptest.JSON{"show_private": input.IsPublicFormat(format)})
			alice := r.As("alice")
			r.server.RateLimitOnce(2 * time.Minute)
			pull := alice.OpenPull("Ping @everyone")
			r.wantMessages(1)
			r.hook.WantState("healthy")
			r.Advance(2 * time.Minute)
			if got := r.wantMessages(2)[1]; len(got.Pings) > 0 || !strings.Contains(got.Text, "alice opened") || !strings.Contains(string(got.Body), "/acme/api/pull/1") {
				t.Errorf("the message is %+v", got)
			}

			secret := r.server.Address.Token
			if secret == "" {
				secret = path.Base(r.server.Address.URL)
			}
			browser, delivery := r.SignIn("alice"), r.hook.Deliveries()[0].ID
			browser.Get(r.hook.API()+"/deliveries/"+delivery).Want(200, `"fault":"limited"`).WantNot(secret)
			for _, page := range []string{r.hook.API(), r.hook.Page() + "?open=" + delivery, r.hook.Page() + "/settings"} {
				browser.Get(page).WantNot(secret)
			}
			if tables := r.TablesHolding(secret); len(tables) > 0 {
				t.Errorf("%v hold the secret", tables)
			}

			r.server.Remove()
			pull.Close()
			r.Advance(time.Minute)
			if format == model.Format(model.Ntfy) { // it cannot say that a topic is gone
				r.hook.WantState("failing")
				return
			}
			r.hook.WantState("disabled")
			browser.Get("/notifications").Want(200, "was switched off because", " says that ")
		})
	}
}

func TestAChatGetsItsMessagesInOrderAtItsPaceThroughAnOutage(t *testing.T) {
	t.Parallel()
	r := newRoom(t, model.Slack, nil)
	r.server.SetDown(true)
	var titles []string
	for i := range 6 {
		titles = append(titles, fmt.Sprint("Crash ", i))
		r.As("alice").OpenIssue(titles[i])
		r.Advance(time.Minute)
	}
	for range 6 {
		r.Advance(time.Minute)
	}
	r.hook.WantState("probing")
	if waiting := r.hook.Deliveries()[1]; waiting.Attempts != 0 {
		t.Errorf("a later message was tried: %+v", waiting)
	}
	r.server.SetDown(false)
	r.Advance(time.Minute)
	for sent := 3; sent < 6; sent++ {
		r.wantMessages(1 + sent)
		r.Advance(time.Second)
	}
	wantInOrder(t, textsOf(r.wantMessages(7)), titles...)
}

func TestAServicesWaitStopsTheWholeWebhookAndUsesNoRetry(t *testing.T) {
	t.Parallel()
	r := newRoom(t, model.Telegram, nil, apptest.Env("BELFRY_GIVE_UP_AFTER", "1m"))
	alice := r.As("alice")
	alice.OpenIssue("Zeroth")
	for range 2 {
		r.Settle()
		r.server.RateLimitOnce(10 * time.Minute)
		alice.OpenIssue("First")
		r.Advance(10*time.Minute - time.Second)
		asked := r.server.Requests()
		alice.OpenIssue("Second")
		alice.Post(r.hook.API()+"/try", nil)
		r.Restart()
		r.SignIn("alice").Get(r.hook.Page()).Want(200, "Rate limited: Telegram asks Belfry to slow down", "Its turn is in 1s")
		if r.Settle(); r.server.Requests() != asked {
			t.Fatal("the service was not left alone")
		}
		r.Advance(time.Minute)
	}
	wantInOrder(t, textsOf(r.wantMessages(6)), "First", "Second", "First", "Second")
}

func TestAServiceThatOnlyAsksToSlowDownAfterAnOutageIsSwitchedOff(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.NoMail(), apptest.Receivers(receiver))
	receiver.Answer(hooktest.Status(503))
	hook := app.As("alice").AddWebhook(receiver.URL+"/room", apptest.JSON{"content_type": "slack"})
	for range 12 {
		app.Advance(time.Minute)
	}
	hook.WantState("probing")
	receiver.Answer(hooktest.Status(429, "Retry-After", "3600"))
	for range 21 {
		app.As("alice").OpenIssue("Crash")
		app.Advance(6 * time.Hour)
	}
	hook.WantState("disabled")
}

func TestOnlyTheImitatedFormatsTakeAPlainSuccess(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	add := func(format string) apptest.Webhook {
		return app.As("alice").AddWebhook(receiver.URL+"/"+format, apptest.JSON{"content_type": format})
	}
	slack := add("slack")
	slack.WantLatest("delivered", "Delivered")
	app.Must(receiver.Requests()[0].Verify(slack.Secret))
	add("discord").WantLatest("delivered", "Delivered")
	receiver.AnswerAt("/mattermost", hooktest.Status(200, "Content-Type", "text/html; charset=utf-8"))
	add("mattermost").WantLatest("pending", "Not taken: Mattermost did not answer: something else did, at its address")
	receiver.AnswerAt("/teams", hooktest.Reply(200, "Microsoft Teams endpoint returned HTTP error 413 with ContextId x"))
	add("teams").WantLatest("pending", "Not taken: Microsoft Teams refused the message (413)")

	receiver.AnswerAt("/slack", hooktest.InTurn(hooktest.Reply(400, "invalid_payload"), hooktest.Status(200)))
	app.As("alice").OpenIssue("Refused").Close()
	if log := slack.Deliveries(); log[0].Status != "delivered" || log[1].Status != "pending" {
		t.Errorf("a refused message must hold no other back: %+v", log)
	}
}

func TestNtfyIsToldNothingOfAPrivateRepositoryUnlessAsked(t *testing.T) {
	t.Parallel()
	r := newRoom(t, model.Ntfy, apptest.JSON{"reminder": apptest.JSON{"days": everyDay, "at": "11:00"}})
	alice := r.As("alice")
	alice.Put("/api/orgs/acme/teams/payments/members/carol", nil)
	alice.OpenPull("Buy Initech").RequestTeamReview("payments").Assign("bob")
	r.AdvanceTo("11:00")
	got := r.wantMessages(5)
	wantInOrder(t, textsOf(got), "alice tested a webhook", "alice asked a team to review #1", "bob", "1 pull request waits for review", "Waiting 1 hour for a team")
	for _, message := range got {
		for _, private := range []string{"acme", "Initech", "payments"} {
			if strings.Contains(string(message.Body), private) {
				t.Errorf("%s is named in %s", private, message.Body)
			}
		}
	}
	r.SignIn("bob").Get(apptest.Find(t, string(got[4].Body), `(/notifications/open/\d+)`)).Want(303)

	alice.Patch(r.hook.API(), apptest.JSON{"show_private": true})
	alice.Post(r.hook.API()+"/remind", nil)
	wantInOrder(t, r.wantMessages(6)[5].Text, "acme/api#1: Buy Initech", "team payments")
	alice.Try("PATCH", r.hook.API(), apptest.JSON{"content_type": "slack", "show_private": true}).Want(422, "show_private")
}

func TestNtfyIsNotToldOfARepositoryThatStoppedBeingPublicWhileTheMessageWaited(t *testing.T) {
	t.Parallel()
	for name, hide := range map[string]func(*forgetest.Repo){"private": (*forgetest.Repo).MakePrivate, "deleted": (*forgetest.Repo).Delete} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := chattest.New(t, model.Ntfy)
			w := connectiontest.NewWorld(t, model.Gitea, apptest.NoMail(), apptest.Env("WEBHOOK_ALLOWED_HOSTS", server.Host))
			docs := w.Acme.Repo("docs", false)
			w.Connect("alice")
			settings := apptest.JSON{"content_type": "ntfy", "token": server.Address.Token, "reminder": apptest.JSON{"days": everyDay, "at": "23:00"}}
			hook := w.Admin().In("acme@corp/docs").AddWebhook(server.Address.URL, settings)
			docs.OpenPull("alice", "Buy Initech", "").Ask("alice", "bob")
			w.Settle()
			w.Admin().Post(hook.API()+"/remind", nil)
			r := room{w.App, server, hook}
			wantInOrder(t, textsOf(r.wantMessages(4)), "acme/docs", "Buy Initech", "acme/docs#1: Buy Initech")

			server.SetDown(true)
			docs.OpenIssue("alice", "Initech again", "")
			w.Admin().Post(hook.API()+"/remind", nil)
			w.Admin().Post(hook.API()+"/ping", nil)
			hide(docs)
			w.Sync()
			server.SetDown(false)
			w.Advance(time.Minute)
			for _, message := range r.wantMessages(7)[4:] {
				if body := string(message.Body); strings.Contains(body, "docs") || strings.Contains(body, "Initech") {
					t.Errorf("it is named in %s", body)
				}
			}
		})
	}
}

func TestATokenStaysWithItsServer(t *testing.T) {
	t.Parallel()
	first, second := hooktest.New(t), hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(first, second))
	alice := app.As("alice")
	first.Answer(hooktest.Status(307, "Location", second.URL+"/elsewhere"))
	hook := alice.AddWebhook(first.URL+"/topic", apptest.JSON{"content_type": "ntfy", "token": "tk_secret"})
	app.Settle()
	alice.Patch(hook.API(), apptest.JSON{"url": first.URL + "/other"}).Want(200, `"has_token":true`)
	alice.Patch(hook.API(), apptest.JSON{"url": second.URL + "/topic"}).Want(200, `"has_token":false`)
	app.Settle()
	if got := first.Requests()[0].Header.Get("Authorization"); got != "Bearer tk_secret" {
		t.Errorf("its own server got %q", got)
	}
	for _, got := range second.Requests() {
		if got.Header.Get("Authorization") != "" {
			t.Errorf("the token went to another server, at %s", got.Path)
		}
	}

	first.Answer(hooktest.Reply(500, "no such page: /bot123456:bot-secret/sendMessage"))
	hook = alice.AddWebhook(first.URL, apptest.JSON{"content_type": "telegram", "token": "123456:bot-secret", "room": "42"})
	alice.Get(hook.API()+"/deliveries/"+hook.Deliveries()[0].ID).Want(200, first.URL+"/botREDACTED/sendMessage").WantNot("bot-secret")
	alice.Try("PATCH", hook.API(), apptest.JSON{"url": second.URL}).Want(422, "token")
	alice.Try("PATCH", hook.API(), apptest.JSON{"content_type": "slack_dm"}).Want(422, "content_type")

	unlisted := hooktest.New(t)
	alice.Try("PATCH", hook.API(), apptest.JSON{"url": unlisted.URL, "token": "1:a", "room": ""}).Want(422, "blocked by policy")
	if unlisted.Connections() > 0 {
		t.Error("an address that the guard refuses was called")
	}
}

func TestSavingAsksTheServiceForTheRoomsID(t *testing.T) {
	t.Parallel()
	matrix := newRoom(t, model.Matrix, apptest.JSON{"room": chattest.MatrixAlias})
	matrix.As("alice").Get(matrix.hook.API()).Want(200, `"room":"`+matrix.server.Address.Room+`"`)

	r := newRoom(t, model.Telegram, nil)
	save := func() apptest.Response {
		return r.SignIn("alice").TryForm(r.hook.Page()+"/settings", "content_type", "telegram", "url", r.server.Address.URL, "token", "", "room", "")
	}
	save().Want(422, "has written to the bot")
	r.server.WriteToBot(-77)
	save().Want(303)
	r.As("alice").Get(r.hook.API()).Want(200, `"room":"-77"`, `"has_token":true`)
	r.As("alice").Patch(r.hook.API(), apptest.JSON{"room": -78}).Want(200, `"room":"-78"`)
}
