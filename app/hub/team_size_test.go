package hub_test

import (
	"fmt"
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

// These tests change many rows in one statement. The rows that they start from are
// written straight into the tables, because making them one by one would take minutes.

// fill runs statements that may select the numbers from 1 to count as i from n.
func fill(app *apptest.App, count int, statements string) {
	app.T.Helper()
	app.Settle()
	_, err := app.SQL().Exec(fmt.Sprintf(`BEGIN IMMEDIATE;
CREATE TEMP TABLE n AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) SELECT i FROM n;
%s;
DROP TABLE n; COMMIT`, count, statements))
	app.Must(err)
}

// fillInboxes gives the newest repository so many issues, and an unread line for each to the accounts whose login is like the pattern.
func fillInboxes(app *apptest.App, issues int, logins string) {
	app.T.Helper()
	fill(app, issues, `
INSERT INTO threads (id, repo_id, kind, number, ref, title, state, is_draft, is_confidential, head_sha, forge_url, created_at, updated_at)
SELECT 1000 + i, (SELECT max(id) FROM repos), 1, 1000 + i, '#' || (1000 + i), 'A sample issue', 'open', 0, 0, '', '', 1, 1 FROM n;
INSERT INTO events (id, thread_id, kind, details, is_echo, is_internal, happened_at, created_at)
SELECT 1000 + i, 1000 + i, 'issue:opened', '{}', 0, 0, 1, 1 FROM n;
INSERT INTO inbox_lines (thread_id, user_id, repo_id, kind, event_id, shown_event_id, position, total, reasons, is_unread, sole_actor_id, needs_row_check)
SELECT t.id, u.id, t.repo_id, 1, t.id, t.id, t.id << 20, 1, 64, 1, 0, 0 FROM threads t CROSS JOIN users u WHERE t.id > 1000 AND u.login LIKE '`+logins+`';
INSERT INTO notifications (thread_id, user_id, event_id, reason, is_addressed, team)
SELECT thread_id, user_id, event_id, 64, 0, '' FROM inbox_lines WHERE thread_id > 1000`)
}

func TestAThousandWatchersWithFullInboxesAllHear(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.GoPublicAndWatch("carol")
	fill(f.App, 1000, `
INSERT INTO users (id, login, email, timezone, is_admin, created_at) SELECT 1000 + i, 'watcher' || i, '', '', 0, 1 FROM n;
INSERT INTO people (id, connection_id, forge_id, login, is_bot, user_id) SELECT 1000 + i, 1, 1000 + i, 'watcher' || i, 0, 1000 + i FROM n;
INSERT INTO watches (repo_id, user_id, kinds) SELECT (SELECT max(id) FROM repos), 1000 + i, 7 FROM n`)
	fillInboxes(f.App, 200, "watcher%")

	const pulls = 10
	for number := 1; number <= pulls; number++ {
		f.Send(f.Pull("opened", "alice", apptest.JSON{"number": number}))
	}
	if badge := f.Inbox("watcher1000").Unread; badge != 200+pulls {
		t.Errorf("the last watcher's badge says %d", badge)
	}
	f.WantRows("inbox_lines WHERE kind = 2", pulls*1001)
}

func TestAHundredThousandLinesAreMarkedReadAtOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	fillInboxes(app, 100_000, "bob")
	app.As("bob").Post(apptest.Notifications+"/read", apptest.JSON{"all": true}).Want(http.StatusOK, `"changed":100000`, `"unread":0`)
}

func TestWhatHasManyRowsCanBeDeleted(t *testing.T) {
	t.Parallel()
	const rows = 20_000
	for _, c := range []struct {
		name, path string
		lines      int
	}{
		{"account", "/api/admin/users/bob", 3 * rows},
		{"repository", "/api/repos/acme/api", rows},
		{"connection", "/api/admin/connections/corp", rows},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := connectiontest.NewInbound(t, model.GitHub)
			if c.name == "connection" {
				f.GoPublicAndWatch("bob")
			}
			fillInboxes(f.App, c.lines, "bob")
			f.Admin().Delete(c.path)
			f.Settle()
			f.WantRows("inbox_lines", 0)
		})
	}
	t.Run("webhook", func(t *testing.T) {
		t.Parallel()
		receiver := hooktest.New(t)
		app := apptest.New(t, apptest.Receivers(receiver))
		hook := app.As("alice").AddWebhook(receiver.URL)
		app.Settle()
		fill(app, rows, fmt.Sprintf(`
INSERT INTO webhook_payloads (id, name, message, body) SELECT 1000 + i, 'evt_' || i, '', zeroblob(600) FROM n;
INSERT INTO webhook_deliveries (webhook_id, payload_id, event, status, is_redelivery, created_at, finished_at)
SELECT %d, 1000 + i, 'issue:opened', 'delivered', 0, %[2]d, %[2]d FROM n`, hook.ID, app.Now().UnixMilli()))
		app.As("alice").Delete(hook.API())
		app.Settle()
		if left := app.Rows("webhook_payloads"); left != 0 {
			t.Errorf("%d payloads are left", left)
		}
	})
}
