package github

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

// GitHub reports a check in four ways: as a status, as a check run, as the suite of that run,
// and for Actions as the workflow run that the suite stands for. The last two are summaries.

const actionsApp = "github-actions"

type status struct {
	ID        int64            `json:"id"`
	Context   string           `json:"context"`
	State     model.CheckState `json:"state"`
	TargetURL string           `json:"target_url"`
	UpdatedAt forge.Time       `json:"updated_at"`
}

func (s status) result(repo forge.Repo, sha string) forge.Change {
	check := forge.Check{Name: cmp.Or(s.Context, "default"), SHA: sha, State: model.CheckPending, URL: s.TargetURL, Sequence: s.ID}
	if s.State == model.CheckSuccess || s.State.Failed() {
		check.State = s.State
	}
	return forge.Change{Action: forge.Checked, Repo: repo, Check: check, At: s.UpdatedAt.Time}
}

// progress is what check runs, suites and workflow runs have in common.
type progress struct {
	ID         int64  `json:"id"`
	HeadSHA    string `json:"head_sha"`
	Status     string `json:"status"`
	Conclusion string `json:"conclusion"`
}

var conclusions = map[string]model.CheckState{
	"success": model.CheckSuccess, "neutral": model.CheckNeutral, "skipped": model.CheckSkipped,
	"failure": model.CheckFailure, "timed_out": model.CheckFailure, "startup_failure": model.CheckError,
	"cancelled": model.CheckCancelled, "stale": model.CheckCancelled,
	"action_required": model.CheckWaiting, "waiting": model.CheckWaiting, "pending": model.CheckPending,
}

func (p progress) state() model.CheckState {
	if p.Conclusion == "" {
		return cmp.Or(conclusions[p.Status], model.CheckPending)
	}
	// An unknown conclusion has ended, and must count neither as passed nor as failed.
	return cmp.Or(conclusions[p.Conclusion], model.CheckSkipped)
}

type app struct {
	Name string `json:"name"`
	Slug string `json:"slug"`
}

type checkRun struct {
	progress
	Name        string     `json:"name"`
	HTMLURL     string     `json:"html_url"`
	App         app        `json:"app"`
	Suite       checkSuite `json:"check_suite"` // the API gives only its id
	StartedAt   forge.Time `json:"started_at"`
	CompletedAt forge.Time `json:"completed_at"`
}

func (r checkRun) result(repo forge.Repo) forge.Change {
	return forge.Change{Action: forge.Checked, Repo: repo, At: max(r.StartedAt.Time, r.CompletedAt.Time), Check: forge.Check{
		Name: cmp.Or(r.Name, r.App.Name, "checks"), SHA: r.HeadSHA, State: r.state(), URL: r.HTMLURL, Suite: r.Suite.ID, Sequence: r.ID,
		Branch: r.Suite.branch(),
	}}
}

type checkSuite struct {
	progress
	App        app        `json:"app"`
	HeadBranch string     `json:"head_branch"`
	HeadCommit headCommit `json:"head_commit"`
	After      string     `json:"after"`
	CreatedAt  forge.Time `json:"created_at"`
	UpdatedAt  forge.Time `json:"updated_at"`
}

func (s checkSuite) result(repo forge.Repo) forge.Change {
	return forge.Change{Action: forge.Checked, Repo: repo, At: s.UpdatedAt.Time, Check: forge.Check{
		Name: cmp.Or(s.App.Name, "checks"), SHA: s.HeadSHA, State: s.state(), Suite: s.ID, IsSummary: true, Branch: s.branch(),
	}}
}

// branch is the branch that a suite of Actions ran for. Other apps have one suite for a commit,
// which goes on to hold their results for every branch that the commit lands on.
func (s checkSuite) branch() string {
	if s.App.Slug != actionsApp {
		return ""
	}
	return s.HeadBranch
}

// isForQueue is like workflowRun.isForQueue.
func (s checkSuite) isForQueue() bool { return isQueueBranch(s.branch()) }

type workflowRun struct {
	progress
	Name           string     `json:"name"`
	Title          string     `json:"display_title"`
	Path           string     `json:"path"`
	Event          string     `json:"event"`
	HTMLURL        string     `json:"html_url"`
	SuiteID        int64      `json:"check_suite_id"`
	Attempt        int64      `json:"run_attempt"`
	HeadBranch     string     `json:"head_branch"`
	HeadCommit     headCommit `json:"head_commit"`
	HeadRepository identified `json:"head_repository"`
	Actor          user       `json:"actor"`
	CreatedAt      forge.Time `json:"created_at"`
	UpdatedAt      forge.Time `json:"updated_at"`
}

// workflow goes by the file, since a name need not be unique and may differ from run to run.
// It has the event too, so that the runs for a push and for a pull request both count.
func (r workflowRun) workflow() string {
	name := r.Name
	if r.Path != "" {
		name = path.Base(r.Path)
	}
	if name == "" || r.Event == "" {
		return name
	}
	return name + " (" + r.Event + ")"
}

func (r workflowRun) result(repo forge.Repo) forge.Change {
	return forge.Change{Action: forge.Checked, Repo: repo, At: r.UpdatedAt.Time, Check: forge.Check{
		Name: cmp.Or(r.Name, r.workflow(), "checks"), SHA: r.HeadSHA, State: r.state(), URL: r.HTMLURL,
		Suite: r.SuiteID, Workflow: r.workflow(), Branch: r.branch(), IsSummary: true, Sequence: r.Attempt,
	}}
}

// unrelatedEvents start runs on the head of the default branch that are not about it.
var unrelatedEvents = []string{
	"issues", "issue_comment", "discussion", "discussion_comment", "label", "milestone", "project", "project_card", "project_column",
	"fork", "watch", "gollum", "delete", "public", "branch_protection_rule",
}

// branch is the one whose state the run tells of. Dependabot looks for updates in runs of Actions, which tell of none.
func (r workflowRun) branch() string {
	if slices.Contains(unrelatedEvents, r.Event) || strings.HasPrefix(r.Path, "dynamic/dependabot/") {
		return forge.NoBranch
	}
	return r.HeadBranch
}

// isForQueue tells whether a merge queue started the run. Its commit may become the head of
// the branch, but a failure that the queue let through is not a failure of the branch.
func (r workflowRun) isForQueue() bool {
	return r.Event == "merge_group" || isQueueBranch(r.HeadBranch)
}
