package account_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
)

func newToken(t *testing.T, browser apptest.Client, name string) apptest.Client {
	t.Helper()
	secret := browser.TryForm(apptest.AccountPage+"/tokens", "name", name).Find(`<code>(belfry_\S+)</code>`)
	browser.Get(apptest.AccountPage).Want(http.StatusOK, name).WantNot(secret)
	return browser.App.Stranger().With("Authorization", "Bearer "+secret)
}

func TestAccountAddressChangesOnlyWhenConfirmed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob, stranger := app.SignIn("bob"), app.Stranger()
	ask := func(address, password string) apptest.Response {
		return bob.TryForm(apptest.AccountPage+"/email", "email", address, "current_password", password)
	}
	ask("new@example.com", "wrong").Want(http.StatusUnprocessableEntity, "Is not your password", `value="new@example.com"`)
	ask("no address", apptest.Password).Want(http.StatusUnprocessableEntity, "Must be a mail address")
	ask("BOB@example.com", apptest.Password).Want(http.StatusUnprocessableEntity, "your address already")
	ask("typo@example.com", apptest.Password).Want(http.StatusSeeOther)
	ask(" new@example.com ", apptest.Password).Want(http.StatusSeeOther)
	stranger.TryForm("/password/reset", "login", "bob")
	reset := app.WantMail("bob", 1).Link("/password/")

	stranger.Try(http.MethodPost, app.WantMail("typo", 1).Link("/confirm/"), nil).Want(http.StatusNotFound)
	link := app.WantMail("new", 1).Link("/confirm/")
	stranger.Get(link).Want(http.StatusOK, "bob", "new@example.com")
	bob.Get(apptest.AccountPage).Want(http.StatusOK, "bob@example.com", "Until then nothing changes")

	stranger.Post(link, nil)
	bob.Get(apptest.AccountPage).Want(http.StatusOK, "new@example.com").WantNot("bob@example.com", "Until then")
	app.WantMail("bob", 2, "now goes to new@example.com")
	stranger.Try(http.MethodPost, link, nil).Want(http.StatusNotFound)
	stranger.Try(http.MethodGet, reset, nil).Want(http.StatusNotFound)
	app.As("alice").OpenPull("A").RequestReview("bob")
	app.WantMail("new", 2, "asked you to review")
}

func TestAccountAddressRequestsEndAndAreLimited(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	ask := func() apptest.Response {
		return bob.TryForm(apptest.AccountPage+"/email", "email", "new@example.com", "current_password", apptest.Password)
	}
	for range 5 {
		ask().Want(http.StatusSeeOther)
	}
	ask().Want(http.StatusTooManyRequests, "at most 5")
	bob.Post(apptest.AccountPage+"/email/cancel", nil)
	bob.Try(http.MethodPost, app.WantMail("new", 5).Link("/confirm/"), nil).Want(http.StatusNotFound)

	app.Advance(time.Hour)
	ask().Want(http.StatusSeeOther)
	app.Advance(24 * time.Hour)
	bob.Try(http.MethodPost, app.WantMail("new", 6).Link("/confirm/"), nil).Want(http.StatusNotFound)
}

func TestAccountPasswordChangeSignsOtherBrowsersOut(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	here, there := app.SignIn("bob"), app.SignIn("bob")
	change := func(current, next string) apptest.Response {
		return here.TryForm(apptest.AccountPage+"/password", "current_password", current, "password", next)
	}
	change("wrong", "another password").Want(http.StatusUnprocessableEntity, "Is not your password").WantNot("another password")
	change(apptest.Password, "short").Want(http.StatusUnprocessableEntity, "at least 8")
	there.Get(apptest.AccountPage).Want(http.StatusOK)

	change(apptest.Password, "another password").Want(http.StatusSeeOther)
	here.Get(apptest.AccountPage).Want(http.StatusOK, "Signed in on 1 browser<")
	there.Get(apptest.AccountPage).Want(http.StatusSeeOther)
	signInAs(app.Stranger(), "bob", "another password").Want(http.StatusSeeOther)
	signInAs(app.Stranger(), "bob", apptest.Password).Want(http.StatusUnauthorized)

	for range 8 { // two have failed already
		change("wrong", "a third password").Want(http.StatusUnprocessableEntity)
	}
	change("another password", "a third password").Want(http.StatusTooManyRequests, "10 a minute")
}

