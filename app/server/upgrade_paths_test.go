package server_test

import (
	"fmt"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// addPaths has the paths of three pull requests asked for: one list is read, one is refused, and one waits for a retry.
func (m maker) addPaths() {
	forge := forgetest.New(m.T, model.GitHub, m.Now)
	repo := forge.Org("mono", "alice").Repo("repo", true)
	m.Admin().Post("/api/admin/connections", JSON{"name": "paths", "kind": model.GitHub, "url": forge.URL, "token": forgetest.Token})
	m.AddUser("judy")
	m.Admin().Put(fmt.Sprint("/api/admin/connections/paths/identities/", forge.ID("alice")), JSON{"login": "judy"})
	m.Admin().Post("/api/admin/connections/paths/organizations/mono/hook", nil)
	m.Settle()
	m.As("judy").AddRule("path:billing/**", "follow")
	forge.Fail("/pulls/2/files", forgetest.Forbidden)
	forge.Fail("/pulls/3/files", forgetest.ServerError)
	for _, title := range []string{"Paths are read", "Paths are refused", "Paths wait"} {
		repo.OpenPullChanging("oscar", title, "billing/invoice.go")
	}
	m.Settle()
}
