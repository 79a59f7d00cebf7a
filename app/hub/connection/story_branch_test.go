package connection_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

var builds = needs{forgetest.Pushes, forgetest.Runs}

// breakMain has carol merge bob's pull request. Then the job lint passes on main, and test fails.
func breakMain(s *story) (run *forgetest.Run) {
	s.Happen(func() {
		s.Repo.OpenPull("bob", "Add rate limits", "").Merge("carol")
		run = s.Repo.Head().Run("ci", "lint", "test").Pass("lint").Fail("test")
	})
	return run
}

func mendMain(s *story, pusher string) {
	s.Repo.Push(pusher, "Fix the test").Run("ci", "lint", "test").Pass("lint").Pass("test")
}

// wantBranchLine checks someone's one line about main, whatever other lines they have.
func wantBranchLine(s *story, login string, event model.EventKind, count int, texts ...string) {
	s.T.Helper()
	lines := s.Inbox(login).Items
	i := slices.IndexFunc(lines, func(l apptest.Line) bool { return strings.HasPrefix(l.Event, "branch:") })
	if i < 0 || lines[i].Event != string(event) || lines[i].Count != count ||
		slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(lines[i].Message, text) }) {
		s.T.Fatalf("%s's inbox: want a line of %s with the count %d and %q, got %+v", login, event, count, texts, lines)
	}
}

func TestStoryRedMainIsOneThreadFromFailureToFix(t *testing.T) {
	connectiontest.InEachWay(t, builds, func(t *testing.T, s *story) {
		s.Watch("dave", "builds")
		s.Watch("alice", "issues", "releases")
		run, broken := breakMain(s), s.Repo.Head().SHA
		for _, login := range []string{"bob", "carol", "dave"} {
			wantBranchLine(s, login, model.BranchFailed, 1, "main has been failing since "+broken[:7], s.CheckName("test"), s.Say("Add rate limits (#1)"))
			red := s.RedBranches(login)
			if len(red) != 1 || red[0].Commit.SHA != broken || red[0].PullRequest.Number != 1 || len(red[0].Checks) != 1 || red[0].Checks[0].TargetURL == "" {
				t.Fatalf("%s's Reviews have %+v", login, red)
			}
		}
		s.WantMail("carol", 1, "main has been failing")
		s.WantReviews("alice")

		s.Happen(func() { run.Rerun("bob", "lint").Fail("lint") })
		if s.NamesJobs() {
			wantBranchLine(s, "carol", model.BranchFailed, 1, "and 1 more")
		}
		s.WantMails("carol", 1)

		s.Happen(func() { mendMain(s, "alice") })
		for _, login := range []string{"bob", "carol", "dave"} {
			wantBranchLine(s, login, model.BranchFixed, 2, "main passes again")
			s.WantReviews(login)
		}
		s.WantMail("carol", 2, "main passes again")
		s.WantInbox("alice")
		s.WantAnnounced(model.BranchFailed, 1)
		s.WantAnnounced(model.BranchFixed, 1)
	})
}

// A catch-up stores a large matrix in many transactions, and the branch must not seem to pass between them.
func TestStoryLargeMatrixOnMainIsOneFailureUntilItsLastJobPasses(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByCatchUp, builds, func(_ *testing.T, s *story) {
		var jobs []string
		for n := range 60 {
			jobs = append(jobs, fmt.Sprintf("test-%02d", n))
		}
		s.Pace = time.Second
		pushAndFail := func(failing int) {
			s.Happen(func() {
				run := s.Repo.Push("bob", "Upgrade the compiler").Run("ci", jobs...)
				for _, job := range jobs[failing:] {
					run.Pass(job)
				}
				for _, job := range jobs[:failing] {
					run.Fail(job)
				}
			})
		}
		pushAndFail(len(jobs))
		pushAndFail(1)
		wantBranchLine(s, "bob", model.BranchFailed, 1, s.CheckName("test-00"))
		pushAndFail(0)
		s.WantAnnounced(model.BranchFailed, 1)
		s.WantAnnounced(model.BranchFixed, 1)
		s.WantMail("bob", 2, "main passes again")
	})
}

func TestStoryWatchOnTheForgeDoesNotCoverBuilds(t *testing.T) {
	connectiontest.InEachWay(t, builds, func(_ *testing.T, s *story) {
		s.Repo.Watch("dave")
		s.Sync().Want(http.StatusOK)
		s.Happen(func() { s.Repo.Push("bob", "Tidy").Run("ci", "test").Fail("test") })
		s.WantAnnounced(model.BranchFailed, 1)
		s.WantInbox("dave")
		s.WantReviews("dave")
	})
}

