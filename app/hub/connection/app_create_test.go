package connection_test

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
)

const (
	appAPI  = connectiontest.API + "/app"
	appPage = connectiontest.Page + "/app"
)

func newAppWorld(t *testing.T) connectiontest.AppWorld {
	t.Parallel()
	return connectiontest.NewAppWorld(t)
}

// wantApp does the work that is due, and checks what the API says of the App.
func wantApp(w connectiontest.AppWorld, texts ...string) {
	w.T.Helper()
	w.Settle()
	w.Admin().Get(appAPI).Want(http.StatusOK, texts...)
}

func wantNoApp(w connectiontest.AppWorld) {
	w.T.Helper()
	w.Admin().Try(http.MethodGet, appAPI, nil).Want(http.StatusNotFound, "GitHub App not found")
}

func TestOneAppBringsTheWebhookTheSyncAndSignIn(t *testing.T) {
	w := newAppWorld(t)
	w.Acme.Team("api", "dave")
	w.AddConnection()

	install := w.Root.Get(connectiontest.RegisterApp(w.Root, w.Apps, connectiontest.Page)).Location()
	if want := w.Forge.URL + "/github-apps/belfry-127-0-0-1/installations/new"; install != want {
		t.Fatalf("want to be led to %s, got %s", want, install)
	}
	w.Root.Get(connectiontest.Page).Want(http.StatusOK, "One step is left", install).WantNot("A request was refused")
	app := w.Apps.Newest()
	w.Root.Get(w.Root.Get(app.Install()).Location()).Want(http.StatusOK, "The App is installed on acme.")
	w.Advance(time.Minute)
	w.Root.Get(connectiontest.Page).Want(http.StatusOK, "Connected.", "In sync.", "its webhook is set up", "Sign-in is on.").WantNot("Save the token", "Client secret")
	w.Admin().Get(connectiontest.API).Want(http.StatusOK, `"has_app":true`)
	wantApp(w, `"state":"installed"`, `"in_use":true`, `"lacks":[]`, `"hook_fault":null`, `"error":null`)

	join(w.World, "dave")
	w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "dave")
	w.WantPull("dave", connectiontest.WorldRequest, "review_requested", 1)
	stranger := w.Stranger()
	stranger.Try(http.MethodGet, consent(w.World, stranger, "corp", "mallory", ""), nil).Want(http.StatusUnauthorized, "does not list mallory")
	w.Sync().Want(http.StatusOK, `"gaps":[]`)

	for name, level := range app.Permissions() {
		if level != "read" {
			t.Errorf("the manifest asks to %s %s", level, name)
		}
	}
	for _, secret := range []string{forgetest.InstallationTokenPrefix, forgetest.ClientSecret, app.WebhookSecret, strings.Split(app.PEM, "\n")[1]} {
		if tables := w.TablesHolding(secret); len(tables) > 0 || strings.Contains(w.Log(), secret) {
			t.Errorf("%s is in the log, or in the tables %v", secret, tables)
		}
	}
}

func TestAnAppIsTakenOnlyFromWhoeverBeganIt(t *testing.T) {
	w := newAppWorld(t)
	w.AddConnection()
	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "other", "kind": "github", "url": w.Forge.URL})
	w.Admin().Post("/api/admin/users", apptest.JSON{"login": "ada", "email": "ada@example.com", "password": apptest.Password, "admin": true})
	back := connectiontest.RegisterApp(w.Root, w.Apps, connectiontest.Page)

	withoutState, _, _ := strings.Cut(back, "&state=")
	for _, forged := range []string{withoutState, strings.Replace(back, ".acme", ".evil", 1), strings.Replace(back, "state=1", "state=2", 1), strings.Replace(back, "/corp/", "/other/", 1)} {
		w.Root.Try(http.MethodGet, forged, nil).Want(http.StatusUnprocessableEntity, "you did not begin it")
	}
	w.SignIn("ada").Try(http.MethodGet, back, nil).Want(http.StatusUnprocessableEntity, "you did not begin it")
	if calls := w.Forge.Calls("/conversions"); calls != 0 {
		t.Errorf("a forged address made %d requests", calls)
	}
	wantNoApp(w)

	// Someone whose session has ended signs in, and is brought back.
	browser := w.Stranger()
	signIn, err := url.Parse(browser.Get(back).Location())
	w.Must(err)
	browser.Get(browser.Post("/login", url.Values{"login": {"root"}, "password": {apptest.Password}, "next": {signIn.Query().Get("next")}}).Location())
	wantApp(w, `"state":"not_installed"`, `"in_use":false`)
}

func TestAnAppOfAnotherOrganizationIsNotTaken(t *testing.T) {
	w := newAppWorld(t)
	w.Forge.Org("evil", "mallory")
	w.AddConnection()
	form := connectiontest.AppForm(w.Root, connectiontest.Page, "acme")
	page := w.Root.Post(appPage, form).Location()

	back := w.Apps.Register(strings.Replace(page, "/organizations/acme/", "/organizations/evil/", 1), form.Get("manifest"))
	w.Root.Try(http.MethodGet, back, nil).Want(http.StatusUnprocessableEntity, "does not belong to the organization acme")
	wantNoApp(w)
}

