package local_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
)

// withWeb adds the private repository acme/web, in which these people may write.
func withWeb(app *apptest.App, writers ...string) apptest.Client {
	web := app.As("alice").In("acme/web")
	web.Post("/api/orgs/acme/repos", apptest.JSON{"name": "web", "private": true})
	for _, login := range writers {
		web.Put(web.RepoAPI()+"/collaborators/"+login, nil)
	}
	return web
}

var toWeb = apptest.JSON{"repository": "acme/web"}

func TestAMovedIssueKeepsItsLinesSubscriptionsAndMutes(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, dave := app.As("alice"), app.AddCollaborator("dave")
	web := withWeb(app, "bob", "dave")
	web.OpenIssue("First")
	app.As("carol").SetSchedule("mon-fri 12:00-18:00 UTC")
	issue := alice.OpenIssue("Crash")
	for _, login := range []string{"bob", "carol", "dave"} {
		issue.As(login).Comment("Here too.")
	}
	dave.Mute("thread", issue.ID, "")
	issue.Comment("Which version?")

	var moved apptest.Thread
	alice.Post(issue.IssueAPI()+"/transfer", toWeb).Want(200, `"ref":"#2"`).Into(&moved)
	if moved.ID != issue.ID || moved.URL != "/acme/web/issues/2" {
		t.Errorf("the issue is now %+v", moved)
	}
	if line := app.WantLine("bob", "alice commented on #2: Crash", "participating", 3); !line.Unread || line.URL != moved.URL {
		t.Errorf("bob's line is %+v", line)
	}
	app.As("bob").Get(apptest.Notifications+"?repo=acme/web").Want(200, "Crash", `"unread":1`)
	app.As("bob").Get(apptest.Notifications + "?repo=acme/api").WantNot("Crash")

	issue.Comment("The old address still leads here.")
	app.WantLine("bob", "alice commented on #2: Crash", "participating", 4)
	app.Advance(3 * time.Hour)
	app.WantDelivery("dave", "email", "skipped", "You muted this thread")

	app.WantInbox("carol")
	app.WantMails("carol", 0)
	app.WantRows("comments", 5)
	app.As("carol").Try("GET", issue.IssueAPI(), nil).Want(404).WantNot("web")
}

func TestTheNumberOfAMovedIssueIsNotGivenAgain(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, web := app.As("alice"), withWeb(app)
	issue := alice.OpenIssue("Crash")
	retrying := alice.With("Idempotency-Key", "move")
	for range 2 {
		retrying.Post(issue.IssueAPI()+"/transfer", toWeb).Want(200, `"url":"/acme/web/issues/1"`)
	}
	for i, collection := range []string{"pulls", "discussions", "issues"} {
		if thread := alice.Open(collection, apptest.JSON{"title": "Next"}); thread.Number != int64(i+2) {
			t.Errorf("the next of the %s has the number %d", collection, thread.Number)
		}
	}
	web.Post(web.RepoAPI()+"/issues/1/transfer", apptest.JSON{"repository": "acme/api"}).Want(200, `"url":"/acme/api/issues/5"`)
	alice.Get(issue.IssueAPI()).Want(200, `"number":5`)
	if next := web.OpenIssue("Next"); next.Number != 2 {
		t.Errorf("the next issue of acme/web has the number %d", next.Number)
	}
}

func TestOnlyAnIssueMovesAndOnlyForAWriterOfBothRepositories(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, dave := app.As("alice"), app.AddUser("dave")
	web := withWeb(app, "dave")
	alice.Put(alice.RepoAPI()+"/collaborators/dave", apptest.JSON{"permission": "read"})
	web.Put(web.RepoAPI()+"/collaborators/bob", apptest.JSON{"permission": "read"})
	transfer := dave.OpenIssue("Crash").IssueAPI() + "/transfer"

	dave.Try("POST", transfer, toWeb).Want(404, "write permission")
	app.As("bob").Try("POST", transfer, toWeb).Want(404, "write permission")
	app.As("carol").Try("POST", transfer, toWeb).Want(404, "repository not found")
	alice.Try("POST", transfer, apptest.JSON{"repository": "acme/API"}).Want(422, "repository: #1 is in acme/api already")
	alice.Try("POST", transfer, nil).Want(422, "repository: must name a repository")
	alice.Try("POST", alice.OpenPull("Limits").IssueAPI()+"/transfer", toWeb).Want(422, "this is only for issues, and not for pull requests")
	app.WantRows("moved_issues", 0)
}
