package account_test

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
	root.TryForm("/admin/people", "login", "BOB", "email", "b@example.com").Want(http.StatusUnprocessableEntity, "already taken", `value="b@example.com"`)

	page := root.TryForm("/admin/people", "login", "dave", "email", "dave@example.com").Want(http.StatusOK, "Invited")
	app.WantMails("dave", 0)
	first := page.Find(invitationLink)
	second := root.TryForm("/admin/people/dave/password-link").Find(invitationLink)
	dave.Try(http.MethodGet, first, nil).Want(http.StatusNotFound)
	dave.TryForm(second, "password", apptest.Password).Want(http.StatusSeeOther)
	dave.Try(http.MethodGet, "/admin/people", nil).Want(http.StatusNotFound)
	root.Get("/admin/people").WantNot("Invited", second)

	root.TryForm("/admin/people", "login", "erin", "email", "erin@example.com", "mail", "true", "admin", "true").Want(http.StatusOK, "mailed to erin@example.com")
	erin := app.Stranger()
	erin.TryForm(app.WantMail("erin", 1, "Your login there is erin").Link("/password/"), "password", apptest.Password)
	erin.Get("/admin/people").Want(http.StatusOK)

	root.TryForm("/admin/people/dave/email", "email", "david@example.com").Want(http.StatusSeeOther)
	root.TryForm("/admin/people/dave/password-link", "mail", "true")
	app.WantMail("david", 1, "/password/")
}

func TestAdminRolesKeepOneAdministrator(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root, bob := app.SignIn("root"), app.SignIn("bob")
	bob.TryForm("/admin/people/bob/admin", "admin", "true").Want(http.StatusNotFound)
	root.ConfirmForm("/admin/people/root/admin", "admin", "false").Want(http.StatusUnprocessableEntity, "only administrator")
	root.TryForm("/admin/people/root/delete", "confirm", "root").Want(http.StatusUnprocessableEntity, "only administrator")
	root.TryForm("/admin/people/root/suspend").Want(http.StatusUnprocessableEntity, "cannot suspend yourself")

	root.ConfirmForm("/admin/people/bob/admin", "admin", "true").Want(http.StatusSeeOther)
	root.Get(root.ConfirmForm("/admin/people/root/admin", "admin", "false").Location()).Want(http.StatusOK)
	root.Try(http.MethodGet, "/admin/people", nil).Want(http.StatusNotFound)
	bob.Get("/admin/people/ROOT").Want(http.StatusOK, "Is not an administrator")
}

func TestAdminSuspendsAndRestores(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root, bob := app.SignIn("root"), app.SignIn("bob")
	script := newToken(t, bob, "ci")
	link := root.TryForm("/admin/people/bob/password-link").Find(invitationLink)
	pull := app.As("alice").OpenPull("A").RequestReview("bob")
	app.WantMails("bob", 1)

	root.Post("/admin/people/bob/suspend", nil)
	root.Get("/admin/people").Want(http.StatusOK, "Suspended")
	bob.Get(apptest.AccountPage).Want(http.StatusSeeOther)
	bob.Try(http.MethodGet, link, nil).Want(http.StatusNotFound)
	script.Try(http.MethodGet, "/api/user", nil).Want(http.StatusUnauthorized)
	signInAs(app.Stranger(), "bob", apptest.Password).Want(http.StatusUnauthorized, "suspended")
	root.TryForm("/admin/people/bob/password-link").Want(http.StatusUnprocessableEntity, "restore it first")
	pull.Comment("@bob?")
	app.WantMails("bob", 1)

	root.Post("/admin/people/bob/restore", nil)
	bob.Get(apptest.AccountPage).Want(http.StatusSeeOther)
	app.SignIn("bob").Get("/reviews").Want(http.StatusOK, "alice asked you")
	script.Get("/api/user")
	root.ConfirmForm(root.Get("/admin/people/bob").Find(`action="(\S+/revoke)"`))
	script.Try(http.MethodGet, "/api/user", nil).Want(http.StatusUnauthorized)
}

func TestAdminLinksAndDeletesAPerson(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": "gitea", "url": "https://forge.example", "secret": "a sample secret"})
	app.Admin().Put("/api/admin/connections/corp/identities/7", apptest.JSON{"login": "bob", "forge_login": "robert"})
	root := app.SignIn("root")
	root.Get("/admin/people?q=robert").Want(http.StatusOK, "bob@", "robert on corp").WantNot("alice@")

	root.Post(root.Get("/admin/people/bob").Find(`action="(\S+/untie/\S+)"`), nil)
	root.TryForm("/admin/people/carol/tie", "connection", "corp", "account", "nobody").Want(http.StatusUnprocessableEntity, "numeric id")
	root.Get("/admin/people").WantNot("robert")
	root.TryForm("/admin/people/carol/tie", "connection", "corp", "account", "robert").Want(http.StatusSeeOther)
	root.Get("/admin/people/carol").Want(http.StatusOK, "robert")

	root.TryForm("/admin/people/carol/delete", "confirm", "bob").Want(http.StatusUnprocessableEntity)
	root.TryForm("/admin/people/carol/delete", "confirm", "carol").Want(http.StatusSeeOther)
	root.Try(http.MethodGet, "/admin/people/carol", nil).Want(http.StatusNotFound)
}

func TestAdminPeopleListIsSearchedAndPaged(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for i := range 100 {
		app.Admin().Post("/api/admin/users", apptest.JSON{"login": fmt.Sprintf("p%03d", i), "email": fmt.Sprintf("p%03d@corp.example", i)})
	}
	root := app.SignIn("root")
	root.Get("/admin/people").Want(http.StatusOK, "alice@", "p096@", "after=p096").WantNot("p097@")
	root.Get("/admin/people?after=p096").Want(http.StatusOK, "p097@", "root@").WantNot("p096@", `rel="next"`)
	root.Get("/admin/people?q=+EXAMPLE.com").Want(http.StatusOK, "alice@", "root@").WantNot("p000@")
	root.Get("/admin/people?q=%25").Want(http.StatusOK, "Nobody matches")
}
