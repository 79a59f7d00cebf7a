package connection_test

import (
	"net/http"
	"net/url"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestConnectionInputIsCheckedAndTidied(t *testing.T) {
	t.Parallel()
	admin := apptest.New(t).Admin()
	const path = "/api/admin/connections"
	admin.Post(path, apptest.JSON{"name": " corp ", "kind": "Forgejo", "url": " Git.Example.com/forge/ "}).
		Want(http.StatusCreated, `"kind":"gitea"`, `"url":"https://git.example.com/forge"`, `/hooks/corp"`, `"secret":"`)
	admin.Post(path, apptest.JSON{"name": "gh", "kind": "github", "secret": "swordfish"}).Want(http.StatusCreated, `"https://github.com"`)
	admin.Get(path).Want(http.StatusOK, "corp", "gh").WantNot("secret")

	for _, bad := range []struct{ field, value string }{
		{"name", "CORP"}, {"name", "a/b"}, {"name", "new"}, {"kind", "svn"},
		{"url", ""}, {"url", "ftp://git.example.com"}, {"url", "https://ann:pw@git.example.com"},
	} {
		body := apptest.JSON{"name": "other", "kind": "gitea", "url": "https://git.example.com"}
		body[bad.field] = bad.value
		admin.Try(http.MethodPost, path, body).Want(http.StatusUnprocessableEntity, bad.field+": ")
	}
	admin.Try(http.MethodPut, path+"/corp/identities/3", apptest.JSON{"login": "nobody"}).Want(http.StatusUnprocessableEntity, "login: ")
	admin.Try(http.MethodPut, path+"/corp/identities/bob", apptest.JSON{"login": "bob"}).Want(http.StatusUnprocessableEntity, "id: ")
	admin.Try(http.MethodPut, path+"/none/identities/3", apptest.JSON{"login": "bob"}).Want(http.StatusNotFound)
}

func TestConnectionsAreForAdministratorsOnly(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.As("alice").Try(http.MethodPut, "/api/admin/connections/corp/identities/3", apptest.JSON{"login": "alice"}).Want(http.StatusNotFound)
	f.SignIn("alice").Try(http.MethodGet, "/admin/connections/corp?secret=show", nil).Want(http.StatusNotFound).WantNot(forgetest.Secret)
}

func TestConnectionPageFromWaitingToDeleted(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.Gitea)
	f.AddUser("david")
	root, page := f.SignIn("root"), "/admin/connections/corp"
	root.Get(root.Get("/admin").Location()).Want(http.StatusOK, "corp", "No event yet")
	root.Get(page).Want(http.StatusOK, "Waiting for the first event", f.URL+"/hooks/corp", "All Events").WantNot(forgetest.Secret)
	root.Get(page+"?secret=show").Want(http.StatusOK, forgetest.Secret)

	f.Post(nil, []byte("{}")).Want(http.StatusUnauthorized)
	root.Get(page).Want(http.StatusOK, "A request was refused", "does not match")
	f.Send(f.Ask("dave"), f.Ask("bob"), f.Request("wiki"))
	root.Get(page).Want(http.StatusOK, "Connected.", "acme/api #12", "1 person was told of review:requested", "Ignored", "asked for 1 review").
		WantNot("Waiting for the first", "A request was refused")

	root.Try(http.MethodPost, page+"/identities", url.Values{"account": {"erin"}, "login": {"david"}}).
		Want(http.StatusUnprocessableEntity, "numeric id", `value="erin"`)
	root.Post(page+"/identities", url.Values{"account": {" @Dave"}, "login": {"David"}})
	f.WantInbox("david", connectiontest.InboundRequest)
	root.Post(page+"/identities/9/untie", nil)
	f.WantInbox("david")

	root.Post(page, url.Values{"url": {"https://code.example.com"}, "secret": {""}})
	f.Send(f.Ask("carol"))
	root.Post(page, url.Values{"url": {"https://code.example.com"}, "secret": {"another"}})
	f.Post(f.Ask("carol").Signed()).Want(http.StatusUnauthorized)

	root.Try(http.MethodPost, page+"/delete", url.Values{"confirm": {"crop"}}).Want(http.StatusUnprocessableEntity, "code.example.com")
	root.Post(page+"/delete", url.Values{"confirm": {"corp"}})
	root.Get("/admin/connections").Want(http.StatusOK, "No forge is connected")
	f.WantInbox("bob")
}

func TestConnectionPageWarnsOfAnAddressThatTheForgeCannotReach(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	root := app.SignIn("root")
	app.Admin().Post("/api/admin/connections", apptest.JSON{"name": "far", "kind": "github"})
	app.Admin().Post("/api/admin/connections", apptest.JSON{"name": "near", "kind": "gitea", "url": "http://localhost:3000"})
	root.Get("/admin/connections/far").Want(http.StatusOK, "GitHub cannot reach this address")
	root.Get("/admin/connections/near").WantNot("cannot reach")
}
