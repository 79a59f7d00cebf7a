package connection_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// issueToMove is an issue by alice on which bob, carol and dave have commented and have an unread
// line. Carol has muted it, and alice has unsubscribed. Dave may not read the repository web.
func issueToMove(s *story) (issue *forgetest.Thread, web *forgetest.Repo, id int64) {
	web = s.Acme.Repo("web", true)
	web.Grant(forgetest.Member, "bob", "carol")
	s.Sync().Want(http.StatusOK)
	s.Happen(func() {
		web.OpenIssue("alice", "Older", "")
		issue = s.Repo.OpenIssue("alice", "Slow", "").Comment("bob", "Yes.").Comment("carol", "Very.").Comment("dave", "True.").Comment("alice", "@bob?")
	})
	s.Advance(2 * time.Minute) // GitLab's copy of an issue is told from a new one only by its age
	id = s.Inbox("bob").Items[0].ThreadID
	s.As("carol").Mute("thread", id, "")
	s.As("alice").Delete(fmt.Sprint(apptest.Notifications, "/threads/", id, "/subscription"))
	return issue, web, id
}

// wantMoved checks the issue after the move, and after these further comments by alice.
func wantMoved(s *story, id int64, comments int) {
	s.T.Helper()
	s.Settle()
	lines := s.Inbox("bob").Items
	if len(lines) != 1 || lines[0].ThreadID != id || !lines[0].Unread || lines[0].Count != 3+comments {
		s.T.Fatalf("bob has %+v", lines)
	}
	s.As("bob").Get("/api/repos/acme@corp/web/issues/2").Want(http.StatusOK, fmt.Sprintf(`"id":%d,`, id), `"state":"open"`)
	s.As("carol").Get(apptest.Notifications+"/mutes").Want(http.StatusOK, fmt.Sprintf(`"subject_id":%d`, id))
	s.As("alice").Get(fmt.Sprint(apptest.Notifications, "/threads/", id, "/subscription")).Want(http.StatusOK, `"unsubscribed":true`)
	s.WantInbox("dave")
	s.WantRows("threads WHERE title = 'Slow'", 1)
	s.WantAnnounced(model.CommentCreated, 4+comments)
	s.WantAnnounced(model.IssueClosed, 0)
}

func TestStoryMovedIssueKeepsItsLinesAndChoices(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Moves}, func(_ *testing.T, s *story) {
		issue, web, id := issueToMove(s)
		s.Happen(func() { issue = issue.MoveTo("alice", web) })
		wantMoved(s, id, 0)
		s.WantAnnounced(model.IssueOpened, 2)
		s.Happen(func() { issue.Comment("alice", "It belongs here.") })
		wantMoved(s, id, 1)
	})
}

func TestStoryMoveMayArriveAfterNewsFromTheNewPlace(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, needs{forgetest.Moves}, func(_ *testing.T, s *story) {
		issue, web, id := issueToMove(s)
		s.Advance(time.Minute)
		sent := s.Forge.Capture(func() { issue = issue.MoveTo("alice", web) })
		for _, delivery := range slices.Backward(sent) {
			delivery.Send()
			s.Advance(time.Second)
		}
		wantMoved(s, id, 0)
		s.Happen(func() { issue.Comment("alice", "It belongs here.") })
		for _, delivery := range sent {
			delivery.Send()
		}
		wantMoved(s, id, 1)
	})
}

func TestStoryDeletedPullRequestLeavesReviews(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.PullDeletion}, func(_ *testing.T, s *story) {
		pull := openPull(s, "bob")
		s.Happen(func() { s.Repo.OpenPull("alice", "Fix a typo", "").Ask("alice", "bob") })
		s.Happen(func() { pull.Delete("alice") })
		s.WantReviews("bob", "Fix a typo: asks you")
		s.WantPull("bob", "alice asked you to review #2: Fix a typo", "review_requested", 1)
	})
}

func TestStoryDeletedRepositoryLeavesReviews(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.RepoDeletion}, func(_ *testing.T, s *story) {
		s.HoldMail("bob")
		openPull(s, "bob")
		s.Happen(func() { s.Repo.DeleteAs("alice") })
		s.WantReviews("alice")
		s.WantReviews("bob")
		s.ReleaseMail("bob")
		s.WantMails("bob", 0)
	})
}

func TestStoryWarningOfAGoneRepositoryEndsAndItMayComeBack(t *testing.T) {
	const warning = "deleted or hidden from the token"
	connectiontest.InWays(t, forgetest.ByCatchUp, nil, func(_ *testing.T, s *story) {
		openPull(s, "bob")
		s.Happen(s.Repo.Delete)
		s.WantReviews("alice")
		s.WantReviews("bob")
		s.Notices().Want(http.StatusOK, warning)

		s.AdvanceDays(2)
		s.Notices().WantNot(warning)
		s.Admin().Get(connectiontest.API + "/sync").WantNot(warning)

		s.Happen(s.Repo.Restore)
		s.WantReviews("bob", "Add rate limits: asks you")
		s.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)

		s.Happen(s.Repo.Delete)
		s.AdvanceDays(31)
		s.Admin().Try(http.MethodGet, connectiontest.RepoAPI, nil).Want(http.StatusNotFound)
		s.Notices().WantNot(warning)
	})
}

func TestStoryOutdatedHookIsNoticedAndUpdated(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, needs{forgetest.Pushes}, func(t *testing.T, s *story) {
		wantOutdated := func(want bool) {
			t.Helper()
			s.Sync().Want(http.StatusOK)
			s.Admin().Get(connectiontest.API+"/organizations").Want(http.StatusOK, fmt.Sprintf(`"hook_outdated":%t`, want), `"hook_fault":null`)
			if sent := s.Forge.Capture(func() { s.Repo.Push("bob", "Tidy") }); (len(sent) == 0) != want {
				t.Fatalf("a push sends %d webhooks", len(sent))
			}
		}
		hooks := s.Acme.HookCount()
		wantOutdated(false)
		s.Acme.AgeHooks()
		wantOutdated(true)
		openPull(s, "bob")
		s.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)

		s.Admin().Post(connectiontest.API+"/organizations/acme/hook", nil)
		wantOutdated(false)
		if got := s.Acme.HookCount(); got != hooks {
			t.Errorf("acme had %d hooks, and has %d", hooks, got)
		}
	})
}
