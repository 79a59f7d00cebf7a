package hub_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
)

// Every table is named here or in a story of bounds_stories_test.go, by what keeps it from growing for ever.
var (
	fixedSize = []string{"settings", "channel_faults", "goqite", "goose_db_version", "sqlite_sequence"}

	// A queue deletes the rows of these as soon as they are there, so no story can stop in between.
	emptiedAtOnce = []string{"token_leftovers", "bot_changes", "retimes"}

	// These have one row for each thing that someone has made, or that a forge has named.
	owners = []string{"connections", "users", "people", "orgs"}

	// The rows of these are deleted with their owner, by a foreign key.
	goWith = map[string][]string{
		"connections":      {"syncs", "sync_steps", "sync_gaps", "oauth_apps", "admitted_orgs", "bot_marks", "github_apps"},
		"users":            {"passwords", "api_tokens", "notification_settings", "preferences", "push_subscriptions", "forge_accounts", "forge_tokens", "mail_excerpt_readers", "rules", "views"},
		"people":           {"admissions"},
		"orgs":             {"org_admins", "org_members", "synced_orgs", "teams", "repos", "org_watches", "forge_hooks", "webhooks"},
		"webhooks":         {"webhook_waits"},
		"webhook_payloads": {"relayed_payloads"},
		"relayed_payloads": {"relayed_parts"},
		"teams":            {"team_members", "synced_teams", "team_doubts"},
		"repos":            {"grants", "member_grants", "team_grants", "access_doubts", "watches", "forge_watches", "forge_repos", "pruned_repos", "synced_repos", "gone_repos", "escalations", "webhooks", "badge_repo_versions"},
		"threads": {
			"descriptions", "comments", "reviews", "participants", "unsubscribes", "assignees", "review_requests",
			"announced_states", "announced_notes", "announced_mentions", "announced_checks", "forge_closings", "former_drafts", "former_heads",
			"forge_assignees", "forge_asks", "forge_reviews", "dismissals", "merge_queue_entries", "moved_issues", "builds", "red_branches", "token_marks",
			"changed_paths", "path_reads", "path_failures",
		},
	}
)

// A story makes rows through the front door, and returns what should make them go.
type story func(t *testing.T) (app *apptest.App, end func())

// A bound is shown by a story. A table may be followed by a WHERE clause, if some rows are meant to stay.
type bound struct {
	tables []string
	story  story
}

func TestEveryTableHasABound(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Empty())
	wantEveryTableListed(app)
	wantCascades(app)

	for _, group := range []struct {
		name   string
		bounds []bound
		check  func(*testing.T, bound)
	}{
		{"chore", prunedByAChore, wantEmptied},
		{"work done", goneWhenDone, wantEmptied},
		{"trimming", trimmedByNewRows, wantReplaced},
	} {
		for _, b := range group.bounds {
			t.Run(group.name+"/"+tableName(b.tables[0]), func(t *testing.T) {
				t.Parallel()
				group.check(t, b)
			})
		}
	}
}

func tableName(table string) string { return strings.Fields(table)[0] }

func wantEveryTableListed(app *apptest.App) {
	listed := slices.Concat(fixedSize, emptiedAtOnce, owners, slices.Concat(slices.Collect(maps.Values(goWith))...))
	for _, b := range slices.Concat(prunedByAChore, goneWhenDone, trimmedByNewRows) {
		for _, table := range b.tables {
			listed = append(listed, tableName(table))
		}
	}
	tables := apptest.Column[string](app, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_stat%'")
	for _, table := range tables {
		if !slices.Contains(listed, table) {
			app.T.Errorf("what keeps %s from growing for ever? List it in goWith, or prune it and give it a story", table)
		}
	}
	for _, table := range listed {
		if !slices.Contains(tables, table) {
			app.T.Errorf("%s is listed, but there is no such table", table)
		}
	}
}

func wantCascades(app *apptest.App) {
	for owner, tables := range goWith {
		for _, table := range tables {
			if app.Rows(fmt.Sprintf(`pragma_foreign_key_list('%s') WHERE "table" = '%s' AND on_delete = 'CASCADE'`, table, owner)) == 0 {
				app.T.Errorf("%s does not go with its row in %s", table, owner)
			}
		}
	}
}

// begin runs the first half of the story, which must leave rows in each table.
func (b bound) begin(t *testing.T) (app *apptest.App, end func()) {
	app, end = b.story(t)
	app.Settle()
	for _, table := range b.tables {
		if app.Rows(table) == 0 {
			t.Fatalf("the story makes no rows in %s", table)
		}
	}
	return app, end
}

func wantEmptied(t *testing.T, b bound) {
	app, end := b.begin(t)
	end()
	app.Settle()
	for _, table := range b.tables {
		if left := app.Rows(table); left != 0 {
			t.Errorf("%s is not emptied: %d rows are left", table, left)
		}
	}
}

// wantReplaced checks that new rows have pushed out all of the old ones, and that the table has not grown.
func wantReplaced(t *testing.T, b bound) {
	app, end := b.begin(t)
	old := map[string][]string{}
	for _, table := range b.tables {
		old[table] = contents(app, table)
	}
	end()
	app.Settle()
	for table, before := range old {
		after := contents(app, table)
		if len(after) > len(before) || slices.ContainsFunc(after, func(row string) bool { return slices.Contains(before, row) }) {
			t.Errorf("%s is not trimmed: old rows are left, and it went from %d rows to %d", table, len(before), len(after))
		}
	}
}

// contents is each row of a table, as text.
func contents(app *apptest.App, table string) []string {
	values := apptest.Column[string](app, fmt.Sprintf(`SELECT 'quote("' || name || '")' FROM pragma_table_info('%s')`, table))
	return apptest.Column[string](app, "SELECT "+strings.Join(values, " || ',' || ")+" FROM "+table)
}
