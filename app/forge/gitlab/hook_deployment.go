package gitlab

import (
	"belfry/app/forge"
	"belfry/app/model"
)

type deploymentHook struct {
	ID          int64      `json:"deployment_id"`
	Status      string     `json:"status"`
	ChangedAt   forge.Time `json:"status_changed_at"`
	Environment string     `json:"environment"`
	CommitTitle string     `json:"commit_title"`
	JobURL      string     `json:"deployable_url"`
	Project     project    `json:"project"`
	User        user       `json:"user"`
}

// Only the API says whether a blocked deployment needs an approval and whose, and whether one approval was the
// last. The other statuses are those of every deployment, and most of these must not become a thread.
func (h deploymentHook) changes() (string, []forge.Change) {
	switch h.Status {
	case "blocked", "approved":
		return h.Status, []forge.Change{{Action: forge.RepoSeen, Repo: h.Project.repo(), At: h.ChangedAt.Time, NeedsCatchUp: true}}
	case "rejected":
		return h.Status, []forge.Change{{Action: forge.Seen, Repo: h.Project.repo(), Thread: forge.Thread{
			Kind: model.Deployment, Number: h.ID, Ref: h.Environment, Title: h.CommitTitle, State: model.Closed,
			URL: h.JobURL, Author: h.User.person(), UpdatedAt: h.ChangedAt.Time,
		}}}
	default:
		return h.Status, nil
	}
}
