package inbox_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"belfry/app/apptest"
)

func TestWatchingCanBeNarrowedAndOutranksTheOrganizationsWatch(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.As("bob")
	bob.Put("/api/orgs/acme/subscription", nil)
	bob.Put("/api/repos/acme/api/subscription", apptest.JSON{"only": []string{"Pulls"}})
	alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": "web"})
	alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": "secret", "private": true})

	alice.OpenIssue("Not watched")
	alice.OpenPull("Watched")
	alice.In("acme/web").OpenIssue("Through the organization")
	alice.In("acme/secret").OpenIssue("Not readable")
	bob.Delete("/api/repos/acme/web/subscription")
	alice.In("acme/web").OpenIssue("No longer watched")
	app.WantInbox("bob", "alice opened issue #1: Through the organization", "alice opened pull request #2: Watched")
}

func TestWatchingFromThePages(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob, carol := app.As("alice"), app.SignIn("bob"), app.SignIn("carol")

	bob.Post("/acme/api/subscription", url.Values{"watch": {"only"}, "only": {"issues", "releases"}})
	carol.Post("/orgs/acme/subscription", url.Values{"watch": {"all"}})
	alice.OpenPull("Add rate limits")
	alice.OpenIssue("Slow start")
	app.WantInbox("bob", "alice opened issue #2: Slow start")
	app.WantInbox("carol", "alice opened issue #2: Slow start", "alice opened pull request #1: Add rate limits")
	bob.Get("/acme/api").Want(http.StatusOK, "You watch issues and releases here.")
	carol.Get("/repos?show=watched").Want(http.StatusOK, "Watching all", "acme/api")

	carol.Post("/acme/api/subscription", url.Values{"watch": {"none"}})
	carol.Get("/repos?show=watched").Want(http.StatusOK, "Nothing matches")
	bob.Try("POST", "/acme/api/subscription", url.Values{"watch": {"most"}}).Want(http.StatusUnprocessableEntity, "Must be one of all, none, only")
}

func TestSubscribingToAThreadWithoutTakingPart(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Slow start")
	app.As("bob").Get(issue.SubscriptionAPI()).Want(http.StatusOK, `"subscribed":false`)
	app.As("bob").Delete(issue.SubscriptionAPI())
	app.SignIn("bob").Post(fmt.Sprintf("/threads/%d/subscribe", issue.ID), nil)
	app.As("bob").Get(issue.SubscriptionAPI()).Want(http.StatusOK, `"subscribed":true`)
	issue.Comment("News")
	app.WantLine("bob", "alice commented on #1: Slow start", "watching", 1)
}

func TestARepositoryCanGoBackToItsOrganizationsWatch(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	const offer = "Use my choice for acme"
	issue, bob := app.As("alice").OpenIssue("Slow start"), app.SignIn("bob")
	bob.Post("/acme/api/subscription", url.Values{"watch": {"none"}})
	bob.Get("/repos").WantNot("Use my")
	bob.Post("/orgs/acme/subscription", url.Values{"watch": {"only"}, "only": {"pulls"}})
	for _, page := range []string{"/repos", "/acme/api", issue.URL} {
		bob.Get(page).Want(http.StatusOK, offer)
	}

	for range 2 { // as in a second tab
		bob.Post("/acme/api/subscription", url.Values{"watch": {"follow"}})
	}
	bob.Get("/acme/api").Want(http.StatusOK, "You watch pull requests here, as in all of acme.").WantNot(offer)
	app.As("alice").OpenPull("Add rate limits")
	app.WantInbox("bob", "alice opened pull request #2: Add rate limits")

	app.As("bob").Watch()
	app.As("bob").Delete("/api/repos/acme/api/subscription/override")
	app.As("bob").Delete("/api/orgs/acme/subscription")
	bob.Get("/acme/api").Want(http.StatusOK, "You hear only of what involves you.")
}
