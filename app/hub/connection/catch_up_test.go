package connection_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestWhatHappenedWhileBelfryWasDownArrivesOnce(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob", "carol")
		w.Connect("alice", "bob", "carol")
		pull, done := w.Repo.OpenPull("alice", "Add rate limits", ""), w.Repo.OpenPull("alice", "Fix a typo", "")
		w.WhileStopped(func() {
			pull.Ask("alice", "bob").Ask("alice", "carol").Withdraw("alice", "carol")
			w.Repo.OpenIssue("alice", "Slow", "").Comment("alice", "@carol?")
			w.Repo.OpenIssue("alice", "Broken", "").Assign("alice", "carol")
			done.Approve("bob").Merge("bob")
		})
		for range 2 {
			w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
			w.WantPull("alice", "bob merged #2: Fix a typo", "author", 2)
			for _, line := range w.WantInbox("carol", "alice assigned you #4: Broken", "alice mentioned you in #3: Slow") {
				if line.Count != 1 {
					t.Errorf("told more than once: %+v", line)
				}
			}
			w.WantMails("bob", 1)
			w.Restart()
			w.Sync().Want(http.StatusOK)
		}
	})
}

func TestACatchUpRepeatsNothingThatAWebhookBrought(t *testing.T) {
	for name, pause := range map[string]time.Duration{"within one second": 0, "spread out": 10 * time.Second} {
		t.Run(name, func(t *testing.T) {
			connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
				w.Acme.Team("api", "bob", "carol")
				w.Connect("alice", "bob", "carol")
				pull := w.Repo.OpenPull("alice", "Add rate limits", "@carol")
				for _, step := range []func(){
					func() { pull.Ask("alice", "bob") },
					func() { pull.Withdraw("alice", "bob") },
					func() { pull.Ask("alice", "bob") },
					func() { pull.Assign("alice", "carol") },
					func() { pull.Comment("alice", "@bob") },
					func() {
						if w.Forge.Kind != model.GitLab {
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
				w.Sync().Want(http.StatusOK)
				if after := counts(); after != before {
					t.Errorf("alice, bob and carol had %d notifications, and after a catch-up %d", before, after)
				}
			})
		})
	}
}

func TestTheFirstCatchUpFillsTheReviewQueueAndSendsNothing(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob", "carol")
		w.Repo.OpenPull("alice", "Add rate limits", "@carol").Ask("alice", "bob")
		w.Repo.OpenPull("alice", "Answered", "").Ask("alice", "bob").Approve("bob")
		w.Repo.OpenPull("alice", "Closed", "").Ask("alice", "bob").Close("alice")
		w.Jump(24 * time.Hour)
		w.Repo.OpenIssue("alice", "Just now", "@carol")
		w.Connect("carol")
		w.Sync().Want(http.StatusOK)

		w.Admin().Put(connectiontest.API+"/identities/"+model.PersonID(w.Forge.ID("bob")).String(), apptest.JSON{"login": "bob"})
		w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
		w.Advance(time.Hour)
		w.WantInbox("carol")
		w.WantMails("bob", 0)
		w.WantMails("carol", 0)
	})
}

func TestARepositoryMadeWhileBelfryWasDownIsCaughtUpOn(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Acme.Team("api", "bob")
		w.Connect("bob")
		w.WhileStopped(func() { w.Acme.Repo("fresh", true).OpenPull("alice", "Add rate limits", "").Ask("alice", "bob") })
		w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
		w.WantMails("bob", 1)
	})
}

func TestACatchUpThatFailsLosesNothing(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob")
		w.Forge.Fail("/1/", forgetest.ServerError)
		w.WhileStopped(func() { w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob") })
		w.Advance(time.Hour)
		w.WantInbox("bob")
		w.Forge.Mend()
		w.Advance(15 * time.Minute)
		w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
	})
}

func TestAMentionInALineCommentArrivesOnce(t *testing.T) {
	t.Parallel()
	for _, kind := range []model.ForgeKind{model.GitHub, model.Gitea} {
		w := connectiontest.NewWorld(t, kind)
		w.Repo.Grant(forgetest.Member, "bob", "carol")
		w.Connect("alice", "bob", "carol")
		w.Repo.OpenPull("alice", "Add rate limits", "").ReviewLine("bob", "Is this right, @carol?")
		for range 2 {
			w.WantPull("carol", "bob mentioned you in #1: Add rate limits", "mentioned", 1)
			w.WantPull("alice", "bob left review comments on #1: Add rate limits", "author", 1)
			w.Sync().Want(http.StatusOK)
		}
	}
}

func TestAMentionAddedByAnEditWhileBelfryWasDownArrivesOnce(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob", "carol")
		old := w.Repo.OpenIssue("alice", "From before", "@carol").Comment("alice", "@carol")
		w.Jump(time.Hour)
		w.Connect("bob", "carol")
		issue := w.Repo.OpenIssue("alice", "Slow", "").Comment("alice", "Anyone?")
		w.Advance(time.Hour)
		w.WhileStopped(func() {
			issue.Reword("@bob?")
			old.Reword("@carol, please")
		})
		for range 2 {
			w.WantLine("bob", "alice mentioned you in #2: Slow", "mentioned", 2) // in the description, and in the comment
			w.WantInbox("carol")
			old.Reword("@carol, please!")
			issue.Reword("@bob!")
			w.Sync().Want(http.StatusOK)
		}
	})
}

func TestAMentionOfSomeonesNewLoginArrivesWithTheNextSync(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob")
		w.Sync().Want(http.StatusOK)
		w.Forge.RenameAccount("bob", "robert")
		w.Forge.Unheard(func() {
			w.Repo.Revoke("bob")
			w.Repo.Grant(forgetest.Member, "robert")
		})
		w.Repo.OpenIssue("alice", "Slow", "").Comment("alice", "@robert?")
		w.Advance(15 * time.Minute)
		w.WantLine("bob", "alice mentioned you in #1: Slow", "mentioned", 1)
	})
}

func TestARepositoryThatARateLimitLeftOutGoesFirstNextTime(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	last := w.Acme.Repo("web", true)
	last.Grant(forgetest.Member, "bob")
	w.Connect("alice", "bob")
	w.Forge.Unheard(func() { last.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob") })

	w.Forge.Fail("/acme/web/issues", forgetest.RateLimit)
	w.Sync()
	w.WantInbox("bob")
	w.Forge.Mend()
	w.Forge.Fail("/acme/api/issues", forgetest.RateLimit)
	w.Advance(forgetest.RateLimitLasts + time.Minute)
	w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
}
