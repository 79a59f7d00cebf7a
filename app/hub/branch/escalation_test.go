package branch_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/model"
)

const escalated = "Nobody is on it, and " + failing

// withOnCall is a Belfry with the team on-call, of carol and of dave, who cannot read acme/api.
func withOnCall(t *testing.T) *apptest.App {
	app := apptest.New(t)
	app.AddUser("dave")
	for _, login := range []string{"carol", "dave"} {
		app.As("alice").Put("/api/orgs/acme/teams/on-call/members/"+login, nil)
	}
	return app
}

func escalateAfter30m(app *apptest.App) {
	app.As("alice").Put(repoAPI+"/escalation", apptest.JSON{"team": "on-call", "after": "30m"}).Want(200, `{"team":"on-call","after":"30m0s"}`)
}

func TestTheTeamIsToldOnceIfNobodyTakesTheBranch(t *testing.T) {
	t.Parallel()
	app := withOnCall(t)
	escalateAfter30m(app)
	breakMain(app)
	app.Advance(29 * time.Minute)
	app.WantInbox("carol")
	app.Advance(time.Minute)
	app.WantMail("carol", 1, "Nobody is on it, and main has been failing", "your team is told when nobody takes a failing branch")
	app.WantReviews("carol", "main: fails test")

	app.As("alice").SetStatus(first, "test", "error")
	app.Advance(24 * time.Hour)
	app.WantLine("carol", escalated, "assigned", 1)
	app.WantLine("bob", failing, "author", 1)
	fixMain(app)
	app.WantMail("carol", 2, "main passes again")
	app.WantInbox("dave")
	app.WantMails("dave", 0)
}

func TestTakingStopsTheClockAndGivingUpStartsItAgain(t *testing.T) {
	t.Parallel()
	app := withOnCall(t)
	escalateAfter30m(app)
	breakMain(app)
	app.Advance(20 * time.Minute)
	app.As("bob").Put(taker, nil)
	app.Advance(time.Hour)
	app.As("bob").Delete(taker)
	app.Advance(29 * time.Minute)
	app.WantInbox("carol")
	app.Advance(time.Minute)
	app.WantInbox("carol", escalated)
}

func TestTheTeamIsToldAcrossARestart(t *testing.T) {
	t.Parallel()
	app := withOnCall(t)
	escalateAfter30m(app)
	breakMain(app)
	app.Settle()
	app.Stop()
	app.Jump(time.Hour)
	app.Start()
	app.WantMail("carol", 1, "Nobody is on it")
	app.Restart()
	app.Advance(time.Hour)
	app.WantLine("carol", escalated, "assigned", 1)
}

func TestATeamThatIsNamedLaterIsToldOfABranchThatFailsAlready(t *testing.T) {
	t.Parallel()
	app := withOnCall(t)
	breakMain(app)
	app.Advance(time.Hour)
	app.WantInbox("carol")
	escalateAfter30m(app)
	app.WantMail("carol", 1, "Nobody is on it")
}

func TestNoTeamIsToldAfterAFixOrOnceTheChoiceIsRemoved(t *testing.T) {
	t.Parallel()
	app := withOnCall(t)
	alice := app.As("alice")
	escalateAfter30m(app)
	breakMain(app)
	fixMain(app)
	app.Advance(time.Hour)

	alice.SetStatus(second, "test", "failure")
	alice.Get(repoAPI+"/escalation").Want(200, `"team":"on-call"`)
	alice.Delete(repoAPI + "/escalation")
	alice.Get(repoAPI+"/escalation").Want(200, `{"team":null,"after":null}`)
	app.Advance(time.Hour)
	app.WantInbox("carol")
}

func TestTheTeamIsToldIfTheAccountThatHadTheBranchIsDeleted(t *testing.T) {
	t.Parallel()
	app := withOnCall(t)
	escalateAfter30m(app)
	breakMain(app)
	app.As("bob").Put(taker, nil)
	app.Advance(time.Hour)
	app.Admin().Delete("/api/admin/users/bob")
	app.Advance(30 * time.Minute)
	app.WantInbox("carol", escalated)
	app.WantReviews("carol", "main: fails test")
}

func TestADeletedRepositoryLeavesReviewsAndTellsNoTeam(t *testing.T) {
	t.Parallel()
	app := withOnCall(t)
	escalateAfter30m(app)
	breakMain(app)
	app.As("alice").OpenPull("Limits").RequestReview("bob")
	app.WantReviews("bob", "main: fails test", "Limits: asks you")
	app.As("alice").Delete(repoAPI)
	app.Advance(time.Hour)
	app.WantReviews("bob")
	app.WantMails("carol", 0)
}

func TestAHeldEscalationIsNotSentOnceSomeoneIsOnIt(t *testing.T) {
	t.Parallel()
	app := withOnCall(t)
	escalateAfter30m(app)
	for _, login := range []string{"bob", "carol"} {
		app.As(login).SetSchedule(afternoons)
	}
	breakMain(app)
	app.Advance(time.Hour)
	app.WantDelivery("carol", "email", "held", "when your hours begin")
	app.As("alice").Put(taker, nil)
	app.AdvanceTo("12:00")
	app.WantMails("carol", 0)
	app.WantSkipped("carol", model.BranchFailed, "Someone has taken the branch in the meantime")
	app.WantMail("bob", 1, "main has been failing")
}
