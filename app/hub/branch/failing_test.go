package branch_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/model"
)

const (
	repoAPI = "/api/repos/acme/api"
	failing = "main has been failing since 1111111 (test): Cache tax rates"
	fixed   = "main passes again: Cache tax rates"
)

var first, second, third = apptest.SHA("1"), apptest.SHA("2"), apptest.SHA("3")

// breakMain has bob push a commit on which the check "test" fails.
func breakMain(app *apptest.App) {
	app.As("bob").Push("main", first, "Cache tax rates")
	app.As("alice").SetStatus(first, "test", "failure")
}

// fixMain has alice push a commit on which it passes.
func fixMain(app *apptest.App) {
	app.As("alice").Push("main", second, "Expire the cache")
	app.As("alice").SetStatus(second, "test", "success")
}

func TestAFailureReachesTheMergerTheAuthorAndThoseWhoWatchBuilds(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddCollaborator("dave").WatchOnly("builds")
	app.AddCollaborator("erin").WatchOnly("issues", "releases")
	pull := app.As("bob").OpenPull("Limits").As("carol").MergeAs(first)
	app.As("carol").Post(repoAPI+"/statuses/"+first, apptest.JSON{"context": "test", "state": "failure", "workflow": "CI", "target_url": "https://ci.example/7"})

	const sentence = "main has been failing since 1111111 (test): Limits (#1)"
	app.WantInbox("bob", sentence, "carol merged #1: Limits")
	app.WantLine("carol", sentence, "author", 1)
	app.WantLine("dave", sentence, "watching", 1)
	app.WantMail("carol", 1, "main has been failing since 1111111", "you pushed, merged or wrote a change on which the branch failed")
	for _, login := range []string{"alice", "erin"} {
		app.WantInbox(login)
		app.WantReviews(login)
	}
	for _, login := range []string{"bob", "carol", "dave"} {
		app.WantReviews(login, "main: fails test")
	}
	red := app.RedBranches("dave")[0]
	checks := []apptest.FailingCheck{{Context: "test", Workflow: "CI", SHA: first, TargetURL: "https://ci.example/7"}}
	if red.Repository != "acme/api" || red.Thread.URL != "/acme/api/builds/1" || red.Commit.SHA != first || red.Pusher != "carol" ||
		red.PullRequest.ID != pull.ID || !slices.Equal(red.Checks, checks) {
		t.Errorf("Reviews has %+v", red)
	}
}

func TestOnlyTheHeadOfTheDefaultBranchCounts(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.As("bob")
	alice.WatchOnly("builds")
	bob.Push("main", first, "Replaced")
	bob.Push("main", second, "The head")
	bob.Push("feature/x", third, "Elsewhere")
	bob.OpenPull("Merged without a commit").Merge()
	bob.Open("pulls", apptest.JSON{"title": "Backport", "base": "release/2.x"}).MergeAs(apptest.SHA("4"))
	for _, sha := range []string{first, third, apptest.HeadSHA, apptest.SHA("4")} {
		alice.SetStatus(sha, "test", "failure")
	}
	app.WantInbox("alice")

	bob.Push("main", first, "Replaced") // set back to a commit whose result came before
	app.WantInbox("alice", "main has been failing since 1111111 (test): Replaced")
}

func TestAMergeReportedAfterItsPushMovesNoBranchAndAddsThePullRequest(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("carol").OpenPull("Limits").As("bob")
	breakMain(app)
	app.As("bob").Push("main", second, "Later")
	pull.MergeAs(first).MergeAs(first)
	app.WantInbox("carol", "main has been failing since 1111111 (test): Limits (#1)", "bob merged #1: Limits")
	app.As("alice").SetStatus(second, "test", "success")
	app.WantReviews("carol")
}

func TestFurtherFailuresFoldIntoTheOneThread(t *testing.T) {
	t.Parallel()
	app, receiver, _ := apptest.NewWithWebhook(t)
	alice := app.As("alice")
	breakMain(app)
	app.Advance(time.Minute)
	alice.SetStatus(first, "lint", "error")
	app.Advance(time.Minute)
	app.As("carol").Push("main", second, "Unrelated")
	app.WantInbox("carol")
	app.WantReviews("bob", "main: fails test lint")

	alice.SetStatus(second, "lint", "failure")
	app.Advance(time.Hour)
	for _, login := range []string{"bob", "carol"} {
		app.WantLine(login, "main has been failing since 1111111 (test and 1 more): Cache tax rates", "author", 1)
		app.WantMails(login, 1)
	}
	alice.SetStatus(second, "test", "success")
	app.WantReviews("carol", "main: fails lint")
	app.WantRows("threads", 1)
	app.WantWebhooks(receiver, model.BranchFailed, 1)
	app.WantWebhooks(receiver, model.BranchFixed, 0)
}

func TestAMatrixOf200JobsIsOneFailureAndOneFix(t *testing.T) {
	t.Parallel()
	app, receiver, _ := apptest.NewWithWebhook(t)
	app.As("bob").Push("main", first, "Cache tax rates")
	report := func(state string) {
		for job := range 200 {
			app.As("alice").SetStatus(first, fmt.Sprintf("test (%d)", job+1), state)
			app.Jump(time.Second)
		}
		app.Advance(time.Hour)
	}
	report("failure")
	app.WantLine("bob", "main has been failing since 1111111 (test (1) and 199 more): Cache tax rates", "author", 1)
	app.WantMails("bob", 1)
	if checks := app.RedBranches("bob")[0].Checks; len(checks) != 200 {
		t.Errorf("Reviews lists %d checks", len(checks))
	}
	report("success")
	app.WantLine("bob", fixed, "author", 2)
	app.WantMails("bob", 2)
	app.WantWebhooks(receiver, model.BranchFailed, 1)
	app.WantWebhooks(receiver, model.BranchFixed, 1)
}
