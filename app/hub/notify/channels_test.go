package notify_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/rules"
)

const askedFirst, askedSecond = "alice asked you to review #1", "alice asked you to review #2"

func TestEveryChannelKeepsTheSamePromises(t *testing.T) {
	t.Parallel()
	for promise, story := range promises {
		t.Run(promise, func(t *testing.T) {
			t.Parallel()
			story(newEverywhere(t))
		})
	}
}

// Bob's zone is UTC, where it is 02:00, until he sets his hours.
var promises = map[string]func(everywhere){
	"a request leaves at once": func(e everywhere) {
		e.ask()
		e.wantMessages(1, askedFirst)
		e.wantLog("sent", "Sent at once")
	},

	// Hours
	"what comes at night is one message in the morning": func(e everywhere) {
		e.bob.SetSchedule(officeHours)
		e.ask()
		e.AdvanceTo("08:59")
		e.alice.OpenIssue("Slow start").Assign("bob")
		e.wantMessages(0)
		e.wantLog("held", "Held until Tue 09:00, when your hours begin")
		e.AdvanceTo("09:00")
		e.wantMessages(1, "in 2 threads", askedFirst, "alice assigned you #2")
		e.wantLog("sent", "Sent with all that was held")
	},
	"what is held outlasts a restart and arrives once": func(e everywhere) {
		e.bob.SetSchedule(officeHours)
		e.ask()
		e.WantInbox("bob", askedFirst+": Limits")
		e.wantLog("held", "Held until Tue 09:00")
		e.AdvanceTo("08:59")
		e.Restart()
		e.wantMessages(0)
		e.AdvanceTo("09:00")
		e.wantMessages(1, askedFirst)
		e.Restart()
		e.Advance(48 * time.Hour)
		e.wantMessages(1)
		e.wantLog("sent", "Sent with all that was held")
	},
	"a break-through leaves at night and the rest waits": func(e everywhere) {
		e.bob.SetSchedule(officeHours, "review:requested")
		e.alice.OpenIssue("Slow start").Assign("bob")
		e.ask()
		e.wantMessages(1, askedSecond)
		e.wantLog("sent", "since it is on your break-through list")
		e.AdvanceTo("09:00")
		e.wantMessages(2, "assigned you #1")

		e.pause("dnd", "1h")
		e.ask()
		e.wantMessages(2)
		e.wantLog("held", "since do not disturb is on")
	},
	"changed settings take effect on what is held": func(e everywhere) {
		e.bob.SetSchedule(officeHours)
		e.ask()
		e.ask()
		e.bob.SetSchedule("wed 10:00-18:00 Europe/Berlin")
		e.wantLog("held", "Held until Wed 10:00")
		e.pause("dnd", "2h")
		e.bob.SetSchedule("mon-fri 09:00-18:00 Asia/Tokyo") // where it is 11:00
		e.wantLog("held", "Held until Tue 13:00, since do not disturb is on")
		e.wantMessages(0)
		e.bob.Delete(apptest.Notifications + "/dnd")
		e.wantMessages(1, askedFirst, askedSecond)
	},
	"hours that are opened release what is held": func(e everywhere) {
		e.bob.SetSchedule(officeHours)
		e.ask()
		e.wantMessages(0)
		e.bob.SetSchedule("mon-fri 02:00-18:00 Europe/Berlin")
		e.wantMessages(1, askedFirst)
		e.wantLog("sent", "Sent with all that was held")
	},

	// Pauses
	"do not disturb ends by itself": func(e everywhere) {
		e.prefer("comment:created", "digest")
		issue := watchedIssue(e.App).Comment("Before the pause")
		e.pause("dnd", "2h").Want(http.StatusOK, `"until":"2026-03-03T04:00:00Z"`)
		issue.Assign("bob")
		e.Advance(2*time.Hour - time.Minute)
		e.wantMessages(0)
		e.wantLog("held", "Held until Tue 04:00, since do not disturb is on")
		e.Advance(time.Minute)
		e.wantMessages(1, "assigned you #1")
		e.wantUpdates(1, 2)
		e.WantMail("bob", 1, "commented on #1")
		e.bob.Get(apptest.Notifications+"/dnd").Want(http.StatusOK, `"until":null`)
	},
	"away holds for days, and shows where do not disturb does not": func(e everywhere) {
		e.bob.SetSchedule(officeHours)
		e.pause("away", "2026-03-09")
		e.As("carol").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "2026-03-09"})
		e.ask()
		e.wantLog("held", "Held until Mon 09:00, since you are away")
		for login, want := range map[string]bool{"bob": true, "carol": false} {
			user, err := e.Hub.User(e.T.Context(), login)
			e.Must(err)
			if until, err := e.Hub.AwayUntil(e.T.Context(), user.ID); err != nil || (until != 0) != want {
				e.T.Errorf("%s is away until %v, %v", login, until, err)
			}
		}
		e.AdvanceTo("2026-03-09 08:59")
		e.wantMessages(0)
		e.AdvanceTo("09:00")
		e.wantMessages(1, askedFirst)
	},
	"a pause that is ended early releases what it held": func(e everywhere) {
		for i, kind := range []string{"dnd", "away"} {
			e.pause(kind, "2026-03-09")
			e.ask()
			e.ask()
			e.wantMessages(i)
			e.bob.Delete(apptest.Notifications + "/" + kind)
			e.wantMessages(i+1, "in 2 threads")
			e.wantLog("sent", "Sent with all that was held")
		}
	},

	// Mutes and other choices
	"a muted thread keeps its inbox line, and the mute ends on time": func(e everywhere) {
		issue := e.alice.OpenIssue("Slow start")
		e.bob.Mute("thread", issue.ID, "1h")
		e.bob.Mute("thread", issue.ID, "tomorrow")
		e.bob.Get(apptest.Notifications+"/mutes").Want(http.StatusOK, `"expires_at":"2026-03-04T08:00:00Z"`).WantNot("T03:00")
		e.AdvanceTo("2026-03-04 08:59")
		issue.Comment("Look, @bob")
		e.wantLog("skipped", "You muted this thread until Wed 08:00")
		if inbox := e.Inbox("bob"); len(inbox.Items) != 1 || !inbox.Items[0].Muted || inbox.Unread != 0 {
			e.T.Errorf("got %+v", inbox)
		}
		e.AdvanceTo("09:00")
		e.wantMessages(0)
		e.bob.Get(apptest.Notifications+"/mutes").Want(http.StatusOK, `"items":[]`)
		issue.Comment("Again, @bob")
		e.wantMessages(1, "alice mentioned you in #1")
	},
	"a muted repository or organization is silent, and unmuting sends no backlog": func(e everywhere) {
		repo, org := acmeAPI(e.App)
		for i, c := range []struct {
			subject, name string
			id            int64
		}{{"repository", "acme/api", repo}, {"organization", "acme", org}} {
			mute := fmt.Sprint(apptest.Notifications, "/mutes/", e.bob.Mute(c.subject, c.id, ""))
			e.ask()
			e.wantLog("skipped", "You muted the "+c.subject+" "+c.name)
			e.As("carol").Try(http.MethodDelete, mute, nil).Want(http.StatusNotFound)
			e.bob.Delete(mute)
			e.Advance(time.Hour)
			e.wantMessages(i)
			e.ask()
			e.wantMessages(i + 1)
		}
	},
	"a muted actor is silent, but others on their thread are not": mutedCarol("You muted carol", apptest.JSON{"subject_type": "actor", "login": " @Carol"}),
	"muted bots are silent, but others on their thread are not":   mutedCarol("You muted all bots", apptest.JSON{"subject_type": "bots"}),
	"a mute that ends before the hold loses nothing": func(e everywhere) {
		e.bob.SetSchedule(officeHours)
		e.bob.Mute("thread", e.ask().ID, "1h")
		e.bob.SetSchedule("mon-fri 10:00-18:00 Europe/Berlin")
		e.wantLog("held", "Held until Tue 10:00")
		e.AdvanceTo("10:00")
		e.wantMessages(1, askedFirst)
	},
	"after unsubscribing even a mention is silent": func(e everywhere) {
		issue := e.alice.OpenIssue("Slow start")
		e.bob.Delete(issue.SubscriptionAPI())
		issue.Comment("Look, @bob")
		e.wantLog("skipped", "You unsubscribed from this thread")
		e.Advance(time.Hour)
		e.wantMessages(0)
	},
	"a cell that is off is silent, but mentions have their own": func(e everywhere) {
		e.prefer("comment:created", "off")
		issue := watchedIssue(e.App).Comment("Chatter")
		e.wantLog("skipped", "You turned CHANNEL off for comments")
		e.wantMessages(0)
		issue.Comment("Yours, @bob")
		e.wantMessages(1, "mentioned you")
		e.prefer("comment:created", "default")
		e.WantRows("preferences", 0)
	},
	"a cell speaks only for its own channel": func(e everywhere) {
		for _, off := range rules.Channels {
			e.prefer("review:requested", "default")
			e.bob.Prefer("review:requested", string(off.Name), "off")
			e.ask()
		}
		e.wantMessages(len(rules.Channels) - 1)
	},

	// Batches
	"ten comments are one message once the thread is quiet": func(e everywhere) {
		e.prefer("comment:created", "digest")
		issue := watchedIssue(e.App)
		for range 10 {
			issue.Comment("More")
			e.Advance(time.Minute)
		}
		e.Advance(quietPeriod - time.Minute - time.Second)
		e.wantLog("pending", "Waits for the thread to go quiet")
		e.Advance(time.Second)
		e.wantUpdates(1, 10)
		e.wantLog("sent", "Sent after waiting for the thread to go quiet")
		if mail := e.WantMail("bob", 1); strings.Count(mail.Text, "alice commented on #1") != 10 {
			e.T.Errorf("got\n%s", mail.Text)
		}
	},
	"a batch that never goes quiet closes after half an hour": func(e everywhere) {
		e.prefer("comment:created", "digest")
		issue := watchedIssue(e.App)
		for range 10 {
			e.wantMessages(0)
			issue.Comment("More")
			e.Advance(3 * time.Minute)
		}
		e.wantUpdates(1, 10)
	},
	"the first of a burst of immediate comments leaves at once, and the rest follows": burst("immediate", "More"),
	"the first of a burst of mentions leaves at once, and the rest follows":           burst("default", "More, @bob"),

	// Rules
	"the rule immediate beats a cell that is off, but not the hours": func(e everywhere) {
		e.prefer("issue:opened", "off")
		e.bob.Watch()
		e.bob.AddRule("is:issue", "immediate")
		e.alice.OpenIssue("Crash")
		e.wantMessages(1, "alice opened issue #1")
		e.wantLog("sent", "says to send at once")
		e.bob.SetSchedule(officeHours)
		e.alice.OpenIssue("Hang")
		e.wantMessages(1)
		e.wantLog("held", "Held until Tue 09:00")
	},
	"the rule inbox_only sends nothing, and spares a request unless told not to": func(e everywhere) {
		rule := e.bob.AddRule("is:pr", "inbox_only", apptest.JSON{"even_addressed": true})
		e.ask()
		e.WantInbox("bob", askedFirst+": Limits")
		e.wantLog("skipped", "says to send nothing")
		e.Advance(time.Hour)
		e.wantMessages(0)
		e.bob.Patch(apptest.RuleAPI(rule), apptest.JSON{"even_addressed": false})
		e.ask()
		e.wantMessages(1, askedSecond)
	},
	"the rule follow brings news until it is deleted": func(e everywhere) {
		e.prefer("issue:opened", "digest")
		rule := e.bob.AddRule("repo:acme/api is:issue", "follow")
		e.alice.OpenIssue("Crash")
		e.Advance(quietPeriod)
		e.wantMessages(1, "alice opened issue #1")
		e.alice.OpenIssue("Hang")
		e.bob.Delete(apptest.RuleAPI(rule))
		e.Advance(quietPeriod)
		e.wantMessages(1)
		e.wantLog("skipped", "but you have changed or deleted it since")
	},

	// What changes while a request is held
	"unsubscribing stops what is held, unless it is undone": stopsWhatIsHeld("You unsubscribed", func(e everywhere, pull apptest.Thread) func() {
		e.bob.Delete(pull.SubscriptionAPI())
		return func() { e.bob.Put(pull.SubscriptionAPI(), nil) }
	}),
	"a mute stops what is held, unless it is undone": stopsWhatIsHeld("You muted this thread", func(e everywhere, pull apptest.Thread) func() {
		mute := e.bob.Mute("thread", pull.ID, "")
		return func() { e.bob.Delete(fmt.Sprint(apptest.Notifications, "/mutes/", mute)) }
	}),
	"turning the cell off stops what is held, unless it is undone": stopsWhatIsHeld("You turned CHANNEL off", func(e everywhere, _ apptest.Thread) func() {
		for _, channel := range rules.Channels {
			e.bob.Prefer("review:requested", " "+channel.Label, "off")
		}
		return func() { e.prefer("review:requested", "default") }
	}),
	"reading stops what is held, unless it is undone": stopsWhatIsHeld("You had already read it", func(e everywhere, pull apptest.Thread) func() {
		lines := apptest.JSON{"thread_ids": []int64{pull.ID}}
		e.bob.Post(apptest.Notifications+"/read", lines)
		return func() { e.bob.Post(apptest.Notifications+"/unread", lines) }
	}),
	"withdrawing stops what is held, unless it is undone": stopsWhatIsHeld("The review request was withdrawn", func(_ everywhere, pull apptest.Thread) func() {
		pull.WithdrawRequest("bob")
		return func() { pull.RequestReview("bob") }
	}),
	"closing stops what is held, unless it is undone": stopsWhatIsHeld("The pull request was closed", func(_ everywhere, pull apptest.Thread) func() {
		pull.Close()
		return func() { pull.Edit(apptest.JSON{"state": "open"}) }
	}),
	"someone who loses access gets nothing of what was held or batched": func(e everywhere) {
		e.prefer("comment:created", "digest")
		e.prefer("pr:opened", "off")
		issue := watchedIssue(e.App).Comment("A secret")
		e.pause("dnd", "2m")
		e.ask()
		e.wantLog("held", "since do not disturb is on")
		e.bob.Mute("thread", issue.ID, "1m")
		e.alice.Delete("/api/repos/acme/api/collaborators/bob")
		e.bob.Get(apptest.Notifications + "/mutes").WantNot("acme")
		e.SignIn("bob").Get("/settings/notifications").WantNot("Slow start")
		e.Advance(quietPeriod)

		e.wantMessages(0)
		if log := e.Deliveries("bob"); len(log) != 0 {
			e.T.Errorf("bob sees %+v", log)
		}
		e.WantRows("deliveries WHERE cause = 'no_access'", 2*len(rules.Channels))
		e.bob.Try(http.MethodPost, apptest.Notifications+"/mutes", apptest.JSON{"subject_type": "thread", "subject_id": issue.ID}).Want(http.StatusNotFound)
	},

	// Reminders
	"a reminder comes each morning until the request is answered": func(e everywhere) {
		e.bob.SetSchedule(officeHours)
		e.AdvanceTo("10:00")
		pull := remindedRequest(e)
		e.AdvanceTo("08:59")
		e.wantMessages(1)
		e.AdvanceTo("09:00")
		e.wantReminder(2)
		e.wantLog("sent", "Sent as a reminder")
		e.AdvanceTo("09:00")
		e.wantReminder(3)
		pull.As("bob").Review("APPROVE")
		e.AdvanceTo("09:00")
		e.wantMessages(3)
	},
	"reminders do not pile up while someone is away": func(e everywhere) {
		remindedRequest(e)
		e.pause("away", "2026-03-07")
		for range 4 {
			e.AdvanceTo("09:00")
			e.wantMessages(1)
		}
		e.AdvanceTo("09:00")
		e.wantReminder(2)
	},
	"a held reminder that leaves just before the day's is planned is not repeated": func(e everywhere) {
		remindedRequest(e)
		e.pause("away", "2026-03-04")
		e.AdvanceTo("09:00")
		// The queues race when the pause ends. Putting the reminders off for a while has theirs come last.
		shiftReminders := func(by time.Duration) {
			_, err := e.SQL().Exec("UPDATE notification_settings SET remind_at = remind_at + ?", by.Milliseconds())
			e.Must(err)
		}
		shiftReminders(time.Hour)
		e.AdvanceTo("09:00")
		e.wantReminder(2)
		shiftReminders(-time.Hour)
		e.wantMessages(2)
		e.AdvanceTo("09:00")
		e.wantReminder(3)
	},
	"a held reminder goes when reminders are turned off": func(e everywhere) {
		remindedRequest(e)
		e.pause("away", "2026-03-04")
		e.AdvanceTo("09:00")
		e.wantLog("held", "since you are away")
		e.bob.Delete(apptest.Notifications + "/reminders")
		e.AdvanceTo("09:00")
		e.wantLog("skipped", "You turned reminders off")
		e.wantMessages(1)
	},
}

