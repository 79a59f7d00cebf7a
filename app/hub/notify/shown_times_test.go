package notify_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/smtptest"
	"belfry/app/model"
	"belfry/app/rules"
)

const settingsPage = "/settings/notifications"

// submit sends a form of the settings page, and gives the page that comes back.
func submit(browser apptest.Client, form string, fields ...string) apptest.Response {
	browser.App.T.Helper()
	return browser.Get(browser.TryForm(settingsPage+form, fields...).Want(http.StatusSeeOther).Location())
}

func TestDigestAtTheEndOfTheHoursIsShownWhenItLeaves(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-06 10:00 Europe/Berlin"))
	bob, browser := app.As("bob"), app.SignIn("bob")
	bob.SetSchedule(officeHours)
	bob.Put(apptest.Notifications+"/digest", apptest.JSON{"at": "18:00"})
	bob.Prefer("review:requested", "email", "digest")
	app.As("alice").OpenPull("Limits").RequestReview("bob")

	const monday = "Mon 09:00, when your hours begin"
	browser.Get("/notifications/history").Want(http.StatusOK, "Waits for your daily digest, "+monday)
	browser.Get(settingsPage).Want(http.StatusOK, "by mail "+monday, "What comes in now leaves "+monday)
	app.AdvanceTo("2026-03-07 12:00")
	browser.Get(settingsPage).Want(http.StatusOK, "by mail "+monday).WantNot("Sat 18:00")
	app.AdvanceTo("2026-03-09 08:59")
	app.WantMails("bob", 0)
	app.AdvanceTo("09:00")
	app.WantMails("bob", 1)
}

func TestPauseMessagesSayWhenTheHoldReallyEnds(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 17:00 Europe/Berlin"))
	app.As("bob").SetSchedule(officeHours)
	bob := app.SignIn("bob")
	const held, away = "Mail, push and chat are held until ", "Fri 09:00, since you are away and come back outside your hours."

	submit(bob, "/dnd", "until", "30m").Want(http.StatusOK, held+"Tue 17:30, since do not disturb is on.")
	submit(bob, "/dnd", "until", "2h").Want(http.StatusOK, held+"Wed 09:00, since do not disturb is on and ends outside your hours.")
	submit(bob, "/away", "until", "2026-03-06").Want(http.StatusOK, held+away, "Quiet until Fri 09:00")
	submit(bob, "/dnd/delete").Want(http.StatusOK, "Do not disturb is off. "+held+away)
	submit(bob, "/schedule/delete").Want(http.StatusOK, "Your hours are removed. "+held+"Fri 08:00, since you are away.")

	app.As("bob").SetSchedule(officeHours, "mention")
	app.AdvanceTo("20:00")
	submit(bob, "/away/delete").Want(http.StatusOK, "You are no longer away. "+held+"Wed 09:00, when your hours begin. What you let break through can come sooner.")
	app.AdvanceTo("09:00")
	submit(bob, "/away/delete").Want(http.StatusOK, "You are no longer away. Mail, push and chat are not being held.")
}

func TestSettingsSayWhatTheStatusPageSaysOfMail(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	want := func(settings, status string) {
		t.Helper()
		app.SignIn("bob").Get(settingsPage).Want(http.StatusOK, settings)
		app.SignIn("root").Get("/admin/status").Want(http.StatusOK, status)
	}
	app.SMTP.Fail(smtptest.Down)
	app.As("alice").OpenPull("Limits").RequestReview("carol")
	app.Settle()
	app.Restart()
	want("only when the mail server works again", "Mail has been down since")

	app.SMTP.Fail(smtptest.Healthy)
	app.SMTP.Answer("carol@example.com", 451)
	for range 3 {
		app.Advance(10 * time.Minute)
	}
	want("but perhaps not by mail", "times in a row")

	app.As("carol").Post(apptest.Notifications+"/read", apptest.JSON{"all": true})
	app.Advance(25 * time.Hour)
	want("and by mail at once.", "Working")
}

func TestSettingsDoNotPromiseMailThatCannotCome(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	app.SMTP.Fail(smtptest.Down)
	pull := app.As("alice").OpenPull("Limits").RequestReview("carol")
	app.Settle()
	const down = "but by mail only when the mail server works again."
	bob.Get(settingsPage).Want(http.StatusOK, down)
	app.As("bob").Get(apptest.Notifications+"/schedule").Want(http.StatusOK, down)
	submit(bob, "/dnd", "until", "1h").Want(http.StatusOK, "by mail Tue 11:00, since do not disturb is on, if the mail server works again by then.")

	app.SMTP.Fail(smtptest.Healthy)
	app.Advance(time.Hour)
	const failed = "Your last notification by mail did not arrive. The mail server refused your address (550)."
	bob.Get(settingsPage).Want(http.StatusOK, "and by mail at once.").WantNot(failed)
	app.SMTP.Answer("bob@example.com", 550)
	pull.RequestReview("bob")
	app.Settle()
	bob.Get(settingsPage).Want(http.StatusOK, failed)
	app.SMTP.Answer("bob@example.com", 0)
	pull.Assign("bob")
	app.Settle()
	bob.Get(settingsPage).WantNot(failed)
}

