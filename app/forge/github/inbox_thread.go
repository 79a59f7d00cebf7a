package github

import (
	"context"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// History implements forge.Inbox.
func (in inbox) History(ctx context.Context, n forge.Notification, since model.Time) ([]forge.Change, error) {
	switch n.Thread.Kind {
	case model.Issue:
		thread, err := in.Describe(ctx, n)
		if err != nil {
			return nil, err
		}
		history, err := in.issueHistory(ctx, n.Repo, thread)
		if err != nil {
			return nil, err
		}
		return history.Since(since), nil
	case model.Release:
		thread, err := in.Describe(ctx, n)
		if err != nil {
			return nil, err
		}
		change := forge.Change{Action: forge.Opened, Repo: n.Repo, Thread: thread, Actor: thread.Author}
		if thread.IsDraft {
			change.Action = forge.Seen
		}
		return []forge.Change{change}, nil
	case model.Commit:
		return in.commitChanges(ctx, n.Repo, forge.CommitOf(n.Thread), since)
	default:
		return in.ThreadChanges(ctx, n.Repo, n.Thread.Kind, n.Thread.Number, since)
	}
}

// Describe implements forge.Inbox.
func (in inbox) Describe(ctx context.Context, n forge.Notification) (forge.Thread, error) {
	switch number := n.Thread.Number; n.Thread.Kind {
	case model.Issue:
		return in.describeIssue(ctx, n.Repo, number)
	case model.Pull:
		found, err := rest.Get[pull](ctx, in.client, pullPath(n.Repo, number))
		return found.thread(), err
	case model.Release:
		found, err := rest.Get[release](ctx, in.client, repoPath(n.Repo)+rest.Path("/releases/%d", number))
		return found.thread(), err
	case model.Discussion:
		found, err := in.discussion(ctx, n.Repo, number, "")
		return found.thread(), err
	case model.Commit:
		found, err := in.commit(ctx, n.Repo, forge.CommitOf(n.Thread))
		return found.thread(), err
	default:
		return forge.Thread{}, errNoSuchKind
	}
}

// An issue that has moved gets a notification of its own in its new place.
func (in inbox) describeIssue(ctx context.Context, repo forge.Repo, number int64) (forge.Thread, error) {
	found, home, err := in.issue(ctx, repo, number)
	if err == nil && (home.ID != repo.ID || found.Number != number) {
		return forge.Thread{}, &rest.Error{Fault: rest.Missing, Call: "GET " + issuePath(repo, number), Detail: "the issue has moved"}
	}
	return found.thread(), err
}