func TestStoryLaterPusherToRedMainIsToldOnce(t *testing.T) {
	connectiontest.InEachWay(t, append(needs{forgetest.Pushers}, builds...), func(_ *testing.T, s *story) {
		for _, pusher := range []string{"bob", "dave", "dave", "bob"} {
			s.Happen(func() { s.Repo.Push(pusher, "Tidy").Run("ci", "test").Fail("test") })
		}
		for _, login := range []string{"bob", "dave"} {
			s.WantTold(login, model.BranchFailed, 1, "main has been failing", ": Tidy")
			s.WantMails(login, 1)
		}
		s.WantInbox("carol")
		s.WantAnnounced(model.BranchFailed, 1)
	})
}

func TestStoryRerunEndsRedMainAndTheNextFailureIsANewThread(t *testing.T) {
	connectiontest.InEachWay(t, builds, func(t *testing.T, s *story) {
		run := breakMain(s)
		s.Happen(func() { run.Rerun("dave", "test") })
		s.WantAnnounced(model.BranchFixed, 0)
		s.Happen(func() { run.Pass("test") })
		s.WantTold("carol", model.BranchFixed, 2)

		s.Happen(func() { run.Rerun("dave", "test").Fail("test") })
		if lines := s.Inbox("carol").Items; len(lines) != 2 || lines[0].Event != string(model.BranchFailed) {
			t.Errorf("carol has %+v", lines)
		}
		s.WantInbox("dave")
	})
}

func TestStoryWhoeverWasNotToldOfRedMainHearsNothingOfTheFix(t *testing.T) {
	connectiontest.InEachWay(t, builds, func(_ *testing.T, s *story) {
		s.HoldMail("carol")
		breakMain(s)
		s.Watch("dave", "builds")
		s.Happen(func() { mendMain(s, "bob") })
		s.ReleaseMail("carol")
		s.WantAnnounced(model.BranchFixed, 1)
		s.WantMails("carol", 0)
		s.WantInbox("dave")
	})
}

func TestStoryMainThatWasRedOnlyWhileBelfryWasStoppedIsNoNews(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByCatchUp, builds, func(_ *testing.T, s *story) {
		s.Watch("dave", "builds")
		s.Happen(func() {
			s.Repo.Push("bob", "Tidy").Run("ci", "lint", "test").Pass("lint").Fail("test")
			mendMain(s, "bob")
		})
		s.Happen(func() { s.Repo.Push("bob", "Tidy").Run("ci", "test").Fail("test").Rerun("bob", "test").Pass("test") })
		s.WantRows("events", 0)
		s.WantReviews("dave")
	})
}

func TestStoryFailureElsewhereLeavesMainAlone(t *testing.T) {
	connectiontest.InEachWay(t, builds, func(_ *testing.T, s *story) {
		s.Watch("dave", "builds")
		s.Happen(func() {
			s.Repo.PushTo("bob", "experiment", "Try it").Run("ci", "test").Fail("test")
			s.Repo.OpenPull("bob", "Add rate limits", "").Head().Run("ci", "test").Fail("test")
			former := s.Repo.Push("carol", "Tidy").Run("ci", "test")
			s.Repo.Push("carol", "Tidy more").Run("ci", "test").Pass("test")
			former.Fail("test")
		})
		s.WantTold("bob", model.CheckFailed, 1)
		s.WantAnnounced(model.BranchFailed, 0)
		s.WantReviews("dave")
	})
}

func TestStoryRedMainIsOnlyForThoseWhoMayReadIt(t *testing.T) {
	connectiontest.InEachWay(t, builds, func(_ *testing.T, s *story) {
		s.Watch("dave", "builds")
		s.Repo.Revoke("dave")
		s.Sync().Want(http.StatusOK)
		run := breakMain(s)
		s.WantInbox("dave")
		s.WantReviews("dave")
		s.WantMails("carol", 1)

		s.Repo.Revoke("carol")
		s.Sync().Want(http.StatusOK)
		s.WantReviews("carol")
		s.Happen(func() { run.Rerun("bob", "test").Pass("test") })
		s.WantAnnounced(model.BranchFixed, 1)
		s.WantMails("carol", 1)
	})
}

func TestStoryFirstCatchUpShowsFailuresAndTellsNobody(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob")
		w.Repo.Release("alice", "v1.0.0", "First")
		w.Repo.Push("alice", "Tidy").Run("ci", "test").Fail("test")
		w.Repo.OpenPull("alice", "Add rate limits", "").Head().Run("ci", "test").Fail("test")
		w.Jump(time.Hour)
		w.Connect("alice", "bob")
		w.Watch("bob")
		w.WantNothingLeftToAnnounce()

		w.WantRows("events", 0)
		w.WantMails("alice", 0)
		if red, pull := w.RedBranches("bob"), w.OwnPull("alice"); len(red) != 1 || pull.Checks != model.CheckFailure {
			t.Errorf("Reviews have %+v and %+v", red, pull)
		}

		w.Repo.Push("bob", "Fix the test").Run("ci", "test").Pass("test")
		w.Sync().Want(http.StatusOK)
		w.WantReviews("bob")
		w.WantInbox("alice")
		w.WantInbox("bob")
	})
}
