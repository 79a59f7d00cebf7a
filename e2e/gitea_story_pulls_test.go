//go:build e2e

package e2e

import (
	"fmt"

	"belfry/e2e/rig"
)

const bobAsked = "alice asked you to review #1: Add rate limits"

// askBob opens #1 from the branch limits.
func (s *giteaStory) askBob(title string) {
	s.repo.RequestReview(s.repo.OpenPull("limits", title, ""), "bob")
	s.wantMailed("bob", "alice asked you to review #1: "+title)
}

func (s *giteaStory) dismissal() {
	s.repo.API.Post("/branch_protections", rig.JSON{"rule_name": "main", "dismiss_stale_approvals": true})
	s.askBob("Add rate limits")
	s.repo.As("bob").Review(1, "REQUEST_CHANGES", "Needs a test.")
	s.wantMailed("alice", "bob requested changes")
	nextSecond()
	approval := s.repo.As("bob").Review(1, "APPROVED", "")
	s.wantMailed("alice", "bob requested changes", "bob approved")
	s.syncNow() // Gitea now flags the first review as dismissed, which nobody did.
	s.wantReviews("alice", "waiting_on_you: #1, approved by bob")
	s.wantInbox("bob", bobAsked+" ×1")

	s.repo.AddCollaborator("carol", "admin")
	s.step(func() {
		s.repo.As("carol").Dismiss(1, approval)
		if !s.isStopped {
			s.syncNow() // It sends no webhook.
		}
	}, func() {
		s.wantInbox("bob", "carol dismissed your review of #1: Add rate limits ×2")
		s.wantInbox("alice", "carol dismissed bob's review of #1: Add rate limits ×3")
		s.wantReviews("alice", "waiting_on_you: #1")
		s.wantReviews("bob")
		s.wantMailed("bob", bobAsked, "carol dismissed your review")
		s.wantMailed("alice", "bob requested changes", "bob approved", "carol dismissed bob's review")
	})

	s.repo.As("dave").Review(1, "APPROVED", "")
	s.wantReviews("alice", "waiting_on_you: #1, approved by dave")
	s.step(func() { s.pushToPull("alice", "limits") }, func() {
		s.wantInbox("dave", "alice dismissed your review of #1: Add rate limits ×1")
		s.wantReviews("alice", "waiting_on_you: #1")
		s.wantMailed("dave", "alice dismissed your review")
	})
}

func (s *giteaStory) pushAfterReview() {
	s.askBob("Add rate limits")
	s.repo.As("bob").Review(1, "REQUEST_CHANGES", "Needs a test.")
	s.wantReviews("alice", "waiting_on_you: #1, changes asked by bob")
	s.wantReviews("bob")

	const pushed = "carol pushed to #1 after you asked for changes"
	s.step(func() {
		s.pushToPull("carol", "limits")
		s.pushToPull("carol", "limits")
	}, func() {
		s.wantInbox("bob", pushed+": Add rate limits ×2")
		s.wantReviews("bob", "changed_since_review: #1, pushed by carol, changes asked by bob")
		s.wantMailed("bob", bobAsked, pushed)
	})
	s.step(func() { s.repo.As("bob").Review(1, "APPROVED", "") }, func() { s.wantReviews("bob") })
}

func (s *giteaStory) draftToReady() {
	s.watch("carol", "pulls")
	s.askBob("WIP: Add rate limits")
	s.wantReviews("bob", "requests: #1, draft")
	s.wantInbox("carol")

	const ready, opened = "alice marked #1 ready for review: Add rate limits", "alice opened pull request #1: Add rate limits"
	s.step(func() { s.repo.API.Patch("/pulls/1", rig.JSON{"title": "Add rate limits"}) }, func() {
		s.wantInbox("bob", ready+" ×2")
		s.wantInbox("carol", opened+" ×1")
		s.wantReviews("bob", "requests: #1")
		s.wantMailed("bob", "asked you to review", ready)
		s.wantMailed("carol", opened)
	})
}

func (s *giteaStory) releaseCheckAndDeletions() {
	s.watch("carol", "releases")
	s.askBob("Add rate limits")
	head := s.pushToPull("alice", "limits")
	mention := s.repo.Comment(s.repo.OpenIssue("Too slow", ""), "Seen this, @dave?")
	s.wantInbox("dave", "alice mentioned you in #2: Too slow ×1")
	label := s.repo.API.Post("/labels", rig.JSON{"name": "urgent", "color": "#ee0701"}).Created().ID

	const failed, released = "ci/test failed on #1: Add rate limits", "alice published v1: Spring"
	s.step(func() {
		s.repo.API.Post("/releases", rig.JSON{"tag_name": "v1", "name": "Spring", "target_commitish": "main"})
		s.repo.API.Post("/releases", rig.JSON{"tag_name": "v2", "name": "Summer", "target_commitish": "main", "draft": true})
		s.repo.SetStatus(head, "ci/test", "failure")
		for _, name := range []string{"ci/lint", "ci/docs"} { // They put the failure on the second page.
			s.repo.SetStatus(head, name, "success")
		}
		s.repo.API.Post("/issues/1/labels", rig.JSON{"labels": []int64{label}})
		s.repo.API.Delete(fmt.Sprint("/issues/comments/", mention))
	}, func() {
		s.wantInbox("carol", released+" ×1")
		s.wantInbox("alice", failed+" ×1")
		s.wantReviews("bob", "requests: #1, labelled urgent, failing ci/test")
		s.wantMailed("carol", released)
		s.wantMailed("alice", failed)
		if !s.isStopped { // A deletion does not date the issue anew, so a catch-up looks for one only while its mail waits.
			s.wantInbox("dave")
		}
	})
	s.step(func() { s.repo.API.Delete("/issues/1") }, func() {
		s.wantReviews("bob")
		s.wantReviews("alice")
		s.wantInbox("bob")
	})
}
