package webhook_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

const day = 24 * time.Hour

var everyDay = []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}

// onlyReminder is the settings of a webhook that sends nothing but a reminder.
func onlyReminder(olderThan string, days ...string) apptest.JSON {
	return apptest.JSON{"events": []string{}, "reminder": apptest.JSON{"days": days, "at": "09:00", "timezone": "UTC", "older_than": olderThan}}
}

func TestAReminderListsWhatWaitsLongestFirstWithWhoIsAway(t *testing.T) {
	t.Parallel()
	r := newRoom(t, model.Slack, onlyReminder("4h", "thu"))
	alice := r.As("alice")
	alice.Put("/api/orgs/acme/teams/infra/members/carol", nil)
	later := alice.OpenPull("Asked later")
	alice.OpenPull("Asked first").RequestReview("bob")
	alice.OpenPull("Reviewed").RequestReview("bob").As("bob").Review("APPROVE")
	alice.OpenPull("Withdrawn").RequestReview("bob").WithdrawRequest("bob")
	alice.OpenPull("Merged").RequestReview("bob").Merge()
	alice.OpenPull("Drafted").RequestReview("bob").Edit(apptest.JSON{"draft": true})
	for _, column := range []string{"is_confidential", "is_personal"} {
		_, err := r.SQL().Exec("UPDATE threads SET "+column+" = 1 WHERE id = ?", alice.OpenPull("Hidden").RequestReview("bob").ID)
		r.Must(err)
	}
	r.As("carol").Put("/api/user/notifications/away", apptest.JSON{"until": "2026-03-09"})
	r.As("bob").Put("/api/user/notifications/dnd", apptest.JSON{"until": "7d"})
	r.AdvanceTo("2026-03-05 01:00")
	later.RequestReview("carol").RequestTeamReview("infra")
	r.AdvanceTo("08:59")
	alice.OpenPull("Too young").RequestReview("bob")
	r.wantMessages(1)

	r.AdvanceTo("09:00")
	got := r.wantMessages(2)[1]
	wantInOrder(t, got.Text, "2 pull requests wait for review in acme/api", "acme/api#2: Asked first", "Waiting 1 day for bob", "acme/api#1: Asked later",
		"Waiting 8 hours for carol (away until Mon 9 Mar) and team infra (carol is away until Mon 9 Mar)")
	wantInOrder(t, strings.Join(got.Links, " "), "/acme/api/pull/2", "/acme/api/pull/1")
	if strings.Count(got.Text, "away") != 2 {
		t.Errorf("do not disturb shows in %q", got.Text)
	}
	if latest := r.hook.WantLatest("delivered", "Delivered"); latest.Event != model.RoomReminder {
		t.Errorf("the log has %+v", latest)
	}
	r.Restart()
	r.AdvanceDays(6)
	r.wantMessages(2)
}

func TestAReminderFollowsTheFilter(t *testing.T) {
	t.Parallel()
	r := newRoom(t, model.Mattermost, onlyReminder("", "mon"))
	alice := r.As("alice")
	alice.Put("/api/orgs/acme/teams/infra/members/carol", nil)
	alice.Open("pulls", apptest.JSON{"title": "Invoices", "labels": []string{"money"}, "paths": []string{"billing/a.go"}, "base": "main"}).RequestReview("bob")
	r.As("bob").Open("pulls", apptest.JSON{"title": "Servers", "base": "next"}).RequestTeamReview("infra").As("alice").RequestReview("carol")
	for filter, want := range map[string]string{
		"team:infra": "Servers for team infra", "-team:infra author:bob": "Servers for carol", "actor:bob": "Servers for team infra",
		"path:billing/**": "Invoices for bob", "label:money": "Invoices for bob", "base:main event:pr:merged": "Invoices for bob",
	} {
		r.Advance(time.Second)
		alice.Patch(r.hook.API(), apptest.JSON{"filter": filter})
		alice.Post(r.hook.API()+"/remind", nil).Want(201, "1 pull request waits")
		r.Settle()
		all := r.server.Messages()
		title, whom, _ := strings.Cut(want, " ")
		wantInOrder(t, all[len(all)-1].Text, title, "minute "+whom)
	}
	alice.Patch(r.hook.API(), apptest.JSON{"filter": "is:bot"})
	alice.Post(r.hook.API()+"/remind", nil).Want(204)
	browser := r.SignIn("alice")
	browser.Get(browser.Post(r.hook.Page()+"/remind", nil).Location()).Want(200, "nothing was sent", "The next reminder is due Mon 09:00")
	r.AdvanceTo("2026-03-09 09:00")
	r.wantMessages(7)
}

