package connection_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
)

// createApp leaves the connection with an App that is not installed.
func createApp(w connectiontest.AppWorld) *forgetest.App {
	w.T.Helper()
	w.Root.Get(connectiontest.RegisterApp(w.Root, w.Apps, connectiontest.Page))
	return w.Apps.Newest()
}

func TestAnInstallationIsBelievedOnlyFromGitHubsAPI(t *testing.T) {
	w := newAppWorld(t)
	w.AddConnection()
	createApp(w)
	w.Root.Get(w.Root.Get(appPage+"/installed?installation_id=7&setup_action=install").Location()).Want(http.StatusOK, "The App is not installed on acme.")
	wantApp(w, `"state":"not_installed"`, `"in_use":false`)
	w.Stranger().Get("/login").WantNot("Sign in with")
}

func TestAnInstallationIsLearnedInAnyOneWay(t *testing.T) {
	t.Parallel()
	for name, learn := range map[string]func(connectiontest.AppWorld, *forgetest.App){
		"by its webhook": func(_ connectiontest.AppWorld, app *forgetest.App) { app.Install() },
		"by the redirect": func(w connectiontest.AppWorld, app *forgetest.App) {
			app.FailDeliveries(http.StatusBadGateway)
			w.Root.Get(app.Install())
		},
		"by the regular check": func(w connectiontest.AppWorld, app *forgetest.App) {
			app.FailDeliveries(http.StatusBadGateway)
			app.Install()
			wantApp(w, `"in_use":false`)
			w.Advance(5 * time.Minute)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newAppWorld(t)
			w.AddConnection()
			learn(w, createApp(w))
			wantApp(w, `"state":"installed"`, `"in_use":true`)
			w.Admin().Get(connectiontest.API+"/sync").Want(http.StatusOK, `"repositories":1`, `"error":null`)
		})
	}
}

func TestAConnectionMovesFromATokenToAnAppAndKeepsItsData(t *testing.T) {
	w := newAppWorld(t)
	w.Connect("alice", "bob")
	pull := w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)

	w.Root.Get(connectiontest.Page).Want(http.StatusOK, `value="acme"`, "The token works until then")
	app := createApp(w)
	w.Sync().Want(http.StatusOK)
	if calls := w.Forge.Calls("/access_tokens"); calls != 0 {
		t.Fatalf("an App that is not installed was asked for %d tokens", calls)
	}
	app.Install()
	w.Advance(time.Minute)
	w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)

	// Both webhooks now bring each event.
	pull.Comment("alice", "Ready, @bob?")
	w.Settle()
	if lines := w.Inbox("bob").Items; len(lines) != 1 || lines[0].Count != 2 {
		t.Fatalf("want the mention told once, got %+v", lines)
	}
	w.Sync().Want(http.StatusOK)
	if tokens := w.Forge.Calls("/access_tokens"); tokens == 0 {
		t.Error("the sync does not use the App")
	}
	w.Notices().Want(http.StatusOK, `"items":[]`)
	w.Repo.Revoke("bob")
	w.Acme.Remove("bob")
	w.Advance(time.Minute)
	w.WantInbox("bob")
}

func TestMovingAConnectionWithSeveralOrganizationsAsksFirst(t *testing.T) {
	w := newAppWorld(t)
	lab := w.Forge.Org("labs", "alice", "bob").Repo("secret", true)
	lab.Grant(forgetest.Member, "bob")
	w.Connect("alice", "bob")
	w.Admin().Put(connectiontest.API+"/oauth", apptest.JSON{"client_id": "older-client", "client_secret": "its secret"})
	w.Admin().Put(connectiontest.API+"/organizations", apptest.JSON{"organizations": []string{"acme", "labs"}})
	w.Sync().Want(http.StatusOK)
	w.As("bob").Get("/api/repos").Want(http.StatusOK, "labs/secret")

	form := connectiontest.AppForm(w.Root, connectiontest.Page, "acme")
	question := w.Root.Try(http.MethodPost, appPage, form).Want(http.StatusConflict, "Create an App for acme only?", "private repositories of labs", `name="manifest"`)
	form.Set("confirmed", confirmation(t, question))
	w.Root.Get(w.Apps.Register(w.Root.Post(appPage, form).Want(http.StatusTemporaryRedirect).Location(), form.Get("manifest")))
	w.Apps.Newest().Install()
	w.Advance(time.Minute)

	w.As("bob").Get("/api/repos").Want(http.StatusOK, "acme/api").WantNot("labs/secret")
	w.Root.Get(connectiontest.Page).Want(http.StatusOK, "the App cannot read it", "older-client", "Sign in through the App")
	w.Root.Post(appPage+"/sign-in", url.Values{})
	w.Acme.Join("dave")
	join(w.World, "dave").Get("/notifications").Want(http.StatusOK)
}

