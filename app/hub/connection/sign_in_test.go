package connection_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

// consent takes a browser to the forge, and returns the address that it is sent back to.
func consent(w connectiontest.World, browser apptest.Client, connection, login, next string) string {
	w.T.Helper()
	return w.Forge.Authorize(login, browser.Post("/login/with/"+connection, url.Values{"next": {next}}).Location())
}

// join signs in through the forge for the first time, as someone new.
func join(w connectiontest.World, login string) apptest.Client {
	w.T.Helper()
	browser := w.Stranger()
	browser.Get(consent(w, browser, "corp", login, ""))
	browser.Post("/login/welcome", url.Values{"login": {login}})
	return browser
}

func TestAMemberSignsInThroughTheForgeAndFindsTheirRequests(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		w.Acme.Team("api", "dave")
		w.Connect()
		w.Stranger().Get("/login").WantNot("Sign in with")
		w.OpenSignIn("corp")
		w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "dave")
		w.Settle()

		dave := w.Stranger()
		dave.Get("/login").Want(http.StatusOK, "Sign in with "+w.Forge.Kind.Label())
		welcome := dave.Get(consent(w, dave, "corp", "dave", "/settings/notifications")).Location()
		dave.Get(welcome).Want(http.StatusOK, "new to Belfry", "already have an account", "dave@forge.example")
		dave.Try(http.MethodPost, welcome, url.Values{"login": {"Bob"}}).Want(http.StatusUnprocessableEntity, "already taken", `value="Bob"`)
		next := dave.Post(welcome, url.Values{"login": {"dave"}, "timezone": {"Europe/Berlin"}}).Location()
		dave.Get(next).Want(http.StatusOK, "Europe/Berlin")
		w.WantPull("dave", connectiontest.WorldRequest, "review_requested", 1)

		again := w.Stranger()
		if to := again.Get(consent(w, again, "corp", "dave", "//elsewhere.example")).Location(); to != "/notifications" {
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
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Forge.Org("acme-fans", "bob")
		w.Repo.Grant(forgetest.Member, "bob")
		w.Connect("bob")
		w.OpenSignIn("corp")
		for _, login := range []string{"bob", "mallory"} {
			browser := w.Stranger()
			browser.Try(http.MethodGet, consent(w, browser, "corp", login, ""), nil).Want(http.StatusUnauthorized, "does not list "+login+" as a member")
			browser.Try(http.MethodPost, "/login/welcome", url.Values{"login": {"new"}}).Want(http.StatusUnauthorized)
			browser.Get("/notifications").Want(http.StatusSeeOther)
		}
	})
}

func TestASignInFinishesOnlyInTheBrowserAndTimeThatItBegan(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitLab)
	w.Connect("alice")
	w.Stranger().Try(http.MethodPost, "/login/with/corp", url.Values{}).Want(http.StatusNotFound)
	w.OpenSignIn("corp")
	browser := w.Stranger()
	refused := func(c apptest.Client, back, words string) {
		t.Helper()
		c.Try(http.MethodGet, back, nil).Want(http.StatusUnauthorized, words, "Sign in with GitLab")
	}

	refused(w.Stranger(), consent(w, browser, "corp", "alice", ""), "another browser")
	refused(browser, consent(w, browser, "corp", "alice", "")+"x", "another browser")
	refused(browser, strings.Replace(consent(w, browser, "corp", "alice", ""), "code=", "error=access_denied&x=", 1), "did not let the sign-in go on")
	refused(browser, strings.Replace(consent(w, browser, "corp", "alice", ""), "code=", "code=x", 1), "did not confirm who you are")
	back := consent(w, browser, "corp", "alice", "")
	w.Advance(16 * time.Minute)
	refused(browser, back, "expired")
	browser.Get(consent(w, browser, "corp", "alice", "")).Want(http.StatusSeeOther)
	browser.Get("/notifications").Want(http.StatusOK)
}

func TestSomeoneWithAnAccountLinksForgesToItAndHasOneInbox(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Acme.Team("api", "bob", "carol")
	w.Connect("carol")
	w.OpenSignIn("corp")
	lab := connectiontest.World{App: w.App, Forge: forgetest.New(t, model.GitLab, w.Now)}
	lab.Acme = lab.Forge.Org("acme", "alice")
	lab.Acme.Team("api", "robert")
	lab.Acme.Repo("cli", true).OpenPull("alice", "Add a flag", "").Ask("alice", "robert")
	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "lab", "kind": "gitlab", "url": lab.Forge.URL, "token": forgetest.Token})
	lab.OpenSignIn("lab")

	// An equal login links nothing until its owner has proved the account.
	bob := w.Stranger()
	bob.Get(consent(w, bob, "corp", "bob", ""))
	bob.Try(http.MethodPost, "/login/welcome/tie", url.Values{})
	w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	w.Settle()
	w.WantInbox("bob")
	bob.Get(bob.Post("/login", url.Values{"login": {"bob"}, "password": {apptest.Password}, "next": {"/login/welcome"}}).Location()).Want(http.StatusOK, "Link these accounts?")
	bob.Post("/login/welcome/tie", url.Values{})

	bob.Get(consent(lab, bob, "lab", "robert", "/settings/account"))
	bob.Post("/login/welcome/tie", url.Values{})
	w.WantInbox("bob", "alice asked you to review !1: Add a flag", connectiontest.WorldRequest)
	bob.Try(http.MethodGet, consent(w, bob, "corp", "carol", ""), nil).Want(http.StatusUnprocessableEntity, "linked to another Belfry account")
}

