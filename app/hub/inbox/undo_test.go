package inbox_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"reflect"
	"testing"
	"time"

	"belfry/app/apptest"
)

func pressUndo(browser apptest.Client, page apptest.Response) apptest.Response {
	browser.App.T.Helper()
	undo := html.UnescapeString(page.Find(`action="(/notifications/undo[^"]+)"`))
	return browser.Get(browser.Post(undo, url.Values{}).Location())
}

func TestEveryActionCanBeUndoneOnce(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	issue := api.OpenIssue("Undecided")
	state := func() (boxes []string) {
		for _, box := range []string{"inbox", "saved", "snoozed", "done"} {
			boxes = append(boxes, app.As("bob").Get(apptest.Notifications+"?box="+box).Body)
		}
		return boxes
	}
	for _, action := range []string{"read", "unread", "save", "snooze", "restore", "unsave", "done", "unread"} {
		before := state()
		undo := apptest.JSON{"undo_id": triage(app, action, issue, "2h")}
		app.As("carol").Try("POST", apptest.Notifications+"/undo", undo).Want(http.StatusNotFound)
		app.As("bob").Post(apptest.Notifications+"/undo", undo).Want(http.StatusOK, `"changed":1`)
		if after := state(); !reflect.DeepEqual(before, after) {
			t.Fatalf("undoing %s:\nwant %s\ngot  %s", action, before, after)
		}
		app.As("bob").Try("POST", apptest.Notifications+"/undo", undo).Want(http.StatusNotFound)
		triage(app, action, issue, "2h")
	}
}

func TestUndoLeavesLaterNewsAlone(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	issue := api.OpenIssue("Busy")
	triage(app, "read", issue, "")
	undo := triage(app, "done", issue, "")
	issue.Comment("News")

	app.As("bob").Post(apptest.Notifications+"/undo", apptest.JSON{"undo_id": undo}).Want(http.StatusOK, `"changed":0`)

	wantTitles(app, "unread=true", "Busy")
}

func TestUndoingAReadLetsItsMailGo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Watch()
	issue := app.As("alice").OpenIssue("Slipped")
	app.As("bob").Post(apptest.Notifications+"/undo", apptest.JSON{"undo_id": triage(app, "done", issue, "")})

	app.Advance(time.Hour)

	app.WantMail("bob", 1, "Slipped")
}

func TestUndoGoesBackThroughTheActionsOnOneList(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	triage(app, "done", api.OpenIssue("Yesterday's"), "")
	one, two := api.OpenIssue("One"), api.OpenIssue("Two")
	browser := app.SignIn("bob")
	page := browser.Get("/notifications")
	page = pressOnLine(browser, page, "save", two)
	page = pressOnLine(browser, page, "done", two)
	page = pressOnLine(browser, page, "done", one)

	page = pressUndo(browser, page).Want(http.StatusOK, "Undone: 1 thread marked done.", "Undo “Done”")
	wantTitles(app, "", "One")
	page = pressUndo(browser, page).Want(http.StatusOK, "Undo “Save”")
	wantTitles(app, "unread=true", "Two", "One")
	pressUndo(browser, page).Want(http.StatusOK, "Undone: 1 thread saved.").WantNot(`id="undo"`)
	wantTitles(app, "box=saved")
}

func TestTheAPIUndoesTheLatestActionFirst(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	first, second := triage(app, "done", api.OpenIssue("One"), ""), triage(app, "done", api.OpenIssue("Two"), "")
	undo := func(id int64) apptest.Response {
		return app.As("bob").Try("POST", apptest.Notifications+"/undo", apptest.JSON{"undo_id": id})
	}

	undo(first).Want(http.StatusNotFound)
	undo(second).Want(http.StatusOK, fmt.Sprintf(`"undo_id":%d`, first))
	undo(first).Want(http.StatusOK, `"undo_id":null`)
	wantTitles(app, "", "Two", "One")
}

func TestUndoTakesBackOnlyWhatItsActionDid(t *testing.T) {
	t.Parallel()
	for _, action := range []string{"save", "snooze"} {
		app, api, _ := newWithWeb(t)
		issue := api.OpenIssue("Read meanwhile")
		undo := triage(app, action, issue, "2h")
		app.SignIn("bob").Get(fmt.Sprint("/notifications/open/", issue.ID))

		app.As("bob").Post(apptest.Notifications+"/undo", apptest.JSON{"undo_id": undo}).Want(http.StatusOK, `"changed":1`, `"unread":0`)

		wantTitles(app, "", "Read meanwhile")
		wantTitles(app, "box=saved")
	}
}

func TestUndoSaysHowMuchItRestored(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	quiet, busy := api.OpenIssue("Quiet"), api.OpenIssue("Busy")
	browser := app.SignIn("bob")

	page := pressOnLine(browser, browser.Get("/notifications"), "done", busy)
	busy.Comment("News")
	pressUndo(browser, page).Want(http.StatusOK, "Nothing was undone").WantNot("Undone")

	page = press(browser, browser.Get("/notifications"), "Done", ticks(quiet, busy))
	busy.Comment("More news")
	pressUndo(browser, page).Want(http.StatusOK, "Undone: 1 thread marked done. Left alone: 1 thread that changed since.")

	page = pressOnLine(browser, browser.Get("/notifications"), "save", busy)
	busy.Comment("Even more")
	pressUndo(browser, page).Want(http.StatusOK, "Undone: 1 thread saved.")
	wantTitles(app, "unread=true", "Busy", "Quiet")
}
