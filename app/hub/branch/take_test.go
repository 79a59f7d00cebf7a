package branch_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/model"
)

const (
	taker     = repoAPI + "/builds/1/taker"
	escalated = "Nobody is on it, and " + failing
)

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

func TestTakingABranchShowsOthersWhoHasIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob, carol := app.As("bob"), app.As("carol")
	breakMain(app)
	carol.Put(taker, nil).Want(204)
	carol.Put(taker, nil).Want(204)
	for _, login := range []string{"bob", "carol"} {
		app.WantReviews(login, "main: fails test, carol is on it")
	}
	bob.Get("/api/user/reviews").Want(200, `"taken_at":"2026-03-03T10:00:00Z"`)

	bob.Delete(taker)
	app.As("alice").SetStatus(first, "lint", "failure")
	app.WantReviews("bob", "main: fails test lint, carol is on it")
	carol.Delete(taker)
	app.WantReviews("bob", "main: fails test lint")
}

func TestAStaleTakeIsRefused(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	breakMain(app)
	app.As("carol").Put(taker, nil)
	bob.Try("PUT", taker, nil).Want(422, "carol is on it already")
	bob.Try("PUT", taker, apptest.JSON{"from": "alice"}).Want(422, "carol is on it already")
	bob.Put(taker, apptest.JSON{"from": "Carol"})
	app.WantReviews("carol", "main: fails test, bob is on it")

	fixMain(app)
	app.As("alice").SetStatus(second, "test", "failure")
	bob.Try("PUT", taker, nil).Want(422, "main passes again, so there is nothing to take")
	app.WantReviews("alice", "main: fails test")
	bob.Try("PUT", bob.TakerAPI(3), nil).Want(404)

	bob.Put(bob.TakerAPI(2), nil)
	bob.Delete(taker)
	app.WantReviews("alice", "main: fails test, bob is on it")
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

func TestAReaderMayTakeABranchButOnlyAnAdministratorNamesTheTeam(t *testing.T) {
	t.Parallel()
	app := withOnCall(t)
	dave := app.As("dave")
	breakMain(app)
	dave.Try("PUT", taker, nil).Want(404).WantNot("main")
	app.As("alice").Put(repoAPI+"/collaborators/dave", apptest.JSON{"permission": "read"})
	dave.Put(taker, nil)
	app.WantReviews("bob", "main: fails test, dave is on it")
	dave.Try("PUT", repoAPI+"/branches/main", apptest.JSON{"sha": second}).Want(404, "write permission")
	app.As("bob").Try("PUT", repoAPI+"/escalation", apptest.JSON{"team": "on-call", "after": "30m"}).Want(404, "admin permission")
}
