package activity_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/model"
)

func TestAMatrixThatFailsSendsTwoMailsAndTheLineCountsIt(t *testing.T) {
	t.Parallel()
	for _, jobs := range []int{20, 200} {
		t.Run(fmt.Sprint(jobs), func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			app.As("bob").OpenPull("Limits")
			for job := range jobs {
				app.As("alice").SetStatus(apptest.HeadSHA, fmt.Sprintf("test (%d)", job+1), "failure")
				app.Advance(time.Minute / time.Duration(jobs))
			}
			app.WantMail("bob", 1, "test (1) failed on #1")
			app.WantLine("bob", fmt.Sprintf("test (1) and %d more failed on #1: Limits", jobs-1), "author", jobs)
			app.Advance(time.Hour)
			app.WantMails("bob", 2)
			app.Advance(time.Hour)
			app.WantMails("bob", 2)
		})
	}
}

func TestACheckThatFailsPassesAndFailsAgainIsAnnouncedAgain(t *testing.T) {
	t.Parallel()
	app, receiver, _ := apptest.NewWithWebhook(t)
	app.As("bob").OpenPull("Limits")
	for _, state := range []string{"failure", "failure", "success", "failure"} {
		app.As("alice").SetStatus(apptest.HeadSHA, "test", state)
		app.Advance(time.Hour)
	}
	app.WantLine("bob", "test failed on #1: Limits", "author", 2)
	app.WantMail("bob", 2, "test failed on #1")
	app.WantWebhooks(receiver, model.CheckFailed, 2)
}

func TestOnlyAFailureIsToldAndOnlyAPendingCheckRuns(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	bob.OpenPull("Limits")
	for _, c := range []struct{ state, sum string }{
		{"pending", `"pending"`}, {"cancelled", "null"}, {"skipped", "null"}, {"waiting", "null"}, {"neutral", `"success"`},
	} {
		app.As("alice").SetStatus(apptest.HeadSHA, "test", c.state)
		bob.Get("/api/user/reviews").Want(200, `"checks":`+c.sum, `"failed_checks":[]`)
	}
	app.WantInbox("bob")
	app.Advance(time.Hour)
	app.WantMails("bob", 0)
}

func TestChecksOfOneNameInTwoWorkflowsAreTwoChecks(t *testing.T) {
	t.Parallel()
	app, receiver, _ := apptest.NewWithWebhook(t)
	app.As("bob").SetSchedule("mon-fri 12:00-18:00 UTC")
	app.As("bob").OpenPull("Limits")
	report := func(workflow, state string) apptest.Response {
		return app.As("alice").Post("/api/repos/acme/api/statuses/"+apptest.HeadSHA, apptest.JSON{
			"context": "build", "state": state, "workflow": workflow, "target_url": "https://ci.example/" + workflow,
		})
	}
	report("Linux", "failure").Want(201, `"workflow":"Linux"`, `"target_url":"https://ci.example/Linux"`)
	report("Windows", "success")
	app.WantReviews("bob", "Limits: failing")
	app.AdvanceTo("12:00")
	app.WantMail("bob", 1, "build failed on #1")
	var details struct {
		Workflow  string
		TargetURL string `json:"target_url"`
	}
	app.Must(json.Unmarshal(app.WantWebhooks(receiver, model.CheckFailed, 1)[0].Envelope(t).Details, &details))
	if details.Workflow != "Linux" || details.TargetURL != "https://ci.example/Linux" {
		t.Errorf("the webhook has %+v", details)
	}

	app.Restart()
	report("Linux", "success")
	app.WantReviews("bob", "Limits: no_reviewer")
}

func TestAWorkflowThatCannotStartFailsBesideACheckThatPasses(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.As("bob").OpenPull("Limits")
	app.As("alice").Post("/api/repos/acme/api/statuses/"+apptest.HeadSHA, apptest.JSON{"context": "Release", "workflow": "Release", "state": "error"})
	app.As("alice").SetStatus(apptest.HeadSHA, "lint", "success")
	app.As("bob").Get("/api/user/reviews").Want(200, `"checks":"failure"`, `"failed_checks":["Release"]`)
}
