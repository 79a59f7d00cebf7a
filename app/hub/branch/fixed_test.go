package branch_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
)

func TestTheFixIsToldOnceAndOnlyToThoseWhoWereTold(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	app.As("carol").WatchOnly("builds")
	breakMain(app)
	app.Advance(time.Hour)
	app.AddCollaborator("dave").WatchOnly("builds")
	app.WantReviews("dave", "main: fails test")

	fixMain(app)
	alice.SetStatus(second, "test", "success")
	alice.SetStatus(second, "lint", "success")
	app.Advance(time.Hour)
	for login, reason := range map[string]string{"bob": "author", "carol": "watching"} {
		app.WantLine(login, fixed, reason, 2)
		app.WantMail(login, 2, "main passes again")
		app.WantReviews(login)
	}
	for _, login := range []string{"alice", "dave"} {
		app.WantInbox(login)
		app.WantMails(login, 0)
	}
	alice.Get(repoAPI+"/builds/1").Want(200, `"state":"closed"`, `"type":"build"`)

	alice.SetStatus(second, "lint", "failure")
	app.WantInbox("carol", "main has been failing since 2222222 (lint): Expire the cache", fixed)
	app.WantInbox("bob", fixed)
}

func TestACheckThatDoesNotRunAgainIsGivenTenMinutes(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	breakMain(app)
	app.As("bob").Push("main", second, "Remove the test")
	app.Advance(time.Hour)
	app.WantReviews("bob", "main: fails test") // nothing has passed yet

	app.As("alice").SetStatus(second, "lint", "success")
	app.Advance(9 * time.Minute)
	app.Restart()
	app.WantReviews("bob", "main: fails test")
	app.Advance(time.Minute)
	app.WantReviews("bob")
	app.WantMail("bob", 2, "main passes again")
}

func TestTheBranchStaysRedWhileTheCheckRunsAgainOrIsCancelled(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	breakMain(app)
	app.As("alice").SetStatus(first, "lint", "success")
	for _, state := range []string{"pending", "cancelled"} {
		app.As("alice").SetStatus(first, "test", state)
		app.Advance(24 * time.Hour)
		app.WantReviews("bob", "main: fails test")
	}
	app.As("alice").SetStatus(first, "test", "success")
	app.WantInbox("bob", fixed)
}

func TestAnotherDefaultBranchEndsTheThreadWithoutAWord(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	alice.Get(repoAPI).Want(200, `"default_branch":"main"`)
	breakMain(app)
	alice.Patch(repoAPI, apptest.JSON{"default_branch": "release/2.x"}).Want(200, `"default_branch":"release/2.x"`)
	app.WantReviews("bob")
	app.WantLine("bob", failing, "author", 1)

	app.As("carol").Push("release/2.x", second, "Backport")
	alice.SetStatus(second, "test", "failure")
	app.WantReviews("carol", "release/2.x: fails test")
	app.As("carol").Push("release%2F2.x", third, "Revert the backport")
	alice.SetStatus(third, "test", "success")
	app.WantInbox("carol", "release/2.x passes again: Backport")
}