func TestRetryThatFallsOutsideTheHoursIsShownWhenItLeaves(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 17:59 Europe/Berlin"), apptest.Env("BELFRY_RETRY_BASE", "2m"))
	app.As("bob").SetSchedule(officeHours)
	app.SMTP.Answer("bob@example.com", 451)
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	due := app.WantDelivery("bob", "email", "pending", "Waits until Wed 09:00, when your hours begin").DueAt
	app.SMTP.Answer("bob@example.com", 0)
	app.Advance(due.Sub(app.Now()) - time.Second)
	app.WantMails("bob", 0)
	app.Advance(time.Second)
	app.WantMails("bob", 1)
}

func TestEveryTimeShownIsWhenTheMailLeaves(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			// The clocks change on the Sunday of this week.
			app := apptest.New(t, apptest.At(fmt.Sprintf("2026-03-%d %02d:57 Europe/Berlin", 25+random.IntN(4), random.IntN(24))))
			chooseSettings(app, random)
			makeNews(app, random)

			var settings struct {
				RightNow string `json:"right_now"`
			}
			app.As("bob").Get(apptest.Notifications + "/schedule").Into(&settings)
			asked := app.Now()
			app.As("alice").OpenPull("Last").RequestReview("bob")
			left := followToTheEnd(app)
			if want := shownAs(left, asked); !strings.Contains(settings.RightNow, "by mail "+want) {
				t.Errorf("the request left %s, but the settings said %q", want, settings.RightNow)
			}
		})
	}
}

// chooseSettings favours hours and digests that are about to end or begin, where one wait leads to another.
func chooseSettings(app *apptest.App, random *rand.Rand) {
	bob := app.As("bob")
	clock := func() string {
		return fmt.Sprintf("%02d:00", []int{app.Now().Hour() + 1, random.IntN(24)}[random.IntN(2)]%24)
	}
	days := rules.Days(1+random.IntN(127)) | rules.Days(random.IntN(2))<<app.Now().Weekday()
	breakThrough := []string{"mention", "review:requested"}[:random.IntN(3)]
	bob.Watch()
	bob.SetSchedule(strings.Join(days.Names(), ",")+" "+clock()+"-"+clock()+" Europe/Berlin", breakThrough...)
	for _, topic := range []string{"review:requested", "comment:created"} {
		bob.Prefer(topic, "email", []string{"immediate", "digest"}[random.IntN(2)])
	}
	if random.IntN(2) == 0 {
		bob.Put(apptest.Notifications+"/digest", apptest.JSON{"at": clock()})
	}
	for _, pause := range []string{"/dnd", "/away"} {
		if random.IntN(4) == 0 {
			bob.Put(apptest.Notifications+pause, apptest.JSON{"until": fmt.Sprint(1+random.IntN(3000), "m")})
		}
	}
}

func makeNews(app *apptest.App, random *rand.Rand) {
	issues := []apptest.Thread{app.As("alice").OpenIssue("A"), app.As("alice").OpenIssue("B")}
	for range 4 {
		issues[random.IntN(2)].Comment([]string{"News", "News", "For @bob"}[random.IntN(3)])
		app.Advance(time.Duration(random.IntN(60)) * time.Second)
	}
}

// followToTheEnd passes time until nothing waits, and gives when the newest delivery left. Each
// must keep showing the time that it showed first, and leave then and not a moment sooner.
func followToTheEnd(app *apptest.App) time.Time {
	first, start := app.Deliveries("bob"), app.Now()
	for log := first; ; log = app.Deliveries("bob") {
		var times []time.Time
		for i, d := range log {
			shown := first[i].DueAt
			if !shown.After(app.Now()) {
				if d.Status != "sent" {
					app.T.Fatalf("at %v, %+v has not left: %+v", app.Now(), first[i], d)
				}
				continue
			}
			hasNoTime := d.Cause == "batch" && shown.Sub(app.Now()) <= quietPeriod
			if !d.DueAt.Equal(shown) || !hasNoTime && !strings.Contains(d.Detail, shownAs(shown, app.Now())) {
				app.T.Fatalf("at %v, %+v has become %+v", app.Now(), first[i], d)
			}
			times = append(times, shown)
		}
		if len(times) == 0 {
			return slices.MaxFunc([]time.Time{start, first[0].DueAt.In(start.Location())}, time.Time.Compare)
		}
		app.Advance(nextStep(slices.MinFunc(times, time.Time.Compare).Sub(app.Now())))
	}
}

// nextStep halves a wait, so that the lane wakes on the way, and stops a second before its end.
func nextStep(wait time.Duration) time.Duration {
	switch {
	case wait > time.Hour:
		return wait / 2
	case wait > time.Second:
		return wait - time.Second
	default:
		return wait
	}
}

func shownAs(t, now time.Time) string {
	if t.Equal(now) {
		return "at once"
	}
	return rules.When(model.At(t), model.At(now), now.Location())
}
