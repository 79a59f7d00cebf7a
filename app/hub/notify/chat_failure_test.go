package notify_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestChatWaitsOutAnOutageAndThenLeavesInOrder(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Ntfy, nil)
	service.SetDown(true)
	for range 28 { // more than a lane takes in one turn
		app.As("alice").OpenPull("Limits").RequestReview("bob")
		app.Settle()
	}
	if got := service.Requests(); got != 1 {
		t.Errorf("a server that is down got %d requests", got)
	}
	app.WantDelivery("bob", "chat", "pending", "this leaves when it is back")
	app.As("bob").Get(apptest.Notifications+"/schedule").Want(http.StatusOK, "but by chat only when")

	app.Restart()
	for range 4 { // days, which is longer than any retry lasts
		app.Advance(24 * time.Hour)
	}
	if got := service.Requests(); got != 5 {
		t.Errorf("after four probes it has had %d requests", got)
	}
	service.SetDown(false)
	app.Advance(time.Minute)
	for i, got := range app.WantChats(service, 28) {
		if !strings.Contains(got.Text, fmt.Sprintf("review #%d\n", i+1)) {
			t.Fatalf("message %d is %s", i+1, got.Text)
		}
	}
	app.As("bob").Get(apptest.Destinations).Want(http.StatusOK, `"error":null`)
}

func TestADestinationThatHangsHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	dead, bobs, carols, release := hooktest.New(t), chattest.New(t, model.Ntfy), chattest.New(t, model.Ntfy), make(chan struct{})
	dead.Answer(hooktest.Hang(release))
	app := apptest.New(t, apptest.Env("CHAT_ALLOWED_HOSTS", dead.Host+","+bobs.Host+","+carols.Host))
	app.As("bob").Post(apptest.Destinations, apptest.JSON{"kind": "ntfy", "url": dead.URL + "/topic"})
	app.As("bob").AddDestination(model.Ntfy, bobs, nil)
	app.As("carol").AddDestination(model.Ntfy, carols, nil)
	for range 3 {
		app.As("alice").OpenPull("Limits").RequestReview("bob", "carol")
	}
	dead.Wait("", 1)
	bobs.Wait(t, 3)
	carols.Wait(t, 3)
	close(release)
	app.Settle()

	app.As("carol").Get(apptest.Notifications+"/schedule").Want(http.StatusOK, "by chat at once")
	app.As("bob").Get(apptest.Notifications+"/schedule").Want(http.StatusOK, "by chat at once")
	app.Admin().Get(apptest.Notifications+"/notices").WantNot("chat", "ntfy")
}

func TestADeadDestinationStopsNoReminderElsewhere(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Slack, nil)
	app.As("bob").Put(apptest.Notifications+"/reminders", apptest.JSON{"older_than": "4h"})
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.WantChats(service, 1)
	service.SetDown(true)
	app.AdvanceTo("09:00")
	app.AdvanceTo("09:00")
	app.WantMails("bob", 3)

	service.SetDown(false)
	app.Advance(time.Minute)
	app.WantChats(service, 2, "A review request waits for you", "alice asked you to review #1: Limits")
	app.WantRows("deliveries WHERE channel = 'chat' AND is_reminder", 1)
}

func TestChatKeepsToTheServicesRateLimit(t *testing.T) {
	t.Parallel()
	app, service, path := withChat(t, model.Ntfy, nil)
	for range 33 {
		app.As("alice").OpenPull("Limits").RequestReview("bob")
	}
	app.WantChats(service, 30)
	app.As("bob").Try(http.MethodPost, path+"/test", nil).Want(http.StatusTooManyRequests, "Try again in 5s")
	app.Advance(4 * time.Second)
	app.WantChats(service, 30)
	app.Advance(time.Second)
	app.WantChats(service, 31)
	app.Advance(10 * time.Second)
	app.WantChats(service, 33)
}

