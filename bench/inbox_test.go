//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"belfry/e2e/rig"
)

type inboxPage struct {
	Items []json.RawMessage
	Next  string
}

// fillInbox makes someone new with that many unread lines in a repository of their name. Only the oldest 50 are mentions.
func (b belfrySide) fillInbox(login string, lines int) (reader, side) {
	r, repo := b.newReader(login), b.addRepo(login)
	repo.repo.As(login).Put("/subscription", nil)
	repeat(b.t, 50, 1, func(int) error {
		return succeed(repo.repo, http.MethodPost, "/issues", rig.JSON{"title": "A sample issue", "body": "@" + login})
	})
	issues := b.file.startActivity()
	repeat(b.t, 50, 1, func(int) error { return repo.openIssue() })
	if lines > 100 {
		b.offline(func() { issues.multiply(lines/50-1, spread{}) })
	}
	b.wantBadge(login, lines)
	return r, repo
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
	b := startBelfry(t, nil)
	b.fillInbox("small", 100)
	b.fillInbox("large", 100_000)
	small, large := b.API.As("small"), b.API.As("large")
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
			inboxSection.report(view.name+", of 100", sooner(few, gitea[0]), atLeast(5))
			inboxSection.report(view.name+", of 100,000", sooner(many, gitea[1]), atLeast(5))
		}
		inboxSection.report(view.name+", of 100,000", cost(many, "100 lines", few), atMost(2))
	}
	usual, few := alternate(201, get(b.API.As(sample(0)), inboxAPI), get(small, inboxAPI))
	inboxSection.report("50 inbox lines and the badge by API, of 500 in 30 repositories", cost(usual, "100 lines in one", few), noGoal)
}

// giteaInbox is Gitea's time with 100 and with 100,000 rows. All but the first
// 100 are written straight into its table, as older rows on the same issues.
func giteaInbox(t *testing.T) (times [2]time.Duration) {
	g := startGitea(t)
	defer g.Kill()
	g.CreateUser(sample(0))
	g.repo.As(sample(0)).Put("/subscription", nil)
	repeat(t, 100, 1, func(int) error { return g.openIssue() })
	file := openDatabase(t, g.Database())
	rig.Eventually(t, "Gitea's notifications", func() bool { return file.count("notification") >= 100 })
	read := get(g.API.As(sample(0)), "/notifications?limit=50")
	times[0] = median(51, read)
	file.do(`WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 999)
		INSERT INTO notification (user_id, repo_id, status, source, issue_id, updated_by, created_unix, updated_unix)
		SELECT user_id, repo_id, status, source, issue_id, updated_by, created_unix - 3600 * n, updated_unix - 3600 * n FROM notification, copies`)
	times[1] = median(51, read)
	return times
}

// Each filter finds one page or less among 100,000 lines, apart from the last, which finds them all.
var sampleFilters = []struct {
	text  string
	lines int
}{{"label:security", 50}, {"rare", 50}, {"author:nobody", 0}, {"actor:nobody", 0}, {"-is:bot sample", 50}}

func TestFilters(t *testing.T) {
	b := startBelfry(t, nil)
	r, repo := b.fillInbox("large", 100_000)
	api := b.API.As(r.login)
	for i := range 50 {
		repo.repo.Patch(fmt.Sprint("/issues/", i+2), rig.JSON{"title": "A rare title", "labels": []string{"security"}})
	}
	for _, filter := range sampleFilters {
		path := inboxAPI + "?filter=" + url.QueryEscape(filter.text)
		var page inboxPage
		if api.Get(path).Into(&page); len(page.Items) != filter.lines {
			t.Fatalf("%s: %d lines", filter.text, len(page.Items))
		}
		filtered, plain := alternate(31, get(api, path), get(api, inboxAPI))
		inboxSection.report("the filter `"+filter.text+"` on 100,000 lines, by API", cost(filtered, "unfiltered", plain), filterGoal)
	}

	// A view's count is on every inbox page, so the page to compare with is measured before there is a view.
	plain := median(31, get(r.browser, "/notifications"))
	for _, filter := range sampleFilters {
		view := api.Post("/api/user/views", rig.JSON{"name": "A sample view", "filter": filter.text}).Created()
		path := "/notifications?filter=" + url.QueryEscape(filter.text)
		page := string(r.browser.Get(path).Body)
		if hasLines := strings.Contains(page, "A rare title") || strings.Contains(page, "A sample issue"); hasLines != (filter.lines > 0) {
			t.Fatalf("the view %s should list %d lines", filter.text, filter.lines)
		}
		inboxSection.report("the page of the saved view `"+filter.text+"` on 100,000 lines", cost(median(15, get(r.browser, path)), "the inbox without views", plain), savedViewGoal)
		api.Delete(fmt.Sprint("/api/user/views/", view.ID))
	}
}
