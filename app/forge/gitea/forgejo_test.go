package gitea_test

import (
	"testing"
	"time"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// forgejoStory hears of runs by webhook and by catch-up in turn, which name a failure differently.
type forgejoStory struct{ *connectiontest.Story }

func newForgejoStory(t *testing.T) forgejoStory {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Forge.BecomeForgejo()
	w.Repo.Grant(forgetest.Member, "bob")
	w.Connect("alice", "bob")
	return forgejoStory{&connectiontest.Story{World: w, Pace: 10 * time.Second}}
}

func (s forgejoStory) by(way forgetest.Way, do func()) {
	s.Way = way
	s.Happen(do)
}

func (s forgejoStory) wantChecks(want model.CheckState) {
	s.T.Helper()
	if got := s.OwnPull("bob"); got.Checks != want {
		s.T.Fatalf("want the checks at %q, got %+v", want, got)
	}
}

func TestForgejoFailureIsAnnouncedOnceAndClearedEitherWay(t *testing.T) {
	t.Parallel()
	ways := map[string]forgetest.Way{"webhook": forgetest.ByWebhook, "catch-up": forgetest.ByCatchUp}
	recoveries := map[string]func(*forgetest.Commit, *forgetest.Run){
		"a re-run":    func(_ *forgetest.Commit, run *forgetest.Run) { run.Rerun("bob", "test").Pass("test") },
		"a later run": func(head *forgetest.Commit, _ *forgetest.Run) { head.Run("ci", "test").Pass("test") },
	}
	for failure, failureWay := range ways {
		for pass, passWay := range ways {
			for recovery, recovers := range recoveries {
				t.Run("failure by "+failure+", "+recovery+" by "+pass, func(t *testing.T) {
					s := newForgejoStory(t)
					head := s.Repo.OpenPull("bob", "Add an index", "").Head()
					var run *forgetest.Run
					s.by(failureWay, func() { run = head.Run("ci", "test").Fail("test") })
					s.WantNothingLeftToAnnounce()
					s.wantChecks(model.CheckFailure)
					s.by(passWay, func() { recovers(head, run) })
					s.wantChecks(model.CheckSuccess)
					s.WantAnnounced(model.CheckFailed, 1)
				})
			}
		}
	}
}

func TestForgejoFailureWhoseJobsWereNeverReadIsClearedByCatchUp(t *testing.T) {
	s := newForgejoStory(t)
	head := s.Repo.OpenPull("bob", "Add an index", "").Head()
	s.Forge.Fail("/status", forgetest.NotFound)
	s.by(forgetest.ByWebhook, func() { head.Run("ci", "test").Fail("test") })
	s.WantTold("bob", model.CheckFailed, 1, "ci.yml (pull_request) failed on #1")
	s.Forge.Mend()
	s.by(forgetest.ByCatchUp, func() { head.Run("ci", "test").Pass("test") })
	s.wantChecks(model.CheckSuccess)
}

func TestForgejoRerunClearsAFailureOfDaysAgo(t *testing.T) {
	s := newForgejoStory(t)
	run := s.Repo.OpenPull("bob", "Add an index", "").Head().Run("ci", "test")
	s.by(forgetest.ByWebhook, func() { run.Fail("test") })
	s.WhileStopped(func() { s.Jump(48 * time.Hour) })
	s.by(forgetest.ByWebhook, func() { run.Rerun("bob", "test").Pass("test") })
	s.wantChecks(model.CheckSuccess)
}

func TestForgejoCancelledRunIsNoFailure(t *testing.T) {
	s := newForgejoStory(t)
	run := s.Repo.OpenPull("bob", "Add an index", "").Head().Run("ci", "test")
	s.by(forgetest.ByWebhook, func() { run.Set("test", model.CheckCancelled) })
	s.WantNothingLeftToAnnounce()
	s.WantAnnounced(model.CheckFailed, 0)
	s.wantChecks("")
}

func TestForgejoMainGoesRedByWebhookAndGreenByCatchUp(t *testing.T) {
	s := newForgejoStory(t)
	s.by(forgetest.ByWebhook, func() { s.Repo.Push("bob", "Add an index").Run("ci", "test").Fail("test") })
	s.WantNothingLeftToAnnounce()
	s.WantTold("bob", model.BranchFailed, 1, "main has been failing", "ci / test (push)")
	s.by(forgetest.ByCatchUp, func() { s.Repo.Push("alice", "Mend the index").Run("ci", "test").Pass("test") })
	s.WantTold("bob", model.BranchFixed, 2, "main passes again")
}
