package browser

import (
	"fmt"

	"github.com/chromedp/chromedp"

	"belfry/e2e/rig"
)

// Eval returns the value of a script expression, awaiting it if it is a promise. It works with scripts off too.
func Eval[T any](s *Session, expression string) T {
	s.t.Helper()
	return run(s, "evaluate", chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// WaitUntil waits until a script expression is truthy, through any page loads.
func (s *Session) WaitUntil(expression string) {
	s.t.Helper()
	s.wait(expression, expression)
}

func (s *Session) wait(what, expression string) {
	s.t.Helper()
	var err error
	if !rig.Poll(func() (done bool) {
		done, err = try(s, chromedp.Evaluate[bool](
			`(async () => document.readyState == "complete" && !!await (`+expression+`))()`, chromedp.EvalAwaitPromise))
		return done
	}) {
		s.t.Fatalf("gave up waiting for %s (last error: %v) %s", what, err, s.describe())
	}
}

// WaitFor waits until a match is visible.
func (s *Session) WaitFor(selector string) {
	s.t.Helper()
	s.wait(selector, element(selector))
}

// WaitGone waits until no match is visible.
func (s *Session) WaitGone(selector string) {
	s.t.Helper()
	s.wait(selector+" to go", "!"+element(selector))
}

// WaitText waits until the page shows the text. Any run of white space counts as one space.
func (s *Session) WaitText(text string) {
	s.t.Helper()
	s.wait(fmt.Sprintf("the text %q", text), fmt.Sprintf(`document.body.innerText.replace(/\s+/g, " ").includes(%q)`, text))
}

// Text returns what the first visible match shows, with each run of white space as one space.
func (s *Session) Text(selector string) string {
	s.t.Helper()
	s.WaitFor(selector)
	return Eval[string](s, element(selector)+`.innerText.replace(/\s+/g, " ").trim()`)
}

// Value returns what a field holds.
func (s *Session) Value(selector string) string {
	s.t.Helper()
	s.WaitFor(selector)
	return Eval[string](s, element(selector)+".value")
}

// Count returns the number of matches now, visible or not.
func (s *Session) Count(selector string) int {
	s.t.Helper()
	return Eval[int](s, matches(selector)+".length")
}

// URL returns the tab's address.
func (s *Session) URL() string {
	s.t.Helper()
	return Eval[string](s, "location.href")
}
