package gitea_test

import (
	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/gitea"
	"belfry/app/model"
)

// The cases here are particular to Gitea. Those that hold for both GitHub and Gitea are in app/forge.
var (
	adapter = forgetest.Adapter{Adapter: gitea.Adapter{}, Kind: model.Gitea}
	fixture = forgetest.GiteaFixture()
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

	alice, bob = forgetest.Alice, forgetest.Bob

	withMain = forgetest.Edit(api, func(r *forge.Repo) { r.DefaultBranch = "main" })
)

// mainJSON turns api into withMain.
const mainJSON = `{"repository": {"default_branch": "main"}}`
