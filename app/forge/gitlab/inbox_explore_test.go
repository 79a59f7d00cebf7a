package gitlab_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

func reasons(listed []forge.Notification) map[string]model.Reason {
	byTitle := map[string]model.Reason{}
	for _, n := range listed {
		byTitle[n.Thread.Title] = n.Reason
	}
	return byTitle
}

func TestExploreFindsNewsThatMakesNoTodo(t *testing.T) {
	s := newScene(t)
	threads := []*forgetest.Thread{
		s.repo.OpenIssue("bob", "own issue", ""),
		s.repo.OpenPull("bob", "own pull", ""),
		s.repo.OpenIssue("alice", "assigned issue", "").Assign("alice", "bob"),
		s.repo.OpenPull("alice", "assigned pull", "").Assign("alice", "bob"),
		s.repo.OpenPull("alice", "reviewed", "").Ask("alice", "bob").Approve("bob"),
		s.repo.OpenIssue("alice", "mentioned", "For @bob"),
		s.repo.OpenPull("alice", "commented", "").Comment("bob", "Why?"),
		s.repo.OpenIssue("alice", "a stranger's", "").Comment("carol", "Why?"),
	}
	s.wait(time.Hour)
	s.wantRequests(0, func() { wantEqual(t, s.keep(s.inbox().Explore(t.Context(), "")), nil, forge.Listing{}) })
	s.poll()
	s.bob.ReadAll()
	wantTitles(t, s.explore(1).Notifications)

	s.wait(time.Hour)
	for _, thread := range threads {
		thread.Comment("carol", "News")
	}
	s.wait(time.Hour)
	wantTitles(t, s.poll().Notifications)
	listed := s.explore(1).Notifications
	wantEqual(t, reasons(listed), nil, map[string]model.Reason{
		"own issue": model.ReasonAuthor, "own pull": model.ReasonAuthor, "reviewed": model.ReasonReviewRequested,
		"assigned issue": model.ReasonAssigned, "assigned pull": model.ReasonAssigned,
		"mentioned": model.ReasonMentioned, "commented": model.ReasonParticipating,
	})
	for _, n := range listed {
		if n.ID != "" || !n.IsFollowed || n.UpdatedAt != hour(11) || n.Repo != (forge.Repo{ID: s.repo.ID, FullName: "acme/api"}) {
			t.Errorf("got %+v", n)
		}
	}
	wantTitles(t, s.explore(1).Notifications)
}

func TestCommentThatLeavesTheDateAloneIsFound(t *testing.T) {
	s := newScene(t)
	s.poll()
	issue := s.repo.OpenIssue("bob", "Slow", "")
	s.wait(10 * time.Second)
	first := s.explore(1).Notifications[0]
	described, err := s.inbox().Describe(t.Context(), first)
	wantEqual(t, described.UpdatedAt, err, first.UpdatedAt)
	s.wait(10 * time.Second)
	issue.Comment("alice", "Within the minute")
	s.wait(time.Hour)

	again := s.explore(1).Notifications
	wantTitles(t, again, "Slow")
	if n := again[0]; n.Thread.UpdatedAt != first.Thread.UpdatedAt || n.UpdatedAt <= first.UpdatedAt {
		t.Errorf("got %+v after %+v, want a later date for the same updated_at", n, first)
	}
}

func TestExploreReadsALongListOverSeveralRounds(t *testing.T) {
	for name, gap := range map[string]time.Duration{"a second apart": time.Second, "in one second": 0} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.poll()
			s.wait(time.Hour)
			s.repo.OpenMany("bob", "carol", 250, gap)
			s.wait(time.Hour)
			wantListed(t, s.explore(4).Notifications, issueTitles(1, 250))
			wantTitles(t, s.explore(1).Notifications)
		})
	}
}

func TestFailingListKeepsItsPlaceAndStopsNoOther(t *testing.T) {
	s := newScene(t)
	s.repo.OpenIssue("alice", "Joined", "For @bob")
	s.repo.OpenIssue("bob", "Issue", "")
	s.repo.OpenPull("bob", "Pull", "")
	s.poll()
	s.wait(time.Hour)
	s.bob.Fail("/issues", forgetest.ServerError)
	wantTitles(t, s.explore(1).Notifications, "Pull")
	s.Mend()
	wantTitles(t, s.explore(1).Notifications, "Issue", "Joined")

	s.bob.Fail("GET", forgetest.RateLimit)
	_, err := s.inbox().Explore(t.Context(), s.cursor)
	wantFault(t, err, rest.RateLimited)
}

