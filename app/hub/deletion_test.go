package hub_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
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

// Each test below makes more rows than one slice removes, and deletes them while no job runs. So it
// sees what people see half way. A restart must then finish the work, and send nothing.
const manyThreads = 250

func stopHalfWay(app *apptest.App, table string, remove func()) {
	app.T.Helper()
	app.Jobs.Stop()
	remove()
	if app.Rows(table) == 0 {
		app.T.Fatalf("one slice removed all of %s, so the test needs more", table)
	}
}

func finishAfterRestart(app *apptest.App, tables ...string) {
	app.T.Helper()
	app.Restart()
	app.Settle()
	for _, table := range append(tables, "orgs WHERE is_deleted", "pragma_foreign_key_check") {
		app.WantRows(table, 0)
	}
}

// wantNoTrace checks the pages that list things for the deleted one, under its old name or its hidden one.
func wantNoTrace(app *apptest.App, texts ...string) {
	app.T.Helper()
	texts = append(texts, "/deleted/")
	pages := []string{"/notifications", "/notifications/history", "/reviews", "/settings/notifications", "/settings/forges", "/settings/account", "/api/repos"}
	for login, paths := range map[string][]string{"carol": pages, "root": append(pages, "/admin", "/admin/people", "/admin/orgs", "/admin/connections")} {
		browser := app.SignIn(login)
		for _, path := range paths {
			browser.Get(path).WantNot(texts...)
		}
	}
}

// newWithManyIssues has carol and root watch acme/api, which has a webhook that is behind.
func newWithManyIssues(t *testing.T) (*apptest.App, *hooktest.Receiver, apptest.Webhook) {
	app, receiver, hook := apptest.NewWithWebhook(t)
	app.As("carol").Watch()
	app.As("root").Watch()
	app.Jobs.Stop()
	for range manyThreads {
		app.As("alice").OpenIssue("Doomed issue").Assign("carol")
	}
	return app, receiver, hook
}

func TestALargeRepositoryOrOrganizationIsGoneAtOnceAndRemovedInSlices(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(*apptest.App){
		"repository": func(app *apptest.App) { app.As("alice").Delete("/api/repos/acme/api") },
		"organization": func(app *apptest.App) {
			app.SignIn("root").Post("/admin/orgs/acme/delete", url.Values{"confirm": {"acme"}})
			app.As("alice").Post("/api/orgs", apptest.JSON{"login": "acme"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, receiver, hook := newWithManyIssues(t)
			stopHalfWay(app, "inbox_lines", func() { remove(app) })

			for _, login := range []string{"carol", "root"} {
				if inbox := app.Inbox(login); len(inbox.Items) != 0 || inbox.Unread != 0 {
					t.Errorf("%s still has %d lines, %d unread", login, len(inbox.Items), inbox.Unread)
				}
			}
			app.Admin().Try(http.MethodGet, "/api/repos/acme/api/issues/250", nil).Want(http.StatusNotFound)
			app.Admin().Try(http.MethodGet, hook.API(), nil).Want(http.StatusNotFound)
			wantNoTrace(app, "Doomed", "acme/api")
			app.As("alice").Post("/api/orgs/acme/repos", apptest.JSON{"name": "api"})
			app.As("alice").OpenIssue("A new start")

			finishAfterRestart(app, "inbox_lines", "inbox_piles", "webhooks", "webhook_payloads")
			app.WantRows("threads", 1)
			app.WantWebhooks(receiver, model.IssueOpened, 0)
			app.WantMails("carol", 0)
		})
	}
}

func TestAWebhookWithALongLogIsGoneAtOnceAndRemovedInSlices(t *testing.T) {
	t.Parallel()
	app, receiver, hook := newWithManyIssues(t)
	stopHalfWay(app, "webhook_deliveries", func() { app.As("alice").Delete(hook.API()) })

	app.Admin().Try(http.MethodGet, hook.API(), nil).Want(http.StatusNotFound)
	app.Admin().Get("/api/repos/acme/api/hooks").WantNot(receiver.Host)
	wantNoTrace(app, receiver.Host)
	app.As("alice").OpenIssue("Later")

	finishAfterRestart(app, "webhooks", "webhook_deliveries", "webhook_payloads")
	app.WantWebhooks(receiver, model.IssueOpened, 0)
	app.WantRows("threads", manyThreads+1)
}

func TestAnAccountWithALargeInboxIsGoneAtOnceAndRemovedInSlices(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	browser := app.SignIn("bob")
	app.Jobs.Stop()
	for range manyThreads {
		app.As("alice").OpenIssue("An issue").Assign("bob")
	}
	stopHalfWay(app, "inbox_lines", func() { app.Admin().Delete("/api/admin/users/bob") })

	browser.Try(http.MethodGet, "/api/user/notifications", nil).Want(http.StatusUnauthorized)
	wantNoTrace(app, "bob@example.com")
	app.AddCollaborator("bob")
	app.WantInbox("bob")

	finishAfterRestart(app, "inbox_lines", "users WHERE is_deleted")
	app.WantMails("bob", 0)
	app.WantRows("threads", manyThreads)
}

func TestAForgesLargeRepositoryOrConnectionIsGoneAtOnceAndRemovedInSlices(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(*connectiontest.Inbound){
		"repository": func(f *connectiontest.Inbound) {
			f.ForgeTime = f.Now()
			f.Send(f.Event("repository", "deleted", "alice", nil))
		},
		"connection": func(f *connectiontest.Inbound) {
			f.Admin().Delete("/api/admin/connections/corp")
			f.Post(f.Ask("carol").Signed()).Want(http.StatusNotFound)
			wantNoTrace(f.App, "git.example.com", "@corp")
			f.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": "github"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := connectiontest.NewInbound(t, model.GitHub)
			f.Jobs.Stop()
			f.Step = 0
			for number := range manyThreads {
				f.Thread["number"], f.Thread["title"] = 1+number, fmt.Sprint("Doomed ", number)
				f.Send(f.Ask("carol"))
			}
			stopHalfWay(f.App, "inbox_lines", func() { remove(f) })

			f.WantInbox("carol")
			f.Admin().Try(http.MethodGet, "/api/repos/acme@corp/api/pulls/250", nil).Want(http.StatusNotFound)
			wantNoTrace(f.App, "Doomed")

			finishAfterRestart(f.App, "threads", "inbox_piles", "connections WHERE is_deleted")
			f.WantMails("carol", 0)
		})
	}
}

