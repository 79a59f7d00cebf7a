package notify_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/pushtest"
	"belfry/app/apptest/smtptest"
)

// A backlog is more than a lane takes in one turn, and more than one transaction writes.
const backlog = 260

// openMany opens issues in a repository that bob watches.
func openMany(app *apptest.App, count int) (issues []apptest.Thread) {
	app.As("bob").Watch()
	for i := range count {
		issues = append(issues, app.As("alice").OpenIssue(fmt.Sprint("Issue ", i)))
	}
	return issues
}

func wantOneMailForAll(app *apptest.App, count int) smtptest.Mail {
	app.T.Helper()
	mail := app.WantMails("bob", 1)[0]
	if want := fmt.Sprintf("%d updates in %[1]d threads", count); mail.Subject != want {
		app.T.Errorf("the subject is %q, want %q", mail.Subject, want)
	}
	app.WantRows("deliveries WHERE due_at IS NOT NULL", 0)
	return mail
}

func TestABacklogAfterAnOutageLeavesAsOneMailForEachThread(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Prefer("issue:opened", "email", "immediate")
	app.SMTP.Fail(smtptest.Down)
	issues := openMany(app, 80)
	app.Advance(time.Minute)
	issues[60].Comment("Taken along")
	app.As("bob").Mute("thread", issues[70].ID, "")

	app.SMTP.Fail(smtptest.Healthy)
	app.Advance(time.Minute)
	subjects := map[string]bool{}
	for _, mail := range app.WantMails("bob", 79) {
		subjects[mail.Subject] = true
		if strings.Contains(mail.Text, "commented") != strings.Contains(mail.Subject, "Issue 60") {
			t.Errorf("%s says\n%s", mail.Subject, mail.Text)
		}
	}
	if len(subjects) != 79 || subjects["[acme/api] Issue 70 (#71)"] {
		t.Errorf("got %v", subjects)
	}
}

func TestABacklogOfBatchesLeavesOnceOnEachChannel(t *testing.T) {
	t.Parallel()
	service := pushtest.New(t)
	app, browser := apptest.New(t, apptest.PushService(service)), service.Browser()
	app.As("bob").AddBrowser(browser)
	app.As("bob").Prefer("issue:opened", "push", "digest")
	issues := openMany(app, 60)
	app.Advance(4 * time.Minute)
	issues[30].Comment("Keeps its mail's batch open")

	app.Advance(time.Minute)
	app.WantPushes(browser, 60)
	app.WantMails("bob", 59)
	app.Advance(4 * time.Minute)
	app.WantMail("bob", 60, "opened issue #31", "commented")
}

func TestAllThatWasHeldLeavesAsOneMailHoweverMuchItIs(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	issues := openMany(app, backlog+30)
	// The lane's whole first turn finds nothing to send.
	app.As("bob").Post(apptest.Notifications+"/read", apptest.JSON{"thread_ids": threadIDs(issues[:30])})
	app.AdvanceTo("09:00")
	wantOneMailForAll(app, backlog)
}

func threadIDs(threads []apptest.Thread) (ids []int64) {
	for _, thread := range threads {
		ids = append(ids, thread.ID)
	}
	return ids
}

func TestALargeDailyDigestIsRetriedWholeUnderItsID(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 03:00 UTC"))
	app.As("bob").Put(apptest.Notifications+"/digest", apptest.JSON{"at": "08:00"})
	openMany(app, backlog)
	app.SMTP.Answer("bob@example.com", 451)
	app.AdvanceTo("08:00")
	app.WantRows("deliveries WHERE attempts = 1 AND cause = 'retry'", backlog)

	app.SMTP.Answer("bob@example.com", 0)
	app.Advance(time.Minute)
	if mail, first := wantOneMailForAll(app, backlog), app.SMTP.Deferred()[0]; mail.Header.Get("Message-ID") != first.Header.Get("Message-ID") {
		t.Error("the retry has another Message-ID")
	}
}

func TestARollUpThatACrashLeftHalfMadeStillLeavesAsOneMail(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	openMany(app, 60)
	app.Stop()
	_, err := app.SQL().Exec("UPDATE deliveries SET message_id = 'of all sixty' WHERE id <= 40")
	app.Must(err)
	app.Start()
	app.AdvanceTo("09:00")
	wantOneMailForAll(app, 60)
}

func TestAChangeOfSettingsReachesAllThatWaits(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	openMany(app, backlog)
	app.As("bob").SetSchedule("mon-fri 11:00-18:00 Europe/Berlin")
	app.AdvanceTo("10:00")
	app.WantRows("deliveries WHERE detail LIKE 'Held until Tue 11:00%'", backlog)
	app.WantMails("bob", 0)

	app.As("bob").Delete(apptest.Notifications + "/schedule")
	wantOneMailForAll(app, backlog)
}

func TestPagesShowAChangeOfSettingsWhileTheLaneIsBusy(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 03:00 UTC"))
	browser := app.SignIn("bob")
	openMany(app, 3)
	waiting, resume := app.SMTP.Stall()
	app.As("alice").OpenIssue("Urgent").Assign("bob")
	<-waiting

	app.As("bob").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1h"})
	browser.Get("/settings/notifications").Want(http.StatusOK, "Held for you: 3 notifications")
	app.As("bob").Delete(apptest.Notifications + "/dnd")
	app.As("bob").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "2h"})
	browser.Get("/notifications/history").Want(http.StatusOK, "Held until Tue 05:00")

	resume()
	app.AdvanceTo("04:59")
	app.WantMails("bob", 1)
	app.AdvanceTo("05:00")
	app.WantMail("bob", 2, "3 updates in 3 threads")
}

func TestRemindersOfManyRequestsAreOneMail(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 03:00 UTC"))
	app.As("bob").Prefer("review:requested", "email", "off")
	app.As("bob").Put(apptest.Notifications+"/reminders", apptest.JSON{"older_than": "1h"})
	for i := range 60 {
		app.As("alice").OpenPull(fmt.Sprint("Change ", i)).RequestReview("bob")
	}
	app.AdvanceTo("10:00")
	app.WantMail("bob", 1, "60 pull requests wait for your review")
}