func TestChatWaitsAsLongAsTheServiceAsks(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Slack, nil)
	service.RateLimitOnce(10 * time.Minute)
	app.As("alice").OpenPull("One").RequestReview("bob")
	if d := app.WantDelivery("bob", "chat", "pending", "this leaves as soon as it may"); d.Attempts != 0 || !d.DueAt.Equal(app.Now().Add(10*time.Minute)) {
		t.Errorf("%+v", d)
	}
	app.As("alice").OpenPull("Two").RequestReview("bob")
	app.Advance(10*time.Minute - time.Second)
	app.WantChats(service, 0)
	app.Advance(time.Second)
	app.WantChats(service, 1, "One")
	app.Advance(time.Second)
	app.WantChats(service, 2, "Two")
}

func TestOneMessageThatBreaksTheServiceHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	receiver.Answer(hooktest.InTurn(hooktest.Status(http.StatusInternalServerError), hooktest.Reply(http.StatusOK, "ok")))
	app := apptest.New(t, apptest.Env("CHAT_ALLOWED_HOSTS", receiver.Host))
	app.As("bob").Post(apptest.Destinations, apptest.JSON{"kind": "mattermost", "url": receiver.URL + "/hooks/sample"})
	app.As("alice").OpenPull("One").RequestReview("bob")
	app.WantDelivery("bob", "chat", "pending", "it will be tried again")
	app.As("alice").OpenPull("Two").RequestReview("bob")
	app.WantDelivery("bob", "chat", "sent", "")
	app.Advance(10 * time.Second)
	app.WantRows("deliveries WHERE channel = 'chat' AND status = 'sent'", 2)
}

func TestADestinationThatIsGoneIsSwitchedOffAndItsOwnerIsTold(t *testing.T) {
	t.Parallel()
	inEachService(t, func(t *testing.T, kind model.ChatKind) {
		app, service, path := withChat(t, kind, apptest.JSON{"name": "Work"})
		bob, before := app.As("bob"), service.Requests()
		bob.Prefer("review:requested", "email", "off")
		service.Remove()
		app.As("alice").OpenPull("One").RequestReview("bob")
		requests := 1
		if kind == model.Ntfy { // It can only deny the token, which must happen three times.
			requests = 3
			app.Advance(time.Minute)
			app.Advance(time.Minute)
		}
		app.WantDelivery("bob", "chat", "failed", "")
		app.As("alice").OpenPull("Two").RequestReview("bob")
		app.Advance(time.Hour)

		const notice = "Belfry no longer sends to your chat destination “Work”, because "
		if got := service.Requests() - before; got != requests {
			t.Errorf("it got %d requests", got)
		}
		bob.Get(apptest.Destinations).Want(http.StatusOK, `"active":false`)
		bob.Get(apptest.Notifications+"/notices").Want(http.StatusOK, notice)
		app.WantMail("bob", 1, notice, "/settings/chat")
		app.Admin().Get(apptest.Notifications + "/notices").WantNot(notice)

		bob.Patch(path, apptest.JSON{"active": true}).Want(http.StatusOK, `"disabled_because":null`)
		bob.Get(apptest.Notifications + "/notices").WantNot(notice)
	})
}

func TestATokenThatIsDeniedNowAndThenLosesNothing(t *testing.T) {
	t.Parallel()
	down, taken := hooktest.Status(http.StatusServiceUnavailable), hooktest.Reply(http.StatusOK, `{"id":"a","event":"message"}`)
	denied := hooktest.Reply(http.StatusForbidden, `{"code":40301,"http":403,"error":"forbidden"}`)
	receiver := hooktest.New(t)
	receiver.Answer(hooktest.InTurn(down, down, down, denied, denied, taken, denied, taken))
	app := apptest.New(t, apptest.Env("CHAT_ALLOWED_HOSTS", receiver.Host))
	app.As("bob").Post(apptest.Destinations, apptest.JSON{"kind": "ntfy", "url": receiver.URL + "/topic", "token": "tk_sample"})
	app.As("alice").OpenPull("One").RequestReview("bob")
	app.As("alice").OpenPull("Two").RequestReview("bob")
	for range 6 {
		app.Advance(time.Minute)
	}
	app.WantRows("deliveries WHERE channel = 'chat' AND status = 'sent'", 2)
	app.As("bob").Get(apptest.Destinations).Want(http.StatusOK, `"active":true`)
}

