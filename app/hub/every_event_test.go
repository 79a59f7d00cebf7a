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
	} {
		step.do()
		told = append(told, step.event)
		if line := app.Inbox("bob").Items[0]; line.Message != step.sentence || line.Event != string(step.event) {
			t.Errorf("%s: the inbox has %+v", step.event, line)
		}
		app.Advance(time.Hour)
		app.WantMail("bob", len(told), step.sentence)

		got := app.WantWebhooks(receiver, step.event, 1)[0]
		app.Must(got.Verify(hook.Secret))
		if e := got.Envelope(t); e.Message != cmp.Or(step.message, step.sentence) || (e.Sender == nil) != (step.event == model.CheckFailed) {
			t.Errorf("%s: the receiver has %s", step.event, got.Body)
		}
	}
	for _, rule := range rules.Events {
		if !slices.Contains(told, rule.Kind) {
			t.Errorf("%s has no step here", rule.Kind)
		}
	}
}