func TestAccountResetNeverTellsWhoHasAnAccount(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.SignIn("root").Post("/admin/people/carol/suspend", nil)
	old, browser := app.SignIn("bob"), app.Stranger()
	browser.Get("/login").Want(http.StatusOK, `href="/password/reset"`)
	answer := browser.TryForm("/password/reset", "login", "nobody").Want(http.StatusOK)
	for _, name := range []string{"carol", "nobody@example.com", "bob", " BOB ", "Bob@Example.com", "bob", "bob", "bob", "bob@example.com"} {
		if got := browser.TryForm("/password/reset", "login", name); got.Status != answer.Status || got.Body != answer.Body {
			t.Errorf("%q is answered differently: %d %s", name, got.Status, got.Body)
		}
	}
	browser.TryForm("/password/reset", "login", "alice").Want(http.StatusTooManyRequests, "10 a minute")
	app.WantMails("carol", 0)
	app.WantMails("alice", 0)
	mails := app.WantMails("bob", 5)
	old.Get(apptest.AccountPage).Want(http.StatusOK)

	browser.TryForm(mails[0].Link("/password/"), "password", "another password").Want(http.StatusSeeOther)
	browser.Get(apptest.AccountPage).Want(http.StatusOK, "signed in as bob")
	old.Get(apptest.AccountPage).Want(http.StatusSeeOther)
	browser.Try(http.MethodGet, mails[1].Link("/password/"), nil).Want(http.StatusNotFound)

	app.Advance(time.Hour)
	browser.TryForm("/password/reset", "login", "bob")
	link := app.WantMail("bob", 6).Link("/password/")
	app.Advance(time.Hour)
	browser.Try(http.MethodGet, link, nil).Want(http.StatusNotFound, "expired")
}

func TestAccountWithoutAMailServerSaysSo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoMail())
	bob, root := app.SignIn("bob"), app.SignIn("root")
	bob.Get(apptest.AccountPage).Want(http.StatusOK, "no mail server")
	bob.TryForm(apptest.AccountPage+"/email", "email", "new@example.com", "current_password", apptest.Password).Want(http.StatusUnprocessableEntity, "no mail server")
	app.Stranger().Get("/password/reset").Want(http.StatusOK, "no mail server")
	app.Stranger().TryForm("/password/reset", "login", "bob").Want(http.StatusOK, "no mail server").WantNot("on its way")
	root.TryForm("/admin/people", "login", "dave", "email", "dave@example.com", "mail", "true").Want(http.StatusOK, "no mail server", "Give this link to dave")
}

func TestAccountZoneMovesWhatIsHeld(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.At("2026-03-03 03:00 UTC"))
	app.As("bob").SetSchedule("mon-fri 09:00-18:00 UTC")
	app.As("alice").OpenPull("A").RequestReview("bob")
	bob := app.SignIn("bob")
	bob.TryForm(apptest.AccountPage+"/timezone", "timezone", "Mars/Olympus").Want(http.StatusUnprocessableEntity, `value="Mars/Olympus"`)
	app.WantMails("bob", 0)
	bob.TryForm(apptest.AccountPage+"/timezone", "timezone", "asia/tokyo").Want(http.StatusSeeOther)
	app.WantMails("bob", 1)
}

func TestAccountTokensAreShownOnceAndRevokedByTheirOwner(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.SignIn("bob")
	bob.TryForm(apptest.AccountPage+"/tokens", "name", " ").Want(http.StatusUnprocessableEntity, "Is required")
	script := newToken(t, bob, "Nightly <build>")
	revoke := bob.Get(apptest.AccountPage).Find(`action="(\S+/revoke)"`)

	app.SignIn("carol").TryForm(revoke).Want(http.StatusSeeOther)
	script.Get("/api/user").Want(http.StatusOK, `"bob"`)
	bob.ConfirmForm(revoke)
	script.Try(http.MethodGet, "/api/user", nil).Want(http.StatusUnauthorized)
}

func TestAccountSignOutEverywhere(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	here, there, carol := app.SignIn("bob"), app.SignIn("bob"), app.SignIn("carol")
	script := newToken(t, here, "ci")
	here.Post(apptest.AccountPage+"/sign-out", nil)
	here.Get(apptest.AccountPage).Want(http.StatusSeeOther)
	there.Get(apptest.AccountPage).Want(http.StatusSeeOther)
	carol.Get(apptest.AccountPage).Want(http.StatusOK)
	script.Get("/api/user")
}

func TestAccountDeletionAsksForLoginAndPassword(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("alice").OpenPull("A").RequestReview("bob").As("bob").Comment("Soon")
	bob := app.SignIn("bob")
	remove := func(browser apptest.Client, login, password string) apptest.Response {
		return browser.TryForm(apptest.AccountPage+"/delete", "confirm", login, "current_password", password)
	}
	remove(bob, "alice", apptest.Password).Want(http.StatusUnprocessableEntity, "Type bob to confirm")
	remove(bob, "bob", "wrong").Want(http.StatusUnprocessableEntity, "Is not your password")
	remove(app.SignIn("root"), "root", apptest.Password).Want(http.StatusUnprocessableEntity, "only administrator")

	remove(bob, " Bob ", apptest.Password).Want(http.StatusSeeOther)
	bob.Get("/login").Want(http.StatusOK, "Your account is deleted")
	signInAs(app.Stranger(), "bob", apptest.Password).Want(http.StatusUnauthorized)
	app.WantInbox("alice", "bob commented on #1: A")
	app.WantReviews("alice", "A: no_reviewer")
}
