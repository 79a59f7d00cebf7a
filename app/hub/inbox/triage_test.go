package inbox_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest"
)

// triage does something to bob's line of a thread, and returns the id that undoes it.
func triage(app *apptest.App, action string, thread apptest.Thread, until string) int64 {
	app.T.Helper()
	var answer struct {
		ID int64 `json:"undo_id"`
	}
	app.As("bob").Triage(action, apptest.JSON{"thread_ids": []int64{thread.ID}, "until": until}).Into(&answer)
	return answer.ID
}

func TestADoneThreadRestsUnderDoneUntilThereIsNews(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	issue := api.OpenIssue("Flaky test")

	triage(app, "done", issue, "")
	wantTitles(app, "")
	wantTitles(app, "box=done", "Flaky test")
	wantBadge(app, 0)

	issue.Comment("It is back")
	wantTitles(app, "unread=true", "Flaky test")
	wantTitles(app, "box=done")
}

func TestASnoozedThreadReturnsToTheTopUnreadAcrossARestart(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	first, second := api.OpenIssue("First"), api.OpenIssue("Second")
	triage(app, "read", first, "")
	triage(app, "snooze", first, "tomorrow")
	triage(app, "snooze", second, "tomorrow")
	second.Comment("Chatter does not end a snooze")
	api.OpenIssue("Third")
	wantBadge(app, 1)
	app.SignIn("bob").Get("/notifications?box=snoozed").Want(http.StatusOK, "First", "Until Wed 08:00")

	app.Restart()
	app.AdvanceTo("07:59")
	wantTitles(app, "", "Third")
	app.Advance(time.Minute)

	wantTitles(app, "unread=true", "Second", "First", "Third")
	wantTitles(app, "box=snoozed")
	api.OpenIssue("Fourth")
	wantTitles(app, "", "Fourth", "Second", "First", "Third")
}

func TestWhatIsAddressedToSomeoneEndsTheirSnooze(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	pull := api.OpenPull("Later")
	triage(app, "snooze", pull, "2h")

	pull.RequestReview("bob")
	wantTitles(app, "", "Later")

	triage(app, "read", pull, "")
	app.Advance(3 * time.Hour)
	wantBadge(app, 0)
}

func TestASavedThreadStaysSavedWhenDone(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	issue := api.OpenIssue("Runbook")
	api.OpenIssue("Other")
	triage(app, "save", issue, "")
	triage(app, "done", issue, "")
	wantTitles(app, "box=saved", "Runbook")

	triage(app, "unsave", issue, "")
	wantTitles(app, "box=saved")
}

func TestTriageWorksWithPlainForms(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	api.OpenPull("Merged").Merge()
	api.OpenIssue("Closed").Close()
	ticked := []string{fmt.Sprint(api.OpenIssue("One").ID), fmt.Sprint(api.OpenIssue("Two").ID)}
	api.OpenPull("Open")
	browser := app.SignIn("bob")

	page := press(browser, browser.Get("/notifications"), "Clear merged and closed", nil).Want(http.StatusOK, "2 threads marked done")
	wantTitles(app, "box=done", "Closed", "Merged")

	page = press(browser, page, "Snooze", url.Values{"thread_ids": ticked, "time": {"2020-01-01T09:00"}}).Want(http.StatusOK, "Choose a time in the future")
	page = press(browser, page, "Snooze", url.Values{"thread_ids": ticked, "time": {"2026-03-05T14:30"}})
	page.Want(http.StatusOK, "2 threads snoozed until Thu 14:30")
	wantTitles(app, "", "Open")

	pressUndo(browser, page).Want(http.StatusOK, "Undone")
	wantTitles(app, "", "Open", "Two", "One")
}
