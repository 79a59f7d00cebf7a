package personal_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

const week = 7 * 24 * time.Hour

func TestStoryTokenThatStopsWorkingGivesOneNoticeUntilItIsReplaced(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(world, *forgetest.OwnToken){
		"revoked": func(_ world, token *forgetest.OwnToken) { token.Revoke() },
		"expired": func(w world, token *forgetest.OwnToken) { token.Expire(w.Now()) },
	} {
		t.Run(name, func(t *testing.T) {
			personaltest.OnEachForge(t, func(t *testing.T, w world) {
				bob, _ := mentionedIn(w, "Slow start")
				end(w, bob.Token)
				w.Pass(aRound)
				bob.Mark("read", "Slow start")
				w.Mention("Meanwhile", "bob")
				w.Restart()
				w.AdvanceDays(2)
				if notices, state := bob.Notices(), bob.State(); len(notices) != 1 || !state.Refused || state.Error == "" {
					t.Fatalf("want one notice and a refused token, got %q and %+v", notices, state)
				}
				w.WantMail("bob", 2, "token", w.URL+model.ForgeTokensPath)
				w.Notices().Want(http.StatusOK, `"items":[]`)
				w.WantMails("root", 0)

				bob.Paste()
				w.CloseBatches()
				if notices, state := bob.Notices(), bob.State(); len(notices) != 0 || state.Refused || state.Error != "" {
					t.Errorf("want no notice and a working token, got %q and %+v", notices, state)
				}
				w.WantInbox("bob", "alice mentioned you in #2: Meanwhile", "alice mentioned you in #1: Slow start")
				bob.WantUnreadHere("Meanwhile")
				bob.WantUnreadThere("Meanwhile")
				w.WantMail("bob", 3, "Meanwhile")

				end(w, bob.Token)
				w.Pass(aRound)
				w.WantMail("bob", 4, "token")
			})
		})
	}
}

func TestStoryForgeThatFailsForAWhileLosesNothing(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob, _ := mentionedIn(w, "Slow start")
		bob.Account.Fail("", forgetest.ServerError)
		w.Mention("Meanwhile", "bob")
		requests := requestsDuring(bob, func() { w.Pass(20 * time.Minute) })
		if state := bob.State(); len(requests) >= 20 || state.Error == "" || state.Refused {
			t.Errorf("want a backoff and an error, got %d requests and %+v", len(requests), state)
		}
		bob.WantUnreadHere("Slow start")

		w.Forge.Mend()
		w.PassUntil(time.Hour, "a poll has succeeded", func() bool { return bob.State().Error == "" })
		bob.WantUnreadHere("Slow start", "Meanwhile")
		w.WantMail("bob", 2, "Meanwhile")
	})
}

func TestStoryWeekOfflineIsCaughtUpInOneRollUp(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		known := w.Mention("Known before", "bob")
		bob := w.Join("bob")
		w.Offline(week,
			func() { w.Mention("On Wednesday", "bob") },
			func() { w.Ask("On Thursday", "bob") },
			func() { known.Comment("carol", "And now, @bob?") },
			func() { w.Mention("Read meanwhile", "bob") },
			func() { bob.Account.Read("Read meanwhile") },
			func() { w.Repo.OpenMany("alice", "bob", 60, time.Minute) },
		)
		w.Pass(aRound)

		bob.WantUnreadHere(bob.Account.Unread()...)
		w.WantReviews("bob", "On Thursday: asks you")
		if line := bob.Line("Known before"); line.Count != 2 || line.Message != "carol mentioned you in #1: Known before" {
			t.Errorf("the known thread's line is %+v", line)
		}
		if mail := w.WantMail("bob", 1, "On Wednesday", "On Thursday", "carol mentioned you"); strings.Contains(mail.Text, "Read meanwhile") {
			t.Errorf("the roll-up tells of what was read:\n%s", mail.Text)
		}

		w.Mention("Afterwards", "bob")
		bob.Poll()
		w.WantMail("bob", 2, "Afterwards")
		w.WantDelivery("bob", "email", "sent", "Sent at once")
	})
}
