package inbox_test

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
)

type reviewsOfAPI struct {
	Requests []struct {
		Thread     struct{ Title string }
		ApprovedBy []string `json:"approved_by"`
	}
	OnMe   []any `json:"waiting_on_you"`
	Counts map[string]int
	Next   map[string]string
}

func (r reviewsOfAPI) titles() (titles []string) {
	for _, request := range r.Requests {
		titles = append(titles, request.Thread.Title)
	}
	return titles
}

func reviewsOf(c apptest.Client, query string) (r reviewsOfAPI) {
	c.App.T.Helper()
	c.Get("/api/user/reviews?" + query).Into(&r)
	return r
}

// askBobOften makes the requests P0 and so on, several in each moment, after one on a draft. Bob has a pull request too.
func askBobOften(app *apptest.App, count int) (pulls []apptest.Thread, titles []string) {
	app.As("bob").Prefer("review:requested", "email", "off")
	app.As("bob").OpenPull("Own")
	app.As("alice").Open("pulls", apptest.JSON{"title": "Draft", "draft": true}).RequestReview("bob")
	for i := range count {
		if i%7 == 0 {
			app.Advance(time.Minute)
		}
		titles = append(titles, fmt.Sprint("P", i))
		pulls = append(pulls, app.As("alice").OpenPull(titles[i]).RequestReview("bob"))
	}
	return pulls, titles
}

func nextPage(page apptest.Response) string {
	return html.UnescapeString(page.Find(`rel="next" href="([^"]*)"`))
}

func TestTheAPIPagesReviewsOnlyForThoseWhoAsk(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pulls, titles := askBobOften(app, 55)
	pulls[52].As("carol").Review("APPROVE")
	bob, all := app.As("bob"), slices.Concat(titles, []string{"Draft"})

	if whole := reviewsOf(bob, ""); !slices.Equal(whole.titles(), all) || whole.Next != nil || whole.Counts != nil {
		t.Errorf("an old caller gets %+v", whole)
	}
	first := reviewsOf(bob, "limit=52")
	if !slices.Equal(first.titles(), all[:52]) || len(first.OnMe) != 1 || first.Counts["requests"] != 56 || first.Next["waiting_on_you"] != "" {
		t.Errorf("the first page is %+v", first)
	}
	// Answering what was on the first page moves nothing past the cursor.
	pulls[0].As("bob").Review("APPROVE")
	pulls[51].As("bob").Review("APPROVE")
	rest := reviewsOf(bob, "list=requests&cursor="+first.Next["requests"])
	if !slices.Equal(rest.titles(), all[52:]) || len(rest.OnMe) != 0 || rest.Counts["requests"] != 54 || rest.Counts["waiting_on_you"] != 1 || rest.Next["requests"] != "" {
		t.Fatalf("the second page is %+v", rest)
	}
	if !slices.Equal(rest.Requests[0].ApprovedBy, []string{"carol"}) {
		t.Errorf("P52 is approved by %q", rest.Requests[0].ApprovedBy)
	}
	if found := reviewsOf(bob, "limit=2&filter=P2"); len(found.Requests) != 2 || found.Counts["requests"] != 11 {
		t.Errorf("a search gives %+v", found)
	}
	for query, field := range map[string]string{"list=drafts": "list", "cursor=0.1.1": "list", "list=requests&cursor=0.1.1x": "cursor", "limit=0": "limit"} {
		bob.Try(http.MethodGet, "/api/user/reviews?"+query, nil).Want(http.StatusUnprocessableEntity, field+":")
	}
}

func TestReviewsShowsTheStartOfEachListAndLeadsToTheRest(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pulls, titles := askBobOften(app, 53)
	bob := app.SignIn("bob")

	first := bob.Get("/reviews?filter=is:pr").Want(http.StatusOK, "1 to 50 of 53")
	if got, want := titlesOnReviews(first), strings.Join(titles[:50], " ")+" Draft Own"; got != want {
		t.Errorf("the first page shows %s", got)
	}
	address := nextPage(first)
	second := bob.Get(address).Want(http.StatusOK, "51 to 53 of 53", "First page", "All of Reviews", "Clear the filter").WantNot("Next page")
	if got := titlesOnReviews(second); got != "P50 P51 P52" {
		t.Errorf("the second page shows %s", got)
	}
	if refresh := html.UnescapeString(second.Find(`id="reviews"[^>]* hx-get="([^"]*)"`)); refresh != address {
		t.Errorf("%s refreshes itself from %s", address, refresh)
	}

	for _, pull := range pulls[50:] {
		pull.Close()
	}
	bob.Get(address).Want(http.StatusOK, "Nothing further", "First page").WantNot("Nobody waits")
	bob.Get("/reviews").WantNot("Next page", " of 50")
	app.As("alice").Delete("/api/repos/acme/api/collaborators/bob")
	bob.Get(address).Want(http.StatusOK, "Nothing is in this list")
}
