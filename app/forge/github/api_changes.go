package github

import (
	"cmp"
	"context"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// entry is an item of a timeline, or a line comment.
type entry struct {
	review
	Event    string `json:"event"`
	Actor    user   `json:"actor"`
	Assignee user   `json:"assignee"`
	Assigner user   `json:"assigner"`
	Reviewer *user  `json:"requested_reviewer"`
	Team     *team  `json:"requested_team"`
	ReviewID int64  `json:"pull_request_review_id"`
}

func (e entry) change() (forge.Change, bool) {
	c := forge.Change{Actor: e.Actor.person(), At: e.CreatedAt.Time}
	switch e.Event {
	case "ready_for_review":
		c.Action = forge.Opened
	case "closed", "merged":
		c.Action = forge.Closed
	case "assigned":
		c.Action, c.Actor, c.People = forge.Assigned, cmp.Or(e.Assigner.person(), c.Actor), []forge.Person{e.Assignee.person()}
	case "review_requested":
		c.Action = forge.ReviewRequested
	case "review_request_removed":
		c.Action = forge.ReviewWithdrawn
	case "commented":
		c.Action, c.Note = forge.Commented, e.note()
	case "reviewed":
		return forge.Change{Action: forge.Reviewed, Actor: e.User.person(), At: e.SubmittedAt.Time, Verdict: e.verdict(), Note: e.note()}, e.verdict() != ""
	}
	if e.Reviewer != nil {
		c.People = []forge.Person{e.Reviewer.person()}
	}
	if e.Team != nil {
		c.Teams = []forge.Team{e.Team.team()}
	}
	return c, c.Action != ""
}

// Changes implements forge.API.
func (a *API) Changes(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Change, error) {
	threads, err := a.threads(ctx, repo, since)
	if err != nil {
		return nil, err
	}
	return forge.Histories(threads, since, func(thread forge.Thread) (*forge.History, error) {
		return a.history(ctx, repo, thread)
	})
}

func (a *API) threads(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Thread, error) {
	if since == 0 {
		pulls, err := rest.List[pull](ctx, a.client, repoPath(repo)+"/pulls?state=open")
		if err != nil {
			return nil, err
		}
		return forge.Map(pulls, pull.thread), nil
	}
	issues, err := rest.List[issue](ctx, a.client, repoPath(repo)+"/issues?state=all&since="+since.String())
	if err != nil {
		return nil, err
	}
	return forge.Map(issues, issue.thread), nil
}

func (a *API) history(ctx context.Context, repo forge.Repo, thread forge.Thread) (*forge.History, error) {
	pullPath := repoPath(repo) + rest.Path("/pulls/%d", thread.Number)
	if thread.Kind == model.Pull && thread.HeadSHA == "" {
		detailed, err := rest.Get[pull](ctx, a.client, pullPath)
		if err != nil {
			return nil, err
		}
		thread = detailed.thread()
	}
	timeline, err := rest.List[entry](ctx, a.client, repoPath(repo)+rest.Path("/issues/%d/timeline", thread.Number))
	if err != nil {
		return nil, err
	}
	history, submitted := forge.NewHistory(repo, thread), map[int64]model.Time{}
	for _, e := range timeline {
		if c, ok := e.change(); ok {
			history.Add(c)
		}
		if e.SubmittedAt.Time != 0 {
			submitted[e.ID] = e.SubmittedAt.Time
		}
	}
	if len(submitted) == 0 {
		return history, nil
	}
	lines, err := rest.List[entry](ctx, a.client, pullPath+"/comments")
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		// A line comment is written before its review is submitted, and nobody else sees it until then.
		if at, ok := submitted[line.ReviewID]; ok {
			history.Add(forge.Change{Action: forge.LineCommented, Actor: line.User.person(), At: max(at, line.CreatedAt.Time), Note: line.note()})
		}
	}
	return history, nil
}
