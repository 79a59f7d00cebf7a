package gitlab

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
)

// pipeline is what webhooks and the API both say of one. It leaves out the variables, which hold secrets.
type pipeline struct {
	ID         int64      `json:"id"`
	ProjectID  int64      `json:"project_id"` // in the API
	Status     string     `json:"status"`
	SHA        string     `json:"sha"`
	BeforeSHA  string     `json:"before_sha"`
	Ref        string     `json:"ref"`
	IsTag      bool       `json:"tag"`
	Source     string     `json:"source"`
	HookURL    string     `json:"url"`
	WebURL     string     `json:"web_url"`
	CreatedAt  forge.Time `json:"created_at"`
	FinishedAt forge.Time `json:"finished_at"`
}

// job is the latest attempt at one of a pipeline's jobs. A retry makes a new one, with a higher id.
type job struct {
	ID         int64      `json:"id"`
	Status     string     `json:"status"`
	MayFail    bool       `json:"allow_failure"`
	CreatedAt  forge.Time `json:"created_at"`
	StartedAt  forge.Time `json:"started_at"`
	FinishedAt forge.Time `json:"finished_at"`
}

// Any other status is a step on the way: created, waiting_for_resource, preparing,
// waiting_for_callback, pending, scheduled, running or canceling.
var pipelineStates = map[string]model.CheckState{
	"success":  model.CheckSuccess,
	"failed":   model.CheckFailure,
	"canceled": model.CheckCancelled,
	"skipped":  model.CheckSkipped,
	"manual":   model.CheckWaiting,
}

// GitLab calls the pipelines from these sources dangling, and leaves them out of a branch's status.
// A child pipeline is one of them: its parent's result says whether it matters.
var danglingSources = []string{
	"parent_pipeline", "webide", "ondemand_dast_scan", "ondemand_dast_validation", "security_orchestration_policy",
	"container_registry_push", "duo_workflow", "pipeline_execution_policy_schedule", "dependency_management_security_update",
}

// counts tells whether the pipeline says how a branch or a merge request stands.
func (p pipeline) counts() bool { return !p.IsTag && !slices.Contains(danglingSources, p.Source) }

func (p pipeline) state() model.CheckState {
	return cmp.Or(pipelineStates[p.Status], model.CheckPending)
}

// changes gives the pipeline's result. Its workflow is its branch, because GitLab shows the latest
// pipeline of each branch: one that passes on a new branch does not mend the default branch.
func (p pipeline) changes(repo forge.Repo, jobs []job, pull int64) []forge.Change {
	result := forge.Change{Action: forge.Checked, Repo: repo, At: p.unfinishedAt(jobs), Check: forge.Check{
		Name: "pipeline", Suite: p.ID, Workflow: cmp.Or(p.Ref, "pipeline"), Branch: p.Ref, SHA: p.SHA, Pull: pull,
		State: p.state(), URL: cmp.Or(p.WebURL, p.HookURL), CreatedAt: wholeSecond(p.CreatedAt),
	}}
	for _, j := range jobs {
		result.Check.Sequence = max(result.Check.Sequence, j.ID)
	}
	if !p.state().Ended() {
		return []forge.Change{result}
	}
	result.At = cmp.Or(wholeSecond(p.FinishedAt), result.At)
	if !p.state().Failed() || len(jobs) == 0 {
		return []forge.Change{result}
	}
	// A failure is news again only if the pipeline has run since the last one. The webhook
	// that said so may be late or lost, so the jobs say it once more.
	running := result
	running.Check.State, running.At = model.CheckPending, min(result.At, latestActivity(jobs))
	result.Check.URL = p.logURL(jobs)
	return []forge.Change{running, result}
}

// unfinishedAt dates a pipeline that has not ended, so that it comes after
// the end of an earlier attempt and not after its own.
func (p pipeline) unfinishedAt(jobs []job) model.Time {
	at := max(wholeSecond(p.CreatedAt), latestActivity(jobs))
	// A retried pipeline keeps the finished_at of its last attempt. If no job is as new as
	// that, what was retried is a trigger job, which is not listed.
	lastEnd := wholeSecond(p.FinishedAt)
	if lastEnd != 0 && !slices.ContainsFunc(jobs, func(j job) bool { return j.CreatedAt.Time >= lastEnd }) {
		return max(at, lastEnd.Add(time.Millisecond))
	}
	return at
}

func latestActivity(jobs []job) (at model.Time) {
	for _, j := range jobs {
		at = max(at, wholeSecond(j.CreatedAt), wholeSecond(j.StartedAt), wholeSecond(j.FinishedAt))
	}
	return at
}

// logURL is the log of the one job that failed the pipeline, or the tab that shows the logs of several.
func (p pipeline) logURL(jobs []job) string {
	page := cmp.Or(p.WebURL, p.HookURL)
	project, _, isProjectKnown := strings.Cut(page, "/-/pipelines/") // It may be a fork.
	failed := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return j.Status != "failed" || j.MayFail })
	switch {
	case len(failed) == 1 && isProjectKnown:
		return fmt.Sprintf("%s/-/jobs/%d", project, failed[0].ID)
	case len(failed) > 1 && page != "":
		return page + "/failures"
	default:
		return page
	}
}
