package local_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
)

func TestAdminSetsUpAnOrganizationByFormsAlone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root := app.SignIn("root")
	const org, repo = "/admin/orgs/labs", "/admin/orgs/labs/repos/tool"
	do := func(path string, fields ...string) {
		t.Helper()
		root.Get(root.TryForm(path, fields...).Want(http.StatusSeeOther).Location()).Want(http.StatusOK)
	}
	wantRead := func(login string, status int) {
		t.Helper()
		app.As(login).Try(http.MethodGet, "/api/repos/labs/tool", nil).Want(status)
	}
	do("/admin/orgs", "login", " labs ")
	do(org+"/repos", "name", "tool", "private", "true")
	do(org+"/members", "team", "core", "login", "@Bob")
	do(org+"/members", "team", "CORE", "login", "carol")
	do(org+"/admins", "login", "alice")
	wantRead("bob", http.StatusNotFound)
	do(repo+"/collaborators", "login", "bob", "permission", "read")
	root.Get(org).Want(http.StatusOK, "@labs/core", "Remove bob", "Remove alice", `href="/orgs/labs/webhooks"`, `href="/labs/tool/webhooks"`)
	root.Get(repo).Want(http.StatusOK, "Permission of bob")

	app.As("alice").In("labs/tool").OpenPull("A").RequestTeamReview("core")
	app.WantReviews("bob", "A: asks core")
	app.WantReviews("carol")
	root.ConfirmForm(repo + "/visibility").Want(http.StatusSeeOther)
	app.WantReviews("carol", "A: asks core")
	do(org+"/members/remove", "team", "core", "login", "carol")
	app.WantReviews("carol")
	root.ConfirmForm(org+"/teams/remove", "team", "core").Want(http.StatusSeeOther)
	app.WantReviews("bob")

	do(repo+"/visibility", "private", "true")
	do(repo+"/collaborators/remove", "login", "bob")
	do(org+"/admins/remove", "login", "alice")
	for _, login := range []string{"alice", "bob", "carol"} {
		wantRead(login, http.StatusNotFound)
	}
	do(repo+"/delete", "confirm", "labs/tool")
	wantRead("root", http.StatusNotFound)

	app.As("alice").OpenPull("B").RequestReview("bob")
	do("/admin/orgs/acme/delete", "confirm", "acme")
	app.WantInbox("bob")
	root.Get("/admin/orgs").Want(http.StatusOK, "labs").WantNot("acme")
}
