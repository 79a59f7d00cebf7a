package forge_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

var (
	merge = forgetest.Merge
	hour  = forgetest.Hour

	alice, bob, carol = forgetest.Alice, forgetest.Bob, forgetest.Carol
)

// testForge is an adapter with its payloads, and the names that differ between GitHub and Gitea.
type testForge struct {
	forgetest.Adapter
	forgetest.Fixture
	reviewRequestEvent string
	newHeadEvent       string
	newHeadAction      string
}

// onGitHubAndGitea runs a test once for each of the two, whose payloads are alike.
// A case that holds for only one belongs in that adapter's folder.
func onGitHubAndGitea(t *testing.T, test func(*testing.T, testForge)) {
	t.Helper()
	for _, f := range []testForge{
		{
			Adapter:            forgetest.Adapter{Adapter: adapters[model.GitHub], Kind: model.GitHub},
			Fixture:            forgetest.GitHubFixture(),
			reviewRequestEvent: "pull_request",
			newHeadEvent:       "pull_request",
			newHeadAction:      "synchronize",
		},
		{
			Adapter:            forgetest.Adapter{Adapter: adapters[model.Gitea], Kind: model.Gitea},
			Fixture:            forgetest.GiteaFixture(),
			reviewRequestEvent: "pull_request_review_request",
			newHeadEvent:       "pull_request_sync",
			newHeadAction:      "synchronized",
		},
	} {
		t.Run(string(f.Kind), func(t *testing.T) { test(t, f) })
	}
}
