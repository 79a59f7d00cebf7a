package inbox_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

const (
	forgePull  = "https://git.example.com/acme/api/pull/12"
	notWatched = "At the time it did not mention you, and you were not watching"
)

func TestHistoryRemembersWhoHadNoAccess(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, dave := app.As("alice"), app.AddUser("dave")
	app.As("bob").Watch()
	alice.Delete("/api/repos/acme/api/collaborators/bob")
	issue := alice.Open("issues", apptest.JSON{"title": "A", "body": "For @dave and @erin"})
	issue.Edit(apptest.JSON{"body": "For @dave, @erin and @bob"})
	for _, login := range []string{"bob", "dave"} {
		alice.Put("/api/repos/acme/api/collaborators/"+login, apptest.JSON{"permission": "read"})
	}

	const mentioned = "You were mentioned, but you had no access"
	wantExplanation(dave, issue.URL, "not_subscribed", mentioned)
	wantExplanation(app.As("bob"), issue.URL, "nothing_yet", mentioned, "You followed this thread or its repository, but you had no access")
	wantExplanation(app.AddCollaborator("erin"), issue.URL, "not_subscribed", "It names erin, but Belfry did not know that login as yours")
	wantExplanation(app.As("carol"), issue.URL, "not_subscribed", notWatched)
}

func TestHistoryRemembersWhoWasNotLinked(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.Gitea)
	f.Repo["private"] = false
	dave := f.AddUser("dave")
	f.Send(f.Pull("opened", "alice", apptest.JSON{"body": "For @dave"}))
	f.Send(f.Comment("dave", "Here"), f.Comment("alice", "Thanks, @Dave"), f.Comment("alice", "More"))
	f.Link(9, "dave", "dave")

	wantExplanation(dave, forgePull, "nothing_yet",
		"You followed this thread or its repository, but your account on corp was not linked",
		"You were mentioned, but your account on corp was not linked",
		"You did this yourself",
		"It names dave, but Belfry did not know that login as yours")
}

func TestHistoryRemembersAnUnsubscribeThatWasUndone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	bob.Watch()
	pull := app.As("alice").Open("pulls", apptest.JSON{"title": "A", "head_sha": "a", "draft": true})
	bob.Delete(pull.SubscriptionAPI())
	app.As("alice").Patch(pull.PullAPI(), apptest.JSON{"draft": false})
	bob.Put(pull.SubscriptionAPI(), nil)
	const ready, opened = "Only those whom it names hear of this", "You were not subscribed at the time, because you had unsubscribed"
	wantExplanation(bob, pull.URL, "nothing_yet", ready, opened)
}

func TestHistoryExplainsARequestToATeamToItsMembers(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, dave := app.As("alice"), app.AddUser("dave")
	for _, login := range []string{"alice", "bob", "dave"} {
		alice.Put("/api/orgs/acme/teams/api/members/"+login, nil)
	}
	pull := alice.OpenPull("A").RequestReview("bob").As("carol").RequestTeamReview("api")
	alice.Put("/api/orgs/acme/teams/api/members/root", nil)
	alice.Put("/api/repos/acme/api/collaborators/dave", apptest.JSON{"permission": "read"})

	const others, own = "Only those whom it names", "You did this yourself"
	wantExplanation(app.As("bob"), pull.URL, "heard", "Your team was asked, but you had already been asked by name", "review_requested", notWatched)
	wantExplanation(alice, pull.URL, "nothing_yet", "Your team was asked, but nobody is asked to review their own", own, own)
	wantExplanation(dave, pull.URL, "not_subscribed", "Your review was requested, but you had no access", others, notWatched)
	wantExplanation(app.Admin(), pull.URL, "not_subscribed", "It names the team api, but Belfry did not know you as a member at the time", others, notWatched)

	second := alice.OpenPull("B").RequestTeamReview("api").RequestReview("bob")
	wantExplanation(app.As("bob"), second.URL, "heard", "You had just been asked through your team", "review_requested", notWatched)
}

func TestHistorySaysWhenNoReasonWasRecorded(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("A")
	_, err := app.SQL().Exec("UPDATE events SET omissions = ''")
	app.Must(err)
	wantExplanation(app.As("bob"), issue.URL, "not_subscribed", "The reason is not known")
}

func TestHistoryTellsWhoeverIsNotLinkedThatTheLinkIsMissing(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.Gitea)
	f.Send(f.Pull("opened", "alice", apptest.JSON{"body": "For @root"}))
	wantExplanation(f.Admin(), forgePull, "not_tied", "Belfry cannot tell whether it concerned you")
	wantExplanation(f.AddUser("dave"), "/acme@corp/api/pull/12", "not_tied")
	wantExplanation(f.As("dave"), "/acme@corp/api/pull/13", "not_tied")

	root, page := f.SignIn("root"), historyPage+"?thread="+url.QueryEscape(forgePull)
	const missing = "Your account on corp is not linked to this one"
	root.Post(root.Get(page).Want(http.StatusOK, missing, "Link it in your account").Find(`action="(/threads/\S+)"`), nil)
	root.Get(page).Want(http.StatusOK, "You are subscribed", missing, "Link it in your account")
	f.SignIn("alice").Get(page).WantNot("not linked")
}

func TestHistoryTakesEveryLinkThatBelfryHandsOut(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("A").RequestReview("bob")
	bob, dave, mail := app.As("bob"), app.AddUser("dave"), app.WantMail("bob", 1)
	line := app.SignIn("bob").Get("/notifications").Find(`href="(/notifications/open/\d+)"`)
	want, missing := askWhy(bob, pull.URL).Body, askWhy(dave, fmt.Sprint("/notifications/open/", pull.ID+1)).Want(http.StatusOK, "no_event").Body
	for _, link := range []string{
		line, app.URL + line, mail.Link("/pull/"), mail.Link("/unsubscribe/"),
		app.URL + app.Stranger().Get(line).Location(),
		app.URL + historyPage + "?thread=" + url.QueryEscape(pull.URL),
	} {
		if got := askWhy(bob, link).Body; got != want {
			t.Errorf("%s: want %s, got %s", link, want, got)
		}
		if got := askWhy(dave, link).Body; got != missing {
			t.Errorf("%s gives the thread away: %s", link, got)
		}
	}
	wantExplanation(bob, "https://elsewhere.example"+line, "not_connected")
	bob.Get(apptest.Notifications).Want(http.StatusOK, `"unread":true`)
}
