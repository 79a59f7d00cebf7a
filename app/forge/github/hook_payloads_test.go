package github_test

import (
	"belfry/app/apptest/forgetest"
	"belfry/app/forge/github"
	"belfry/app/model"
)

// The cases here are particular to GitHub. Those that hold for both GitHub and Gitea are in app/forge.
var (
	adapter = forgetest.Adapter{Adapter: github.Adapter{}, Kind: model.GitHub}
	fixture = forgetest.GitHubFixture()
	merge   = forgetest.Merge
	hour    = forgetest.Hour
)

// The payloads that the cases start from, and what they describe.
var (
	repoJSON, api        = fixture.RepoJSON, fixture.Repo
	issueJSON, issue     = fixture.IssueJSON, fixture.Issue
	pullJSON, pull       = fixture.PullJSON, fixture.Pull
	commentJSON, comment = fixture.CommentJSON, fixture.Comment
	releaseJSON, release = fixture.ReleaseJSON, fixture.Release
	statusJSON           = fixture.StatusJSON

	alice, bob, carol = forgetest.Alice, forgetest.Bob, forgetest.Carol
)
