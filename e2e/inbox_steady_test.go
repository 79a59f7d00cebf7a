//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

// openLongInbox signs bob in to an inbox whose lines are called 1 to 40, from the top.
func openLongInbox(t *testing.T, options browser.Options) (page *browser.Session, mention func(line int)) {
	const count = 40
	belfry := binary.Start(t, nil)
	alice, bob := belfry.CreateUser("alice"), belfry.CreateUser("bob")
	alice.Post("/api/orgs", rig.JSON{"login": "acme"})
	alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api"})
	bob.Put("/api/repos/acme/api/subscription", nil)
	for line := count; line > 0; line-- {
		alice.Post("/api/repos/acme/api/issues", rig.JSON{"title": fmt.Sprint(line)})
	}
	page = browser.Start(t).Session(t, belfry.URL, options)
	page.SignIn("bob", binary.Password)
	return page, func(line int) {
		alice.Post(fmt.Sprintf("/api/repos/acme/api/issues/%d/comments", count+1-line), rig.JSON{"body": "Look, @bob"})
	}
}

// waitForAllBut waits until the page lists the lines 1 to 40 in order, less some.
func waitForAllBut(page *browser.Session, gone ...int) {
	var titles []string
	for line := 1; line <= 40; line++ {
		if !slices.Contains(gone, line) {
			titles = append(titles, fmt.Sprint(line))
		}
	}
	waitForTitles(page, ".line", strings.Join(titles, " "))
	page.WaitIdle()
}

// inLine selects a part of the line with a title. The part is in XPath.
func inLine(title int, part string) string {
	return fmt.Sprintf(`//li[contains(@class, "line")][.//b[.="%d"]]//%s`, title, part)
}

func wantOnScreen(t *testing.T, page *browser.Session, title int) {
	t.Helper()
	if !browser.Eval[bool](page, fmt.Sprintf(`(({top, bottom}) => top >= 0 && bottom <= innerHeight)(
		[...document.querySelectorAll(".line-link b")].find(b => b.textContent == "%d").getBoundingClientRect())`, title)) {
		t.Errorf("line %d is off the screen, which is scrolled to %d", title, browser.Eval[int](page, "Math.round(scrollY)"))
	}
}

const (
	doneButton  = `button[@data-action="done"]`
	currentLine = ".line:focus-within"
)

func TestKeysActOnTheLinesThatWereDrawn(t *testing.T) {
	for _, latency := range []time.Duration{0, 300 * time.Millisecond} {
		t.Run(fmt.Sprint("latency ", latency), func(t *testing.T) {
			page, mention := openLongInbox(t, browser.Options{})
			page.Press(strings.Repeat("j", 21))
			mention(22)
			page.WaitText("1 new")
			page.SetLatency(latency)

			for range 4 {
				page.Press("e")
				if latency == 0 {
					page.WaitIdle()
				}
			}
			waitForAllBut(page, 21, 23, 24)
			waitForTitles(page, currentLine, "25")
			waitForTitles(page, ".unread:has(.accent)", "22")

			page.Press("ezzzz")
			page.WaitUntil(`flash.textContent.includes("Undone") && !window.undo`)
			waitForAllBut(page)

			page.Follow(browser.Button("Show"))
			page.WaitUntil(`document.querySelector(".line").innerText.includes("alice mentioned you in #19: 22")`)
		})
	}
}

func TestTapsActOnTheLinesThatWereDrawn(t *testing.T) {
	for name, noScript := range map[string]bool{"with scripts": false, "without scripts": true} {
		t.Run(name, func(t *testing.T) {
			page, mention := openLongInbox(t, browser.Options{Width: browser.Phone, NoScript: noScript})
			mention(22)

			page.Click(inLine(21, doneButton))
			waitForAllBut(page, 21)
			wantOnScreen(t, page, 22)
			page.WaitText("1 new")
			page.Click(inLine(22, doneButton))
			page.WaitText("there is news that you have not seen")

			page.Click(inLine(24, `*[@data-action="mute"]//summary`))
			page.Click(inLine(24, `*[@data-action="mute"]//button[@value="1h"]`))
			waitForTitles(page, ".is-muted", "24")
			wantOnScreen(t, page, 24)
			if first := page.Text(".line-link b"); first != "1" {
				t.Errorf("a mute brought line %s to the top", first)
			}
		})
	}
}

