package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"belfry/app/apptest"
)

const invitationLink = `<code>(http\S+/password/\S+)</code>`

func TestAdminInvitesByLinkAndByMail(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root, dave := app.SignIn("root"), app.Stranger()
	accountForm(root, "/admin/people", "login", "BOB", "email", "b@example.com").Want(http.StatusUnprocessableEntity, "already taken", `value="b@example.com"`)

	page := accountForm(root, "/admin/people", "login", "dave", "email", "dave@example.com").Want(http.StatusOK, "Invited")
	app.WantMails("dave", 0)
	first := accountFind(t, page, invitationLink)
	second := accountFind(t, accountForm(root, "/admin/people/dave/password-link"), invitationLink)
	dave.Try(http.MethodGet, first, nil).Want(http.StatusNotFound)
	accountForm(dave, second, "password", apptest.Password).Want(http.StatusSeeOther)
	dave.Try(http.MethodGet, "/admin/people", nil).Want(http.StatusNotFound)
	root.Get("/admin/people").WantNot("Invited", second)

	accountForm(root, "/admin/people", "login", "erin", "email", "erin@example.com", "mail", "true", "admin", "true").Want(http.StatusOK, "on its way to erin@example.com")
	erin := app.Stranger()
	accountForm(erin, app.WantMail("erin", 1, "Your login there is erin").Link("/password/"), "password", apptest.Password)
	erin.Get("/admin/people").Want(http.StatusOK)

	accountForm(root, "/admin/people/dave/email", "email", "david@example.com").Want(http.StatusSeeOther)
	accountForm(root, "/admin/people/dave/password-link", "mail", "true")
	app.WantMail("david", 1, "/password/")
}

func TestAdminRolesKeepOneAdministrator(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root, bob := app.SignIn("root"), app.SignIn("bob")
	accountForm(bob, "/admin/people/bob/admin", "admin", "true").Want(http.StatusNotFound)
	accountForm(root, "/admin/people/root/admin", "admin", "false").Want(http.StatusUnprocessableEntity, "only administrator")
	accountForm(root, "/admin/people/root/delete", "confirm", "root").Want(http.StatusUnprocessableEntity, "only administrator")
	accountForm(root, "/admin/people/root/suspend").Want(http.StatusUnprocessableEntity, "cannot suspend yourself")

	accountForm(root, "/admin/people/bob/admin", "admin", "true").Want(http.StatusSeeOther)
	root.Get(accountForm(root, "/admin/people/root/admin", "admin", "false").Location()).Want(http.StatusOK)
	root.Try(http.MethodGet, "/admin/people", nil).Want(http.StatusNotFound)
	bob.Get("/admin/people/ROOT").Want(http.StatusOK, "Is not an administrator")
}

func TestAdminSuspendsAndRestores(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root, bob := app.SignIn("root"), app.SignIn("bob")
	script := accountToken(t, bob, "ci")
	link := accountFind(t, accountForm(root, "/admin/people/bob/password-link"), invitationLink)
	pull := app.As("alice").OpenPull("A").RequestReview("bob")
	app.WantMails("bob", 1)

	root.Post("/admin/people/bob/suspend", nil)
	root.Get("/admin/people").Want(http.StatusOK, "Suspended")
	bob.Get(accountPage).Want(http.StatusSeeOther)
	bob.Try(http.MethodGet, link, nil).Want(http.StatusNotFound)
	script.Try(http.MethodGet, "/api/user", nil).Want(http.StatusUnauthorized)
	accountSignIn(app, "bob", apptest.Password).Want(http.StatusUnauthorized, "suspended")
	accountForm(root, "/admin/people/bob/password-link").Want(http.StatusUnprocessableEntity, "restore it first")
	pull.Comment("@bob?")
	app.WantMails("bob", 1)

	root.Post("/admin/people/bob/restore", nil)
	bob.Get(accountPage).Want(http.StatusSeeOther)
	app.SignIn("bob").Get("/reviews").Want(http.StatusOK, "alice asked you")
	script.Get("/api/user")
	root.Post(accountFind(t, root.Get("/admin/people/bob"), `action="(\S+/revoke)"`), nil)
	script.Try(http.MethodGet, "/api/user", nil).Want(http.StatusUnauthorized)
}

func TestAdminTiesAndDeletesAPerson(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Admin().Post("/api/admin/connections", JSON{"name": "corp", "kind": "gitea", "url": "https://forge.example", "secret": "a sample secret"})
	app.Admin().Put("/api/admin/connections/corp/identities/7", JSON{"login": "bob", "forge_login": "robert"})
	root := app.SignIn("root")
	root.Get("/admin/people?q=robert").Want(http.StatusOK, "bob@", "robert on corp").WantNot("alice@")

	root.Post(accountFind(t, root.Get("/admin/people/bob"), `action="(\S+/untie/\S+)"`), nil)
	accountForm(root, "/admin/people/carol/tie", "connection", "corp", "account", "nobody").Want(http.StatusUnprocessableEntity, "numeric id")
	root.Get("/admin/people").WantNot("robert")
	accountForm(root, "/admin/people/carol/tie", "connection", "corp", "account", "robert").Want(http.StatusSeeOther)
	root.Get("/admin/people/carol").Want(http.StatusOK, "robert")

	accountForm(root, "/admin/people/carol/delete", "confirm", "bob").Want(http.StatusUnprocessableEntity)
	accountForm(root, "/admin/people/carol/delete", "confirm", "carol").Want(http.StatusSeeOther)
	root.Try(http.MethodGet, "/admin/people/carol", nil).Want(http.StatusNotFound)
}

func TestAdminPeopleListIsSearchedAndPaged(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for i := range 100 {
		app.Admin().Post("/api/admin/users", JSON{"login": fmt.Sprintf("p%03d", i), "email": fmt.Sprintf("p%03d@corp.example", i)})
	}
	root := app.SignIn("root")
	root.Get("/admin/people").Want(http.StatusOK, "alice@", "p096@", "after=p096").WantNot("p097@")
	root.Get("/admin/people?after=p096").Want(http.StatusOK, "p097@", "root@").WantNot("p096@", `rel="next"`)
	root.Get("/admin/people?q=+EXAMPLE.com").Want(http.StatusOK, "alice@", "root@").WantNot("p000@")
	root.Get("/admin/people?q=%25").Want(http.StatusOK, "Nobody matches")
}
