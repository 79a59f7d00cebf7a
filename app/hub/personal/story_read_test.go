package personal_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

// markRequests begin the request by which each forge marks a notification read.
var markRequests = map[model.ForgeKind]string{
	model.GitHub: "PATCH /api/v3/notifications/threads/",
	model.GitLab: "POST /api/v4/todos/",
	model.Gitea:  "PATCH /api/v1/notifications/threads/",
}

// mentionedIn has bob paste his token, and then be mentioned in a new issue for each title. It gives the last issue.
func mentionedIn(w world, titles ...string) (bob *person, last *forgetest.Thread) {
	w.T.Helper()
	bob = w.Join("bob")
	for _, title := range titles {
		last = w.Mention(title, "bob")
	}
	bob.Poll()
	bob.WantUnreadHere(titles...)
	return bob, last
}

func TestStoryReadDoneAndUnsubscribeReachTheForgeAndDoNotEcho(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		// Gitea's subscription can only be ended by someone who has one.
		w.Repo.Watch("bob")
		bob, _ := mentionedIn(w, "To read", "To finish", "To leave")

		bob.Mark("read", "To read")
		bob.WantUnreadThere("To finish", "To leave")
		bob.Mark("done", "To finish")
		bob.WantUnreadThere("To leave")
		if done := bob.Account.Done(); w.Forge.Kind == model.GitHub && !slices.Equal(done, []string{"To finish"}) {
			t.Errorf("done on the forge: %q", done)
		}
		bob.Delete(bob.SubscriptionAPI("To leave"))
		bob.WantUnsubscribedThere("To leave")
		bob.Put(bob.SubscriptionAPI("To leave"), nil)
		bob.WantUnsubscribedThere()

		lines, writes, mails := bob.Lines(), len(bob.Writes()), len(w.SMTP.All())
		w.Pass(aRound)
		if after := bob.Lines(); !slices.Equal(after, lines) {
			t.Errorf("the inbox went from %+v to %+v", lines, after)
		}
		bob.WantWrites(writes)
		w.WantMails("bob", mails)
	})
}

func TestStoryOpeningALineAndTheMailsUnsubscribeLinkReachTheForge(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		w.Repo.Watch("bob")
		bob, _ := mentionedIn(w, "Slow start")
		w.Stranger().TryForm(w.WantMail("bob", 1).Link("/unsubscribe/"), "List-Unsubscribe", "One-Click").Want(http.StatusOK)
		bob.WantUnsubscribedThere("Slow start")

		bob.Get(bob.Get("/notifications").Find(`href="(/notifications/open/\d+)`))
		bob.WantUnreadThere()
	})
}

func TestStoryMarkIsRetriedAcrossARestart(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob, _ := mentionedIn(w, "Slow start")
		bob.Account.Fail(markRequests[w.Forge.Kind], forgetest.ServerError)
		bob.Mark("read", "Slow start")
		w.Pass(5 * time.Minute)
		if tries, state := len(bob.Writes()), bob.State(); tries < 2 || state.WaitingMarks != 1 {
			t.Errorf("after %d tries the token is %+v", tries, state)
		}
		bob.WantUnreadThere("Slow start")
		bob.WantUnreadHere()

		w.Mention("Meanwhile", "bob")
		bob.Poll()
		bob.WantUnreadHere("Meanwhile")

		w.Restart()
		w.Forge.Mend()
		w.PassUntil(time.Hour, "the mark has left", func() bool { return bob.State().WaitingMarks == 0 })
		bob.WantUnreadThere("Meanwhile")
	})
}

func TestStoryNothingIsWrittenWhileThatIsTurnedOff(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob, _ := mentionedIn(w, "Read here", "Done here", "Read there", "Read later")
		bob.Patch(personaltest.TokenAPI, apptest.JSON{"writes_back": false})
		bob.Delete(bob.SubscriptionAPI("Read here"))
		bob.Mark("read", "Read here")
		bob.Mark("done", "Done here")
		bob.Account.Read("Read there")
		w.Pass(aRound)
		bob.WantWrites(0)
		bob.WantUnreadHere("Read later")

		bob.Patch(personaltest.TokenAPI, apptest.JSON{"writes_back": true})
		bob.Mark("read", "Read later")
		bob.WantUnreadThere("Read here", "Done here")
		bob.WantWrites(1)
	})
}

func TestStorySudoWritesNothingToTheForge(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		w.Repo.Watch("bob")
		bob, _ := mentionedIn(w, "To read", "To finish", "To leave")
		sudo := w.As("bob")
		sudo.Delete(bob.SubscriptionAPI("To leave"))
		sudo.Triage("read", apptest.JSON{"thread_ids": []int64{bob.Line("To read").ThreadID}})
		sudo.Triage("done", apptest.JSON{"thread_ids": []int64{bob.Line("To finish").ThreadID}})
		w.Pass(aRound)
		bob.WantUnreadHere("To leave")
		bob.WantWrites(0)

		bob.Mark("read", "To leave")
		bob.WantUnreadThere("To read", "To finish")
		bob.WantUnsubscribedThere()
	})
}

