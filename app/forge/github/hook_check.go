package github

import (
	"cmp"

	"belfry/app/forge"
	"belfry/app/model"
)

// checks are the four ways in which GitHub reports a check. One failure often
// comes in three of them, so those about a whole suite are marked as summaries.
type checks struct {
	CheckRun    run `json:"check_run"`
	CheckSuite  run `json:"check_suite"`
	WorkflowRun run `json:"workflow_run"`

	// A status has its fields at the top.
	SHA       string           `json:"sha"`
	Context   string           `json:"context"`
	State     model.CheckState `json:"state"`
	TargetURL string           `json:"target_url"`
	UpdatedAt forge.Time       `json:"updated_at"`
}

type run struct {
	ID           int64  `json:"id"`
	Name         string `json:"name"`
	HeadSHA      string `json:"head_sha"`
	Conclusion   string `json:"conclusion"`
	HTMLURL      string `json:"html_url"`
	CheckSuiteID int64  `json:"check_suite_id"`
	CheckSuite   struct {
		ID int64 `json:"id"`
	} `json:"check_suite"`
	App struct {
		Name string `json:"name"`
	} `json:"app"`
	StartedAt   forge.Time `json:"started_at"`
	CompletedAt forge.Time `json:"completed_at"`
	UpdatedAt   forge.Time `json:"updated_at"`
}

func (r run) change(suite int64, isSummary bool) forge.Change {
	check := forge.Check{
		Name: cmp.Or(r.Name, r.App.Name, "checks"), SHA: r.HeadSHA, State: model.CheckSuccess,
		URL: r.HTMLURL, Suite: suite, IsSummary: isSummary,
	}
	switch r.Conclusion {
	case "failure", "timed_out", "startup_failure":
		check.State = model.CheckFailure
	case "", "action_required", "cancelled", "stale":
		check.State = model.CheckPending
	}
	if isSummary && check.State != model.CheckFailure {
		return forge.Change{}
	}
	return forge.Change{Action: forge.Checked, Check: check, At: max(r.StartedAt.Time, r.CompletedAt.Time, r.UpdatedAt.Time)}
}

func (h hook) checkRunChange() forge.Change {
	if h.Action != "created" && h.Action != "completed" {
		return forge.Change{}
	}
	return h.CheckRun.change(h.CheckRun.CheckSuite.ID, false)
}

func (h hook) checkSuiteChange() forge.Change {
	if h.Action != "completed" {
		return forge.Change{}
	}
	return h.CheckSuite.change(h.CheckSuite.ID, true)
}

func (h hook) workflowRunChange() forge.Change {
	if h.Action != "completed" {
		return forge.Change{}
	}
	return h.WorkflowRun.change(h.WorkflowRun.CheckSuiteID, true)
}

func (h hook) statusChange() forge.Change {
	check := forge.Check{Name: cmp.Or(h.Context, "default"), SHA: h.SHA, State: model.CheckPending, URL: h.TargetURL}
	if h.State == model.CheckSuccess || h.State == model.CheckFailure || h.State == model.CheckError {
		check.State = h.State
	}
	return forge.Change{Action: forge.Checked, Check: check, At: h.UpdatedAt.Time}
}
