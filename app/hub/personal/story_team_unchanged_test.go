package personal_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

// withAndWithoutToken runs a test as a control, and then with bob's token, which poll polls.
func withAndWithoutToken(t *testing.T, test func(t *testing.T, w team, join, poll func()), kinds ...model.ForgeKind) {
	for _, hasToken := range []bool{false, true} {
		t.Run(map[bool]string{false: "control", true: "token"}[hasToken], func(t *testing.T) {
			onForges(t, func(t *testing.T, w world) {
				var bob *person
				w.Repo.Watch("bob")
				join, poll := func() { bob = w.Join("bob") }, func() { bob.Poll() }
				if !hasToken {
					join, poll = func() {}, func() { w.Advance(time.Minute) }
				}
				test(t, connectTeam(w), join, poll)
			}, kinds...)
		})
	}
}

// pollFirst does something on the forge, and lets a poll come before its webhooks.
func pollFirst(w team, poll, do func()) {
	late := w.Forge.Capture(do)
	poll()
	send(late)
	w.Settle()
}

func TestStoryLeaverWithARevokedTokenGetsNoMoreOfTheTeamsNews(t *testing.T) {
	t.Parallel()
	withAndWithoutToken(t, func(t *testing.T, w team, join, poll func()) {
		join()
		issue := w.Mention("Slow start", "bob")
		poll()
		w.CloseBatches()
		mails := len(w.SMTP.To("bob@example.com"))

		w.Forge.Account("bob").Fail("", forgetest.Unauthorized) // His account on the forge is closed.
		w.Repo.Revoke("bob")
		w.Acme.Remove("bob")
		w.Sync().Want(http.StatusOK)
		w.AdvanceDays(7)
		issue.Comment("alice", "Now that @bob has left")
		w.CloseBatches()
		for _, mail := range w.SMTP.To("bob@example.com")[mails:] {
			if strings.Contains(mail.Text, "Slow start") {
				t.Errorf("a week after he left, bob is mailed %q", mail.Subject)
			}
		}
		w.WantInbox("bob")
	}, forgetest.Kinds...)
}

func TestStoryTokenFirstStillReadsWhatSomeoneElseHasAnswered(t *testing.T) {
	t.Parallel()
	withAndWithoutToken(t, func(t *testing.T, w team, join, poll func()) {
		join()
		w.HoldMail("carol")
		issue := w.Mention("Slow start", "bob", "carol")
		poll()
		pollFirst(w, poll, func() { issue.Comment("carol", "On it, @bob") })
		if line := w.Inbox("carol").Items[0]; line.Unread {
			t.Errorf("carol has answered, and her line is unread: %s", line.Message)
		}
		w.ReleaseMail("carol")
		w.WantMails("carol", 0)
	}, forgetest.Kinds...)
}

func TestStoryTokenFirstKeepsAMentionThatAnEditAdded(t *testing.T) {
	t.Parallel()
	for _, hasToken := range []bool{false, true} {
		t.Run(map[bool]string{false: "control", true: "token"}[hasToken], func(t *testing.T) {
			onForges(t, func(_ *testing.T, w world) {
				old := w.Repo.OpenIssue("alice", "From before Belfry", "")
				w.Advance(week)
				connectTeam(w)
				poll := func() {}
				if hasToken {
					poll = w.Join("bob").Poll
				}
				// The stand-in sends no webhook for an edit, so that of a label is made into one.
				old.Reword("This is for @carol")
				edit := w.Forge.Capture(func() { old.Label("alice", "bug") })[0]
				edit.Body = strings.Replace(edit.Body, `"action":"labeled"`, `"action":"edited","changes":{"body":{"from":"Nobody"}}`, 1)
				late := w.Forge.Capture(func() { old.Comment("alice", "And for @bob") })
				poll()
				send(append([]forgetest.Delivery{edit}, late...))
				w.Pass(aRound)
				if mails := w.SMTP.To("carol@example.com"); len(mails) == 0 || !strings.Contains(mails[0].Text, "mentioned") {
					w.T.Errorf("carol is not told of her mention: %+v", w.Inbox("carol").Items)
				}
			}, model.GitHub)
		})
	}
}

func TestStoryConnectingTheTeamTellsNothingOldThatATokenBrought(t *testing.T) {
	t.Parallel()
	onForges(t, func(_ *testing.T, w world) {
		w.Repo.Watch("bob")
		pull := w.Ask("Add rate limits", "bob").Ask("alice", "carol").RequestChanges("carol").Push("alice", "Fix")
		w.Join("bob")
		w.Advance(week)

		receiver := hooktest.New(w.T)
		apptest.Receivers(receiver)(w.App)
		w.Restart()
		w.Admin().Put(connectiontest.API+"/token", apptest.JSON{"token": forgetest.Token})
		w.Admin().Put(w.IdentityAPI("carol"), apptest.JSON{"login": "carol"})
		w.Admin().Post(connectiontest.API+"/organizations/acme/hook", nil)
		w.Advance(time.Minute)
		w.Admin().In("acme@corp/api").AddWebhook(receiver.URL)
		pull.Label("alice", "bug")
		pull.Comment("alice", "Bump")
		w.CloseBatches()
		w.WantWebhooks(receiver, model.PullUpdated, 0)
	}, forgetest.Kinds...)
}

func TestStoryImportLeavesUnreadWhatOnlyTheTeamsWebhookTold(t *testing.T) {
	t.Parallel()
	withAndWithoutToken(t, func(t *testing.T, w team, join, _ func()) {
		w.HoldMail("bob")
		pull := w.Repo.OpenPull("bob", "Add rate limits", "")
		pull.Head().Status("test", model.CheckFailure)
		w.Pass(5 * time.Minute)
		if lines := w.Inbox("bob").Items; len(lines) != 1 || !lines[0].Unread {
			t.Fatalf("no line to begin with: %+v", lines)
		}
		join()
		if line := w.Inbox("bob").Items[0]; !line.Unread {
			t.Errorf("bob has read it nowhere, and it is read: %s", line.Message)
		}
		w.ReleaseMail("bob")
		w.WantMails("bob", 1)
	}, model.GitHub, model.Gitea)
}

func TestStoryTokensOldDescriptionDoesNotMakeTheTeamsRepositoryPrivate(t *testing.T) {
	t.Parallel()
	onForges(t, func(t *testing.T, w world) {
		connectTeam(w)
		bob := w.Join("bob")
		pull := w.Ask("Add rate limits", "bob")
		bob.Poll()
		w.Repo.MakePublic()
		w.Sync().Want(http.StatusOK)
		const private = "repos WHERE connection_id IS NOT NULL AND is_private"
		w.WantRows(private, 0)
		pull.Withdraw("alice", "bob")
		for range 15 {
			w.Advance(time.Minute)
			w.WantRows(private, 0)
		}
	}, forgetest.Kinds...)
}

func TestStoryLeaverWithAWorkingTokenGetsNoMoreOfTheTeamsNews(t *testing.T) {
	t.Parallel()
	withAndWithoutToken(t, func(t *testing.T, w team, join, poll func()) {
		join()
		issue := w.Mention("Slow start", "bob")
		poll()
		w.CloseBatches()
		mails := len(w.SMTP.To("bob@example.com"))
		w.Repo.Revoke("bob")
		w.Sync().Want(http.StatusOK)
		issue.Comment("alice", "Now that @bob has left")
		w.CloseBatches()
		w.WantMails("bob", mails)
	}, forgetest.Kinds...)
}
