package account_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
)

func askForAddress(browser apptest.Client, address string) apptest.Response {
	return browser.TryForm(apptest.AccountPage+"/email", "email", address, "current_password", apptest.Password)
}

func TestAnAddressThatAnotherAccountHasIsRefusedEverywhere(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root, bob := app.SignIn("root"), app.SignIn("bob")
	app.Admin().Post("/api/admin/users", apptest.JSON{"login": "emile", "email": "émile@example.com"})
	for _, address := range []string{"alice@example.com", " Alice <ALICE@Example.com>", "Émile@example.com"} {
		for _, answer := range []apptest.Response{
			askForAddress(bob, address),
			root.TryForm("/admin/people/bob/email", "email", address),
			root.TryForm("/admin/people", "login", "dave", "email", address),
			app.Admin().Try(http.MethodPost, "/api/admin/users", apptest.JSON{"login": "dave", "email": address}),
		} {
			answer.Want(http.StatusUnprocessableEntity, "account already has the address")
		}
	}
	app.WantMails("alice", 0)
	root.TryForm("/admin/people/bob/email", "email", "Bob@example.com").Want(http.StatusSeeOther)
}

func TestAConfirmationLinkFailsOnceItsAddressIsTaken(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	askForAddress(app.SignIn("bob"), "Dave@example.com")
	link := app.WantMail("Dave", 1).Link("/confirm/")
	app.AddUser("dave")
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		app.Stranger().Try(method, link, nil).Want(http.StatusUnprocessableEntity, "Another account has taken the address")
	}
	app.WantRows("users WHERE email = 'dave@example.com'", 1)
}

func TestAccountsThatAlreadyShareAnAddressCanUseIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, err := app.SQL().Exec("UPDATE users SET email = 'BOB@example.com' WHERE login = 'carol'")
	app.Must(err)
	app.Restart()
	const shared = "bob@example.com"
	signInAs(app.Stranger(), shared, apptest.Password).Want(http.StatusUnauthorized, "bob and carol share this address and password")
	signInAs(app.Stranger(), shared, "wrong").Want(http.StatusUnauthorized).WantNot("carol")

	app.Stranger().TryForm("/password/reset", "login", shared)
	app.Stranger().TryForm(app.WantMail("bob", 2, "account carol").Link("/password/"), "password", "another password")
	for password, login := range map[string]string{apptest.Password: "bob", "another password": "carol"} {
		browser := app.Stranger()
		signInAs(browser, shared, password).Want(http.StatusSeeOther)
		browser.Get(apptest.AccountPage).Want(http.StatusOK, "signed in as "+login, "Another account has this address too")
	}
	root := app.SignIn("root")
	root.Get("/admin/people/bob").Want(http.StatusOK, "also belongs to carol")
	root.TryForm("/admin/people/bob/email", "email", shared).Want(http.StatusSeeOther)
}

func TestWhatCancelsAChangeOfAddressSaysSo(t *testing.T) {
	t.Parallel()
	for name, cancel := range map[string]func(bob apptest.Client) apptest.Response{
		"a new password": func(bob apptest.Client) apptest.Response {
			return bob.TryForm(apptest.AccountPage+"/password", "current_password", apptest.Password, "password", "another password")
		},
		"a reset": func(bob apptest.Client) apptest.Response {
			bob.TryForm("/password/reset", "login", "bob")
			return bob.TryForm(bob.App.WantMail("bob", 1).Link("/password/"), "password", "another password")
		},
		"signing out everywhere": func(bob apptest.Client) apptest.Response { return bob.TryForm(apptest.AccountPage + "/sign-out") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bob := apptest.New(t).SignIn("bob")
			bob.Get(askForAddress(bob, "new@example.com").Location()).Want(http.StatusOK, "A new password cancels the change")
			bob.Get(cancel(bob).Location()).Want(http.StatusOK, "the change of your address to new@example.com is cancelled")
		})
	}
}
