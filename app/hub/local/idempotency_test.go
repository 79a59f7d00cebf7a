package local_test

import (
	"testing"

	"belfry/app/apptest"
)

func TestARepeatUnderAnIdempotencyKeyAnswersAsBeforeAndEmitsNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("carol").Watch()
	const issues = "/api/repos/acme/api/issues"
	alice := app.As("alice").With("Idempotency-Key", "run-17")

	alice.Try("POST", issues, apptest.JSON{}).Want(422)
	first := alice.Post(issues, apptest.JSON{"title": "Nightly failed"})
	app.Restart()
	alice.Post(issues, apptest.JSON{"title": "Nightly failed"}).Want(201, first.Body)
	alice.Try("POST", issues, apptest.JSON{"title": "Something else"}).Want(422, "Idempotency-Key")
	app.WantLine("carol", "alice opened issue #1: Nightly failed", "watching", 1)

	app.As("bob").With("Idempotency-Key", "run-17").Post(issues, apptest.JSON{"title": "Nightly failed"}).Want(201, `"number":2`)
}
