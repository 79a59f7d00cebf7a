//go:build e2e

package e2e

import (
	"testing"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
)

func TestAPhoneReachesEverySettingThroughOneRowOfTabs(t *testing.T) {
	belfry := binary.Start(t, nil)
	belfry.CreateUser("bob")
	page := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	page.SetWidth(390)
	page.SignIn("bob", binary.Password)
	page.Click(browser.Button("Your account"))
	page.Follow(browser.Button("Settings"))
	for _, tab := range []string{"Rules", "Chat", "Forges", "Account", "First steps", "Notifications"} {
		page.Follow(browser.Button(tab))
		if current := page.Text(".tabs [aria-current]"); current != tab {
			t.Errorf("the tab %s leads to %s", tab, current)
		}
	}
	if rows := browser.Eval[int](page, `new Set([...document.querySelectorAll(".tabs a")].map(a => a.offsetTop)).size`); rows != 1 {
		t.Errorf("the tabs take %d rows", rows)
	}

	page.Click(browser.Button("What reaches you"))
	page.WaitUntil(`Math.abs(document.getElementById("preferences").getBoundingClientRect().top) < innerHeight / 2`)
}
