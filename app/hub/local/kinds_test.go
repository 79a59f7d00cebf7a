package local_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/hub/access"
	"belfry/app/hub/local"
	"belfry/app/model"
)

const repoAPI = "/api/repos/acme/api"

func TestADiscussionReachesItsWatchersAndWhomItMentions(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	app.As("carol").WatchOnly("discussions")
	app.AddCollaborator("dave").WatchOnly("issues", "pulls")
	alice.Open("discussions", apptest.JSON{"title": "Drop v1?", "labels": []string{"idea"}})
	app.WantLine("carol", "alice started discussion #1: Drop v1?", "watching", 1)
	app.WantInbox("bob")

	alice.Post(repoAPI+"/discussions/1/comments", apptest.JSON{"body": "What do you say, @bob?"})
	app.WantLine("bob", "alice mentioned you in #1: Drop v1?", "mentioned", 1)
	app.WantMail("bob", 1, "/acme/api/discussions/1")

	alice.Patch(repoAPI+"/discussions/1", apptest.JSON{"title": "Drop v1", "state": "closed"}).Want(200, `"state":"closed"`, `"labels":["idea"]`)
	app.WantLine("carol", "alice commented on #1: Drop v1", "watching", 2)
	app.WantInbox("dave")
	alice.Try("GET", repoAPI+"/issues/1", nil).Want(404)
}

func TestACommentOnACommitReachesItsPusherAndWhomItMentions(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddCollaborator("dave").Watch()
	app.As("carol").Push("main", apptest.HeadSHA, "Cache tax rates")
	comment := func(sha, body string) {
		app.As("alice").Post(repoAPI+"/commits/"+sha+"/comments", apptest.JSON{"body": body})
	}

	comment(apptest.HeadSHA, "Is this safe, @bob?")
	app.WantLine("bob", "alice mentioned you in commit a1b2c3d: Cache tax rates", "mentioned", 1)
	app.WantMail("bob", 1, "mentioned you in commit a1b2c3d")
	comment(strings.ToUpper(apptest.HeadSHA), "It is.")
	app.WantLine("carol", "alice commented on commit a1b2c3d: Cache tax rates", "author", 2)

	comment(apptest.SHA("2"), "Nobody pushed this one, @carol.")
	app.WantInbox("carol", "alice mentioned you in commit 2222222", "alice commented on commit a1b2c3d: Cache tax rates")
	app.WantInbox("dave")
}

func TestAnAlertIsForAdministratorsAndIsToldAgainWhenReopened(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.As("bob")
	alice.Put(repoAPI+"/collaborators/carol", apptest.JSON{"permission": "admin"})
	bob.Watch()
	alert := alice.Open("alerts", apptest.JSON{"title": "A token is in the logs"})
	for _, login := range []string{"alice", "carol"} {
		app.WantLine(login, "Alert 1 is open: A token is in the logs", "assigned", 1)
		app.WantMail(login, 1, "you administer this repository")
	}
	app.WantInbox("bob")
	bob.Try("PUT", alert.SubscriptionAPI(), nil).Want(404)

	for _, state := range []string{"open", "closed", "closed", "open", "open"} {
		alice.Patch(repoAPI+"/alerts/1", apptest.JSON{"state": state}).Want(200, `"state":"`+state+`"`)
	}
	app.WantLine("carol", "Alert 1 is open: A token is in the logs", "assigned", 2)

	alice.Put(repoAPI+"/collaborators/carol", apptest.JSON{"permission": "write"})
	app.WantInbox("carol")
	if badge := app.Inbox("carol").Unread; badge != 0 {
		t.Errorf("carol's badge is %d", badge)
	}
}

func TestADeploymentReachesItsApproversEvenIfOneOfThemStartedIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Put("/api/orgs/acme/teams/ops/members/carol", nil)
	app.As("alice").Watch()
	app.As("bob").Open("deployments", apptest.JSON{
		"environment": "production", "description": "Roll out 2.4", "reviewers": []string{"bob"}, "team_reviewers": []string{"ops"},
	})
	app.WantLine("bob", "A deployment to production waits for approval from you: Roll out 2.4", "review_requested", 1)
	app.WantMail("carol", 1, "A deployment to production waits for approval from your team ops", "your approval was requested")
	app.WantInbox("alice")
	app.WantReviews("bob")

	app.As("carol").Patch(repoAPI+"/deployments/1", apptest.JSON{"state": "closed"}).Want(200, `"state":"closed"`)
	app.Advance(time.Hour)
	app.WantMails("bob", 1)
}

// No route can name these pairs of a use case and a kind, so the test calls the hub as a page would.
func TestUseCasesRefuseTheKindsOfThreadThatTheyAreNotFor(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), context.Background()
	alice := app.As("alice")
	alice.Push("main", apptest.HeadSHA, "Cache tax rates")
	alice.SetStatus(apptest.HeadSHA, "test", "failure")
	alice.Open("alerts", apptest.JSON{"title": "A leak"})
	alice.Open("deployments", apptest.JSON{"environment": "production", "reviewers": []string{"bob"}})
	alice.Open("releases", apptest.JSON{"tag_name": "v1"})
	alice.Open("discussions", apptest.JSON{"title": "Drop v1?"})
	user, err := app.Hub.User(ctx, "alice")
	app.Must(err)
	h, actor, bob, events := app.Hub, model.Actor{User: user}, []string{"bob"}, app.Rows("events")

	for _, kind := range []model.ThreadKind{model.Build, model.Alert, model.Deployment, model.Release, model.Discussion} {
		ref := access.ThreadRef{Repo: "acme/api", Kind: kind, Number: 1}
		refusals := map[string]error{
			"assign":          errorOf(h.Assign(ctx, actor, ref, bob)),
			"unassign":        errorOf(h.Unassign(ctx, actor, ref, bob)),
			"assign by edit":  errorOf(h.EditThread(ctx, actor, ref, local.ThreadEdit{Assignees: &bob})),
			"open, assigning": errorOf(h.OpenThread(ctx, actor, ref.Repo, local.NewThread{Kind: kind, Title: "Another", Assignees: bob})),
			"merge":           errorOf(h.MergePull(ctx, actor, ref, local.Seen{})),
			"review":          errorOf(h.Review(ctx, actor, ref, "APPROVE", "", local.Seen{})),
			"ask":             errorOf(h.RequestReview(ctx, actor, ref, local.Reviewers{Logins: bob})),
			"withdraw":        errorOf(h.WithdrawRequest(ctx, actor, ref, local.Reviewers{Logins: bob})),
			"enqueue":         errorOf(h.EnqueuePull(ctx, actor, ref)),
			"move":            errorOf(h.MoveIssue(ctx, actor, ref, "acme/web")),
		}
		if kind != model.Discussion {
			refusals["edit"] = errorOf(h.EditThread(ctx, actor, ref, local.ThreadEdit{Title: new("Another")}))
			refusals["close"] = errorOf(h.CloseOrReopen(ctx, actor, ref, "closed", ""))
			refusals["comment"] = errorOf(h.Comment(ctx, actor, ref, "Noted"))
		}
		for name, err := range refusals {
			if model.KindOf(err) != model.KindInvalid || !strings.HasSuffix(err.Error(), "and not for "+kind.String()+"s") {
				t.Errorf("%s on a %s: got %v", name, kind, err)
			}
		}
	}
	app.WantRows("events", events)
	app.WantReviews("alice", "main: fails test")
}

func errorOf[T any](_ T, err error) error { return err }
