package api_test

import (
	"testing"

	"belfry/app/apptest"
)

func TestAListIsPagedByCursorNewestFirst(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").Post("/api/orgs/acme/repos", apptest.JSON{"name": "web"})
	app.As("alice").Post("/api/orgs/acme/repos", apptest.JSON{"name": "docs"})
	var page struct{ Next string }
	app.As("bob").Get("/api/repos?limit=2").Want(200, "acme/docs", "acme/web").WantNot("acme/api").Into(&page)
	app.As("bob").Get("/api/repos?limit=2&cursor="+page.Next).Want(200, "acme/api", `"next":null`).WantNot("acme/web")
}
