package activity_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest"
)

func TestFollowingAFolderBringsWhatAWatcherWouldHear(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").AddRule("path:billing/** base:main", "follow")
	open := func(title, base, path string) apptest.Thread {
		return app.As("alice").Open("pulls", apptest.JSON{"title": title, "head_sha": apptest.HeadSHA, "base": base, "paths": []string{"README.md", path}})
	}
	open("Search", "main", "search/index.go").Comment("Done")
	open("Backport", "v1", "billing/tax.go")
	pull := open("Tax", "main", "./billing/tax.go")
	app.WantLine("bob", "alice opened pull request #3: Tax", "watching", 1)
	app.Advance(time.Hour)
	app.WantMail("bob", 1, "your rule “path:billing/** base:main” follows this thread")

	pull.RequestReview("carol").Comment("Ready").Merge()
	app.WantLine("bob", "alice merged #3: Tax", "watching", 3)
	bob := app.SignIn("bob")
	bob.Get("/notifications/history?thread="+url.QueryEscape(pull.URL)).Want(http.StatusOK, "You hear of this thread because your rule “path:billing/** base:main” follows")
	bob.Get(pull.URL).Want(http.StatusOK, "Unsubscribe")
	app.As("bob").Get(apptest.Notifications+"/history").Want(http.StatusOK, `"followed_by":"path:billing/** base:main"`)
}

func TestWhatComesToMatchLaterIsFollowedOnce(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ match, undo apptest.JSON }{
		"label:security": {apptest.JSON{"labels": []string{"security"}}, apptest.JSON{"labels": []string{}}},
		"path:billing":   {apptest.JSON{"paths": []string{"billing/tax.go"}}, apptest.JSON{"paths": []string{"README.md"}}},
		"base:v1":        {apptest.JSON{"base": "v1"}, apptest.JSON{"base": "main"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			app.AddCollaborator("dave").Watch()
			for _, login := range []string{"alice", "bob", "carol", "dave"} {
				app.As(login).AddRule(name, "follow")
			}
			pull := app.As("alice").OpenPull("Tax").As("carol")
			app.WantInbox("bob")

			pull.Edit(c.match).Edit(c.undo).Edit(c.match)
			app.WantLine("bob", "alice opened pull request #1: Tax", "watching", 1)
			app.WantLine("dave", "alice opened pull request #1: Tax", "watching", 1)
			app.WantInbox("alice")
			app.WantInbox("carol")
			app.As("bob").Get(apptest.Notifications+"/explanation?thread="+url.QueryEscape(pull.URL)).Want(http.StatusOK, `"why_not":null`).WantNot("not watching")

			pull.Edit(c.undo).Comment("No longer")
			app.WantLine("bob", "alice opened pull request #1: Tax", "watching", 1)
		})
	}
}

func TestANewRuleSendsNoBacklog(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	open, closed := openLabelled(app, "Open", "security"), openLabelled(app, "Closed").Close()
	app.Advance(time.Hour)
	app.As("bob").AddRule("label:security", "follow")
	open.Edit(apptest.JSON{"labels": []string{"security", "docs"}, "paths": []string{"a"}})
	closed.Edit(apptest.JSON{"labels": []string{"security"}})
	app.WantInbox("bob")
}

func TestALateLabelBringsAThreadBackThatARuleHadSentToDone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	bob.Watch()
	bob.AddRule("label:security,chore", "follow")
	bob.AddRule("label:security", "immediate")
	bob.AddRule("is:pr", "done")
	pull := openLabelled(app, "Leak")
	app.Advance(time.Hour)
	pull.Edit(apptest.JSON{"labels": []string{"chore"}}).Edit(apptest.JSON{"labels": []string{}})
	wantDone(app, "bob", "alice opened pull request #1: Leak")

	pull.Edit(apptest.JSON{"labels": []string{"security"}})
	app.WantLine("bob", "alice opened pull request #1: Leak", "watching", 2)
	app.WantMails("bob", 1)
}

func TestARuleReachesNothingThatItsOwnerMayNotRead(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddUser("mallory").AddRule("org:acme", "follow")
	app.As("mallory").AddRule("label:security", "follow")
	app.As("bob").AddRule("org:acme", "follow")
	pull := app.As("alice").OpenPull("Secret").Edit(apptest.JSON{"labels": []string{"security"}})
	app.WantLine("bob", "alice opened pull request #1: Secret", "watching", 1)

	app.As("alice").Delete("/api/repos/acme/api/collaborators/bob")
	pull.Comment("More")
	app.Advance(time.Hour)
	for _, login := range []string{"mallory", "bob"} {
		app.WantInbox(login)
		app.WantMails(login, 0)
	}
	// Nor was anything stored that access would bring to light.
	app.As("alice").Put("/api/repos/acme/api/collaborators/mallory", apptest.JSON{"permission": "read"})
	app.WantInbox("mallory")
}

func TestUnsubscribingOutranksAFollowRule(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").AddRule("is:issue", "follow")
	issue := app.As("alice").OpenIssue("Long")
	app.As("bob").Delete(issue.SubscriptionAPI())
	issue.Comment("More")
	app.WantLine("bob", "alice opened issue #1: Long", "watching", 1)
}

func TestADraftIsFollowedOnlyByARuleThatAsksForDrafts(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").AddRule("is:pr", "follow")
	app.As("carol").AddRule("is:draft", "follow")
	draft := app.As("alice").Open("pulls", apptest.JSON{"title": "Idea", "draft": true}).Comment("Soon")
	app.WantInbox("bob")
	app.WantLine("carol", "alice commented on #1: Idea", "watching", 2)

	draft.Edit(apptest.JSON{"draft": false})
	app.WantLine("bob", "alice opened pull request #1: Idea", "watching", 1)
}

func TestAPullRequestThatBeginsToFailIsFollowedOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").AddRule("is:pr is:failing", "follow")
	app.As("alice").OpenPull("Tax")
	app.WantInbox("bob")
	app.As("alice").SetStatus(apptest.HeadSHA, "test", "failure")
	app.As("alice").SetStatus(apptest.HeadSHA, "lint", "failure")
	app.WantLine("bob", "alice opened pull request #1: Tax", "watching", 1)
}

func TestAFollowRuleThatCouldBringNothingIsRefused(t *testing.T) {
	t.Parallel()
	bob := apptest.New(t).As("bob")
	for filter, why := range map[string]string{"event:check:failed": "goes only to those whom it addresses", "reason:mentioned": "has the reason watching", "team:core": "needs no following"} {
		bob.Try(http.MethodPost, apptest.Rules, apptest.JSON{"filter": filter, "action": "follow"}).Want(http.StatusUnprocessableEntity, why)
		bob.AddRule(filter, "immediate")
	}
}

func TestReopeningBringsAThreadToThoseWhoFollowOpenOnes(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	byAPI, byPage := app.As("alice").OpenIssue("Tax").Close(), app.As("alice").OpenIssue("Leak").Close()
	app.Advance(time.Hour)
	app.As("bob").AddRule("is:open", "follow")

	byAPI.Edit(apptest.JSON{"state": "open"})
	app.SignIn("alice").TryForm(byPage.URL+"/comments", "body", "", "state", "open").Want(http.StatusSeeOther)
	app.WantInbox("bob", "alice opened issue #2: Leak", "alice opened issue #1: Tax")
}

func TestALabelJustAfterAMergeBringsTheMergeOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").AddRule("label:backport", "follow")
	app.As("carol").AddRule("label:backport", "follow")
	openLabelled(app, "Tax").Merge().As("carol").Edit(apptest.JSON{"labels": []string{"backport"}}).Edit(apptest.JSON{"labels": []string{"backport", "v1"}})
	app.WantLine("bob", "alice merged #1: Tax", "watching", 1)
	app.WantInbox("carol")
}
