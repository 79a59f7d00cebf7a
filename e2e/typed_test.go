//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

// openAsBob signs bob in through a gate, and opens a page.
func openAsBob(t *testing.T, path string, options browser.Options) (*browser.Session, *gate) {
	belfry, _ := startWithPull(t, nil)
	gate := newGate(t, belfry.URL)
	bob := browser.Start(t).Session(t, gate.URL, options)
	bob.SignIn("bob", binary.Password)
	bob.Go(path)
	return bob, gate
}

func wantValue(t *testing.T, page *browser.Session, selector, want string) {
	t.Helper()
	if got := page.Value(selector); got != want {
		t.Fatalf("%s holds %q, want %q", selector, got, want)
	}
}

func TestTextTypedWhileACommentIsOnItsWayStays(t *testing.T) {
	bob, _ := openAsBob(t, "/acme/api/pull/1", browser.Options{})
	bob.Fill("#comment", "First thought")
	// This keeps the answer back until the test has typed.
	browser.Eval[bool](bob, `(send => !!(window.fetch = (...args) => send(...args).then(async answer => (await gate, answer))))(fetch),
		!!(window.gate = new Promise(open => window.openGate = open)), !comment.form.requestSubmit()`)
	bob.Press(" Second thought")
	browser.Eval[bool](bob, `!openGate()`)

	bob.WaitText("bob commented on #1")
	bob.WaitIdle()
	wantValue(t, bob, "#comment", "Second thought")
	bob.Reload()
	wantValue(t, bob, "#comment", "Second thought")
}

func TestTryingAgainAfterALostAnswerPostsOneComment(t *testing.T) {
	bob, gate := openAsBob(t, "/acme/api/pull/1", browser.Options{})
	bob.Fill("#comment", "Only once")
	gate.losesAnswers.Store(true)
	bob.Click(browser.Button("Comment"))
	bob.WaitFor("#offline")
	gate.losesAnswers.Store(false)

	bob.Click(browser.Button("Comment"))

	bob.WaitUntil(`comment.value == "" && offline.hidden`)
	if n := bob.Count(".timeline > li"); n != 1 {
		t.Errorf("it made %d comments", n)
	}
}

func TestGoingBackAfterALostAnswerOpensOneIssue(t *testing.T) {
	bob, gate := openAsBob(t, "/acme/api/issues/new", browser.Options{})
	bob.Fill("#title", "Only once")
	gate.losesAnswers.Store(true)
	bob.Follow(browser.Button("Create issue"))
	gate.losesAnswers.Store(false)
	bob.Back()
	bob.WaitUntil(`document.readyState == "complete" && document.getElementById("title")?.value == "Only once"`)
	time.Sleep(500 * time.Millisecond) // or the second press would count as half of a double click

	bob.Follow(browser.Button("Create issue"))

	if !strings.HasSuffix(bob.URL(), "/issues/2") {
		t.Errorf("the second try made %s", bob.URL())
	}
}

func TestAnEditInProgressOutlivesARedraw(t *testing.T) {
	belfry, api := startWithPull(t, nil)
	alice := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	alice.SignIn("alice", binary.Password)
	alice.Go("/acme/api/pull/1")
	alice.Click("#edit summary")
	alice.Fill("#title", "Mine")
	api.Patch("/api/repos/acme/api/pulls/1", rig.JSON{"title": "Theirs"})
	alice.Click(browser.Button("Reload"))
	alice.WaitUntil(`document.querySelector("h1").textContent.includes("Theirs")`)

	alice.Follow("#edit button.primary")

	alice.WaitText("This is the newer version")
	wantValue(t, alice, "#title", "Mine")
}

func TestTheSecondOfTwoButtonsCountsOnASlowLink(t *testing.T) {
	bob, _ := openAsBob(t, "/settings/notifications", browser.Options{})
	bob.SetLatency(400 * time.Millisecond)
	bob.Click(browser.Button("1 hour"))
	bob.Click(browser.Button("4 hours"))
	rig.Eventually(t, "the pause is the longer one", func() bool {
		return browser.Eval[bool](bob, `fetch("/api/user/notifications/dnd").then(answer => answer.json()).then(({until}) => Date.parse(until) > Date.now() + 3 * 3600_000)`)
	})
}