func TestReplyBeforeTheOwnCommentIsNoticedIsFound(t *testing.T) {
	s := newScene(t)
	s.repo.OpenIssue("alice", "Joined earlier", "For @bob")
	issue := s.repo.OpenIssue("alice", "Slow", "")
	s.wait(time.Hour)
	s.poll()
	s.wait(time.Hour)
	issue.Comment("bob", "Why?").Comment("alice", "Because")
	s.wait(time.Hour)
	s.bob.Fail("/events", forgetest.ServerError)
	wantTitles(t, s.explore(1).Notifications)
	s.Mend()
	wantTitles(t, s.explore(2).Notifications, "Slow")
}

func TestJoinedThreadsTakeTurnsByProject(t *testing.T) {
	s := newScene(t)
	var want []string
	for i := range 5 {
		want = append(want, fmt.Sprint("In ", i))
		s.project(fmt.Sprint("p", i)).OpenIssue("alice", want[i], "For @bob")
	}
	s.repo.OpenIssue("alice", "Lost", "For @bob")
	s.poll()
	s.repo.Revoke("bob")
	wantTitles(t, s.explore(6).Notifications, want...)
	wantEqual(t, s.bob.Calls(fmt.Sprint("/projects/", s.repo.ID, "/")), nil, 1)
}

func TestJoinedThreadIsForgottenAfterAQuietMonth(t *testing.T) {
	const day = 24 * time.Hour
	s := newScene(t)
	quiet, busy := s.repo.OpenIssue("alice", "Quiet", "For @bob"), s.repo.OpenIssue("alice", "Busy", "For @bob")
	s.poll()
	s.wait(20 * day)
	busy.Comment("alice", "More")
	s.wait(time.Hour)
	s.explore(1)
	s.wait(20 * day)
	s.explore(1)
	quiet.Comment("alice", "More")
	busy.Comment("alice", "More")
	wantTitles(t, s.explore(1).Notifications, "Busy")
}

func TestOpenPullsByRole(t *testing.T) {
	s := newScene(t)
	s.repo.OpenPull("alice", "Asked", "").Ask("alice", "bob")
	s.repo.OpenPull("alice", "Merged", "").Ask("alice", "bob").Merge("alice")
	s.repo.OpenPull("alice", "Withdrawn", "").Ask("alice", "bob").Withdraw("alice", "bob")
	s.repo.OpenPull("alice", "Carol's", "").Ask("alice", "carol")
	s.repo.OpenPull("bob", "Own", "")
	s.repo.OpenIssue("bob", "No pull", "")
	for role, want := range map[forge.Role]map[string]model.Reason{
		forge.AsReviewer: {"Asked": model.ReasonReviewRequested}, forge.AsAuthor: {"Own": model.ReasonAuthor},
	} {
		s.wantRequests(1, func() {
			got, err := s.inbox().OpenPulls(t.Context(), role, 1)
			wantEqual(t, reasons(got.Pulls), err, want)
		})
	}
}

func TestOpenPullsComeInPagesThatActivityDoesNotChange(t *testing.T) {
	s := newScene(t)
	var pulls []*forgetest.Thread
	for _, title := range issueTitles(1, 120) {
		pulls = append(pulls, s.repo.OpenPull("bob", title, ""))
	}
	pulls[0].Comment("alice", "More")
	for number, want := range map[int][]string{1: issueTitles(21, 120), 2: issueTitles(1, 20)} {
		s.wantRequests(1, func() {
			got, err := s.inbox().OpenPulls(t.Context(), forge.AsAuthor, number)
			wantEqual(t, titles(got.Pulls), err, slices.Sorted(slices.Values(want)))
			if got.HasMore != (number == 1) || got.Total != 120 {
				t.Errorf("page %d has HasMore %t and Total %d", number, got.HasMore, got.Total)
			}
		})
	}

	s.bob.Fail("&page=2", forgetest.ServerError)
	_, err := s.inbox().OpenPulls(t.Context(), forge.AsAuthor, 2)
	wantFault(t, err, rest.Broken)
}
