package ingest_test

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestInboundRequestThatIsTheFirstWordOfAPrivateRepository(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(t *testing.T, f *connectiontest.Inbound) {
		f.Send(f.Ask("bob"))

		if line := f.WantLine("bob", connectiontest.InboundRequest, "review_requested", 1); line.URL != "https://git.example.com/acme/api/pull/12" {
			t.Errorf("the line leads to %s", line.URL)
		}
		f.Advance(time.Hour)
		f.WantMail("bob", 1, connectiontest.InboundRequest, "https://git.example.com/acme/api/pull/12")
		f.WantInbox("alice")
		f.WantInbox("carol")
	})
}

func TestInboundAskingAgainAfterAReviewTellsAgain(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		first, review := f.Ask("bob"), f.Approve("bob")
		f.Send(first, review, first, review)
		f.WantLine("bob", connectiontest.InboundRequest, "review_requested", 1)
		f.WantLine("alice", "bob approved #12: Add rate limits", "author", 1)

		f.Send(f.Ask("bob"), review)
		f.WantLine("bob", connectiontest.InboundRequest, "review_requested", 2)
		f.WantRows("open_requests", 1)
	})
}

func TestInboundAskingAgainWithinOneSecondTellsAgain(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.Step = 0
		header, body := f.Ask("bob").Signed()
		f.Post(header, body).Want(http.StatusOK, "announced")
		f.Send(f.Approve("bob"))
		f.Post(header, body).Want(http.StatusOK, "repeated")
		f.WantRows("open_requests", 0)

		f.Send(f.Ask("bob"))
		f.WantLine("bob", connectiontest.InboundRequest, "review_requested", 2)
	})
}

func TestInboundSecondRequestThatOvertakesTheReviewIsNotLost(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(t *testing.T, f *connectiontest.Inbound) {
		first, review, second := f.Ask("bob"), f.Approve("bob"), f.Ask("bob")
		f.Send(first, second, review)

		if line := f.WantLine("bob", connectiontest.InboundRequest, "review_requested", 2); !line.Unread {
			t.Error("the second request is read")
		}
		f.WantRows("open_requests", 1)
	})
}

func TestInboundLateCommentLeavesANewerRequestUnread(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(t *testing.T, f *connectiontest.Inbound) {
		earlier, request := f.Comment("bob", "Looking."), f.Ask("bob")
		f.Send(request, earlier)

		if !f.WantInbox("bob", connectiontest.InboundRequest)[0].Unread {
			t.Error("the request is read")
		}
		f.Advance(time.Hour)
		f.WantMail("bob", 1, connectiontest.InboundRequest)

		f.Send(f.Comment("bob", "On it."))
		if f.WantInbox("bob", connectiontest.InboundRequest)[0].Unread {
			t.Error("a later comment left the request unread")
		}
	})
}

func TestInboundRepeatsTellOnce(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		request := f.Ask("bob")
		header, body := request.Signed()
		f.Post(header, body).Want(http.StatusOK, "announced")
		f.Post(header, body).Want(http.StatusOK, "repeated")
		f.Post(request.Signed()).Want(http.StatusOK, "noted")

		f.WantLine("bob", connectiontest.InboundRequest, "review_requested", 1)
	})
}

func TestInboundOpeningThatComesLastIsAnnouncedAndReopensNothing(t *testing.T) {
	for name, step := range map[string]time.Duration{"a minute apart": time.Minute, "within a second": 0} {
		t.Run(name, func(t *testing.T) {
			connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
				f.Step = step
				opened, request, closed := f.Pull("opened", "alice"), f.Ask("bob"), f.Pull("closed", "alice", apptest.JSON{"state": "closed"})
				f.Send(request, closed, opened, opened, closed)

				f.WantEvents(model.ReviewRequested, model.PullClosed, model.PullOpened)
				f.WantRows("threads WHERE state = 'closed'", 1)
			})
		})
	}
}

