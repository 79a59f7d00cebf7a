package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestOldLinesGoUnlessUnreadSavedOrSnoozed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	line := func(title string, actions ...string) apptest.Thread {
		issue := app.As("alice").OpenIssue(title).Assign("bob")
		for _, action := range actions {
			app.As("bob").Triage(action, apptest.JSON{"thread_ids": []int64{issue.ID}, "until": "200d"})
		}
		return issue
	}
	read := line("Read", "read").Comment("This text is local")
	app.As("bob").Triage("read", apptest.JSON{"all": true})
	line("Done", "done")
	line("Snoozed", "read", "snooze")
	line("Saved", "read", "save")
	line("Unread")

	app.AdvanceDays(89)
	app.WantRows("inbox_lines", 5)
	app.AdvanceDays(2)
	app.WantInbox("bob", "alice assigned you #5: Unread", "alice assigned you #4: Saved")
	app.WantRows("inbox_lines", 3)
	app.WantRows("notifications", 3)
	if badge := app.Inbox("bob").Unread; badge != 1 {
		t.Errorf("the badge says %d", badge)
	}

	read.Close()
	app.AdvanceDays(400)
	app.SignIn("bob").Get(read.URL).Want(http.StatusOK, "This text is local")
	app.As("bob").Get("/api/user/notifications").Want(http.StatusOK, "#3: Snoozed", "alice closed issue #1: Read")
}

func TestALongThreadIsThinnedAndKeepsItsLine(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("Dependency dashboard").Assign("bob")
	for range 600 { // more than one slice
		issue.Comment("again")
	}
	app.As("bob").Triage("read", apptest.JSON{"all": true})
	app.AdvanceDays(80)
	issue.Comment("once more")
	app.AdvanceDays(20)
	app.WantLine("bob", "alice commented on #1: Dependency dashboard", "assigned", 602)
	app.WantRows("notifications", 1)
}

func TestPruningWalksThroughMoreThreadsThanOneSlice(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for i := range 130 {
		app.As("alice").Open("issues", apptest.JSON{"title": fmt.Sprint("Issue ", i), "assignees": []string{"bob", "carol"}[:1+i%2]})
	}
	app.As("bob").Triage("read", apptest.JSON{"all": true})
	app.AdvanceDays(91)
	app.WantInbox("bob")
	app.WantRows("inbox_lines", 65)
	app.WantRows("notifications", 65)
}

func TestWhatWaitsToBeSentOutlastsTheRetention(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Env("BELFRY_HISTORY_RETENTION", "1h"), apptest.Env("BELFRY_LOG_RETENTION", "1h"))
	app.As("bob").Put("/api/user/notifications/dnd", apptest.JSON{"until": "10d"})
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	app.AdvanceDays(9)
	app.WantMails("bob", 0)
	app.AdvanceDays(2)
	app.WantMail("bob", 1, "alice asked you to review #1")
}

func TestOldChecksGoUnlessAPullRequestShowsThem(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("Add rate limits")
	app.As("bob").SetStatus("0123456789abcdef0123456789abcdef01234567", "ci/test", "success")
	app.As("bob").SetStatus(apptest.HeadSHA, "ci/test", "failure")
	app.As("alice").Triage("read", apptest.JSON{"all": true})
	app.AdvanceDays(91)
	app.WantRows("checks", 1)
	app.WantRows("checks WHERE state = 'failure'", 1)

	app.As("bob").SetStatus(apptest.HeadSHA, "ci/test", "failure")
	pull.Edit(apptest.JSON{"title": "Limit rates"})
	app.WantInbox("alice")
}

func TestOnlyDismissedNoticesArePruned(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	receiver.Answer(hooktest.Status(http.StatusGone))
	app := apptest.New(t, apptest.Receivers(receiver))
	app.As("alice").AddWebhook(receiver.URL + "/one")
	app.As("alice").AddWebhook(receiver.URL + "/two")
	app.Settle()
	app.As("alice").Delete("/api/user/notifications/notices/1")
	app.AdvanceDays(91)
	app.WantRows("notices", 1)
	app.WantRows("notices WHERE dismissed_at IS NULL", 1)
}

// retentionStory is a forge's pull request from its opening to its merge, sent and read.
func retentionStory(f *connectiontest.Inbound) (story []forgetest.Request) {
	story = append(story, f.Pull("opened", "alice"), f.Ask("bob"), f.Comment("carol", "Look, @bob"), f.Approve("bob"),
		f.Pull("closed", "bob", apptest.JSON{"state": "closed", "merged": true}))
	f.Send(story...)
	for _, login := range []string{"alice", "bob", "carol"} {
		f.As(login).Triage("read", apptest.JSON{"all": true})
	}
	return story
}

func TestAPrunedFactIsNotNewsAgain(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(t *testing.T, f *connectiontest.Inbound) {
		story := retentionStory(f)
		for _, step := range []struct{ days, threads int }{{91, 1}, {91, 0}} {
			f.AdvanceDays(step.days)
			f.WantRows("threads", step.threads)
			f.WantRows("comments", step.threads)
			f.WantRows("events", 0)
			f.WantRows("inbox_lines", 0)
			_, err := f.SQL().Exec("DELETE FROM inbound_log") // as if enough else had come since to push the story out
			f.Must(err)
			f.Send(story...)
			f.WantRows("events", 0)
		}
		f.ForgeTime = f.Now()
		f.Send(f.Comment("carol", "This broke again"))
		f.WantInbox("alice", "carol commented on #12: Add rate limits")
	})
}

func TestAnUnreadLineKeepsItsForgeThread(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	retentionStory(f)
	f.ForgeTime = f.Now()
	f.Send(f.Comment("alice", "Thanks"))
	f.As("bob").Triage("read", apptest.JSON{"all": true})
	f.AdvanceDays(800)
	f.WantLine("carol", "alice commented on #12: Add rate limits", "participating", 3)
	f.WantRows("inbox_lines", 1)
	f.WantRows("events", 1)
}

func TestAThreadOutlivesItsHistorySoThatItsPeopleStillHear(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	retentionStory(f)
	f.AdvanceDays(170)
	f.ForgeTime = f.Now()
	f.Send(f.Comment("alice", "This broke again"))
	f.WantLine("carol", "alice commented on #12: Add rate limits", "participating", 1)
}

func TestOpenAndMutedForgeThreadsAreKept(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	retentionStory(f)
	f.As("carol").Mute("thread", f.Inbox("carol").Items[0].ThreadID, "")
	f.Send(f.Pull("opened", "alice", apptest.JSON{"number": 13, "state": "open", "merged": false}))
	f.AdvanceDays(800)
	f.WantRows("threads", 2)
	f.WantRows("events", 0)
}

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
