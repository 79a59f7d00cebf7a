package personal_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

func TestStoryMentionIsMailedWithItsSentenceAndReason(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		const sentence = "alice mentioned you in #1: Slow start"
		bob := w.Join("bob")
		w.Mention("Slow start", "bob")
		bob.Poll()

		line := w.WantLine("bob", sentence, "mentioned", 1)
		mail := w.WantMail("bob", 1, sentence, "you were mentioned", line.URL)
		if mail.Subject != "[acme/api] Slow start (#1)" || mail.Header.Get("X-Belfry-Reason") != "mentioned" {
			t.Errorf("got\n%s", mail.Raw)
		}
		bob.Get("/notifications/history").Want(http.StatusOK, "Slow start", "Sent at once")

		w.Pass(aRound)
		w.WantLine("bob", sentence, "mentioned", 1)
		w.WantMails("bob", 1)
	})
}

func TestStoryWhatCameBeforeAMentionIsNoNewsToSomeoneWhoDoesNotWatch(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob := w.Join("bob")
		w.Repo.OpenIssue("alice", "Slow start", "").Comment("carol", "Me too").Comment("alice", "What do you think, @bob?")
		bob.Poll()
		w.WantLine("bob", "alice mentioned you in #1: Slow start", "mentioned", 1)
	})
}

func TestStoryRequestIsOnReviewsUntilItIsAnsweredOrWithdrawn(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob := w.Join("bob")
		answered := w.Ask("Add rate limits", "bob")
		bob.Poll()
		w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
		w.WantMail("bob", 1, w.Say("alice asked you to review #1"), "your review was requested")
		withdrawn := w.Ask("Drop the cache", "bob")
		bob.Poll()
		w.WantReviews("bob", "Add rate limits: asks you", "Drop the cache: asks you")

		// The forge's inbox tells of neither.
		answered.Approve("bob")
		withdrawn.Withdraw("alice", "bob")
		w.Pass(aRound)
		w.WantReviews("bob")
		w.WantMails("bob", 2)
	})
}

func TestStoryAuthorHearsOfAVerdictAndAMergeButNotOfWhatTheyDid(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		w.Join("bob")
		pull := w.Repo.OpenPull("bob", "Add rate limits", "").Ask("bob", "carol").Comment("bob", "Ready when you are")
		w.Pass(aRound)
		w.WantInbox("bob")
		w.WantReviews("bob", "Add rate limits: waits on [{carol}]")

		pull.Approve("carol")
		w.Pass(aRound)
		w.WantPull("bob", "carol approved #1: Add rate limits", "author", 1)
		w.WantReviews("bob", "Add rate limits: approved")

		pull.Merge("alice")
		w.Pass(aRound)
		w.WantPull("bob", "alice merged #1: Add rate limits", "author", 2)
		w.WantReviews("bob")
	})
}

func TestStoryHoursAndMutesApplyToWhatATokenBrings(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		noisy := w.Mention("Noisy", "bob")
		bob := w.Join("bob")
		bob.Mute("thread", bob.Line("Noisy").ThreadID, "")
		bob.SetSchedule("mon-fri 10:10-18:00 UTC")

		noisy.Comment("alice", "Again, @bob")
		w.Mention("Slow start", "bob")
		bob.Poll()
		w.WantMails("bob", 0)
		w.WantDelivery("bob", "email", "held", "Held until")

		w.Pass(aRound)
		if mail := w.WantMail("bob", 1, "alice mentioned you in #2"); strings.Contains(mail.Text, "Noisy") {
			t.Errorf("the mail tells of a muted thread:\n%s", mail.Text)
		}
	})
}

func TestStoryThingWithoutAnEventStillGetsALine(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob := w.Join("bob")
		title := w.Acme.Repo("tools", false).Invite("alice", "bob")
		bob.Poll()
		w.Pass(aRound)
		line := w.WantTold("bob", model.ThreadUpdated, 1, title)
		if !strings.HasPrefix(line.URL, w.Forge.URL+"/acme/tools") || !line.Unread {
			t.Errorf("the line is %+v", line)
		}
		w.WantMail("bob", 1, title, line.URL)
		bob.Get("/notifications").Want(http.StatusOK, title)

		bob.Triage("read", apptest.JSON{"all": true})
		bob.WantUnreadThere()
	})
}

