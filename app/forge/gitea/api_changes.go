package gitea

import (
	"context"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Changes implements forge.API.
func (a *API) Changes(ctx context.Context, repo forge.Repo, since model.Time, wants func(forge.Thread) bool) ([]forge.Change, error) {
	threads, err := a.changedThreads(ctx, repo, since)
	if err != nil {
		return nil, err
	}
	changes, err := forge.Histories(forge.Wanted(threads, wants), since, func(thread forge.Thread) (*forge.History, error) {
		return a.history(ctx, repo, thread)
	})
	if err != nil || since == 0 {
		return changes, err
	}
	releases, err := a.releases(ctx, repo, since)
	return append(changes, releases...), err
}

// changedThreads misses one that has only lost a comment, which does not count as an update.
func (a *API) changedThreads(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Thread, error) {
	if a.listed[repo.ID].lacksThreads() {
		return nil, nil
	}
	query := "?state=open&type=pulls"
	if since != 0 {
		query = "?state=all&since=" + since.String()
	}
	issues, err := rest.List[issue](ctx, a.client, repoPath(repo)+"/issues"+query)
	if since == 0 {
		err = rest.UnlessMissing(err) // Pull requests are switched off.
	}
	return forge.Map(issues, issue.thread), err
}

// A draft that is published on a tag that exists keeps the date of the draft. It is
// found if it had been a draft for no longer than this.
const longestDraft = 7 * 24 * time.Hour

func (a *API) releases(ctx context.Context, repo forge.Repo, since model.Time) (changes []forge.Change, err error) {
	if a.listed[repo.ID].lacksReleases() {
		return nil, nil
	}
	err = readPages(ctx, a.client, repoPath(repo)+"/releases", func(newestFirst []release) (int, bool) {
		for _, r := range newestFirst {
			thread := r.thread()
			change := forge.Change{Action: forge.Opened, Repo: repo, Thread: thread, Actor: thread.Author}
			if thread.UpdatedAt < since.Add(-longestDraft) {
				return len(newestFirst), false
			}
			if thread.UpdatedAt < since {
				change.Action = forge.Edited
			}
			if !r.Draft {
				changes = append(changes, change)
			}
		}
		return len(newestFirst), true
	})
	if rest.Is(err, rest.Missing, rest.Forbidden) { // Releases are switched off, or the token's account may not read them.
		return nil, nil
	}
	slices.Reverse(changes)
	return changes, err
}

// OtherChanges implements forge.API. Gitea has no discussions, comments on commits, alerts or deployments.
func (*API) OtherChanges(context.Context, forge.Repo, model.Time) ([]forge.Change, error) {
	return nil, nil
}

var issueTypes = map[model.ThreadKind]string{model.Issue: "issues", model.Pull: "pulls"}

// OpenNumbers implements forge.API.
func (a *API) OpenNumbers(ctx context.Context, repo forge.Repo, kind model.ThreadKind) ([]int64, error) {
	if issueTypes[kind] == "" {
		return nil, nil
	}
	open, err := rest.List[issue](ctx, a.client, repoPath(repo)+"/issues?state=open&type="+issueTypes[kind])
	return forge.Map(open, func(i issue) int64 { return i.Number }), err
}

// ThreadChanges implements forge.API. On Gitea an issue cannot move.
func (a *API) ThreadChanges(ctx context.Context, repo forge.Repo, kind model.ThreadKind, number int64, since model.Time) ([]forge.Change, error) {
	thread := forge.Thread{Kind: kind, Number: number}
	if kind != model.Pull { // which history reads in any case
		found, err := rest.Get[issue](ctx, a.client, issuePath(repo, number))
		if err != nil {
			return nil, err
		}
		thread = found.thread()
	}
	history, err := a.history(ctx, repo, thread)
	if err != nil {
		return nil, err
	}
	return history.Since(since), nil
}
