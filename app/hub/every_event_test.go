package hub_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/model"
	"belfry/app/rules"
)

func TestEveryEventReachesTheInboxTheMailboxAndAWebhook(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	alice, bob := app.As("alice"), app.As("bob")
	bob.Watch()
	var theirs, issue, own apptest.Thread
	var dismissal string
	actorless := []model.EventKind{model.CheckFailed, model.BranchFailed, model.BranchFixed, model.DeploymentRequested}
	var told []model.EventKind
	for _, step := range []struct {
		event    model.EventKind
		do       func()
		sentence string // to bob
		message  string // to the receiver, where it differs
	}{
		{model.PullOpened, func() { theirs = alice.OpenPull("Add rate limits") }, "alice opened pull request #1: Add rate limits", ""},
		{model.ReviewRequested, func() { theirs.RequestReview("bob") }, "alice asked you to review #1: Add rate limits", "alice asked bob to review #1: Add rate limits"},
		{model.ReviewSubmitted, func() { theirs.As("carol").Review("APPROVE") }, "carol approved #1: Add rate limits", ""},
		{model.PullMerged, func() { theirs.Merge() }, "alice merged #1: Add rate limits", ""},
		{model.IssueOpened, func() { issue = alice.OpenIssue("Crash") }, "alice opened issue #2: Crash", ""},
		{model.ThreadAssigned, func() { issue.Assign("bob") }, "alice assigned you #2: Crash", "alice assigned bob #2: Crash"},
		{model.CommentCreated, func() { issue.Comment("More detail.") }, "alice commented on #2: Crash", ""},
		{model.IssueClosed, func() { issue.Close() }, "alice closed issue #2: Crash", ""},
		{model.CheckFailed, func() {
			own = bob.OpenPull("Try a cache")
			alice.SetStatus(apptest.HeadSHA, "ci/test", "failure")
		}, "ci/test failed on #3: Try a cache", ""},
		{model.PullClosed, func() { own.As("alice").Close() }, "alice closed #3 without merging: Try a cache", ""},
		{model.ReleasePublished, func() { alice.Post(alice.RepoAPI()+"/releases", apptest.JSON{"tag_name": "v1.2.0", "name": "Spring"}) }, "alice published v1.2.0: Spring", ""},
		{model.PullReady, func() {
			bob.Prefer("review:requested", "email", "off")
			bob.Prefer("pr:opened", "email", "off")
			theirs = alice.Open("pulls", apptest.JSON{"title": "Sketch", "head_sha": apptest.SHA("1"), "draft": true}).RequestReview("bob")
			theirs.Edit(apptest.JSON{"draft": false})
		}, "alice marked #4 ready for review: Sketch", ""},
		{model.PullUpdated, func() {
			dismissal = theirs.As("bob").AddReview("REQUEST_CHANGES")
			theirs.Edit(apptest.JSON{"head_sha": apptest.SHA("2")})
		}, "alice pushed to #4 after you asked for changes: Sketch", "alice pushed to #4 after bob asked for changes: Sketch"},
		{model.ReviewDismissed, func() { alice.Put(dismissal, nil) }, "alice dismissed your review of #4: Sketch", "alice dismissed bob's review of #4: Sketch"},
		{model.PullDequeued, func() {
			own = bob.Open("pulls", apptest.JSON{"title": "Cache less"}).As("alice").Enqueue().Dequeue("it has conflicts")
		}, "The merge queue dropped #5 because it has conflicts: Cache less", ""},
		{model.BranchFailed, func() {
			alice.Push("main", apptest.SHA("3"), "Bump Go")
			alice.SetStatus(apptest.SHA("3"), "ci/test", "failure")
		}, "main has been failing since 3333333 (ci/test): Bump Go", ""},
		{model.BranchFixed, func() { alice.SetStatus(apptest.SHA("3"), "ci/test", "success") }, "main passes again: Bump Go", ""},
		{model.DiscussionOpened, func() { alice.Open("discussions", apptest.JSON{"title": "Drop v1?"}) }, "alice started discussion #6: Drop v1?", ""},
		{model.DeploymentRequested, func() {
			alice.Open("deployments", apptest.JSON{"environment": "production", "description": "Spring", "reviewers": []string{"bob"}})
		}, "A deployment to production waits for approval from you: Spring", "A deployment to production waits for approval from bob: Spring"},
		{model.AlertOpened, func() {
			alice.Put(alice.RepoAPI()+"/collaborators/bob", apptest.JSON{"permission": "admin"})
			alice.Open("alerts", apptest.JSON{"title": "A token is in the logs"})
		}, "Alert 1 is open: A token is in the logs", ""},
	} {
		step.do()
		told = append(told, step.event)
		if line := app.Inbox("bob").Items[0]; line.Message != step.sentence || line.Event != string(step.event) {
			t.Errorf("%s: the inbox has %+v", step.event, line)
		}
		app.Advance(time.Hour)
		app.WantMail("bob", len(told), step.sentence)

		if step.event == model.AlertOpened {
			app.WantWebhooks(receiver, step.event, 0)
			continue
		}
		got := app.WantWebhooks(receiver, step.event, 1)[0]
		app.Must(got.Verify(hook.Secret))
		if e := got.Envelope(t); e.Message != cmp.Or(step.message, step.sentence) || (e.Sender == nil) != slices.Contains(actorless, step.event) {
			t.Errorf("%s: the receiver has %s", step.event, got.Body)
		}
	}
	for _, rule := range rules.Events {
		// Only a person's own token brings an update, and package personal tests that.
		if !slices.Contains(told, rule.Kind) && rule.Kind != model.ThreadUpdated {
			t.Errorf("%s has no step here", rule.Kind)
		}
	}
}

func TestAnAlertReachesNoWebhookAndNoWebhookCanNameIt(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	alice := app.As("alice")
	alice.Post("/api/orgs/acme/hooks", apptest.JSON{"url": receiver.URL + "/chat", "content_type": "slack", "events": []string{"*"}})
	app.Settle()
	pings := len(receiver.Requests())

	alice.Open("alerts", apptest.JSON{"title": "A token is in the logs"})
	alice.Patch(alice.RepoAPI()+"/alerts/1", apptest.JSON{"state": "closed"})
	alice.Patch(alice.RepoAPI()+"/alerts/1", apptest.JSON{"state": "open"})
	alice.Post(hook.API()+"/recover", apptest.JSON{"since": "2026-03-01T00:00:00Z"}).Want(200, `"recovered":0`)
	app.Advance(time.Hour)
	if got := receiver.Requests(); len(got) != pings {
		t.Errorf("the receiver has %s", got[pings].Body)
	}

	naming := apptest.JSON{"url": receiver.URL, "events": []string{"pr:opened", "alert:opened"}}
	alice.Try("POST", alice.RepoAPI()+"/hooks", naming).Want(422, "events: alert:opened", "never sent to a webhook")
	alice.Try("PATCH", hook.API(), naming).Want(422, "never sent to a webhook")
}
