package notify_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
)

func TestDirectRequestAfterTheTeamsWasWithdrawnIsMailed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Put("/api/orgs/acme/teams/api/members/bob", nil)
	app.As("bob").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1m"})
	pull := app.As("alice").OpenPull("Limits").RequestTeamReview("api")
	app.As("alice").Try(http.MethodDelete, pull.PullAPI()+"/requested_reviewers", apptest.JSON{"team_reviewers": []string{"api"}}).Want(http.StatusOK)
	app.AdvanceTo("10:01")
	app.WantMails("bob", 0)
	pull.RequestReview("bob")
	app.WantMail("bob", 1, "alice asked you to review #1")
}

func TestDigestNamesAReleaseWithoutATitleOnce(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	app.As("bob").Put("/api/repos/acme/api/subscription", nil)
	for _, tag := range []string{"v1", "v2"} {
		app.As("alice").Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": tag})
	}
	app.AdvanceTo("09:00")
	if mail := app.WantMail("bob", 1, "alice published v1", "alice published v2"); strings.Contains(mail.Text+mail.HTML, "v1: v1") {
		t.Errorf("got\n%s", mail.Text)
	}
}

func TestTheLogPagesThroughWaitingAndFinishedRowsInOneOrder(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	bob.Watch()
	var want, got []string
	for i := range 7 {
		issue, status := app.As("alice").Open("issues", apptest.JSON{"title": "Limits", "body": []string{"", "@bob"}[i%2]}), []string{"pending", "sent"}[i%2]
		want = append([]string{fmt.Sprint(issue.ID, status)}, want...)
	}
	app.Settle()
	for cursor := new(""); cursor != nil; {
		var page struct {
			Items []apptest.Delivery
			Next  *string
		}
		bob.Get(apptest.Notifications + "/deliveries?limit=2&cursor=" + *cursor).Into(&page)
		for _, d := range page.Items {
			got = append(got, fmt.Sprint(d.ThreadID, d.Status))
		}
		cursor = page.Next
	}
	if !slices.Equal(got, want) {
		t.Errorf("the log is %v, want %v", got, want)
	}
}
