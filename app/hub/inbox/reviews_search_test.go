package inbox_test

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/model"
)

var reviewsTitle = regexp.MustCompile(`reviews-link" dir="auto" href="[^"]*">([^<]*)`)

func titlesOnReviews(page apptest.Response) string {
	return strings.Join(model.Map(reviewsTitle.FindAllStringSubmatch(page.Body, -1), func(match []string) string { return match[1] }), " ")
}

func TestReviewsTakesTheFilterLanguage(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	alice.Put("/api/orgs/acme/teams/core/members/bob", nil)
	alice.Open("pulls", apptest.JSON{"title": "Direct", "labels": []string{"bug"}}).As("carol").RequestReview("bob")
	app.As("bob").Triage("read", apptest.JSON{"all": true})
	alice.OpenPull("Team").RequestTeamReview("core")
	app.As("bob").Open("pulls", apptest.JSON{"title": "Own"})
	bob := app.SignIn("bob")

	for text, want := range map[string]string{
		"": "Direct Team Own", "label:BUG": "Direct", "team:acme/core": "Team", "actor:carol": "Direct", "author:alice": "Direct Team", "actor:@me": "Own",
		"reason:author": "Own", "event:review:requested": "Direct Team", "reason:review_requested -team:core": "Direct", "is:unread": "Team", "is:issue": "",
	} {
		if got := titlesOnReviews(bob.Get("/reviews?" + filterParam(text))); got != want {
			t.Errorf("%s shows %q, want %q", text, got, want)
		}
	}
	bob.Get("/reviews?filter=own").Want(http.StatusOK, "2 hidden by this filter").WantNot("Nobody waits")
	bob.Get("/reviews?filter=lable:bug").Want(http.StatusOK, `did you mean "label"?`, "Nothing matches")
	app.As("bob").Get("/api/user/reviews?filter=label:bug").Want(http.StatusOK, "Direct", `"hidden":2`, `"waiting_on_you":[]`)
	app.As("bob").Try("GET", "/api/user/reviews?filter=lable:bug", nil).Want(http.StatusUnprocessableEntity, "did you mean")
}

func TestOneClickHidesTheBotsOnReviewsThroughItsRefresh(t *testing.T) {
	t.Parallel()
	s := newWithPullsOnAForge(t)
	bob := s.SignIn("bob")
	bob.Get("/reviews").WantNot("hide-bots")
	s.Admin().Post("/api/admin/bots", apptest.JSON{"connection": "corp", "login": "carol"})

	link := bob.Get("/reviews").Want(http.StatusOK, "Hide 1 by bots").Find(`id="hide-bots" href="([^"]+)"`)
	page := bob.Get(html.UnescapeString(link)).Want(http.StatusOK, "1 hidden").WantNot("hide-bots")
	if got := titlesOnReviews(bob.Get(apptest.Attribute(t, page.Body, "hx-get"))); got != "Tax" {
		t.Errorf("after its refresh the page shows %q", got)
	}
}

func TestReviewsFoldsAwayThePullRequestsOfMutedBots(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").OpenPull("Tax").RequestReview("bob")
	app.As("carol").OpenPull("Bump").RequestReview("bob")
	api, bob := app.As("bob"), app.SignIn("bob")
	want := func(search, listed, folded string) apptest.Response {
		t.Helper()
		page := bob.Get("/reviews?"+filterParam(search)).WantNot("Nobody waits", "Nothing matches")
		above, below, _ := strings.Cut(page.Body, `id="muted-bots"`)
		got := [2]string{titlesOnReviews(apptest.Response{Body: above}), titlesOnReviews(apptest.Response{Body: below})}
		if got != [2]string{listed, folded} {
			t.Errorf("%q lists and folds %q, want %q and %q", search, got, listed, folded)
		}
		return page
	}
	mark := func(login string) {
		app.Admin().Post("/api/admin/bots", apptest.JSON{"connection": "", "login": login})
	}

	api.Post(apptest.Notifications+"/mutes", apptest.JSON{"subject_type": "actor", "login": "carol", "until": "2026-03-03T11:00:00Z"})
	want("", "Tax Bump", "")
	mark("carol")
	want("", "Tax", "Bump").Want(http.StatusOK, "1 pull request by a muted bot").WantNot("hide-bots", `id="muted-bots" open`)
	want("bump", "", "Bump").Want(http.StatusOK, `id="muted-bots" open`)
	mark("alice")
	want("", "Tax", "Bump").Want(http.StatusOK, "Hide 1 by bots")
	app.Advance(time.Hour)
	want("", "Tax Bump", "")

	before := api.Get("/api/user/reviews").Want(http.StatusOK, "Tax", "Bump").Body
	api.Post(apptest.Notifications+"/mutes", apptest.JSON{"subject_type": "bots"})
	want("", "", "Tax Bump").Want(http.StatusOK, "2 pull requests by muted bots").WantNot(`id="muted-bots" open`)
	if after := api.Get("/api/user/reviews").Body; after != before {
		t.Errorf("the mute changed the API's answer to %s", after)
	}
}
