package activity_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/model"
)

func TestADismissalDropsTheVerdictAndDoesNotBringBackTheRequest(t *testing.T) {
	t.Parallel()
	for verdict, standing := range map[string]string{"APPROVE": "approved", "REQUEST_CHANGES": "changes_requested"} {
		t.Run(verdict, func(t *testing.T) {
			t.Parallel()
			app, receiver, _ := apptest.NewWithWebhook(t)
			pull := app.As("alice").OpenPull("Limits").RequestReview("bob")
			dismissal := pull.As("bob").AddReview(verdict)
			app.WantReviews("alice", "Limits: "+standing)

			app.As("carol").Put(dismissal, nil)
			app.As("carol").Put(dismissal, nil)
			pull.Edit(apptest.JSON{"head_sha": apptest.SHA("2")})
			app.WantReviews("alice", "Limits: no_reviewer")
			app.WantReviews("bob")
			app.WantInbox("bob", "carol dismissed your review of #1: Limits")
			app.WantInbox("alice", "carol dismissed bob's review of #1: Limits")
			app.WantWebhooks(receiver, model.ReviewDismissed, 1)

			again := pull.As("bob").AddReview(verdict)
			app.WantReviews("alice", "Limits: "+standing)
			app.As("bob").Put(again, nil)
			app.WantInbox("alice", "bob withdrew their review of #1: Limits")
		})
	}
}

func TestARequestOnADraftStandsApartUntilItIsMarkedReady(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.As("bob")
	bob.Put(apptest.Notifications+"/reminders", apptest.JSON{"older_than": "4h"})
	draft := alice.Open("pulls", apptest.JSON{"title": "Sketch", "draft": true}).RequestReview("bob")
	app.WantMails("bob", 1)
	bob.Triage("read", apptest.JSON{"all": true})
	app.AdvanceTo("08:00")
	app.WantMails("bob", 1)

	alice.OpenPull("Limits").RequestReview("bob")
	app.WantReviews("bob", "Limits: asks you", "Sketch: asks you (draft)")
	app.WantMails("bob", 2)

	draft.Edit(apptest.JSON{"draft": false}).Edit(apptest.JSON{"draft": false})
	if line := app.WantInbox("bob", "alice marked #1 ready for review: Sketch", "alice asked you to review #2: Limits")[0]; !line.Unread || line.Count != 2 {
		t.Errorf("the line is %+v", line)
	}
	app.WantMail("bob", 3, "alice marked #1 ready for review")
	app.WantReviews("bob", "Sketch: asks you", "Limits: asks you")
}

func TestWatchersHearNothingOfADraftThatIsCommentedOnAndClosed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Watch()
	draft := app.As("alice").Open("pulls", apptest.JSON{"title": "Sketch", "draft": true})
	draft.As("carol").Comment("Too early?").Review("COMMENT")
	draft.Close()
	app.Advance(time.Hour)
	app.WantInbox("bob")
	app.WantMails("bob", 0)
	app.WantInbox("carol", "alice closed #1 without merging: Sketch")
	app.As("bob").Get(apptest.Notifications+"/explanation?thread=acme/api%231").Want(200, "It was a draft, of which watchers hear nothing")
}

func TestARunOfPushesAfterARequestForChangesIsToldOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Limits")
	pull.As("bob").Review("REQUEST_CHANGES")
	pull.As("carol").Review("APPROVE")
	app.As("bob").Triage("read", apptest.JSON{"all": true})
	app.WantReviews("bob")
	push := func(digits ...string) {
		for _, digit := range digits {
			app.Advance(time.Hour)
			pull.Edit(apptest.JSON{"head_sha": apptest.SHA(digit)})
		}
	}

	push("2", "3", "4")
	app.WantLine("bob", "alice pushed to #1 after you asked for changes: Limits", "participating", 2)
	app.WantMail("bob", 1, "alice pushed to #1")
	app.WantInbox("carol")
	app.WantReviews("carol")
	app.As("bob").Triage("done", apptest.JSON{"all": true})
	app.WantReviews("bob", "Limits: changed since review")
	app.As("bob").Get("/api/user/reviews").Want(200, `"author":"alice","pusher":"alice","reviewed_at":"2026-03-03T10:00:00Z","changed_at":"2026-03-03T11:00:00Z"`)

	pull.As("bob").Review("REQUEST_CHANGES")
	app.WantReviews("bob")
	push("5")
	app.WantMail("bob", 2, "alice pushed to #1")
	pull.As("bob").Review("APPROVE")
	push("6")
	app.WantReviews("bob")
	app.WantMails("bob", 2)
}

func TestTheAuthorIsToldWhyAMergeQueueDroppedTheirPullRequest(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("carol").Watch()
	pull := app.As("bob").OpenPull("Limits").As("alice").Dequeue("it was never queued").Enqueue()
	app.WantInbox("bob")

	pull.Dequeue("it conflicts with #7").Dequeue("this is a repeat")
	app.WantLine("bob", "The merge queue dropped #1 because it conflicts with #7: Limits", "author", 1)
	app.WantMail("bob", 1, "because it conflicts with #7")
	app.WantInbox("carol", "bob opened pull request #1: Limits")

	pull.Enqueue().Dequeue("")
	app.WantLine("bob", "The merge queue dropped #1: Limits", "author", 2)
	pull.Enqueue().Merge().Dequeue("it was merged")
	app.WantLine("bob", "alice merged #1: Limits", "author", 3)
}

func TestTerminalCodesAreRemovedWhole(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").OpenIssue("\x1b[1;31mBackup failed\x1b[0m on \x1b]8;;https://db.example\x07db1\x1b]8;;\x07").Assign("bob")
	app.WantInbox("bob", "alice assigned you #1: Backup failed on db1")
}
