package web_test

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

const (
	syncAPI  = "/api/admin/connections/corp"
	syncPage = "/admin/connections/corp"
	syncRepo = "/api/repos/acme@corp/api"
)

// syncWorld is a Belfry beside a forge on which alice owns acme and its private repository api.
type syncWorld struct {
	*apptest.App
	forge *forgetest.Forge
	acme  *forgetest.Org
	repo  *forgetest.Repo
}

func newSyncWorld(t *testing.T, kind model.ForgeKind, options ...apptest.Option) syncWorld {
	w := syncWorld{App: apptest.New(t, options...)}
	w.forge = forgetest.New(t, kind, w.Now)
	w.acme = w.forge.Org("acme", "alice")
	w.repo = w.acme.Repo("api", true)
	return w
}

func onEachForge(t *testing.T, test func(*testing.T, syncWorld), options ...apptest.Option) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, newSyncWorld(t, kind, options...))
		})
	}
}

// connect connects the forge with a token and a webhook, and ties these accounts to their namesakes.
func (w syncWorld) connect(logins ...string) {
	w.T.Helper()
	w.Admin().Post("/api/admin/connections", JSON{"name": "corp", "kind": w.forge.Kind, "url": w.forge.URL, "token": forgetest.Token})
	for _, login := range logins {
		w.Admin().Put(fmt.Sprint(syncAPI, "/identities/", w.forge.ID(login)), JSON{"login": login})
	}
	w.Admin().Post(syncAPI+"/organizations/acme/hook", nil)
	w.Advance(time.Minute)
}

func (w syncWorld) sync() apptest.Response {
	w.T.Helper()
	w.Advance(time.Second)
	return w.Admin().Try(http.MethodPost, syncAPI+"/sync", nil)
}

// say writes a pull request's number as this forge does.
func (w syncWorld) say(sentence string) string {
	if w.forge.Kind == model.GitLab {
		return strings.Replace(sentence, "#", "!", 1)
	}
	return sentence
}

func (w syncWorld) wantPull(login, sentence, reason string, count int) {
	w.T.Helper()
	w.Settle()
	w.WantLine(login, w.say(sentence), reason, count)
}

func (w syncWorld) notices() apptest.Response {
	w.T.Helper()
	w.Settle()
	return w.Admin().Get(apptest.Notifications + "/notices")
}

const askedForLimits = "alice asked you to review #1: Add rate limits"
