package gitlab_test

import (
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

var pipelineJSON = merge(projectJSON, senderJSON, `{"object_kind": "pipeline", "merge_request": null, "object_attributes": {
	"id": 501, "status": "failed", "sha": "c0ffee", "before_sha": "facade", "ref": "topic", "tag": false, "source": "push",
	"created_at": "2026-03-02 08:00:00 UTC", "finished_at": "2026-03-02 10:00:00 UTC",
	"url": "https://gitlab.example.com/acme/api/-/pipelines/501", "variables": [{"key": "DEPLOY_KEY", "value": "never stored"}]
}}`)

// result is what pipeline 501 says.
func result(state model.CheckState, at model.Time, edits ...func(*forge.Change)) forge.Change {
	c := forge.Change{Action: forge.Checked, Repo: api, At: at, Check: forge.Check{
		Name: "pipeline", Suite: 501, Workflow: "topic", Branch: "topic", SHA: "c0ffee", State: state, URL: api.URL + "/-/pipelines/501", CreatedAt: hour(8),
	}}
	for _, edit := range edits {
		edit(&c)
	}
	return c
}

func lastJob(id int64) func(*forge.Change) { return func(c *forge.Change) { c.Check.Sequence = id } }

func linkTo(path string) func(*forge.Change) {
	return func(c *forge.Change) { c.Check.URL = api.URL + path }
}

func ofPull(c *forge.Change) { c.Check.Pull = 2 }

func TestEveryStatusOfAPipelineHasItsState(t *testing.T) {
	t.Parallel()
	cases := map[string]forgetest.Translation{}
	for status, state := range map[string]model.CheckState{
		"created": model.CheckPending, "waiting_for_resource": model.CheckPending, "preparing": model.CheckPending,
		"waiting_for_callback": model.CheckPending, "pending": model.CheckPending, "scheduled": model.CheckPending,
		"running": model.CheckPending, "canceling": model.CheckPending, "manual": model.CheckWaiting,
		"success": model.CheckSuccess, "failed": model.CheckFailure, "canceled": model.CheckCancelled, "skipped": model.CheckSkipped,
	} {
		payload, at := merge(pipelineJSON, `{"object_attributes": {"status": "`+status+`"}}`), hour(10)
		if !state.Ended() {
			payload, at = merge(payload, `{"object_attributes": {"finished_at": null}}`), hour(8)
		}
		cases[status] = forgetest.Translation{Event: "pipeline " + status, Payload: payload, Want: []forge.Change{result(state, at)}}
	}
	adapter.WantTranslated(t, cases)
}

func TestAPipelinesJobsDateItAndGiveItsLog(t *testing.T) {
	t.Parallel()
	const (
		failed  = `{"id": 7, "status": "failed", "created_at": "2026-03-02 08:00:00 UTC", "finished_at": "2026-03-02 09:00:00 UTC"}`
		allowed = `{"id": 8, "status": "failed", "allow_failure": true}`
	)
	running := merge(pipelineJSON, `{"object_attributes": {"status": "running"}}`)
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"one job failed it": {
			Event:   "pipeline failed",
			Payload: merge(pipelineJSON, `{"builds": [`+failed+`,`+allowed+`]}`),
			Want:    []forge.Change{result(model.CheckPending, hour(9), lastJob(8)), result(model.CheckFailure, hour(10), lastJob(8), linkTo("/-/jobs/7"))},
		},
		"two did": {
			Event:   "pipeline failed",
			Payload: merge(pipelineJSON, `{"builds": [`+failed+`, {"id": 6, "status": "failed"}]}`),
			Want: []forge.Change{
				result(model.CheckPending, hour(9), lastJob(7)), result(model.CheckFailure, hour(10), lastJob(7), linkTo("/-/pipelines/501/failures")),
			},
		},
		"a job is retried": {
			Event:   "pipeline running",
			Payload: merge(running, `{"builds": [{"id": 9, "status": "running", "created_at": "2026-03-02 11:00:00 UTC"}]}`),
			Want:    []forge.Change{result(model.CheckPending, hour(11), lastJob(9))},
		},
		"a trigger job is retried": {
			Event:   "pipeline running",
			Payload: merge(running, `{"builds": [`+failed+`]}`),
			Want:    []forge.Change{result(model.CheckPending, hour(10).Add(time.Millisecond), lastJob(7))},
		},
	})
}

