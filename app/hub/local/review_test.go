package local_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
)

func TestOnlyThoseWhoCouldAnswerAreAskedForAReview(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddUser("dave")
	for _, member := range []string{"docs/members/dave", "solo/members/alice", "mixed/members/dave", "mixed/members/bob"} {
		app.As("alice").Put("/api/orgs/acme/teams/"+member, nil)
	}
	pull, alice := app.As("alice").OpenPull("A"), app.SignIn("alice")
	for _, c := range []struct{ field, name, words string }{
		{"reviewers", "alice", "he author of a pull request cannot be asked to review it"},
		{"reviewers", "dave", "ave cannot read acme/api"},
		{"team_reviewers", "acme/docs", "obody in the team docs can read acme/api"},
	} {
		app.As("bob").Try("POST", pull.PullAPI()+"/requested_reviewers", apptest.JSON{c.field: []string{c.name}}).Want(refused, c.field, c.words)
		alice.TryForm(pull.URL+"/reviewers", "reviewers", "carol, "+c.name).
			Want(refused, c.words, `class="field-error"`, `value="carol, `+c.name).WantNot("Asked", "eviewers:")
	}
	pull.RequestTeamReview("mixed", "solo")
	app.WantReviews("alice", "A: waits on [{mixed}]")
}

func TestAPullRequestThatHasEndedTakesNoRequestForChanges(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.SignIn("bob")
	for state, pull := range map[string]apptest.Thread{
		"merged": alice.OpenPull("A").RequestReview("bob").Merge(), "closed": alice.OpenPull("B").RequestReview("bob").Close(),
	} {
		app.As("bob").Try("POST", pull.PullAPI()+"/reviews", apptest.JSON{"event": "REQUEST_CHANGES"}).Want(refused, "is "+state)
		bob.TryForm(pull.URL+"/comments", "event", "REQUEST_CHANGES", "body", "Too late").
			Want(refused, "is "+state+", so it is too late to request changes", "Too late</textarea>", "Did not review")
		pull.As("bob").Review("APPROVE")
		pull.As("bob").Review("COMMENT")
	}
}

func TestNobodyWaitsForSomeoneWhoLostAccess(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	alice.Put("/api/orgs/acme/teams/core/members/carol", nil)
	pull := alice.OpenPull("A").RequestReview("bob").RequestTeamReview("core")
	browser := app.SignIn("alice")

	alice.Delete("/api/repos/acme/api/collaborators/bob")
	app.WantReviews("alice", "A: waits on [{core}]")
	alice.Delete("/api/repos/acme/api/collaborators/carol")
	app.WantReviews("alice", "A: no_reviewer")
	browser.Get("/reviews").Want(http.StatusOK, "bob was asked, but has no access", "team core was asked, but has nobody who can review it").WantNot("waits for <")
	browser.Get(pull.URL).Want(http.StatusOK, "No access", "Cannot review", "Withdraw the request to bob").WantNot("Asked")

	alice.Put("/api/repos/acme/api/collaborators/bob", apptest.JSON{"permission": "read"})
	app.WantReviews("alice", "A: waits on [{bob}]")
}

func TestWhatAForgeReportsIsNotRefused(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(t *testing.T, f *connectiontest.Inbound) {
		f.Send(f.Pull("opened", "alice"), f.Ask("alice"), f.Ask("dave"))
		f.As("alice").Get("/api/user/reviews").Want(http.StatusOK, `"name":"alice"`, `"name":"dave"`)
		f.Send(f.Pull("closed", "alice", apptest.JSON{"state": "closed", "merged": true}), f.Approve("bob"))
		f.SignIn("alice").Get("/acme@corp/api/pull/12").Want(http.StatusOK, "Merged", "bob approved")
	})
}
