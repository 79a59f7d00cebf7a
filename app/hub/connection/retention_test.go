package connection_test

import (
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestOldChecksGoUnlessAPullRequestShowsThem(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	app.As("bob").SetStatus("0123456789abcdef0123456789abcdef01234567", "ci/test", "success")
	app.As("bob").SetStatus(apptest.HeadSHA, "ci/test", "failure")
	app.As("alice").Triage("read", apptest.JSON{"all": true})
	app.AdvanceDays(91)
	app.WantRows("checks", 1)
	app.WantRows("checks WHERE state = 'failure'", 1)

	app.As("bob").SetStatus(apptest.HeadSHA, "ci/test", "failure")
	pull.Edit(apptest.JSON{"title": "Limit rates"})
	app.WantInbox("alice")
}

// sendAndReadStory is a forge's pull request from its opening to its merge, sent and read.
func sendAndReadStory(f *connectiontest.Inbound) (story []forgetest.Request) {
	story = append(story, f.Pull("opened", "alice"), f.Ask("bob"), f.Comment("carol", "Look, @bob"), f.Approve("bob"),
		f.Pull("closed", "bob", apptest.JSON{"state": "closed", "merged": true}))
	f.Send(story...)
	for _, login := range []string{"alice", "bob", "carol"} {
		f.As(login).Triage("read", apptest.JSON{"all": true})
	}
	return story
}

func TestAPrunedFactIsNotNewsAgain(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(t *testing.T, f *connectiontest.Inbound) {
		story := sendAndReadStory(f)
		for _, step := range []struct{ days, threads int }{{91, 1}, {91, 0}} {
			f.AdvanceDays(step.days)
			f.WantRows("threads", step.threads)
			f.WantRows("comments", step.threads)
			f.WantRows("events", 0)
			f.WantRows("inbox_lines", 0)
			_, err := f.SQL().Exec("DELETE FROM inbound_log") // as if enough else had come since to push the story out
			f.Must(err)
			f.Send(story...)
			f.WantRows("events", 0)
		}
		f.ForgeTime = f.Now()
		f.Send(f.Comment("carol", "This broke again"))
		f.WantInbox("alice", "carol commented on #12: Add rate limits")
	})
}

func TestAnUnreadLineKeepsItsForgeThread(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	sendAndReadStory(f)
	f.ForgeTime = f.Now()
	f.Send(f.Comment("alice", "Thanks"))
	f.As("bob").Triage("read", apptest.JSON{"all": true})
	f.AdvanceDays(800)
	f.WantLine("carol", "alice commented on #12: Add rate limits", "participating", 3)
	f.WantRows("inbox_lines", 1)
	f.WantRows("events", 1)
}

func TestAThreadOutlivesItsHistorySoThatItsPeopleStillHear(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	sendAndReadStory(f)
	f.AdvanceDays(170)
	f.ForgeTime = f.Now()
	f.Send(f.Comment("alice", "This broke again"))
	f.WantLine("carol", "alice commented on #12: Add rate limits", "participating", 1)
}

func TestOpenAndMutedForgeThreadsAreKept(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	sendAndReadStory(f)
	f.As("carol").Mute("thread", f.Inbox("carol").Items[0].ThreadID, "")
	f.Send(f.Pull("opened", "alice", apptest.JSON{"number": 13, "state": "open", "merged": false}))
	f.AdvanceDays(800)
	f.WantRows("threads", 2)
	f.WantRows("events", 0)
}
