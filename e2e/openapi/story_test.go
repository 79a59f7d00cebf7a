//go:build e2e

package openapi

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func newWorld(t *testing.T) connectiontest.World {
	w := connectiontest.NewWorld(t, model.GitHub)
	w.Acme.Join("bob", "carol")
	w.Acme.Team("core", "bob")
	w.Repo.Grant(forgetest.Member, "carol")
	w.Repo.Grant(forgetest.Maintainer, "bob")
	w.Repo.Watch("bob")
	return w
}

// everythingHappens gives bob news of every kind. It returns an open issue.
func everythingHappens(w connectiontest.World) *forgetest.Thread {
	w.Forge.BeforeEach = func() { w.Jump(time.Second) }
	defer func() { w.Forge.BeforeEach = nil }()
	r := w.Repo
	r.OpenDraft("alice", "Add rate limits", "").Ready("alice").Ask("alice", "bob").AskTeam("alice", "core").Ask("alice", "carol").
		Withdraw("alice", "carol").ReviewLine("carol", "Is this right, @bob?").RequestChanges("carol").Push("alice", "Fix it").
		Head().Status("lint", model.CheckFailure).Run("CI", "test", "build").Fail("test")
	r.OpenPull("bob", "Cache the index", "").Approve("carol").Dismiss("alice", "carol").BackToDraft("bob").Ready("bob").Enqueue("bob").Dequeue()
	r.OpenPull("renovate[bot]", "Update the driver", "").Approve("alice").Enqueue("alice").Merge("alice")
	r.OpenIssue("carol", "A typo", "").Label("alice", "bug").Unlabel("alice", "bug").Close("alice").Reopen("carol").Close("alice")
	r.Discuss("carol", "Plans", "What next, @bob?").Comment("alice", "Speed.")
	commit := r.Push("bob", "Tidy up")
	commit.Comment("carol", "Thanks")
	commit.Run("CI", "test").Fail("test")
	r.Release("alice", "v1.0", "The first")
	r.Deploy("alice", "production", "bob")
	for _, kind := range []forgetest.Feature{forgetest.DependencyAlerts, forgetest.CodeAlerts, forgetest.SecretAlerts} {
		r.Alert(kind, "An open alert")
		r.Alert(kind, "A dismissed alert").Dismiss("alice")
	}
	return r.OpenIssue("carol", "Logins fail", "").Label("alice", "bug").Assign("alice", "carol").Unassign("alice", "carol").
		Assign("alice", "bob").Comment("carol", "Any news, @bob?")
}

// teamStory connects a team, misses its webhooks, and catches up.
func teamStory(t *testing.T) {
	w := newWorld(t)
	web := w.Acme.Repo("web", false)
	w.Connect("alice", "bob", "carol")
	var issue *forgetest.Thread
	w.WhileStopped(func() { issue = everythingHappens(w) })
	w.Sync().Want(http.StatusOK)

	w.WhileStopped(func() {
		issue.MoveTo("alice", web)
		w.Acme.AgeHooks()
	})
	w.Sync().Want(http.StatusOK)
	w.Admin().Post(connectiontest.API+"/organizations/acme/hook", nil)
	w.Settle()
}
