package connectiontest

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// AppWorld is a World on a GitHub that has Apps.
type AppWorld struct {
	World
	Apps *forgetest.Apps
	// Root is the administrator's browser.
	Root apptest.Client
}

// NewAppWorld starts both. Alice, bob and carol belong to acme and may read acme/api. They are not connected yet.
func NewAppWorld(t testing.TB, options ...apptest.Option) AppWorld {
	w := NewWorld(t, model.GitHub, options...)
	w.Acme.Join("bob", "carol")
	w.Repo.Grant(forgetest.Member, "bob", "carol")
	return AppWorld{World: w, Apps: w.Forge.ServeApps(), Root: w.SignIn("root")}
}

// AddConnection adds the connection corp, with no token and no webhook.
func (w AppWorld) AddConnection() {
	w.T.Helper()
	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": "github", "url": w.Forge.URL})
}

// ConnectApp connects the forge through an App, and links these accounts to their namesakes.
func (w AppWorld) ConnectApp(logins ...string) *forgetest.App {
	w.T.Helper()
	w.AddConnection()
	for _, login := range logins {
		w.Admin().Put(w.IdentityAPI(login), apptest.JSON{"login": login})
	}
	app := InstallApp(w.Root, w.Apps, Page)
	w.Advance(time.Minute)
	return app
}

var manifestField = regexp.MustCompile(`name="manifest" value="([^"]*)"`)

// AppForm is the form of a connection's page that makes an App, filled in for an organization.
func AppForm(admin apptest.Client, page, org string) url.Values {
	form := url.Values{"organization": {org}}
	if match := manifestField.FindStringSubmatch(admin.Get(page).Body); match != nil {
		form.Set("manifest", html.UnescapeString(match[1]))
	}
	return form
}

// RegisterApp presses the button for acme on a connection's page, and then GitHub's. It returns the address that GitHub sends the browser back to.
func RegisterApp(admin apptest.Client, apps *forgetest.Apps, page string) string {
	form := AppForm(admin, page, "acme")
	return apps.Register(admin.Try(http.MethodPost, page+"/app", form).Want(http.StatusTemporaryRedirect).Location(), form.Get("manifest"))
}

// InstallApp makes an App for acme and installs it, as an administrator does in a browser.
func InstallApp(admin apptest.Client, apps *forgetest.Apps, page string) *forgetest.App {
	admin.Get(RegisterApp(admin, apps, page)).Want(http.StatusSeeOther)
	app := apps.Newest()
	admin.Get(app.Install()).Want(http.StatusSeeOther)
	return app
}
