//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

// socketGate is a proxy in front of Belfry that counts polls and WebSockets, and can cut the sockets.
type socketGate struct {
	URL            string
	sockets, polls atomic.Int32
	cut            context.CancelFunc
}

func newSocketGate(t *testing.T, belfry string) *socketGate {
	target, err := url.Parse(belfry)
	rig.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	open, cut := context.WithCancel(t.Context())
	gate := &socketGate{cut: cut}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/acme/api/pull/1/live/socket":
			gate.sockets.Add(1)
			r = r.WithContext(open)
		case "/acme/api/pull/1/live":
			gate.polls.Add(1)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	gate.URL = server.URL
	return gate
}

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
			gate := newSocketGate(t, belfry.URL)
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

func TestLocalWorkInABrowser(t *testing.T) {
	chromium := browser.Start(t)
	for name, noScript := range map[string]bool{"with scripts": false, "without scripts": true} {
		t.Run(name, func(t *testing.T) {
			belfry, _ := startWithPull(t, nil)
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
			press("Watch these", "Only pull requests and releases")
			bob.Audit()

			press("acme/api", "You watch pull requests and releases here.")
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
		})
	}
}
