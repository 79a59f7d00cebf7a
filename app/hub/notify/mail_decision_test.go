package notify_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
)

// acmeAPI gives the ids of the sample repository and its organization.
func acmeAPI(app *apptest.App) (repo, org int64) {
	app.Must(app.SQL().QueryRow("SELECT id, org_id FROM repos WHERE slug = 'acme/api'").Scan(&repo, &org))
	return repo, org
}

// A request waits in a batch while two conditions come to apply to it. When
// the batch closes, the log must give the earlier of the two.
func TestDecisionIsMadeAtTheMomentOfSending(t *testing.T) {
	t.Parallel()
	type change = func(*apptest.App, apptest.Thread)
	table := []struct {
		status, detail string
		apply          change
	}{
		{"skipped", "Mail is not configured", func(app *apptest.App, _ apptest.Thread) { app.SetEnv("SMTP_URL", ""); app.Restart() }},
		{"skipped", "You unsubscribed", func(app *apptest.App, pull apptest.Thread) { app.As("bob").Delete(pull.SubscriptionAPI()) }},
		{"skipped", "You muted the organization acme", func(app *apptest.App, _ apptest.Thread) {
			_, org := acmeAPI(app)
			app.As("bob").Mute("organization", org, "")
		}},
		{"skipped", "You muted the repository acme/api until Tue 18:00", func(app *apptest.App, _ apptest.Thread) {
			repo, _ := acmeAPI(app)
			app.As("bob").Mute("repository", repo, "8h")
		}},
		{"skipped", "You muted this thread", func(app *apptest.App, pull apptest.Thread) { app.As("bob").Mute("thread", pull.ID, "") }},
		{"skipped", "You turned mail off for review requests", func(app *apptest.App, _ apptest.Thread) { app.As("bob").Prefer("review:requested", "email", "off") }},
		{"skipped", "You had already read it", func(app *apptest.App, pull apptest.Thread) {
			app.As("bob").Post(apptest.Notifications+"/read", apptest.JSON{"thread_ids": []int64{pull.ID}})
		}},
		{"skipped", "The review request was withdrawn", func(_ *apptest.App, pull apptest.Thread) { pull.WithdrawRequest("bob") }},
		{"held", "since do not disturb is on", func(app *apptest.App, _ apptest.Thread) {
			app.As("bob").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1h"})
		}},
		{"held", "Held until Tue 14:00, when your hours begin", func(app *apptest.App, _ apptest.Thread) { app.As("bob").SetSchedule("mon-fri 14:00-18:00 UTC") }},
		{"sent", "Sent when its batch closed", func(*apptest.App, apptest.Thread) {}},
	}
	for i, first := range table {
		for _, second := range table[min(i+1, len(table)-1):] {
			t.Run(first.detail+" before "+second.detail, func(t *testing.T) {
				t.Parallel()
				app := apptest.New(t)
				app.As("bob").Prefer("review:requested", "email", "digest")
				pull := app.As("alice").OpenPull("Limits").RequestReview("bob")
				app.WantDelivery("bob", "email", "pending", "Waits")
				second.apply(app, pull)
				first.apply(app, pull)
				app.Advance(quietPeriod)
				app.WantDelivery("bob", "email", first.status, first.detail)
				if first.status == "skipped" {
					app.AdvanceTo("14:00") // when every hold has ended
					app.WantDelivery("bob", "email", first.status, first.detail)
				}
				if mails := len(app.SMTP.All()); (mails == 1) != (first.status == "sent") {
					t.Errorf("%d mails", mails)
				}
			})
		}
	}
}

