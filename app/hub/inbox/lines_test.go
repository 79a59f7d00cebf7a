package inbox_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
)

// linesOf reads every page of bob's inbox under a filter.
func linesOf(app *apptest.App, query string) (lines []apptest.Line) {
	app.T.Helper()
	for cursor := new(""); cursor != nil; {
		var page apptest.Inbox
		app.As("bob").Get(apptest.Notifications + "?limit=3&cursor=" + *cursor + "&" + query).Into(&page)
		lines, cursor = append(lines, page.Items...), page.Next
	}
	return lines
}

// wantTitles checks the titles in bob's inbox under a filter, newest first.
func wantTitles(app *apptest.App, query string, want ...string) {
	app.T.Helper()
	var got []string
	for _, line := range linesOf(app, query) {
		_, title, _ := strings.Cut(line.Message, ": ")
		got = append(got, title)
	}
	if !slices.Equal(got, want) {
		app.T.Fatalf("the inbox with %q: want %q, got %q", query, want, got)
	}
}

func wantBadge(app *apptest.App, want int) {
	app.T.Helper()
	if got := app.Inbox("bob").Unread; got != want {
		app.T.Fatalf("the badge: want %d, got %d", want, got)
	}
}

// press submits the inbox's form with the button that has a label, as a browser without scripts does.
func press(browser apptest.Client, page apptest.Response, label string, fields url.Values) apptest.Response {
	browser.App.T.Helper()
	button := regexp.MustCompile(`formaction="([^"]+)"[^>]*>(?:<svg[^>]*><use[^>]*></use></svg>)?\s*(?:<span[^>]*>)?` + regexp.QuoteMeta(html.EscapeString(label)) + `<`)
	match := button.FindStringSubmatch(page.Body)
	if match == nil {
		browser.App.T.Fatalf("the page has no button %q", label)
	}
	if fields == nil {
		fields = url.Values{}
	}
	return submit(browser, page, html.UnescapeString(match[1]), fields)
}

func submit(browser apptest.Client, page apptest.Response, action string, fields url.Values) apptest.Response {
	browser.App.T.Helper()
	for _, name := range []string{"through", "list"} {
		fields.Set(name, page.Find(`name="`+name+`" value="([^"]+)"`))
	}
	return browser.Get(browser.Post(action, fields).Want(http.StatusSeeOther).Location())
}

func olderPage(page apptest.Response) string {
	return html.UnescapeString(page.Find(`href="([^"]+)" rel="next"`))
}

// newWithWeb is an app in which bob watches acme/api and the public acme/web.
func newWithWeb(t *testing.T) (app *apptest.App, api, web apptest.Client) {
	app = apptest.New(t, apptest.NoMail())
	api = app.As("alice")
	api.Post("/api/orgs/acme/repos", apptest.JSON{"name": "web"})
	app.As("bob").Put("/api/orgs/acme/subscription", nil)
	return app, api, api.In("acme/web")
}

func TestAThreadIsOneLineThatRisesAndTurnsUnreadWithNews(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	first := api.OpenIssue("First")
	api.OpenIssue("Second")
	app.As("bob").Post(apptest.Notifications+"/read", apptest.JSON{"thread_ids": []int64{first.ID}})
	wantTitles(app, "", "Second", "First")
	wantBadge(app, 1)

	first.Comment("One").As("carol").Comment("Two")

	line := app.WantInbox("bob", "carol commented on #1: First", "alice opened issue #2: Second")[0]
	if line.Count != 3 || !line.Unread {
		t.Errorf("want an unread line of three, got %+v", line)
	}
	app.SignIn("bob").Get("/notifications").Want(http.StatusOK, "<title>(2) Inbox", "carol commented on #1: First", "3 notifications")
}

func TestInboxFiltersCombine(t *testing.T) {
	t.Parallel()
	app, api, web := newWithWeb(t)
	api.OpenPull("Asked").RequestReview("bob").Comment("@bob look")
	read := web.OpenPull("Asked on web").RequestReview("bob")
	muted := api.OpenIssue("Noisy")
	web.OpenIssue("Über [100%] naïve_caching").Close()
	app.As("bob").Post(apptest.Notifications+"/read", apptest.JSON{"thread_ids": []int64{read.ID}})
	app.As("bob").Mute("thread", muted.ID, "")

	for query, want := range map[string][]string{
		"reason=&unread=&repo=":                     {"Über [100%] naïve_caching", "Noisy", "Asked on web", "Asked"},
		"reason=review_requested":                   {"Asked on web", "Asked"},
		"reason=+Review_Requested&unread=TRUE":      {"Asked"},
		"reason=mentioned":                          {"Asked"},
		"reason=watching":                           {"Über [100%] naïve_caching", "Noisy"},
		"repo=ACME/web&reason=review_requested":     {"Asked on web"},
		"repo=acme/absent":                          nil,
		"muted=true":                                {"Noisy"},
		"muted=false&repo=acme/api":                 {"Asked"},
		"finished=true":                             {"Über [100%] naïve_caching"},
		"q=WEB+asked":                               {"Asked on web"},
		"q=" + url.QueryEscape("NAÏVE über [100%]"): {"Über [100%] naïve_caching"},
		"q=%232&repo=acme/api":                      {"Noisy"},
		"q=*":                                       nil,
		"q=A_ked":                                   nil,
	} {
		wantTitles(app, query, want...)
	}
}