func TestWhatAPipelineRanFor(t *testing.T) {
	t.Parallel()
	onMain := merge(pipelineJSON, `{"project": {"default_branch": "main"}, "object_attributes": {"ref": "main"}, "commit": {"message": "Add an index\n"}}`)
	mainFailed := result(model.CheckFailure, hour(10), func(c *forge.Change) { c.Repo, c.Check.Workflow, c.Check.Branch = withMain, "main", "main" })
	forMerge := merge(pipelineJSON, `{"object_attributes": {"source": "merge_request_event"}}`)
	failure := func(payload string, want ...forge.Change) forgetest.Translation {
		return forgetest.Translation{Event: "pipeline failed", Payload: payload, Want: want}
	}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"a merge request":          failure(merge(forMerge, `{"merge_request": {"iid": 2, "target_project_id": 10}}`), result(model.CheckFailure, hour(10), ofPull)),
		"one with no target named": failure(merge(forMerge, `{"merge_request": {"iid": 2}}`), result(model.CheckFailure, hour(10), ofPull)),
		"one to another project":   failure(merge(forMerge, `{"merge_request": {"iid": 2, "target_project_id": 11}}`), result(model.CheckFailure, hour(10))),
		"a push to its branch":     failure(merge(pipelineJSON, `{"merge_request": {"iid": 2}}`), result(model.CheckFailure, hour(10))),
		"its parent":               failure(merge(pipelineJSON, `{"object_attributes": {"source": "parent_pipeline"}}`)),
		"a scan on demand":         failure(merge(onMain, `{"object_attributes": {"source": "ondemand_dast_scan"}}`)),
		"a tag named like main":    failure(merge(onMain, `{"object_attributes": {"tag": true}}`)),
		"a schedule":               failure(merge(onMain, `{"object_attributes": {"source": "schedule"}}`), mainFailed),
		"a push to the default branch": failure(onMain, forge.Change{
			Action: forge.Pushed, Repo: withMain, Actor: bob, At: hour(8),
			Push: forge.Push{Branch: "main", SHA: "c0ffee", Before: "facade", Title: "Add an index"},
		}, mainFailed),
	})
}

func TestPushes(t *testing.T) {
	t.Parallel()
	const zeros = "0000000000000000000000000000000000000000"
	pushJSON := merge(projectJSON, `{
		"object_kind": "push", "ref": "refs/heads/fix/search", "before": "facade", "after": "c0ffee", "user_id": 2, "user_username": "bob",
		"commits": [
			{"id": "c0ffee", "message": "Add an index\n\nIt is slow.", "timestamp": "2026-03-02T10:00:00+01:00", "url": "https://gitlab.example.com/c0ffee"},
			{"id": "decade", "message": "Measure it"}
		]
	}`)
	seen := forge.Change{Action: forge.RepoSeen, Repo: api}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"to a branch": {Event: "push", Payload: pushJSON, Want: []forge.Change{seen, {
			Action: forge.Pushed, Repo: api, Actor: bob, At: hour(9),
			Push: forge.Push{Branch: "fix/search", SHA: "c0ffee", Before: "facade", Title: "Add an index", URL: "https://gitlab.example.com/c0ffee"},
		}}},
		"a new branch without new commits": {Event: "push", Payload: merge(pushJSON, `{"before": "`+zeros+`", "commits": []}`), Want: []forge.Change{
			seen, {Action: forge.Pushed, Repo: api, Actor: bob, Push: forge.Push{Branch: "fix/search", SHA: "c0ffee"}},
		}},
		"a deletion": {Event: "push", Payload: merge(pushJSON, `{"after": "`+zeros+`"}`), Want: []forge.Change{seen}},
		"a tag":      {Event: "push", Payload: merge(pushJSON, `{"ref": "refs/tags/v1"}`), Want: []forge.Change{seen}},
	})
}
