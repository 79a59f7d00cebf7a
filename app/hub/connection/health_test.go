package connection_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestAConnectionIsCalledConnectedOnlyWhileItWorks(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Connect("alice")
	w.Repo.OpenPull("alice", "Add rate limits", "")
	root := w.SignIn("root")
	wantOnEachPage := func(text, not string) {
		t.Helper()
		w.Sync()
		for _, page := range []string{connectiontest.Page, "/admin/connections", "/admin/status"} {
			root.Get(page).Want(http.StatusOK, text).WantNot(not)
		}
	}
	wantOnEachPage(">Connected", "The last sync failed")

	w.Forge.Fail("/", forgetest.Unauthorized)
	wantOnEachPage("The last sync failed: the forge refused the token", ">Connected")
	w.Forge.Mend()

	w.Acme.DeleteHooks()
	wantOnEachPage("The webhook of acme has been deleted", ">Connected")
	root.Get(connectiontest.Page).WantNot("has its webhook")
	root.Post(connectiontest.Page+"/organizations/acme/hook", nil)
	wantOnEachPage(">Connected", "has been deleted")
}

func TestAForgeThatCannotBeReadIsDescribedInPlainWords(t *testing.T) {
	t.Parallel()
	for says, handler := range map[string]http.HandlerFunc{
		"the connection was closed without an answer": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"not the JSON that was expected":              func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) },
	} {
		forge := httptest.NewServer(handler)
		t.Cleanup(forge.Close)
		app := apptest.New(t)
		app.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": "gitea", "url": forge.URL, "token": "a sample token"})
		root := app.SignIn("root")
		for _, form := range []string{"/token", "/sync", "/organizations/acme/hook"} {
			root.TryForm(connectiontest.Page+form, "token", "another").Want(http.StatusUnprocessableEntity, says).WantNot("EOF", "invalid character")
		}
	}
}

func TestSavingAConnectionsSettingsSaysWhatChanged(t *testing.T) {
	w, _, root := worldWithDave(t)
	save := func(says string, fields ...string) {
		t.Helper()
		root.Get(root.TryForm(connectiontest.Page, fields...).Location()).Want(http.StatusOK, says)
	}
	// The secret has a form of its own, so that an old tab does not send an old address with it.
	root.Get(connectiontest.Page).Find(`(?s)name="url".*(</form>).*name="secret"`)
	save("Nothing was changed", "url", w.Forge.URL, "moved_token", "another")
	save("Saved.", "secret", "another sample secret")
	moved := forgetest.New(t, model.Gitea, w.Now)
	save("Sign-in through this forge is off", "url", moved.URL, "moved_token", forgetest.Token)
}
