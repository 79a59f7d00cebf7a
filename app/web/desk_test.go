package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
)

// wantDesk checks someone's desk, written as one line for each entry.
func wantDesk(app *apptest.App, login string, want ...string) {
	app.T.Helper()
	type entry struct {
		Thread    struct{ Title string }
		Direct    bool
		Teams     []string
		Standing  string
		WaitingOn []struct{ Name string } `json:"waiting_on"`
	}
	var desk struct {
		Requests []entry
		OnMe     []entry `json:"waiting_on_you"`
		OnOthers []entry `json:"waiting_on_others"`
	}
	app.As(login).Get("/api/user/reviews").Into(&desk)
	var got []string
	for _, e := range desk.Requests {
		if e.Direct {
			e.Teams = []string{"you"}
		}
		got = append(got, e.Thread.Title+": asks "+strings.Join(e.Teams, " "))
	}
	for _, e := range desk.OnMe {
		got = append(got, e.Thread.Title+": "+e.Standing)
	}
	for _, e := range desk.OnOthers {
		got = append(got, fmt.Sprint(e.Thread.Title, ": waits on ", e.WaitingOn))
	}
	if !slices.Equal(got, want) {
		app.T.Fatalf("%s's desk: want %q, got %q", login, want, got)
	}
}

func TestDeskFollowsStateAndNotReadMarks(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	pull := app.As("alice").OpenPull("A").RequestReview("bob")
	app.As("bob").Post("/api/user/notifications/read", JSON{"all": true})
	pull.As("bob").Comment("Later")
	wantDesk(app, "bob", "A: asks you")

	for _, end := range []func(){
		func() { pull.As("bob").Review("COMMENT") },
		func() { pull.WithdrawRequest("bob") },
	} {
		end()
		wantDesk(app, "bob")
		pull.RequestReview("bob")
		wantDesk(app, "bob", "A: asks you")
	}
	pull.Close()
	wantDesk(app, "bob")
	pull.Edit(JSON{"state": "open"})
	wantDesk(app, "bob", "A: asks you")
	pull.Merge()
	wantDesk(app, "bob")
	wantDesk(app, "alice")
	app.SignIn("bob").Get("/reviews").Want(http.StatusOK, "Nobody waits for your review")
}

func TestDeskListsEachRequestOnceOldestFirst(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	for _, login := range []string{"alice", "bob", "carol"} {
		alice.Put("/api/orgs/acme/teams/core/members/"+login, nil)
	}
	first, second := alice.OpenPull("<b>A</b>"), alice.OpenPull("B").RequestTeamReview("core")
	app.Advance(10 * 24 * time.Hour)
	first.RequestTeamReview("core").RequestReview("bob")
	alice.SetStatus(apptest.HeadSHA, "ci/test", "pending")

	wantDesk(app, "bob", "B: asks core", "<b>A</b>: asks you")
	wantDesk(app, "alice", "B: waits on [{core}]", "<b>A</b>: waits on [{core} {bob}]")
	page := app.SignIn("bob").Get("/reviews").Want(http.StatusOK, "alice asked your team core", "alice asked you", "10d", "checks running")
	if strings.Contains(page.Body, "<b>A") {
		t.Error("a title became markup")
	}

	second.As("carol").Review("APPROVE")
	wantDesk(app, "bob", "<b>A</b>: asks you")
	alice.Delete("/api/repos/acme/api/collaborators/bob")
	wantDesk(app, "bob")
}

func TestDeskSaysWhoseTurnItIs(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	pull := alice.Open("pulls", JSON{"title": "A", "head_sha": "aaa", "draft": true})
	alice.OpenIssue("Not a pull request")
	for _, step := range []struct {
		do   func()
		want string
	}{
		{func() {}, "draft"},
		{func() { alice.Patch(pull.PullAPI(), JSON{"draft": false}) }, "no_reviewer"},
		{func() { pull.Review("COMMENT") }, "no_reviewer"},
		{func() { pull.As("bob").Review("COMMENT") }, "commented"},
		{func() { pull.RequestReview("bob", "carol") }, "waits on [{bob} {carol}]"},
		{func() { pull.As("bob").Review("REQUEST_CHANGES").Review("COMMENT") }, "changes_requested"},
		{func() { pull.RequestReview("bob") }, "waits on [{carol} {bob}]"},
		{func() { alice.SetStatus("aaa", "ci/test", "failure") }, "failing"},
		{func() { alice.Patch(pull.PullAPI(), JSON{"head_sha": "bbb"}) }, "waits on [{carol} {bob}]"},
		{func() { pull.As("bob").Review("APPROVE") }, "waits on [{carol}]"},
		{func() { pull.WithdrawRequest("carol") }, "approved"},
	} {
		step.do()
		wantDesk(app, "alice", "A: "+step.want)
	}
	app.SignIn("alice").Get("/reviews").Want(http.StatusOK, "Approved", "bob approved")
}

func TestDeskShowsThatAReviewerIsAwayButNotThatTheyAreBusy(t *testing.T) {
	t.Parallel()
	app := apptest.New(t) // on a Tuesday
	app.As("alice").OpenPull("A").RequestReview("bob", "carol")
	app.As("bob").Put(apptest.Notifications+"/away", JSON{"until": "2026-03-09T08:00:00Z"})
	app.As("carol").Put(apptest.Notifications+"/dnd", JSON{"until": "2h"})

	alice := app.SignIn("alice")
	alice.Get("/reviews").Want(http.StatusOK, "bob is away, back on Monday", "asked <time").WantNot("carol is away")
	alice.Get("/api/user/reviews").Want(http.StatusOK, `"away_until":"2026-03-09T08:00:00Z"`)
	app.SignIn("bob").Get("/reviews").Want(http.StatusOK, "you are away and back on Monday")
	app.AdvanceTo("2026-03-08 12:00")
	alice.Get("/reviews").Want(http.StatusOK, "back tomorrow")
	app.AdvanceTo("2026-03-09 08:00")
	alice.Get("/reviews").WantNot("is away")
}

func TestDeskNeedsASignIn(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	if to := app.Stranger().Get("/reviews").Location(); to != "/login?next="+url.QueryEscape("/reviews") {
		t.Errorf("led to %q", to)
	}
	app.Stranger().Try(http.MethodGet, "/api/user/reviews", nil).Want(http.StatusUnauthorized)
}
