package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"belfry/app/apptest"
)

func TestSigningInReturnsOnlyToThisSite(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for next, want := range map[string]string{
		"/acme/api/pull/1?x=1": "/acme/api/pull/1?x=1",
		"https://example.com":  "/notifications",
		"//example.com":        "/notifications",
		`/\example.com`:        "/notifications",
		"/\t/example.com":      "/notifications",
	} {
		form := url.Values{"login": {"bob"}, "password": {apptest.Password}, "next": {next}}
		if got := app.Stranger().Post("/login", form).Location(); got != want {
			t.Errorf("next %q leads to %q", next, got)
		}
	}
}

func TestAnotherSiteCannotActForASignedInBrowser(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	browser := app.SignIn("alice")
	for _, foreign := range []apptest.Client{browser.With("Sec-Fetch-Site", "cross-site"), browser.With("Origin", "https://example.com")} {
		foreign.Try("POST", "/logout", nil).Want(http.StatusForbidden)
		foreign.Try("POST", "/api/orgs", apptest.JSON{"login": "evil"}).Want(http.StatusForbidden)
	}
	browser.With("Origin", app.URL).Post("/api/orgs", apptest.JSON{"login": "evil"})

	if policy := app.Stranger().Get("/login").Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'self';") || strings.Contains(policy, "unsafe") {
		t.Error(policy)
	}
}
