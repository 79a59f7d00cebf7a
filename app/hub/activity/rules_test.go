package activity_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
)

var evenAddressed = apptest.JSON{"even_addressed": true}

func wantDone(app *apptest.App, login string, sentences ...string) {
	app.T.Helper()
	var done apptest.Inbox
	app.As(login).Get(apptest.Notifications + "?box=done").Into(&done)
	for i, line := range done.Items {
		if len(done.Items) != len(sentences) || line.Message != sentences[i] || line.Unread {
			app.T.Fatalf("%s's Done: want %q, all read, got %+v", login, sentences, done.Items)
		}
	}
	if len(done.Items) < len(sentences) {
		app.T.Fatalf("%s's Done is empty, want %q", login, sentences)
	}
}

func openLabelled(app *apptest.App, title string, labels ...string) apptest.Thread {
	app.T.Helper()
	return app.As("alice").Open("pulls", apptest.JSON{"title": title, "head_sha": apptest.HeadSHA, "labels": labels})
}

func TestTheFirstRuleThatMatchesDecides(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	bob.Watch()
	bob.Prefer("pr:opened", "email", "off")
	bob.AddRule("label:security", "immediate")
	bob.AddRule("label:docs", "inbox_only")
	bob.AddRule("author:alice", "done")

	openLabelled(app, "Fix a leak", "docs", "Security")
	app.WantDelivery("bob", "email", "sent", "because your rule “label:security”")
	openLabelled(app, "Fix a typo", "docs")
	app.WantDelivery("bob", "email", "skipped", "Your rule “label:docs” says to send nothing")
	openLabelled(app, "Tidy")
	app.WantDelivery("bob", "email", "skipped", "Your rule “author:alice” says to send nothing")

	app.Advance(time.Hour)
	app.WantMail("bob", 1, "Fix a leak")
	app.WantInbox("bob", "alice opened pull request #2: Fix a typo", "alice opened pull request #1: Fix a leak")
	wantDone(app, "bob", "alice opened pull request #3: Tidy")
	if unread := app.Inbox("bob").Unread; unread != 2 {
		t.Errorf("the badge is %d", unread)
	}
}

func TestARuleSparesWhatIsAddressedUnlessItSaysOtherwise(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").AddRule("is:pr", "done")
	app.As("carol").AddRule("label:security", "immediate")
	app.As("carol").AddRule("is:pr", "done", evenAddressed)

	openLabelled(app, "Tidy").RequestReview("bob", "carol")
	app.WantMails("bob", 1)
	app.WantInbox("bob", "alice asked you to review #1: Tidy")
	app.WantMails("carol", 0)
	wantDone(app, "carol", "alice asked you to review #1: Tidy")

	openLabelled(app, "Fix a leak", "security").RequestReview("carol")
	app.WantMail("carol", 1, "Fix a leak")
}

func TestAnImmediateRuleKeepsToHoursAndMutesAndBatchesABurst(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 03:00 Europe/Berlin"))
	for _, login := range []string{"bob", "carol"} {
		app.As(login).Watch()
		app.As(login).AddRule("is:issue", "immediate")
	}
	app.As("bob").SetSchedule("mon-fri 09:00-18:00 Europe/Berlin")
	issue := app.As("alice").OpenIssue("Leak")
	app.WantDelivery("bob", "email", "held", "when your hours begin")
	app.WantMails("carol", 1)

	for range 5 {
		issue.Comment("More")
		app.Settle()
	}
	app.Advance(time.Hour)
	app.WantMails("carol", 3)
	app.As("carol").Mute("thread", issue.ID, "")
	issue.Close()
	app.WantDelivery("carol", "email", "skipped", "You muted this thread")
}

func TestHeldMailObeysAChangeOfRules(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 03:00 Europe/Berlin"))
	app.AddCollaborator("dave").Watch()
	app.As("bob").Watch()
	follow := app.As("carol").AddRule("label:docs", "follow")
	for _, login := range []string{"bob", "carol"} {
		app.As(login).SetSchedule("mon-fri 09:00-18:00 Europe/Berlin")
	}
	openLabelled(app, "Fix a typo", "docs")
	app.WantDelivery("carol", "email", "held", "when your hours begin")
	app.WantMails("dave", 0)

	app.As("bob").AddRule("label:docs", "inbox_only")
	app.As("carol").Delete(apptest.RuleAPI(follow))
	app.As("dave").AddRule("label:docs", "immediate")
	app.WantMails("dave", 1)
	app.AdvanceTo("09:00")
	app.WantMails("bob", 0)
	app.WantDelivery("bob", "email", "skipped", "Your rule “label:docs” says to send nothing")
	app.WantMails("carol", 0)
	app.WantDelivery("carol", "email", "skipped", "you have changed or deleted it since")
}

func TestHeldMailIsSentIfAQuietRuleIsDeletedInTime(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 03:00 Europe/Berlin"))
	bob := app.As("bob")
	bob.Watch()
	bob.SetSchedule("mon-fri 09:00-18:00 Europe/Berlin")
	app.As("alice").OpenIssue("Leak")
	bob.Delete(apptest.RuleAPI(bob.AddRule("is:issue", "inbox_only")))
	app.AdvanceTo("09:00")
	app.WantMail("bob", 1, "Leak")
}

