//go:build e2e

package gitea_test

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

func TestHookCarriesEveryStepOfAReview(t *testing.T) {
	var seen sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		seen.Store(r.Header.Get("X-Gitea-Event-Type"), true)
	}))
	defer receiver.Close()

	g := gitea.Start(t)
	g.CreateUser("alice")
	g.CreateUser("bob")
	g.CreateOrg("alice", "acme")
	g.CreateTeam("acme", "api", "bob")
	g.CreateOrgHook("acme", receiver.URL, "secret")
	repo := g.CreateRepo("acme", "api", true)
	alice := repo.As("alice")
	n := alice.OpenPull("limits", "Add rate limits", "")
	alice.RequestTeamReview(n, "api")
	alice.Push("limits")
	alice.Comment(alice.OpenIssue("Slow", ""), "Very")
	repo.As("bob").Review(n, "APPROVED", "")

	for _, kind := range []string{"pull_request", "pull_request_review_request", "pull_request_sync", "issues", "issue_comment", "pull_request_review_approved"} {
		rig.Eventually(t, kind, func() bool { _, ok := seen.Load(kind); return ok })
	}
	rig.NewClient(t, g.API.URL, g.CreateToken("bob", "sync", "read:repository")).Get("/repos/acme/api")
	if app := g.CreateOAuthApp("Belfry", receiver.URL); app.ClientID == "" || app.ClientSecret == "" {
		t.Errorf("OAuth application: %+v", app)
	}
}