func mutedCarol(detail string, mute apptest.JSON) func(everywhere) {
	return func(e everywhere) {
		_, err := e.SQL().Exec("UPDATE people SET is_bot = 1 WHERE login = 'carol'")
		e.Must(err)
		e.prefer("comment:created", "digest")
		e.bob.Post(apptest.Notifications+"/mutes", mute)
		pull := e.As("carol").OpenPull("Bump a dependency").RequestReview("bob")
		e.wantLog("skipped", detail)
		pull.As("alice").Comment("This one matters")
		e.Advance(quietPeriod)
		e.wantMessages(1, "alice commented on #1")
	}
}

func burst(commentMode, comment string) func(everywhere) {
	return func(e everywhere) {
		e.prefer("comment:created", commentMode)
		issue := watchedIssue(e.App)
		for range 10 {
			issue.Comment(comment)
			e.Advance(time.Minute)
			e.wantMessages(1)
		}
		e.wantLog("pending", "Waits for the thread to go quiet")
		e.Advance(quietPeriod)
		e.wantUpdates(2, 9)
		issue.Comment(comment)
		e.wantMessages(3)
	}
}

// stopsWhatIsHeld checks that a change shows as skipped at once, and that the request still arrives if the change is
// undone before the hold ends, but not otherwise. A change returns what undoes it.
func stopsWhatIsHeld(detail string, change func(everywhere, apptest.Thread) (undo func())) func(everywhere) {
	return func(e everywhere) {
		e.bob.SetSchedule(officeHours)
		e.prefer("pr:closed", "off")
		wantSkipped := func(pull apptest.Thread) {
			e.T.Helper()
			var rows int
			for _, d := range e.Deliveries("bob") {
				if d.ThreadID != pull.ID || d.Event != "review:requested" {
					continue
				}
				if rows++; d.Status != "skipped" || !strings.Contains(d.Detail, wordedFor(d.Channel, detail)) || !d.DueAt.IsZero() {
					e.T.Errorf("the log says %+v", d)
				}
			}
			if rows != len(rules.Channels) {
				e.T.Errorf("the log has %d rows for the request", rows)
			}
		}
		pull, browser := e.ask(), e.SignIn("bob")
		undo := change(e, pull)
		e.pause("dnd", "1h") // another change of settings must not settle it
		wantSkipped(pull)
		browser.Get("/notifications/history").Want(http.StatusOK, wordedFor("email", detail)).WantNot("Held until")
		browser.Get("/settings/notifications").WantNot("Held for you")

		undo()
		browser.Get("/settings/notifications").Want(http.StatusOK, "Held for you: 1 notification")
		e.AdvanceTo("09:00")
		e.wantMessages(1, "asked you to review")

		e.AdvanceTo("03:00")
		pull = e.ask()
		change(e, pull)
		e.AdvanceTo("09:00")
		e.wantMessages(1)
		wantSkipped(pull)
	}
}

// remindedRequest is a request that has been sent, and of which bob wants reminders.
func remindedRequest(e everywhere) apptest.Thread {
	pull := e.ask()
	e.wantMessages(1)
	e.bob.Put(apptest.Notifications+"/reminders", apptest.JSON{"older_than": "4h"})
	return pull
}
