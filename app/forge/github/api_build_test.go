package github_test

import (
	"slices"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

func TestHead(t *testing.T) {
	t.Parallel()
	const branch = `{"commit": {"sha": "c0ffee", "author": {"id": 1, "login": "alice"},
		"commit": {"message": "Add an index\n\nIt was slow.", "committer": {"date": "2026-03-02T08:00:00Z"}}}}`
	const log = `[{"after": "facade", "actor": {"id": 3, "login": "carol"}},
		{"before": "decade", "after": "c0ffee", "actor": {"id": 2, "login": "bob"}, "timestamp": "2026-03-02T10:00:00Z"}]`
	bare := forge.Change{Action: forge.Pushed, Repo: apiWithMain, At: hour(8), Push: forge.Push{Branch: "main", SHA: "c0ffee", Title: "Add an index"}}
	for name, c := range map[string]struct {
		all      answers
		known    string
		want     forge.Change
		requests int
	}{
		"pushed by someone other than its author": {
			answers{"/branches/main": branch, "/activity": log}, "decade",
			forgetest.Edit(bare, func(c *forge.Change) { c.Actor, c.At, c.Push.Before = bob, hour(10), "decade" }), 2,
		},
		"without a log":       {answers{"/branches/main": branch}, "", bare, 2},
		"known":               {answers{"/branches/main": branch}, "c0ffee", forge.Change{}, 1},
		"an empty repository": {answers{}, "", forge.Change{}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, c.all)
			got, err := s.Head(t.Context(), apiWithMain, c.known)
			wantChanges(t, []forge.Change{got}, err, c.want)
			s.wantAsked(t, "GET", c.requests)
		})
	}
}

func TestChecksAreThoseOfTheWebhooks(t *testing.T) {
	t.Parallel()
	run := func(fields string) string {
		return field(t, merge(workflowJSON, `{"workflow_run": {`+fields+`}}`), "workflow_run")
	}
	job := func(suite string) string {
		return field(t, merge(checkRunJSON, `{"check_run": {"check_suite": {"id": `+suite+`}}}`), "check_run")
	}
	const replaced, queued = `"check_suite_id": 600`, `"check_suite_id": 900, "event": "merge_group"`
	const unstarted = `"check_suite_id": 650, "event": "pull_request", "conclusion": "startup_failure"`
	all := answers{
		"head_sha=c0ffee":           `{"workflow_runs": [` + run(queued) + "," + run("") + "," + run(unstarted) + "," + run(replaced) + `]}`,
		"/c0ffee/check-runs":        "Link: </?page=2>; rel=\"next\"\n" + `{"check_runs": [` + job("900") + "," + job("600") + `]}`,
		"/c0ffee/check-runs?page=2": `{"check_runs": [` + job("700") + `]}`,
		"/c0ffee/status":            `{"statuses": [` + merge(statusJSON, `{"state": "failure"}`) + `]}`,
	}
	startup := forgetest.Edit(failedWorkflow, func(c *forge.Check) { c.Suite, c.Workflow, c.State = 650, "ci.yml (pull_request)", model.CheckError })
	want := model.Map([]forge.Check{failedRun, failedStatus, failedWorkflow, startup}, func(check forge.Check) forge.Change {
		return forge.Change{Action: forge.Checked, Repo: api, Check: check, At: hour(10)}
	})
	got, err := serve(t, all).Checks(t.Context(), api, "c0ffee", 2)
	wantChanges(t, got, err, want...)

	all["/c0ffee/check-runs"] = `403 {"message": "Resource not accessible by personal access token"}`
	got, err = serve(t, all).Checks(t.Context(), api, "c0ffee", 2)
	wantChanges(t, got, err, slices.Clone(want[1:])...)

	// With a part missing, the rest could pass for a green commit.
	all["/c0ffee/check-runs"] = "502 {}"
	_, err = serve(t, all).Checks(t.Context(), api, "c0ffee", 2)
	wantFault(t, err, rest.Broken)
}
