package notify_test

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestADestinationIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Ntfy, apptest.JSON{"name": "Phone"})
	topic := service.Address.URL + "-other"
	for want, in := range map[string]apptest.JSON{
		"kind: must be one of ntfy":                    {"kind": "irc", "url": topic},
		"url: is required":                             {"kind": "ntfy"},
		"add 10.0.0.7:80 to CHAT_ALLOWED_HOSTS":        {"kind": "ntfy", "url": "http://10.0.0.7/topic"},
		"resolves to an address that is not public":    {"kind": "discord", "url": "https://inward.test/api/webhooks/1/sample"},
		"give the whole URL again":                     {"kind": "ntfy", "url": "https://ntfy.example/REDACTED"},
		`unknown field \"topic\"`:                      {"kind": "ntfy", "url": topic, "topic": "x"},
		"name: is the name of another":                 {"kind": "ntfy", "url": topic, "name": " phone "},
		"name: has 61 characters":                      {"kind": "ntfy", "url": topic, "name": strings.Repeat("é", 61)},
		"already have this destination":                {"kind": " NTFY ", "url": " " + service.Address.URL + "/ ", "token": service.Address.Token},
		"No administrator has saved a Slack bot":       {"kind": "slack_dm"},
		"slack_dm takes no url, token or room":         {"kind": "slack_dm", "room": "alice@example.com"},
		`"show_private: must be true or false, but is`: {"kind": "ntfy", "url": topic, "show_private": "yes"},
	} {
		app.As("bob").Try(http.MethodPost, apptest.Destinations, in).Want(http.StatusUnprocessableEntity, want)
	}
	app.WantRows("destinations", 1)

	for i := range model.MaxDestinations - 1 {
		app.As("bob").Post(apptest.Destinations, apptest.JSON{"kind": "ntfy", "url": fmt.Sprint(topic, i)})
	}
	app.As("bob").Get(apptest.Destinations).Want(http.StatusOK, `"name":"ntfy"`, `"name":"ntfy 9"`)
	app.As("bob").Try(http.MethodPost, apptest.Destinations, apptest.JSON{"kind": "ntfy", "url": topic}).Want(http.StatusUnprocessableEntity, "10 destinations, which is the limit")
}

func TestADestinationsSecretsAreSealedAndNeverShown(t *testing.T) {
	t.Parallel()
	inEachService(t, func(t *testing.T, kind model.ChatKind) {
		app, service, destination := withChat(t, kind, nil)
		secret := service.Address.Token
		if secret == "" {
			secret = path.Base(service.Address.URL)
		}
		service.SetDown(true)
		app.As("alice").OpenPull("Limits").RequestReview("bob")
		app.Settle()

		app.As("bob").Try(http.MethodPost, destination+"/test", nil).WantNot(secret)
		for _, address := range []string{apptest.Destinations, apptest.Notifications + "/deliveries"} {
			app.As("bob").Get(address).WantNot(secret)
		}
		app.SignIn("bob").Get(model.DestinationsPath).WantNot(secret)
		if tables := app.TablesHolding(secret); len(tables) > 0 || strings.Contains(app.Log(), secret) {
			t.Errorf("the secret is in the log, or in %v", tables)
		}
	})
}

func TestANewAddressGetsWhatWaitsButNotTheOldToken(t *testing.T) {
	t.Parallel()
	old, replacement := chattest.New(t, model.Ntfy), chattest.New(t, model.Ntfy)
	app := apptest.New(t, apptest.ChatServices(old, replacement))
	bob := app.As("bob")
	destination := bob.AddDestination(model.Ntfy, old, nil)
	var shown struct{ URL string }
	bob.Patch(destination, apptest.JSON{"url": old.Address.URL + "2"}).Want(http.StatusOK, `"has_token":true`).Into(&shown)
	bob.Patch(destination, apptest.JSON{"url": shown.URL, "name": "Phone"}).Want(http.StatusOK, `"has_token":true`, `"name":"Phone"`)
	old.SetDown(true)
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.WantDelivery("bob", "chat", "pending", "when it is back")

	bob.Patch(destination, apptest.JSON{"url": replacement.Address.URL, "token": replacement.Address.Token})
	app.WantChats(replacement, 1, "review #1")
	bob.Patch(destination, apptest.JSON{"url": old.Address.URL}).Want(http.StatusOK, `"has_token":false`)
}

