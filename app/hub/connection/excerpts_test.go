package connection_test

import (
	"bytes"
	"net/http"
	"os"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

func TestANewConnectionKeepsExcerptsUnlessItIsToldNotTo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	admin, browser := app.Admin(), app.SignIn("root")
	admin.Post("/api/admin/connections", apptest.JSON{"name": "a", "kind": "github"})
	admin.Post("/api/admin/connections", apptest.JSON{"name": "b", "kind": "github", "keep_excerpts": false})
	browser.Get("/admin/connections/new").Want(http.StatusOK, `name="keep_excerpts" value="true" checked`)
	browser.TryForm("/admin/connections", "name", "c", "kind", "github", "keep_excerpts", "true", "keep_excerpts", "false")
	browser.TryForm("/admin/connections", "name", "d", "kind", "github", "keep_excerpts", "false")
	for name, want := range map[string]string{"a": "true", "b": "false", "c": "true", "d": "false"} {
		admin.Patch("/api/admin/connections/"+name, apptest.JSON{"secret": "another"})
		admin.Get("/api/admin/connections/"+name).Want(http.StatusOK, `"keep_excerpts":`+want)
	}
	admin.Try(http.MethodPatch, "/api/admin/connections/a", apptest.JSON{"keep_excerpts": "no"}).Want(http.StatusUnprocessableEntity, "keep_excerpts")
}

// withExcerpts has an excerpt under bob's line, one under carol's line about a local issue, and thousands more on the connection.
func withExcerpts(t *testing.T) *connectiontest.Inbound {
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Send(f.Ask("bob"), f.Comment("alice", "An aardvark."))
	f.As("alice").OpenIssue("Local").Comment("@carol a badger.")
	_, err := f.SQL().Exec(`
		PRAGMA secure_delete = ON;
		WITH RECURSIVE n (i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
		INSERT INTO excerpts (thread_id, text_kind, text_number, connection_id, erasures, url, is_internal, passages, edited_at)
		SELECT thread_id, text_kind, i, connection_id, erasures, url, is_internal, passages, edited_at FROM excerpts, n WHERE connection_id IS NOT NULL`)
	f.Must(err)
	f.WantExcerpt("bob", "alice: An aardvark.")
	return f
}

func TestTurningExcerptsOffAsksAndThenErasesThem(t *testing.T) {
	t.Parallel()
	f, path := withExcerpts(t), connectiontest.Page+"/excerpts"
	browser := f.SignIn("root")
	question := browser.TryForm(path, "keep_excerpts", "false")
	browser.TryForm(path, "keep_excerpts", "").Want(http.StatusUnprocessableEntity)
	f.WantExcerpt("bob", "alice: An aardvark.")

	browser.Agree(question, "Turn off and erase the excerpts of corp?").Want(http.StatusSeeOther)
	f.As("bob").Get(apptest.Notifications).Want(http.StatusOK, `"excerpt":null`)
	browser.Get(connectiontest.Page).Want(http.StatusOK, "The inbox says who wrote, but not what.")
	f.Settle()
	if log, err := os.ReadFile(f.Config.DB + "-wal"); err != nil || bytes.Contains(log, []byte("aardvark")) {
		t.Errorf("the write-ahead log still has them, or %v", err)
	}
	f.WantErased("aardvark")
	f.WantExcerpt("carol", "alice: @carol a badger.")

	browser.TryForm(path, "keep_excerpts", "true").Want(http.StatusSeeOther)
	f.Send(f.Comment("alice", "A civet."))
	f.WantExcerpt("bob", "alice: A civet.")
}

func TestAnErasureOutlivesACrashAndBeingTurnedOnAgain(t *testing.T) {
	t.Parallel()
	f := withExcerpts(t)
	// This is the database after they were turned off and on again, if the process died before it had erased any.
	_, err := f.SQL().Exec("UPDATE connections SET erasures = erasures + 1")
	f.Must(err)
	f.As("bob").Get(apptest.Notifications).Want(http.StatusOK, `"excerpt":null`)
	f.Notes = 100 // An excerpt that waits to be erased has this comment's id.
	f.Send(f.Comment("alice", "A civet."))

	f.Restart()
	f.WantErased("aardvark")
	f.WantExcerpt("bob", "alice: A civet.")
}
