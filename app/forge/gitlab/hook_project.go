package gitlab

import (
	"cmp"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

type pipelineHook struct {
	Project      project  `json:"project"`
	User         user     `json:"user"` // who started it, even if someone else has retried it
	Commit       commit   `json:"commit"`
	Attributes   pipeline `json:"object_attributes"`
	Jobs         []job    `json:"builds"`
	MergeRequest struct {
		IID             int64 `json:"iid"`
		TargetProjectID int64 `json:"target_project_id"`
	} `json:"merge_request"`
}

func (h pipelineHook) changes() (string, []forge.Change) {
	p, repo := h.Attributes, h.Project.repo()
	if !p.counts() {
		return p.Status, nil
	}
	var pull int64
	// In a fork's pipeline the number is that of another project's merge request.
	// A push's pipeline runs on the commit that was pushed, and never on a trial merge.
	if cmp.Or(h.MergeRequest.TargetProjectID, h.Project.ID) == h.Project.ID && p.Source != "push" {
		pull = h.MergeRequest.IID
	}
	changes := p.changes(repo, h.Jobs, pull)
	if p.Source != "push" || p.Ref == "" || p.Ref != repo.DefaultBranch {
		return p.Status, changes
	}
	h.Commit.ID = p.SHA
	push := forge.Change{Action: forge.Pushed, Repo: repo, Actor: h.User.person(), At: wholeSecond(p.CreatedAt), Push: h.Commit.push(p.Ref, p.BeforeSHA)}
	return p.Status, append([]forge.Change{push}, changes...)
}

// pushHook has no date but those of its commits.
type pushHook struct {
	ProjectID int64    `json:"project_id"`
	Project   project  `json:"project"`
	Ref       string   `json:"ref"`
	Before    string   `json:"before"`
	After     string   `json:"after"`
	UserID    int64    `json:"user_id"`
	Username  string   `json:"user_username"`
	Commits   []commit `json:"commits"`
}

func (h pushHook) changes() (string, []forge.Change) { //nolint:unparam // a push has no action, unlike other events
	h.Project.ID = cmp.Or(h.Project.ID, h.ProjectID)
	// An old commit's date would make the project's description look out of date, so that comes apart.
	changes := []forge.Change{{Action: forge.RepoSeen, Repo: h.Project.repo()}}
	branch, isBranch := strings.CutPrefix(h.Ref, "refs/heads/")
	if !isBranch || forge.CommitOrNone(h.After) == "" {
		return "", changes
	}
	head := commit{ID: h.After}
	if i := slices.IndexFunc(h.Commits, func(c commit) bool { return c.ID == h.After }); i >= 0 {
		head = h.Commits[i]
	}
	return "", append(changes, forge.Change{
		Action: forge.Pushed, Repo: h.Project.repo(), Actor: user{ID: h.UserID, Username: h.Username}.person(),
		At: head.Timestamp.Time, Push: head.push(branch, h.Before),
	})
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

type destroyHook struct {
	ProjectID int64 `json:"project_id"`
}

func (h destroyHook) changes() (string, []forge.Change) {
	return "destroy", []forge.Change{{Action: forge.RepoDeleted, Repo: forge.Repo{ID: h.ProjectID}}}
}