func TestADestinationThatFailsForFiveDaysIsSwitchedOff(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Ntfy, nil)
	bob := app.As("bob")
	service.SetDown(true)
	first := app.As("alice").OpenPull("One").RequestReview("bob")
	app.Settle()
	bob.Post(apptest.Notifications+"/read", apptest.JSON{"thread_ids": []int64{first.ID}})
	app.Advance(6 * 24 * time.Hour) // Nothing waits, so nothing is tried, and these days do not count.

	app.As("alice").OpenPull("Two").RequestReview("bob")
	app.Advance(119 * time.Hour)
	bob.Get(apptest.Destinations).Want(http.StatusOK, `"active":true`)
	app.Advance(time.Hour)
	bob.Get(apptest.Notifications+"/notices").Want(http.StatusOK, "because every attempt since 9 Mar 10:00 UTC has failed")
	app.WantDelivery("bob", "chat", "skipped", "This destination was switched off or removed")
}

func TestATestSaysWhyItFailedAndItsSuccessReleasesWhatWaits(t *testing.T) {
	t.Parallel()
	app, service, path := withChat(t, model.Ntfy, nil)
	bob := app.As("bob")
	service.SetDown(true)
	app.As("alice").OpenPull("One").RequestReview("bob")
	app.Settle()
	bob.Try(http.MethodPost, path+"/test", nil).Want(http.StatusUnprocessableEntity, "ntfy ", "503")
	bob.Get(apptest.Destinations).Want(http.StatusOK, `"succeeded_at":null`, "503")

	service.SetDown(false)
	bob.Post(path+"/test", nil)
	if got := app.WantChats(service, 2, "review #1"); !strings.Contains(got[0].Text, "Belfry can reach you here") {
		t.Errorf("the test says %s", got[0].Text)
	}

	bob.Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1h"})
	bob.Post(path+"/test", nil)
	app.WantChats(service, 3)
	service.RevokeToken()
	bob.Try(http.MethodPost, path+"/test", nil).Want(http.StatusUnprocessableEntity, "token")
	bob.Get(apptest.Destinations).Want(http.StatusOK, `"active":true`)
}

func TestARefusedBotTokenIsTheAdministratorsToMend(t *testing.T) {
	t.Parallel()
	old, replacement := chattest.New(t, model.SlackDM), chattest.New(t, model.SlackDM)
	app := apptest.New(t, apptest.ChatServices(old, replacement))
	app.As("bob").AddDestination(model.SlackDM, old, nil)
	old.RevokeToken()
	app.As("alice").OpenPull("One").RequestReview("bob")
	app.WantDelivery("bob", "chat", "pending", "the administrators have been told")
	app.Admin().Get(apptest.Notifications+"/notices").Want(http.StatusOK, "Direct messages wait")
	app.As("bob").Get(apptest.Notifications + "/notices").WantNot("Slack")

	replacement.AddUser("bob@example.com")
	app.Admin().Put("/api/admin/slack-bot", apptest.JSON{"url": replacement.Address.URL, "token": replacement.Address.Token})
	app.Advance(time.Minute)
	app.WantChats(replacement, 1, "One")
	app.Admin().Get(apptest.Notifications + "/notices").WantNot("Slack")

	app.Admin().Delete("/api/admin/slack-bot")
	app.As("alice").OpenPull("Two").RequestReview("bob")
	app.Settle()
	app.As("bob").Get(apptest.Notifications+"/notices").Want(http.StatusOK, "an administrator has removed Belfry's bot")
}

