package personal_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

// team is a world whose forge is connected for everyone, and whose acme/api has a webhook of the team's.
type team struct {
	world
	receiver *hooktest.Receiver
}

// connectTeam restarts Belfry, so that it may send to the receiver.
func connectTeam(w world) team {
	w.T.Helper()
	receiver := hooktest.New(w.T)
	apptest.Receivers(receiver)(w.App)
	w.Restart()
	w.Connect("alice", "bob", "carol")
	w.Admin().In("acme@corp/api").AddWebhook(receiver.URL)
	return team{w, receiver}
}

func send(deliveries []forgetest.Delivery) {
	for _, delivery := range deliveries {
		delivery.Send()
	}
}

// inEachOrder runs a test whose function happen does something on the forge, and lets it reach Belfry by two ways, one after the other.
func inEachOrder(t *testing.T, test func(w team, bob *person, happen func(do func()))) {
	t.Parallel()
	for name, arrive := range map[string]func(team, *person, []forgetest.Delivery){
		"webhook first": func(_ team, bob *person, late []forgetest.Delivery) { send(late); bob.Poll() },
		"token first":   func(_ team, bob *person, late []forgetest.Delivery) { bob.Poll(); send(late) },
		"token and then the sync": func(w team, bob *person, _ []forgetest.Delivery) {
			bob.Poll()
			w.Sync().Want(http.StatusOK)
		},
	} {
		t.Run(name, func(t *testing.T) {
			personaltest.OnEachForge(t, func(_ *testing.T, w world) {
				team := connectTeam(w)
				bob := w.Join("bob")
				test(team, bob, func(do func()) {
					arrive(team, bob, w.Forge.Capture(do))
					w.Settle()
				})
			})
		})
	}
}

func TestStoryWebhookAndTokenTellEachThingOnce(t *testing.T) {
	inEachOrder(t, func(w team, bob *person, happen func(func())) {
		w.Repo.Watch("bob")
		w.Watch("bob")
		var pull *forgetest.Thread
		happen(func() { pull = w.Ask("Add rate limits", "bob") })
		w.WantPull("bob", "alice asked you to review #1: Add rate limits", "review_requested", 2)
		w.WantReviews("bob", "Add rate limits: asks you")
		w.WantMails("bob", 1)

		happen(func() { pull.Comment("alice", "What do you think, @bob and @carol?") })
		w.WantTold("bob", model.CommentCreated, 3, "alice mentioned you")
		w.WantPull("carol", "alice mentioned you in #1: Add rate limits", "mentioned", 1)

		happen(func() { pull.Merge("alice") })
		w.Pass(aRound)
		w.WantTold("bob", model.PullMerged, 4, "alice merged")
		w.WantTold("carol", model.PullMerged, 2, "alice merged")
		w.WantMails("bob", 3)
		w.WantMails("carol", 2)
		for _, event := range []model.EventKind{model.PullOpened, model.ReviewRequested, model.CommentCreated, model.PullMerged} {
			w.WantWebhooks(w.receiver, event, 1)
		}

		bob.Mark("read", "Add rate limits")
		bob.WantUnreadThere()
	})
}

func TestStoryLineThatAWebhookBroughtIsReadOnTheForgeToo(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		connectTeam(w)
		bob := w.Join("bob")
		bob.Poll()
		w.Mention("Read here", "bob")
		w.Mention("Read there", "bob")
		bob.Mark("read", "Read here")

		bob.Poll()
		bob.WantUnreadThere("Read there")
		bob.WantUnreadHere("Read there")
		bob.Account.Read("Read there")
		bob.Poll()
		bob.WantUnreadHere()
	})
}

func TestStoryImportRepeatsNothingThatTheWebhookHasTold(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		team := connectTeam(w)
		w.Mention("Slow start", "bob")
		w.WantMails("bob", 1)

		bob := w.Join("bob")
		w.WantLine("bob", "alice mentioned you in #1: Slow start", "mentioned", 1)

		bob.Delete(personaltest.TokenAPI)
		w.Settle()
		w.WantLine("bob", "alice mentioned you in #1: Slow start", "mentioned", 1)
		w.WantMails("bob", 1)
		w.WantWebhooks(team.receiver, model.CommentCreated, 1)
	})
}
