package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

var (
	checkRunJSON = merge(repoJSON, `{"action": "completed", "check_run": {
		"id": 701, "name": "lint", "head_sha": "c0ffee", "html_url": "https://github.example.com/acme/api/runs/701",
		"check_suite": {"id": 700}, "app": {"name": "Acme CI"}, "pull_requests": [], "status": "completed", "conclusion": "failure",
		"started_at": "2026-03-02T09:00:00Z", "completed_at": "2026-03-02T10:00:00Z"
	}}`)
	suiteJSON = merge(repoJSON, `{"action": "completed", "check_suite": {
		"id": 700, "head_sha": "c0ffee", "status": "completed", "conclusion": "failure", "app": {"name": "Acme CI"},
		"created_at": "2026-03-02T09:00:00Z", "updated_at": "2026-03-02T10:00:00Z"
	}}`)
	workflowJSON = merge(repoJSON, `{"action": "completed", "workflow_run": {
		"id": 801, "check_suite_id": 700, "name": "Build", "path": ".github/workflows/ci.yml", "event": "push", "run_attempt": 2,
		"head_sha": "c0ffee", "status": "completed", "conclusion": "failure", "html_url": "https://github.example.com/acme/api/actions/runs/801",
		"created_at": "2026-03-02T09:00:00Z", "updated_at": "2026-03-02T10:00:00Z"
	}}`)

	failedStatus   = forge.Check{Name: "lint", SHA: "c0ffee", State: model.CheckFailure, URL: "https://ci.example.com/501", Sequence: 501}
	failedRun      = forge.Check{Name: "lint", SHA: "c0ffee", State: model.CheckFailure, URL: api.URL + "/runs/701", Suite: 700, Sequence: 701}
	failedSuite    = forge.Check{Name: "Acme CI", SHA: "c0ffee", State: model.CheckFailure, Suite: 700, IsSummary: true}
	failedWorkflow = forge.Check{
		Name: "Build", SHA: "c0ffee", State: model.CheckFailure, URL: api.URL + "/actions/runs/801",
		Suite: 700, Workflow: "ci.yml (push)", IsSummary: true, Sequence: 2,
	}
)

func checked(check forge.Check, state model.CheckState, at model.Time) []forge.Change {
	check.State = state
	return []forge.Change{{Action: forge.Checked, Repo: api, Actor: bob, Check: check, At: at}}
}

func TestStatuses(t *testing.T) {
	t.Parallel()
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"an unknown state": {Event: "status", Payload: merge(statusJSON, `{"state": "queued"}`), Want: checked(failedStatus, model.CheckPending, hour(10))},
	})
}

func TestCheckRuns(t *testing.T) {
	t.Parallel()
	cases := map[string]forgetest.Translation{
		"rerequested": {Event: "check_run rerequested", Payload: merge(checkRunJSON, `{"action": "rerequested"}`)},
	}
	for status, state := range map[string]model.CheckState{"queued": model.CheckPending, "in_progress": model.CheckPending, "waiting": model.CheckWaiting} {
		cases[status] = forgetest.Translation{
			Event:   "check_run created",
			Payload: merge(checkRunJSON, `{"action": "created", "check_run": {"status": "`+status+`", "conclusion": null, "completed_at": null}}`),
			Want:    checked(failedRun, state, hour(9)),
		}
	}
	for conclusion, state := range map[string]model.CheckState{
		"success": model.CheckSuccess, "neutral": model.CheckNeutral, "skipped": model.CheckSkipped,
		"failure": model.CheckFailure, "timed_out": model.CheckFailure, "startup_failure": model.CheckError,
		"action_required": model.CheckWaiting, "cancelled": model.CheckCancelled, "stale": model.CheckCancelled, "unheard_of": model.CheckSkipped,
	} {
		cases[conclusion] = forgetest.Translation{
			Event:   "check_run completed",
			Payload: merge(checkRunJSON, `{"check_run": {"conclusion": "`+conclusion+`"}}`),
			Want:    checked(failedRun, state, hour(10)),
		}
	}
	adapter.WantTranslated(t, cases)
}