func TestMarkingMoreLinesReadThanOneSliceIsOneActionToUndo(t *testing.T) {
	t.Parallel()
	const lines = 520
	app := apptest.New(t)
	app.As("bob").Watch()
	for range lines {
		app.As("alice").OpenIssue("An issue")
	}
	var answer struct {
		UndoID int64 `json:"undo_id"`
	}
	app.As("bob").Triage("read", apptest.JSON{"all": true}).Want(http.StatusOK, fmt.Sprint(lines)).Into(&answer)
	if unread := app.Inbox("bob").Unread; unread != 0 {
		t.Fatalf("%d lines are still unread", unread)
	}
	app.As("bob").Triage("undo", apptest.JSON{"undo_id": answer.UndoID})
	if unread := app.Inbox("bob").Unread; unread != lines {
		t.Errorf("%d lines are unread again, want %d", unread, lines)
	}
}

// newWithBacklog has so many comments wait for a webhook, while no job runs.
func newWithBacklog(t *testing.T, comments int) (*apptest.App, *hooktest.Receiver, apptest.Webhook) {
	app, receiver, hook := apptest.NewWithWebhook(t)
	issue := app.As("alice").OpenIssue("Busy")
	app.Settle()
	app.Jobs.Stop()
	for range comments {
		issue.Comment("More")
	}
	return app, receiver, hook
}

func TestSwitchingOffAWebhookGivesUpAllOfALongBacklog(t *testing.T) {
	t.Parallel()
	app, receiver, hook := newWithBacklog(t, 1100)
	stopHalfWay(app, "webhook_deliveries WHERE status = 'pending'", func() { app.As("alice").Patch(hook.API(), apptest.JSON{"active": false}) })

	finishAfterRestart(app, "webhook_deliveries WHERE status = 'pending'")
	app.WantWebhooks(receiver, model.CommentCreated, 0)
}

func TestDeletingARepositoryStopsTheWebhooksThatItsLaneHasReadAhead(t *testing.T) {
	t.Parallel()
	app, receiver, _ := newWithBacklog(t, 100)
	release := make(chan struct{})
	receiver.Answer(hooktest.InTurn(append(slices.Repeat([]http.HandlerFunc{hooktest.Status(http.StatusOK)}, 10), hooktest.Hang(release))...))
	app.Restart()
	const inFlight = 8
	receiver.Wait(model.CommentCreated, 10+inFlight)
	app.As("alice").Delete("/api/repos/acme/api")
	receiver.Answer(hooktest.Status(http.StatusOK))
	close(release)
	app.Settle()
	// Each request that ends in the moment of the deletion may start one more.
	if sent := len(receiver.Of(model.CommentCreated)); sent > 10+2*inFlight {
		t.Errorf("%d requests were sent", sent)
	}
}

func TestSwitchingAWebhookOffAndOnSendsNoneOfALongBacklog(t *testing.T) {
	t.Parallel()
	app, receiver, hook := newWithBacklog(t, 1050)
	app.As("alice").Patch(hook.API(), apptest.JSON{"active": false})
	app.As("alice").Patch(hook.API(), apptest.JSON{"active": true})
	app.Restart()
	app.Settle()
	if sent := len(receiver.Of(model.CommentCreated)); sent != 0 {
		t.Errorf("%d were sent", sent)
	}
}

func TestTheHeldMailOfADeletedAccountEndsThoughItsEventIsGone(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.GitHub)
	bob, carol := w.Join("bob"), w.Join("carol")
	w.HoldMail("bob")
	w.Mention("Shared", "bob", "carol")
	bob.Poll()
	carol.Poll()
	w.Admin().Delete("/api/admin/users/bob")
	w.Advance(7 * 24 * time.Hour)
	w.WantRows("deliveries WHERE user_id IS NULL AND due_at IS NOT NULL", 0)
	w.WantRows("deliveries WHERE user_id IS NULL AND status = 'skipped'", 1)
}
