//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

func TestOthersSeeWhoIsOnAFailingBranch(t *testing.T) {
	belfry, api := startWithPull(t, nil)
	sha := strings.Repeat("2", 40)
	api.Put("/api/repos/acme/api/branches/main", rig.JSON{"sha": sha, "title": "Tidy up"})
	api.Post("/api/repos/acme/api/statuses/"+sha, rig.JSON{"context": "lint", "state": "failure", "target_url": "https://ci.example/1"})
	chromium := browser.Start(t)
	alice, bob := chromium.Session(t, belfry.URL, browser.Options{}), chromium.Session(t, belfry.URL, browser.Options{})
	alice.SignIn("alice", binary.Password)
	bob.SignIn("bob", binary.Password)
	alice.Go("/reviews")
	bob.Go("/acme/api/builds/1")

	// The second click must not land on the button that gives it up.
	alice.DoubleClick(".take button", 150*time.Millisecond)
	alice.WaitText("You are on it")
	alice.WaitIdle()
	bob.WaitText("alice is on it")

	// Only the banner is new on bob's page, so his button still says that nobody is on it.
	bob.Click(".take button")
	bob.WaitText("alice has taken main of acme/api in the meantime")
	bob.WaitText("Take over")
	bob.Audit()

	api.Post("/api/repos/acme/api/statuses/"+sha, rig.JSON{"context": "lint", "state": "success"})
	bob.WaitText("main passes again")
	alice.Click(".take button")
	alice.WaitText("is already over")
	alice.WaitGone("#red-branches")
}
