package gitlab

import (
	"cmp"

	"belfry/app/forge"
	"belfry/app/model"
)

// pipelineHook leaves out the pipeline's variables, which hold secrets.
type pipelineHook struct {
	Project    project `json:"project"`
	Attributes struct {
		Status     string     `json:"status"`
		SHA        string     `json:"sha"`
		URL        string     `json:"url"`
		Source     string     `json:"source"`
		FinishedAt forge.Time `json:"finished_at"`
	} `json:"object_attributes"`
	MergeRequest struct {
		IID             int64 `json:"iid"`
		TargetProjectID int64 `json:"target_project_id"`
	} `json:"merge_request"`
}

var pipelineStates = map[string]model.CheckState{"failed": model.CheckFailure, "success": model.CheckSuccess}

func (h pipelineHook) changes() (string, []forge.Change) {
	pipeline := h.Attributes
	if pipeline.Source == "parent_pipeline" { // a child pipeline: its parent's result says whether it matters
		return pipeline.Status, nil
	}
	check := forge.Check{
		Name: "pipeline", SHA: pipeline.SHA, URL: pipeline.URL,
		State: cmp.Or(pipelineStates[pipeline.Status], model.CheckPending),
	}
	// In a fork's pipeline the number is that of another project's merge request.
	if cmp.Or(h.MergeRequest.TargetProjectID, h.Project.ID) == h.Project.ID {
		check.Pull = h.MergeRequest.IID
	}
	return pipeline.Status, []forge.Change{{
		Action: forge.Checked, Repo: h.Project.repo(), Check: check, At: pipeline.FinishedAt.Time,
	}}
}

// releaseHook does not say who made the release.
type releaseHook struct {
	ID        int64      `json:"id"`
	Action    string     `json:"action"`
	Tag       string     `json:"tag"`
	Name      string     `json:"name"`
	URL       string     `json:"url"`
	Project   project    `json:"project"`
	CreatedAt forge.Time `json:"created_at"`
}

func (h releaseHook) changes() (string, []forge.Change) {
	actions := map[string]forge.Action{"create": forge.Opened, "delete": forge.ThreadDeleted}
	return h.Action, []forge.Change{{
		Action: cmp.Or(actions[h.Action], forge.Seen), Repo: h.Project.repo(),
		Thread: forge.Thread{
			Kind: model.Release, Number: h.ID, Ref: h.Tag, Title: cmp.Or(h.Name, h.Tag), State: model.Published,
			URL: h.URL, CreatedAt: h.CreatedAt.Time, UpdatedAt: h.CreatedAt.Time,
		},
	}}
}

// projectHook is a push, which only describes its project, or a project's deletion.
type projectHook struct {
	EventName string  `json:"event_name"`
	ProjectID int64   `json:"project_id"`
	Project   project `json:"project"`
}

func (h projectHook) changes() (string, []forge.Change) {
	if h.EventName == "project_destroy" {
		return "destroy", []forge.Change{{Action: forge.RepoDeleted, Repo: forge.Repo{ID: h.ProjectID}}}
	}
	h.Project.ID = cmp.Or(h.Project.ID, h.ProjectID)
	return "", []forge.Change{{Action: forge.RepoSeen, Repo: h.Project.repo()}}
}