func TestABadInboxRequestNamesItsField(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	ids := []int64{api.OpenIssue("Kept").ID}
	bob := app.As("bob")
	for _, query := range []string{"reason=bored", "unread=maybe", "box=attic", "cursor=x", "q=" + strings.Repeat("a", 201)} {
		field, _, _ := strings.Cut(query, "=")
		bob.Try("GET", apptest.Notifications+"?"+query, nil).Want(http.StatusUnprocessableEntity, field+":")
	}
	for _, c := range []struct {
		action, field string
		body          apptest.JSON
	}{
		{"read", "thread_ids", apptest.JSON{}},
		{"read", "thread_ids", apptest.JSON{"all": true, "thread_ids": ids}},
		{"read", "reason", apptest.JSON{"all": true, "reason": "bored"}},
		{"done", "through", apptest.JSON{"all": true, "through": "then"}},
		{"snooze", "until", apptest.JSON{"thread_ids": ids}},
		{"snooze", "until", apptest.JSON{"thread_ids": ids, "until": "2020-01-01"}},
		{"undo", "undo_id", apptest.JSON{}},
	} {
		bob.Try("POST", apptest.Notifications+"/"+c.action, c.body).Want(http.StatusUnprocessableEntity, c.field)
	}
	wantTitles(app, "unread=true", "Kept")
}

func TestMarkAllReadTouchesOnlyWhatTheFilterShowed(t *testing.T) {
	t.Parallel()
	app, api, web := newWithWeb(t)
	api.OpenPull("Shown").RequestReview("bob")
	revived := api.OpenPull("Shown, then news").RequestReview("bob")
	api.OpenIssue("Other reason")
	web.OpenPull("Other repository").RequestReview("bob")
	browser := app.SignIn("bob")
	page := browser.Get("/notifications?reason=review_requested&repo=acme/api")

	revived.Comment("One more thing")
	api.OpenPull("Arrived later").RequestReview("bob")
	after := press(browser, page, "Mark 2 read: Review requested, acme/api", nil)

	after.Want(http.StatusOK, "1 thread marked read", "Shown").WantNot("Other reason")
	wantTitles(app, "unread=true", "Arrived later", "Shown, then news", "Other repository", "Other reason")
}

func TestTheAPIMarksAllReadWithFiltersInTheBodyOrTheAddress(t *testing.T) {
	t.Parallel()
	app, api, web := newWithWeb(t)
	api.OpenPull("Asked").RequestReview("bob")
	web.OpenIssue("On web")
	api.OpenIssue("On api")
	bob := app.As("bob")
	var list struct{ Newest string }
	bob.Get(apptest.Notifications).Into(&list)
	api.OpenIssue("Later")

	bob.Post(apptest.Notifications+"/read", apptest.JSON{"all": true, "reason": "review_requested"}).Want(http.StatusOK, `"changed":1`, `"unread":3`)
	bob.Post(apptest.Notifications+"/read?repo=acme/web", apptest.JSON{"all": true})
	wantTitles(app, "unread=true", "Later", "On api")
	bob.Post(apptest.Notifications+"/read", apptest.JSON{"all": true, "through": list.Newest})
	wantTitles(app, "unread=true", "Later")
}

func TestInboxPagesNeitherSkipNorRepeatWhileNewsArrives(t *testing.T) {
	t.Parallel()
	app, api, web := newWithWeb(t)
	for i := range 52 {
		[]apptest.Client{api, web}[i%2].OpenIssue(fmt.Sprintf("Issue %02d.", i))
	}
	browser := app.SignIn("bob")
	first := browser.Get("/notifications").Want(http.StatusOK, "52 threads", "Issue 51.", "Issue 02.").WantNot("Issue 01.")
	api.OpenIssue("Newer")

	browser.Get(olderPage(first)).Want(http.StatusOK, "Issue 01.", "Issue 00.").WantNot("Issue 02.", "Newer", `rel="next"`)
}

func TestOpeningALineMarksItReadAndLeadsToTheThread(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").Watch()
	issue := app.As("alice").OpenIssue(`修复 🔥 "naïve" <b>`)
	browser, link := app.SignIn("bob"), fmt.Sprint("/notifications/open/", issue.ID)
	if page := browser.Get("/notifications").Want(http.StatusOK, link, `修复 🔥 "naïve" <b>`); strings.Contains(page.Body, "; <b>") {
		t.Error("the title's markup took effect")
	}

	if got := browser.Get(link).Location(); got != issue.URL {
		t.Errorf("the line leads to %s, want %s", got, issue.URL)
	}
	wantBadge(app, 0)
	app.Advance(time.Hour)
	app.WantMails("bob", 0)

	app.AddUser("dave")
	app.SignIn("dave").Try("GET", link, nil).Want(http.StatusNotFound)
}

func TestLosingAccessHidesLinesCountsAndNames(t *testing.T) {
	t.Parallel()
	app, api, web := newWithWeb(t)
	secret := api.OpenIssue("Secret")
	web.OpenIssue("Public")
	api.Delete("/api/repos/acme/api/collaborators/bob")

	wantTitles(app, "", "Public")
	wantBadge(app, 1)
	app.SignIn("bob").Get("/notifications").Want(http.StatusOK, "1 thread", "Mark 1 read").WantNot("Secret", "acme/api")
	app.As("bob").Post(apptest.Notifications+"/done", apptest.JSON{"thread_ids": []int64{secret.ID}}).Want(http.StatusOK, `"changed":0`)

	api.Delete("/api/repos/acme/web")
	wantBadge(app, 0)
}
