package server_test

import (
	"fmt"
	"net/http"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// addOwnTokens gives heidi and ivan a thread through their own tokens. Heidi answers, and her mark waits, since the forge fails to take it.
func (m maker) addOwnTokens() *forgetest.Forge {
	forge := forgetest.New(m.T, model.GitHub, m.Now)
	forge.Org("upstream", "alice").Repo("tool", false).OpenIssue("alice", "From an own token", "@heidi @ivan")
	m.Admin().Post("/api/admin/connections", JSON{"name": "own", "kind": model.GitHub, "url": forge.URL})
	for _, login := range []string{"heidi", "ivan"} {
		m.As(login).Post("/api/user/forge-tokens", JSON{"connection": "own", "token": forge.Account(login).Token().Secret}).Want(http.StatusCreated)
	}
	m.Settle()
	forge.Account("heidi").Fail("/notifications/threads/", forgetest.ServerError)
	heidi := m.SignIn("heidi")
	heidi.Triage("read", JSON{"thread_ids": []int64{m.Inbox("heidi").Items[0].ThreadID}})
	heidi.Post("/api/repos/upstream@own/tool/issues/1/comments", JSON{"body": "On it"})
	return forge
}

// addLeftover unlinks ivan. What his token brought is deleted at the next sweep.
func (m maker) addLeftover(forge *forgetest.Forge) {
	m.Admin().Delete(fmt.Sprint("/api/admin/connections/own/identities/", forge.ID("ivan"))).Want(http.StatusNoContent)
}
