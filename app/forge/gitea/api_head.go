package gitea

import (
	"context"
	"encoding/json"
	"path"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
)

// Head implements forge.API.
func (a *API) Head(ctx context.Context, repo forge.Repo, knownSHA string) (forge.Change, error) {
	if repo.DefaultBranch == "" {
		return forge.Change{}, nil
	}
	type branch struct {
		Commit commit `json:"commit"`
	}
	found, err := rest.Get[branch](ctx, a.client, repoPath(repo)+rest.Path("/branches/%s", repo.DefaultBranch))
	head := found.Commit
	if err != nil || head.SHA == knownSHA {
		return forge.Change{}, rest.UnlessMissing(err) // An empty repository has no branch.
	}
	change := forge.Change{
		Action: forge.Pushed, Repo: repo, At: head.Timestamp.Time,
		Push: forge.Push{Branch: repo.DefaultBranch, SHA: head.SHA, Title: head.title(), URL: head.URL},
	}
	// The head is worth knowing even if the feed cannot say who pushed it.
	if err := a.addPusher(ctx, &change); rest.Halts(err) {
		return forge.Change{}, err
	}
	return change, nil
}

// feedDepth is how many of a repository's latest activities are searched for a push.
const feedDepth = 150

// activity is an item of a repository's feed.
type activity struct {
	Type    string     `json:"op_type"`
	Actor   user       `json:"act_user"`
	Ref     string     `json:"ref_name"`
	Content string     `json:"content"`
	Created forge.Time `json:"created"`
}

// moved gives the heads of a branch before and after the activity. After is empty if it was no push to that branch.
func (item activity) moved(branch string) (before, after string) {
	var pushed struct {
		HeadCommit struct{ Sha1 string }
		CompareURL string
	}
	if item.Type != "commit_repo" || item.Ref != "refs/heads/"+branch || json.Unmarshal([]byte(item.Content), &pushed) != nil {
		return "", ""
	}
	if from, _, isRange := strings.Cut(path.Base(pushed.CompareURL), "..."); isRange {
		before = forge.CommitOrNone(from)
	}
	return before, pushed.HeadCommit.Sha1
}

// addPusher completes a push from the repository's feed, which alone says who made it and when.
func (a *API) addPusher(ctx context.Context, change *forge.Change) error {
	searched := 0
	return readPages(ctx, a.client, repoPath(change.Repo)+"/activities/feeds", func(page []activity) (int, bool) {
		for _, item := range page {
			if before, after := item.moved(change.Push.Branch); after == change.Push.SHA {
				change.Actor, change.At, change.Push.Before = item.Actor.person(), item.Created.Time, before
				return len(page), false
			}
		}
		searched += len(page)
		return len(page), searched < feedDepth
	})
}
