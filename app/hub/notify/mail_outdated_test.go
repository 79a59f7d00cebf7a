package notify_test

import (
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/model"
)

// night is the sample team while bob's mail is held.
type night struct {
	*apptest.App
	alice, bob apptest.Client
}

func (n night) askedOnDraft() apptest.Thread {
	return n.alice.Open("pulls", apptest.JSON{"title": "Limits", "draft": true}).RequestReview("bob").Edit(apptest.JSON{"draft": false})
}

func (n night) failingPull() apptest.Thread {
	pull := n.bob.OpenPull("Limits")
	n.alice.SetStatus(apptest.HeadSHA, "test", "failure")
	return pull
}

func (n night) rerun(state string) {
	n.failingPull()
	n.alice.SetStatus(apptest.HeadSHA, "test", state)
}

func (n night) changedPull() apptest.Thread {
	pull := n.alice.OpenPull("Limits")
	pull.As("bob").Review("REQUEST_CHANGES")
	return pull.Edit(apptest.JSON{"head_sha": apptest.SHA("2")})
}

func (n night) dismissedPull() apptest.Thread {
	pull := n.bob.OpenPull("Limits").As("carol")
	n.alice.Put(pull.AddReview("APPROVE"), nil)
	return pull
}

func (n night) droppedPull() apptest.Thread {
	return n.bob.OpenPull("Limits").As("alice").Enqueue().Dequeue("")
}

const (
	wasMerged = "The pull request was merged in the meantime"
	wasClosed = "The pull request was closed in the meantime"
)

// The clauses about a failing branch are tested in package branch.
var outdatedStories = []struct {
	event    model.EventKind
	sentence string
	words    string // of the event, which no mail may have more often than left
	left     int
	story    func(night)
}{
	{model.CommentCreated, "The comment was deleted", "mentioned you", 0, func(n night) { n.alice.Delete(n.alice.OpenIssue("Crash").AddComment("@bob")) }},
	{model.ThreadAssigned, "You were unassigned in the meantime", "assigned you", 0, func(n night) {
		n.alice.OpenIssue("Crash").Assign("bob").Edit(apptest.JSON{"assignees": []string{}})
	}},

	{model.ReviewSubmitted, "The review was dismissed in the meantime", "approved", 0, func(n night) { n.dismissedPull() }},
	{model.ReviewDismissed, "The reviewer has given a new verdict since", "dismissed", 0, func(n night) { n.dismissedPull().Review("APPROVE") }},
	{model.ReviewDismissed, wasMerged, "dismissed", 0, func(n night) { n.dismissedPull().Merge() }},

	{model.ReviewRequested, "The review request was withdrawn", "asked you", 0, func(n night) { n.askedOnDraft().WithdrawRequest("bob") }},
	{model.ReviewRequested, "The review request was already answered", "asked your team", 0, func(n night) {
		n.alice.Put("/api/orgs/acme/teams/api/members/bob", nil)
		n.alice.Put("/api/orgs/acme/teams/api/members/carol", nil)
		n.alice.OpenPull("Limits").RequestTeamReview("api").As("carol").Review("APPROVE")
	}},
	{model.ReviewRequested, "A newer review request took its place", "asked you", 1, func(n night) {
		n.alice.OpenPull("Limits").RequestReview("bob").WithdrawRequest("bob").RequestReview("bob")
	}},
	{model.ReviewRequested, wasMerged, "asked you", 0, func(n night) { n.askedOnDraft().Merge() }},
	{model.PullReady, "The review request was withdrawn", "ready for review", 0, func(n night) { n.askedOnDraft().WithdrawRequest("bob") }},
	{model.PullReady, "The pull request is a draft again", "ready for review", 0, func(n night) { n.askedOnDraft().Edit(apptest.JSON{"draft": true}) }},
	{model.PullReady, wasClosed, "ready for review", 0, func(n night) { n.askedOnDraft().Close() }},

	{model.PullUpdated, "Your request for changes no longer waits for another look", "pushed to", 0, func(n night) { n.changedPull().RequestReview("bob") }},
	{model.PullUpdated, wasMerged, "pushed to", 0, func(n night) { n.changedPull().Merge() }},
	{model.PullDequeued, "The pull request is back in the merge queue", "dropped", 0, func(n night) { n.droppedPull().Enqueue() }},
	{model.PullDequeued, wasMerged, "dropped", 0, func(n night) { n.droppedPull().Merge() }},

	{model.CheckFailed, "The check has passed since", "failed on", 0, func(n night) { n.rerun("success") }},
	{model.CheckFailed, "The check is running again", "failed on", 0, func(n night) { n.rerun("pending") }},
	{model.CheckFailed, "The check was run again, and was cancelled", "failed on", 0, func(n night) { n.rerun("cancelled") }},
	{model.CheckFailed, "The check was run again, and was skipped", "failed on", 0, func(n night) { n.rerun("skipped") }},
	{model.CheckFailed, "A newer failure of the same check took its place", "failed on", 1, func(n night) {
		n.rerun("success")
		n.alice.SetStatus(apptest.HeadSHA, "test", "failure")
	}},
	{model.CheckFailed, "The pull request has newer commits than the one that failed", "failed on", 0, func(n night) {
		n.failingPull().Edit(apptest.JSON{"head_sha": apptest.SHA("2")})
	}},
	{model.CheckFailed, wasClosed, "failed on", 0, func(n night) { n.failingPull().Close() }},

	{model.IssueClosed, "It was reopened in the meantime", "closed", 0, func(n night) {
		n.bob.OpenIssue("Crash").As("alice").Close().Edit(apptest.JSON{"state": "open"})
	}},
	{model.PullClosed, "It was reopened in the meantime", "closed", 0, func(n night) {
		n.bob.OpenPull("Limits").As("alice").Close().Edit(apptest.JSON{"state": "open"})
	}},
	{model.ReleasePublished, "The release is a draft again", "published", 0, func(n night) {
		n.bob.Watch()
		release := n.alice.Open("releases", apptest.JSON{"tag_name": "v1"})
		n.alice.Patch(n.alice.RepoAPI()+"/releases/"+model.ThreadID(release.ID).String(), apptest.JSON{"draft": true})
	}},
	{model.AlertOpened, "The alert was fixed or dismissed in the meantime", "is open", 0, func(n night) {
		n.alice.Put(n.alice.RepoAPI()+"/collaborators/bob", apptest.JSON{"permission": "admin"})
		n.alice.Open("alerts", apptest.JSON{"title": "A token is in the logs"})
		n.alice.Patch(n.alice.RepoAPI()+"/alerts/1", apptest.JSON{"state": "closed"})
	}},
	{model.DeploymentRequested, "The deployment no longer waits for approval", "waits for approval", 0, func(n night) {
		n.alice.Open("deployments", apptest.JSON{"environment": "production", "reviewers": []string{"bob"}})
		n.alice.Patch(n.alice.RepoAPI()+"/deployments/1", apptest.JSON{"state": "closed"})
	}},
}

