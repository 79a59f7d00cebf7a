package gitlab

import (
	"context"
	"net/http"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// History implements forge.Inbox. It costs one request for the thread, and one for each 100 of its notes.
func (in *inbox) History(ctx context.Context, n forge.Notification, since model.Time) ([]forge.Change, error) {
	if n.Thread.Kind == model.Commit {
		return in.commitHistory(ctx, n, since)
	}
	listed, _, err := in.readThread(ctx, n)
	if err != nil {
		return nil, err
	}
	notes, err := in.notes(ctx, n.Repo, n.Thread.Kind, n.Thread.Number)
	if err != nil {
		return nil, err
	}
	return listed.history(n.Repo, listed.thread(n.Thread.Kind), notes).Since(since), nil
}

// Describe implements forge.Inbox. It dates the thread as the followed lists do.
func (in *inbox) Describe(ctx context.Context, n forge.Notification) (forge.Thread, error) {
	if n.Thread.Kind == model.Commit {
		return in.readCommit(ctx, n)
	}
	listed, now, err := in.readThread(ctx, n)
	if err != nil {
		return forge.Thread{}, err
	}
	thread := listed.thread(n.Thread.Kind)
	thread.UpdatedAt = listed.settledDate(now)
	return thread, nil
}

// readThread counts the closed issue that a move leaves behind as missing. The issue is listed anew in its new project.
func (in *inbox) readThread(ctx context.Context, n forge.Notification) (listed listedThread, now model.Time, err error) {
	if !isIssueOrPull(n.Thread) {
		return listed, 0, &rest.Error{Fault: rest.Inapplicable, Call: "GET " + n.Thread.Kind.Segment(), Detail: "such a thread has no history"}
	}
	path := threadPath(n.Repo, n.Thread.Kind, n.Thread.Number)
	header, err := in.client.Do(ctx, http.MethodGet, path, nil, &listed)
	if err == nil && listed.MovedToID != 0 {
		err = &rest.Error{Fault: rest.Missing, Call: "GET " + path, Detail: "it has moved to another project"}
	}
	return listed, clock(header), err
}

func isIssueOrPull(thread forge.Thread) bool {
	return thread.Kind == model.Issue || thread.Kind == model.Pull
}

func (in *inbox) readCommit(ctx context.Context, n forge.Notification) (forge.Thread, error) {
	found, err := rest.Get[commit](ctx, in.client, commitPath(n.Repo, forge.CommitOf(n.Thread)))
	if err != nil {
		return forge.Thread{}, err
	}
	return found.thread(), nil
}

func (in *inbox) commitHistory(ctx context.Context, n forge.Notification, since model.Time) ([]forge.Change, error) {
	thread, err := in.readCommit(ctx, n)
	if err != nil {
		return nil, err
	}
	notes, err := in.commitNotes(ctx, n.Repo, thread.HeadSHA)
	if err != nil {
		return nil, err
	}
	history := forge.NewHistory(n.Repo, thread)
	for _, note := range notes {
		if !note.System {
			history.Add(note.comment(thread))
		}
	}
	return history.Since(since), nil
}
