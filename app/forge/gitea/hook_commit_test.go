package gitea_test

import (
	"strconv"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

const zeros = "0000000000000000000000000000000000000000"

var (
	pushJSON = merge(repoJSON, mainJSON, `{
		"ref": "refs/heads/main", "before": "decade", "after": "c0ffee",
		"head_commit": {"id": "c0ffee", "message": "Add an index\n\nAt last.", "url": "https://git.example.com/c0ffee", "timestamp": "2026-03-02T09:00:00Z"}
	}`)
	pushed = forge.Change{
		Action: forge.Pushed, Repo: withMain, Actor: bob, At: hour(9),
		Push: forge.Push{Branch: "main", SHA: "c0ffee", Before: "decade", Title: "Add an index", URL: "https://git.example.com/c0ffee"},
	}
)

func TestPushes(t *testing.T) {
	t.Parallel()
	push := func(fields string, edit func(*forge.Change)) forgetest.Translation {
		return forgetest.Translation{Event: "push", Payload: merge(pushJSON, fields), Want: []forge.Change{forgetest.Edit(pushed, edit)}}
	}
	noPush := func(c *forge.Change) { c.Action, c.At, c.Push = forge.RepoSeen, 0, forge.Push{} }
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"to main":          push(`{}`, func(*forge.Change) {}),
		"of an old commit": push(`{"head_commit": {"timestamp": "2020-01-01T00:00:00Z"}}`, func(c *forge.Change) { c.At = withMain.UpdatedAt }),
		"to a new branch":  push(`{"ref": "refs/heads/a/b", "before": "`+zeros+`"}`, func(c *forge.Change) { c.Push.Branch, c.Push.Before = "a/b", "" }),
		"of a tag":         push(`{"ref": "refs/tags/main"}`, noPush),
		"a deletion":       push(`{"after": "`+zeros+`", "head_commit": null}`, noPush),
		"the test button":  push(`{"before": "c0ffee"}`, noPush),
	})
}

func TestStatuses(t *testing.T) {
	t.Parallel()
	const outside, job = "https://ci.example.com/501", "https://git.example.com/acme/api/actions/runs/12/jobs/0"
	status := func(state, description, url string, want model.CheckState) forgetest.Translation {
		return forgetest.Translation{
			Event:   "status",
			Payload: merge(statusJSON, `{"state": "`+state+`", "description": "`+description+`", "target_url": "`+url+`"}`),
			Want:    []forge.Change{{Action: forge.Checked, Repo: api, Actor: bob, At: hour(10), Check: forge.Check{Name: "lint", SHA: "c0ffee", State: want, URL: url}}},
		}
	}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"warning":                   status("warning", "", outside, model.CheckNeutral),
		"skipped":                   status("skipped", "", outside, model.CheckSkipped),
		"an unknown state":          status("dozing", "", outside, model.CheckNeutral),
		"a failed job":              status("failure", "Failing after 9s", job, model.CheckFailure),
		"a cancelled job":           status("failure", "Has been cancelled", job, model.CheckCancelled),
		"a skipped job, as it was":  status("success", "Has been skipped", job, model.CheckSkipped),
		"another service's wording": status("failure", "TestCancel failed", outside, model.CheckFailure),
	})
}

// runJSON is a run of Forgejo Actions for a pull request.
var runJSON = merge(repoJSON, mainJSON, `{
	"id": 900, "index_in_repo": 12, "workflow_id": "ci.yml", "trigger_event": "pull_request", "event_payload": "{}",
	"commit_sha": "c0ffee", "status": "failure", "html_url": "https://git.example.com/acme/api/actions/runs/12",
	"updated": "2026-03-02T11:00:00Z", "stopped": "2026-03-02T10:00:00Z"
}`)

func runPayload(fields string) string { return `{"run": ` + merge(runJSON, fields) + `}` }

