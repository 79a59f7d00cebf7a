package connection_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestStoryChecksOnAPullRequest(t *testing.T) {
	t.Parallel()
	runs, statuses := needs{forgetest.Runs}, needs{forgetest.Statuses}
	for name, c := range map[string]struct {
		needs  needs
		happen func(*forgetest.Commit)
		want   model.CheckState
		failed string // a part of the name of the one check that is announced
	}{
		"running":   {runs, func(c *forgetest.Commit) { c.Run("ci", "lint", "test").Pass("lint") }, model.CheckPending, ""},
		"passed":    {runs, func(c *forgetest.Commit) { c.Run("ci", "lint", "test").Pass("lint").Pass("test") }, model.CheckSuccess, ""},
		"failed":    {runs, func(c *forgetest.Commit) { c.Run("ci", "lint", "test").Fail("test").Pass("lint") }, model.CheckFailure, "test"},
		"cancelled": {runs, func(c *forgetest.Commit) { c.Run("ci", "test").Set("test", model.CheckCancelled) }, "", ""},
		"skipped": {runs, func(c *forgetest.Commit) {
			c.Run("ci", "lint", "test").Set("test", model.CheckSkipped).Pass("lint")
		}, model.CheckSuccess, ""},
		"a status fails": {statuses, func(c *forgetest.Commit) {
			c.Status("lint", model.CheckPending).Status("lint", model.CheckFailure)
		}, model.CheckFailure, "lint"},
		"a namesake passes in another workflow": {needs{forgetest.Runs, forgetest.Workflows}, func(c *forgetest.Commit) {
			c.Run("server", "build").Fail("build")
			c.Run("client", "build").Pass("build")
		}, model.CheckFailure, "build"},
		"only a failure at startup": {needs{forgetest.StartupFailures}, func(c *forgetest.Commit) { c.FailAtStartup("ci") }, model.CheckFailure, " failed on "},
		"a workflow fails at startup": {needs{forgetest.Statuses, forgetest.StartupFailures}, func(c *forgetest.Commit) {
			c.Status("lint", model.CheckSuccess).FailAtStartup("ci")
		}, model.CheckFailure, " failed on "},
	} {
		t.Run(name, func(t *testing.T) {
			connectiontest.InEachWay(t, c.needs, func(t *testing.T, s *story) {
				pull := openPull(s)
				s.Happen(func() { c.happen(pull.Head()) })
				if got := s.OwnPull("alice"); got.Checks != c.want || len(got.FailedChecks) != min(len(c.failed), 1) {
					t.Errorf("want the checks to be %s, got %+v", c.want, got)
				}
				if c.failed == "" {
					s.WantInbox("alice")
					return
				}
				s.WantTold("alice", model.CheckFailed, 1, s.CheckName(c.failed))
				s.WantMails("alice", 1)
			})
		})
	}
}

func TestStoryBrokenMatrixSendsAtMostTwoMails(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Runs}, func(t *testing.T, s *story) {
		var jobs []string
		for n := range 20 {
			jobs = append(jobs, fmt.Sprintf("test-%02d", n))
		}
		pull := openPull(s)
		s.Pace = 2 * time.Second
		s.Happen(func() {
			run := pull.Head().Run("ci", jobs...)
			for _, job := range jobs {
				run.Fail(job)
			}
		})
		s.Advance(2 * s.Config.BatchQuiet)
		line := s.Inbox("alice").Items[0]
		if !strings.Contains(line.Message, s.CheckName("test-00")) || strings.Contains(line.Message, "and 19 more failed") != s.NamesJobs() {
			t.Errorf("the line is %+v", line)
		}
		if mails := len(s.SMTP.To("alice@example.com")); mails < 1 || mails > 2 {
			t.Errorf("alice got %d mails", mails)
		}
	})
}

func TestStoryCheckThatFailsAgainIsAnnouncedAgain(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Runs}, func(_ *testing.T, s *story) {
		pull := openPull(s)
		var run *forgetest.Run
		s.Happen(func() { run = pull.Head().Run("ci", "lint", "test").Pass("lint").Fail("test") })
		s.Happen(func() { run.Rerun("alice", "test").Pass("test") })
		s.WantReviews("alice", "Add rate limits: "+string(model.StandingUnasked))
		s.WantAnnounced(model.CheckFailed, 1)

		s.Happen(func() { run.Rerun("alice", "test").Fail("test") })
		s.WantReviews("alice", "Add rate limits: "+string(model.StandingFailing))
		s.WantTold("alice", model.CheckFailed, 2, s.CheckName("test"))
	})
}

func TestStoryFailureOnAFormerHeadIsNoNews(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Runs, forgetest.PullPushes}, func(t *testing.T, s *story) {
		pull := openPull(s)
		s.Happen(func() {
			run := pull.Head().Run("ci", "test")
			pull.Push("alice", "Fix the test").Head().Run("ci", "test").Pass("test")
			run.Fail("test")
		})
		if got := s.OwnPull("alice"); got.Checks != model.CheckSuccess {
			t.Errorf("got %+v", got)
		}
		s.WantInbox("alice")
	})
}
