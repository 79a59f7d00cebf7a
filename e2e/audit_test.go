//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"belfry/app/demo"
	"belfry/app/send"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

var (
	particulars = regexp.MustCompile(`^/acme/\w+|\d+|\?.*`)
	inboxBox    = regexp.MustCompile(`^/notifications\?box=\w+$`)
)

// shapeOf is what the addresses of pages that look alike have in common.
func shapeOf(address string) string {
	if inboxBox.MatchString(address) {
		return address
	}
	return particulars.ReplaceAllStringFunc(address, func(part string) string {
		if strings.HasPrefix(part, "?") {
			return ""
		}
		return "*"
	})
}

// auditFrom audits one page of each shape that links lead to, and returns the shapes.
func auditFrom(t *testing.T, page *browser.Session, queue ...string) map[string]bool {
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if seen[shapeOf(queue[0])] {
			continue
		}
		seen[shapeOf(queue[0])] = true
		if status := page.Go(queue[0]); status != http.StatusOK {
			t.Errorf("a link leads to %s, which answers %d", queue[0], status)
		}
		page.Audit()
		queue = append(queue, browser.Eval[[]string](page,
			`[...document.links].filter(a => a.origin == location.origin && !a.pathname.startsWith("/api/") && a.pathname != "/metrics").map(a => a.pathname + a.search)`)...)
	}
	return seen
}

// addEveryKindOfThread adds to acme/api as the person who is signed in.
func addEveryKindOfThread(t *testing.T, page *browser.Session) {
	sha := strings.Repeat("2", 40)
	for _, call := range [][3]string{
		{"PUT", "branches/main", `{"sha": "` + sha + `", "title": "Tidy up"}`},
		{"POST", "statuses/" + sha, `{"context": "lint", "state": "failure", "target_url": "https://ci.example/1"}`},
		{"POST", "commits/" + sha + "/comments", `{"body": "Why this?"}`},
		{"POST", "discussions", `{"title": "Which queue?", "labels": ["idea", "infra"]}`},
		{"POST", "alerts", `{"title": "A weak cipher"}`},
		{"POST", "deployments", `{"environment": "staging", "reviewers": ["bob"]}`},
	} {
		if !browser.Eval[bool](page, fmt.Sprintf(`fetch("/api/repos/acme/api/" + %q, {method: %q, body: %q}).then(r => r.ok)`, call[1], call[0], call[2])) {
			t.Fatalf("%s %s was refused", call[0], call[1])
		}
	}
}

func TestEveryPageIsAccessibleInBothThemesAndFitsAPhone(t *testing.T) {
	keys, err := send.NewVAPID()
	rig.Must(t, err)
	belfry := binary.New(t, binary.Env{
		"VAPID_PUBLIC_KEY": keys.PublicKey, "VAPID_PRIVATE_KEY": keys.PrivateKey, "VAPID_SUBJECT": "mailto:root@example.com",
	})
	belfry.ServeWith(belfry.Command("demo", "--every=0"))
	page := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	auditFrom(t, page, "/login")

	page.SignIn(demo.Admin, demo.Password)
	// Under another name, so that links to the forge do not count as Belfry's own.
	forge := strings.Replace(belfry.URL, "127.0.0.1", "localhost", 1)
	status := browser.Eval[int](page, fmt.Sprintf(`fetch("/api/admin/connections", {method: "POST", body: %q}).then(r => r.status)`,
		`{"name": "sample", "kind": "gitea", "url": "`+forge+`", "secret": "a sample secret"}`))
	if status != http.StatusCreated {
		t.Fatalf("connecting a forge answered %d", status)
	}
	addEveryKindOfThread(t, page)
	seen := auditFrom(t, page, "/notifications", "/acme/api", "/acme/api/webhooks")
	for _, shape := range []string{
		"/notifications?box=done", "/notifications/history", "/notifications/thread/*", "/reviews", "/settings/notifications", "/settings/account",
		"/repos", "*/pull/*", "*/issues/*", "/webhooks/*", "/admin/connections/sample", "/admin/connections/sample/webhooks/new", "/admin/people",
		"/settings/rules", "/settings/rules/*", "/settings/first-steps", "/settings/forges", "/settings/chat", "/admin/slack", "/admin/connections/new", "/admin/people/bob", "/admin/bots", "/admin/orgs/acme", "/admin/status",
		"*/builds", "*/builds/*", "*/discussions", "*/discussions/*", "*/commits/*", "*/alerts/*", "*/deployments/*", "*/escalation",
	} {
		if !seen[shape] {
			t.Errorf("no link leads to %s", shape)
		}
	}

	page.Go("/no/such/page")
	page.Audit()

	page.Click(browser.Button("Your account"))
	page.Follow(browser.Button("Sign out"))
	page.SignIn(demo.Reviewer, demo.Password)
	for _, address := range []string{
		"/reviews", "/notifications/history?thread=acme/api%231", "/notifications/history?thread=nonsense",
		"/notifications?reason=review_requested&q=the",
		"/notifications?filter=label:bug+is:open", "/notifications?filter=lable:bug", "/notifications/views/1", "/reviews?filter=-is:draft", "/notifications",
	} {
		page.Go(address)
		page.Audit()
	}
	page.Click(".line-select input")
	page.Click(".line [data-action=mute] summary")
	page.Audit()

	page.Go("/notifications?q=gateway")
	page.WaitText("carol: @bob prod is double-charging")
	page.Click(".line-link")
	page.WaitText("attempt=1 timeout")
	auditPane(t, page)
}

func TestTheFirstRunIsAccessibleAndFitsAPhone(t *testing.T) {
	belfry := binary.New(t, nil)
	belfry.Serve()
	page := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	page.Go("/")
	page.WaitText("no account yet")
	page.Audit()

	page.Go(regexp.MustCompile(`http\S+/setup/\w+`).FindString(belfry.Log()))
	page.Fill("[name=login]", "ann")
	page.Fill("[name=email]", "ann@example.com")
	page.Fill("[name=password]", "short")
	page.Follow(browser.Button("Create the account"))
	page.WaitText("Needs at least 8 characters")
	page.Audit()
	page.Fill("[name=password]", binary.Password)
	page.Follow(browser.Button("Create the account"))
	page.WaitFor("#checklist")
	page.Audit()

	page.Follow(browser.Button("Invite"))
	page.Fill("[name=login]", "bob")
	page.Fill("[name=email]", "bob@example.com")
	page.Click(browser.Button("Invite"))
	link := page.Text("#invitation code")
	page.Audit()

	page.Click(browser.Button("Your account"))
	page.Follow(browser.Button("Sign out"))
	page.Go(link)
	page.Audit()
	page.Fill("[name=password]", binary.Password)
	page.Follow(browser.Button("Set the password and sign in"))
	page.WaitText("Welcome, bob")
	page.Go("/reviews")
	page.Audit()
}
