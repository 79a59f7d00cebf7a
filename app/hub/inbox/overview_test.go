package inbox_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/model"
)

// pressOnLine presses one of the buttons of a thread's line.
func pressOnLine(browser apptest.Client, page apptest.Response, action string, thread apptest.Thread) apptest.Response {
	browser.App.T.Helper()
	address := page.Find(fmt.Sprintf(`formaction="(/notifications/%s\?[^"]*thread=%d(?:&[^"]*)?)"`, action, thread.ID))
	return submit(browser, page, html.UnescapeString(address), url.Values{})
}

func ticks(threads ...apptest.Thread) url.Values {
	fields := url.Values{}
	for _, thread := range threads {
		fields.Set(fmt.Sprintf("thread_ids[%d]", thread.ID), fmt.Sprint(thread.ID))
	}
	return fields
}

var shownTitle = regexp.MustCompile(`<b dir="auto">([^<]*)</b>`)

func titlesShown(page apptest.Response) []string {
	return model.Map(shownTitle.FindAllStringSubmatch(page.Body, -1), func(match []string) string { return match[1] })
}

func wantShown(t *testing.T, page apptest.Response, want ...string) {
	t.Helper()
	if got := titlesShown(page); !slices.Equal(got, want) {
		t.Fatalf("the page shows %q, want %q", got, want)
	}
}

// openIssues opens issues so that the inbox lists them as "1", "2" and so on. The first of the result is unused.
func openIssues(api apptest.Client, count int) []apptest.Thread {
	issues := make([]apptest.Thread, count+1)
	for i := count; i > 0; i-- {
		issues[i] = api.OpenIssue(fmt.Sprint(i))
	}
	return issues
}

func TestAnOpenListNeitherMovesNorTakesInNews(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	issue := openIssues(api, 4)
	browser := app.SignIn("bob")
	page := browser.Get("/notifications")
	issue[3].Comment("Look, @bob")
	api.OpenIssue("Later")

	page = pressOnLine(browser, page, "done", issue[2]).Want(http.StatusOK, "2 new", "Has news", "Mark all 2 read").WantNot("mentioned you")
	wantShown(t, page, "1", "3", "4")
	page = pressOnLine(browser, page, "done", issue[3]).Want(http.StatusOK, "Nothing was marked done, because there is news that you have not seen.")
	page = pressOnLine(browser, page, "save", issue[3]).Want(http.StatusOK, "1 thread saved")
	page = press(browser, page, "Read", ticks(issue[3], issue[4])).Want(http.StatusOK, "1 thread marked read. Left alone: 1 thread with news")
	wantTitles(app, "unread=true", "Later", "3", "1")

	browser.Get(fmt.Sprint("/notifications/open/", issue[3].ID))
	page = pressOnLine(browser, page, "done", issue[3])
	wantShown(t, page, "1", "4")
	wantShown(t, pressUndo(browser, page), "1", "3", "4")
	wantShown(t, browser.Get("/notifications"), "Later", "3", "1", "4")
}

func TestAnOpenListOnlyLosesTheLinesThatWereActedOn(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	issue := openIssues(api, 60)
	browser, random := app.SignIn("bob"), rand.New(rand.NewPCG(13, 13))
	page := browser.Get("/notifications")
	hasNews, byTitle := map[string]bool{}, map[string]apptest.Thread{}
	for i, thread := range issue {
		byTitle[fmt.Sprint(i)] = thread
	}
	for range 40 {
		before := titlesShown(page)
		busy, picked := before[random.IntN(len(before))], before[random.IntN(len(before))]
		byTitle[busy].Comment("News")
		hasNews[busy] = true

		page = pressOnLine(browser, page, "done", byTitle[picked])

		want := slices.DeleteFunc(before, func(title string) bool { return title == picked && !hasNews[picked] })
		if got := titlesShown(page); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
			t.Fatalf("after news on %s and Done on %s the page shows %q, want it to begin with %q", busy, picked, got, want)
		}
	}
}

func TestMarkAllReadOnAnOlderPageSparesWhatIsNewOnTheFirst(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	issue := openIssues(api, 52)
	browser := app.SignIn("bob")
	first := browser.Get("/notifications")
	api.OpenIssue("Before turning the page")
	page := browser.Get(olderPage(first))
	api.OpenIssue("Before saving")

	page = pressOnLine(browser, page, "save", issue[52])
	press(browser, page, "Mark all 52 read", nil).Want(http.StatusOK, "52 threads marked read", "2 new")

	wantTitles(app, "unread=true", "Before saving", "Before turning the page")
}

func TestAnEmptiedListDoesNotClaimThatAllIsCaughtUp(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	issue := api.OpenIssue("Only")
	browser := app.SignIn("bob")
	page := browser.Get("/notifications")
	api.OpenIssue("Later")

	pressOnLine(browser, page, "done", issue).Want(http.StatusOK, "Show what is new").WantNot("All caught up")
}

func TestClearingIsOfferedForFinishedThreadsOnAnyPage(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	browser := app.SignIn("bob")
	api.OpenIssue("Closed").Close()
	openIssues(api, 51)

	page := press(browser, browser.Get("/notifications").WantNot("Closed"), "Clear merged and closed", nil)

	page.Want(http.StatusOK, "1 thread marked done").WantNot("Clear merged and closed")
}

func TestSearchingForANumberFindsThatNumber(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	openIssues(api, 11)
	api.OpenIssue("Follows #1")
	api.OpenIssue("Follows #10")

	wantTitles(app, "q=%231", "Follows #1", "11")
	wantTitles(app, "q=%2310", "Follows #10", "2")
}

func TestADamagedListStillDrawsThePage(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	api.OpenIssue("Kept")
	for _, list := range []string{"", "?", "1.2", "-5.1.-1", strings.Repeat("1.", 5000)} {
		wantShown(t, app.SignIn("bob").Get("/notifications?through=99999999&at=x&list="+url.QueryEscape(list)), "Kept")
	}
}
