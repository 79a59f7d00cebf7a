package connection_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
)

func TestAFailureThatOnlyAWaitingEventMeetsIsNoticedAndStartsNoSyncs(t *testing.T) {
	t.Parallel()
	w, _ := gitHubOrg(t, 0, 0)
	w.AddUser("zoe")
	w.Connect("zoe")
	w.Forge.Fail("/permission", forgetest.ServerError)
	w.Repo.OpenIssue("alice", "Slow", "@zoe")
	before := w.Forge.Calls("/acme/repos")
	for range 50 {
		w.Advance(time.Minute)
	}
	if syncs := w.Forge.Calls("/acme/repos") - before; syncs > 4 {
		t.Errorf("%d full syncs in 50 minutes", syncs)
	}
	w.Notices().Want(http.StatusOK, "is failing")
	w.Forge.Mend()
	w.Advance(15 * time.Minute)
	w.Notices().WantNot("is failing")
	w.WantRows("deferred_changes", 0)
}

func TestAPausedSyncShowsAStepThatFails(t *testing.T) {
	t.Parallel()
	w, _ := gitHubOrg(t, 20, 20)
	w.Forge.SetQuota(150)
	w.Forge.Fail("/teams/core/members", forgetest.ServerError)
	w.Connect("bob")
	w.Admin().Get(connectiontest.API+"/sync").Want(http.StatusOK, "server failed")
	w.Forge.Mend()
	w.Advance(15 * time.Minute)
	w.Admin().Get(connectiontest.API+"/sync").Want(http.StatusOK, `"error":null`)
}

func TestOtherRepositoriesKeepHavingTurnsWhileOneIsLong(t *testing.T) {
	t.Parallel()
	w, repos := gitHubOrg(t, 1, 0)
	for range 200 {
		repos[0].OpenPull("alice", "One of many", "")
	}
	w.Jump(40 * 24 * time.Hour)
	w.AddUser("dave")
	w.Repo.Grant(forgetest.Member, "dave")
	w.Forge.SetQuota(100)
	w.Connect("dave")
	w.Advance(time.Hour)
	wantReader(w, "dave", true)
	w.Forge.Unheard(func() { w.Repo.Revoke("dave") })
	w.Advance(time.Hour)
	wantReader(w, "dave", false)
	if stateOfSync(w).SyncedAt != nil {
		t.Error("the long repository is done already")
	}
}

// An App's ETags lapse with its token, so nothing that it reads again is free.
func TestAnAppGetsThroughMoreChecksThanItsQuotaAllows(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewAppWorld(t)
	w.Forge.UseRealPages()
	for range 40 {
		w.Repo.OpenPull("alice", "One of many", "").Head().Run("CI", "test")
	}
	w.Jump(time.Hour)
	w.Forge.SetQuota(120)
	w.ConnectApp("bob")
	finishSync(w.World, time.Hour)
}
