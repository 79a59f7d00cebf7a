package branch_test

import (
	"testing"

	"belfry/app/apptest"
)

const taker = repoAPI + "/builds/1/taker"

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
	bob.Try("PUT", taker, nil).Want(422, "this failure of main is over, so there is nothing to take")
	app.WantReviews("alice", "main: fails test")
	bob.Try("PUT", bob.TakerAPI(3), nil).Want(404)

	bob.Put(bob.TakerAPI(2), nil)
	bob.Delete(taker)
	app.WantReviews("alice", "main: fails test, bob is on it")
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
