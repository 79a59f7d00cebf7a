package inbox_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

// wantCounted also checks it against the list, which asks about access line by line.
func wantCounted(app *apptest.App, want int) {
	app.T.Helper()
	var inbox apptest.Inbox
	app.As("bob").Get(apptest.Notifications + "?unread=true&muted=false").Into(&inbox)
	if inbox.Unread != want || len(inbox.Items) != want {
		app.T.Fatalf("the badge is %d and the list has %d, want %d", inbox.Unread, len(inbox.Items), want)
	}
}

func execute(app *apptest.App, statements string) {
	app.T.Helper()
	conn := app.SQL()
	defer conn.Close()
	_, err := conn.Exec(statements)
	app.Must(err)
}

// The rows are written directly, since the badge must be right whoever writes them.
func TestTheNextBadgeIsRightAfterEachLossAndReturnOfAccess(t *testing.T) {
	t.Parallel()
	const (
		bob    = "(SELECT id FROM people WHERE login = 'bob')"
		member = "INSERT OR IGNORE INTO org_members VALUES (1, " + bob + ", 0); UPDATE org_members SET is_restricted = 0; INSERT OR IGNORE INTO member_grants (repo_id, org_id, permission, kinds, is_base) VALUES (1, 1, 1, 7, 1);"
		team   = "INSERT OR IGNORE INTO teams (id, org_id, forge_id, name) VALUES (9, 1, 0, 'core'); INSERT OR IGNORE INTO team_members VALUES (9, " + bob + ", 0);" +
			"INSERT INTO team_grants VALUES (1, 9, 1, 7) ON CONFLICT DO UPDATE SET kinds = 7;"
		direct = "INSERT INTO grants VALUES (1, " + bob + ", 1, 7, 0, 1) ON CONFLICT DO UPDATE SET kinds = 7;"
	)
	for _, way := range []struct{ give, take string }{
		{member, "DELETE FROM org_members"},
		{member, "UPDATE org_members SET is_restricted = 1"},
		{member, "DELETE FROM member_grants"},
		{team, "DELETE FROM team_members"},
		{team, "DELETE FROM teams"},
		{team, "UPDATE team_grants SET kinds = 2"},
		{direct, "DELETE FROM grants"},
		{direct, "UPDATE grants SET kinds = 2"},
		{"INSERT INTO org_admins VALUES (1, " + bob + ")", "DELETE FROM org_admins WHERE person_id = " + bob},
		{"UPDATE users SET is_admin = 1 WHERE login = 'bob'", "UPDATE users SET is_admin = 0 WHERE login = 'bob'"},
		{"UPDATE repos SET public_kinds = 7", "UPDATE repos SET public_kinds = 0 WHERE id = 1"},
		{direct + "UPDATE threads SET is_confidential = 0", "UPDATE threads SET is_confidential = 1 WHERE repo_id = 1"},
	} {
		t.Run(way.take, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			alice := app.As("alice")
			alice.Post("/api/orgs", apptest.JSON{"login": "open"})
			alice.Post("/api/orgs/open/repos", apptest.JSON{"name": "docs"})
			alice.In("open/docs").OpenIssue("Stays").Comment("@bob")
			alice.Delete("/api/repos/acme/api/collaborators/bob")
			execute(app, way.give)
			wantCounted(app, 1)
			alice.OpenIssue("Goes").Comment("@bob")
			wantCounted(app, 2)
			execute(app, way.take)
			wantCounted(app, 1)
			execute(app, way.give)
			wantCounted(app, 2)
		})
	}
}

func TestALineThatCannotBeReadStaysOutOfTheBadgeWhenItsSnoozeEnds(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Slow start").Assign("bob")
	app.As("bob").Triage("snooze", apptest.JSON{"thread_ids": []int64{issue.ID}, "until": "1h"})
	app.As("alice").Delete("/api/repos/acme/api/collaborators/bob")
	wantCounted(app, 0)
	app.Advance(time.Hour)
	wantCounted(app, 0)
	app.As("alice").Put("/api/repos/acme/api/collaborators/bob", apptest.JSON{"permission": "read"})
	wantCounted(app, 1)
}

func TestTheBadgeFollowsMutesAsTheyBeginAndEnd(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob, issue := app.As("bob"), app.As("alice").OpenIssue("One").Assign("bob")
	app.As("carol").OpenIssue("Two").Assign("bob")
	wantCounted(app, 2)
	bob.Mute("thread", issue.ID, "4h")
	wantCounted(app, 1)
	bob.Post(apptest.Notifications+"/mutes", apptest.JSON{"subject_type": "actor", "login": "carol", "until": "3h"})
	wantCounted(app, 0)
	app.Advance(3 * time.Hour)
	wantCounted(app, 1)
	for _, subject := range []string{"repository", "organization"} {
		bob.Mute(subject, 1, "10m")
		wantCounted(app, 0)
		app.Advance(10 * time.Minute)
		wantCounted(app, 1)
	}
	app.Advance(time.Hour)
	wantCounted(app, 2)
}

func TestWithoutATokenTheBadgeGoesByEachThread(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Send(f.Ask("bob"))
	f.Thread["number"] = 13
	f.Send(f.Ask("bob"))
	wantCounted(f.App, 2)
	execute(f.App, "UPDATE participants SET reasons = 0 WHERE thread_id = 1")
	wantCounted(f.App, 1)
	f.As("bob").Mute("thread", 2, "1h")
	wantCounted(f.App, 0)
	f.Advance(time.Hour)
	execute(f.App, "UPDATE participants SET reasons = 1 WHERE thread_id = 1")
	wantCounted(f.App, 2)
	f.Admin().Delete("/api/admin/connections/corp/identities/3")
	wantCounted(f.App, 0)
}
