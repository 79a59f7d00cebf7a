package inbox_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func filterParam(text string) string { return "filter=" + url.QueryEscape(text) }

func searchPage(browser apptest.Client, text string) apptest.Response {
	browser.App.T.Helper()
	return browser.Get("/notifications?" + filterParam(text))
}

func openLabelled(c apptest.Client, title string, labels ...string) apptest.Thread {
	c.App.T.Helper()
	return c.Open("issues", apptest.JSON{"title": title, "labels": labels})
}

func pressButton(browser apptest.Client, page apptest.Response, id string) apptest.Response {
	browser.App.T.Helper()
	return submit(browser, page, html.UnescapeString(page.Find(`id="`+id+`" formnovalidate formaction="([^"]+)"`)), url.Values{})
}

func TestTheSearchBoxForgivesWhatTheAPIRefuses(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	openLabelled(api, "Crash", "bug")
	api.OpenIssue("fix lable:bug")
	bob := app.SignIn("bob")

	wantShown(t, searchPage(bob, " LABEL:Bug ").WantNot("search-hint"), "Crash")
	page := searchPage(bob, "lable:bug").Want(http.StatusOK, `there is no key "lable"; did you mean "label"?`)
	wantShown(t, page, "fix lable:bug")
	bob.Get(apptest.Attribute(t, page.Body, "data-live")).Want(http.StatusOK)
	app.As("bob").Try("GET", apptest.Notifications+"?filter=lable:bug", nil).Want(http.StatusUnprocessableEntity, "did you mean")

	wantTitles(app, "filter=label:bug", "Crash")
	wantTitles(app, "q=label:bug")
	wantShown(t, bob.Get("/notifications?q=lable:bug").WantNot("search-hint"), "fix lable:bug")
}

func TestASearchPastALimitKeepsItsTextAndOffersNoAction(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	api.OpenIssue("One")
	bob := app.SignIn("bob")
	for text, why := range map[string]string{strings.Repeat("x", 501): "has 501 characters; the limit is 500", strings.Repeat("x,", 31): "has 31 terms"} {
		page := bob.Try("GET", "/notifications?"+filterParam(text), nil).Want(http.StatusUnprocessableEntity, "The search "+why, `value="`+text+`"`)
		wantShown(t, page.WantNot(`id="triage"`))
		bob.Try("GET", "/reviews?"+filterParam(text), nil).Want(http.StatusUnprocessableEntity, "The search "+why, `value="`+text+`"`)
		bob.TryForm("/notifications/done?all=true&" + filterParam(text)).Want(http.StatusUnprocessableEntity)
	}
	wantBadge(app, 1)
}

func TestBulkActionsApplyToEveryPageOfASearchAndNothingElse(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	api.OpenIssue("Other")
	for i := range model.DefaultPageSize + 1 {
		openLabelled(api, fmt.Sprint("Bug ", i), "bug")
	}
	bob := app.SignIn("bob")
	page := searchPage(bob, "label:bug").Want(http.StatusOK, "Mark 51 matches read", "Mark 51 matches done")
	wantShown(t, bob.Get(olderPage(page)), "Bug 0")

	openLabelled(api, "Late bug", "bug")
	api.OpenIssue("Late other")
	bob.Get(apptest.Attribute(t, page.Body, "data-live")).Want(http.StatusOK, "1 new", "/notifications?filter=label%3Abug")
	page = pressButton(bob, page, "done-all").Want(http.StatusOK, "51 threads marked done")
	wantTitles(app, "", "Late other", "Late bug", "Other")

	undo := html.UnescapeString(page.Find(`action="(/notifications/undo[^"]+)"`))
	bob.Get(bob.Post(undo, url.Values{}).Location()).Want(http.StatusOK, "Undone", "Bug 50", `value="label:bug"`).WantNot("Other")

	app.As("bob").Triage("read", apptest.JSON{"all": true, "filter": "late -label:bug"}).Want(http.StatusOK, `"changed":1,`)
	app.As("bob").Triage("read?filter=label:bug", apptest.JSON{"all": true}).Want(http.StatusOK, `"changed":52,`)
	app.As("bob").Try("POST", apptest.Notifications+"/done", apptest.JSON{"all": true, "filter": "is:nothing"}).Want(http.StatusUnprocessableEntity)
	wantTitles(app, "unread=true", "Other")
}

