//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

const inboxAPI = "/api/user/notifications"

type inboxPage struct {
	Items []json.RawMessage
	Next  string
}

func get(c rig.Client, path string) func() time.Duration {
	return func() time.Duration { return timed(func() { c.Get(path) }) }
}

// filledInbox has that many unread lines, of which only the oldest 50 are mentions.
func filledInbox(t *testing.T, lines int) rig.Client {
	b := startBelfry(t, nil)
	b.addPeople(1)
	b.addWatchers(1)
	t.Logf("opening %d issues", lines)
	repeat(t, 50, 1, func(int) error {
		return succeed(b.repo, http.MethodPost, "/issues", rig.JSON{"title": "A sample issue", "body": "@" + sample(0)})
	})
	repeat(t, lines-50, 32, func(int) error { return b.openIssue() })
	return b.API.As(sample(0))
}

// lastPage is the query that gives the oldest 50 lines.
func lastPage(reader rig.Client, lines int) string {
	var page inboxPage
	for left := lines - 50; left > 0; left -= len(page.Items) {
		reader.Get(fmt.Sprintf("%s?limit=%d&cursor=%s", inboxAPI, min(left, 200), page.Next)).Into(&page)
	}
	return "?cursor=" + page.Next
}

func TestInbox(t *testing.T) {
	small, large := filledInbox(t, 100), filledInbox(t, 100_000)
	gitea := giteaInbox(t)
	for _, view := range []struct{ name, small, large string }{
		{"50 inbox lines and the badge by API", "", ""},
		{"filtered by a rare reason", "?reason=mentioned", "?reason=mentioned"},
		{"filtered by unread", "?unread=true", "?unread=true"},
		{"the last page", lastPage(small, 100), lastPage(large, 100_000)},
	} {
		var page inboxPage
		if large.Get(inboxAPI + view.large).Into(&page); len(page.Items) != 50 {
			t.Fatalf("%s: %d lines", view.name, len(page.Items))
		}
		many, few := alternate(201, get(large, inboxAPI+view.large), get(small, inboxAPI+view.small))
		if view.small == "" {
			reportSooner(view.name+", of 100", few, gitea[0], 5)
			reportSooner(view.name+", of 100,000", many, gitea[1], 5)
		}
		reportCost(view.name+", of 100,000", many, "of 100", few, 2)
	}
}

// giteaInbox is Gitea's time with 100 and with 100,000 rows. All but the first
// 100 are written straight into its table, as older rows on the same issues.
func giteaInbox(t *testing.T) (times [2]time.Duration) {
	g := startGitea(t)
	g.CreateUser(sample(0))
	g.repo.As(sample(0)).Put("/subscription", nil)
	repeat(t, 100, 1, func(int) error { return g.openIssue() })
	rows := openDatabase(t, g.Database())
	rig.Eventually(t, "Gitea's notifications", func() bool { return rows.number("SELECT count(*) FROM notification") >= 100 })
	read := get(g.API.As(sample(0)), "/notifications?limit=50")
	times[0] = median(51, read)
	rows.do(`WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 999)
		INSERT INTO notification (user_id, repo_id, status, source, issue_id, updated_by, created_unix, updated_unix)
		SELECT user_id, repo_id, status, source, issue_id, updated_by, created_unix - 3600 * n, updated_unix - 3600 * n FROM notification, copies`)
	times[1] = median(51, read)
	return times
}

// Each filter finds one page or less among 100,000 lines, apart from the last, which finds them all.
func TestFilters(t *testing.T) {
	large := filledInbox(t, 100_000)
	for number := range 50 {
		large.As(binary.Admin).Patch(fmt.Sprint("/api/repos/acme/api/issues/", number+2), rig.JSON{"title": "A rare title", "labels": []string{"security"}})
	}
	for _, c := range []struct {
		filter string
		lines  int
	}{{"label:security", 50}, {"rare", 50}, {"author:nobody", 0}, {"actor:nobody", 0}, {"-is:bot sample", 50}} {
		filter, lines := c.filter, c.lines
		path := inboxAPI + "?filter=" + url.QueryEscape(filter)
		var page inboxPage
		if large.Get(path).Into(&page); len(page.Items) != lines {
			t.Fatalf("%s: %d lines", filter, len(page.Items))
		}
		filtered, plain := alternate(51, get(large, path), get(large, inboxAPI))
		reportCost("the filter `"+filter+"` on 100,000 lines", filtered, "unfiltered", plain, 10)
	}
}