func TestRequestThatIsOverByMorningIsNotMailed(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	for _, login := range []string{"bob", "carol"} {
		app.As("alice").Put("/api/orgs/acme/teams/api/members/"+login, nil)
	}
	for _, event := range []string{"pr:merged", "pr:closed", "review:submitted"} {
		app.As("bob").Prefer(event, "email", "off")
	}
	alice := app.As("alice")
	want := map[int64]string{
		alice.OpenPull("One").RequestReview("bob").WithdrawRequest("bob").ID:             "The review request was withdrawn",
		alice.OpenPull("Two").RequestReview("bob").Merge().ID:                            "The pull request was merged in the meantime",
		alice.OpenPull("Three").RequestReview("bob").Close().ID:                          "The pull request was closed in the meantime",
		alice.OpenPull("Four").RequestTeamReview("api").As("carol").Review("APPROVE").ID: "The review request was already answered",
	}
	app.AdvanceTo("09:00")
	app.WantMails("bob", 0)
	for _, d := range app.Deliveries("bob") {
		if d.Event == "review:requested" && d.Status == "skipped" && d.Detail == want[d.ThreadID] {
			delete(want, d.ThreadID)
		}
	}
	if len(want) > 0 {
		t.Errorf("the log lacks %v", want)
	}
}

func TestAccessLostWhileADigestWaits(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := watchedIssue(app).Comment("A secret")
	app.As("bob").Mute("thread", issue.ID, "1m")
	app.As("alice").Delete("/api/repos/acme/api/collaborators/bob")
	app.As("bob").Get(apptest.Notifications + "/mutes").WantNot("acme")
	app.SignIn("bob").Get("/settings/notifications").WantNot("Slow start")
	app.Advance(quietPeriod)

	app.WantMails("bob", 0)
	if log := app.Deliveries("bob"); len(log) != 0 || app.Rows("deliveries WHERE cause = 'no_access'") != 1 {
		t.Errorf("bob sees %+v", log)
	}
	app.As("bob").Try(http.MethodPost, apptest.Notifications+"/mutes", apptest.JSON{"subject_type": "thread", "subject_id": issue.ID}).Want(http.StatusNotFound)
}

func TestDeletedAccountKeepsItsLogAndGetsNothingMore(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.WantMails("bob", 1)
	pull.Comment("Still waiting")
	app.Admin().Delete("/api/admin/users/bob")
	app.Advance(quietPeriod)

	app.WantMails("bob", 1)
	if app.Rows("deliveries WHERE user_id IS NULL AND status = 'sent' AND address = 'bob@example.com'") != 1 ||
		app.Rows("deliveries WHERE user_id IS NULL AND status = 'skipped' AND cause = 'account_gone'") != 1 {
		t.Error("the log is not as it was left")
	}
}

func TestMuteKeepsTheInboxLineAndEndsOnTime(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Slow start")
	app.As("bob").Mute("thread", issue.ID, "1h")
	app.As("bob").Mute("thread", issue.ID, "tomorrow")
	app.As("bob").Get(apptest.Notifications+"/mutes").Want(http.StatusOK, `"expires_at":"2026-03-04T08:00:00Z"`).WantNot("T11:00")
	app.AdvanceTo("07:59")
	issue.Comment("Look, @bob")

	app.WantDelivery("bob", "email", "skipped", "You muted this thread until Wed 08:00")
	if inbox := app.Inbox("bob"); len(inbox.Items) != 1 || !inbox.Items[0].Muted || inbox.Unread != 0 {
		t.Errorf("got %+v", inbox)
	}
	app.AdvanceTo("08:00")
	app.WantMails("bob", 0)
	app.As("bob").Get(apptest.Notifications+"/mutes").Want(http.StatusOK, `"items":[]`)
	issue.Comment("Again, @bob")
	app.WantMail("bob", 1, "alice mentioned you in #1")
}

func TestUnmutingSendsNoBacklog(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	repo, _ := acmeAPI(app)
	mute := fmt.Sprint(apptest.Notifications, "/mutes/", app.As("bob").Mute("repository", repo, ""))
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.As("carol").Try(http.MethodDelete, mute, nil).Want(http.StatusNotFound)
	app.As("bob").Delete(mute)
	app.Advance(time.Hour)
	app.WantMails("bob", 0)
	app.As("alice").OpenPull("More limits").RequestReview("bob")
	app.WantMails("bob", 1)
}