func TestAReminderComesOnceAndNeverEarlyWhenTheClocksChange(t *testing.T) {
	t.Parallel()
	for start, due := range map[string]string{"2026-03-28 12:00": "2026-03-29 01:00", "2026-10-24 12:00": "2026-10-25 00:30"} {
		reminder := apptest.JSON{"days": []string{"Sunday"}, "at": "2:30am", "timezone": "europe/berlin"}
		r := newRoom(t, model.Discord, apptest.JSON{"events": []string{}, "reminder": reminder}, apptest.At(start+" UTC"))
		r.As("alice").OpenPull("Add rate limits").RequestReview("bob")
		at, err := time.Parse("2006-01-02 15:04", due)
		r.Must(err)
		r.Advance(at.Sub(r.Now()) - time.Second)
		r.wantMessages(1)
		r.Advance(time.Second)
		r.wantMessages(2)
		r.Advance(time.Hour)
		r.wantMessages(2)
	}
}

func TestAfterDowntimeAtMostOneReminderIsSentAndNoStaleOne(t *testing.T) {
	t.Parallel()
	r := newRoom(t, model.Slack, onlyReminder("1h", everyDay...))
	r.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	r.server.SetDown(true)
	r.AdvanceTo("09:00")
	r.Stop()
	r.server.SetDown(false)
	r.Jump(3*day + time.Hour)
	r.Start()
	wantInOrder(t, r.wantMessages(2)[1].Text, "Waiting 4 days")

	r.Stop()
	r.Jump(2*day + 13*time.Hour)
	r.Start()
	r.wantMessages(2)
	r.AdvanceTo("09:00")
	r.wantMessages(3)
}

func TestANewerReminderReplacesOneThatCouldNotBeDelivered(t *testing.T) {
	t.Parallel()
	r := newRoom(t, model.Slack, onlyReminder("", everyDay...))
	alice := r.As("alice")
	alice.OpenPull("Add rate limits").RequestReview("bob")
	r.server.SetDown(true)
	r.AdvanceTo("09:00")
	alice.Post(r.hook.API()+"/remind", nil)
	r.AdvanceTo("09:00")
	r.server.SetDown(false)
	r.Advance(time.Minute)
	wantInOrder(t, r.wantMessages(2)[1].Text, "Waiting 1 day")
	log := r.hook.Deliveries()
	if len(log) != 4 || log[1].Status != "failed" || !strings.HasSuffix(log[2].Summary, "Dropped as out of date") {
		t.Errorf("the log is %+v", log)
	}
	alice.Post(r.hook.API()+"/recover", apptest.JSON{"since": "7d"}).Want(200, `"recovered":0`)
	redeliver := r.hook.API() + "/deliveries/" + log[0].ID + "/redeliver"
	alice.Post(redeliver, nil)
	r.wantMessages(3)
	alice.Patch(r.hook.API(), apptest.JSON{"content_type": "json", "reminder": nil})
	alice.Try("POST", redeliver, nil).Want(422, "only be sent to a chat")
}

func TestAReminderIsSetChangedAndRemoved(t *testing.T) {
	t.Parallel()
	r := newRoom(t, model.Slack, onlyReminder("2d", "Friday", "mon"))
	alice := r.As("alice")
	const stored = `"reminder":{"days":["mon","fri"],"at":"09:00","timezone":"UTC","older_than":"48h0m0s"},"next_reminder_at":"2026-03-06T09:00:00Z"`
	for field, value := range map[string]any{"days": []string{}, "at": "24:00", "timezone": "Mars", "older_than": "-1h"} {
		alice.Try("PATCH", r.hook.API(), apptest.JSON{"reminder": apptest.JSON{field: value}}).Want(422, "reminder."+field)
	}
	alice.Try("PATCH", r.hook.API(), apptest.JSON{"reminder": true}).Want(422, "reminder")
	alice.Try("PATCH", r.hook.API(), apptest.JSON{"content_type": "json"}).Want(422, "content_type", "reminder")
	alice.Try("POST", "/api/repos/acme/api/hooks", apptest.JSON{"url": r.server.Address.URL, "reminder": apptest.JSON{}}).Want(422, "reminder: only")
	alice.Patch(r.hook.API(), apptest.JSON{"filter": "base:main"}).Want(200, stored)
	alice.Patch(r.hook.API(), apptest.JSON{"reminder": apptest.JSON{"at": "6pm"}}).Want(200, `"at":"18:00"`, "48h", "2026-03-06T18:00")

	browser, settings := r.SignIn("alice"), r.hook.Page()+"/settings"
	form := url.Values{
		"url": {r.server.Address.URL}, "content_type": {"slack"}, "token": {"of a hidden field"},
		"reminder": {"true"}, "reminder.at": {"10:30"}, "reminder.older_than": {"4h0m0s"},
	}
	browser.Try("POST", settings, form).Want(422, "Choose at least one day", `value="10:30"`)
	form["reminder.days"] = []string{"tue", "wed"}
	browser.Get(browser.Post(settings, form).Location()).Want(200, "On Tue and Wed at 10:30 (UTC), it lists the review requests older than 4 hours.")

	alice.Patch(r.hook.API(), apptest.JSON{"active": false, "filter": ""}).Want(200, `"next_reminder_at":null`)
	alice.Try("POST", r.hook.API()+"/remind", nil).Want(422, "switched off")
	alice.OpenPull("Add rate limits").RequestReview("bob")
	r.AdvanceTo("2026-03-04 10:30")
	alice.Patch(r.hook.API(), apptest.JSON{"active": true, "reminder": nil}).Want(200, `"reminder":null`)
	r.AdvanceTo("2026-03-10 10:30")
	r.wantMessages(1)
}

