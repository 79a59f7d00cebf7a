package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func (w syncWorld) openSignIn(connection string) {
	w.T.Helper()
	path := "/api/admin/connections/" + connection
	w.Admin().Put(path+"/oauth", JSON{"client_id": forgetest.ClientID, "client_secret": forgetest.ClientSecret})
	w.Admin().Put(path+"/organizations", JSON{"organizations": []string{" ACME "}})
	w.Settle()
}

// consent takes a browser to the forge, and returns the address that it is sent back to.
func (w syncWorld) consent(browser apptest.Client, connection, login, next string) string {
	w.T.Helper()
	return w.forge.Authorize(login, browser.Post("/login/with/"+connection, url.Values{"next": {next}}).Location())
}

// join signs in through the forge for the first time, as someone new.
func (w syncWorld) join(login string) apptest.Client {
	w.T.Helper()
	browser := w.Stranger()
	browser.Get(w.consent(browser, "corp", login, ""))
	browser.Post("/login/welcome", url.Values{"login": {login}})
	return browser
}

func TestAMemberSignsInThroughTheForgeAndFindsTheirRequests(t *testing.T) {
	onEachForge(t, func(t *testing.T, w syncWorld) {
		w.acme.Team("api", "dave")
		w.connect()
		w.Stranger().Get("/login").WantNot("Sign in with")
		w.openSignIn("corp")
		w.repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "dave")
		w.Settle()

		dave := w.Stranger()
		dave.Get("/login").Want(http.StatusOK, "Sign in with "+w.forge.Kind.Label())
		welcome := dave.Get(w.consent(dave, "corp", "dave", "/settings/notifications")).Location()
		dave.Get(welcome).Want(http.StatusOK, "new to Belfry", "already have an account", "dave@forge.example")
		dave.Try(http.MethodPost, welcome, url.Values{"login": {"Bob"}}).Want(http.StatusUnprocessableEntity, "already taken", `value="Bob"`)
		next := dave.Post(welcome, url.Values{"login": {"dave"}, "timezone": {"Europe/Berlin"}}).Location()
		dave.Get(next).Want(http.StatusOK, "Europe/Berlin")
		w.wantPull("dave", askedForLimits, "review_requested", 1)

		again := w.Stranger()
		if to := again.Get(w.consent(again, "corp", "dave", "//elsewhere.example")).Location(); to != "/notifications" {
			t.Errorf("a second sign-in leads to %s", to)
		}
		again.Get("/notifications").Want(http.StatusOK, "Add rate limits")

		w.Stop()
		stored, err := os.ReadFile(w.Config.DB)
		w.Must(err)
		for _, secret := range []string{forgetest.AccessTokenPrefix, forgetest.ClientSecret, forgetest.Token} {
			if strings.Contains(string(stored), secret) {
				t.Errorf("the database holds %s", secret)
			}
		}
	})
}

func TestANonMemberCannotSignIn(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.forge.Org("acme-fans", "bob")
		w.repo.Grant(forgetest.Member, "bob")
		w.connect("bob")
		w.openSignIn("corp")
		for _, login := range []string{"bob", "mallory"} {
			browser := w.Stranger()
			browser.Try(http.MethodGet, w.consent(browser, "corp", login, ""), nil).Want(http.StatusUnauthorized, "does not list "+login+" as a member")
			browser.Try(http.MethodPost, "/login/welcome", url.Values{"login": {"new"}}).Want(http.StatusUnauthorized)
			browser.Get("/notifications").Want(http.StatusSeeOther)
		}
	})
}

func TestASignInFinishesOnlyInTheBrowserAndTimeThatItBegan(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitLab)
	w.connect("alice")
	w.Stranger().Try(http.MethodPost, "/login/with/corp", url.Values{}).Want(http.StatusNotFound)
	w.openSignIn("corp")
	browser := w.Stranger()
	refused := func(c apptest.Client, back, words string) {
		t.Helper()
		c.Try(http.MethodGet, back, nil).Want(http.StatusUnauthorized, words, "Sign in with GitLab")
	}

	refused(w.Stranger(), w.consent(browser, "corp", "alice", ""), "another browser")
	refused(browser, w.consent(browser, "corp", "alice", "")+"x", "another browser")
	refused(browser, strings.Replace(w.consent(browser, "corp", "alice", ""), "code=", "error=access_denied&x=", 1), "did not let the sign-in go on")
	refused(browser, strings.Replace(w.consent(browser, "corp", "alice", ""), "code=", "code=x", 1), "did not confirm who you are")
	back := w.consent(browser, "corp", "alice", "")
	w.Advance(16 * time.Minute)
	refused(browser, back, "expired")
	browser.Get(w.consent(browser, "corp", "alice", "")).Want(http.StatusSeeOther)
	browser.Get("/notifications").Want(http.StatusOK)
}

