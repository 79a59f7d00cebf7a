//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest/chattest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

func TestAWebhookIsCreatedBreaksAndIsRedeliveredInTheBrowser(t *testing.T) {
	for name, noScript := range map[string]bool{"with script": false, "without": true} {
		t.Run(name, func(t *testing.T) {
			receiver := hooktest.New(t)
			// No retry comes by itself within the test.
			belfry := binary.Start(t, binary.Env{"WEBHOOK_ALLOWED_HOSTS": receiver.Host, "BELFRY_RETRY_BASE": "1h"})
			alice := belfry.CreateUser("alice")
			alice.Post("/api/orgs", rig.JSON{"login": "acme"})
			alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api"})
			tab := browser.Start(t).Session(t, belfry.URL, browser.Options{NoScript: noScript})
			// With script the page brings itself up to date and acts in place. Without, it is reloaded.
			see := func(text string) {
				t.Helper()
				if noScript {
					rig.Eventually(t, text, func() bool {
						tab.Go(strings.Split(tab.URL(), "#")[0])
						return strings.Contains(tab.Text("main"), text)
					})
				}
				tab.WaitText(text)
			}
			press := func(label string) {
				t.Helper()
				if noScript {
					tab.Follow(browser.Button(label))
				} else {
					tab.Click(browser.Button(label))
				}
			}
			audit := func() {
				t.Helper()
				if !noScript {
					tab.Audit()
				}
			}

			tab.SignIn("alice", binary.Password)
			tab.Go("/acme/api/webhooks")
			audit()
			tab.Follow(browser.Button("New webhook"))
			tab.Fill("#url", receiver.URL+"/ci")
			tab.Click(`[name=scope][value=chosen]`)
			tab.Click(`[name=events][value="issue:opened"]`)
			audit()
			tab.Follow(browser.Button("Add webhook"))
			secret := tab.Text("#new-secret code")
			rig.Must(t, receiver.Wait(model.Ping, 1)[0].Verify(secret))
			see("alice tested a webhook of acme/api")

			receiver.Answer(hooktest.Reply(500, "the disk is <b>full</b>"))
			alice.Post("/api/repos/acme/api/issues", rig.JSON{"title": "Crash on start"})
			see("Your server broke: 500 Internal Server Error")
			press("alice opened issue #1: Crash on start")
			tab.WaitText("the disk is <b>full</b>")
			if !strings.Contains(tab.URL(), "open=") {
				t.Errorf("the address %s does not keep the row open", tab.URL())
			}
			if isShown := strings.Contains(tab.Text("main"), secret); isShown == noScript {
				t.Errorf("the secret must last until the page is loaded again, and no longer; shown: %t", isShown)
			}
			audit()

			receiver.Answer(hooktest.Status(200))
			press("Redeliver")
			got := receiver.Wait(model.IssueOpened, 2)
			rig.Must(t, got[1].Verify(secret))
			if got[1].ID == got[0].ID || string(got[1].Body) != string(got[0].Body) {
				t.Errorf("%s was redelivered as %s with %s", got[0].ID, got[1].ID, got[1].Body)
			}
			see("Healthy")
			tab.WaitFor("#" + got[1].ID + "[data-status=delivered]")
			tab.WaitText("the disk is <b>full</b>") // the row has stayed open

			press("Try now")
			see("Delivered on the second attempt")

			tab.Follow(browser.Button("Edit"))
			audit()
			tab.Click(browser.Button("Rotate the secret"))
			tab.Follow(browser.Button("Yes, make a new secret"))
			if rotated := tab.Text("#new-secret code"); rotated == secret {
				t.Error("the secret is the same")
			}
			tab.Go("/acme/api/webhooks")
			audit()
			tab.Choose("#event", "ping")
			if noScript {
				press("Filter")
			}
			tab.WaitGone("#" + got[0].ID)

			tab.Go("/webhooks/1")
			alice.Delete("/api/hooks/1")
			see("not found")
		})
	}
}

func TestTheWebhookFormShowsOnlyWhatTheChosenFormatNeeds(t *testing.T) {
	for name, noScript := range map[string]bool{"with script": false, "without": true} {
		t.Run(name, func(t *testing.T) {
			ntfy := chattest.New(t, model.Ntfy)
			belfry := binary.Start(t, binary.Env{"WEBHOOK_ALLOWED_HOSTS": ntfy.Host})
			alice := belfry.CreateUser("alice")
			alice.Post("/api/orgs", rig.JSON{"login": "acme"})
			alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api"})
			tab := browser.Start(t).Session(t, belfry.URL, browser.Options{NoScript: noScript})
			wantShown := func(format string, want ...string) {
				t.Helper()
				tab.Choose("#content_type", format)
				shown := tab.Text("main form")
				for _, text := range []string{"Secret", "Topic URL", "Bot token", "@BotFather", "Homeserver URL", "Webhook URL", "Name private", "Reminder", "Time zone"} {
					if strings.Contains(shown, text) != slices.Contains(want, text) {
						t.Errorf("%s: want only %q, and %q is wrong in:\n%s", format, want, text, shown)
					}
				}
			}

			tab.SignIn("alice", binary.Password)
			tab.Go("/acme/api/webhooks/new")
			wantShown("json", "Secret")
			wantShown("telegram", "Bot token", "@BotFather", "Reminder")
			wantShown("teams", "Webhook URL", "Reminder")
			tab.Click(`[name=reminder]`)
			wantShown("form", "Secret", "Reminder", "Time zone")
			wantShown("ntfy", "Topic URL", "Name private", "Reminder", "Time zone")
			tab.Fill("#url", ntfy.Address.URL)
			tab.Fill("#token", ntfy.Address.Token)
			if !noScript {
				tab.Audit()
			}
			tab.Follow(browser.Button("Add webhook"))
			tab.WaitText("Monday to Friday at 09:00")
			tab.Click(browser.Button("Send it now"))
			tab.WaitText("nothing was sent")
			if !noScript {
				tab.Audit()
			}
		})
	}
}
