// Package connectiontest runs a Belfry that is connected to a forge. With an Inbound the test
// writes each webhook itself; in a World a local forge sends them and answers the sync.
package connectiontest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// The connection corp in the API and on the pages, and its repository acme/api in the API.
const (
	API     = "/api/admin/connections/corp"
	Page    = "/admin/connections/corp"
	RepoAPI = "/api/repos/acme@corp/api"
)

// World is a Belfry beside a forge on which alice owns acme and its private repository api.
type World struct {
	*apptest.App
	Forge *forgetest.Forge
	Acme  *forgetest.Org
	Repo  *forgetest.Repo
}

// NewWorld starts both on one clock. They are not connected yet.
func NewWorld(t testing.TB, kind model.ForgeKind, options ...apptest.Option) World {
	w := World{App: apptest.New(t, options...)}
	w.Forge = forgetest.New(t, kind, w.Now)
	w.Acme = w.Forge.Org("acme", "alice")
	w.Repo = w.Acme.Repo("api", true)
	return w
}

// OnEachForge runs a test in a new World for each kind of forge.
func OnEachForge(t *testing.T, test func(*testing.T, World), options ...apptest.Option) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, NewWorld(t, kind, options...))
		})
	}
}

// Connect connects the forge with a token and a webhook, and links these accounts to their namesakes.
func (w World) Connect(logins ...string) {
	w.T.Helper()
	w.Admin().Post("/api/admin/connections", apptest.JSON{"name": "corp", "kind": w.Forge.Kind, "url": w.Forge.URL, "token": forgetest.Token})
	for _, login := range logins {
		w.Admin().Put(w.IdentityAPI(login), apptest.JSON{"login": login})
	}
	w.Admin().Post(API+"/organizations/acme/hook", nil)
	w.Advance(time.Minute)
}

// IdentityAPI is the path of a forge account in the API.
func (w World) IdentityAPI(login string) string {
	return fmt.Sprint(API, "/identities/", w.Forge.ID(login))
}

// Sync asks for a sync, and accepts any answer.
func (w World) Sync() apptest.Response {
	w.T.Helper()
	w.Advance(time.Second)
	return w.Admin().Try(http.MethodPost, API+"/sync", nil)
}

// WhileStopped does something on the forge during an hour in which Belfry is down.
func (w World) WhileStopped(do func()) {
	w.T.Helper()
	w.Settle()
	w.Suspend()
	w.Jump(30 * time.Minute)
	w.Forge.Unheard(do)
	w.Jump(30 * time.Minute)
	w.Start()
	w.Settle()
}

// OpenSignIn lets acme's members sign in through a connection.
func (w World) OpenSignIn(connection string) {
	w.T.Helper()
	path := "/api/admin/connections/" + connection
	w.Admin().Put(path+"/oauth", apptest.JSON{"client_id": forgetest.ClientID, "client_secret": forgetest.ClientSecret})
	w.Admin().Put(path+"/organizations", apptest.JSON{"organizations": []string{" ACME "}})
	w.Settle()
}

// Say writes a pull request's number as this forge does.
func (w World) Say(sentence string) string {
	if w.Forge.Kind == model.GitLab {
		return strings.Replace(sentence, "#", "!", 1)
	}
	return sentence
}

// WantPull does the work that is due, and is WantLine with the number written as this forge does.
func (w World) WantPull(login, sentence, reason string, count int) {
	w.T.Helper()
	w.Settle()
	w.WantLine(login, w.Say(sentence), reason, count)
}

// Notices does the work that is due, and reads the administrator's notices.
func (w World) Notices() apptest.Response {
	w.T.Helper()
	w.Settle()
	return w.Admin().Get(apptest.Notifications + "/notices")
}

// WorldRequest is the inbox sentence for a request from alice on a first pull request named "Add rate limits".
const WorldRequest = "alice asked you to review #1: Add rate limits"
