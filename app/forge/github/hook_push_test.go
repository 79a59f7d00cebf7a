package github_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
)

const withMain = `{"repository": {"default_branch": "main"}}`

var apiWithMain = forgetest.Edit(api, func(r *forge.Repo) { r.DefaultBranch = "main" })

func TestPushes(t *testing.T) {
	t.Parallel()
	const zeros = "0000000000000000000000000000000000000000"
	pushJSON := merge(repoJSON, `{"ref": "refs/heads/release/1", "before": "decade", "after": "c0ffee", "repository": {"pushed_at": 1772445600},
		"head_commit": {"message": "Add an index\r\n\r\nIt was slow.", "timestamp": "2026-03-02T08:00:00Z"}}`)
	repo := forgetest.Edit(api, func(r *forge.Repo) { r.PushedAt = hour(10) })
	pushed := func(repo forge.Repo, before string, h int) []forge.Change {
		return []forge.Change{{Action: forge.Pushed, Repo: repo, Actor: bob, At: hour(h), Push: forge.Push{
			Branch: "release/1", SHA: "c0ffee", Before: before, Title: "Add an index", URL: api.URL + "/commit/c0ffee",
		}}}
	}
	seen := []forge.Change{{Action: forge.RepoSeen, Repo: repo, Actor: bob}}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"to a branch":         {Event: "push", Payload: pushJSON, Want: pushed(repo, "decade", 10)},
		"of a new branch":     {Event: "push", Payload: merge(pushJSON, `{"before": "`+zeros+`"}`), Want: pushed(repo, "", 10)},
		"with a date as text": {Event: "push", Payload: merge(pushJSON, `{"repository": {"pushed_at": "2026-03-02T10:00:00Z"}}`), Want: pushed(repo, "decade", 10)},
		"with an absurd date": {Event: "push", Payload: merge(pushJSON, `{"repository": {"pushed_at": 999999999999}}`), Want: pushed(api, "decade", 8)},
		"that deletes":        {Event: "push", Payload: merge(pushJSON, `{"after": "`+zeros+`", "head_commit": null}`), Want: seen},
		"of a tag":            {Event: "push", Payload: merge(pushJSON, `{"ref": "refs/tags/main"}`), Want: seen},
		"by the merge queue":  {Event: "push", Payload: merge(pushJSON, `{"ref": "refs/heads/gh-readonly-queue/main/pr-2-decade"}`), Want: seen},
	})
}

func TestAChecksPayloadMayProveAPush(t *testing.T) {
	t.Parallel()
	alone := func(check forge.Check) []forge.Change {
		return []forge.Change{{Action: forge.Checked, Repo: apiWithMain, Actor: bob, Check: check, At: hour(10)}}
	}
	afterPush := func(check forge.Check, pusher forge.Person, h int) []forge.Change {
		push := forge.Push{Branch: "main", SHA: "c0ffee", Title: "Add an index", URL: api.URL + "/commit/c0ffee"}
		return append([]forge.Change{{Action: forge.Pushed, Repo: apiWithMain, Actor: pusher, Push: push, At: hour(h)}}, alone(check)...)
	}
	const onMain = `"head_branch": "main", "head_commit": {"message": "Add an index"}`
	run := merge(merge(workflowJSON, withMain), `{"workflow_run": {`+onMain+`, "head_repository": {"id": 10},
		"actor": {"id": 1, "login": "alice"}, "triggering_actor": {"id": 2, "login": "bob"}}}`)
	suite := merge(merge(suiteJSON, withMain), `{"check_suite": {`+onMain+`, "after": "c0ffee", "app": {"slug": "acme-ci"}}}`)
	status := merge(merge(statusJSON, withMain), `{"state": "failure", "commit": {"commit": {"message": "Add an index"}}}`)
	on := func(branch string, check forge.Check) forge.Check {
		check.Branch = branch
		return check
	}
	const ofRun, ofSuite = "workflow_run completed", "check_suite completed"
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"a run that bob started again": {Event: ofRun, Payload: run, Want: afterPush(on("main", failedWorkflow), alice, 9)},
		"a run on a fork's main":       {Event: ofRun, Payload: merge(run, `{"workflow_run": {"head_repository": {"id": 99}}}`), Want: alone(on("main", failedWorkflow))},
		"a run on another branch":      {Event: ofRun, Payload: merge(run, `{"workflow_run": {"head_branch": "topic"}}`), Want: alone(on("topic", failedWorkflow))},
		"a run by the clock": {
			Event: ofRun, Payload: merge(run, `{"workflow_run": {"event": "schedule"}}`),
			Want: alone(forgetest.Edit(on("main", failedWorkflow), func(c *forge.Check) { c.Workflow = "ci.yml (schedule)" })),
		},
		"an app's suite":      {Event: ofSuite, Payload: suite, Want: afterPush(failedSuite, forge.Person{}, 9)},
		"its suite in a fork": {Event: ofSuite, Payload: merge(suite, `{"check_suite": {"head_branch": null}}`), Want: alone(failedSuite)},
		"a suite of Actions":  {Event: ofSuite, Payload: merge(suite, `{"check_suite": {"app": {"slug": "github-actions"}}}`), Want: alone(on("main", failedSuite))},
		"a status on the head": {
			Event: "status", Payload: merge(status, `{"branches": [{"name": "main", "commit": {"sha": "c0ffee"}}]}`), Want: afterPush(failedStatus, forge.Person{}, 10),
		},
		"a status behind the head": {
			Event: "status", Want: alone(failedStatus),
			Payload: merge(status, `{"branches": [{"name": "main", "commit": {"sha": "facade"}}, {"name": "topic", "commit": {"sha": "c0ffee"}}]}`),
		},
	})
}
