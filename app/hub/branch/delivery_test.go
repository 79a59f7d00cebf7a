package branch_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/pushtest"
	"belfry/app/model"
)

// afternoons are hours that begin two hours after a test does.
const afternoons = "mon-fri 12:00-18:00 UTC"

func TestAFailureThatIsFixedWhileMailIsHeldSendsNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").SetSchedule(afternoons)
	breakMain(app)
	app.WantDelivery("bob", "email", "held", "when your hours begin")
	fixMain(app)
	app.AdvanceTo("12:00")
	app.WantMails("bob", 0)
	app.WantSkipped("bob", model.BranchFailed, "The branch passes again")
	app.WantSkipped("bob", model.BranchFixed, "You were never told of the failure")
}

func TestWhoeverReadOfTheFailureGetsTheFix(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").SetSchedule(afternoons)
	breakMain(app)
	app.As("bob").Triage("read", apptest.JSON{"all": true})
	fixMain(app)
	app.AdvanceTo("12:00")
	app.WantMail("bob", 1, "main passes again")
}

func TestAHeldFailureTellsOfFurtherOnes(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").SetSchedule(afternoons)
	breakMain(app)
	app.As("alice").SetStatus(first, "lint", "failure")
	app.AdvanceTo("12:00")
	app.WantMail("bob", 1, "main has been failing since 1111111 (test and 1 more)")
}

func TestAHeldFixIsNotSentOnceTheBranchFailsAgain(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	breakMain(app)
	app.WantMails("bob", 1)
	app.As("bob").SetSchedule(afternoons)
	fixMain(app)
	app.As("alice").SetStatus(second, "test", "failure")
	app.AdvanceTo("12:00")
	app.WantMails("bob", 1)
	app.WantSkipped("bob", model.BranchFixed, "The branch is failing again")
}

func TestAFailureOnTheBreakThroughListLeavesAtOnceAndItsFixWaits(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").SetSchedule(afternoons, "branch:failed")
	breakMain(app)
	app.WantMail("bob", 1, "main has been failing")
	app.WantDelivery("bob", "email", "sent", "break-through list")
	fixMain(app)
	app.WantMails("bob", 1)
	app.AdvanceTo("12:00")
	app.WantMail("bob", 2, "main passes again")
}

func TestAMuteSilencesTheFailureAndItsFixButNotReviews(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	bob.Mute("repository", bob.Get(repoAPI).ID(), "1h")
	breakMain(app)
	app.WantDelivery("bob", "email", "skipped", "You muted the repository acme/api")
	app.WantReviews("bob", "main: fails test")
	if badge := app.Inbox("bob").Unread; badge != 0 {
		t.Errorf("the badge is %d", badge)
	}
	app.Advance(2 * time.Hour)
	fixMain(app)
	app.WantSkipped("bob", model.BranchFixed, "You were never told of the failure")
	app.WantMails("bob", 0)
}

func TestAPushOfAPrivateRepositoryNamesNeitherBranchNorCheck(t *testing.T) {
	t.Parallel()
	service := pushtest.New(t)
	app, browser := apptest.New(t, apptest.PushService(service)), service.Browser()
	app.As("bob").AddBrowser(browser)
	breakMain(app)
	app.WantPushes(browser, 1)
	fixMain(app)
	for i, body := range []string{"A branch has been failing", "A branch passes again"} {
		want := `{"title":"Belfry","body":"` + body + `","url":"/notifications/open/1","tag":"thread-1"}`
		if got := app.WantPushes(browser, 2)[i].Text(); got != want {
			t.Errorf("the push is %s, want %s", got, want)
		}
	}
}

func TestWhoeverLosesAccessLosesTheBranch(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	breakMain(app)
	app.WantMails("bob", 1)
	app.As("alice").Delete(repoAPI + "/collaborators/bob")
	app.WantReviews("bob")
	fixMain(app)
	app.WantInbox("bob")
	app.WantMails("bob", 1)
}
