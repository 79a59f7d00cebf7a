package github

import (
	"context"
	"net/http"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

var errNoSuchKind = &rest.Error{Fault: rest.Inapplicable, Call: http.MethodGet, Detail: "threads of this kind cannot be read one by one"}

// OpenNumbers implements forge.API.
func (a *API) OpenNumbers(ctx context.Context, repo forge.Repo, kind model.ThreadKind) ([]int64, error) {
	if kind == model.Deployment {
		waiting, err := a.waitingDeployments(ctx, repo)
		return forge.Map(waiting, func(c forge.Change) int64 { return c.Thread.Number }), err
	}
	list, ok := map[model.ThreadKind]string{model.Issue: "/issues", model.Pull: "/pulls"}[kind]
	if !ok {
		return nil, errNoSuchKind
	}
	open, err := listAll[struct {
		Number      int64     `json:"number"`
		PullRequest *struct{} `json:"pull_request"`
	}](ctx, a.client.Remembering(), repoPath(repo)+list+"?state=open")
	var numbers []int64
	for _, found := range open {
		if kind == model.Pull || found.PullRequest == nil { // The list of issues has the pull requests too.
			numbers = append(numbers, found.Number)
		}
	}
	return numbers, err
}

// ThreadChanges implements forge.API. It also reads a discussion or the comments on a commit.
func (a *API) ThreadChanges(ctx context.Context, repo forge.Repo, kind model.ThreadKind, number int64, since model.Time) ([]forge.Change, error) {
	switch kind {
	case model.Issue:
		return a.issueChanges(ctx, repo, number, since)
	case model.Pull:
		history, err := a.pullHistory(ctx, repo, number, since)
		if err != nil {
			return nil, err
		}
		return history.Since(since), nil
	case model.Discussion:
		return a.discussionChanges(ctx, repo, number, since)
	case model.Commit:
		return a.commitChanges(ctx, repo, forge.CommitOf(forge.Thread{Number: number}), since)
	case model.Deployment:
		return a.deploymentChanges(ctx, repo, number)
	default:
		return nil, errNoSuchKind
	}
}

func (a *API) issueChanges(ctx context.Context, repo forge.Repo, number int64, since model.Time) ([]forge.Change, error) {
	found, home, err := a.issue(ctx, repo, number)
	if err != nil {
		return nil, err
	}
	if home.ID != repo.ID || found.Number != number {
		return []forge.Change{{Action: forge.Moved, Repo: home, Thread: found.thread(), From: forge.Origin{RepoID: repo.ID, Number: number}}}, nil
	}
	history, err := a.issueHistory(ctx, repo, found.thread())
	if err != nil {
		return nil, err
	}
	return history.Since(since), nil
}

func pullPath(repo forge.Repo, number int64) string {
	return repoPath(repo) + rest.Path("/pulls/%d", number)
}

func issuePath(repo forge.Repo, number int64) string {
	return repoPath(repo) + rest.Path("/issues/%d", number)
}

// issue reads an issue and the repository that it is in. GitHub answers for one that has moved with a redirect to its new place.
func (a *API) issue(ctx context.Context, asked forge.Repo, number int64) (found issue, home forge.Repo, err error) {
	found, err = rest.Get[issue](ctx, a.client, issuePath(asked, number))
	if name := found.repoName(); name != "" && !strings.EqualFold(name, asked.FullName) {
		home, err = a.RepoNamed(ctx, name)
		return found, home, err
	}
	return found, asked, err
}