const (
	requestsCell = `select[aria-label="Review requests by mail"]`
	mentionsCell = `select[aria-label="Mentions by mail"]`
)

func TestTheGridSavesTheLastChoiceOnASlowLink(t *testing.T) {
	bob, _ := openAsBob(t, "/settings/notifications", browser.Options{})
	options := browser.Eval[[]string](bob, `[...document.querySelector('`+requestsCell+`').options].map(o => o.value)`)
	browser.Eval[bool](bob, `!document.querySelector('`+requestsCell+`').focus()`)
	bob.SetLatency(200 * time.Millisecond)

	bob.Press(kb.ArrowDown + kb.ArrowDown + kb.ArrowDown)
	bob.WaitText("Saved.")
	bob.Press(kb.ArrowUp)
	bob.WaitIdle()

	wantValue(t, bob, requestsCell, options[2])
	bob.Reload()
	wantValue(t, bob, requestsCell, options[2])
}

func TestACheckboxThatWasNotSavedGoesBackAndIsNamedByItsLabel(t *testing.T) {
	bob, _ := openAsBob(t, "/settings/notifications", browser.Options{})
	bob.SetOffline(true)
	bob.Click("#mail [name=excerpts]")
	bob.WaitText("Your change to “Quote what was said” may not be saved")
	bob.WaitGone("#mail :checked")
}

func TestAGridCellThatWasNotSavedGoesBackAndSaysSo(t *testing.T) {
	bob, _ := openAsBob(t, "/settings/notifications", browser.Options{})
	const warning = "“Review requests by mail” may not be saved"
	bob.SetOffline(true)
	bob.Choose(requestsCell, "off")
	bob.WaitText(warning)
	wantValue(t, bob, requestsCell, "default")
	bob.SetOffline(false)

	bob.Choose(mentionsCell, "digest")
	bob.WaitText("Saved.")
	bob.WaitText(warning)
	bob.Audit()

	bob.Choose(requestsCell, "off")
	bob.WaitGone("#offline")
}

func TestAFormOutlivesTheSession(t *testing.T) {
	setSession := func(page *browser.Session, path, fields string) {
		browser.Eval[int](page, fmt.Sprintf(`fetch(%q, {method: "POST", body: new URLSearchParams(%q)}).then(answer => answer.status)`, path, fields))
	}
	signIn := url.Values{"login": {"bob"}, "password": {binary.Password}}.Encode()

	bob, _ := openAsBob(t, "/settings/account", browser.Options{})
	bob.Fill("#name", "Nightly build")
	setSession(bob, "/logout", "")
	bob.Click(browser.Button("Create a token"))
	bob.WaitFor("#signed-out")
	setSession(bob, "/login", signIn)
	bob.Click(browser.Button("Create a token"))
	bob.WaitText("Copy the token now")
	bob.WaitGone("#signed-out")

	bob.Go("/acme/api/issues/new")
	bob.Fill("#title", "Slow start")
	bob.Fill("#body", "One line\rand another")
	setSession(bob, "/logout", "")
	bob.Follow(browser.Button("Create issue"))
	bob.WaitText("You are signed out")
	bob.Audit()
	setSession(bob, "/login", signIn)
	bob.Follow(browser.Button("Send it again"))
	bob.WaitText("One line and another")
}

func TestARefusalIsScrolledIntoView(t *testing.T) {
	for name, noScript := range map[string]bool{"with scripts": false, "without scripts": true} {
		t.Run(name, func(t *testing.T) {
			bob, _ := openAsBob(t, "/settings/account", browser.Options{NoScript: noScript, Width: browser.Phone})
			bob.Fill(`form[action*="/password"] [name=current_password]`, "not his password")
			bob.Fill("#password", "a new sample password")
			bob.Click(browser.Button("Set the password"))

			bob.WaitUntil(`(error => error?.getBoundingClientRect().bottom < innerHeight)(document.querySelector(".field-error"))`)
			if status := bob.Go(bob.URL()); status != http.StatusOK {
				t.Errorf("the address that was left gives %d", status)
			}
		})
	}
}
