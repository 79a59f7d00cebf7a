package inbox_test

import (
	"fmt"
	"html"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
)

func TestEveryRepositoryOfALargeInboxCanBeReached(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, bob := app.As("alice"), app.SignIn("bob")
	for i := range 60 {
		name := fmt.Sprintf("part%02d", i)
		alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": name, "private": true})
		alice.Put("/api/repos/acme/"+name+"/collaborators/bob", apptest.JSON{"permission": "read"})
		alice.In("acme/" + name).OpenIssue("About " + name).Assign("bob")
		if i == 29 {
			bob.Get("/notifications").Want(http.StatusOK, "20 more").WantNot("/notifications/repositories")
		}
	}
	alice.In("acme/part40").OpenIssue("Another").Assign("bob")

	inbox := bob.Get("/notifications?unread=true").Want(http.StatusOK, "All 60 repositories", "repo=acme%2Fpart40")
	if links := strings.Count(inbox.Body, "?repo="); links != 20 { // at the side, and in the phone's menu
		t.Errorf("the inbox has %d links to repositories", links)
	}
	list := bob.Get(html.UnescapeString(inbox.Find(`href="(/notifications/repositories[^"]*)"`))).Want(http.StatusOK, "1 to 50 of 60", "2 unread").WantNot("part50")
	last := bob.Get(nextPage(list)).Want(http.StatusOK, "51 to 60 of 60").WantNot("part49")
	chosen := html.UnescapeString(last.Find(`href="([^"]*part57[^"]*)"`))
	if chosen != "/notifications?repo=acme%2Fpart57&unread=true" {
		t.Errorf("part57 leads to %s", chosen)
	}
	if page := bob.Get(chosen).Want(http.StatusOK, "About part57").WantNot("About part56"); !strings.Contains(page.Find(`(?s)<h2>Repositories</h2>(.*?)</nav>`), "part57") {
		t.Error("the side does not show the chosen repository")
	}

	bob.Get("/notifications/repositories?find=PART5").Want(http.StatusOK, "part57").WantNot("part49", "Next page")
	alice.Delete("/api/repos/acme/part57/collaborators/bob")
	bob.Get("/notifications/repositories?find=t57").Want(http.StatusOK, "Nothing matches").WantNot("part57")
	bob.Get("/notifications/repositories?after=z").Want(http.StatusOK, "Nothing further")
	bob.Get("/notifications/repositories?box=done").Want(http.StatusOK, "Done has no threads")
}
