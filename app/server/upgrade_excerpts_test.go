package server_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/model"
)

func (m maker) addMailExcerpts() {
	m.As("ivan").Put(apptest.Notifications+"/mail", JSON{"excerpts": true})
}

func TestAnUpgradedConnectionKeepsNoExcerptsUntilItIsToldTo(t *testing.T) {
	t.Parallel()
	u := upgrade(t, readSample(t, "testdata/format1"))
	u.Admin().Get("/api/admin/connections").Want(http.StatusOK, `"keep_excerpts":false`).WantNot(`"keep_excerpts":true`)
	u.SignIn("root").Get("/admin/connections").Want(http.StatusOK, "Excerpts are off", `href="/admin/connections/github#excerpts"`)
	u.As("bob").Get(apptest.Notifications+"/mail").Want(http.StatusOK, `"excerpts":false`)

	send(u.App, model.InboundAnnounced, gitHubPull{webRepo, 100, "New", "@bob an aardvark"}.act("opened", u.Now()))
	u.WantExcerpt("bob", "")
	u.WantErased("aardvark")

	u.Admin().Patch("/api/admin/connections/github", JSON{"keep_excerpts": true})
	send(u.App, model.InboundAnnounced, gitHubPull{webRepo, 101, "Newer", "@bob a badger"}.act("opened", u.Now()))
	u.WantExcerpt("bob", "alice: @bob a badger")
}
