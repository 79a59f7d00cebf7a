package gitlab

import (
	"context"
	"slices"
	"strings"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// commentEvent does not name the commit that a comment is on, unless the comment is on a line.
type commentEvent struct {
	CommitTitle string `json:"target_title"`
	Note        struct {
		listedNote
		On       string `json:"noteable_type"`
		Position struct {
			SHA string `json:"head_sha"`
		} `json:"position"`
	} `json:"note"`
}

// commitComments finds the comments on commits in the project's events. One on
// a whole commit is found only if that is among the project's latest 100.
func (a *API) commitComments(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Change, error) {
	dayBefore := since.Add(-24 * time.Hour).UTC().Format(time.DateOnly) // The filter takes whole days, and leaves out the one that it names.
	events, err := rest.List[commentEvent](ctx, a.client, rest.Path("/projects/%d/events?action=commented&sort=asc&after=%s", repo.ID, dayBefore))
	events = slices.DeleteFunc(events, func(e commentEvent) bool {
		return e.Note.On != "Commit" || e.Note.System || e.Note.CreatedAt.Time < since
	})
	if err != nil || len(events) == 0 {
		return nil, err
	}
	latest, err := firstPage[commit](ctx, a, rest.Path("/projects/%d/repository/commits?all=true", repo.ID), 100)
	if err != nil {
		return nil, err
	}
	var changes []forge.Change
	for _, e := range events {
		on, err := a.commentedCommit(ctx, repo, e, latest)
		if rest.UnlessMissing(err) != nil {
			return nil, err
		}
		if on.ID != "" {
			comment := e.Note.comment(on.thread())
			comment.Repo, comment.Thread = repo, on.thread()
			changes = append(changes, comment)
		}
	}
	return changes, nil
}

// commentedCommit has no id if the commit is not found. Commits may share a title, so each that fits is asked for its comments.
func (a *API) commentedCommit(ctx context.Context, repo forge.Repo, e commentEvent, latest []commit) (commit, error) {
	if sha := e.Note.Position.SHA; sha != "" {
		return rest.Get[commit](ctx, a.client, commitPath(repo, sha))
	}
	for _, c := range latest {
		if !strings.HasPrefix(c.title(), strings.TrimSuffix(e.CommitTitle, "...")) { // A long title is cut.
			continue
		}
		notes, err := a.commitNotes(ctx, repo, c.ID)
		if err != nil {
			return commit{}, err
		}
		if slices.ContainsFunc(notes, func(n listedNote) bool { return n.ID == e.Note.ID }) {
			return c, nil
		}
	}
	return commit{}, nil
}

func commitPath(repo forge.Repo, sha string) string {
	return rest.Path("/projects/%d/repository/commits/%s", repo.ID, sha)
}

// commitNotes reads a commit's discussions, since its list of comments has no ids.
func (a *API) commitNotes(ctx context.Context, repo forge.Repo, sha string) ([]listedNote, error) {
	discussions, err := rest.List[struct {
		Notes []listedNote `json:"notes"`
	}](ctx, a.client, commitPath(repo, sha)+"/discussions")
	var notes []listedNote
	for _, d := range discussions {
		notes = append(notes, d.Notes...)
	}
	return notes, err
}
