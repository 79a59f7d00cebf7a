package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

const giteaAPI = "/api/admin/connections/gitea"

var oauthApp = JSON{"client_id": forgetest.ClientID, "client_secret": forgetest.ClientSecret}

func (m maker) connectWithoutTokens() {
	for _, kind := range []model.ForgeKind{model.GitHub, model.GitLab} {
		m.Admin().Post("/api/admin/connections", JSON{"name": kind, "kind": kind, "url": fmt.Sprintf("https://%s.example.com", kind), "secret": forgetest.Secret})
		for _, login := range []string{"alice", "bob", "carol", "dana"} {
			m.Admin().Put(fmt.Sprintf("/api/admin/connections/%s/identities/%d", kind, forgeIDs[login]), JSON{"login": login, "forge_login": login})
		}
	}
}

// gitea is the forge of the connection that has a token.
type gitea struct {
	*forgetest.Forge
	org  *forgetest.Org
	repo *forgetest.Repo
	// coreID is the id that the team core begins with.
	coreID int64
}

// newGitea starts a forge without threads. The same steps on it give the same ids every time.
func newGitea(app *apptest.App) gitea {
	forge := forgetest.New(app.T, model.Gitea, app.Now)
	forge.ID("alice")
	forge.ID("erin")
	acme := forge.Org("acme", "alice")
	acme.Team("core", "erin")
	repo := acme.Repo("server", true)
	repo.Watch("alice")
	return gitea{forge, acme, repo, acme.TeamID("core")}
}

// renumberCore makes the team anew, and so one that Belfry does not know.
func (g gitea) renumberCore(id int64) {
	g.org.DeleteTeam("core")
	g.NumberNext(id)
	g.org.Team("core", "erin")
}

func (g gitea) openPull() *forgetest.Thread {
	pull := g.repo.OpenPull("alice", "Waits for a sync", "")
	g.NumberNext(108) // The samples know the comment by this id.
	return pull.Comment("alice", "For @acme/core")
}

// giteaPull is a pull request and the forge that it is on.
type giteaPull struct {
	*forgetest.Thread
	forge gitea
}

func (m maker) connectGitea() giteaPull {
	forge := newGitea(m.App)
	forge.renumberCore(9000)
	admin := m.Admin()
	admin.Post("/api/admin/connections", JSON{"name": "gitea", "kind": model.Gitea, "url": forge.URL, "token": forgetest.Token, "secret": forgetest.Secret})
	admin.Put(fmt.Sprint(giteaAPI, "/identities/", forge.ID("alice")), JSON{"login": "alice"})
	admin.Put(giteaAPI+"/oauth", oauthApp)
	admin.Put(giteaAPI+"/organizations", JSON{"organizations": []string{"acme"}})
	admin.Post(giteaAPI+"/organizations/acme/hook", nil)
	m.Advance(time.Minute)
	signInThrough(m.App, forge, "erin").Post("/login/welcome", url.Values{"login": {"erin"}})
	return giteaPull{forge.openPull(), forge}
}

func signInThrough(app *apptest.App, forge gitea, login string) apptest.Client {
	browser := app.Stranger()
	browser.Get(forge.Authorize(login, browser.Post("/login/with/gitea", url.Values{}).Location()))
	return browser
}

// A request to an unknown team waits for a sync, and the sync for the end of a rate limit.
func (m maker) addDeferredChange(pull giteaPull) {
	pull.forge.Fail("/api/", forgetest.RateLimit)
	// The assignment tells nobody else, and its webhook waits for the pull request's paths.
	m.Admin().In("acme@gitea/server").AddWebhook(m.receiver.URL+"/billing", JSON{"filter": "path:billing/**"})
	pull.Assign("alice", "alice")
	pull.forge.renumberCore(pull.forge.coreID)
	pull.AskTeam("alice", "core")
	m.Settle()
}

