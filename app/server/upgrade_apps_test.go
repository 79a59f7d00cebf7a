package server_test

import (
	"net/http"
	"time"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// addGitHubApp connects a GitHub through an App, whose webhooks then stop arriving.
func (m maker) addGitHubApp() *forgetest.Forge {
	forge := forgetest.New(m.T, model.GitHub, m.Now)
	repo := forge.Org("acme", "alice").Repo("site", true)
	apps := forge.ServeApps()
	m.Admin().Post("/api/admin/connections", JSON{"name": "hub", "kind": model.GitHub, "url": forge.URL})
	app := connectiontest.InstallApp(m.SignIn("root"), apps, "/admin/connections/hub")
	m.Advance(time.Second)
	app.FailDeliveries(http.StatusBadGateway)
	repo.OpenIssue("alice", "A broken link", "").Comment("alice", "And another.").Close("alice")
	return forge
}

// limitGitHubApp holds back the App's check and its sync, so that a Belfry on the sample does not call this forge.
func (m maker) limitGitHubApp(forge *forgetest.Forge) {
	forge.Fail("/api/", forgetest.RateLimit)
	for _, path := range []string{"/app/check", "/sync"} {
		m.Admin().Try(http.MethodPost, "/api/admin/connections/hub"+path, nil).Want(http.StatusUnprocessableEntity, "rate limit")
	}
	m.Settle()
}