func TestASuiteCountsOnlyOnceItHasEnded(t *testing.T) {
	t.Parallel()
	const event = "check_suite completed"
	unnamed := forgetest.Edit(failedSuite, func(c *forge.Check) { c.Name = "checks" })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"failed":          {Event: event, Payload: suiteJSON, Want: checked(failedSuite, model.CheckFailure, hour(10))},
		"without an app":  {Event: event, Payload: merge(suiteJSON, `{"check_suite": {"app": null}}`), Want: checked(unnamed, model.CheckFailure, hour(10))},
		"passed":          {Event: event, Payload: merge(suiteJSON, `{"check_suite": {"conclusion": "success"}}`), Want: checked(failedSuite, model.CheckSuccess, hour(10))},
		"given up on":     {Event: event, Payload: merge(suiteJSON, `{"check_suite": {"conclusion": "stale"}}`)},
		"needs an action": {Event: event, Payload: merge(suiteJSON, `{"check_suite": {"conclusion": "action_required"}}`)},
		"queued":          {Event: "check_suite requested", Payload: merge(suiteJSON, `{"action": "requested", "check_suite": {"status": "queued", "conclusion": null}}`)},
		"asked for again": {Event: "check_suite rerequested", Payload: merge(suiteJSON, `{"action": "rerequested"}`)},
	})
}

func TestWorkflowRuns(t *testing.T) {
	t.Parallel()
	const event = "workflow_run completed"
	run := func(fields string) string { return merge(workflowJSON, `{"workflow_run": {`+fields+`}}`) }
	named := func(name, workflow string) []forge.Change {
		return checked(forgetest.Edit(failedWorkflow, func(c *forge.Check) { c.Name, c.Workflow = name, workflow }), model.CheckFailure, hour(10))
	}
	waiting := checked(failedWorkflow, model.CheckWaiting, hour(10))
	waiting[0].NeedsCatchUp = true
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"failed":                 {Event: event, Payload: workflowJSON, Want: checked(failedWorkflow, model.CheckFailure, hour(10))},
		"could not start":        {Event: event, Payload: run(`"conclusion": "startup_failure"`), Want: checked(failedWorkflow, model.CheckError, hour(10))},
		"cancelled":              {Event: event, Payload: run(`"conclusion": "cancelled"`), Want: checked(failedWorkflow, model.CheckCancelled, hour(10))},
		"for a pull request":     {Event: event, Payload: run(`"event": "pull_request"`), Want: named("Build", "ci.yml (pull_request)")},
		"with a name of its own": {Event: event, Payload: run(`"name": "Build by @bob"`), Want: named("Build by @bob", "ci.yml (push)")},
		"without a file":         {Event: event, Payload: run(`"path": null`), Want: named("Build", "Build (push)")},
		"queued": {
			Event: "workflow_run requested", Payload: merge(run(`"status": "queued", "conclusion": null`), `{"action": "requested"}`),
			Want: checked(failedWorkflow, model.CheckPending, hour(10)),
		},
		"waiting": {
			Event: "workflow_run in_progress", Payload: merge(run(`"status": "waiting", "conclusion": null`), `{"action": "in_progress"}`), Want: waiting,
		},
	})
}

func TestAMergeQueuesRunsAreLeftOut(t *testing.T) {
	t.Parallel()
	const onQueue = `"head_branch": "gh-readonly-queue/main/pr-2-decade"`
	const ofActions = onQueue + `, "app": {"slug": "github-actions"}`
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"workflow run": {Event: "workflow_run completed", Payload: merge(workflowJSON, `{"workflow_run": {`+onQueue+`}}`)},
		"suite":        {Event: "check_suite completed", Payload: merge(suiteJSON, `{"check_suite": {`+ofActions+`}}`)},
		"check run":    {Event: "check_run completed", Payload: merge(checkRunJSON, `{"check_run": {"check_suite": {`+ofActions+`}}}`)},
		"another app's result, which stays with its own commit": {
			Event: "check_run completed", Payload: merge(checkRunJSON, `{"check_run": {"pull_requests": [{"number": 2}], "check_suite": {`+onQueue+`}}}`),
			Want: checked(failedRun, model.CheckFailure, hour(10)),
		},
	})
}
