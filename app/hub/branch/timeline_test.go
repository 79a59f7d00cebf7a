package branch_test

import (
	"testing"

	"belfry/app/apptest"
)

func TestAFixedBranchsTimelineNamesAllThatFailed(t *testing.T) {
	t.Parallel()
	alice := apptest.New(t).As("alice")
	alice.Put(alice.RepoAPI()+"/branches/main", apptest.JSON{"sha": apptest.HeadSHA})
	for _, state := range []string{"failure", "success"} {
		for _, check := range []string{"test", "vet"} {
			alice.SetStatus(apptest.HeadSHA, check, state)
		}
	}
	alice.Get(apptest.Notifications+"/history").Want(200, "main passes again", "(test and 1 more)")
}