func TestStoryNothingInTheForgesInboxIsDropped(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		w.Repo.Watch("bob")
		reopened := w.Repo.OpenIssue("alice", "Reopened", "").Close("alice")
		pushed := w.Ask("Pushed to", "bob").Comment("bob", "Looking")
		own := w.Repo.OpenPull("bob", "Own", "")
		w.Forge.Account("bob").ReadAll()
		w.Advance(time.Hour)
		bob := w.Join("bob")

		reopened.Reopen("alice")
		pushed.Push("alice", "More")
		own.Conflict()
		w.Repo.OpenIssue("alice", "Assigned", "").Assign("alice", "bob")
		w.Repo.Push("alice", "Commented on").Comment("alice", "Look, @bob")
		if w.Forge.Kind == model.GitHub {
			w.Repo.Release("alice", "v1", "Released")
			w.Repo.Discuss("alice", "Discussed", "")
			w.Repo.Push("bob", "Broken").Run("CI", "test").Fail("test")
		}
		bob.Poll()
		bob.WantUnreadHere(bob.Account.Unread()...)
	})
}

func TestStoryNotificationSoonAfterTheLastIsNotDropped(t *testing.T) {
	t.Parallel()
	for name, read := range map[string]func(*person, *forgetest.Thread){
		"after a read here": func(bob *person, _ *forgetest.Thread) { bob.Mark("read", "Add rate limits") },
		"after an answer there": func(bob *person, pull *forgetest.Thread) {
			bob.Account.Read("Add rate limits")
			pull.Comment("bob", "Please rebase")
		},
	} {
		// GitLab has no to-do for a push.
		for _, kind := range []model.ForgeKind{model.GitHub, model.Gitea} {
			t.Run(name+"/"+string(kind), func(t *testing.T) {
				t.Parallel()
				w := personaltest.NewWorld(t, kind)
				w.Repo.Watch("bob")
				bob := w.Join("bob")
				w.Advance(w.Config.PollInterval - 20*time.Second)
				pull := w.Ask("Add rate limits", "bob")
				bob.Poll()
				read(bob, pull)
				pull.Push("alice", "Rebase")
				bob.Poll()
				bob.WantUnreadThere("Add rate limits")
				bob.WantUnreadHere("Add rate limits")
			})
		}
	}
}

func TestStoryRequestToATeamIsOnItsMembersReviews(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		if w.Forge.Kind == model.GitLab {
			t.Skip("on GitLab a team cannot be asked")
		}
		w.Acme.Team("backend", "bob", "carol")
		bob := w.Join("bob")
		pull := w.Repo.OpenPull("alice", "Add rate limits", "").AskTeam("alice", "backend")
		bob.Poll()
		w.WantInbox("bob", "alice asked your team backend to review #1: Add rate limits")
		w.WantReviews("bob", "Add rate limits: asks backend")
		w.WantMails("bob", 1)

		pull.Approve("carol")
		w.Pass(aRound)
		w.WantReviews("bob")
	})
}

func TestStoryPushBySomeoneWhoIsMutedSendsNoMail(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.Gitea) // GitHub's history does not say who pushed.
	w.Repo.Watch("bob")
	bob := w.Join("bob")
	pull := w.Ask("Add rate limits", "bob")
	bob.Poll()
	w.CloseBatches()
	mails := len(w.SMTP.To("bob@example.com"))
	bob.Mark("read", "Add rate limits")
	bob.Post(apptest.Notifications+"/mutes", apptest.JSON{"subject_type": "actor", "login": "alice"}).Want(http.StatusCreated)
	w.Pass(aRound)
	pull.Push("alice", "Rebase")
	bob.Poll()
	w.CloseBatches()
	w.WantRows("events WHERE kind = 'thread:updated'", 1)
	w.WantMails("bob", mails)
}

func TestStoryWatchedDraftHasALineAndNoMailUntilItIsReady(t *testing.T) {
	t.Parallel()
	onForges(t, func(_ *testing.T, w world) {
		w.Repo.Watch("bob")
		bob := w.Join("bob")
		draft := w.Repo.OpenDraft("alice", "Add rate limits", "")
		bob.Poll()
		w.CloseBatches()
		w.WantRows("inbox_lines WHERE is_unread", 1)
		w.WantMails("bob", 0)

		bob.Triage("read", apptest.JSON{"all": true})
		w.Pass(aRound)
		draft.Ready("alice")
		bob.Poll()
		w.CloseBatches()
		w.WantMail("bob", 1, "alice opened")
		w.WantRows("events WHERE kind = 'thread:updated'", 1)
	}, model.GitHub, model.Gitea)
}
