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
			belfry.CreateUser("bob")
			page := chromium.Session(t, belfry.URL, browser.Options{NoScript: noScript})
			page.SignIn("ann", binary.Password)
			page.Go("/admin/people/bob")
			for _, step := range [][2]string{{"Cancel", "Is not an administrator"}, {"Make an administrator", "Is an administrator"}} {
				page.Click(browser.Button("Make an administrator"))
				page.WaitText("Make bob an administrator?")
				page.WaitUntil(`document.activeElement.id == "question-title"`)
				page.Audit()
				page.Follow(browser.Button(step[0]))
				page.WaitText(step[1])
				if !strings.HasSuffix(page.URL(), "/admin/people/bob") {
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
