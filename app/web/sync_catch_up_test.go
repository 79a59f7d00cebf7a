package web_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// whileStopped does something on the forge during an hour in which Belfry is down.
func (w syncWorld) whileStopped(do func()) {
	w.T.Helper()
	w.Settle()
	w.Stop()
	w.Jump(30 * time.Minute)
	w.forge.Unheard(do)
	w.Jump(30 * time.Minute)
	w.Start()
	w.Settle()
}

func TestWhatHappenedWhileBelfryWasDownArrivesOnce(t *testing.T) {
	onEachForge(t, func(t *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob", "carol")
		w.connect("alice", "bob", "carol")
		pull, done := w.repo.OpenPull("alice", "Add rate limits", ""), w.repo.OpenPull("alice", "Fix a typo", "")
		w.whileStopped(func() {
			pull.Ask("alice", "bob").Ask("alice", "carol").Withdraw("alice", "carol")
			w.repo.OpenIssue("alice", "Slow", "").Comment("alice", "@carol?")
			w.repo.OpenIssue("alice", "Broken", "").Assign("alice", "carol")
			done.Approve("bob").Merge("bob")
		})
		for range 2 {
			w.wantPull("bob", askedForLimits, "review_requested", 1)
			w.wantPull("alice", "bob merged #2: Fix a typo", "author", 2)
			for _, line := range w.WantInbox("carol", "alice assigned you #4: Broken", "alice mentioned you in #3: Slow") {
				if line.Count != 1 {
					t.Errorf("told more than once: %+v", line)
				}
			}
			w.WantMails("bob", 1)
			w.Restart()
			w.sync().Want(http.StatusOK)
		}
	})
}

func TestACatchUpRepeatsNothingThatAWebhookBrought(t *testing.T) {
	for name, pause := range map[string]time.Duration{"within one second": 0, "spread out": 10 * time.Second} {
		t.Run(name, func(t *testing.T) {
			onEachForge(t, func(t *testing.T, w syncWorld) {
				w.acme.Team("api", "bob", "carol")
				w.connect("alice", "bob", "carol")
				pull := w.repo.OpenPull("alice", "Add rate limits", "@carol")
				for _, step := range []func(){
					func() { pull.Ask("alice", "bob") },
					func() { pull.Withdraw("alice", "bob") },
					func() { pull.Ask("alice", "bob") },
					func() { pull.Assign("alice", "carol") },
					func() { pull.Comment("alice", "@bob") },
					func() {
						if w.forge.Kind != model.GitLab {
							pull.AskTeam("alice", "api")
						}
					},
					func() { pull.Approve("bob") },
					func() { pull.Close("alice") },
				} {
					w.Advance(pause)
					step()
				}
				counts := func() (counts [3]int) {
					w.Settle()
					for i, login := range []string{"alice", "bob", "carol"} {
						counts[i] = w.Inbox(login).Items[0].Count
					}
					return counts
				}
				before := counts()
				w.sync().Want(http.StatusOK)
				if after := counts(); after != before {
					t.Errorf("alice, bob and carol had %d notifications, and after a catch-up %d", before, after)
				}
			})
		})
	}
}

func TestTheFirstCatchUpFillsTheReviewQueueAndSendsNothing(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob", "carol")
		w.repo.OpenPull("alice", "Add rate limits", "@carol").Ask("alice", "bob")
		w.repo.OpenPull("alice", "Answered", "").Ask("alice", "bob").Approve("bob")
		w.repo.OpenPull("alice", "Closed", "").Ask("alice", "bob").Close("alice")
		w.Jump(24 * time.Hour)
		w.repo.OpenIssue("alice", "Just now", "@carol")
		w.connect("carol")
		w.sync().Want(http.StatusOK)

		w.Admin().Put(syncAPI+"/identities/"+model.PersonID(w.forge.ID("bob")).String(), JSON{"login": "bob"})
		w.wantPull("bob", askedForLimits, "review_requested", 1)
		w.Advance(time.Hour)
		w.WantInbox("carol")
		w.WantMails("bob", 0)
		w.WantMails("carol", 0)
	})
}

func TestARepositoryMadeWhileBelfryWasDownIsCaughtUpOn(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.acme.Team("api", "bob")
		w.connect("bob")
		w.whileStopped(func() { w.acme.Repo("fresh", true).OpenPull("alice", "Add rate limits", "").Ask("alice", "bob") })
		w.wantPull("bob", askedForLimits, "review_requested", 1)
		w.WantMails("bob", 1)
	})
}

func TestACatchUpThatFailsLosesNothing(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob")
		w.connect("bob")
		w.forge.Fail("/1/", forgetest.ServerError)
		w.whileStopped(func() { w.repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob") })
		w.Advance(time.Hour)
		w.WantInbox("bob")
		w.forge.Mend()
		w.Advance(15 * time.Minute)
		w.wantPull("bob", askedForLimits, "review_requested", 1)
	})
}

func TestAMentionInALineCommentArrivesOnce(t *testing.T) {
	t.Parallel()
	for _, kind := range []model.ForgeKind{model.GitHub, model.Gitea} {
		w := newSyncWorld(t, kind)
		w.repo.Grant(forgetest.Member, "bob", "carol")
		w.connect("alice", "bob", "carol")
		w.repo.OpenPull("alice", "Add rate limits", "").ReviewLine("bob", "Is this right, @carol?")
		for range 2 {
			w.wantPull("carol", "bob mentioned you in #1: Add rate limits", "mentioned", 1)
			w.wantPull("alice", "bob left review comments on #1: Add rate limits", "author", 1)
			w.sync().Want(http.StatusOK)
		}
	}
}

func TestAMentionAddedByAnEditWhileBelfryWasDownArrivesOnce(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob", "carol")
		old := w.repo.OpenIssue("alice", "From before", "@carol").Comment("alice", "@carol")
		w.Jump(time.Hour)
		w.connect("bob", "carol")
		issue := w.repo.OpenIssue("alice", "Slow", "").Comment("alice", "Anyone?")
		w.Advance(time.Hour)
		w.whileStopped(func() {
			issue.Reword("@bob?")
			old.Reword("@carol, please")
		})
		for range 2 {
			w.WantLine("bob", "alice mentioned you in #2: Slow", "mentioned", 2) // in the description, and in the comment
			w.WantInbox("carol")
			old.Reword("@carol, please!")
			issue.Reword("@bob!")
			w.sync().Want(http.StatusOK)
		}
	})
}

func TestAMentionOfSomeonesNewLoginArrivesWithTheNextSync(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.repo.Grant(forgetest.Member, "bob")
		w.connect("bob")
		w.sync().Want(http.StatusOK)
		w.forge.RenameAccount("bob", "robert")
		w.forge.Unheard(func() {
			w.repo.Revoke("bob")
			w.repo.Grant(forgetest.Member, "robert")
		})
		w.repo.OpenIssue("alice", "Slow", "").Comment("alice", "@robert?")
		w.Advance(15 * time.Minute)
		w.WantLine("bob", "alice mentioned you in #1: Slow", "mentioned", 1)
	})
}