func TestAMessageThatTheOldAddressRefusesGoesToTheNewOne(t *testing.T) {
	t.Parallel()
	old, replacement, release := hooktest.New(t), chattest.New(t, model.Slack), make(chan struct{})
	old.Answer(func(w http.ResponseWriter, r *http.Request) {
		<-release
		hooktest.Reply(http.StatusNotFound, "no_service")(w, r)
	})
	app := apptest.New(t, apptest.Env("CHAT_ALLOWED_HOSTS", old.Host+","+replacement.Host))
	destination := app.As("bob").AddDestination(model.Slack, replacement, apptest.JSON{"url": old.URL + "/services/sample"})
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	old.Wait("", 1)
	app.As("bob").Patch(destination, apptest.JSON{"url": replacement.Address.URL})
	close(release)
	app.WantChats(replacement, 1, "Limits")
}

func TestTheDaysOfAHoldDoNotCountTowardsSwitchingOff(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Ntfy, nil)
	bob := app.As("bob")
	service.SetDown(true)
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.Settle()
	bob.Put(apptest.Notifications+"/away", apptest.JSON{"until": "168h"})
	app.Advance(time.Minute)
	app.Advance(7 * 24 * time.Hour)
	bob.Get(apptest.Destinations).Want(http.StatusOK, `"active":true`)

	service.SetDown(false)
	app.Advance(time.Minute)
	app.WantChats(service, 1, "review #1")
}

func TestADeadDestinationIsSwitchedOffThoughWeekendsHoldItsMessages(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Ntfy, nil)
	app.As("bob").SetSchedule("mon-fri 09:00-18:00 UTC")
	service.SetDown(true)
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	for range 9 * 4 {
		app.Advance(6 * time.Hour)
	}
	app.As("bob").Get(apptest.Notifications+"/notices").Want(http.StatusOK, "because every attempt since")
}

func TestTheBotsNoticeEndsWhenSlackTakesAMessageAgain(t *testing.T) {
	t.Parallel()
	slack := hooktest.New(t)
	works := hooktest.Reply(http.StatusOK, `{"ok":true,"team":"Acme","bot_id":"B1","user":{"id":"U1"}}`)
	slack.Answer(works)
	app := apptest.New(t, apptest.Env("CHAT_ALLOWED_HOSTS", slack.Host))
	app.Admin().Put("/api/admin/slack-bot", apptest.JSON{"url": slack.URL, "token": "xoxb-sample"})
	app.As("bob").Post(apptest.Destinations, apptest.JSON{"kind": "slack_dm"})
	slack.Answer(hooktest.Reply(http.StatusOK, `{"ok":false,"error":"missing_scope"}`))
	app.As("alice").OpenPull("One").RequestReview("bob")
	app.Settle()
	app.Admin().Get(apptest.Notifications+"/notices").Want(http.StatusOK, "Direct messages wait")

	slack.Answer(works) // An app that is installed again with its scopes keeps its token.
	app.Advance(time.Minute)
	app.WantDelivery("bob", "chat", "sent", "")
	app.Admin().Get(apptest.Notifications + "/notices").WantNot("Slack")
}

func TestTheForecastAndTheLogKnowOfARateLimit(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Slack, nil)
	bob := app.As("bob")
	service.SetDown(true)
	app.As("alice").OpenPull("One").RequestReview("bob")
	app.Settle()
	app.As("alice").OpenPull("Two").RequestReview("bob")
	app.Settle()
	service.SetDown(false)
	service.RateLimitOnce(40 * time.Minute)
	app.Advance(time.Minute)
	app.WantDelivery("bob", "chat", "pending", "Leaves Tue 10:41")
	bob.Get(apptest.Notifications+"/schedule").Want(http.StatusOK, "by chat not before Tue 10:41")

	app.Advance(41 * time.Minute)
	app.WantChats(service, 2)
	bob.Get(apptest.Notifications+"/schedule").Want(http.StatusOK, "by chat at once")
}
