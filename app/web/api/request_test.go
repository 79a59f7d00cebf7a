package api_test

import (
	"testing"

	"belfry/app/apptest"
)

func TestAByteOrderMarkOrATrailingSlashChangesNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Post("/api/repos/acme/api/issues/", "\uFEFF"+`{"title": "Crash", "assignees": ["bob"]}`)
	app.SignIn("bob").Get("/notifications/?reason=assigned").Want(200, "Crash")
}
