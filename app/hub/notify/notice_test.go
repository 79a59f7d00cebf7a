package notify_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/smtptest"
)

func TestANoticeStandsAboveTheInboxUntilDismissed(t *testing.T) {
	t.Parallel()
	gone := hooktest.New(t)
	gone.Answer(hooktest.Status(http.StatusGone))
	app := apptest.New(t, apptest.Receivers(gone))
	hook := app.As("alice").AddWebhook(gone.URL)
	app.As("bob").OpenIssue("Anything")
	app.Settle()
	var notices struct {
		Items []struct {
			ID      int64
			Message string
		}
	}
	app.As("alice").Get(apptest.Notifications + "/notices").Into(&notices)
	if len(notices.Items) != 1 {
		t.Fatalf("want one notice, got %+v", notices)
	}
	notice, browser := notices.Items[0], app.SignIn("alice")
	browser.Get("/notifications").Want(http.StatusOK, notice.Message, hook.Page())
	app.As("bob").Try("DELETE", fmt.Sprint(apptest.Notifications, "/notices/", notice.ID), nil).Want(http.StatusNotFound)

	browser.Post(fmt.Sprintf("/notices/%d/dismiss", notice.ID), url.Values{})

	browser.Get("/notifications").WantNot(notice.Message)
}

func TestNoticeIsMailedOnceAndWaitsSealedForTheServer(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	receiver.Answer(hooktest.Status(http.StatusGone))
	app := apptest.New(t, apptest.Receivers(receiver))
	app.As("alice").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1w"})
	app.SMTP.Fail(smtptest.Down)
	app.As("alice").AddWebhook(receiver.URL)
	app.Advance(time.Hour)
	if all, readable := app.Rows("system_mails"), app.Rows("system_mails WHERE instr(content, CAST('alice' AS BLOB))"); all != 1 || readable != 0 {
		t.Errorf("%d system mails wait, %d of them readable", all, readable)
	}

	app.SMTP.Fail(smtptest.Healthy)
	app.Restart()
	app.Advance(time.Hour)
	app.As("alice").OpenIssue("More for the webhook")
	app.WantMail("alice", 1, "switched off", app.URL+"/")
	if left := app.Rows("system_mails"); left != 0 {
		t.Errorf("%d system mails are left", left)
	}
}
