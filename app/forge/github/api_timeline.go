package github

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

// entry is an item of a timeline, or a line comment.
type entry struct {
	review
	Event     string `json:"event"`
	Actor     user   `json:"actor"`
	Assignee  user   `json:"assignee"`
	Assigner  user   `json:"assigner"`
	Reviewer  *user  `json:"requested_reviewer"`
	Team      *team  `json:"requested_team"`
	Path      string `json:"path"`
	Line      int64  `json:"line"` // null once a push has changed that line
	Dismissed struct {
		ReviewID int64  `json:"review_id"`
		State    string `json:"state"`
	} `json:"dismissed_review"`
}

type timeline []entry

var entryActions = map[string]forge.Action{
	"ready_for_review": forge.Readied, "closed": forge.Closed, "merged": forge.Closed, "assigned": forge.Assigned,
	"review_requested": forge.ReviewRequested, "review_request_removed": forge.ReviewWithdrawn,
	"commented": forge.Commented, "added_to_merge_queue": forge.Enqueued,
}

// find is the first entry that matches, or the zero entry.
func (t timeline) find(matches func(entry) bool) entry {
	if i := slices.IndexFunc(t, matches); i >= 0 {
		return t[i]
	}
	return entry{}
}

// change is what an entry says. It has no action if that is nothing of use.
func (t timeline) change(e entry) forge.Change {
	c := forge.Change{Action: entryActions[e.Event], Actor: e.Actor.person(), At: e.CreatedAt.Time}
	switch e.Event {
	case "assigned":
		c.Actor, c.People = cmp.Or(e.Assigner.person(), c.Actor), []forge.Person{e.Assignee.person()}
	case "commented":
		c.Note = e.Note()
	case "reviewed":
		if verdict := t.verdict(e); verdict != "" {
			return forge.Change{Action: forge.Reviewed, Actor: e.User.person(), At: e.SubmittedAt.Time, Verdict: verdict, Note: e.Note()}
		}
	case "review_dismissed":
		if r := t.find(func(r entry) bool { return r.Event == "reviewed" && r.ID == e.Dismissed.ReviewID }); r.ID != 0 {
			c.Action, c.People, c.ReviewedAt = forge.ReviewDismissed, []forge.Person{r.User.person()}, r.SubmittedAt.Time
		}
	}
	if e.Reviewer != nil {
		c.People = []forge.Person{e.Reviewer.person()}
	}
	if e.Team != nil {
		c.Teams = []forge.Team{e.Team.team()}
	}
	return c
}

// verdict is the one that a review was given with. That of a dismissed review is only in the
// entry for its dismissal. Even without that, the review has answered a request.
func (t timeline) verdict(review entry) model.Verdict {
	if !strings.EqualFold(review.State, "dismissed") {
		return verdictOf(review.State)
	}
	dismissal := t.find(func(e entry) bool { return e.Dismissed.ReviewID == review.ID })
	return cmp.Or(verdictOf(dismissal.Dismissed.State), model.Commented)
}

func (t timeline) history(repo forge.Repo, thread forge.Thread) *forge.History {
	history := forge.NewHistory(repo, thread)
	for _, e := range t {
		if e.Event == "transferred" {
			history.MovedAt = e.CreatedAt.Time
		}
		if c := t.change(e); c.Action != "" {
			history.Add(c)
		}
	}
	return history
}

func (a *API) timeline(ctx context.Context, repo forge.Repo, number int64) (timeline, error) {
	return listAll[entry](ctx, a.client, issuePath(repo, number)+"/timeline")
}

func (a *API) issueHistory(ctx context.Context, repo forge.Repo, thread forge.Thread) (*forge.History, error) {
	entries, err := a.timeline(ctx, repo, thread.Number)
	if err != nil {
		return nil, err
	}
	return entries.history(repo, thread), nil
}
