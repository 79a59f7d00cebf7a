package gitea

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

// runEvents tell of a run of Forgejo Actions, and have the same payload. Those named workflow_run
// are replacing the others, and a version that has both sends both.
var runEvents = []string{
	"action_run_failure", "action_run_recover", "action_run_success",
	"workflow_run_blocked", "workflow_run_waiting", "workflow_run_running",
	"workflow_run_success", "workflow_run_failure", "workflow_run_cancelled", "workflow_run_skipped",
}

// run is a run of a workflow on Forgejo. A re-run keeps its number.
type run struct {
	Number        int64      `json:"index_in_repo"`
	File          string     `json:"workflow_id"`
	Trigger       string     `json:"trigger_event"`
	TriggerJSON   string     `json:"event_payload"`
	SHA           string     `json:"commit_sha"`
	Status        string     `json:"status"`
	NeedsApproval bool       `json:"need_approval"`
	HTMLURL       string     `json:"html_url"`
	Repository    repository `json:"repository"`
	Updated       forge.Time `json:"updated"`
	Stopped       forge.Time `json:"stopped"`
}

// checkTriggers start the runs that Forgejo shows on a commit. Others, such as a comment's, run
// on the head of the default branch without being about it.
var checkTriggers = []string{"push", "pull_request", "pull_request_target", "release", "schedule"}

// isCheck counts a run that does not say what started it, since a lost failure is worse than one too many.
func (r run) isCheck() bool { return r.Trigger == "" || slices.Contains(checkTriggers, r.Trigger) }

// workflow includes the trigger, since a push and its pull request may each run one file on the same commit.
func (r run) workflow() string {
	file := cmp.Or(r.File, "Actions")
	if r.Trigger == "" {
		return file
	}
	return file + " (" + r.Trigger + ")"
}

var runStates = map[string]model.CheckState{
	"success": model.CheckSuccess, "failure": model.CheckFailure, "cancelled": model.CheckCancelled, "skipped": model.CheckSkipped,
}

// cause is the payload of the event that started a run.
type cause struct {
	push
	PullRequest struct {
		Head pullEnd `json:"head"`
	} `json:"pull_request"`
}

func (r run) cause() (c cause) {
	_ = json.Unmarshal([]byte(r.TriggerJSON), &c) // The run counts even if this cannot be read.
	return c
}

// branch is the one that the run is for, if it says. A tag is often at the head of the default branch, and its run is not that branch's.
func (r run) branch() string {
	switch cause := r.cause(); {
	case r.Trigger == "release" || strings.HasPrefix(cause.Ref, "refs/tags/"):
		return forge.NoBranch
	case r.Trigger == "push":
		return cause.change().Push.Branch
	default:
		return ""
	}
}

func (r run) change(repo forge.Repo) forge.Change {
	check := forge.Check{
		Name: r.workflow(), State: cmp.Or(runStates[r.Status], model.CheckPending), URL: r.HTMLURL,
		// The run that a merge starts for its pull request is on the merge commit, and is no check of the base branch.
		SHA: cmp.Or(r.cause().PullRequest.Head.SHA, r.SHA),
		// A summary is known by its number alone, so a run without one must go by its name.
		Suite: r.Number, Workflow: r.workflow(), Branch: r.branch(), IsSummary: r.Number != 0,
	}
	at := r.Updated.Time
	if check.State.Ended() {
		at = cmp.Or(r.Stopped.Time, at)
	} else if r.NeedsApproval {
		check.State = model.CheckWaiting
	}
	return forge.Change{Action: forge.Checked, Repo: repo, Check: check, At: at}
}

// translateRun goes by the run's status and not by the event, which calls every run that did not pass a failure.
func translateRun(payload []byte) (string, []forge.Change, error) {
	var h struct {
		Action string `json:"action"`
		Run    *run   `json:"run"`
	}
	if err := forge.Decode(payload, &h); err != nil {
		return "", nil, err
	}
	if h.Run == nil {
		return "", nil, model.Invalid("run", "is missing")
	}
	if !h.Run.isCheck() {
		return h.Action, nil, nil
	}
	repo := h.Run.Repository.repo()
	var changes []forge.Change
	if pushed := h.Run.cause().change(); h.Run.Trigger == "push" && pushed.Action == forge.Pushed && pushed.Push.Branch == repo.DefaultBranch {
		pushed.Repo = repo
		changes = append(changes, pushed)
	}
	checked := h.Run.change(repo)
	checked.NeedsCatchUp = checked.Check.State.Ended() // for its jobs
	return h.Action, append(changes, checked), nil
}
