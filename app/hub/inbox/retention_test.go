package inbox_test

import (
	"fmt"
	"net/http"
	"testing"

	"belfry/app/apptest"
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
