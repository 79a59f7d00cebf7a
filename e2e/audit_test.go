//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"belfry/app/demo"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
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

func TestEveryPageIsAccessibleInBothThemesAndFitsAPhone(t *testing.T) {
	belfry := binary.New(t, nil)
	belfry.ServeWith(belfry.Command("demo", "--every=0"))
	page := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	auditFrom(t, page, "/login")

	page.SignIn(demo.Admin, demo.Password)
	status := browser.Eval[int](page, fmt.Sprintf(`fetch("/api/admin/connections", {method: "POST", body: %q}).then(r => r.status)`,
		`{"name": "sample", "kind": "gitea", "url": "`+belfry.URL+`", "secret": "a sample secret"}`))
	if status != http.StatusCreated {
		t.Fatalf("connecting a forge answered %d", status)
	}
	seen := auditFrom(t, page, "/notifications", "/acme/api", "/acme/api/webhooks")
	for _, shape := range []string{
		"/notifications?box=done", "/notifications/history", "/reviews", "/settings/notifications", "/settings/account",
		"/repos", "*/pull/*", "*/issues/*", "/webhooks/*", "/admin/connections/sample", "/admin/people",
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
	for _, address := range []string{"/reviews", "/notifications?reason=review_requested&q=the", "/notifications"} {
		page.Go(address)
		page.Audit()
	}
	page.Click(".line-select input")
	page.Click(".line [data-action=mute] summary")
	page.Audit()
}
