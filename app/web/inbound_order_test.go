package web_test

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestInboundRequestThatIsTheFirstWordOfAPrivateRepository(t *testing.T) {
	onGitHubAndGitea(t, func(t *testing.T, f *inbound) {
		f.send(f.ask("bob"))

		if line := f.WantLine("bob", inboundAsked, "review_requested", 1); line.URL != "https://git.example.com/acme/api/pull/12" {
			t.Errorf("the line leads to %s", line.URL)
		}
		f.Advance(time.Hour)
		f.WantMail("bob", 1, inboundAsked, "https://git.example.com/acme/api/pull/12")
		f.WantInbox("alice")
		f.WantInbox("carol")
	})
}

func TestInboundAskingAgainAfterAReviewTellsAgain(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		first, review := f.ask("bob"), f.approve("bob")
		f.send(first, review, first, review)
		f.WantLine("bob", inboundAsked, "review_requested", 1)
		f.WantLine("alice", "bob approved #12: Add rate limits", "author", 1)

		f.send(f.ask("bob"), review)
		f.WantLine("bob", inboundAsked, "review_requested", 2)
		f.wantRows("open_requests", 1)
	})
}

func TestInboundAskingAgainWithinOneSecondTellsAgain(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		f.step = 0
		header, body := f.ask("bob").Signed()
		f.post(header, body).Want(http.StatusOK, "announced")
		f.send(f.approve("bob"))
		f.post(header, body).Want(http.StatusOK, "repeated")
		f.wantRows("open_requests", 0)

		f.send(f.ask("bob"))
		f.WantLine("bob", inboundAsked, "review_requested", 2)
	})
}

func TestInboundSecondRequestThatOvertakesTheReviewIsNotLost(t *testing.T) {
	onGitHubAndGitea(t, func(t *testing.T, f *inbound) {
		first, review, second := f.ask("bob"), f.approve("bob"), f.ask("bob")
		f.send(first, second, review)

		if line := f.WantLine("bob", inboundAsked, "review_requested", 2); !line.Unread {
			t.Error("the second request is read")
		}
		f.wantRows("open_requests", 1)
	})
}

func TestInboundLateCommentLeavesANewerRequestUnread(t *testing.T) {
	onGitHubAndGitea(t, func(t *testing.T, f *inbound) {
		earlier, request := f.comment("bob", "Looking."), f.ask("bob")
		f.send(request, earlier)

		if !f.WantInbox("bob", inboundAsked)[0].Unread {
			t.Error("the request is read")
		}
		f.Advance(time.Hour)
		f.WantMail("bob", 1, inboundAsked)

		f.send(f.comment("bob", "On it."))
		if f.WantInbox("bob", inboundAsked)[0].Unread {
			t.Error("a later comment left the request unread")
		}
	})
}

func TestInboundRepeatsTellOnce(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		request := f.ask("bob")
		header, body := request.Signed()
		f.post(header, body).Want(http.StatusOK, "announced")
		f.post(header, body).Want(http.StatusOK, "repeated")
		f.post(request.Signed()).Want(http.StatusOK, "noted")

		f.WantLine("bob", inboundAsked, "review_requested", 1)
	})
}

func TestInboundDeliveryThatFailedIsProcessedWhenSentAgain(t *testing.T) {
	t.Parallel()
	f := inboundConnect(t, model.GitHub)
	f.ExpectErrors()
	header, body := f.ask("bob").Signed()
	_, err := f.SQL().Exec("CREATE TRIGGER fault BEFORE INSERT ON inbound_log BEGIN SELECT RAISE(ABORT, 'a fault'); END")
	f.Must(err)
	f.post(header, body).Want(http.StatusInternalServerError)
	f.WantInbox("bob")

	_, err = f.SQL().Exec("DROP TRIGGER fault")
	f.Must(err)
	f.post(header, body).Want(http.StatusOK)
	f.WantLine("bob", inboundAsked, "review_requested", 1)
}

func TestInboundOpeningThatComesLastIsAnnouncedAndReopensNothing(t *testing.T) {
	for name, step := range map[string]time.Duration{"a minute apart": time.Minute, "within a second": 0} {
		t.Run(name, func(t *testing.T) {
			onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
				f.step = step
				opened, request, closed := f.pull("opened", "alice"), f.ask("bob"), f.pull("closed", "alice", JSON{"state": "closed"})
				f.send(request, closed, opened, opened, closed)

				f.wantEvents(model.ReviewRequested, model.PullClosed, model.PullOpened)
				f.wantRows("threads WHERE state = 'closed'", 1)
			})
		})
	}
}

func TestInboundClosingIsNewsAgainOnlyAfterReopening(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		closed := f.pull("closed", "bob", JSON{"state": "closed"})
		f.send(closed, f.pull("reopened", "bob", JSON{"state": "open"}), closed)
		f.wantEvents(model.PullClosed)
		f.wantRows("threads WHERE state = 'open'", 1)

		f.send(f.pull("closed", "bob", JSON{"state": "closed"}), f.pull("reopened", "bob", JSON{"state": "open"}))
		f.send(f.pull("closed", "bob", JSON{"state": "closed", "merged": true}))
		f.wantEvents(model.PullClosed, model.PullClosed, model.PullMerged)
		f.WantLine("alice", "bob merged #12: Add rate limits", "author", 3)
	})
}

func TestInboundWithdrawalThatComesFirstStands(t *testing.T) {
	onGitHubAndGitea(t, func(_ *testing.T, f *inbound) {
		request, withdrawal := f.ask("bob"), f.reviewer("review_request_removed", "bob")
		f.send(withdrawal, request)
		f.wantRows("open_requests", 0)
		f.WantInbox("bob")
	})
}

func TestInboundStoryEndsTheSameInAnyOrder(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		kind := []model.ForgeKind{model.GitHub, model.Gitea}[seed%2]
		f := inboundConnect(t, kind)
		story := []forgetest.Request{
			f.pull("opened", "alice"), f.ask("bob"), f.assign("carol"), f.comment("bob", "Why?"), f.approve("carol"),
			f.pull("edited", "alice", JSON{"title": "Limit rates"}),
			f.pull("closed", "bob", JSON{"state": "closed", "merged": true}),
		}
		twice := slices.Concat(story, story)
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(twice), func(i, j int) { twice[i], twice[j] = twice[j], twice[i] })
		f.send(twice...)

		want := []model.EventKind{model.CommentCreated, model.PullMerged, model.PullOpened, model.ReviewRequested, model.ReviewSubmitted, model.ThreadAssigned}
		if got := slices.Sorted(slices.Values(f.events())); !slices.Equal(got, want) {
			t.Errorf("seed %d: got the events %v", seed, got)
		}
		f.wantRows("threads WHERE state = 'merged' AND title = 'Limit rates'", 1)
	}
}
