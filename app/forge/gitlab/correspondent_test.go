package gitlab_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge/gitlab"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

func newCorrespondence(t *testing.T) forgetest.Correspondence {
	t.Parallel()
	return forgetest.NewCorrespondence(t, model.GitLab, gitlab.NewCorrespondent)
}

func TestARefusedReplyHasGitLabsReason(t *testing.T) {
	c := newCorrespondence(t)
	bob, readOnly := c.As("bob"), c.As("bob", "read_api")
	readOnly.WantRefused("", "Hello", rest.Forbidden, "needs the scope api")
	readOnly.WantRefused(model.Approved, "", rest.Forbidden, "needs the scope api")
	readOnly.WantRefused(model.ChangesRequested, "", rest.Forbidden, "lacks the scope api")
	bob.WantRefused(model.Approved, "A text that would be lost", rest.Inapplicable, "no such kind of review")
	bob.WantRefused(model.Commented, "", rest.Inapplicable, "no such kind of review")
	c.Pull.Lock().Push("alice", "Slip this in")
	bob.WantRefused(model.Approved, "", rest.Rejected, "SHA does not match HEAD")
	c.As("carol").WantRefused("", "Hello", rest.Forbidden, "Forbidden")
}

func TestARefusedApprovalDoesNotBlameTheToken(t *testing.T) {
	c := newCorrespondence(t)
	c.As("alice").WantRefused(model.Approved, "", rest.Rejected, "your own merge request")
	c.As("carol").WantRefused(model.Approved, "", rest.Rejected, "you may not approve this")
	c.As("bob").WantSent(model.Approved, "")
	c.As("bob").WantRefused(model.Approved, "", rest.Rejected, "approved this merge request already")
	c.Pull.Dismiss("bob", "bob").Merge("alice")
	c.As("bob").WantRefused(model.Approved, "", rest.Rejected, "merged already")
	c.Forge.Fail("/approvals", forgetest.ServerError)
	c.As("bob").WantRefused(model.Approved, "", rest.Rejected, "merged already")
}

func TestQuickActionsAreLeftOutOfAComment(t *testing.T) {
	c := newCorrespondence(t)
	if change, err := c.As("bob").Send("", "/close"); err != nil || change.Action != "" || len(c.Pull.Posts()) != 0 || c.As("bob").Thread.State != model.Closed {
		t.Errorf("a quick action alone gave %+v, %v", change, err)
	}
	if change, err := c.As("bob").Send("", "Not needed\n/close"); err != nil || change.Note.Body != "Not needed" || change.Note.ID == 0 {
		t.Errorf("one with a text gave %+v, %v", change, err)
	}
}

func TestOnlyAReviewerAsksForChanges(t *testing.T) {
	c := newCorrespondence(t)
	bob := c.As("bob")
	c.Pull.Withdraw("alice", "bob")
	c.As("bob").WantRefused(model.ChangesRequested, "", rest.Rejected, "only a reviewer")
	_, err := bob.Send(model.ChangesRequested, "")
	if _, reason := rest.Refusal(err); !rest.IsInDoubt(err) || reason != "Reviewer not found" {
		t.Errorf("one who has just ceased to be a reviewer got %v", err)
	}
}

func TestAnOlderGitLabIsAskedForChangesByAQuickAction(t *testing.T) {
	c := newCorrespondence(t)
	for _, version := range []string{"16.11.10-ee", "17.2.9", "unknown"} {
		c.Forge.BecomeOldGitLab(version)
		c.As("bob").WantRefused(model.ChangesRequested, "", rest.Inapplicable, "needs GitLab 17.3 or later")
	}
	for _, version := range []string{"17.3.0", "17.11.2-ee", "18.0.1"} {
		c.Forge.BecomeOldGitLab(version)
		c.As("bob").WantSent(model.ChangesRequested, "")
	}
	c.Pull.Ask("alice", "carol").DraftReview("bob", "A rude first thought")
	c.As("carol").WantRefused(model.ChangesRequested, "", rest.Forbidden, "you may not ask for changes")
	c.As("bob").WantRefused(model.ChangesRequested, "", rest.Rejected, "would publish its draft comments")

	c.Forge.Fail("/reviewers", forgetest.ServerError)
	if _, err := c.As("carol").Send(model.ChangesRequested, ""); !rest.IsInDoubt(err) {
		t.Errorf("an outcome that could not be read gave %v", err)
	}
}
