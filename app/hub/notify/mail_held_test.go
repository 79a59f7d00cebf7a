package notify_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
)

func TestHeldMailShowsAsSkippedAtOnceButCanBeSavedUntilTheHoldEnds(t *testing.T) {
	t.Parallel()
	// Each change returns what undoes it.
	for detail, change := range map[string]func(apptest.Client, apptest.Thread) func(){
		"You unsubscribed": func(bob apptest.Client, pull apptest.Thread) func() {
			bob.Delete(pull.SubscriptionAPI())
			return func() { bob.Put(pull.SubscriptionAPI(), nil) }
		},
		"You muted this thread": func(bob apptest.Client, pull apptest.Thread) func() {
			mute := bob.Mute("thread", pull.ID, "")
			return func() { bob.Delete(fmt.Sprint(apptest.Notifications, "/mutes/", mute)) }
		},
		"You turned mail off": func(bob apptest.Client, _ apptest.Thread) func() {
			bob.Prefer("review:requested", " Mail", "off")
			return func() { bob.Prefer("review:requested", "email", "default") }
		},
		"You had already read it": func(bob apptest.Client, pull apptest.Thread) func() {
			lines := apptest.JSON{"thread_ids": []int64{pull.ID}}
			bob.Post(apptest.Notifications+"/read", lines)
			return func() { bob.Post(apptest.Notifications+"/unread", lines) }
		},
		"The review request was withdrawn": func(_ apptest.Client, pull apptest.Thread) func() {
			pull.WithdrawRequest("bob")
			return func() { pull.RequestReview("bob") }
		},
		"The pull request was closed": func(_ apptest.Client, pull apptest.Thread) func() {
			pull.Close()
			return func() { pull.Edit(apptest.JSON{"state": "open"}) }
		},
	} {
		t.Run(detail, func(t *testing.T) {
			t.Parallel()
			app := atNight(t)
			bob, browser := app.As("bob"), app.SignIn("bob")
			bob.Prefer("pr:closed", "email", "off")
			undo := change(bob, app.As("alice").OpenPull("Limits").RequestReview("bob"))
			bob.Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1h"}) // another change of settings must not settle it

			log := app.Deliveries("bob")
			if request := log[len(log)-1]; request.Status != "skipped" || !strings.Contains(request.Detail, detail) || !request.DueAt.IsZero() {
				t.Errorf("the log says %+v", request)
			}
			browser.Get("/notifications/history").Want(http.StatusOK, detail).WantNot("Held until")
			browser.Get("/settings/notifications").WantNot("Held for you")

			undo()
			browser.Get("/settings/notifications").Want(http.StatusOK, "Held for you: 1 notification")
			app.AdvanceTo("09:00")
			if mail := app.WantMail("bob", 1); strings.Count(mail.Text, "asked you to review") != 1 {
				t.Errorf("got\n%s", mail.Text)
			}
		})
	}
}

func TestMuteThatEndsBeforeTheHoldLosesNothing(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	app.As("bob").Mute("thread", app.As("alice").OpenPull("Limits").RequestReview("bob").ID, "1h")
	app.As("bob").SetSchedule("mon-fri 10:00-18:00 Europe/Berlin")
	app.WantDelivery("bob", "email", "held", "Held until Tue 10:00")
	app.AdvanceTo("10:00")
	app.WantMail("bob", 1, "asked you to review #1")
}

func TestDirectRequestAfterTheTeamsWasWithdrawnIsMailed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Put("/api/orgs/acme/teams/api/members/bob", nil)
	app.As("bob").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1m"})
	pull := app.As("alice").OpenPull("Limits").RequestTeamReview("api")
	app.As("alice").Try(http.MethodDelete, pull.PullAPI()+"/requested_reviewers", apptest.JSON{"team_reviewers": []string{"api"}}).Want(http.StatusOK)
	app.AdvanceTo("10:01")
	app.WantMails("bob", 0)
	pull.RequestReview("bob")
	app.WantMail("bob", 1, "alice asked you to review #1")
}

func TestHeldReminderGoesWhenRemindersAreTurnedOff(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.WantMails("bob", 1)
	app.As("bob").Put(apptest.Notifications+"/reminders", apptest.JSON{"older_than": "4h"})
	app.As("bob").Put(apptest.Notifications+"/away", apptest.JSON{"until": "2026-03-05"})
	app.AdvanceTo("08:00")
	app.WantDelivery("bob", "email", "held", "since you are away")
	app.As("bob").Delete(apptest.Notifications + "/reminders")
	app.AdvanceTo("08:00")
	app.WantDelivery("bob", "email", "skipped", "You turned reminders off")
	app.WantMails("bob", 1)
}

func TestDigestNamesAReleaseWithoutATitleOnce(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	app.As("bob").Put("/api/repos/acme/api/subscription", nil)
	for _, tag := range []string{"v1", "v2"} {
		app.As("alice").Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": tag})
	}
	app.AdvanceTo("09:00")
	if mail := app.WantMail("bob", 1, "alice published v1", "alice published v2"); strings.Contains(mail.Text+mail.HTML, "v1: v1") {
		t.Errorf("got\n%s", mail.Text)
	}
}

func TestTheLogPagesThroughWaitingAndFinishedRowsInOneOrder(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	bob.Watch()
	var want, got []string
	for i := range 7 {
		issue, status := app.As("alice").Open("issues", apptest.JSON{"title": "Limits", "body": []string{"", "@bob"}[i%2]}), []string{"pending", "sent"}[i%2]
		want = append([]string{fmt.Sprint(issue.ID, status)}, want...)
	}
	app.Settle()
	for cursor := new(""); cursor != nil; {
		var page struct {
			Items []apptest.Delivery
			Next  *string
		}
		bob.Get(apptest.Notifications + "/deliveries?limit=2&cursor=" + *cursor).Into(&page)
		for _, d := range page.Items {
			got = append(got, fmt.Sprint(d.ThreadID, d.Status))
		}
		cursor = page.Next
	}
	if !slices.Equal(got, want) {
		t.Errorf("the log is %v, want %v", got, want)
	}
}