// addDoubts has ivan leave a team while GitHub's rate limit keeps Belfry from asking what he may still read.
func (m maker) addDoubts() {
	const api = "/api/admin/connections/doubts"
	forge := forgetest.New(m.T, model.GitHub, m.Now)
	org := forge.Org("zoo", "zoe")
	org.Team("all")
	org.Team("keepers", "ivan")
	org.Nest("keepers", "all")
	org.Repo("open", true).SetInternal(true)
	org.Repo("listed", true)
	forge.Fail("/listed/teams", forgetest.Forbidden)
	m.Admin().Post("/api/admin/connections", JSON{"name": "doubts", "kind": model.GitHub, "url": forge.URL, "token": forgetest.Token})
	m.Admin().Put(fmt.Sprint(api, "/identities/", forge.ID("ivan")), JSON{"login": "ivan"})
	m.Admin().Post(api+"/organizations/zoo/hook", nil)
	m.Settle()
	forge.Fail("/api/", forgetest.RateLimit)
	org.RemoveFromTeam("keepers", "ivan")
	m.Settle()
}

func (m maker) addFuturePull() {
	const slug = "acme@github/future"
	pull := gitHubPull{futureRepo, 1, "Dated in 2099", ""}
	at := time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC)
	send(m.App, model.InboundNoted, futureRepo.webhook("ping", "", "alice", nil))
	m.As("carol").In(slug).Watch()
	send(m.App, model.InboundAnnounced, pull.act("opened", at))
}

// The migration that corrects future dates reads the machine's clock, so this check moves to the present.
func checkFutureDateFreezesNothing(u upgraded) {
	u.Jump(max(0, time.Since(u.Now())) + time.Minute)
	edited := gitHubPull{futureRepo, 1, "Dated today", ""}
	send(u.App, model.InboundNoted, edited.act("edited", u.Now()))
	u.As("carol").Get("/api/repos/acme@github/future/pulls/1").Want(http.StatusOK, "Dated today")
}

// moveToNewGitea checks the connection first, since a new address drops its token and OAuth application.
func moveToNewGitea(app *apptest.App) gitea {
	admin := app.Admin()
	admin.Get(giteaAPI).Want(http.StatusOK, `"has_token":true`)
	admin.Get(giteaAPI+"/sync").Want(http.StatusOK, `"deferred":1`)
	if consent := app.Stranger().Post("/login/with/gitea", url.Values{}).Location(); !strings.Contains(consent, forgetest.ClientID) {
		app.T.Errorf("signing in through the forge leads to %q", consent)
	}
	forge := newGitea(app)
	forge.Fail("/pulls/1$", forgetest.Forbidden) // Were it not found, the catch-up would delete it.
	admin.Patch(giteaAPI, JSON{"url": forge.URL, "token": forgetest.Token})
	admin.Put(giteaAPI+"/oauth", oauthApp)
	app.Settle()
	return forge
}

// The new forge has no threads, so the request can only come from the database.
func checkDeferredChange(u upgraded) {
	u.Admin().Get(giteaAPI+"/sync").Want(http.StatusOK, `"deferred":0`)
	u.WantLine("erin", "alice asked your team core to review #1: Waits for a sync", "review_requested", 2)
}

func checkTeamMentionIsNoNews(u upgraded) {
	u.Admin().Post(giteaAPI+"/organizations/acme/hook", nil)
	u.gitea.openPull()
	u.Settle()
	checkDeferredChange(u)
}

func checkForgeSignIn(u upgraded) {
	signInThrough(u.App, u.gitea, "erin").Get("/notifications").Want(http.StatusOK, "Waits for a sync")
}

func checkConnectionSecrets(u upgraded) {
	for header, in := range map[string]inbound{
		"X-Hub-Signature-256": gitHubPull{webRepo, 100, "New", ""}.act("opened", u.Now()),
		"X-Gitlab-Token":      gitLabThread("issue", "open", 100, "New", u.Now(), nil),
	} {
		in.post(u.App, func(h http.Header) { h.Set(header, h.Get(header)+"00") }).Want(http.StatusUnauthorized)
		send(u.App, model.InboundAnnounced, in)
	}
}

// Format 1 kept an account's row in forge_accounts when its connection was deleted.
func TestAnAccountFromADeletedConnectionIsNoLeaverAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	s := readSample(t, "testdata/format1")
	s.change(t, "INSERT INTO forge_accounts (user_id) SELECT id FROM users WHERE login = 'ivan'")
	u := upgrade(t, s)
	u.Advance(time.Hour)
	u.WantRows("users WHERE login = 'ivan' AND suspended_at IS NULL", 1)
}
