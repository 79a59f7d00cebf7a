//go:build e2e

package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"belfry/app/apptest"
	"belfry/e2e/browser"
)

func waitForSuggestions(page *browser.Session, want string) {
	page.WaitUntil(fmt.Sprintf(`[...document.querySelectorAll("[role=option]")].map(o => o.firstElementChild.textContent).join(" ") == %q`, want))
}

func TestASearchIsPutTogetherFromSuggestions(t *testing.T) {
	page := openInbox(t, browser.Options{})
	page.Press("/")
	page.WaitText("Other words match the title.")
	page.Audit()

	// The answer to each letter is still on its way when the next is typed.
	page.SetLatency(300 * time.Millisecond)
	page.Press("-rea")
	waitForSuggestions(page, "reason:")
	page.SetLatency(0)
	page.Press(kb.ArrowDown)
	page.WaitUntil(`document.getElementById(search.getAttribute("aria-activedescendant")).ariaSelected == "true"`)
	page.Press(kb.Tab + "w")
	waitForSuggestions(page, "reason:watching reason:review_requested")
	page.DoubleClick("[role=option]", 50*time.Millisecond)
	page.Press("author:")
	waitForSuggestions(page, "author:@me author:alice")
	page.Press(kb.ArrowUp + kb.Enter)
	page.WaitUntil(`search.value == "-reason:watching author:alice " && search.ariaExpanded == "false"`)

	page.Press(kb.ArrowDown)
	page.WaitFor("[role=listbox]")
	page.Press(kb.Escape)
	page.WaitUntil(`search.ariaExpanded == "false" && document.activeElement == search`)
	page.Press(kb.Enter)
	waitForTitles(page, ".line", "Four Two")
	waitForTitles(page, ".unread", "Four Two")
}

func TestASearchBecomesAViewWithACountAndAKey(t *testing.T) {
	for _, noScript := range []bool{false, true} {
		t.Run(fmt.Sprint("no script ", noScript), func(t *testing.T) {
			page := openInbox(t, browser.Options{NoScript: noScript})
			page.Fill("#search", "reason:mentioned"+kb.Enter)
			page.Follow(browser.Button("Save as view"))
			page.Fill("[name=name]", "For me")
			page.Follow(browser.Button("Save view"))
			page.WaitUntil(`document.querySelector(".inbox-views [aria-current] .count")?.textContent == "2"`)
			if !noScript {
				page.Go("/notifications")
				page.Press("1")
				waitForTitles(page, ".line", "Four Two")
				page.Press("j" + kb.Enter)
				page.WaitUntil(`document.querySelector(".inbox-views .count").textContent == "1"`)
			}
			page.Click("#done-all")
			page.WaitText("Nothing in this view")
			page.Go("/notifications")
			waitForTitles(page, ".line", "Five Three One")
		})
	}
}

func TestReviewsKeepsItsFilterAndWhatIsBeingTypedThroughARefresh(t *testing.T) {
	page := openInbox(t, browser.Options{})
	const open = `fetch("/api/repos/acme/api/pulls", {method: "POST", body: JSON.stringify({title: %q})}).then(answer => answer.ok)`
	page.Go("/reviews?filter=tax")
	page.Press("/")
	page.Press("is:dra")
	browser.Eval[bool](page, fmt.Sprintf(open, "Tax")+`.then(() => `+fmt.Sprintf(open, "Logo")+`)`)

	page.WaitUntil(`htmx.ajax("GET", reviews.getAttribute("hx-get"), {source: reviews}) && document.querySelectorAll(".reviews-line").length == 1`)
	page.WaitText("1 hidden by this filter")
	page.WaitUntil(`search.value == "is:dra" && document.activeElement == search`)
	waitForSuggestions(page, "is:draft")
}

func TestTheFoldOfMutedBotsIsSkippedByTheKeysAndStaysOpenThroughARefresh(t *testing.T) {
	app := apptest.New(t)
	app.As("alice").OpenPull("Tax").RequestReview("bob")
	app.As("carol").OpenPull("Bump").RequestReview("bob")
	app.As("bob").OpenPull("Own")
	app.Admin().Post("/api/admin/bots", apptest.JSON{"connection": "", "login": "carol"})
	app.As("bob").Post(apptest.Notifications+"/mutes", apptest.JSON{"subject_type": "bots"})
	page := browser.Start(t).Session(t, app.URL, browser.Options{})
	page.SignIn("bob", apptest.Password)
	page.Go("/reviews")
	page.Press("jj")
	page.WaitUntil(`document.activeElement.textContent == "Own"`)

	page.Click(browser.Button("1 pull request by a muted bot"))
	page.WaitText("Bump")
	app.As("carol").OpenPull("Bump again").RequestReview("bob")
	page.WaitUntil(`htmx.ajax("GET", reviews.getAttribute("hx-get"), {source: reviews}) && reviews.innerText.includes("Bump again")`)
	page.Audit()
}
