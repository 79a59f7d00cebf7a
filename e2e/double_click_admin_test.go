//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest/hooktest"
	"belfry/app/model"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

// startWithMuchToAdminister has an administrator ada, three collaborators of the open acme/web, three
// forge accounts linked to bob, and a webhook with one delivery to recover. Nothing else is ever sent to it.
func startWithMuchToAdminister(t *testing.T) (belfry *binary.Belfry, hookPage string, receiver *hooktest.Receiver) {
	receiver, forge := hooktest.New(t), hooktest.New(t)
	belfry, alice := startWithPull(t, binary.Env{"WEBHOOK_ALLOWED_HOSTS": receiver.Host, "BELFRY_RETRY_BASE": "1h"})
	belfry.API.Post("/api/admin/users", rig.JSON{"login": "ada", "email": "ada@example.com", "password": binary.Password, "admin": true})
	belfry.API.Post("/api/orgs/acme/repos", rig.JSON{"name": "web"})
	for i, login := range []string{"ada", "alice", "bob"} {
		belfry.API.Put("/api/repos/acme/web/collaborators/"+login, rig.JSON{"permission": "write"})
		name := fmt.Sprint("forge", i)
		belfry.API.Post("/api/admin/connections", rig.JSON{"name": name, "kind": "gitea", "url": forge.URL + "/" + name})
		belfry.API.Put("/api/admin/connections/"+name+"/identities/7", rig.JSON{"login": "bob"})
	}

	hook := alice.Post("/api/repos/acme/api/hooks", rig.JSON{"url": receiver.URL, "events": []string{string(model.IssueOpened)}}).Created().ID
	receiver.Wait(model.Ping, 1)
	receiver.Answer(hooktest.Status(http.StatusInternalServerError))
	alice.Post("/api/repos/acme/api/issues", rig.JSON{"title": "Crash on start"})
	receiver.Wait(model.IssueOpened, 1)
	// Switching it off gives up what is waiting.
	for _, active := range []bool{false, true} {
		alice.Patch(fmt.Sprint("/api/hooks/", hook), rig.JSON{"active": active})
	}
	receiver.Answer(hooktest.Status(http.StatusOK))
	return belfry, fmt.Sprint("/webhooks/", hook), receiver
}

func TestAnAdministratorsDoubleClickActsOnce(t *testing.T) {
	chromium := browser.Start(t)
	for _, c := range []struct{ pause, latency time.Duration }{
		{70 * time.Millisecond, 0},
		{250 * time.Millisecond, 0},
		{70 * time.Millisecond, 150 * time.Millisecond},
		{250 * time.Millisecond, 150 * time.Millisecond},
	} {
		t.Run(fmt.Sprintf("%v apart with latency %v", c.pause, c.latency), func(t *testing.T) {
			belfry, hook, receiver := startWithMuchToAdminister(t)
			page := chromium.Session(t, belfry.URL, browser.Options{})
			page.SignIn("ada", binary.Password)
			doubleClick := func(button, answer string) {
				t.Helper()
				page.SetLatency(c.latency)
				page.DoubleClick(browser.Button(button), c.pause)
				page.WaitText(answer)
				page.WaitIdle()
				page.SetLatency(0)
				page.WaitText(answer)
			}

			page.Go(hook + "/settings")
			page.Click(browser.Button("Rotate the secret"))
			doubleClick("Yes, make a new secret", "Copy the secret now")
			secret := page.Text("#new-secret code")

			for _, step := range []struct {
				path     string
				presses  [][2]string // a button, and what its answer says
				selector string      // counted on the page when it is opened again
				want     int
			}{
				{hook, [][2]string{{"Recover", "Sending 1 again"}}, "[data-status=delivered], [data-status=pending]", 2},
				{"/admin/orgs/acme/repos/web", [][2]string{{"Remove ada", "Removed."}}, "#collaborators li", 2},
				{"/admin/orgs/acme/repos/web", [][2]string{{"Make it private", "Only collaborators"}}, browser.Button("Open it to every account"), 1},
				{"/admin/people/bob", [][2]string{{"Unlink", "Unlinked."}}, browser.Button("Unlink"), 2},
				{"/admin/people/bob", [][2]string{{"Make an administrator", "Make bob an administrator?"}, {"Make an administrator", "Is an administrator"}},
					browser.Button("Remove as administrator"), 1},
				{hook, [][2]string{{"Switch off", "Nothing is sent"}}, browser.Button("Switch on"), 1},
			} {
				page.Go(step.path)
				for _, press := range step.presses {
					doubleClick(press[0], press[1])
				}
				page.Go(step.path)
				if got := page.Count(step.selector); got != step.want {
					t.Errorf("after %s: %d of %s, want %d", step.presses[0][0], got, step.selector, step.want)
				}
			}

			// After a second rotation, the secret that was shown would not be the one that signs.
			rig.Must(t, receiver.Wait(model.IssueOpened, 2)[1].Verify(secret))
		})
	}
}
