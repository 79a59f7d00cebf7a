package paths_test

import (
	"testing"

	"belfry/app/apptest/connectiontest"
)

func TestPathsAreReadThroughAGitHubApp(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewAppWorld(t)
	w.ConnectApp("alice", "bob")
	s := scene{w.World}
	s.followBilling()
	s.open("Round up", "billing/round.go")
	s.open("Fix a typo", "README.md")
	s.wantTitles("", "Round up")
}
