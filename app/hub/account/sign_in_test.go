package account_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
)

func signInAs(browser apptest.Client, login, password string) apptest.Response {
	return browser.Try("POST", "/login", url.Values{"login": {login}, "password": {password}})
}

func TestTheFirstRunLinkCreatesTheAdministratorOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Empty())
	link, err := app.Hub.SetupLink(t.Context())
	app.Must(err)
	browser := app.Stranger()
	form := url.Values{"login": {" Ann "}, "email": {"ann@example.com"}, "password": {"short"}, "timezone": {"Asia/Tokyo"}}

	browser.Get("/login").Want(200, "no account yet").WantNot(link, `action="/login"`)
	browser.Try("POST", link+"x", form).Want(404)
	browser.Get(link)
	browser.Try("POST", link, form).Want(422, "at least 8 characters", "ann@example.com")
	form.Set("password", apptest.Password)
	browser.Post(link, form)
	browser.Get("/api/user").Want(200, `"login":"Ann"`, `"admin":true`, `"timezone":"Asia/Tokyo"`)

	form.Set("login", "eve")
	app.Stranger().Try("POST", link, form).Want(404, "already set up").WantNot("may have been deleted")
	app.Stranger().Get("/login").Want(200, "Sign in")
	if again, err := app.Hub.SetupLink(t.Context()); again != "" || err != nil {
		t.Error(again, err)
	}
}

func TestAPasswordLinkWorksOnceAndExpires(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	invite := func(login string) string {
		var made struct {
			Link string `json:"password_url"`
		}
		app.Admin().Post("/api/admin/users", apptest.JSON{"login": login, "email": login + "@example.com"}).Want(201).Into(&made)
		return made.Link
	}
	link, late := invite("dave"), invite("erin")
	signInAs(app.Stranger(), "dave", "").Want(401)

	browser := app.Stranger()
	browser.Get(link).Want(200, "dave")
	browser.Try("POST", link, url.Values{"password": {strings.Repeat("x", 73)}}).Want(422, "the limit is 72")
	browser.Post(link, url.Values{"password": {apptest.Password}})
	browser.Get("/api/user").Want(200, `"dave"`)
	app.Stranger().Try("POST", link, url.Values{"password": {"another password"}}).Want(404)
	app.SignIn("dave")

	app.Advance(7 * 24 * time.Hour)
	app.Stranger().Try("GET", late, nil).Want(404, "expired")
}

func TestSigningInAndOut(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for _, login := range []string{"bob", " BOB ", "Bob@Example.com"} {
		browser := app.Stranger()
		cookie := signInAs(browser, login, apptest.Password).Want(303).Header.Get("Set-Cookie")
		if !strings.Contains(cookie, "HttpOnly") || !strings.Contains(cookie, "SameSite=Lax") {
			t.Error(cookie)
		}
		browser.Get("/api/user").Want(200, `"bob"`)
		browser.Post("/logout", nil)
		app.Stranger().With("Cookie", strings.Split(cookie, ";")[0]).Try("GET", "/api/user", nil).Want(401)
	}
	signInAs(app.Stranger(), "bob", "wrong").Want(401, "The login or password is wrong.", `value="bob"`)
	signInAs(app.Stranger(), "nobody", "wrong").Want(401, "The login or password is wrong.")

	browser := app.SignIn("bob")
	app.Advance(90 * 24 * time.Hour)
	browser.Try("GET", "/api/user", nil).Want(401)
}

func TestTenFailedSignInsAMinutePerAccountAndAddress(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Env("BELFRY_CLIENT_IP_HEADER", "X-Forwarded-For"))
	from := func(address string) apptest.Client { return app.Stranger().With("X-Forwarded-For", address) }
	for range 5 {
		signInAs(from("192.0.2.1"), "bob", "wrong").Want(401)
		signInAs(from("192.0.2.1"), "bob", apptest.Password).Want(303)
		signInAs(from("192.0.2.9, 192.0.2.1"), "BOB@example.com", "wrong").Want(401)
	}
	signInAs(from("192.0.2.1"), "bob", apptest.Password).Want(429, "10 a minute")
	signInAs(from("192.0.2.1"), "carol", apptest.Password).Want(303)
	signInAs(from("192.0.2.2"), "bob", apptest.Password).Want(303)
	app.Advance(time.Minute)
	signInAs(from("192.0.2.1"), "bob", apptest.Password).Want(303)
}
