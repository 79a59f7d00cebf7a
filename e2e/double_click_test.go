//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"belfry/app/apptest/smtptest"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

func TestADoubleClickActsOnce(t *testing.T) {
	chromium := browser.Start(t)
	for _, c := range []struct {
		noScript       bool
		pause, latency time.Duration
	}{
		{false, 70 * time.Millisecond, 0},
		{false, 250 * time.Millisecond, 0},
		{false, 150 * time.Millisecond, 300 * time.Millisecond},
		{true, 70 * time.Millisecond, 0},
		{true, 150 * time.Millisecond, 300 * time.Millisecond},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			smtp := smtptest.New(t)
			belfry, alice := startWithPull(t, binary.Env{"SMTP_URL": smtp.URL, "MAIL_FROM": smtptest.From})
			belfry.API.Post("/api/admin/users", rig.JSON{"login": "ada", "email": "ada@example.com", "password": binary.Password, "admin": true})
			ada := belfry.API.As("ada")
			for _, title := range []string{"One", "Two", "Three"} {
				issue := alice.Post("/api/repos/acme/api/issues", rig.JSON{"title": title, "assignees": []string{"ada"}})
				ada.Post("/api/user/notifications/mutes", rig.JSON{"subject_type": "thread", "subject_id": issue.Created().ID})
			}
			page := chromium.Session(t, belfry.URL, browser.Options{NoScript: c.noScript})
			page.SignIn("ada", binary.Password)
			// It opens the page again afterwards, to see what a second action would have left behind.
			doubleClick := func(selector, answer string) {
				t.Helper()
				from := page.URL()
				page.SetLatency(c.latency)
				page.DoubleClick(selector, c.pause)
				page.WaitText(answer)
				page.WaitIdle()
				page.SetLatency(0)
				page.WaitText(answer)
				page.Go(from)
			}
			wantCount := func(selector string, want int) {
				t.Helper()
				if got := page.Count(selector); got != want {
					t.Errorf("%s: %d of %s, want %d", page.URL(), got, selector, want)
				}
			}

			doubleClick(".line [data-action=done]", "1 thread marked done")
			wantCount(".line", 2)

			page.Go("/settings/notifications")
			doubleClick(browser.Button("Unmute"), "Unmuted")
			wantCount(`form[action*="/mutes/"]`, 2)

			page.Go("/acme/api")
			doubleClick(browser.Button("Watch: acme/api"), "Watching")
			wantCount(".watch button.on", 1)

			page.Go("/admin/people/bob")
			doubleClick(browser.Button("Suspend"), "Suspended since")
			wantCount(browser.Button("Restore"), 1)

			page.Go("/settings/account")
			page.Fill("#name", "Nightly build")
			doubleClick(browser.Button("Create a token"), "Copy the token now")
			wantCount(".token-list li", 1)

			page.Go("/admin/people")
			page.Fill("#login", "carol")
			page.Fill("#email", "carol@example.com")
			page.Click("[name=mail]")
			doubleClick(browser.Button("Invite"), "/password/")

			page.Go("/acme/api/issues/new")
			page.Fill("#title", "Slow start")
			doubleClick(browser.Button("Create issue"), "ada opened this issue")
			if status := page.Go("/acme/api/issues/6"); status != http.StatusNotFound {
				t.Errorf("the issue was made twice: %d", status)
			}

			page.Go("/password/reset")
			page.Fill("#login", "alice")
			doubleClick(browser.Button("Mail me a link"), "Check your mail")
			if status := page.Go(smtp.Await("alice@example.com", 1)[0].Link("/password/")); status != http.StatusOK {
				t.Errorf("the first link was replaced by a second: %d", status)
			}
		})
	}
}

func TestPressingEnterTwiceActsOnce(t *testing.T) {
	belfry, _ := startWithPull(t, nil)
	bob := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	bob.SignIn("bob", binary.Password)
	bob.Go("/acme/api")
	// The page's clock stands still, so the second press comes at once, however slow this machine is.
	browser.Eval[bool](bob, `(now => !!(Date.now = () => now))(Date.now()) && !document.querySelector(".watch button").focus()`)

	bob.Press(kb.Enter)
	bob.WaitText("Watching")
	bob.Press(kb.Enter)
	bob.WaitIdle()

	bob.Reload()
	if bob.Count(".watch button.on") != 1 {
		t.Error("the second press undid the first")
	}
}
