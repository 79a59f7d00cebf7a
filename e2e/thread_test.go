//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

func TestLocalWorkInABrowser(t *testing.T) {
	chromium := browser.Start(t)
	for name, noScript := range map[string]bool{"with scripts": false, "without scripts": true} {
		t.Run(name, func(t *testing.T) {
			belfry, alice := startWithPull(t, nil)
			bob := chromium.Session(t, belfry.URL, browser.Options{NoScript: noScript})
			press := func(label, shows string) {
				t.Helper()
				bob.Click(browser.Button(label))
				bob.WaitText(shows)
			}
			bob.SignIn("bob", binary.Password)
			bob.Go("/repos")
			press("Watch all: acme", "Watching all")
			press("Choose what to watch in acme/api", "Watch these")
			bob.Click(`#repo-1 input[value=issues]`)
			press("Watch these", "Only pull requests, releases, discussions and builds")
			bob.Audit()

			press("acme/api", "You watch pull requests, releases, discussions and builds here.")
			bob.Audit()
			press("Add rate limits", "alice opened this pull request")
			bob.Fill("#comment", "- [x] **tested**")
			press("Review", "Request changes")
			press("Approve", "bob approved #1")
			bob.Fill("[name=assignees][list]", "nobody")
			press("Assign", "There is no account")
			bob.Fill("[name=assignees][list]", "alice")
			press("Assign", "bob assigned alice #1")
			press("Unsubscribe", "You unsubscribed")
			bob.Audit()
			press("Close pull request", "bob closed #1 without merging")

			bob.Go("/acme/api")
			press("New issue", "Description")
			bob.Audit()
			bob.Fill("#title", "Slow start")
			press("Create issue", "bob opened this issue")

			bob.Go("/acme/api/pulls/new")
			bob.Fill("#title", "Start faster")
			bob.Click("[name=draft]")
			press("Create pull request", "bob opened this pull request")
			press("Ready for review", "Merge")
			bob.Fill("[name=reviewers][list]", "alice")
			press("Ask", "bob asked alice to review #3")
			alice.Post("/api/repos/acme/api/pulls/3/reviews", rig.JSON{"event": "APPROVE"})
			browser.Eval[bool](bob, `(window.confirm = () => true)()`)
			press("Merge", "bob merged #3")
			bob.WaitText("alice approved #3")

			bob.Go("/acme/api/releases/new")
			bob.Fill("#tag_name", "v1.0.0")
			bob.Click("[name=draft]")
			press("Create release", "This release is a draft")
			press("Publish", "bob published v1.0.0")
			bob.Audit()
		})
	}
}

func TestACommentIsNeitherLostNorDoubled(t *testing.T) {
	belfry, _ := startWithPull(t, nil)
	gate := newGate(t, belfry.URL)
	bob := browser.Start(t).Session(t, gate.URL, browser.Options{})
	wantDraft := func(after, want string) {
		t.Helper()
		if got := bob.Value("#comment"); got != want {
			t.Fatalf("after %s the draft is %q", after, got)
		}
	}
	bob.SignIn("bob", binary.Password)
	bob.Go("/acme/api/pull/1")
	bob.Fill("#comment", "Half a thought")
	bob.Go("/acme/api/pull/1")
	wantDraft("a reload", "Half a thought")

	gate.refusesPosts.Store(true)
	bob.Click(browser.Button("Comment"))
	bob.WaitFor("#offline")
	wantDraft("the proxy's error page", "Half a thought")
	gate.refusesPosts.Store(false)

	browser.Eval[bool](bob, `fetch("/logout", {method: "POST"}).then(answer => answer.ok)`)
	bob.Click(browser.Button("Comment"))
	bob.Fill("[name=login]", "bob")
	bob.Fill("[name=password]", binary.Password+"\r")
	wantDraft("signing in again", "Half a thought")

	bob.WaitUntil(`window.htmx`)
	browser.Eval[int](bob, `[1, 2].map(() => comment.form.requestSubmit()).length`)
	bob.WaitText("bob commented on #1")
	// The form's requests go in order, so a second one would be on the page before this.
	bob.WaitUntil(`comment.value == "" && !document.querySelector(".htmx-request")`)
	bob.Fill("#comment", "The other half")
	bob.Click(browser.Button("Comment"))
	bob.WaitUntil(`timeline.innerText.includes("The other half") && comment.value == ""`)
	bob.Go("/acme/api/pull/1")
	wantDraft("it was sent", "")
	if n := bob.Count(".timeline > li"); n != 2 {
		t.Errorf("the two halves made %d comments", n)
	}
}

func TestAFormIsSentOnceOnADoubleClick(t *testing.T) {
	belfry, _ := startWithPull(t, nil)
	bob := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	bob.SignIn("bob", binary.Password)
	bob.Go("/acme/api/issues/new")
	bob.Fill("#title", "Slow start")
	sent := browser.Eval[int](bob, `{
		let sent = 0
		addEventListener("submit", event => (sent += !event.defaultPrevented, event.preventDefault()))
		for (const click of [1, 2]) document.querySelector("#title").form.requestSubmit()
		sent
	}`)
	if sent != 1 {
		t.Errorf("it was sent %d times", sent)
	}
}

func TestWideTablesAndLongCheckNamesCanBeReadOnAPhone(t *testing.T) {
	belfry, alice := startWithPull(t, nil)
	alice.Post("/api/repos/acme/api/issues/1/comments", rig.JSON{
		"body": "benchmark|nanoseconds|allocations|percentile|difference|confidence\n-|-|-|-|-|-\nParseRequest|1|2|3|4|5",
	})
	alice.Post("/api/repos/acme/api/statuses/a1b2c3d", rig.JSON{"state": "failure", "context": "ci/" + strings.Repeat("integration_", 8) + "arm64"})
	bob := browser.Start(t).Session(t, belfry.URL, browser.Options{Width: 390})
	bob.SignIn("bob", binary.Password)
	bob.Go("/acme/api/pull/1")
	for fault, expression := range map[string]string{
		"a word in the table is broken": `[...document.querySelectorAll(".prose th")].some(cell => cell.offsetHeight > 40)`,
		"the check's name is cut off":   `(name => name.scrollWidth > name.clientWidth)(document.querySelector("#checks .grow"))`,
	} {
		if browser.Eval[bool](bob, expression) {
			t.Error(fault)
		}
	}
	bob.Audit()
}
