package connection_test

import (
	"slices"
	"testing"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

type (
	story = connectiontest.Story
	needs = connectiontest.Needs
)

// openPull has alice open the first pull request, and ask these people to review it.
func openPull(s *story, reviewers ...string) (pull *forgetest.Thread) {
	s.Happen(func() {
		pull = s.Repo.OpenPull("alice", "Add rate limits", "")
		for _, login := range reviewers {
			pull.Ask("alice", login)
		}
	})
	return pull
}

func TestStoryDismissalDropsTheVerdictAndRevivesNoRequest(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		needs    needs
		review   func(*forgetest.Thread, string) *forgetest.Thread
		standing string
	}{
		"approval": {needs{forgetest.Dismissals}, (*forgetest.Thread).Approve, string(model.StandingApproved)},
		"changes":  {needs{forgetest.Dismissals, forgetest.ChangeRequests}, (*forgetest.Thread).RequestChanges, string(model.StandingChanges)},
	} {
		t.Run(name, func(t *testing.T) {
			connectiontest.InEachWay(t, c.needs, func(t *testing.T, s *story) {
				if name == "changes" && s.Forge.Kind == model.GitLab {
					t.Skip("on GitLab only an approval is taken back")
				}
				pull := openPull(s, "bob")
				s.Happen(func() { c.review(pull, "bob") })
				s.WantReviews("alice", "Add rate limits: "+c.standing)

				s.Happen(func() { pull.Dismiss("carol", "bob") })
				s.WantReviews("alice", "Add rate limits: "+string(model.StandingUnasked))
				s.WantReviews("bob")
				s.WantAnnounced(model.ReviewDismissed, 1)
				if s.Forge.Kind == model.GitLab {
					s.WantPull("alice", "bob withdrew their review of #1: Add rate limits", "author", 2)
				} else {
					s.WantPull("alice", "carol dismissed bob's review of #1: Add rate limits", "author", 2)
					s.WantTold("bob", model.ReviewDismissed, 2, "carol dismissed your review of #1")
				}

				s.Happen(func() { pull.Approve("bob") })
				if got := s.OwnPull("alice"); !slices.Equal(got.ApprovedBy, []string{"bob"}) {
					t.Errorf("a new approval does not count: %+v", got)
				}
			})
		})
	}
}

func TestStoryReviewThatIsDismissedAtOnceStillAnswersTheRequest(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Dismissals}, func(_ *testing.T, s *story) {
		pull := openPull(s, "bob")
		s.Happen(func() { pull.Approve("bob").Dismiss("carol", "bob") })
		s.WantReviews("alice", "Add rate limits: "+string(model.StandingUnasked))
		s.WantReviews("bob")
	})
}

func TestStoryReviewerOfADraftIsToldWhenItIsReady(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Drafts}, func(t *testing.T, s *story) {
		s.Watch("carol")
		var pull *forgetest.Thread
		s.Happen(func() { pull = s.Repo.OpenDraft("alice", "Add rate limits", "").Ask("alice", "bob") })
		s.ReadAll("bob")
		s.WantInbox("carol")
		if got := s.OwnPull("alice"); !got.Thread.Draft {
			t.Errorf("it is no draft: %+v", got)
		}

		s.Happen(func() { pull.Ready("alice") })
		if line := s.WantTold("bob", model.PullReady, 2, "ready for review: Add rate limits"); !line.Unread {
			t.Error("the line is read")
		}
		s.WantMails("bob", 2)
		s.WantReviews("bob", "Add rate limits: asks you")
		s.WantPull("carol", "alice opened pull request #1: Add rate limits", "watching", 1)

		s.Happen(func() { pull.BackToDraft("alice") })
		s.Happen(func() { pull.Ready("alice") })
		s.WantAnnounced(model.PullReady, 2)
		s.WantAnnounced(model.PullOpened, 1)
	})
}

func TestStoryWatchersHearNothingOfADraftThatIsClosed(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Drafts}, func(_ *testing.T, s *story) {
		s.Watch("carol")
		s.Happen(func() { s.Repo.OpenDraft("alice", "Add rate limits", "").Comment("bob", "Why?").Close("alice") })
		s.WantInbox("carol")
		s.WantTold("bob", model.PullClosed, 1)
	})
}