func TestALeaverIsSuspendedAndTheirWebhooksAreListed(t *testing.T) {
	receiver := hooktest.New(t)
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Acme.Join("dave", "bob")
		w.Repo.Grant(forgetest.Maintainer, "dave")
		w.Connect("bob")
		w.OpenSignIn("corp")
		browser := join(w, "dave")
		user, err := w.Hub.User(w.T.Context(), "dave")
		w.Must(err)
		token, err := w.Hub.CreateToken(w.T.Context(), user, "scripts")
		w.Must(err)
		script := w.Stranger().With("Authorization", "Bearer "+token.Secret)
		script.Post(connectiontest.RepoAPI+"/hooks", apptest.JSON{"url": receiver.URL, "events": []string{"*"}})

		w.Forge.Fail("/members", forgetest.Forbidden)
		w.Acme.Remove("dave")
		w.Acme.Remove("bob")
		w.Sync()
		script.Get(apptest.Notifications)

		w.Forge.Mend()
		w.Sync().Want(http.StatusOK)
		browser.Get("/notifications").Want(http.StatusSeeOther)
		script.Try(http.MethodGet, apptest.Notifications, nil).Want(http.StatusUnauthorized)
		w.Notices().Want(http.StatusOK, "dave belongs to no admitted organization", fmt.Sprint(receiver.URL, " on acme/api"))
		w.SignIn("bob") // whose account an administrator made
		w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "dave")
		w.Advance(time.Hour)
		w.Admin().Get(connectiontest.API+"/inbound").Want(http.StatusOK, "Nobody was told of review:requested")

		w.Acme.Join("dave")
		w.Sync().Want(http.StatusOK)
		script.Get(apptest.Notifications)
		w.Notices().WantNot("dave")
	}, apptest.Receivers(receiver))
}

func TestTheSetUpFormsNameWhatIsWrongAndKeepWhatWasTyped(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitLab)
	w.Connect()
	root := w.SignIn("root")
	root.Try(http.MethodPost, connectiontest.Page+"/organizations", url.Values{"organizations": {"acme, acme/tools"}}).
		Want(http.StatusUnprocessableEntity, "name the top-level group", `value="acme, acme/tools"`)
	root.Try(http.MethodPost, connectiontest.Page+"/oauth", url.Values{"client_id": {"typed-id"}}).Want(http.StatusUnprocessableEntity, "required", "typed-id")
	root.Try(http.MethodPost, connectiontest.Page+"/organizations/nobody/hook", url.Values{}).Want(http.StatusUnprocessableEntity, "was not created")
	root.Post(connectiontest.Page+"/organizations", url.Values{"organizations": {"acme,acne  ACME"}})
	root.Post(connectiontest.Page+"/oauth", url.Values{"client_id": {forgetest.ClientID}, "client_secret": {forgetest.ClientSecret}})
	w.Settle()
	root.Get(connectiontest.Page).Want(http.StatusOK, "Sign-in is on", "acne: the token cannot list").WantNot(forgetest.ClientSecret)
	root.ConfirmForm(connectiontest.Page + "/oauth/delete")
	w.Stranger().Get("/login").WantNot("Sign in with")
}

func TestWhoeverTakesAnAdmittedOrganizationsNameIsNotAdmitted(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		w.Connect()
		w.OpenSignIn("corp")
		browser := w.Stranger()
		w.Repo.Delete()
		w.Forge.Unheard(func() { w.Acme.Rename("apex") })
		w.Forge.Org("acme", "mallory")
		w.Forge.Fail("/acme/teams", forgetest.Forbidden)
		w.Sync().Want(http.StatusOK)
		w.Notices().Want(http.StatusOK, "The name acme on corp has passed to another organization")
		browser.Try(http.MethodGet, consent(w, browser, "corp", "mallory", ""), nil).Want(http.StatusUnauthorized, "does not list mallory")
	})
}

func TestAGitHubThatKeepsAddressesToItselfStillSignsPeopleIn(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Acme.Join("dave")
	w.Connect()
	w.OpenSignIn("corp")
	w.Forge.Fail("/user/emails", forgetest.Forbidden)
	browser := w.Stranger()
	browser.Get(browser.Get(consent(w, browser, "corp", "dave", "")).Location()).Want(http.StatusOK, "gave no verified mail address")
}
