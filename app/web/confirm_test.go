package web_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
)

func TestADangerousFormDoesNothingUntilItsEffectIsAgreedTo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root := app.SignIn("root")
	root.TryForm("/admin/orgs/acme/members", "team", "core", "login", "bob")
	revoke := root.Get(apptest.AccountPage).Find(`action="(\S+/revoke)"`)
	for _, c := range []struct {
		path         string
		fields       []string
		effect, rows string // the rows are there until the form has acted
	}{
		{"/admin/orgs/acme/repos/api/visibility", nil, "written while it was private", "repos WHERE is_private"},
		{"/admin/orgs/acme/teams/remove", []string{"team", "core"}, "review requests to this team", "teams"},
		{revoke, nil, "stops working at once", "api_tokens"},
		{"/admin/people/bob/admin", []string{"admin", "true"}, "act as anyone", "users WHERE login = 'bob' AND NOT is_admin"},
		{"/admin/people/root/admin", []string{"admin", "false"}, "Only another administrator", "users WHERE login = 'root' AND is_admin"},
	} {
		question := root.TryForm(c.path, append(c.fields, "confirmed", "true", "password", "a typed secret")...).WantNot("a typed secret")
		app.WantRows(c.rows, 1)
		root.Agree(question, c.effect).Want(http.StatusSeeOther)
		app.WantRows(c.rows, 0)
	}
}

func TestRemovingWhatIsGoneLeadsBackToItsPage(t *testing.T) {
	t.Parallel()
	root := apptest.New(t).SignIn("root")
	const org = "/admin/orgs/acme"
	for path, back := range map[string]string{
		apptest.AccountPage + "/tokens/99/revoke": apptest.AccountPage,
		apptest.AccountPage + "/forges/99/untie":  apptest.AccountPage,
		"/admin/people/bob/tokens/99/revoke":      "/admin/people/bob",
		"/admin/people/bob/untie/gone/99":         "/admin/people/bob",
		"/admin/people/gone/delete":               "/admin/people",
		"/admin/connections/gone/delete":          "/admin/connections",
		"/admin/orgs/gone/delete":                 "/admin/orgs",
		org + "/members/remove":                   org,
		org + "/teams/remove":                     org,
		org + "/admins/remove":                    org,
		org + "/repos/api/collaborators/remove":   org + "/repos/api",
		org + "/repos/gone/delete":                org,
	} {
		if got := root.TryForm(path, "team", "gone", "login", "gone", "confirm", "gone").Location(); got != back {
			t.Fatalf("%s leads to %q, want %s", path, got, back)
		}
		root.Get(back).Want(http.StatusOK, "That was already gone.")
	}
}

func TestAnOldTabDoesNotBringBackARemovedCollaborator(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root := app.SignIn("root")
	const page = "/admin/orgs/acme/repos/api"
	row := []string{"login", "bob", "permission", "read", "listed", root.Get(page).Find(`name="listed" value="(\w+)"`)}
	root.TryForm(page+"/collaborators", row...).Want(http.StatusSeeOther)
	root.TryForm(page+"/collaborators/remove", "login", "bob")
	root.TryForm(page+"/collaborators", row...).Want(http.StatusUnprocessableEntity, "Someone has removed bob")
	app.As("bob").Try(http.MethodGet, "/api/repos/acme/api", nil).Want(http.StatusNotFound)
}
