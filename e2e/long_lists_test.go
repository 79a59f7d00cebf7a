//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/rig"
)

func TestLongListsArePagedInABrowser(t *testing.T) {
	belfry, alice := startWithPull(t, nil)
	for i := range 53 {
		name := fmt.Sprintf("service-%02d", i)
		alice.Post("/api/orgs/acme/repos", rig.JSON{"name": name})
		alice.Post("/api/repos/acme/"+name+"/pulls", rig.JSON{"title": "Update " + name})
		alice.Post("/api/repos/acme/"+name+"/pulls/1/requested_reviewers", rig.JSON{"reviewers": []string{"bob"}})
	}
	chromium := browser.Start(t)
	for _, options := range []browser.Options{{}, {NoScript: true}} {
		bob := chromium.Session(t, belfry.URL, options)
		bob.SignIn("bob", binary.Password)
		bob.Go("/reviews")
		bob.Follow("#requests a[rel=next]")
		bob.WaitText("51 to 53 of 53")
		if !options.NoScript {
			bob.Audit()
		}
		bob.Back()
		bob.WaitText("1 to 50 of 53")

		bob.Go("/notifications")
		bob.Follow(`#inbox-side a[href^="/notifications/repositories"]`)
		bob.Follow("a[rel=next]")
		if !options.NoScript {
			bob.Audit()
		}
		bob.Follow(`#inbox-repos a[href$="service-52"]`)
		if side := bob.Text("#inbox-side"); bob.Count("#inbox-lines .lines > li") != 1 || !strings.Contains(side, "service-52") {
			t.Errorf("the side of the filtered inbox says %s", side)
		}
	}

	belfry.API.Post("/api/admin/users", rig.JSON{"login": "dana", "email": "dana@example.com", "password": binary.Password, "admin": true})
	dana := chromium.Session(t, belfry.URL, browser.Options{})
	dana.SignIn("dana", binary.Password)
	dana.Go("/admin/orgs/acme")
	dana.Follow("#repos a[rel=next]")
	dana.WaitText("51 to 54 of 54")
	dana.Audit()
	dana.Fill("#repos input[type=search]", "-07")
	dana.Follow("#repos .long-list-search button")
	if found := dana.Text("#repos .list"); dana.Count("#repos .list > li") != 1 || !strings.Contains(found, "service-07") {
		t.Errorf("the search finds %s", found)
	}
}