func TestSomeoneWithAnAccountTiesForgesToItAndHasOneInbox(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.Gitea)
	w.acme.Team("api", "bob", "carol")
	w.connect("carol")
	w.openSignIn("corp")
	lab := syncWorld{App: w.App, forge: forgetest.New(t, model.GitLab, w.Now)}
	lab.acme = lab.forge.Org("acme", "alice")
	lab.acme.Team("api", "robert")
	lab.acme.Repo("cli", true).OpenPull("alice", "Add a flag", "").Ask("alice", "robert")
	w.Admin().Post("/api/admin/connections", JSON{"name": "lab", "kind": "gitlab", "url": lab.forge.URL, "token": forgetest.Token})
	lab.openSignIn("lab")

	// An equal login ties nothing until its owner has proved the account.
	bob := w.Stranger()
	bob.Get(w.consent(bob, "corp", "bob", ""))
	bob.Try(http.MethodPost, "/login/welcome/tie", url.Values{})
	w.repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.Settle()
	w.WantInbox("bob")
	bob.Get(bob.Post("/login", url.Values{"login": {"bob"}, "password": {apptest.Password}, "next": {"/login/welcome"}}).Location()).Want(http.StatusOK, "Tie these accounts?")
	bob.Post("/login/welcome/tie", url.Values{})

	bob.Get(lab.consent(bob, "lab", "robert", "/settings/account"))
	bob.Post("/login/welcome/tie", url.Values{})
	w.WantInbox("bob", "alice asked you to review !1: Add a flag", askedForLimits)
	bob.Try(http.MethodGet, w.consent(bob, "corp", "carol", ""), nil).Want(http.StatusUnprocessableEntity, "tied to another Belfry account")
}

func TestALeaverIsSuspendedAndTheirWebhooksAreListed(t *testing.T) {
	receiver := hooktest.New(t)
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.acme.Join("dave", "bob")
		w.repo.Grant(forgetest.Maintainer, "dave")
		w.connect("bob")
		w.openSignIn("corp")
		browser := w.join("dave")
		user, err := w.Hub.User(w.T.Context(), "dave")
		w.Must(err)
		token, err := w.Hub.CreateToken(w.T.Context(), user, "scripts")
		w.Must(err)
		script := w.Stranger().With("Authorization", "Bearer "+token.Secret)
		script.Post(syncRepo+"/hooks", JSON{"url": receiver.URL, "events": []string{"*"}})

		w.forge.Fail("/members", forgetest.Forbidden)
		w.acme.Remove("dave")
		w.acme.Remove("bob")
		w.sync()
		script.Get(apptest.Notifications)

		w.forge.Mend()
		w.sync().Want(http.StatusOK)
		browser.Get("/notifications").Want(http.StatusSeeOther)
		script.Try(http.MethodGet, apptest.Notifications, nil).Want(http.StatusUnauthorized)
		w.notices().Want(http.StatusOK, "dave belongs to no admitted organization", fmt.Sprint(receiver.URL, " on acme/api"))
		w.SignIn("bob") // whose account an administrator made
		w.repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "dave")
		w.Advance(time.Hour)
		w.Admin().Get(syncAPI+"/inbound").Want(http.StatusOK, "Nobody was told of review:requested")

		w.acme.Join("dave")
		w.sync().Want(http.StatusOK)
		script.Get(apptest.Notifications)
		w.notices().WantNot("dave")
	}, apptest.Receivers(receiver))
}

func TestTheSetUpFormsNameWhatIsWrongAndKeepWhatWasTyped(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitLab)
	w.connect()
	root := w.SignIn("root")
	root.Try(http.MethodPost, syncPage+"/organizations", url.Values{"organizations": {"acme, acme/tools"}}).
		Want(http.StatusUnprocessableEntity, "name the top-level group", `value="acme, acme/tools"`)
	root.Try(http.MethodPost, syncPage+"/oauth", url.Values{"client_id": {"typed-id"}}).Want(http.StatusUnprocessableEntity, "required", "typed-id")
	root.Try(http.MethodPost, syncPage+"/organizations/nobody/hook", url.Values{}).Want(http.StatusUnprocessableEntity, "was not created")
	root.Post(syncPage+"/organizations", url.Values{"organizations": {"acme,acne  ACME"}})
	root.Post(syncPage+"/oauth", url.Values{"client_id": {forgetest.ClientID}, "client_secret": {forgetest.ClientSecret}})
	w.Settle()
	root.Get(syncPage).Want(http.StatusOK, "Sign-in is on", "acne: the token sees no members").WantNot(forgetest.ClientSecret)
	root.Post(syncPage+"/oauth/delete", url.Values{})
	w.Stranger().Get("/login").WantNot("Sign in with")
}

func TestWhoeverTakesAnAdmittedOrganizationsNameIsNotAdmitted(t *testing.T) {
	onEachForge(t, func(_ *testing.T, w syncWorld) {
		w.connect()
		w.openSignIn("corp")
		browser := w.Stranger()
		w.repo.Delete()
		w.forge.Unheard(func() { w.acme.Rename("apex") })
		w.forge.Org("acme", "mallory")
		w.forge.Fail("/acme/teams", forgetest.Forbidden)
		w.sync().Want(http.StatusOK)
		w.notices().Want(http.StatusOK, "The name acme on corp has passed to another organization")
		browser.Try(http.MethodGet, w.consent(browser, "corp", "mallory", ""), nil).Want(http.StatusUnauthorized, "does not list mallory")
	})
}

func TestAGitHubThatKeepsAddressesToItselfStillSignsPeopleIn(t *testing.T) {
	t.Parallel()
	w := newSyncWorld(t, model.GitHub)
	w.acme.Join("dave")
	w.connect()
	w.openSignIn("corp")
	w.forge.Fail("/user/emails", forgetest.Forbidden)
	browser := w.Stranger()
	browser.Get(browser.Get(w.consent(browser, "corp", "dave", "")).Location()).Want(http.StatusOK, "gave no verified mail address")
}
