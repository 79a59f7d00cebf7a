package connection_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
)

// arrive signs a member of acme in through the forge for the first time, and opens the page that welcomes them.
func arrive(w connectiontest.World, login string) (apptest.Client, apptest.Response) {
	w.T.Helper()
	w.Acme.Join(login)
	browser := w.Stranger()
	return browser, browser.Get(browser.Get(consent(w, browser, "corp", login, "")).Location())
}

func TestAnInvitedPersonWhoComesThroughTheForgeProvesTheInvitationAndLinks(t *testing.T) {
	w, _, root := worldWithDave(t)
	root.TryForm("/admin/people", "login", "erin", "email", "erin@example.com")
	erin, welcome := arrive(w, "erin")
	welcome.Want(http.StatusOK, "has invited <strong>erin", "Mail me a new link")
	erin.TryForm("/login/welcome", "login", "erin").Want(http.StatusUnprocessableEntity, "has invited <strong>erin")
	erin.Get("/notifications").Want(http.StatusSeeOther)

	erin.TryForm("/password/reset", "login", welcome.Find(`type="hidden" name="login" value="(\w+)"`))
	next := erin.TryForm(w.WantMail("erin", 1).Link("/password/"), "password", apptest.Password).Location()
	erin.Get(next).Want(http.StatusOK, "Link these accounts?")
	erin.TryForm("/login/welcome/tie")

	again := w.Stranger()
	again.Get(consent(w, again, "corp", "erin", ""))
	again.Get(apptest.AccountPage).Want(http.StatusOK, "signed in as erin", "erin@example.com")
}

func TestANewcomerGetsNeitherTheAccountNorTheAddressOfANamesake(t *testing.T) {
	w, _, root := worldWithDave(t)
	root.TryForm("/admin/people", "login", "francis", "email", "FRANK@forge.example", "admin", "true")
	frank, welcome := arrive(w, "frank")
	welcome.Want(http.StatusOK, "has invited <strong>francis", "starts without an address")
	frank.TryForm("/login/welcome", "login", "frank").Want(http.StatusSeeOther)
	frank.Get(apptest.AccountPage).Want(http.StatusOK, "signed in as frank", "Your account has none")

	_, welcome = arrive(w, "carol")
	welcome.Want(http.StatusOK, "There is already an account carol").WantNot("has invited", `value="carol"`)
}
