package connection_test

import (
	"testing"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestStoryHeldMailThatIsNoLongerTrueIsNotSent(t *testing.T) {
	t.Parallel()
	// Each case begins something that alice or bob hears of, and returns what undoes it.
	for name, c := range map[string]struct {
		needs      needs
		login, why string
		begin      func(*story, *forgetest.Thread) (undo func())
	}{
		"a check passes on a re-run": {needs{forgetest.Runs}, "alice", "The check has passed since", func(_ *story, pull *forgetest.Thread) func() {
			run := pull.Head().Run("ci", "test").Fail("test")
			return func() { run.Rerun("alice", "test").Pass("test") }
		}},
		"a status passes": {needs{forgetest.Statuses}, "alice", "The check has passed since", func(_ *story, pull *forgetest.Thread) func() {
			pull.Head().Status("lint", model.CheckFailure)
			return func() { pull.Head().Status("lint", model.CheckSuccess) }
		}},
		"the failed commit is replaced": {needs{forgetest.Runs, forgetest.PullPushes}, "alice", "newer commits", func(_ *story, pull *forgetest.Thread) func() {
			pull.Head().Run("ci", "test").Fail("test")
			return func() { pull.Push("alice", "Fix the test") }
		}},
		"unassigned": {needs{forgetest.Unassigning}, "bob", "You were unassigned", func(_ *story, pull *forgetest.Thread) func() {
			pull.Assign("alice", "bob")
			return func() { pull.Unassign("alice", "bob") }
		}},
		"the comment is deleted": {needs{forgetest.CommentDeletion}, "bob", "The comment was deleted", func(_ *story, pull *forgetest.Thread) func() {
			pull.Comment("carol", "@bob?")
			return func() { pull.DeleteComment("carol") }
		}},
		"reopened": {needs{forgetest.Reopening}, "alice", "reopened", func(_ *story, pull *forgetest.Thread) func() {
			pull.Close("bob")
			return func() { pull.Reopen("bob") }
		}},
		"back in the merge queue": {needs{forgetest.MergeQueue}, "alice", "back in the merge queue", func(_ *story, pull *forgetest.Thread) func() {
			pull.Enqueue("alice").Dequeue()
			return func() { pull.Enqueue("alice") }
		}},
		"the alert is dismissed": {needs{forgetest.DependencyAlerts}, "alice", "fixed or dismissed", func(s *story, _ *forgetest.Thread) func() {
			alert := s.Repo.Alert(forgetest.DependencyAlerts, "Denial of service in yaml")
			return func() { alert.Dismiss("alice") }
		}},
		"the deployment is approved": {needs{forgetest.Deployments}, "bob", "no longer waits", func(s *story, _ *forgetest.Thread) func() {
			deployment := s.Repo.Deploy("alice", "production", "bob", "carol")
			return func() { deployment.Approve("carol") }
		}},
	} {
		t.Run(name, func(t *testing.T) {
			connectiontest.InEachWay(t, c.needs, func(_ *testing.T, s *story) {
				s.HoldMail(c.login)
				pull := openPull(s)
				var undo func()
				s.Happen(func() { undo = c.begin(s, pull) })
				s.WantDelivery(c.login, "email", "held", "")
				s.Happen(undo)
				s.ReleaseMail(c.login)
				s.WantMails(c.login, 0)
				s.WantDelivery(c.login, "email", "skipped", c.why)
			})
		})
	}
}

func TestStoryDeletedCommentLeavesTheInbox(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.CommentDeletion}, func(_ *testing.T, s *story) {
		s.HoldMail("bob", "carol")
		pull := openPull(s, "carol")
		s.Happen(func() { pull.Comment("alice", "@bob, @carol?") })
		s.WantPull("bob", "alice mentioned you in #1: Add rate limits", "mentioned", 1)

		s.Happen(func() { pull.DeleteComment("alice") })
		s.WantInbox("bob")
		s.WantPull("carol", connectiontest.WorldRequest, "review_requested", 1)
		s.ReleaseMail("carol")
		s.WantMail("carol", 1, s.Say("asked you to review #1"))
	})
}
