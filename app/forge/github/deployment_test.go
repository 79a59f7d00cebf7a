package github_test

import (
	"testing"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestADeploymentKeepsItsEnvironmentWhenItNoLongerWaits(t *testing.T) {
	t.Parallel()
	for _, way := range []forgetest.Way{forgetest.ByWebhook, forgetest.ByCatchUp} {
		s := connectiontest.NewStory(t, model.GitHub, way)
		var waiting *forgetest.Deployment
		s.Happen(func() { waiting = s.Repo.Deploy("alice", "production", "bob", "carol") })
		s.WantRows("threads WHERE ref = 'production' AND state = 'open'", 1)
		s.Happen(func() { waiting.Approve("carol") })
		s.WantRows("threads WHERE ref = 'production' AND state = 'closed'", 1)
		s.WantTold("bob", model.DeploymentRequested, 1, "production")
		s.WantNothingLeftToAnnounce()
	}
}