func TestTheFormForAnAppNamesWhatIsWrong(t *testing.T) {
	w := newAppWorld(t)
	w.AddConnection()
	for typed, want := range map[string]string{" ": "required", "https://github.com/acme": "only the name", "ac me": "ac me"} {
		w.Root.Try(http.MethodPost, appPage, connectiontest.AppForm(w.Root, connectiontest.Page, typed)).Want(http.StatusUnprocessableEntity, want)
	}
	w.Root.Try(http.MethodPost, appPage, url.Values{"organization": {"acme"}, "manifest": {"{}"}}).Want(http.StatusUnprocessableEntity, "Press the button again")

	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "tea", "kind": "gitea", "url": w.Forge.URL})
	w.Root.Get("/admin/connections/tea").WantNot("GitHub App")
	w.Root.Try(http.MethodPost, "/admin/connections/tea/app", url.Values{"organization": {"acme"}}).Want(http.StatusNotFound, "Only a connection to GitHub")
}

// Nothing is sent to these addresses: the test reads where the browser would be led.
func TestEachKindOfGitHubGetsTheManifestAtItsOwnAddress(t *testing.T) {
	w := newAppWorld(t)
	for name, address := range map[string][2]string{
		"cloud": {"", "https://github.com"}, "www": {"http://www.github.com", "https://github.com"},
		"region": {"https://acme.ghe.com", "https://acme.ghe.com"}, "server": {"https://git.acme.example/", "https://git.acme.example"},
	} {
		w.Admin().Post("/api/admin/connections", apptest.JSON{"name": name, "kind": "github", "url": address[0]})
		page := "/admin/connections/" + name
		answer := w.Root.Post(page+"/app", connectiontest.AppForm(w.Root, page, " @acme ")).Want(http.StatusTemporaryRedirect)
		if !strings.HasPrefix(answer.Location(), address[1]+"/organizations/acme/settings/apps/new?state=") {
			t.Errorf("%s: led to %s", name, answer.Location())
		}
		if strings.Contains(answer.Header.Get("Content-Security-Policy"), "form-action") {
			t.Error("with form-action in the policy, a browser does not follow the form to GitHub")
		}
	}
}

func TestACreationThatIsGivenUpOrLateCanBeBegunAgain(t *testing.T) {
	w := newAppWorld(t)
	w.AddConnection()
	w.Root.Post(appPage, connectiontest.AppForm(w.Root, connectiontest.Page, "acme"))
	late := connectiontest.RegisterApp(w.Root, w.Apps, connectiontest.Page)
	w.Advance(time.Hour)
	w.Root.Try(http.MethodGet, late, nil).Want(http.StatusUnprocessableEntity, "More than an hour has passed", "Create the App on GitHub")
	wantNoApp(w)

	back := connectiontest.RegisterApp(w.Root, w.Apps, connectiontest.Page)
	address, err := url.Parse(back)
	w.Must(err)
	code := address.Query().Get("code")
	w.Root.Try(http.MethodGet, strings.Replace(back, code, "", 1), nil).Want(http.StatusUnprocessableEntity, "GitHub sent no code")
	w.Root.Try(http.MethodGet, strings.Replace(back, code, "spent", 1), nil).Want(http.StatusUnprocessableEntity, "no longer knows this code")
	w.Forge.Fail("/conversions", forgetest.ServerError)
	w.Root.Try(http.MethodGet, back, nil).Want(http.StatusUnprocessableEntity, "Reload this page").WantNot(code)
	w.Forge.Mend()
	w.Root.Get(back).Want(http.StatusSeeOther)
	wantApp(w, `"state":"not_installed"`)
}

func TestComingBackTwiceOrFromTwoTabsMakesOneApp(t *testing.T) {
	w := newAppWorld(t)
	w.AddConnection()
	form := connectiontest.AppForm(w.Root, connectiontest.Page, "acme")
	back := connectiontest.RegisterApp(w.Root, w.Apps, connectiontest.Page)
	first := w.Apps.Newest()
	second := connectiontest.RegisterApp(w.Root, w.Apps, connectiontest.Page)

	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { w.Root.Try(http.MethodGet, back, nil) })
	}
	both.Wait()
	for _, again := range []string{back, second} {
		w.Root.Try(http.MethodGet, again, nil).Want(http.StatusUnprocessableEntity, "already has the App", "Install the App")
	}
	w.Root.Try(http.MethodPost, appPage, form).Want(http.StatusUnprocessableEntity, "already has the App")
	if calls := w.Forge.Calls("/conversions"); calls != 1 {
		t.Errorf("want one code traded, got %d", calls)
	}
	first.Install()
	wantApp(w, `"in_use":true`)
}
