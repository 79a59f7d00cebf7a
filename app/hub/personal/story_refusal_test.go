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

// onForges runs a test in a new world for each of some kinds of forge.
func onForges(t *testing.T, test func(*testing.T, world), kinds ...model.ForgeKind) {
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) { test(t, personaltest.NewWorld(t, kind)) })
	}
}

func TestStoryPassingRefusalLosesNoNotification(t *testing.T) {
	t.Parallel()
	t.Run("new", func(t *testing.T) {
		onForges(t, func(_ *testing.T, w world) {
			bob := w.Join("bob")
			w.Mention("Slow start", "bob")
			bob.Account.Fail("/issues/1", forgetest.Forbidden)
			bob.Poll()
			w.Forge.Mend()
			w.Pass(2 * time.Hour)
			bob.WantUnreadThere("Slow start")
			bob.WantUnreadHere("Slow start")
		}, forgetest.Kinds...)
	})
	t.Run("known", func(t *testing.T) {
		onForges(t, func(_ *testing.T, w world) {
			bob := w.Join("bob")
			w.Ask("Add rate limits", "bob")
			bob.Poll()
			failThreads(w, bob, forgetest.Forbidden)
			w.Pass(6 * time.Minute)
			w.Forge.Mend()
			w.Pass(2 * time.Hour)
			bob.WantUnreadThere("Add rate limits")
			bob.WantUnreadHere("Add rate limits")
			w.WantReviews("bob", "Add rate limits: asks you")
		}, forgetest.Kinds...)
	})
}

func TestStoryGitHubTokenWithoutRepoThatReplacesAnotherKeepsTheLines(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.GitHub)
	bob, _ := mentionedIn(w, "Slow start")
	bob.Paste("notifications")
	w.Pass(aRound)
	bob.WantUnreadHere("Slow start")
}

func TestStoryRequestWhoseHistoryFailedForAWhileReachesReviews(t *testing.T) {
	t.Parallel()
	onForges(t, func(_ *testing.T, w world) {
		bob := w.Join("bob")
		bob.Account.Fail(map[bool]string{true: "/merge_requests/1", false: "/pulls/1"}[w.Forge.Kind == model.GitLab], forgetest.ServerError)
		w.Ask("Add rate limits", "bob")
		w.Pass(20 * time.Minute)
		w.Forge.Mend()
		w.Pass(time.Hour)
		w.WantReviews("bob", "Add rate limits: asks you")
	}, forgetest.Kinds...)
}

func TestStoryMentionWhoseHistoryFailedForAWhileIsMailedOnce(t *testing.T) {
	t.Parallel()
	onForges(t, func(t *testing.T, w world) {
		bob, issue := mentionedIn(w, "Slow start")
		w.CloseBatches()
		bob.Account.Fail("/issues/1", forgetest.ServerError)
		issue.Comment("carol", "And now, @bob?")
		w.Pass(20 * time.Minute)
		w.WantMail("bob", 2, "New activity")
		w.Forge.Mend()
		bob.Mark("read", "Slow start")
		w.Pass(aRound)

		issue.Comment("alice", "Thanks, @bob")
		bob.Poll()
		w.CloseBatches()
		for _, mail := range w.SMTP.To("bob@example.com")[2:] {
			if strings.Contains(mail.Text, "carol mentioned you") {
				t.Errorf("bob has read that, and is mailed it again under %q", mail.Subject)
			}
		}
	}, model.GitLab)
}

// A timeout, a dropped connection and a 301 in answer to a write are all rest.Unreachable.
func TestStoryMarkThatIsNeverAnsweredHoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	onForges(t, func(t *testing.T, w world) {
		w.Repo.Watch("bob")
		bob, _ := mentionedIn(w, "To leave", "To read")
		var drop func()
		drop = func() {
			bob.Account.Before("subscri", drop)
			panic(http.ErrAbortHandler)
		}
		bob.Account.Before("subscri", drop)
		bob.Delete(bob.SubscriptionAPI("To leave"))
		w.Advance(time.Second)
		bob.Mark("read", "To read")
		w.AdvanceDays(8)
		if polls := pollsIn(w, bob, 30); polls < 25 {
			t.Errorf("eight days later there are %d polls in 30 minutes: %+v, %q", polls, bob.State(), bob.Notices())
		}
		bob.WantUnreadThere("To leave")
	}, forgetest.Kinds...)
}

// failThreads refuses someone every request for a repository and its threads.
func failThreads(w world, p *person, fault forgetest.Fault) {
	if w.Forge.Kind == model.GitLab {
		p.Account.Fail("/projects/", fault)
	} else {
		p.Account.Fail("/repos", fault)
	}
}

func TestStoryNotFoundInOnePollDeletesNothing(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob, issue := mentionedIn(w, "Saved", "Slow start")
		bob.Mark("save", "Saved")
		issue.Comment("carol", "And now, @bob?")
		failThreads(w, bob, forgetest.NotFound)
		bob.Poll()
		w.Forge.Mend()
		w.Pass(aRound)
		bob.WantUnreadHere("Saved", "Slow start")
		w.WantRows("inbox_lines WHERE is_saved", 1)
		w.WantMail("bob", 3, "carol mentioned you")
	})
}

func TestStoryUnreadThreadsComeBackWhenTheForgeShowsThemAgain(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob, _ := mentionedIn(w, "Slow start")
		w.Ask("Add rate limits", "bob")
		bob.Poll()
		w.CloseBatches()
		mails := len(w.SMTP.To("bob@example.com"))
		failThreads(w, bob, forgetest.NotFound)
		w.Pass(2 * aRound)
		w.WantInbox("bob")

		w.Forge.Mend()
		w.Pass(2 * aRound)
		bob.WantUnreadHere("Slow start", "Add rate limits")
		w.WantReviews("bob", "Add rate limits: asks you")
		w.WantMails("bob", mails)
	})
}

func TestStoryImportEndsWithoutAThreadThatIsForbidden(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.Gitea)
	w.Mention("Forbidden", "bob")
	w.Mention("Slow start", "bob")
	bob := w.Person("bob")
	bob.Account.Fail("/issues/1", forgetest.Forbidden)
	bob.Paste()
	bob.AwaitImport()
	bob.WantUnreadHere("Slow start")
	w.Forge.Mend()
	w.Pass(aRound)
	bob.WantUnreadHere("Forbidden", "Slow start")
	w.WantMails("bob", 0)
}
