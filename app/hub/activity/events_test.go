package activity_test

import (
	"fmt"
	"strings"
	"testing"

	"belfry/app/apptest"
)

func TestAPullRequestsLifeReachesTheRightPeople(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("carol").Watch()

	pull := app.As("alice").OpenPull("Add rate limits")
	app.WantLine("carol", "alice opened pull request #1: Add rate limits", "watching", 1)
	app.WantInbox("bob")

	pull.RequestReview("bob")
	app.WantLine("bob", "alice asked you to review #1: Add rate limits", "review_requested", 1)
	app.WantLine("carol", "alice opened pull request #1: Add rate limits", "watching", 1)
	app.WantInbox("alice")

	pull.As("bob").Review("REQUEST_CHANGES")
	app.WantLine("alice", "bob requested changes on #1: Add rate limits", "author", 1)
	pull.As("bob").Review("comment")
	app.WantLine("alice", "bob left review comments on #1: Add rate limits", "author", 2)
	pull.As("bob").Review("APPROVE")
	app.WantLine("carol", "bob approved #1: Add rate limits", "watching", 4)

	app.As("alice").SetStatus(apptest.HeadSHA, "ci/test", "failure")
	app.WantLine("alice", "ci/test failed on #1: Add rate limits", "author", 4)

	pull.As("carol").Merge().Merge()
	app.WantLine("alice", "carol merged #1: Add rate limits", "author", 5)
	app.WantLine("bob", "carol merged #1: Add rate limits", "review_requested", 2)
}

func TestAnIssuesLifeReachesTheRightPeople(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").Open("issues", apptest.JSON{"title": "Crash on start", "body": "cc @Carol, @alice", "assignees": []string{"BOB"}})
	app.WantLine("bob", "alice assigned you #1: Crash on start", "assigned", 1)
	app.WantLine("carol", "alice opened issue #1: Crash on start", "mentioned", 1)

	issue.Assign("bob").Comment("More detail.")
	app.WantLine("bob", "alice commented on #1: Crash on start", "assigned", 2)
	issue.Comment("@bob have a look")
	app.WantLine("bob", "alice mentioned you in #1: Crash on start", "mentioned", 3)
	app.WantLine("carol", "alice commented on #1: Crash on start", "mentioned", 3)
	app.WantInbox("alice")

	issue.As("bob").Close().Close()
	app.WantLine("alice", "bob closed issue #1: Crash on start", "author", 1)
	issue.As("bob").Edit(apptest.JSON{"state": "open"})
	app.WantLine("alice", "bob closed issue #1: Crash on start", "author", 1)
	issue.As("carol").Close()
	app.WantLine("alice", "carol closed issue #1: Crash on start", "author", 2)
}

func TestClosingAPullRequestSaysThatItWasNotMerged(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Try a cache").As("bob").Close()
	app.WantLine("alice", "bob closed #1 without merging: Try a cache", "author", 1)
	pull.As("alice").Comment("Why?")
	app.WantInbox("bob")
}

func TestADraftAnnouncesOnceWhenReadyButAsksAtOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddCollaborator("dave")
	app.As("carol").Watch()
	pull := app.As("alice").Open("pulls", apptest.JSON{"title": "Sketch", "body": "@dave", "draft": true}).RequestReview("bob")
	app.WantInbox("carol")
	app.WantLine("bob", "alice asked you to review #1: Sketch", "review_requested", 1)
	app.WantLine("dave", "alice opened pull request #1: Sketch", "mentioned", 1)

	pull.Edit(apptest.JSON{"draft": false}).Edit(apptest.JSON{"draft": true}).Edit(apptest.JSON{"draft": false})
	app.WantLine("carol", "alice opened pull request #1: Sketch", "watching", 1)
	app.WantLine("dave", "alice opened pull request #1: Sketch", "mentioned", 1)
}

