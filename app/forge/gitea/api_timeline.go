package gitea

import (
	"context"
	"encoding/json"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

func pullPath(repo forge.Repo, number int64) string {
	return repoPath(repo) + rest.Path("/pulls/%d", number)
}

func issuePath(repo forge.Repo, number int64) string {
	return repoPath(repo) + rest.Path("/issues/%d", number)
}

// entry is an item of a timeline.
type entry struct {
	comment
	Type      string `json:"type"`
	Assignee  *user  `json:"assignee"` // also the person asked for a review
	Team      *team  `json:"assignee_team"`
	IsRemoval bool   `json:"removed_assignee"`
	ReviewID  int64  `json:"review_id"`
	OldTitle  string `json:"old_title"`
	NewTitle  string `json:"new_title"`
}

func (e entry) change() (forge.Change, bool) {
	c := forge.Change{Actor: e.User.person(), At: e.CreatedAt.Time}
	switch {
	case e.Type == "comment":
		c.Action, c.Note = forge.Commented, e.Note()
	case e.Type == "close", e.Type == "merge_pull":
		c.Action = forge.Closed
	case e.Type == "change_title" && isDraftTitle(e.OldTitle) && !isDraftTitle(e.NewTitle):
		c.Action = forge.Readied
	case e.Type == "assignees" && !e.IsRemoval:
		c.Action = forge.Assigned
	case e.Type == "review_request" && e.IsRemoval:
		c.Action = forge.ReviewWithdrawn
	case e.Type == "review_request":
		c.Action = forge.ReviewRequested
	}
	if e.Team != nil {
		c.Teams = []forge.Team{e.Team.team()}
	} else if e.Assignee != nil {
		c.People = []forge.Person{e.Assignee.person()}
	}
	return c, c.Action != ""
}

func (a *API) history(ctx context.Context, repo forge.Repo, thread forge.Thread) (*forge.History, error) {
	if thread.Kind == model.Pull {
		detailed, err := rest.Get[pull](ctx, a.client, pullPath(repo, thread.Number))
		if err != nil {
			return nil, err
		}
		thread = detailed.thread()
	}
	// Without a page parameter, Gitea gives the whole timeline. Paging would not work: its pages
	// have no links, and their total counts only the entries on that page.
	timeline, err := rest.Get[[]entry](ctx, a.client, issuePath(repo, thread.Number)+"/timeline")
	if err != nil {
		return nil, err
	}
	reviews, err := a.submittedReviews(ctx, pullPath(repo, thread.Number), timeline)
	if err != nil {
		return nil, err
	}
	history := forge.NewHistory(repo, thread)
	for i, e := range timeline {
		if c, ok := e.change(); ok && (c.Action != forge.Readied || thread.Kind == model.Pull) {
			history.Add(c)
		}
		if c, ok := headMove(timeline[:i], e, thread.HeadSHA); ok {
			history.Add(c)
		}
		for _, c := range reviews.changes(e) {
			history.Add(c)
		}
	}
	return history, nil
}

// pushedCommits is the body of a pull_push entry. It lists the new commits, oldest
// first, or for a forced push the heads before and after it.
type pushedCommits struct {
	IsForced bool     `json:"is_force_push"`
	SHAs     []string `json:"commit_ids"`
}

func (e entry) isPush() bool { return e.Type == "pull_push" }

// headMove is the change for an entry that pushed a pull request's present head.
func headMove(earlier []entry, e entry, head string) (forge.Change, bool) {
	var pushed pushedCommits
	if !e.isPush() || json.Unmarshal([]byte(e.Body), &pushed) != nil || len(pushed.SHAs) == 0 || pushed.SHAs[len(pushed.SHAs)-1] != head {
		return forge.Change{}, false
	}
	c := forge.Change{Action: forge.HeadMoved, Actor: e.User.person(), At: e.CreatedAt.Time}
	if pushed.IsForced {
		c.Push.Before = pushed.SHAs[0]
		return c, true
	}
	// The first such entry is no push. It lists the commits for whoever opened the pull request or changed its base.
	return c, slices.ContainsFunc(earlier, entry.isPush)
}
