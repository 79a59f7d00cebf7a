//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

// waitForPane waits until the pane shows the thread with a title, with all the text that it will get.
func waitForPane(page *browser.Session, title string) {
	page.WaitUntil(fmt.Sprintf(`document.querySelector("#pane:not([aria-busy]):not(:has([data-text-later])) h1")?.innerText.startsWith(%q)`, title+" #"))
}

func sendComment(page *browser.Session) {
	page.Do("press Ctrl+Enter", chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
}

// auditPane is Audit for the pane beside the list, in each of its layouts. A phone's width would close it.
func auditPane(t *testing.T, page *browser.Session) {
	t.Helper()
	for _, look := range []browser.Options{{Width: 1000, Dark: true}, {Width: 1600}, {Width: browser.Desktop}} {
		page.SetWidth(look.Width)
		page.SetDark(look.Dark)
		page.WaitFor(".pane-frame .pane")
		if faults := page.Axe(); len(faults) > 0 || page.ScrollsSideways() {
			t.Errorf("at %d px, dark %t, the pane scrolls sideways or has the faults %q", look.Width, look.Dark, faults)
		}
	}
}

func TestThePaneFollowsTheKeys(t *testing.T) {
	for _, latency := range []time.Duration{0, 300 * time.Millisecond} {
		t.Run(fmt.Sprint("latency ", latency), func(t *testing.T) {
			page := openInbox(t, browser.Options{})
			page.Go("/notifications?unread=true")
			page.SetLatency(latency)
			press := func(keys, title, lines, unread string) {
				t.Helper()
				page.Press(keys)
				waitForPane(page, title)
				page.WaitIdle()
				waitForTitles(page, ".line", lines)
				waitForTitles(page, ".unread", unread)
				waitForTitles(page, ".line:has([aria-current]):focus-within", title)
			}

			press("j"+kb.Enter, "Five", "Five Four Three Two One", "Four Three Two One")
			press("j", "Four", "Five Four Three Two One", "Three Two One")
			page.WaitText("Mark all 3 read")
			press("e", "Three", "Five Three Two One", "Two One")
			press("U", "Three", "Five Three Two One", "Three Two One")
			press("ks", "Five", "Five Three Two One", "Three Two One")
			press("h"+kb.Enter, "Three", "Three Two One", "Two One")

			press("z", "Five", "Five Three Two One", "Two One")
			press("eU", "Three", "Three Two One", "Three Two One")

			page.Reload()
			press("", "Three", "Three Two One", "Three Two One")
			press("ee", "One", "One", "")
			page.Press("e")
			page.WaitGone("#pane")
			page.WaitText("All caught up")
		})
	}
}

// replyScene is bob's inbox with the pull requests One and Two, both of which wait for his review.
type replyScene struct {
	*browser.Session
	t     *testing.T
	alice rig.Client
	// losesAnswer makes the proxy in front of Belfry answer the next reply with 502, after Belfry has taken it.
	losesAnswer *atomic.Bool
}

func startReplyScene(t *testing.T, options browser.Options) replyScene {
	belfry := binary.Start(t, nil)
	s := replyScene{t: t, alice: belfry.CreateUser("alice"), losesAnswer: new(atomic.Bool)}
	belfry.CreateUser("bob")
	s.alice.Post("/api/orgs", rig.JSON{"login": "acme"})
	s.alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api"})
	for i, title := range []string{"One", "Two"} {
		s.alice.Post("/api/repos/acme/api/pulls", rig.JSON{"title": title, "body": "About " + title, "head_sha": "abc"})
		s.alice.Post(fmt.Sprintf("/api/repos/acme/api/pulls/%d/requested_reviewers", i+1), rig.JSON{"reviewers": []string{"bob"}})
	}
	target, err := url.Parse(belfry.URL)
	rig.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(answer *http.Response) error {
		if strings.HasSuffix(answer.Request.URL.Path, "/reply") && s.losesAnswer.Swap(false) {
			return http.ErrAbortHandler
		}
		return nil
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	s.Session = browser.Start(t).Session(t, server.URL, options)
	s.SignIn("bob", binary.Password)
	return s
}

// wantAliceTold checks her only line, and so how often bob has replied.
func (s replyScene) wantAliceTold(sentence string, count int) {
	s.t.Helper()
	if got, want := items[ownLine](s.alice, "/api/user/notifications"), (ownLine{sentence, count, true}); len(got) != 1 || got[0] != want {
		s.t.Errorf("alice's inbox: want %+v, got %+v", want, got)
	}
}

func (s replyScene) wantDraft(text string) {
	s.t.Helper()
	s.WaitUntil(fmt.Sprintf(`document.getElementById("reply-text")?.value === %q`, text))
}

func TestADraftSurvivesAndIsPostedOnce(t *testing.T) {
	const text = "seems fine, see you"
	s := startReplyScene(t, browser.Options{})
	s.SetLatency(300 * time.Millisecond)
	s.Press("jr" + text) // Most of these letters are keys too, and all are typed before the pane has come.
	s.wantDraft(text)
	s.SetLatency(0)
	waitForTitles(s.Session, ".line", "Two One")

	s.Press(kb.Escape + "j")
	waitForPane(s.Session, "One")
	s.wantDraft("")
	s.Press("k")
	waitForPane(s.Session, "Two")
	s.wantDraft(text)
	s.Reload()
	s.wantDraft(text)

	s.SetOffline(true)
	s.Click("#reply .primary")
	s.WaitText("may not have been sent")
	s.SetOffline(false)
	s.losesAnswer.Store(true)
	s.Click("#reply .primary")
	s.WaitUntil(`document.querySelector("#conversation").innerText.includes("` + text + `")`)
	s.WaitText("may not have been sent")
	s.Reload()
	s.wantDraft(text)

	s.DoubleClick("#reply .primary", 150*time.Millisecond)
	s.WaitText("You commented on #2.")
	s.wantDraft("")
	s.wantAliceTold("bob commented on #2: Two", 1)

	s.Fill("#reply-text", text) // Saying it again on purpose is a new comment.
	sendComment(s.Session)
	s.WaitUntil(`document.querySelectorAll(".pane-note").length == 3`)
	s.wantAliceTold("bob commented on #2: Two", 2)
}

func TestAReplyThatFailsAfterMovingOnIsReported(t *testing.T) {
	s := startReplyScene(t, browser.Options{})
	s.Press("jrShip it")
	s.wantDraft("Ship it")
	s.alice.Patch("/api/repos/acme/api/pulls/2", rig.JSON{"head_sha": "def"})
	s.SetLatency(500 * time.Millisecond)
	s.Press(kb.Escape + "A" + kb.Enter + "e")

	waitForPane(s.Session, "One")
	if words := s.Text("#reply-toasts .toast"); !strings.Contains(words, "New commits were pushed") {
		t.Errorf("the toast reads %q", words)
	}
	s.SetLatency(0)
	s.Follow(browser.Button("Go back to #2"))
	s.wantDraft("Ship it")
	s.WaitText("New commits were pushed since you opened or reviewed this earlier")
	s.Click("#approve")
	s.WaitText("You approved #2.")
	s.wantAliceTold("bob approved #2: Two", 1)
}

func TestAnOpenPaneOffersNewsAndSaysWhenItCannotLoad(t *testing.T) {
	s := startReplyScene(t, browser.Options{})
	s.Press("jrHalf a")
	s.wantDraft("Half a")
	s.alice.Post("/api/repos/acme/api/issues/2/comments", rig.JSON{"body": "Wait, @bob"})
	s.WaitText("1 update to this thread")
	s.Press(kb.Escape + "e")
	s.WaitText("there is news that you have not seen")
	waitForPane(s.Session, "One")

	s.Press("k")
	waitForPane(s.Session, "Two")
	s.WaitGone("#line-2.unread") // The pane marks its thread read only after it is drawn.
	s.alice.Post("/api/repos/acme/api/issues/2/comments", rig.JSON{"body": "Go ahead"})
	s.Click("#pane-news a")
	s.WaitUntil(`document.querySelector("#first-unread + *")?.innerText.includes("Go ahead")`)
	s.WaitGone("#pane-news .live-news")
	s.wantDraft("Half a")

	s.SetOffline(true)
	s.Click(".line:last-child .line-link")
	s.WaitText("Belfry did not answer")
	if s.Count("#reply") != 0 {
		t.Error("the last thread's reply box is still there")
	}
	s.SetOffline(false)
	s.Click(browser.Button("Try again"))
	waitForPane(s.Session, "One")
}

func TestThePaneIsAPageOnAPhoneAndWithoutScripts(t *testing.T) {
	for name, options := range map[string]browser.Options{"phone": {Width: browser.Phone}, "no scripts": {NoScript: true}} {
		t.Run(name, func(t *testing.T) {
			s := startReplyScene(t, options)
			s.WaitText("#2: Two About Two")
			s.Follow(".line-link")
			s.Fill("#reply-text", "Needs a test")
			s.DoubleClick(browser.Button("Request changes"), 100*time.Millisecond)
			s.WaitText("You requested changes on #2.")
			s.WaitText("bob requested changes")
			s.wantAliceTold("bob requested changes on #2: Two", 1)

			s.Follow(browser.Button("Done"))
			s.WaitText("1 thread marked done")
			waitForTitles(s.Session, ".line", "One")
		})
	}
}

func TestKeysThatOutrunThePaneStayWithTheirThread(t *testing.T) {
	s := startReplyScene(t, browser.Options{})
	s.SetLatency(500 * time.Millisecond)
	s.Press("j" + kb.Enter + "Aj")
	waitForPane(s.Session, "One")
	waitForTitles(s.Session, ".unread", "Two") // It was passed before it was drawn.
	if s.Count("#approve:focus") != 0 {
		t.Error("the key that was pressed on Two has gone to One's Approve")
	}

	s.Press("krFor two")
	s.Click(".line:last-child .line-link")
	waitForPane(s.Session, "One")
	s.wantDraft("")
	s.Click(".line:first-child input")
	s.Click(".line:first-child input")
	s.Press("A e")
	waitForPane(s.Session, "Two")
	waitForTitles(s.Session, ".line", "Two")
	s.wantDraft("For two")
	if told := inboxSentences(s.alice); len(told) != 0 {
		t.Errorf("alice was told %q", told)
	}
}

func TestThePaneStaysForAReplyThatWasBegunAsItsLineLeft(t *testing.T) {
	s := startReplyScene(t, browser.Options{})
	s.Press("j" + kb.Enter)
	waitForPane(s.Session, "Two")
	s.SetLatency(400 * time.Millisecond)
	s.Press("xerOne more")
	waitForTitles(s.Session, ".line", "One")
	s.WaitIdle()
	s.Press(" note")
	s.wantDraft("One more note")
	waitForPane(s.Session, "Two")
}

func TestAReplyThatHasNoBoxDoesNotActAsKeys(t *testing.T) {
	s := startReplyScene(t, browser.Options{})
	s.alice.Post("/api/repos/acme/api/deployments", rig.JSON{"environment": "staging", "reviewers": []string{"bob"}})
	s.Reload()
	s.Press("jr")
	s.WaitText("This cannot be answered from here. Press Esc to go on.")
	s.Press("we need these" + kb.Escape + "jr")
	s.WaitFor("#reply-text:focus")

	s.Press("see")
	s.SetWidth(800)
	s.WaitFor(".pane-alone #reply-text:focus")
	s.Press(" these")
	s.wantDraft("see these")
	s.Press(kb.Escape + kb.Escape)
	s.WaitUntil(`document.querySelectorAll(".line").length == 3`)
}

func TestAReviewStaysPinnedWhileThePaneIsDrawnAnew(t *testing.T) {
	s := startReplyScene(t, browser.Options{})
	push := func(head string) { s.alice.Patch("/api/repos/acme/api/pulls/2", rig.JSON{"head_sha": head}) }
	s.DoubleClick(".line-link", 150*time.Millisecond)
	waitForPane(s.Session, "Two")
	push("def")
	s.Fill("#reply-text", "Looking")
	s.Click("#reply .primary")
	s.WaitFor("#head-moved")
	s.Click("#approve")
	s.WaitText("your review was not sent")
	s.WaitUntil(`document.querySelector("#reply [name=seen_head]").value == "def"`)

	s.losesAnswer.Store(true)
	s.Click("#approve")
	s.WaitText("may not have been sent")
	push("123")
	s.Reload()
	s.Click("#approve")
	s.WaitText("You approved #2.")
	s.wantAliceTold("bob approved #2: Two", 2)
	s.WaitFor("#head-moved")
}