func TestTokensAreReusedRenewedAndOnlyRead(t *testing.T) {
	w := newAppWorld(t)
	app := w.ConnectApp("bob")
	app.SetPermission("issues", "write")
	w.Settle()
	before := w.Forge.Calls("/access_tokens")
	for _, step := range []struct {
		wait time.Duration
		made int
	}{{0, 0}, {50 * time.Minute, 0}, {6 * time.Minute, 1}, {2 * time.Hour, 2}} {
		w.Jump(step.wait)
		w.Sync().Want(http.StatusOK)
		if made := w.Forge.Calls("/access_tokens") - before; made != step.made {
			t.Fatalf("after another %s: want %d new tokens, got %d", step.wait, step.made, made)
		}
	}
	if app.HasIssuedWriteToken() {
		t.Error("a token may write")
	}
}

func TestAnAppThatStopsWorkingTakesNobodysAccessAndIsReported(t *testing.T) {
	t.Parallel()
	for says, way := range map[string]struct{ stop, resume func(*forgetest.App) }{
		"it is suspended on acme": {func(a *forgetest.App) { a.Suspend(true) }, func(a *forgetest.App) { a.Suspend(false) }},
		"it is not installed":     {(*forgetest.App).Uninstall, func(a *forgetest.App) { a.Install() }},
	} {
		t.Run(says, func(t *testing.T) {
			w := newAppWorld(t)
			app := w.ConnectApp("alice", "bob", "carol")
			pull := w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
			w.Advance(time.Second)

			way.stop(app)
			w.Notices().Want(http.StatusOK, says)
			w.Root.Get(connectiontest.Page).Want(http.StatusOK, "Nothing arrives, and who may read what stays as it was.")
			w.Advance(time.Hour)
			pull.Ask("alice", "carol")
			w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
			w.WantInbox("carol")

			way.resume(app)
			w.Advance(time.Minute)
			w.WantPull("carol", connectiontest.WorldRequest, "review_requested", 1)
			w.Notices().WantNot(says)
		})
	}
}

func TestARefusedTokenDoesNotMakeRepositoriesCountAsGone(t *testing.T) {
	w := newAppWorld(t)
	w.ConnectApp("alice", "bob")
	w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.Settle()
	w.Forge.Fail("/access_tokens", forgetest.NotFound)
	w.Jump(time.Hour)
	w.Sync().Want(http.StatusUnprocessableEntity, "access_tokens gave 404")
	w.WantPull("bob", connectiontest.WorldRequest, "review_requested", 1)
}

func TestRepositoriesFollowTheInstallation(t *testing.T) {
	w := newAppWorld(t)
	app := w.ConnectApp("bob")
	w.As("bob").Get("/api/repos").Want(http.StatusOK, "acme@corp")

	app.LeaveOut(w.Repo)
	wantApp(w, `"all_repositories":false`)
	w.As("bob").Get("/api/repos").WantNot("acme@corp")
	w.Root.Get(connectiontest.Page).Want(http.StatusOK, "selected repositories only")

	w.Advance(time.Second)
	app.TakeIn()
	wantApp(w, `"all_repositories":true`)
	w.As("bob").Get("/api/repos").Want(http.StatusOK, "acme@corp")
}

func TestAMissingPermissionIsNamedAndTheRestGoesOn(t *testing.T) {
	w := newAppWorld(t)
	w.ConnectApp("bob").SetPermission("vulnerability_alerts", "")
	wantApp(w, `"lacks":["the permission vulnerability_alerts"]`)
	w.Root.Get("/admin/connections").Want(http.StatusOK, "App incomplete")
	w.Sync().Want(http.StatusOK)
}
