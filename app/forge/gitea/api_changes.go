package gitea

import (
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// entry is an item of a timeline, or a line comment.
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
		c.Action, c.Note = forge.Commented, e.note()
	case e.Type == "close", e.Type == "merge_pull":
		c.Action = forge.Closed
	case e.Type == "change_title" && isDraftTitle(e.OldTitle) && !isDraftTitle(e.NewTitle):
		c.Action = forge.Opened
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

// Changes implements forge.API.
func (a *API) Changes(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Change, error) {
	query := "?state=open&type=pulls"
	if since != 0 {
		query = "?state=all&since=" + since.String()
	}
	issues, err := rest.List[issue](ctx, a.client, repoPath(repo)+"/issues"+query)
	if err != nil {
		return nil, err
	}
	return forge.Histories(forge.Map(issues, issue.thread), since, func(thread forge.Thread) (*forge.History, error) {
		return a.history(ctx, repo, thread)
	})
}

func (a *API) history(ctx context.Context, repo forge.Repo, thread forge.Thread) (*forge.History, error) {
	pullPath := repoPath(repo) + rest.Path("/pulls/%d", thread.Number)
	if thread.Kind == model.Pull {
		detailed, err := rest.Get[pull](ctx, a.client, pullPath)
		if err != nil {
			return nil, err
		}
		thread = detailed.thread()
	}
	// Without a page parameter, Gitea gives the whole timeline. Paging would not work: its pages
	// have no links, and their total counts only the entries on that page.
	timeline, err := rest.Get[[]entry](ctx, a.client, repoPath(repo)+rest.Path("/issues/%d/timeline", thread.Number))
	if err != nil {
		return nil, err
	}
	var reviews []listedReview
	if slices.ContainsFunc(timeline, entry.isReview) {
		if reviews, err = rest.List[listedReview](ctx, a.client, pullPath+"/reviews"); err != nil {
			return nil, err
		}
	}
	history := forge.NewHistory(repo, thread)
	for _, e := range timeline {
		if c, ok := e.change(); ok {
			history.Add(c)
		}
		if i := slices.IndexFunc(reviews, func(r listedReview) bool { return e.isReview() && r.ID == e.ReviewID }); i >= 0 {
			if err := a.addReview(ctx, history, pullPath, e, reviews[i]); err != nil {
				return nil, err
			}
		}
	}
	return history, nil
}

func (e entry) isReview() bool { return e.Type == "review" }

type listedReview struct {
	ID    int64  `json:"id"`
	State string `json:"state"`
	Lines int    `json:"comments_count"`
}

var listedVerdicts = map[string]model.Verdict{
	"APPROVED": model.Approved, "REQUEST_CHANGES": model.ChangesRequested, "COMMENT": model.Commented,
}

// addReview joins the timeline, which has the time of a review, with the list
// of reviews, which has its verdict but dates it from its first line comment.
func (a *API) addReview(ctx context.Context, history *forge.History, pullPath string, submitted entry, review listedReview) error {
	verdict, ok := listedVerdicts[review.State]
	if !ok {
		return nil
	}
	at := submitted.CreatedAt.Time
	history.Add(forge.Change{Action: forge.Reviewed, Actor: submitted.User.person(), At: at, Verdict: verdict, Note: submitted.note()})
	if review.Lines == 0 {
		return nil
	}
	lines, err := rest.Get[[]entry](ctx, a.client, pullPath+rest.Path("/reviews/%d/comments", review.ID))
	if err != nil {
		return err
	}
	for _, line := range lines {
		history.Add(forge.Change{Action: forge.LineCommented, Actor: line.User.person(), At: max(at, line.CreatedAt.Time), Note: line.note()})
	}
	return nil
}
