//go:build e2e

package e2e

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"belfry/app/apptest/chattest"
	"belfry/app/apptest/forgetest"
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

func TestAnOrderedRelayIsMadeSearchedAndSkippedInTheBrowser(t *testing.T) {
	receiver := hooktest.New(t)
	belfry := binary.Start(t, binary.Env{"WEBHOOK_ALLOWED_HOSTS": receiver.Host, "BELFRY_RETRY_BASE": "1h"})
	belfry.API.Post("/api/admin/users", rig.JSON{"login": "olga", "email": "olga@example.com", "password": binary.Password, "admin": true})
	belfry.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": "github", "url": "https://git.example.com", "secret": forgetest.Secret})
	push := func(tag string) {
		header, body := forgetest.Request{Kind: model.GitHub, Event: "push", Payload: `{"ref": "refs/tags/` + tag + `", "repository": {"id": 1, "full_name": "acme/api"}}`}.Signed()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, belfry.URL+"/hooks/corp", bytes.NewReader(body))
		rig.Must(t, err)
		request.Header = header
		response, err := http.DefaultClient.Do(request)
		rig.Must(t, err)
		rig.Must(t, response.Body.Close())
	}
	chromium := browser.Start(t)

	plain := chromium.Session(t, belfry.URL, browser.Options{NoScript: true})
	plain.SignIn("olga", binary.Password)
	plain.Go("/admin/connections/corp/webhooks/new")
	plain.Fill("#for", "https://git.example.com/acme/api")
	plain.Fill("#url", receiver.URL)
	plain.Click(`[name=scope][value=chosen]`)
	plain.Click(`[name=forge_events][value=push]`)
	plain.Click(browser.Button("Advanced"))
	plain.Fill("#headers", "X-Key: 1")
	plain.Click(`[name=ordered]`)
	plain.Follow(browser.Button("Add relay"))
	plain.WaitText("Nothing has come from acme/api yet")
	receiver.Wait(model.Ping, 1)
	receiver.Answer(hooktest.Status(500))
	push("v1")
	push("v2")

	tab := chromium.Session(t, belfry.URL, browser.Options{})
	tab.SignIn("olga", binary.Password)
	tab.Go("/webhooks/1")
	tab.WaitText("1 delivery held")
	tab.Click(browser.Button("acme/api v1: push"))
	tab.WaitFor(".webhook-curl")
	tab.Click(".webhook-curl > summary")
	tab.Audit()
	tab.Fill("#q", "V")
	push("v3")
	tab.WaitText("2 deliveries held")
	tab.Press("2")
	if typed, open := tab.Value("#q"), tab.Count(".webhook-curl[open]"); typed != "V2" || open != 1 {
		t.Errorf("after a refresh the search has %q, and %d commands are open", typed, open)
	}
	tab.Press(kb.Enter)
	tab.WaitUntil(`document.querySelectorAll(".webhook-log > li").length == 1`)
	tab.Press("x" + kb.Enter)
	tab.WaitText("No delivery matches")
	tab.Back()
	tab.WaitText("acme/api v2: push")
	if typed := tab.Value("#q"); typed != "V2" {
		t.Errorf("after Back the search has %q", typed)
	}

	plain.Go("/webhooks/1")
	tab.DoubleClick(".webhook-hold form[action$=skip] button", 300*time.Millisecond)
	tab.WaitText("1 delivery held")
	plain.Follow(browser.Button("Skip")) // it still shows v1
	if shown := plain.Text("main"); strings.Count(shown, "Skipped by hand") != 1 {
		t.Errorf("want only v1 skipped:\n%s", shown)
	}
}
