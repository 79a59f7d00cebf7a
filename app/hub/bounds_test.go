package hub_test

import (
	"fmt"
	"slices"
	"testing"

	"belfry/app/apptest"
)

// What keeps each table from growing for ever.
var retentionBounds = map[string][]string{
	"a fixed number of rows": {"settings", "goqite", "goose_db_version", "sqlite_sequence"},
	"rows only for the accounts, organizations, repositories and webhooks that exist": {
		"connections", "users", "people", "passwords", "api_tokens", "orgs", "org_admins", "teams", "team_members", "repos", "grants",
		"watches", "org_watches", "forge_watches", "forge_repos", "pruned_repos", "notification_settings", "preferences",
		"push_subscriptions", "webhooks", "inbox_piles", "triages", "triaged_lines",
		"syncs", "synced_repos", "forge_hooks", "oauth_apps", "admitted_orgs", "admissions", "forge_accounts",
	},
	"a chore": {
		"sessions", "links", "idempotency_keys", "notices", "threads", "checks", "events", "inbox_lines", "notifications",
		"mutes", "deliveries", "webhook_deliveries", "webhook_payloads", "webhook_attempts", "webhook_tallies", "push_receipts",
	},
	"going with their thread": {
		"descriptions", "comments", "reviews", "participants", "unsubscribes", "assignees", "review_requests", "announcements",
		"forge_assignees", "forge_asks", "forge_reviews",
	},
	"being trimmed as new rows come": {"inbound_log", "forge_deletions", "future_dates", "link_requests"},
	"going when their work is done":  {"letters", "deferred_changes"},
}

func TestEveryTableHasABound(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Empty())
	var bounded []string
	for _, tables := range retentionBounds {
		bounded = append(bounded, tables...)
	}
	rows, err := app.SQL().Query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_stat%'")
	app.Must(err)
	defer rows.Close()
	for rows.Next() {
		var table string
		if app.Must(rows.Scan(&table)); !slices.Contains(bounded, table) {
			t.Errorf("what keeps %s from growing for ever? Prune it if need be, and list it in retentionBounds", table)
		}
	}
	app.Must(rows.Err())
	for _, table := range retentionBounds["going with their thread"] {
		if app.Rows(fmt.Sprintf(`pragma_foreign_key_list('%s') WHERE "table" = 'threads' AND on_delete = 'CASCADE'`, table)) == 0 {
			t.Errorf("%s does not go with its thread", table)
		}
	}
}
