//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"belfry/app/apptest/smtptest"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

func TestADangerousButtonAsksFirstInABrowser(t *testing.T) {
	chromium := browser.Start(t)
	for name, noScript := range map[string]bool{"with scripts": false, "without scripts": true} {
		t.Run(name, func(t *testing.T) {
			belfry := binary.Start(t, binary.Env{})
			belfry.API.Post("/api/admin/users", rig.JSON{"login": "ann", "email": "ann@example.com", "password": binary.Password, "admin": true})
			belfry.API.Post("/api/orgs", rig.JSON{"login": "acme"})
			belfry.API.Post("/api/orgs/acme/repos", rig.JSON{"name": "api", "private": true})
			page := chromium.Session(t, belfry.URL, browser.Options{NoScript: noScript})
			page.SignIn("ann", binary.Password)
			const repo = "/admin/orgs/acme/repos/api"
			page.Go(repo)
			for _, step := range [][2]string{{"Cancel", "Only collaborators"}, {"Open it to every account", "Make it private"}} {
				page.Click(browser.Button("Open it to every account"))
				page.WaitText("Open acme/api to every account?")
				page.WaitUntil(`document.activeElement.id == "question-title"`)
				page.Audit()
				page.Follow(browser.Button(step[0]))
				page.WaitText(step[1])
				if !strings.HasSuffix(strings.TrimSuffix(page.URL(), "#visibility"), repo) {
					t.Fatalf("%s leads to %s", step[0], page.URL())
				}
			}
		})
	}
}

func TestAnInvitationSaysWhatBecameOfItsMailWithoutAReload(t *testing.T) {
	smtp := smtptest.New(t)
	smtp.Answer("dave@example.com", 550)
	belfry := binary.Start(t, binary.Env{"SMTP_URL": smtp.URL, "MAIL_FROM": smtptest.From})
	belfry.API.Post("/api/admin/users", rig.JSON{"login": "ann", "email": "ann@example.com", "password": binary.Password, "admin": true})
	page := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	page.SignIn("ann", binary.Password)
	page.Go("/admin/people")
	page.Fill("#login", "dave")
	page.Fill("#email", "dave@example.com")
	page.Click(browser.Button("Invite"))
	page.WaitText("could not be mailed to dave@example.com")
	page.WaitFor("#invitation code")
	page.Audit()
}
