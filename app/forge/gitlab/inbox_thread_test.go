package gitlab_test

import (
	"testing"
	"time"

	"belfry/app/forge/rest"
)

func TestHistoryOfATodo(t *testing.T) {
	s := newScene(t)
	pull := s.repo.OpenPull("alice", "Limits", "").Ask("alice", "bob")
	s.wait(time.Hour)
	pull.Comment("carol", "Good")
	n := s.only()
	changes, err := s.inbox().History(t.Context(), n, 0)
	wantBriefs(t, changes, err, "opened acme/api !1", "review_requested acme/api !1 bob", "commented acme/api !1", "seen acme/api !1")
	changes, err = s.inbox().History(t.Context(), n, s.now())
	wantBriefs(t, changes, err, "commented acme/api !1", "seen acme/api !1")
}

func TestHistoryOfACommit(t *testing.T) {
	s := newScene(t)
	s.repo.Push("alice", "Fix").Comment("carol", "Why, @bob?")
	n := s.only()
	changes, err := s.inbox().History(t.Context(), n, 0)
	wantBriefs(t, changes, err, "commented acme/api "+n.Thread.Ref, "seen acme/api "+n.Thread.Ref)
}

func TestThreadThatIsHiddenOrGoneIsMissing(t *testing.T) {
	for _, way := range []string{"revoked", "deleted", "moved"} {
		t.Run(way, func(t *testing.T) {
			s := newScene(t)
			issue := s.repo.OpenIssue("alice", "Slow", "For @bob")
			n := s.only()
			map[string]func(){
				"revoked": func() { s.repo.Revoke("bob") },
				"deleted": func() { issue.Delete("alice") },
				"moved":   func() { issue.MoveTo("alice", s.project("web")) },
			}[way]()
			s.wantRequests(1, func() {
				_, err := s.inbox().Describe(t.Context(), n)
				wantFault(t, err, rest.Missing)
			})
			_, err := s.inbox().History(t.Context(), n, 0)
			wantFault(t, err, rest.Missing)
		})
	}
}
