package web_test

import (
	"fmt"
	"html"
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

func TestAnAdministratorsLongListsArePagedAndSearched(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	root, api := f.SignIn("root"), f.Admin()
	root.Get("/admin/orgs/acme").WantNot("Search the", "Next page")
	for i := range 55 {
		api.Post("/api/admin/users", apptest.JSON{"login": fmt.Sprintf("user%02d", i), "email": fmt.Sprint(i, "@example.com")})
		api.Post("/api/orgs", apptest.JSON{"login": fmt.Sprintf("org%02d", i)})
		api.Post("/api/orgs/acme/repos", apptest.JSON{"name": fmt.Sprintf("repo%02d", i)})
		api.Put(fmt.Sprintf("/api/orgs/acme/teams/everyone/members/user%02d", i), nil)
		api.Put(fmt.Sprintf("/api/repos/acme/api/collaborators/user%02d", i), apptest.JSON{"permission": "read"})
		f.Link(int64(100+i), fmt.Sprintf("there%02d", i), fmt.Sprintf("user%02d", i))
	}
	members := html.UnescapeString(root.Get("/admin/orgs/acme").Find(`href="([^"#]*)#members">All 55 members`))

	for _, list := range []struct{ address, name, item string }{
		{"/admin/orgs?", "orgs", ">org%02d<"},
		{"/admin/orgs/acme?", "repos", ">acme/repo%02d<"},
		{members + "&", "members", "Remove user%02d"},
		{"/admin/orgs/acme/repos/api?", "collaborators", "collaborator-user%02d"},
		{"/admin/connections/corp?", "identities", ">there%02d<"},
	} {
		early, late := fmt.Sprintf(list.item, 20), fmt.Sprintf(list.item, 54)
		first := root.Get(list.address).Want(http.StatusOK, early, "1 to 50 of").WantNot(late)
		next := html.UnescapeString(first.Find(`rel="next" href="([^"#]*)#` + list.name))
		root.Get(next).Want(http.StatusOK, late, "First page").WantNot(early)
		root.Get(list.address+list.name+"_page=999").Want(http.StatusOK, late)
		root.Get(list.address+list.name+"_page=-x").Want(http.StatusOK, early)
		root.Get(list.address+list.name+"=54").Want(http.StatusOK, late).WantNot(early)
		root.Get(list.address+list.name+"=nobody").Want(http.StatusOK, "has that in its name", "Show all")
	}
}
