package inbox_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/model"
)

const viewsAPI = "/api/user/views"

type savedView struct {
	Name, Filter string
	Unread       int
}

func wantViews(app *apptest.App, want ...savedView) {
	app.T.Helper()
	var list struct{ Items []savedView }
	if app.As("bob").Get(viewsAPI).Into(&list); !slices.Equal(list.Items, want) {
		app.T.Fatalf("bob's views: want %v, got %v", want, list.Items)
	}
}

var sidebarView = regexp.MustCompile(`<span class="truncate" dir="auto">([^<]*)</span> ?(?:<span class="count">([^<]*))?`)

func wantSidebar(t *testing.T, page apptest.Response, want ...string) {
	t.Helper()
	links := sidebarView.FindAllStringSubmatch(page.Find(`(?s)inbox-views(.*?)</div>`), -1)
	if got := model.Map(links, func(m []string) string { return html.UnescapeString(strings.TrimSpace(m[1] + " " + m[2])) }); !slices.Equal(got, want) {
		t.Fatalf("the sidebar has %q, want %q", got, want)
	}
}

func TestAViewCountsLikeTheBadge(t *testing.T) {
	t.Parallel()
	app, api, web := newWithWeb(t)
	bob := app.As("bob")
	openLabelled(web, "Public", "bug")
	openLabelled(api, "Private", "bug")
	api.OpenIssue("No bug")
	bob.Triage("read", apptest.JSON{"thread_ids": []int64{openLabelled(api, "Read", "bug").ID}})
	bob.Triage("snooze", apptest.JSON{"thread_ids": []int64{openLabelled(api, "Snoozed", "bug").ID}, "until": "2h"})
	bob.Mute("thread", openLabelled(api, "Muted", "bug").ID, "")
	bob.Post(viewsAPI, apptest.JSON{"name": " <b>Bugs</b>\n", "filter": " label:bug\r\n"}).Want(http.StatusCreated, `"unread":2`)
	bob.AddView("API", "repo:api")
	bob.AddView("Drafts", "is:draft")

	wantViews(app, savedView{"<b>Bugs</b>", "label:bug", 2}, savedView{"API", "repo:api", 2}, savedView{"Drafts", "is:draft", 0})
	wantSidebar(t, app.SignIn("bob").Get("/notifications"), "<b>Bugs</b> 2", "API 2", "Drafts")

	app.As("alice").Delete("/api/repos/acme/api/collaborators/bob")
	wantSidebar(t, app.SignIn("bob").Get("/notifications"), "<b>Bugs</b> 1", "API", "Drafts")
}

func TestTheSidebarOfAVeryFullInboxSaysWhereItStoppedCounting(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	for i := range 510 {
		api.OpenIssue([]string{"Even", "Odd"}[i%2])
	}
	app.As("bob").AddView("Odd", "odd")
	app.As("bob").AddView("Issues", "is:issue repo:api")

	wantSidebar(t, app.SignIn("bob").Get("/notifications"), "Odd 251+", "Issues 510")
	wantViews(app, savedView{"Odd", "odd", 255}, savedView{"Issues", "is:issue repo:api", 510})
}

func TestAViewIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	bob.AddView("Bugs", "label:bug")
	other := fmt.Sprint(viewsAPI, "/", bob.AddView("Drafts", "is:draft"))
	for why, body := range map[string]apptest.JSON{
		"name: is required":                        {"name": " ", "filter": "is:pr"},
		"name: has 41 characters; the limit is 40": {"name": strings.Repeat("é", 41), "filter": "is:pr"},
		"name: you already have a view called":     {"name": "BUGS", "filter": "is:pr"},
		"filter: is required":                      {"name": "A", "filter": `""`},
		"filter: there is no key":                  {"name": "A", "filter": "lable:bug"},
		"already has this filter":                  {"name": "A", "filter": " label:bug "},
		"unknown field":                            {"name": "A", "filter": "is:pr", "box": "done"},
	} {
		bob.Try("POST", viewsAPI, body).Want(http.StatusUnprocessableEntity, why)
		bob.Try("PATCH", other, body).Want(http.StatusUnprocessableEntity, why)
	}
	bob.Patch(other, apptest.JSON{"name": "DRAFTS"})
	wantViews(app, savedView{"Bugs", "label:bug", 0}, savedView{"DRAFTS", "is:draft", 0})

	// The most views, each with the most values.
	for i := 2; i < model.MaxViews; i++ {
		bob.AddView(fmt.Sprint(i), fmt.Sprint(i, " path:", strings.Repeat("a/*,", 28), "b"))
	}
	bob.Try("POST", viewsAPI, apptest.JSON{"name": "More", "filter": "more"}).Want(http.StatusUnprocessableEntity, "you have 20 views")
	app.SignIn("bob").Get("/notifications").Want(http.StatusOK, `aria-keyshortcuts="9"`).WantNot(`aria-keyshortcuts="10"`)
}

func TestASearchIsSavedChangedAndDeletedOnThePages(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	openLabelled(api, "fix: crash", "bug")
	bob := app.SignIn("bob")
	follow := func(page apptest.Response, path string) apptest.Response {
		return bob.Get(html.UnescapeString(page.Find(`href="(` + path + `[^"]*)"`)))
	}
	const whole = `repo:acme/api "fix:" label:bug`
	form := follow(bob.Get("/notifications?repo=acme/api&q=fix:&filter=label:bug").Want(http.StatusOK, "/settings/rules?"+filterParam(whole)), "/notifications/views")
	bob.Try("POST", "/notifications/views", form.Form("/notifications/views", "name", "Fixes", "filter", "lable:bug")).
		Want(http.StatusUnprocessableEntity, "did you mean", `value="Fixes"`, `value="lable:bug"`)

	fields := form.Form("/notifications/views", "name", "Fixes")
	bob.Post("/notifications/views", fields)
	page := bob.Get(bob.Post("/notifications/views", fields).Location()).Want(http.StatusOK, "View saved.", "Remove the filter Fixes")
	wantViews(app, savedView{"Fixes", whole, 1})

	path := page.Find(`href="(/notifications/views/\d+)"`)
	saved := bob.Post(path, bob.Get(path).Form(path, "name", "Drafts", "filter", "is:draft"))
	bob.Get(saved.Location()).Want(http.StatusOK, "Nothing in this view")
	bob.Agree(bob.TryForm(path+"/delete"), "Delete the view “Drafts”?", "is:draft").Want(http.StatusSeeOther)
	wantViews(app)
	wantBadge(app, 1)
}

func TestTheFormOfAViewThatAnotherTabDeletedKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob, id := app.SignIn("bob"), app.As("bob").AddView("Bugs", "label:bug")
	path := fmt.Sprint("/notifications/views/", id)
	typed := bob.Get(path).Form(path, "name", "Open bugs", "filter", "label:bug is:open")
	app.As("bob").Delete(fmt.Sprint(viewsAPI, "/", id))

	bob.Get(bob.TryForm(path+"/delete").Location()).Want(http.StatusOK, "That was already gone.")
	form := bob.Get(bob.Post(path, typed).Location()).Want(http.StatusOK, "That view was already gone.")
	bob.Post("/notifications/views", form.Form("/notifications/views"))
	wantViews(app, savedView{"Open bugs", "label:bug is:open", 0})
}

func TestSavingAViewHasItsPathsRead(t *testing.T) {
	t.Parallel()
	s := newWithPullsOnAForge(t)
	s.As("bob").AddView("Billing", "path:billing")
	s.Settle()
	wantViews(s.App, savedView{"Billing", "path:billing", 1})
}
