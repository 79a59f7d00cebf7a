package browser

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"belfry/e2e/rig"
)

// Go opens a path of the site, or a whole URL, and returns the status of the page.
func (s *Session) Go(address string) int {
	s.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = s.base + address
	}
	_, _ = try(s, chromedp.Evaluate[bool](markLeft)) // a page that is still loading may not take it
	if response := run(s, "open "+address, chromedp.NavigateResponse(address)); response != nil {
		return int(response.Status)
	}
	return s.nextStatus("the page at " + address)
}

// SignIn signs in to Belfry with a password.
func (s *Session) SignIn(login, password string) {
	s.t.Helper()
	s.Go("/login")
	s.Fill(`input[name=login]`, login)
	s.Fill(`input[name=password]`, password)
	if status := s.load("sign in", chromedp.KeyEvent("\r")); status >= 400 || strings.HasPrefix(s.URL(), s.base+"/login") {
		s.t.Fatalf("%s is not signed in (%d) %s", login, status, s.describe())
	}
}

// Button selects the button, link or summary whose text or aria-label is label, which holds no double quote.
// Every method that takes a selector takes CSS, or XPath that begins with a slash, as this does.
func Button(label string) string {
	return fmt.Sprintf(`//*[self::button or self::a or self::summary][normalize-space()="%[1]s" or @aria-label="%[1]s"]`, label)
}

// element is a script expression for the first visible match, or undefined.
func element(selector string) string {
	return matches(selector) + ".find(e => e.checkVisibility())"
}

func matches(selector string) string {
	if strings.HasPrefix(selector, "/") {
		return fmt.Sprintf(`(r => Array.from({length: r.snapshotLength}, (_, i) => r.snapshotItem(i)))`+
			`(document.evaluate(%q, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE))`, selector)
	}
	return fmt.Sprintf(`[...document.querySelectorAll(%q)]`, selector)
}

// Click clicks the first visible match with the mouse, and does not wait for what follows.
func (s *Session) Click(selector string) {
	s.t.Helper()
	at := s.aim(selector)
	s.Do("click "+selector, chromedp.MouseClickXY(at.X, at.Y))
}

// Follow clicks something that loads a whole page, waits for it, and returns its status.
func (s *Session) Follow(selector string) int {
	s.t.Helper()
	Eval[bool](s, markLeft)
	s.Click(selector)
	return s.nextStatus("the page after " + selector)
}

// Some pages change their own address as they are left, so the browser's events do not tell when the next has come.
const markLeft = `window.isLeft = true`

// nextStatus waits for a page that has not been marked as left.
func (s *Session) nextStatus(what string) int {
	s.t.Helper()
	var status int
	rig.Eventually(s.t, what, func() bool {
		status, _ = try(s, chromedp.Evaluate[int](`window.isLeft || document.readyState != "complete" ? 0 : performance.getEntriesByType("navigation")[0].responseStatus`))
		return status != 0
	})
	return status
}

type point struct{ X, Y float64 }

// aim finds the middle of the first visible match. Pages take a quick second click in one place
// for half of a double click, so it pauses before such a click, as a person does.
func (s *Session) aim(selector string) point {
	s.t.Helper()
	s.wait(selector, `(e => e && getComputedStyle(e).pointerEvents != "none")(`+element(selector)+`)`)
	find := func() point {
		return Eval[point](s, `(e => {
			e.scrollIntoView({block: "center", inline: "center", behavior: "instant"})
			const r = e.getClientRects()[0]
			return {X: r.x + r.width / 2, Y: r.y + r.height / 2}
		})(`+element(selector)+`)`)
	}
	at := find()
	if math.Hypot(at.X-s.lastClick.X, at.Y-s.lastClick.Y) < 30 {
		time.Sleep(500 * time.Millisecond)
		at = find()
	}
	s.lastClick = at
	return at
}

func (s *Session) load(what string, step chromedp.Action[chromedp.Void]) int {
	s.t.Helper()
	response := run(s, what, func(ctx context.Context, _ *chromedp.Target) (*network.Response, error) {
		return chromedp.RunResponse(ctx, step)
	})
	if response == nil {
		s.t.Fatalf("%s: no page was loaded %s", what, s.describe())
	}
	return int(response.Status)
}

// Fill types text into a field, in place of what it held.
func (s *Session) Fill(selector, text string) {
	s.t.Helper()
	s.WaitFor(selector)
	Eval[string](s, `(e => (e.focus(), e.value = ""))(`+element(selector)+`)`)
	s.Press(text)
}

// Choose sets the value of a select, or of a time or date field, as picking it would.
func (s *Session) Choose(selector, value string) {
	s.t.Helper()
	s.WaitFor(selector)
	got := Eval[string](s, fmt.Sprintf(`(e => {
		e.value = %q
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}))
		return e.value
	})(%s)`, value, element(selector)))
	if got != value {
		s.t.Fatalf("%s does not take the value %q", selector, value)
	}
}

// Press sends keys to whatever has the focus. Package chromedp/kb names the special ones.
func (s *Session) Press(keys string) {
	s.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		// chromedp sends a key's character apart, which would type it even if the page has taken the key for itself.
		if len(events) == 3 {
			events[0].Text = events[1].Text
			events = slices.Delete(events, 1, 2)
		}
		for _, event := range events {
			_, err := chromedp.Call(s.Ctx, input.DispatchKeyEvent, *event)
			rig.Must(s.t, err)
		}
	}
}
