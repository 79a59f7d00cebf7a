package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
)

const buildPage = "/acme/api/builds/1"

func report(by apptest.Client, sha, workflow, check, state string) {
	by.App.T.Helper()
	by.Post(by.RepoAPI()+"/statuses/"+sha, apptest.JSON{"context": check, "workflow": workflow, "state": state, "target_url": "https://ci.example/" + check})
}

// breakMain has alice merge bob's pull request, on which lint then fails.
func breakMain(t *testing.T) (*apptest.App, apptest.Client) {
	t.Helper()
	app := apptest.New(t)
	alice := app.As("alice")
	app.As("bob").OpenPull("Add <b>rate</b> limits").As("alice").MergeAs(apptest.SHA("2"))
	report(alice, apptest.SHA("2"), "", "lint", "failure")
	return app, alice
}

// press sends a form of a page that may have been drawn long ago, and opens the page that it leads to.
func press(by apptest.Client, page apptest.Response, action string, typed ...string) apptest.Response {
	by.App.T.Helper()
	return by.Get(by.Try(http.MethodPost, action, page.Form(action, typed...)).Want(http.StatusSeeOther).Location())
}

func TestFailingBranchStandsAtTheTopOfReviews(t *testing.T) {
	t.Parallel()
	app, alice := breakMain(t)
	bob := app.SignIn("bob")
	bob.Get("/reviews").WantNot("Nobody waits")
	alice.OpenPull("Another").RequestReview("bob")
	for n := range 5 {
		report(alice, apptest.SHA("2"), "", fmt.Sprint("test-", n), "failure")
	}
	page := bob.Get("/reviews").Want(http.StatusOK, "main is failing in acme/api", "2222222", "#1 Add <b>rate</b> limits", "pushed by alice", "https://ci.example/lint", "and 3 more", "I’m on it")
	if strings.Index(page.Body, `id="red-branches"`) > strings.Index(page.Body, `id="requests"`) || strings.Contains(page.Body, "<b>rate") {
		t.Errorf("want the branch before the requests, and its title as text: %s", mainOf(page.Body))
	}
	app.SignIn("carol").Get("/reviews").WantNot("is failing")
}

func TestBranchIsTakenGivenUpAndTakenOver(t *testing.T) {
	t.Parallel()
	app, _ := breakMain(t)
	alice, bob := app.SignIn("alice"), app.SignIn("bob")
	untaken, stale := bob.Get("/reviews"), alice.Get(buildPage)

	press(bob, untaken, buildPage+"/take")
	taken := press(bob, untaken, buildPage+"/take").Want(http.StatusOK, "Failing branches", "You are on it", "Give it up")
	alice.Get("/notifications").Want(http.StatusOK, "bob is on it")

	seen := press(alice, stale, buildPage+"/take").Want(http.StatusOK, "bob has taken main of acme/api in the meantime", "Take over")
	mine := press(alice, seen, buildPage+"/take").Want(http.StatusOK, "You are on it")
	press(bob, taken, buildPage+"/release").Want(http.StatusOK, "alice has taken main", "alice is on it")
	press(alice, mine, buildPage+"/release").Want(http.StatusOK, "Nobody is on main", "I’m on it")

	// After Back, the first page's form acts again.
	press(bob, untaken, buildPage+"/take").Want(http.StatusOK, "You are on it")
}

func TestBranchThatPassedMeanwhileIsNotTaken(t *testing.T) {
	t.Parallel()
	app, alice := breakMain(t)
	bob := app.SignIn("bob")
	stale := bob.Get(buildPage)
	report(alice, apptest.SHA("2"), "", "lint", "success")
	press(bob, stale, buildPage+"/take").Want(http.StatusOK, "is already over", "main was failing", "Fixed").WantNot("You are on", "I’m on it")

	alice.Push("main", apptest.SHA("3"), "Break it again")
	report(alice, apptest.SHA("3"), "", "lint", "failure")
	bob.Get("/notifications").Want(http.StatusOK, "Fixed, but has failed again since")
	bob.Get("/acme/api/builds").Want(http.StatusOK, "Break it again", "Failing", "Fixed")
}

func TestBuildPageListsChecksAndNoticesNews(t *testing.T) {
	t.Parallel()
	app, alice := breakMain(t)
	bob, sha := app.SignIn("bob"), apptest.SHA("2")
	poll := bob.PollAddress(buildPage)
	bob.Get(poll).WantNot("Reload")
	report(alice, sha, "Linux", "build", "failure")
	report(alice, sha, "Windows", "build", "failure")
	bob.Get(poll).Want(http.StatusOK, "Another check failed")

	report(alice, sha, "", "lint", "success")
	page := bob.Get(buildPage).Want(http.StatusOK, "Linux / build", "Windows / build", "https://ci.example/build", "/acme/api/pull/1")
	page.Find(`(?s)id="fixed-checks".*(lint)`)

	poll = bob.PollAddress(buildPage)
	alice.Put(alice.TakerAPI(1), nil)
	bob.Get(poll).Want(http.StatusOK, "alice is on it").WantNot("failed")
	poll = bob.PollAddress(buildPage)
	report(alice, sha, "Linux", "build", "success")
	report(alice, sha, "Windows", "build", "success")
	bob.Get(poll).Want(http.StatusOK, "main passes again").WantNot("Nobody is on it")
}

func TestFormerDefaultBranchIsNotCalledFixed(t *testing.T) {
	t.Parallel()
	app, alice := breakMain(t)
	bob := app.SignIn("bob")
	poll := bob.PollAddress(buildPage)
	alice.Patch(alice.RepoAPI(), apptest.JSON{"default_branch": "trunk"})
	bob.Get(poll).Want(http.StatusOK, "main is no longer the default branch")
	bob.Get(buildPage).Want(http.StatusOK, "Failed, and not seen to pass").WantNot("Fixed")
	bob.Get("/notifications").WantNot("Passes again", "Fixed")
}

func TestAdministratorNamesTheTeamThatIsTold(t *testing.T) {
	t.Parallel()
	app, api := breakMain(t)
	const page = "/acme/api/escalation"
	alice := app.SignIn("alice")
	api.Put("/api/orgs/acme/teams/oncall/members/carol", nil)
	alice.Get("/acme/api").Want(http.StatusOK, page)
	app.SignIn("bob").Get("/acme/api").WantNot(page)

	alice.TryForm(page, "team", "gone", "after", "15m0s").Want(http.StatusUnprocessableEntity, "has no team called", "No team is told")
	alice.Get(alice.TryForm(page, "team", "oncall", "after", "15m0s").Location()).Want(http.StatusOK, "nobody has been on it for 15 minutes")
	app.Advance(15 * time.Minute)
	app.SignIn("carol").Get("/notifications").Want(http.StatusOK, "Nobody is on it", "Your team")
	api.Put(api.TakerAPI(1), nil)
	app.SignIn("carol").Get("/notifications").Want(http.StatusOK, "alice is on it").WantNot("Nobody is on it")
	alice.Get(alice.TryForm(page, "team", "", "after", "15m0s").Location()).Want(http.StatusOK, "No team is told")

	api.Post("/api/orgs", apptest.JSON{"login": "solo"})
	api.Post("/api/orgs/solo/repos", apptest.JSON{"name": "app"})
	alice.Get("/solo/app/escalation").Want(http.StatusOK, "solo has no teams")
}