func TestNothingReachesADestinationThatIsOffOrRemoved(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*apptest.App, string){
		"switched off": func(app *apptest.App, path string) { app.As("bob").Patch(path, apptest.JSON{"active": false}) },
		"removed":      func(app *apptest.App, path string) { app.As("bob").Delete(path) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			service, other := chattest.New(t, model.Ntfy), chattest.New(t, model.Slack)
			app := apptest.New(t, apptest.ChatServices(service, other))
			app.As("bob").AddDestination(model.Slack, other, nil)
			destination := app.As("bob").AddDestination(model.Ntfy, service, nil)
			app.As("bob").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "2h"})
			app.As("alice").OpenPull("Limits").RequestReview("bob")
			end(app, destination)
			app.Advance(2 * time.Hour)

			app.WantChats(service, 0)
			app.WantChats(other, 1)
			app.WantDelivery("bob", "chat", "skipped", "This destination was switched off or removed")
		})
	}
}

func TestADeletedAccountKeepsItsChatLogAndLosesItsAddresses(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Ntfy, apptest.JSON{"name": "The phone of Bob"})
	app.As("alice").OpenPull("One").RequestReview("bob")
	app.WantChats(service, 1)
	service.SetDown(true)
	app.As("alice").OpenPull("Two").RequestReview("bob")
	app.Settle()
	app.Admin().Delete("/api/admin/users/bob")
	service.SetDown(false)
	app.Advance(time.Minute)

	app.WantChats(service, 1)
	app.WantRows("deliveries WHERE channel = 'chat' AND user_id IS NULL AND (status = 'sent' OR cause = 'account_gone')", 2)
	app.WantRows("destinations WHERE sealed_address IS NOT NULL OR name <> ''", 0)
}

func TestTheSlackBotFindsPeopleByTheirMailAddress(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.SlackDM, nil)
	app.As("carol").Try(http.MethodPost, apptest.Destinations, apptest.JSON{"kind": "slack_dm"}).Want(http.StatusUnprocessableEntity, "nobody in the Slack workspace has your mail address")
	app.As("bob").Try(http.MethodPost, apptest.Destinations, apptest.JSON{"kind": "slack_dm"}).Want(http.StatusUnprocessableEntity, "already have")

	const bot = "/api/admin/slack-bot"
	app.Admin().Try(http.MethodPut, bot, apptest.JSON{"url": service.Address.URL, "token": "xoxb-wrong"}).Want(http.StatusUnprocessableEntity, "token")
	app.Admin().Try(http.MethodPut, bot, apptest.JSON{"url": "http://10.0.0.7/api", "token": "xoxb-wrong"}).Want(http.StatusUnprocessableEntity, "CHAT_ALLOWED_HOSTS")
	app.Admin().Get(bot).Want(http.StatusOK, `"workspace":`).WantNot(service.Address.Token)
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	if got := app.WantChats(service, 1, "Limits")[0]; !strings.HasPrefix(got.Room, "U") {
		t.Errorf("it went to %q", got.Room)
	}
}

func TestATelegramChatsIDMayBeANumber(t *testing.T) {
	t.Parallel()
	app, service, destination := withChat(t, model.Telegram, apptest.JSON{"room": 4242})
	bob := app.As("bob")
	service.WriteToBot(-1001234567890123)
	bob.Patch(destination, apptest.JSON{"room": -1001234567890123}).Want(http.StatusOK, `"room":"-1001234567890123"`)
	bob.Post(destination+"/test", nil)
	app.WantChats(service, 1)
	bob.Try(http.MethodPatch, destination, apptest.JSON{"room": 1.5}).Want(http.StatusUnprocessableEntity, "room: must be")
	bob.Try(http.MethodPatch, destination, apptest.JSON{"room": true}).Want(http.StatusUnprocessableEntity, "room: must be")
}

func TestAPasswordInANewURLReplacesTheStoredToken(t *testing.T) {
	t.Parallel()
	topic := hooktest.New(t)
	topic.Answer(hooktest.Reply(http.StatusOK, `{"id":"sample","event":"message"}`))
	app := apptest.New(t, apptest.Env("CHAT_ALLOWED_HOSTS", topic.Host))
	bob := app.As("bob")
	bob.Post(apptest.Destinations, apptest.JSON{"kind": "ntfy", "url": "http://bob:old@" + topic.Host + "/topic"})
	bob.Patch(apptest.Destinations+"/1", apptest.JSON{"url": "http://bob:new@" + topic.Host + "/topic"})
	bob.Post(apptest.Destinations+"/1/test", nil)
	if _, password, _ := (&http.Request{Header: topic.Requests()[0].Header}).BasicAuth(); password != "new" {
		t.Errorf("it signed in with %q", password)
	}
}

func TestTheSameAddressInOtherWordsChangesNothing(t *testing.T) {
	t.Parallel()
	app, service, destination := withChat(t, model.Slack, nil)
	bob := app.As("bob")
	bob.Post(destination+"/test", nil)
	bob.Patch(destination, apptest.JSON{"url": service.Address.URL + "/"}).WantNot(`"succeeded_at":null`)
}
