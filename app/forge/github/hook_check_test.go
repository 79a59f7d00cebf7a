package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

func TestStatuses(t *testing.T) {
	t.Parallel()
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"an unknown state": {
			Event:   "status",
			Payload: merge(statusJSON, `{"state": "queued"}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Actor: bob, Check: forgetest.LintCheck(model.CheckPending), At: hour(10)}},
		},
	})
}

func TestCheckRuns(t *testing.T) {
	t.Parallel()
	runJSON := merge(repoJSON, `{"check_run": {
		"id": 701, "name": "lint", "head_sha": "c0ffee", "html_url": "https://github.example.com/acme/api/runs/701",
		"check_suite": {"id": 700}, "app": {"name": "Acme CI"}, "pull_requests": [],
		"started_at": "2026-03-02T09:00:00Z", "completed_at": "2026-03-02T10:00:00Z"
	}}`)
	lint := func(state model.CheckState) forge.Check {
		return forge.Check{Name: "lint", SHA: "c0ffee", State: state, URL: api.URL + "/runs/701", Suite: 700}
	}
	cases := map[string]forgetest.Translation{
		"created": {
			Event:   "check_run created",
			Payload: merge(runJSON, `{"action": "created", "check_run": {"conclusion": null, "completed_at": null}}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Actor: bob, Check: lint(model.CheckPending), At: hour(9)}},
		},
		"rerequested": {
			Event:   "check_run rerequested",
			Payload: merge(runJSON, `{"action": "rerequested", "check_run": {"conclusion": "failure"}}`),
		},
	}
	for conclusion, state := range map[string]model.CheckState{
		"success": model.CheckSuccess, "neutral": model.CheckSuccess, "skipped": model.CheckSuccess,
		"failure": model.CheckFailure, "timed_out": model.CheckFailure, "startup_failure": model.CheckFailure,
		"action_required": model.CheckPending, "cancelled": model.CheckPending, "stale": model.CheckPending,
	} {
		cases[conclusion] = forgetest.Translation{
			Event:   "check_run completed",
			Payload: merge(runJSON, `{"action": "completed", "check_run": {"conclusion": "`+conclusion+`"}}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Actor: bob, Check: lint(state), At: hour(10)}},
		}
	}
	adapter.WantTranslated(t, cases)
}

func TestASummaryCountsOnlyWhenItFails(t *testing.T) {
	t.Parallel()
	suiteJSON := merge(repoJSON, `{"check_suite": {
		"id": 700, "head_sha": "c0ffee", "conclusion": "failure", "app": {"name": "Acme CI"}, "updated_at": "2026-03-02T10:00:00Z"
	}}`)
	workflowJSON := merge(repoJSON, `{"workflow_run": {
		"id": 801, "check_suite_id": 700, "name": "Build", "head_sha": "c0ffee", "conclusion": "failure",
		"html_url": "https://github.example.com/acme/api/actions/runs/801", "updated_at": "2026-03-02T10:00:00Z"
	}}`)
	suite := forge.Check{Name: "Acme CI", SHA: "c0ffee", State: model.CheckFailure, Suite: 700, IsSummary: true}
	unnamed := forgetest.Edit(suite, func(c *forge.Check) { c.Name = "checks" })
	workflow := forgetest.Edit(suite, func(c *forge.Check) { c.Name, c.URL = "Build", api.URL+"/actions/runs/801" })
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"suite failed": {
			Event:   "check_suite completed",
			Payload: merge(suiteJSON, `{"action": "completed"}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Actor: bob, Check: suite, At: hour(10)}},
		},
		"suite without an app": {
			Event:   "check_suite completed",
			Payload: merge(suiteJSON, `{"action": "completed", "check_suite": {"app": null}}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Actor: bob, Check: unnamed, At: hour(10)}},
		},
		"suite passed": {
			Event:   "check_suite completed",
			Payload: merge(suiteJSON, `{"action": "completed", "check_suite": {"conclusion": "success"}}`),
		},
		"suite asked for again": {Event: "check_suite rerequested", Payload: merge(suiteJSON, `{"action": "rerequested"}`)},
		"workflow failed": {
			Event:   "workflow_run completed",
			Payload: merge(workflowJSON, `{"action": "completed"}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Actor: bob, Check: workflow, At: hour(10)}},
		},
		"workflow cancelled": {
			Event:   "workflow_run completed",
			Payload: merge(workflowJSON, `{"action": "completed", "workflow_run": {"conclusion": "cancelled"}}`),
		},
		"workflow asked for again": {Event: "workflow_run requested", Payload: merge(workflowJSON, `{"action": "requested"}`)},
	})
}
