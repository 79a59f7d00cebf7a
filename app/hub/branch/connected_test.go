package branch_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

func TestAForgesBranchCanBeTakenButNotPushedOrRenamedThroughBelfry(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Connect("alice")
	w.Repo.Push("alice", "Cache tax rates").Status("test", model.CheckFailure)
	w.Advance(time.Minute)
	alice := w.As("alice").In("acme@corp/api")

	alice.Put(alice.TakerAPI(1), nil)
	w.WantReviews("alice", "main: fails test, alice is on it")
	alice.Delete(alice.TakerAPI(1))
	w.WantReviews("alice", "main: fails test")

	alice.Try("PUT", alice.RepoAPI()+"/branches/main", apptest.JSON{"sha": second}).Want(422, "lives on a connected forge")
	alice.Try("PATCH", alice.RepoAPI(), apptest.JSON{"default_branch": "trunk"}).Want(422, "lives on a connected forge")
	alice.Get(alice.RepoAPI()).Want(200, `"default_branch":"main"`)
}
