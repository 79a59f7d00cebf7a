package personal_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/personaltest"
)

func TestRulesDecideWhatAnOwnTokenBrings(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w personaltest.World) {
		w.As("bob").AddRule("noise", "done", apptest.JSON{"even_addressed": true})
		w.As("bob").AddRule("path:docs/", "done", apptest.JSON{"even_addressed": true})
		w.Mention("Old noise", "bob")
		bob := w.Join("bob")
		bob.WantUnreadHere()

		w.Mention("New noise", "bob")
		w.Repo.OpenPullChanging("alice", "Typo", "docs/a.md").Ask("alice", "bob")
		w.Mention("Signal", "bob")
		for range 3 {
			bob.Poll()
			bob.WantUnreadHere("Signal")
		}
		w.As("bob").Get(apptest.Notifications+"?box=done").Want(http.StatusOK, "Old noise", "New noise", "Typo")
	})
}

func TestAFollowedFolderAndAnOwnTokenTellOnce(t *testing.T) {
	inEachOrder(t, func(w team, _ *person, happen func(func())) {
		w.Repo.Watch("bob")
		w.As("bob").AddRule("path:billing/", "follow")
		happen(func() { w.Repo.OpenPullChanging("alice", "Tax", "billing/tax.go") })
		w.Pass(10 * time.Minute)
		w.WantPull("bob", "alice opened pull request #1: Tax", "watching", 1)
		w.WantMails("bob", 1)
	})
}