func TestABulkActionSparesWhatASearchHasComeToFind(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	openLabelled(api, "Seen", "bug")
	unseen := api.OpenIssue("Unseen")
	bob := app.SignIn("bob")
	page := searchPage(bob, "label:bug")
	unseen.Edit(apptest.JSON{"labels": []string{"bug"}})

	page = pressButton(bob, page, "done-all").Want(http.StatusOK, "Nothing changed, because this search now finds more")
	wantShown(t, page, "Unseen", "Seen")
	wantShown(t, pressButton(bob, page, "done-all"))
}

func TestALineThatWasOpenedStaysInASearchForUnreadOnes(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	issues := openIssues(api, 3)
	bob := app.SignIn("bob")
	page := searchPage(bob, "is:unread")
	bob.Get(html.UnescapeString(page.Find(fmt.Sprintf(`href="(/notifications/thread/%d[^"]*)"`, issues[1].ID)))).Want(http.StatusOK, "filter=is%3Aunread")

	done := fmt.Sprintf("/notifications/done?filter=is:unread&thread=%d", issues[2].ID)
	wantShown(t, submit(bob, page, done, url.Values{"kept": {fmt.Sprint(issues[1].ID)}}), "1", "3")
	wantShown(t, searchPage(bob, "is:unread"), "3")
}

// newWithPullsOnAForge has asked bob to review Tax and Logo, whose paths nothing has needed yet.
func newWithPullsOnAForge(t *testing.T) *connectiontest.Story {
	s := connectiontest.NewStory(t, model.GitHub, forgetest.ByWebhook)
	s.Repo.OpenPullChanging("alice", "Tax", "billing/tax.go").Ask("alice", "bob")
	s.Repo.OpenPullChanging("carol", "Logo", "web/logo.svg").Ask("carol", "bob")
	s.Settle()
	s.WantRows("changed_paths", 0)
	return s
}

func TestASearchForPathsHasThemRead(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ address, meanwhile string }{
		{"/notifications", "still being read for 1 pull request."},
		{"/reviews", "still being read for 1 pull request."},
		{apptest.Notifications, `"missing_paths":{"being_read":1,"unreadable":0}`},
		{"/api/user/reviews", `"missing_paths":{"being_read":1,"unreadable":0}`},
	} {
		t.Run(c.address, func(t *testing.T) {
			t.Parallel()
			s := newWithPullsOnAForge(t)
			bob, address := s.SignIn("bob"), c.address+"?"+filterParam("path:billing author:alice")
			bob.Get(address).Want(http.StatusOK, c.meanwhile)
			s.Settle()
			bob.Get(address).Want(http.StatusOK, "Tax").WantNot("Logo", "being read", "missing_paths")
			s.WantRows("changed_paths", 1)
		})
	}
}

func TestASearchSaysWhenPathsCannotBeReadAndDoesNotAskAgain(t *testing.T) {
	t.Parallel()
	s := newWithPullsOnAForge(t)
	s.Forge.Fail("/files", forgetest.Forbidden)
	bob := s.SignIn("bob")
	searchPage(bob, "path:billing")
	s.Settle()
	calls := s.Forge.Calls("/files")

	searchPage(bob, "path:billing").Want(http.StatusOK, "cannot be read for 2 pull requests").WantNot("Search again")
	s.Settle()
	if again := s.Forge.Calls("/files"); calls == 0 || again != calls {
		t.Errorf("the forge was asked %d times, and then %d", calls, again)
	}
}