func TestStoryPushesAfterARequestForChangesAreToldOnce(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.ChangeRequests, forgetest.PullPushes}, func(_ *testing.T, s *story) {
		pull := openPull(s, "bob", "carol")
		s.Happen(func() { pull.Approve("carol").RequestChanges("bob") })
		s.WantReviews("bob")

		s.Happen(func() { pull.Push("alice", "Rename").Push("alice", "Test") })
		s.Happen(func() { pull.Push("alice", "Tidy") })
		s.WantTold("bob", model.PullUpdated, 3, "you asked for changes")
		s.WantAnnounced(model.PullUpdated, 1)
		s.WantReviews("bob", "Add rate limits: changed since review")
		s.WantReviews("carol")

		s.Happen(func() { pull.RequestChanges("bob") })
		s.WantReviews("bob")
		s.Happen(func() { pull.Push("alice", "Once more") })
		s.WantAnnounced(model.PullUpdated, 2)
		s.Happen(func() { pull.Approve("bob").Push("alice", "Last touch") })
		s.WantReviews("bob")
		s.WantAnnounced(model.PullUpdated, 2)
	})
}

func TestStoryReviewAndPushesThatArriveTogether(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		happen func(*forgetest.Thread)
		want   []string
	}{
		"the push is later":   {func(p *forgetest.Thread) { p.RequestChanges("bob").Push("alice", "Rename") }, []string{"Add rate limits: changed since review"}},
		"the review is later": {func(p *forgetest.Thread) { p.Push("alice", "Rename").RequestChanges("bob") }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			connectiontest.InEachWay(t, needs{forgetest.ChangeRequests, forgetest.PullPushes}, func(_ *testing.T, s *story) {
				pull := openPull(s, "bob")
				s.Happen(func() { c.happen(pull) })
				s.WantReviews("bob", c.want...)
				s.WantAnnounced(model.PullUpdated, len(c.want))
			})
		})
	}
}

func TestStoryBotThatOnlyCommentsIsNoReviewer(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.LineReviews}, func(t *testing.T, s *story) {
		if s.Forge.Kind != model.GitHub {
			t.Skip("this forge does not mark bots")
		}
		pull := openPull(s)
		s.Happen(func() { pull.ReviewLine("linter[bot]", "Too long.") })
		s.WantReviews("alice", "Add rate limits: "+string(model.StandingUnasked))
		s.Happen(func() { pull.ReviewLine("bob", "Too short.") })
		s.WantReviews("alice", "Add rate limits: "+string(model.StandingCommented))
	})
}

func TestStoryAuthorIsToldWhyTheMergeQueueDroppedIt(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.MergeQueue}, func(_ *testing.T, s *story) {
		pull := openPull(s)
		s.Happen(func() { pull.Enqueue("alice").Dequeue() })
		sentence := "The merge queue dropped"
		if s.Way == forgetest.ByWebhook {
			sentence = " because "
		}
		s.WantTold("alice", model.PullDequeued, 1, sentence)
		s.WantMails("alice", 1)

		s.Happen(func() { pull.Enqueue("alice").Merge("bob") })
		s.WantAnnounced(model.PullDequeued, 1)
	})
}

func TestStoryPullRequestHasItsPresentFacts(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Labels, forgetest.PullPushes}, func(t *testing.T, s *story) {
		pull := openPull(s)
		s.Happen(func() {
			pull.Label("alice", "wip").Label("alice", "api").Push("alice", "Test").Label("bob", "urgent").Unlabel("bob", "wip")
		})
		got := s.OwnPull("alice").Thread
		if !slices.Equal(got.Labels, []string{"api", "urgent"}) || got.Base != "main" || got.Head != "topic-1" || got.HeadSHA != pull.Head().SHA {
			t.Errorf("got %+v", got)
		}
		if s.Tells(forgetest.Sizes) && (got.Files != 2 || got.Additions != 20 || got.Deletions != 4) {
			t.Errorf("the size of %+v", got)
		}
	})
}
