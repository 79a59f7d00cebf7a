package relay

import "path"

type gitlabPing struct {
	Kind         string            `json:"object_kind"`
	EventName    string            `json:"event_name"`
	Before       string            `json:"before"`
	After        string            `json:"after"`
	Ref          string            `json:"ref"`
	UserID       int64             `json:"user_id"`
	UserName     string            `json:"user_name"`
	Username     string            `json:"user_username"`
	ProjectID    int64             `json:"project_id"`
	Project      gitlabPingProject `json:"project"`
	Repository   gitlabPingProject `json:"repository"`
	Commits      [0]commit         `json:"commits"`
	TotalCommits int               `json:"total_commits_count"`
}

type gitlabPingProject struct {
	ID            int64  `json:"id"`
	Name          string `json:"name"`
	Namespace     string `json:"namespace"`
	Path          string `json:"path_with_namespace"`
	DefaultBranch string `json:"default_branch"`
	Visibility    int    `json:"visibility_level"`
	WebURL        string `json:"web_url"`
	Homepage      string `json:"homepage"`
	URL           string `json:"url"`
	SSHURL        string `json:"git_ssh_url"`
	HTTPURL       string `json:"git_http_url"`
}

const gitlabPublic = 20

func pingGitLab(p Ping) Request {
	p = p.withRepo()
	project := gitlabPingProject{
		ID: p.Repo.ID, Name: path.Base(p.Repo.Name), Namespace: path.Base(path.Dir(p.Repo.Name)), Path: p.Repo.Name, DefaultBranch: p.DefaultBranch,
		WebURL: p.RepoURL, Homepage: p.RepoURL, URL: p.sshURL(), SSHURL: p.sshURL(), HTTPURL: p.RepoURL + ".git",
	}
	if !p.IsPrivate {
		project.Visibility = gitlabPublic
	}
	return pingRequest(gitlabPing{
		Kind: "push", EventName: "push", Before: noCommit, After: noCommit, Ref: pingRef,
		UserName: p.Sender, Username: p.Sender, ProjectID: p.Repo.ID, Project: project, Repository: project,
	}, map[string]string{
		"User-Agent": "GitLab/belfry", "X-Gitlab-Event": "Push Hook", "X-Gitlab-Instance": p.ForgeURL,
		"X-Gitlab-Event-UUID": p.DeliveryID, "X-Gitlab-Webhook-UUID": p.DeliveryID, "Idempotency-Key": p.DeliveryID,
	})
}
