package notify_test

import (
	"testing"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// Everyone but an administrator of Belfry loses access to such a repository, which is reason enough.
func TestHeldMailAboutARepositoryThatIsGoneIsNotSent(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Acme.Join("root")
	w.Repo.Grant(forgetest.Maintainer, "root")
	w.Connect("alice", "root")
	w.Admin().SetSchedule("mon-fri 12:00-18:00 UTC")
	w.Repo.OpenPull("alice", "Limits", "For @root")
	w.Sync()
	w.WantDelivery("root", "email", "held", "when your hours begin")
	w.Repo.Delete()
	w.Sync()
	w.AdvanceTo("12:00")
	w.WantSkipped("root", model.PullOpened, "The repository is gone from its forge")
}