func TestAnOrganizationsReminderCountsWhatDoesNotFit(t *testing.T) {
	t.Parallel()
	const pulls = 5000
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	first := app.As("alice").OpenPull("The oldest").RequestReview("bob")
	_, err := app.SQL().Exec(`
		WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)
		INSERT INTO threads (repo_id, kind, number, ref, title, state, is_draft, is_confidential, head_sha, forge_url, author_id, created_at, updated_at)
		SELECT repo_id, kind, i, '#' || i, 'Another', state, 0, 0, '', '', author_id, created_at, updated_at FROM threads, n WHERE id = ?2;
		INSERT INTO review_requests (thread_id, person_id, state, changed_at)
		SELECT t.id, rr.person_id, rr.state, rr.changed_at + t.number FROM threads t, review_requests rr WHERE t.title = 'Another'`, pulls, first.ID)
	app.Must(err)
	settings := onlyReminder("1h", "wed")
	settings["url"], settings["content_type"] = receiver.URL+"/room", "slack"
	app.As("alice").Post("/api/orgs/acme/hooks", settings)
	app.AdvanceTo("09:00")
	wantInOrder(t, string(app.WantWebhooks(receiver, model.RoomReminder, 1)[0].Body), fmt.Sprint(pulls, " pull requests wait for review in acme"), "The oldest", "and 49")
}

func TestAReminderHasThePathsReadThatItsFilterNeeds(t *testing.T) {
	t.Parallel()
	f := newFolderHook(t, model.Gitea, "")
	settings := onlyReminder("", everyDay...)
	settings["content_type"], settings["filter"] = "slack", "path:billing/**"
	f.Admin().Patch(f.API(), settings)
	f.open("Invoices", "billing/invoice.go").Ask("alice", "bob")
	f.open("Typo", "README.md").Ask("alice", "bob")
	f.AdvanceTo("09:00")
	f.Advance(time.Minute)
	wantInOrder(t, string(f.WantWebhooks(f.receiver, model.RoomReminder, 1)[0].Body), "Invoices", "1 pull request waits")
}

func TestTheWeekBetweenTwoRemindersIsNotTimeSpentFailing(t *testing.T) {
	t.Parallel()
	r := newRoom(t, model.Slack, onlyReminder("", "wed"))
	r.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	r.server.SetDown(true)
	r.AdvanceTo("09:00")
	r.AdvanceTo("22:00")
	r.AdvanceTo("2026-03-11 09:00")
	r.hook.WantState("failing")
}

func TestAReminderInSlacksFormatFitsDiscord(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	for range 20 {
		app.As("alice").OpenPull(strings.Repeat("A long title. ", 6)).RequestReview("bob")
	}
	app.As("alice").AddWebhook(receiver.URL+"/api/webhooks/1/key/slack?thread_id=2", apptest.JSON{"content_type": "slack"}, onlyReminder("", everyDay...))
	app.AdvanceTo("09:00")
	var body struct{ Text string }
	app.Must(json.Unmarshal(app.WantWebhooks(receiver, model.RoomReminder, 1)[0].Body, &body))
	if count := len([]rune(body.Text)); count > 2000 || !strings.HasSuffix(body.Text, " more") {
		t.Errorf("the text has %d characters: %s", count, body.Text)
	}
}

func TestAReminderThatEndsEarlyLeavesNoTimeSpentFailing(t *testing.T) {
	t.Parallel()
	r := newRoom(t, model.Slack, onlyReminder("", "wed"))
	pull := r.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	r.server.SetDown(true)
	r.AdvanceTo("09:00")
	pull.WithdrawRequest("bob")
	r.As("alice").Post(r.hook.API()+"/remind", nil).Want(204)
	pull.RequestReview("bob")
	r.AdvanceTo("2026-03-11 09:00")
	r.hook.WantState("failing")
}
