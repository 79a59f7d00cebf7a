package github

import (
	"cmp"

	"belfry/app/forge"
	"belfry/app/model"
)

type deploymentFields struct {
	Environment string     `json:"environment"`
	Reviewers   []approver `json:"reviewers"`
	Since       forge.Time `json:"since"`
	Job         *gatedJob  `json:"workflow_job_run"`
	Jobs        []gatedJob `json:"workflow_job_runs"`

	Deployment struct {
		Environment string `json:"environment"`
	} `json:"deployment"`
	DeploymentStatus struct {
		State     string     `json:"state"`
		CreatedAt forge.Time `json:"created_at"`
	} `json:"deployment_status"`
}

type gatedJob struct {
	Environment string     `json:"environment"`
	UpdatedAt   forge.Time `json:"updated_at"`
}

// Only a GitHub App's webhook gets deployment_review.
func (h hook) deploymentReviewChanges() []forge.Change {
	run := h.WorkflowRun
	if h.Action == "requested" {
		waiting := run.deployment(h.Environment, model.Open, cmp.Or(h.Since.Time, run.UpdatedAt.Time))
		return []forge.Change{approvalRequest(h.Repository.repo(), waiting, h.Reviewers)}
	}
	jobs := h.Jobs
	if len(jobs) == 0 && h.Job != nil {
		jobs = []gatedJob{*h.Job}
	}
	return forge.Map(jobs, func(job gatedJob) forge.Change {
		return h.change(forge.Seen, run.deployment(job.Environment, model.Closed, max(h.Since.Time, job.UpdatedAt.Time, run.UpdatedAt.Time)))
	})
}

// A deployment_status says that a deployment waits, but not for whom: it may only wait for a timer.
// It announces nothing. Its thread makes a catch-up ask about it even if the run is not listed as waiting.
func (h hook) deploymentStatusChange() forge.Change {
	if h.WorkflowRun.ID == 0 { // Only the deployments of Actions have approvers.
		return forge.Change{}
	}
	thread := h.WorkflowRun.deployment(h.Deployment.Environment, model.Closed, h.DeploymentStatus.CreatedAt.Time)
	switch h.DeploymentStatus.State {
	case "waiting":
		// It is Reopened because a run's next job may begin to wait in the second in which the last one ended.
		thread.State = model.Open
		change := h.change(forge.Reopened, thread)
		change.NeedsCatchUp = true
		return change
	case "queued", "in_progress", "failure", "error":
		return h.change(forge.Seen, thread)
	default:
		return forge.Change{}
	}
}
