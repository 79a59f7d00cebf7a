package gitea_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge/gitea"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

func newCorrespondence(t *testing.T) forgetest.Correspondence {
	t.Parallel()
	return forgetest.NewCorrespondence(t, model.Gitea, gitea.NewCorrespondent)
}

func TestARefusedReplyHasGiteasReason(t *testing.T) {
	c := newCorrespondence(t)
	c.As("alice").WantRefused(model.Approved, "", rest.Rejected, "approve your own pull is not allowed")
	c.As("bob").WantRefused(model.ChangesRequested, "", rest.Rejected, "requires a body")
	c.Pull.Lock().Close("alice")
	c.As("carol").WantRefused("", "Hello", rest.Forbidden, "locked issue")
	c.As("bob").WantRefused(model.Approved, "", rest.Rejected, "closed or merged")
	c.As("bob").WantSent("", "A member may")
}

func TestACommentAndAReviewNeedDifferentScopes(t *testing.T) {
	c := newCorrespondence(t)
	commenter, reviewer := c.As("bob", "write:issue", "read:repository"), c.As("bob", "read:issue", "write:repository")
	commenter.WantSent("", "Hello")
	commenter.WantRefused(model.Approved, "", rest.Forbidden, "write:repository")
	reviewer.WantSent(model.Approved, "")
	reviewer.WantRefused("", "Hello", rest.Forbidden, "write:issue")
}

func TestAReviewPublishesNoDrafts(t *testing.T) {
	c := newCorrespondence(t)
	c.Pull.DraftReview("bob", "A rude first thought")
	c.As("bob").WantRefused(model.Approved, "", rest.Rejected, "would publish its draft comments")
	c.As("bob").WantSent("", "A comment leaves them alone")
	c.As("carol").WantSent(model.Approved, "")

	bob := c.As("bob")
	c.Forge.Fail("/reviews?", forgetest.ServerError)
	bob.WantRefused(model.Approved, "", rest.Broken, "")
}

func TestAReviewThatMeetsAPushIsOfTheHeadThatWasRead(t *testing.T) {
	c := newCorrespondence(t)
	bob := c.As("bob")
	c.Pull.Push("alice", "Slip this in")
	bob.WantSent(model.Approved, "")
}
