package access

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// ThreadRef names a thread as a URL does.
type ThreadRef struct {
	Repo   string // the slug
	Kind   model.ThreadKind
	Number int64
}

// Thread finds a thread for someone who may read it. As on GitHub, an issue's
// URL also leads to the pull request with that number, and to an issue that has moved.
func (a *Access) Thread(ctx context.Context, user model.User, ref ThreadRef) (model.Thread, error) {
	return ThreadAt(ctx, a.db.Queries, user, ref)
}

// ThreadByID is Thread by id.
func (a *Access) ThreadByID(ctx context.Context, user model.User, id model.ThreadID) (model.Thread, error) {
	return ThreadFor(ctx, a.db.Queries, user, id)
}

// ThreadAt is Access.Thread for use in a transaction.
func ThreadAt(ctx context.Context, q *db.Queries, user model.User, ref ThreadRef) (model.Thread, error) {
	repo, err := q.RepoBySlug(ctx, ref.Repo)
	if err != nil {
		return model.Thread{}, db.OrNotFound(err, "thread")
	}
	row, err := q.ThreadByNumber(ctx, repo.ID, ref.Kind, ref.Number)
	if db.Missing(err) && ref.Kind == model.Issue {
		row, err = q.ThreadByNumber(ctx, repo.ID, model.Pull, ref.Number)
		if db.Missing(err) {
			moved, err := q.MovedIssue(ctx, repo.ID, ref.Number)
			if err != nil {
				return model.Thread{}, db.OrNotFound(err, "thread")
			}
			return ThreadFor(ctx, q, user, moved)
		}
	}
	if err != nil {
		return model.Thread{}, db.OrNotFound(err, "thread")
	}
	return ifReadable(ctx, q, user, row.Model(model.Repo(repo)))
}

// ThreadFor is Access.ThreadByID for use in a transaction.
func ThreadFor(ctx context.Context, q *db.Queries, user model.User, id model.ThreadID) (model.Thread, error) {
	thread, err := q.Thread(ctx, id)
	if err != nil {
		return model.Thread{}, db.OrNotFound(err, "thread")
	}
	return ifReadable(ctx, q, user, thread)
}

// MayRead tells whether someone is among a thread's readers, and so may be notified of it.
func MayRead(ctx context.Context, q *db.Queries, user model.UserID, thread model.ThreadID) (bool, error) {
	mayRead, err := q.ReadsThread(ctx, thread, user)
	return mayRead, model.Wrap(err, "check whether user %d may read thread %d", user, thread)
}

// ifReadable returns the thread if the user may read it, and "not found" otherwise. A draft
// release needs write permission.
func ifReadable(ctx context.Context, q *db.Queries, user model.User, thread model.Thread) (model.Thread, error) {
	mayRead, err := MayRead(ctx, q, user.ID, thread.ID)
	if err != nil {
		return model.Thread{}, err
	}
	if !mayRead {
		return model.Thread{}, model.NotFound("thread")
	}
	if thread.Kind == model.Release && thread.IsDraft {
		held, err := PermissionIn(ctx, q, user, thread.Repo.ID)
		if err != nil {
			return model.Thread{}, err
		}
		if held < model.Write {
			return model.Thread{}, model.NotFound("thread")
		}
	}
	return thread, nil
}
