//go:build e2e

package e2e

import (
	"testing"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

// startWithPull is a Belfry in which alice has opened acme/api#1, which bob may write to.
func startWithPull(t *testing.T, env binary.Env) (belfry *binary.Belfry, alice rig.Client) {
	belfry = binary.Start(t, env)
	alice = belfry.CreateUser("alice")
	belfry.CreateUser("bob")
	alice.Post("/api/orgs", rig.JSON{"login": "acme"})
	alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api", "private": true})
	alice.Put("/api/repos/acme/api/collaborators/bob", rig.JSON{"permission": "write"})
	alice.Post("/api/repos/acme/api/pulls", rig.JSON{"title": "Add rate limits", "head_sha": "a1b2c3d"})
	return belfry, alice
}

func TestAnOpenThreadSaysItIsOutOfDate(t *testing.T) {
	chromium := browser.Start(t)
	for _, socket := range []string{"up", "blocked", "cut"} {
		t.Run("socket "+socket, func(t *testing.T) {
			belfry, api := startWithPull(t, nil)
			gate := newGate(t, belfry.URL)
			if socket == "blocked" {
				gate.cut()
			}
			alice, bob := chromium.Session(t, belfry.URL, browser.Options{}), chromium.Session(t, gate.URL, browser.Options{})
			alice.SignIn("alice", binary.Password)
			bob.SignIn("bob", binary.Password)
			bob.Go("/acme/api/pull/1")
			bob.Fill("#comment", "Half a thou")
			if socket != "blocked" {
				rig.Eventually(t, "the poll that an opened socket asks for", func() bool { return gate.polls.Load() > 0 })
			}
			if socket == "cut" {
				gate.cut()
			}

			alice.Go("/acme/api/pull/1")
			alice.Fill("#comment", "What do you say, @bob?")
			alice.Click(browser.Button("Comment"))
			alice.WaitText("alice commented on #1")
			bob.WaitText("1 new comment")
			bob.WaitUntil(`document.title.startsWith("(1) Add rate limits") && unread.textContent == "1"`)
			bob.WaitUntil(`presence.innerText.trim() == "alice is here too"`)
			alice.WaitUntil(`presence.innerText.trim() == "bob is here too" && comment.value == "" && banner.innerText == ""`)
			if bob.Count(".timeline > li") != 0 {
				t.Error("the page changed under its reader")
			}

			if socket == "up" {
				api.Patch("/api/repos/acme/api/pulls/1", rig.JSON{"head_sha": "f00dfeed"})
				bob.WaitText("New commits were pushed")
				bob.Audit()
			}
			bob.Click(browser.Button("Reload"))
			bob.WaitText("What do you say, @bob?")
			bob.WaitGone(".live-news")
			if draft := bob.Value("#comment"); draft != "Half a thou" {
				t.Errorf("the draft is now %q", draft)
			}
			if n := gate.sockets.Load(); n != 1 {
				t.Errorf("the page tried %d sockets", n)
			}
		})
	}
}

func TestThePollIsSlowerWithASocketAndSlowestWhenHidden(t *testing.T) {
	belfry, _ := startWithPull(t, nil)
	gate := newGate(t, belfry.URL)
	bob := browser.Start(t).Session(t, gate.URL, browser.Options{})
	bob.SignIn("bob", binary.Password)
	bob.Go("/acme/api/pull/1")
	browser.Eval[bool](bob, `{
		const set = setTimeout
		window.setTimeout = (run, wait) => (run.name == "poll" && (window.nextPoll = wait / 1000), set(run, wait))
		window.setHidden = value => {
			Object.defineProperty(document, "hidden", {value, configurable: true})
			return document.dispatchEvent(new Event("visibilitychange"))
		}
		setHidden(true)
	}`)
	bob.WaitUntil(`nextPoll > 40 && nextPoll < 60`)
	browser.Eval[bool](bob, `setHidden(false)`)
	bob.WaitUntil(`nextPoll > 20 && nextPoll <= 30`)
	gate.cut()
	bob.WaitUntil(`nextPoll <= 10`)
}

func TestTheInboxOffersWhatIsNew(t *testing.T) {
	belfry, alice := startWithPull(t, nil)
	bob := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	bob.SignIn("bob", binary.Password)
	alice.Post("/api/repos/acme/api/pulls/1/requested_reviewers", rig.JSON{"reviewers": []string{"bob"}})
	alice.Post("/api/repos/acme/api/issues", rig.JSON{"title": "Slow start", "assignees": []string{"bob"}})

	bob.WaitText("2 new")
	bob.WaitUntil(`document.title == "(2) Inbox · Belfry"`)
	if bob.Count(".line") != 0 {
		t.Error("lines appeared under the pointer")
	}
	bob.Follow(browser.Button("Show"))
	bob.WaitText("Slow start")
	alice.As("bob").Post("/api/user/notifications/read", rig.JSON{"all": true})
	bob.WaitUntil(`document.title == "Inbox · Belfry" && unread.textContent == "" && banner.innerText == ""`)
}
