package browse_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"belfry/app/apptest"
)

// linkWithRel is the address of a page's link to the next or the previous page.
func linkWithRel(t *testing.T, page apptest.Response, rel string) string {
	t.Helper()
	return apptest.Attribute(t, regexp.MustCompile(`<a[^>]* rel="`+rel+`"[^>]*>`).FindString(page.Body), "href")
}

func TestRepositoriesAreListedForTheirReadersAndPaged(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.AddUser("dave")
	for i := range 55 {
		app.As("alice").Post("/api/orgs/acme/repos", apptest.JSON{"name": fmt.Sprintf("open-%02d", i)})
	}
	bob, dave := app.SignIn("bob"), app.SignIn("dave")

	first := bob.Get("/repos").Want(http.StatusOK, "acme/api", "acme/open-48").WantNot("acme/open-49")
	bob.Get(linkWithRel(t, first, "next")).Want(http.StatusOK, "acme/open-49", "acme/open-54").WantNot("acme/open-48", `rel="next"`)
	bob.Get("/repos?q=+OPEN-07").Want(http.StatusOK, "acme/open-07").WantNot("acme/open-08")
	bob.Get("/repos?q=%25").Want(http.StatusOK, "Nothing matches")
	dave.Get("/repos").Want(http.StatusOK, "acme/open-00").WantNot("acme/api")
}

func TestRepositoryPageListsItsThreads(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	alice.OpenPull("Add rate limits")
	alice.OpenPull("Drop the cache").Merge()
	alice.OpenIssue("Slow start")
	alice.Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": "v1", "name": "First light"})
	alice.Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": "v2", "name": "Not yet out", "draft": true})
	alice.Put("/api/repos/acme/api/collaborators/carol", apptest.JSON{"permission": "read"})
	bob, carol := app.SignIn("bob"), app.SignIn("carol")

	bob.Get("/acme/api").Want(http.StatusOK, "Add rate limits", "Drop the cache", "Slow start", "First light", "Not yet out").WantNot("/acme/api/webhooks")
	bob.Get("/acme/api/pulls").Want(http.StatusOK, "Add rate limits").WantNot("Drop the cache", "Slow start")
	bob.Get("/acme/api/pulls?state=closed").Want(http.StatusOK, "Drop the cache").WantNot("Add rate limits")
	app.SignIn("alice").Get("/acme/api").Want(http.StatusOK, "/acme/api/webhooks")

	carol.Get("/acme/api/releases").Want(http.StatusOK, "First light").WantNot("Not yet out", "New release")
	carol.Try("GET", "/acme/api/releases/2", nil).Want(http.StatusNotFound)

	for range 50 {
		alice.OpenIssue("One of many")
	}
	newest := bob.Get("/acme/api/issues").WantNot("Slow start")
	bob.Get(linkWithRel(t, newest, "next")).Want(http.StatusOK, "Slow start").WantNot("One of many")
}
