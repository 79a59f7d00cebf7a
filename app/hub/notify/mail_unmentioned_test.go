package notify_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
)

const mentionRemoved = "An edit has removed the mention of you"

func TestAMentionThatIsEditedAwayWhileHeldIsNotMailed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("carol").Watch()
	for _, login := range []string{"bob", "carol"} {
		app.As(login).Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1h"})
	}
	app.As("alice").Open("issues", apptest.JSON{"title": "Crash", "body": "For @bob and @carol"}).Edit(apptest.JSON{"body": "For nobody"})
	app.Advance(2 * time.Hour)

	app.WantMails("bob", 0)
	app.WantDelivery("bob", "email", "skipped", mentionRemoved)
	app.WantMail("carol", 1, "alice opened issue #1: Crash")
}

func TestTheNewestEditOfACommentSaysWhetherItsMentionStands(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(t *testing.T, f *connectiontest.Inbound) {
		f.Repo["private"] = false
		for _, login := range []string{"bob", "carol"} {
			f.As(login).Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1h"})
		}
		f.Send(f.Comment("alice", "Ask @bob or @carol"))
		first := f.OnComment("edited", "alice", "Ask nobody", nil)
		f.Send(f.OnComment("edited", "alice", "Ask @carol", nil), first)
		f.Advance(2 * time.Hour)

		f.WantMails("bob", 0)
		f.WantDelivery("bob", "email", "skipped", mentionRemoved)
		f.WantMail("carol", 1, "alice mentioned you in #12")
	})
}