func TestHeldMailThatIsNoLongerTrueIsNotSent(t *testing.T) {
	t.Parallel()
	for _, c := range outdatedStories {
		t.Run(string(c.event)+" "+c.sentence, func(t *testing.T) {
			t.Parallel()
			app := atNight(t)
			c.story(night{app, app.As("alice"), app.As("bob")})
			app.WantMails("bob", 0)
			app.AdvanceTo("09:00")
			app.Advance(time.Hour)

			cause := model.CauseOutdated
			if c.event == model.ReviewRequested {
				cause = model.CauseRequestOver
			}
			if skipped := app.WantSkipped("bob", c.event, c.sentence); skipped.Cause != string(cause) {
				t.Errorf("the cause is %s, want %s", skipped.Cause, cause)
			}
			var texts string
			for _, mail := range app.SMTP.To("bob@example.com") {
				texts += mail.Text
			}
			if got := strings.Count(texts, c.words); got != c.left {
				t.Errorf("bob's mail says %q %d times, want %d:\n%s", c.words, got, c.left, texts)
			}
		})
	}
}

func TestHeldMailThatIsStillTrueIsSent(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	n := night{app, app.As("alice"), app.As("bob")}
	n.askedOnDraft()
	n.changedPull()
	n.dismissedPull().Review("COMMENT")
	n.droppedPull().Enqueue().Dequeue("it has conflicts")
	n.alice.SetStatus(apptest.HeadSHA, "test", "failure")
	n.alice.SetStatus(apptest.HeadSHA, "lint", "success")
	app.AdvanceTo("09:00")
	app.WantMail("bob", 1, "marked #1 ready for review", "pushed to #2", "dismissed carol's review of #3", "dropped #4 because it has conflicts", "test failed on #4")
}

func TestHeldReminderGoesWhenThePullRequestBecomesADraft(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.WantMails("bob", 1)
	app.As("bob").Put(apptest.Notifications+"/reminders", apptest.JSON{"older_than": "4h"})
	app.As("bob").Put(apptest.Notifications+"/away", apptest.JSON{"until": "2026-03-05"})
	app.AdvanceTo("08:00")
	app.WantDelivery("bob", "email", "held", "since you are away")
	pull.Edit(apptest.JSON{"draft": true})
	app.AdvanceTo("08:00")
	app.WantDelivery("bob", "email", "skipped", "The pull request is a draft")
	app.WantMails("bob", 1)
}
