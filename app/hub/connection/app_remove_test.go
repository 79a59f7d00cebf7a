package connection_test

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
)

// confirmation is the value that agrees to a question.
func confirmation(t *testing.T, question apptest.Response) string {
	t.Helper()
	match := regexp.MustCompile(`name="confirmed" value="(\w+)"`).FindStringSubmatch(question.Body)
	if match == nil {
		t.Fatalf("no question in %s", question.Body)
	}
	return match[1]
}

func TestRemovingAnAppEndsItsWebhookSyncAndSignIn(t *testing.T) {
	w := newAppWorld(t)
	w.ConnectApp("alice", "bob")
	pull := w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")

	question := w.Root.Try(http.MethodPost, appPage+"/delete", url.Values{}).Want(http.StatusConflict, "Sign-in through GitHub is turned off", "API token to use instead")
	agreed := url.Values{"confirmed": {confirmation(t, question)}}
	w.Root.Get(w.Root.Post(appPage+"/delete", agreed).Location()).Want(http.StatusOK, "Delete it on GitHub too", "Create the App on GitHub")
	w.Root.Get(w.Root.Post(appPage+"/delete", agreed).Location()).Want(http.StatusOK, "already gone")

	calls := w.Forge.Calls("")
	pull.Comment("alice", "Ready, @bob?")
	w.Advance(time.Hour)
	w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
	if more := w.Forge.Calls("") - calls; more != 0 {
		t.Errorf("GitHub got %d more requests", more)
	}
	wantNoApp(w)
	w.Admin().Get(connectiontest.API).Want(http.StatusOK, `"has_token":false`, `"has_app":false`)
	w.Stranger().Get("/login").WantNot("Sign in with")
}

func TestATokenTakesAnAppsPlaceOnlyWhenTheAppIsRemoved(t *testing.T) {
	w := newAppWorld(t)
	w.ConnectApp("bob")
	admin := w.Admin()
	admin.Try(http.MethodPut, connectiontest.API+"/token", apptest.JSON{"token": forgetest.Token}).Want(http.StatusUnprocessableEntity, "uses a GitHub App")
	admin.Try(http.MethodDelete, connectiontest.API+"/token", nil).Want(http.StatusUnprocessableEntity, "uses a GitHub App")
	w.Root.Try(http.MethodPost, connectiontest.Page+"/token/delete", url.Values{}).Want(http.StatusUnprocessableEntity, "uses a GitHub App")
	admin.Try(http.MethodPatch, connectiontest.API, apptest.JSON{"url": w.Forge.URL + "/moved", "token": "x"}).Want(http.StatusUnprocessableEntity, "Remove the App before")
	admin.Try(http.MethodDelete, appAPI, apptest.JSON{"token": "mistyped"}).Want(http.StatusUnprocessableEntity, "the App was not removed")
	wantApp(w, `"in_use":true`)

	admin.Do(http.MethodDelete, appAPI, apptest.JSON{"token": forgetest.Token})
	w.As("bob").Get("/api/repos").Want(http.StatusOK, "acme@corp")
	admin.Get(connectiontest.API).Want(http.StatusOK, `"has_token":true`, `"has_app":false`)
	w.Sync().Want(http.StatusOK)
}

func TestRemovingAnAppThatWasNeverInstalledLeavesTheToken(t *testing.T) {
	w := newAppWorld(t)
	w.Connect("bob")
	createApp(w)
	w.Admin().Delete(appAPI)
	wantNoApp(w)
	w.Sync().Want(http.StatusOK)
}

func TestAnAppsKeyCanBeReplaced(t *testing.T) {
	w := newAppWorld(t)
	app := w.ConnectApp("bob")
	key := app.ReplaceKey()
	w.Sync().Want(http.StatusUnprocessableEntity, "/app/installations gave 401")
	w.Advance(5 * time.Minute)
	w.Root.Get(connectiontest.Page).Want(http.StatusOK, "The last check of the App failed")

	w.Root.Try(http.MethodPost, appPage+"/key", url.Values{"private_key": {"SHA256:abc"}}).Want(http.StatusUnprocessableEntity, "not an RSA private key")
	w.Root.Try(http.MethodPost, appPage+"/key", url.Values{"private_key": {app.PEM}}).Want(http.StatusUnprocessableEntity, "not saved").WantNot("BEGIN RSA")
	w.Root.Post(appPage+"/key", url.Values{"private_key": {key}})
	wantApp(w, `"error":null`)
	w.Sync().Want(http.StatusOK)
}
