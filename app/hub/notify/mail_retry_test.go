package notify_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/smtptest"
	"belfry/app/send"
)

func TestMailServerDownForAnHourLosesNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.SMTP.Fail(smtptest.Down)
	app.As("alice").OpenPull("First").RequestReview("bob")
	for minute := range 60 {
		app.Advance(time.Minute)
		if minute%3 == 0 {
			app.As("alice").OpenPull(fmt.Sprint("Change ", minute)).RequestReview("bob", "carol")
		}
	}
	if d := app.WantDelivery("carol", "email", "pending", "leaves when it is back"); d.Attempts != 0 {
		t.Errorf("the outage cost %d attempts", d.Attempts)
	}
	if probes := app.SMTP.Connections(); probes != 61 {
		t.Errorf("%d connections in an hour", probes)
	}
	const notice = "The mail server cannot be reached"
	app.SignIn("root").Get("/notifications").Want(http.StatusOK, notice)

	app.SMTP.Fail(smtptest.Healthy)
	app.Advance(time.Minute)
	app.SignIn("root").Get("/notifications").WantNot(notice)
	app.WantMails("bob", 21)
	app.WantMails("carol", 20)
	app.WantDelivery("carol", "email", "sent", "as soon as it could leave")
}

func TestMailWaitsOutEachFaultOfTheServerHoweverLong(t *testing.T) {
	t.Parallel()
	for _, fault := range []smtptest.Fault{smtptest.Down, smtptest.Hanging, smtptest.RefuseLogin} {
		app := apptest.New(t)
		if fault == smtptest.Hanging {
			app.SetEnv("SMTP_URL", app.SMTP.URL+"&timeout=100ms")
			app.Restart()
		}
		app.SMTP.Fail(fault)
		app.As("alice").OpenPull("Limits").RequestReview("bob")
		app.Advance(100 * time.Hour)
		app.WantDelivery("bob", "email", "pending", "mail server")

		app.SMTP.Fail(smtptest.Healthy)
		app.SetEnv("SMTP_URL", app.SMTP.URL)
		app.Restart()
		app.Advance(time.Minute)
		app.WantMails("bob", 1)
		if strings.Contains(app.Log(), "p@ss") {
			t.Errorf("the log holds the password:\n%s", app.Log())
		}
	}
}

func TestRetryKeepsItsMessageAndItsID(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.SMTP.Answer("bob@example.com", 451)
	pull := app.As("alice").OpenPull("Limits").RequestReview("bob")
	for _, longest := range []time.Duration{6 * time.Second, 18 * time.Second, 54 * time.Second} {
		if wait := app.WantDelivery("bob", "email", "pending", "(451)").DueAt.Sub(app.Now()); wait > longest || wait < longest*2/3 {
			t.Errorf("the next attempt is in %v, want about %v", wait, longest*5/6)
		}
		app.Advance(longest)
	}
	pull.Comment("Later news")
	app.SMTP.Answer("bob@example.com", 0)
	app.Restart()
	app.Advance(3 * time.Minute)

	mail := app.WantMail("bob", 1, "asked you to review")
	for _, offered := range app.SMTP.Deferred() {
		if offered.Header.Get("Message-ID") != mail.Header.Get("Message-ID") || offered.Text != mail.Text {
			t.Errorf("an attempt was\n%s\nand the last\n%s", offered.Raw, mail.Raw)
		}
	}
	app.Advance(quietPeriod)
	app.WantMail("bob", 2, "commented on")
}

func TestMessageThatLosesARowGetsAnotherID(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	withdrawn := app.As("alice").OpenPull("Withdrawn").RequestReview("bob")
	app.As("alice").OpenPull("Kept").RequestReview("bob")
	app.SMTP.Answer("bob@example.com", 451)
	app.AdvanceTo("09:00")
	withdrawn.WithdrawRequest("bob")
	app.SMTP.Answer("bob@example.com", 0)
	app.Advance(time.Minute)

	mail := app.WantMail("bob", 1, "Kept")
	if strings.Contains(mail.Text, "Withdrawn") || mail.Header.Get("Message-ID") == app.SMTP.Deferred()[0].Header.Get("Message-ID") {
		t.Errorf("got\n%s", mail.Raw)
	}
}

func TestRetriesEndAfterThreeDaysHeldTimeAside(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.SMTP.Answer("bob@example.com", 451)
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.Advance(40 * time.Hour)
	app.As("bob").Put(apptest.Notifications+"/away", apptest.JSON{"until": "100h"})
	app.Advance(time.Hour)
	app.WantDelivery("bob", "email", "held", "")
	app.Advance(99 * time.Hour)
	app.Advance(31 * time.Hour)
	app.WantDelivery("bob", "email", "pending", "tried again")
	app.Advance(time.Hour)
	app.WantDelivery("bob", "email", "failed", "given up after 5 attempts")
}

func TestRefusedAddressFailsOnceAndOthersArrive(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.SMTP.Answer("bob@example.com", 550)
	app.As("alice").OpenPull("Limits").RequestReview("bob", "carol")
	app.Advance(time.Hour)
	app.WantMails("carol", 1)
	if d := app.WantDelivery("bob", "email", "failed", "refused your address (550)"); d.Attempts != 1 {
		t.Errorf("%d attempts", d.Attempts)
	}
}

func TestOverlappingSweepsAndRestartsMailEachRowOnce(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	logins := []string{"bob"}
	for i := range 30 {
		logins = append(logins, fmt.Sprint("user", i))
		app.AddCollaborator(logins[i+1]).SetSchedule(officeHours)
	}
	app.As("alice").OpenPull("One").RequestReview(logins...)
	app.As("alice").OpenPull("Two").RequestReview(logins...)
	app.Jump(6 * time.Hour)
	for range 3 {
		for range 20 {
			app.Jobs.Sweep()
		}
		app.Restart()
	}
	for _, login := range logins {
		app.WantMail(login, 1, "2 updates in 2 threads")
	}
}

func TestImmediateMailPassesAReleasedBacklog(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	const backlog = 100
	for i := range backlog {
		app.AddCollaborator(fmt.Sprint("user", i)).Watch()
	}
	issue := app.As("alice").OpenIssue("For everyone")
	waiting, resume := app.SMTP.Stall()
	defer resume()
	app.Jump(quietPeriod)
	<-waiting
	issue.Assign("bob")
	resume()

	app.WantMails("bob", 1)
	mails := app.SMTP.All()
	place := slices.IndexFunc(mails, func(m smtptest.Mail) bool { return m.To == "bob@example.com" })
	if len(mails) != backlog+1 || place > backlog/2 || app.SMTP.Connections() > send.MailConnections {
		t.Errorf("it came as number %d of %d, over %d connections", place+1, len(mails), app.SMTP.Connections())
	}
}
