package inbox_test

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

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
