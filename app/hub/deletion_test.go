package hub_test

import (
	"testing"

	"belfry/app/apptest"
)

func TestDeletingAnAccountOrARepositoryTakesItsInboxLines(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob", "carol").As("bob").Comment("Soon")

	app.Admin().Delete("/api/admin/users/bob")
	app.WantLine("alice", "bob commented on #1: Add rate limits", "author", 1)
	app.AddCollaborator("bob")
	app.WantInbox("bob")

	app.As("alice").Delete("/api/repos/acme/api")
	if unread, left := app.Inbox("carol").Unread, app.Rows("notifications"); unread != 0 || left != 0 {
		t.Errorf("badge %d, %d notifications left", unread, left)
	}
}