func TestForgejoRunWithFewFields(t *testing.T) {
	t.Parallel()
	sparse := func(fields, name string) forgetest.Translation {
		return forgetest.Translation{
			Event:   "action_run_failure",
			Payload: `{"run": ` + merge(repoJSON, mainJSON, `{"commit_sha": "c0ffee", "status": "failure"}`, fields) + `}`,
			Want: []forge.Change{{Action: forge.Checked, Repo: withMain, NeedsCatchUp: true, Check: forge.Check{
				Name: name, Workflow: name, SHA: "c0ffee", State: model.CheckFailure,
			}}},
		}
	}
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"no number":            sparse(`{"workflow_id": "ci.yml", "trigger_event": "schedule"}`, "ci.yml (schedule)"),
		"no number or trigger": sparse(`{"workflow_id": "ci.yml"}`, "ci.yml"),
		"not even a file":      sparse(`{}`, "Actions"),
	})
}

func TestForgejoRuns(t *testing.T) {
	t.Parallel()
	failed := forge.Change{Action: forge.Checked, Repo: withMain, At: hour(10), NeedsCatchUp: true, Check: forge.Check{
		Name: "ci.yml (pull_request)", Workflow: "ci.yml (pull_request)", Suite: 12, IsSummary: true,
		SHA: "c0ffee", State: model.CheckFailure, URL: "https://git.example.com/acme/api/actions/runs/12",
	}}
	run := func(event, fields string, state model.CheckState) forgetest.Translation {
		want := failed
		if want.Check.State = state; !state.Ended() {
			want.At, want.NeedsCatchUp = hour(11), false
		}
		return forgetest.Translation{Event: event, Payload: runPayload(fields), Want: []forge.Change{want}}
	}
	ofPush := func(push, branch string, want ...forge.Change) forgetest.Translation {
		checked := forgetest.Edit(failed, func(c *forge.Change) {
			c.Check.Name, c.Check.Workflow, c.Check.Branch = "ci.yml (push)", "ci.yml (push)", branch
		})
		payload := runPayload(`{"trigger_event": "push", "event_payload": ` + strconv.Quote(push) + `}`)
		return forgetest.Translation{Event: "action_run_failure", Payload: payload, Want: append(want, checked)}
	}
	ofRelease := run("action_run_failure", `{"trigger_event": "release"}`, model.CheckFailure)
	released := &ofRelease.Want[0].Check
	released.Name, released.Workflow, released.Branch = "ci.yml (release)", "ci.yml (release)", forge.NoBranch
	const onMerge = `{"commit_sha": "facade", "event_payload": "{\"pull_request\": {\"head\": {\"sha\": \"c0ffee\"}}}"}`
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"failed":                      run("action_run_failure", `{}`, model.CheckFailure),
		"cancelled":                   run("action_run_failure", `{"status": "cancelled"}`, model.CheckCancelled),
		"skipped":                     run("action_run_failure", `{"status": "skipped"}`, model.CheckSkipped),
		"passed":                      run("action_run_success", `{"status": "success"}`, model.CheckSuccess),
		"recovered":                   run("action_run_recover", `{"status": "success"}`, model.CheckSuccess),
		"failed, by its newer name":   run("workflow_run_failure", `{}`, model.CheckFailure),
		"running again":               run("workflow_run_running", `{"status": "running"}`, model.CheckPending),
		"waiting for a runner":        run("workflow_run_waiting", `{"status": "waiting"}`, model.CheckPending),
		"waiting for approval":        run("workflow_run_blocked", `{"status": "blocked", "need_approval": true}`, model.CheckWaiting),
		"for a merged pull request":   run("action_run_failure", onMerge, model.CheckFailure),
		"of a push to main":           ofPush(pushJSON, "main", pushed),
		"of a push to another branch": ofPush(merge(pushJSON, `{"ref": "refs/heads/index"}`), "index"),
		"of a tag named main":         ofPush(merge(pushJSON, `{"ref": "refs/tags/main"}`), forge.NoBranch),
		"of a release":                ofRelease,
		"of an unreadable push":       ofPush("{", ""),
		"started by a comment":        {Event: "action_run_failure", Payload: runPayload(`{"trigger_event": "issue_comment"}`)},
	})
}
