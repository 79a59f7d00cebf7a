package notify_test

import (
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
)

func TestDailyDigestIsOneMailAtItsTime(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	app.As("bob").Put(apptest.Notifications+"/digest", apptest.JSON{"at": "16:00"})
	issue := watchedIssue(app).Comment("At night")
	app.WantDelivery("bob", "email", "pending", "Waits for your daily digest, Tue 16:00")
	app.AdvanceTo("11:00")
	app.As("alice").OpenIssue("Another")
	app.As("alice").OpenPull("Urgent").RequestReview("bob")
	app.WantMail("bob", 1, "asked you to review #3")

	app.AdvanceTo("15:59")
	issue.Comment("Last minute")
	app.WantMails("bob", 1)
	app.AdvanceTo("16:00")
	app.WantMail("bob", 2, "3 updates in 2 threads")
	app.Advance(48 * time.Hour)
	app.WantMails("bob", 2)
}

func TestDailyDigestWaitsForTheWindow(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	app.As("bob").Put(apptest.Notifications+"/digest", apptest.JSON{"at": "07:00"})
	watchedIssue(app).Comment("At night")
	app.AdvanceTo("08:59")
	app.WantMails("bob", 0)
	app.AdvanceTo("09:00")
	app.WantMails("bob", 1)
}

func TestReminderListsOldRequestsAsTheDayStartsAndIsNeverEmpty(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 10:00 Europe/Berlin"))
	bob, alice := app.As("bob"), app.As("alice")
	bob.SetSchedule(officeHours)
	bob.Prefer("review:requested", "email", "off")
	bob.Put(apptest.Notifications+"/reminders", apptest.JSON{"older_than": "1d"})
	alice.Put("/api/orgs/acme/teams/api/members/bob", nil)
	direct, team := alice.OpenPull("Direct").RequestReview("bob"), alice.OpenPull("Team").RequestTeamReview("api")
	bob.Mute("thread", alice.OpenPull("Muted").RequestReview("bob").ID, "")

	app.AdvanceTo("2026-03-04 09:00")
	app.WantMails("bob", 0)
	app.AdvanceTo("12:00")
	young := alice.OpenPull("Young").RequestReview("bob")
	app.AdvanceTo("2026-03-05 08:59")
	app.WantMails("bob", 0)
	app.AdvanceTo("09:00")
	mail := app.WantMail("bob", 1, "alice asked you to review #1: Direct", "alice asked your team api to review #2: Team")
	if mail.Subject != "Reminder: 2 pull requests wait for your review" || strings.Contains(mail.Text, "Young") {
		t.Errorf("got\n%s", mail.Raw)
	}

	for _, pull := range []apptest.Thread{direct, team, young} {
		pull.As("bob").Review("APPROVE")
	}
	app.AdvanceTo("2026-03-06 09:00")
	app.WantMails("bob", 1)
}
