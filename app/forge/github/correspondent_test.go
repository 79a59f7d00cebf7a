package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge/github"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

func newCorrespondence(t *testing.T) forgetest.Correspondence {
	t.Parallel()
	return forgetest.NewCorrespondence(t, model.GitHub, github.NewCorrespondent)
}

func TestARefusedReplyHasGitHubsReason(t *testing.T) {
	c := newCorrespondence(t)
	c.As("alice").WantRefused(model.Approved, "", rest.Rejected, "Can not approve your own pull request")
	c.As("alice").WantRefused(model.ChangesRequested, "No", rest.Rejected, "Can not request changes on your own pull request")
	c.As("bob").WantRefused(model.ChangesRequested, "", rest.Rejected, "You need to leave a comment")
	c.As("bob").WantRefused("", " ", rest.Rejected, "Body cannot be blank")
	c.Pull.Lock().DraftReview("bob", "Hm")
	c.As("carol").WantRefused("", "Hello", rest.Forbidden, "issue is locked")
	c.As("bob").WantRefused(model.Approved, "", rest.Rejected, "one pending review")
	c.As("bob").WantSent("", "A member may")
}

func TestAMissingScopeIsToldFromAMissingThread(t *testing.T) {
	c := newCorrespondence(t)
	c.As("bob", "notifications").WantRefused("", "Hello", rest.Forbidden, "lacks the scope repo")
	c.As("bob", "notifications").WantRefused(model.Approved, "", rest.Forbidden, "lacks the scope repo")
	bob := c.As("bob", "notifications", "public_repo")
	bob.WantSent("", "Hello")
	c.Pull.Delete("alice")
	bob.WantRefused("", "Still there?", rest.Missing, "Not Found")
}

func TestAReviewThatMeetsAPushIsOfTheHeadThatWasRead(t *testing.T) {
	c := newCorrespondence(t)
	bob := c.As("bob")
	c.Pull.Push("alice", "Slip this in")
	bob.WantSent(model.Approved, "")
}
