package connection_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func connectWhileMainIsRed(w connectiontest.World) {
	w.Repo.Grant(forgetest.Member, "bob")
	w.Repo.Push("alice", "Tidy").Run("ci", "test").Fail("test")
	w.Jump(time.Hour)
	w.Connect("alice", "bob")
	w.Watch("bob", "builds")
}

func TestStoryMainThatWasRedBeforeConnectingIsNewsWhenALaterCommitFails(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		connectWhileMainIsRed(w)
		for range 2 {
			w.Repo.Push("alice", "Try to fix it").Run("ci", "test").Fail("test")
			w.Sync().Want(http.StatusOK)
			w.WantTold("alice", model.BranchFailed, 1)
			w.WantTold("bob", model.BranchFailed, 1)
		}
		w.WantMails("alice", 1)

		w.Repo.Push("alice", "Fix it").Run("ci", "test").Pass("test")
		w.Sync().Want(http.StatusOK)
		w.WantTold("alice", model.BranchFixed, 2)
	})
}

func TestStoryFixOfAFailureThatWasNeverAnnouncedIsNoEvent(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		connectWhileMainIsRed(w)
		w.Repo.Push("alice", "Fix it").Run("ci", "test").Pass("test")
		w.Sync().Want(http.StatusOK)
		w.WantReviews("bob")
		w.WantRows("events", 0)
	})
}
