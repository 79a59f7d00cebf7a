//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/smtptest"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

func TestPeopleChooseWhatReachesThemInABrowser(t *testing.T) {
	chromium := browser.Start(t)
	for name, noScript := range map[string]bool{"with scripts": false, "without scripts": true} {
		t.Run(name, func(t *testing.T) {
			smtp := smtptest.New(t)
			belfry := binary.Start(t, binary.Env{"SMTP_URL": smtp.URL, "MAIL_FROM": smtptest.From})
			alice, bob := belfry.CreateUser("alice"), belfry.CreateUser("bob")
			alice.Post("/api/orgs", rig.JSON{"login": "acme"})
			alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api"})
			pulls := 0
			askBob := func(title string) {
				pulls++
				alice.Post("/api/repos/acme/api/pulls", rig.JSON{"title": title, "head_sha": "a1b2c3d"})
				alice.Post(fmt.Sprintf("/api/repos/acme/api/pulls/%d/requested_reviewers", pulls), rig.JSON{"reviewers": []string{"bob"}})
			}
			wantLog := func(sentence string) {
				t.Helper()
				var log struct{ Items []struct{ Detail string } }
				if bob.Get("/api/user/notifications/deliveries").Into(&log); !strings.Contains(log.Items[0].Detail, sentence) {
					t.Fatalf("the log says %q, want %q", log.Items[0].Detail, sentence)
				}
			}

			// He unsubscribes from a mail, signed out.
			askBob("Add rate limits")
			stranger := chromium.Session(t, belfry.URL, browser.Options{NoScript: noScript})
			stranger.Go(smtp.Await("bob@example.com", 1)[0].Link("/unsubscribe/"))
			stranger.Audit()
			stranger.Follow(browser.Button("Unsubscribe"))
			stranger.WaitText("You are unsubscribed")
			alice.Post("/api/repos/acme/api/issues/1/comments", rig.JSON{"body": "Look, @bob"})
			wantLog("You unsubscribed")
			stranger.Follow(browser.Button("Undo"))
			stranger.WaitText("You are subscribed again")

			// He changes a cell.
			page := chromium.Session(t, belfry.URL, browser.Options{NoScript: noScript, Zone: "Europe/Berlin"})
			page.SignIn("bob", binary.Password)
			page.Go("/settings/notifications")
			page.WaitText("and by mail at once")
			const cell = `select[aria-label="Review requests by mail"]`
			for _, step := range [][2]string{{"off", "but not by mail"}, {"default", "and by mail at once"}} {
				page.Choose(cell, step[0])
				if noScript {
					page.Follow(browser.Button("Save: Review requests by mail"))
				}
				page.WaitText(step[1])
				if got := page.Value(cell); got != step[0] {
					t.Errorf("the cell shows %s, want %s", got, step[0])
				}
			}

			// He sets hours that are shut now, after a slip in the zone.
			start := time.Now().UTC().Add(3 * time.Hour)
			page.Choose("#starts_at", start.Format("15:04"))
			page.Choose("#ends_at", start.Add(time.Hour).Format("15:04"))
			page.Fill("#timezone", "Mars/Olympus")
			page.Click(browser.Button("Save hours"))
			page.WaitText(`"Mars/Olympus" is not a known time zone`)
			page.Fill("#timezone", "utc")
			page.Click(browser.Button("Save hours"))
			page.WaitText(start.Format("15:04") + ", when your hours begin")
			askBob("At night")
			wantLog("Held until")

			// He mutes the repository from his inbox, and finds it in his settings.
			page.Go("/notifications")
			page.Click(`[data-action=mute] summary`)
			page.Click(`[data-action=mute] input[value^="repository:"]`)
			page.Click(browser.Button("Until tomorrow") + `[ancestor::*[@data-action="mute"]]`)
			page.WaitText("acme/api: muted until")
			askBob("Muted")
			wantLog("You muted the repository acme/api")
			page.Go("/settings/notifications")
			page.Audit()
			page.Click(browser.Button("Unmute"))
			page.WaitText("Nothing is muted")

			// Without his hours, what was held comes, and what was muted does not.
			page.Click(browser.Button("Remove hours"))
			if mail := smtp.Await("bob@example.com", 2)[1]; mail.Subject != "[acme/api] At night (#2)" {
				t.Errorf("got %q", mail.Subject)
			}
		})
	}
}