func TestInboundClosingIsNewsAgainOnlyAfterReopening(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		closed := f.Pull("closed", "bob", apptest.JSON{"state": "closed"})
		f.Send(closed, f.Pull("reopened", "bob", apptest.JSON{"state": "open"}), closed)
		f.WantEvents(model.PullClosed)
		f.WantRows("threads WHERE state = 'open'", 1)

		f.Send(f.Pull("closed", "bob", apptest.JSON{"state": "closed"}), f.Pull("reopened", "bob", apptest.JSON{"state": "open"}))
		f.Send(f.Pull("closed", "bob", apptest.JSON{"state": "closed", "merged": true}))
		f.WantEvents(model.PullClosed, model.PullClosed, model.PullMerged)
		f.WantLine("alice", "bob merged #12: Add rate limits", "author", 3)
	})
}

func TestInboundWithdrawalThatComesFirstStands(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		request, withdrawal := f.Ask("bob"), f.Reviewer("review_request_removed", "bob")
		f.Send(withdrawal, request)
		f.WantRows("open_requests", 0)
		f.WantInbox("bob")
	})
}

func TestInboundStoryEndsTheSameInAnyOrder(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		kind := []model.ForgeKind{model.GitHub, model.Gitea}[seed%2]
		f := connectiontest.NewInbound(t, kind)
		story := []forgetest.Request{
			f.Pull("opened", "alice"), f.Ask("bob"), f.Assign("carol"), f.Comment("bob", "Why?"), f.Approve("carol"),
			f.Pull("edited", "alice", apptest.JSON{"title": "Limit rates"}),
			f.Pull("closed", "bob", apptest.JSON{"state": "closed", "merged": true}),
		}
		twice := slices.Concat(story, story)
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(twice), func(i, j int) { twice[i], twice[j] = twice[j], twice[i] })
		f.Send(twice...)

		want := []model.EventKind{model.CommentCreated, model.PullMerged, model.PullOpened, model.ReviewRequested, model.ReviewSubmitted, model.ThreadAssigned}
		if got := slices.Sorted(slices.Values(f.Events())); !slices.Equal(got, want) {
			t.Errorf("seed %d: got the events %v", seed, got)
		}
		f.WantRows("threads WHERE state = 'merged' AND title = 'Limit rates'", 1)
	}
}

func TestGitHubSuiteThatFailsBeforeItsChecksArriveIsFixedByThem(t *testing.T) {
	t.Parallel()
	s := connectiontest.NewStory(t, model.GitHub, forgetest.ByWebhook)
	broken := s.Repo.Push("bob", "Tidy")
	s.Advance(time.Minute)
	sent := s.Forge.Capture(func() { broken.Run("ci", "test").Fail("test") })
	sent[slices.IndexFunc(sent, func(d forgetest.Delivery) bool { return d.Event == "check_suite" })].Send()
	s.WantReviews("bob", "main: fails GitHub Actions")

	var run *forgetest.Run
	s.Happen(func() { run = s.Repo.Push("bob", "Fix the test").Run("ci", "test") })
	for _, delivery := range sent {
		delivery.Send()
	}
	s.WantReviews("bob", "main: fails test")
	s.Happen(func() { run.Pass("test") })
	s.WantReviews("bob")
}

func TestGitLabResultThatOvertakesItsPushIsNotLost(t *testing.T) {
	t.Parallel()
	s := connectiontest.NewStory(t, model.GitLab, forgetest.ByWebhook)
	var pull *forgetest.Thread
	s.Happen(func() { pull = s.Repo.OpenPull("alice", "Add rate limits", "") })
	s.Advance(time.Minute)
	push := s.Forge.Capture(func() { pull.Push("alice", "Rename") })
	s.Happen(func() { pull.Head().Run("ci", "test").Pass("test") })
	for _, delivery := range push {
		delivery.Send()
	}
	if got := s.OwnPull("alice"); got.Thread.HeadSHA != pull.Head().SHA || got.Checks != model.CheckSuccess {
		t.Errorf("got %+v", got)
	}
}