func TestARuleAboutAnEventTakesNothingElseToDone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Watch()
	app.As("bob").AddRule("actor:carol", "done")
	first := app.As("alice").OpenIssue("First")
	second := app.As("carol").OpenIssue("Second")
	app.As("alice").OpenIssue("Third")

	first.As("carol").Comment("Noise")
	second.Comment("Noise")
	if line := app.WantInbox("bob", "alice opened issue #3: Third", "alice opened issue #1: First")[1]; !line.Unread || line.Count != 2 {
		t.Errorf("got %+v", line)
	}
	wantDone(app, "bob", "carol commented on #2: Second")

	second.As("alice").Comment("News")
	wantDone(app, "bob")
}

func TestARuleAboutTheThreadTakesItsLineToDoneUnlessThatHoldsSomethingAddressed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Watch()
	app.As("bob").AddRule("is:merged", "done")
	watched, asked, snoozed := openLabelled(app, "Watched"), openLabelled(app, "Asked").Comment("@bob?"), openLabelled(app, "Snoozed")
	app.As("bob").Triage("snooze", apptest.JSON{"thread_ids": []int64{snoozed.ID}, "until": "2h"})
	for _, pull := range []apptest.Thread{watched, asked, snoozed} {
		pull.Merge()
	}
	wantDone(app, "bob", "alice merged #1: Watched")
	if line := app.WantInbox("bob", "alice mentioned you in #2: Asked")[0]; !line.Unread {
		t.Errorf("got %+v", line)
	}
	app.As("bob").Get(apptest.Notifications+"?box=snoozed").Want(200, "Snoozed")
}

func TestARuleAboutTheThreadLeavesWhatARuleAboveItHasKept(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Watch()
	app.As("bob").AddRule("actor:carol", "inbox_only")
	app.As("bob").AddRule("is:pr", "done")
	openLabelled(app, "Tidy").As("carol").Comment("Stop").As("alice").Comment("Why?")
	if line := app.WantInbox("bob", "carol commented on #1: Tidy")[0]; !line.Unread {
		t.Errorf("got %+v", line)
	}
}

func TestALabelThatComesJustAfterAnEventDecidesItToo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Watch()
	app.As("bob").AddRule("label:security", "immediate")
	app.As("bob").AddRule("label:chore", "done")
	old := openLabelled(app, "Old")
	app.Advance(time.Hour)
	chore, leak := openLabelled(app, "Tidy"), openLabelled(app, "Leak")
	app.Advance(time.Minute)
	app.WantMails("bob", 1)

	old.Edit(apptest.JSON{"labels": []string{"chore"}})
	chore.Edit(apptest.JSON{"labels": []string{"chore"}})
	leak.Edit(apptest.JSON{"labels": []string{"security"}})
	app.WantMail("bob", 2, "Leak")
	wantDone(app, "bob", "alice opened pull request #2: Tidy")
	app.Advance(time.Hour)
	app.WantMails("bob", 2)
}

func TestASearchForBotsFindsNothingThatAPersonAskedOfTheReader(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Admin().Post("/api/admin/bots", apptest.JSON{"login": "carol"})
	app.As("bob").Watch()
	app.As("carol").OpenPull("Bump")
	app.As("carol").OpenPull("Bump the driver").As("alice").RequestReview("bob")
	read := app.As("alice").OpenPull("Tax").RequestReview("bob")
	app.As("bob").Triage("read", apptest.JSON{"thread_ids": []int64{read.ID}})
	read.As("carol").Comment("Coverage fell")

	app.As("bob").Triage("done", apptest.JSON{"all": true, "filter": "is:bot"})
	wantDone(app, "bob", "carol opened pull request #1: Bump")
}

func TestALabelThatComesJustAfterAnEventLiftsWhatKeptItQuiet(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddCollaborator("dave").Prefer("pr:opened", "email", "off")
	app.As("dave").AddRule("label:security", "immediate")
	app.As("bob").AddRule("label:security", "immediate")
	app.As("bob").AddRule("author:alice", "done")
	app.As("carol").AddRule("-label:security", "inbox_only")
	logins := []string{"bob", "carol", "dave"}
	for _, login := range logins {
		app.As(login).Watch()
	}
	leak, other := openLabelled(app, "Leak"), openLabelled(app, "Tidy")
	app.Advance(time.Second)
	leak.Edit(apptest.JSON{"labels": []string{"security"}})
	other.Edit(apptest.JSON{"labels": []string{"chore"}})
	app.WantMails("bob", 1)
	if line := app.WantLine("bob", "alice opened pull request #1: Leak", "watching", 1); !line.Unread {
		t.Errorf("got %+v", line)
	}
	app.Advance(time.Hour)
	for _, login := range logins {
		app.WantMail(login, 1, "Leak")
	}
}
