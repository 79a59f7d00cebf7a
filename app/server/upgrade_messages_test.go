package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/smtptest"
)

const browsersAPI = "/api/user/push-subscriptions"

func (m maker) addHeldMailAndPush() {
	heidi := m.As("heidi")
	heidi.SetSchedule("mon-fri 09:00-18:00 Europe/Berlin")
	heidi.AddBrowser(m.push.Browser())
	m.As("alice").OpenPull("Held overnight").RequestReview("heidi")
	m.WantDelivery("heidi", "email", "held", "")
	m.WantDelivery("heidi", "push", "held", "")
}

// addRetime leaves heidi's held mail to be retimed, as a crash just after a change to her settings would.
func (m maker) addRetime() {
	conn := m.SQL()
	_, err := conn.Exec("INSERT INTO retimes (user_id, channel) SELECT id, 'email' FROM users WHERE login = 'heidi'")
	m.Must(err)
	m.Must(conn.Close())
}

func (m maker) addReminder() {
	ivan := m.As("ivan")
	ivan.Prefer("review:requested", "email", "off")
	ivan.Put(apptest.Notifications+"/reminders", JSON{"older_than": "4h"})
	m.As("alice").OpenPull("Long unanswered").RequestReview("ivan")
}

// addPushRetry leaves a push that has reached one of two browsers.
func (m maker) addPushRetry() {
	failing := m.push.Browser()
	failing.Answer(http.StatusServiceUnavailable)
	m.As("bob").AddBrowser(failing)
	m.As("bob").AddBrowser(m.push.Browser())
	m.As("alice").OpenIssue("Pushed to one browser").Assign("bob")
	m.WantPushes(failing, 1)
}

func (m maker) addSystemMail() {
	m.AddUser("grace")
	m.SMTP.Fail(smtptest.Down)
	m.Stranger().Post("/password/reset", url.Values{"login": {"grace"}})
	m.WantMails("grace", 0)
}

func checkHeldMailAndPush(u upgraded) {
	// The old browser's push service is gone, so a new browser takes its place.
	heidi, browser := u.As("heidi"), u.push.Browser()
	var old struct{ Items []struct{ ID int64 } }
	if heidi.Get(browsersAPI).Into(&old); len(old.Items) != 1 {
		u.T.Fatalf("heidi has %d browsers, want 1", len(old.Items))
	}
	heidi.AddBrowser(browser)
	heidi.Delete(fmt.Sprint(browsersAPI, "/", old.Items[0].ID))

	u.AdvanceTo("07:59")
	u.WantMails("heidi", 0)
	u.WantPushes(browser, 0)
	u.AdvanceTo("08:00") // 09:00 in Berlin
	u.WantMail("heidi", 1, "Held overnight")
	if text := u.WantPushes(browser, 1)[0].Text(); !strings.Contains(text, "alice asked you to review") {
		u.T.Errorf("the push says %s", text)
	}
}

func checkSystemMail(u upgraded) {
	u.Advance(5 * time.Minute)
	reset, err := url.Parse(u.WantMail("grace", 1).Link("/password/"))
	u.Must(err)
	u.Stranger().Post(reset.Path, url.Values{"password": {"another sample password"}})
	u.Stranger().Post("/login", url.Values{"login": {"grace"}, "password": {"another sample password"}}).Want(http.StatusSeeOther)
}

func checkReminder(u upgraded) {
	u.AdvanceTo("07:59")
	u.WantMails("ivan", 0)
	u.AdvanceTo("08:00")
	if mail := u.WantMail("ivan", 1, "Long unanswered"); !strings.HasPrefix(mail.Subject, "Reminder") {
		u.T.Errorf("the subject is %q", mail.Subject)
	}
}