func TestMutedActorIsSilentButOthersOnTheirThreadAreNot(t *testing.T) {
	t.Parallel()
	for sentence, mute := range map[string]apptest.JSON{
		"You muted carol":    {"subject_type": "actor", "login": " @Carol"},
		"You muted all bots": {"subject_type": "bots"},
	} {
		app := apptest.New(t)
		_, err := app.SQL().Exec("UPDATE people SET is_bot = 1 WHERE login = 'carol'")
		app.Must(err)
		app.As("bob").Post(apptest.Notifications+"/mutes", mute)
		pull := app.As("carol").OpenPull("Bump a dependency").RequestReview("bob")
		app.WantDelivery("bob", "email", "skipped", sentence)
		pull.As("alice").Comment("This one matters")
		app.Advance(quietPeriod)
		app.WantMail("bob", 1, "alice commented on #1")
	}
}

func TestBreakThroughLeavesAtNightAndTheRestWaits(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	app.As("bob").SetSchedule(officeHours, "review:requested")
	app.As("alice").OpenIssue("Slow start").Assign("bob")
	app.As("alice").OpenPull("Urgent").RequestReview("bob")
	app.WantMail("bob", 1, "Urgent")
	app.AdvanceTo("09:00")
	app.WantMail("bob", 2, "assigned you #1")
}

func TestChangedSettingsTakeEffectOnWhatIsHeld(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	bob := app.As("bob")
	app.As("alice").OpenPull("One").RequestReview("bob")
	app.As("alice").OpenPull("Two").RequestReview("bob")

	bob.SetSchedule("wed 10:00-18:00 Europe/Berlin")
	app.WantDelivery("bob", "email", "held", "Held until Wed 10:00")
	bob.Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "2h"})
	bob.SetSchedule("mon-fri 09:00-18:00 Asia/Tokyo") // where it is 11:00
	app.WantDelivery("bob", "email", "held", "Held until Tue 13:00, since do not disturb is on")
	bob.Delete(apptest.Notifications + "/dnd")
	app.WantMail("bob", 1, "One", "Two")
}

func TestDoNotDisturbEndsByItself(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := watchedIssue(app).Comment("Before the pause")
	app.As("bob").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "2h"}).Want(http.StatusOK, `"until":"2026-03-03T12:00:00Z"`)
	issue.Assign("bob")
	app.AdvanceTo("11:59")
	app.WantMails("bob", 0)
	app.AdvanceTo("12:00")
	app.WantMail("bob", 1, "commented on #1", "assigned you #1")
	app.As("bob").Get(apptest.Notifications+"/dnd").Want(http.StatusOK, `"until":null`)
}

func TestAwayHoldsForDaysAndShowsWhereDoNotDisturbDoesNot(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	app.As("bob").Put(apptest.Notifications+"/away", apptest.JSON{"until": "2026-03-09"})
	app.As("carol").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "2026-03-09"})
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.WantDelivery("bob", "email", "held", "Held until Mon 09:00, since you are away")
	for login, want := range map[string]bool{"bob": true, "carol": false} {
		user, err := app.Hub.User(t.Context(), login)
		app.Must(err)
		if until, err := app.Hub.AwayUntil(t.Context(), user.ID); err != nil || (until != 0) != want {
			t.Errorf("%s is away until %v, %v", login, until, err)
		}
	}
	app.AdvanceTo("2026-03-09 09:00")
	app.WantMails("bob", 1)
}

func TestMentionsStillArriveWhenCommentsAreOff(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Prefer("comment:created", "email", "off")
	issue := watchedIssue(app).Comment("Chatter")
	app.WantDelivery("bob", "email", "skipped", "You turned mail off for comments")
	issue.Comment("Yours, @bob")
	app.WantMail("bob", 1, "mentioned you")

	app.As("bob").Prefer("comment:created", "email", "default")
	if rows := app.Rows("preferences"); rows != 0 {
		t.Errorf("%d defaults are stored", rows)
	}
}