func TestBackReturnsToTheSameTicksAndPlace(t *testing.T) {
	for name, noScript := range map[string]bool{"with scripts": false, "without scripts": true} {
		t.Run(name, func(t *testing.T) {
			page, mention := openLongInbox(t, browser.Options{NoScript: noScript})
			page.Go("/notifications?unread=true")
			page.Click(inLine(32, "input"))
			page.Click(inLine(33, "input"))
			page.Follow(inLine(31, `a[contains(@class, "line-out")]`))
			page.WaitText("alice opened this issue")
			if !noScript {
				mention(35)
			}

			page.Back()

			waitForAllBut(page, 31)
			wantOnScreen(t, page, 32)
			page.Click(`#selection [data-action=done]`)
			waitForAllBut(page, 31, 32, 33)
			if !noScript {
				page.Reload()
				waitForTitles(page, ".line:first-child", "35")
			}
		})
	}
}

func TestAKeyThatFailedTriesTheSameLineAgain(t *testing.T) {
	page, _ := openLongInbox(t, browser.Options{})
	page.Press("jj")
	page.SetOffline(true)
	page.Press("eee")
	page.WaitFor("#offline")
	page.WaitIdle()
	waitForTitles(page, currentLine, "2")

	page.SetOffline(false)
	page.Press("e")
	waitForAllBut(page, 2)
	page.WaitGone("#offline")
}

func TestAHalfTypedSnoozeTimeStopsOnlyItsOwnButton(t *testing.T) {
	page := openInbox(t, browser.Options{})
	page.Click(".line-select input")
	page.Click("#selection [data-action=snooze] summary")
	page.Fill("[name=time]", "12")
	page.Click(".inbox-snooze-time button")
	page.WaitFor("[name=time]:focus:invalid")
	page.Press(kb.Escape)

	page.Click(`.line:last-child [data-action=save]`)
	waitForTitles(page, ".line:has([data-action=unsave])", "One")
	page.Click("#selection [data-action=done]")
	waitForTitles(page, ".line", "Four Three Two One")
}

// Each case presses its keys while the first answer is still on its way.
func TestKeysThatAreFasterThanAnswers(t *testing.T) {
	page, _ := openLongInbox(t, browser.Options{})
	var gone []int
	press := func(keys string, done ...int) {
		t.Helper()
		page.Go("/notifications")
		page.SetLatency(400 * time.Millisecond)
		page.Press(keys)
		gone = append(gone, done...)
		waitForAllBut(page, gone...)
		page.SetLatency(0)
	}
	want := func(claim, expression string) {
		t.Helper()
		if !browser.Eval[bool](page, "Boolean("+expression+")") {
			t.Errorf("want: %s", claim)
		}
	}

	press("je/re", 1)
	want("the search box keeps the focus and its text", `document.activeElement == search && search.value == "re"`)

	press("jeh", 2)
	want("the menu stays open", `document.activeElement.closest(".line .menu[open]")`)

	press("jxjxejxejx", 3, 4, 5)
	want("a line ticked after the last key stays ticked", `document.querySelector(".line :checked")`)

	press("h"+strings.Repeat("j", 40)+"ee", 40)
	want("no menu opens", `!document.querySelector(".menu[open]")`)
}

func TestBackFromAnyPageKeepsTheListAndItsUndo(t *testing.T) {
	page, mention := openLongInbox(t, browser.Options{})
	page.Press("je")
	waitForAllBut(page, 1)
	mention(30)
	page.Press("gr")
	page.WaitFor("#reviews")
	page.Back()
	waitForAllBut(page, 1)

	page.Press("z")

	waitForAllBut(page)
}