func TestStoryWhatIsReadOnTheForgeIsReadHereAndNotMailed(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		w.HoldMail("bob")
		bob, _ := mentionedIn(w, "Read there", "Left unread")
		w.Advance(time.Second)
		bob.Account.Read("Read there")
		bob.Poll()
		bob.WantUnreadHere("Left unread")

		w.ReleaseMail("bob")
		if mail := w.WantMail("bob", 1, "Left unread"); mail.Subject != "[acme/api] Left unread (#2)" {
			w.T.Errorf("got\n%s", mail.Text)
		}
		w.WantSkipped("bob", model.CommentCreated, "You had already read it")
		bob.WantWrites(0)
	})
}

func TestStoryOldNotificationThatIsReadOnTheForgeIsReadHere(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		w.Mention("From last week", "bob")
		w.Advance(7 * 24 * time.Hour)
		w.Mention("From today", "bob")
		bob := w.Join("bob")
		w.Pass(aRound)

		bob.Account.Read("From last week")
		bob.Poll()
		bob.WantUnreadHere("From today")
	})
}

func TestStoryNewsThatIsReadOnTheForgeBeforeAPollIsNotMailed(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob := w.Join("bob")
		bob.Poll()
		w.Mention("Slow start", "bob")
		w.Advance(time.Second)
		bob.Account.Read("Slow start")
		w.Pass(aRound)
		bob.WantUnreadHere()
		w.WantMails("bob", 0)
	})
}

func TestStoryReadingHereHidesNoNewsThatOnlyTheForgeHas(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob, issue := mentionedIn(w, "Slow start")
		for i, action := range []string{"read", "done"} {
			issue.Comment("carol", "And now, @bob?")
			bob.Mark(action, "Slow start")
			bob.WantUnreadThere("Slow start")

			bob.Poll()
			bob.WantUnreadHere("Slow start")
			bob.WantUnreadThere("Slow start")
			w.WantLine("bob", "carol mentioned you in #1: Slow start", "mentioned", 2+i)
		}
	})
}

func TestStoryLateMarkHidesNoNewsThatCameMeanwhile(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob, issue := mentionedIn(w, "Slow start")
		bob.Account.Fail(markRequests[w.Forge.Kind], forgetest.ServerError)
		bob.Mark("read", "Slow start")
		issue.Comment("carol", "And now, @bob?")
		bob.Poll()

		w.Forge.Mend()
		w.PassUntil(time.Hour, "no mark waits", func() bool { return bob.State().WaitingMarks == 0 })
		bob.WantUnreadHere("Slow start")
		bob.WantUnreadThere("Slow start")
	})
}

func TestStoryNewsAfterAReadOnEitherSideIsUnreadAndMailed(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob, issue := mentionedIn(w, "Slow start")
		for i, read := range []func(){
			func() { bob.Account.Read("Slow start") },
			func() { bob.Mark("read", "Slow start") },
		} {
			read()
			issue.Comment("carol", "And now, @bob?")
			bob.Poll()
			w.CloseBatches()
			bob.WantUnreadHere("Slow start")
			bob.WantUnreadThere("Slow start")
			w.WantMail("bob", 2+i, "carol mentioned you in #1")
		}
	})
}

func TestStoryReadingEverythingReachesTheForgeInTime(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		const unread = 30 // more than GitHub is sent at once
		w.Repo.OpenMany("alice", "bob", unread, time.Minute)
		bob := w.Join("bob")
		bob.Triage("read", apptest.JSON{"all": true})
		w.Pass(5 * time.Minute)
		bob.WantUnreadThere()
		bob.WantUnreadHere()
		bob.WantWrites(unread)
	})
}

func TestStoryLineThatIsMarkedUnreadAgainStaysUnread(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob, _ := mentionedIn(w, "Slow start")
		bob.Mark("read", "Slow start")
		bob.WantUnreadThere()
		bob.Mark("unread", "Slow start")
		w.Pass(aRound)
		bob.WantUnreadHere("Slow start")
	})
}

func TestStoryMentionOnAPinnedThreadIsUnreadAndMailed(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.Gitea)
	bob, issue := mentionedIn(w, "Slow start")
	bob.Account.Pin("Slow start")
	w.Pass(aRound)
	issue.Comment("carol", "Urgent, @bob")
	bob.Poll()
	w.CloseBatches()
	bob.WantUnreadHere("Slow start")
	w.WantMail("bob", 2, "carol mentioned you")
}

func TestStoryReadOnTheForgeBeforeMoreNewsIsNotMailed(t *testing.T) {
	t.Parallel()
	onForges(t, func(t *testing.T, w world) {
		w.HoldMail("bob")
		bob, issue := mentionedIn(w, "Slow start")
		w.Advance(time.Second)
		bob.Account.Read("Slow start")
		issue.Comment("carol", "And now, @bob?")
		bob.Poll()
		w.ReleaseMail("bob")
		if mail := w.WantMail("bob", 1, "carol mentioned you"); strings.Contains(mail.Text, "alice mentioned you") {
			t.Errorf("the mail tells of what he had read:\n%s", mail.Text)
		}
	}, model.GitHub) // The others do not say when a notification was last read.
}

func TestStoryAnswerThatLeavesTheForgeUnreadIsMarkedThere(t *testing.T) {
	t.Parallel()
	onForges(t, func(_ *testing.T, w world) {
		bob := w.Join("bob")
		pull := w.Ask("Add rate limits", "bob")
		bob.Poll()
		pull.Approve("bob") // as through the forge's API
		bob.WantUnreadThere("Add rate limits")
		w.Pass(2 * aRound)
		bob.WantUnreadHere()
		bob.WantUnreadThere()
	}, model.GitHub, model.Gitea)
}
