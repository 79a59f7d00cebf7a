//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

// openInbox signs bob in to an inbox of the issues One to Five, of which the even ones mention him.
func openInbox(t *testing.T, options browser.Options) *browser.Session {
	belfry := binary.Start(t, nil)
	alice, bob := belfry.CreateUser("alice"), belfry.CreateUser("bob")
	alice.Post("/api/orgs", rig.JSON{"login": "acme"})
	alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api"})
	bob.Put("/api/repos/acme/api/subscription", nil)
	for i, title := range []string{"One", "Two", "Three", "Four", "Five"} {
		alice.Post("/api/repos/acme/api/issues", rig.JSON{"title": title, "body": []string{"", "@bob"}[i%2]})
	}
	page := browser.Start(t).Session(t, belfry.URL, options)
	page.SignIn("bob", binary.Password)
	return page
}

func waitForTitles(page *browser.Session, lines, titles string) {
	page.WaitUntil(fmt.Sprintf(`[...document.querySelectorAll("%s .line-link b")].map(b => b.textContent).join(" ") == %q`, lines, titles))
}

func TestMarkingAFilteredSetRead(t *testing.T) {
	for _, noScript := range []bool{false, true} {
		t.Run(fmt.Sprint("no script ", noScript), func(t *testing.T) {
			page := openInbox(t, browser.Options{NoScript: noScript})
			page.Follow(`.inbox-side a[href*=mentioned]`)
			browser.Eval[bool](page, `window.samePage = true`)

			page.Click(browser.Button("Mark 2 read: Mentioned"))

			page.WaitText("2 threads marked read")
			page.WaitUntil(`document.title.startsWith("(3)") && unread.textContent == "3"`)
			if stayed := browser.Eval[bool](page, `"samePage" in window`); stayed == noScript {
				t.Errorf("the page was changed in place: %t", stayed)
			}
			page.Go("/notifications")
			waitForTitles(page, ".unread", "Five Three One")

			page.Click(`.line-select input`)
			page.Click(`#selection [data-action=done]`)
			waitForTitles(page, ".line", "Four Three Two One")
			page.Click(browser.Button("Undo"))
			waitForTitles(page, ".line", "Five Four Three Two One")
		})
	}
}

func TestEnterInTheSnoozeTimeSnoozesAndDoesNothingElse(t *testing.T) {
	page := openInbox(t, browser.Options{})
	page.Click(".line-select input")
	page.Click("#selection [data-action=snooze] summary")
	page.Choose("[name=time]", time.Now().AddDate(0, 0, 2).Format("2006-01-02T15:04"))
	browser.Eval[bool](page, `!document.querySelector("[name=time]").focus()`)
	page.Press(kb.Enter)

	page.WaitText("1 thread snoozed until")
	waitForTitles(page, ".unread", "Four Three Two One")
}

func TestReviewsIsWalkedByKeyboard(t *testing.T) {
	belfry := binary.Start(t, nil)
	alice := belfry.CreateUser("alice")
	belfry.CreateUser("bob")
	alice.Post("/api/orgs", rig.JSON{"login": "acme"})
	alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api"})
	for number := 1; number <= 3; number++ {
		alice.Post("/api/repos/acme/api/pulls", rig.JSON{"title": "A change", "head_sha": "abc"})
		alice.Post(fmt.Sprintf("/api/repos/acme/api/pulls/%d/requested_reviewers", number), rig.JSON{"reviewers": []string{"bob"}})
	}
	page := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	page.SignIn("bob", binary.Password)

	page.Press("gr")
	page.WaitFor("#requests")
	page.Press("jjjko")
	page.WaitUntil(`location.pathname == "/acme/api/pull/2"`)
	page.Press("gr")
	page.WaitUntil(`document.querySelector(".reviews-line:focus-within")?.innerText.includes("acme/api#2")`)
}

func TestTriageByKeyboardAlone(t *testing.T) {
	page := openInbox(t, browser.Options{})
	press := func(keys, lines, titles string) {
		t.Helper()
		page.Press(keys)
		waitForTitles(page, lines, titles)
		page.WaitGone(".htmx-request")
	}
	const current = ".line:focus-within"

	press("jjjk", current, "Four")
	press("e", ".line", "Five Three Two One")
	press("z", ".line", "Five Four Three Two One")
	press("kee", ".line", "Five Two One")
	press("I", ".unread", "Five One")
	press("U", ".unread", "Five Two One")
	press("xjx", ".line:has(.line-select :checked)", "Two One")
	press("s", ".line:has([data-action=unsave])", "Two One")
	press("h"+kb.ArrowDown+kb.Enter, ".line", "Five Two")
	page.WaitText("1 thread snoozed until")
	press("m"+kb.Tab+kb.Enter, ".is-muted", "Two")

	page.Press("?")
	page.WaitText("Keyboard shortcuts")
	page.Audit()
	page.Press(kb.Escape)
	page.WaitGone("#keys")

	page.Press("/")
	page.Fill("#search:focus", "five")
	press(kb.Enter, ".line", "Five")
	page.Press("jo")
	page.WaitUntil(`location.pathname == "/acme/api/issues/5"`)
	press("gn", current, "Five")
	waitForTitles(page, ".unread", "Two")
	if title := browser.Eval[string](page, "document.title"); !strings.HasPrefix(title, "Inbox") {
		t.Errorf("with only a muted line unread, the tab is called %q", title)
	}
}