func TestADraftReleaseAnnouncesOnceWhenPublished(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Watch()
	alice := app.As("alice")
	release := fmt.Sprint("/api/repos/acme/api/releases/", alice.Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": "v1.2.0", "name": "Spring", "draft": true}).ID())
	app.WantInbox("bob")
	alice.Patch(release, apptest.JSON{"draft": false})
	alice.Patch(release, apptest.JSON{"draft": false})
	app.WantLine("bob", "alice published v1.2.0: Spring", "watching", 1)
}

func TestAnEditTellsOnlyTheNewlyMentioned(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddCollaborator("dave").Watch()
	app.As("alice").Open("issues", apptest.JSON{"title": "Plan", "body": "@bob"}).Edit(apptest.JSON{"body": "@bob @carol"}).Edit(apptest.JSON{"body": "@carol and @bob"})
	app.WantLine("bob", "alice opened issue #1: Plan", "mentioned", 1)
	app.WantLine("carol", "alice opened issue #1: Plan", "mentioned", 1)
	app.WantLine("dave", "alice opened issue #1: Plan", "watching", 1)
}

func TestAMentionNamesWhomItMeans(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddCollaborator("bob-smith")
	app.AddCollaborator("acme")
	app.AddUser("dave")
	app.As("alice").Put("/api/orgs/acme/teams/api/members/carol", nil)
	issue := app.As("alice").OpenIssue("Plan").Comment("@bob-smith, @ACME/api and @dave, but not `@bob`")
	app.WantLine("bob-smith", "alice mentioned you in #1: Plan", "mentioned", 1)
	app.WantLine("carol", "alice mentioned your team api in #1: Plan", "team_mention", 1)
	app.WantInbox("bob")
	app.WantInbox("acme")

	app.As("alice").Put("/api/repos/acme/api/collaborators/dave", apptest.JSON{"permission": "read"})
	issue.Comment("Dave could not read this thread when he was named.")
	app.WantInbox("dave")
}

func TestAskedDirectlyAndThroughATeamIsOneDirectRequest(t *testing.T) {
	t.Parallel()
	for name, ask := range map[string]func(*apptest.App, apptest.Thread){
		"together": func(app *apptest.App, pull apptest.Thread) {
			app.As("alice").Post(pull.PullAPI()+"/requested_reviewers", apptest.JSON{"reviewers": []string{"bob"}, "team_reviewers": []string{"api"}})
		},
		"team first":   func(_ *apptest.App, pull apptest.Thread) { pull.RequestTeamReview("acme/api").RequestReview("bob") },
		"person first": func(_ *apptest.App, pull apptest.Thread) { pull.RequestReview("bob").RequestTeamReview("API") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			for _, member := range []string{"alice", "bob", "carol"} {
				app.As("alice").Put("/api/orgs/acme/teams/api/members/"+member, nil)
			}
			ask(app, app.As("alice").OpenPull("Add rate limits"))
			app.WantLine("bob", "alice asked you to review #1: Add rate limits", "review_requested", 1)
			app.WantLine("carol", "alice asked your team api to review #1: Add rate limits", "review_requested", 1)
			app.WantInbox("alice")
		})
	}
}

func TestAskingAgainIsNewsOnlyAfterAnAnswerOrAWithdrawal(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	const asked = "alice asked you to review #1: Add rate limits"
	pull := app.As("alice").OpenPull("Add rate limits").RequestReview("bob").RequestReview("bob")
	app.WantLine("bob", asked, "review_requested", 1)
	pull.WithdrawRequest("bob").RequestReview("bob")
	app.WantLine("bob", asked, "review_requested", 2)

	pull.As("bob").Review("REQUEST_CHANGES")
	if app.Inbox("bob").Unread != 0 {
		t.Error("reviewing left the request unread")
	}
	pull.RequestReview("bob")
	if !app.WantLine("bob", asked, "review_requested", 3).Unread {
		t.Error("the new request is read")
	}
}

func TestACheckFailsOncePerCheckAndCurrentHead(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ci := app.As("bob")
	pull := app.As("alice").OpenPull("Add rate limits")
	ci.SetStatus(apptest.HeadSHA, "ci/test", "pending")
	ci.SetStatus("bbbb", "ci/lint", "failure")
	app.WantInbox("alice")

	ci.SetStatus(apptest.HeadSHA, "ci/test", "error")
	ci.SetStatus(apptest.HeadSHA, "ci/test", "FAILURE")
	app.WantLine("alice", "ci/test failed on #1: Add rate limits", "author", 1)

	pull.Edit(apptest.JSON{"head_sha": "CCCC"})
	ci.SetStatus(apptest.HeadSHA, "ci/docs", "failure")
	ci.SetStatus("cccc", "ci/test", "failure")
	app.WantLine("alice", "ci/test failed on #1: Add rate limits", "author", 2)

	pull.Close()
	ci.SetStatus("cccc", "ci/lint", "failure")
	app.WantLine("alice", "ci/test failed on #1: Add rate limits", "author", 2)
}

func TestTheFirstFiftyNamesCount(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	var names strings.Builder
	for i := range 49 {
		fmt.Fprintf(&names, "@someone%d ", i)
	}
	app.As("alice").OpenIssue("Crowded").Comment(names.String() + "@bob @carol")
	app.WantInbox("bob", "alice mentioned you in #1: Crowded")
	app.WantInbox("carol")
}
